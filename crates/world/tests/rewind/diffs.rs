use jostle::{Body, World};

use crate::random::{self, edit, for_seeds, play};

#[test]
fn worlds_have_differences_exactly_if_their_hashes_differ() {
    for_seeds(30, |seed, _| {
        let mut world = random::world(seed, World::builder());
        for _ in 0..20 {
            play(&mut world, seed, 3);
            let mut other = World::from_snapshot(&world.snapshot()).unwrap();
            edit(&mut other, seed + 1);
            assert_eq!(world.diff(&other).is_empty(), world.hash() == other.hash());
        }
    });
}

#[test]
fn names_each_body_and_field() {
    let mut world = World::builder().build().unwrap();
    let [a, b] = [0, 5].map(|x| world.spawn(Body::dynamic([x, 0], [1, 1])).unwrap());
    let mut other = world.clone();
    other.set_gravity([0, -1]).unwrap();
    other.set(a, |body| (body.min.x, body.layer) = (0.000001, 4)).unwrap();
    other.remove(b).unwrap();
    let lines: Vec<_> = world.diff(&other).iter().map(ToString::to_string).collect();
    let expected = [
        "gravity: [0.0, 0.0] != [0.0, -1.0]",
        "body 1: min: [0.0, 0.0] != [1e-6, 0.0]",
        "body 1: layer: 1 != 4",
        "body 2: exists: true != false",
    ];
    assert_eq!(lines, expected);
}
