use std::time::Duration;

use jostle_net::protocol::Close;
use serde_json::json;

use crate::support::{Client, Served, eventually};

async fn serve() -> Served {
    Served::new(|config| {
        config.settings.needs_backend = Some(true);
        config.limits.patience = Duration::from_secs(6);
    })
    .await
}

async fn own_all(server: &Served, hello: serde_json::Value) -> Client {
    let mut backend = server.connect("/v1/backend").await;
    backend.say(hello).await;
    backend.text("ready").await;
    backend
}

#[tokio::test]
async fn a_room_stands_still_and_admits_nobody_without_its_backend() {
    let server = serve().await;
    for hello in ["join", "watch"] {
        server.refuses("main/play", json!({"type": hello}), Close::Full, "backend").await;
    }
    let room = server.ok("POST /v1/rooms/main/resume", json!({})).await;
    assert_eq!(
        [&room["tick"], &room["paused"], &room["awaits_backend"]],
        [&json!(0), &json!(true), &json!(true)]
    );
    eventually(async || server.whole("GET /healthz", &[]).await.contains("waiting for its backend")).await;
    assert_eq!(server.metric("waiting_rooms").await, 1);

    let mut backend = server.enter("main/backend", json!({"type": "own"})).await;
    assert_eq!(backend.text("tick").await["tick"], 1);
    let _ada = server.join().await;
    eventually(async || server.status("GET /healthz", &[]).await == 200).await;

    drop(backend);
    eventually(async || server.get("rooms/main").await["backend"] == false).await;
    let tick = server.get("rooms/main").await["tick"].take();
    server.refuses("main/play", json!({"type": "join"}), Close::Full, "backend").await;
    assert_eq!(server.enter("main/backend", json!({"type": "own"})).await.welcome["tick"], tick);
}

#[tokio::test]
async fn a_standby_takes_over_from_a_backend_that_has_stalled() {
    for route in ["main/backend", "/v1/backend"] {
        let server = serve().await;
        let mut stalled = server.enter(route, json!({"type": "own"})).await;
        let mut batch = json!({"type": "batch", "state": "round 2", "data": [{"of": "room", "set": {"score": 3}, "seen_by": 2}]});
        if route == "/v1/backend" {
            batch["room"] = json!("main");
        }
        stalled.say(batch).await;
        stalled.text("done").await;

        let mut standby = server.enter(route, json!({"type": "own", "standby": true})).await;
        assert_eq!(standby.welcome["state"], "round 2");
        assert_eq!(standby.welcome["data"], json!([{"of": "room", "set": {"score": 3}, "seen_by": 2}]));
        assert_eq!(standby.text("tick").await["tick"], standby.welcome["tick"].as_u64().unwrap() + 1);
    }
}

#[tokio::test]
async fn one_socket_owns_a_pool_and_hears_of_rooms_that_come_and_go() {
    let server = Served::new(|_| ()).await;
    server.ok("PUT /v1/pools/duel", json!({"settings": {"max_players": 1, "needs_backend": true}})).await;
    let mut backend = own_all(&server, json!({"type": "own", "pool": "duel"})).await;
    let mut rooms = Vec::new();
    for sub in ["ada", "bob"] {
        let seat = server.ok("POST /v1/pools/duel/join", json!({"sub": sub})).await;
        let welcome = backend.text("welcome").await;
        assert_eq!((&welcome["room"], &welcome["pool"]), (&seat["room"], &json!("duel")));
        let route = format!("{}/play", seat["room"].as_str().unwrap());
        let player = server.enter(&route, json!({"type": "join", "token": seat["token"]})).await;
        assert_eq!(backend.news("joins").await[0]["sub"], sub);
        rooms.push((seat["room"].clone(), player));
    }

    backend.say(json!({"type": "batch", "room": "main", "id": 1})).await;
    let refusal =
        json!({"type": "refused", "room": "main", "id": 1, "error": "this backend does not own the room"});
    assert_eq!(backend.text("refused").await, refusal);
    backend.say(json!({"type": "batch", "room": rooms[0].0, "end": "you won"})).await;
    assert_eq!(backend.text("done").await["room"], rooms[0].0);
    let closed = backend.text("closed").await;
    assert_eq!((&closed["room"], &closed["reason"]), (&rooms[0].0, &json!("you won")));
    rooms[0].1.expect_close(Close::NoRoom, "you won").await;
    assert_eq!(backend.text("tick").await["room"], rooms[1].0);

    // A room that is loaded is a new one.
    let path = format!("/v1/rooms/{}/snapshot", rooms[1].0.as_str().unwrap());
    let (_, snapshot) = server.raw(&format!("GET {path}"), &[], b"").await;
    server.raw(&format!("PUT {path}"), &[], &snapshot).await;
    assert_eq!(backend.text("closed").await["code"], 1012);
    assert_eq!(backend.text("welcome").await["players"][0]["sub"], "bob");

    backend.say(json!({"type": "batch"})).await;
    backend.expect_close(Close::Malformed, "`room`").await;
}

#[tokio::test]
async fn nobody_slips_into_a_new_room_before_a_backend_that_admits() {
    let server = Served::new(|config| config.rooms.clear()).await;
    let mut backend = own_all(&server, json!({"type": "own", "admit": true, "standby": true})).await;
    server.ok("POST /v1/rooms", json!({"name": "main"})).await;
    let mut eve = server.connect("main/play").await;
    eve.say(json!({"type": "join"})).await;
    backend.text("knock").await;
    let (admit, players) = (json!([{"player": 1, "refuse": "no"}]), json!([{"player": 1, "body": {}}]));
    backend.say(json!({"type": "batch", "room": "main", "admit": admit, "players": players})).await;
    eve.expect_close(Close::Kicked, "no").await;
    server
        .refuses("/v1/backend", json!({"type": "own", "pool": "No"}), Close::Malformed, "pool's name")
        .await;
}
