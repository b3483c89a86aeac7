use jostle::{BodyId, World};
use jostle_net::protocol::{Close, PlayerId, Subject};
use serde_json::{Value, json};

use crate::support::{Client, Served};

const CRATE: u64 = 2;

async fn player(server: &Served) -> Client {
    server.enter("main/play", json!({"type": "join", "name": "x", "data": true, "predict": true})).await
}

fn body(id: u64) -> Subject {
    Subject::Body(BodyId::new(id).unwrap())
}

fn all_data(client: &Client) -> Value {
    client.data.iter().filter(|(_, values)| !values.is_empty()).map(|it| json!(it)).collect()
}

/// The bodies that its predictor has.
fn copies(client: &mut Client) -> Vec<u64> {
    let mut world = World::default();
    client.predictor.advance(&mut world, 0.0);
    world.bodies().map(|body| body.id().get()).collect()
}

#[tokio::test]
async fn what_is_hidden_reaches_neither_updates_nor_excerpts_nor_data() {
    let server = Served::new(|_| ()).await;
    let (mut red, mut blue) = (player(&server).await, player(&server).await);
    let mut watcher = server.enter("main/play", json!({"type": "watch", "data": true})).await;
    let trap = json!({"name": "trap", "kind": "static", "sensor": true, "min": [-3, 0], "size": [1, 1]});
    let done = server
        .batch(json!({
            "commands": [{"do": "spawn", "body": trap}],
            "players": [{"player": 1, "sight": 2, "seen_by": 2}, {"player": 2, "sight": 4}],
            "bodies": [{"body": "trap", "seen_by": 2}],
            "data": [{"of": {"body": "trap"}, "set": {"damage": 3}}],
            "read": ["trap", "nothing"],
        }))
        .await;
    let trap = done["read"][0]["id"].as_u64().unwrap();
    assert_eq!((&done["read"][0]["seen_by"], &done["read"][1]), (&json!(2), &Value::Null));

    let cloaked = red.body().get();
    for (client, is_shown) in [(&mut red, true), (&mut blue, false), (&mut watcher, false)] {
        let tick = done["tick"].as_u64().unwrap();
        client
            .until(|update, replica| {
                assert!(is_shown || replica.bodies().iter().all(|seen| seen.id.get() != trap));
                update.tick.0 > tick + 9
            })
            .await;
        assert_eq!([client.sees(trap), client.sees(cloaked), client.sees(CRATE)], [is_shown, is_shown, true]);
        assert_eq!(client.data.get(body(trap), "damage").is_some(), is_shown);
    }
    assert_eq!(copies(&mut red).iter().filter(|&id| [trap, cloaked].contains(id)).count(), 2);
    assert_eq!(copies(&mut blue), [1, blue.body().get()]);

    // The cloak goes on to the next body, and a change of sight shows both.
    let done = server.batch(json!({"commands": [{"do": "remove", "body": cloaked}]})).await;
    let cloaked = red.catch_up(&done).await.own.unwrap().body;
    blue.catch_up(&done).await;
    assert!(!blue.sees(cloaked.get()) && blue.data.player_of(cloaked).is_none());
    let done = server
        .batch(json!({"players": [{"player": 2, "sight": 6}], "spectators": [{"spectator": 1, "sight": 2}]}))
        .await;
    for client in [&mut blue, &mut watcher] {
        client.catch_up(&done).await;
        assert!(client.sees(trap) && client.data.player_of(cloaked) == Some(PlayerId(1)));
    }
}

#[tokio::test]
async fn spectators_of_one_view_share_nothing_across_sights_and_an_admin_sees_all() {
    let server = Served::new(|config| config.admin_token = Some("sesame".into())).await;
    let hide = br#"{"bodies": [{"body": "crate", "seen_by": 0}]}"#;
    assert_eq!(
        server.raw("POST /v1/rooms/main/commands", &["Authorization: Bearer sesame"], hide).await.0,
        200
    );
    let mut admin = server.enter("main/play", json!({"type": "watch", "token": "sesame"})).await;
    let mut guest = server.enter("main/play", json!({"type": "watch"})).await;
    for _ in 0..5 {
        admin.until(|_, _| true).await;
        guest.until(|_, _| true).await;
        assert_eq!((admin.sees(CRATE), guest.sees(CRATE)), (true, false));
    }
}

