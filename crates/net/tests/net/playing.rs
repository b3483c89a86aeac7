use jostle::{BodyId, Kind, Side, Slope, Tick};
use jostle_net::protocol::{Close, Input};
use serde_json::json;

use crate::support::{Served, eventually};

fn id(number: u64) -> BodyId {
    BodyId::new(number).unwrap()
}

#[tokio::test]
async fn one_player_moves_and_another_sees_it() {
    let server = Served::new(|_| ()).await;
    let (mut ada, mut bob) = (server.join().await, server.join().await);
    ada.press(Input { direction: [127, 0], ..Input::default() }).await;

    let (hers, quantum) = (ada.body(), bob.welcome["quantum"].as_f64().unwrap());
    let seen = bob.until(|_, view| view.body(hers).is_some_and(|it| it.min[0] as f64 * quantum > 1.0)).await;
    assert!(bob.replica.body(hers).unwrap().look.is_player());
    assert_eq!(seen.own.unwrap().min.to_array(), [-5.5, 0.0], "her input moved only her");
    let own = ada.own(|own| own.sequence == 1).await;
    assert!(own.velocity.x > 0.0 && own.touching.contains(Side::NegY));
}

#[tokio::test]
async fn a_player_sees_only_what_is_near() {
    let server = Served::new(|_| ()).await;
    let mut ada = server.join().await;
    ada.own(|_| true).await;
    let ids: Vec<_> = ada.replica.bodies().iter().map(|body| body.id).collect();
    assert_eq!(ids, [id(1), id(2), ada.body()]);
    let floor = ada.replica.bodies()[0];
    assert!(floor.look.kind() == Kind::Static && floor.user == u64::MAX);
}

#[tokio::test]
async fn a_player_starts_over_a_slope_within_its_box_and_sees_it_turn() {
    let server = Served::new(|config| config.settings.spawns = Some(vec![[-9.0, 3.0]])).await;
    let command = async |command| {
        server.ok("POST /v1/rooms/main/commands", json!({"commands": [command]})).await["answers"][0].take()
    };
    let ramp = json!({"kind": "static", "min": [-12, 0], "size": [16, 8], "slope": ["-x", "+y"]});
    command(json!({"do": "spawn", "body": ramp})).await;
    let hit = command(json!({"do": "ray", "from": [-4, 9], "to": [-4, 0]})).await;
    assert_eq!(hit["normal"][1].as_f64(), hit["normal"][0].as_f64().map(|x| -2.0 * x));

    let mut ada = server.join().await;
    let own = ada.own(|own| own.touching.contains(Side::NegY)).await;
    assert!(own.min.x == -9.5 && (own.min.y - 1.75).abs() < 1e-5, "{own:?}");
    assert_eq!(ada.replica.body(id(4)).unwrap().look.slope(), Some(Slope::NegXPosY));

    command(json!({"do": "set", "body": 4, "slope": ["+x", "-y"]})).await;
    ada.until(|_, view| view.body(id(4)).unwrap().look.slope() == Some(Slope::PosXNegY)).await;
}

#[tokio::test]
async fn the_lines_and_slivers_of_outlines_do_not_shrink_the_default_player() {
    let server = Served::new(|_| ()).await;
    let piece = |size: [f64; 2]| json!({"kind": "static", "min": [0, 100], "size": size});
    let tip = json!({"kind": "static", "min": [0, 100], "size": [0.2, 0.2], "slope": ["-x", "-y"]});
    for (name, bodies, height) in [
        ("boxes", json!([piece([640.0, 128.0]), piece([64.0, 2.0])]), 1.5),
        ("slivers", json!([piece([640.0, 16.0]), piece([0.3, 15.0]), tip]), 12.0),
        ("lines", json!([piece([640.0, 0.001]), piece([0.001, 32.0])]), 24.0),
    ] {
        server.ok("POST /v1/rooms", json!({"name": name, "scene": {"format": 1, "bodies": bodies}})).await;
        let mut ada = server.enter(&format!("{name}/play"), json!({"type": "join"})).await;
        assert_eq!(ada.own(|_| true).await.size.y, height, "{name}");
    }
}

