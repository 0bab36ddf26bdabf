//! The disc as a library of levels.

use std::path::Path;

use playpen_content::soundtrack::Soundtrack;
use playpen_content::{Detail, LevelEntry, Library, Request, Result};
use playpen_sim::Level;
use playpen_sim::level::{LevelNumber, MessageId, Stage};
use psx_disc::Disc;

use crate::decode::{self, Scene};
use crate::disc::files::Part;
use crate::disc::image::Image;
use crate::levels::{self, Builder};
use crate::sound;

/// A user's own disc. Its levels are named `hub` and `level-2` to `level-31`.
#[derive(Clone)]
pub struct Retail {
    pub(crate) image: Image,
    levels: Vec<LevelEntry>,
}

impl Retail {
    /// Opens a disc image of any kind.
    ///
    /// # Errors
    /// If it cannot be read, or as [`Self::new`].
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(Disc::open(path)?)
    }

    /// Recognises a disc by its executable.
    ///
    /// # Errors
    /// If it is another game or another release; the error names the one found and the one wanted.
    pub fn new(disc: Disc) -> Result<Self> {
        let image = Image::recognise(disc)?;
        let mut levels = Vec::new();
        for number in levels::playable().filter(|number| image.has(Part::Rooms.of(*number))) {
            let code = levels::code(number);
            let standing = match code.rules {
                None => " (rules missing)",
                Some(_) if code.lacks.is_empty() => "",
                Some(_) => " (rules partial)",
            };
            let name = if number == 1 {
                "hub".into()
            } else {
                format!("level-{number}")
            };
            let title = title(&image, number) + standing;
            let mut entry = LevelEntry::new(name, LevelNumber(number), title);
            entry.lacks = code.lacks.iter().map(|lack| lack.to_string()).collect();
            levels.push(entry);
        }
        Ok(Self { image, levels })
    }

    /// What a user should know of this image: what was repaired in it, and what it cannot hold.
    pub fn notes(&self) -> Vec<String> {
        let repairs = self
            .image
            .disc
            .repairs()
            .iter()
            .map(|repair| format!("repaired: {repair}"));
        let streams = self.image.need_streams().err().map(|error| {
            format!(
                "{}, so nobody speaks and objects start where they are placed; {}",
                error.cause(),
                error.remedy()
            )
        });
        repairs.chain(streams).collect()
    }

    /// A level as the disc has it, and the same with its rules if it has any.
    pub(crate) fn decode(
        &self,
        entry: &LevelEntry,
        request: Request,
    ) -> Result<(Scene, Option<Result<Level>>)> {
        let number = entry.number.0;
        let mut scene = decode::build(&self.image, number, request)?;
        scene.level.name = entry.name.clone();
        scene.level.title = title(&self.image, number);
        let ruled = levels::code(number)
            .rules
            .map(|rules| Builder::build(&scene.level, &scene.spots, rules));
        Ok((scene, ruled))
    }
}

fn title(image: &Image, level: u8) -> String {
    image
        .exe
        .title(level)
        .unwrap_or_else(|| format!("Level {level}"))
}

impl Library for Retail {
    fn title(&self) -> &str {
        "Rugrats: Search for Reptar"
    }

    fn levels(&self) -> &[LevelEntry] {
        &self.levels
    }

    fn soundtrack(&self, level: Option<&Level>) -> Soundtrack {
        // An arena is not from the disc, whatever its number.
        let is_own = |level: &Level| self.levels.iter().any(|entry| entry.name == level.name);
        match level {
            None => sound::of_title(&self.image).track,
            Some(level) if is_own(level) => sound::of_level(&self.image, level).track,
            Some(_) => Soundtrack::default(),
        }
    }

    fn check_level(&self, level: &LevelEntry) -> Result<Level> {
        let (scene, ruled) = self.decode(level, Detail::Full.into())?;
        ruled.unwrap_or(Ok(scene.level))
    }

    /// A level whose rules are missing, or name something that the disc lacks, can be roamed, and its
    /// goal says so.
    fn build(&self, level: &LevelEntry, request: Request) -> Result<Level> {
        let (scene, ruled) = self.decode(level, request)?;
        let goal = match ruled {
            Some(Ok(level)) => return Ok(level),
            Some(Err(_)) => "This level's rules do not fit the disc: `playpen disc check` says why",
            None => "This level has no rules yet, and can only be roamed",
        };
        let mut level = scene.level;
        level.scenery.messages = vec![goal.into()];
        level.rules.stages.push(Stage {
            name: "roam".into(),
            goal: Some(MessageId(0)),
            tally: None,
        });
        Ok(level)
    }
}
