use std::collections::BTreeMap;

use futures_util::future::join_all;
use jostle_net::protocol::Close;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Client, Served, eventually};

async fn apply(server: &Served, body: Value) -> Value {
    server.ok("POST /v1/pools/main/join", body).await
}

async fn sit(server: &Served, seat: &Value) -> Client {
    let route = seat["url"].as_str().unwrap().strip_prefix(&format!("ws://{}", server.address)).unwrap();
    server.enter(route, json!({"type": "join", "token": seat["token"]})).await
}

#[tokio::test]
async fn a_crowd_fills_rooms_exactly_and_each_gets_the_seat() {
    let data = TempDir::new().unwrap();
    let server = Served::new(|it| {
        (it.settings.max_players, it.open, it.data) = (Some(4), Some(false), Some(data.path().into()))
    })
    .await;
    let seats =
        join_all((0..30).map(|number| apply(&server, json!({"sub": format!("p{}", number % 22)})))).await;
    assert!((0..8).all(|number| seats[number]["room"] == seats[number + 22]["room"]), "one sub has one seat");
    let mut counts = BTreeMap::<_, u32>::new();
    seats[..22].iter().for_each(|seat| *counts.entry(seat["room"].to_string()).or_default() += 1);
    let mut counts = Vec::from_iter(counts.into_values());
    counts.sort_unstable();
    assert_eq!(counts, [2, 4, 4, 4, 4, 4]);
    assert_eq!(server.get("rooms/main").await["reserved"], 4);
    let _players = join_all(seats[..22].iter().map(|seat| sit(&server, seat))).await;
    assert_eq!(server.get("rooms/main").await.get("reserved"), None);
    assert_eq!(server.get("pools").await["pools"][0]["rooms"].as_array().unwrap().len(), 6);
}

#[tokio::test]
async fn a_reservation_keeps_others_out_until_it_lapses_and_outlasts_a_lock() {
    let server = Served::new(|config| config.settings.max_players = Some(2)).await;
    let ada = apply(&server, json!({"sub": "ada", "seconds": 3600})).await;
    apply(&server, json!({"sub": "bob", "seconds": 3600})).await;
    server.refuses("main/play", json!({"type": "join"}), Close::Full, "full").await;
    apply(&server, json!({"sub": "bob", "seconds": 0.01})).await;
    eventually(async || server.get("rooms/main").await["reserved"] == 1).await;

    let room = server.ok("PATCH /v1/rooms/main", json!({"locked": true, "metadata": {"mode": "duel"}})).await;
    assert_eq!((&room["locked"], &room["max_players"]), (&json!(true), &json!(2)));
    server.refuses("main/play", json!({"type": "join"}), Close::Full, "locked").await;
    assert_ne!(apply(&server, json!({"sub": "eve"})).await["room"], "main");
    sit(&server, &ada).await;
    assert_eq!(
        sit(&server, &apply(&server, json!({"sub": "ada"})).await).await.welcome["player"]["resumed"],
        true
    );
}

#[tokio::test]
async fn metadata_picks_a_room_and_an_empty_one_ends() {
    let server = Served::new(|config| config.public_url = Some("https://example.com/game/".into())).await;
    server
        .ok("PUT /v1/pools/main", json!({"settings": {"end_when_empty": 0, "metadata": {"map": "yard"}}}))
        .await;
    let wanting = async |sub, mode| apply(&server, json!({"sub": sub, "metadata": {"mode": mode}})).await;
    let seats = [wanting("a", "duel").await, wanting("b", "race").await, wanting("c", "duel").await];
    assert!(seats[0]["room"] == seats[2]["room"] && seats[0]["room"] != seats[1]["room"]);
    let room = seats[1]["room"].as_str().unwrap();
    assert_eq!(seats[1]["url"], format!("wss://example.com/game/v1/rooms/{room}/play"));
    assert_eq!(
        server.get(&format!("rooms/{room}")).await["metadata"],
        json!({"map": "yard", "mode": "race"})
    );

    let mut bob =
        server.enter(&format!("{room}/play"), json!({"type": "join", "token": seats[1]["token"]})).await;
    bob.say(json!({"type": "leave"})).await;
    eventually(async || server.get("rooms").await["rooms"].as_array().unwrap().len() == 2).await;
    assert_eq!(server.status(&format!("GET /v1/rooms/{room}"), &[]).await, 404);
}

