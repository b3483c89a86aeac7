//! Every edit and query as a value, for scripts, recordings, channels and the wire.

use jostle_math::{DVec2, Side};

use crate::body::Body;
use crate::cell::{Fill, GridId};
use crate::id::BodyId;
use crate::query::{Filter, Hit, Nearby};

/// A call on a [`World`](crate::World), as data. Each variant does what the method of its name does.
///
/// A query asks about the past if its filter is [as of](Filter::as_of) an earlier tick.
///
/// Commands are built by their fields, so a variant never gains one. What is new comes as another variant, or
/// inside [`Body`] and [`Filter`].
///
/// ```
/// use jostle::{Answer, Body, Command, World};
///
/// let mut world = World::default();
/// let answer = world.apply(Command::Spawn { body: Body::dynamic([0, 0], [1, 1]) })?;
/// assert!(matches!(answer, Answer::Spawned(id) if world.contains(id)));
/// # Ok::<(), jostle::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the fields are the arguments of the linked methods")]
pub enum Command {
    /// [`World::spawn`](crate::World::spawn); answers [`Answer::Spawned`].
    Spawn { body: Body },
    /// [`World::remove`](crate::World::remove).
    Remove { body: BodyId },
    /// [`World::set`](crate::World::set), with the whole new description.
    Set { body: BodyId, to: Body },
    /// [`World::set_velocity`](crate::World::set_velocity); a component that is `None` is left alone.
    SetVelocity { body: BodyId, velocity: [Option<f64>; 2] },
    /// [`World::impulse`](crate::World::impulse).
    Impulse { body: BodyId, impulse: DVec2 },
    /// [`World::teleport`](crate::World::teleport).
    Teleport { body: BodyId, min: DVec2 },
    /// [`World::move_to`](crate::World::move_to).
    MoveTo { body: BodyId, min: DVec2 },
    /// [`World::move_by`](crate::World::move_by); answers [`Answer::Hits`].
    Move { body: BodyId, by: DVec2 },
    /// [`World::test_move`](crate::World::test_move); answers [`Answer::Hits`].
    TestMove { body: BodyId, by: DVec2 },
    /// [`World::resize`](crate::World::resize); answers [`Answer::Resized`].
    Resize { body: BodyId, size: DVec2, anchor: Side },
    /// [`World::drop_through`](crate::World::drop_through).
    DropThrough { body: BodyId },
    /// [`World::set_gravity`](crate::World::set_gravity).
    SetGravity { gravity: DVec2 },
    /// [`World::ray`](crate::World::ray); answers [`Answer::Hit`].
    Ray { from: DVec2, to: DVec2, filter: Filter },
    /// [`World::ray_all`](crate::World::ray_all); answers [`Answer::Hits`].
    RayAll { from: DVec2, to: DVec2, filter: Filter },
    /// [`World::cast`](crate::World::cast); answers [`Answer::Hit`].
    Cast { min: DVec2, size: DVec2, by: DVec2, filter: Filter },
    /// [`World::cast_all`](crate::World::cast_all); answers [`Answer::Hits`].
    CastAll { min: DVec2, size: DVec2, by: DVec2, filter: Filter },
    /// [`World::overlap`](crate::World::overlap); answers [`Answer::Bodies`].
    Overlap { min: DVec2, size: DVec2, filter: Filter },
    /// [`World::point`](crate::World::point); answers [`Answer::Bodies`].
    Point { at: DVec2, filter: Filter },
    /// [`World::within`](crate::World::within); answers [`Answer::Bodies`].
    Within { at: DVec2, radius: f64, filter: Filter },
    /// [`World::nearest`](crate::World::nearest); answers [`Answer::Nearby`].
    Nearest { at: DVec2, count: usize, radius: f64, filter: Filter },
    /// [`World::add_grid`](crate::World::add_grid); answers [`Answer::Grid`].
    AddGrid { min: DVec2, cell: DVec2 },
    /// [`World::remove_grid`](crate::World::remove_grid).
    RemoveGrid { grid: GridId },
    /// [`World::add_cell_kind`](crate::World::add_cell_kind); answers [`Answer::CellKind`].
    AddCellKind { grid: GridId, kind: Body },
    /// [`World::set_cells`](crate::World::set_cells).
    SetCells { grid: GridId, at: [i32; 2], count: [u32; 2], kind: Option<u16> },
    /// [`TileGrid::fills_in`](crate::TileGrid::fills_in); answers [`Answer::Fills`].
    GetCells { grid: GridId, at: [i32; 2], count: [u32; 2] },
    /// [`World::suspend_region`](crate::World::suspend_region).
    SuspendRegion { min: DVec2, size: DVec2 },
    /// [`World::resume_region`](crate::World::resume_region).
    ResumeRegion { min: DVec2, size: DVec2 },
}

/// What a [`Command`] gives back.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    /// The edit was made, and has nothing to tell.
    Done,
    /// The new body.
    Spawned(BodyId),
    /// Whether there was room.
    Resized(bool),
    /// The first hit, if any.
    Hit(Option<Hit>),
    /// Every hit, in order.
    Hits(Vec<Hit>),
    /// The bodies found, in spawn order.
    Bodies(Vec<BodyId>),
    /// The bodies found, nearest first.
    Nearby(Vec<Nearby>),
    /// The new grid.
    Grid(GridId),
    /// The index of the new kind of cell.
    CellKind(u16),
    /// The cells that are filled.
    Fills(Vec<Fill>),
}
