//! How every command delivers its result: stdout, files and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use clap::builder::{PathBufValueParser, TypedValueParser};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use miette::miette;
use psx_files::Error;

/// Extensions that promise a format. A file is never written under another's.
const FORMATS: [&str; 29] = [
    "avif", "bin", "bk2", "bmp", "chd", "csv", "cue", "exe", "flac", "gif", "html", "iso", "jpeg",
    "jpg", "json", "mcd", "mcr", "md", "mp3", "ogg", "pdf", "png", "svg", "tiff", "toml", "wav",
    "webp", "xlsx", "zip",
];

static STDOUT_IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// What a command that ran to its end found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Success: exit status 0.
    Yes,
    /// A divergence, a level not won or a failed check: exit status 1.
    No,
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

/// Runs `write` on a buffered stdout and flushes it. Unlike `println!` it never panics.
///
/// A reader that has all it wants, as in `playpen compare | head -1`, is no error: the command still
/// writes its files, and its exit status is still its answer.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> miette::Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            STDOUT_IS_CLOSED.store(true, Relaxed);
            Ok(())
        }
        result => result.map_err(|error| {
            miette!(
                help = "if stdout goes to a file, check that its disk has room",
                "cannot write the result to stdout: {error}"
            )
        }),
    }
}

/// Whether what is printed has been found to go nowhere.
pub fn is_unheard() -> bool {
    STDOUT_IS_CLOSED.load(Relaxed)
}

/// Tells the user something that is not the command's result.
pub fn tell(message: impl Display) {
    // With stderr closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "{message}");
}

/// A bar on stderr, which is drawn only on a terminal and is cleared when it is dropped.
pub fn progress(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("templates are fixed text");
    ProgressBar::new(length)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear)
}

/// Reads a length of time.
pub fn seconds(text: &str, least: f64, most: f64) -> Result<Duration, String> {
    match text.trim().parse() {
        Ok(seconds) if (least..=most).contains(&seconds) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!("give a number of seconds from {least} to {most}")),
    }
}

/// Reads the name of a file that will be written in the format of `extension`.
pub fn file_of(extension: &'static str) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(move |path| {
        let given = path.extension().unwrap_or_default().to_string_lossy();
        let given = given.to_lowercase();
        match given != extension && FORMATS.contains(&given.as_str()) {
            true => Err(format!(
                "this is written as .{extension}, not .{given}; name it {}",
                path.with_extension(extension).display()
            )),
            false => Ok(path),
        }
    })
}

/// Writes a user's file whole or not at all.
pub fn save(path: &Path, bytes: &[u8]) -> miette::Result<()> {
    match psx_files::write(path, bytes) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::unwritable(path, &error).into())
        }
        _ => Ok(()),
    }
}

/// Makes a folder, and any above it, unless it is there.
pub fn make_folder(path: &Path) -> miette::Result<()> {
    std::fs::create_dir_all(path).map_err(|error| {
        miette!(
            help = "name a folder that exists or can be made",
            "cannot make {}: {error}",
            path.display()
        )
    })
}

/// Reports an error, and gives the exit status: 0 for yes, 1 for no, 2 for bad input.
pub fn finish(result: miette::Result<Answer>) -> ExitCode {
    match result {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        Err(report) => {
            tell(format_args!("{report:?}"));
            ExitCode::from(2)
        }
    }
}
