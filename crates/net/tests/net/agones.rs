use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::{Method, StatusCode, Uri};
use serde_json::{Value, json};
use tokio::net::TcpListener;

use crate::rules::{Diary, entry};
use crate::support::{Served, eventually};

/// What a stand-in for the sidecar has been told.
#[derive(Default)]
struct Sidecar {
    calls: u32,
    state: &'static str,
    heartbeats: u32,
    players: Option<i64>,
    rooms: Value,
    seats: Value,
    count_calls: u32,
    /// Makes it refuse the count, so that the server sends that on every beat.
    counter_is_broken: bool,
}

impl Sidecar {
    /// Agones's REST API, in which a 64-bit number is a string. The first call finds it still starting.
    fn answer(&mut self, method: &Method, path: &str, body: &str) -> StatusCode {
        self.calls += 1;
        let Ok(body) = serde_json::from_str::<Value>(body) else { return StatusCode::BAD_REQUEST };
        match (method.as_str(), path) {
            _ if self.calls == 1 => return StatusCode::SERVICE_UNAVAILABLE,
            ("POST", "/ready") => self.state = "Ready",
            ("POST", "/health") => self.heartbeats += 1,
            ("POST", "/shutdown") => self.state = "Shutdown",
            ("PATCH", "/v1beta1/counters/players") => {
                self.count_calls += 1;
                if self.counter_is_broken {
                    return StatusCode::BAD_REQUEST;
                }
                self.players = body["count"].as_str().and_then(|count| count.parse().ok());
            }
            ("PATCH", "/v1beta1/counters/rooms") => self.rooms = body["count"].clone(),
            ("PATCH", "/v1beta1/counters/seats") => self.seats = body["count"].clone(),
            _ => return StatusCode::NOT_FOUND,
        }
        StatusCode::OK
    }
}

#[tokio::test]
async fn the_sidecar_hears_of_the_servers_whole_life() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (port, shared) = (listener.local_addr().unwrap().port(), Arc::new(Mutex::new(Sidecar::default())));
    let held = shared.clone();
    let answer = async move |method: Method, uri: Uri, body: String| {
        (held.lock().unwrap().answer(&method, uri.path(), &body), "{}")
    };
    tokio::spawn(axum::serve(listener, Router::new().fallback(answer)).into_future());
    let sidecar = || shared.lock().unwrap();

    let server = Served::with_rules(|config| config.agones_port = Some(port), |_| Diary::default()).await;
    eventually(async || sidecar().heartbeats > 0).await;
    assert_eq!(sidecar().state, "Ready");
    let mut ada = server.join().await;
    eventually(async || sidecar().players == Some(1)).await;
    server.ok("POST /v1/pools/main/join", json!({"sub": "bob", "seconds": 3600})).await;
    eventually(async || sidecar().seats == "2").await;
    assert_eq!(sidecar().rooms, "1");
    server.ok("PATCH /v1/rooms/main", json!({"max_players": 8, "locked": true})).await;
    eventually(async || sidecar().seats == "8").await;

    // Once the only room has failed, a whole beat passes without a heartbeat.
    sidecar().counter_is_broken = true;
    ada.press(entry("!")).await;
    eventually(async || server.status("GET /healthz", &[]).await == 503).await;
    let next_beat = async || {
        let calls = sidecar().count_calls;
        eventually(async || sidecar().count_calls > calls).await;
        sidecar().heartbeats
    };
    assert_eq!(next_beat().await, next_beat().await);

    server.ok("POST /v1/server/shutdown", json!({})).await;
    eventually(async || sidecar().state == "Shutdown").await;
    server.stop().await.unwrap();
}
