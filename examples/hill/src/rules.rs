//! Scoring, and the round's clock.

use std::collections::BTreeMap;
use std::sync::Arc;

use jostle::EventKind;
use jostle_net::{News, PlayerId, Rules, RulesError, Stage};
use serde::{Deserialize, Serialize};
use serde_json::json;
use tokio::sync::Notify;

pub(crate) struct Hill {
    rounds: u32,
    round_ticks: u32,
    over: Arc<Notify>,
    standing: Standing,
}

/// What is saved with the room.
#[derive(Default, Serialize, Deserialize)]
struct Standing {
    rounds_played: u32,
    ticks_played: u32,
    scores: BTreeMap<PlayerId, u32>,
}

impl Hill {
    pub(crate) fn new(rounds: u32, round_ticks: u32, over: Arc<Notify>) -> Self {
        Self { rounds, round_ticks, over, standing: Standing::default() }
    }

    fn end_round(&mut self, stage: &mut Stage<'_>) -> Result<(), RulesError> {
        let (round, scores) = (self.standing.rounds_played + 1, &self.standing.scores);
        let winner = scores.iter().max_by_key(|&(_, score)| score).map(|(player, _)| player);
        stage.broadcast(json!({"round": round, "winner": winner, "scores": scores}));
        self.standing = Standing { rounds_played: round, ..Standing::default() };
        // The server gives each a new body, at a spawn point.
        for player in stage.players() {
            stage.world.remove(player.body)?;
        }
        if round >= self.rounds {
            self.over.notify_one();
        }
        Ok(())
    }
}

impl Rules for Hill {
    fn before_step(&mut self, _: &mut Stage<'_>, news: &News) -> Result<(), RulesError> {
        self.standing.scores.retain(|player, _| !news.leaves.contains(player));
        Ok(())
    }

    fn after_step(&mut self, stage: &mut Stage<'_>) -> Result<(), RulesError> {
        let hill = stage.names.id("hill").ok_or("the scene has no hill")?;
        let events = stage.world.events().filter(|event| event.body == hill);
        let inside = events.filter(|event| matches!(event.kind, EventKind::Enter | EventKind::Inside));
        if let [king] = inside.filter_map(|event| stage.player_of(event.other)).collect::<Vec<_>>()[..] {
            *self.standing.scores.entry(king.id).or_default() += 1;
        }
        self.standing.ticks_played += u32::from(stage.players().next().is_some());
        if self.standing.ticks_played >= self.round_ticks { self.end_round(stage) } else { Ok(()) }
    }

    fn save(&self) -> Vec<u8> {
        json!(self.standing).to_string().into()
    }

    fn load(&mut self, saved: &[u8]) -> Result<(), RulesError> {
        self.standing = serde_json::from_slice(saved)?;
        Ok(())
    }
}
