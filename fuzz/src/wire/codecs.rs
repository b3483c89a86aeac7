//! The readers of `jostle-protocol`. What they accept must be written and read back the same.

use std::fmt::Debug;

use jostle::World;
use jostle_protocol::{Encoder, Input, Predictor, Replica, TimedInput};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub fn input(message: &[u8]) {
    if let Ok(input) = Input::decode(message) {
        assert!(input.heading().abs().max_element() <= 1.0);
        assert_eq!(Input::decode(&input.encode()), Ok(input));
    }
    if let Ok(timed) = TimedInput::decode(message) {
        assert_eq!(TimedInput::decode(&timed.encode()), Ok(timed));
    }
    let mut predictor = Predictor::new(60.0);
    if predictor.receive(message) == Ok(true) {
        predictor.advance(&mut World::default(), 0.0);
    }
}

pub fn update(replica: &mut Replica, message: &[u8]) {
    let before = replica.bodies().to_vec();
    let outcome = replica.apply(message);
    assert!(replica.bodies().is_sorted_by(|a, b| a.id < b.id));
    let Ok(update) = outcome else { return };

    let (mut encoder, mut copy) = (Encoder::default(), Replica::default());
    for bodies in [&before, replica.bodies()] {
        let message = encoder.encode(update.tick, update.own.as_ref(), bodies.iter().copied());
        let again = copy.apply(&message).expect("an encoder's update applies");
        // Not by `==`, as the floats may be NaN.
        assert_eq!(format!("{:?}", (again.tick, again.own)), format!("{:?}", (update.tick, update.own)));
        assert_eq!(copy.bodies(), bodies);
    }
}

pub fn json<T: Serialize + DeserializeOwned + PartialEq + Debug>(message: &[u8]) {
    if let Ok(value) = serde_json::from_slice::<T>(message) {
        let text = serde_json::to_string(&value).expect("a message has a JSON form");
        assert_eq!(serde_json::from_str::<T>(&text).expect("a message reads back"), value);
    }
}
