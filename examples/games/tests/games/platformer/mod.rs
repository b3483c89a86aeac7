mod action;
mod player;

use jostle_games::platformer::{Input, Thing};

use player::{CRAWL, DROP, GROUND, IDLE, LEFT, MIDDLE, Player, RIGHT, TOP};

#[test]
fn collects_the_coins_that_it_runs_through() {
    let mut player = Player::new();
    let coins = player.game.coins_left();
    player.run_to(100.0);
    assert_eq!((player.game.coins_left(), player.all(Thing::Coin).len()), (coins - 2, coins - 2));
}

#[test]
fn runs_up_steps_without_jumping() {
    let mut player = Player::new();
    player.run_to(184.0);
    assert_eq!((player.feet(), player.game.hero().velocity().x), (GROUND - 24.0, 130.0));
}

#[test]
fn runs_down_a_slope_and_down_steps_without_leaving_the_ground() {
    let mut player = Player::new();
    player.run_to(184.0);
    for (run, x) in [(1.0, 264.0), (-1.0, 100.0)] {
        player.until(Input { run, ..IDLE }, |player| {
            assert!(player.game.hero().is_grounded());
            (player.x() - x) * run >= 0.0
        });
        assert_eq!(player.feet(), GROUND);
    }
}

#[test]
fn crosses_a_hill_at_full_speed_and_stands_still_on_its_side() {
    let mut player = Player::new();
    player.reach_the_conveyor();
    player.pass_the_crusher();
    player.board_the_lift();
    player.until(IDLE, |player| player.feet() == MIDDLE);
    player.run_to(690.0);
    let mut peak = MIDDLE;
    while player.x() > 565.0 {
        player.hold(LEFT, 1);
        assert!(player.game.hero().is_grounded() && player.game.hero().velocity().x == -130.0);
        peak = peak.min(player.feet());
    }
    assert_eq!((peak, player.feet()), (MIDDLE - 24.0, MIDDLE));

    player.run_to(590.0);
    player.stop();
    let place = player.game.hero().min();
    player.hold(IDLE, 60);
    assert!(player.feet() < MIDDLE && player.game.hero().min() == place);
}

#[test]
fn jumps_up_through_a_ledge_and_drops_back() {
    let mut player = Player::new();
    player.jump(IDLE);
    assert!(player.stands_on(Thing::Ledge));
    player.hold(DROP, 30);
    assert_eq!(player.feet(), GROUND);
}

#[test]
fn stays_crouched_until_the_tunnel_ends() {
    let mut player = Player::new();
    player.hold(RIGHT, 180);
    assert_eq!(player.game.hero().max().x, 272.0);
    player.hold(CRAWL, 20);
    player.stop();
    assert_eq!(player.game.hero().size().y, 14.0);
    player.run_to(350.0);
    assert_eq!(player.game.hero().size().y, 24.0);
}

#[test]
fn pushes_crates() {
    let mut player = Player::new();
    player.until(CRAWL, |player| player.x() > 420.0);
    assert_eq!(player.all(Thing::Crate)[0].min().x, player.game.hero().max().x);
}

#[test]
fn the_conveyor_carries_it_back() {
    let mut player = Player::new();
    player.reach_the_conveyor();
    player.stop();
    let from = player.x();
    player.hold(IDLE, 20);
    assert!((player.x() - (from - 15.0)).abs() < 1e-9);
}

#[test]
fn is_crushed_and_starts_again() {
    let mut player = Player::new();
    let start = player.game.hero().min();
    player.reach_the_conveyor();
    // Just fast enough to stay under the crusher, against the conveyor.
    player.run_to(584.0);
    player.until(Input { run: 45.0 / 130.0, ..IDLE }, |player| player.game.deaths() == 1);
    player.stop();
    assert_eq!((player.game.hero().min(), player.game.deaths()), (start, 1));
}

#[test]
fn rides_the_lift_up_and_down_without_leaving_it() {
    let mut player = Player::new();
    player.reach_the_conveyor();
    player.pass_the_crusher();
    player.board_the_lift();
    for floor in [MIDDLE, GROUND] {
        player.until(IDLE, |player| {
            assert!(player.stands_on(Thing::Lift));
            player.feet() == floor
        });
    }
}

#[test]
fn a_jump_keeps_up_with_the_ferry() {
    let mut player = Player::new();
    player.reach_the_ferry();
    player.until(IDLE, |player| player.game.hero().carrier_velocity().x < -75.0);
    let from = player.x();
    player.jump(IDLE);
    assert!(player.stands_on(Thing::Lift) && player.x() < from - 40.0);
}

#[test]
fn breaks_only_the_brick_that_its_head_hits() {
    let mut player = Player::new();
    player.reach_the_top();
    let bricks = player.all(Thing::Brick).len();
    player.run_to(211.0);
    player.stop();
    player.jump(IDLE);
    assert_eq!(player.all(Thing::Brick).len(), bricks - 1);
}

#[test]
fn drops_into_the_vault_and_gets_out_again() {
    let mut player = Player::new();
    player.reach_the_top();
    for edge in [325.0, 405.0, 495.0] {
        player.run_to(edge);
        player.jump(RIGHT);
    }
    player.run_to(680.0);
    player.stop();
    player.hold(DROP, 30);
    assert_eq!(player.feet(), TOP + 48.0);
    player.stop();
    player.jump(IDLE);
    assert_eq!(player.feet(), TOP);
}

#[test]
fn plays_the_same_on_one_thread_and_two() {
    let [one, two] = [1, 2].map(|threads| {
        let mut player = Player::with_threads(threads);
        player.reach_the_top();
        player.hashes
    });
    assert_eq!(one, two);
}
