//! Losing a try: the player cries while nothing else moves, and then starts again.

use super::{Cry, Scene};
use crate::body::{FULL_HEALTH, Intent, State};
use crate::level::{Clip, Cues, LevelNumber};
use crate::time::Ticks;
use crate::world::{Event, Happening, Outcome};

const CRY_TIME: Ticks = Ticks(2100);
const CRY_CLIP_SPEED: i32 = 2560;

impl Scene<'_> {
    #[doc(alias = "0x8007fd0c", alias = "0x8007f920")]
    pub(super) fn begin_cry(&mut self) {
        if self.director.is_stopped() {
            return;
        }
        let frame = &mut self.frame;
        let level = frame.level;
        let is_shown = level.settings.crying;
        self.director.cry = Some(Cry {
            left: if is_shown { CRY_TIME } else { Ticks::ZERO },
            was_last_try: self.director.tries == 1,
        });
        self.director.tries = self.director.tries.saturating_sub(1);
        self.director.pause = Ticks::ZERO;
        frame.emit(Event::Cried);
        let player = &mut self.cast.player.body;
        player.drop_thing(frame);
        if is_shown {
            let floats = player.state == State::Float;
            player.halt();
            player.stand(level);
            player.update(frame, Intent::default());
            player
                .animator
                .ask(player.rig(level), Clip::CRY, CRY_CLIP_SPEED);
            player.update(frame, Intent::default());
            if floats {
                player.state = State::Float;
            }
        }
    }

    /// Plays a frame of the cry, which runs out early if its clip does.
    pub fn cry(&mut self) {
        let dt = self.frame.dt;
        let played = self.cast.player.body.animate(self.frame.level, dt, false);
        if let Some(cry) = &mut self.director.cry {
            let is_done = played.cues.has(Cues::BASE_DONE);
            cry.left.run_down(if is_done { cry.left } else { dt });
        }
    }

    /// Ends a cry that has run out: the level is lost, or the player is back at his checkpoint.
    #[doc(alias = "0x8007fbf8")]
    pub fn end_cry_if_due(&mut self) {
        let Some(cry) = self.director.cry.take_if(|cry| cry.left <= Ticks::ZERO) else {
            return;
        };
        let player = &mut self.cast.player.body;
        player.health = FULL_HEALTH;
        if cry.was_last_try {
            return self.end(Outcome::Lost, Some(LevelNumber::HUB));
        }
        let character = player.character;
        let place = self.director.checkpoint.unwrap_or(player.place());
        self.restart_player(character, place);
        self.frame.world.queue.forget_damage();
        self.frame.post(Happening::Retry);
    }
}
