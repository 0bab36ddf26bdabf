//! Playpen's engine as a [`Port`], for comparison with an original.
//!
//! | Request | Takes |
//! |---|---|
//! | `reset` | `level`, a name or a number; `character`, or 0 for the level's own; `seed`; `campaign`, 1 to follow exits. Any other parameter is the original's affair |
//! | `get`, `set` | The names of [`Field`]s |
//! | `call put` | x, y, z and a heading, as [`Game::put`] |
//! | `call reset_camera` | A height, `none` or nothing, as [`Game::reset_camera`] |

#![forbid(unsafe_code)]

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use lockstep_port::{Error, Frame, Parameter, Picture, Port, Result, Slot, Value};
use playpen_content::{Detail, Library, Run, Scenario, Setting};
use playpen_sim::level::Place;
use playpen_sim::{Field, Game, Level};
use psx_math::{Heading, Vec3};

/// Far beyond any level, and small enough that sums of a few such numbers cannot overflow.
const POSITIONS: RangeInclusive<i64> = -(1 << 24)..=1 << 24;
const HEIGHTS: RangeInclusive<i64> = -32767..=32767;

/// Draws a game, or says why it cannot.
pub type Painter = fn(&Arc<Level>, &Game) -> std::result::Result<Picture, String>;

/// The engine, playing the levels of one library.
pub struct Engine {
    library: Arc<dyn Library>,
    painter: Option<Painter>,
    /// What the last reset asked for.
    scenario: Option<Scenario>,
    run: Option<Run>,
    slots: HashMap<Slot, Run>,
    /// The fields asked for so far, and the level that they are of.
    fields: HashMap<String, Option<Field>>,
    fields_level: Option<Arc<Level>>,
}

