//! The server, over real loopback sockets. Tests wait for what must happen, and never time it.

mod access;
mod admin;
mod agones;
mod apart;
mod backend;
mod crowds;
mod grids;
mod hidden;
mod limits;
mod needing;
mod playing;
mod pools;
mod predicting;
mod recordings;
mod roles;
mod rules;
mod saves;
mod support;
