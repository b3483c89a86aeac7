//! All that an admin or a backend can read of a body.

use jostle::{Side, World};
use jostle_protocol::Subject;
use jostle_scene::json::{Body, Cell, Reference};
use serde_json::{Value, json};

use super::state::RoomState;
use crate::room::clients::board::ALL;

impl RoomState {
    /// `None` if there is no such body.
    pub(crate) fn describe(&mut self, world: &World, wanted: &Reference) -> Option<Value> {
        self.roster.mask_bodies(&mut self.board);
        let names = self.director.names();
        let body = world.body(names.find(world, wanted)?).ok()?;
        let (id, mut keys) = (body.id(), Body::describing(&body.to_body(), |id| names.refer(id)));
        keys.name = names.name(id).map(|name| Some(name.to_owned()));
        let player = self.roster.players().find(|player| player.body == id);
        let mut answer = json!({
            "id": id.get(),
            "body": keys,
            "touching": body.touching().iter().map(Side::as_str).collect::<Vec<_>>(),
            "player": player.map(|player| player.id),
        });
        let seen_by = self.board.seen_by(id);
        if seen_by != ALL {
            answer["seen_by"] = seen_by.into();
        }
        if self.board.sheet(Subject::Body(id)).is_some() {
            answer["data"] = self.board.values(Subject::Body(id)).into();
        }
        if let Some(source) = self.shared.sources.of(world, id) {
            answer["source"] =
                json!({"layer": source.layer, "class": source.class, "properties": source.properties});
        }
        if let Some(cell) = Cell::of(id, names) {
            // Its number would not fit a JavaScript one.
            (answer["id"], answer["cell"]) = (json!(names.refer(id)), json!(cell));
        }
        Some(answer)
    }
}
