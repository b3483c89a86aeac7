//! What a large tile grid costs to fill, step, dig, roll back and save.

use std::time::Duration;

use fastrand::Rng;
use jostle::{Body, BodyId, Checkpoint, GridId, World};
use jostle_benches::{SEED, Sandbox, Table, Target, best_of_rounds, millis, run, sized, sleepless, time};

/// Walkers that pace to and fro on the hills of a sandbox.
struct Game {
    world: World,
    grid: GridId,
    walkers: Vec<(BodyId, f64)>,
}

impl Game {
    fn new(sandbox: &Sandbox) -> Self {
        let (mut world, grid) = sandbox.build(sleepless());
        let spawn = |body: Body| (world.spawn(body).expect("a valid walker"), body.velocity.x);
        let walkers = sandbox.walkers(sized(1000)).map(spawn).collect();
        run(&mut world, sized(200));
        Self { world, grid, walkers }
    }

    /// Turns the walkers round, since they stop at the first step that they meet.
    fn turn(&mut self) {
        for (id, speed) in &mut self.walkers {
            *speed = -*speed;
            self.world.set_velocity_x(*id, *speed).expect("a valid speed");
        }
    }

    /// The mean time of a step, as they go there and back.
    fn pace(&mut self) -> Duration {
        self.pace_with(|world, _| time(|| world.step()))
    }

    /// The mean time of `work`, likewise.
    fn pace_with(&mut self, mut work: impl FnMut(&mut World, GridId) -> Duration) -> Duration {
        let leg = |_| {
            self.turn();
            (0..sized(60)).map(|_| work(&mut self.world, self.grid)).sum::<Duration>() / sized(60)
        };
        (0..4).map(leg).sum::<Duration>() / 4
    }
}

fn main() {
    let sandbox = Sandbox::new([sized(4000), 1200]);
    let [columns, rows] = sandbox.size;
    let caption =
        format!("A grid of {columns} by {rows} cells, with {} walkers that never sleep.", sized(1000));
    let mut table = Table::new("tiles", caption, ["time or size", "a plain step", "figure", "target"]);
    let mut rng = Rng::with_seed(SEED);
    let mut any_cell = || [rng.u32(..columns), rng.u32(..rows)].map(|at| at as i32);
    let in_steps = |[time, step]: [Duration; 2], most: f64| {
        let ratio = time.div_duration_f64(step);
        [millis(time), millis(step), format!("{ratio:.2} steps"), Target::AtMost(most).verdict(ratio)]
    };
    let alone = |text: String, figure: f64, unit: &str, most: f64| {
        [text, String::new(), format!("{figure:.2} {unit}"), Target::AtMost(most).verdict(figure)]
    };

    table.row("fill", || {
        let [fill] = best_of_rounds(|| [time(|| sandbox.build(sleepless()))]);
        alone(millis(fill), fill.as_secs_f64(), "s", 0.3)
    });
    table.row("step", || {
        let mut games = [&sandbox, &Sandbox::new([100, 100])].map(Game::new);
        in_steps(best_of_rounds(|| games.each_mut().map(Game::pace)), 1.5)
    });
    table.row("edits", || {
        let mut game = Game::new(&sandbox);
        let [edits] = best_of_rounds(|| {
            // Each is undone, untimed, or the world would soon be sand.
            [game.pace_with(|world, grid| {
                let cells = Vec::from_iter((0..sized(2000)).map(|_| any_cell()));
                let before = world.checkpoint();
                let spent = time(|| {
                    cells.iter().for_each(|&at| toggle(world, grid, at));
                    world.step();
                });
                world.restore(&before);
                world.step();
                spent
            })]
        });
        alone(millis(edits), edits.as_secs_f64() * 1e3, "ms", 5.0)
    });
    let mut rollback = |name, prepare: fn(&mut World) -> Vec<BodyId>| {
        table.row(name, || {
            let (mut game, mut checkpoint) = (Game::new(&sandbox), Checkpoint::default());
            let walls = prepare(&mut game.world);
            let mut roll_back = |world: &mut World, grid| {
                let at = any_cell();
                let spent = time(|| {
                    world.checkpoint_into(&mut checkpoint);
                    match walls.get(at[0] as usize) {
                        Some(&wall) => world.remove(wall).expect("it is back after each restore"),
                        None => toggle(world, grid, at),
                    }
                    world.step();
                    world.restore(&checkpoint);
                });
                // The next step mends what the restore left, so what it takes beyond a plain one counts too.
                spent + time(|| world.step())
            };
            let [both, step] = best_of_rounds(|| [game.pace_with(&mut roll_back), game.pace()]);
            in_steps([both.saturating_sub(step), step], 3.0)
        });
    };
    rollback("rollback", |_| Vec::new());
    rollback("rollback-body", |world| {
        let wall = |index| {
            world.spawn(Body::fixed([index % 1000, -9 - index / 1000], [1, 1])).expect("a valid wall")
        };
        let walls = (0..sized(1_000_000) as i32).map(wall).collect();
        world.step();
        walls
    });
    table.row("snapshot", || {
        let bytes = Game::new(&sandbox).world.snapshot().len();
        alone(format!("{bytes} bytes"), bytes as f64 / 1e6, "MB", 2.0)
    });
}

fn toggle(world: &mut World, grid: GridId, at: [i32; 2]) {
    let is_empty = world.grid(grid).is_ok_and(|grid| grid.get(at).is_none());
    world.set_cell(grid, at, is_empty.then_some(0)).expect("a valid cell");
}
