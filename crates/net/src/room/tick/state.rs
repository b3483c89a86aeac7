//! The part of a room that runs on its tick.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use jostle::World;
use jostle_protocol::{Movement, PlayerId};
use jostle_scene::Director;
use jostle_server::RulesError;
use serde_json::Value;

use super::entry::Knock;
use super::max_bodies::MaxBodies;
use super::rules::Rules;
use super::stage::Stage;
use super::tape::Tape;
use crate::base::limits::Limits;
use crate::base::refusal::Refusal;
use crate::base::sync::lock;
use crate::room::clients::board::Board;
use crate::room::clients::cast::Cast;
use crate::room::clients::channel::{Channel, Outgoing};
use crate::room::clients::excerpts::Excerpts;
use crate::room::clients::frame::Frame;
use crate::room::clients::news::News;
use crate::room::clients::order::Orders;
use crate::room::clients::report::{MoveTracker, TickReport};
use crate::room::clients::roster::Roster;
use crate::room::clients::seat::Occupant;
use crate::room::clients::survey::Surveyor;
use crate::room::saved::{RoomCopy, Saved};
use crate::room::shared::Shared;

/// The socket that owns a room's rules.
#[derive(Debug)]
pub(crate) struct Backend {
    pub(crate) channel: Arc<Channel>,
    /// Whether the built-in rules stay on.
    pub(crate) movement: bool,
    /// If it wants to hear of moved bodies.
    pub(crate) moved: Option<MoveTracker>,
    /// Whether it has paused the room, to step it itself.
    pub(crate) stepping: bool,
    /// Whether it decides who may join.
    pub(crate) admit: bool,
    /// Whether it has had its welcome, and so is ready for reports.
    pub(crate) welcomed: bool,
}

/// All of a running room but its world.
pub(crate) struct RoomState {
    pub(crate) shared: Arc<Shared>,
    pub(crate) limits: Limits,
    pub(crate) director: Director,
    pub(crate) roster: Roster,
    pub(crate) board: Board,
    pub(crate) backend: Option<Backend>,
    pub(super) knocks: Vec<Knock>,
    pub(crate) tape: Option<Tape>,
    /// What a backend has handed over.
    pub(crate) backend_state: Value,
    /// The serial of the last frame.
    pub(crate) published: u64,
    /// Its last save has been taken.
    pub(crate) is_sealed: bool,
    copies: u64,
    rules: Box<dyn Rules>,
    max_bodies: MaxBodies,
    surveyor: Surveyor,
    /// What the rules heard before the step in progress.
    news: News,
    began: Instant,
    rules_time: Duration,
    script_failed: bool,
}

impl RoomState {
    pub(crate) fn new(
        shared: Arc<Shared>,
        limits: Limits,
        world: &World,
        saved: Saved,
        mut rules: Box<dyn Rules>,
    ) -> Result<Self, Refusal> {
        let rules_state = saved.rules_state().map_err(Refusal::malformed)?;
        if !rules_state.is_empty() {
            let refused = |error| Refusal::impossible(format_args!("the rules refuse their state: {error}"));
            rules.load(&rules_state).map_err(refused)?;
        }
        Ok(Self {
            roster: Roster::new(saved.seats, saved.last_player, shared.door.clone()),
            shared,
            limits,
            director: saved.director,
            board: saved.board,
            backend: None,
            knocks: Vec::new(),
            tape: None,
            backend_state: saved.state,
            published: 0,
            is_sealed: false,
            copies: 0,
            rules,
            max_bodies: MaxBodies::new(limits.bodies, world),
            surveyor: Surveyor::default(),
            news: News::default(),
            began: Instant::now(),
            rules_time: Duration::ZERO,
            script_failed: false,
        })
    }

    pub(crate) fn copy(&mut self, world: &World) -> RoomCopy {
        let mut saved = Saved::new(self.director.clone(), self.shared.settings.to_settings());
        lock(&self.shared.door).save(&mut saved.settings);
        saved.paused = self.shared.paused.load(Ordering::Relaxed) && !self.is_stepped();
        (saved.board, saved.pool) = (self.board.clone(), self.shared.pool.clone());
        saved.seats = self.roster.seats.iter().map(Occupant::vacant).collect();
        saved.last_player = self.roster.last_player;
        saved.state = self.backend_state.clone();
        saved.set_rules_state(&self.rules.save());
        self.copies += 1;
        RoomCopy { number: self.copies, world: world.checkpoint(), saved, shared: self.shared.clone() }
    }

    /// The built-in rules, if they are on.
    pub(crate) fn movement(&self) -> Option<Movement> {
        self.shared.settings.movement.filter(|_| self.backend.as_ref().is_none_or(|backend| backend.movement))
    }

    /// Shows clients the world as it is now.
    pub(crate) fn publish(&mut self, world: &mut World) {
        self.roster.update_seats(world, &self.shared.settings);
        let mut board = std::mem::take(&mut self.board);
        board.sweep(world, |player| self.knows(player));
        self.roster.mask_bodies(&mut board);
        self.roster.seats.iter_mut().for_each(|seat| seat.look(world));
        self.board = board;
        if self.count_clients() != (0, 0) {
            let (settings, cast) = (&self.shared.settings, self.cast(world));
            self.published += 1;
            let frame =
                Frame::capture(self.published, world, settings.quantum, cast, self.surveyor.survey(world));
            self.shared.frames.send_replace(Arc::new(frame));
        }
    }

