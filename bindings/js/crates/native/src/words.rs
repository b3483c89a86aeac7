//! Answers as rows of 64-bit words, which cross to JavaScript in one copy. `words.ts` reads them.

use jostle::{Aabb, BodyId, Contact, DVec2, Event, Fill, Hit, Nearby};

/// Something that can be written as words.
pub(crate) trait Words {
    fn write(&self, out: &mut Vec<u64>);
}

pub(crate) fn words<T: Words>(rows: impl IntoIterator<Item = T>) -> Vec<u64> {
    let mut out = Vec::new();
    rows.into_iter().for_each(|row| row.write(&mut out));
    out
}

impl Words for u64 {
    fn write(&self, out: &mut Vec<u64>) {
        out.push(*self);
    }
}

/// Writes each type as the list of its parts.
macro_rules! rows {
    ($($type:ty: |$it:ident| $($part:expr),*;)*) => {$(
        impl Words for $type {
            fn write(&self, out: &mut Vec<u64>) {
                let $it = *self;
                $($part.write(out);)*
            }
        }
    )*};
}

rows! {
    f64: |it| it.to_bits();
    DVec2: |it| it.x, it.y;
    BodyId: |it| it.get();
    Aabb: |it| it.min.to_dvec2(), it.size().to_dvec2();
    Hit: |it| it.body, it.user, it.side as u64, it.normal(), it.fraction, it.point;
    Nearby: |it| it.body, it.user, it.distance;
    Contact: |it| it.other, it.other_user, it.side as u64, it.normal();
    Event: |it| it.kind as u64, it.body, it.other, it.side as u64, it.normal(), it.user, it.other_user, it.speed,
        it.impulse, it.fraction;
    Fill: |it| DVec2::from(it.at.map(f64::from)), DVec2::from(it.count.map(f64::from)), it.kind.map_or(0, u64::from);
}
