//! A crowd of clients takes bounded memory, and locks nobody out.

use jostle_net::protocol::{Close, Input};
use serde_json::{Value, json};
use tokio::net::TcpStream;

use crate::support::{Client, Served, eventually};

/// What one view of all of `field` takes.
const PICTURE: u64 = 3000 * 56;

/// With the room `field`, of 3,000 bodies in a row that all move.
async fn with_field(change: impl FnOnce(&mut jostle_net::Config)) -> Served {
    let server = Served::new(change).await;
    let body = |index: i32| json!({"min": [2 * index, 0], "size": [1, 1], "velocity": [0, 1 + index % 3]});
    let scene = json!({"format": 1, "bodies": Vec::from_iter((0..3000).map(body))});
    server.ok("POST /v1/rooms", json!({"name": "field", "scene": scene})).await;
    server
}

fn watch(from: i32) -> Value {
    json!({"type": "watch", "view": {"min": [from, -1e6], "size": [1e6, 2e6]}})
}

async fn sees_a_frame(client: &mut Client) -> u64 {
    client.until(|_, _| true).await.tick.0
}

#[tokio::test]
async fn spectators_who_see_the_same_share_it() {
    let server = with_field(|config| config.limits.view_bytes = 30 * PICTURE as usize).await;
    let mut crowd = Vec::new();
    for index in 0..60 {
        crowd.push(server.enter("field/play", watch(-10 - index)).await);
        sees_a_frame(&mut crowd[index as usize]).await;
    }
    let tick = server.ok("POST /v1/rooms/field/step", json!({})).await["tick"].as_u64().unwrap();
    for client in &mut crowd {
        client.until(|update, _| update.tick.0 == tick).await;
    }
    assert!(
        crowd
            .iter()
            .all(|it| it.replica.bodies().len() == 3000 && it.replica.bodies() == crowd[0].replica.bodies())
    );
    eventually(async || (PICTURE..2 * PICTURE).contains(&server.metric("view_bytes").await)).await;
    drop(crowd);
    eventually(async || server.metric("view_bytes").await == 0).await;
}

#[tokio::test]
async fn spectators_past_the_budget_are_refused_and_players_are_not() {
    let server = with_field(|config| config.limits.view_bytes = 10 * PICTURE as usize).await;
    server.ok("POST /v1/rooms/field/pause", json!({})).await;
    let mut crowd = Vec::new();
    let refusal = loop {
        let mut client = server.enter("field/play", watch(10 * crowd.len() as i32)).await;
        match client.update_or_close().await {
            Ok(_) => crowd.push(client),
            Err(code) => break code,
        }
        assert!(crowd.len() <= 6, "they take over 55% of the budget");
    };
    assert!(refusal == Close::Full.code() && crowd.len() >= 3);
    server.join().await.is_served().await;
    sees_a_frame(&mut server.enter("field/play", json!({"type": "join"})).await).await;
    drop(crowd);
    eventually(async || server.metric("view_bytes").await < PICTURE).await;
    sees_a_frame(&mut server.enter("field/play", watch(100)).await).await;
}

#[tokio::test]
async fn a_view_that_is_cut_says_so() {
    let server = with_field(|config| config.limits.visible = 2500).await;
    for (from, is_cut) in [(0, true), (2000, false)] {
        assert_eq!(server.enter("field/play", watch(from)).await.until(|_, _| true).await.is_cut, is_cut);
    }
}

#[tokio::test]
async fn a_full_server_lets_its_operator_in() {
    let server = Served::new(|config| config.limits.connections = 2).await;
    let (mut ada, bob) = (server.join().await, server.join().await);
    let mut silent = Vec::new();
    for _ in 0..200 {
        silent.push(TcpStream::connect(server.address).await.unwrap());
    }
    assert_eq!(server.connect_with("main/play", None).await.err(), Some(503));
    for route in ["GET /healthz", "GET /metrics", "GET /v1/rooms/main"] {
        assert_eq!(server.status(route, &[]).await, 200);
    }
    server.enter("main/backend", json!({"type": "own"})).await.text("tick").await;
    ada.is_served().await;
    drop(bob);
    eventually(async || server.connect_with("main/play", None).await.is_ok()).await;
    assert_eq!(server.metric(r#"closes_total{code="1000"}"#).await, 0);
    assert!(server.metric(r#"closes_total{code="1006"}"#).await > 0);
}

#[tokio::test]
async fn seats_that_linger_are_listed_and_give_way() {
    let server = Served::new(|config| config.limits.players = 3).await;
    let mut ada = server.join().await;
    ada.press(Input::default()).await;
    ada.own(|own| own.sequence == 1).await;
    let resume = json!({"type": "join", "resume": ada.welcome["player"]["resume"]});
    drop(ada);
    for _ in 0..6 {
        server.join().await;
        eventually(async || server.get("rooms/main").await["players"] == 0).await;
    }
    assert_eq!(server.get("rooms/main").await["lingering"], 3);
    assert_eq!(server.enter("main/play", resume).await.welcome["player"]["resumed"], true);
}

#[tokio::test]
async fn spectators_with_small_views_leave_memory_for_players() {
    let server = with_field(|config| config.limits.view_bytes = 10 * PICTURE as usize).await;
    server.ok("POST /v1/rooms/field/pause", json!({})).await;
    let mut crowd = Vec::new();
    for _ in 0..60 {
        crowd.push(server.enter("field/play", watch(5990)).await);
    }
    for (client, from) in crowd.iter_mut().zip(2000..) {
        sees_a_frame(client).await;
        client.say(json!({"type": "view", "min": [2 * from, -1e6], "size": [1e6, 2e6]})).await;
    }
    eventually(async || server.metric("view_bytes").await > 6 * PICTURE).await;
    server.join().await.is_served().await;
}
