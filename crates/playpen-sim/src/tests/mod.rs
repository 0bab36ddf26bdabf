//! Behaviour tests, played on small levels and clips made here.
//!
//! A test that says "measured" holds numbers that the authors of github.com/Toyz/rugrats recorded from
//! the running original. So does one that says "fitted", in a set-up that had to be inferred. The others'
//! numbers are worked out from the rules that they describe.

mod air;
mod camera;
mod characters;
mod crowds;
mod doors;
mod fields;
mod gadgets;
mod ground;
mod layers;
mod math;
mod movers;
mod objects;
mod routes;
mod rules;
mod short_cuts;
mod things;
pub(crate) mod yard;
