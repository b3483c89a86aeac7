//! The grid alone, on the boxes of the stress scenes.

use jostle_benches::{SEED, Table, best_of_rounds, millis, padded_boxes, sized, time};
use jostle_broadphase::Grid;
use jostle_scene::stress;

fn main() {
    let (movers, repeats) = (sized(10_000), sized(100));
    let caption = format!("The grid, on scenes of {movers} movers.");
    let mut table = Table::new("broadphase", caption, ["boxes", "pairs", "rebuild", "find pairs"]);
    for (name, recipe) in stress::all() {
        table.row(name, || {
            let (boxes, mut grid, mut pairs) = (padded_boxes(&recipe(movers, SEED)), Grid::new(), 0);
            let [rebuild, find] = best_of_rounds(|| {
                let rebuild = time(|| (0..repeats).for_each(|_| grid.rebuild(&boxes)));
                let find = time(|| (0..repeats).for_each(|_| pairs = grid.pairs().to_vec().len()));
                [rebuild / repeats, find / repeats]
            });
            [boxes.len().to_string(), pairs.to_string(), millis(rebuild), millis(find)]
        });
    }
}
