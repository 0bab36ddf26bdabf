//! The ground probes: what lies a step ahead of a body, and whether it blocks.

use psx_math::{Heading, Vec3};

use super::Body;
use crate::level::{CELL, ObjectId};
use crate::terrain::Stop;
use crate::world::{Contact, Nearby, Obstacle, Space};

/// The tilt from level, 4096 to the turn, from which a face is a wall and not a floor.
pub const STEEPEST_FLOOR: i32 = 796;
/// A change of floor smaller than this is followed whatever its edge is like.
const LIP: i32 = 64;
/// How the original stores the drop of a probe that finds no floor.
const NO_FLOOR: i32 = -65536;

/// One of the player's three ground probes, for showing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Probe {
    /// The body's origin.
    pub from: Vec3,
    /// The probe's end, at the same height.
    pub to: Vec3,
    /// Whether it would block a step.
    pub blocked: bool,
}

/// What one probe found.
#[derive(Clone, Copy, Debug)]
struct Finding {
    /// Its floor less the body's; negative is higher.
    drop: i32,
    /// The normal is zero where no face was found.
    obstacle: Obstacle,
}

/// What a blocked step met.
#[derive(Clone, Copy, Debug)]
pub struct Record {
    drop: i32,
    pub obstacle: Obstacle,
    /// 0 is square on to the face, and 1024 parallel to it.
    pub slant: i32,
    /// The direction in which the step would go on along the face.
    pub slide: Vec3,
}

impl Record {
    /// The height of the ledge met, if it has a top.
    pub fn rise(&self) -> Option<i32> {
        (self.drop != NO_FLOOR).then_some(-self.drop)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Verdict {
    Clear,
    Blocked(Record),
}

/// What is under the end of a step.
#[derive(Clone, Copy, Debug)]
pub enum Footing {
    /// A floor to follow, this far below the present one.
    Follow {
        drop: i32,
        contact: Option<Contact>,
    },
    Blocked,
    Drop,
}

pub struct Prober<'a> {
    pub space: Space<'a>,
    pub body: &'a Body,
    pub nearby: &'a Nearby,
}

impl Prober<'_> {
    /// The player's three probes, a body's width apart. Only a rise blocks; a drop ahead does not.
    #[doc(alias = "0x80064a34")]
    pub fn three(&self, way: Vec3, length: i32, slippery: bool) -> Verdict {
        let offsets = self.offsets(way, length);
        let [middle, left, right] = offsets.map(|offset| self.blocking(offset));
        let stop = |finding: Finding| {
            Verdict::Blocked(Record {
                drop: NO_FLOOR,
                obstacle: finding.obstacle,
                slant: 0,
                slide: Vec3::ZERO,
            })
        };
        match (middle, left, right) {
            (None, None, None) => Verdict::Clear,
            (None, Some(_), Some(right)) => stop(right),
            (Some(middle), ..)
                if [left, right]
                    .iter()
                    .flatten()
                    .any(|side| side.drop < middle.drop) =>
            {
                stop(middle)
            }
            (Some(only), ..) | (_, Some(only), _) | (.., Some(only)) => {
                self.deflect(only, offsets[0], slippery)
            }
        }
    }

    /// A computer-driven body's one probe.
    #[doc(alias = "0x80064838")]
    pub fn middle(&self, way: Vec3, length: i32) -> Verdict {
        let [offset, ..] = self.offsets(way, length);
        self.blocking(offset).map_or(Verdict::Clear, |finding| {
            self.deflect(finding, offset, false)
        })
    }

    /// The probe of the point that a step ends on.
    pub fn foot(&self, step: Vec3) -> Footing {
        self.classify(&self.probe(step, self.body.position + step))
    }

    pub fn show(&self, length: i32) -> [Probe; 3] {
        let from = self.body.position;
        let show = |offset| Probe {
            from,
            to: from + offset,
            blocked: self.blocking(offset).is_some(),
        };
        self.offsets(self.body.way, length).map(show)
    }

