//! Repairs the lengths and checksums of mutated files, or no mutation would get past them.

use xxhash_rust::xxh3::xxh3_64;

const SNAPSHOT: &[u8] = b"\x89JOSTLES";
const RECORDING: &[u8] = b"\x89JOSTLER";
const HEADER: usize = 20;
const CHECKSUM: usize = 8;

/// `bytes` as one whole envelope.
pub fn snapshot(bytes: &[u8]) -> Vec<u8> {
    let mut file = bytes.to_vec();
    seal(&mut file);
    file
}

/// `bytes` with each part ending where the next begins. The snapshots within keep their lengths.
pub fn recording(bytes: &[u8]) -> Vec<u8> {
    let mut file = bytes.to_vec();
    for start in places(bytes, SNAPSHOT) {
        if let Some(snapshot) = stated_length(&file[start..]).and_then(|all| file[start..].get_mut(..all)) {
            seal(snapshot);
        }
    }
    let mut end = file.len();
    for start in places(bytes, RECORDING) {
        seal(&mut file[start..end]);
        end = start;
    }
    file
}

/// The last first, so that what is nested is sealed before what holds it.
fn places(bytes: &[u8], magic: &[u8]) -> impl Iterator<Item = usize> {
    (0..bytes.len()).rev().filter(move |&at| bytes[at..].starts_with(magic))
}

fn stated_length(envelope: &[u8]) -> Option<usize> {
    let length = u64::from_le_bytes(*envelope.get(HEADER - 8..)?.first_chunk()?);
    usize::try_from(length).ok()?.checked_add(HEADER + CHECKSUM)
}

fn seal(envelope: &mut [u8]) {
    let Some(length) = envelope.len().checked_sub(HEADER + CHECKSUM) else { return };
    let (covered, checksum) = envelope.split_at_mut(HEADER + length);
    covered[HEADER - 8..HEADER].copy_from_slice(&(length as u64).to_le_bytes());
    checksum.copy_from_slice(&xxh3_64(covered).to_le_bytes());
}
