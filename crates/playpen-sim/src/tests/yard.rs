//! A level to test in, and a way to play it.

use std::string::ToString;
use std::vec;
use std::vec::Vec;

use psx_math::{Heading, Vec3};
use psx_pad::Script;

use crate::fields::Field;
use crate::game::Game;
use crate::level::*;
use crate::math::Quaternion;
use crate::time::Ticks;
use crate::world::{Event, Progress};

pub const FLOOR: i32 = 1024;
/// The y of the child standing on [`FLOOR`].
pub const STANDING: i32 = 779;

pub fn v(x: i32, y: i32, z: i32) -> Vec3 {
    Vec3::new(x, y, z)
}

pub fn place(x: i32, y: i32, z: i32, heading: i32) -> Place {
    Place {
        position: v(x, y, z),
        heading: Heading::new(heading),
    }
}

pub fn boxed(lo: [i32; 3], hi: [i32; 3]) -> Template {
    Template {
        shape: Shape::new(vec![Bounds {
            lo: lo.into(),
            hi: hi.into(),
        }]),
        ..Template::default()
    }
}

pub fn cube(half: i32) -> Template {
    boxed([-half; 3], [half; 3])
}

/// A frame's duration, cues and root key.
pub type Key = (u16, Cues, [i16; 3]);

/// `count` frames of ten ticks that do nothing.
pub fn still(count: usize) -> Vec<Key> {
    vec![(10, Cues::NONE, [0; 3]); count]
}

fn cued(count: usize, at: usize, cue: Cues) -> Vec<Key> {
    let mut keys = still(count);
    keys[at - 1].1 = cue;
    keys
}

/// Adds an animation whose frames all key channel 0.
pub fn animate(level: &mut Level, who: usize, clip: Clip, track: usize, keys: &[Key]) -> Animation {
    let first = level.animations.frames().len() as u16;
    for (duration, cues, root) in keys {
        level
            .animations
            .push_frame(*duration, *cues, *root, [(0, Quaternion::IDENTITY)]);
    }
    let animation = Animation {
        first,
        count: keys.len() as u16,
    };
    level.characters[who].set_animation(clip, track, animation);
    animation
}

/// A character with the original child's size and clip lengths, and clips that do not bob.
pub fn add_character(level: &mut Level, feet: i32, motion: Motion) -> CharacterId {
    let hand = |x| Part {
        parent: Some(0),
        offset: v(x, -200, 250),
        ..Part::default()
    };
    let mut channels = [None; CHANNELS];
    (channels[0], channels[15], channels[12]) = (Some(0), Some(1), Some(2));
    let body = Bounds {
        lo: v(-250, -700, -250),
        hi: v(250, 55 - feet, 250),
    };
    let skeleton = Skeleton {
        body,
        feet,
        parts: vec![Part::default(), hand(100), hand(-100)],
        channels,
    };
    let who = level.characters.len();
    level.characters.push(Character {
        number: who as u8 + 1,
        skeleton,
        motion,
        ..Character::default()
    });
    let mut crouch = still(9);
    crouch[8] = (15, Cues::NONE, [0; 3]);
    crouch[7].2 = [0, 35, 0];
    for (clip, keys) in [
        (Clip::IDLE, still(8)),
        (Clip::WALK, cued(8, 4, Cues::FOOTSTEP)),
        (Clip::WALK_2, cued(8, 4, Cues::FOOTSTEP)),
        (Clip::RUN, still(6)),
        (Clip::RUN_2, still(6)),
        (Clip::CROUCH, crouch),
        (Clip::JUMP, still(4)),
        (Clip::FALL, still(4)),
        (Clip::RUNNING_JUMP, still(4)),
        (Clip::LAND, still(7)),
        (Clip::BUMP, still(13)),
        (Clip::PICK_UP, cued(25, 12, Cues::GRAB)),
        (Clip::PUT_DOWN, cued(20, 10, Cues::GRAB)),
        (Clip::USE, cued(10, 5, Cues::GRAB)),
        (Clip::STAGGER, still(10)),
        (Clip::WAIT, still(4)),
        (Clip::SKID, still(4)),
        (Clip::SLIP, still(10)),
        (Clip::SLIPPED, still(2)),
        (Clip::ATTACK, still(20)),
        (
            Clip::LUNGE,
            [still(1), vec![(10, Cues::NONE, [0, 0, 400]); 9]].concat(),
        ),
        (Clip::CRY, still(10)),
        (Clip::TURN_LEFT, still(12)),
        (Clip::TURN_RIGHT, still(12)),
    ] {
        animate(level, who, clip, 0, &keys);
    }
    for (step, rise) in [345, 511, 640, 768, 904, 1013].into_iter().enumerate() {
        let up = vec![(10, Cues::NONE, [0, -rise / 10, 0]); 10];
        let keys = [still(1), up, vec![(10, Cues::NONE, [0, 0, 100]); 4]].concat();
        animate(level, who, Clip(Clip::CLIMB_1.0 + step as i16), 0, &keys);
    }
    animate(level, who, Clip::CARRY, 1, &still(4));
    animate(level, who, Clip::THROW, 1, &cued(40, 26, Cues::RELEASE));
    CharacterId::new(who)
}

