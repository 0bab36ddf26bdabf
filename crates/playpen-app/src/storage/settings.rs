//! The options, and their file.

use std::fmt;
use std::ops::RangeInclusive;

use playpen_content::Result;
use playpen_render::Look;
use psx_files::toml::{OneOrMany, Table, Value};

use super::VERSION;
use crate::input::{Action, Bindings, Control, Device};

const LOOKS: [(&str, Look); 2] = [("sharp", Look::Sharp), ("dithered", Look::Dithered)];
const TABLES: [(&str, Device); 2] = [("keyboard", Device::Keyboard), ("gamepad", Device::Gamepad)];

/// The options. They display as the text of their file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The music's volume, in percent.
    pub music: u8,
    /// The volume of everything else.
    pub sounds: u8,
    /// The manner of the picture.
    pub picture: Look,
    /// The window fills the screen.
    pub fullscreen: bool,
    /// The percent of a stick's travel that does nothing.
    pub dead_zone: u8,
    /// The percent of a stick's travel at which the player runs.
    pub stick_range: u8,
    /// The keys and buttons.
    pub bindings: Bindings,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            music: 70,
            sounds: 90,
            picture: Look::Sharp,
            fullscreen: false,
            dead_zone: 15,
            stick_range: 85,
            bindings: Bindings::default(),
        }
    }
}

impl Settings {
    pub(crate) const VOLUMES: RangeInclusive<u8> = 0..=100;
    pub(crate) const DEAD_ZONES: RangeInclusive<u8> = 0..=45;
    pub(crate) const STICK_RANGES: RangeInclusive<u8> = 50..=100;

    /// Reads a file's contents. What it leaves out is as usual.
    ///
    /// # Errors
    /// If a key or a value is wrong.
    pub fn read(source: &Value) -> Result<Self> {
        let usual = Self::default();
        source.table(|keys| {
            keys.version(VERSION)?;
            let picture = keys
                .value("picture")
                .map(|name| name.choose("picture", &LOOKS));
            let mut settings = Self {
                music: percent(keys, "music", Self::VOLUMES, usual.music)?,
                sounds: percent(keys, "sounds", Self::VOLUMES, usual.sounds)?,
                picture: picture.transpose()?.unwrap_or(usual.picture),
                fullscreen: keys.or("fullscreen", usual.fullscreen)?,
                dead_zone: percent(keys, "dead_zone", Self::DEAD_ZONES, usual.dead_zone)?,
                stick_range: percent(keys, "stick_range", Self::STICK_RANGES, usual.stick_range)?,
                bindings: usual.bindings,
            };
            for (name, device) in TABLES {
                if let Some(table) = keys.value(name) {
                    table.table(|keys| read_bindings(keys, device, &mut settings.bindings))?;
                }
            }
            Ok(settings)
        })
    }
}

/// Read as a wide number, so that an error gives this range and not a byte's.
fn percent(
    keys: &mut Table<'_>,
    key: &'static str,
    range: RangeInclusive<u8>,
    usual: u8,
) -> Result<u8> {
    let range = i64::from(*range.start())..=i64::from(*range.end());
    Ok(keys.within(key, range, usual.into())? as u8)
}

fn read_bindings(keys: &mut Table<'_>, device: Device, bindings: &mut Bindings) -> Result<()> {
    let all = Control::all(device);
    let names: Vec<String> = all.iter().map(|control| control.name()).collect();
    let choices: Vec<(&str, Control)> = names.iter().map(String::as_str).zip(all).collect();
    let what = match device {
        Device::Keyboard => "key",
        Device::Gamepad => "button",
    };
    let mut taken = Vec::new();
    for action in Action::ALL {
        let Some(OneOrMany::<&Value>(listed)) = keys.get(action.name())? else {
            continue;
        };
        let first = taken.len();
        for name in listed {
            let control = name.choose(what, &choices)?;
            if taken.contains(&control) {
                let cause = format!("this {what} is bound twice");
                return Err(name.error(cause, "give it to one action"));
            }
            taken.push(control);
        }
        bindings.set(*action, device, &taken[first..]);
    }
    Ok(())
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (look, _) = LOOKS[self.picture as usize];
        writeln!(f, "version = {VERSION}")?;
        writeln!(f, "music = {}", self.music)?;
        writeln!(f, "sounds = {}", self.sounds)?;
        writeln!(f, "picture = {look:?}")?;
        writeln!(f, "fullscreen = {}", self.fullscreen)?;
        writeln!(f, "dead_zone = {}", self.dead_zone)?;
        writeln!(f, "stick_range = {}", self.stick_range)?;
        for (table, device) in TABLES {
            writeln!(f, "\n[{table}]")?;
            for action in Action::ALL {
                let controls = self.bindings.of(*action, device);
                let names: Vec<_> = controls.map(Control::name).collect();
                writeln!(f, "{} = {names:?}", action.name())?;
            }
        }
        Ok(())
    }
}
