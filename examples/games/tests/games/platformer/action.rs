//! The bumper, thrown crates and the beetle.

use jostle::{BodyId, BodyRef, DVec2, Kind};
use jostle_games::platformer::{Input, Thing};

use super::player::{GRAB, IDLE, LEFT, MIDDLE, Player, RIGHT, TOP};

impl Player {
    fn body(&self, id: BodyId) -> BodyRef<'_> {
        self.game.world().body(id).unwrap()
    }

    fn is_frozen(&self, id: BodyId) -> bool {
        self.body(id).to_body().time_scale == 0.0
    }

    /// Walks up to a crate, and picks it up.
    fn pick_up(&mut self, towards: Input) -> BodyId {
        self.until(Input { run: towards.run / 4.0, ..IDLE }, |player| {
            let contacts = player.game.hero().contacts();
            contacts.iter().any(|contact| Thing::of(contact.other_user) == Thing::Crate)
        });
        self.hold(GRAB, 1);
        self.stop();
        self.all(Thing::Crate).iter().find(|body| body.to_body().kind == Kind::Kinematic).unwrap().id()
    }

    fn holds_overhead(&self, id: BodyId) -> bool {
        let (held, hero) = (self.body(id), self.game.hero());
        (held.max().y, held.center().x) == (hero.min().y, hero.center().x)
    }

    /// Holds two bodies to their places through a hit-stop, and returns how many ticks it lasts.
    fn sit_out_the_pause(&mut self, pair: [BodyId; 2]) -> u32 {
        let places = |player: &Self| pair.map(|id| player.body(id).min());
        let (before, mut ticks) = (places(self), 0);
        loop {
            self.hold(IDLE, 1);
            if !pair.iter().all(|&id| self.is_frozen(id)) {
                return ticks;
            }
            assert_eq!(places(self), before);
            ticks += 1;
        }
    }
}

#[test]
fn the_bumper_throws_it_higher_each_time() {
    let mut player = Player::new();
    player.reach_the_conveyor();
    player.run_to(515.0);
    player.hold(Input { jump: true, ..LEFT }, 1);
    player.until(Input { jump: true, ..LEFT }, |player| player.x() < 484.0);
    player.until(Input { jump: true, ..RIGHT }, |player| player.game.hero().velocity().x >= 0.0);
    let peaks = [(); 4].map(|()| {
        player.until(IDLE, |player| player.game.hero().velocity().y < 0.0);
        player.until(IDLE, |player| player.game.hero().velocity().y >= 0.0);
        player.feet()
    });
    assert!(peaks.is_sorted_by(|a, b| a > b) && peaks[3] < MIDDLE, "{peaks:?}");
}

#[test]
fn a_held_crate_stays_overhead_through_a_run_and_a_jump() {
    let mut player = Player::new();
    player.pass_the_tunnel();
    let held = player.pick_up(RIGHT);
    for input in [LEFT, Input { jump: true, ..LEFT }, Input { crouch: true, ..RIGHT }] {
        for _ in 0..20 {
            player.hold(input, 1);
            assert!(player.holds_overhead(held));
        }
    }
}

#[test]
fn a_thrown_crate_flies_ahead_and_comes_to_rest() {
    let mut player = Player::new();
    player.reach_the_ferry();
    player.leave_the_ferry();
    let held = player.pick_up(LEFT);
    player.hold(RIGHT, 1);
    player.stop();
    player.hold(GRAB, 1);
    assert_eq!(player.body(held).velocity().x, 220.0);
    player.until(IDLE, |player| player.body(held).velocity() == DVec2::ZERO);
    assert!(player.body(held).min().x > player.x() + 60.0);
}

#[test]
fn a_crate_thrown_from_the_ferry_has_its_speed_too() {
    let mut player = Player::new();
    player.reach_the_ferry();
    player.leave_the_ferry();
    let held = player.pick_up(LEFT);
    let ferry = |player: &Player| player.all(Thing::Lift)[1].min().x;
    player.run_to(335.0);
    player.until(IDLE, |player| ferry(player) > 352.0);
    player.until(IDLE, |player| ferry(player) == 352.0);
    player.run_to(370.0);
    player.until(IDLE, |player| player.game.hero().carrier_velocity().x > 75.0);
    player.hold(GRAB, 1);
    let expected = 220.0 + player.game.hero().carrier_velocity().x;
    assert!((player.body(held).velocity().x - expected).abs() < 1e-3, "{:?}", player.body(held));
}

#[test]
fn a_crate_that_is_let_go_deep_in_the_roof_breaks() {
    let mut player = Player::new();
    player.reach_the_ferry();
    player.leave_the_ferry();
    let held = player.pick_up(LEFT);
    player.jump(Input { run: -0.25, ..IDLE });
    player.stop();
    player.until(Input { jump: true, ..IDLE }, |player| player.game.hero().min().y == TOP + 32.0);
    player.hold(GRAB, 1);
    assert!(!player.game.world().contains(held));
}

#[test]
fn rides_the_beetle_there_and_back() {
    let mut player = Player::new();
    player.reach_the_beetle();
    player.until(LEFT, |player| player.x() < player.beetle().center().x + 48.0);
    player.jump(LEFT);
    player.stop();
    let seat = |player: &Player| player.game.hero().aabb().min - player.beetle().aabb().min;
    let taken = seat(&player);
    for x in [16.0, 150.0] {
        player.until(IDLE, |player| {
            assert!(player.stands_on(Thing::Beetle) && seat(player) == taken);
            (player.beetle().min().x - x).abs() < 0.5
        });
    }
}

#[test]
fn a_bite_stops_both_and_then_throws_the_hero_back() {
    let mut player = Player::new();
    player.reach_the_beetle();
    let pair = [player.game.hero().id(), player.beetle().id()];
    player.until(LEFT, |player| player.is_frozen(pair[0]));
    let from = player.x();
    assert_eq!(player.sit_out_the_pause(pair), 8);
    player.until(IDLE, |player| player.game.hero().is_grounded());
    assert!(player.x() > from + 25.0);
}

#[test]
fn a_thrown_crate_stops_with_the_beetle_and_then_knocks_it_away() {
    let mut player = Player::new();
    player.reach_the_beetle();
    let pair = [player.pick_up(RIGHT), player.beetle().id()];
    player.hold(LEFT, 1);
    player.until(IDLE, |player| {
        player.beetle().velocity().x > 0.0 && player.beetle().max().x > player.x() - 95.0
    });
    player.hold(GRAB, 1);
    player.until(IDLE, |player| player.is_frozen(pair[0]));
    let from = player.beetle().min().x;
    assert_eq!(player.sit_out_the_pause(pair), 8);
    player.until(IDLE, |player| player.beetle().is_grounded());
    assert!(player.beetle().min().x < from - 30.0);
}

#[test]
fn random_buttons_never_stop_the_game_or_leave_the_map() {
    for seed in 0..4 {
        let (mut player, mut rng) = (Player::new(), fastrand::Rng::with_seed(seed));
        if seed % 2 == 0 {
            player.pass_the_tunnel()
        } else {
            player.reach_the_beetle()
        }
        for _ in 0..200 {
            let (run, crouch) = (f64::from(rng.i8(-1..=1)), rng.u8(..5) == 0);
            player.hold(Input { run, crouch, jump: rng.bool(), grab: rng.bool() }, rng.u32(1..25));
            assert!((16.0..752.0).contains(&player.x()) && (32.0..=400.0).contains(&player.feet()));
        }
    }
}
