use jostle_net::protocol::{Close, Input};
use serde_json::json;

use crate::support::{Served, eventually};

#[tokio::test]
async fn a_stepping_backend_owns_the_rules() {
    let server = Served::new(|config| config.settings.history = Some(30)).await;
    let mut backend =
        server.enter("main/backend", json!({"type": "own", "stepping": true, "movement": false})).await;
    server.refuses("main/backend", json!({"type": "own"}), Close::Replaced, "already").await;
    let start = backend.welcome["tick"].as_u64().unwrap();

    let mut ada = server.enter("main/play", json!({"type": "join", "name": "Ada"})).await;
    ada.press(Input { direction: [127, 0], payload: b"hi".into(), ..Input::default() }).await;
    eventually(async || server.metrics().await.contains("jostle_inputs_total 1")).await;
    let shove = json!({"do": "set_velocity", "body": "crate", "velocity": [60, 0]});
    backend.say(json!({"type": "batch", "id": "a", "commands": [shove], "step": true})).await;
    assert_eq!(
        backend.text("done").await,
        json!({"type": "done", "id": "a", "tick": start, "answers": [null]})
    );

    let tick = backend.text("tick").await;
    assert_eq!((&tick["tick"], &tick["joins"][0]["name"]), (&json!(start + 1), &json!("Ada")));
    assert_eq!(
        (&tick["inputs"][0]["payload"], &tick["events"][0]["body"]),
        (&json!("aGk="), &json!("crate"))
    );
    assert_eq!(tick["moved"], json!([{"body": 2, "min": [11.0, 0.0], "velocity": [60.0, 0.0]}]));

    server.ok("POST /v1/rooms/main/step", json!({"ticks": 5})).await;
    let ray = json!({"do": "ray", "from": [11.5, 9], "to": [11.5, 0.5]});
    backend.say(json!({"type": "batch", "commands": [ray], "as_of": start + 1})).await;
    assert_eq!(backend.text("done").await["answers"][0]["body"], "crate");
    backend.say(json!({"type": "batch", "commands": [shove], "as_of": start + 1, "step": true})).await;
    assert_eq!(backend.text("refused").await["index"], 0);

    let farewell = json!({"type": "batch", "state": {"round": 2},
        "messages": [{"to": 1, "data": "bye"}], "kick": [{"player": 1, "reason": "cheating"}]});
    backend.say(farewell).await;
    assert_eq!(ada.text("message").await["data"], "bye");
    ada.expect_close(Close::Kicked, "cheating").await;
    backend.say(json!({"type": "batch", "step": true})).await;
    assert_eq!(backend.text("tick").await["leaves"], json!([1]));

    drop(backend);
    eventually(async || server.get("rooms/main").await["backend"] == false).await;
    let mut next = server.enter("main/backend", json!({"type": "own"})).await;
    assert_eq!(next.welcome["state"], json!({"round": 2}));
    assert_eq!(next.text("tick").await["tick"], next.welcome["tick"].as_u64().unwrap() + 1);
}

#[tokio::test]
async fn a_backend_attaches_slows_and_looks_past_ledges() {
    let server = Served::new(|_| ()).await;
    let mut backend = server.enter("main/backend", json!({"type": "own", "stepping": true})).await;
    let commands = json!([
        {"do": "set", "body": "crate", "velocity": [60, 0], "time_scale": 0.5, "rideable": true},
        {"do": "spawn", "body": {"min": [10, 1], "size": [1, 1], "inherit": true, "max_eject": 1}},
        {"do": "spawn", "body": {"kind": "kinematic", "min": [10, 5], "size": [1, 1], "attach": "crate",
            "one_way": "+y", "restitution": 2}},
        {"do": "point", "at": [10.5, 5.5]},
        {"do": "point", "at": [10.5, 5.5], "one_ways": false},
    ]);
    backend.say(json!({"type": "batch", "commands": commands, "step": true})).await;
    let answers = backend.text("done").await["answers"].take();
    assert_eq!(json!([answers[3], answers[4]]), json!([[5], []]));
    let tick = backend.text("tick").await;
    let places: Vec<_> = tick["moved"].as_array().unwrap().iter().map(|body| &body["min"]).collect();
    assert_eq!(json!(places), json!([[10.5, 0.0], [10.5, 1.0], [10.5, 5.0]]));

    let misplaced = json!({"do": "set", "body": "far", "attach": "crate"});
    backend.say(json!({"type": "batch", "commands": [misplaced]})).await;
    assert!(backend.text("refused").await.to_string().contains("attach"));
}

