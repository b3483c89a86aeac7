//! Reading updates.

use jostle::{BodyId, Tick};

use crate::grids::read_grids;
use crate::wire::{HAS_GRIDS, HAS_OWN, IS_CUT, MORE_CELLS, Reader, UPDATE};
use crate::{DecodeError, Look, Own, Seen, SeenGrid};

/// What one update said, besides what it did to the [`Replica`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Update {
    /// The last step taken.
    pub tick: Tick,
    /// The player's own body; `None` for a spectator, or a player who has none.
    pub own: Option<Own>,
    /// How many bodies came into view, or changed in more than place.
    pub shown: u64,
    /// How many only moved.
    pub moved: u64,
    /// The bytes that all three lists of bodies took.
    pub body_bytes: usize,
    /// How many chunks of cells came into view, changed or left it.
    pub chunks: u64,
    /// Whether there was no room for all the cells in view. The rest follow, the nearest first.
    pub has_more_cells: bool,
    /// Whether the view holds more bodies than the server sends, so that only those nearest its middle are known.
    pub is_cut: bool,
}

/// A client's copy of the bodies and cells in its view. Each socket needs a new one.
#[derive(Clone, Debug, Default)]
pub struct Replica {
    bodies: Vec<Seen>,
    grids: Vec<SeenGrid>,
}

impl Replica {
    /// The bodies, in order of id.
    pub fn bodies(&self) -> &[Seen] {
        &self.bodies
    }

    /// One body, if it is in view.
    pub fn body(&self, id: BodyId) -> Option<&Seen> {
        self.bodies.binary_search_by_key(&id, |body| body.id).ok().map(|index| &self.bodies[index])
    }

    /// The tile grids, in order of id, if the client has [asked for them](crate::Join::grids).
    pub fn grids(&self) -> &[SeenGrid] {
        &self.grids
    }

    /// Takes in the next update.
    ///
    /// # Errors
    /// [`DecodeError::UnknownType`] for another kind of message from a newer server, which changes nothing and
    /// is to be ignored. Any other error leaves the replica out of step for good.
    pub fn apply(&mut self, message: &[u8]) -> Result<Update, DecodeError> {
        let mut reader = Reader::open(message, UPDATE)?;
        let tick = Tick(reader.varint()?);
        let flags = reader.byte()?;
        let own = (flags & HAS_OWN != 0).then(|| Own::read(&mut reader)).transpose()?;
        let length = reader.0.len();
        self.remove_gone(&mut reader)?;
        let shown = self.add_shown(&mut reader)?;
        let moved = self.shift_moved(&mut reader)?;
        let body_bytes = length - reader.0.len();
        let chunks = if flags & HAS_GRIDS == 0 { 0 } else { read_grids(&mut reader, &mut self.grids)? };
        let (has_more_cells, is_cut) = (flags & MORE_CELLS != 0, flags & IS_CUT != 0);
        Ok(Update { tick, own, shown, moved, body_bytes, chunks, has_more_cells, is_cut })
    }

    fn remove_gone(&mut self, reader: &mut Reader<'_>) -> Result<(), DecodeError> {
        let mut gone = Vec::new();
        each_entry(reader, |_, id| {
            gone.push(id);
            Ok(())
        })?;
        let mut gone = gone.into_iter().peekable();
        self.bodies.retain(|body| gone.next_if_eq(&body.id).is_none());
        gone.next().map_or(Ok(()), |id| Err(DecodeError::BadId(id.get())))
    }

    fn add_shown(&mut self, reader: &mut Reader<'_>) -> Result<u64, DecodeError> {
        let known = self.bodies.len();
        let count = each_entry(reader, |reader, id| {
            let look = Look(reader.byte()?);
            let (min, size) = ([reader.zigzag()?, reader.zigzag()?], [reader.varint()?, reader.varint()?]);
            let body = Seen { id, min, size, user: reader.varint()?, look };
            match self.bodies[..known].binary_search_by_key(&id, |body| body.id) {
                Ok(index) => self.bodies[index] = body,
                Err(_) => self.bodies.push(body),
            }
            Ok(())
        });
        // Two sorted runs, which the stable sort merges in one pass.
        self.bodies.sort_by_key(|body| body.id);
        count
    }

    fn shift_moved(&mut self, reader: &mut Reader<'_>) -> Result<u64, DecodeError> {
        let mut bodies = self.bodies.iter_mut();
        each_entry(reader, |reader, id| {
            let body = bodies.find(|body| body.id == id).ok_or(DecodeError::BadId(id.get()))?;
            for part in &mut body.min {
                *part = part.wrapping_add(reader.zigzag()?);
            }
            Ok(())
        })
    }
}

/// Reads a list's count and ids, and leaves the rest of each entry to `read`.
fn each_entry(
    reader: &mut Reader<'_>,
    mut read: impl FnMut(&mut Reader<'_>, BodyId) -> Result<(), DecodeError>,
) -> Result<u64, DecodeError> {
    let (count, mut id) = (reader.varint()?, 0u64);
    for _ in 0..count {
        let gap = reader.varint()?;
        id = id.checked_add(gap).ok_or(DecodeError::Overflow)?;
        read(reader, BodyId::new(id).filter(|_| gap > 0).ok_or(DecodeError::BadId(id))?)?;
    }
    Ok(count)
}
