//! Cuts moves back towards the anchor until every constraint holds. The anchor holds, so this cannot fail.

use jostle_math::Length;

use super::constraint::{Constraint, WallConstraint};
use super::moves::Moves;

const ZERO: Length = Length::ZERO;

/// Returns whether any move was cut.
pub(crate) fn stop_at_walls(moves: &mut Moves, walls: &[WallConstraint]) -> bool {
    let (Moves { moved, anchor, .. }, mut is_cut) = (moves, false);
    for wall in walls {
        let node = wall.node as usize;
        let stopped = if wall.positive {
            moved[node].min(wall.limit.max(anchor[node]))
        } else {
            moved[node].max(wall.limit.min(anchor[node]))
        };
        is_cut |= std::mem::replace(&mut moved[node], stopped) != stopped;
    }
    is_cut
}

/// Two that come head on share the room by their speeds, so that neither direction is favoured. Returns
/// whether any of the constraints collided.
pub(crate) fn share_room(moves: &mut Moves, constraints: &[Constraint]) -> bool {
    let (moved, anchor, pending) = (moves.moved.as_mut_slice(), moves.anchor.as_slice(), &mut moves.pending);
    pending.clear();
    let mut collides = false;
    for constraint in constraints.iter().filter(|constraint| constraint.slack(moved) < ZERO) {
        let (a, b) = (constraint.a as usize, constraint.b as usize);
        let (a_eager, b_eager, room) = (moved[a] - anchor[a], anchor[b] - moved[b], constraint.slack(anchor));
        if a_eager > ZERO && b_eager > ZERO {
            let share = Length::nearest(room.steps() as f64 * a_eager.ratio(a_eager + b_eager));
            pending.extend([(constraint.a, anchor[a] + share), (constraint.b, anchor[b] - (room - share))]);
        }
        collides = true;
    }
    for &(node, limit) in pending.iter() {
        let node = node as usize;
        if (limit - anchor[node]).abs() < (moved[node] - anchor[node]).abs() {
            moved[node] = limit;
        }
    }
    collides
}

/// Cuts back whatever collides.
pub(crate) fn all(moves: &mut Moves, constraints: &[Constraint]) {
    let moved = moves.moved.as_mut_slice();
    let anchor = &moves.anchor[..moved.len()];
    for (a, b, gap) in
        constraints.iter().map(|constraint| (constraint.a as usize, constraint.b as usize, constraint.gap))
    {
        moved[b] = moved[b].max(anchor[b].min(moved[a] - gap));
    }
    for (a, b, gap) in constraints
        .iter()
        .rev()
        .map(|constraint| (constraint.a as usize, constraint.b as usize, constraint.gap))
    {
        moved[a] = moved[a].min(moved[b] + gap);
    }
}

/// The same as [`all`], and quicker if few collide.
pub(crate) fn few(moves: &mut Moves, constraints: &[Constraint]) {
    let moved = moves.moved.as_mut_slice();
    for constraint in constraints {
        if constraint.slack(moved) < ZERO {
            let (a, b) = (constraint.a as usize, constraint.b as usize);
            moved[b] = moved[b].max(moves.anchor[b].min(moved[a] - constraint.gap));
        }
    }
    for constraint in constraints.iter().rev() {
        if constraint.slack(moved) < ZERO {
            moved[constraint.a as usize] = moved[constraint.b as usize] + constraint.gap;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_that_come_head_on_share_the_room_by_their_speeds() {
        let mut moves = Moves::at([30, -10]);
        assert!(share_room(&mut moves, &Constraint::list([(0, 1, 8)])));
        assert_eq!(Moves::steps(&moves.moved), [6, -2]);
    }

    #[test]
    fn both_ways_give_the_same_moves_which_hold_and_are_no_longer() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let pairs = [(0, 1), (0, 2), (1, 3), (2, 3), (2, 4), (3, 5), (4, 5)];
            let constraints = Constraint::list(pairs.map(|(a, b)| (a, b, rng.i64(0..4))));
            let paces = [(); 6].map(|()| rng.i64(-9..=9));
            let (mut first, mut second) = (Moves::at(paces), Moves::at(paces));
            all(&mut first, &constraints);
            few(&mut second, &constraints);
            assert_eq!(first.moved, second.moved);
            assert!(constraints.iter().all(|constraint| constraint.slack(&first.moved) >= ZERO));
            let is_within = |(moved, pace): (i64, i64)| (pace.min(0)..=pace.max(0)).contains(&moved);
            assert!(Moves::steps(&first.moved).into_iter().zip(paces).all(is_within));
        }
    }
}
