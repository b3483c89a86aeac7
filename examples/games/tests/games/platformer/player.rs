use jostle::{BodyRef, Side, World};
use jostle_games::platformer::{Input, Platformer, QUARRY, Thing};

pub(super) const IDLE: Input = Input { run: 0.0, jump: false, crouch: false, grab: false };
pub(super) const LEFT: Input = Input { run: -1.0, ..IDLE };
pub(super) const RIGHT: Input = Input { run: 1.0, ..IDLE };
pub(super) const CRAWL: Input = Input { crouch: true, ..RIGHT };
pub(super) const DROP: Input = Input { jump: true, crouch: true, ..IDLE };
pub(super) const GRAB: Input = Input { grab: true, ..IDLE };

/// The heights of the map's three floors.
pub(super) const GROUND: f64 = 384.0;
pub(super) const MIDDLE: f64 = 256.0;
pub(super) const TOP: f64 = 128.0;

/// Plays with the buttons alone, and keeps the hash of each tick.
pub(super) struct Player {
    pub(super) game: Platformer,
    pub(super) hashes: Vec<u64>,
}

impl Player {
    pub(super) fn with_threads(threads: usize) -> Self {
        Self {
            game: Platformer::load(QUARRY, World::builder().threads(threads)).unwrap(),
            hashes: Vec::new(),
        }
    }

    pub(super) fn new() -> Self {
        Self::with_threads(1)
    }

    pub(super) fn x(&self) -> f64 {
        self.game.hero().center().x
    }

    pub(super) fn feet(&self) -> f64 {
        self.game.hero().max().y
    }

    pub(super) fn all(&self, thing: Thing) -> Vec<BodyRef<'_>> {
        self.game.world().bodies().filter(|body| Thing::of(body.user()) == thing).collect()
    }

    pub(super) fn beetle(&self) -> BodyRef<'_> {
        self.all(Thing::Beetle)[0]
    }

    pub(super) fn stands_on(&self, thing: Thing) -> bool {
        let contacts = self.game.hero().contacts();
        contacts.iter().any(|contact| contact.side == Side::PosY && Thing::of(contact.other_user) == thing)
    }

    pub(super) fn hold(&mut self, input: Input, ticks: u32) {
        for _ in 0..ticks {
            self.game.tick(input).unwrap();
            self.hashes.push(self.game.world().hash());
        }
    }

    #[track_caller]
    pub(super) fn until(&mut self, input: Input, done: impl Fn(&Self) -> bool) {
        let deadline = self.hashes.len() + 900;
        while !done(self) {
            assert!(self.hashes.len() < deadline, "stuck at {:?}", self.game.hero());
            self.hold(input, 1);
        }
    }

    #[track_caller]
    pub(super) fn run_to(&mut self, x: f64) {
        let run = (x - self.x()).signum();
        self.until(Input { run, ..IDLE }, |player| (player.x() - x) * run >= 0.0);
    }

    #[track_caller]
    pub(super) fn jump(&mut self, input: Input) {
        self.hold(Input { jump: true, ..input }, 20);
        self.until(input, |player| player.game.hero().is_grounded());
    }

    pub(super) fn stop(&mut self) {
        self.hold(IDLE, 10);
    }

    // The legs of the way through the map, each of which starts where the one before it ends.

    pub(super) fn pass_the_tunnel(&mut self) {
        self.run_to(262.0);
        self.until(CRAWL, |player| player.x() > 345.0);
        self.run_to(360.0);
    }

    pub(super) fn reach_the_conveyor(&mut self) {
        self.pass_the_tunnel();
        self.jump(RIGHT);
        self.run_to(520.0);
    }

    pub(super) fn pass_the_crusher(&mut self) {
        let crusher = |player: &Self| player.all(Thing::Crusher)[0].max().y;
        self.until(IDLE, |player| crusher(player) == GROUND);
        self.run_to(550.0);
        self.until(RIGHT, |player| player.x() > 690.0);
        self.stop();
    }

    pub(super) fn board_the_lift(&mut self) {
        let lift = |player: &Self| player.all(Thing::Lift)[0].min().y;
        self.until(IDLE, |player| lift(player) < GROUND);
        self.until(IDLE, |player| lift(player) == GROUND);
        self.run_to(724.0);
        self.stop();
    }

    pub(super) fn board_the_ferry(&mut self) {
        let ferry = |player: &Self| player.all(Thing::Lift)[1].max().x;
        self.until(IDLE, |player| player.feet() == MIDDLE);
        self.run_to(545.0);
        self.until(IDLE, |player| ferry(player) < 528.0);
        self.until(IDLE, |player| ferry(player) == 528.0);
        self.run_to(508.0);
        self.stop();
    }

    pub(super) fn leave_the_ferry(&mut self) {
        self.until(IDLE, |player| player.all(Thing::Lift)[1].min().x == 352.0);
        self.run_to(305.0);
    }

    /// Waits on the crates until the beetle has turned at them, and follows it.
    pub(super) fn get_behind_the_beetle(&mut self) {
        self.hold(Input { jump: true, ..LEFT }, 12);
        self.until(Input { jump: true, ..LEFT }, |player| player.x() < 274.0);
        self.until(RIGHT, |player| player.game.hero().velocity().x >= 0.0);
        self.until(IDLE, |player| player.game.hero().is_grounded());
        self.stop();
        self.until(IDLE, |player| player.beetle().velocity().x > 0.0);
        self.until(IDLE, |player| player.beetle().velocity().x < 0.0 && player.beetle().max().x < 150.0);
        self.until(LEFT, |player| player.feet() == MIDDLE);
    }

    pub(super) fn climb_the_ledges(&mut self) {
        self.until(LEFT, |player| player.x() < player.beetle().max().x + 20.0);
        self.jump(LEFT);
        self.run_to(60.0);
        self.stop();
        self.jump(IDLE);
        self.jump(IDLE);
        self.run_to(75.0);
        self.jump(RIGHT);
    }

    pub(super) fn reach_the_ferry(&mut self) {
        self.reach_the_conveyor();
        self.pass_the_crusher();
        self.board_the_lift();
        self.board_the_ferry();
    }

    pub(super) fn reach_the_beetle(&mut self) {
        self.reach_the_ferry();
        self.leave_the_ferry();
        self.get_behind_the_beetle();
    }

    pub(super) fn reach_the_top(&mut self) {
        self.reach_the_beetle();
        self.climb_the_ledges();
        assert_eq!((self.feet(), self.game.deaths()), (TOP, 0));
    }
}
