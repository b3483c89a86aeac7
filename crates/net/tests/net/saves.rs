use std::fs;
use std::path::Path;
use std::time::Duration;

use jostle_net::Server;
use jostle_net::protocol::Close;
use serde_json::json;
use tempfile::TempDir;

use crate::rules::{Diary, entry};
use crate::support::{Served, config, eventually, yard};

async fn serve(data: &Path) -> Served {
    Served::with_rules(|config| config.data = Some(data.into()), |_| Diary::default()).await
}

async fn refusal_to_start(data: &Path) -> String {
    Server::start(config(|config| config.data = Some(data.into())), yard(), |_| ())
        .await
        .unwrap_err()
        .to_string()
}

#[tokio::test]
async fn rooms_seats_and_the_rules_state_survive_a_restart() {
    let data = TempDir::new().unwrap();
    let server = serve(data.path()).await;
    server.ok("POST /v1/rooms", json!({"name": "gone"})).await;
    assert!(data.path().join("gone.room").exists());
    server.ok("DELETE /v1/rooms/gone", json!({})).await;
    let mut ada = server.join().await;
    ada.press(entry("dear ")).await;
    ada.text("message").await;
    server.ok("POST /v1/rooms/main/commands", json!({"state": [1]})).await;
    assert!(refusal_to_start(data.path()).await.contains("another server"));
    let (stopped, ()) = tokio::join!(server.stop(), ada.expect_close(Close::Stopping, "stopping"));
    stopped.unwrap();

    let server = serve(data.path()).await;
    assert_eq!(server.get("rooms").await["rooms"].as_array().unwrap().len(), 1);
    let resume = json!({"type": "join", "resume": ada.welcome["player"]["resume"]});
    let mut back = server.enter("main/play", resume).await;
    back.press(entry("diary")).await;
    assert_eq!((back.body(), &back.text("message").await["data"]), (ada.body(), &json!("dear diary")));
}

#[tokio::test]
async fn a_room_of_format_1_still_loads() {
    let data = TempDir::new().unwrap();
    fs::copy("tests/fixtures/format-1.room", data.path().join("main.room")).unwrap();
    let server = serve(data.path()).await;
    assert_eq!(server.get("rooms/main/bodies/crate").await["body"]["min"], json!([10, 0]));
    assert_eq!(server.get("rooms/main/players").await["players"][0]["body"], 4);
    assert_eq!(server.enter("main/backend", json!({"type": "own"})).await.welcome["state"], json!([1]));
    let mut bob = server.join().await;
    bob.press(entry("Bob")).await;
    assert_eq!(bob.text("message").await["data"], "dear Bob");
}

#[tokio::test]
async fn a_room_of_format_2_loads_with_its_masks_data_and_door() {
    let data = TempDir::new().unwrap();
    fs::copy("tests/fixtures/format-2.room", data.path().join("main.room")).unwrap();
    let server = serve(data.path()).await;
    let room = server.get("rooms/main").await;
    let door = ["pool", "max_players", "locked", "metadata"].map(|key| room[key].clone());
    assert_eq!(json!(door), json!(["main", 4, true, {"mode": "duel"}]));
    let crate_ = server.get("rooms/main/bodies/crate").await;
    assert_eq!((&crate_["seen_by"], &crate_["data"]), (&json!(2), &json!({"loot": 5})));

    let seat = server.ok("POST /v1/pools/main/join", json!({"sub": "ada"})).await;
    let mut ada = server.enter("main/play", json!({"type": "join", "token": seat["token"]})).await;
    assert_eq!(
        (&ada.welcome["player"]["bodiless"], &ada.welcome["movement"]["speed"]),
        (&json!(true), &json!(2.0))
    );
    assert!(ada.until(|_, _| true).await.own.is_none() && ada.sees(2));
    assert_eq!(server.get("rooms/main/players").await["players"][0]["claims"], json!({"team": "red"}));
}

#[tokio::test]
async fn rooms_are_saved_at_an_interval() {
    let data = TempDir::new().unwrap();
    let every = Duration::from_millis(50);
    let _server = Served::new(|it| (it.data, it.save_interval) = (Some(data.path().into()), every)).await;
    let file = || fs::read(data.path().join("main.room")).unwrap();
    let first = file();
    eventually(async || file() != first).await;
}

#[tokio::test]
async fn what_the_disk_refuses_is_not_acknowledged() {
    let data = TempDir::new().unwrap();
    let server = serve(data.path()).await;
    let good = fs::read(data.path().join("main.room")).unwrap();
    for blocked in ["main.draft", "new.draft"] {
        fs::create_dir(data.path().join(blocked)).unwrap();
    }
    assert_eq!(server.status("POST /v1/rooms/main/save", &[]).await, 507);
    assert_eq!(server.call("POST /v1/rooms", json!({"name": "new"})).await.0, 507);
    assert_eq!(server.status("GET /v1/rooms/new", &[]).await, 404);
    assert!(server.metrics().await.contains("jostle_failed_saves_total 2"));
    assert!(server.stop().await.is_err());
    assert!(fs::read(data.path().join("main.room")).unwrap() == good);
}

#[tokio::test]
async fn a_damaged_save_is_named_and_left_alone() {
    let data = TempDir::new().unwrap();
    let mut bytes = fs::read("tests/fixtures/format-1.room").unwrap();
    bytes[100] ^= 1;
    fs::write(data.path().join("main.room"), &bytes).unwrap();
    assert!(refusal_to_start(data.path()).await.contains("main.room"));
    assert!(fs::read(data.path().join("main.room")).unwrap() == bytes);
}

#[tokio::test]
async fn saved_rooms_open_whatever_the_limits() {
    let data = TempDir::new().unwrap();
    let server = serve(data.path()).await;
    server.ok("POST /v1/rooms", json!({"name": "second"})).await;
    server.stop().await.unwrap();

    let server =
        Served::new(|it| (it.data, it.limits.bodies, it.limits.rooms) = (Some(data.path().into()), 2, 1))
            .await;
    assert_eq!(server.get("rooms").await["rooms"].as_array().unwrap().len(), 2);
    let (_, snapshot) = server.raw("GET /v1/rooms/main/snapshot", &[], b"").await;
    assert_eq!(
        server.raw("PUT /v1/rooms/main/snapshot", &[], &snapshot).await.0,
        422,
        "an upload is held to them"
    );
    assert_eq!(server.ok("POST /v1/rooms/main/step", json!({})).await["bodies"], 3);
    let (_, refusal) = server.call("POST /v1/rooms", json!({"name": "new"})).await;
    assert_eq!(refusal["error"], "a room holds at most 2 bodies, not 3");
}

#[tokio::test]
async fn the_last_room_stays_deleted() {
    let data = TempDir::new().unwrap();
    let server = serve(data.path()).await;
    server.ok("DELETE /v1/rooms/main", json!({})).await;
    server.stop().await.unwrap();
    assert_eq!(serve(data.path()).await.get("rooms").await["rooms"], json!([]));
}
