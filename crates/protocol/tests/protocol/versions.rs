//! Version 1 stays as its fixture has it, and its clients get on with later servers.

use jostle::{Body, Kind, Side, Slope, Tick, World};
use jostle_protocol::{Close, DecodeError, Encoder, Input, Notice, Own, Replica, Request, Seen};
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};

fn fixture<T: DeserializeOwned>(key: &str) -> T {
    let mut all: Value = serde_json::from_str(include_str!("../fixtures/version-1.json")).unwrap();
    from_value(all[key].take()).unwrap()
}

fn add_a_key_everywhere(value: &mut Value) {
    if let Some(object) = value.as_object_mut() {
        object.values_mut().for_each(add_a_key_everywhere);
        object.insert("novelty".into(), json!(1));
    }
}

#[test]
fn text_messages_read_and_write_as_in_version_1() {
    assert_eq!(json!(fixture::<Vec<Request>>("requests")), fixture::<Value>("requests"));
    assert_eq!(json!(fixture::<Vec<Notice>>("notices")), fixture::<Value>("notices"));
}

#[test]
fn an_input_reads_and_writes_as_in_version_1() {
    let input =
        Input { sequence: 300, tick: Tick(7), direction: [127, -127], buttons: 3, payload: b"hi".into() };
    let bytes: Vec<u8> = fixture("input");
    assert_eq!((input.encode(), Input::decode(&bytes)), (bytes, Ok(input)));
}

#[test]
fn a_players_update_reads_and_writes_as_in_version_1() {
    let mut world = World::builder().build().unwrap();
    let floor = world.spawn(Body::fixed([-5, -1], [10, 1])).unwrap();
    let hero = world.spawn(Body::dynamic([-1, 0], [1, 2]).velocity([0.5, 0.0])).unwrap();
    let own = Own::new(world.body(hero).unwrap(), 300, Tick(7));
    let mut seen = [floor, hero].map(|id| Seen::new(world.body(id).unwrap(), 1.0));
    seen[1].look = seen[1].look.of_player();

    let (bytes, mut replica) = (fixture::<Vec<u8>>("update"), Replica::default());
    assert_eq!(Encoder::default().encode(Tick(9), Some(&own), seen), bytes);
    assert_eq!((replica.apply(&bytes).unwrap().own, replica.bodies()), (Some(own), &seen[..]));
    assert!(seen[0].look.kind() == Kind::Static && seen[1].look.is_player());
}

#[test]
fn a_slope_is_sent_as_its_box_and_three_bits_of_its_look() {
    let update = |body| {
        let mut world = World::builder().build().unwrap();
        world.spawn(body).unwrap();
        Encoder::default().encode(Tick(0), None, world.bodies().map(|body| Seen::new(body, 1.0)))
    };
    let look = |bytes: &[u8]| {
        let mut replica = Replica::default();
        replica.apply(bytes).unwrap();
        replica.bodies()[0].look
    };
    let ledge = Body::kinematic([1, 2], [3, 4]).one_way(Side::PosY);
    let bytes = |look| [1, 0, 0, 0, 1, 1, look, 2, 4, 3, 4, 0, 0];
    assert_eq!((update(ledge), look(&bytes(10)).slope()), (bytes(10).into(), None));

    for (slope, bits) in Slope::ALL.into_iter().zip([32, 32 + 64, 32 + 128, 32 + 64 + 128]) {
        let mut stairs = ledge.slope(slope);
        stairs.one_way = Some(slope.sides()[1]);
        assert_eq!(update(stairs), bytes(10 + bits));
        let look = look(&bytes(10 + bits));
        assert_eq!((look.slope(), look.kind()), (Some(slope), Kind::Kinematic));
        assert!(look.is_one_way() && !look.is_sensor() && !look.is_player());
    }
}

#[test]
fn a_client_passes_over_new_keys_and_types() {
    for mut notice in fixture::<Vec<Value>>("notices") {
        let known: Notice = from_value(notice.clone()).unwrap();
        add_a_key_everywhere(&mut notice);
        assert_eq!(from_value::<Notice>(notice).unwrap(), known);
    }
    assert_eq!(from_value::<Notice>(json!({"type": "novelty", "key": 1})).unwrap(), Notice::Unknown);
    assert_eq!([4003, 4999].map(Close::from_code), [Some(Close::Kicked), None]);
}

#[test]
fn a_client_passes_over_new_flags_and_bytes() {
    let (mut bytes, mut replica) = (fixture::<Vec<u8>>("update"), Replica::default());
    let known = replica.apply(&bytes);
    assert_eq!(replica.apply(&[2, 0xff]), Err(DecodeError::UnknownType(2)));
    bytes[2] |= 0x80;
    bytes.extend([0xff; 3]);
    assert_eq!(replica.apply(&bytes), known);
}

#[test]
fn a_server_refuses_new_keys() {
    // `leave` has no keys to misspell.
    for mut request in fixture::<Vec<Value>>("requests").into_iter().filter(|it| it["type"] != "leave") {
        add_a_key_everywhere(&mut request);
        assert!(from_value::<Request>(request).unwrap_err().to_string().contains("novelty"));
    }
}
