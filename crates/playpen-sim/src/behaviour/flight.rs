//! Things that have been let go: flying, bouncing and rolling to rest.

use psx_math::{ONE, Vec3, mul_down};

use super::stacking::upper_of;
use crate::level::{Flight, Grid, ObjectId};
use crate::world::{Event, FlightRecord, Frame, Happening, Obstacle, Presence};

const GRAVITY: i32 = 13;
const FLAT_THROW_GRAVITY: i32 = 1;
const DROP_SPEED: i32 = 10;
/// The speed that every bounce costs, before the thing's own share is taken.
const BOUNCE_LOSS: i32 = 95;
/// Slower than this after a bounce, a thing with ground under it rests.
const RESTING_SPEED: i32 = 382;
/// The speed that a rolling thing loses in 64 ticks.
const FRICTION: i32 = 98;
/// The longest that a thing stays in motion, in frames: a hollow can rock a rolling one for ever.
const LONGEST_FLIGHT: u16 = 1800;

pub(crate) fn throw(frame: &mut Frame, thing: ObjectId, direction: Vec3, speed: i32) {
    let kind = frame.template(thing).thing;
    if kind.is_some_and(|kind| kind.fetched) {
        frame.world.flights.to_fetch = Some(thing);
    }
    launch(frame, thing, direction, speed);
}

pub(crate) fn let_fall(frame: &mut Frame, thing: ObjectId, direction: Vec3) {
    launch(frame, thing, direction, DROP_SPEED);
}

/// A thing for which there is no record free is set on the floor under it.
#[doc(alias = "0x80061f88", alias = "0x8008864c")]
fn launch(frame: &mut Frame, thing: ObjectId, direction: Vec3, speed: i32) {
    super::take_out(frame, thing, Presence::Flying);
    let record = FlightRecord {
        thing,
        velocity: direction.mul_down((speed << 16) / 6000),
        last_met: None,
        frames: 0,
    };
    let records = &mut frame.world.flights.records;
    records.retain(|record| record.thing != thing);
    if records.try_push(record).is_err() {
        let mut missile = Missile::new(frame, record);
        missile.drop_to_floor();
        missile.rest();
    }
}

/// Moves everything that is in motion.
#[doc(alias = "0x8008851c", alias = "0x80087c5c")]
pub(crate) fn fly(frame: &mut Frame) {
    let mut index = 0;
    while let Some(&record) = frame.world.flights.records.get(index) {
        let flying = frame.world.objects[record.thing].presence == Presence::Flying;
        // What it strikes may let other things fall, but their records go on the end.
        if flying && let Some(next) = Missile::new(frame, record).step() {
            frame.world.flights.records[index] = next;
            index += 1;
        } else {
            frame.world.flights.records.pop_at(index);
        }
    }
}

/// One frame of one thing's motion.
struct Missile<'a, 'f> {
    frame: &'a mut Frame<'f>,
    record: FlightRecord,
    position: Vec3,
    flight: Flight,
    bounce: i32,
    /// Half its height.
    radius: i32,
}

impl<'a, 'f> Missile<'a, 'f> {
    fn new(frame: &'a mut Frame<'f>, record: FlightRecord) -> Self {
        let space = frame.space();
        let thing = space.template(record.thing).thing.unwrap_or_default();
        let radius = space.first_box(record.thing).reach().y;
        let position = space.objects[record.thing].position;
        Self {
            frame,
            record,
            position,
            flight: thing.flight,
            bounce: thing.bounce.min(ONE - 1),
            radius,
        }
    }

    /// How far ahead of its middle it meets things.
    fn reach(&self) -> i32 {
        self.radius.max(10)
    }

    fn step(mut self) -> Option<FlightRecord> {
        let from = self.position;
        let splats = self.flight == Flight::Splats;
        let gravity = Vec3::down(if splats { FLAT_THROW_GRAVITY } else { GRAVITY });
        let dt = self.frame.dt;
        dt.advance(&mut self.position, &mut self.record.velocity, gravity);
        let way = self.record.velocity.normalized_long();
        let lead = self.position + way.mul_down(self.reach());
        let moving = if self.flight == Flight::Rolls {
            self.roll(from, lead, way)
        } else {
            self.bounce(from, lead, way)
        };
        self.record.frames += 1;
        if moving && self.record.frames < LONGEST_FLIGHT {
            self.frame.move_to(self.record.thing, self.position);
            return Some(self.record);
        }
        self.rest();
        None
    }

    #[doc(alias = "0x80087594")]
    fn bounce(&mut self, from: Vec3, lead: Vec3, way: Vec3) -> bool {
        let Some(mirrored) = self.strike(from, lead, way) else {
            return true;
        };
        let speed = self.record.velocity.length() - BOUNCE_LOSS;
        let under = self.position + Vec3::down(self.radius);
        if self.flight == Flight::Splats
            || (speed < RESTING_SPEED && self.feel_along(self.position, under).is_some())
        {
            return false;
        }
        self.record.velocity = mirrored.mul_down(mul_down(speed, self.bounce));
        true
    }

