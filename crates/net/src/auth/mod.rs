//! Who may do what, and the tokens that show it. It may use `base`.

pub(crate) mod access;
pub(crate) mod token;
