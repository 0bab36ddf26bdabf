//! The saved game, and its file.

use std::collections::BTreeMap;
use std::fmt;

use playpen_content::Result;
use playpen_sim::level::LevelNumber;
use playpen_sim::{LevelSet, Progress, Random, Ticks};
use psx_files::toml::{Table, Value};

use super::VERSION;

/// The game in progress, and the best times of all games. It displays as the text of its file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Save {
    /// The level to go on in and the progress so far, once a game has been started.
    pub game: Option<(LevelNumber, Progress)>,
    /// The quickest win of each level, by its name.
    pub best_times: BTreeMap<String, Ticks>,
}

impl Save {
    /// Reads a file's contents.
    ///
    /// # Errors
    /// If a key or a value is wrong, or the file has been cut short.
    pub fn read(source: &Value) -> Result<Self> {
        source.table(|keys| {
            keys.version(VERSION)?;
            let game = keys.value("game").map(|game| game.table(read_game));
            let mut save = Self {
                game: game.transpose()?,
                best_times: BTreeMap::new(),
            };
            for entry in keys.named("best_ticks")? {
                let time = Ticks(entry.value.within(1..=i32::MAX)?);
                save.best_times.insert(entry.name.clone(), time);
            }
            if keys.value("end").is_none() {
                let cause = "this save has been cut short";
                return Err(keys.error(cause, "its last line should be [end]"));
            }
            Ok(save)
        })
    }
}

fn level(source: &Value) -> Result<LevelNumber> {
    source
        .within(0..=LevelNumber::COUNT as u8 - 1)
        .map(LevelNumber)
}

fn levels(keys: &mut Table<'_>, key: &'static str) -> Result<LevelSet> {
    let mut set = LevelSet::default();
    for number in keys.list(key, LevelNumber::COUNT)? {
        set.insert(level(number)?);
    }
    Ok(set)
}

fn read_game(keys: &mut Table<'_>) -> Result<(LevelNumber, Progress)> {
    let mut progress = Progress::default();
    progress.random = Random(keys.require("random")?);
    progress.previous = keys.value("previous").map(level).transpose()?;
    progress.played = levels(keys, "played")?;
    progress.won = levels(keys, "won")?;
    progress.main_wins = keys.require("main_wins")?;
    progress.pieces = keys.require("pieces")?;
    progress.awarded = keys.require("awarded")?;
    progress.spent = keys.require("spent")?;
    progress.flags = keys.require("flags")?;
    progress.finale_reached = keys.require("finale_reached")?;
    for (number, bits) in (0..).zip(keys.list("keepsakes", LevelNumber::COUNT)?) {
        progress.find_keepsakes(LevelNumber(number), bits.read()?);
    }
    Ok((level(keys.require("level")?)?, progress))
}

impl fmt::Display for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "version = {VERSION}")?;
        if let Some((level, progress)) = &self.game {
            write_game(f, *level, progress)?;
        }
        let times = self.best_times.iter();
        let times: toml::Table = times
            .map(|(name, time)| (name.clone(), time.0.into()))
            .collect();
        writeln!(f, "\n[best_ticks]\n{times}\n[end]")
    }
}

fn write_game(f: &mut fmt::Formatter<'_>, level: LevelNumber, progress: &Progress) -> fmt::Result {
    let numbers = 0..LevelNumber::COUNT as u8;
    let list = |set: LevelSet| -> Vec<u8> {
        let is_member = |number: &u8| set.contains(LevelNumber(*number));
        numbers.clone().filter(is_member).collect()
    };
    let keepsakes_in = |number| progress.keepsakes_in(LevelNumber(number));
    let mut keepsakes: Vec<u32> = numbers.clone().map(keepsakes_in).collect();
    while keepsakes.pop_if(|bits| *bits == 0).is_some() {}
    writeln!(f, "\n[game]\nlevel = {}", level.0)?;
    if let Some(previous) = progress.previous {
        writeln!(f, "previous = {}", previous.0)?;
    }
    writeln!(f, "played = {:?}", list(progress.played))?;
    writeln!(f, "won = {:?}", list(progress.won))?;
    writeln!(f, "main_wins = {}", progress.main_wins)?;
    writeln!(f, "pieces = {:#b}", progress.pieces)?;
    writeln!(f, "keepsakes = {keepsakes:?}")?;
    writeln!(f, "awarded = {}", progress.awarded)?;
    writeln!(f, "spent = {}", progress.spent)?;
    writeln!(f, "flags = {:#b}", progress.flags)?;
    writeln!(f, "finale_reached = {}", progress.finale_reached)?;
    writeln!(f, "random = {}", progress.random.0)
}
