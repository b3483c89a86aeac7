//! Plays ten seconds of the game, and prints where each peer ended up.

use jostle_rollback::{Error, play};

const FRAMES: usize = 600;

fn main() -> Result<(), Error> {
    for (player, peer) in play(FRAMES, 1)?.iter().enumerate() {
        let (rollbacks, hash) = (peer.rollbacks(), peer.confirmed_hashes()[FRAMES - 1]);
        println!("player {player}: {rollbacks} rollbacks, hash {hash:016x} after {FRAMES} frames");
    }
    Ok(())
}
