use std::net::SocketAddr;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use jostle::BodyId;
use jostle_net::protocol::{Close, GameData, Input, Notice, Own, Predictor, Replica, Update};
use jostle_net::{Config, Rules, Server};
use jostle_scene::Scene;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::HeaderName;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

/// Only a test that has failed waits this long.
pub(crate) const DEADLINE: Duration = Duration::from_secs(60);
const YARD: &str = r#"{"format": 1, "gravity": [0, -30], "bodies": [
    {"name": "floor", "kind": "static", "min": [-500, -1], "size": [1000, 1], "user": 18446744073709551615},
    {"name": "crate", "min": [10, 0], "size": [1, 1], "events": true},
    {"name": "far", "min": [400, 0], "size": [1, 1]}
]}"#;

pub(crate) fn config(change: impl FnOnce(&mut Config)) -> Config {
    let mut config = Config::default();
    config.bind.set_port(0);
    config.threads = Some(2);
    config.settings.spawns = Some(vec![[0.0, 0.5], [-5.0, 0.5]]);
    change(&mut config);
    config
}

pub(crate) fn yard() -> Scene {
    Scene::parse(YARD).unwrap()
}

pub(crate) async fn eventually(mut holds: impl AsyncFnMut() -> bool) {
    let wait = async {
        while !holds().await {
            sleep(Duration::from_millis(20)).await;
        }
    };
    timeout(DEADLINE, wait).await.expect("it never came to hold");
}

/// A running server of the yard.
pub(crate) struct Served {
    pub(crate) address: SocketAddr,
    stop: oneshot::Sender<()>,
    task: JoinHandle<Result<(), jostle_net::Error>>,
}

impl Served {
    pub(crate) async fn new(change: impl FnOnce(&mut Config)) -> Self {
        Self::with_rules(change, |_| ()).await
    }

    pub(crate) async fn with_rules<R: Rules>(
        change: impl FnOnce(&mut Config),
        new_rules: impl Fn(&str) -> R + Send + Sync + 'static,
    ) -> Self {
        let server = Server::start(config(change), yard(), new_rules).await.unwrap();
        let (address, (stop, stopped)) = (server.address(), oneshot::channel());
        Self { address, stop, task: tokio::spawn(server.run_until(async { _ = stopped.await })) }
    }

    pub(crate) async fn stop(self) -> Result<(), jostle_net::Error> {
        drop(self.stop);
        self.task.await.unwrap()
    }

    /// `line` is a method and a path. A `Host` among the headers replaces the usual one.
    pub(crate) async fn raw(&self, line: &str, headers: &[&str], body: &[u8]) -> (u16, Vec<u8>) {
        let answer = self.exchange(line, headers, body).await;
        let body = answer.windows(4).position(|window| window == b"\r\n\r\n").unwrap() + 4;
        (str::from_utf8(&answer[9..12]).unwrap().parse().unwrap(), answer[body..].to_vec())
    }

    /// The whole answer, with its headers.
    pub(crate) async fn whole(&self, line: &str, headers: &[&str]) -> String {
        String::from_utf8(self.exchange(line, headers, b"").await).unwrap()
    }

    async fn exchange(&self, line: &str, headers: &[&str], body: &[u8]) -> Vec<u8> {
        let mut head = format!("{line} HTTP/1.1\r\nConnection: close\r\nContent-Length: {}\r\n", body.len());
        if !headers.iter().any(|header| header.starts_with("Host")) {
            head += &format!("Host: {}\r\n", self.address);
        }
        head.extend(headers.iter().chain(&[""]).flat_map(|header| [header, "\r\n"]));
        let mut stream = TcpStream::connect(self.address).await.unwrap();
        stream.write_all(&[head.as_bytes(), body].concat()).await.unwrap();
        let mut answer = Vec::new();
        timeout(DEADLINE, stream.read_to_end(&mut answer)).await.unwrap().ok();
        answer
    }

    pub(crate) async fn status(&self, line: &str, headers: &[&str]) -> u16 {
        self.raw(line, headers, b"").await.0
    }

    pub(crate) async fn call(&self, line: &str, body: Value) -> (u16, Value) {
        let (status, answer) = self.raw(line, &[], body.to_string().as_bytes()).await;
        (status, serde_json::from_slice(&answer).unwrap())
    }

    /// The answer to a request that succeeds.
    pub(crate) async fn ok(&self, line: &str, body: Value) -> Value {
        let (status, answer) = self.call(line, body).await;
        assert!(status < 300, "{line}: {status} {answer}");
        answer
    }

    pub(crate) async fn get(&self, path: &str) -> Value {
        self.ok(&format!("GET /v1/{path}"), json!({})).await
    }

    pub(crate) async fn metrics(&self) -> String {
        String::from_utf8(self.raw("GET /metrics", &[], b"").await.1).unwrap()
    }

    pub(crate) async fn metric(&self, name: &str) -> u64 {
        let page = self.metrics().await;
        let value = page.lines().find_map(|line| line.strip_prefix(&format!("jostle_{name} ")));
        value.map_or(0, |value| value.parse().unwrap())
    }

    pub(crate) async fn batch(&self, batch: Value) -> Value {
        self.ok("POST /v1/rooms/main/commands", batch).await
    }

    /// `route` is a room's name and `/play` or `/backend`, or else a whole path.
    pub(crate) async fn connect(&self, route: &str) -> Client {
        self.connect_with(route, None).await.unwrap()
    }

