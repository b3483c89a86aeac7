//! Joins ggrs to jostle: save is a checkpoint, load is a restore, and the checksum is the world's hash.

use std::fmt;
use std::time::Duration;

use ggrs::{
    Config, DesyncDetection, GgrsEvent, GgrsRequest, P2PSession, PlayerType, PredictRepeatLast,
    SessionBuilder, SessionState,
};
use jostle::Checkpoint;

use crate::link::Socket;
use crate::{Error, Game, Input, bot};

struct Jostle;

impl Config for Jostle {
    type Input = Input;
    type InputPredictor = PredictRepeatLast;
    type State = Checkpoint;
    type Address = ();
}

/// One player's machine.
pub struct Peer {
    player: usize,
    session: P2PSession<Jostle>,
    game: Game,
    /// The hash after each frame, the guessed ones included.
    hashes: Vec<u64>,
    rollbacks: u32,
    /// The frames that it is to sit out, as it is ahead of the other peer.
    wait: u32,
}

impl Peer {
    pub(crate) fn new(player: usize, socket: Socket) -> Result<Self, Error> {
        let session = SessionBuilder::new()
            .add_player(PlayerType::Local, player)?
            .add_player(PlayerType::Remote(()), 1 - player)?
            .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
            // The link never fails, but a debugger or a busy machine may hold the process up.
            .with_disconnect_timeout(Duration::from_secs(3600))
            .start_p2p_session(socket)?;
        Ok(Self { player, session, game: Game::new()?, hashes: Vec::new(), rollbacks: 0, wait: 0 })
    }

    /// How often a wrong guess has sent it back.
    pub fn rollbacks(&self) -> u32 {
        self.rollbacks
    }

    /// The world's hash after each frame for which it has both players' real inputs.
    pub fn confirmed_hashes(&self) -> &[u64] {
        let confirmed = usize::try_from(self.session.confirmed_frame() + 1).unwrap_or(0);
        &self.hashes[..confirmed.min(self.hashes.len())]
    }

    pub(crate) fn update(&mut self) -> Result<(), Error> {
        if self.session.current_state() == SessionState::Synchronizing || self.wait > 0 {
            self.wait = self.wait.saturating_sub(1);
            self.session.poll_remote_clients();
            return Ok(());
        }
        self.session.add_local_input(self.player, bot(self.player, self.game.world.tick().0))?;
        for request in self.session.advance_frame()? {
            self.fulfil(request)?;
        }
        for event in self.session.events() {
            match event {
                GgrsEvent::WaitRecommendation { skip_frames } => self.wait = skip_frames,
                GgrsEvent::DesyncDetected { frame, .. } => {
                    return Err(format!("the peers parted at frame {frame}").into());
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn fulfil(&mut self, request: GgrsRequest<Jostle>) -> Result<(), Error> {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let world = &self.game.world;
                cell.save(frame, Some(world.checkpoint()), Some(world.hash().into()));
            }
            GgrsRequest::LoadGameState { cell, frame } => {
                self.game.world.restore(&*cell.data().ok_or("that frame was never saved")?);
                self.hashes.truncate(frame.try_into()?);
                self.rollbacks += 1;
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                self.game.advance([inputs[0].0, inputs[1].0])?;
                self.hashes.push(self.game.world.hash());
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Peer").field("player", &self.player).field("game", &self.game).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::Peer;

    #[test]
    fn a_peer_that_runs_ahead_sits_frames_out() {
        let [first, second] = crate::link::pair(1);
        let (mut quick, mut slow) = (Peer::new(0, first).unwrap(), Peer::new(1, second).unwrap());
        let has_waited = (0..5000).any(|frame| {
            let (is_waiting, tick) = (quick.wait > 0, quick.game.world.tick());
            quick.update().unwrap();
            if frame % 3 > 0 {
                slow.update().unwrap();
            }
            is_waiting && quick.game.world.tick() == tick
        });
        assert!(has_waited);
    }
}
