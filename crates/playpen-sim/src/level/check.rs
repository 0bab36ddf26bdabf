//! Checks that a level is one that the rules can play without ever indexing or counting out of range.

use alloc::format;
use alloc::string::String;
use core::fmt;
use core::ops::RangeInclusive;

use psx_math::Vec3;

use super::*;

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
#[non_exhaustive]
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

fn short(what: &str, values: impl IntoIterator<Item = i32>) -> Checked {
    values
        .into_iter()
        .try_for_each(|value| within(what, value, SHORT))
}

fn in_world(point: Vec3) -> Checked {
    let coordinate = |c: i32| within("a coordinate", c, -WORLD_LIMIT..=WORLD_LIMIT);
    point.to_array().into_iter().try_for_each(coordinate)
}

fn exists<T>(what: &str, list: &[T], index: usize) -> Checked {
    list.get(index)
        .map(drop)
        .ok_or_else(|| format!("it names {what} {index}, which does not exist"))
}

fn boxes(boxes: &[Bounds]) -> Checked {
    at_most("the number of boxes", boxes.len(), 255)?;
    boxes.iter().try_for_each(|Bounds { lo, hi }| {
        short(
            "a corner of a box",
            lo.to_array().into_iter().chain(hi.to_array()),
        )
    })
}

fn level_number(number: LevelNumber) -> Checked {
    at_most("a level's number", number.0.into(), LevelNumber::COUNT - 1)
}

fn each<T>(
    kind: &str,
    list: &[T],
    name: impl Fn(&T) -> &str,
    check: impl Fn(&T) -> Checked,
) -> Result<(), LevelFault> {
    let fault = |place: String| move |cause| LevelFault { place, cause };
    at_most("their number", list.len(), MAX_OBJECTS).map_err(fault(format!("the {kind}s")))?;
    list.iter().enumerate().try_for_each(|(index, item)| {
        check(item).map_err(|cause| match name(item) {
            "" => fault(format!("{kind} {}", index + 1))(cause),
            name => fault(format!("{kind} `{name}`"))(cause),
        })
    })
}

impl Level {
    /// Checks every index, count and size that the rules rely on.
    ///
    /// # Errors
    /// The first fault found.
    pub fn check(&self) -> Result<(), LevelFault> {
        let check = Checker(self);
        check.whole().map_err(|cause| LevelFault {
            place: format!("level `{}`", self.name),
            cause,
        })?;
        each("room", &self.rooms, |it| &it.name, |it| check.room(it))?;
        each(
            "character",
            &self.characters,
            |it| &it.name,
            |it| check.character(it),
        )?;
        each(
            "template",
            &self.templates,
            |it| &it.name,
            |it| check.template(it),
        )?;
        each(
            "object",
            &self.placements,
            |it| &it.name,
            |it| check.placement(it),
        )?;
        each("waypoint", &self.waypoints, |_| "", |it| check.waypoint(it))?;
        each(
            "spot group",
            &self.spot_groups,
            |_| "",
            |it| check.spots(it),
        )?;
        each(
            "stage",
            &self.rules.stages,
            |it| &it.name,
            |it| check.stage(it),
        )?;
        each("rule", &self.rules.rules, |_| "", |it| check.rule(it))
    }
}

struct Checker<'l>(&'l Level);

