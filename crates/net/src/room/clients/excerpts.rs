//! Choosing the part of the world that a player needs, to predict.

use std::cell::OnceCell;

use jostle::{BodyRef, DVec2, World};
use jostle_protocol::{Excerpt, Input, Movement, Pilot};

use super::board::Board;
use super::seat::Occupant;
use crate::room::settings::ResolvedSettings;

const MOST_BODIES: usize = 512;
/// In sizes of the player's body: how far an excerpt goes past where they can get to, for what they push and what comes
/// their way.
const MARGIN: f64 = 4.0;

/// Cuts those of one frame.
#[derive(Debug)]
pub(crate) struct Excerpts<'a> {
    pub(crate) world: &'a World,
    pub(crate) board: &'a Board,
    pub(crate) seats: &'a [Occupant],
    pub(crate) settings: &'a ResolvedSettings,
    /// The room's.
    pub(crate) movement: Option<Movement>,
    pub(crate) is_paused: bool,
    /// Each seat that has a body, with the corners of that.
    pub(crate) places: OnceCell<Vec<(&'a Occupant, [DVec2; 2])>>,
}

impl Excerpts<'_> {
    /// For a player who runs `lead` ticks ahead.
    pub(super) fn cut(&self, seat: &Occupant, lead: u8) -> Excerpt {
        let (eyes, mut excerpt) = (seat.eyes(), Excerpt::default());
        (excerpt.sequence, excerpt.is_paused) = (seat.held.sequence, self.is_paused);
        let reach = self.world.body(seat.player.body).ok().map(|body| self.reach(seat, body, lead));
        let is_shown = |id| reach.is_some() && self.board.shows(eyes, id);
        let [min, max] = reach.unwrap_or([DVec2::ZERO, DVec2::ONE]);
        excerpt.snapshot = self.world.excerpt(min, max - min, MOST_BODIES, is_shown).unwrap_or_default();

        for &(other, [low, high]) in self.places() {
            if low.cmple(max).all() && high.cmpge(min).all() && is_shown(other.player.body) {
                let is_own = other.player.id == seat.player.id;
                // The game's own buttons may be secrets.
                let buttons = other.held.buttons & if is_own { u8::MAX } else { Input::JUMP | Input::DROP };
                let controls = Input { direction: other.held.direction, buttons, ..Input::default() };
                excerpt.pilots.push(Pilot::new(
                    other.player.body,
                    controls,
                    other.movement(self.movement),
                    is_own,
                ));
            }
        }
        excerpt
    }

    /// The corners of the box that the player could affect before the next excerpt, but no more than they see.
    fn reach(&self, seat: &Occupant, body: BodyRef<'_>, lead: u8) -> [DVec2; 2] {
        let ticks = u64::from(lead) + self.settings.ticks_between_updates(self.world);
        let seconds = ticks as f64 / self.world.tick_rate();
        let steered = seat.movement(self.movement).map_or(0.0, |rules| rules.speed.max(rules.jump_speed));
        let speed = (body.velocity() + body.carrier_velocity()).abs().max(DVec2::splat(steered));
        let travel = (speed + self.world.gravity().abs() * seconds / 2.0) * seconds;
        let seen = ((DVec2::from(self.settings.view) - body.size()) / 2.0).max(DVec2::ZERO);
        let reach = (travel + MARGIN * body.size().max_element()).min(seen).min(DVec2::splat(1e8));
        // Within the world's range, with some to spare for rounding.
        let edge = DVec2::splat(1e9 - 1.0);
        [(body.min() - reach).clamp(-edge, edge - 1.0), (body.max() + reach).clamp(1.0 - edge, edge)]
    }

    fn places(&self) -> &[(&Occupant, [DVec2; 2])] {
        self.places.get_or_init(|| {
            let bodies =
                self.seats.iter().filter_map(|seat| Some((seat, self.world.body(seat.player.body).ok()?)));
            bodies.map(|(seat, body)| (seat, [body.min(), body.max()])).collect()
        })
    }
}
