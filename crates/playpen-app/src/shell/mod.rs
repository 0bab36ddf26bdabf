//! The whole game as a state machine, from the title to the ending.

mod flow;
mod handling;
mod menu;
mod pages;
mod playing;
mod view;

use std::sync::Arc;
use std::time::Duration;

use glam::Vec2;
use playpen_content::soundtrack::Sound;
use playpen_content::{Departure, Detail, Error, Library, Result, Run, Scenario, Setting};
use playpen_render::{Size, View};
use playpen_sim::Progress;
use playpen_sim::level::LevelNumber;

pub use self::menu::Page;
use self::menu::{Menu, Repeater};
use self::playing::Playing;

use crate::input::Controls;
use crate::session::Session;
use crate::sound::{Effect, Music, Pcm, Placing, Tune, Volume};
use crate::ui::Keys;
use crate::{Kept, Save, SaveChange, Settings, SettingsChange};

/// Where the game opens.
#[derive(Clone, Debug)]
pub enum Start {
    /// At the title, from which the saved game is played.
    Title,
    /// In the level with this name or number, as in a new game that is not saved.
    Level(String),
    /// In a scenario, whose pad is played before the player's.
    Replay(Box<Scenario>),
    /// In the hub, with progress made elsewhere. It becomes the saved game unless there is one already,
    /// and is otherwise not saved.
    Imported(Box<Progress>),
}

/// Something that the shell wants done.
#[derive(Clone, Debug)]
pub enum Request {
    /// Start a built-in sound.
    Play(Effect, Placing),
    /// Start one of the library's sounds.
    Sound(Sound, Placing),
    /// Stop any speech, and start this.
    Speak(Option<Pcm>),
    /// Apply a change to the stored settings.
    KeepSettings(Box<SettingsChange>),
    /// Apply a change to the stored save.
    KeepSave(Box<SaveChange>),
    /// Give the stored save to [`Shell::adopt`], since another window may have changed it.
    ReadSave,
    /// Store a quick save.
    KeepQuickSave(Vec<u8>),
    /// Store the run so far.
    KeepRecording {
        /// What replays it.
        scenario: Box<Scenario>,
        /// It is a whole, winning run, which no later attempt should wipe.
        won: bool,
    },
    /// Tell whoever started the program of a fault, in full.
    Report(Error),
    /// Close the window.
    Quit,
}

/// What is being played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    /// Nothing: the hub idles behind the title.
    Title,
    /// The saved game.
    Saved,
    /// Something whose progress is not kept.
    Unsaved,
}

/// The game with its menus. See the [crate's description](crate).
pub struct Shell {
    library: Arc<dyn Library>,
    kept: Kept,
    /// The save as it was when it was last read or stored.
    stored_save: Save,
    mode: Mode,
    playing: Playing,
    /// The open pages, the one on top last.
    menus: Vec<Menu>,
    requests: Vec<Request>,
    title_song: Option<Sound>,

    recording: bool,
    /// The quick save of a recording, which must bring its pad with it.
    bookmark: Option<Session>,
    /// A replay has been played, and so no time counts.
    replayed: bool,
    /// Where the replay will depart from its recording, until the player has been told.
    departure: Option<Departure>,
    /// The level has just been won in the best time.
    new_best: bool,

    controls: Controls,
    repeater: Repeater,
    pointer: Vec2,
    size: Size,
    overlay: bool,
    /// A passing word to the player.
    notice: String,
    /// The seconds that it has left.
    notice_left: f32,
    /// Why the sources cannot be read, until they can.
    source_error: Option<String>,

    /// Seconds since the start, since the level began and since it ended.
    time: f32,
    since_arrival: f32,
    since_exit: f32,
}

impl Shell {
    /// Opens a game. One that is `recording` cannot be the saved one, so for the title it has a new
    /// game that is not saved.
    ///
    /// # Errors
    /// If the first level cannot be found or built, or an imported game is to be recorded.
    pub fn new(
        library: Arc<dyn Library>,
        start: Start,
        kept: Kept,
        recording: bool,
    ) -> Result<Self> {
        let mode = match start {
            Start::Title if !recording => Mode::Title,
            Start::Imported(_) if recording => {
                let cause = "an imported game cannot be recorded";
                return Err(Error::new(cause, "record a level, or a new game"));
            }
            Start::Imported(_) if kept.save.game.is_none() => Mode::Saved,
            _ => Mode::Unsaved,
        };
        let mut scenario = Scenario::of_campaign();
        let mut imported = None;
        match start {
            Start::Title => {}
            Start::Level(name) => {
                let entry = library.find(&name)?;
                // A first level with a goal of its own is played by itself, like any other.
                scenario.campaign = entry.number == LevelNumber::HUB
                    && !library.build(entry, Detail::Rules.into())?.rules.has_goal();
                scenario.setting = Setting::Level(entry.name.clone());
            }
            Start::Replay(replay) => scenario = *replay,
            Start::Imported(progress) => imported = Some(*progress),
        }
        let departure = crate::departure(&library, &scenario)?;
        let replay = std::mem::take(&mut scenario.pad);
        let kept_apart = imported.is_some() && mode == Mode::Unsaved;
        let session = match imported {
            Some(progress) => Session::resume(Arc::clone(&library), LevelNumber::HUB, progress)?,
            None => Session::new(Arc::clone(&library), scenario)?,
        };
        let title = library.soundtrack(None);
        let mut shell = Self {
            playing: Playing::new(session, &replay),
            title_song: title.song,
            library,
            stored_save: kept.save.clone(),
            kept,
            mode,
            menus: Vec::new(),
            requests: title.faults.into_iter().map(Request::Report).collect(),
            recording,
            bookmark: None,
            replayed: !replay.is_empty(),
            departure,
            new_best: false,
            controls: Controls::default(),
            repeater: Repeater::default(),
            pointer: Vec2::ZERO,
            size: Size::new(1280, 720),
            overlay: false,
            notice: String::new(),
            notice_left: 0.0,
            source_error: None,
            time: 0.0,
            since_arrival: 0.0,
            since_exit: 0.0,
        };
        shell.arrive()?;
        if kept_apart {
            shell.tell("There is a saved game already, so this one will not be saved");
        }
        Ok(shell)
    }

