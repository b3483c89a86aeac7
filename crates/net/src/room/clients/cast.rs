//! Who is in a frame, and what each of them may see of it.

use std::collections::HashMap;

use jostle::{BodyId, DVec2, World};
use jostle_protocol::{Excerpt, Own, PlayerId};

use super::board::{Board, Eyes};
use super::excerpts::Excerpts;
use super::roster::Roster;
use super::seat::Occupant;

#[derive(Debug, Default)]
pub(crate) struct Cast {
    pub(crate) board: Board,
    /// Who steers each body, and their name.
    pub(crate) actors: HashMap<BodyId, (PlayerId, Option<String>)>,
    /// Each one's id and sight, in order.
    pub(crate) spectators: Vec<(u64, u32)>,
    /// Of the players who are connected, in order.
    viewpoints: Vec<(PlayerId, Viewpoint)>,
}

#[derive(Debug)]
pub(crate) struct Viewpoint {
    pub(crate) eyes: Eyes,
    pub(crate) center: DVec2,
    pub(crate) own: Option<Own>,
    /// If they predict.
    pub(crate) excerpt: Option<Excerpt>,
}

impl Cast {
    pub(crate) fn new(world: &World, roster: &Roster, board: &Board, excerpts: &Excerpts) -> Self {
        let viewpoint = |seat: &Occupant| {
            let (channel, eyes) = (seat.channel.as_ref()?, seat.eyes());
            let excerpt = channel.lead().map(|lead| excerpts.cut(seat, lead));
            Some((
                seat.player.id,
                Viewpoint { eyes, center: seat.center.into(), own: seat.own(world), excerpt },
            ))
        };
        Self {
            board: board.clone(),
            actors: roster.players().map(|player| (player.body, (player.id, player.name.clone()))).collect(),
            spectators: roster.spectators.sights(),
            viewpoints: roster.seats.iter().filter_map(viewpoint).collect(),
        }
    }

    pub(crate) fn viewpoint(&self, player: PlayerId) -> Option<&Viewpoint> {
        self.viewpoints.binary_search_by_key(&player, |it| it.0).ok().map(|index| &self.viewpoints[index].1)
    }

    pub(crate) fn spectator(&self, id: u64) -> Option<Eyes> {
        let index = self.spectators.binary_search_by_key(&id, |it| it.0).ok()?;
        Some(Eyes::of_spectator(self.spectators[index].1))
    }

    pub(crate) fn name(&self, body: BodyId) -> Option<&str> {
        self.actors.get(&body)?.1.as_deref()
    }
}