impl Engine {
    /// An engine that waits to be [reset](Port::reset).
    pub fn new(library: Arc<dyn Library>) -> Self {
        Self {
            library,
            painter: None,
            scenario: None,
            run: None,
            slots: HashMap::new(),
            fields: HashMap::new(),
            fields_level: None,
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
        self.run
            .as_mut()
            .ok_or_else(|| refuse("nothing is being played; send `reset level=NAME` first"))
    }

    fn parts(&mut self) -> Result<(Arc<Level>, &mut Game)> {
        let run = self.run()?;
        Ok((Arc::clone(run.level()), run.game_mut()))
    }

    /// In a campaign, an object of another level is absent rather than unknown.
    fn field(&mut self, name: &str) -> Result<Option<Field>> {
        let run = self.run()?;
        let (level, is_campaign) = (Arc::clone(run.level()), run.is_campaign());
        if !self
            .fields_level
            .as_ref()
            .is_some_and(|known| Arc::ptr_eq(known, &level))
        {
            self.fields.clear();
            self.fields_level = Some(Arc::clone(&level));
        }
        if let Some(known) = self.fields.get(name) {
            return Ok(*known);
        }
        let field = Field::find(&level, name);
        if field.is_none() && !(is_campaign && name.contains('.')) {
            return Err(Error::no_field(name));
        }
        self.fields.insert(name.to_owned(), field);
        Ok(field)
    }
}

/// The numbers that a profile needs for a level's names: under `level` its own, under `object` each
/// named object's index among all of them, and under `npc` its index among the characters.
pub fn names(level: &Level) -> [(&'static str, Vec<(String, i64)>); 3] {
    let numbered = |npcs_only: bool| {
        let all = level.placements.iter();
        let chosen = all.filter(|it| !npcs_only || level.templates[it.template].mind().is_some());
        let names = chosen.map(|it| it.name.clone()).zip(0..);
        names.filter(|(name, _)| !name.is_empty()).collect()
    };
    let own = vec![(level.name.clone(), level.number.0.into())];
    [
        ("level", own),
        ("object", numbered(false)),
        ("npc", numbered(true)),
    ]
}

fn refuse(why: impl ToString) -> Error {
    Error::Refused(why.to_string())
}

fn explain(error: playpen_content::Error) -> Error {
    refuse(format!("{error}; {}", error.remedy()))
}

fn parameter<T: FromStr>(parameters: &[Parameter], name: &str) -> Result<Option<T>> {
    let given = parameters.iter().find(|it| it.name == name);
    let unfit = |it: &Parameter| refuse(format!("`{}` is not a possible {name}", it.value));
    given
        .map(|it| it.value.parse().map_err(|_| unfit(it)))
        .transpose()
}

fn within(value: Value, range: RangeInclusive<i64>) -> Result<i32> {
    let fitting = value.0.filter(|number| range.contains(number));
    let (least, most) = range.into_inner();
    fitting
        .map(|number| number as i32)
        .ok_or_else(|| refuse(format!("{value} is not from {least} to {most}")))
}

impl Port for Engine {
    fn reset(&mut self, parameters: &[Parameter]) -> Result<()> {
        let mut scenario = Scenario::of_campaign();
        scenario.campaign = parameter::<u8>(parameters, "campaign")?.is_some_and(|it| it != 0);
        scenario.character = parameter(parameters, "character")?.filter(|it| *it != 0);
        scenario.seed = parameter(parameters, "seed")?.unwrap_or(0);
        match parameter(parameters, "level")? {
            Some(level) => scenario.setting = Setting::Level(level),
            None if scenario.campaign => {}
            None => return Err(refuse("Playpen's port needs `level=NAME` or `campaign=1`")),
        }
        self.run =
            Some(Run::start(Arc::clone(&self.library), &scenario, Detail::Rules).map_err(explain)?);
        self.scenario = Some(scenario);
        Ok(())
    }

    fn step(&mut self, frame: Frame) -> Result<()> {
        self.run()?.step(frame).map(drop).map_err(explain)
    }

    fn get(&mut self, fields: &[String]) -> Result<Vec<Value>> {
        let read = |name: &String| {
            let field = self.field(name)?;
            let game = self.run()?.game();
            Ok(Value(field.map(|field| field.get(game))))
        };
        fields.iter().map(read).collect()
    }

    fn set(&mut self, values: &[(String, Value)]) -> Result<()> {
        for (name, value) in values {
            let field = self.field(name)?;
            let (level, game) = self.parts()?;
            match (field, value.0) {
                (None, None) => {}
                (Some(field), Some(number))
                    if number != i64::MIN && field.set(&level, game, number).is_ok() => {}
                _ => return Err(refuse(format!("`{name}` cannot be set to {value}"))),
            }
        }
        Ok(())
    }

    fn call(&mut self, action: &str, arguments: &[Value]) -> Result<Value> {
        let (level, game) = self.parts()?;
        match (action, arguments) {
            ("put", &[x, y, z, heading]) => {
                let position = Vec3::new(
                    within(x, POSITIONS)?,
                    within(y, POSITIONS)?,
                    within(z, POSITIONS)?,
                );
                let heading = Heading::new(within(heading, POSITIONS)?);
                game.put(&level, Place { position, heading });
            }
            ("reset_camera", [] | [Value::NONE]) => game.reset_camera(&level, None),
            ("reset_camera", &[height]) => {
                game.reset_camera(&level, Some(within(height, HEIGHTS)?))
            }
            _ => {
                return Err(refuse(
                    "the actions are `put X Y Z HEADING` and `reset_camera [HEIGHT]`",
                ));
            }
        }
        Ok(Value::NONE)
    }

    fn save(&mut self, slot: Slot) -> Result<()> {
        let run = self.run()?.clone();
        self.slots.insert(slot, run);
        Ok(())
    }

    fn restore(&mut self, slot: Slot) -> Result<()> {
        self.run = Some(
            self.slots
                .get(&slot)
                .ok_or_else(|| Error::empty_slot(slot))?
                .clone(),
        );
        Ok(())
    }

    fn picture(&mut self) -> Result<Picture> {
        let painter = self
            .painter
            .ok_or_else(|| Error::Unsupported("picture".into()))?;
        // Play needs no scenery, so the level is built again with it.
        let name = self.run()?.level().name.clone();
        let level = match &self.scenario {
            Some(scenario) if !scenario.campaign => scenario.build(&*self.library, Detail::Full),
            _ => self.library.load(&name, Detail::Full),
        };
        painter(&Arc::new(level.map_err(explain)?), self.run()?.game()).map_err(refuse)
    }
}
