//! What passes between a room and its users: calls, and subscriptions. It may use `base`.

pub(crate) mod body_state;
pub(crate) mod call;
pub(crate) mod subscription;
