//! The level's own logic: its cast, the frame's phase, the queue of happenings, and the rules.

mod cast;
mod conditions;
mod cry;
mod effects;
mod rules;
mod scene;

use serde::{Deserialize, Serialize};

pub(crate) use cast::Cast;
pub(crate) use conditions::Judge;
pub(crate) use scene::Scene;

use crate::level::{Button, Level, Place, RoomId, Rule, Rules, StageId};
use crate::player::Input;
use crate::time::Ticks;
use crate::world::{Bits, Exit};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Director {
    pub stage: StageId,
    pub counters: [i16; Rules::MAX_COUNTERS],
    /// The time left; zero when there is no clock.
    pub clock: Ticks,
    /// Zero is unlimited.
    pub tries: u8,
    pub exit: Option<Exit>,
    pub cry: Option<Cry>,
    /// What is left of a message's pause.
    pause: Ticks,
    checkpoint: Option<Place>,
    /// The rules that have fired.
    fired: Bits,
    /// The rules without a trigger whose conditions held when last tested.
    holding: Bits,
    /// The room that the player was in when last looked at.
    room: Option<RoomId>,
    pub water_hurts: bool,
    /// The time until water next hurts a player who stands, and one who moves.
    water_timers: [Ticks; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Cry {
    left: Ticks,
    was_last_try: bool,
}

/// What kind of frame is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Play,
    /// The world waits while a message is read.
    Message,
    /// The world waits while the player cries over a lost try.
    Cry,
    /// The level has ended.
    Over,
}

impl Director {
    pub fn new(level: &Level, start: Place) -> Self {
        Self {
            tries: level.settings.tries,
            checkpoint: level.settings.respawn_at_start.then_some(start),
            water_hurts: level.settings.water_hurts,
            ..Self::default()
        }
    }

    pub fn phase(&self) -> Phase {
        if self.exit.is_some() {
            Phase::Over
        } else if self.cry.is_some() {
            Phase::Cry
        } else if self.pause > Ticks::ZERO {
            Phase::Message
        } else {
            Phase::Play
        }
    }

    /// Counts a message's pause down. A press of jump ends it.
    pub fn wait_for_message(&mut self, input: &Input, dt: Ticks) {
        self.pause.run_down(dt);
        if input.presses(Button::Jump) {
            self.pause = Ticks::ZERO;
        }
    }

    pub fn has_fired(&self, index: usize) -> bool {
        index < Rules::MAX_RULES && self.fired.contains(index)
    }

    /// Whether the rule at `index` applies in the present stage, and has not had its one firing.
    pub fn is_live(&self, index: usize, rule: &Rule) -> bool {
        rule.applies_in(self.stage) && !(rule.once && self.has_fired(index))
    }

    /// Whether a cry or the level's end has stopped the rules from hearing any more.
    fn is_stopped(&self) -> bool {
        self.exit.is_some() || self.cry.is_some()
    }
}
