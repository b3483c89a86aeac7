//! Rolling back to each excerpt, and playing the player's inputs over it again.

use std::collections::VecDeque;

use jostle::{BodyId, Checkpoint, Tick, World};

use super::clock::Clock;
use super::excerpt::{Excerpt, Pilot};
use super::lifts::Lifts;
use super::ping::Ping;
use super::smoothing::{Drawn, Smoothing};
use super::trail::Trail;
use crate::wire::{EXCERPT, PING};
use crate::{DecodeError, Input, TimedInput};

/// The ticks that it runs past an excerpt, at most. A server lets an input wait for 64.
const MOST_LEAD: u8 = 60;
/// As many as a server keeps.
const MOST_WAITING: usize = 128;
/// The seconds between inputs that change no button, and how many may come at once. That is well within a server's
/// default rate, and more than a step can use.
const INPUT_PERIOD: f64 = 1.0 / 125.0;
const INPUT_BURST: f64 = 16.0;

/// Shows a player's keys at once, by running the server's own step ahead of it. It is exact until something
/// interferes that it could not know of, such as another player's key, and then glides to the truth.
///
/// It does no I/O and reads no clock. Each socket that has joined with [`predict`](crate::Join::predict) needs a new one,
/// and a world for it to overwrite. `now` is in seconds, from any start.
///
/// ```
/// use jostle::{Tick, World};
/// use jostle_protocol::{Input, Predictor};
///
/// # let (tick_rate, now, on_show, arrived, mut sent) = (60.0, 0.0, Tick(0), Vec::<Vec<u8>>::new(), Vec::new());
/// let (mut predictor, mut world) = (Predictor::new(tick_rate), World::default());
///
/// // In each frame:
/// for message in &arrived {
///     if !predictor.receive(message)? { /* It is an update, for the `Replica`. */ }
/// }
/// predictor.press(Input { direction: [127, 0], ..Input::default() }, on_show, now);
/// while let Some(message) = predictor.poll_message(now) {
///     sent.push(message);
/// }
/// predictor.advance(&mut world, now);
/// for body in predictor.drawn(&world) {
///     println!("{} is at {}", body.id, body.min);
/// }
/// # assert_eq!(sent.len(), 1);
/// # Ok::<(), jostle_protocol::DecodeError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Predictor {
    clock: Clock,
    /// The moment on show, in ticks. Steps up to it can take no more inputs, and the one after it is a guess.
    time: f64,
    shown_at: f64,
    /// The most ticks predicted since the last ping.
    lead: u8,
    outbox: VecDeque<Vec<u8>>,
    last_sent: Input,
    /// When all that have been sent would have gone out, one in each `INPUT_PERIOD`.
    busy_until: f64,
    /// Controls that came too soon after the last.
    deferred: Option<TimedInput>,
    /// The inputs that the server had not applied by the excerpt.
    waiting: VecDeque<Input>,

    unpacked: Vec<u8>,
    excerpt: Excerpt,
    base: Checkpoint,
    lifts: Lifts,
    rollback: Option<Cause>,

    pilots: Vec<Pilot>,
    /// The player's input as of the world's tick, and how many of those `waiting` have been applied by then.
    held: (Input, usize),
    /// Whether the caller has the pilots, and the step is still to be taken.
    is_steering: bool,
    smoothing: Smoothing,
    trail: Trail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Excerpt,
    Press,
}

impl Predictor {
    /// For a room with the [`tick_rate`](crate::Welcome::tick_rate) of its welcome.
    pub fn new(tick_rate: f64) -> Self {
        Self {
            clock: Clock::new(tick_rate),
            time: 0.0,
            shown_at: 0.0,
            lead: 0,
            outbox: VecDeque::new(),
            last_sent: Input::default(),
            busy_until: f64::NEG_INFINITY,
            deferred: None,
            waiting: VecDeque::new(),
            unpacked: Vec::new(),
            excerpt: Excerpt { is_paused: true, ..Excerpt::default() },
            base: Checkpoint::default(),
            lifts: Lifts::default(),
            rollback: None,
            pilots: Vec::new(),
            held: Default::default(),
            is_steering: false,
            smoothing: Smoothing::default(),
            trail: Trail::default(),
        }
    }

