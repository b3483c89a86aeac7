use jostle::{Body, Error, FileKind, Flaw, Replay, World};
use xxhash_rust::xxh3::xxh3_64;

use crate::random::{self, edit, for_seeds, play};

pub(crate) const HEADER: usize = 20;

/// Gives an altered file the right length and checksum.
pub(crate) fn reseal(file: &mut [u8]) {
    let (covered, checksum) = file.split_at_mut(file.len() - 8);
    let length = (covered.len() - HEADER) as u64;
    covered[HEADER - 8..HEADER].copy_from_slice(&length.to_le_bytes());
    checksum.copy_from_slice(&xxh3_64(covered).to_le_bytes());
}

/// A snapshot and a recording.
fn files(seed: u64) -> [Vec<u8>; 2] {
    let mut world = random::world(seed, World::builder());
    world.start_recording();
    play(&mut world, seed, 12);
    edit(&mut world, seed + 1);
    [world.snapshot(), world.take_recording().unwrap()]
}

fn open(kind: FileKind, file: &[u8]) -> Result<World, Error> {
    if kind == FileKind::Snapshot { World::from_snapshot(file) } else { Replay::new(file)?.finish() }
}

fn flaw(kind: FileKind, file: &[u8]) -> Flaw {
    match open(kind, file) {
        Err(Error::BadFile { flaw, .. }) => flaw,
        other => panic!("{other:?}"),
    }
}

#[test]
fn every_cut_and_every_changed_byte_is_refused_with_the_cause() {
    for file in files(1) {
        let kind = FileKind::of(&file).unwrap();
        for at in 0..file.len() {
            assert!(matches!(flaw(kind, &file[..at]), Flaw::Truncated { .. }));
            let mut changed = file.clone();
            changed[at] ^= 0x10;
            match (at, flaw(kind, &changed)) {
                (0..8, Flaw::Foreign) | (8..12, Flaw::Newer { .. }) => {}
                (12..HEADER, Flaw::Truncated { .. }) | (12.., Flaw::Damaged) => {}
                other => panic!("{other:?}"),
            }
        }
        flaw(kind, &[&file[..], b"more"].concat());
    }
}

#[test]
fn a_false_length_allocates_nothing() {
    let empty = World::builder().build().unwrap().snapshot();
    // It ends in six empty lists and the checksum.
    for list in empty.len() - 14..empty.len() - 8 {
        let mut file = empty.clone();
        file.splice(list..=list, [0xff, 0xff, 0xff, 0x7f]);
        reseal(&mut file);
        let heap = allocation_counter::measure(|| {
            assert_eq!(
                flaw(FileKind::Snapshot, &file),
                Flaw::Invalid("a list is longer than the file".into())
            );
        });
        assert!(heap.bytes_total < 4000, "{heap:?}");
    }
}

#[test]
fn a_number_of_65_bits_is_refused() {
    let mut world = World::builder().build().unwrap();
    world.spawn(Body::fixed([0, 0], [1, 1]).user(u64::MAX)).unwrap();
    let mut file = world.snapshot();
    let user = file.windows(9).position(|bytes| bytes == [0xff; 9]).unwrap();
    file[user + 9] = 3;
    reseal(&mut file);
    assert_eq!(flaw(FileKind::Snapshot, &file), Flaw::Invalid("a number has over 64 bits".into()));
}

#[test]
fn an_event_that_no_step_gives_is_refused() {
    let mut world = World::builder().build().unwrap();
    world.spawn(Body::fixed([0, 0], [1, 1])).unwrap();
    world.spawn(Body::dynamic([1, 0], [1, 1]).events()).unwrap();
    world.step();
    let snapshot = world.snapshot();
    let altered = |from_end: usize, bytes: &[u8]| {
        let (mut file, at) = (snapshot.clone(), snapshot.len() - 8 - from_end);
        file.splice(at..=at, bytes.iter().copied());
        reseal(&mut file);
        flaw(FileKind::Snapshot, &file)
    };
    // Its one event comes last. That has a byte for each value, and ends in its three floats.
    let (nan, infinity) = ([0xff, 0xf0, 0x03], [0xff, 0xe0, 0x03]);
    for (float, bytes) in [(1, nan), (2, infinity), (3, nan)] {
        assert_eq!(altered(float, &bytes), Flaw::Invalid("an event has a number that is not finite".into()));
    }
    assert_eq!(altered(10, &[3]), Flaw::Invalid("an event is of a body that never was".into()));
}

#[test]
fn nothing_under_a_good_checksum_makes_a_world_panic() {
    let mut accepted = 0;
    for_seeds(20, |seed, rng| {
        for file in files(seed) {
            for _ in 0..100 {
                let mut altered = file.clone();
                for _ in 0..rng.u8(1..3) {
                    let at = rng.usize(HEADER..altered.len() - 8);
                    match rng.u8(..4) {
                        0 => drop(altered.splice(at..at, vec![rng.u8(0x80..); rng.usize(1..9)])),
                        1 => altered[at] = rng.u8(..3),
                        _ => altered[at] ^= 1 << rng.u8(..7),
                    }
                }
                reseal(&mut altered);
                if let Ok(mut world) = open(FileKind::of(&file).unwrap(), &altered) {
                    play(&mut world, seed, 5);
                    assert_eq!(World::from_snapshot(&world.snapshot()).unwrap().hash(), world.hash());
                    accepted += 1;
                }
            }
        }
    });
    assert!(accepted > 200, "only {accepted} got as far as a step");
}

#[test]
fn an_overlap_that_a_file_does_not_own_up_to_is_undone() {
    let snapshot = |x: f64| {
        let mut world = World::builder().build().unwrap();
        world.spawn(Body::fixed([0, 0], [4, 4])).unwrap();
        world.spawn(Body::dynamic([x, 0.0], [1, 1])).unwrap();
        world.step();
        world.snapshot()
    };
    let mut file = snapshot(4.0);
    // The two differ first in the lowest bits of x, which go from 0 to 1; three bytes on are its highest.
    let x = file.iter().zip(snapshot(4.000001)).position(|(a, b)| *a != b).unwrap();
    file[x + 3] -= 1;
    reseal(&mut file);

    let mut world = World::from_snapshot(&file).unwrap();
    let is_inside = |world: &World| world.overlap([0, 0], [4, 4], Default::default()).unwrap().len() == 2;
    assert!(is_inside(&world));
    world.step();
    assert!(!is_inside(&world));
}
