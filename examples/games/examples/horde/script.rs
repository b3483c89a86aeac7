//! A player who holds the hall for a while, and then runs round the keep.

use jostle::DVec2;
use jostle_games::horde::{Horde, Input};

#[derive(Clone, Copy)]
enum Move {
    Walk(f64, f64),
    /// For so many ticks.
    Stand(u32),
    Blast,
    Slam,
}
use Move::*;

/// It ends where it began, and starts over.
const MOVES: &[Move] = &[
    Stand(150),
    Walk(1100.0, 560.0),
    Walk(1020.0, 510.0),
    Stand(20),
    Slam,
    Walk(1060.0, 640.0),
    Stand(60),
    Blast,
    Stand(30),
    Walk(1120.0, 470.0),
    Walk(930.0, 470.0),
    Walk(1020.0, 590.0),
    Stand(40),
    Blast,
    Stand(60),
    Walk(1100.0, 860.0),
    Slam,
    Walk(1500.0, 860.0),
    Blast,
    Walk(1500.0, 592.0),
    Blast,
    Walk(1300.0, 592.0),
    Slam,
    Walk(1040.0, 592.0),
    Blast,
];

/// A walk ends this near to its goal, which is more than a tick's stride.
const ARRIVED: f64 = 4.0;

#[derive(Default)]
pub(crate) struct Script {
    moves_done: usize,
    ticks_into_move: u32,
}

impl Script {
    pub(crate) fn next_input(&mut self, game: &Horde) -> Input {
        let shooting = Input { shoot: true, ..Input::default() };
        self.ticks_into_move += 1;
        let (input, is_done) = match MOVES[self.moves_done % MOVES.len()] {
            Walk(x, y) => {
                let walk = DVec2::new(x, y) - game.player().center();
                (Input { walk, ..shooting }, walk.length() < ARRIVED)
            }
            Stand(ticks) => (shooting, self.ticks_into_move >= ticks),
            Blast => (Input { blast: true, ..shooting }, true),
            Slam => (Input { slam: true, ..shooting }, true),
        };
        if is_done {
            (self.moves_done, self.ticks_into_move) = (self.moves_done + 1, 0);
        }
        input
    }
}
