//! One thread's share of the soft pairs, and the pressures that it finds in them.

use jostle_math::Axis::{X, Y};
use jostle_math::{Axis, DVec2};
use wide::f32x4;

use super::pressure::{Gait, Overlaps, Pressure};
use crate::geometry::{Disc, DiscPairs, PackedDisc};
use crate::step::pair::Found;
use crate::store::{Bodies, Record};
use crate::util::bits::ones;
use crate::util::digest::digest;
use crate::util::float::unit;

/// What the pairs are read from. The lists are by mover.
#[derive(Clone, Copy)]
pub(super) struct Walkers<'a> {
    pub(super) bodies: &'a Bodies,
    pub(super) discs: &'a [PackedDisc],
    pub(super) gaits: &'a [Gait],
    pub(super) stiffness: f32,
}

/// Pressures add up exactly, so it does not matter how the pairs are shared out.
#[derive(Debug, Default)]
pub(super) struct Share {
    /// The mover that `pressures` starts at.
    first: usize,
    pressures: Vec<Pressure>,
    /// How many pairs overlap.
    pub(super) count: usize,
    overlapping: Vec<[u32; 2]>,
    /// For each four of those.
    overlaps: Vec<Overlaps>,
}

impl Share {
    /// Takes the pairs of a run of chunks.
    pub(super) fn gather(&mut self, walkers: Walkers, run: &[Found]) {
        let run = run.iter().filter(|found| found.neighbours.any_soft());
        let named = run.clone().map(|found| found.named.clone());
        let named = named.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        (self.first, self.count) = (named.start as usize, 0);
        self.pressures.clear();
        self.pressures.resize(named.len(), Pressure::default());

        let Walkers { bodies, discs, .. } = walkers;
        for Found { neighbours, .. } in run {
            self.take(
                walkers,
                &neighbours.soft_pairs,
                #[inline(always)]
                |four| DiscPairs::of_packed(of_each(four, discs)),
            );
            let disc = |mover: u32| Disc::within(bodies.movers[mover as usize].aabb);
            self.take(walkers, &neighbours.vast_soft_pairs, |four| {
                DiscPairs::of(four.map(|pair| pair.map(disc)))
            });
        }
    }

    /// Adds what it has for the movers from `first` on.
    pub(super) fn add_to(&self, first: usize, pressures: &mut [Pressure]) {
        let own = self.pressures.get(first.saturating_sub(self.first)..).unwrap_or_default();
        let sums = pressures.get_mut(self.first.saturating_sub(first)..).unwrap_or_default();
        sums.iter_mut().zip(own).for_each(|(sum, &part)| sum.add(part));
    }

    #[inline(never)]
    fn take(&mut self, walkers: Walkers, pairs: &[[u32; 2]], discs: impl Fn(&[[u32; 2]; 4]) -> DiscPairs) {
        // No predictor could guess which overlap, so they are first noted as bits.
        self.overlapping.clear();
        for pairs in pairs.chunks(64) {
            let (mut bits, mut tested) = (0, 0);
            in_fours(
                pairs,
                #[inline(always)]
                |four, real| {
                    bits |= (u64::from(discs(four).overlapping()) & ((1 << real) - 1)) << tested;
                    tested += real;
                },
            );
            self.overlapping.extend(ones(bits).map(|index| pairs[index]));
        }
        self.count += self.overlapping.len();

        // One loop would be a chain too long for the CPU to overlap with its next turn.
        let (overlapping, overlaps) = (self.overlapping.as_slice(), &mut self.overlaps);
        overlaps.clear();
        in_fours(
            overlapping,
            #[inline(always)]
            |four, _| {
                let discs = discs(four);
                overlaps.push(Overlaps::new(
                    &discs,
                    normals(walkers.bodies, four, &discs),
                    walkers.stiffness,
                ));
            },
        );
        let (first, pressures, mut overlaps) = (self.first, self.pressures.as_mut_slice(), overlaps.iter());
        in_fours(
            overlapping,
            #[inline(always)]
            |four, real| {
                let overlaps = overlaps.next().expect("there is one for each four");
                let [on_a, on_b] = overlaps.press(of_each(four, walkers.gaits));
                for (lane, &[a, b]) in four[..real].iter().enumerate() {
                    pressures[a as usize - first].add(on_a[lane]);
                    pressures[b as usize - first].add(on_b[lane]);
                }
            },
        );
    }
}

/// Visits four pairs at a time, with how many are real. The last are filled up with copies.
#[inline(always)]
fn in_fours(pairs: &[[u32; 2]], mut visit: impl FnMut(&[[u32; 2]; 4], usize)) {
    let (fours, rest) = pairs.as_chunks::<4>();
    for four in fours {
        visit(four, 4);
    }
    if let Some(last) = rest.last() {
        visit(&std::array::from_fn(|lane| *rest.get(lane).unwrap_or(last)), rest.len());
    }
}

#[inline(always)]
fn of_each<T: Copy>(&[a, b, c, d]: &[[u32; 2]; 4], by_mover: &[T]) -> [[T; 2]; 4] {
    let of = |[first, second]: [u32; 2]| [by_mover[first as usize], by_mover[second as usize]];
    [of(a), of(b), of(c), of(d)]
}

/// The way that the first of each pair is pushed, and how far apart their centres are.
#[inline(always)]
fn normals(bodies: &Bodies, four: &[[u32; 2]; 4], discs: &DiscPairs) -> ([f32x4; 2], f32x4) {
    let distance = discs.squared_distance().sqrt();
    // A distance that is not 0 is at least 1.
    let per_step = f32x4::ONE / distance.fast_max(f32x4::ONE);
    let mut normal = [discs.offset[X] * per_step, discs.offset[Y] * per_step];
    let coincide = distance.simd_eq(f32x4::ZERO);
    if coincide.any() {
        let ways = ways_apart(bodies, four);
        normal = [coincide.select(ways[X], normal[X]), coincide.select(ways[Y], normal[Y])];
    }
    (normal, distance)
}

/// For two with one centre. The ways look random, so that many spread out evenly, and follow from ids only where
/// the bodies are alike.
#[cold]
fn ways_apart(bodies: &Bodies, four: &[[u32; 2]; 4]) -> [f32x4; 2] {
    let ways = four.map(|pair| {
        let [a, b] = pair.map(|mover| &bodies.movers[mover as usize]);
        let is_alike = Record { id: b.id, ..*a } == *b;
        let seed = |record: &Record| {
            let [mass, x, y] = [record.mass, record.velocity.x, record.velocity.y].map(f64::to_bits);
            let width = Disc::within(record.aabb).width().steps() as u64;
            digest([mass, x, y, width, record.user, if is_alike { record.id.get() } else { 0 }])
        };
        let bits = seed(a).wrapping_add(seed(b));
        let way = unit(DVec2::new((bits as i16 | 1).into(), ((bits >> 16) as i16).into()));
        if a.canonical_order(b, &bodies.properties).is_lt() { way } else { -way }
    });
    Axis::BOTH.map(|axis| f32x4::from_array(ways.map(|way| way[axis] as f32)))
}