    /// Middle, left, right.
    fn offsets(&self, way: Vec3, length: i32) -> [Vec3; 3] {
        let matrix = Heading::of(way).to_world();
        let reach = self.body.bounds.reach();
        [0, -reach.x, reach.x].map(|side| matrix * Vec3::new(side, 0, reach.z + length))
    }

    fn blocking(&self, offset: Vec3) -> Option<Finding> {
        let top = self.body.position + Vec3::down(self.body.bounds.lo.y);
        let finding = self.probe(offset, top + offset);
        matches!(self.classify(&finding), Footing::Blocked).then_some(finding)
    }

    #[doc(alias = "0x800647b4")]
    fn deflect(&self, finding: Finding, middle: Vec3, slippery: bool) -> Verdict {
        let back = -middle.flat();
        let normal = finding.obstacle.stop.normal.flat();
        Verdict::Blocked(Record {
            drop: finding.drop,
            obstacle: finding.obstacle,
            slant: self.slant(back, normal),
            slide: if slippery {
                back.reflection(normal)
            } else {
                back.tangent(normal)
            },
        })
    }

    /// The angle, seen from above, between a reversed step and the normal of a face.
    pub(super) fn slant(&self, back: Vec3, normal: Vec3) -> i32 {
        let cosine = back.flat().cosine_to(normal.flat());
        self.space.level.arcs.acos(cosine)
    }

    /// Every upright rise blocks, however low, so the original's "step up" class never occurs.
    #[doc(alias = "0x80064444")]
    fn classify(&self, finding: &Finding) -> Footing {
        let drop = finding.drop;
        let normal = finding.obstacle.stop.normal;
        let has_face = normal != Vec3::ZERO;
        let limit = self.body.motion(self.space.level).step_limit;
        if drop == NO_FLOOR
            || (drop < 0
                && has_face
                && self.space.level.arcs.asin(normal.y) + 1024 >= STEEPEST_FLOOR)
        {
            Footing::Blocked
        } else if has_face && normal.y == 0 && drop >= LIP && drop > limit {
            Footing::Drop
        } else {
            Footing::Follow {
                drop,
                contact: finding.obstacle.contact,
            }
        }
    }

    /// `offset` is where the probe reaches, and `point` where it asks for the floor.
    fn probe(&self, offset: Vec3, point: Vec3) -> Finding {
        let mut obstacle = self.first_object(offset).unwrap_or_default();
        let mut drop = NO_FLOOR;
        if let Some((floor, contact)) = self.floor_at(point, obstacle.contact) {
            drop = floor - self.body.floor;
            obstacle.contact = contact;
        }
        obstacle.stop = match drop {
            ..0 if obstacle.contact.is_some() => obstacle.stop,
            ..0 => self.riser(offset, drop).unwrap_or_default(),
            0 => Stop::default(),
            1.. => self.edge(offset, drop).unwrap_or_default(),
        };
        Finding { drop, obstacle }
    }

    /// The first object, in the nearby list's order, that a level cast at one of its boxes meets.
    #[doc(alias = "0x80063d3c")]
    fn first_object(&self, offset: Vec3) -> Option<Obstacle> {
        let Self { space, body, .. } = *self;
        let stood_on = body.support.map(|support| support.contact);
        let span = body.bounds.shifted(body.position);
        for id in self.solid_objects() {
            let object = &space.objects[id];
            for (bounds, part) in space.boxes(id).iter().zip(0..=u8::MAX) {
                if stood_on == Some(Contact { object: id, part }) {
                    continue;
                }
                let mut level_with = object.position;
                if object.character.is_none() {
                    level_with.y += bounds.middle().y;
                }
                let from = body.position.with_y(span.clamp(level_with).y);
                let distance = |stop: Stop| (stop.point - from).dot_wide(stop.point - from);
                let wall = || space.level.grid.trace(from, from + offset).surface();
                if let Some(hit) = space.cast_from_outside(id, from, from + offset)
                    && Some(hit.contact) != stood_on
                    && wall().is_none_or(|wall| distance(hit.stop) < distance(wall))
                {
                    return Some(hit.into());
                }
            }
        }
        None
    }

