//! One of the animator's four tracks: a place in an animation.

use psx_math::ONE;
use serde::{Deserialize, Serialize};

use super::Rig;
use super::clips::Ending;
use crate::level::{Animation, Clip, Cues};

/// The number of no frame.
const NO_FRAME: i16 = -1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum TrackPhase {
    Asked = 0,
    Playing = 1,
    Finished = 2,
    Holding = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Track {
    pub clip: Clip,
    /// The frame blended from. It survives a change of clip, which is what smooths the change.
    pub previous: i16,
    /// The frame blended toward.
    pub current: i16,
    /// Ticks until the current frame is reached.
    pub left: i16,
    pub phase: TrackPhase,
    pub backward: bool,
}

/// The part of the current frame that one spend covered, as 4.12 fractions.
pub struct Spent {
    pub from: i32,
    pub to: i32,
}

impl Track {
    pub const SILENT: Self = Self {
        clip: Clip::NONE,
        previous: NO_FRAME,
        current: NO_FRAME,
        left: 0,
        phase: TrackPhase::Finished,
        backward: false,
    };

    /// A track on its way from an animation's first frame to its second, as a new body's are.
    pub fn set_up(rig: Rig, clip: Clip, animation: Animation) -> Self {
        let current = (first(animation) + 1).min(last(animation));
        let left = rig.duration(current);
        Self {
            clip,
            previous: first(animation),
            current,
            left,
            phase: TrackPhase::Playing,
            backward: false,
        }
    }

    pub fn ask(&mut self, clip: Clip) {
        self.clip = clip;
        self.phase = TrackPhase::Asked;
        self.backward = false;
    }

    #[doc(alias = "0x80055560")]
    pub fn start(&mut self, rig: Rig, animation: Animation) {
        self.phase = TrackPhase::Playing;
        self.current = if self.backward {
            last(animation)
        } else {
            first(animation)
        };
        self.left = rig.duration(self.current).max(1);
    }

    pub fn is_on_first_frame(&self, animation: Animation) -> bool {
        self.current == first(animation)
    }

    pub fn has_reached_frame(&self) -> bool {
        self.phase == TrackPhase::Playing && self.left <= 0
    }

    /// Spends what it can of `budget` on the current frame, and raises its cues if that reaches it.
    #[doc(alias = "0x80055d40")]
    #[inline]
    pub fn spend(
        &mut self,
        rig: Rig,
        animation: Animation,
        budget: &mut i32,
        cues: &mut Cues,
    ) -> Option<Spent> {
        if self.phase != TrackPhase::Playing {
            *budget = 0;
            if self.phase == TrackPhase::Holding {
                *cues |= rig.frame(self.previous).cues;
            }
            return None;
        }
        let duration = rig.duration(self.current);
        let from = if duration == 0 {
            0
        } else {
            gone(duration, self.left)
        };
        if self.is_on_first_frame(animation) {
            self.hurry_after_a_shorter_frame(duration, rig.duration(self.previous));
        }
        let time = i32::from(self.left).clamp(0, *budget);
        *budget -= time;
        self.left -= time as i16;
        if self.left <= 0 {
            *cues |= rig.frame(self.current).cues;
        }
        Some(Spent {
            from,
            to: gone(duration, self.left),
        })
    }

    /// A first frame that follows a shorter one loses their ratio, not once but each time it is spent on.
    fn hurry_after_a_shorter_frame(&mut self, duration: i16, previous: i16) {
        if 0 < previous && previous < duration {
            self.left = self.left.saturating_sub(duration / previous).max(0);
        }
    }

    /// Goes on to the next frame, or past the last to whatever the clip does then.
    #[doc(alias = "0x8005562c")]
    pub fn advance(&mut self, rig: Rig, animation: Animation) {
        let first = first(animation);
        let last = last(animation);
        self.previous = self.current;
        self.current = self
            .current
            .saturating_add(if self.backward { -1 } else { 1 });
        if !(first..=last).contains(&self.current) {
            match self.clip.ending() {
                Ending::Reverses => {
                    self.current =
                        if self.backward { first + 1 } else { last - 1 }.clamp(first, last);
                    self.backward = !self.backward;
                }
                Ending::Loops => self.current = if self.backward { last } else { first },
                Ending::Holds => self.stop(TrackPhase::Holding),
                Ending::Finishes => self.stop(TrackPhase::Finished),
            }
        }
        self.left = rig.duration(self.current);
    }

    fn stop(&mut self, phase: TrackPhase) {
        self.phase = phase;
        self.current = NO_FRAME;
    }

    /// Takes the place that `source` has in its animation `theirs`, in this track's animation `own`.
    #[doc(alias = "0x800561b0", alias = "0x80056088")]
    pub fn follow(
        &mut self,
        rig: Rig,
        source: &Self,
        theirs: Option<Animation>,
        own: Option<Animation>,
    ) {
        *self = Self {
            previous: self.previous,
            current: NO_FRAME,
            ..*source
        };
        let Some((theirs, own)) = theirs.zip(own) else {
            return;
        };
        let same_place = |frame: i16| {
            frame
                .saturating_sub(first(theirs))
                .saturating_add(first(own))
                .clamp(first(own), last(own))
        };
        match source.phase {
            TrackPhase::Holding => {
                self.current = same_place(last(theirs));
                self.left = rig.duration(self.current);
                self.phase = TrackPhase::Playing;
            }
            TrackPhase::Playing => self.current = same_place(source.current),
            TrackPhase::Asked | TrackPhase::Finished => {}
        }
    }
}

/// How much of a frame has gone, as a 4.12 fraction.
pub fn gone(duration: i16, left: i16) -> i32 {
    let duration = i32::from(duration);
    ((duration - i32::from(left)) * ONE)
        .checked_div(duration)
        .unwrap_or(ONE)
}

fn first(animation: Animation) -> i16 {
    animation.first as i16
}

fn last(animation: Animation) -> i16 {
    (animation.first + animation.count - 1) as i16
}
