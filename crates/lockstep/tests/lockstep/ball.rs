//! The example's game as an original, and a port of it that can be given faults.

use std::ops::ControlFlow;

use lockstep::{Error, Original, Outcome, Plan, Profile, Result, Scenario, TraceLine};
use lockstep_port::{Buttons, Frame, Parameter, Port, Slot, Value};
use psx_oracle::Image;
use psx_oracle::asm::assemble;

pub const SOURCE: &str = include_str!("../../examples/ball/ball.s");
pub const PROFILE: &str = include_str!("../../examples/ball/ball.toml");
pub const ROLL: &str = include_str!("../../examples/ball/roll.toml");

pub fn original() -> Original {
    original_from(SOURCE)
}

pub fn original_from(source: &str) -> Original {
    Original::new("ball.exe", Image::from_asm(source).unwrap())
}

pub fn label(name: &str) -> u32 {
    assemble(0x8001_0000, SOURCE).unwrap().label(name).unwrap()
}

/// The example's profile, with its symbols as a table in the place of a file.
pub fn profile_from(text: &str) -> Result<Profile> {
    let symbols = assemble(0x8001_0000, SOURCE).unwrap().symbols();
    let symbols: String = symbols
        .iter()
        .map(|(name, at)| format!("symbols.{name} = {at}\n"))
        .collect();
    let mut profile = Profile::parse("ball.toml", text)?;
    profile.amend(Profile::parse("symbols", &symbols)?);
    Ok(profile)
}

/// The trace of a program of its own, whose labels are the profile's symbols.
pub fn trace_of(source: &str, profile: &str, scenario: &str) -> (Vec<String>, Result<()>) {
    let symbols = assemble(0x8001_0000, source).unwrap().symbols();
    let symbols: String = symbols
        .iter()
        .map(|(name, at)| format!("symbols.{name} = {at}\n"))
        .collect();
    let profile =
        Profile::parse("profile.toml", &format!("version = 1\n{symbols}{profile}")).unwrap();
    let plan = Plan::new(&profile, &Scenario::parse("run.toml", scenario).unwrap()).unwrap();
    try_trace(&original_from(source), &plan, "")
}

pub fn try_plan(amendment: &str, scenario: &str) -> Result<Plan> {
    let mut profile = profile_from(PROFILE)?;
    profile.amend(Profile::parse("amendment.toml", amendment)?);
    Plan::new(&profile, &Scenario::parse("run.toml", scenario)?)
}

pub fn plan(amendment: &str, scenario: &str) -> Plan {
    try_plan(amendment, scenario).unwrap()
}

pub fn try_compare(amendment: &str, scenario: &str, fault: Fault) -> Result<Outcome> {
    let plan = try_plan(amendment, scenario)?;
    plan.compare_and_plot(&original(), &mut Ball::with(fault))
}

pub fn compare(scenario: &str, fault: Fault) -> Outcome {
    try_compare("", scenario, fault).unwrap()
}

/// The lines of a trace, with commas between their cells, and how it ended.
pub fn try_trace(original: &Original, plan: &Plan, columns: &str) -> (Vec<String>, Result<()>) {
    let mut lines = Vec::new();
    let traced = original.trace(plan, columns, &mut |line| {
        lines.push(match line {
            TraceLine::Headings(names) => names.join(","),
            TraceLine::Row(row) => row
                .iter()
                .map(Value::to_string)
                .collect::<Vec<_>>()
                .join(","),
            TraceLine::Note(note) => note.to_owned(),
        });
        ControlFlow::Continue(())
    });
    (lines, traced)
}

pub fn trace(plan: &Plan, columns: &str) -> Vec<String> {
    let (lines, traced) = try_trace(&original(), plan, columns);
    traced.unwrap();
    lines
}

/// The frame of the divergence and its fields.
pub fn found(outcome: &Outcome) -> Option<(u32, Vec<&str>)> {
    let divergence = outcome.divergence.as_ref()?;
    Some((divergence.frame, divergence.fields().collect()))
}

#[track_caller]
pub fn assert_says(error: Error, parts: &[&str]) {
    let text = format!("{error}\n{}", error.remedy());
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fault {
    #[default]
    None,
    /// Rolls left at 2 instead of 3.
    SlowLeft,
    /// Can be thrown again in the air.
    DoubleJump,
    /// Cannot `save`.
    Forgetful,
}

#[derive(Clone, Default)]
pub struct Ball {
    fault: Fault,
    /// x, y, vy and ticks.
    state: [i64; 4],
    saved: [i64; 4],
}

impl Ball {
    pub fn with(fault: Fault) -> Self {
        Self {
            fault,
            ..Self::default()
        }
    }

    fn field(&mut self, name: &str) -> lockstep_port::Result<&mut i64> {
        let index = match name.strip_prefix("word") {
            Some(digits) => digits.parse().ok(),
            None => ["x", "y", "vy", "ticks"]
                .iter()
                .position(|known| *known == name),
        };
        index
            .and_then(|index| self.state.get_mut(index))
            .ok_or_else(|| lockstep_port::Error::no_field(name))
    }
}

impl Port for Ball {
    fn reset(&mut self, parameters: &[Parameter]) -> lockstep_port::Result<()> {
        self.state = [parameters[0].value.parse().unwrap(), 0, 0, 0];
        Ok(())
    }

    fn step(&mut self, frame: Frame) -> lockstep_port::Result<()> {
        let held = |button| i64::from(frame.pad.buttons.contains(button));
        let [x, y, vy, ticks] = &mut self.state;
        *x += 3 * held(Buttons::RIGHT)
            - held(Buttons::LEFT) * if self.fault == Fault::SlowLeft { 2 } else { 3 };
        if held(Buttons::CROSS) == 1 && (*y == 0 || self.fault == Fault::DoubleJump) {
            *vy = 8;
        }
        *y += *vy;
        *vy = if *y > 0 { *vy - 1 } else { 0 };
        *ticks += i64::from(frame.dt);
        Ok(())
    }

    fn get(&mut self, fields: &[String]) -> lockstep_port::Result<Vec<Value>> {
        let read = |name: &String| match name.as_str() {
            "ghost" => Ok(Value::NONE),
            name => Ok((*self.field(name)?).into()),
        };
        fields.iter().map(read).collect()
    }

    fn set(&mut self, values: &[(String, Value)]) -> lockstep_port::Result<()> {
        values
            .iter()
            .try_for_each(|(name, value)| self.field(name).map(|field| *field = value.0.unwrap()))
    }

    fn call(&mut self, action: &str, arguments: &[Value]) -> lockstep_port::Result<Value> {
        let number = arguments[0].0.unwrap();
        if action == "put" {
            self.state[0] = number;
        }
        Ok((2 * number).into())
    }

    fn save(&mut self, _: Slot) -> lockstep_port::Result<()> {
        if self.fault == Fault::Forgetful {
            return Err(lockstep_port::Error::Unsupported("save".into()));
        }
        self.saved = self.state;
        Ok(())
    }

    fn restore(&mut self, _: Slot) -> lockstep_port::Result<()> {
        assert_ne!(self.fault, Fault::Forgetful);
        self.state = self.saved;
        Ok(())
    }
}
