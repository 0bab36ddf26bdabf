//! The animator. It plays clips on four tracks, and its root keys are what sets a body's height.

mod clips;
mod pose;
#[cfg(test)]
mod tests;
mod track;

use psx_math::{Heading, ONE, Vec3, mul_toward_zero};
use serde::{Deserialize, Serialize};

pub use pose::{Joint, Joints};
pub(crate) use track::{Track, TrackPhase};

use crate::level::{Animation, Character, CharacterId, Clip, Cues, KeyFrame, Level, TRACKS};
use crate::time::Ticks;
use pose::Pose;
use track::Spent;

const BASE: usize = 0;
const UPPER: usize = 1;
const FIDGET_AFTER: i16 = 1200;
/// The standing height that root keys are authored for, as far as computer-driven bodies go.
const REFERENCE_FEET: i32 = -561;
/// More than a step can need, unless a clip loops through frames that take no time.
const MAX_PASSES: usize = 512;

/// A character, and the level that holds its frames.
#[derive(Clone, Copy)]
pub(crate) struct Rig<'a> {
    pub level: &'a Level,
    pub character: &'a Character,
}

impl<'a> Rig<'a> {
    pub fn new(level: &'a Level, character: CharacterId) -> Self {
        Self {
            level,
            character: &level.characters[character],
        }
    }

    /// Whether the character has an animation for a clip on a track.
    fn has(self, clip: Clip, track: usize) -> bool {
        self.character.animation(clip, track).is_some()
    }

    /// A frame by number; one with no keys and no length if there is none.
    #[inline]
    fn frame(self, number: i16) -> KeyFrame {
        let frames = self.level.animations.frames();
        frames.get(number as usize).copied().unwrap_or_default()
    }

    #[inline]
    fn duration(self, number: i16) -> i16 {
        self.frame(number).duration.min(i16::MAX as u16) as i16
    }
}

/// What the root keys need to know of the body.
#[derive(Clone, Copy)]
pub(crate) struct Stance {
    /// How far the body would have to move down to stand on its floor.
    pub above_standing: i32,
    pub heading: Heading,
    /// Its keys are scaled by its height, as everyone's are but the player's.
    pub scaled: bool,
}

/// What one step produced.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Played {
    pub cues: Cues,
    /// The root's move, in the world.
    pub root: Vec3,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Animator {
    pub tracks: [Track; TRACKS],
    /// 4096 is as authored. It applies to every track, until the next ask.
    pub speed: i16,
    /// Stands in for the root's y key during a clip's first frame.
    pub gap: i32,
    /// When its clip finishes the upper track goes back to the carrying arms, not to the base.
    pub carrying: bool,
    pub next_fidget: Clip,
    pub until_fidget: i16,
    /// To be raised by the next step, for a clip that the character lacks.
    owed: Cues,
    pub pose: Pose,
}

impl Animator {
    /// An animator a frame into the idle, and how far that frame's root keys put the body down.
    #[doc(alias = "0x80055f7c")]
    pub fn new(rig: Rig) -> (Self, i32) {
        let mut pose = Pose::default();
        let mut drop = 0;
        let tracks = core::array::from_fn(|index| {
            let Some(animation) = rig.character.animation(Clip::IDLE, index) else {
                return Track::SILENT;
            };
            let track = Track::set_up(rig, Clip::IDLE, animation);
            pose.apply(rig, track.previous);
            drop += i32::from(rig.frame(track.previous).root[1]);
            track
        });
        let animator = Self {
            tracks,
            speed: ONE as i16,
            gap: 0,
            carrying: false,
            next_fidget: Clip::FIDGET,
            until_fidget: FIDGET_AFTER,
            owed: Cues::NONE,
            pose,
        };
        (animator, drop)
    }

    /// The base track's clip.
    pub fn clip(&self) -> Clip {
        self.tracks[BASE].clip
    }

