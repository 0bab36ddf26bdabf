//! A monster's bite and roar, which take the place of using and grabbing.

use crate::body::{State, Update};
use crate::level::Clip;
use crate::world::Event;

#[doc(alias = "0x8005cc2c", alias = "0x8005ce74")]
pub(super) fn bite_or_roar(update: &mut Update) {
    if !update.rig.character.motion.monster || update.body.is_airborne() {
        return;
    }
    let (state, clip) = if update.intent.action {
        (State::Bite, Clip::BITE)
    } else if update.intent.grab {
        (State::Roar, Clip::ROAR)
    } else {
        return;
    };
    if ![state, State::Climb, State::Float].contains(&update.body.state) {
        update.interrupt(state, clip);
        update.emit(Event::Attacked);
    }
}
