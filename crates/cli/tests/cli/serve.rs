#![cfg(unix)]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};

use crate::support::{Folder, json_lines};

/// A running `jostle serve`, which is killed when dropped.
struct Served {
    child: Option<Child>,
    url: String,
}

impl Served {
    fn new(folder: &Folder, flags: &str) -> Self {
        Self::start(&mut folder.command(&format!("serve {flags}")))
    }

    fn start(command: &mut Command) -> Self {
        command.env("JOSTLE_BIND", "127.0.0.1:0").env_remove("AGONES_SDK_HTTP_PORT").env_remove("RUST_LOG");
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut url).unwrap();
        assert!(url.starts_with("http://127.0.0.1:"), "{:?}", child.wait_with_output());
        Self { child: Some(child), url: url.trim().into() }
    }

    fn terminate(mut self) -> Output {
        let child = self.child.take().unwrap();
        Command::new("sh").arg("-c").arg(format!("kill -TERM {}", child.id())).status().unwrap();
        child.wait_with_output().unwrap()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            _ = (child.kill(), child.wait());
        }
    }
}

/// `None` if the server has gone.
fn call(url: &str, method: &str, path: &str, body: &Value) -> Option<(u16, Value)> {
    let (mut stream, body) = (TcpStream::connect(url.strip_prefix("http://")?).ok()?, body.to_string());
    let head = format!("Host: localhost\r\nConnection: close\r\nContent-Length: {}", body.len());
    stream
        .write_all(format!("{method} /v1/rooms/main{path} HTTP/1.1\r\n{head}\r\n\r\n{body}").as_bytes())
        .ok()?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer).ok()?;
    Some((answer.get(9..12)?.parse().ok()?, serde_json::from_str(answer.split_once("\r\n\r\n")?.1).ok()?))
}

fn mark(url: &str, body: u64) -> u64 {
    call(url, "GET", &format!("/bodies/{body}"), &json!({})).unwrap().1["body"]["user"].as_u64().unwrap_or(0)
}

#[test]
fn bots_play_the_demo_and_sigterm_saves_it() {
    let folder = Folder::new();
    let server = Served::new(&folder, "--data rooms --rooms 2 --log-format json");
    let first_save = fs::read(folder.path("rooms/room-2.room")).unwrap();
    let report = folder.json(&format!("load {} --clients 6 --rooms 2 --seconds 0.5 --json", server.url));
    assert_eq!(report["connected"], 6);
    folder.assert_refused(&format!("load {} --room attic", server.url), "attic");

    let output = server.terminate();
    assert!(output.status.success());
    assert_eq!(json_lines(str::from_utf8(&output.stderr).unwrap())[0]["room"], "main");
    assert!(fs::read(folder.path("rooms/room-2.room")).unwrap() != first_save);
}

#[test]
fn bots_sign_their_own_tokens() {
    let folder = Folder::new();
    let server = Served::new(&folder, "drop.json --open=false --join-secret sesame");
    let load = format!("load {} --clients 2 --seconds 0.1 --json", server.url);
    folder.assert_refused(&load, "join token");
    assert_eq!(folder.json(&format!("{load} --join-secret sesame"))["connected"], 2);
}

#[test]
fn bots_play_on_a_grid_and_flags_limit_its_cells() {
    let folder = Folder::new();
    let grid = json!({"cell": [1, 1], "kinds": [{}], "fills": [{"at": [0, 0], "count": [20, 5], "kind": 0}]});
    fs::write(folder.path("land.json"), json!({"format": 1, "grids": [grid]}).to_string()).unwrap();
    folder.assert_refused("serve land.json --bind 127.0.0.1:0 --max-cells 99", "at most 99 cells");

    let server = Served::new(&folder, "land.json --max-query-cells 50");
    let overlap = json!({"commands": [{"do": "overlap", "min": [0, 0], "size": [20, 5]}]});
    assert_eq!(call(&server.url, "POST", "/commands", &overlap).unwrap().0, 422);
    for (flag, bodies) in [("", 2.0), (" --grids", 1.0)] {
        let report = folder.json(&format!("load {} --clients 1 --seconds 1 --json{flag}", server.url));
        assert_eq!(report["bodies_in_view"], bodies);
    }
}

