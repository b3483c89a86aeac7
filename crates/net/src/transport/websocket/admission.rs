//! From a client's first message to its welcome.

use std::sync::Arc;

use jostle::World;
use jostle_protocol::{Close, Join, Request, Seat, VERSION, Watch, Welcome};

use super::viewport::{Eye, Viewport};
use crate::auth::access::Pass;
use crate::base::disconnect::Goodbye;
use crate::base::refusal::Refusal;
use crate::lobby::Lobby;
use crate::room::clients::channel::Line;
use crate::room::clients::roster::Applicant;
use crate::room::handle::Room;
use crate::room::tick::state::Engine;

const MAX_NAME_BYTES: usize = 64;

type Admission = Result<(Welcome, Viewport), Goodbye>;

pub(super) async fn admit(lobby: &Lobby, room: &Room, line: Arc<Line>, hello: Request) -> Admission {
    let pass = |token: Option<String>| lobby.access.client(&room.shared.name, room.open, token.as_deref());
    match hello {
        Request::Join(Join { name: Some(name), .. }) if name.len() > MAX_NAME_BYTES => {
            Err(Goodbye::malformed(format_args!("a name has at most {MAX_NAME_BYTES} bytes")))
        }
        Request::Join(Join { token, name, resume, .. }) => {
            let sub = match pass(token) {
                Ok(Pass::JoinToken(token)) => Ok(Some(token.sub)),
                Ok(Pass::Admin | Pass::OpenRoom) => Ok(None),
                Err(refusal) if resume.is_some() => Err(refusal.into()),
                Err(refusal) => return Err(refusal.into()),
            };
            let applicant = Applicant { line, name, resume, sub, secret: new_secret()? };
            room.edit(|world, engine| seat(world, engine, applicant)).await?
        }
        Request::Watch(Watch { token, view, .. }) => {
            if matches!(pass(token)?, Pass::JoinToken(token) if !token.watch && !room.open) {
                return Err(Goodbye::new(Close::Unauthorized, "the token does not allow watching"));
            }
            let eye = Eye::spectator(view.unwrap_or(room.shared.layout.extent))?;
            let watch = move |world: &mut World, engine: &mut Engine| {
                engine.audience.spectators.push(line);
                welcome(world, engine, eye, None)
            };
            Ok(room.edit(watch).await?)
        }
        _ => Err(Goodbye::malformed("the first message must be `join` or `watch`")),
    }
}

fn seat(world: &mut World, engine: &mut Engine, applicant: Applicant) -> Admission {
    let layout = &engine.shared.layout;
    let (seat, resumed) = engine.audience.admit(world, layout, &engine.limits, applicant)?;
    let told = Seat::new(&seat.player, seat.resume.clone(), resumed);
    let eye = Eye::Player(seat.player.id, layout.view.into());
    Ok(welcome(world, engine, eye, Some(told)))
}

fn welcome(world: &World, engine: &Engine, eye: Eye, seat: Option<Seat>) -> (Welcome, Viewport) {
    let (layout, mut welcome) = (&engine.shared.layout, Welcome::default());
    (welcome.protocol, welcome.room) = (VERSION, engine.shared.name.clone());
    (welcome.tick, welcome.tick_rate) = (world.tick(), world.tick_rate());
    welcome.update_rate = world.tick_rate() / layout.ticks_between_updates(world) as f64;
    (welcome.gravity, welcome.quantum) = (world.gravity().into(), layout.quantum);
    (welcome.extent, welcome.view) = (layout.extent, layout.view);
    (welcome.movement, welcome.player) = (engine.movement(), seat);
    (welcome, Viewport::new(eye, engine.published, engine.limits.visible))
}

fn new_secret() -> Result<String, Refusal> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(Refusal::internal)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