    /// It keeps to the terrain's floor, and so drops to it in its first frame.
    #[doc(alias = "0x80086ef0", alias = "0x80086cd0")]
    fn roll(&mut self, from: Vec3, lead: Vec3, way: Vec3) -> bool {
        let grid = &self.frame.level.grid;
        let length = if (from - lead).largest() < 16384 {
            (from - lead).length()
        } else {
            16384
        };
        let floor = grid
            .storey_at(from)
            .map_or(Grid::UP, |storey| grid.floor_normal(&storey.span));
        let along = (-self.record.velocity).tangent(floor);
        if let Some(mirrored) = self.strike(from, from + along.mul_down(length), way) {
            self.record.velocity =
                mirrored.mul_down(mul_down(self.record.velocity.length(), self.bounce));
        }
        let Some(floor) = self.drop_to_floor() else {
            return false;
        };
        let velocity = self.record.velocity.flat();
        let friction = self.frame.dt.of_rate(FRICTION);
        let push = self.slope_push(floor);
        let slowed = velocity
            .normalized_long()
            .mul_toward_zero(velocity.length() - friction);
        self.record.velocity = slowed + floor.flat().normalized_long().mul_toward_zero(push);
        // On the level it is the speed before friction that decides whether it rolls on.
        let tested = if push == 0 {
            velocity
        } else {
            self.record.velocity
        };
        tested.length() > friction
    }

    /// Sets it on the terrain's floor, and returns that floor's normal.
    fn drop_to_floor(&mut self) -> Option<Vec3> {
        let grid = &self.frame.level.grid;
        let storey = grid.storey_at(self.position)?;
        self.position.y = storey.floor - self.reach();
        Some(grid.floor_normal(&storey.span))
    }

    #[doc(alias = "0x80086a20")]
    fn slope_push(&self, floor: Vec3) -> i32 {
        match (self.frame.level.arcs.asin(floor.y) + 1024).abs() {
            0 => 0,
            768.. => 1190,
            tilt => self.frame.dt.of_rate(((99 * tilt) >> 6) + 2),
        }
    }

    /// If it meets something against its motion, it backs off from there and this is its mirrored way.
    #[doc(alias = "0x8007666c")]
    fn strike(&mut self, from: Vec3, to: Vec3, way: Vec3) -> Option<Vec3> {
        let met = self.feel_along(from, to)?;
        let cosine = met.stop.normal.dot_down(way);
        if self.frame.level.arcs.acos(cosine) <= 1024 {
            return None;
        }
        self.position = met.stop.point - way.mul_down(self.reach());
        self.frame.emit(Event::Bounced(self.record.thing));
        if let Some(id) = met.object()
            && id != self.frame.level.player_object()
        {
            self.frame.emit(Event::Struck(id));
            self.frame.post(Happening::Hit(id));
            if self.frame.world.objects[id].character.is_some() {
                self.frame
                    .post_damage(id, self.frame.template(self.record.thing).damage);
            } else {
                super::touch(self.frame, id);
            }
        }
        Some(way - (met.stop.normal * cosine).map(|c| c >> 11))
    }

    /// Casts a segment, and remembers an object that it might come to rest on.
    #[doc(alias = "0x80086668")]
    fn feel_along(&mut self, from: Vec3, to: Vec3) -> Option<Obstacle> {
        let space = self.frame.space();
        let thing = self.record.thing;
        let splats = self.flight == Flight::Splats;
        let margin = if splats { self.reach() } else { 0 };
        let room = space.objects[thing].room;
        let object = space.nearest_object((from, to), room, margin, |id, object| {
            let hit = space.cast_grown(id, from, to, margin)?;
            (id != thing && hit.fraction > 0 && object.kind(space.level).solid).then_some(hit)
        });
        let met = space.object_or_terrain(object, from, to)?;
        let bodiless = met
            .object()
            .filter(|id| space.objects[*id].character.is_none());
        self.record.last_met = bodiless.or(self.record.last_met);
        Some(met)
    }

    /// A thing that has splatted, or has ended where nobody could reach it, goes back to its place.
    fn rest(mut self) {
        let level = self.frame.level;
        let thing = self.record.thing;
        let storey = level.grid.storey_at(self.position);
        if self.flight == Flight::Splats
            || storey.is_none_or(|storey| self.position.y > storey.floor)
        {
            self.position = level.placements[thing].position;
        }
        self.frame.move_to(thing, self.position);
        self.frame
            .world
            .objects
            .set_presence(thing, Presence::Placed);
        let space = self.frame.space();
        if let Some(other) = self.record.last_met
            && space.objects[other].presence == Presence::Placed
            && let Some(upper) = upper_of(space, thing, other)
        {
            if upper == thing {
                self.frame.world.objects.set_support(thing, Some(other));
            } else {
                rest_on_itself(self.frame, other);
            }
        }
    }
}

/// When a thing comes to rest under another, the original records the upper one as its own load. Since
/// nothing with a load can be touched, that one can never be picked up again.
fn rest_on_itself(frame: &mut Frame, upper: ObjectId) {
    frame.world.objects.set_support(upper, Some(upper));
}
