use jostle::{BodyId, BodyRef, DVec2, Filter, World};
use jostle_games::horde::{Breed, Door, Horde, Input, SIZE, Thing};

const IDLE: Input = Input { walk: DVec2::ZERO, shoot: false, aim: None, blast: false, slam: false };
const SHOOT: Input = Input { shoot: true, ..IDLE };
const BLAST: Input = Input { blast: true, ..IDLE };
const SLAM: Input = Input { slam: true, ..IDLE };

/// Half the size of the hall in which the player starts, to the middle of its walls.
const HALF_HALL: DVec2 = DVec2::new(320.0, 192.0);
const NORTH_DOOR: DVec2 = DVec2::new(976.0, 400.0);

fn start(enemies: usize) -> Horde {
    Horde::new(enemies, World::builder().threads(1)).unwrap()
}

/// A game in which the enemies have had time to reach the player.
fn besieged(enemies: usize) -> Horde {
    let mut game = start(enemies);
    hold(&mut game, IDLE, 1200);
    game
}

fn hold(game: &mut Horde, input: Input, ticks: u32) {
    (0..ticks).for_each(|_| game.tick(input).unwrap());
}

fn walk_to(game: &mut Horde, goal: DVec2) {
    for _ in 0..300 {
        if game.player().center().distance(goal) < 3.0 {
            return;
        }
        game.tick(Input { walk: goal - game.player().center(), ..IDLE }).unwrap();
    }
    panic!("stuck at {} on the way to {goal}", game.player().center());
}

fn all(game: &Horde, is_wanted: impl Fn(Thing) -> bool) -> impl Iterator<Item = BodyRef<'_>> {
    game.world().bodies().filter(move |body| is_wanted(Thing::of(body.user())))
}

fn enemies(game: &Horde) -> impl Iterator<Item = BodyRef<'_>> {
    all(game, |thing| matches!(thing, Thing::Enemy(..)))
}

fn enemies_within(game: &Horde, radius: f64) -> usize {
    enemies(game).filter(|body| body.center().distance(game.player().center()) < radius).count()
}

fn bullets(game: &Horde) -> usize {
    all(game, |thing| matches!(thing, Thing::Bullet(_))).count()
}

fn gems_on_the_floor(game: &Horde) -> u32 {
    all(game, |thing| thing == Thing::Gem).count() as u32
}

fn is_in_hall(body: BodyRef) -> bool {
    (body.center() - SIZE / 2.0).abs().cmplt(HALF_HALL).all()
}

fn north_door(game: &Horde) -> &Door {
    game.doors().iter().find(|door| door.center() == NORTH_DOOR).unwrap()
}

/// A game in which the player is just inside the north door, and enemies are pouring through it.
fn at_the_north_door() -> Horde {
    let mut game = start(5000);
    walk_to(&mut game, NORTH_DOOR + DVec2::new(0.0, 50.0));
    hold(&mut game, IDLE, 60);
    game
}

/// Those who are just outside the north door.
fn knocking(game: &Horde) -> Vec<BodyId> {
    let knocks = |body: &BodyRef| !is_in_hall(*body) && body.center().distance(NORTH_DOOR) < 70.0;
    enemies(game).filter(knocks).map(BodyRef::id).collect()
}

#[test]
fn every_breed_finds_the_player_from_every_room_and_cannot_move_them() {
    let mut game = start(400);
    assert!(!enemies(&game).any(is_in_hall));
    for breed in [Breed::Runner, Breed::Walker, Breed::Brute] {
        assert!(all(&game, |thing| matches!(thing, Thing::Enemy(it, _) if it == breed)).count() > 0);
    }
    hold(&mut game, IDLE, 1500);
    assert_eq!(enemies_within(&game, 120.0), 400);
    assert_eq!(game.player().center(), SIZE / 2.0);
}

#[test]
fn the_horde_goes_round_a_shut_door_until_it_bursts() {
    let mut game = at_the_north_door();
    game.tick(SLAM).unwrap();
    assert!(north_door(&game).is_shut());
    let shut_out = knocking(&game);
    assert!(shut_out.len() > 10);

    hold(&mut game, IDLE, 240);
    let has_set_off = |&id: &BodyId| game.world().body(id).unwrap().center().distance(NORTH_DOOR) > 120.0;
    assert!(shut_out.iter().all(has_set_off));

    hold(&mut game, IDLE, 120);
    assert!(!north_door(&game).is_shut());
    assert_eq!(all(&game, |thing| thing == Thing::Door).count(), 0);
    hold(&mut game, IDLE, 300);
    assert!(knocking(&game).len() > 10, "those who had not got far turn back");
}

