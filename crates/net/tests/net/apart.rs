//! What one room does harms no other.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jostle_net::{Rules, RulesError, Stage};
use serde_json::json;
use tempfile::TempDir;

use crate::support::{Served, eventually};

/// Blocks for a minute, or until the test is over.
struct Blocker(Arc<Mutex<Receiver<()>>>);

impl Rules for Blocker {
    fn after_step(&mut self, _: &mut Stage<'_>) -> Result<(), RulesError> {
        self.0.lock().unwrap().recv_timeout(Duration::from_secs(60)).ok();
        Ok(())
    }
}

/// More rooms block than there are threads, and they sort before `main`.
async fn with_blocked_rooms(data: &TempDir, save_interval: Duration) -> (Served, Sender<()>) {
    let (over, waiting) = channel();
    let waiting = Arc::new(Mutex::new(waiting));
    let pick = move |room: &str| -> Box<dyn Rules> {
        if room.starts_with("blocked") { Box::new(Blocker(waiting.clone())) } else { Box::new(()) }
    };
    let set_up = |config: &mut jostle_net::Config| {
        config.rooms.extend((1..=3).map(|number| format!("blocked-{number}")));
        (config.data, config.save_interval) = (Some(data.path().into()), save_interval);
    };
    let server = Served::with_rules(set_up, pick).await;
    eventually(async || server.metric("stalled_rooms").await >= 3).await;
    (server, over)
}

#[tokio::test]
async fn rooms_tick_save_and_stop_beside_rules_that_block() {
    let data = TempDir::new().unwrap();
    let (server, _over) = with_blocked_rooms(&data, Duration::from_secs(3600)).await;
    assert_eq!(server.get("rooms/blocked-1").await["stalled"], true);
    let beside = async {
        let start = server.get("rooms/main").await["tick"].as_u64().unwrap();
        server.join().await.until(|update, _| update.tick.0 > start + 30).await;
        server.ok("POST /v1/rooms/main/save", json!({})).await;
        server.ok("POST /v1/rooms", json!({"name": "new"})).await;
        server.ok("DELETE /v1/rooms/blocked-2", json!({})).await;
    };
    tokio::select! {
        answer = server.call("POST /v1/rooms/blocked-1/save", json!({})) => panic!("they waited for {answer:?}"),
        () = beside => {}
    }
    let edit = json!({"commands": [{"do": "set", "body": "crate", "user": 7}]});
    server.ok("POST /v1/rooms/main/commands", edit).await;
    assert!(
        server.stop().await.unwrap_err().to_string().contains(r#""blocked-1" was not saved: it is stalled"#)
    );

    let server = Served::new(|config| config.data = Some(data.path().into())).await;
    assert_eq!(server.get("rooms/main/bodies/crate").await["body"]["user"], 7);
    assert_eq!(server.get("rooms").await["rooms"].as_array().unwrap().len(), 4);
}

#[tokio::test]
async fn saves_at_the_interval_pass_blocked_rooms_by() {
    let data = TempDir::new().unwrap();
    let (server, _over) = with_blocked_rooms(&data, Duration::from_millis(20)).await;
    let start = server.metric("saves_total").await;
    eventually(async || server.metric("saves_total").await > start + 10).await;
}

/// Lets go of its token when its room has ended.
struct Holder(#[expect(dead_code, reason = "held until dropped")] Arc<()>);

impl Rules for Holder {}

#[tokio::test]
async fn a_deleted_room_breaks_off_its_tick() {
    let token = Arc::new(());
    let held = Arc::downgrade(&token);
    let server = Served::with_rules(|config| config.rooms.clear(), move |_| Holder(token.clone())).await;
    let sensor = |x| json!({"kind": "static", "sensor": true, "min": [x, 0], "size": [1, 1]});
    let search =
        json!({"tick": 1, "until": 1e9, "do": "overlap", "min": [0, 0], "size": [1e5, 1], "sensors": true});
    let scene = json!({"format": 1, "bodies": Vec::from_iter((0..50_000).map(sensor)), "script": vec![search; 50_000]});
    server.ok("POST /v1/rooms", json!({"name": "slow", "scene": scene})).await;
    eventually(async || server.get("rooms/slow").await["stalled"] == true).await;
    assert_eq!(held.strong_count(), 2);
    server.ok("DELETE /v1/rooms/slow", json!({})).await;
    eventually(async || held.strong_count() == 1).await;
}

#[tokio::test]
async fn ids_that_a_crash_has_lost_are_not_given_again() {
    let (data, crashed) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let serve = async |folder: &TempDir| Served::new(|config| config.data = Some(folder.path().into())).await;
    let server = serve(&data).await;
    let first = server.join().await.welcome;
    for file in std::fs::read_dir(data.path()).unwrap().map(Result::unwrap) {
        std::fs::copy(file.path(), crashed.path().join(file.file_name())).unwrap();
    }
    server.stop().await.unwrap();

    let (after_stop, after_crash) =
        (serve(&data).await.join().await.welcome, serve(&crashed).await.join().await.welcome);
    assert_eq!([&first, &after_stop, &after_crash].map(|it| it["player"]["id"].clone()), [1, 2, 1_000_001]);
    assert!(first["epoch"].is_string() && first["epoch"] != after_stop["epoch"]);
}
