//! How fast each member goes: bodies that touch bounce, share momentum and rub.

mod bounce;
mod carriers;
mod contacts;
mod exchange;
mod frames;
mod friction;
mod holds;
mod loose_groups;
mod rebounds;
mod slants;

pub(super) use self::carriers::{Carriage, Mixed};
pub(super) use self::contacts::Moment;
pub(super) use self::exchange::Exchange;
pub(super) use self::friction::rub;
pub(super) use self::rebounds::Rebounds;
pub(super) use self::slants::Slants;
