//! From a client's first message to its welcome.

use std::sync::Arc;
use std::time::Duration;

use jostle::World;
use jostle_protocol::{Close, Join, PlayerId, Request, Seat, Spectator, VERSION, Watch, Welcome};
use tokio::time::timeout;

use super::viewport::{Camera, NEW_PLAYERS_SHARE, Viewport, Wants, out_of_memory};
use crate::auth::access::Grant;
use crate::base::disconnect::Disconnect;
use crate::base::secret::random_text;
use crate::lobby::Lobby;
use crate::room::clients::board::ALL;
use crate::room::clients::channel::Channel;
use crate::room::handle::RoomHandle;
use crate::room::settings::ResolvedSettings;
use crate::room::tick::entry::{Entry, Identity, JoinRequest, no_backend};
use crate::room::tick::state::RoomState;

const MAX_NAME_BYTES: usize = 64;
/// For a backend to take over a room that a pool has just made, or a standby one whose backend has just gone.
const BACKEND_WAIT: Duration = Duration::from_secs(1);
/// The ticks by which a player who predicts is taken to be ahead, until they say.
const FIRST_LEAD: u8 = 12;

type Admission = Result<(Welcome, Viewport), Disconnect>;

pub(super) async fn admit(
    lobby: &Lobby,
    room: &RoomHandle,
    channel: Arc<Channel>,
    hello: Request,
) -> Admission {
    let wants = Wants::of(&hello);
    match hello {
        Request::Join(join) => admit_player(lobby, room, channel, join, wants).await,
        Request::Watch(watch) => admit_spectator(lobby, room, channel, watch, wants).await,
        _ => Err(Disconnect::malformed("the first message must be `join` or `watch`")),
    }
}

async fn admit_player(
    lobby: &Lobby,
    room: &RoomHandle,
    channel: Arc<Channel>,
    join: Join,
    wants: Wants,
) -> Admission {
    let Join { token, name, resume, predict, .. } = join;
    if name.as_ref().is_some_and(|name| name.len() > MAX_NAME_BYTES) {
        return Err(Disconnect::malformed(format_args!("a name has at most {MAX_NAME_BYTES} bytes")));
    }
    let identity = match lobby.access.client(&room.shared.name, room.open, token.as_deref()) {
        Ok(grant) => Ok(identify(grant)),
        Err(refusal) if resume.is_some() => Err(refusal.into()),
        Err(refusal) => return Err(refusal.into()),
    };
    if !lobby.views.is_under(NEW_PLAYERS_SHARE) {
        return Err(out_of_memory());
    }
    if predict {
        channel.set_lead(FIRST_LEAD);
    }
    if room.shared.settings.needs_backend || lobby.gatekeepers.guard(room) {
        wait_for_backend(room).await?;
    }

    let request = JoinRequest { channel, name, resume, identity, secret: random_text()? };
    let enter = move |world: &mut World, state: &mut RoomState| {
        Ok::<_, Disconnect>(match state.enter(world, request)? {
            Entry::Resumed(id) => Ok(welcome_player(world, state, id, true, wants)),
            Entry::Seated(id) => Ok(welcome_player(world, state, id, false, wants)),
            Entry::Knocking(id, verdict) => Err((id, verdict)),
        })
    };
    let (id, verdict) = match room.edit(enter).await?? {
        Ok(admission) => return admission,
        Err(knock) => knock,
    };
    let Ok(Ok(verdict)) = timeout(lobby.limits.patience / 2, verdict).await else {
        let unanswered = Disconnect::new(Close::Full, "the room's backend has not answered");
        let why = unanswered.clone();
        room.edit(move |world, state| state.refuse(world, id, &why)).await?;
        return Err(unanswered);
    };
    verdict?;
    room.edit(move |world, state| welcome_player(world, state, id, false, wants)).await?
}

async fn admit_spectator(
    lobby: &Lobby,
    room: &RoomHandle,
    channel: Arc<Channel>,
    Watch { token, view, .. }: Watch,
    wants: Wants,
) -> Admission {
    let grant = lobby.access.client(&room.shared.name, room.open, token.as_deref())?;
    if matches!(&grant, Grant::JoinToken(token) if !token.watch && !room.open) {
        // The viewer knows an invitation by these words.
        return Err(Disconnect::new(Close::Unauthorized, "the token does not allow watching"));
    }
    let (settings, is_admin) = (&room.shared.settings, grant == Grant::Admin);
    let view = Camera::check_view(view.unwrap_or(settings.extent))?;
    let (sight, mut spectator) =
        (if is_admin { ALL } else { settings.spectator_sight }, Spectator::default());
    Identity { sub: spectator.sub, claims: spectator.claims } = identify(grant);
    if !is_admin && settings.needs_backend {
        wait_for_backend(room).await?;
    }
    let watch = move |world: &mut World, state: &mut RoomState| {
        let id = state.roster.spectators.add(spectator, channel, sight);
        welcome(world, state, Camera::Spectator(id, view), wants)
    };
    Ok(room.edit(watch).await?)
}

fn identify(grant: Grant) -> Identity {
    match grant {
        Grant::JoinToken(token) => Identity { sub: Some(token.sub), claims: token.claims },
        Grant::Admin | Grant::OpenRoom => Identity::default(),
    }
}

async fn wait_for_backend(room: &RoomHandle) -> Result<(), Disconnect> {
    let mut is_owned = room.is_owned.subscribe();
    timeout(BACKEND_WAIT, is_owned.wait_for(|&is_owned| is_owned)).await.map(drop).map_err(|_| no_backend())
}

fn welcome_player(world: &World, state: &RoomState, id: PlayerId, resumed: bool, wants: Wants) -> Admission {
    let seat =
        state.roster.seat(id).ok_or_else(|| Disconnect::new(Close::Kicked, "the seat was taken away"))?;
    let (mut welcome, viewport) =
        welcome(world, state, Camera::Player(id, state.shared.settings.view.into()), wants);
    welcome.movement = seat.movement(welcome.movement);
    welcome.player = Some(Seat::new(&seat.player, seat.resume.clone(), resumed));
    Ok((welcome, viewport))
}

fn welcome(world: &World, state: &RoomState, camera: Camera, wants: Wants) -> (Welcome, Viewport) {
    let settings = &state.shared.settings;
    let mut welcome = describe(&state.shared.name, world, settings);
    (welcome.movement, welcome.epoch) = (state.movement(), state.shared.epoch.clone());
    (welcome, Viewport::new(camera, wants, settings.quantum, state.published, state.limits.visible))
}

/// What a welcome says of any world, be it a recorded one.
pub(super) fn describe(name: &str, world: &World, settings: &ResolvedSettings) -> Welcome {
    let mut welcome = Welcome::default();
    (welcome.protocol, welcome.room) = (VERSION, name.to_owned());
    (welcome.tick, welcome.tick_rate) = (world.tick(), world.tick_rate());
    welcome.update_rate = world.tick_rate() / settings.ticks_between_updates(world) as f64;
    (welcome.gravity, welcome.quantum) = (world.gravity().into(), settings.quantum);
    welcome.step_version = Some(jostle::STEP_VERSION);
    (welcome.extent, welcome.view) = (settings.extent, settings.view);
    welcome
}
