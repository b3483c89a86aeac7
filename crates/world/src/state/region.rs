//! A part of the plane, as rectangles that are added and cut away.

use std::cmp::Reverse;
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

use jostle_broadphase::Grid;
use jostle_math::Aabb;
use jostle_math::Axis::{X, Y};

use crate::error::Error;
use crate::limits;
use crate::util::compact::CompactSort;
use crate::util::digest::{box_words, digest};

/// An edit takes a pass over them.
const MOST_PIECES: usize = 1 << 14;

/// A copy takes constant time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Region(Option<Arc<Pieces>>);

#[derive(Debug)]
struct Pieces {
    /// In order. There is at least one.
    boxes: Vec<Aabb>,
    digest: u64,
    /// Several edits mostly come between two steps, so it waits for the first search.
    grid: OnceLock<Grid>,
}

impl Region {
    pub(crate) fn new(mut boxes: Vec<Aabb>) -> Result<Self, Error> {
        limits::count("rectangles in the suspended region", boxes.len(), MOST_PIECES)?;
        boxes.order();
        let digest = boxes.iter().map(|&piece| digest(box_words(piece))).fold(0, u64::wrapping_add);
        Ok(Self((!boxes.is_empty()).then(|| Arc::new(Pieces { boxes, digest, grid: OnceLock::new() }))))
    }

    pub(crate) fn pieces(&self) -> &[Aabb] {
        self.0.as_ref().map_or(&[], |pieces| &pieces.boxes)
    }

    /// It is 0 if the region is empty.
    pub(crate) fn digest(&self) -> u64 {
        self.0.as_ref().map_or(0, |pieces| pieces.digest)
    }

    #[inline]
    pub(crate) fn meets(&self, area: Aabb) -> bool {
        self.0.as_ref().is_some_and(|pieces| {
            let grid = pieces.grid.get_or_init(|| {
                let mut grid = Grid::new();
                grid.rebuild(&pieces.boxes);
                grid
            });
            grid.try_search(area, |_, _| ControlFlow::Break(())).is_break()
        })
    }

    /// The same, with `area` in it or cut out of it.
    pub(crate) fn edited(&self, area: Aabb, is_in: bool) -> Result<Self, Error> {
        // Only the pieces that touch it can be cut, or joined to others.
        let (near, mut boxes): (Vec<_>, Vec<_>) = self.pieces().iter().partition(|piece| piece.meets(area));
        let near = near.into_iter().flat_map(|piece| outside(piece, area));
        // A sliver that rounding has left would stop all that crosses it.
        let is_sliver = |piece: &Aabb| limits::size(piece.size().to_dvec2()).is_err();
        boxes.extend(
            strips(near.chain(is_in.then_some(area)).collect()).into_iter().filter(|it| !is_sliver(it)),
        );
        Self::new(boxes)
    }
}

/// What is left of a `piece` without an `area` that meets it.
fn outside(piece: Aabb, area: Aabb) -> impl Iterator<Item = Aabb> {
    let [mut left, mut right, mut below, mut above] = [piece; 4];
    (left.max[X], right.min[X], below.max[Y], above.min[Y]) =
        (area.min[X], area.max[X], area.min[Y], area.max[Y]);
    [left, right, below, above]
        .into_iter()
        .filter(|rest| rest.min[X] < rest.max[X] && rest.min[Y] < rest.max[Y])
}

/// The union of `boxes`, as rectangles that are each as wide as can be, and then as tall. So a region has the same few,
/// however it came about.
fn strips(mut boxes: Vec<Aabb>) -> Vec<Aabb> {
    let mut levels = Vec::from_iter(boxes.iter().flat_map(|it| [it.min[Y], it.max[Y]]));
    levels.order();
    levels.dedup();
    boxes.order_by_key(|it| Reverse(it.min[Y]));
    // The boxes that reach above a level, and the strips that have come up to it. Both are in order of x.
    let (mut active, mut open, mut done) = (Vec::<Aabb>::new(), Vec::<Aabb>::new(), Vec::new());
    for level in levels {
        active.retain(|it| it.max[Y] > level);
        active.extend(std::iter::from_fn(|| boxes.pop_if(|it| it.min[Y] == level)));
        active.order_stably_by_key(|it| it.min[X]);
        let mut row = active.clone();
        row.dedup_by(|next, strip| {
            let joins = next.min[X] <= strip.max[X];
            strip.max[X] = if joins { strip.max[X].max(next.max[X]) } else { strip.max[X] };
            joins
        });
        row.iter_mut().for_each(|strip| strip.min[Y] = level);
        for mut strip in open {
            match row.binary_search_by_key(&[strip.min[X], strip.max[X]], |it| [it.min[X], it.max[X]]) {
                Ok(index) => row[index].min[Y] = strip.min[Y],
                Err(_) => {
                    strip.max[Y] = level;
                    done.push(strip);
                }
            }
        }
        open = row;
    }
    done
}
