//! A room's subscribers. Each tick is copied once, however many they are.

use std::cell::LazyCell;
use std::sync::Arc;

use jostle::{Event, World};

use crate::base::error::Error;
use crate::channel::body_state::BodyState;
use crate::channel::subscription::{Feed, Subscription, feed};

#[derive(Default)]
pub(crate) struct Audience {
    /// Each with the ticks between its updates.
    states: Vec<(u64, Feed<BodyState>)>,
    events: Vec<Feed<Event>>,
}

impl Audience {
    pub(crate) fn subscribe_to_states(&mut self, world: &World, every: u64) -> Subscription<BodyState> {
        self.forget_leavers();
        let (mut feed, subscription) = feed(1);
        feed.send(world.tick(), bodies(world));
        self.states.push((every.max(1), feed));
        subscription
    }

    pub(crate) fn subscribe_to_events(&mut self, capacity: usize) -> Subscription<Event> {
        self.forget_leavers();
        let (feed, subscription) = feed(capacity);
        self.events.push(feed);
        subscription
    }

    pub(crate) fn tell(&mut self, world: &World) {
        self.forget_leavers();
        let tick = world.tick();
        let bodies = LazyCell::new(|| bodies(world));
        for (_, feed) in self.states.iter_mut().filter(|(every, _)| tick.0.is_multiple_of(*every)) {
            feed.send(tick, Arc::clone(&bodies));
        }
        if world.events().len() > 0 {
            let events = LazyCell::new(|| world.events().collect::<Arc<[_]>>());
            self.events.iter_mut().for_each(|feed| feed.send(tick, Arc::clone(&events)));
        }
    }

    pub(crate) fn dismiss(&mut self, cause: &Error) {
        self.states.drain(..).for_each(|(_, feed)| feed.close(cause));
        self.events.drain(..).for_each(|feed| feed.close(cause));
    }

    fn forget_leavers(&mut self) {
        self.states.retain(|(_, feed)| feed.is_heard());
        self.events.retain(Feed::is_heard);
    }
}

fn bodies(world: &World) -> Arc<[BodyState]> {
    world.bodies().map(BodyState::from).collect()
}
