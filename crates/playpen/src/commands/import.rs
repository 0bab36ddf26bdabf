//! `playpen import`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use lockstep::Movie;
use miette::miette;
use psx_files::{FileKind, Files};
use psx_pad::Script;

use crate::output::{Answer, file_of, print, save, tell};

const PAD_SCRIPT: FileKind = FileKind::new("a pad script", |_, head| {
    let text = psx_files::decode(head);
    // The last line may have been cut short.
    let whole_lines = text.rsplit_once('\n').map_or(&*text, |(lines, _)| lines);
    whole_lines
        .parse::<Script>()
        .is_ok_and(|script| !script.is_empty())
});

/// Turns a BizHawk movie into a pad script
///
/// A movie has a row for each vertical blank since power-on with a real BIOS, so it needs a start
/// that suits a boot without one. If the script lacks anything that the movie does, it is still
/// written, the loss is named, and the exit status is 1.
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
    /// Exits with 0 even if the script lacks something that the movie does
    #[arg(long)]
    allow_loss: bool,
    /// Writes the script here, not to stdout
    #[arg(short, long = "out", value_name = "FILE", value_parser = file_of("pad"))]
    output: Option<PathBuf>,
}

impl Import {
    pub fn run(self) -> miette::Result<Answer> {
        Files::default()
            .reads([&self.movie])
            .writes(&self.output, PAD_SCRIPT)
            .check()?;
        let movie = Movie::open(&self.movie)?;
        let script = movie.script(self.skip, self.every);
        if script.is_empty() {
            return Err(miette!(
                help = "lower `--skip`",
                "{} has only {} vertical blanks",
                self.movie.display(),
                movie.blanks()
            ));
        }
        match &self.output {
            Some(path) => save(path, script.to_string().as_bytes())?,
            None => print(|out| write!(out, "{script}"))?,
        }
        let losses = movie.losses(self.skip, self.every);
        for loss in &losses {
            tell(format_args!("left out: {loss}"));
        }
        let is_accepted = losses.is_empty() || self.allow_loss;
        if !is_accepted {
            tell("the script is not the whole movie; `--allow-loss` accepts that");
        }
        Ok(is_accepted.into())
    }
}
