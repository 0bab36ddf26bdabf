//! A disc in the retail formats, made by the writer that `playpen-retail` is tested with.

#[path = "../../crates/playpen-retail/src/tests/stand_in.rs"]
#[allow(dead_code, reason = "only a part is used")]
mod stand_in;
#[path = "../../crates/playpen-retail/src/tests/writer/mod.rs"]
#[allow(dead_code, reason = "only a part is used")]
mod writer;

use playpen_sim::level::{Behaviour, Hinge, Travel};

use self::stand_in::StandIn;
pub use self::writer::Press;

/// The number of the disc's one level.
pub const LEVEL: u8 = 3;

/// The level has a door, a mover, a character with a route, and collectibles.
pub fn press() -> Press {
    let mut level = StandIn::new(LEVEL, 1);
    level.add(1, Behaviour::HingedDoor(Hinge::default()), 0);
    level.add(2, Behaviour::Mover(Travel::default()), 1);
    level.someone(3, 2, 0).route = level.goal(2);
    level.scattered(4, 0..3, true);
    level.press()
}
