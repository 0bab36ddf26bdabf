//! The game in a window: the shell, and what does all that it asks for.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use playpen_app::input::Input;
use playpen_app::sound::{Speaker, TuneJob};
use playpen_app::{Request, Shell, Start};
use playpen_content::{Error, Library};
use playpen_render::{GraphicsError, Size, WindowTarget};

use crate::watcher::Watcher;
use crate::writer::Writer;
use crate::{Display, Folders, Program, Status, audio};

/// What to play.
pub struct Launch {
    /// The levels.
    pub library: Arc<dyn Library>,
    /// Where to open.
    pub start: Start,
    /// The folder of sources that the levels came from, which is read again when it changes.
    pub pack: Option<PathBuf>,
    /// The file to record the run in, as a scenario.
    pub record: Option<PathBuf>,
    /// Is given each fault that the game carries on after.
    pub report: fn(Error),
    /// Is asked before each picture whether to end as if the window had been closed.
    pub should_quit: fn() -> bool,
}

/// Plays in a window until the player quits.
///
/// # Errors
/// If the game cannot be started, or the window fails, or a recording cannot be written.
pub fn play(display: Display, launch: Launch) -> miette::Result<()> {
    let origin = if launch.pack.is_some() { "pack" } else { "" };
    let title = launch.library.title().to_owned();
    let mut folders = Folders::usual(&format!("{origin} {title}"));
    let (kept, faults) = folders.as_mut().map(Folders::load).unwrap_or_default();
    let shell = Shell::new(launch.library, launch.start, kept, launch.record.is_some());
    let mut shell = shell.inspect_err(|_| faults.iter().cloned().for_each(launch.report))?;
    faults.into_iter().for_each(|error| shell.report(error));
    if folders.is_none() {
        let cause = "there is no home folder, so nothing will be saved";
        shell.report(Error::new(cause, "name a folder in PLAYPEN_HOME"));
    }
    let (speaker, mut output) = Speaker::new();
    let device = audio::open(move |frames| output.fill(frames));
    let mut game = Game {
        shell,
        speaker: device.is_some().then_some(speaker),
        tunes: tune_renderer(),
        writer: Writer::new(folders, launch.record)?,
        watcher: launch.pack.map(Watcher::new),
        report: launch.report,
        should_quit: launch.should_quit,
        has_quit: false,
    };
    let ran = display.run(&title, &mut game);
    game.shell.close();
    game.serve();
    let (failures, recorded) = game.writer.finish();
    failures.into_iter().for_each(game.report);
    ran?;
    Ok(recorded?)
}

/// Starts a thread that renders the latest tune that it has been sent, so that no frame waits for one.
fn tune_renderer() -> Sender<TuneJob> {
    let (sender, jobs) = mpsc::channel::<TuneJob>();
    std::thread::spawn(move || {
        while let Ok(first) = jobs.recv() {
            jobs.try_iter().last().unwrap_or(first).run();
        }
    });
    sender
}

struct Game {
    shell: Shell,
    /// None if there is no sound device.
    speaker: Option<Speaker>,
    tunes: Sender<TuneJob>,
    writer: Writer,
    watcher: Option<Watcher>,
    report: fn(Error),
    should_quit: fn() -> bool,
    has_quit: bool,
}

impl Game {
    /// Does what the shell asks.
    fn serve(&mut self) {
        for request in self.shell.take_requests() {
            match request {
                Request::Play(..) | Request::Sound(..) | Request::Speak(_) => {
                    if let Some(speaker) = &mut self.speaker {
                        speaker.play(&request);
                    }
                }
                Request::Report(error) => (self.report)(error),
                Request::Quit => self.has_quit = true,
                file => self.writer.keep(file),
            }
        }
        if let Some(speaker) = &mut self.speaker
            && let Some(job) = speaker.follow(&self.shell)
        {
            // The thread lives for as long as this sender does.
            let _ = self.tunes.send(job);
        }
    }
}

impl Program for Game {
    fn input(&mut self, input: Input) {
        self.shell.input(input);
    }

    fn advance(&mut self, elapsed: Duration) -> Status {
        if let Some(library) = self.watcher.as_mut().and_then(Watcher::poll) {
            self.shell.reload(library);
        }
        for error in self.writer.failures() {
            self.shell.report(error);
        }
        self.shell.advance(elapsed);
        self.serve();
        Status {
            fullscreen: self.shell.settings().fullscreen,
            playing: self.shell.page().is_none(),
            quit: self.has_quit || (self.should_quit)(),
        }
    }

    fn draw(&mut self, target: &mut WindowTarget, size: Size) -> Result<(), GraphicsError> {
        self.shell.input(Input::Resized(size));
        target.draw(&self.shell.view())
    }
}