/// One room, 72 cells square, with a level floor but where `cells` says otherwise.
pub struct Yard {
    pub level: Level,
    /// x0, z0, x1, z1 in cells, and the spans there. Later ones win.
    cells: Vec<([u32; 4], Vec<Span>)>,
    pub floor_normals: Vec<Vec3>,
}

pub const CEILING: i32 = -16384;

impl Yard {
    pub fn new() -> Self {
        let bounds = Bounds {
            lo: v(0, CEILING, 0),
            hi: v(72 * CELL - 1, 16384, 72 * CELL - 1),
        };
        let mut level = Level {
            rooms: vec![Room {
                bounds,
                ..Room::default()
            }],
            start: place(20000, STANDING, 20000, 0),
            number: LevelNumber(2),
            ..Level::default()
        };
        add_character(&mut level, -245, Motion::CHILD);
        Self {
            level,
            cells: vec![([0, 0, 72, 72], vec![Span::level(FLOOR, CEILING)])],
            floor_normals: vec![Grid::UP],
        }
    }

    pub fn spans(&mut self, cells: [u32; 4], spans: &[Span]) -> &mut Self {
        self.cells.push((cells, spans.to_vec()));
        self
    }

    pub fn wall(&mut self, cells: [u32; 4]) -> &mut Self {
        self.spans(cells, &[])
    }

    pub fn ledge(&mut self, cells: [u32; 4], floor: i32) -> &mut Self {
        self.spans(cells, &[Span::level(floor, CEILING)])
    }

    pub fn start(&mut self, start: Place) -> &mut Self {
        self.level.start = start;
        self
    }

    /// Splits the room in two at `z`. The second half is room 1.
    pub fn split_at(&mut self, z: i32) -> RoomId {
        let mut far = self.level.rooms[0].clone();
        (self.level.rooms[0].bounds.hi.z, far.bounds.lo.z) = (z - 1, z);
        (self.level.rooms[0].neighbours, far.neighbours) = (vec![RoomId(1)], vec![RoomId(0)]);
        self.level.rooms.push(far);
        RoomId(1)
    }

    pub fn add(&mut self, name: &str, template: Template, at: Place) -> ObjectId {
        self.level.placements.push(Placement {
            name: name.to_string(),
            template: TemplateId::new(self.level.templates.len()),
            position: at.position,
            angles: at.heading.into(),
            ..Placement::default()
        });
        self.level.templates.push(template);
        ObjectId::new(self.level.placements.len() - 1)
    }

    /// Adds a character whose root keys are not scaled.
    pub fn add_npc(&mut self, name: &str, mind: Mind, damage: u8, at: Place) -> ObjectId {
        let character = add_character(&mut self.level, -561, Motion::CHILD);
        let behaviour = Behaviour::Character(Mind { character, ..mind });
        self.add(
            name,
            Template {
                behaviour,
                damage,
                ..Template::default()
            },
            at,
        )
    }

    /// Adds waypoints that each lead to the next, and gives the first to `walker`.
    pub fn route(&mut self, walker: ObjectId, points: &[(i32, i32)]) {
        let first = self.level.waypoints.len();
        for (index, (x, z)) in points.iter().enumerate() {
            let next = (index + 1 < points.len()).then(|| WaypointId::new(first + index + 1));
            let position = v(*x, STANDING, *z);
            self.level.waypoints.push(Waypoint {
                position,
                neighbours: [next, None, None, None],
                ..Waypoint::default()
            });
        }
        self.level.placements[walker].route = Some(WaypointId::new(first));
    }

    pub fn rule(
        &mut self,
        trigger: Option<Trigger>,
        conditions: &[Condition],
        effects: &[Effect],
    ) -> &mut Rule {
        let rule = Rule {
            trigger,
            conditions: conditions.to_vec(),
            effects: effects.to_vec(),
            ..Rule::default()
        };
        self.level.rules.rules.push_mut(rule)
    }

