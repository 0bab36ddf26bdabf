//! `playpen serve`.

use std::io;

use miette::miette;
use playpen_compare::Engine;

use super::compare::paint;
use crate::output::Answer;
use crate::source::Source;

/// Speaks lockstep's line protocol on stdin and stdout, with Playpen's engine as the port
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  printf 'reset level=hub\\nstep 16 127 127 127 127 10\\nget x z state\\n' | playpen serve"
)]
pub struct Serve {
    #[command(flatten)]
    source: Source,
}

impl Serve {
    pub fn run(self) -> miette::Result<Answer> {
        let mut port = Engine::new(self.source.open()?).drawn_by(paint);
        match lockstep_port::serve(&mut port, io::stdin().lock(), io::stdout().lock()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(miette!(
                help = "send one request a line, as docs/lockstep-protocol.md describes",
                "cannot go on serving: {error}"
            )),
            _ => Ok(Answer::Yes),
        }
    }
}
