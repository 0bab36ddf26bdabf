//! The shell on a real computer: its window, gamepads, speaker and files.

#[cfg(target_os = "linux")]
#[path = "evdev.rs"]
mod gamepads;
#[cfg(not(target_os = "linux"))]
#[path = "gilrs.rs"]
mod gamepads;
mod scribe;
mod watcher;
mod window;

use std::path::PathBuf;
use std::sync::Arc;

use playpen_content::{Error, Library};
use playpen_render::GraphicsError;
use winit::event_loop::EventLoop;

use self::scribe::Scribe;
use self::watcher::Watcher;
use self::window::Desktop;
use crate::{Folders, Shell, Start};

/// What to play.
#[non_exhaustive]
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

impl Launch {
    /// The title of a game, with faults left untold.
    pub fn new(library: Arc<dyn Library>) -> Self {
        Self {
            library,
            start: Start::Title,
            pack: None,
            record: None,
            report: drop,
            should_quit: || false,
        }
    }
}

/// Why the game could not be played.
#[derive(Debug, thiserror::Error, miette::Diagnostic)]
#[non_exhaustive]
pub enum PlayError {
    /// There is nowhere to open a window.
    #[error("there is no display to open a window on")]
    #[diagnostic(help("to play, run playpen on a desktop"))]
    NoDisplay,
    /// The window system refused.
    #[error("the window failed: {0}")]
    #[diagnostic(help("check that other programs can open windows"))]
    Window(String),
    /// Nothing could be drawn.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Graphics(#[from] GraphicsError),
    /// A level could not be built, or the recording could not be written.
    #[error(transparent)]
    #[diagnostic(transparent)]
    Content(#[from] Error),
}

/// Plays in a window until the player quits. It can be called once, from the main thread.
///
/// # Errors
/// If the game cannot be started, or the adapter fails, or a recording cannot be written. With no
/// display, no file has been touched.
pub fn play(launch: Launch) -> Result<(), PlayError> {
    // With a display but without one of its libraries, winit panics, and names the library.
    let event_loop = std::panic::catch_unwind(|| EventLoop::new().ok());
    let event_loop = event_loop.ok().flatten().ok_or(PlayError::NoDisplay)?;
    let origin = if launch.pack.is_some() { "pack" } else { "" };
    let mut folders = Folders::usual(&format!("{origin} {}", launch.library.title()));
    let (kept, troubles) = folders.as_mut().map(Folders::load).unwrap_or_default();
    let title = launch.library.title().to_owned();
    let shell = Shell::new(launch.library, launch.start, kept, launch.record.is_some());
    let mut shell = shell.inspect_err(|_| troubles.iter().cloned().for_each(launch.report))?;
    troubles.into_iter().for_each(|error| shell.report(error));
    if folders.is_none() {
        shell.report(Error::new(
            "there is no home folder, so nothing will be saved",
            "name a folder in PLAYPEN_HOME",
        ));
    }
    let scribe = Scribe::new(folders, launch.record)?;
    let watcher = launch.pack.map(Watcher::new);
    let mut desktop = Desktop::new(
        shell,
        title,
        scribe,
        watcher,
        launch.report,
        launch.should_quit,
    );
    let ran = event_loop.run_app(&mut desktop);
    desktop.finish()?;
    ran.map_err(|error| PlayError::Window(error.to_string()))
}
