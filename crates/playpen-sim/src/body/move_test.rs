//! The move test: whether a body off the ground, or carried by its root keys, can make a move.
//!
//! The original tests a move's horizontal and vertical parts one at a time, and so does every caller.

use psx_math::{Heading, Vec3};

use super::Update;
use super::probes::{Prober, STEEPEST_FLOOR};
use crate::level::ObjectId;
use crate::objects;
use crate::space::{Contact, Obstacle};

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
    /// Tests a move. What gives way to the player is touched, and is then no obstacle.
    pub(super) fn test_move(&mut self, by: Vec3) -> Answer {
        let (answer, met) = MoveTest(self.prober()).test(by);
        if let Answer::Wall {
            slant: Some(slant), ..
        } = answer
        {
            self.body.slant = slant;
        }
        let gave_way = self.is_player() && met.is_some_and(|id| objects::touch(self.frame, id));
        if gave_way {
            self.nearby.retain(|id| Some(*id) != met);
            return Answer::Clear;
        }
        answer
    }
}

struct MoveTest<'a>(Prober<'a>);

impl MoveTest<'_> {
    /// The answer, and the object that decided it.
    #[doc(alias = "0x80066014")]
    fn test(&self, by: Vec3) -> (Answer, Option<ObjectId>) {
        let body = self.0.body;
        if body.position.y >= body.ground {
            return (
                Answer::Landed {
                    floor: body.ground,
                    contact: None,
                },
                None,
            );
        }
        if by.flat() == Vec3::ZERO {
            return self.vertical(by.y);
        }
        let end = body.position + by;
        if self
            .0
            .space
            .level
            .grid
            .storey_at(end)
            .is_none_or(|storey| end.y >= storey.floor)
        {
            return (
                Answer::Wall {
                    slant: None,
                    slide: Vec3::ZERO,
                },
                None,
            );
        }
        self.horizontal(by)
    }

    /// The origin, the top and the bottom of the body.
    fn spine(&self) -> [Vec3; 3] {
        let body = self.0.body;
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
        let (down, up) = (Vec3::down(by.max(0)), Vec3::down(by.min(0)));
        let on_object = |id| {
            [top + down, bottom + down]
                .into_iter()
                .find_map(|end| self.cast(Some(id), origin, end))
        };
        let on_terrain = || {
            [top + up, bottom + down]
                .into_iter()
                .find_map(|end| self.cast(None, origin, end))
        };
        let Some(met) = self
            .0
            .solid_objects()
            .find_map(on_object)
            .or_else(on_terrain)
        else {
            return (Answer::Clear, None);
        };
        let answer = match self.face(Some(met)) {
            Face::Clear if by > 0 => {
                let mut contact = met.contact;
                let floor = self
                    .0
                    .floor_at(met.stop.point + (top - origin), &mut contact);
                Answer::Landed {
                    floor: floor.unwrap_or(met.stop.point.y),
                    contact,
                }
            }
            face => self.answer(face, met, Vec3::down(by)),
        };
        (answer, met.object())
    }

    fn horizontal(&self, by: Vec3) -> (Answer, Option<ObjectId>) {
        use Face::{Clear, Overhead, Wall};
        let (matrix, reach) = (
            Heading::of(by.normalized_long()).to_world(),
            self.0.body.bounds.reach(),
        );
        let offsets =
            [0, reach.x, -reach.x].map(|side| matrix * Vec3::new(side, 0, reach.z + by.length()));
        let met @ [middle, right, left] = offsets.map(|offset| self.probe(offset));
        let (face, record) = match met.map(|met| self.face(met)) {
            [_, Wall, Wall] => {
                return (
                    Answer::Wall {
                        slant: Some(0),
                        slide: Vec3::ZERO,
                    },
                    middle.and_then(|met| met.object()),
                );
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

    #[doc(alias = "0x80065210", alias = "0x80065578")]
    fn probe(&self, offset: Vec3) -> Option<Obstacle> {
        let [origin, top, bottom] = self.spine();
        let outline = [
            (origin, top),
            (top, top + offset),
            (origin, bottom),
            (bottom, bottom + offset),
        ];
        let answer = |target: Option<ObjectId>| {
            if let Some(met) = outline
                .into_iter()
                .find_map(|(from, to)| self.cast(target, from, to))
            {
                return Some(Some(met));
            }
            // Something pokes in between top and bottom: look at it again from the side.
            let poking = self.cast(target, top + offset, bottom + offset)?;
            let from = origin.with_y(poking.stop.point.y + 5);
            Some(self.cast(target, from, from + offset.flat()))
        };
        self.0
            .solid_objects()
            .map(Some)
            .chain([None])
            .find_map(answer)
            .flatten()
    }

    /// Casts against an object or, with none, the terrain.
    fn cast(&self, target: Option<ObjectId>, from: Vec3, to: Vec3) -> Option<Obstacle> {
        match target {
            Some(id) => self
                .0
                .space
                .cast_from_outside(id, from, to)
                .map(Obstacle::from),
            None => self
                .0
                .space
                .level
                .grid
                .trace(from, to)
                .surface()
                .map(Obstacle::from),
        }
    }

    #[doc(alias = "0x80067168")]
    fn face(&self, met: Option<Obstacle>) -> Face {
        let Some(Vec3 { y, .. }) = met.map(|met| met.stop.normal) else {
            return Face::Clear;
        };
        let elevation = self.0.space.level.arcs.asin(y);
        match y.signum() {
            -1 if elevation + 1024 < STEEPEST_FLOOR => Face::Clear,
            1 if 1024 - elevation < STEEPEST_CEILING => Face::Overhead,
            _ => Face::Wall,
        }
    }

    #[doc(alias = "0x800657d0")]
    fn answer(&self, face: Face, met: Obstacle, offset: Vec3) -> Answer {
        let (back, normal) = (-offset, met.stop.normal);
        match face {
            Face::Clear => Answer::Clear,
            Face::Overhead => Answer::Overhead {
                slide: back.tangent(normal),
            },
            Face::Wall => {
                let slant = self
                    .0
                    .space
                    .level
                    .arcs
                    .acos(back.flat().cosine_to(normal.flat()));
                Answer::Wall {
                    slant: Some(slant),
                    slide: back.tangent(normal),
                }
            }
        }
    }
}
