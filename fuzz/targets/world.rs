//! Any calls on a world keep its promises.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| jostle_fuzz::calls::play(bytes));