    /// Gives a clip to the base, or to the upper track if the base has no part in it. It starts at
    /// the next step, and from its beginning even if it is already playing.
    #[doc(alias = "0x800572a8")]
    pub fn ask(&mut self, rig: Rig, clip: Clip, speed: i32) {
        self.speed = speed.clamp(ONE / 2, ONE * 4) as i16;
        self.owed = Cues::NONE;
        let mut tracks = [BASE, UPPER].into_iter();
        match tracks.find(|track| rig.has(clip, *track)) {
            Some(track) => self.tracks[track].ask(clip),
            None => self.owed = clip.cues_if_missing(),
        }
    }

    #[doc(alias = "0x80056834")]
    pub fn step(&mut self, rig: Rig, dt: Ticks, stance: Stance) -> Played {
        let mut played = Played {
            cues: core::mem::take(&mut self.owed),
            root: Vec3::ZERO,
        };
        let time = mul_toward_zero(dt.0, self.speed.into()).max(0);
        let mut budgets = self
            .tracks
            .map(|track| if track.clip == Clip::NONE { 0 } else { time });
        for _ in 0..MAX_PASSES {
            self.start_if_asked(rig, BASE, &mut played.cues);
            if budgets[BASE] > 0 {
                self.play_base(rig, stance, &mut budgets[BASE], &mut played);
                self.fidget(rig, dt, &mut played.cues);
            }
            self.start_if_asked(rig, UPPER, &mut played.cues);
            if budgets[UPPER] > 0 {
                self.play_upper(rig, &mut budgets[UPPER], &mut played.cues);
            }
            for (index, budget) in budgets.iter_mut().enumerate().skip(UPPER + 1) {
                if *budget > 0 {
                    self.play_follower(rig, index, budget, &mut played.cues);
                }
            }
            if budgets == [0; TRACKS] {
                break;
            }
        }
        self.pose.sample(rig, &self.tracks);
        played
    }

    fn animation(&self, rig: Rig, index: usize) -> Option<Animation> {
        rig.character.animation(self.tracks[index].clip, index)
    }

    fn start_if_asked(&mut self, rig: Rig, index: usize, cues: &mut Cues) {
        if self.tracks[index].phase == TrackPhase::Asked {
            *cues |= self.tracks[index].clip.starting_cues();
            match self.animation(rig, index) {
                Some(animation) => self.tracks[index].start(rig, animation),
                None => self.tracks[index].phase = TrackPhase::Finished,
            }
        }
    }

    /// Spends on a track. One whose clip has no animation for it just lets its time go.
    #[inline]
    fn spend(
        &mut self,
        rig: Rig,
        index: usize,
        budget: &mut i32,
        cues: &mut Cues,
    ) -> Option<(Animation, Spent)> {
        let Some(animation) = self.animation(rig, index) else {
            *budget = 0;
            return None;
        };
        let spent = self.tracks[index].spend(rig, animation, budget, cues)?;
        Some((animation, spent))
    }

    fn play_base(&mut self, rig: Rig, stance: Stance, budget: &mut i32, played: &mut Played) {
        let Some((animation, spent)) = self.spend(rig, BASE, budget, &mut played.cues) else {
            return;
        };
        played.root += self.root_move(rig, stance, animation, &spent);
        let base = &mut self.tracks[BASE];
        if base.has_reached_frame() {
            base.advance(rig, animation);
        }
        if base.phase == TrackPhase::Finished {
            played.cues |= Cues::BASE_DONE;
            let next = base.clip.successor();
            played.cues |= next.starting_cues();
            base.ask(if rig.has(next, BASE) {
                next
            } else {
                Clip::IDLE
            });
            self.start_if_asked(rig, BASE, &mut played.cues);
        }
    }