#[tokio::test]
async fn data_follows_masks_and_views_and_is_whole_after_a_resume_and_a_load() {
    let server = Served::new(|_| ()).await;
    let (mut ada, mut bob) = (player(&server).await, player(&server).await);
    let done = server
        .batch(json!({"players": [{"player": 1, "sight": 2}], "data": [
            {"of": "room", "set": {"round": 1, "soon": true}},
            {"of": "room", "set": {"plan": "left"}, "seen_by": 2},
            {"of": {"player": 2}, "set": {"ammo": 6}, "seen_by": 0},
            {"of": {"player": 99}, "set": {"gone": 1}},
            {"of": {"body": "crate"}, "set": {"loot": 5}},
            {"of": {"body": "far"}, "set": {"loot": 7}},
        ]}))
        .await;
    ada.catch_up(&done).await;
    let done = server.batch(json!({"data": [{"of": "room", "set": {"round": 2, "soon": null}}]})).await;
    assert_eq!(ada.text("data").await["changes"], json!([{"of": "room", "set": {"round": 2, "soon": null}}]));
    bob.catch_up(&done).await;
    let hers = json!([["room", {"plan": "left", "round": 2}], [{"body": 2}, {"loot": 5}]]);
    assert_eq!(all_data(&ada), hers);
    assert_eq!(
        all_data(&bob),
        json!([["room", {"round": 2}], [{"player": 2}, {"ammo": 6}], [{"body": 2}, {"loot": 5}]])
    );

    let (_, snapshot) = server.raw("GET /v1/rooms/main/snapshot", &[], b"").await;
    assert_eq!(server.raw("PUT /v1/rooms/copy/snapshot", &[], &snapshot).await.0, 200);
    for route in ["copy/play", "main/play"] {
        let resume = json!({"type": "join", "data": true, "resume": ada.welcome["player"]["resume"]});
        let mut back = server.enter(route, resume).await;
        back.until(|_, _| true).await;
        assert_eq!(all_data(&back), hers);
    }

    let done = server.batch(json!({"commands": [{"do": "remove", "body": "crate"}], "players": [{"player": 2, "focus": "far"}]})).await;
    bob.catch_up(&done).await;
    assert_eq!((bob.data.get(body(CRATE), "loot"), bob.data.get(body(3), "loot")), (None, Some(&json!(7))));
}

