//! How far each node wants to move, may move, and does.

use jostle_math::Length;

/// The lists are by node.
#[derive(Debug, Default)]
pub(crate) struct Moves {
    /// What it would move if nothing were in the way.
    pub(crate) pace: Vec<Length>,
    pub(crate) moved: Vec<Length>,
    /// Any one node's move in its range leaves all the others room. Merging uses them up.
    pub(crate) low: Vec<Length>,
    pub(crate) high: Vec<Length>,
    /// Moves that are known to hold: standing still, unless a kinematic body or an overlap forbids it.
    pub(super) anchor: Vec<Length>,
    /// Limits that wait for a pass to end, so that its order does not matter.
    pub(super) pending: Vec<(u32, Length)>,
}

impl Moves {
    pub(crate) fn resize(&mut self, nodes: usize) {
        for column in [&mut self.pace, &mut self.low, &mut self.high, &mut self.anchor] {
            column.resize(nodes, Length::ZERO);
        }
    }

    /// Has each node go at its pace, as far as its range allows.
    pub(crate) fn start(&mut self) {
        let ranges = self.low.iter().zip(&self.high);
        self.moved.clear();
        self.moved.extend(self.pace.iter().zip(ranges).map(|(&pace, (&low, &high))| low.max(high.min(pace))));
    }

    pub(crate) fn clamp_to_ranges(&mut self) {
        for ((moved, &low), &high) in self.moved.iter_mut().zip(&self.low).zip(&self.high) {
            *moved = low.max(high.min(*moved));
        }
    }
}

#[cfg(test)]
impl Moves {
    /// Nodes with these paces, in steps, that may each go 100 either way.
    pub(super) fn at<const N: usize>(paces: [i64; N]) -> Self {
        let column = |steps: [i64; N]| steps.map(Length::from_steps).to_vec();
        let (pace, low, high, anchor) = (column(paces), column([-100; N]), column([100; N]), column([0; N]));
        Self { moved: pace.clone(), pace, low, high, anchor, pending: Vec::new() }
    }

    pub(super) fn steps(column: &[Length]) -> Vec<i64> {
        column.iter().map(|length| length.steps()).collect()
    }
}
