//! What the types promise beyond their signatures.

use jostle::{Body, BodyRef, Checkpoint, Command, Error, Events, Replay, World, WorldBuilder};

#[test]
fn every_type_can_be_shared_between_threads() {
    fn shared<T: Send + Sync>() {}
    shared::<(World, WorldBuilder, BodyRef<'_>, Events, Command, Checkpoint, Replay<'_>, Error)>();
}

#[test]
fn the_default_world_is_the_builders() {
    assert_eq!(World::default().snapshot(), World::builder().build().unwrap().snapshot());
}

#[test]
fn a_body_serves_as_a_template() {
    let template = Body::dynamic([0, 0], [1, 1]).mass(3);
    assert_eq!(template.min([4, 5]).size([2, 6]), Body::dynamic([4, 5], [2, 6]).mass(3));
    assert_eq!(template.size([2, 6]).center([5, 8]), template.size([2, 6]).min([4, 5]));
}
