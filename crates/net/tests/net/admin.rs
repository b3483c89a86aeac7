use jostle_net::protocol::Close;
use serde_json::json;

use crate::support::{Served, eventually};

#[tokio::test]
async fn rooms_are_made_listed_and_deleted() {
    let server = Served::new(|_| ()).await;
    let made =
        server.ok("POST /v1/rooms", json!({"name": "arena", "scene": {"format": 1, "tick_rate": 30}})).await;
    assert_eq!(made["tick_rate"], 30.0);
    assert_eq!(server.get("rooms").await["rooms"][0]["name"], "arena");

    let mut player = server.enter("arena/play", json!({"type": "join"})).await;
    player.is_served().await;
    server.ok("DELETE /v1/rooms/arena", json!({})).await;
    player.expect_close(Close::NoRoom, "deleted").await;
    assert_eq!(server.status("GET /v1/rooms/arena", &[]).await, 404);
}

#[tokio::test]
async fn a_bad_room_is_refused_with_the_cause() {
    let server = Served::new(|_| ()).await;
    for (room, status, naming) in [
        (json!({"name": "main"}), 409, "exists"),
        (json!({"name": "../up"}), 400, "a-z"),
        (json!({"name": ""}), 400, "a-z"),
        (json!({"name": "a", "colour": 1}), 400, "colour"),
        (json!({"name": "a", "scene": {"format": 1, "bodys": []}}), 400, "bodys"),
        (json!({"name": "a", "settings": {"quantum": 0}}), 422, "quantum"),
        (json!({"name": "a", "settings": {"player": {"size": [0, 1]}}}), 422, "size"),
    ] {
        let answer = server.call("POST /v1/rooms", room).await;
        assert!(answer.0 == status && answer.1["error"].as_str().unwrap().contains(naming), "{answer:?}");
    }
    assert_eq!(server.raw("PUT /v1/rooms/a/snapshot", &[], b"rubbish").await.0, 400);
    assert_eq!(server.status("POST /v1/rooms/main/save", &[]).await, 409);
}

#[tokio::test]
async fn a_batch_applies_whole_or_not_at_all() {
    let server = Served::new(|_| ()).await;
    server.ok("POST /v1/rooms/main/pause", json!({})).await;
    let snapshot = async || server.raw("GET /v1/rooms/main/snapshot", &[], b"").await;
    let before = snapshot().await;

    let spawn = json!({"do": "spawn", "body": {"name": "new", "min": [3, 0], "size": [1, 1]}});
    let remove = json!({"do": "remove", "body": "crate"});
    let failing = json!({"commands": [spawn, remove, remove], "state": 1});
    let (status, refusal) = server.call("POST /v1/rooms/main/commands", failing).await;
    assert_eq!((status, &refusal["index"]), (422, &json!(2)));
    assert!(snapshot().await == before);

    let batch = json!({"commands": [spawn, remove, {"do": "point", "at": [3.5, 0.5]}]});
    assert_eq!(
        server.ok("POST /v1/rooms/main/commands", batch).await["answers"],
        json!(["new", null, ["new"]])
    );
    assert_eq!(server.get("rooms/main/bodies/new").await["touching"], json!(["-y"]));
}

#[tokio::test]
async fn a_snapshot_replaces_a_room() {
    let server = Served::new(|_| ()).await;
    let mut ada = server.join().await;
    let tick = server.ok("POST /v1/rooms/main/pause", json!({})).await["tick"].clone();
    let (_, snapshot) = server.raw("GET /v1/rooms/main/snapshot", &[], b"").await;
    server.ok("POST /v1/rooms/main/step", json!({"ticks": 10})).await;

    assert_eq!(server.raw("PUT /v1/rooms/main/snapshot", &[], &snapshot).await.0, 200);
    ada.expect_close(Close::Reloaded, "snapshot").await;
    assert_eq!(server.get("rooms/main").await["tick"], tick);
    let back =
        server.enter("main/play", json!({"type": "join", "resume": ada.welcome["player"]["resume"]})).await;
    assert_eq!(back.body(), ada.body());
}

#[tokio::test]
async fn the_viewer_and_the_metrics_are_served() {
    let server = Served::new(|_| ()).await;
    for file in ["", "viewer.css", "viewer.js", "draw.js", "cells.js", "panel.js", "client.js", "healthz"] {
        assert_eq!(server.status(&format!("GET /{file}"), &[]).await, 200);
    }
    let _ada = server.join().await;
    eventually(async || server.metrics().await.contains("\njostle_players 1\n")).await;
    assert!(server.metrics().await.contains("\njostle_tick_seconds_bucket{le=\"+Inf\"}"));
}

#[tokio::test]
async fn every_error_is_json() {
    let server = Served::new(|_| ()).await;
    for (line, status) in [
        ("PUT /v1/rooms/main", 405),
        ("GET /v1/rooms/main/play", 400),
        ("PUT /v1/rooms/%FF/snapshot", 400),
        ("GET /v2", 404),
    ] {
        let answer = server.call(line, json!({})).await;
        assert!(answer.0 == status && answer.1["error"].is_string(), "{line}: {answer:?}");
    }
}
