//! All that a backend is told when it takes a room over. What earlier ones have set comes in the form of a batch.

use std::collections::BTreeMap;

use jostle::World;
use jostle_protocol::Subject;
use serde_json::{Map, Value, json};

use super::state::RoomState;
use crate::base::settings::Settings;
use crate::base::sync::lock;
use crate::room::clients::board::ALL;
use crate::room::clients::order::{Focus, Steering};
use crate::room::clients::seat::Occupant;

impl RoomState {
    pub(crate) fn brief(&mut self, world: &World) -> Value {
        self.roster.mask_bodies(&mut self.board);
        let is_known = |seat: &&Occupant| self.roster.news.joins.iter().all(|new| new.id != seat.player.id);
        let seats = self.roster.seats.iter().filter(is_known);
        let masks = self.board.masks().filter(|&(body, _)| world.contains(body));
        let mut door = Settings::default();
        lock(&self.shared.door).save(&mut door);
        let mut welcome = json!({
            "type": "welcome",
            "protocol": jostle_protocol::VERSION,
            "tick": world.tick().0,
            "tick_rate": world.tick_rate(),
            "epoch": self.shared.epoch,
            "pool": self.shared.pool,
            "players": Vec::from_iter(seats.clone().map(|seat| &seat.player)),
            "spectators": Vec::from_iter(self.roster.spectators.known()),
            "state": self.backend_state,
            "roles": Vec::from_iter(seats.map(role_of)),
            "bodies": Vec::from_iter(masks.map(|(body, mask)| json!({"body": body.get(), "seen_by": mask}))),
            "data": Vec::from_iter(self.board.subjects().flat_map(|of| self.data_by_mask(of))),
            "settings": {"max_players": door.max_players, "locked": door.locked, "metadata": door.metadata},
        });
        if !self.shared.sources.all.is_empty() {
            welcome["sources"] = json!(self.shared.sources.all);
        }
        welcome
    }

    fn data_by_mask(&self, of: Subject) -> impl Iterator<Item = Value> {
        let mut sets = BTreeMap::<u32, Map<_, _>>::new();
        for (key, entry) in self.board.sheet(of).into_iter().flat_map(|sheet| sheet.iter()) {
            sets.entry(entry.seen_by).or_default().insert(key.clone(), entry.value.clone());
        }
        sets.into_iter().map(move |(seen_by, set)| json!({"of": of, "set": set, "seen_by": seen_by}))
    }
}

fn role_of(Occupant { player, role, .. }: &Occupant) -> Value {
    let mut keys = json!({"player": player.id, "sight": role.sight, "seen_by": role.seen_by.unwrap_or(ALL)});
    if let Steering::Own(movement) = role.steering {
        keys["movement"] = json!(movement);
    }
    match role.focus {
        Some(Focus::Point(point)) => keys["focus"] = json!(point),
        Some(Focus::Body(body)) => keys["focus"] = json!(body),
        None => {}
    }
    keys
}
