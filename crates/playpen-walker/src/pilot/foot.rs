//! Following the map on foot, or afloat.

use playpen_sim::level::{Mode, ObjectId};
use playpen_sim::{Presence, State, Turning};
use psx_math::{Heading, ONE, Turn, Vec3, atan2, cos};
use psx_pad::{Buttons, Pad};

use super::{Flow, Halt, Landing, Pilot, Speed, Style, stick};
use crate::geometry::{along, flat_distance, toward, turned};
use crate::goals::Errand;
use crate::guide::{Crossing, Way};
use crate::map::Passage;

/// The frames of travel in one move.
const STRIDE: usize = 7;
/// The most frames that turning on the spot can add to them.
const LONGEST_TURN: usize = 50;
/// How far ahead characters and small things are steered round.
const LOOKOUT: i32 = 2200;
/// How near it keeps to someone whom it sees home, and half of that while he waits for it.
const COMPANY: i32 = 2400;
/// The hardest push that is not a run.
const TROT: i32 = 3990;

impl Pilot<'_, '_> {
    pub(super) fn follow(&mut self, style: Style) -> Flow {
        let was_ready = self.is_ready();
        let mut travelled = 0;
        for _ in 0..STRIDE + LONGEST_TURN {
            if self.rollout.done || travelled == STRIDE {
                break;
            }
            let way = self.guide.way(&self.rollout.game).ok_or(Halt::Failed)?;
            if self.deck().is_some() {
                return self.ride(style);
            }
            let depth = self.player().bounds().hi.z;
            let mut aim = self.aim(&way);
            match way.crossing {
                Some(next) if next.deck.is_some() && next.distance < depth + 1000 => {
                    return self.ride(style);
                }
                Some(next)
                    if next.kind == Passage::Jump && next.distance < depth + 1500 + style.lead =>
                {
                    return self.leap(&next, Landing::Point(next.onto), style.lead);
                }
                Some(next) if next.distance < depth + 600 => aim = beyond(&next),
                _ => {}
            }
            let speed = match style.speed {
                Speed::Run if way.slippery && self.terms.hasty => Speed::Trot,
                Speed::Run | Speed::Careful if way.slippery => Speed::Walk,
                speed => speed,
            };
            let mut pad = self.drive(self.steer_round_loose_objects(aim), speed);
            if let Some(wanted) = self.guide.float_height(&self.rollout.game) {
                pad = self.float_pad(pad, wanted);
            }
            self.step(pad)?;
            let turning = self.player().speed() == 0 && pad.stick != Pad::IDLE.stick;
            let to_turn = self
                .player()
                .heading()
                .turn_to(toward(self.position(), aim));
            let settled = to_turn.size() < 200;
            travelled += usize::from(!turning || settled);
            if !self.player().is_steerable() {
                let landing = match way.crossing.filter(|next| next.distance < depth + 600) {
                    Some(drop)
                        if drop.kind == Passage::Drop
                            && flat_distance(drop.from, drop.onto) > 700 =>
                    {
                        beyond(&drop) + (drop.onto - drop.to)
                    }
                    Some(next) => next.onto,
                    None => aim,
                };
                return self.recover(Some(Landing::Point(landing)));
            }
            if !was_ready && self.is_ready() {
                break;
            }
        }
        Ok(())
    }

    /// The point to make for: at the end of the route, the goal itself.
    fn aim(&self, way: &Way) -> Vec3 {
        let arrived = way
            .end
            .is_some_and(|end| flat_distance(end, self.position()) < 500);
        let leaving = matches!(self.guide.errand, Errand::Reach(_)) && way.cost == 0;
        match self.focus() {
            Some(focus) if arrived && !(leaving && self.guide.errand.subject().is_none()) => focus,
            _ => way.aim,
        }
    }

    /// The heading toward `aim`, bent round the first character or small thing in the way.
    fn steer_round_loose_objects(&self, aim: Vec3) -> Heading {
        let game = self.game();
        let from = self.position();
        let heading = toward(from, aim);
        let length = flat_distance(from, aim);
        let floor = self.player().floor();
        let body = self.player().bounds();
        let in_the_way = self.guide.loose_objects.iter().filter_map(|id| {
            let object = game.object(*id);
            if object.presence() != Presence::Placed || (object.position() - from).largest() >= 4000
            {
                return None;
            }
            let block = self.outline(*id);
            let local = turned(block.middle() - from, -heading.get());
            let berth = block.radius() + body.hi.x + 150;
            let level_with = block.top() < floor && block.bottom() > from.y + body.lo.y;
            let ahead = (0..(LOOKOUT + body.hi.z).min(length + berth)).contains(&local.z);
            (level_with && ahead && local.x.abs() < berth).then_some((local, berth))
        });
        let Some((local, berth)) = in_the_way.min_by_key(|(local, _)| local.z) else {
            return heading;
        };
        let nearer_side = if local.x > 0 { -berth } else { berth };
        let past =
            |side: i32| heading + Turn(atan2(local.x + side, (local.z - body.hi.z / 2).max(200)));
        let map = self.guide.map;
        let is_open = |heading: &Heading| {
            let mut under = map.under(from + along(*heading, local.z.max(700)));
            under.any(|id| {
                (map[id].position.y - floor).abs() < 300
                    && map[id].clearance > 0
                    && !map[id].harmful
            })
        };
        let headings = [past(nearer_side), past(-nearer_side)];
        headings.into_iter().find(is_open).unwrap_or(heading)
    }

