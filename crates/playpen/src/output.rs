//! How every command delivers its result: stdout, files and the exit status.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use miette::{Diagnostic, miette};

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

/// Stdout could not be written.
#[derive(Debug, thiserror::Error, Diagnostic)]
#[error("cannot write the result to stdout")]
#[diagnostic(help("if stdout goes to a file, check that its disk has room"))]
pub struct StdoutError(#[source] io::Error);

/// Runs `write` on a buffered stdout and flushes it. Unlike `println!` it never panics.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> miette::Result<()> {
    let mut stdout = io::BufWriter::new(io::stdout().lock());
    write(&mut stdout)
        .and_then(|()| stdout.flush())
        .map_err(|error| StdoutError(error).into())
}

/// Writes a user's file whole or not at all.
pub fn save(path: &Path, bytes: &[u8]) -> miette::Result<()> {
    psx_files::write(path, bytes).map_err(|error| {
        miette!(
            help = "check that the folder exists, may be written to and has room",
            "cannot write {}: {error}",
            path.display()
        )
    })
}

/// Reports an error, and gives the exit status: 0 for yes, 1 for no, 2 for bad input.
pub fn finish(result: miette::Result<Answer>) -> ExitCode {
    match result {
        Ok(Answer::Yes) => ExitCode::SUCCESS,
        Ok(Answer::No) => ExitCode::from(1),
        // The reader has all that it wants, as in `playpen trace run.toml | head`.
        Err(report) if is_closed_pipe(&report) => ExitCode::SUCCESS,
        Err(report) => {
            // With stderr closed too there is nobody left to tell.
            let _ = writeln!(io::stderr(), "{report:?}");
            ExitCode::from(2)
        }
    }
}

fn is_closed_pipe(report: &miette::Report) -> bool {
    report
        .downcast_ref::<StdoutError>()
        .is_some_and(|error| error.0.kind() == io::ErrorKind::BrokenPipe)
}
