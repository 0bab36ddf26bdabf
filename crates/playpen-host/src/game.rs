//! The game in a window: the shell, and what does all that it asks for.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use playpen_app::input::Input;
use playpen_app::sound::{Speaker, TuneJob};
use playpen_app::{Request, Shell, Start};
use playpen_content::{Error, Library, RunFile};
use playpen_render::{GraphicsError, Size, WindowTarget};

use crate::watcher::Watcher;
use crate::writer::{Reply, Writer};
use crate::{Display, Diversion, Folders, Program, Recorder, Status, audio};

/// What to play.
pub struct Launch {
    /// The levels.
    pub library: Arc<dyn Library>,
    /// Where to open.
    pub start: Start,
    /// The folder of sources that the levels came from, which is read again when it changes.
    pub pack: Option<PathBuf>,
    /// The file to record the run in, as a scenario.
    pub record: Option<RunFile>,
    /// Is given each fault that the game carries on after.
    pub report: fn(Error),
    /// Is asked before each picture whether to end as if the window had been closed.
    pub should_quit: fn() -> bool,
}

/// Plays in a window until the player quits. Says where a recording went, if not to its file.
///
/// # Errors
/// If the game cannot be started, or the window fails, or something is still not stored at the end.
pub fn play(display: Display, launch: Launch) -> miette::Result<Option<Diversion>> {
    let Launch {
        library,
        record,
        report,
        ..
    } = launch;
    let origin = if launch.pack.is_some() { "pack" } else { "" };
    let folders = Folders::usual(&format!("{origin} {}", library.title()));
    let mut faults = Vec::new();
    let kept = folders.as_ref().map(|folders| folders.load(&mut faults));
    if kept.is_none() {
        let cause = "there is no home folder, so nothing will be saved";
        faults.push(Error::new(cause, "name a folder in PLAYPEN_HOME"));
    }
    faults.iter().cloned().for_each(report);
    let mut shell = Shell::new(
        Arc::clone(&library),
        launch.start,
        kept.unwrap_or_default(),
        record.is_some(),
    )?;
    if let Some(fault) = faults.last() {
        shell.show_fault(fault);
    }
    let recorder = record.map(|file| Recorder::new(file, shell.scenario(), Arc::clone(&library)));
    let writer = Writer::new(folders, recorder.transpose()?);
    let (speaker, mut output) = Speaker::new();
    let has_device = audio::play(move |frames| output.fill(frames));
    let mut game = Game {
        shell,
        speaker: has_device.then_some(speaker),
        tunes: tune_renderer(),
        writer: Some(writer),
        stored: Ok(None),
        watcher: launch.pack.map(Watcher::new),
        report,
        should_quit: launch.should_quit,
        has_quit: false,
    };
    display.run(library.title(), &mut game)?;
    Ok(game.stored?)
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
    /// None once the game has closed.
    writer: Option<Writer>,
    /// How the writer ended.
    stored: Result<Option<Diversion>, Error>,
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
                file => {
                    if let Some(writer) = &self.writer {
                        writer.send(file);
                    }
                }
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
        for reply in self.writer.iter().flat_map(Writer::replies) {
            match reply {
                Reply::Fault(error) => self.shell.report(error),
                Reply::Save(save) => self.shell.adopt(*save),
            }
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

    fn close(&mut self) {
        self.shell.close();
        self.serve();
        if let Some(writer) = self.writer.take() {
            self.stored = writer.finish(self.report);
        }
    }
}
