//! Finishing an errand: using, picking up, putting down and throwing.

use playpen_sim::level::{Count, Flight, ObjectId};
use playpen_sim::{Game, Presence, State};
use psx_math::{Heading, Turn, Vec3};
use psx_pad::{Buttons, Pad};

use super::moves::{Delivery, Jump, Variant};
use super::{Flow, Halt, Pilot, Speed};
use crate::digest::rule_state;
use crate::geometry::{Block, along, flat_distance, toward, turned};
use crate::goals::Errand;
use crate::guide::throws_flat;
use crate::map::DOOR_TIME;

const GRAB: Buttons = Buttons::CIRCLE;
const ACTION: Buttons = Buttons::TRIANGLE;
/// The longest that a thing is waited for to come to rest, in frames.
const SETTLING: usize = 240;
/// The frames from the button to a throw's leaving the hand, about.
const WIND_UP: i32 = 8;
/// How far a lob goes in a frame.
const LOB_PACE: i32 = 270;
const FLAT_THROW_PACE: i32 = 380;

impl Pilot<'_, '_> {
    /// Does the errand from where the player is.
    pub(super) fn finish(&mut self, variant: Variant) -> Flow {
        let focus = self.focus().ok_or(Halt::Failed)?;
        match self.guide.errand {
            _ if self.rollout.done => Ok(()),
            Errand::Use(id) => self.operate(*id, variant.reach_aside),
            Errand::Open(id) => self.open(*id, variant.reach_aside),
            Errand::PickUp(id) => self.pick_up(*id, variant.reach_aside),
            Errand::Strike { target, .. } => self.strike(*target, variant.extra_lead),
            Errand::Deliver { count, .. } => self.deliver(focus, count, variant.delivery),
            Errand::Stack { site, facing } => self.stack(*site, *facing, variant.stack_short),
            _ if variant.jump == Jump::Past => self.hop(toward(self.position(), focus)),
            _ => self.jump_at(focus, variant.jump == Jump::Running),
        }
    }

    fn press(&mut self, button: Buttons) -> Flow {
        self.step(Pad::holding(button))?;
        self.recover(None)
    }

    fn flight(&self) -> Option<Flight> {
        let carried = self.game().object(self.player().carried()?);
        Some(carried.kind(self.level()).thing?.flight)
    }

    /// Gets rid of what is carried, on the side away from `point`.
    pub(super) fn free_hands(&mut self, point: Option<Vec3>) -> Flow {
        let Some(flight) = self.flight() else {
            return Ok(());
        };
        if let Some(point) = point {
            let away = toward(point, self.position());
            self.face(|_| away, 400)?;
        }
        let thrown = flight == Flight::Splats || !self.level().settings.putting_down;
        self.press(if thrown { ACTION } else { GRAB })?;
        self.step(Pad::IDLE)
    }

    fn turn_to_reach(&mut self, id: ObjectId, aside: Turn) -> Flow {
        let bearing = |game: &Game| toward(game.player().position(), game.object(id).position());
        let reach = self.game().reach(self.level());
        if self.player().is_held_in_place() && [reach.usable, reach.portable].contains(&Some(id)) {
            return Ok(());
        }
        self.face(|game| bearing(game) + aside, 350)
    }

    fn operate(&mut self, id: ObjectId, aside: Turn) -> Flow {
        if self.flight().is_some_and(|flight| flight != Flight::Held) {
            self.free_hands(Some(self.game().object(id).position()))?;
        }
        self.turn_to_reach(id, aside)?;
        let reach = self.game().reach(self.level());
        if reach.usable != Some(id) {
            return Err(Halt::Failed);
        }
        // The grab button uses things too, and without the clip.
        let quick = self.terms.hasty && self.flight().is_none() && reach.portable.is_none();
        self.press(if quick { GRAB } else { ACTION })
    }

    fn open(&mut self, id: ObjectId, aside: Turn) -> Flow {
        let door = self.outline(id);
        self.operate(id, aside)?;
        let away = toward(door.nearest(self.position(), 0), self.position());
        for _ in 0..4 {
            let is_open = |game: &Game| game.object(id).is_open();
            if is_open(&self.look_ahead(DOOR_TIME, is_open)) {
                self.rollout.done = true;
                return Ok(());
            }
            if !self.game().object(id).is_awake() {
                break;
            }
            self.dash(away)?;
        }
        Err(Halt::Failed)
    }

