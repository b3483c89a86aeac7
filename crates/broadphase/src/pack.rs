//! Fills a tier, by a counting sort.

use jostle_math::Aabb;
use rayon::prelude::*;

use crate::buffer;
use crate::census::{CLASSES, Census, Scale};
use crate::layer::Layer;
use crate::tag::{Tags, Teams};
use crate::threads::Threads;
use crate::tier::Tier;

/// Boxes that a thread takes at a time.
const CHUNK: usize = 1024;

/// The keys that wait to be packed, and the buffers that packing reuses.
#[derive(Clone, Debug, Default)]
pub(crate) struct Packer {
    pub(crate) loose: Vec<u32>,
    /// Each loose key's class, and later its slot.
    filed: Vec<u32>,
    /// What each chunk holds.
    surveys: Vec<Vec<Census>>,
    censuses: Vec<Census>,
    /// By class.
    layer_of: Vec<u16>,
}

impl Packer {
    /// Moves the loose keys into an empty tier.
    ///
    /// The sort itself takes one thread, so another does `meanwhile`.
    pub(crate) fn pack(
        &mut self,
        tier: &mut Tier,
        (boxes, tags): (&[Aabb], &Tags),
        threads: Threads,
        meanwhile: impl FnOnce() + Send,
    ) {
        if self.loose.is_empty() {
            return meanwhile();
        }
        self.take_census(boxes, tags, threads);
        self.lay_out(&mut tier.layers);
        self.find_slots(&tier.layers, boxes, threads);
        threads.both(|| self.sort(tier), meanwhile);
        fill_sieve(tier, boxes, threads);
        tier.live = self.loose.len();
        self.loose.clear();
    }

    /// Gives back what packing `count` keys does not need.
    pub(crate) fn trim(&mut self, count: usize) {
        buffer::trim(&mut self.loose, count);
        buffer::trim(&mut self.filed, count);
    }

    fn take_census(&mut self, boxes: &[Aabb], tags: &Tags, threads: Threads) {
        let (scale, chunks) = (Scale::new(&self.loose, boxes), self.loose.len().div_ceil(CHUNK));
        let teams = Teams::new(&self.loose, tags);
        buffer::set_len(&mut self.filed, self.loose.len());
        self.surveys.resize_with(self.surveys.len().max(chunks), || Vec::with_capacity(8));
        threads.each(
            self.loose.par_chunks(CHUNK).zip(self.filed.par_chunks_mut(CHUNK)).zip(&mut self.surveys),
            |((keys, classes), censuses)| scale.survey(keys, boxes, &teams, classes, censuses),
        );
        self.censuses.clear();
        self.surveys[..chunks].iter().flatten().for_each(|census| census.add_to(&mut self.censuses));
    }

    fn lay_out(&self, layers: &mut Vec<Layer>) {
        let (mut entries, mut slots) = (0, 0);
        for census in &self.censuses {
            let layer = Layer::new(census, entries, slots);
            (entries, slots) = (layer.entries.end, layer.slots().end);
            layers.push(layer);
        }
    }

    fn find_slots(&mut self, layers: &[Layer], boxes: &[Aabb], threads: Threads) {
        self.layer_of.resize(CLASSES, 0);
        let layer_of = self.layer_of.as_mut_slice();
        (0..).zip(&self.censuses).for_each(|(layer, census)| layer_of[census.class as usize] = layer);
        threads.each(self.loose.par_chunks(CHUNK).zip(self.filed.par_chunks_mut(CHUNK)), |(keys, filed)| {
            for (&key, filed) in keys.iter().zip(filed) {
                let layer = &layers[usize::from(layer_of[*filed as usize])];
                *filed = layer.slot_of(&boxes[key as usize]) as u32;
            }
        });
    }

    fn sort(&self, tier: &mut Tier) {
        tier.starts.clear();
        buffer::set_len(&mut tier.starts, tier.layers.last().map_or(0, |layer| layer.slots().end) + 1);
        buffer::set_len(&mut tier.keys, self.loose.len());
        let (starts, keys) = (&mut tier.starts[..], &mut tier.keys[..]);
        for &slot in &self.filed {
            starts[slot as usize] += 1;
        }
        let mut end = 0;
        for start in &mut *starts {
            end += *start;
            *start = end;
        }
        for (&slot, &key) in self.filed.iter().zip(&self.loose).rev() {
            let start = &mut starts[slot as usize];
            *start -= 1;
            keys[*start as usize] = key;
        }
    }
}

fn fill_sieve(tier: &mut Tier, boxes: &[Aabb], threads: Threads) {
    tier.sieve.set_len(tier.keys.len());
    for layer in &tier.layers {
        let keys = tier.keys[layer.entries.clone()].par_chunks(CHUNK);
        threads.each(keys.zip(tier.sieve.chunks_mut(layer.entries.clone(), CHUNK)), |(keys, columns)| {
            let [left, bottom, right, top] = columns.map(|column| &mut column[..keys.len()]);
            for (at, &key) in keys.iter().enumerate() {
                [left[at], bottom[at], right[at], top[at]] = layer.coarse_box(&boxes[key as usize]);
            }
        });
    }
}
