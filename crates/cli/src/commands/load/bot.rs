//! One player, who wanders and decodes all that it is sent.

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use fastrand::Rng;
use jostle::{Tick, World};
use jostle_net::protocol::{DecodeError, Input, Join, Notice, Predictor, Replica, Request};
use tokio::sync::watch;
use tokio::time::{Instant, MissedTickBehavior, interval_at, timeout};
use tokio_tungstenite::tungstenite::Message;

use super::link::{Lag, Link};
use super::report::Tally;

const JOIN_TIME: Duration = Duration::from_secs(30);
const LEAVE_TIME: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Joining,
    Measuring,
    Done,
}

pub(super) struct Bot {
    link: Link,
    dice: Rng,
    replica: Replica,
    prediction: Option<Box<Prediction>>,
    input: Input,
    /// When each input that the server has yet to apply was sent.
    unapplied: VecDeque<(u64, Instant)>,
    ticks_between_updates: u64,
    last_tick: Option<Tick>,
    tally: Tally,
}

struct Prediction {
    predictor: Predictor,
    world: World,
    start: Instant,
}

impl Prediction {
    fn now(&self) -> f64 {
        self.start.elapsed().as_secs_f64()
    }

    /// Gives how many updates have been predicted so far, and how many corrected.
    fn advance(&mut self) -> [u64; 2] {
        let now = self.now();
        self.predictor.advance(&mut self.world, now);
        [self.predictor.predicted_updates(), self.predictor.corrected_updates()]
    }
}

impl Bot {
    pub(super) async fn join(url: &str, join: Join, lag: Lag, seed: u64) -> Result<Self> {
        let predicts = join.predict;
        let handshake = async {
            let mut link = Link::connect(url, lag, Rng::with_seed(!seed)).await?;
            link.say(&Request::Join(join)).await?;
            match serde_json::from_str(link.next().await?.to_text()?)? {
                Notice::Welcome(welcome) => Ok((link, welcome)),
                _ => bail!("the server sent no welcome"),
            }
        };
        let (link, welcome) = timeout(JOIN_TIME, handshake).await.context("the server does not answer")??;
        let prediction = || {
            let predictor = Predictor::new(welcome.tick_rate);
            World::builder().threads(1).build().map(|world| Prediction {
                predictor,
                world,
                start: Instant::now(),
            })
        };
        Ok(Self {
            link,
            prediction: predicts.then(prediction).transpose()?.map(Box::new),
            dice: Rng::with_seed(seed),
            replica: Replica::default(),
            input: Input::default(),
            unapplied: VecDeque::new(),
            ticks_between_updates: (welcome.tick_rate / welcome.update_rate).round() as u64,
            last_tick: None,
            tally: Tally::default(),
        })
    }

    pub(super) async fn play(mut self, phase: watch::Receiver<Phase>, input_period: Duration) -> Tally {
        self.tally.failure = self.wander(phase, input_period).await.err();
        let leave = async {
            self.link.say(&Request::Leave).await.ok();
            while self.link.next().await.is_ok() {}
        };
        timeout(LEAVE_TIME, leave).await.ok();
        self.tally
    }

    async fn wander(&mut self, mut phase: watch::Receiver<Phase>, period: Duration) -> Result<()> {
        let mut inputs = interval_at(Instant::now() + period.mul_f64(self.dice.f64()), period);
        inputs.set_missed_tick_behavior(MissedTickBehavior::Skip);
        loop {
            tokio::select! {
                message = self.link.next() => match message? {
                    Message::Binary(bytes) => self.take_binary(&bytes)?,
                    text => if let Notice::Status { room, .. } = serde_json::from_str(text.to_text()?)? {
                        self.tally.note_status(room);
                    },
                },
                _ = inputs.tick() => self.press().await?,
                _ = phase.changed() => match *phase.borrow_and_update() {
                    Phase::Done => return Ok(()),
                    _ => self.tally = Tally::default(),
                },
            }
            while let Some(message) =
                self.prediction.as_mut().and_then(|it| it.predictor.poll_message(it.now()))
            {
                self.link.send(message).await?;
            }
        }
    }

    async fn press(&mut self) -> Result<()> {
        if self.dice.u8(..10) == 0 {
            self.input.direction = [(); 2].map(|()| 127 * self.dice.i8(-1..=1));
        }
        self.input.buttons = if self.dice.u8(..20) == 0 { Input::JUMP } else { 0 };
        let Some(prediction) = &mut self.prediction else {
            self.input.sequence += 1;
            self.unapplied.push_back((self.input.sequence, Instant::now()));
            return self.link.send(self.input.encode()).await;
        };
        let (seen, now) = (self.last_tick.unwrap_or_default(), prediction.now());
        let sent = prediction.predictor.press(self.input.clone(), seen, now);
        self.unapplied.extend(sent.map(|input| (input.sequence, Instant::now())));
        Ok(())
    }

    fn take_binary(&mut self, bytes: &[u8]) -> Result<()> {
        if let Some(prediction) = &mut self.prediction {
            // A game would have drawn up to now, and all that it has drawn can turn out wrong.
            let before = prediction.advance();
            if prediction.predictor.receive(bytes)? {
                let after = prediction.advance();
                self.tally.predicted_updates += after[0] - before[0];
                self.tally.corrected_updates += after[1] - before[1];
                self.tally.prediction_bytes += bytes.len() as u64;
                return Ok(());
            }
        }
        self.take_update(bytes)
    }

    fn take_update(&mut self, bytes: &[u8]) -> Result<()> {
        let (update, tally) = match self.replica.apply(bytes) {
            Err(DecodeError::UnknownType(_)) => return Ok(()),
            update => (update?, &mut self.tally),
        };
        tally.updates += 1;
        tally.bytes += bytes.len() as u64;
        tally.visible += self.replica.bodies().len() as u64;
        tally.moving += update.moved + update.shown;
        tally.body_bytes += update.body_bytes as u64;
        if let Some(last) = self.last_tick.replace(update.tick) {
            let periods = update.tick.0.saturating_sub(last.0) / self.ticks_between_updates.max(1);
            tally.missed_updates += periods.saturating_sub(1);
        }
        let applied = update.own.map_or(0, |own| own.sequence);
        while let Some((_, sent)) = self.unapplied.pop_front_if(|(sequence, _)| *sequence <= applied) {
            tally.latencies_ms.push(sent.elapsed().as_secs_f32() * 1e3);
        }
        Ok(())
    }
}
