//! Following the map on foot, or afloat.

use playpen_sim::level::{Mode, ObjectId};
use playpen_sim::{Presence, State, Turning};
use psx_math::{Heading, ONE, Turn, Vec3, atan2, cos};
use psx_pad::{Buttons, Pad};

use super::{Flow, Halt, Landing, Pilot, Ripeness, Speed, Style, ripeness, stick};
use crate::geometry::{Block, along, flat_distance, toward, turned};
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
        let was_ripe = ripeness(self.guide, self.game()) == Ripeness::Yes;
        let mut travelled = 0;
        for _ in 0..STRIDE + LONGEST_TURN {
            if self.take.done || travelled == STRIDE {
                break;
            }
            let way = self.guide.way(&self.take.game).ok_or(Halt::Balked)?;
            if self.deck().is_some() {
                return self.ride(style);
            }
            let depth = self.game().player().bounds().hi.z;
            let mut aim = self.aim(&way);
            match way.crossing {
                Some(it) if it.deck.is_some() && it.distance < depth + 1000 => {
                    return self.ride(style);
                }
                Some(it) if it.kind == Passage::Jump && it.distance < depth + 1500 + style.lead => {
                    return self.leap(&it, Landing::Point(it.onto), style.lead);
                }
                Some(it) if it.distance < depth + 600 => aim = beyond(&it),
                _ => {}
            }
            let speed = match style.speed {
                Speed::Run if way.slippery && self.terms.hasty => Speed::Trot,
                Speed::Run | Speed::Careful if way.slippery => Speed::Walk,
                speed => speed,
            };
            let mut pad = self.drive(self.round_strays(aim), speed);
            if let Some(wanted) = self.guide.float_height(&self.take.game) {
                pad = self.float_pad(pad, wanted);
            }
            self.step(pad)?;
            let turning = self.game().player().speed() == 0 && pad.stick != Pad::IDLE.stick;
            let settled = self
                .game()
                .player()
                .heading()
                .turn_to(toward(self.position(), aim))
                .size()
                < 200;
            travelled += usize::from(!turning || settled);
            if !self.game().player().is_steerable() {
                let dropping = way.crossing.filter(|it| it.distance < depth + 600);
                let landing = dropping.map_or(aim, |it| match it.kind {
                    Passage::Drop if flat_distance(it.from, it.onto) > 700 => {
                        beyond(&it) + (it.onto - it.to)
                    }
                    _ => it.onto,
                });
                return self.recover(Some(Landing::Point(landing)));
            }
            if !was_ripe && ripeness(self.guide, self.game()) == Ripeness::Yes {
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
        match self.guide.focus(self.game()) {
            Some(focus) if arrived && !(leaving && self.guide.errand.subject().is_none()) => focus,
            _ => way.aim,
        }
    }

    /// The heading toward `aim`, bent round the first character or small thing in the way.
    fn round_strays(&self, aim: Vec3) -> Heading {
        let (game, from) = (self.game(), self.position());
        let (heading, length) = (toward(from, aim), flat_distance(from, aim));
        let body = game.player().bounds();
        let strays = self.guide.strays.iter().map(|id| game.object(*id));
        let near = strays.filter(|it| {
            it.presence() == Presence::Placed && (it.position() - from).largest() < 4000
        });
        let in_the_way = near.filter_map(|object| {
            let block = Block::outline_of(self.level(), object);
            let local = turned(block.middle() - from, -heading.get());
            let berth = block.radius() + body.hi.x + 150;
            let level_with =
                block.top() < game.player().floor() && block.bottom() > from.y + body.lo.y;
            let ahead = (0..(LOOKOUT + body.hi.z).min(length + berth)).contains(&local.z);
            (level_with && ahead && local.x.abs() < berth).then_some((local, berth))
        });
        match in_the_way.min_by_key(|(local, _)| local.z) {
            Some((local, berth)) => {
                let sides = if local.x > 0 {
                    [-berth, berth]
                } else {
                    [berth, -berth]
                };
                let headings = sides.map(|side| {
                    heading + Turn(atan2(local.x + side, (local.z - body.hi.z / 2).max(200)))
                });
                let is_open = |heading: &&Heading| {
                    let mut under = self
                        .guide
                        .map
                        .under(from + along(**heading, local.z.max(700)));
                    under.any(|id| {
                        let node = &self.guide.map[id];
                        (node.position.y - game.player().floor()).abs() < 300
                            && node.clearance > 0
                            && !node.harmful
                    })
                };
                *headings.iter().find(is_open).unwrap_or(&heading)
            }
            None => heading,
        }
    }

    /// The pad that goes toward `heading`, slowly enough for the bend not to swing wide.
    pub(super) fn drive(&self, heading: Heading, speed: Speed) -> Pad {
        let (game, gait) = (self.game(), self.guide.map.gait());
        let turn = game.player().heading().turn_to(heading).size();
        // The radius of a turn at a run: a frame's step over a frame's turn in radians.
        let radius = gait.pace() * 4172 / gait.motion.turn_rate.max(1);
        let swing = (radius * (ONE - cos(turn)) / ONE).max(1);
        let allowed = if matches!(speed, Speed::Run | Speed::Trot) {
            330
        } else {
            60
        };
        let strength = (allowed * ONE / swing).min(ONE);
        match speed {
            _ if turn > 1024 => stick::push(game, heading, ONE),
            _ if strength < ONE / 3 => stick::nudge(game, heading, gait.motion.walk_speed),
            Speed::Walk => stick::with(stick::push(game, heading, ONE), Buttons::SQUARE),
            Speed::Trot => stick::push(game, heading, strength.min(TROT)),
            Speed::Run | Speed::Careful => stick::push(game, heading, strength),
        }
    }

    fn float_pad(&self, pad: Pad, wanted: i32) -> Pad {
        let rise = self.position().y - wanted;
        let hovering = self
            .guide
            .focus(self.game())
            .is_some_and(|it| flat_distance(it, self.position()) < 300);
        let pad = if hovering && rise.abs() > 60 {
            Pad::IDLE
        } else {
            pad
        };
        match rise {
            41.. => stick::with(pad, Buttons::CROSS),
            ..-40 => stick::with(pad, Buttons::CIRCLE),
            _ => pad,
        }
    }

    pub(super) fn dash(&mut self, heading: Heading) -> Flow {
        self.face(|_| heading, 700)?;
        for _ in 0..STRIDE {
            if self.take.done || !self.game().player().is_steerable() {
                break;
            }
            let blocked = self
                .game()
                .probes(self.level())
                .iter()
                .any(|probe| probe.blocked);
            let slippery = self.game().player().state() != State::Float
                && self
                    .guide
                    .map
                    .under(self.position())
                    .any(|id| self.guide.map[id].slippery);
            let speed = if blocked || slippery {
                Speed::Walk
            } else {
                Speed::Run
            };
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
        let npc = self
            .guide
            .errand
            .subject()
            .and_then(|id| self.game().npc(id));
        let waiting = npc.is_some_and(|npc| npc.mode() == Mode::Wait);
        let company = if waiting { COMPANY / 2 } else { COMPANY };
        let far = self
            .guide
            .focus(self.game())
            .is_some_and(|it| flat_distance(it, self.position()) > company);
        let follows = far
            && !self.game().player().is_held_in_place()
            && self.guide.way(&self.take.game).is_some();
        match self.guide.errand {
            Errand::PutDown => {
                self.free_hands(None)?;
                self.take.done = self.game().player().carried().is_none();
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
