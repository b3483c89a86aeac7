use std::time::Duration;

use futures_util::SinkExt;
use jostle::Body;
use jostle_net::protocol::{Close, Input};
use jostle_net::{Rules, RulesError, Server, Stage};
use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::frame::Frame;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::support::{DEADLINE, Served, config, eventually, yard};

#[tokio::test]
async fn rubbish_closes_only_its_sender() {
    let server = Served::new(|_| ()).await;
    let mut bystander = server.join().await;
    let cases: [(Message, _, _); 6] = [
        (vec![9, 9].into(), Close::Malformed, "type 9"),
        (vec![1, 1].into(), Close::Malformed, "ends early"),
        (Input::default().encode().into(), Close::Malformed, "must rise"),
        ("{".into(), Close::Malformed, "EOF"),
        (json!({"type": "é".repeat(500)}).to_string().into(), Close::Malformed, "unknown"),
        (vec![1; 4097].into(), Close::TooLarge, "4096"),
    ];
    for (message, close, naming) in cases {
        let mut client = server.join().await;
        client.send(message).await;
        client.expect_close(close, naming).await;
        bystander.is_served().await;
    }
    server
        .refuses("main/play", json!({"type": "join", "name": "a".repeat(65)}), Close::Malformed, "64")
        .await;
    server.refuses("nowhere/play", json!({"type": "join"}), Close::NoRoom, "nowhere").await;
}

#[tokio::test]
async fn a_flood_closes_only_its_sender() {
    let server = Served::new(|config| config.limits.message_rate = 20).await;
    let (mut bystander, mut flooder) = (server.join().await, server.join().await);
    for sequence in 1..2000 {
        flooder.socket.feed(Input { sequence, ..Input::default() }.encode().into()).await.unwrap();
    }
    flooder.socket.flush().await.unwrap();
    flooder.expect_close(Close::Flood, "too many").await;
    bystander.is_served().await;
}

