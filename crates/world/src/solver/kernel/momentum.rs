//! Finds velocities at which no contact closes. It keeps momentum, but for what walls take, and adds no energy.

use super::contacts::{Contacts, closing};
use super::merge_moves::MoveBlocks;
use super::merge_velocities::VelocityBlocks;
use super::pool::Pool;
use super::velocity_constraint::VelocityConstraint;
use super::velocity_ranges::VelocityRanges;

/// The lists are by node.
#[derive(Clone, Copy)]
pub(crate) struct Nodes<'a> {
    pub(crate) mass: &'a [f64],
    /// The velocities before any contact pushed.
    pub(crate) before: &'a [f64],
    /// The few that others may slow, but not push.
    pub(crate) unpushable: &'a [u32],
}

#[derive(Debug, Default)]
pub(crate) struct Momentum {
    ranges: VelocityRanges,
    blocks: VelocityBlocks,
    pool: Pool,
}

impl Momentum {
    /// Merges what closes, and then pools the small groups that merging may have got wrong. With `move_blocks`, merging
    /// starts from their large blocks.
    pub(crate) fn share(
        &mut self,
        contacts: &Contacts,
        nodes: Nodes,
        move_blocks: Option<&MoveBlocks>,
        velocity: &mut [f64],
    ) {
        let (Self { ranges, blocks, pool }, pairs) = (self, contacts.pairs.as_slice());
        // What rests on a wall is settled by that alone, so a pile costs two passes.
        let mut walls = walls_of(contacts, nodes, ranges);
        if let Some(walls) = &mut walls {
            walls.enforce(pairs, velocity);
        }
        if pairs.iter().all(|&pair| closing(pair, velocity) <= 0.0) {
            return;
        }
        match move_blocks.filter(|move_blocks| !move_blocks.is_empty()) {
            Some(move_blocks) => blocks.start_from(
                move_blocks,
                pairs,
                [nodes.mass, nodes.before],
                walls.as_deref_mut(),
                velocity,
            ),
            None => blocks.start(pairs, nodes.mass, nodes.before),
        }
        blocks.merge(walls, velocity);
        if let Some((forks, branched)) = blocks.small_branching_groups(pairs) {
            pool.select(forks.iter().copied());
            solve_selected(pool, ranges, contacts, branched, &[], nodes, velocity);
        }
    }

    /// Pools each group in which friction slides at these velocities.
    pub(crate) fn rub(
        &mut self,
        contacts: &Contacts,
        frictions: &[VelocityConstraint],
        nodes: Nodes,
        velocity: &mut [f64],
    ) {
        let Self { ranges, pool, .. } = self;
        if pool
            .select(frictions.iter().filter(|friction| friction.slides(velocity)).map(|friction| friction.a))
        {
            solve_selected(pool, ranges, contacts, &contacts.pairs, frictions, nodes, velocity);
        }
    }
}

/// What each node's own walls allow; `None` if that is anything.
fn walls_of<'a>(
    contacts: &Contacts,
    nodes: Nodes,
    ranges: &'a mut VelocityRanges,
) -> Option<&'a mut VelocityRanges> {
    (!contacts.walls.is_empty() || !nodes.unpushable.is_empty()).then(|| {
        ranges.of_walls(&contacts.walls, nodes.before, nodes.unpushable);
        ranges
    })
}

/// `pairs` are those of the contacts that the selected groups may have.
fn solve_selected(
    pool: &mut Pool,
    ranges: &mut VelocityRanges,
    contacts: &Contacts,
    pairs: &[[u32; 2]],
    frictions: &[VelocityConstraint],
    nodes: Nodes,
    velocity: &mut [f64],
) {
    let walls = walls_of(contacts, nodes, ranges);
    pool.solve(pairs, frictions, walls.as_deref(), nodes.mass, nodes.before, velocity);
    if let Some(walls) = walls {
        walls.enforce(&contacts.pairs, velocity);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_that_pushes_two_pulls_neither() {
        let contacts = Contacts { pairs: vec![[0, 1], [0, 2]], ..Contacts::default() };
        let (before, mut velocity) = ([6.0, 5.0, -8.0], [6.0, 5.0, -8.0]);
        let nodes = Nodes { mass: &[1.0; 3], before: &before, unpushable: &[] };
        Momentum::default().share(&contacts, nodes, None, &mut velocity);
        assert_eq!(velocity, [-1.0, 5.0, -1.0]);
    }
}
