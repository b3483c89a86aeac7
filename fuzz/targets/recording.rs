//! Any parts under good checksums play until they fail, and leave a world like any other.
#![no_main]

use jostle::Replay;
use jostle_fuzz::{envelope, future};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = Replay::new(bytes).map_err(|error| error.to_string());
    let file = envelope::recording(bytes);
    let Ok(mut replay) = Replay::new(&file) else { return };
    let last = std::iter::repeat_with(|| replay.step()).find(|stepped| *stepped != Ok(true));
    // Not by `==`, as an error may hold a NaN.
    assert_eq!(format!("{:?}", Some(replay.step())), format!("{last:?}"), "the end is final");
    future::check(replay.world().clone());
});
