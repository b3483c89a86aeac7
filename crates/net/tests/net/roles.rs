use jostle::Body;
use jostle_net::protocol::{Close, Input, Subject};
use jostle_net::{ALL, News, Player, Rules, RulesError, Stage};
use serde_json::{Value, json};

use crate::support::{Served, eventually};

async fn ticket(server: &Served, sub: &str, claims: Value) -> Value {
    let seat = server.ok("POST /v1/pools/main/join", json!({"sub": sub, "claims": claims})).await;
    json!({"type": "join", "token": seat["token"], "data": true})
}

#[tokio::test]
async fn a_backend_refuses_places_benches_and_slows_players() {
    let server = Served::new(|_| ()).await;
    let mut backend = server.enter("main/backend", json!({"type": "own", "admit": true})).await;
    let mut watcher = server.enter("main/play", json!({"type": "watch"})).await;

    let mut eve = server.connect("main/play").await;
    eve.say(ticket(&server, "eve", json!({"banned": true})).await).await;
    let knock = backend.text("knock").await;
    assert_eq!(
        (&knock["player"]["claims"], &knock["player"]["bodiless"]),
        (&json!({"banned": true}), &json!(true))
    );
    backend.say(json!({"type": "batch", "admit": [{"player": 1, "refuse": "you are banned"}]})).await;
    eve.expect_close(Close::Kicked, "you are banned").await;

    let mut ada = server.connect("main/play").await;
    ada.say(ticket(&server, "ada", json!({})).await).await;
    backend.text("knock").await;
    let place = json!({"player": 2, "body": {"min": [100, 0], "size": [1, 2]}, "movement": {"speed": 2}});
    backend.say(json!({"type": "batch", "players": [place]})).await;
    assert_eq!(backend.text("refused").await["error"], "players[0]: player 2 has yet to be admitted");
    backend.say(json!({"type": "batch", "admit": [{"player": 2}], "players": [place]})).await;
    ada.welcome = ada.text("welcome").await;
    assert_eq!(ada.welcome["movement"]["speed"], 2.0);
    assert_eq!(backend.news("joins").await[0]["body"], ada.body().get());
    watcher.until(|_, replica| replica.bodies().iter().any(|body| body.look.is_player())).await;
    assert_eq!(watcher.replica.body(ada.body()).unwrap().min[0], 100 * 128);
    ada.press(Input { direction: [127, 0], ..Input::default() }).await;
    assert_eq!(ada.own(|own| own.min.x > 101.0).await.velocity.x, 2.0);

    let done =
        server.batch(json!({"players": [{"player": 2, "body": null}, {"player": 1, "sight": 1}]})).await;
    assert_eq!((&done["players"][0]["bodiless"], &done["players"][1]), (&json!(true), &Value::Null));
    assert_eq!(ada.catch_up(&done).await.own, None);
    assert!(ada.sees(1) && !ada.sees(2), "the view stays where the body was");
    let done = server.batch(json!({"players": [{"player": 2, "body": {}}]})).await;
    assert_eq!(backend.news("respawns").await[0]["body"], done["players"][0]["body"]);
    assert_eq!(ada.catch_up(&done).await.own.unwrap().body.get(), done["players"][0]["body"]);
}

#[tokio::test]
async fn a_knock_that_goes_unanswered_frees_its_seat() {
    let server = Served::new(|config| config.settings.max_players = Some(1)).await;
    let mut backend = server.enter("main/backend", json!({"type": "own", "admit": true})).await;
    let mut ada = server.connect("main/play").await;
    ada.say(json!({"type": "join"})).await;
    backend.text("knock").await;
    server.refuses("main/play", json!({"type": "join"}), Close::Full, "full").await;
    drop(backend);
    ada.expect_close(Close::Full, "backend").await;
    server.join().await;
}

#[tokio::test]
async fn a_backend_hears_of_drops_resumes_and_spectators() {
    let server = Served::new(|_| ()).await;
    let mut backend = server.enter("main/backend", json!({"type": "own"})).await;
    let ada = server.join().await;
    let resume = json!({"type": "join", "resume": ada.welcome["player"]["resume"]});
    backend.news("joins").await;
    drop(ada);
    assert_eq!(backend.news("drops").await, json!([1]));
    let _ada = server.enter("main/play", resume).await;
    assert_eq!(backend.news("resumes").await, json!([1]));

    let mut watcher = server.enter("main/play", json!({"type": "watch"})).await;
    assert_eq!(backend.news("spectator_joins").await, json!([{"id": 1, "sub": null}]));
    server.batch(json!({"spectators": [{"spectator": 1, "kick": "private"}]})).await;
    watcher.expect_close(Close::Kicked, "private").await;
    assert_eq!(backend.news("spectator_leaves").await, json!([1]));
}

/// Seats those who have a team, and does what they write.
struct Referee;

impl Rules for Referee {
    fn admit(&mut self, stage: &mut Stage<'_>, player: &Player) -> Result<(), String> {
        let body = stage.world.spawn(stage.player_body().min([50, 0])).unwrap();
        stage.set_body(player.id, Some(body));
        let team = player.claims.get("team").ok_or("you are in no team")?;
        stage.set_data(Subject::Player(player.id), "team", team.clone(), ALL).map_err(|it| it.to_string())
    }

    fn before_step(&mut self, stage: &mut Stage<'_>, news: &News) -> Result<(), RulesError> {
        for (player, wish) in &news.messages {
            match wish.as_str() {
                Some("bench") => stage.set_body(*player, None),
                Some("play") => stage.respawn(*player),
                Some("ghost") => {
                    let ghost = stage.world.spawn(Body::fixed([1, 5], [1, 1]).user(7))?;
                    stage.set_seen_by(ghost, 2)?;
                }
                _ => {
                    stage.send_to(&[*player], json!("well played"));
                    stage.end("the match is over");
                }
            }
        }
        Ok(())
    }
}

#[tokio::test]
async fn rules_in_rust_do_the_same() {
    let server = Served::with_rules(|_| (), |_| Referee).await;
    server.refuses("main/play", json!({"type": "join"}), Close::Kicked, "no team").await;
    let mut ada = server.enter("main/play", ticket(&server, "ada", json!({"team": "red"})).await).await;
    assert_eq!(ada.own(|_| true).await.min.x, 50.0);
    assert_eq!(ada.data.iter().next().unwrap().1["team"], "red");
    assert_eq!(server.ok("POST /v1/rooms/main/commands", json!({"read": [4]})).await["read"], json!([null]));

    for wish in ["ghost", "bench"] {
        ada.say(json!({"type": "message", "data": wish})).await;
    }
    ada.until(|update, _| update.own.is_none()).await;
    ada.say(json!({"type": "message", "data": "play"})).await;
    assert!(ada.until(|update, _| update.own.is_some()).await.own.unwrap().min.x < 10.0);
    assert!(ada.replica.bodies().iter().all(|body| body.user != 7));

    ada.say(json!({"type": "message", "data": "end"})).await;
    assert_eq!(ada.text("message").await["data"], "well played");
    ada.expect_close(Close::NoRoom, "the match is over").await;
    eventually(async || server.status("GET /v1/rooms/main", &[]).await == 404).await;
}
