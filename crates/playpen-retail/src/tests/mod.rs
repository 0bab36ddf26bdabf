//! No retail disc is to hand. `fixtures` spell each format out byte by byte, so that a misreading which
//! the reader shared with `playpen-stand-in` would show; the rest run on discs that `playpen-stand-in` makes.

mod card;
mod check;
#[cfg(unix)]
mod confined;
mod damage;
mod export;
mod ffmpeg;
mod fixtures;
mod hearing;
mod pictures;
mod round_trip;
mod rules;
mod scene;
mod songs;

use playpen_content::{Detail, Library};
use playpen_sim::Level;
use playpen_stand_in::Press;

use crate::Retail;

fn open(press: &Press) -> Retail {
    Retail::new(press.disc()).unwrap()
}

/// The same from an image of 2048-byte sectors, made in `folder`.
fn open_cooked(press: &Press, folder: &std::path::Path) -> Retail {
    let (disc, path) = (press.disc(), folder.join("game.iso"));
    let sectors = disc.sectors(psx_disc::Lba(0), disc.end().0);
    let bytes: Vec<_> = sectors.map(|it| it.unwrap().data().to_vec()).collect();
    std::fs::write(&path, bytes.concat()).unwrap();
    Retail::open(&path).unwrap()
}

fn load(press: &Press, number: u8) -> Level {
    open(press).load(&number.to_string(), Detail::Full).unwrap()
}
