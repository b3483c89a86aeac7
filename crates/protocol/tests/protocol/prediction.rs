use std::collections::VecDeque;

use fastrand::Rng;
use jostle::{Body, BodyId, DVec2, Side, Slope, Tick, World};
use jostle_protocol::{
    DecodeError, Excerpt, ExcerptEncoder, Input, Movement, Pilot, Ping, Predictor, TimedInput,
};

const FRAME: f64 = 1.0 / 60.0;

/// One way of a connection, which keeps the order.
#[derive(Default)]
struct Line(VecDeque<(f64, Vec<u8>)>);

/// A server and a client, in made-up time.
struct Match {
    server: World,
    hero: BodyId,
    movement: Movement,
    held: Input,
    inputs: VecDeque<Input>,
    encoder: ExcerptEncoder,
    is_paused: bool,
    late_inputs: u32,
    lead: u8,
    predictor: Predictor,
    world: World,
    lines: [Line; 2],
    delay: f64,
    jitter: f64,
    now: f64,
    rng: Rng,
    own_rules: Option<fn(&mut World, &Pilot)>,
}

impl Match {
    fn new(delay: f64, seed: u64, bodies: impl IntoIterator<Item = Body>) -> Self {
        let mut server = World::builder().gravity([0, -30]).build().unwrap();
        let hero = server.spawn(Body::dynamic([0, 0], [1, 1])).unwrap();
        let frame = [([-16, -1], [32, 1]), ([-17, -1], [1, 40]), ([16, -1], [1, 40])];
        for body in frame.map(|(min, size)| Body::fixed(min, size)).into_iter().chain(bodies) {
            server.spawn(body).unwrap();
        }
        Self {
            movement: Movement::fitting(1.0, server.gravity()),
            server,
            hero,
            held: Input::default(),
            inputs: VecDeque::new(),
            encoder: ExcerptEncoder::default(),
            is_paused: false,
            late_inputs: 0,
            lead: 0,
            predictor: Predictor::new(60.0),
            world: World::default(),
            lines: Default::default(),
            delay,
            jitter: 0.01,
            // The client's clock has nothing to do with the server's.
            now: 1234.5,
            rng: Rng::with_seed(seed),
            own_rules: None,
        }
    }

    fn post(&mut self, line: usize, message: Vec<u8>) {
        let due = self.now + self.delay + self.jitter * (2.0 * self.rng.f64() - 1.0);
        self.lines[line].0.push_back((due, message));
    }

    fn steer(own_rules: Option<fn(&mut World, &Pilot)>, world: &mut World, pilot: &Pilot) {
        match own_rules {
            Some(rules) => rules(world, pilot),
            None => pilot.steer(world).unwrap(),
        }
    }

    fn serve(&mut self) {
        while let Some((at, message)) = self.lines[0].0.pop_front_if(|(at, _)| *at <= self.now) {
            if let Ok(ping) = Ping::decode(&message) {
                self.lead = ping.lead;
                let arrived = self.server.tick().0 as f64 + (1.0 - (self.now - at) / FRAME).max(0.0);
                self.post(1, ping.answer(arrived));
            } else {
                self.inputs.push_back(TimedInput::decode(&message).unwrap().input);
            }
        }
        if !self.is_paused {
            let tick = self.server.tick().next();
            let due = Vec::from_iter(std::iter::from_fn(|| self.inputs.pop_front_if(|it| it.tick <= tick)));
            self.late_inputs += due.iter().filter(|input| input.tick < tick).count() as u32;
            let mut pilot = Pilot::new(self.hero, self.held.clone(), Some(self.movement), true);
            pilot.controls = self.held.hold(&due);
            Self::steer(self.own_rules, &mut self.server, &pilot);
            self.server.step();
        }
        if self.is_paused || self.server.tick().0.is_multiple_of(3) {
            let mut excerpt = Excerpt::default();
            (excerpt.sequence, excerpt.is_paused) = (self.held.sequence, self.is_paused);
            excerpt.pilots = vec![Pilot::new(self.hero, self.held.clone(), Some(self.movement), true)];
            excerpt.snapshot = self.server.excerpt([-50, -50], [100, 100], 99, |_| true).unwrap();
            let message = self.encoder.encode(&excerpt).unwrap();
            self.post(1, message);
        }
    }

