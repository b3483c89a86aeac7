//! A whole match, played over loopback.

use std::net::SocketAddr;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use jostle_net::Config;
use jostle_net::protocol::{Close, Input, Join, Notice, Replica, Request};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;

/// Heads for the middle, or stands still. Gives its id, and what the rules told it.
async fn bot(server: SocketAddr, eager: bool) -> (Value, Vec<Value>) {
    let (mut socket, _) =
        tokio_tungstenite::connect_async(format!("ws://{server}/v1/rooms/main/play")).await.unwrap();
    socket.send(json!(Request::Join(Join::default())).to_string().into()).await.unwrap();
    let (mut replica, mut input, mut id, mut told) =
        (Replica::default(), Input::default(), Value::Null, Vec::new());
    loop {
        match socket.next().await.unwrap().unwrap() {
            Message::Binary(bytes) if eager => {
                let own = replica.apply(&bytes).unwrap().own.unwrap();
                input.direction = own.min.to_array().map(|place| (-40.0 * place) as i8);
                input.sequence += 1;
                socket.send(input.encode().into()).await.unwrap();
            }
            Message::Text(text) => match serde_json::from_str(&text).unwrap() {
                Notice::Welcome(welcome) => id = json!(welcome.player.unwrap().id),
                Notice::Message { data, .. } => told.push(data),
                _ => {}
            },
            Message::Close(frame) => {
                assert_eq!(Close::from_code(frame.unwrap().code.into()), Some(Close::Stopping));
                return (id, told);
            }
            _ => {}
        }
    }
}

#[tokio::test]
async fn whoever_holds_the_hill_wins_and_all_hear_of_it_before_the_server_stops() {
    let mut config = Config::default();
    config.bind.set_port(0);
    let (server, over) = jostle_hill::start(config, 2, 180).await.unwrap();
    let address = server.address();
    let play = async { tokio::join!(server.run_until(over), bot(address, true), bot(address, false)) };
    let (stopped, (eager, told), (_, idler_told)) =
        tokio::time::timeout(Duration::from_secs(60), play).await.unwrap();
    stopped.unwrap();
    assert_eq!(told.iter().map(|round| &round["winner"]).collect::<Vec<_>>(), [&eager; 2]);
    assert_eq!(told, idler_told);
}
