//! How fast each member goes: bodies that touch bounce, share momentum and rub.

mod bounce;
mod carriers;
mod contacts;
mod exchange;
mod friction;

pub(super) use self::contacts::Moment;
pub(super) use self::exchange::Exchange;
pub(super) use self::friction::rub;
