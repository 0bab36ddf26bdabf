//! A disc in the retail formats, made by the writer that `playpen-retail` is tested with.

use playpen_sim::level::{Behaviour, Hinge, Travel};
pub use playpen_stand_in::Press;
use playpen_stand_in::StandIn;
use playpen_stand_in::sound::{ORGAN, tone};

/// The number of the disc's one level.
pub const LEVEL: u8 = 3;

/// A program, a volume, a pan, a loop round a bent note, a tempo and the end.
const SONG: &[u8] =
    b"\0\xc0\0\0\xb0\x07\x64\0\x0a\x20\0\x63\x14\0\x06\x02\0\x90\x3c\x7f\x01\xe0\0\x50\
    \x02\x90\x3c\0\0\xb0\x63\x1e\0\xff\x51\x03\0\0\x01\xff\x2f\0";

/// The level has a door, a mover, a character with a route, collectibles and a song.
pub fn press() -> Press {
    let mut level = StandIn::new(LEVEL, 1);
    level.add(1, Behaviour::HingedDoor(Hinge::default()), 0);
    level.add(2, Behaviour::Mover(Travel::default()), 1);
    level.someone(3, 2, 0).route = level.goal(2);
    level.scattered(4, 0..3, true);
    let (mut press, tones) = (
        level.press(),
        vec![tone(1, [0, 127], ORGAN), tone(2, [0, 127], ORGAN)],
    );
    for bank in [109, 151] {
        press.bank(bank, std::slice::from_ref(&tones));
    }
    press.sound_set(Some(LEVEL), &[SONG], 0);
    press
}
