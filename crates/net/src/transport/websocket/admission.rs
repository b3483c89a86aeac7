//! From a client's first message to its welcome.

use std::sync::Arc;

use jostle::World;
use jostle_protocol::{Close, Join, Request, Seat, VERSION, Watch, Welcome};

use super::viewport::{Camera, Cells, NEW_PLAYERS_SHARE, Viewport, out_of_memory};
use crate::auth::access::Grant;
use crate::base::disconnect::Disconnect;
use crate::base::secret::random_text;
use crate::lobby::Lobby;
use crate::room::clients::channel::Channel;
use crate::room::clients::roster::JoinRequest;
use crate::room::handle::RoomHandle;
use crate::room::tick::state::RoomState;

const MAX_NAME_BYTES: usize = 64;

type Admission = Result<(Welcome, Viewport), Disconnect>;

pub(super) async fn admit(
    lobby: &Lobby,
    room: &RoomHandle,
    channel: Arc<Channel>,
    hello: Request,
) -> Admission {
    let authorize =
        |token: Option<String>| lobby.access.client(&room.shared.name, room.open, token.as_deref());
    let cells = match hello {
        Request::Join(Join { grids: true, .. }) | Request::Watch(Watch { grids: true, .. }) => Cells::Grids,
        _ => Cells::Boxes { quantum: room.shared.settings.quantum },
    };
    match hello {
        Request::Join(Join { name: Some(name), .. }) if name.len() > MAX_NAME_BYTES => {
            Err(Disconnect::malformed(format_args!("a name has at most {MAX_NAME_BYTES} bytes")))
        }
        Request::Join(Join { token, name, resume, .. }) => {
            let sub = match authorize(token) {
                Ok(Grant::JoinToken(token)) => Ok(Some(token.sub)),
                Ok(Grant::Admin | Grant::OpenRoom) => Ok(None),
                Err(refusal) if resume.is_some() => Err(refusal.into()),
                Err(refusal) => return Err(refusal.into()),
            };
            if !lobby.views.is_under(NEW_PLAYERS_SHARE) {
                return Err(out_of_memory());
            }
            let request = JoinRequest { channel, name, resume, sub, secret: random_text()? };
            room.edit(move |world, state| seat(world, state, request, cells)).await?
        }
        Request::Watch(Watch { token, view, .. }) => {
            if matches!(authorize(token)?, Grant::JoinToken(token) if !token.watch && !room.open) {
                // The viewer knows an invitation by these words.
                return Err(Disconnect::new(Close::Unauthorized, "the token does not allow watching"));
            }
            let camera = Camera::spectator(view.unwrap_or(room.shared.settings.extent))?;
            let watch = move |world: &mut World, state: &mut RoomState| {
                state.roster.spectators.push(channel);
                welcome(world, state, camera, cells, None)
            };
            Ok(room.edit(watch).await?)
        }
        _ => Err(Disconnect::malformed("the first message must be `join` or `watch`")),
    }
}

fn seat(world: &mut World, state: &mut RoomState, request: JoinRequest, cells: Cells) -> Admission {
    let settings = &state.shared.settings;
    let (seat, resumed) = state.roster.admit(world, settings, &state.limits, request)?;
    let told = Seat::new(&seat.player, seat.resume.clone(), resumed);
    let camera = Camera::Player(seat.player.id, settings.view.into());
    Ok(welcome(world, state, camera, cells, Some(told)))
}

fn welcome(
    world: &World,
    state: &RoomState,
    camera: Camera,
    cells: Cells,
    seat: Option<Seat>,
) -> (Welcome, Viewport) {
    let (settings, mut welcome) = (&state.shared.settings, Welcome::default());
    (welcome.protocol, welcome.room) = (VERSION, state.shared.name.clone());
    (welcome.tick, welcome.tick_rate) = (world.tick(), world.tick_rate());
    welcome.update_rate = world.tick_rate() / settings.ticks_between_updates(world) as f64;
    (welcome.gravity, welcome.quantum) = (world.gravity().into(), settings.quantum);
    (welcome.extent, welcome.view) = (settings.extent, settings.view);
    (welcome.movement, welcome.player) = (state.movement(), seat);
    welcome.epoch.clone_from(&state.shared.epoch);
    (welcome, Viewport::new(camera, cells, state.published, state.limits.visible))
}
