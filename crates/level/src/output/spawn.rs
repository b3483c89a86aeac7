//! From a level to the bodies of a world.

use jostle::{Axis, Body, BodyId, Side, World};

use super::level::{Level, Piece, Role};

impl Piece {
    /// The static body that stands for it. As y points down, a one-way box faces `-y`.
    pub fn to_body(&self) -> Body {
        let mut body = Body::fixed(self.min, self.size);
        body.slope = self.slope;
        match self.role {
            Role::Solid => body,
            Role::OneWay => body.one_way(self.slope.map_or(Side::NegY, |slope| slope.side(Axis::Y))),
            Role::Sensor => body.sensor(),
        }
    }
}

impl Level {
    /// Spawns a body for each piece. Spawn points are left to the game.
    ///
    /// ```
    /// use jostle::{Filter, World};
    /// use jostle_level::Import;
    ///
    /// let mut world = World::builder().gravity([0, 500]).build()?;
    /// let cave = Import::new().read("tests/fixtures/cave.tmx")?.spawn(&mut world)?;
    ///
    /// let hit = world.ray([70, 40], [120, 40], Filter::default())?.unwrap();
    /// let tile = &cave.piece(hit.body).unwrap().source;
    /// assert_eq!(tile.property("breakable").unwrap(), true);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a piece is outside the world's range. No piece is then left in the world.
    pub fn spawn(&self, world: &mut World) -> Result<Spawned, jostle::Error> {
        self.spawn_with(world, Piece::to_body)
    }

    /// Like [`spawn`](Self::spawn), with bodies of your making, such as ice without friction.
    ///
    /// # Errors
    /// If the world refuses a body. No piece is then left in the world.
    pub fn spawn_with(
        &self,
        world: &mut World,
        mut to_body: impl FnMut(&Piece) -> Body,
    ) -> Result<Spawned, jostle::Error> {
        let mut spawned = Spawned(Vec::with_capacity(self.pieces.len()));
        for piece in &self.pieces {
            match world.spawn(to_body(piece)) {
                Ok(id) => spawned.0.push((id, piece.clone())),
                Err(error) => {
                    spawned.remove(world);
                    return Err(error);
                }
            }
        }
        Ok(spawned)
    }
}

/// The bodies that [`Level::spawn`] made, each with its piece.
#[derive(Clone, Debug)]
pub struct Spawned(Vec<(BodyId, Piece)>);

impl Spawned {
    /// The piece behind a body, and so its tile and properties; `None` if the body is not of this level.
    pub fn piece(&self, body: BodyId) -> Option<&Piece> {
        // Ids count up in spawn order.
        let index = self.0.binary_search_by_key(&body, |&(id, _)| id).ok()?;
        Some(&self.0[index].1)
    }

    /// Each body and its piece, in the order of [`Level::pieces`].
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (BodyId, &Piece)> {
        self.0.iter().map(|(id, piece)| (*id, piece))
    }

    /// Takes the level out of the world again.
    pub fn remove(self, world: &mut World) {
        for (id, _) in self.0 {
            // The game may have removed it already.
            world.remove(id).ok();
        }
    }
}
