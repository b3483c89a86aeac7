//! A bad network inside one process.

use std::ops::RangeInclusive;
use std::sync::mpsc::{Receiver, Sender, channel};

use ggrs::{Message, NonBlockingSocket};

/// How many polls a packet takes. Each draws its own, so they overtake each other.
const DELAY: RangeInclusive<u64> = 1..=7;

/// One end of the link. With one peer to talk to, it needs no address.
pub(crate) struct Socket {
    outgoing: Sender<(u64, Message)>,
    incoming: Receiver<(u64, Message)>,
    /// Each with the polls that it has yet to wait.
    in_flight: Vec<(u64, Message)>,
    dice: fastrand::Rng,
}

pub(crate) fn pair(seed: u64) -> [Socket; 2] {
    let mut dice = fastrand::Rng::with_seed(seed);
    let ((to_first, first), (to_second, second)) = (channel(), channel());
    let socket =
        |(outgoing, incoming)| Socket { outgoing, incoming, in_flight: Vec::new(), dice: dice.fork() };
    [(to_second, first), (to_first, second)].map(socket)
}

impl NonBlockingSocket<()> for Socket {
    fn send_to(&mut self, message: &Message, (): &()) {
        _ = self.outgoing.send((self.dice.u64(DELAY), message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<((), Message)> {
        self.in_flight.extend(self.incoming.try_iter());
        let arrived = self.in_flight.extract_if(.., |(wait, _)| {
            *wait -= 1;
            *wait == 0
        });
        arrived.map(|(_, message)| ((), message)).collect()
    }
}
