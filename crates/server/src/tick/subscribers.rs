//! A room's subscribers. Each tick is copied once, however many they are.

use std::cell::LazyCell;
use std::sync::Arc;

use jostle::{Event, World};

use crate::base::error::Error;
use crate::channel::body_state::BodyState;
use crate::channel::subscription::{Publisher, Subscription, channel};

#[derive(Default)]
pub(crate) struct Subscribers {
    /// Each with the ticks between its updates.
    states: Vec<(u64, Publisher<BodyState>)>,
    events: Vec<Publisher<Event>>,
}

impl Subscribers {
    pub(crate) fn subscribe_to_states(&mut self, world: &World, every: u64) -> Subscription<BodyState> {
        self.remove_unsubscribed();
        let (mut publisher, subscription) = channel(1);
        publisher.send(world.tick(), bodies(world));
        self.states.push((every.max(1), publisher));
        subscription
    }

    pub(crate) fn subscribe_to_events(&mut self, capacity: usize) -> Subscription<Event> {
        self.remove_unsubscribed();
        let (publisher, subscription) = channel(capacity);
        self.events.push(publisher);
        subscription
    }

    pub(crate) fn publish(&mut self, world: &World) {
        self.remove_unsubscribed();
        let tick = world.tick();
        let bodies = LazyCell::new(|| bodies(world));
        for (_, publisher) in self.states.iter_mut().filter(|(every, _)| tick.0.is_multiple_of(*every)) {
            publisher.send(tick, Arc::clone(&bodies));
        }
        if world.events().len() > 0 {
            let events = LazyCell::new(|| world.events().collect::<Arc<[_]>>());
            self.events.iter_mut().for_each(|publisher| publisher.send(tick, Arc::clone(&events)));
        }
    }

    pub(crate) fn close(&mut self, cause: &Error) {
        self.states.drain(..).for_each(|(_, publisher)| publisher.close(cause));
        self.events.drain(..).for_each(|publisher| publisher.close(cause));
    }

    fn remove_unsubscribed(&mut self) {
        self.states.retain(|(_, publisher)| publisher.has_subscriber());
        self.events.retain(Publisher::has_subscriber);
    }
}

fn bodies(world: &World) -> Arc<[BodyState]> {
    world.bodies().map(BodyState::from).collect()
}