#[tokio::test]
async fn a_spectator_moves_the_view_even_while_paused() {
    let server = Served::new(|_| ()).await;
    server.ok("POST /v1/rooms/main/step", json!({})).await;
    let mut eye = server.enter("main/play", json!({"type": "watch", "status": true})).await;
    assert_eq!(eye.text("status").await["room"]["phases_ms"][0][0], "tidy");
    eye.say(json!({"type": "view", "min": [390, 0.5], "size": [1e300, 20]})).await;
    eye.until(|_, view| view.bodies().len() == 1 && view.body(id(3)).is_some()).await;
}

#[tokio::test]
async fn an_input_waits_for_its_tick() {
    let server = Served::new(|_| ()).await;
    let now = server.ok("POST /v1/rooms/main/pause", json!({})).await["tick"].as_u64().unwrap();
    let mut ada = server.join().await;
    ada.press(Input { tick: Tick(now + 5), ..Input::default() }).await;
    ada.press(Input { tick: Tick(u64::MAX), ..Input::default() }).await;
    eventually(async || server.metrics().await.contains("jostle_inputs_total 2")).await;

    server.ok("POST /v1/rooms/main/step", json!({"ticks": 9})).await;
    assert_eq!(ada.own(|own| own.sequence == 1).await.applied, Tick(now + 5));
    server.ok("POST /v1/rooms/main/step", json!({"ticks": 60})).await;
    assert_eq!(ada.own(|own| own.sequence == 2).await.applied, Tick(now + 64));
}

#[tokio::test]
async fn a_player_resumes_the_same_body_until_they_leave() {
    let server = Served::new(|_| ()).await;
    let mut first = server.join().await;
    let again = json!({"type": "join", "resume": first.welcome["player"]["resume"]});
    let second = server.enter("main/play", again.clone()).await;
    first.expect_close(Close::Replaced, "newer").await;
    drop(second);
    eventually(async || server.get("rooms/main/players").await["players"][0]["connected"] == false).await;

    let mut third = server.enter("main/play", again.clone()).await;
    assert_eq!(third.body(), first.body());
    third.is_served().await;
    third.say(json!({"type": "leave"})).await;
    third.expect_close(Close::Left, "left").await;
    assert_ne!(server.enter("main/play", again).await.body(), first.body());
}

#[tokio::test]
async fn a_dropped_body_lingers_and_a_removed_one_is_replaced() {
    let server = Served::new(|config| config.settings.linger = Some(0.1)).await;
    let (mut ada, bob) = (server.join().await, server.join().await);
    let (hers, his) = (ada.body(), bob.body());
    drop(bob);
    server
        .ok("POST /v1/rooms/main/commands", json!({"commands": [{"do": "remove", "body": hers.get()}]}))
        .await;
    ada.until(|update, view| update.own.unwrap().body > his && view.body(his).is_none()).await;
}

#[tokio::test]
async fn those_who_ask_hear_the_names_of_the_players_in_view() {
    let server = Served::new(|_| ()).await;
    let mut spectator = server.enter("main/play", json!({"type": "watch", "names": true})).await;
    for name in ["Ada", "Bob"] {
        let player = server.enter("main/play", json!({"type": "join", "name": name})).await;
        assert_eq!(spectator.text("names").await["names"], json!([[player.body().get(), name]]));
    }
}

#[tokio::test]
async fn nobody_starts_in_a_sealed_chamber() {
    let server = Served::new(|_| ()).await;
    let wall = |min: [i32; 2], size: [i32; 2]| json!({"kind": "static", "min": min, "size": size});
    let walls = [wall([0, -1], [40, 1]), wall([0, 10], [40, 1]), wall([8, 0], [1, 10])];
    let scene = json!({"format": 1, "gravity": [0, -30], "bodies": walls});
    server
        .ok("POST /v1/rooms", json!({"name": "vault", "scene": scene, "settings": {"movement": null}}))
        .await;
    server.ok("POST /v1/rooms/vault/pause", json!({})).await;
    for _ in 0..30 {
        let mut player = server.enter("vault/play", json!({"type": "join"})).await;
        assert!(player.own(|_| true).await.min.x > 8.0);
    }
}
