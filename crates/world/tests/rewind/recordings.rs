use jostle::{Body, Error, Replay, STEP_VERSION, Side, Tick, World};

use crate::damage::{HEADER, reseal};
use crate::random::{self, assert_alike, edit, for_seeds, play};

#[test]
fn replays_through_edits_rollbacks_and_parts() {
    for_seeds(40, |seed, rng| {
        let mut world = random::world(seed, World::builder());
        play(&mut world, seed, rng.u32(..40));
        let (mut checkpoint, mut file, mut hashes) = (world.checkpoint(), Vec::new(), Vec::new());
        world.start_recording();
        for course in 0..100 {
            play(&mut world, seed + course * 2, 1);
            hashes.push(world.hash());
            match rng.u8(..30) {
                0 => world.checkpoint_into(&mut checkpoint),
                1 => world.restore(&checkpoint),
                2 => file.extend(world.flush_recording().unwrap()),
                _ => {}
            }
        }
        edit(&mut world, 1);
        file.extend(world.take_recording().unwrap());
        assert!(!world.is_recording());

        let mut replay = World::builder().sleep(rng.bool()).replay(&file).unwrap();
        for hash in hashes {
            assert_eq!((replay.step(), replay.world().hash()), (Ok(true), hash));
        }
        assert_eq!((replay.step(), replay.has_ended()), (Ok(false), true));
        assert_alike(replay.world(), &world);
    });
}

#[test]
fn misses_no_edit_made_by_a_method() -> Result<(), Error> {
    let mut world = World::builder().build()?;
    world.start_recording();
    world.set_gravity([0, -10])?;
    let ledge = world.spawn(Body::fixed([-5, -1], [10, 1]).one_way(Side::PosY))?;
    let lift = world.spawn(Body::kinematic([20, 0], [1, 1]))?;
    let hero = world.spawn(Body::dynamic([0, 0], [1, 1]))?;
    assert!(world.drop_through(hero)?);
    assert!(!world.drop_through(hero)?);
    world.set_velocity_x(hero, 2)?;
    world.set_velocity_y(hero, 3)?;
    world.impulse(hero, [1, 0])?;
    world.move_by(hero, [1, 0])?;
    world.resize(hero, [2, 2], Side::NegY)?;
    world.set(hero, |body| body.mass = 4.0)?;
    world.move_to(lift, [21, 0])?;
    world.teleport(ledge, [-6, -9])?;
    assert!(world.set_velocity(ledge, [1, 1]).is_err());
    world.step();
    world.remove(lift)?;
    assert_alike(&Replay::new(&world.take_recording().unwrap())?.finish()?, &world);
    Ok(())
}

/// Ten ticks, each in a part of its own, with a new velocity before the seventh.
fn parts() -> Vec<Vec<u8>> {
    let mut world = World::builder().build().unwrap();
    let ball = world.spawn(Body::dynamic([0, 0], [1, 1])).unwrap();
    world.start_recording();
    let tick = |tick| {
        if tick == 7 {
            world.set_velocity(ball, [1, 0]).unwrap();
        }
        world.step();
        if tick == 10 { world.take_recording() } else { world.flush_recording() }.unwrap()
    };
    (1..=10).map(tick).collect()
}

/// The error that a replay ends in, and the tick that it had reached.
fn failure(file: &[u8]) -> (String, Tick) {
    let mut replay = Replay::new(file).unwrap();
    while replay.step() == Ok(true) {}
    (replay.step().unwrap_err().to_string(), replay.world().tick())
}

#[test]
fn names_the_first_tick_that_differs_and_a_step_that_has_changed() {
    let mut parts = parts();
    // After the step's version, the part's number, two tags, the id and a flag comes the speed.
    parts[6][HEADER + 6] ^= 1;
    reseal(&mut parts[6]);
    assert_eq!(failure(&parts.concat()), ("tick 7 differs from the recording".to_owned(), Tick(7)));

    for part in &mut parts {
        part[HEADER] = 99;
        reseal(part);
    }
    let message = format!("made with version 99 of the step; this is version {STEP_VERSION}");
    assert!(failure(&parts.concat()).0.ends_with(&message));
}

#[test]
fn plays_what_was_written_before_a_crash() {
    let parts = parts();
    let flushed = parts[..5].concat();
    let mut replay = Replay::new(&flushed).unwrap();
    while replay.step().unwrap() {}
    assert_eq!((replay.world().tick(), replay.has_ended()), (Tick(5), false));

    let (message, tick) = failure(&flushed[..flushed.len() - 3]);
    assert!(message.contains("truncated") && tick == Tick(4), "{message}");
}

#[test]
fn notices_a_missing_part() {
    let mut parts = parts();
    parts.remove(3);
    assert!(failure(&parts.concat()).0.contains("a part is missing"));
}

#[test]
fn a_lenient_replay_plays_to_the_end_and_keeps_its_ids() {
    let mut world = World::builder().bounds([-9, -9], [18, 18]).build().unwrap();
    let shooter = world.spawn(Body::dynamic([0, 0], [1, 1])).unwrap();
    world.start_recording();
    world.step();
    let start = world.flush_recording().unwrap();
    world.set_velocity_x(shooter, 2).unwrap();
    (0..9).for_each(|_| world.step());
    world.impulse(shooter, [1, 0]).unwrap();
    let shot = world.spawn(Body::dynamic([0, 5], [1, 1]).ignore(shooter)).unwrap();
    world.teleport(shot, [3, 3]).unwrap();
    world.step();
    let mut rest = world.take_recording().unwrap();
    // The speed becomes 512, so the shooter leaves the bounds.
    assert_eq!(rest[HEADER + 6..][..2], [0x40, 0]);
    rest.splice(HEADER + 6..HEADER + 7, [0xc0, 0x80, 0x02]);
    rest[HEADER - 8] += 2;
    reseal(&mut rest);

    let file = [start, rest].concat();
    let mut replay = Replay::new(&file).unwrap().lenient();
    while replay.step().unwrap() {}
    assert_eq!((replay.first_difference(), replay.has_ended()), (Some(Tick(2)), true));
    assert_eq!((replay.world().tick(), replay.world().contains(shooter)), (Tick(11), false));
    assert_eq!(replay.world().body(shot).unwrap().min(), [3.0, 3.0].into());
}
