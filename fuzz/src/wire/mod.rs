//! Turns bytes into messages. A blank line ends each, and its first byte says who reads it.

mod codecs;
mod server;
mod session;

use jostle_protocol::{Notice, Replica, Request};

use self::session::Session;

const MOST_MESSAGES: usize = 12;

pub fn play(bytes: &[u8]) {
    let (mut replica, mut session) = (Replica::default(), None);
    for (reader, message) in messages(bytes).take(MOST_MESSAGES).filter_map(<[u8]>::split_first) {
        match reader {
            b'U' => codecs::update(&mut replica, message),
            b'I' => codecs::input(message),
            b'N' => codecs::json::<Notice>(message),
            b'R' => codecs::json::<Request>(message),
            b'a'..=b'm' => session.get_or_insert_with(Session::new).send(*reader, message),
            _ => {}
        }
    }
    session.into_iter().for_each(Session::finish);
}

fn messages(mut rest: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let end = rest.windows(2).position(|pair| pair == b"\n\n").unwrap_or(rest.len());
        let message = (!rest.is_empty()).then_some(&rest[..end]);
        rest = rest.get(end + 2..).unwrap_or_default();
        message
    })
}
