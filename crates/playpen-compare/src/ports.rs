//! What stands on the port's side.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use lockstep::{Original, Plan, Replica};
use lockstep_port::{Port, Process};
use miette::miette;
use playpen_content::Library;

use crate::{Engine, Painter};

/// Makes ports, one for each scenario or thread.
pub enum Ports {
    /// Playpen's engine, with the levels that it plays and what draws it.
    Ours(Arc<dyn Library>, Painter),
    /// A program that speaks the line protocol.
    Program {
        /// The program and its arguments.
        words: Vec<String>,
        /// How long it has for each reply.
        timeout: Duration,
    },
    /// A second build of the original.
    Second(Box<Original>),
}

impl Ports {
    /// A program, from a command line that is split as a shell would, with nothing expanded.
    pub fn program(line: &str, timeout: Duration) -> miette::Result<Self> {
        // A path by itself may hold spaces, and on Windows a backslash escapes nothing.
        let words = if Path::new(line).is_file() {
            Some(vec![line.to_owned()])
        } else if cfg!(windows) {
            shlex::split(&line.replace('\\', "\\\\"))
        } else {
            shlex::split(line)
        };
        match words.filter(|words| !words.is_empty()) {
            Some(words) => Ok(Self::Program { words, timeout }),
            None => Err(miette!(
                help = "give a program and its arguments, with every quote closed: --port './port --quiet'",
                "`{line}` is not a command"
            )),
        }
    }

    /// A new port. `draws` says that it will be asked for a picture.
    pub fn open<'p>(&'p self, plan: &'p Plan, draws: bool) -> lockstep::Result<Box<dyn Port + 'p>> {
        Ok(match self {
            Self::Ours(library, painter) => {
                Box::new(Engine::new(Arc::clone(library)).drawn_by(*painter))
            }
            Self::Program { words, timeout } => {
                let mut command = Command::new(&words[0]);
                command.args(&words[1..]);
                Box::new(Process::start(command, *timeout)?)
            }
            Self::Second(original) if draws => Box::new(Replica::new(original, plan)?.drawing()),
            Self::Second(original) => Box::new(Replica::new(original, plan)?),
        })
    }

    pub(crate) fn second_original(&self) -> Option<&Original> {
        match self {
            Self::Second(original) => Some(original),
            _ => None,
        }
    }
}
