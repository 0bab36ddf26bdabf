//! Checks that a level is one that the rules can play without ever indexing or counting out of range.

use alloc::format;
use alloc::string::String;
use core::fmt;
use core::ops::RangeInclusive;

use psx_math::Vec3;

use super::{
    Animations, Behaviour, Bounds, Character, CharacterId, Condition, Count, CounterId, Effect,
    Level, LevelNumber, ObjectId, Placement, Room, RoomCamera, RoomId, Rule, Rules, Skeleton, Spot,
    Stage, StageId, Target, Template, Trigger, Waypoint, WaypointId,
};

/// The farthest from the origin that anything in a level may be.
pub const WORLD_LIMIT: i32 = 1 << 20;
/// The most objects, and the most items in any other of a level's lists.
pub const MAX_OBJECTS: usize = 8192;
/// The most rooms.
pub const MAX_ROOMS: usize = 256;
/// The most keepsakes in a level, since progress has a bit for each.
const MAX_KEEPSAKES: usize = u32::BITS as usize;
/// The most spots in all of a level's groups together.
pub const MAX_SPOTS: usize = 256;
/// The original keeps sizes, speeds and angles in 16 bits.
const SHORT: RangeInclusive<i32> = -32767..=32767;

/// Why a [`Level`] cannot be played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelFault {
    /// The item at fault, such as ``template `gate` ``.
    pub place: String,
    /// What is wrong with it.
    pub cause: String,
}

impl fmt::Display for LevelFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.cause)
    }
}

impl core::error::Error for LevelFault {}

/// The cause of a fault, before its place is known.
type Checked = Result<(), String>;

fn within(what: &str, value: impl TryInto<i32>, range: RangeInclusive<i32>) -> Checked {
    match value.try_into().unwrap_or(i32::MAX) {
        value if range.contains(&value) => Ok(()),
        value => Err(format!(
            "{what} is {value}; keep it from {} to {}",
            range.start(),
            range.end()
        )),
    }
}

fn at_most(what: &str, count: usize, limit: usize) -> Checked {
    within(what, count, 0..=limit as i32)
}

fn at_most_of(things: &str, count: usize, limit: usize) -> Checked {
    at_most(&format!("the number of {things}"), count, limit)
}

fn short(what: &str, values: impl IntoIterator<Item = i32>) -> Checked {
    values
        .into_iter()
        .try_for_each(|value| within(what, value, SHORT))
}

fn in_world(point: Vec3) -> Checked {
    let coordinate = |c: i32| within("a coordinate", c, -WORLD_LIMIT..=WORLD_LIMIT);
    point.to_array().into_iter().try_for_each(coordinate)
}

fn box_in_world(bounds: &Bounds) -> Checked {
    in_world(bounds.lo).and(in_world(bounds.hi))
}

fn exists<T>(what: &str, list: &[T], index: usize) -> Checked {
    list.get(index)
        .map(drop)
        .ok_or_else(|| format!("it names {what} {index}, which does not exist"))
}

fn boxes(boxes: &[Bounds]) -> Checked {
    at_most_of("boxes", boxes.len(), 255)?;
    let mut corners = boxes.iter().flat_map(|bounds| [bounds.lo, bounds.hi]);
    corners.try_for_each(|corner| short("a corner of a box", corner.to_array()))
}

fn level_number(number: LevelNumber) -> Checked {
    at_most("a level's number", number.0.into(), LevelNumber::COUNT - 1)
}

/// Checks each item of a list, and names the first at fault by its name or else its number.
fn each<T>(
    kind: &str,
    list: &[T],
    name: fn(&T) -> &str,
    check: impl Fn(&T) -> Checked,
) -> Result<(), LevelFault> {
    let fault = |place: String, cause: String| LevelFault { place, cause };
    at_most("their number", list.len(), MAX_OBJECTS)
        .map_err(|cause| fault(format!("the {kind}s"), cause))?;
    for (index, item) in list.iter().enumerate() {
        check(item).map_err(|cause| match name(item) {
            "" => fault(format!("{kind} {}", index + 1), cause),
            name => fault(format!("{kind} `{name}`"), cause),
        })?;
    }
    Ok(())
}

impl Level {
    /// Checks every index, count and size that the rules rely on.
    ///
    /// # Errors
    /// The first fault found.
    pub fn check(&self) -> Result<(), LevelFault> {
        let check = Checker(self);
        let Rules { stages, rules, .. } = &self.rules;
        let in_level = |cause| LevelFault {
            place: format!("level `{}`", self.name),
            cause,
        };
        check.whole().map_err(in_level)?;
        each(
            "room",
            &self.rooms,
            |room| &room.name,
            |room| check.room(room),
        )?;
        each(
            "character",
            &self.characters,
            |who| &who.name,
            |who| check.character(who),
        )?;
        each(
            "template",
            &self.templates,
            |kind| &kind.name,
            |kind| check.template(kind),
        )?;
        each(
            "object",
            &self.placements,
            |object| &object.name,
            |object| check.placement(object),
        )?;
        each(
            "waypoint",
            &self.waypoints,
            |_| "",
            |point| check.waypoint(point),
        )?;
        each(
            "spot group",
            &self.spot_groups,
            |_| "",
            |spots| check.spots(spots),
        )?;
        each(
            "stage",
            stages,
            |stage| &stage.name,
            |stage| check.stage(stage),
        )?;
        each("rule", rules, |_| "", |rule| check.rule(rule))?;
        let keepsakes = self.placed_templates().filter(|kind| kind.is_keepsake());
        at_most_of("keepsakes", keepsakes.count(), MAX_KEEPSAKES).map_err(in_level)
    }
}