#[tokio::test]
async fn a_bad_batch_is_refused_and_rubbish_closes() {
    let server = Served::new(|_| ()).await;
    let mut backend = server.enter("main/backend", json!({"type": "own"})).await;
    for batch in
        [json!({"type": "batch", "step": true}), json!({"type": "batch", "commands": [{"do": "fly"}]})]
    {
        backend.say(batch).await;
        backend.text("refused").await;
    }
    backend.send("[]").await;
    backend.expect_close(Close::Malformed, "").await;
}

#[tokio::test]
async fn those_who_come_and_go_between_steps_leave_no_trace() {
    let server = Served::new(|config| config.limits.players = 2).await;
    let mut backend = server.enter("main/backend", json!({"type": "own", "stepping": true})).await;
    for _ in 0..5 {
        let mut visitor = server.join().await;
        visitor.press(Input::default()).await;
        visitor.say(json!({"type": "leave"})).await;
        visitor.expect_close(Close::Left, "left").await;
    }
    backend.say(json!({"type": "batch", "step": true})).await;
    let tick = backend.text("tick").await;
    assert_eq!(json!([tick["joins"], tick["leaves"], tick["inputs"]]), json!([[], [], []]));
}

#[tokio::test]
async fn inputs_outlive_their_sockets() {
    let server = Served::new(|_| ()).await;
    let mut backend = server.enter("main/backend", json!({"type": "own", "stepping": true})).await;
    let (mut ada, mut bob) = (server.join().await, server.join().await);
    backend.say(json!({"type": "batch", "step": true})).await;
    backend.text("tick").await;

    ada.press(Input::default()).await;
    bob.press(Input::default()).await;
    eventually(async || server.metrics().await.contains("jostle_inputs_total 2")).await;
    drop(ada);
    bob.say(json!({"type": "leave"})).await;
    eventually(async || server.get("rooms/main").await["players"] == 0).await;
    backend.say(json!({"type": "batch", "step": true})).await;
    let tick = backend.text("tick").await;
    let senders: Vec<_> = tick["inputs"].as_array().unwrap().iter().map(|input| &input["player"]).collect();
    assert_eq!(json!([senders, tick["leaves"]]), json!([[1, 2], [2]]));
}

#[tokio::test]
async fn a_backend_hears_of_a_teleport_and_of_a_stop() {
    let server = Served::new(|_| ()).await;
    let mut backend = server.enter("main/backend", json!({"type": "own", "stepping": true})).await;
    let run = |speed| json!([{"do": "set_velocity", "body": "crate", "velocity": [speed, 0]}]);
    for (commands, moved) in [
        (json!([{"do": "teleport", "body": "crate", "min": [20, 0]}]), json!([[[20.0, 0.0], [0.0, 0.0]]])),
        (run(60), json!([[[21.0, 0.0], [60.0, 0.0]]])),
        (run(0), json!([[[21.0, 0.0], [0.0, 0.0]]])),
        (json!([]), json!([])),
    ] {
        backend.say(json!({"type": "batch", "commands": commands, "step": true})).await;
        let tick = backend.text("tick").await;
        let told = tick["moved"].as_array().unwrap().iter().map(|it| [&it["min"], &it["velocity"]]);
        assert_eq!(json!(Vec::from_iter(told)), moved);
    }
}

#[tokio::test]
async fn a_backend_that_does_not_read_is_closed_and_one_that_does_is_not() {
    let server = Served::new(|config| config.limits.patience = std::time::Duration::from_secs(600)).await;
    server.ok("POST /v1/rooms/main/pause", json!({})).await;
    let mut backend = server.enter("main/backend", json!({"type": "own"})).await;
    for _ in 0..4 {
        server.ok("POST /v1/rooms/main/step", json!({"ticks": 200})).await;
        for _ in 0..200 {
            backend.text("tick").await;
        }
    }
    server.ok("POST /v1/rooms/main/step", json!({"ticks": 300})).await;
    eventually(async || server.metric(r#"closes_total{code="4008"}"#).await == 1).await;
}

#[tokio::test]
async fn a_backend_whose_batches_are_queued_is_not_taken_for_behind() {
    let server = Served::new(|_| ()).await;
    let start = server.ok("POST /v1/rooms/main/pause", json!({})).await["tick"].as_u64().unwrap();
    let mut backend = server.enter("main/backend", json!({"type": "own"})).await;
    for _ in 0..1500 {
        backend.say(json!({"type": "batch"})).await;
    }
    let read = async { while backend.text("tick").await["tick"] != start + 600 {} };
    tokio::join!(server.ok("POST /v1/rooms/main/step", json!({"ticks": 600})), read);
}
