//! Playpen's engine against its two originals: the console edition and the retail game.
//!
//! [`Engine`] is the port. A [`Subject`] is an original with its profile, and makes a [`Case`] of each
//! scenario. A [`Bench`] plays a case on both sides.
//!
//! This crate is a part of the `playpen` program. It is not published, and is no library for others.

#![forbid(unsafe_code)]

mod bench;
pub mod console;
mod edition;
mod port;
mod ports;
pub mod random;
mod subject;
mod suite;

pub use bench::{Bench, Done, Take};
pub use edition::Edition;
pub use port::{Engine, Painter, add_names};
pub use ports::Ports;
pub use subject::{Case, Options, Subject};
pub use suite::Entry;
