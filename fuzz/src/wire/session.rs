//! One input's dealings with the server, in a paused room of its own.

use std::sync::LazyLock;

use jostle::World;
use jostle_protocol::{Close, Notice, Predictor, Replica};
use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use super::server::{self, Patient, call};

/// The server's scene as a paused room.
static FRESH: LazyLock<Vec<u8>> = LazyLock::new(|| {
    call("POST", "rooms", br#"{"name": "main"}"#).unwrap();
    call("POST", "rooms/main/pause", b"").unwrap();
    call("GET", "rooms/main/snapshot", b"").unwrap()
});

pub struct Session {
    room: String,
    player: Option<Client>,
    backend: Option<Client>,
    /// Whether a backend has asked to admit players, whose sockets are not read until it does.
    is_guarded: bool,
}

impl Session {
    pub fn new() -> Self {
        call("PUT", "rooms/main/snapshot", &FRESH).unwrap();
        Self { room: "rooms/main".into(), player: None, backend: None, is_guarded: false }
    }

    pub fn send(&mut self, reader: u8, bytes: &[u8]) {
        let text = || Message::text(String::from_utf8_lossy(bytes).into_owned());
        match reader {
            b'a' => self.play(text()),
            b'b' => self.play(Message::binary(bytes.to_vec())),
            b'c' => self.play(json!({"type": "join", "token": server::token(bytes)}).to_string().into()),
            b'd' => {
                self.is_guarded |=
                    String::from_utf8_lossy(bytes).parse().is_ok_and(|own: Value| own["admit"] == true);
                Client::send(&mut self.backend, &format!("{}/backend", self.room), text());
            }
            b'e' => _ = self.call("POST", "commands", bytes),
            b'f' => _ = self.call("POST", "step", bytes),
            b'g' => _ = self.call("POST", "tokens", bytes),
            b'h' => {
                let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
                _ = self.call("GET", &format!("bodies/{escaped}"), b"");
            }
            b'i' => self.move_to_new_room(bytes),
            b'j' => self.load(bytes),
            b'k' => _ = call("PATCH", &self.room, bytes),
            b'l' => join_pool(bytes, br#"{"sub": "ada"}"#),
            _ => join_pool(b"{}", bytes),
        }
    }

    /// Whatever was sent, the room still steps, and loads from its own snapshot.
    pub fn finish(self) {
        self.call("POST", "step", br#"{"ticks": 2}"#).unwrap();
        let snapshot = self.call("GET", "snapshot", b"").unwrap();
        self.call("PUT", "snapshot", &snapshot).unwrap();
        call("DELETE", &self.room, b"").unwrap();
    }

    fn call(&self, method: &str, route: &str, body: &[u8]) -> Result<Vec<u8>, String> {
        call(method, &format!("{}/{route}", self.room), body)
    }

    fn play(&mut self, message: Message) {
        let path = format!("{}/play", self.room);
        if self.is_guarded {
            // No pong may come, so a call to the room gives the server time to read it.
            _ = self.player.get_or_insert_with(|| Client::connect(&path)).socket.send(message);
            _ = self.call("GET", "players", b"");
        } else {
            Client::send(&mut self.player, &path, message);
        }
    }

    fn move_to_new_room(&mut self, request: &[u8]) {
        let Ok(status) = call("POST", "rooms", request) else { return };
        let status: Value = serde_json::from_slice(&status).unwrap();
        let old = std::mem::replace(&mut self.room, format!("rooms/{}", status["name"].as_str().unwrap()));
        self.call("POST", "pause", b"").unwrap();
        call("DELETE", &old, b"").unwrap();
        (self.player, self.backend) = (None, None);
    }

    /// A saved room: the usual world, with this attached.
    fn load(&mut self, attachment: &[u8]) {
        let snapshot = World::from_snapshot(&FRESH).unwrap().snapshot_with(attachment);
        if self.call("PUT", "snapshot", &snapshot).is_ok() {
            self.call("POST", "pause", b"").unwrap();
            (self.player, self.backend) = (None, None);
        }
    }
}

/// Makes a pool and asks for a seat in it, and leaves neither behind.
fn join_pool(pool: &[u8], request: &[u8]) {
    let Ok(_) = call("PUT", "pools/duel", pool) else { return };
    if let Ok(seat) = call("POST", "pools/duel/join", request) {
        let seat: Value = serde_json::from_slice(&seat).unwrap();
        // It may have ended already.
        _ = call("DELETE", &format!("rooms/{}", seat["room"].as_str().unwrap()), b"");
    }
    call("DELETE", "pools/duel", b"").unwrap();
}

struct Client {
    socket: WebSocket<Patient>,
    replica: Replica,
    predictor: Predictor,
    predicted: World,
}

impl Client {
    fn connect(path: &str) -> Self {
        Self {
            socket: server::socket(path),
            replica: Replica::default(),
            predictor: Predictor::new(60.0),
            predicted: World::default(),
        }
    }

    /// Connects if need be, and waits until the server has dealt with the message.
    fn send(slot: &mut Option<Self>, path: &str, message: Message) {
        let client = slot.get_or_insert_with(|| Self::connect(path));
        // A socket is read in order, so the pong comes after all that the message caused.
        _ = client.socket.write(message);
        _ = client.socket.send(Message::Ping(Vec::new().into()));
        loop {
            match client.socket.read().expect("the server says why it closes") {
                Message::Pong(_) => return,
                Message::Binary(message) => client.receive(&message),
                Message::Text(text) if path.ends_with("/play") => {
                    serde_json::from_str::<Notice>(&text).expect("a client can read a notice");
                }
                Message::Close(frame) => {
                    let frame = frame.expect("the server says why it closes");
                    assert_ne!(u16::from(frame.code), Close::Failed.code(), "{frame}");
                    return *slot = None;
                }
                _ => {}
            }
        }
    }

    fn receive(&mut self, message: &[u8]) {
        if self.predictor.receive(message).expect("an excerpt loads") {
            self.predictor.advance(&mut self.predicted, 0.0);
        } else {
            self.replica.apply(message).expect("an update applies");
        }
    }
}