    /// The error is the status with which the handshake was refused.
    pub(crate) async fn connect_with(
        &self,
        route: &str,
        header: Option<(&'static str, &str)>,
    ) -> Result<Client, u16> {
        let folder = if route.starts_with('/') { "" } else { "/v1/rooms/" };
        let mut request = format!("ws://{}{folder}{route}", self.address).into_client_request().unwrap();
        request.headers_mut().extend(
            header.map(|(name, value)| (name.parse::<HeaderName>().unwrap(), value.parse().unwrap())),
        );
        match connect_async(request).await {
            Ok((socket, _)) => {
                let (replica, data, welcome) = Default::default();
                Ok(Client { socket, replica, data, predictor: Predictor::new(60.0), welcome, sequence: 0 })
            }
            Err(Error::Http(answer)) => Err(answer.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }

    pub(crate) async fn enter(&self, route: &str, hello: Value) -> Client {
        let mut client = self.connect(route).await;
        client.say(hello).await;
        client.welcome = client.text("welcome").await;
        client
    }

    pub(crate) async fn join(&self) -> Client {
        self.enter("main/play", json!({"type": "join"})).await
    }

    pub(crate) async fn refuses(&self, route: &str, hello: Value, close: Close, naming: &str) {
        let mut client = self.connect(route).await;
        client.say(hello).await;
        client.expect_close(close, naming).await;
    }
}

pub(crate) struct Client {
    pub(crate) socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    pub(crate) replica: Replica,
    pub(crate) data: GameData,
    pub(crate) predictor: Predictor,
    pub(crate) welcome: Value,
    sequence: u64,
}

enum Got {
    Text(Value),
    Update(Update),
    Close(u16, String),
}

impl Client {
    pub(crate) fn body(&self) -> BodyId {
        BodyId::new(self.welcome["player"]["body"].as_u64().unwrap()).unwrap()
    }

    pub(crate) async fn send(&mut self, message: impl Into<Message>) {
        self.socket.send(message.into()).await.unwrap();
    }

    pub(crate) async fn say(&mut self, message: Value) {
        self.send(message.to_string()).await;
    }

    pub(crate) async fn press(&mut self, input: Input) {
        self.sequence += 1;
        self.send(Input { sequence: self.sequence, ..input }.encode()).await;
    }

    /// Waits for the server to apply an input.
    pub(crate) async fn is_served(&mut self) {
        self.press(Input::default()).await;
        let sequence = self.sequence;
        self.own(|own| own.sequence == sequence).await;
    }

    pub(crate) async fn text(&mut self, kind: &str) -> Value {
        self.find(|got, _| match got {
            Got::Text(text) => (text["type"] == kind).then_some(text),
            got => got.pass(),
        })
        .await
    }

    pub(crate) async fn until(&mut self, holds: impl Fn(&Update, &Replica) -> bool) -> Update {
        self.find(|got, replica| match got {
            Got::Update(update) => holds(&update, replica).then_some(update),
            got => got.pass(),
        })
        .await
    }

    /// Reads up to the first update from after the `answer` to a batch, and all that came with the one before.
    pub(crate) async fn catch_up(&mut self, answer: &Value) -> Update {
        self.until(|update, _| update.tick.0 > answer["tick"].as_u64().unwrap()).await;
        self.until(|_, _| true).await
    }

    pub(crate) fn sees(&self, body: u64) -> bool {
        self.replica.body(BodyId::new(body).unwrap()).is_some()
    }

    /// The next tick in which this list is not empty gives it.
    pub(crate) async fn news(&mut self, list: &str) -> Value {
        loop {
            let news = self.text("tick").await[list].take();
            if news != json!([]) {
                return news;
            }
        }
    }

    pub(crate) async fn update_or_close(&mut self) -> Result<Update, u16> {
        self.find(|got, _| match got {
            Got::Update(update) => Some(Ok(update)),
            Got::Close(code, _) => Some(Err(code)),
            Got::Text(_) => None,
        })
        .await
    }

    pub(crate) async fn own(&mut self, holds: impl Fn(&Own) -> bool) -> Own {
        self.until(|update, _| holds(&update.own.unwrap())).await.own.unwrap()
    }

    pub(crate) async fn expect_close(&mut self, close: Close, naming: &str) {
        let closing = |got, _: &_| if let Got::Close(code, why) = got { Some((code, why)) } else { None };
        let (code, why) = self.find(closing).await;
        assert!(code == close.code() && why.contains(naming), "closed with {code}: {why}");
    }

    async fn find<T>(&mut self, mut pick: impl FnMut(Got, &Replica) -> Option<T>) -> T {
        let search = async {
            loop {
                let got = match self.socket.next().await.unwrap().unwrap() {
                    Message::Text(text) => {
                        if let Ok(Notice::Data { changes, .. }) = serde_json::from_str(&text) {
                            self.data.apply(changes);
                        }
                        Got::Text(serde_json::from_str(&text).unwrap())
                    }
                    Message::Binary(bytes) if self.predictor.receive(&bytes).unwrap() => continue,
                    Message::Binary(bytes) => Got::Update(self.replica.apply(&bytes).unwrap()),
                    Message::Close(Some(frame)) => Got::Close(frame.code.into(), frame.reason.to_string()),
                    _ => continue,
                };
                if let Some(found) = pick(got, &self.replica) {
                    return found;
                }
            }
        };
        timeout(DEADLINE, search).await.expect("the message never came")
    }
}

impl Got {
    /// For a message that is not the one awaited.
    fn pass<T>(self) -> Option<T> {
        if let Self::Close(code, why) = self { panic!("closed with {code}: {why}") } else { None }
    }
}
