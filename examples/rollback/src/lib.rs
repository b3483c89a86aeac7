//! Two peers play one game over a link that delays and reorders packets. Each guesses the other's input, and
//! [`ggrs`] rolls its world back when the guess was wrong. `peer.rs` has all that joins ggrs to jostle.
//!
//! `cargo run -p jostle-rollback`

mod game;
mod link;
mod peer;

pub use game::{Game, Input, bot};
pub use peer::Peer;

/// Whatever went wrong, in jostle or in ggrs.
pub type Error = Box<dyn std::error::Error>;

/// Plays until both peers are sure of the first `frames` frames. `seed` decides the link's delays.
///
/// # Errors
/// If the world refuses an edit, or ggrs finds that the peers have parted.
pub fn play(frames: usize, seed: u64) -> Result<[Peer; 2], Error> {
    let [first, second] = link::pair(seed);
    let mut peers = [Peer::new(0, first)?, Peer::new(1, second)?];
    while peers.iter().any(|peer| peer.confirmed_hashes().len() < frames) {
        // A real game does this 60 times a second.
        for peer in &mut peers {
            peer.update()?;
        }
    }
    Ok(peers)
}
