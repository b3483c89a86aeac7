//! Reads a snapshot, and holds it to the limits that edits are held to.

use super::grids;
use super::layout::{DROPS_SINCE, Head, Movement, Pair, Row};
use crate::body::{Body, Properties};
use crate::error::{FileKind, Flaw};
use crate::event::Event;
use crate::id::{BodyId, Tick};
use crate::kind::Kind;
use crate::limits;
use crate::persist::values::Facing;
use crate::persist::wire::Reader;
use crate::settings::Settings;
use crate::state::{Meeting, Meetings, Overlap, State};
use crate::store::Record;

/// No world counts this far, so ticks and ids that start below it never run out.
const MOST_COUNTED: u64 = 1 << 62;

/// The state, the last step's events, and the attachment.
pub(crate) fn read(snapshot: &[u8]) -> Result<(State, Vec<Event>, &[u8]), Flaw> {
    let (mut reader, rest) = FileKind::Snapshot.open(snapshot)?;
    Flaw::unless(rest.is_empty(), "there are bytes after its end")?;

    let Head { gravity, tick_rate, bounds, tick, next_id } = reader.get()?;
    Flaw::unless(tick.max(next_id.get()) <= MOST_COUNTED, "the tick or the next id is too great")?;
    let settings = Settings::new(gravity, tick_rate, bounds).map_err(Flaw::invalid)?;
    let mut state = State { tick: Tick(tick), next_id, ..State::new(settings) };
    let version = reader.version();
    grids::read(&mut reader, &mut state, |state, id, row, properties| {
        admit(state, id, row, properties, version)
    })?;
    read_bodies(&mut reader, &mut state)?;
    state.meetings = read_meetings(&mut reader, next_id)?;
    Ok((state, read_events(&mut reader, next_id)?, reader.rest()))
}

fn read_bodies(reader: &mut Reader, state: &mut State) -> Result<(), Flaw> {
    let properties = (0..reader.length()?)
        .map(|_| Properties::of(&reader.get::<Body>()?, &state.settings).map_err(Flaw::invalid));
    let properties = properties.collect::<Result<Vec<_>, _>>()?;

    let (mut records, mut last) = (Vec::new(), 0_u64);
    for _ in 0..reader.length()? {
        let row: Row = reader.get()?;
        last = last.saturating_add(row.skipped).saturating_add(1);
        let id = BodyId::new(last).filter(|&id| id < state.next_id);
        let id = id.ok_or_else(|| Flaw::invalid("a body has an id that was not handed out"))?;
        let properties = properties
            .get(row.properties as usize)
            .ok_or_else(|| Flaw::invalid("a body has no properties"))?;
        records.push(admit(state, id, row, *properties, reader.version())?);
    }
    state.bodies.fill(records);
    Ok(())
}

fn admit(
    state: &mut State,
    id: BodyId,
    row: Row,
    properties: Properties,
    version: u32,
) -> Result<Record, Flaw> {
    let (Row { aabb, mass, user, movement, .. }, kind) = (row, properties.kind);
    Flaw::unless(kind != Kind::Static || movement.is_none(), "a static body is moving")?;
    let Movement { velocity, wanted, lent, moved, unsettled, under_way, ejected, walked, walking } =
        movement.unwrap_or_default();
    Flaw::unless(!unsettled || kind == Kind::Dynamic, "a kinematic body is unsettled")?;
    let (arriving, is_dropping) = (under_way && kind == Kind::Kinematic, under_way && kind == Kind::Dynamic);
    Flaw::unless(!is_dropping || version >= DROPS_SINCE, "a dynamic body was sent to a place")?;
    let is_another = |other: BodyId| other != id && may_exist(other, state.next_id);
    Flaw::unless(properties.others().all(|(_, other)| is_another(other)), "a body names no other")?;
    let velocity = state.settings.checked_velocity("velocity", velocity).map_err(Flaw::invalid)?;
    let mass = limits::mass(mass).map_err(Flaw::invalid)?;

    state.dropping.extend(is_dropping.then_some(id));
    state.ejections.extend(ejected.map(|by| (id, by)));
    state.walks.last.extend(walked.map(|by| (id, by)));
    state.walks.next.extend(walking.map(|by| (id, by)));
    let property_key = state.bodies.properties.acquire(properties);
    Ok(Record {
        aabb,
        velocity,
        mass,
        wanted,
        lent,
        moved,
        id,
        user,
        property_key,
        kind,
        unsettled,
        arriving,
    })
}

fn read_meetings(reader: &mut Reader, next_id: BodyId) -> Result<Meetings, Flaw> {
    let mut list = |overlap: Overlap| -> Result<Vec<Meeting>, Flaw> {
        let meeting = |Pair { ids, users, listening, facing: Facing { side, tilt } }| {
            Flaw::unless(
                ids[0] < ids[1].min(next_id) && may_exist(ids[1], next_id),
                "a pair has impossible ids",
            )?;
            Ok(Meeting {
                ids,
                users,
                listening,
                side,
                tilt,
                overlap,
                fraction: 0.0,
                speed: 0.0,
                impulse: 0.0,
            })
        };
        reader.get::<Vec<Pair>>()?.into_iter().map(meeting).collect()
    };
    let meetings = Meetings {
        contacts: list(Overlap::None)?,
        insides: list(Overlap::Inside)?,
        crossed: list(Overlap::None)?,
    };
    for list in [&meetings.contacts, &meetings.insides] {
        Flaw::unless(list.is_sorted_by(|a, b| a.ids < b.ids), "the pairs are out of order")?;
    }
    Ok(meetings)
}

fn read_events(reader: &mut Reader, next_id: BodyId) -> Result<Vec<Event>, Flaw> {
    let events: Vec<Event> = reader.get()?;
    for event in &events {
        Flaw::unless(may_exist(event.body, next_id), "an event is of a body that never was")?;
        let numbers = [event.speed, event.impulse, event.fraction];
        Flaw::unless(numbers.into_iter().all(f64::is_finite), "an event has a number that is not finite")?;
    }
    Ok(events)
}

/// Whether it has been handed out, or is of a cell.
fn may_exist(id: BodyId, next_id: BodyId) -> bool {
    id < next_id || id.is_cell()
}
