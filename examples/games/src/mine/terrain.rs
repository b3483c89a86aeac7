//! The hills as they are before any digging: dirt over stone, with caves and veins of gold.

use fastrand::Rng;
use jostle::DVec2;

use super::block::{Block, TILE};

pub(super) const COLUMNS: i32 = 1024;
pub(super) const ROWS: i32 = 96;
/// The size of the world.
pub const SIZE: DVec2 = DVec2::new(COLUMNS as f64 * TILE, ROWS as f64 * TILE);
/// Where the miner's feet are at first: in the middle of a block.
pub(super) const START: DVec2 = DVec2::new((SIZE.x + TILE) / 2.0, MEADOW_ROW * TILE);

const MEADOW_ROW: f64 = 24.0;
/// The meadow is flat for this many columns on each side of the start.
const MEADOW_REACH: i32 = 8;
const DIRT_DEPTH: i32 = 3;
/// No cave comes nearer to the surface.
const CAVE_DEPTH: i32 = 6;

/// The row of a column's grass.
pub(super) fn surface(x: i32) -> i32 {
    let x = x.clamp(0, COLUMNS);
    let hilliness = (f64::from((x - COLUMNS / 2).abs() - MEADOW_REACH) / 12.0).clamp(0.0, 1.0);
    (MEADOW_ROW + hilliness * 10.0 * (noise([x, 0], [16, 1], 0) - 0.5)).round() as i32
}

pub(super) fn block([x, y]: [i32; 2]) -> Option<Block> {
    match y - surface(x) {
        _ if x == 0 || x == COLUMNS - 1 || y == ROWS - 1 => Some(Block::Bedrock),
        ..0 => None,
        0..DIRT_DEPTH => Some(Block::Dirt),
        CAVE_DEPTH.. if noise([x, y], [9, 4], 1) > 0.66 => None,
        _ if noise([x, y], [2, 2], 2) > 0.82 => Some(Block::Gold),
        _ => Some(Block::Stone),
    }
}

/// From 0 to 1: random at every `period` columns and rows, and even in between.
fn noise(at: [i32; 2], period: [i32; 2], seed: u64) -> f64 {
    let [x, y] = [0, 1].map(|axis| (at[axis] / period[axis]) as u64);
    let [across, down] = [0, 1].map(|axis| f64::from(at[axis] % period[axis]) / f64::from(period[axis]));
    let corner = |x: u64, y: u64| Rng::with_seed(Rng::with_seed(x << 32 | y << 8 | seed).u64(..)).f64();
    let row = |y| corner(x, y) * (1.0 - across) + corner(x + 1, y) * across;
    row(y) * (1.0 - down) + row(y + 1) * down
}
