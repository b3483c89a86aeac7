//! Shapes that defeat a grid or a solver, each at two sizes ten times apart.

mod worlds;

use std::time::Duration;

use jostle_benches::{Table, nanos_each, sized, time};
use worlds::Shape;

/// A shape that has gone quadratic gets fewer ticks, so that it does not hold up the rest.
const PATIENCE: Duration = Duration::from_secs(5);

fn main() {
    let caption = "\
        A body's share of a tick, the first included, at a tenth of the size and at all of it.\n\
        A growth of 1 is linear, and 10 is quadratic.";
    let mut table = Table::new("shapes", caption, ["size", "ticks", "a tenth", "all", "growth"]);
    for (name, size, make) in worlds::ALL {
        table.row(name, || {
            let (size, tenth) = (sized(size), sized(size / 10));
            let (ticks, large) = play(make(size), sized(120), PATIENCE);
            let (_, small) = play(make(tenth), ticks, Duration::MAX);
            let (small, large) = (nanos_each(small, tenth), nanos_each(large, size));
            let growth = format!("{:.2}", large / small);
            [size.to_string(), ticks.to_string(), format!("{small:.1} ns"), format!("{large:.1} ns"), growth]
        });
    }
}

/// How many ticks were played before either limit, and their mean time.
fn play(mut shape: Shape, most_ticks: u32, patience: Duration) -> (u32, Duration) {
    let (mut ticks, mut spent) = (0, Duration::ZERO);
    while ticks < most_ticks && spent < patience {
        spent += time(&mut shape);
        ticks += 1;
    }
    (ticks, spent / ticks)
}
