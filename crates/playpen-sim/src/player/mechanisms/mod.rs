//! What a level or a character adds to the player's update.
//!
//! The original runs such code after the animator and before the state's handler, and so does this.

mod monster;

use crate::body::Update;

pub(super) fn run(update: &mut Update) {
    monster::bite_or_roar(update);
}
