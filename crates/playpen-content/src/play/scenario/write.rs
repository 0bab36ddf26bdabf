//! Writing a scenario's file.

use std::fmt;

use playpen_sim::level::Place;
use psx_math::Vec3;

use super::{CameraReset, Scenario, Setting, VERSION};

impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "version = {VERSION}")?;
        if self.campaign {
            writeln!(f, "campaign = true")?;
        }
        if let Setting::Level(name) = &self.setting {
            writeln!(f, "level = {}", toml::Value::from(name.as_str()))?;
        }
        if let Some(character) = self.character {
            writeln!(f, "character = {character}")?;
        }
        if self.seed != 0 {
            writeln!(f, "seed = {}", self.seed)?;
        }
        if let Some(Place {
            position: Vec3 { x, y, z },
            heading,
        }) = self.put
        {
            writeln!(
                f,
                "put = {{ position = [{x}, {y}, {z}], heading = {} }}",
                heading.get()
            )?;
        }
        if let Some(CameraReset { height, heading }) = self.camera {
            let pin = heading.map(|heading| format!(", heading = {}", heading.get()));
            writeln!(
                f,
                "camera = {{ height = {height}{} }}",
                pin.unwrap_or_default()
            )?;
        }
        writeln!(f, "pad = \"\"\"\n{}\"\"\"", self.pad)?;
        let mut tables = match self.additions().map(|additions| additions.to_toml()) {
            Some(toml::Value::Table(additions)) => additions,
            _ => toml::Table::new(),
        };
        if let Setting::Arena(arena) = &self.setting {
            tables.insert("arena".into(), arena.source.to_toml());
        }
        tables.extend(
            self.compare
                .iter()
                .map(|compare| ("compare".into(), compare.to_toml())),
        );
        if !tables.is_empty() {
            write!(f, "\n{tables}")?;
        }
        if let Some(recording) = &self.recorded {
            writeln!(f, "\n[recorded]")?;
            for (key, value) in recording.entries() {
                writeln!(f, "{key} = {value}")?;
            }
        }
        Ok(())
    }
}
