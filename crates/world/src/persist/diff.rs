//! Finds where two worlds part.

use std::collections::BTreeMap;
use std::fmt::{self, Debug};

use crate::body::Properties;
use crate::cell::{Cell, Fill};
use crate::id::BodyId;
use crate::state::{Meeting, State};
use crate::store::{Record, TileGrid};
use crate::util::compact::CompactSort;

/// One way in which two worlds differ.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Difference {
    /// The body that it is about; `None` for the world itself.
    pub body: Option<BodyId>,
    /// A field of [`Body`](crate::Body), a setting, or a piece of inner state. It is `exists` for a body
    /// that only one of them has.
    pub field: &'static str,
    /// The two values, for people to read. Numbers have all their digits.
    pub values: [String; 2],
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { body, field, values: [left, right] } = self;
        body.map_or(Ok(()), |body| write!(f, "body {body}: "))?;
        write!(f, "{field}: {left} != {right}")
    }
}

/// First the settings, and then the bodies in spawn order.
pub(crate) fn differences(states: [&State; 2]) -> Vec<Difference> {
    let mut found = Found::default();
    found.in_settings(states);
    found.in_grids(states.map(|state| state.bodies.statics.tiles.grids()));
    let mut bodies = BTreeMap::<_, [Option<_>; 2]>::new();
    for (world, State { bodies: own, .. }) in states.into_iter().enumerate() {
        for record in own.iter() {
            bodies.entry(record.id).or_default()[world] =
                Some((record, &own.properties[record.property_key]));
        }
    }
    for (id, body) in bodies {
        found.body = Some(id);
        match body {
            [Some((a, a_properties)), Some((b, b_properties))] => {
                found.in_records([a, b]);
                found.compare("dropping", states.map(|state| state.dropping.contains(&id)));
                found.in_properties([a_properties, b_properties]);
            }
            either => found.compare("exists", either.map(|body| body.is_some())),
        }
    }
    found.in_meetings("contact", states.map(|state| &state.meetings.contacts[..]));
    found.in_meetings("inside", states.map(|state| &state.meetings.insides[..]));
    found.in_meetings("crossed", states.map(|state| &state.meetings.crossed[..]));
    found.differences.order_stably_by_key(|difference| difference.body);
    found.differences
}

#[derive(Default)]
struct Found {
    differences: Vec<Difference>,
    /// The body that is being compared.
    body: Option<BodyId>,
}

impl Found {
    fn compare<T: PartialEq + Debug>(&mut self, field: &'static str, [a, b]: [T; 2]) {
        if a != b {
            self.note(field, [&a, &b]);
        }
    }

    fn note(&mut self, field: &'static str, values: [&dyn Debug; 2]) {
        let values = values.map(|value| format!("{value:?}"));
        self.differences.push(Difference { body: self.body, field, values });
    }

    fn in_settings(&mut self, states: [&State; 2]) {
        self.compare("tick", states.map(|state| state.tick.0));
        self.compare("next_id", states.map(|state| state.next_id.get()));
        self.compare("tick_rate", states.map(|state| state.settings.tick_rate));
        self.compare("gravity", states.map(|state| state.settings.gravity.to_array()));
        self.compare("bounds", states.map(|state| state.settings.bounds));
        self.compare("suspended_region", states.map(|state| state.suspended.pieces()));
    }

    /// Each rectangle of cells that differ is put down to its first.
    fn in_grids(&mut self, grids: [&[TileGrid]; 2]) {
        let layout = |grid: &TileGrid| (grid.id(), grid.min().to_array(), grid.cell_size().to_array());
        self.compare("grids", grids.map(|grids| Vec::from_iter(grids.iter().map(layout))));
        for (a, b) in grids[0].iter().zip(grids[1]).filter(|(a, b)| layout(a) == layout(b)) {
            self.body = None;
            let mut kinds =
                (0..a.kinds().len().max(b.kinds().len())).map(|kind| [a, b].map(|it| it.kinds().get(kind)));
            kinds.find(|[a, b]| a != b).into_iter().for_each(|kinds| self.compare("kinds", kinds));
            for Fill { at, .. } in b.changes_since(a).or_else(|| a.changes_since(b)).unwrap_or_default() {
                self.body = Cell { grid: a.id(), at }.id();
                let kinds =
                    [a, b].map(|grid| grid.get(at).map_or("empty".to_owned(), |kind| format!("kind {kind}")));
                self.differences.push(Difference { body: self.body, field: "cell", values: kinds });
            }
        }
    }

    fn in_records(&mut self, records: [&Record; 2]) {
        self.compare("min", records.map(|record| record.aabb.min.to_dvec2().to_array()));
        self.compare("size", records.map(|record| record.aabb.size().to_dvec2().to_array()));
        self.compare("velocity", records.map(|record| record.velocity.to_array()));
        self.compare("last_move", records.map(|record| record.moved.get().to_dvec2().to_array()));
        self.compare("mass", records.map(|record| record.mass));
        self.compare("user", records.map(|record| record.user));
        self.compare("unsettled", records.map(|record| record.unsettled));
        self.compare("arriving", records.map(|record| record.arriving));
    }

    fn in_properties(&mut self, properties: [&Properties; 2]) {
        Properties::differences(properties, |field, values| self.note(field, values));
    }

    /// Each pair is put down to the first of its bodies.
    fn in_meetings(&mut self, field: &'static str, lists: [&[Meeting]; 2]) {
        let mut pairs = BTreeMap::<_, [Vec<_>; 2]>::new();
        for (world, list) in lists.into_iter().enumerate() {
            for Meeting { ids, users, listening, side, .. } in list {
                let told = format!("body {} on {side} (users {users:?}, events {listening:?})", ids[1]);
                pairs.entry(*ids).or_default()[world].push(told);
            }
        }
        for ([body, _], told) in pairs.into_iter().filter(|(_, [a, b])| a != b) {
            let values = told.map(|told| if told.is_empty() { "none".to_owned() } else { told.join(", ") });
            self.differences.push(Difference { body: Some(body), field, values });
        }
    }
}
