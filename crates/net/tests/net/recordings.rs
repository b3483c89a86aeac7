use std::fs;

use jostle::{Replay, World};
use jostle_net::protocol::{Close, Input};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Client, Served, eventually};

async fn serve(folder: &TempDir) -> Served {
    Served::new(|config| config.record = Some(folder.path().into())).await
}

async fn seek(client: &mut Client, tick: u64) -> Value {
    client.say(json!({"type": "playback", "paused": true, "seek": tick})).await;
    loop {
        let progress = client.text("playback").await;
        if progress["paused"] == true
            && (progress["tick"] == tick
                || progress["tick"] == progress["last"] && progress["last"].as_u64() < Some(tick))
        {
            return progress;
        }
    }
}

#[tokio::test]
async fn a_match_is_recorded_whole_and_can_be_watched_from_any_tick() {
    let folder = TempDir::new().unwrap();
    let server = serve(&folder).await;
    let mut ada = server.enter("main/play", json!({"type": "join", "name": "Ada"})).await;
    ada.press(Input { direction: [127, 0], ..Input::default() }).await;
    ada.own(|own| own.sequence == 1).await;
    let refused = json!({"commands": [{"do": "remove", "body": "far"}, {"do": "remove", "body": "far"}]});
    assert_eq!(server.call("POST /v1/rooms/main/commands", refused).await.0, 422);
    let last = server.ok("POST /v1/rooms/main/step", json!({"ticks": 700})).await["tick"].as_u64().unwrap();
    let (_, snapshot) = server.raw("GET /v1/rooms/main/snapshot", &[], b"").await;
    server.ok("DELETE /v1/rooms/main", json!({})).await;
    server.stop().await.unwrap();

    let server = Served::new(|it| (it.record, it.rooms) = (Some(folder.path().into()), vec![])).await;
    let name = server.get("recordings").await["recordings"][0]["name"].as_str().unwrap().to_owned();
    let (_, recording) = server.raw(&format!("GET /v1/recordings/{name}"), &[], b"").await;
    let (mut replay, mut places) = (Replay::new(&recording).unwrap(), vec![None]);
    while replay.step().unwrap() {
        places.push(replay.world().body(ada.body()).ok().map(|body| (body.min().x * 128.0).round() as i64));
    }
    assert!(replay.has_ended());
    assert_eq!(replay.world().hash(), World::from_snapshot(&snapshot).unwrap().hash());

    let mut viewer =
        server.enter(&format!("/v1/recordings/{name}/play"), json!({"type": "watch", "names": true})).await;
    assert_eq!(viewer.text("names").await["names"], json!([[ada.body().get(), "Ada"]]));
    for tick in [650, 350, 100_000, 599] {
        let progress = seek(&mut viewer, tick).await;
        assert_eq!(
            progress,
            json!({"type": "playback", "tick": tick.min(last), "first": 0, "last": last, "paused": true})
        );
        assert_eq!(viewer.replica.body(ada.body()).map(|body| body.min[0]), places[tick.min(last) as usize]);
    }
    viewer.say(json!({"type": "playback", "paused": false})).await;
    viewer.until(|update, _| update.tick.0 > 605).await;

    // What a kill has cut short plays up to there.
    fs::write(folder.path().join("cut.recording"), &recording[..recording.len() - 3]).unwrap();
    let mut viewer = server.enter("/v1/recordings/cut/play", json!({"type": "watch"})).await;
    assert!(seek(&mut viewer, 100_000).await["tick"].as_u64() <= Some(last));
    fs::write(folder.path().join("junk.recording"), "junk").unwrap();
    for (name, cause) in [("junk", "recording"), ("none", "no recording"), ("..%2Fcut", "name")] {
        server
            .refuses(&format!("/v1/recordings/{name}/play"), json!({"type": "watch"}), Close::NoRoom, cause)
            .await;
    }
}

#[tokio::test]
async fn only_admins_watch_recordings() {
    let folder = TempDir::new().unwrap();
    let server =
        Served::new(|it| (it.record, it.admin_token) = (Some(folder.path().into()), Some("sesame".into())))
            .await;
    assert_eq!(server.status("GET /v1/recordings", &[]).await, 401);
    let route = "/v1/recordings/none/play";
    server.refuses(route, json!({"type": "watch", "token": "guess"}), Close::Unauthorized, "token").await;
    server.refuses(route, json!({"type": "watch", "token": "sesame"}), Close::NoRoom, "no recording").await;
}

#[tokio::test]
async fn a_disk_that_refuses_ends_the_recording_and_not_the_room() {
    let folder = TempDir::new().unwrap();
    let server = serve(&folder).await;
    eventually(async || fs::remove_dir_all(folder.path()).is_ok()).await;
    eventually(async || server.metric("failed_recordings_total").await == 1).await;
    server.join().await.is_served().await;
}