    /// Writes what has been recorded, as no tick may be coming to do so.
    pub(crate) fn flush_tape(&mut self, world: &mut World) {
        self.tape.iter_mut().for_each(|tape| tape.flush(world));
    }

    /// Whether they have a seat, or wait for one.
    pub(super) fn knows(&self, player: PlayerId) -> bool {
        self.roster.seat(player).is_some() || self.knocks.iter().any(|knock| knock.seat.player.id == player)
    }

    /// Calls the rules, and gives their orders too.
    pub(super) fn consult<T>(
        &mut self,
        world: &mut World,
        call: impl FnOnce(&mut dyn Rules, &mut Stage<'_>) -> T,
    ) -> (T, Orders) {
        self.roster.mask_bodies(&mut self.board);
        let mut stage = Stage {
            world,
            names: self.director.names(),
            roster: &self.roster,
            shared: &self.shared,
            board: &mut self.board,
            data_bytes: self.limits.data_bytes,
            orders: Orders::new(),
        };
        (call(&mut *self.rules, &mut stage), stage.orders)
    }

    /// The players and the spectators who are connected, which it also notes for others to read.
    pub(crate) fn count_clients(&self) -> (usize, usize) {
        let counts = (self.roster.connected(), self.roster.spectators.len());
        let mut live_stats = lock(&self.shared.live_stats);
        (live_stats.players, live_stats.spectators) = counts;
        live_stats.lingering = self.roster.seats.len() - counts.0;
        live_stats.backend = self.backend.is_some();
        counts
    }

    fn is_stepped(&self) -> bool {
        self.backend.as_ref().is_some_and(|backend| backend.stepping)
    }

    fn cast(&self, world: &World) -> Cast {
        let excerpts = Excerpts {
            world,
            board: &self.board,
            seats: &self.roster.seats,
            settings: &self.shared.settings,
            movement: self.movement(),
            is_paused: self.shared.is_paused() && !self.is_stepped(),
            places: Default::default(),
        };
        Cast::new(world, &self.roster, &self.board, &excerpts)
    }

    fn run_rules(
        &mut self,
        world: &mut World,
        call: impl FnOnce(&mut dyn Rules, &mut Stage<'_>) -> Result<(), RulesError>,
    ) -> Result<(), RulesError> {
        let (result, orders) = self.consult(world, call);
        result?;
        self.roster.obey(world, &self.shared.settings, orders);
        self.max_bodies.enforce(&self.shared.name, world, &self.roster);
        Ok(())
    }

    /// Players can remove what a script counts on, so a cue that fails does not end the room.
    fn play_script(&mut self, world: &mut World) {
        let go_on =
            |_| if self.shared.is_discarded() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        if let Err(error) = self.director.play_script(world, go_on)
            && !std::mem::replace(&mut self.script_failed, true)
        {
            tracing::warn!(room = self.shared.name, %error, "the script failed; later failures are not logged");
        }
    }
}

impl jostle_server::Rules for RoomState {
    fn before_step(&mut self, world: &mut World) -> Result<(), RulesError> {
        self.began = Instant::now();
        self.play_script(world);
        self.roster.update_seats(world, &self.shared.settings);
        *lock(&self.shared.turn) = (world.tick().next().0, Instant::now());
        let news = self.roster.steer(world, self.movement());
        if let Some(tape) = &mut self.tape {
            tape.follow(world, &self.shared.settings, &self.roster, &news);
        }
        self.run_rules(world, |rules, stage| rules.before_step(stage, &news))?;
        self.news = news;
        self.rules_time = self.began.elapsed();
        Ok(())
    }

    fn after_step(&mut self, world: &mut World) -> Result<(), RulesError> {
        let stepped = Instant::now();
        self.run_rules(world, |rules, stage| rules.after_step(stage))?;
        self.roster.flush();
        let ruled = Instant::now();

        self.shared.tick.store(world.tick().0, Ordering::Relaxed);
        if let Some(backend) = self.backend.as_mut().filter(|backend| backend.welcomed) {
            let news = std::mem::take(&mut self.news);
            let report = TickReport::new(world, self.director.names(), news, backend.moved.as_mut());
            backend.channel.post(Outgoing::Report(Box::new(report)));
        }
        // A paused room is shown by whoever stepped it.
        let is_due = world.tick().0.is_multiple_of(self.shared.settings.ticks_between_updates(world));
        if is_due && !self.shared.is_paused() {
            self.publish(world);
        }

        let ours = [("rules", self.rules_time + (ruled - stepped)), ("publish", ruled.elapsed())];
        lock(&self.shared.live_stats).record_tick(world.profile().phases().chain(ours));
        self.shared.tick_seconds.observe(self.began.elapsed().as_secs_f64());
        Ok(())
    }
}
