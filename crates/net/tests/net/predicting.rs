use std::time::Instant;

use jostle::{Tick, World};
use jostle_net::protocol::{Close, Input, Pilot};
use serde_json::json;

use crate::support::Served;

#[tokio::test]
async fn a_predictor_runs_ahead_and_the_rules_hear_both_times_of_an_input() {
    let server = Served::new(|_| ()).await;
    let mut ada = server.enter("main/play", json!({"type": "join", "predict": true})).await;
    let mut bob = server.join().await;
    bob.press(Input { buttons: 4 | Input::DROP, ..Input::default() }).await;
    let done = server.batch(json!({"players": [{"player": 1, "movement": {"speed": 3}}]})).await;
    bob.own(|own| own.sequence == 1).await;
    let mut backend = server.enter("main/backend", json!({"type": "own"})).await;
    ada.catch_up(&done).await;

    let (start, mut world, mut pilots) = (Instant::now(), World::default(), Vec::<Pilot>::new());
    while ada.predictor.predicted_updates() < 5 || pilots.last().is_none_or(|it| it.controls.buttons == 0) {
        ada.until(|_, _| true).await;
        let now = start.elapsed().as_secs_f64();
        while let Some(message) = ada.predictor.poll_message(now) {
            ada.send(message).await;
        }
        while let Some(steered) = ada.predictor.next_step(&mut world, now) {
            pilots = steered.to_vec();
        }
    }
    assert_eq!((pilots[0].is_own, pilots[0].movement.unwrap().speed), (true, 3.0));
    assert_eq!((pilots[1].body, pilots[1].controls.buttons), (bob.body(), Input::DROP));
    assert!(world.bodies().all(|body| body.min().x < 100.0), "what is out of reach is left out");

    let now = start.elapsed().as_secs_f64();
    let due = ada.predictor.press(Input { buttons: 8, ..Input::default() }, Tick(2), now).unwrap().tick;
    let message = ada.predictor.poll_message(now).unwrap();
    ada.send(message).await;
    let input = backend.news("inputs").await[0].take();
    assert!(due >= world.tick() && input["tick"] == due.0 && input["seen"] == 2, "{input}");
    assert!(server.metric("excerpt_bytes_total").await > 0);

    ada.send(vec![3, 0]).await;
    ada.expect_close(Close::Malformed, "ends early").await;
}