#[test]
fn a_door_out_of_reach_stays_open() {
    let mut game = start(0);
    game.tick(SLAM).unwrap();
    assert!(!game.doors().iter().any(Door::is_shut));
}

#[test]
fn nobody_is_left_in_a_wall_or_a_slammed_door() {
    let mut game = at_the_north_door();
    let door = north_door(&game);
    let in_doorway = game.world().overlap(door.center() - door.size() / 2.0, door.size(), Filter::default());
    assert!(in_doorway.unwrap().len() > 10);

    for tick in 0..60 {
        game.tick(Input { blast: tick == 20, ..SLAM }).unwrap();
        for wall in all(&game, |thing| matches!(thing, Thing::Wall | Thing::Door)) {
            let inside = game.world().overlap(wall.min(), wall.size(), Filter::default()).unwrap();
            assert_eq!(inside, [wall.id()], "tick {tick}");
        }
    }
}

#[test]
fn the_player_wades_out_of_a_crowd() {
    let mut game = besieged(400);
    assert_eq!(game.player().touching().iter().count(), 4);
    walk_to(&mut game, SIZE / 2.0 + DVec2::new(250.0, 0.0));
    assert!(enemies_within(&game, 40.0) < 20);
}

#[test]
fn bullets_end_at_a_wall() {
    let mut game = start(0);
    game.tick(Input { aim: Some(SIZE / 2.0 + DVec2::new(-1.0, 1.0)), ..SHOOT }).unwrap();
    hold(&mut game, IDLE, 5);
    assert_eq!(bullets(&game), 5);
    hold(&mut game, IDLE, 25);
    assert_eq!(bullets(&game), 0);
}

#[test]
fn the_gun_aims_itself_and_the_dead_are_replaced() {
    let mut game = start(20);
    game.tick(SHOOT).unwrap();
    assert_eq!(bullets(&game), 0, "nobody is in range yet");
    for _ in 0..900 {
        game.tick(SHOOT).unwrap();
        assert_eq!(enemies_within(&game, 30.0), 0);
    }
    assert!(game.score().kills > 15);
    assert_eq!(enemies(&game).count(), 20);
}

#[test]
fn a_blast_clears_the_ground_for_a_while() {
    // So many that the crowd is wider than the blast is deadly.
    let mut game = besieged(900);
    let small_within = |game: &Horde, radius| {
        let small = all(game, |thing| matches!(thing, Thing::Enemy(Breed::Runner | Breed::Walker, _)));
        small.filter(|body| body.center().distance(game.player().center()) < radius).count()
    };
    let before = small_within(&game, 110.0);
    hold(&mut game, BLAST, 20);
    assert_eq!(small_within(&game, 110.0), 0);
    assert!((200..before as u32 - 50).contains(&game.score().kills), "some die, and some are thrown");
    hold(&mut game, IDLE, 180);
    assert!(small_within(&game, 110.0) >= before - game.score().kills as usize, "the thrown come back");
}

#[test]
fn a_shut_door_shelters_from_a_blast() {
    let mut game = at_the_north_door();
    game.tick(SLAM).unwrap();
    let sheltered = knocking(&game);
    game.tick(BLAST).unwrap();
    assert!(game.score().kills > 0 && sheltered.len() > 20);
    assert!(sheltered.iter().all(|&id| game.world().body(id).unwrap().velocity().length() < 120.0));
}

#[test]
fn gems_fly_to_the_player_and_bites_take_them_away() {
    let mut game = besieged(200);
    game.tick(BLAST).unwrap();
    let dropped = gems_on_the_floor(&game);
    assert_eq!((dropped, game.score().gems), (game.score().kills / 12, 0));

    hold(&mut game, IDLE, 18);
    assert!(game.score().gems > dropped / 2);
    assert_eq!(game.score().gems + gems_on_the_floor(&game), dropped);

    hold(&mut game, IDLE, 900);
    assert_eq!((game.score().gems, gems_on_the_floor(&game)), (0, 0));
}

#[test]
fn plays_the_same_on_one_thread_and_two() {
    // Enough bodies for the step to be shared out.
    let mut games = [1, 2].map(|threads| Horde::new(5000, World::builder().threads(threads)).unwrap());
    for tick in 0..150 {
        let walk = if tick < 50 { DVec2::new(-1.0, -2.0) } else { DVec2::ZERO };
        let input = Input { walk, slam: tick == 100, blast: tick == 110, ..SHOOT };
        games.iter_mut().for_each(|game| game.tick(input).unwrap());
        assert_eq!(games[0].world().hash(), games[1].world().hash(), "tick {tick}");
    }
    assert!(games[0].score().kills > 0 && north_door(&games[0]).is_shut());
}