    /// The root's share of the time just spent.
    ///
    /// Over a clip's first frame the body glides from wherever it is to the clip's own height. The
    /// gap ignores this step's move so far, so what was left of the last clip ends up on top.
    #[doc(alias = "0x80055904", alias = "0x80055b3c")]
    fn root_move(&mut self, rig: Rig, stance: Stance, animation: Animation, spent: &Spent) -> Vec3 {
        let base = self.tracks[BASE];
        let mut key = Vec3::from(rig.frame(base.current).root);
        if stance.scaled {
            key = key.mul_toward_zero(rig.character.skeleton.feet * ONE / REFERENCE_FEET);
        }
        if base.is_on_first_frame(animation) {
            if spent.from == 0 {
                self.gap = stance.above_standing.wrapping_add(key.y);
            }
            key.y = self.gap;
        }
        let share = key.mul_toward_zero(spent.to) - key.mul_toward_zero(spent.from);
        if base.clip.travels() && share.flat() != Vec3::ZERO {
            (stance.heading.to_world() * share.flat()).with_y(share.y)
        } else {
            Vec3::down(share.y)
        }
    }

    /// The wait is counted on each pass and not each step, so frames that end mid-step hurry it.
    #[doc(alias = "0x800563bc")]
    fn fidget(&mut self, rig: Rig, dt: Ticks, cues: &mut Cues) {
        let idle = self.clip() == Clip::IDLE && !self.tracks[UPPER].clip.is_upper();
        self.until_fidget = if idle {
            self.until_fidget.saturating_sub(dt.0 as i16)
        } else {
            FIDGET_AFTER
        };
        if self.until_fidget <= 0 {
            let other = if self.next_fidget == Clip::FIDGET {
                Clip::FIDGET_2
            } else {
                Clip::FIDGET
            };
            let fidget = core::mem::replace(&mut self.next_fidget, other);
            self.until_fidget = FIDGET_AFTER;
            if rig.has(fidget, BASE) {
                self.tracks[BASE].ask(fidget);
                self.start_if_asked(rig, BASE, cues);
            }
        }
    }

    fn play_upper(&mut self, rig: Rig, budget: &mut i32, cues: &mut Cues) {
        if let Some((animation, _)) = self.spend(rig, UPPER, budget, cues)
            && self.tracks[UPPER].has_reached_frame()
        {
            self.tracks[UPPER].advance(rig, animation);
            if self.tracks[UPPER].phase == TrackPhase::Finished {
                *cues |= Cues::UPPER_DONE;
                self.after_upper_clip(rig, cues);
            }
        }
        let [base, upper, ..] = self.tracks;
        if upper.clip != base.clip && (!upper.clip.is_upper() || base.clip.overrides_upper()) {
            self.follow(rig, UPPER, BASE);
        }
    }

    fn after_upper_clip(&mut self, rig: Rig, cues: &mut Cues) {
        let [base, upper, ..] = self.tracks;
        if self.carrying {
            self.tracks[UPPER].ask(Clip::CARRY);
            self.start_if_asked(rig, UPPER, cues);
        } else if base.phase == TrackPhase::Holding && base.clip == upper.clip {
            self.tracks[UPPER].phase = TrackPhase::Holding;
        } else {
            self.follow(rig, UPPER, BASE);
        }
    }

    /// Takes the upper track back from the carrying arms or a throw, when the hands are emptied.
    pub fn stop_carrying(&mut self, rig: Rig) {
        self.carrying = false;
        if self.tracks[UPPER].clip == Clip::CARRY {
            self.follow(rig, UPPER, BASE);
        }
    }

    fn play_follower(&mut self, rig: Rig, index: usize, budget: &mut i32, cues: &mut Cues) {
        self.spend(rig, index, budget, cues);
        let track = &mut self.tracks[index];
        if track.has_reached_frame() {
            track.previous = track.current;
        }
        let with_upper = rig.has(self.tracks[UPPER].clip, index);
        self.follow(rig, index, if with_upper { UPPER } else { BASE });
    }

    /// Puts track `index` at the place that track `source` has reached.
    fn follow(&mut self, rig: Rig, index: usize, source: usize) {
        let own = rig.character.animation(self.tracks[source].clip, index);
        if own.is_some() || self.animation(rig, index).is_some() {
            let theirs = self.animation(rig, source);
            let source = self.tracks[source];
            self.tracks[index].follow(rig, &source, theirs, own);
        }
    }
}