    pub fn at_start(&mut self, effects: &[Effect]) -> &mut Self {
        self.rule(Some(Trigger::Begin), &[], effects).once = true;
        self
    }

    pub fn build(&self) -> Level {
        let bounds = self
            .level
            .rooms
            .iter()
            .fold(self.level.rooms[0].bounds, |all, room| {
                all.union(&room.bounds)
            });
        let grid = Grid::new(
            bounds,
            self.floor_normals.clone(),
            vec![Grid::DOWN],
            |x, z| {
                let found = self.cells.iter().rfind(|([x0, z0, x1, z1], _)| {
                    (*x0..*x1).contains(&x) && (*z0..*z1).contains(&z)
                });
                found.unwrap().1.clone()
            },
        );
        let level = Level {
            grid: grid.unwrap(),
            ..self.level.clone()
        };
        level.check().unwrap();
        level
    }

    /// A game whose stick is turned by the start's heading, so that up is straight ahead.
    pub fn play(&self) -> Play {
        let level = self.build();
        let mut game = Game::new(&level, Progress::default());
        game.pin_camera(Some(level.start.heading));
        Play {
            level,
            game,
            events: Vec::new(),
        }
    }
}

pub struct Play {
    pub level: Level,
    pub game: Game,
    /// Every event so far.
    pub events: Vec<Event>,
}

impl Play {
    /// Plays a pad script, with `;` between its lines, and returns what `read` gives after each frame.
    pub fn watch<T>(&mut self, script: &str, read: impl Fn(&Self) -> T) -> Vec<T> {
        let script: Script = script.replace(';', "\n").parse().unwrap();
        let step = |frame: psx_pad::Frame| {
            self.events.extend(
                self.game
                    .step(&self.level, frame.pad, Ticks::from(frame.dt))
                    .iter(),
            );
            read(self)
        };
        script.frames().map(step).collect()
    }

    pub fn run(&mut self, script: &str) -> &mut Self {
        self.watch(script, |_| ());
        self
    }

    pub fn trace(&mut self, script: &str, field: &str) -> Vec<i32> {
        self.watch(script, |play| play.get(field))
    }

    /// The change in a field on each frame.
    pub fn steps(&mut self, script: &str, field: &str) -> Vec<i32> {
        let values = [vec![self.get(field)], self.trace(script, field)].concat();
        values.windows(2).map(|pair| pair[1] - pair[0]).collect()
    }

    pub fn get(&self, field: &str) -> i32 {
        Field::find(&self.level, field)
            .unwrap_or_else(|| panic!("no field {field}"))
            .get(&self.game) as i32
    }

    pub fn all<const N: usize>(&self, fields: [&str; N]) -> [i32; N] {
        fields.map(|field| self.get(field))
    }

    pub fn set(&mut self, field: &str, value: i32) -> &mut Self {
        Field::find(&self.level, field)
            .unwrap()
            .set(&self.level, &mut self.game, value.into())
            .unwrap();
        self
    }

    pub fn put(&mut self, place: Place) -> &mut Self {
        self.game.put(&self.level, place);
        self
    }

    pub fn aim(&mut self, heading: i32) -> &mut Self {
        self.game.pin_camera(Some(Heading::new(heading)));
        self
    }

    pub fn reach(&self) -> crate::Reach {
        self.game.reach(&self.level)
    }

    pub fn saw(&self, event: Event) -> usize {
        self.events.iter().filter(|seen| **seen == event).count()
    }
}

/// Each value with the number of times that it repeats.
pub fn runs<T: PartialEq + Copy>(values: &[T]) -> Vec<(T, usize)> {
    values
        .chunk_by(PartialEq::eq)
        .map(|run| (run[0], run.len()))
        .collect()
}

/// The values in order, without their repeats.
pub fn sequence<T: PartialEq + Copy>(values: &[T]) -> Vec<T> {
    runs(values).into_iter().map(|(value, _)| value).collect()
}

/// The frames, counted from 1, on which a change was not zero.
pub fn frames_of(steps: &[i32]) -> Vec<usize> {
    (1..)
        .zip(steps)
        .filter(|(_, step)| **step != 0)
        .map(|(frame, _)| frame)
        .collect()
}

pub fn with(behaviour: Behaviour, template: Template) -> Template {
    Template {
        behaviour,
        ..template
    }
}