    /// Lets time pass. The game steps 30 times in each second of it, however it is divided up.
    pub fn advance(&mut self, elapsed: Duration) {
        // What only moves the eye waits for a stall to end, so that none of it is missed.
        let seconds = elapsed.as_secs_f32().min(0.1);
        self.time += seconds;
        self.since_arrival += seconds;
        self.playing.cues.advance(elapsed.as_secs_f32());
        self.notice_left -= seconds;
        self.menus.iter_mut().for_each(|menu| menu.age += seconds);
        let settings = &self.kept.settings;
        if let Some(repeated) = self.repeater.advance(seconds, &self.controls, settings) {
            self.navigate(repeated);
        }
        let result = self.play_on(elapsed, seconds);
        self.recover(result);
    }

    /// What to draw now.
    pub fn view(&self) -> View {
        view::of(self)
    }

    /// The music that should be playing, and how loud everything should be.
    pub fn music(&self) -> (Option<Music>, Volume) {
        let first_page = self.menus.first().map(|menu| menu.page);
        let or_tune = |song: Option<&Sound>, tune: Option<Tune>| {
            song.cloned().map(Music::Song).or(tune.map(Music::Tune))
        };
        let named = self.run().level().scenery.music.as_deref();
        let own = or_tune(self.playing.cues.song(), named.and_then(Tune::named));
        let (chosen, share) = match first_page {
            Some(Page::Title) => (or_tune(self.title_song.as_ref(), Some(Tune::TITLE)), 1.0),
            Some(Page::Ending) => (Some(Music::Tune(Tune::ENDING)), 1.0),
            _ if self.run().game().exit().is_some() => (own, 0.0),
            Some(Page::Pause) if self.menus.len() == 1 => (own, 0.35),
            _ => (own, 1.0),
        };
        // Loudness is heard nearer to the root of a gain than to the gain.
        let gain = |percent: u8| (f32::from(percent) / 100.0).powf(1.7);
        let Settings { music, sounds, .. } = self.kept.settings;
        let volume = Volume {
            music: gain(music) * share,
            effects: gain(sounds),
        };
        (chosen, volume)
    }

    /// The sounds that go on in the level, which are silent unless it is being played.
    pub(crate) fn ambience(&self) -> Vec<(Sound, Placing)> {
        let camera = self.playing.presentation.camera();
        let share = if self.is_in_play() { 1.0 } else { 0.0 };
        self.playing.cues.ambience(self.run(), camera, share)
    }

    /// Gives up what it wants done, in order.
    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    /// The page on top, if play is waiting for one.
    pub fn page(&self) -> Option<Page> {
        self.menus.last().map(|menu| menu.page)
    }

    /// The level and the game.
    pub fn run(&self) -> &Run {
        self.playing.run()
    }

    /// The scenario that replays what has been played.
    pub fn scenario(&self) -> &Scenario {
        self.playing.session.scenario()
    }

    /// The settings as they now are.
    pub fn settings(&self) -> &Settings {
        &self.kept.settings
    }

    /// Shows a fault to the player, and asks for it to be reported.
    pub fn report(&mut self, error: Error) {
        self.show_fault(&error);
        self.requests.push(Request::Report(error));
    }

    /// Shows a fault to the player.
    pub fn show_fault(&mut self, error: &Error) {
        self.tell_at_length(&describe(error));
    }

    fn tell(&mut self, text: &str) {
        self.notice = text.to_owned();
        self.notice_left = view::NOTICE;
    }

    fn tell_at_length(&mut self, text: &str) {
        self.tell(text);
        self.notice_left *= 4.0;
    }

    fn sound(&mut self, effect: Effect) {
        self.requests.push(Request::Play(effect, Placing::PLAIN));
    }

    fn hear(&mut self, sounds: Vec<Request>) {
        for request in sounds {
            match request {
                Request::Report(error) => self.report(error),
                sound => self.requests.push(sound),
            }
        }
    }

    fn keys(&self) -> Keys<'_> {
        Keys {
            bindings: &self.kept.settings.bindings,
            device: self.controls.device,
            style: self.controls.style,
        }
    }
}

fn describe(error: &Error) -> String {
    let words = format!("{}\n{}", error.cause(), error.remedy());
    match error.place() {
        Some((file, line)) => format!("{file}, line {line}: {words}"),
        None => words,
    }
}