    fn pick_up(&mut self, id: ObjectId, aside: Turn) -> Flow {
        self.free_hands(Some(self.game().object(id).position()))?;
        self.turn_to_reach(id, aside)?;
        if self.game().reach(self.level()).portable != Some(id) {
            return Err(Halt::Failed);
        }
        self.press(GRAB)
    }

    /// Throws at where the target will be, which is found by letting the game run on.
    fn strike(&mut self, target: ObjectId, extra_lead: i32) -> Flow {
        let level = self.level();
        let thing = self.player().carried().ok_or(Halt::Failed)?;
        let middle = |game: &Game| Block::outline_of(level, game.object(target)).middle();
        let is_flat = throws_flat(level, self.game());
        let pace = if is_flat { FLAT_THROW_PACE } else { LOB_PACE };
        for tolerance in [200, 10] {
            let mut point = middle(self.game());
            for _ in 0..2 {
                let frames = WIND_UP + extra_lead + flat_distance(self.position(), point) / pace;
                point = middle(&self.look_ahead(frames as usize, |_| false));
            }
            self.face(|game| toward(game.player().position(), point), tolerance)?;
        }
        self.press(ACTION)?;
        for _ in 0..60 {
            if self.rollout.done || self.game().object(thing).presence() != Presence::Flying {
                break;
            }
            self.step(Pad::IDLE)?;
        }
        Ok(())
    }

    fn let_settle(&mut self, thing: ObjectId) -> Flow {
        for _ in 0..SETTLING {
            if self.game().object(thing).presence() != Presence::Flying {
                break;
            }
            self.step(Pad::IDLE)?;
        }
        Ok(())
    }

    fn deliver(&mut self, point: Vec3, count: &Count, delivery: Delivery) -> Flow {
        let thing = self.player().carried().ok_or(Halt::Failed)?;
        let before = self.game().count(self.level(), count);
        let rules_before = rule_state(self.level(), self.game());
        let aside = match delivery {
            Delivery::PutDown(aside) => aside,
            Delivery::Throw => Turn::NONE,
        };
        let thrown = delivery == Delivery::Throw || self.flight() == Some(Flight::Splats);
        let bearing = |game: &Game| toward(game.player().position(), point) + aside;
        self.face(bearing, if thrown { 15 } else { 150 })?;
        self.press(if thrown { ACTION } else { GRAB })?;
        self.let_settle(thing)?;
        self.rollout.done = self.player().carried().is_none()
            && (self.game().count(self.level(), count) > before
                || !self.game().object(thing).is_visible()
                || rule_state(self.level(), self.game()) != rules_before);
        Ok(())
    }

    /// Edges forward until the box is `short` of being over its site, and puts it down.
    fn stack(&mut self, site: Vec3, facing: Heading, short: i32) -> Flow {
        let thing = self.player().carried().ok_or(Halt::Failed)?;
        let to_go = |game: &Game| turned(site - game.object(thing).position(), -facing.get()).z;
        let beyond = site + along(facing, 300);
        self.face(|game| toward(game.player().position(), beyond), 40)?;
        let floor = self.player().floor();
        for _ in 0..30 {
            let edged = to_go(self.game()) > short
                && self.attempt(|pilot| {
                    let heading = toward(pilot.position(), beyond);
                    pilot.step(pilot.drive(heading, Speed::Walk))?;
                    let player = pilot.player();
                    Ok(player.state() == State::Walk && (player.floor() - floor).abs() < 100)
                })?;
            if !edged {
                break;
            }
        }
        self.face(|_| facing, 40)?;
        self.press(GRAB)?;
        self.let_settle(thing)?;
        let block = self.outline(thing);
        self.rollout.done = self.game().object(thing).presence() == Presence::Placed
            && (block.bottom() - site.y).abs() < 150
            && flat_distance(block.middle(), site) < block.size().z / 3 + 150;
        Ok(())
    }
}
