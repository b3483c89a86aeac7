//! What a batch says of players, masks and data: checked after its commands, and carried out only if all of it can be.

use jostle::{BodyId, World};
use jostle_protocol::{Movement, PlayerId, Subject};
use jostle_scene::json::{self, Reference};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::state::RoomState;
use crate::base::json::present;
use crate::room::clients::board::{ALL, Board, Entry};
use crate::room::clients::order::{Focus, Order, Orders, Steering};
use crate::room::clients::spawn::spawn;
use crate::room::settings::{check_movement, within};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Verdict {
    pub(super) player: PlayerId,
    pub(super) refuse: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ForPlayer {
    pub(super) player: PlayerId,
    #[serde(default, deserialize_with = "present")]
    pub(super) body: Option<Option<json::Body>>,
    #[serde(default, deserialize_with = "present")]
    movement: Option<Option<MovementKeys>>,
    sight: Option<u32>,
    seen_by: Option<u32>,
    #[serde(default, deserialize_with = "present")]
    focus: Option<Option<FocusKeys>>,
}

/// Those that differ from the room's.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct MovementKeys {
    speed: Option<f64>,
    acceleration: Option<f64>,
    air_acceleration: Option<f64>,
    jump_speed: Option<f64>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "a `focus` is a point, a body or null")]
enum FocusKeys {
    Point([f64; 2]),
    Body(Reference),
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ForBody {
    body: Reference,
    seen_by: u32,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Data {
    of: Of,
    set: Map<String, Value>,
    seen_by: Option<u32>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Of {
    Room,
    Player(PlayerId),
    Body(Reference),
}

impl RoomState {
    /// It spawns the players' new bodies, which the caller takes back after an error.
    pub(super) fn plan_orders(
        &self,
        world: &mut World,
        players: &[ForPlayer],
        verdicts: &[Verdict],
    ) -> Result<Orders, String> {
        let mut orders = Orders::new();
        for (index, keys) in players.iter().enumerate() {
            let id = keys.player;
            let is_knocking = self.knocks.iter().any(|knock| knock.seat.player.id == id);
            let verdict = verdicts.iter().find(|verdict| verdict.player == id);
            let planned = match verdict {
                Some(Verdict { refuse: Some(_), .. }) if is_knocking => continue,
                None if is_knocking => Err(format!("player {id} has yet to be admitted")),
                // A backend cannot know that they have just left.
                _ if !is_knocking && self.roster.seat(id).is_none() => continue,
                _ => self.plan_for(world, keys),
            };
            let planned = planned.map_err(|cause| format!("players[{index}]: {cause}"))?;
            orders.extend(planned.into_iter().flatten().map(|order| (id, order)));
        }
        Ok(orders)
    }

    /// The board as it will be.
    pub(super) fn plan_board(
        &self,
        world: &World,
        bodies: &[ForBody],
        data: &[Data],
    ) -> Result<Board, String> {
        let mut board = self.board.clone();
        for (index, ForBody { body, seen_by }) in bodies.iter().enumerate() {
            let hidden = self.find(world, body).and_then(|body| board.set_seen_by(body, *seen_by));
            hidden.map_err(|cause| format!("bodies[{index}]: {cause}"))?;
        }
        for (index, Data { of, set, seen_by }) in data.iter().enumerate() {
            let at = |cause| format!("data[{index}]: {cause}");
            let of = match of {
                Of::Room => Subject::Room,
                Of::Player(player) if self.knows(*player) => Subject::Player(*player),
                Of::Player(_) => continue,
                Of::Body(body) => Subject::Body(self.find(world, body).map_err(at)?),
            };
            for (key, value) in set {
                // A secret stays one until the rules say otherwise.
                let kept = board.sheet(of).and_then(|sheet| sheet.get(key)).map_or(ALL, |old| old.seen_by);
                let entry = Entry { value: value.clone(), seen_by: seen_by.unwrap_or(kept) };
                board.set(of, key, entry, self.limits.data_bytes).map_err(at)?;
            }
        }
        Ok(board)
    }

    fn plan_for(&self, world: &mut World, keys: &ForPlayer) -> Result<[Option<Order>; 5], String> {
        let body = map_present(&keys.body, |body| self.spawn_for(world, keys.player, body))?;
        let movement = map_present(&keys.movement, |movement| self.complete(world, movement))?;
        let focus = map_present(&keys.focus, |focus| match focus {
            FocusKeys::Point(point) => within("focus", point, -1e9, 1e9).map(|()| Focus::Point(*point)),
            FocusKeys::Body(body) => self.find(world, body).map(|body| Focus::Body(body.get())),
        })?;
        Ok([
            body.map(Order::Body),
            movement.map(Steering::Own).map(Order::Steering),
            keys.sight.map(Order::Sight),
            keys.seen_by.map(Order::SeenBy),
            focus.map(Order::Focus),
        ])
    }

    fn spawn_for(&self, world: &mut World, player: PlayerId, keys: &json::Body) -> Result<BodyId, String> {
        let (settings, most) = (&self.shared.settings, self.limits.bodies);
        let is_replaced = self.roster.player(player).is_some_and(|player| world.contains(player.body));
        if keys.name.is_some() {
            return Err("a player's body takes no `name`".into());
        } else if world.len() >= most && !is_replaced {
            return Err(format!("a room holds at most {most} bodies"));
        }
        let missing = std::cell::Cell::new(None);
        let find = |body: &Reference| self.find(world, body).map_err(|cause| missing.set(Some(cause))).ok();
        let body = keys.over(settings.player, find).map_err(|error| error.to_string())?;
        missing.take().map_or(Ok(()), Err)?;
        let is_placed = keys.min.or(keys.center).is_some();
        let spawned = if is_placed { world.spawn(body) } else { spawn(world, settings, player, body) };
        spawned.map_err(|error| error.to_string())
    }

    fn complete(&self, world: &World, keys: &MovementKeys) -> Result<Movement, String> {
        let settings = &self.shared.settings;
        let mut rules =
            settings.movement.unwrap_or(Movement::fitting(settings.player.size.y, world.gravity()));
        rules.speed = keys.speed.unwrap_or(rules.speed);
        rules.acceleration = keys.acceleration.unwrap_or(rules.acceleration);
        rules.air_acceleration = keys.air_acceleration.unwrap_or(rules.air_acceleration);
        rules.jump_speed = keys.jump_speed.unwrap_or(rules.jump_speed);
        check_movement(rules).map(|()| rules)
    }

    fn find(&self, world: &World, body: &Reference) -> Result<BodyId, String> {
        self.director.names().find(world, body).ok_or_else(|| format!("there is no body {body}"))
    }
}

/// Converts the value of a key that may be absent or `null`.
fn map_present<T, U>(
    key: &Option<Option<T>>,
    convert: impl FnOnce(&T) -> Result<U, String>,
) -> Result<Option<Option<U>>, String> {
    key.as_ref().map(|value| value.as_ref().map(convert).transpose()).transpose()
}
