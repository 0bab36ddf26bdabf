//! The move test: whether a body off the ground, or carried by its root keys, can make a move.
//!
//! The original tests a move's horizontal and vertical parts one at a time, and so does every caller.

use psx_math::{Heading, Vec3};

use super::Update;
use super::probes::{Prober, STEEPEST_FLOOR};
use crate::behaviour;
use crate::level::ObjectId;
use crate::world::{Contact, Obstacle};

/// The tilt from level under which a face above is a ceiling and not a wall.
const STEEPEST_CEILING: i32 = 512;

#[derive(Clone, Copy, Debug)]
pub enum Answer {
    Clear,
    Landed {
        floor: i32,
        contact: Option<Contact>,
    },
    /// With no slant the last one stands.
    Wall {
        slant: Option<i32>,
        slide: Vec3,
    },
    Overhead {
        slide: Vec3,
    },
}

impl Answer {
    /// A wall with no way along it.
    fn dead_stop(slant: Option<i32>) -> Self {
        let slide = Vec3::ZERO;
        Self::Wall { slant, slide }
    }

    pub fn is_clear(self) -> bool {
        matches!(self, Self::Clear)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Face {
    /// A floor, or nothing.
    Clear,
    Overhead,
    Wall,
}

impl Update<'_, '_> {
    /// Tests a move, and touches what it meets. What gives way to the player is then no obstacle.
    pub(super) fn try_move(&mut self, by: Vec3) -> Answer {
        let (answer, met) = self.prober().test_move(by);
        if let Answer::Wall {
            slant: Some(slant), ..
        } = answer
        {
            self.body.slant = slant;
        }
        let gave_way = self.is_player() && met.is_some_and(|id| behaviour::touch(self.frame, id));
        if gave_way {
            self.nearby.retain(|id| Some(*id) != met);
            return Answer::Clear;
        }
        answer
    }
}

impl Prober<'_> {
    /// The answer, and the object that decided it.
    #[doc(alias = "0x80066014")]
    fn test_move(&self, by: Vec3) -> (Answer, Option<ObjectId>) {
        let floor = self.body.ground;
        if self.body.position.y >= floor {
            let contact = None;
            return (Answer::Landed { floor, contact }, None);
        }
        if by.flat() == Vec3::ZERO {
            return self.vertical(by.y);
        }
        let end = self.body.position + by;
        let storey = self.space.level.grid.storey_at(end);
        if storey.is_none_or(|storey| end.y >= storey.floor) {
            return (Answer::dead_stop(None), None);
        }
        self.horizontal(by)
    }

    /// The origin, the top and the bottom of the body.
    fn spine(&self) -> [Vec3; 3] {
        let body = self.body;
        let bottom =
            (body.position.y + body.bounds.hi.y).max(body.lowest_joint.unwrap_or(i32::MIN));
        [
            body.position,
            body.position + Vec3::down(body.bounds.lo.y),
            body.position.with_y(bottom),
        ]
    }

    /// Objects are tested before the terrain, and not at all for how far the top rises.
    #[doc(alias = "0x8006592c", alias = "0x80065b3c", alias = "0x80065cbc")]
    fn vertical(&self, by: i32) -> (Answer, Option<ObjectId>) {
        let [origin, top, bottom] = self.spine();
        let down = Vec3::down(by.max(0));
        let up = Vec3::down(by.min(0));
        let along_spine = |target, top: Vec3| {
            self.cast(target, origin, top)
                .or_else(|| self.cast(target, origin, bottom + down))
        };
        let on_object = self
            .solid_objects()
            .find_map(|id| along_spine(Some(id), top + down));
        let Some(met) = on_object.or_else(|| along_spine(None, top + up)) else {
            return (Answer::Clear, None);
        };
        let answer = match self.face(Some(met)) {
            Face::Clear if by > 0 => {
                let found = self.floor_at(met.stop.point + (top - origin), met.contact);
                let (floor, contact) = found.unwrap_or((met.stop.point.y, met.contact));
                Answer::Landed { floor, contact }
            }
            face => self.answer(face, met, Vec3::down(by)),
        };
        (answer, met.object())
    }

    fn horizontal(&self, by: Vec3) -> (Answer, Option<ObjectId>) {
        use Face::{Clear, Overhead, Wall};
        let matrix = Heading::of(by.normalized_long()).to_world();
        let reach = self.body.bounds.reach();
        let offsets =
            [0, reach.x, -reach.x].map(|side| matrix * Vec3::new(side, 0, reach.z + by.length()));
        let met @ [middle, right, left] = offsets.map(|offset| self.sweep(offset));
        let (face, record) = match met.map(|met| self.face(met)) {
            [_, Wall, Wall] => {
                let met = middle.and_then(|met| met.object());
                return (Answer::dead_stop(Some(0)), met);
            }
            [Clear, Clear, Clear] => (Clear, middle),
            [Clear, Clear, Overhead] => (Clear, right),
            [Overhead, Clear, Clear] | [Overhead, Overhead, Overhead] => (Overhead, middle),
            [Overhead, Clear, Overhead] => (Overhead, left),
            [_, Wall, _] => (Wall, right),
            [Wall, _, Clear | Overhead] => (Wall, middle),
            [_, Overhead, Clear | Overhead] | [Overhead, Overhead, Wall] => (Overhead, right),
            [_, _, Wall] => (Wall, left),
        };
        record.map_or((Answer::Clear, None), |met| {
            (self.answer(face, met, offsets[0]), met.object())
        })
    }

    /// What the spine meets when it is moved by `offset`: an object, in the list's order, or the terrain.
    #[doc(alias = "0x80065210", alias = "0x80065578")]
    fn sweep(&self, offset: Vec3) -> Option<Obstacle> {
        let [origin, top, bottom] = self.spine();
        let outline = [
            (origin, top),
            (top, top + offset),
            (origin, bottom),
            (bottom, bottom + offset),
        ];
        for target in self.solid_objects().map(Some).chain([None]) {
            let met = outline
                .iter()
                .find_map(|(from, to)| self.cast(target, *from, *to));
            if met.is_some() {
                return met;
            }
            // Something pokes in between top and bottom: look at it again from the side.
            if let Some(poking) = self.cast(target, top + offset, bottom + offset) {
                let from = origin.with_y(poking.stop.point.y + 5);
                return self.cast(target, from, from + offset.flat());
            }
        }
        None
    }

    #[doc(alias = "0x80067168")]
    fn face(&self, met: Option<Obstacle>) -> Face {
        let Some(Vec3 { y, .. }) = met.map(|met| met.stop.normal) else {
            return Face::Clear;
        };
        let elevation = self.space.level.arcs.asin(y);
        match y.signum() {
            -1 if elevation + 1024 < STEEPEST_FLOOR => Face::Clear,
            1 if 1024 - elevation < STEEPEST_CEILING => Face::Overhead,
            _ => Face::Wall,
        }
    }

    #[doc(alias = "0x800657d0")]
    fn answer(&self, face: Face, met: Obstacle, offset: Vec3) -> Answer {
        let back = -offset;
        let normal = met.stop.normal;
        match face {
            Face::Clear => Answer::Clear,
            Face::Overhead => Answer::Overhead {
                slide: back.tangent(normal),
            },
            Face::Wall => Answer::Wall {
                slant: Some(self.slant(back, normal)),
                slide: back.tangent(normal),
            },
        }
    }
}
