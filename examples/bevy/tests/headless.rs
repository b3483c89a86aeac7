//! The game with no window, on a clock that the tests turn.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use jostle::Body;
use jostle_bevy::game::{self, Coin, Controls, Hero, Score};
use jostle_bevy::physics::{HasBody, NewBody, Physics};

/// An app whose every frame lasts so many ticks.
fn app(ticks_a_frame: f64) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, game::plugin));
    let frame = app.world().resource::<Time<Fixed>>().timestep().mul_f64(ticks_a_frame);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
    // The first frame takes no time.
    app.update();
    app
}

fn play_until(app: &mut App, tick: u64) {
    while app.world().resource::<Physics>().tick().0 < tick {
        app.update();
    }
}

fn all<T: Component>(app: &mut App) -> Vec<Entity> {
    app.world_mut().query_filtered::<Entity, With<T>>().iter(app.world()).collect()
}

#[test]
fn the_frame_rate_changes_nothing() {
    let hashes = [0.25, 1.0, 5.0].map(|ticks_a_frame| {
        let mut app = app(ticks_a_frame);
        app.insert_resource(Controls { run: 1.0, jump: false });
        play_until(&mut app, 120);
        assert_eq!((app.world().resource::<Score>().0, all::<Coin>(&mut app).len()), (3, 1));
        assert_eq!(all::<HasBody>(&mut app).len(), app.world().resource::<Physics>().len());
        app.world().resource::<Physics>().hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn a_body_glides_between_ticks() {
    let mut app = app(0.25);
    let puck = Body::kinematic([-1, 300], [2, 2]).velocity([240, 0]);
    let puck = app.world_mut().spawn(NewBody(puck)).id();
    play_until(&mut app, 1);

    let start = app.world().get::<Transform>(puck).unwrap().translation;
    for frame in 1..=9 {
        app.update();
        let moved = app.world().get::<Transform>(puck).unwrap().translation - start;
        assert!(moved.abs_diff_eq(Vec3::X * frame as f32, 1e-3), "{moved} after {frame} frames");
    }
}

#[test]
fn a_hero_that_falls_out_is_replaced() {
    let mut app = app(1.0);
    app.insert_resource(Controls { run: -1.0, jump: false });
    play_until(&mut app, 1);
    let first = all::<Hero>(&mut app)[0];
    play_until(&mut app, 90);
    assert!(app.world().get_entity(first).is_err());
    assert_eq!(all::<Hero>(&mut app).len(), 1);
}
