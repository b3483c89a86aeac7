use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use jostle_net::protocol::{Close, Input};
use jostle_net::{News, Rules, RulesError, Stage};
use serde_json::json;

use crate::support::{Served, eventually};

/// Keeps every payload, tells its sender all of them, and panics at `!`.
#[derive(Default)]
pub(crate) struct Diary(Vec<u8>);

impl Rules for Diary {
    fn before_step(&mut self, stage: &mut Stage<'_>, news: &News) -> Result<(), RulesError> {
        for (player, input) in news.inputs.iter().filter(|(_, input)| !input.payload.is_empty()) {
            assert_ne!(input.payload, b"!", "a bug in the rules");
            self.0.extend(&input.payload);
            stage.send(*player, json!(String::from_utf8_lossy(&self.0)));
        }
        Ok(())
    }

    fn save(&self) -> Vec<u8> {
        self.0.clone()
    }

    fn load(&mut self, saved: &[u8]) -> Result<(), RulesError> {
        self.0 = saved.to_vec();
        Ok(())
    }
}

pub(crate) fn entry(text: &str) -> Input {
    Input { payload: text.into(), ..Input::default() }
}

#[tokio::test]
async fn a_panic_in_the_rules_ends_only_its_room() {
    let server = Served::with_rules(|config| config.rooms.push("other".into()), |_| Diary::default()).await;
    let (mut ada, mut bob) = (server.join().await, server.enter("other/play", json!({"type": "join"})).await);
    ada.press(entry("!")).await;
    ada.expect_close(Close::Failed, "failed").await;
    assert!(server.get("rooms/main").await["failure"].as_str().unwrap().contains("a bug"));
    assert_eq!(server.status("POST /v1/rooms/main/commands", &[]).await, 500);

    bob.press(entry("fine")).await;
    assert_eq!(bob.text("message").await["data"], "fine");
    assert_eq!(server.status("GET /healthz", &[]).await, 200);
    bob.press(entry("!")).await;
    eventually(async || server.status("GET /healthz", &[]).await == 503).await;
}

/// Rules that hang for as long as the flag is set.
struct Hang(Arc<AtomicBool>);

impl Rules for Hang {
    fn after_step(&mut self, _: &mut Stage<'_>) -> Result<(), RulesError> {
        while self.0.load(Ordering::Relaxed) {
            std::thread::sleep(Duration::from_millis(10));
        }
        Ok(())
    }
}

#[tokio::test]
async fn health_fails_while_a_room_hangs() {
    let hangs = Arc::new(AtomicBool::new(true));
    let flag = hangs.clone();
    let impatient = |config: &mut jostle_net::Config| config.limits.patience = Duration::from_secs(2);
    let server = Served::with_rules(impatient, move |_| Hang(flag.clone())).await;
    eventually(async || server.status("GET /healthz", &[]).await == 503).await;
    hangs.store(false, Ordering::Relaxed);
    eventually(async || server.status("GET /healthz", &[]).await == 200).await;
}

/// Asks for a body that is not there.
struct Careless;

impl Rules for Careless {
    fn after_step(&mut self, stage: &mut Stage<'_>) -> Result<(), RulesError> {
        stage.names.id("flag").map(drop).ok_or("the scene has no flag".into())
    }
}

#[tokio::test]
async fn an_error_in_the_rules_ends_only_its_room() {
    let pick =
        |room: &str| -> Box<dyn Rules> { if room == "main" { Box::new(()) } else { Box::new(Careless) } };
    let server = Served::with_rules(|config| config.rooms.push("other".into()), pick).await;
    let failure = json!("the rules failed: the scene has no flag");
    eventually(async || server.get("rooms/other").await["failure"] == failure).await;
    server.join().await.is_served().await;
}

#[tokio::test]
async fn the_last_messages_arrive_before_their_room_closes() {
    let server = Served::new(|_| ()).await;
    let mut ada = server.join().await;
    // More than her socket holds, so that most still wait when the room is deleted.
    let letter = json!({"messages": [{"data": "x".repeat(500_000)}]});
    for _ in 0..20 {
        server.ok("POST /v1/rooms/main/commands", letter.clone()).await;
    }
    server.ok("DELETE /v1/rooms/main", json!({})).await;
    for _ in 0..20 {
        ada.text("message").await;
    }
    ada.expect_close(Close::NoRoom, "deleted").await;
}

/// Tells each new player the class of the crate.
struct Guide;

impl Rules for Guide {
    fn before_step(&mut self, stage: &mut Stage<'_>, news: &News) -> Result<(), RulesError> {
        let source = stage.names.id("crate").and_then(|body| stage.source(body));
        news.joins.iter().for_each(|player| stage.send(player.id, json!(source.map(|it| &it.class))));
        Ok(())
    }
}

#[tokio::test]
async fn a_levels_classes_reach_the_rules_and_are_saved() {
    let mut source = jostle_net::Source::default();
    (source.bodies, source.class) = (vec![2], Some("loot".into()));
    let server = Served::with_rules(|config| config.sources = vec![source], |_| Guide).await;
    let (_, saved) = server.raw("GET /v1/rooms/main/snapshot", &[], b"").await;
    server.raw("PUT /v1/rooms/copy/snapshot", &[], &saved).await;
    assert_eq!(
        server.enter("copy/play", json!({"type": "join"})).await.text("message").await["data"],
        "loot"
    );
    assert_eq!(
        server.enter("copy/backend", json!({"type": "own"})).await.welcome["sources"][0]["bodies"],
        json!([2])
    );
}
