use jostle::{BodyRef, DVec2, World};
use jostle_games::horde::{Horde, Input, Thing};

fn start(chasers: usize) -> Horde {
    Horde::new(chasers, World::builder().threads(1)).unwrap()
}

fn hold(game: &mut Horde, input: Input, ticks: u32) {
    (0..ticks).for_each(|_| game.tick(input).unwrap());
}

fn all(game: &Horde, thing: Thing) -> impl Iterator<Item = BodyRef<'_>> {
    game.world().bodies().filter(move |body| Thing::of(body.user()) == thing)
}

fn chasers_within(game: &Horde, radius: f64) -> usize {
    all(game, Thing::Chaser).filter(|body| body.center().distance(game.player().center()) < radius).count()
}

fn shoot_right(game: &Horde) -> Input {
    Input { shoot: Some(game.player().center() + DVec2::X), ..Input::default() }
}

#[test]
fn the_horde_closes_in_and_cannot_move_the_player() {
    let mut game = start(600);
    let stand = game.player().min();
    assert_eq!(chasers_within(&game, 200.0), 0);
    for _ in 0..900 {
        game.tick(Input::default()).unwrap();
        assert_eq!(game.player().min(), stand);
    }
    assert!(chasers_within(&game, 100.0) > 300);
    assert_eq!(game.player().touching().iter().count(), 4);
}

#[test]
fn bullets_leave_their_shooter_and_end_at_the_wall() {
    let mut game = start(0);
    let shoot = shoot_right(&game);
    game.tick(shoot).unwrap();
    hold(&mut game, Input::default(), 10);
    assert_eq!(all(&game, Thing::Bullet).count(), 5);
    hold(&mut game, Input::default(), 60);
    assert_eq!(all(&game, Thing::Bullet).count(), 0);
}

#[test]
fn one_hit_knocks_back_and_two_kill() {
    let mut game = start(1);
    let aim = |game: &Horde, thing| Input {
        shoot: all(game, thing).next().map(BodyRef::center),
        ..Input::default()
    };
    hold(&mut game, Input::default(), 2000);
    assert_eq!(chasers_within(&game, 20.0), 1);

    // Only the middle bullet reaches a chaser that was thrown far enough.
    game.tick(Input { blast: true, ..Input::default() }).unwrap();
    hold(&mut game, Input::default(), 120);
    game.tick(aim(&game, Thing::Chaser)).unwrap();
    hold(&mut game, Input::default(), 30);
    let wounded = all(&game, Thing::Wounded).next().unwrap();
    assert!(wounded.velocity().dot(wounded.center() - game.player().center()) > 0.0);

    for _ in 0..60 {
        game.tick(aim(&game, Thing::Wounded)).unwrap();
    }
    assert_eq!((game.kills(), all(&game, Thing::Chaser).count()), (1, 1));
}

#[test]
fn a_blast_clears_the_ground_for_a_while() {
    let mut game = start(600);
    hold(&mut game, Input::default(), 600);
    assert!(chasers_within(&game, 40.0) > 50);
    hold(&mut game, Input { blast: true, ..Input::default() }, 30);
    assert_eq!(chasers_within(&game, 40.0), 0);
    hold(&mut game, Input::default(), 600);
    assert!(chasers_within(&game, 40.0) > 50);
}

#[test]
fn plays_the_same_on_one_thread_and_two() {
    // Enough bodies for the step to be shared out.
    let mut games = [1, 2].map(|threads| Horde::new(5000, World::builder().threads(threads)).unwrap());
    for tick in 0..180 {
        let input = Input { walk: DVec2::X, blast: tick > 120, ..shoot_right(&games[0]) };
        games.iter_mut().for_each(|game| game.tick(input).unwrap());
        assert_eq!(games[0].world().hash(), games[1].world().hash(), "tick {tick}");
    }
    assert!(games[0].kills() > 0);
}
