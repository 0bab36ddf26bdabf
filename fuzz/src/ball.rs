//! Lockstep's example game, and a port that does not agree with it.

use std::sync::LazyLock;

use lockstep::{Original, Plan, Profile, Recording, Report, Scenario, Section};
use lockstep_port::{Frame, Parameter, Port, Value};
use psx_oracle::Image;
use psx_oracle::asm::assemble;

use crate::{seeds, shown};

static SOURCE: LazyLock<String> = LazyLock::new(|| example("ball.s"));

/// One of the example's files.
pub fn example(name: &str) -> String {
    seeds::text(&format!("crates/lockstep/examples/ball/{name}"))
}

/// The game.
pub fn original() -> Original {
    static IMAGE: LazyLock<Image> = LazyLock::new(|| Image::from_asm(&SOURCE).unwrap());
    Original::new("ball.exe", IMAGE.clone())
}

/// The plan of two texts. The game's own symbols replace the profile's, so that no file is read.
pub fn plan(profile: &str, scenario: &str) -> Option<Plan> {
    static SYMBOLS: LazyLock<Profile> = LazyLock::new(|| {
        let symbols = assemble(0x8001_0000, &SOURCE).unwrap().symbols();
        let line = |(name, at)| format!("symbols.{name} = {at}\n");
        Profile::parse("symbols", &symbols.iter().map(line).collect::<String>()).unwrap()
    });
    let mut profile = shown(Profile::parse("ball.toml", profile))?;
    profile.amend(SYMBOLS.clone());
    let scenario = shown(Scenario::parse("run.toml", scenario))?;
    shown(Plan::new(&profile, &scenario))
}

/// Compares a recording with a counter, and writes the summary and the report.
pub fn compare(plan: &Plan, recording: &Recording) -> Option<()> {
    let outcome = shown(plan.compare_and_plot(recording, &mut Counter(0)))?;
    _ = outcome.to_string();
    Report::default()
        .add(&Section::new(plan, outcome), true)
        .unwrap();
    Some(())
}

/// A port whose every field is one number.
struct Counter(i64);

impl Port for Counter {
    fn reset(&mut self, _: &[Parameter]) -> lockstep_port::Result<()> {
        Ok(())
    }

    fn step(&mut self, _: Frame) -> lockstep_port::Result<()> {
        self.0 = self.0.wrapping_add(1);
        Ok(())
    }

    fn get(&mut self, fields: &[String]) -> lockstep_port::Result<Vec<Value>> {
        Ok(vec![self.0.into(); fields.len()])
    }

    fn set(&mut self, values: &[(String, Value)]) -> lockstep_port::Result<()> {
        self.0 = values.first().and_then(|(_, it)| it.0).unwrap_or(0);
        Ok(())
    }

    fn call(&mut self, _: &str, _: &[Value]) -> lockstep_port::Result<Value> {
        Ok(self.0.into())
    }
}