#[tokio::test]
async fn bad_requests_are_named() {
    let server =
        Served::new(|config| (config.limits.rooms, config.settings.max_players) = (1, Some(1))).await;
    apply(&server, json!({"sub": "ada"})).await;
    for (line, body, status, cause) in [
        ("POST /v1/pools/none/join", json!({"sub": "a"}), 404, "no pool"),
        ("POST /v1/pools/main/join", json!({}), 400, "sub"),
        ("POST /v1/pools/main/join", json!({"sub": "a", "claims": {"room": "other"}}), 422, "`room`"),
        ("POST /v1/pools/main/join", json!({"sub": "a", "seconds": -1}), 422, "seconds"),
        ("POST /v1/pools/main/join", json!({"sub": "a"}), 422, "at most 1 rooms"),
        ("PUT /v1/pools/No", json!({}), 400, "pool's name"),
        ("PUT /v1/pools/p", json!({"settings": {"end_when_empty": -1}}), 422, "end_when_empty"),
        ("PATCH /v1/rooms/main", json!({"metadata": {"a": "x".repeat(20_000)}}), 422, "metadata"),
        ("POST /v1/rooms/main/redirect", json!({"url": "javascript:1"}), 422, "url"),
    ] {
        let answer = server.call(line, body).await;
        assert!(
            answer.0 == status && answer.1["error"].as_str().unwrap().contains(cause),
            "{line}: {answer:?}"
        );
    }
}

#[tokio::test]
async fn a_moved_room_sends_its_players_after_it() {
    let (old, new) = (Served::new(|_| ()).await, Served::new(|config| config.rooms.clear()).await);
    let mut ada = old.join().await;
    let (_, snapshot) = old.raw("GET /v1/rooms/main/snapshot", &[], b"").await;
    new.raw("PUT /v1/rooms/main/snapshot", &[], &snapshot).await;
    old.ok("POST /v1/rooms/main/redirect", json!({"url": format!("http://{}", new.address)})).await;

    let resume = json!({"type": "join", "resume": ada.welcome["player"]["resume"]});
    let mut late = old.connect("main/play").await;
    late.say(resume.clone()).await;
    for client in [&mut ada, &mut late] {
        assert_eq!(client.text("moved").await["url"], format!("ws://{}/v1/rooms/main/play", new.address));
        client.expect_close(Close::Moved, "moved").await;
    }
    assert_eq!(new.enter("main/play", resume).await.body(), ada.body());
    old.ok("POST /v1/rooms", json!({"name": "main"})).await;
    old.join().await;
}

#[tokio::test]
async fn a_reservation_outlives_an_unanswered_knock_and_a_lapsed_seat() {
    let server = Served::new(|it| (it.settings.max_players, it.settings.linger) = (Some(1), Some(0.0))).await;
    let mut backend = server.enter("main/backend", json!({"type": "own", "admit": true})).await;
    let seat = apply(&server, json!({"sub": "ada", "seconds": 3600})).await;
    let mut ada = server.connect("main/play").await;
    ada.say(json!({"type": "join", "token": seat["token"]})).await;
    backend.text("knock").await;
    drop(backend);
    ada.expect_close(Close::Full, "backend").await;
    server.refuses("main/play", json!({"type": "join"}), Close::Full, "full").await;

    let ada = sit(&server, &seat).await;
    let seat = apply(&server, json!({"sub": "ada", "seconds": 3600})).await;
    drop(ada);
    eventually(async || server.get("rooms/main").await["reserved"] == 1).await;
    sit(&server, &seat).await.say(json!({"type": "leave"})).await;
    eventually(async || server.get("rooms/main/players").await["players"] == json!([])).await;
    server.join().await;
}
