//! Running the server's own step ahead of it, on the bodies near one player.

mod clock;
mod excerpt;
mod lifts;
mod ping;
mod predictor;
mod smoothing;
mod trail;

pub use excerpt::{Excerpt, ExcerptEncoder, Pilot};
pub use ping::Ping;
pub use predictor::Predictor;
pub use smoothing::Drawn;
