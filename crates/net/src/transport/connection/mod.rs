//! The limits that a TCP connection carries from its HTTP request into its WebSocket. It may use `base`.

pub(crate) mod permit;
pub(crate) mod read_budget;
