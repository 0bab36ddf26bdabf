//! Writing a run over a file, without losing what the file holds.

use std::fmt::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use psx_files::toml::{Table, Value};
use psx_files::{Error, ErrorKind, Result, fold};
use psx_pad::Script;
use toml_edit::{DocumentMut, Item, TableLike};

use super::{ADDITIONS, Recording, Scenario, Setting, VERSION};
use crate::{Library, Verdict};

const MOVE_IT: &str = "choose another name, or move it away";

/// A file that runs are written to.
///
/// Each run is weighed against the last that somebody else left there, so a run in progress can be
/// saved again and again.
#[derive(Clone, Debug)]
pub struct RunFile {
    path: PathBuf,
    theirs: Option<Scenario>,
    /// The text that was last written through this.
    ours: Option<String>,
}

/// Why a [`RunFile`] was left as it was. It displays as words that follow the file's name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kept {
    /// Its run is of another level, game or set-up.
    OtherLevel,
    /// Its run goes on from where the new one stops.
    Unplayed {
        /// For how long.
        frames: usize,
    },
    /// Its run wins, and the new one does not, or not as soon.
    Better {
        /// How that run turns out.
        outcome: Verdict,
        /// After how long.
        frames: usize,
    },
    /// Neither run wins, so nothing says that the new one is the better.
    Different,
    /// Its pad was not recorded, and the new one does not start with it.
    HandWritten,
}

impl fmt::Display for Kept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherLevel => f.write_str("holds a run of another level or set-up"),
            Self::Unplayed { frames } => write!(f, "goes on for {frames} more frames"),
            Self::Better { outcome, frames } => {
                write!(f, "holds a better run ({outcome}, {frames} frames)")
            }
            Self::Different => f.write_str("holds another run, which only a win replaces"),
            Self::HandWritten => f.write_str("holds a pad that was written by hand"),
        }
    }
}

impl RunFile {
    /// Looks at what is at `path`, and changes nothing.
    ///
    /// # Errors
    /// If it holds something other than a run that this release can read.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        let theirs = read_run(&path)?;
        Ok(Self {
            path,
            theirs,
            ours: None,
        })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it holds a run of another level, game or set-up, which no pad for `run` could replace.
    pub fn holds_other_level(&self, run: &Scenario, library: &dyn Library) -> bool {
        self.theirs
            .as_ref()
            .is_some_and(|old| is_other_level(old, run, library))
    }

    /// The first of `NAME.2.toml`, `NAME.3.toml` and so on that is not there yet.
    #[must_use]
    pub fn beside(&self) -> Self {
        let mut names = (2_u64..).map(|number| self.path.with_extension(format!("{number}.toml")));
        let path = names
            .find(|path| path.symlink_metadata().is_err())
            .unwrap_or_default();
        Self {
            path,
            theirs: None,
            ours: None,
        }
    }

    /// Plays `run` for its [`Recording`] and writes both, or says why the file was [`Kept`].
    /// Of a run that is there, only the seed, the pad and the recording change.
    ///
    /// # Errors
    /// If the run cannot be played, or the file cannot be written.
    pub fn save(&mut self, run: &Scenario, library: &Arc<dyn Library>) -> Result<Option<Kept>> {
        let present = read_run(&self.path)?;
        if present.as_ref().and_then(Scenario::text) != self.ours.as_deref() {
            self.theirs = present;
        }
        let recording = Recording::of(run, library)?;
        if let Some(old) = &self.theirs
            && let Some(kept) = reason_to_keep(old, run, &recording, library)?
        {
            return Ok(Some(kept));
        }
        // A run that was read from a file brings that file's comments with it.
        let origin = run.source.clone().map(read_known_keys).transpose()?;
        let origin = origin.filter(|origin| set_up(origin, &**library) == set_up(run, &**library));
        let base = match self
            .theirs
            .as_ref()
            .or(origin.as_ref())
            .and_then(Scenario::text)
        {
            Some(text) => text.to_owned(),
            None => run.to_string(),
        };
        let text = rewrite(&base, run, &recording)?;
        psx_files::write(&self.path, &text)
            .map_err(|error| Error::unwritable(&self.path, &error))?;
        self.ours = Some(text);
        Ok(None)
    }
}

/// None if there is no file, or only an empty one, a pipe or a device.
fn read_run(path: &Path) -> Result<Option<Scenario>> {
    if !path
        .metadata()
        .is_ok_and(|file| file.is_file() && file.len() > 0)
    {
        return Ok(None);
    }
    let refusal = |what: &str| {
        ErrorKind::WouldLose.error(
            format!("{} {what}, and will not be written over", path.display()),
            MOVE_IT,
        )
    };
    let source = Value::open(path).map_err(|_| refusal("holds no run"))?;
    let version = source
        .peek("version")
        .and_then(|version| version.read::<i64>().ok());
    if version.is_some_and(|version| version > VERSION.into()) {
        return Err(refusal("is from a later Playpen"));
    }
    if source.peek("pad").is_none() {
        return Err(refusal("holds no run"));
    }
    if psx_files::encoding_remedy(source.origin.file_text()).is_some() {
        return Err(refusal("is not saved as UTF-8"));
    }
    let unreadable = |error: Error| refusal(&format!("cannot be read as a run ({error})"));
    read_known_keys(source).map(Some).map_err(unreadable)
}

/// Reads a scenario, passing over any keys that are some other program's.
fn read_known_keys(source: Value) -> Result<Scenario> {
    let mut scenario = Scenario::read_keys(&mut Table::new(&source)?)?;
    scenario.source = Some(source);
    Ok(scenario)
}