    /// The pad that goes toward `heading`, slowly enough for the bend not to swing wide.
    pub(super) fn drive(&self, heading: Heading, speed: Speed) -> Pad {
        let game = self.game();
        let gait = self.guide.map.gait();
        let turn = game.player().heading().turn_to(heading).size();
        // The radius of a turn at a run: a frame's step over a frame's turn in radians.
        let radius = gait.pace() * 4172 / gait.motion.turn_rate.max(1);
        let swing = (radius * (ONE - cos(turn)) / ONE).max(1);
        let swings_wide = matches!(speed, Speed::Run | Speed::Trot);
        let allowed = if swings_wide { 330 } else { 60 };
        let strength = (allowed * ONE / swing).min(ONE);
        match speed {
            _ if turn > 1024 => stick::push(game, heading, ONE),
            _ if strength < ONE / 3 => stick::nudge(game, heading, gait.motion.walk_speed),
            Speed::Walk => stick::with(stick::push(game, heading, ONE), Buttons::SQUARE),
            Speed::Trot => stick::push(game, heading, strength.min(TROT)),
            Speed::Run | Speed::Careful => stick::push(game, heading, strength),
        }
    }

    fn float_pad(&self, mut pad: Pad, wanted: i32) -> Pad {
        let rise = self.position().y - wanted;
        let is_over = |focus| flat_distance(focus, self.position()) < 300;
        if self.focus().is_some_and(is_over) && rise.abs() > 60 {
            pad = Pad::IDLE;
        }
        match rise {
            41.. => stick::with(pad, Buttons::CROSS),
            ..-40 => stick::with(pad, Buttons::CIRCLE),
            _ => pad,
        }
    }

    pub(super) fn dash(&mut self, heading: Heading) -> Flow {
        self.face(|_| heading, 700)?;
        for _ in 0..STRIDE {
            if self.rollout.done || !self.player().is_steerable() {
                break;
            }
            let map = self.guide.map;
            let probes = self.game().probes(self.level());
            let slippery = self.player().state() != State::Float
                && map.under(self.position()).any(|id| map[id].slippery);
            let is_risky = slippery || probes.iter().any(|probe| probe.blocked);
            let speed = if is_risky { Speed::Walk } else { Speed::Run };
            self.step(self.drive(heading, speed))?;
        }
        Ok(())
    }

    /// The way to step aside, if the player stands in front of someone.
    fn out_of_the_way_of(&self, id: ObjectId) -> Option<Heading> {
        let other = self.game().body(id)?;
        let local = turned(self.position() - other.position(), -other.heading().get());
        let side = Turn(if local.x < 0 { -1024 } else { 1024 });
        ((0..2500).contains(&local.z) && local.x.abs() < 900).then(|| other.heading() + side)
    }

    /// Stands, or keeps up with whoever is waited for.
    pub(super) fn linger(&mut self) -> Flow {
        let subject = self.guide.errand.subject();
        let npc = subject.and_then(|id| self.game().npc(id));
        let waiting = npc.is_some_and(|npc| npc.mode() == Mode::Wait);
        let company = if waiting { COMPANY / 2 } else { COMPANY };
        let is_far = |focus| flat_distance(focus, self.position()) > company;
        let follows = self.focus().is_some_and(is_far)
            && !self.player().is_held_in_place()
            && self.guide.way(&self.rollout.game).is_some();
        match self.guide.errand {
            Errand::PutDown => {
                self.free_hands(None)?;
                self.rollout.done = self.player().carried().is_none();
                Ok(())
            }
            Errand::Await(Some(id))
                if !waiting && let Some(aside) = self.out_of_the_way_of(*id) =>
            {
                self.dash(aside)
            }
            _ if follows => self.follow(Style {
                speed: Speed::Run,
                lead: 0,
            }),
            _ => self.wait(10),
        }
    }
}

/// A point straight on past the end of a crossing.
pub(super) fn beyond(crossing: &Crossing) -> Vec3 {
    crossing.to + along(toward(crossing.from, crossing.to), 700)
}
