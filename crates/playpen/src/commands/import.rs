//! `playpen import`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use lockstep::Movie;
use miette::miette;

use crate::output::{Answer, file_of, print, save, tell};

/// Turns a BizHawk movie into a pad script
///
/// A movie has a row for each vertical blank since power-on with a real BIOS, so it needs a start
/// that suits a boot without one.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playpen import run.bk2 --skip 2400 --every 2 -o run.pad")]
pub struct Import {
    /// A .bk2 file, or the `Input Log.txt` from one
    movie: PathBuf,
    /// Leaves out this many vertical blanks at the start
    #[arg(long, value_name = "BLANKS", default_value_t = 0)]
    skip: usize,
    /// Takes one vertical blank in this many: 2 for a game of 30 frames a second
    #[arg(long, value_name = "N", default_value_t = NonZeroUsize::MIN)]
    every: NonZeroUsize,
    /// Writes the script here, not to stdout
    #[arg(short, long = "out", value_name = "FILE", value_parser = file_of("pad"))]
    output: Option<PathBuf>,
}

impl Import {
    pub fn run(self) -> miette::Result<Answer> {
        let movie = Movie::open(&self.movie)?;
        let script = movie.script(self.skip, self.every);
        if script.is_empty() {
            let (name, blanks) = (self.movie.display(), movie.blanks());
            return Err(miette!(
                help = "lower `--skip`",
                "{name} has only {blanks} vertical blanks"
            ));
        }
        movie
            .warnings()
            .iter()
            .for_each(|warning| tell(format_args!("warning: {warning}")));
        match &self.output {
            Some(path) => save(path, script.to_string().as_bytes())?,
            None => print(|out| write!(out, "{script}"))?,
        }
        Ok(Answer::Yes)
    }
}
