//! Playpen's engine as a [`Port`], for comparison with an original.
//!
//! | Request | Takes |
//! |---|---|
//! | `reset` | `level`, a name or a number; `character`, or 0 for the level's own; `seed`; `campaign`, 1 to follow exits; `cinematics`, 0 to start objects as placed. Any other parameter is the original's affair |
//! | `get`, `set` | The names of [`Field`](playpen_sim::Field)s |
//! | `call put` | x, y, z and a heading, as [`Game::put`] |
//! | `call reset_camera` | A height, `none` or nothing, as [`Game::reset_camera`] |
//! | `call name_nearest` | N, a type, x, y and z. The object of template `type-TYPE` that is nearest to there becomes `thingN` |
//! | `call name_nth` | N, a type and a count. The same for the one at that count among its type, from 1 |
//! | `call match` | A type, x, y and z. The nearest object of that type that has not been matched yet becomes the next of `object1`, `object2` and so on. If there is none, its fields are `none` |
//! | `call trigger` | A place in the trigger list, from 1. It answers with that object's type, or `none` past the end |
//!
//! A `thingN` has an object's fields, and `flight_x`, `flight_y` and `flight_z`, which are `none` unless it is in
//! motion. An `objectN` has them too, and `in_room`, which is 1 while it is placed or flying. `carried` is the N of
//! the thing in the player's hands, or else 0.

mod as_placed;
mod readings;
mod things;

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use lockstep_port::{Error, Frame, Parameter, Picture, Port, Result, Slot, Value};
use playpen_content::{Detail, Library, Run, Scenario, Setting};
use playpen_sim::level::{ObjectId, Place};
use playpen_sim::{Game, Level, fields};
use psx_math::{Heading, Vec3};

use self::as_placed::AsPlaced;
use self::readings::{Reading, Readings};
use self::things::Things;

/// Far beyond any level, and small enough that sums of a few such numbers cannot overflow.
const POSITIONS: RangeInclusive<i64> = -(1 << 24)..=1 << 24;
const HEIGHTS: RangeInclusive<i64> = -32767..=32767;
const NUMBERS: RangeInclusive<i64> = 1..=65535;
const TYPES: RangeInclusive<i64> = 0..=65535;

/// Draws a game, or says why it cannot.
pub type Painter = fn(&Arc<Level>, &Game) -> std::result::Result<Picture, String>;

/// The engine, playing the levels of one library.
pub struct Engine {
    library: Arc<dyn Library>,
    painter: Option<Painter>,
    /// What the last reset asked for.
    scenario: Option<Scenario>,
    run: Option<Run>,
    things: Things,
    slots: HashMap<Slot, (Run, Things)>,
    /// The fields asked for last, since a comparison asks for the same in every frame.
    asked: Option<Readings>,
}

impl Engine {
    /// An engine that waits to be [reset](Port::reset).
    pub fn new(library: Arc<dyn Library>) -> Self {
        Self {
            library,
            painter: None,
            scenario: None,
            run: None,
            things: Things::default(),
            slots: HashMap::new(),
            asked: None,
        }
    }

    /// Lets it answer [`Port::picture`].
    #[must_use]
    pub fn drawn_by(self, painter: Painter) -> Self {
        Self {
            painter: Some(painter),
            ..self
        }
    }

    /// The run under way.
    pub fn run(&mut self) -> Result<&mut Run> {
        self.run.as_mut().ok_or_else(not_playing)
    }
}

/// Gives a scenario the numbers that a profile needs for a level's names: under `level` its own, under
/// `object` each named object's index among all of them, and under `npc` its index among the characters.
pub fn add_names(scenario: &mut lockstep::Scenario, level: &Level) {
    let named = |(id, number): (ObjectId, i64)| {
        let name = &level.placements[id].name;
        (!name.is_empty()).then(|| (name.clone(), number))
    };
    let objects = (0..level.placements.len()).map(ObjectId::new);
    scenario.add_names("level", [(level.name.clone(), level.number.0.into())]);
    scenario.add_names("object", objects.zip(0..).filter_map(named));
    scenario.add_names("npc", fields::npcs(level).zip(0..).filter_map(named));
}

fn refuse(why: impl ToString) -> Error {
    Error::Refused(why.to_string())
}

fn not_playing() -> Error {
    refuse("nothing is being played; send `reset level=NAME` first")
}

fn explain(error: playpen_content::Error) -> Error {
    refuse(format!("{error}; {}", error.remedy()))
}

fn parameter<T: FromStr>(parameters: &[Parameter], name: &str) -> Result<Option<T>> {
    let Some(given) = parameters.iter().find(|parameter| parameter.name == name) else {
        return Ok(None);
    };
    let unfit = |_| refuse(format!("`{}` is not a possible {name}", given.value));
    given.value.parse().map(Some).map_err(unfit)
}

fn within(value: Value, range: RangeInclusive<i64>) -> Result<i32> {
    let fitting = value.0.filter(|number| range.contains(number));
    let (least, most) = range.into_inner();
    fitting
        .map(|number| number as i32)
        .ok_or_else(|| refuse(format!("{value} is not from {least} to {most}")))
}

fn point(axes: [Value; 3]) -> Result<Vec3> {
    let [x, y, z] = axes.map(|axis| within(axis, POSITIONS));
    Ok(Vec3::new(x?, y?, z?))
}

