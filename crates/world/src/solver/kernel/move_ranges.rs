//! Turns walls and reaches into a range of moves for each node, and finds the anchor.

use jostle_math::Length;

use super::constraint::{Constraint, WallConstraint};
use super::moves::Moves;

const ZERO: Length = Length::ZERO;

/// Narrows ranges that each hold standing still.
pub(crate) fn confine(moves: &mut Moves, walls: &[WallConstraint], constraints: &[Constraint]) {
    // At first no wall may do more than stop a body, so standing still stays within every range.
    let (low, high, mut pushed) = (moves.low.as_mut_slice(), moves.high.as_mut_slice(), false);
    for wall in walls {
        let node = wall.node as usize;
        if wall.positive {
            high[node] = high[node].min(wall.limit.max(ZERO));
        } else {
            low[node] = low[node].max(wall.limit.min(ZERO));
        }
        pushed |= wall.pushes();
    }
    propagate(constraints, low, high);
    moves.anchor.fill(ZERO);
    if pushed {
        make_way(moves, walls, constraints);
    }
}

/// Moves the anchor so that it undoes overlaps as far as there is room, and asks no more of them.
pub(crate) fn anchor_apart(moves: &mut Moves, constraints: &mut [Constraint]) {
    let Moves { anchor, low, high, .. } = moves;
    for (a, b, gap) in
        constraints.iter().map(|constraint| (constraint.a as usize, constraint.b as usize, constraint.gap))
    {
        anchor[b] = anchor[b].max(anchor[a] - gap).min(high[b]);
    }
    for (a, b, gap) in constraints
        .iter()
        .rev()
        .map(|constraint| (constraint.a as usize, constraint.b as usize, constraint.gap))
    {
        anchor[a] = anchor[a].min(anchor[b] + gap).max(low[a]);
    }
    for constraint in constraints {
        constraint.gap -= constraint.slack(anchor).min(ZERO);
    }
}

/// An overlap that is being undone bounds nothing, as there may be no room to undo it.
fn propagate(constraints: &[Constraint], low: &mut [Length], high: &mut [Length]) {
    let high = &mut high[..low.len()];
    // The two passes are independent, so each hides the other's wait for memory.
    for (forward, back) in constraints.iter().zip(constraints.iter().rev()) {
        let (a, b) = (forward.a as usize, forward.b as usize);
        low[b] = low[b].max(low[a] - forward.gap.max(ZERO));
        let (a, b) = (back.a as usize, back.b as usize);
        high[a] = high[a].min(high[b] + back.gap.max(ZERO));
    }
}

/// Lets walls push, as far as there is room. A wall that finds none is left overlapping what it touches.
pub(crate) fn make_way(moves: &mut Moves, walls: &[WallConstraint], constraints: &[Constraint]) {
    let Moves { low, high, anchor, pending, .. } = moves;
    pending.clear();
    pending.extend(
        walls
            .iter()
            .map(|wall| (wall.node, wall.limit.clamp(low[wall.node as usize], high[wall.node as usize]))),
    );
    for (wall, &(node, limit)) in walls.iter().zip(&*pending) {
        let node = node as usize;
        if wall.positive {
            high[node] = high[node].min(limit);
        } else {
            low[node] = low[node].max(limit);
        }
    }
    propagate(constraints, low, high);
    for ((low, high), anchor) in low.iter_mut().zip(high).zip(anchor) {
        // Two walls that push against each other meet half way. Rounding down keeps every constraint whole.
        let middle = Length::from_steps((*low + *high).steps() >> 1);
        (*low, *high) = (middle.min(*low), middle.max(*high));
        *anchor = ZERO.clamp(*low, *high);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wall(node: u32, positive: bool, limit: i64) -> WallConstraint {
        WallConstraint { node, positive, limit: Length::from_steps(limit), ..WallConstraint::default() }
    }

    #[test]
    fn a_wall_bounds_a_whole_row_by_its_gaps() {
        let mut moves = Moves::at([0; 3]);
        confine(&mut moves, &[wall(2, true, 5)], &Constraint::list([(0, 1, 2), (1, 2, 0)]));
        assert_eq!(Moves::steps(&moves.high), [7, 5, 5]);
        assert_eq!(Moves::steps(&moves.anchor), [0; 3]);
    }

    #[test]
    fn a_wall_pushes_a_row_only_as_far_as_there_is_room() {
        let mut moves = Moves::at([0; 2]);
        confine(&mut moves, &[wall(0, false, 9), wall(1, true, 3)], &Constraint::list([(0, 1, 2)]));
        assert_eq!(Moves::steps(&moves.anchor), [5, 3]);
    }

    #[test]
    fn an_overlap_is_undone_only_as_far_as_there_is_room() {
        let (mut moves, mut overlap) = (Moves::at([0; 2]), Constraint::list([(0, 1, -10)]));
        confine(&mut moves, &[wall(0, false, -1), wall(1, true, 3)], &overlap);
        anchor_apart(&mut moves, &mut overlap);
        assert_eq!((Moves::steps(&moves.anchor), overlap[0].gap.steps()), (vec![-1, 3], -4));
    }
}
