//! Those who watch a room.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use jostle_protocol::{Close, Spectator};

use super::channel::Channel;
use super::news::News;
use crate::base::disconnect::Disconnect;

#[derive(Debug, Default)]
pub(crate) struct Spectators {
    /// In order of id.
    watchers: Vec<Watcher>,
    last_id: u64,
    /// The last that the rules have heard of. They never hear of one who comes and goes between two steps.
    last_told: u64,
}

#[derive(Debug)]
struct Watcher {
    spectator: Spectator,
    channel: Arc<Channel>,
    sight: AtomicU32,
}

impl Spectators {
    pub(crate) fn len(&self) -> usize {
        self.watchers.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Spectator> {
        self.watchers.iter().map(|watcher| &watcher.spectator)
    }

    /// Those whom the rules have heard of.
    pub(crate) fn known(&self) -> impl Iterator<Item = &Spectator> {
        self.iter().take_while(|spectator| spectator.id <= self.last_told)
    }

    /// Gives their id.
    pub(crate) fn add(&mut self, mut spectator: Spectator, channel: Arc<Channel>, sight: u32) -> u64 {
        self.last_id += 1;
        spectator.id = self.last_id;
        self.watchers.push(Watcher { spectator, channel, sight: sight.into() });
        self.last_id
    }

    pub(crate) fn set_sight(&self, id: u64, sight: u32) {
        self.get(id).inspect(|watcher| watcher.sight.store(sight, Ordering::Relaxed));
    }

    pub(crate) fn kick(&self, id: u64, reason: &str) {
        if let Some(Watcher { channel, .. }) = self.get(id) {
            channel.flush();
            channel.end(Disconnect::new(Close::Kicked, reason));
        }
    }

    pub(super) fn sights(&self) -> Vec<(u64, u32)> {
        self.watchers.iter().map(|it| (it.spectator.id, it.sight.load(Ordering::Relaxed))).collect()
    }

    /// Each with its sight.
    pub(super) fn channels(&self) -> impl Iterator<Item = (&Arc<Channel>, u32)> {
        self.watchers.iter().map(|it| (&it.channel, it.sight.load(Ordering::Relaxed)))
    }

    pub(super) fn let_go(&mut self, news: &mut News) {
        let gone =
            self.watchers.extract_if(.., |watcher| watcher.channel.is_over()).map(|it| it.spectator.id);
        news.spectator_leaves.extend(gone.filter(|&id| id <= self.last_told));
    }

    pub(super) fn tell_of_new(&mut self, news: &mut News) {
        let known = self.watchers.partition_point(|watcher| watcher.spectator.id <= self.last_told);
        news.spectator_joins.extend(self.iter().skip(known).cloned());
        self.last_told = self.last_id;
    }

    fn get(&self, id: u64) -> Option<&Watcher> {
        self.watchers.binary_search_by_key(&id, |it| it.spectator.id).ok().map(|index| &self.watchers[index])
    }
}