#[test]
fn bots_predict_over_a_slow_link_and_a_killed_server_leaves_a_recording() {
    let folder = Folder::new();
    let server = Served::new(&folder, "drop.json --record matches");
    let flags = "--clients 2 --seconds 2.5 --predict --delay-ms 40.0 --jitter-ms 5 --json";
    let report = folder.json(&format!("load {} {flags}", server.url));
    assert!(report["predicted_updates"].as_u64() > Some(0), "{report}");
    assert!(report["latency_ms"]["max"].as_f64() > Some(70.0), "{report}");
    drop(server);

    let files = fs::read_dir(folder.path("matches")).unwrap().map(|file| file.unwrap().file_name());
    let name = files.map(|name| name.into_string().unwrap()).find(|name| name.ends_with(".recording"));
    let replay = folder.json(&format!("replay matches/{} --json", name.unwrap()));
    assert!(replay["complete"] == false && replay["ticks"].as_u64() > Some(0), "{replay}");
}

#[test]
fn bad_flags_are_named() {
    let folder = Folder::new();
    folder.assert_refused("serve --bodies 5", "FILE");
    folder.assert_refused("serve missing.json", "missing.json");
    folder.assert_refused(r#"serve --bind 127.0.0.1:0 --settings {"history":601}"#, "history");
    folder.assert_refused("serve --bind 127.0.0.1:0 --data drop.json", "drop.json");
    folder.assert_refused("serve --bind 127.0.0.1:0 --record drop.json", "cannot record to drop.json");
    folder.assert_refused("serve --bind 127.0.0.1:0 --public-url example.com", "public_url");
    folder.assert_refused("load not-a-url/", "URL");
}

#[test]
fn kill_9_during_saves_loses_nothing_that_was_acknowledged() {
    let folder = Folder::new();
    let flags = "stress:gas --bodies 1500 --data rooms --save-interval 0.001";
    let mut acknowledged = 0;
    for _ in 0..12 {
        let server = Served::new(&folder, flags);
        let url = server.url.clone();
        let found = mark(&url, 10);
        assert!(found >= acknowledged, "save {acknowledged} was lost: found {found}");
        assert_eq!(mark(&url, 1400), found, "half of a batch came back");

        let save = move |number: u64| {
            let marks = [10, 1400].map(|body| json!({"do": "set", "body": body, "user": number}));
            call(&url, "POST", "/commands", &json!({"commands": marks}))?;
            call(&url, "POST", "/save", &json!({})).map(|(status, _)| assert_eq!(status, 200))?;
            Some(number)
        };
        acknowledged = save(found + 1).unwrap();
        let saver = thread::spawn(move || (found + 2..).map_while(save).last());
        thread::sleep(Duration::from_micros(fastrand::u64(..100_000)));
        drop(server);
        acknowledged = saver.join().unwrap().unwrap_or(acknowledged);
    }
}

#[test]
fn a_full_disk_is_reported_and_the_last_save_stays() {
    let folder = Folder::new();
    // A limit on the size of files makes a write fail partway, as a full disk does.
    let server =
        Served::start(&mut folder.shell(r#"ulimit -f 8; exec "$JOSTLE" serve drop.json --data rooms"#));
    let good = fs::read(folder.path("rooms/main.room")).unwrap();

    call(&server.url, "POST", "/commands", &json!({"state": "x".repeat(100_000)})).unwrap();
    assert_eq!(call(&server.url, "POST", "/save", &json!({})).unwrap().0, 507);
    let output = server.terminate();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains(r#"cannot write room "main""#));
    assert!(fs::read(folder.path("rooms/main.room")).unwrap() == good);
    assert!(!folder.path("rooms/main.draft").exists());
}

#[test]
fn a_server_that_is_short_of_files_still_saves() {
    let folder = Folder::new();
    let server =
        Served::start(&mut folder.shell(r#"ulimit -n 64; exec "$JOSTLE" serve drop.json --data rooms"#));
    let _crowd =
        Vec::from_iter((0..200).map(|_| TcpStream::connect(&server.url["http://".len()..]).unwrap()));
    assert_eq!(call(&server.url, "POST", "/save", &json!({})).unwrap().0, 200);
}

#[test]
fn a_maps_spawn_points_and_properties_reach_its_rooms() {
    let folder = Folder::new();
    let server = Served::new(
        &folder,
        "cave.tmx --solid layer:Ground --sensor class:exit --spawn name:hero --data rooms",
    );
    let bodies = (1..).map_while(|id| {
        call(&server.url, "GET", &format!("/bodies/{id}"), &json!({})).filter(|it| it.0 == 200)
    });
    let exit = bodies.map(|(_, mut body)| body["source"].take()).find(|source| source["class"] == "exit");
    assert_eq!(exit.unwrap()["properties"], json!({"leads_to": "forest"}));
    let saved = fs::read(folder.path("rooms/main.room")).unwrap();
    assert!(String::from_utf8_lossy(&saved).contains(r#""spawns":[[24.0005,48.0005]]"#));
}
