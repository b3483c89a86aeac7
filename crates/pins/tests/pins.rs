//! Holds this machine to the pinned hashes.

use std::collections::BTreeSet;

use jostle_pins::{Game, report};

#[test]
fn hashes_are_as_pinned() {
    let report = report();
    assert!(
        report.lines().eq(include_str!("../pins.txt").lines()),
        "the hashes are now:\n{report}\nIf that is meant, raise STEP_VERSION and run scripts/pins"
    );
}

#[test]
fn the_game_has_every_kind_of_event() {
    let mut game = Game::new().unwrap();
    let mut kinds = BTreeSet::new();
    for _ in 0..Game::TICKS {
        game.tick().unwrap();
        kinds.extend(game.world().events().map(|event| event.kind));
    }
    let names: Vec<_> = kinds.into_iter().map(|kind| kind.as_str()).collect();
    assert_eq!(names, ["begin", "ongoing", "end", "enter", "inside", "exit", "crushed", "left"]);
}
