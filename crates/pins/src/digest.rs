//! One number for all that a run shows. A world's hash leaves out events and answers, as they decide nothing.

use jostle::{Answer, Event, Hit, World};

/// FNV-1a. The standard library's hashers may change, and feed on the platform's `usize`.
pub(crate) struct Digest(u64);

impl Digest {
    pub(crate) fn new() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }

    pub(crate) fn finish(self) -> u64 {
        self.0
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }

    pub(crate) fn step(&mut self, world: &World) {
        self.words([world.hash()]);
        for Event { kind, body, other, side, speed, impulse, fraction, .. } in world.events() {
            self.words([kind as u64, body.get(), other.get(), side as u64]);
            self.words([speed, impulse, fraction].map(f64::to_bits));
        }
    }

    pub(crate) fn answer(&mut self, answer: &Answer) {
        match answer {
            Answer::Done => {}
            Answer::Spawned(body) => self.words([body.get()]),
            Answer::Resized(room) => self.words([u64::from(*room)]),
            Answer::Hit(hit) => self.hits(hit.as_slice()),
            Answer::Hits(hits) => self.hits(hits),
            Answer::Bodies(bodies) => self.words(bodies.iter().map(|body| body.get())),
            Answer::Nearby(all) => {
                self.words(all.iter().flat_map(|it| [it.body.get(), it.distance.to_bits()]))
            }
            other => unimplemented!("a digest of {other:?}"),
        }
    }

    fn hits(&mut self, hits: &[Hit]) {
        for hit in hits {
            self.words([hit.body.get(), hit.side as u64, hit.fraction.to_bits()]);
        }
    }

    fn words(&mut self, words: impl IntoIterator<Item = u64>) {
        words.into_iter().for_each(|word| self.bytes(&word.to_le_bytes()));
    }
}
