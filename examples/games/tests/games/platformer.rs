use jostle::{BodyRef, Side, World};
use jostle_games::platformer::{Input, Platformer, QUARRY, Thing};

const IDLE: Input = Input { run: 0.0, jump: false, crouch: false };
const LEFT: Input = Input { run: -1.0, ..IDLE };
const RIGHT: Input = Input { run: 1.0, ..IDLE };
const CRAWL: Input = Input { crouch: true, ..RIGHT };
const DROP: Input = Input { jump: true, crouch: true, ..IDLE };

/// The heights of the map's three floors.
const GROUND: f64 = 384.0;
const MIDDLE: f64 = 256.0;
const TOP: f64 = 128.0;

/// Plays with the buttons alone, and keeps the hash of each tick.
struct Player {
    game: Platformer,
    hashes: Vec<u64>,
}

impl Player {
    fn with_threads(threads: usize) -> Self {
        Self {
            game: Platformer::load(QUARRY, World::builder().threads(threads)).unwrap(),
            hashes: Vec::new(),
        }
    }

    fn new() -> Self {
        Self::with_threads(1)
    }

    fn x(&self) -> f64 {
        self.game.hero().center().x
    }

    fn feet(&self) -> f64 {
        self.game.hero().max().y
    }

    fn all(&self, thing: Thing) -> Vec<BodyRef<'_>> {
        self.game.world().bodies().filter(|body| Thing::of(body.user()) == thing).collect()
    }

    fn stands_on(&self, thing: Thing) -> bool {
        let contacts = self.game.hero().contacts();
        contacts.iter().any(|contact| contact.side == Side::PosY && Thing::of(contact.other_user) == thing)
    }

    fn hold(&mut self, input: Input, ticks: u32) {
        for _ in 0..ticks {
            self.game.tick(input).unwrap();
            self.hashes.push(self.game.world().hash());
        }
    }

    #[track_caller]
    fn until(&mut self, input: Input, done: impl Fn(&Self) -> bool) {
        let deadline = self.hashes.len() + 900;
        while !done(self) {
            assert!(self.hashes.len() < deadline, "stuck at {:?}", self.game.hero());
            self.hold(input, 1);
        }
    }

    #[track_caller]
    fn run_to(&mut self, x: f64) {
        let run = (x - self.x()).signum();
        self.until(Input { run, ..IDLE }, |player| (player.x() - x) * run >= 0.0);
    }

    #[track_caller]
    fn jump(&mut self, input: Input) {
        self.hold(Input { jump: true, ..input }, 20);
        self.until(input, |player| player.game.hero().is_grounded());
    }

    fn stop(&mut self) {
        self.hold(IDLE, 10);
    }

    // The legs of the way through the map, each of which starts where the one before it ends.

    fn reach_the_conveyor(&mut self) {
        self.run_to(262.0);
        self.until(CRAWL, |player| player.x() > 345.0);
        self.run_to(360.0);
        self.jump(RIGHT);
        self.run_to(520.0);
    }

    fn pass_the_crusher(&mut self) {
        let crusher = |player: &Self| player.all(Thing::Crusher)[0].max().y;
        self.until(IDLE, |player| crusher(player) == GROUND);
        self.run_to(550.0);
        self.until(RIGHT, |player| player.x() > 690.0);
        self.stop();
    }

    fn board_the_lift(&mut self) {
        let lift = |player: &Self| player.all(Thing::Lift)[0].min().y;
        self.until(IDLE, |player| lift(player) < GROUND);
        self.until(IDLE, |player| lift(player) == GROUND);
        self.run_to(724.0);
        self.stop();
    }

    fn board_the_ferry(&mut self) {
        let ferry = |player: &Self| player.all(Thing::Lift)[1].max().x;
        self.until(IDLE, |player| player.feet() == MIDDLE);
        self.run_to(545.0);
        self.until(IDLE, |player| ferry(player) < 528.0);
        self.until(IDLE, |player| ferry(player) == 528.0);
        self.run_to(508.0);
        self.stop();
    }

    fn climb_the_ledges(&mut self) {
        self.until(IDLE, |player| player.all(Thing::Lift)[1].min().x == 352.0);
        self.run_to(305.0);
        self.jump(LEFT);
        self.run_to(60.0);
        self.stop();
        self.jump(IDLE);
        self.jump(IDLE);
        self.run_to(75.0);
        self.jump(RIGHT);
    }

    fn reach_the_top(&mut self) {
        self.reach_the_conveyor();
        self.pass_the_crusher();
        self.board_the_lift();
        self.board_the_ferry();
        self.climb_the_ledges();
        assert_eq!((self.feet(), self.game.deaths()), (TOP, 0));
    }
}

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
    player.reach_the_conveyor();
    player.pass_the_crusher();
    player.board_the_lift();
    player.board_the_ferry();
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
