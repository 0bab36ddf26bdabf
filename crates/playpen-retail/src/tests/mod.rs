//! No retail disc is to hand. `fixtures` spell each format out byte by byte, so that a misreading which
//! the reader shared with `writer` would show; the rest run on discs that `writer` makes.

mod check;
mod compare;
mod damage;
mod export;
mod fixtures;
mod round_trip;
mod rules;
mod scene;
mod stand_in;
mod writer;

use playpen_content::{Detail, Library};
use playpen_sim::Level;

use crate::Retail;

fn open(press: &writer::Press) -> Retail {
    Retail::new(press.disc()).unwrap()
}

fn load(press: &writer::Press, number: u8) -> Level {
    open(press).load(&number.to_string(), Detail::Full).unwrap()
}