    /// Casts against an object or, with none, the terrain.
    pub fn cast(&self, target: Option<ObjectId>, from: Vec3, to: Vec3) -> Option<Obstacle> {
        Some(match target {
            Some(id) => self.space.cast_from_outside(id, from, to)?.into(),
            None => self.space.level.grid.trace(from, to).surface()?.into(),
        })
    }

    pub fn solid_objects(&self) -> impl Iterator<Item = ObjectId> {
        self.nearby
            .iter()
            .copied()
            .filter(|id| self.space.template(*id).solid)
    }

    /// The y of the floor at `point`, given the box met, and the box that has that floor. The object
    /// stood on may take the place of the one met.
    #[doc(alias = "0x80067448")]
    pub fn floor_at(&self, point: Vec3, met: Option<Contact>) -> Option<(i32, Option<Contact>)> {
        let floor = match met {
            Some(contact) => self.top_of(contact, point),
            None => self.terrain_floor(point),
        }?;
        let from = point + Vec3::down(self.body.bounds.lo.y);
        let to = point.with_y(self.body.floor + 2 * CELL);
        if let Some(id) = self.body.standing_on()
            && let Some(hit) = self.space.cast_from_outside(id, from, to)
            && hit.stop.point.y <= floor
        {
            return Some((hit.stop.point.y, Some(hit.contact)));
        }
        Some((floor, met))
    }

    /// A body whose top is above the ceiling there is asked about the storey over it.
    fn terrain_floor(&self, point: Vec3) -> Option<i32> {
        let grid = &self.space.level.grid;
        let storey = grid.storey_at(point)?;
        if self.body.position.y + self.body.bounds.lo.y < storey.ceiling {
            return grid
                .storey_at(point.with_y(storey.ceiling - LIP))
                .map(|above| above.floor);
        }
        Some(storey.floor)
    }

    /// The top of the box met, found by a cast down just behind its face.
    fn top_of(&self, contact: Contact, point: Vec3) -> Option<i32> {
        let space = self.space;
        let id = contact.object;
        let object = &space.objects[id];
        let bounds = space.boxes(id).get(usize::from(contact.part))?;
        let height = object.position.y + (object.angles.to_world() * bounds.middle()).y;
        let level = space.cast(id, self.body.position.with_y(height), point.with_y(height));
        let over = level
            .filter(|hit| hit.fraction > 0)
            .map_or(point, |hit| self.pushed_in(hit.stop.point));
        let span = Vec3::down(2 * object.size);
        match space.cast(id, over.with_y(height) - span, over.with_y(height) + span) {
            Some(down) if level.is_some_and(|level| level.contact == down.contact) => {
                (down.fraction > 0).then_some(down.stop.point.y)
            }
            _ => Some(object.position.y + bounds.lo.y),
        }
    }

    /// `point`, 16 further from the body along the body's own z.
    #[doc(alias = "0x80067374")]
    fn pushed_in(&self, point: Vec3) -> Vec3 {
        let local = self.body.heading.to_local() * (point - self.body.position);
        self.body.position
            + self.body.matrix() * (local + Vec3::ahead(if local.z < 0 { -16 } else { 16 }))
    }

    /// The face of a higher floor, met just under its top.
    #[doc(alias = "0x80064178")]
    fn riser(&self, offset: Vec3, drop: i32) -> Option<Stop> {
        let floor = self.body.floor;
        let top = self.body.position.y + self.body.bounds.lo.y;
        let height = match floor + drop {
            _ if drop > -LIP => floor + drop / 2,
            ledge if ledge < top => top,
            ledge => ledge + LIP,
        };
        let from = self.body.position.with_y(height);
        self.space.level.grid.trace(from, from + offset).surface()
    }

    /// The face under the edge of the present floor, met by casting back toward it.
    fn edge(&self, offset: Vec3, drop: i32) -> Option<Stop> {
        let depth = if drop < LIP { drop / 2 } else { LIP };
        let under = self.body.position.with_y(self.body.floor + depth);
        let reach = offset.scaled_to(CELL);
        let met = self.cast(self.body.standing_on(), under + reach, under - reach);
        met.map(|met| met.stop)
    }
}
