//! Playing a scenario, frame by frame.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use playpen_sim::level::{LevelNumber, Place};
use playpen_sim::{Event, Game, Level, Outcome, Progress};
use psx_files::{Error, Result};
use psx_math::Vec3;
use psx_pad::{Frame, Script};

use crate::play::scenario::Checker;
use crate::{Departure, Detail, Library, Scenario};

/// A scenario in play. Cloning it keeps the moment, and shares the levels.
///
/// ```
/// use std::sync::Arc;
/// use playpen_content::{Detail, Pack, Run, Scenario};
///
/// let text = "pad = '3 up'\narena = {}\nput = { position = [5000, -245, 5000] }";
/// let scenario = Scenario::parse("run.toml", text)?;
/// let mut run = Run::start(Arc::new(Pack::built_in()?), &scenario, Detail::Rules)?;
/// run.play(&scenario.pad)?;
/// assert_eq!(run.game().player().position().z, 5340);
/// # Ok::<(), playpen_content::Error>(())
/// ```
#[derive(Clone)]
pub struct Run {
    library: Arc<dyn Library>,
    detail: Detail,
    campaign: bool,
    level: Arc<Level>,
    game: Game,
    frames: usize,
    /// The levels that exits have led to, since a campaign keeps coming back to its hub.
    built: BTreeMap<LevelNumber, Arc<Level>>,
    entered: usize,
    checker: Option<Checker>,
    departure: Option<Departure>,
}

/// How a run has turned out so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The level, or in a campaign the whole game, has been won.
    Won,
    /// The level has been lost. A campaign goes on after that, and so is never lost.
    Lost,
    /// Neither.
    Unfinished,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Won => "won",
            Self::Lost => "lost",
            Self::Unfinished => "unfinished",
        })
    }
}

impl Scenario {
    /// The game before frame 1, in the level that [`Self::build`] gave.
    ///
    /// # Errors
    /// If the player is put where there is no space.
    pub fn begin(&self, level: &Level) -> Result<Game> {
        if let Some(Place { position, .. }) = self.put
            && level
                .grid
                .storey_at(position)
                .is_none_or(|storey| position.y > storey.floor)
        {
            let Vec3 { x, y, z } = position;
            return Err(self.blame("put")(Error::new(
                format!("[{x}, {y}, {z}] is in a wall, under a floor, or outside the level"),
                "put the player over open floor; y grows downward, and the child stands 245 above it",
            )));
        }
        let mut game = Game::new(level, Progress::seeded(self.seed));
        if let Some(place) = self.put {
            game.put(level, place);
        }
        if self.put.is_some() || self.camera.is_some() {
            game.reset_camera(level, self.camera.map(|camera| camera.height));
        }
        game.pin_camera(self.camera.and_then(|camera| camera.heading));
        Ok(game)
    }
}

impl Run {
    /// Sets a scenario up. Its pad is the caller's to play.
    ///
    /// # Errors
    /// As [`Scenario::build`] and [`Scenario::begin`].
    pub fn start(library: Arc<dyn Library>, scenario: &Scenario, detail: Detail) -> Result<Self> {
        let level = Arc::new(scenario.build(&*library, detail)?);
        Ok(Self {
            library,
            detail,
            campaign: scenario.campaign,
            game: scenario.begin(&level)?,
            frames: 0,
            built: BTreeMap::new(),
            entered: 1,
            checker: scenario
                .recorded
                .as_ref()
                .map(|recording| Checker::new(recording, &level)),
            departure: None,
            level,
        })
    }

    /// Plays one frame. In a campaign, the frame after a level's last is the next level's first.
    /// Once the run [is over](Self::is_over) nothing changes.
    ///
    /// # Errors
    /// If the next level cannot be built.
    pub fn step(&mut self, frame: Frame) -> Result<&[Event]> {
        if let Some(number) = self.next_level() {
            self.enter(number)?;
        }
        if self.is_over() {
            return Ok(&[]);
        }
        self.game.step(&self.level, frame.pad, frame.dt.into());
        self.frames += 1;
        if let Some(departure) = self
            .checker
            .as_ref()
            .and_then(|checker| checker.after_frame(self))
        {
            self.departure = Some(departure);
        }
        Ok(self.game.events())
    }

    /// Plays a script, or as much of it as comes before the run is over.
    ///
    /// # Errors
    /// As [`Self::step`].
    pub fn play(&mut self, pad: &Script) -> Result<()> {
        for frame in pad.frames() {
            if self.is_over() {
                break;
            }
            self.step(frame)?;
        }
        Ok(())
    }

    /// Where its levels come from.
    pub fn library(&self) -> &Arc<dyn Library> {
        &self.library
    }

    /// The level that [`Self::game`] is in.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// The game after the last frame.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The game, to be put or otherwise brought into step with another.
    pub fn game_mut(&mut self) -> &mut Game {
        &mut self.game
    }

    /// How many frames have been played, up to the one on which it was over.
    pub fn frames(&self) -> usize {
        self.frames
    }

    /// Whether it follows exits.
    pub fn is_campaign(&self) -> bool {
        self.campaign
    }

    /// Whether the level has ended and no other follows.
    pub fn is_over(&self) -> bool {
        self.game.exit().is_some() && self.next_level().is_none()
    }

    /// How it has turned out.
    pub fn verdict(&self) -> Verdict {
        match self.game.exit().map(|exit| exit.outcome) {
            Some(Outcome::Won) if self.is_over() => Verdict::Won,
            Some(Outcome::Lost) if self.is_over() => Verdict::Lost,
            _ => Verdict::Unfinished,
        }
    }

    /// How many times a level has been entered, counting the first.
    pub fn levels_entered(&self) -> usize {
        self.entered
    }

    /// Where it has departed from its scenario's recording so far, if it has.
    pub fn departure(&self) -> Option<&Departure> {
        self.departure.as_ref()
    }

    /// The same once the whole pad has been played: to stop short of the recording is to depart too.
    pub fn final_departure(&self) -> Option<Departure> {
        self.checker.as_ref()?.after_pad(self)
    }

    fn next_level(&self) -> Option<LevelNumber> {
        if self.campaign {
            self.game.exit()?.to
        } else {
            None
        }
    }

    fn enter(&mut self, number: LevelNumber) -> Result<()> {
        if !self.built.contains_key(&number) {
            let level = if number == LevelNumber::HUB {
                self.library
                    .build(self.library.hub()?, self.detail.into())?
            } else {
                self.library.load_numbered(number, self.detail)?
            };
            self.built.insert(number, Arc::new(level));
        }
        self.level = Arc::clone(&self.built[&number]);
        self.game = Game::new(&self.level, self.game.progress().clone());
        self.entered += 1;
        Ok(())
    }
}