    /// Gives where the hero is drawn.
    fn frame(&mut self, controls: Option<Input>) -> Option<DVec2> {
        self.now += FRAME;
        self.serve();
        while let Some((_, message)) = self.lines[1].0.pop_front_if(|(at, _)| *at <= self.now) {
            assert_eq!(self.predictor.receive(&message), Ok(true));
        }
        controls.map(|controls| self.predictor.press(controls, Tick(0), self.now));
        while let Some(message) = self.predictor.poll_message(self.now) {
            self.post(0, message);
        }
        while let Some(pilots) = self.predictor.next_step(&mut self.world, self.now) {
            pilots.iter().for_each(|pilot| Self::steer(self.own_rules, &mut self.world, pilot));
        }
        self.predictor.drawn(&self.world).first().map(|drawn| drawn.min)
    }

    fn wait(&mut self, frames: u32) -> DVec2 {
        (0..frames).map(|_| self.frame(None)).last().flatten().unwrap()
    }

    /// Gives the updates that were predicted meanwhile, and those that were corrected.
    fn wander(&mut self, frames: u32, mut rules: impl FnMut(&mut World)) -> [u64; 2] {
        let counts = |it: &Predictor| [it.predicted_updates(), it.corrected_updates()];
        let before = counts(&self.predictor);
        for _ in 0..frames {
            let controls = keys(self.rng.i8(-1..=1) * 127, self.rng.u8(..4));
            let controls = (self.rng.u8(..10) == 0).then_some(controls);
            rules(&mut self.server);
            self.frame(controls);
        }
        [0, 1].map(|index| counts(&self.predictor)[index] - before[index])
    }
}

fn keys(x: i8, buttons: u8) -> Input {
    Input { direction: [x, 0], buttons, ..Input::default() }
}

fn level() -> Vec<Body> {
    vec![
        Body::fixed([6, 0], [4, 2]).slope(Slope::facing(Side::NegX, Side::PosY).unwrap()),
        Body::fixed([10, 0], [6, 2]),
        Body::fixed([-3.0, 2.0], [5.0, 0.25]).one_way(Side::PosY),
        Body::dynamic([-3, 0], [1, 1]).friction(0.5),
        Body::dynamic([3, 0], [1, 1]).friction(0.5),
        Body::kinematic([-9.0, 0.0], [4.0, 0.2]).velocity([0.0, 0.07]),
    ]
}

#[test]
fn slopes_ledges_lifts_and_crates_are_predicted_exactly() {
    for (seed, delay) in (0..).zip([0.01, 0.05, 0.05, 0.125, 0.3]) {
        let mut game = Match::new(delay, seed, level());
        game.wait(120);
        let [predicted, corrected] = game.wander(1200, |_| ());
        assert!(predicted > 390, "{predicted}");
        assert_eq!((corrected, game.late_inputs), (0, 0), "at {delay} s each way");
        assert!((f64::from(game.lead) - 2.0 * delay / FRAME - 5.0).abs() < 4.0, "{} at {delay}", game.lead);
    }
}

#[test]
fn so_is_a_game_s_own_movement() {
    let mut game = Match::new(0.05, 1, level());
    game.own_rules = Some(|world, pilot| {
        world.set_velocity_x(pilot.body, pilot.heard.heading().x * 11.0).unwrap();
        if pilot.controls.buttons & Input::JUMP != 0 {
            world.impulse(pilot.body, [0.0, 0.7]).unwrap();
        }
    });
    game.wait(120);
    assert_eq!(game.wander(600, |_| ())[1], 0);
}

#[test]
fn so_is_a_lift_that_is_sent_on_in_every_tick() {
    let mut game = Match::new(0.05, 1, [Body::kinematic([-16, -1], [32, 1])]);
    let lift = game.server.bodies().last().unwrap().id();
    let raise = |world: &mut World| world.move_to(lift, [-16.0, world.tick().0 as f64 / 64.0 - 1.0]).unwrap();
    game.wander(120, raise);
    assert_eq!(game.wander(600, raise)[1], 0);
    assert!(game.server.body(game.hero).unwrap().min().y > 10.0);
}

#[test]
fn a_key_shows_by_the_next_frame() {
    for delay in [0.05, 0.125] {
        let mut game = Match::new(delay, 1, []);
        let before = game.wait(120);
        game.frame(Some(keys(127, 0)));
        assert!(game.wait(1).x > before.x);
        assert_eq!(game.server.body(game.hero).unwrap().min(), before);
    }
}