fn reason_to_keep(
    old: &Scenario,
    new: &Scenario,
    recording: &Recording,
    library: &Arc<dyn Library>,
) -> Result<Option<Kept>> {
    if is_other_level(old, new, &**library) {
        return Ok(Some(Kept::OtherLevel));
    }
    let shares_start =
        old.seed == new.seed && old.pad.frames().zip(new.pad.frames()).all(|(a, b)| a == b);
    if shares_start {
        let frames = old.pad.len().saturating_sub(new.pad.len());
        return Ok((frames > 0).then_some(Kept::Unplayed { frames }));
    }
    let Recording {
        outcome, frames, ..
    } = Recording::of(old, library)?;
    let wins = recording.outcome == Verdict::Won;
    if outcome == Verdict::Won && (!wins || frames < recording.frames) {
        return Ok(Some(Kept::Better { outcome, frames }));
    }
    if old.pad.is_empty() {
        return Ok(None);
    }
    if old.recorded.is_none() && !old.has_level_hash() {
        return Ok(Some(Kept::HandWritten));
    }
    Ok((!wins).then_some(Kept::Different))
}

fn is_other_level(old: &Scenario, new: &Scenario, library: &dyn Library) -> bool {
    let is_other_game = |old: &Recording| !old.game.is_empty() && old.game != library.title();
    old.recorded.as_deref().is_some_and(is_other_game)
        || set_up(old, library) != set_up(new, library)
}

/// All that decides what a pad does, other than the seed.
fn set_up(scenario: &Scenario, library: &dyn Library) -> impl PartialEq + use<> {
    let level = match &scenario.setting {
        Setting::Hub => library.hub().ok(),
        Setting::Level(name) => library.find(name).ok(),
        Setting::Arena(_) => None,
    };
    let tables = |source: &Value| {
        [source.only(&ADDITIONS), source.only(&["arena"])].map(|part| part.to_toml())
    };
    let none = || [0; 2].map(|_| toml::Value::Table(toml::Table::new()));
    (
        level.map(|level| level.number),
        scenario.campaign,
        scenario.character,
        scenario.put,
        scenario.camera,
        scenario.source.as_ref().map_or_else(none, tables),
    )
}

/// A scenario's text with another seed, pad and recording.
fn rewrite(text: &str, run: &Scenario, recording: &Recording) -> Result<String> {
    let mut document: DocumentMut = text
        .parse()
        .map_err(|error| Error::new(format!("cannot rewrite the run: {error}"), MOVE_IT))?;
    let file = document.as_table_mut();
    if run.seed != 0 || spelling(file, "seed").is_some() {
        set(file, "seed", i64::from(run.seed).into());
    }
    let old_pad = spelling(file, "pad")
        .and_then(|key| file[&key].as_str())
        .unwrap_or_default();
    if old_pad.parse().ok().as_ref() != Some(&run.pad) || spelling(file, "pad").is_none() {
        let pad = with_comments(&run.pad, old_pad);
        set(file, "pad", pad.into());
    }
    // Comments round the old hash go above the pad.
    if let Some((key, hash)) = spelling(file, "level_hash").and_then(|key| file.remove_entry(&key))
        && let Some(mut pad) = spelling(file, "pad").and_then(|key| file.key_mut(&key))
    {
        let after = hash.as_value().and_then(|hash| hash.decor().suffix());
        let parts = [key.leaf_decor().prefix(), after, pad.leaf_decor().prefix()];
        let lines = parts
            .into_iter()
            .flatten()
            .filter_map(|part| part.as_str())
            .flat_map(str::lines);
        let comments: String = lines
            .filter(|line| line.contains('#'))
            .map(|line| format!("{}\n", line.trim()))
            .collect();
        pad.leaf_decor_mut().set_prefix(comments);
    }
    let key = spelling(file, "recorded").unwrap_or_else(|| "recorded".to_owned());
    if let Some(table) = file
        .entry(&key)
        .or_insert_with(toml_edit::table)
        .as_table_like_mut()
    {
        for (key, value) in recording.entries() {
            set(table, key, value);
        }
    }
    Ok(document.to_string())
}

/// A key as the table writes it.
fn spelling(table: &dyn TableLike, key: &str) -> Option<String> {
    let mut keys = table.iter().map(|(written, _)| written);
    keys.find(|written| fold(written) == fold(key))
        .map(str::to_owned)
}

/// Sets a key, keeping the comments above and beside it.
fn set(table: &mut dyn TableLike, key: &str, mut value: toml_edit::Value) {
    let key = spelling(table, key).unwrap_or_else(|| key.to_owned());
    let item = table.entry(&key).or_insert(Item::None);
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}

/// The text of `pad`, with each comment of an `old` script at the frame where it stood.
fn with_comments(pad: &Script, old: &str) -> String {
    let mut comments = Vec::new();
    let mut frame = 0;
    for line in old.lines() {
        if let Some(start) = line.find('#') {
            comments.push((frame, &line[start..]));
        }
        frame += line.parse::<Script>().map_or(0, |script| script.len());
    }
    let mut comments = comments.into_iter().peekable();
    let mut text = String::new();
    let mut end = 0;
    for run in pad.runs() {
        end += run.count;
        while let Some((_, comment)) = comments.next_if(|(frame, _)| *frame < end) {
            let _ = writeln!(text, "{comment}");
        }
        let _ = writeln!(text, "{} {}", run.count, run.frame);
    }
    text.extend(comments.map(|(_, comment)| format!("{comment}\n")));
    text
}
