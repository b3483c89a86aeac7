//! Deleting the rooms that their rules have ended, or that have stood empty.

use std::time::Duration;

use jostle_protocol::Close;
use tokio::time::sleep;

use crate::base::disconnect::Disconnect;
use crate::base::sync::lock;
use crate::lobby::Lobby;

const PERIOD: Duration = Duration::from_millis(250);
/// After the disk has refused, which it logs each time.
const RETRY: Duration = Duration::from_secs(5);

/// It never returns.
pub(crate) async fn reap(lobby: &Lobby) {
    loop {
        let mut wait = PERIOD;
        for room in lobby.rooms() {
            let ending = lock(&room.shared.door).ending(room.shared.settings.end_when_empty);
            if let Some(reason) = ending {
                // The tick that has asked for it may have yet to post its messages, and no update has had its last data.
                tokio::time::timeout(PERIOD, room.ask(|world, state| state.publish(world))).await.ok();
                if lobby.delete(&room, Disconnect::new(Close::NoRoom, reason)).await.is_err() {
                    wait = RETRY;
                }
            }
        }
        sleep(wait).await;
    }
}
