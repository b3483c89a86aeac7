//! Any message is read or refused, by a client and by a server.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| jostle_fuzz::wire::play(bytes));