#[tokio::test]
async fn silence_is_not_waited_for() {
    let server = Served::new(|config| config.limits.patience = Duration::from_secs(2)).await;
    let mut idle = TcpStream::connect(server.address).await.unwrap();
    let (mut mute, _deaf) = (server.connect("main/play").await, server.join().await);
    mute.expect_close(Close::Stalled, "first message").await;
    eventually(async || server.metrics().await.contains(r#"jostle_closes_total{code="4008"} 2"#)).await;
    idle.read_to_end(&mut Vec::new()).await.unwrap();
}

#[tokio::test]
async fn a_client_that_stops_reading_holds_up_nobody() {
    let server = Served::new(|config| config.limits.patience = Duration::from_secs(3)).await;
    let (mut bystander, mut stalled) = (server.join().await, server.join().await);
    let letter = json!({"messages": [{"to": 2, "data": "x".repeat(200_000)}]});
    let mut sequence = 0;
    eventually(async || {
        // It still talks, so only its full socket gives it away.
        sequence += 1;
        stalled.socket.send(Input { sequence, ..Input::default() }.encode().into()).await.ok();
        server.ok("POST /v1/rooms/main/commands", letter.clone()).await;
        bystander.is_served().await;
        server.metrics().await.contains(r#"jostle_closes_total{code="4008"} 1"#)
    })
    .await;
    assert_eq!(server.get("rooms/main/players").await["players"][0]["connected"], true);
}

#[tokio::test]
async fn rooms_players_bodies_views_and_uploads_have_limits() {
    let server = Served::new(|config| {
        let limits = &mut config.limits;
        (limits.rooms, limits.players, limits.bodies, limits.visible, limits.upload_bytes) =
            (1, 1, 5, 2, 500);
    })
    .await;
    assert_eq!(server.call("POST /v1/rooms", json!({"name": "second"})).await.0, 422);
    assert_eq!(server.call("POST /v1/rooms", json!({"name": "a".repeat(500)})).await.0, 413);

    let mut ada = server.join().await;
    server.refuses("main/play", json!({"type": "join"}), Close::Full, "full").await;
    ada.own(|_| true).await;
    assert!(ada.replica.bodies().len() == 2 && ada.replica.body(ada.body()).is_some());

    let spawn = json!({"do": "spawn", "body": {"min": [50, 0], "size": [1, 1]}});
    let (status, answer) =
        server.call("POST /v1/rooms/main/commands", json!({"commands": [spawn, spawn]})).await;
    assert_eq!((status, answer), (422, json!({"error": "a room holds at most 5 bodies", "index": 1})));
}

#[tokio::test]
async fn a_burst_of_messages_reaches_a_reader_in_order() {
    let server = Served::new(|_| ()).await;
    let mut ada = server.join().await;
    let messages: Vec<_> = (0..3000).map(|number| json!({"data": number})).collect();
    server.ok("POST /v1/rooms/main/commands", json!({"messages": messages})).await;
    for number in 0..3000 {
        assert_eq!(ada.text("message").await["data"], number);
    }
    ada.is_served().await;
}

#[tokio::test]
async fn an_http_client_that_never_reads_is_cut_off() {
    let server = Served::new(|config| config.limits.patience = Duration::from_secs(1)).await;
    let mut deaf = TcpStream::connect(server.address).await.unwrap();
    let requests = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(1000);
    let ask = async { while deaf.write_all(requests.as_bytes()).await.is_ok() {} };
    tokio::time::timeout(DEADLINE, ask).await.expect("the connection was kept");
}

#[tokio::test]
async fn fragments_count_towards_the_size_of_a_message() {
    let server = Served::new(|_| ()).await;
    let fragment =
        |data, bytes: usize, last| Message::Frame(Frame::message(vec![1; bytes], OpCode::Data(data), last));
    for (count, bytes, naming) in [(254, 16, None), (255, 16, Some("4096")), (10_000, 0, Some("fragments"))] {
        let mut ada = server.join().await;
        ada.send(fragment(Data::Binary, 16, false)).await;
        for _ in 0..count {
            ada.socket.feed(fragment(Data::Continue, bytes, false)).await.unwrap();
        }
        ada.send(fragment(Data::Continue, 16, true)).await;
        match naming {
            Some(naming) => ada.expect_close(Close::TooLarge, naming).await,
            None => _ = ada.own(|own| own.sequence == 1).await,
        }
    }
}

#[tokio::test]
async fn a_script_is_held_to_the_limit_on_bodies() {
    let server = Served::new(|config| config.limits.bodies = 5).await;
    let spawn = json!({"tick": 1, "until": 1e9, "do": "spawn", "body": {"min": [0, 0], "size": [1, 1]}});
    server.ok("POST /v1/rooms", json!({"name": "mill", "scene": {"format": 1, "script": [spawn]}})).await;
    assert_eq!(server.ok("POST /v1/rooms/mill/step", json!({"ticks": 20})).await["bodies"], 5);

    let (_, full) = server.raw("GET /v1/rooms/mill/snapshot", &[], b"").await;
    assert_eq!(server.raw("PUT /v1/rooms/copy/snapshot", &[], &full).await.0, 200);
}

/// Swaps each player's body for a crate, so that both it and the respawns add bodies.
struct Midas;

impl Rules for Midas {
    fn after_step(&mut self, stage: &mut Stage<'_>) -> Result<(), RulesError> {
        for player in stage.players() {
            stage.world.remove(player.body)?;
            stage.world.spawn(Body::dynamic([50, 0], [1, 1]))?;
        }
        Ok(())
    }
}

#[tokio::test]
async fn rules_and_respawns_are_held_to_the_limit_on_bodies() {
    let server = Served::with_rules(|config| config.limits.bodies = 6, |_| Midas).await;
    let _ada = server.join().await;
    server.ok("POST /v1/rooms/main/step", json!({"ticks": 20})).await;
    // The paused room has just given her one more body, which the next tick makes room for.
    assert_eq!(server.get("rooms/main").await["bodies"], 6 + 1);
    server.get("rooms/main/bodies/far").await;
}

#[tokio::test]
async fn a_patience_that_no_timer_can_hold_is_refused() {
    for patience in [Duration::ZERO, Duration::MAX] {
        let refusal = Server::start(config(|it| it.limits.patience = patience), yard(), |_| ()).await;
        assert!(refusal.unwrap_err().to_string().contains("patience"));
    }
}
