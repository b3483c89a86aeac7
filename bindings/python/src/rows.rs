//! Answers as tuples, in the order of the fields of `_records.py`.

use jostle::{Aabb, Contact, DVec2, Event, Fill, Hit, Move, Nearby};

pub(crate) type Xy = (f64, f64);
type Word = &'static str;

/// Something that goes to Python as a tuple.
pub(crate) trait Row {
    type Tuple;

    fn tuple(self) -> Self::Tuple;
}

pub(crate) type Tuple<T> = <T as Row>::Tuple;

pub(crate) fn tuples<T: Row>(rows: impl IntoIterator<Item = T>) -> Vec<T::Tuple> {
    rows.into_iter().map(T::tuple).collect()
}

macro_rules! rows {
    ($($type:ty => $tuple:ty: |$it:ident| $parts:expr;)*) => {$(
        impl Row for $type {
            type Tuple = $tuple;

            fn tuple(self) -> $tuple {
                let $it = self;
                $parts
            }
        }
    )*};
}

rows! {
    DVec2 => Xy: |it| it.into();
    Aabb => (Xy, Xy): |it| (it.min.to_dvec2().into(), it.size().to_dvec2().into());
    Hit => (u64, u64, Word, Xy, f64, Xy):
        |it| (it.body.get(), it.user, it.side.as_str(), it.normal().into(), it.fraction, it.point.into());
    Move => (Xy, Vec<Tuple<Hit>>): |it| (it.min.into(), tuples(it.hits));
    Nearby => (u64, u64, f64): |it| (it.body.get(), it.user, it.distance);
    Contact => (u64, u64, Word, Xy): |it| (it.other.get(), it.other_user, it.side.as_str(), it.normal().into());
    Event => (Word, u64, u64, Word, Xy, u64, u64, f64, f64, f64): |it| (
        it.kind.as_str(), it.body.get(), it.other.get(), it.side.as_str(), it.normal().into(), it.user, it.other_user,
        it.speed, it.impulse, it.fraction,
    );
    Fill => ((i32, i32), (u32, u32), Option<u16>): |it| (it.at.into(), it.count.into(), it.kind);
}
