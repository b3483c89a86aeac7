//! Events pair up, and agree with where the bodies are.

use std::collections::{BTreeMap, BTreeSet};

use jostle::EventKind::{Begin, End, Enter, Exit, Inside, Left, Ongoing};
use jostle::{Body, BodyId, Chase, Kind, Side, Vector, World};

use crate::geometry::{Seen, find, neighbours, overlaps, penetration, survey};
use crate::random::{Plan, Play, Recipe, for_plans, for_seeds};

/// What a game would know from events alone.
#[derive(Default)]
struct Ledger {
    contacts: BTreeMap<(BodyId, BodyId), Side>,
    insides: BTreeSet<(BodyId, BodyId)>,
}

impl Ledger {
    /// Takes in a step's events, each of which must follow from those before.
    fn read(&mut self, world: &World) {
        let mut told = [0; 2];
        for event in world.events().filter(|event| event.kind != Left) {
            let (pair, side) = ((event.body, event.other), event.side);
            let follows = match event.kind {
                Begin => self.contacts.insert(pair, side).is_none(),
                Ongoing => self.contacts.get(&pair) == Some(&side),
                End => self.contacts.remove(&pair) == Some(side),
                Enter => self.insides.insert(pair),
                Inside => self.insides.contains(&pair),
                Exit => self.insides.remove(&pair),
                _ => true,
            };
            let is_sane = event.speed >= 0.0 && event.impulse >= 0.0 && (0.0..=1.0).contains(&event.fraction);
            assert!(follows && is_sane, "tick {}: {event:?}", world.tick());
            told[0] += usize::from(matches!(event.kind, Begin | Ongoing));
            told[1] += usize::from(matches!(event.kind, Enter | Inside) && self.insides.contains(&pair));
        }
        assert_eq!(told[0], self.contacts.len(), "tick {}: a contact went unmentioned", world.tick());
        assert!(told[1] >= self.insides.len(), "tick {}: a detection went unmentioned", world.tick());
    }
}

fn with_ledger(check: impl Fn(&Ledger, &World), finish: impl Fn(&mut Ledger, &mut World)) {
    for recipe in [Recipe::ALL, Recipe::DROWSY] {
        for_plans(40, recipe, |_, plan| {
            let (mut play, mut ledger) = (Play::new(&plan), Ledger::default());
            for _ in 0..recipe.ticks {
                play.advance();
                ledger.read(&play.world);
                check(&ledger, &play.world);
            }
            finish(&mut ledger, &mut play.world);
        });
    }
}

#[test]
fn each_begin_has_one_end_and_each_enter_one_exit() {
    let remove_all = |ledger: &mut Ledger, world: &mut World| {
        survey(world).iter().for_each(|seen| world.remove(seen.id).unwrap());
        world.step();
        ledger.read(world);
        assert!(ledger.contacts.is_empty() && ledger.insides.is_empty());
    };
    with_ledger(|_, _| {}, remove_all);
}

#[test]
fn contacts_and_detections_agree_with_geometry() {
    let check = |ledger: &Ledger, world: &World| {
        let (bodies, tick) = (survey(world), world.tick());
        let (mut contacts, mut insides) = (BTreeSet::new(), BTreeSet::new());
        for (a, b) in neighbours(&bodies).into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
            let listed = world.body(a.id).unwrap().contacts().into_iter().find(|it| it.other == b.id);
            let contact = match a.body.slope.or(b.body.slope) {
                None => a.contact(b),
                // The lattice may leave up to a step between a corner and a slanted face.
                Some(_) => {
                    let gap = -penetration(&a.corners(), &b.corners());
                    let is_flush = a.aabb.overlaps(b.aabb) && (0.0..0.7).contains(&gap);
                    let must = is_flush && Side::ALL.into_iter().all(|side| a.is_stopped_by(b, side));
                    let may = a.blocks(b) && (0.0..1.0).contains(&gap);
                    assert!(
                        if listed.is_some() { may } else { !must },
                        "tick {tick}: {a:?} is {gap} from {b:?}"
                    );
                    listed.map(|contact| contact.side)
                }
            };
            if let Some(side) = contact {
                contacts.insert((a.id, side, b.id));
                let heard = ledger.contacts.contains_key(&(a.id, b.id));
                assert_eq!(heard, a.body.events, "tick {tick}: the {side} of {a:?} touches {b:?}");
            }
            if a.presses(b).unwrap_or(listed.is_some()) {
                contacts.insert((a.id, listed.expect("two discs overlap").side, b.id));
                assert_eq!(
                    ledger.contacts.contains_key(&(a.id, b.id)),
                    a.body.events,
                    "tick {tick}: {a:?}, {b:?}"
                );
            }
            if a.body.events && a.detects(b) && a.overlaps(b) {
                insides.insert((a.id, b.id));
            }
        }
        let listed =
            world.bodies().flat_map(|a| a.contacts().into_iter().map(move |b| (a.id(), b.side, b.other)));
        assert_eq!(listed.collect::<Vec<_>>(), Vec::from_iter(contacts), "tick {tick}");
        assert_eq!(ledger.insides, insides, "tick {tick}");
    };
    with_ledger(check, |_, _| {});
}

#[test]
fn a_contact_is_only_between_bodies_whose_paths_met() {
    for_seeds(300, |rng| {
        let plan = Plan::new(rng, Recipe::ALL);
        let mut play = Play::new(&plan);
        for _ in 0..Recipe::ALL.ticks {
            play.edit();
            let before = survey(&play.world);
            play.world.step();
            // A body that is first pushed out of another goes where its two ends do not show.
            let began_solid = overlaps(&before).is_empty();
            let path = |id| {
                let (start, end) = (find(&before, id).unwrap(), play.world.body(id).unwrap());
                // One that bounces off a wall turns back, and gets no further than it wanted to go or,
                // if it was knocked on first, than it can come back from.
                let wanted =
                    end.min() - start.body.min - end.push() + end.carrier_velocity() / plan.tick_rate;
                let back = end.aabb().swept(Vector::new(-end.velocity() / plan.tick_rate).unwrap());
                let range = start.aabb.grown(Vector::new(wanted.abs() + 1e-5).unwrap()).hull(back);
                let bounces = |wall: &Seen| start.body.restitution + wall.body.restitution > 0.0;
                let mut walls = before.iter().filter(|it| !it.is(Kind::Dynamic) && it.aabb.meets(range));
                end.aabb().hull(if walls.any(bounces) { range } else { start.aabb })
            };
            for event in play.world.events().filter(|event| began_solid && event.kind == Begin) {
                assert!(path(event.body).meets(path(event.other)), "{event:?}");
            }
        }
    });
}

#[test]
fn thousands_of_contacts_are_told_in_order_on_any_number_of_threads() {
    let crowd = |threads| {
        let mut world = World::builder().threads(threads).build().unwrap();
        for index in 0..3000 {
            let min =
                [f64::from(index % 55) * 1.02, f64::from(index / 55) * 1.02 + f64::from(index % 3) / 3.0];
            world.spawn(Body::dynamic(min, [1, 1]).chase(Chase::point([28, 28], 8)).events()).unwrap();
        }
        world
    };
    let (mut alone, mut shared, mut ledger) = (crowd(1), crowd(3), Ledger::default());
    for _ in 0..20 {
        alone.step();
        shared.step();
        ledger.read(&shared);
        assert!(alone.events() == shared.events());
    }
    assert!(ledger.contacts.len() > 5000, "{} are too few to be cut into pieces", ledger.contacts.len());
}
