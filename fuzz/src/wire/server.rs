//! A server in this process, on a free loopback port. Its readers are private, so sockets are the way in.
//!
//! A panic on any of its threads ends the process, even one that a room would catch.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::{LazyLock, Mutex, mpsc};
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use hmac::{Hmac, KeyInit, Mac};
use jostle_net::{Config, Server};
use jostle_scene::Scene;
use sha2::Sha256;
use tungstenite::WebSocket;
use tungstenite::protocol::WebSocketConfig;

const SCENE: &str = include_str!("../../../crates/scene/tests/fixtures/format-1.json");
const JOIN_SECRET: &str = "a secret for the fuzzer's own server";

static ADDRESS: LazyLock<SocketAddr> = LazyLock::new(start);
static HTTP: LazyLock<Mutex<BufReader<TcpStream>>> = LazyLock::new(|| BufReader::new(connect()).into());

fn start() -> SocketAddr {
    let mut config = Config::default();
    config.bind.set_port(0);
    config.rooms.clear();
    config.threads = Some(1);
    config.join_secret = Some(JOIN_SECRET.into());
    config.settings.history = Some(4);
    // The one HTTP connection idles while inputs are for the client's readers.
    config.limits.patience = Duration::from_secs(3600);
    let (sender, address) = mpsc::channel();
    let serve = async move {
        let server = Server::start(config, Scene::parse(SCENE).unwrap(), |_| ()).await.unwrap();
        sender.send(server.address()).unwrap();
        server.run_until(std::future::pending()).await.unwrap();
    };
    std::thread::spawn(|| {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(serve)
    });
    address.recv().unwrap()
}

fn connect() -> TcpStream {
    let stream = TcpStream::connect(*ADDRESS).unwrap();
    stream.set_nodelay(true).unwrap();
    // Ports that linger would run out within a minute.
    socket2::SockRef::from(&stream).set_linger(Some(Duration::ZERO)).unwrap();
    stream
}

/// The body of the answer, or that of a refusal. The server may never blame itself.
pub fn call(method: &str, path: &str, body: &[u8]) -> Result<Vec<u8>, String> {
    let (mut http, length) = (HTTP.lock().unwrap(), body.len());
    let head =
        format!("{method} /v1/{path} HTTP/1.1\r\nHost: {}\r\nContent-Length: {length}\r\n\r\n", *ADDRESS);
    http.get_mut().write_all(&[head.as_bytes(), body].concat()).unwrap();

    let head: Vec<_> =
        http.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
    let mut answer = vec![0; length.parse().unwrap()];
    http.read_exact(&mut answer).unwrap();
    match &head[0]["HTTP/1.1 ".len()..][..1] {
        "2" => Ok(answer),
        "4" => Err(String::from_utf8(answer).unwrap()),
        _ => panic!("{method} {path}: {}: {}", head[0], String::from_utf8_lossy(&answer)),
    }
}

/// Goes on after the signal of the fuzzer's timer, which the WebSocket library takes for an error.
#[derive(Debug)]
pub struct Patient(TcpStream);

fn patiently(mut call: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
    loop {
        match call() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => return result,
        }
    }
}

impl Read for Patient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        patiently(|| self.0.read(buffer))
    }
}

impl Write for Patient {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        patiently(|| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn socket(path: &str) -> WebSocket<Patient> {
    let (url, config) = (format!("ws://{}/v1/{path}", *ADDRESS), WebSocketConfig::default());
    tungstenite::client::client_with_config(url, Patient(connect()), Some(config.read_buffer_size(4096)))
        .unwrap()
        .0
}

/// A token with these claims, or none would get past the signature.
pub fn token(claims: &[u8]) -> String {
    let signed = format!("{}.{}", BASE64.encode(r#"{"alg":"HS256"}"#), BASE64.encode(claims));
    let mac = Hmac::<Sha256>::new_from_slice(JOIN_SECRET.as_bytes()).unwrap().chain_update(&signed);
    format!("{signed}.{}", BASE64.encode(mac.finalize().into_bytes()))
}
