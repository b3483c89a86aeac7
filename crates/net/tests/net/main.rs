//! The server, over real loopback sockets. Tests wait for what must happen, and never time it.

mod access;
mod admin;
mod agones;
mod apart;
mod backend;
mod crowds;
mod grids;
mod limits;
mod playing;
mod rules;
mod saves;
mod support;