#[tokio::test]
async fn a_batch_with_a_fault_in_any_part_changes_nothing() {
    let server = Served::new(|config| config.limits.data_bytes = 100).await;
    let ada = server.join().await;
    let faults = [
        (json!({"bodies": [{"body": "nothing", "seen_by": 1}]}), r#"bodies[0]: there is no body "nothing""#),
        (
            json!({"data": [{"of": "room", "set": {"a": 1, "b": "x".repeat(100)}}]}),
            "data[0]: a room holds at most 100",
        ),
        (
            json!({"players": [{"player": 1, "body": {}}, {"player": 1, "movement": {"speed": -1}}]}),
            "players[1]",
        ),
        (json!({"players": [{"player": 1, "body": {"ignore": "nothing"}}]}), "there is no body"),
        (json!({"players": [{"player": 1, "focus": [1e10, 0]}]}), "focus"),
        (json!({"settings": {"max_players": 0}}), "max_players"),
    ];
    for (mut batch, cause) in faults {
        batch["commands"] = json!([{"do": "remove", "body": "crate"}]);
        let (status, refusal) = server.call("POST /v1/rooms/main/commands", batch).await;
        assert!(status == 422 && refusal["error"].as_str().unwrap().contains(cause), "{refusal}");
        assert_eq!(refusal.get("index"), None);
    }
    assert_eq!(server.ok("POST /v1/rooms/main/step", json!({})).await["bodies"], 4);
    assert_eq!(server.get("rooms/main/players").await["players"][0]["body"], ada.body().get());
    assert_eq!(server.enter("main/backend", json!({"type": "own"})).await.welcome["data"], json!([]));
}

#[tokio::test]
async fn messages_go_to_a_list_or_a_mask_and_players_answer_in_json() {
    let server = Served::new(|_| ()).await;
    let mut backend = server.enter("main/backend", json!({"type": "own"})).await;
    let mut players = [server.join().await, server.join().await, server.join().await];
    let messages = json!([{"to": [1, 3], "data": "odd"}, {"seen_by": 2, "data": "team"}, {"data": "all"}]);
    server.batch(json!({"players": [{"player": 2, "sight": 2}], "messages": messages})).await;
    for (player, first) in players.iter_mut().zip(["odd", "team", "odd"]) {
        assert_eq!(
            [player.text("message").await["data"].take(), player.text("message").await["data"].take()],
            [first, "all"]
        );
    }

    players[1].say(json!({"type": "message", "data": {"chat": "hi"}})).await;
    assert_eq!(backend.news("messages").await, json!([{"player": 2, "data": {"chat": "hi"}}]));

    server.ok("POST /v1/rooms/main/pause", json!({})).await;
    for _ in 0..80 {
        players[0].say(json!({"type": "message", "data": "x".repeat(4000)})).await;
    }
    players[0].expect_close(Close::Flood, "wait").await;
}

#[tokio::test]
async fn the_last_mask_holds_and_the_next_backend_is_told_of_each() {
    let server = Served::new(|_| ()).await;
    let mut backend = server.enter("main/backend", json!({"type": "own"})).await;
    let (ada, mut bob) = (player(&server).await, player(&server).await);
    backend.news("joins").await;
    let role = json!({"player": 1, "sight": 2, "seen_by": u32::MAX, "movement": null, "focus": 2});
    server
        .batch(json!({"players": [role], "data": [{"of": "room", "set": {"plan": 1}, "seen_by": 2}]}))
        .await;
    let bodies = json!([{"body": ada.body().get(), "seen_by": 2}]);
    let done = server.batch(json!({"bodies": bodies, "data": [{"of": "room", "set": {"plan": 2}}]})).await;
    bob.catch_up(&done).await;
    assert!(!bob.sees(ada.body().get()) && all_data(&bob) == json!([]));

    drop(backend);
    let welcome = server.enter("main/backend", json!({"type": "own", "standby": true})).await.welcome;
    assert_eq!((&welcome["roles"][0], &welcome["bodies"]), (&role, &bodies));
    assert_eq!(welcome["data"], json!([{"of": "room", "set": {"plan": 2}, "seen_by": 2}]));
    assert_eq!(welcome["settings"], json!({"max_players": null, "locked": false, "metadata": {}}));
}

#[tokio::test]
async fn the_data_of_a_last_batch_arrives_before_the_room_ends() {
    let server = Served::new(|config| config.settings.update_rate = Some(0.1)).await;
    let mut ada = player(&server).await;
    server.batch(json!({"data": [{"of": "room", "set": {"winner": 1}}], "end": "over"})).await;
    ada.expect_close(Close::NoRoom, "over").await;
    assert_eq!(ada.data.get(Subject::Room, "winner"), Some(&json!(1)));
}

#[tokio::test]
async fn nothing_nests_so_deep_that_a_save_would_not_open() {
    let nested = |depth| (0..depth).fold(json!(1), |inner, _| json!([inner]));
    let server = Served::new(|_| ()).await;
    for (depth, status) in [(65, 422), (64, 200)] {
        let keys = json!({"a": nested(depth)});
        for (line, body) in [
            ("POST /v1/rooms/main/commands", json!({"data": [{"of": "room", "set": keys}]})),
            ("PATCH /v1/rooms/main", json!({"metadata": keys})),
            ("POST /v1/pools/main/join", json!({"sub": "ada", "claims": keys})),
        ] {
            assert_eq!(server.call(line, body).await.0, status, "{line}");
        }
    }
    let (_, snapshot) = server.raw("GET /v1/rooms/main/snapshot", &[], b"").await;
    assert_eq!(server.raw("PUT /v1/rooms/main/snapshot", &[], &snapshot).await.0, 200);
    let mut ada = server.join().await;
    ada.say(json!({"type": "message", "data": nested(33)})).await;
    ada.expect_close(Close::Malformed, "at most 32 deep").await;
}