impl Port for Engine {
    fn reset(&mut self, parameters: &[Parameter]) -> Result<()> {
        let mut scenario = Scenario::of_campaign();
        scenario.campaign = parameter::<u8>(parameters, "campaign")?.is_some_and(|flag| flag != 0);
        scenario.character = parameter(parameters, "character")?.filter(|number| *number != 0);
        scenario.seed = parameter(parameters, "seed")?.unwrap_or(0);
        match parameter(parameters, "level")? {
            Some(level) => scenario.setting = Setting::Level(level),
            None if scenario.campaign => {}
            None => return Err(refuse("Playpen's port needs `level=NAME` or `campaign=1`")),
        }
        let mut library = Arc::clone(&self.library);
        if parameter::<u8>(parameters, "cinematics")? == Some(0) {
            library = Arc::new(AsPlaced(library));
        }
        self.things = Things::default();
        self.run = Some(Run::start(library, &scenario, Detail::Rules).map_err(explain)?);
        self.scenario = Some(scenario);
        Ok(())
    }

    fn step(&mut self, frame: Frame) -> Result<()> {
        let run = self.run()?;
        let entered = run.levels_entered();
        run.step(frame).map_err(explain)?;
        if run.levels_entered() != entered {
            self.things = Things::default();
        }
        Ok(())
    }

    fn get(&mut self, fields: &[String]) -> Result<Vec<Value>> {
        let run = self.run.as_ref().ok_or_else(not_playing)?;
        let readings = match &mut self.asked {
            Some(asked) if asked.are_for(fields, run, &self.things) => asked,
            asked => asked.insert(Readings::find(fields, run, &self.things)?),
        };
        Ok(readings.values(run.game()))
    }

    fn set(&mut self, values: &[(String, Value)]) -> Result<()> {
        let run = self.run.as_mut().ok_or_else(not_playing)?;
        let level = Arc::clone(run.level());
        for (name, value) in values {
            match (Reading::find(name, run, &self.things)?, value.0) {
                (Reading::Absent, None) => {}
                (Reading::Field(field), Some(number))
                    if number != i64::MIN && field.set(&level, run.game_mut(), number).is_ok() => {}
                _ => return Err(refuse(format!("`{name}` cannot be set to {value}"))),
            }
        }
        Ok(())
    }

    fn call(&mut self, action: &str, arguments: &[Value]) -> Result<Value> {
        let run = self.run.as_mut().ok_or_else(not_playing)?;
        let level = Arc::clone(run.level());
        let game = run.game_mut();
        match (action, arguments) {
            ("put", &[x, y, z, heading]) => {
                let position = point([x, y, z])?;
                let heading = Heading::new(within(heading, POSITIONS)?);
                game.put(&level, Place { position, heading });
            }
            ("reset_camera", [] | [Value::NONE]) => game.reset_camera(&level, None),
            ("reset_camera", &[height]) => {
                game.reset_camera(&level, Some(within(height, HEIGHTS)?))
            }
            ("name_nearest", &[number, kind, x, y, z]) => {
                let kind = within(kind, TYPES)?;
                let found = things::nearest(things::of_type(&level, kind), game, point([x, y, z])?);
                let absent = || refuse(format!("{} has no object of type {kind}", level.name));
                let found = found.ok_or_else(absent)?;
                self.things.name(within(number, NUMBERS)?, found);
            }
            ("name_nth", &[number, kind, nth]) => {
                let found = things::nth(&level, within(kind, TYPES)?, within(nth, NUMBERS)?)?;
                self.things.name(within(number, NUMBERS)?, found);
            }
            ("match", &[kind, x, y, z]) => {
                let candidates = things::of_type(&level, within(kind, TYPES)?);
                self.things
                    .match_next(candidates, game, point([x, y, z])?)?;
            }
            ("trigger", &[nth]) => {
                let listed = game.trigger_list().get(within(nth, NUMBERS)? as usize - 1);
                let kind = listed.and_then(|id| things::type_of(&level, *id));
                return Ok(Value(kind.map(i64::from)));
            }
            _ => {
                return Err(refuse(
                    "the actions are `put X Y Z HEADING`, `reset_camera [HEIGHT]`, \
                     `name_nearest N TYPE X Y Z`, `name_nth N TYPE NTH`, `match TYPE X Y Z` \
                     and `trigger NTH`",
                ));
            }
        }
        Ok(Value::NONE)
    }

    fn save(&mut self, slot: Slot) -> Result<()> {
        let run = self.run()?.clone();
        self.slots.insert(slot, (run, self.things.clone()));
        Ok(())
    }

    fn restore(&mut self, slot: Slot) -> Result<()> {
        let saved = self.slots.get(&slot);
        let (run, things) = saved.ok_or_else(|| Error::empty_slot(slot))?.clone();
        self.run = Some(run);
        self.things = things;
        Ok(())
    }

    fn picture(&mut self) -> Result<Picture> {
        let painter = self
            .painter
            .ok_or_else(|| Error::Unsupported("picture".into()))?;
        // Play needs no scenery, so the level is built again with it.
        let name = self.run()?.level().name.clone();
        let library = Arc::clone(self.run()?.library());
        let level = match &self.scenario {
            Some(scenario) if !scenario.campaign => scenario.build(&*library, Detail::Full),
            _ => library.load(&name, Detail::Full),
        };
        painter(&Arc::new(level.map_err(explain)?), self.run()?.game()).map_err(refuse)
    }
}