#[test]
fn a_shove_is_glided_to_and_a_teleport_is_not() {
    for (distance, most_in_a_frame) in [(1.0, 0.1..0.3), (10.0, 10.0..10.1)] {
        let mut game = Match::new(0.05, 1, []);
        let start = game.wait(120);
        game.server.teleport(game.hero, [distance, 0.0]).unwrap();
        let places = Vec::from_iter([start.x].into_iter().chain((0..90).map(|_| game.wait(1).x)));
        let longest = places.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
        assert!(most_in_a_frame.contains(&longest), "{longest}");
        assert!((places[90] - distance).abs() < 1e-3);
        assert_eq!(game.predictor.corrected_updates(), 1);
    }
}

#[test]
fn the_lead_follows_the_delay_both_ways() {
    let mut game = Match::new(0.02, 1, level());
    game.wait(120);
    for (delay, leads) in [(0.12, 16..24), (0.02, 4..11)] {
        game.delay = delay;
        game.wander(900, |_| ());
        assert_eq!(game.wander(300, |_| ())[1], 0);
        assert!(leads.contains(&game.lead), "{}", game.lead);
    }
}

#[test]
fn a_paused_room_is_shown_as_it_is_and_prediction_starts_again_after() {
    let mut game = Match::new(0.05, 1, level());
    game.wander(200, |_| ());
    game.is_paused = true;
    assert!(game.wait(300).abs_diff_eq(game.server.body(game.hero).unwrap().min(), 1e-6));
    assert_eq!((game.world.tick(), game.predictor.lead()), (game.server.tick(), 0.0));
    game.is_paused = false;
    game.wait(120);
    let [predicted, corrected] = game.wander(300, |_| ());
    assert!(predicted > 90 && corrected == 0, "{corrected} of {predicted}");
}

#[test]
fn a_silent_server_is_outrun_by_a_second_at_most() {
    let mut game = Match::new(0.05, 1, []);
    game.wait(120);
    game.predictor.advance(&mut game.world, game.now + 1e9);
    assert!(game.world.tick().0 <= 180);
}

#[test]
fn damaged_messages_are_refused_or_harmless() {
    let mut game = Match::new(0.05, 1, level());
    (0..3).for_each(|_| game.serve());
    let (excerpt, mut rng) = (game.lines[1].0.pop_front().unwrap().1, Rng::with_seed(1));
    for length in 1..excerpt.len() {
        assert!(Predictor::new(60.0).receive(&excerpt[..length]).is_err());
        let (mut damaged, mut predictor, mut world) =
            (excerpt.clone(), Predictor::new(60.0), World::default());
        damaged[length] = rng.u8(..);
        _ = predictor.receive(&damaged);
        _ = predictor.receive(&Vec::from_iter([3].into_iter().chain((0..16).map(|_| rng.u8(..)))));
        predictor.advance(&mut world, 1.0);
        assert!(world.tick().0 <= 63);
    }
    assert_eq!(Predictor::new(60.0).receive(&[2, 255, 255, 255, 255, 1]), Err(DecodeError::BadExcerpt));
    assert_eq!(Predictor::new(60.0).receive(&[1, 0, 0]), Ok(false));
}

#[test]
fn an_input_tells_when_it_applies_and_what_was_seen() {
    let input = Input { sequence: 1, tick: Tick(9), direction: [-1, 2], buttons: 4, payload: vec![7] };
    let timed = TimedInput::new(input.clone(), Tick(3));
    assert_eq!(timed.encode(), [2, 3, 1, 9, 255, 2, 4, 7]);
    assert_eq!(TimedInput::decode(&timed.encode()), Ok(timed));
    assert_eq!(TimedInput::decode(&input.encode()).unwrap().seen, Tick(9));
}

#[test]
fn a_fast_screen_s_aim_is_thinned_out_but_no_button_and_not_its_last_word() {
    let (mut predictor, mut sent) = (Predictor::new(60.0), Vec::new());
    for frame in 0..2100_u16 {
        let now = f64::from(frame) / 1000.0;
        if frame < 2000 {
            let buttons = u8::from(frame % 200 == 7);
            predictor.press(Input { payload: frame.to_le_bytes().into(), ..keys(0, buttons) }, Tick(0), now);
        }
        sent.extend(
            std::iter::from_fn(|| predictor.poll_message(now))
                .map(|it| TimedInput::decode(&it).unwrap().input),
        );
    }
    assert!((250..300).contains(&sent.len()), "{}", sent.len());
    assert_eq!(sent.iter().filter(|input| input.buttons == 1).count(), 10);
    assert_eq!(sent.last().unwrap().payload, 1999_u16.to_le_bytes());
}
