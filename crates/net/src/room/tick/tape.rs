//! Recording a room as it runs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jostle::World;
use jostle_protocol::{Player, PlayerId};
use serde::{Deserialize, Serialize};

use crate::base::json::to_json;
use crate::base::recorder::{NOTES, RECORDING, Reel};
use crate::base::settings::Settings;
use crate::room::clients::news::News;
use crate::room::clients::roster::Roster;
use crate::room::settings::ResolvedSettings;

/// As much as a kill can lose.
const FLUSH_PERIOD: Duration = Duration::from_secs(1);

/// A line of the file beside a recording, with what a viewer needs and a world does not know.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Note {
    Settings(Box<Settings>),
    Body { id: u64, player: PlayerId, name: Option<String> },
}

#[derive(Debug)]
pub(crate) struct Tape {
    reel: Arc<Reel>,
    /// `None` until the first step, so that a room that never runs leaves no file.
    flushed: Option<Instant>,
    notes: String,
}

impl Tape {
    pub(crate) fn new(reel: Arc<Reel>) -> Self {
        Self { reel, flushed: None, notes: String::new() }
    }

    /// Call it before each step.
    pub(super) fn follow(
        &mut self,
        world: &mut World,
        settings: &ResolvedSettings,
        roster: &Roster,
        news: &News,
    ) {
        if self.flushed.is_none() {
            world.start_recording();
            self.note(&Note::Settings(Box::new(settings.to_settings())));
            roster.players().for_each(|player| self.note_body(player));
        } else {
            news.joins.iter().chain(&news.respawns).for_each(|player| self.note_body(player));
        }
        if self.flushed.is_none_or(|time| time.elapsed() >= FLUSH_PERIOD) {
            self.flush(world);
        }
    }

    pub(super) fn flush(&mut self, world: &mut World) {
        // Once the disk has refused, the world need not go on recording.
        self.write(if self.reel.is_broken() { world.take_recording() } else { world.flush_recording() });
    }

    /// A room that has failed may be in the middle of a tick, so its recording has no end.
    pub(crate) fn finish(mut self, world: &mut World, has_failed: bool) {
        self.write(if has_failed { world.flush_recording() } else { world.take_recording() });
    }

    fn write(&mut self, part: Option<Vec<u8>>) {
        if !self.notes.is_empty() {
            self.reel.append(NOTES, std::mem::take(&mut self.notes).into());
        }
        if let Some(part) = part {
            self.flushed = Some(Instant::now());
            self.reel.append(RECORDING, part);
        }
    }

    fn note_body(&mut self, player: &Player) {
        if !player.bodiless && !self.reel.is_broken() {
            self.note(&Note::Body { id: player.body.get(), player: player.id, name: player.name.clone() });
        }
    }

    fn note(&mut self, note: &Note) {
        self.notes += &(to_json(note) + "\n");
    }
}
