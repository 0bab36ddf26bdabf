//! The saved game, and its file.

use std::collections::BTreeMap;
use std::fmt;

use playpen_content::Result;
use playpen_content::source::{Table, Value};
use playpen_sim::level::LevelNumber;
use playpen_sim::{LevelSet, Progress, Ticks};
use psx_math::Random;

use super::VERSION;

/// The game in progress, and the best times of all games. It displays as the text of its file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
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
            let game = keys
                .value("game")
                .map(|it| it.table(read_game))
                .transpose()?;
            let times = keys.named("best_ticks")?.iter();
            let times =
                times.map(|it| Ok((it.name.clone(), Ticks(it.value.within(1..=i32::MAX)?))));
            let best_times = times.collect::<Result<_>>()?;
            match keys.value("end") {
                Some(_) => Ok(Self { game, best_times }),
                None => Err(keys.error(
                    "this save has been cut short",
                    "its last line should be [end]",
                )),
            }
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
            let numbers = || (0..LevelNumber::COUNT as u8).map(LevelNumber);
            let list = |set: LevelSet| -> Vec<u8> {
                numbers()
                    .filter(|it| set.contains(*it))
                    .map(|it| it.0)
                    .collect()
            };
            let mut keepsakes: Vec<u32> = numbers().map(|it| progress.keepsakes_in(it)).collect();
            while keepsakes.pop_if(|bits| *bits == 0).is_some() {}
            writeln!(f, "\n[game]\nlevel = {}", level.0)?;
            if let Some(previous) = progress.previous {
                writeln!(f, "previous = {}", previous.0)?;
            }
            writeln!(
                f,
                "played = {:?}\nwon = {:?}",
                list(progress.played),
                list(progress.won)
            )?;
            writeln!(
                f,
                "main_wins = {}\npieces = {:#b}",
                progress.main_wins, progress.pieces
            )?;
            writeln!(f, "keepsakes = {keepsakes:?}")?;
            writeln!(
                f,
                "awarded = {}\nspent = {}",
                progress.awarded, progress.spent
            )?;
            writeln!(
                f,
                "flags = {:#b}\nfinale_reached = {}",
                progress.flags, progress.finale_reached
            )?;
            writeln!(f, "random = {}", progress.random.0)?;
        }
        let times = self.best_times.iter();
        let times: toml::Table = times
            .map(|(name, time)| (name.clone(), time.0.into()))
            .collect();
        writeln!(f, "\n[best_ticks]\n{times}\n[end]")
    }
}
