//! The peers against a game that never had to guess.

use jostle_rollback::{Game, bot, play};

const FRAMES: usize = 600;

#[test]
fn peers_roll_back_and_agree_on_every_frame() {
    let mut game = Game::new().unwrap();
    let advance = |frame| {
        game.advance([bot(0, frame), bot(1, frame)]).unwrap();
        game.world.hash()
    };
    let truth: Vec<_> = (0..FRAMES as u64).map(advance).collect();

    for seed in 0..4 {
        for peer in play(FRAMES, seed).unwrap() {
            assert!(peer.rollbacks() >= 20, "only {} rollbacks", peer.rollbacks());
            assert_eq!(peer.confirmed_hashes()[..FRAMES], truth, "seed {seed}");
        }
    }
}