struct Checker<'l>(&'l Level);

impl Checker<'_> {
    fn whole(&self) -> Checked {
        let level = self.0;
        let camera = &level.settings.camera;
        let campaign = &level.settings.campaign;
        level_number(level.number)?;
        self.character_id(level.player)?;
        box_in_world(level.grid.bounds())?;
        in_world(level.start.position)?;
        for (_, place) in &level.arrivals {
            in_world(place.position)?;
        }
        let frames = level.animations.frames().len();
        let spots = level.spot_groups.iter().flatten().count();
        at_most_of("key frames", frames, Animations::MAX_FRAMES)?;
        at_most_of("spots", spots, MAX_SPOTS)?;
        at_most_of("rooms", level.rooms.len(), MAX_ROOMS)?;
        at_most_of("rules", level.rules.rules.len(), Rules::MAX_RULES)?;
        at_most_of("counters", level.rules.counters.len(), Rules::MAX_COUNTERS)?;
        at_most_of("pieces", campaign.pieces.into(), 32)?;
        within("the swerve width", level.settings.swerve_width, 0..=64)?;
        within("the field of view", camera.field_of_view, 2..=2047)?;
        short("a camera setting", [camera.height, camera.lift])?;
        short("a camera setting", [camera.distance, camera.max_distance])?;
        let bonus = campaign.bonus_levels.iter().map(|(_, level)| *level);
        bonus.chain(campaign.finale).try_for_each(level_number)
    }

    fn room(&self, room: &Room) -> Checked {
        box_in_world(&room.bounds)?;
        room.neighbours
            .iter()
            .try_for_each(|room| self.room_id(*room))?;
        room.camera.map_or(Ok(()), camera)
    }

    fn character(&self, character: &Character) -> Checked {
        let skeleton = &character.skeleton;
        let motion = &character.motion;
        boxes(&[skeleton.body])?;
        within("the standing height", skeleton.feet, -32767..=-1)?;
        at_most_of("parts", skeleton.parts.len(), Skeleton::MAX_PARTS)?;
        for (index, part) in skeleton.parts.iter().enumerate() {
            if let Some(parent) = part.parent {
                exists("earlier part", &skeleton.parts[..index], parent.into())?;
            }
            short("a joint's offset", part.offset.to_array())?;
            boxes(part.shape.boxes())?;
        }
        for part in skeleton.channels.into_iter().flatten() {
            exists("part", &skeleton.parts, part.into())?;
        }
        for animation in character.clips.iter().flatten().flatten() {
            let count = animation.count;
            within("an animation's number of frames", count, 1..=32767)?;
            let last = usize::from(animation.first) + usize::from(count) - 1;
            exists("key frame", self.0.animations.frames(), last)?;
        }
        within("a speed", motion.run_speed, 0..=99)?;
        within("a speed", motion.walk_speed, 0..=99)?;
        within("the jump factor", motion.jump_factor, 0..=300)?;
        short("a turn rate", [motion.turn_rate, motion.spot_turn_rate])?;
        short("the jump velocity", [motion.jump_velocity])?;
        let reaches = [motion.step_limit, motion.camera_aim, motion.put_down_reach];
        short("a reach", reaches)
    }

    fn template(&self, template: &Template) -> Checked {
        boxes(template.shape.boxes())?;
        if let Some(thing) = template.thing {
            within("the bounce", thing.bounce, 0..=65535)?;
        }
        match &template.behaviour {
            Behaviour::Character(mind) => {
                self.character_id(mind.character)?;
                within("the speed index", mind.speed_index, 0..=5)?;
                let limits = [mind.range, mind.reach, mind.wait];
                short("a range, reach or wait", limits)?;
                self.group(mind.target.as_slice())
            }
            Behaviour::HingedDoor(hinge) => short("a rate or angle", [hinge.rate, hinge.open]),
            Behaviour::SwingingDoor(swing) => {
                short("a rate or angle", [swing.easing, swing.shut, swing.open])
            }
            Behaviour::SlidingDoor(slide) => {
                short("a step or end", slide.step.to_array())?;
                short("a step or end", [slide.shut, slide.open])
            }
            Behaviour::Mover(travel) => {
                short("a step", travel.step.to_array()).and(in_world(travel.range))
            }
            Behaviour::Emitter(emitter) => {
                short("a period or reach", [emitter.period, emitter.reach])
            }
            Behaviour::Breakable(Some(rubble)) => {
                exists("template", &self.0.templates, rubble.index())?;
                match self.0.templates[*rubble].behaviour {
                    Behaviour::Prop | Behaviour::Breakable(_) => Ok(()),
                    _ => Err("its rubble must be a prop or another breakable".into()),
                }
            }
            Behaviour::Springboard { velocity, .. } => short("the velocity", [*velocity]),
            Behaviour::RouteToy { speed, reach } => short("a speed or reach", [*speed, *reach]),
            Behaviour::Prop
            | Behaviour::Beacon
            | Behaviour::Spinner(_)
            | Behaviour::Collectible(_)
            | Behaviour::Frightening
            | Behaviour::Breakable(None) => Ok(()),
        }
    }

    fn placement(&self, placement: &Placement) -> Checked {
        exists("template", &self.0.templates, placement.template.index())?;
        placement.entrance.map_or(Ok(()), level_number)?;
        in_world(placement.position).and(self.route(placement.route))
    }

    fn waypoint(&self, waypoint: &Waypoint) -> Checked {
        in_world(waypoint.position)?;
        let mut neighbours = waypoint.neighbours.into_iter();
        neighbours.try_for_each(|next| self.route(next))
    }

    fn spots(&self, spots: &[Spot]) -> Checked {
        spots
            .iter()
            .try_for_each(|spot| in_world(spot.position).and(self.route(spot.route)))
    }

    fn stage(&self, stage: &Stage) -> Checked {
        let tally = stage.tally.as_ref();
        tally.map_or(Ok(()), |tally| self.count(&tally.count))
    }

    fn rule(&self, rule: &Rule) -> Checked {
        rule.stages
            .iter()
            .try_for_each(|stage| self.stage_id(*stage))?;
        match &rule.trigger {
            Some(Trigger::Enter(room)) => self.room_id(*room)?,
            Some(trigger) => self.group(trigger.group().unwrap_or_default())?,
            None => {}
        }
        rule.conditions
            .iter()
            .try_for_each(|condition| self.condition(condition))?;
        rule.effects
            .iter()
            .try_for_each(|effect| self.effect(effect))
    }

    fn count(&self, count: &Count) -> Checked {
        match count {
            Count::Counter(counter) => self.counter(*counter),
            Count::Done(group) => self.group(group),
            Count::Delivered { things, at, .. } => self.group(things).and(self.group(at)),
            Count::Tries | Count::LevelsWon | Count::Pieces | Count::Keepsakes => Ok(()),
        }
    }

    fn condition(&self, condition: &Condition) -> Checked {
        match condition {
            Condition::AtLeast(count, _) => self.count(count),
            Condition::InRoom(room) => self.room_id(*room),
            Condition::Near(group, _)
            | Condition::Inside(group)
            | Condition::StandingOn(group)
            | Condition::Carrying(group)
            | Condition::InMode(group, _) => self.group(group),
            Condition::Playing(who) => self.character_id(*who),
            Condition::Won(level) => level_number(*level),
            Condition::Flag(flag) => within("a flag", *flag, 0..=31),
            Condition::Not(inner) => self.condition(inner),
            Condition::Pressing(_) => Ok(()),
        }
    }

    fn effect(&self, effect: &Effect) -> Checked {
        if let Some(Target::Group(group)) = effect.target() {
            self.group(group)?;
        }
        match effect {
            Effect::Leave(level) => level_number(*level),
            Effect::Stage(stage) => self.stage_id(*stage),
            Effect::Checkpoint(Some(place)) | Effect::Teleport(place) | Effect::HoldAt(place) => {
                in_world(place.position)
            }
            Effect::Become(who) => self.character_id(*who),
            Effect::Camera(kind) => camera(*kind),
            Effect::Add(counter, _) | Effect::Set(counter, _) => self.counter(*counter),
            Effect::Scatter(_, spots) | Effect::FreeSpots(spots) => {
                exists("spot group", &self.0.spot_groups, spots.index())
            }
            Effect::Beam { length, .. } => within("a beam's length", *length, 1..=32767),

            Effect::SetFlag(flag) => within("a flag", *flag, 0..=31),
            // The rest hold no index but their target's, and no number that can be out of range.
            _ => Ok(()),
        }
    }

    fn character_id(&self, who: CharacterId) -> Checked {
        exists("character", &self.0.characters, who.index())
    }

    fn stage_id(&self, stage: StageId) -> Checked {
        exists("stage", &self.0.rules.stages, stage.index())
    }

    fn group(&self, group: &[ObjectId]) -> Checked {
        group
            .iter()
            .try_for_each(|object| exists("object", &self.0.placements, object.index()))
    }

    fn room_id(&self, room: RoomId) -> Checked {
        exists("room", &self.0.rooms, room.index())
    }

    fn route(&self, waypoint: Option<WaypointId>) -> Checked {
        waypoint.map_or(Ok(()), |waypoint| {
            exists("waypoint", &self.0.waypoints, waypoint.index())
        })
    }

    fn counter(&self, counter: CounterId) -> Checked {
        exists("counter", &self.0.rules.counters, counter.index())
    }
}

fn camera(camera: RoomCamera) -> Checked {
    match camera {
        RoomCamera::Follow(height) => short("a camera's height", height),
        RoomCamera::Post(eye) => in_world(eye),
    }
}
