//! Playing a recording to any tick, on a thread of its own.

use std::time::{Duration, Instant};

use jostle::{BodyId, Replay, World};
use jostle_protocol::Progress;

use crate::base::settings::Settings;
use crate::room::clients::board::ALL;
use crate::room::clients::cast::Cast;
use crate::room::clients::frame::Frame;
use crate::room::clients::survey::Surveyor;
use crate::room::settings::ResolvedSettings;
use crate::room::tick::tape::Note;

/// The id of a recording's only spectator.
pub(super) const AUDIENCE: u64 = 1;
/// Copies of the world that are kept to seek from, and the least steps between two.
const MOST_KEYFRAMES: u64 = 32;
const LEAST_STRIDE: u64 = 300;
/// A long seek shows how far it has got after so long.
const SLICE: Duration = Duration::from_millis(100);

pub(super) struct Projector<'a> {
    replay: Replay<'a>,
    pub(super) settings: ResolvedSettings,
    pub(super) progress: Progress,
    /// One for every `stride` steps that have been played, from the start.
    keyframes: Vec<Replay<'a>>,
    stride: u64,
    notes: Vec<Note>,
    surveyor: Surveyor,
    serial: u64,
}

impl<'a> Projector<'a> {
    pub(super) fn new(recording: &'a [u8], notes: Vec<Note>) -> Result<Self, String> {
        let replay =
            World::builder().threads(1).replay(recording).map_err(|error| error.to_string())?.lenient();
        let settings = match notes.first() {
            Some(Note::Settings(settings)) => ResolvedSettings::new(settings, replay.world()),
            _ => ResolvedSettings::new(&Settings::default(), replay.world()),
        };
        let (first, steps, mut progress) =
            (replay.world().tick().0, replay.steps_left(), Progress::default());
        (progress.tick, progress.first, progress.last) = (first, first, first + steps);
        Ok(Self {
            keyframes: vec![replay.clone()],
            stride: (steps / MOST_KEYFRAMES).max(LEAST_STRIDE),
            replay,
            settings: settings?,
            progress,
            notes,
            surveyor: Surveyor::default(),
            serial: 0,
        })
    }

    pub(super) fn world(&self) -> &World {
        self.replay.world()
    }

    /// Goes to a tick, or as far towards it as a moment allows.
    pub(super) fn wind(&mut self, goal: u64) {
        let (first, last, began) = (self.progress.first, self.progress.last, Instant::now());
        let (goal, mut played) = (goal.clamp(first, last) - first, self.progress.tick - first);
        let nearest = (goal / self.stride).min(self.keyframes.len() as u64 - 1);
        if goal < played || nearest * self.stride > played {
            (self.replay, played) = (self.keyframes[nearest as usize].clone(), nearest * self.stride);
        }
        while played < goal && began.elapsed() < SLICE {
            if self.replay.step() != Ok(true) {
                self.progress.last = first + played;
                break;
            }
            played += 1;
            if played == self.keyframes.len() as u64 * self.stride {
                self.keyframes.push(self.replay.clone());
            }
        }
        self.progress.tick = first + played;
        self.progress.differs_from =
            self.progress.differs_from.or(self.replay.first_difference().map(|it| it.0));
    }

    /// It hides nothing.
    pub(super) fn frame(&mut self) -> Frame {
        let (world, mut cast) = (self.replay.world(), Cast::default());
        cast.spectators.push((AUDIENCE, ALL));
        cast.actors.extend(self.notes.iter().filter_map(|note| {
            match note {
                Note::Body { id, player, name } => BodyId::new(*id)
                    .filter(|&body| world.contains(body))
                    .map(|body| (body, (*player, name.clone()))),
                Note::Settings(_) => None,
            }
        }));
        self.serial += 1;
        Frame::capture(self.serial, world, self.settings.quantum, cast, self.surveyor.survey(world))
    }
}