    /// Takes a binary message from the server, and tells whether it was one for a predictor.
    ///
    /// # Errors
    /// If it is, but cannot be read. No later excerpt can be then.
    pub fn receive(&mut self, message: &[u8]) -> Result<bool, DecodeError> {
        match message.first() {
            Some(&PING) => {
                let [sent, arrived] = Ping::read_answer(message)?;
                if !self.excerpt.is_paused {
                    self.clock.note(sent, arrived);
                }
            }
            Some(&EXCERPT) => {
                let excerpt = Excerpt::decode(message, &mut self.unpacked)?;
                self.take_excerpt(excerpt)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Sets the direction, the buttons and the payload of `controls`, for the first step that they can reach in time.
    /// `seen` is the tick at which the other bodies are on show. It gives the input, numbered and stamped, if one goes out.
    ///
    /// Call it as often as you like. Nothing is sent if they are as before and have no payload. A change of buttons always
    /// is. Past 125 a second, other changes wait for a moment, and a newer direction or payload replaces theirs.
    pub fn press(&mut self, mut controls: Input, seen: Tick, now: f64) -> Option<&Input> {
        if let Some(deferred) = self.deferred.take().filter(|_| controls.payload.is_empty()) {
            controls.payload = deferred.input.payload;
        }
        let Input { sequence, tick, direction, buttons, .. } = self.last_sent;
        if controls.buttons == buttons {
            if controls.direction == direction && controls.payload.is_empty() {
                return None;
            } else if self.busy_until > now + INPUT_BURST * INPUT_PERIOD {
                self.deferred = Some(TimedInput::new(controls, seen));
                return None;
            }
            self.busy_until = self.busy_until.max(now) + INPUT_PERIOD;
        }
        let due = self.read_clock(now).map_or(tick, |time| tick.max(Tick(time as u64).next()));
        self.last_sent = Input { sequence: sequence + 1, tick: due, ..controls };
        self.outbox.push_back(TimedInput::new(self.last_sent.clone(), seen).encode());
        if self.waiting.len() == MOST_WAITING {
            self.waiting.pop_front();
        }
        self.waiting.push_back(self.last_sent.clone());
        self.rollback.get_or_insert(Cause::Press);
        Some(&self.last_sent)
    }

    /// The next binary message to send, at once: an input or a ping. Ask in each frame until there is none.
    pub fn poll_message(&mut self, now: f64) -> Option<Vec<u8>> {
        self.deferred.take().map(|TimedInput { input, seen }| self.press(input, seen, now));
        self.outbox.pop_front().or_else(|| {
            let is_due = !self.excerpt.is_paused && self.clock.take_ping_turn(now);
            is_due.then(|| Ping { sent: now, lead: std::mem::take(&mut self.lead) }.encode())
        })
    }

    /// Brings `world` to the present, with the built-in [`Movement`](crate::Movement).
    pub fn advance(&mut self, world: &mut World, now: f64) {
        while let Some(pilots) = self.next_step(world, now) {
            // As on the server, a body that the rules hold still is left alone.
            pilots.iter().for_each(|pilot| _ = pilot.steer(world));
        }
    }

    /// As [`advance`](Self::advance), for a game that moves its players itself. Call it until it gives `None`, and each time
    /// do to the world what the server's rules do before a step. The next call takes that step.
    ///
    /// A tick comes up again after each rollback, so keep any state in the world, as in a body's `user`.
    ///
    /// ```
    /// # let (mut predictor, mut world, now) = (jostle_protocol::Predictor::new(60.0), jostle::World::default(), 0.0);
    /// while let Some(pilots) = predictor.next_step(&mut world, now) {
    ///     for pilot in pilots {
    ///         world.set_velocity(pilot.body, pilot.controls.heading() * 8.0)?;
    ///     }
    /// }
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn next_step(&mut self, world: &mut World, now: f64) -> Option<&[Pilot]> {
        let time = self.read_clock(now);
        let goal = time.map_or(self.base.tick(), |time| Tick(time as u64).next());
        self.time = time.unwrap_or(goal.0 as f64);
        self.smoothing.fade(now - std::mem::replace(&mut self.shown_at, now));

        if std::mem::take(&mut self.is_steering) {
            world.step();
            self.observe(world);
        }
        if let Some(cause) = self.rollback.take().or((world.tick() > goal).then_some(Cause::Press)) {
            self.roll_back(world, cause);
        }
        if world.tick() >= goal {
            return None;
        }
        self.lead = self.lead.max((goal.0 - self.base.tick().0) as u8);
        self.prepare_step(world);
        Some(&self.pilots)
    }

    /// Where to draw the bodies near the player that are not static, after `world` has been advanced. They are in order of
    /// id, and there are none while the player has no body.
    pub fn drawn(&self, world: &World) -> Vec<Drawn> {
        let fraction = (self.time + 1.0 - world.tick().0 as f64).clamp(0.0, 1.0);
        let is_steered = |id| self.excerpt.pilots.iter().any(|pilot| pilot.body == id);
        let own = self.body().and_then(|id| world.body(id).ok());
        own.map_or(Vec::new(), |own| self.smoothing.draw(world, fraction, own, is_steered))
    }

    /// The player's body, as of the last excerpt.
    pub fn body(&self) -> Option<BodyId> {
        self.own_pilot().map(|pilot| pilot.body)
    }

    /// How many ticks the moment on show is past the last excerpt.
    pub fn lead(&self) -> f64 {
        (self.time - self.base.tick().0 as f64).max(0.0)
    }

    /// How many excerpts have told of a tick that had been predicted.
    pub fn predicted_updates(&self) -> u64 {
        self.trail.predicted
    }

    /// How many of those changed the place or the velocity of the player's body, by however little, in any tick that had
    /// been shown.
    pub fn corrected_updates(&self) -> u64 {
        self.trail.corrected
    }

    fn own_pilot(&self) -> Option<&Pilot> {
        self.excerpt.pilots.iter().find(|pilot| pilot.is_own)
    }

    fn read_clock(&mut self, now: f64) -> Option<f64> {
        let base = self.base.tick().0;
        let time = self.clock.read(now)?.max(base as f64).min((base + u64::from(MOST_LEAD) - 1) as f64);
        // Past 2^53, a float would round to a tick that is out of reach.
        (base..base + u64::from(MOST_LEAD)).contains(&(time as u64)).then_some(time)
    }

    fn take_excerpt(&mut self, mut excerpt: Excerpt) -> Result<(), DecodeError> {
        let snapshot = std::mem::take(&mut excerpt.snapshot);
        let world = World::builder().threads(1).load(&snapshot).or(Err(DecodeError::BadExcerpt))?;
        world.checkpoint_into(&mut self.base);
        self.lifts.spot(&world);
        self.waiting.retain(|input| input.sequence > excerpt.sequence);
        if excerpt.is_paused {
            self.clock.reset();
        }
        (self.excerpt, self.rollback) = (excerpt, Some(Cause::Excerpt));
        Ok(())
    }

    fn roll_back(&mut self, world: &mut World, cause: Cause) {
        self.smoothing.mark(world);
        self.trail.rewind(self.base.tick(), cause == Cause::Excerpt);
        world.restore(&self.base);
        self.pilots.clone_from(&self.excerpt.pilots);
        self.held = (self.own_pilot().map(|pilot| pilot.controls.clone()).unwrap_or_default(), 0);
        self.observe(world);
    }

    fn prepare_step(&mut self, world: &mut World) {
        let (tick, (held, applied)) = (world.tick().next(), &mut self.held);
        let due = self.waiting.iter().skip(*applied).take_while(|input| input.tick <= tick);
        *applied += due.clone().count();
        let (heard, controls) = (held.clone(), held.hold(due));
        self.pilots.retain(|pilot| world.contains(pilot.body));
        if let Some(own) = self.pilots.iter_mut().find(|pilot| pilot.is_own) {
            (own.heard, own.controls) = (heard, controls);
        }
        self.lifts.drive(world);
        self.is_steering = true;
    }

    fn observe(&mut self, world: &World) {
        self.smoothing.compare(world);
        let own = self.body().and_then(|id| world.body(id).ok());
        self.trail.extend(own.map(|body| [body.min(), body.velocity()]));
    }
}
