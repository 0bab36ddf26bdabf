//! Standing, walking and running: what becomes of a step, and of a step that is blocked.

use core::cmp::Ordering;

use psx_math::{Turn, Vec3};

use super::probes::{Footing, Record, Verdict};
use super::{State, Update, squeeze};
use crate::behaviour;
use crate::level::{Clip, Surface};

/// The slant of a face that a step runs parallel to.
pub const PARALLEL: i32 = 1024;
/// A slide may go on into a second face that it meets at this slant or more.
const GLANCING: i32 = 512;
/// The rise under which the first climbing clip is used; each of the others covers 128 more.
const LOWEST_CLIMB: i32 = 394;

/// What the probes make of a step.
enum Way {
    /// The step can be taken along the body's way, which a slide may have turned.
    Open {
        slid: bool,
    },
    /// It met something that gave way, and is not taken.
    Touched,
    Blocked(Record),
}

impl Update<'_, '_> {
    /// The first frame from a standstill only changes the state. The step is the next frame's.
    #[doc(alias = "0x8005d11c")]
    pub(super) fn stand(&mut self) {
        if self.use_hands() {
            return;
        }
        if self.wants_jump() {
            return self.begin_jump(false);
        }
        if self.body.speed <= 0 {
            return self.turn_on_the_spot();
        }
        let way = self.try_way();
        match &way {
            Way::Open { .. } => self.choose_gait(),
            Way::Touched => {}
            Way::Blocked(record) => _ = self.try_climb(record),
        }
        if !matches!(way, Way::Open { slid: false }) {
            self.body.speed = 0;
        }
    }

    #[doc(alias = "0x80059204")]
    fn turn_on_the_spot(&mut self) {
        let playing = self.body.clip();
        let clip = match self.intent.spot_turn.cmp(&Turn::NONE) {
            Ordering::Less => Clip::TURN_LEFT,
            Ordering::Greater => Clip::TURN_RIGHT,
            Ordering::Equal if matches!(playing, Clip::FIDGET | Clip::FIDGET_2 | Clip::CRY) => {
                playing
            }
            Ordering::Equal => Clip::IDLE,
        };
        if clip != playing {
            self.body.ask(self.rig.level, clip);
        }
    }

    #[doc(alias = "0x8005e1f4", alias = "0x8005ec7c")]
    pub(super) fn walk(&mut self) {
        if self.use_hands() {
            return;
        }
        let way = (self.body.speed > 0).then(|| self.try_way());
        let on_ground = !matches!(way, Some(Way::Open { .. })) || self.take_step();
        // A jump at the very edge still leaves from the height of the ledge.
        if self.wants_jump() {
            return self.begin_jump(self.intent.runs);
        }
        match way {
            None => self.body.stand(self.rig.level),
            Some(Way::Open { .. }) if !on_ground => self.body.fall(self.rig.level),
            Some(Way::Open { .. }) if self.intent.runs && self.is_slipping() => self.begin_skid(),
            Some(Way::Open { .. }) => self.choose_gait(),
            Some(Way::Touched) => {}
            Some(Way::Blocked(record)) => self.meet_head_on(&record),
        }
    }

    /// Carries a body that has lost its footing on along its way, off any wall. False if it has fallen.
    pub(super) fn glide(&mut self) -> bool {
        let moving = self.body.speed > 0 && matches!(self.try_way(), Way::Open { .. });
        let on_ground = !moving || self.take_step();
        if !on_ground {
            self.body.fall(self.rig.level);
        }
        on_ground
    }

    fn choose_gait(&mut self) {
        let (state, clip) = if self.intent.runs {
            (State::Run, Clip::RUN)
        } else {
            (State::Walk, Clip::WALK)
        };
        if state != self.body.state {
            self.body.enter(self.rig.level, state, clip);
        }
    }

    fn wants_jump(&self) -> bool {
        self.intent.jump && self.body.hands.jump_lock.0 == 0 && !self.body.held_in_place
    }

    #[doc(alias = "0x8005bd9c")]
    fn is_slipping(&self) -> bool {
        self.is_player() && self.body.support.is_none() && self.body.surface.has(Surface::SLIPPERY)
    }

    fn step_length(&self) -> i32 {
        self.body.speed * self.frame.dt.0
    }

