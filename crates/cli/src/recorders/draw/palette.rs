//! The colours. There are few, so that a pixel is one byte and a GIF needs no dithering.

use jostle::{Body, BodyId, Kind};

/// The inside and the edge of a body, as indices into [`bytes`].
#[derive(Clone, Copy)]
pub(super) struct Paint {
    pub(super) fill: Option<u8>,
    pub(super) edge: u8,
}

pub(super) const BACKGROUND: u8 = 0;
/// Never drawn; in a frame of an animation, it stands for a pixel that has not changed, and in a sheet for a clear one.
pub(super) const UNCHANGED: u8 = 1;

/// Pairs of a fill and an edge, as `0xRRGGBB`.
const COLORS: [[u32; 2]; 13] = [
    [0x12151e, 0x12151e], // background
    [0x2c3347, 0x38415a], // static
    [0x3d5a73, 0x5f8bb0], // one-way
    [0x12151e, 0x4f9d8a], // sensor
    [0xc9d1e6, 0x8791ab], // kinematic
    [0xff6b6b, 0xa84149], // dynamic, from here on
    [0xff9f5a, 0xa8633a],
    [0xffd166, 0xa88742],
    [0x8fe388, 0x569258],
    [0x4ecdc4, 0x2f8282],
    [0x5ab0ff, 0x386fa8],
    [0xa78bfa, 0x6a58a5],
    [0xf78fc7, 0xa15a84],
];
const FIRST_DYNAMIC: u8 = 5;

/// Red, green and blue for each index.
pub(super) fn bytes() -> Vec<u8> {
    COLORS.as_flattened().iter().flat_map(|color| color.to_be_bytes().into_iter().skip(1)).collect()
}

pub(super) fn paint(id: BodyId, body: &Body) -> Paint {
    let pair = match body.kind {
        _ if body.sensor => 3,
        _ if body.one_way.is_some() => 2,
        Kind::Static => 1,
        Kind::Kinematic => 4,
        // The top bits of a multiple of the golden ratio, so that neighbours in spawn order differ.
        Kind::Dynamic => FIRST_DYNAMIC + (id.get().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 61) as u8,
    };
    Paint { fill: (!body.sensor).then_some(2 * pair), edge: 2 * pair + 1 }
}