impl Checker<'_> {
    fn whole(&self) -> Checked {
        let Level {
            grid,
            settings,
            rules,
            ..
        } = self.0;
        let CameraSettings {
            height,
            lift,
            distance,
            max_distance,
            field_of_view,
            ..
        } = settings.camera;
        level_number(self.0.number)?;
        exists("character", &self.0.characters, self.0.player.index())?;
        [grid.bounds().lo, grid.bounds().hi, self.0.start.position]
            .into_iter()
            .try_for_each(in_world)?;
        self.0
            .arrivals
            .iter()
            .try_for_each(|(_, place)| in_world(place.position))?;
        at_most(
            "the number of key frames",
            self.0.animations.frames().len(),
            Animations::MAX_FRAMES,
        )?;
        at_most(
            "the number of spots",
            self.0.spot_groups.iter().flatten().count(),
            MAX_SPOTS,
        )?;
        at_most("the number of rooms", self.0.rooms.len(), MAX_ROOMS)?;
        let kinds = self
            .0
            .placements
            .iter()
            .filter_map(|placement| self.0.templates.get(placement.template.index()));
        let keepsakes =
            kinds.filter(|kind| kind.behaviour == Behaviour::Collectible(Prize::Keepsake));
        at_most("the number of keepsakes", keepsakes.count(), MAX_KEEPSAKES)?;
        at_most("the number of rules", rules.rules.len(), Rules::MAX_RULES)?;
        at_most(
            "the number of counters",
            rules.counters.len(),
            Rules::MAX_COUNTERS,
        )?;
        at_most("the number of pieces", settings.campaign.pieces.into(), 32)?;
        within("the swerve width", settings.swerve_width, 0..=64)?;
        within("the field of view", field_of_view, 2..=2047)?;
        short("a camera setting", [height, lift, distance, max_distance])?;
        let bonus = settings
            .campaign
            .bonus_levels
            .iter()
            .map(|(_, level)| *level);
        bonus
            .chain(settings.campaign.finale)
            .try_for_each(level_number)
    }

    fn room(&self, room: &Room) -> Checked {
        in_world(room.bounds.lo).and(in_world(room.bounds.hi))?;
        room.neighbours
            .iter()
            .try_for_each(|room| self.room_id(*room))?;
        room.camera.map_or(Ok(()), camera)
    }

    fn character(&self, character: &Character) -> Checked {
        let Character {
            skeleton, motion, ..
        } = character;
        boxes(&[skeleton.body])?;
        within("the standing height", skeleton.feet, -32767..=-1)?;
        at_most(
            "the number of parts",
            skeleton.parts.len(),
            Skeleton::MAX_PARTS,
        )?;
        for (index, part) in skeleton.parts.iter().enumerate() {
            part.parent.map_or(Ok(()), |parent| {
                exists("earlier part", &skeleton.parts[..index], parent.into())
            })?;
            short("a joint's offset", part.offset.to_array())?;
            boxes(part.shape.boxes())?;
        }
        skeleton
            .channels
            .iter()
            .flatten()
            .try_for_each(|part| exists("part", &skeleton.parts, (*part).into()))?;
        for animation in character.clips.iter().flatten().flatten() {
            within(
                "an animation's number of frames",
                animation.count,
                1..=32767,
            )?;
            let last = usize::from(animation.first) + usize::from(animation.count) - 1;
            exists("key frame", self.0.animations.frames(), last)?;
        }
        [motion.run_speed, motion.walk_speed]
            .into_iter()
            .try_for_each(|it| within("a speed", it, 0..=99))?;
        within("the jump factor", motion.jump_factor, 0..=300)?;
        short("a turn rate", [motion.turn_rate, motion.spot_turn_rate])?;
        short("the jump velocity", [motion.jump_velocity])?;
        short(
            "a reach",
            [motion.step_limit, motion.camera_aim, motion.put_down_reach],
        )
    }

    fn template(&self, template: &Template) -> Checked {
        boxes(template.shape.boxes())?;
        template.thing.map_or(Ok(()), |thing| {
            within("the bounce", thing.bounce, 0..=65535)
        })?;
        match &template.behaviour {
            Behaviour::Character(mind) => {
                exists("character", &self.0.characters, mind.character.index())?;
                within("the speed index", mind.speed_index, 0..=5)?;
                short(
                    "a range, reach or wait",
                    [mind.range, mind.reach, mind.wait],
                )?;
                self.group(mind.target.as_slice())
            }
            Behaviour::HingedDoor(hinge) => short("a rate or angle", [hinge.rate, hinge.open]),
            Behaviour::SwingingDoor(it) => short("a rate or angle", [it.easing, it.shut, it.open]),
            Behaviour::SlidingDoor(slide) => short(
                "a step or end",
                slide
                    .step
                    .to_array()
                    .into_iter()
                    .chain([slide.shut, slide.open]),
            ),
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
        waypoint
            .neighbours
            .iter()
            .try_for_each(|next| self.route(*next))
    }

    fn spots(&self, spots: &[Spot]) -> Checked {
        spots
            .iter()
            .try_for_each(|spot| in_world(spot.position).and(self.route(spot.route)))
    }

    fn stage(&self, stage: &Stage) -> Checked {
        stage
            .tally
            .as_ref()
            .map_or(Ok(()), |tally| self.count(&tally.count))
    }

    fn rule(&self, rule: &Rule) -> Checked {
        rule.stages
            .iter()
            .try_for_each(|stage| exists("stage", &self.0.rules.stages, stage.index()))?;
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
            Condition::Playing(who) => exists("character", &self.0.characters, who.index()),
            Condition::Won(level) => level_number(*level),
            Condition::Flag(flag) => within("a flag", *flag, 0..=31),
            Condition::Not(inner) => self.condition(inner),
            Condition::Pressing(_) => Ok(()),
        }
    }

    fn effect(&self, effect: &Effect) -> Checked {
        match effect {
            Effect::Leave(level) => level_number(*level),
            Effect::Stage(stage) => exists("stage", &self.0.rules.stages, stage.index()),
            Effect::Checkpoint(Some(place)) | Effect::Teleport(place) | Effect::HoldAt(place) => {
                in_world(place.position)
            }
            Effect::Become(who) => exists("character", &self.0.characters, who.index()),
            Effect::Camera(kind) => camera(*kind),
            Effect::Add(counter, _) | Effect::Set(counter, _) => self.counter(*counter),
            Effect::Scatter(target, spots) => {
                self.target(target)
                    .and(exists("spot group", &self.0.spot_groups, spots.index()))
            }
            Effect::FreeSpots(spots) => exists("spot group", &self.0.spot_groups, spots.index()),
            Effect::Beam { length, .. } => within("a beam's length", *length, 1..=32767),
            Effect::Show(target)
            | Effect::Give(target)
            | Effect::Stun(target, _)
            | Effect::Hide(target)
            | Effect::Reset(target)
            | Effect::Lock(target, _)
            | Effect::Open(target, _)
            | Effect::SetMode(target, _)
            | Effect::Damage(target, _) => self.target(target),
            Effect::SetFlag(flag) => within("a flag", *flag, 0..=31),
            Effect::Win
            | Effect::WinCampaign
            | Effect::Lose
            | Effect::LoseTry
            | Effect::StartClock(_)
            | Effect::AddTime(_)
            | Effect::StopClock
            | Effect::Tries(_)
            | Effect::Checkpoint(None)
            | Effect::Float(_)
            | Effect::Hold(_)
            | Effect::WaterHurts(_)
            | Effect::Award(_)
            | Effect::Pause(_)
            | Effect::GivePiece
            | Effect::Drop
            | Effect::Say(_) => Ok(()),
        }
    }

    fn target(&self, target: &Target) -> Checked {
        if let Target::Group(group) = target {
            self.group(group)
        } else {
            Ok(())
        }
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