    fn probe(&mut self, way: Vec3) -> Verdict {
        let prober = self.prober();
        let length = self.step_length();
        let verdict = match self.intent.habits {
            None => prober.three(way, length, self.is_slipping()),
            Some(habits) if habits.passes_blocks => Verdict::Clear,
            Some(_) => prober.middle(way, length),
        };
        if let Verdict::Blocked(record) = verdict {
            self.body.slant = record.slant;
        }
        verdict
    }

    fn try_way(&mut self) -> Way {
        let Verdict::Blocked(record) = self.probe(self.body.way) else {
            return Way::Open { slid: false };
        };
        let met = record.obstacle.object();
        let gives_way = |id| squeeze::gives_way(self.frame.space(), id);
        if self.is_player() && met.is_some_and(gives_way) {
            self.body.squeeze.push(self.body.position, self.frame.dt);
        }
        if self.is_player() && met.is_some_and(|id| behaviour::touch(self.frame, id)) {
            Way::Touched
        } else if self.is_player() && self.try_slide(&record) {
            Way::Open { slid: true }
        } else {
            Way::Blocked(record)
        }
    }

    /// Turns the way along a face met at a slant. The speed and the heading stay as they are.
    #[doc(alias = "0x80065120")]
    fn try_slide(&mut self, face: &Record) -> bool {
        if !(self.rig.character.motion.head_on_limit..PARALLEL).contains(&face.slant) {
            return false;
        }
        let along = face
            .slide
            .scaled_to(self.body.way.flat().length())
            .normalized();
        let accepted = match self.probe(along) {
            Verdict::Clear => true,
            Verdict::Blocked(next) => (GLANCING..=PARALLEL).contains(&next.slant),
        };
        if accepted {
            self.body.way = along;
        } else {
            self.body.slant = face.slant;
        }
        accepted
    }

    /// Adds the step to the move, and follows the floor where it ends. False if there is a drop there.
    #[doc(alias = "0x8005caac", alias = "0x800645d8")]
    fn take_step(&mut self) -> bool {
        let step = self.body.way.scaled_to(self.step_length()).flat();
        self.step += step;
        match self.prober().foot(step) {
            Footing::Follow { drop, contact } => {
                // The original eases a step down over some frames, in a way that is not known.
                self.step.y += drop;
                self.body.floor += drop;
                self.body.stand_on(self.frame.space(), contact);
                true
            }
            Footing::Blocked => true,
            Footing::Drop => false,
        }
    }

    fn meet_head_on(&mut self, record: &Record) {
        if self.try_climb(record) {
            return;
        }
        let met = record.obstacle.object().map(|id| self.frame.template(id));
        let is_ledge = record.rise().and_then(climbing_clip).is_some();
        let is_thing = met.is_some_and(|met| met.thing.is_some());
        if !self.intent.runs || !self.rig.level.settings.bumps || (is_thing && !is_ledge) {
            return self.body.stand(self.rig.level);
        }
        if let Some(hazard) = met.filter(|met| self.is_player() && !is_ledge && met.is_plain()) {
            self.frame.post_damage(self.body.object, hazard.damage);
        }
        self.begin_bump();
    }

    #[doc(alias = "0x80058da4")]
    fn try_climb(&mut self, ledge: &Record) -> bool {
        let Some(rise) = ledge.rise() else {
            return false;
        };
        let Some(clip) = climbing_clip(rise) else {
            return false;
        };
        let level = self.rig.level;
        let space = self.frame.space();
        let met = ledge.obstacle.object();
        let room = space.objects[self.body.object].room;
        let allowed = ledge.slant < self.rig.character.motion.head_on_limit
            && met.is_none_or(|id| space.template(id).climbable)
            && clip <= level.settings.tallest_climb
            && !(self.body.can_throw(space) && clip > Clip::CLIMB_2)
            && !room.is_some_and(|room| level.rooms[room].no_climbing)
            && !self.intent.habits.is_some_and(|habits| habits.never_climbs);
        if allowed {
            self.begin_climb(clip, ledge, rise);
        }
        allowed
    }
}

#[doc(alias = "0x80056e44")]
fn climbing_clip(rise: i32) -> Option<Clip> {
    let clips = (Clip::CLIMB_1.0..=Clip::CLIMB_6.0).map(Clip);
    clips
        .zip((LOWEST_CLIMB..).step_by(128))
        .find(|(_, limit)| rise < *limit)
        .map(|(clip, _)| clip)
}
