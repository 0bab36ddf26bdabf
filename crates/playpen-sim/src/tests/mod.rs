//! Behaviour tests, played on small levels and clips made here.
//!
//! A test that says "measured" holds numbers that the authors of github.com/Toyz/rugrats recorded from
//! the running original. The others' numbers are worked out by hand from the rules that they describe.

mod air;
mod camera;
mod characters;
mod crowds;
mod doors;
mod fields;
mod gadgets;
mod ground;
mod movers;
mod objects;
mod routes;
mod rules;
mod short_cuts;
mod things;
pub(crate) mod yard;
