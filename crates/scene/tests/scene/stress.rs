use jostle::{Filter, Kind, World};
use jostle_scene::stress;

#[test]
fn movers_start_apart_at_any_count() {
    for (name, recipe) in stress::all() {
        for count in [0, 1, 2, 7, 101, 1234] {
            let world = recipe(count, 1).build(World::builder()).unwrap();
            let movers: Vec<_> = world.bodies().filter(|body| body.kind() == Kind::Dynamic).collect();
            assert_eq!(movers.len(), count as usize, "{name}");
            for body in movers {
                let there = world.overlap(body.min(), body.size(), Filter::default()).unwrap();
                assert_eq!(there, [body.id()], "{name} of {count}");
            }
        }
    }
}

#[test]
fn the_seed_alone_decides_a_scene() {
    for (name, recipe) in stress::all() {
        assert_eq!(recipe(50, 1), recipe(50, 1), "{name}");
        assert_ne!(recipe(50, 1), recipe(50, 2), "{name}");
    }
}

#[test]
fn a_level_has_about_five_tiles_to_a_walker() {
    let tiles = stress::level(2500, 1).bodies.len() - 2500;
    assert!((12_400..13_100).contains(&tiles), "{tiles}");
}

/// Benchmarks are compared across versions and machines, so a change here must be deliberate.
#[test]
fn the_random_numbers_are_pinned() {
    let last = *stress::gas(100, 1).bodies.last().unwrap();
    assert_eq!([last.size, last.velocity].map(|pair| pair.to_array()), [[1.387, 1.079], [-0.111, -4.267]]);
}
