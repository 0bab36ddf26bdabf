//! Finishing an errand: using, picking up, putting down and throwing.

use playpen_sim::level::{Count, Flight, ObjectId};
use playpen_sim::{Game, Presence, State};
use psx_math::{Heading, Turn, Vec3};
use psx_pad::{Buttons, Pad};

use super::{Flow, Halt, Pilot, Speed};
use crate::geometry::{Block, along, flat_distance, toward, turned};
use crate::goals::Errand;
use crate::guide::{THROW_RANGE, throw_range};
use crate::map::DOOR_TIME;
use crate::search::plot;

/// The longest that a thing is waited for to come to rest, in frames.
const SETTLING: usize = 240;
/// The frames from the button to a throw's leaving the hand, about.
const WIND_UP: i32 = 8;
/// How far a lob and a flat throw go in a frame.
const THROW_PACE: [i32; 2] = [270, 380];

impl Pilot<'_, '_> {
    /// `way` picks among the ways of doing it.
    pub(super) fn finish(&mut self, way: u8) -> Flow {
        let focus = self.guide.focus(self.game()).ok_or(Halt::Balked)?;
        let askew = Turn([0, 500, -500][usize::from(way % 3)]);
        match self.guide.errand {
            _ if self.take.done => Ok(()),
            Errand::Use(id) => self.operate(*id, askew),
            Errand::Open(id) => self.open(*id, askew),
            Errand::PickUp(id) => self.pick_up(*id, askew),
            Errand::Strike { target, .. } => self.strike(*target, way),
            Errand::Deliver { count, .. } => self.deliver(focus, count, way),
            Errand::Stack { site, facing } => self.stack(*site, *facing, 120 * i32::from(way)),
            _ if way == 2 => self.hop(toward(self.position(), focus)),
            _ => self.jump_at(focus, way == 0),
        }
    }

    fn press(&mut self, button: Buttons) -> Flow {
        self.step(Pad::holding(button))?;
        self.recover(None)
    }

    fn flight(&self) -> Option<Flight> {
        let carried = self.game().object(self.game().player().carried()?);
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
        self.press(if thrown {
            Buttons::TRIANGLE
        } else {
            Buttons::CIRCLE
        })?;
        self.step(Pad::IDLE)
    }

    fn turn_to_reach(&mut self, id: ObjectId, askew: Turn) -> Flow {
        let bearing = |game: &Game| toward(game.player().position(), game.object(id).position());
        let (player, reach) = (self.game().player(), self.game().reach(self.level()));
        if player.is_held_in_place() && [reach.usable, reach.portable].contains(&Some(id)) {
            return Ok(());
        }
        self.face(|game| bearing(game) + askew, 350)
    }

    fn operate(&mut self, id: ObjectId, askew: Turn) -> Flow {
        if self.flight().is_some_and(|flight| flight != Flight::Held) {
            self.free_hands(Some(self.game().object(id).position()))?;
        }
        self.turn_to_reach(id, askew)?;
        if self.game().reach(self.level()).usable != Some(id) {
            return Err(Halt::Balked);
        }
        // The grab button uses things too, and without the clip.
        let reach = self.game().reach(self.level());
        let quick = self.terms.hasty && self.flight().is_none() && reach.portable.is_none();
        self.press(if quick {
            Buttons::CIRCLE
        } else {
            Buttons::TRIANGLE
        })
    }

    fn open(&mut self, id: ObjectId, askew: Turn) -> Flow {
        let door = Block::outline_of(self.level(), self.game().object(id));
        self.operate(id, askew)?;
        let away = toward(door.nearest(self.position(), 0), self.position());
        for _ in 0..4 {
            if self.foresee(DOOR_TIME, |game| game.object(id).is_open()).1 {
                self.take.done = true;
                return Ok(());
            }
            if !self.game().object(id).is_awake() {
                break;
            }
            self.dash(away)?;
        }
        Err(Halt::Balked)
    }

    fn pick_up(&mut self, id: ObjectId, askew: Turn) -> Flow {
        self.free_hands(Some(self.game().object(id).position()))?;
        self.turn_to_reach(id, askew)?;
        if self.game().reach(self.level()).portable != Some(id) {
            return Err(Halt::Balked);
        }
        self.press(Buttons::CIRCLE)
    }

    /// Throws at where the target will be, which is found by letting the game run on.
    fn strike(&mut self, target: ObjectId, way: u8) -> Flow {
        let (level, thing) = (
            self.level(),
            self.game().player().carried().ok_or(Halt::Balked)?,
        );
        let middle = |game: &Game| Block::outline_of(level, game.object(target)).middle();
        let pace = THROW_PACE[usize::from(throw_range(level, self.game()) != THROW_RANGE[0])];
        let error = [0, 5, -5][usize::from(way % 3)];
        for tolerance in [200, 10] {
            let mut point = middle(self.game());
            for _ in 0..2 {
                let frames = WIND_UP + error + flat_distance(self.position(), point) / pace;
                point = middle(&self.foresee(frames as usize, |_| false).0);
            }
            self.face(|game| toward(game.player().position(), point), tolerance)?;
        }
        self.press(Buttons::TRIANGLE)?;
        for _ in 0..60 {
            if self.take.done || self.game().object(thing).presence() != Presence::Flying {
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

    fn deliver(&mut self, point: Vec3, count: &Count, way: u8) -> Flow {
        let thing = self.game().player().carried().ok_or(Halt::Balked)?;
        let before = self.game().count(self.level(), count);
        let story = plot(self.level(), self.game());
        let askew = Turn([0, 0, 400][usize::from(way % 3)]);
        let thrown = way == 1 || self.flight() == Some(Flight::Splats);
        self.face(
            |game| toward(game.player().position(), point) + askew,
            if thrown { 15 } else { 150 },
        )?;
        self.press(if thrown {
            Buttons::TRIANGLE
        } else {
            Buttons::CIRCLE
        })?;
        self.let_settle(thing)?;
        self.take.done = self.game().player().carried().is_none()
            && (self.game().count(self.level(), count) > before
                || !self.game().object(thing).is_visible()
                || plot(self.level(), self.game()) != story);
        Ok(())
    }

    /// Edges forward until the box is `short` of being over its site, and puts it down.
    fn stack(&mut self, site: Vec3, facing: Heading, short: i32) -> Flow {
        let thing = self.game().player().carried().ok_or(Halt::Balked)?;
        let to_go = |game: &Game| turned(site - game.object(thing).position(), -facing.get()).z;
        self.face(
            |game| toward(game.player().position(), site + along(facing, 300)),
            40,
        )?;
        let floor = self.game().player().floor();
        for _ in 0..30 {
            let edged = to_go(self.game()) > short
                && self.attempt(|pilot| {
                    let heading = toward(pilot.position(), site + along(facing, 300));
                    pilot.step(pilot.drive(heading, Speed::Walk))?;
                    let player = pilot.game().player();
                    Ok(player.state() == State::Walk && (player.floor() - floor).abs() < 100)
                })?;
            if !edged {
                break;
            }
        }
        self.face(|_| facing, 40)?;
        self.press(Buttons::CIRCLE)?;
        self.let_settle(thing)?;
        let block = Block::outline_of(self.level(), self.game().object(thing));
        self.take.done = self.game().object(thing).presence() == Presence::Placed
            && (block.bottom() - site.y).abs() < 150
            && flat_distance(block.middle(), site) < block.size().z / 3 + 150;
        Ok(())
    }
}
