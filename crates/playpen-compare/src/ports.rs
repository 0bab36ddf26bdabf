//! What stands on the port's side.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use lockstep::{Original, Replica};
use lockstep_port::{Frame, Launch, Parameter, Port, Value};
use miette::miette;
use playpen_content::Library;
use psx_files::shell;

use crate::{Case, Engine, Painter};

/// Makes ports, one for each scenario or thread.
pub enum Ports {
    /// Playpen's engine, with the levels that it plays and what draws it.
    Ours(Arc<dyn Library>, Painter),
    /// A program that speaks the line protocol.
    Program {
        /// The command as it was given.
        line: String,
        /// The program and its arguments.
        words: Vec<String>,
        /// How it is run.
        launch: Launch,
    },
    /// A second build of the original, and its image.
    Second(PathBuf, Box<Original>),
}

impl Ports {
    /// A program, from a command line that is split as a shell would, with nothing expanded.
    pub fn program(line: &str, launch: Launch) -> miette::Result<Self> {
        // A path by itself may hold spaces, and on Windows a backslash escapes nothing.
        let words = if Path::new(line).is_file() {
            Some(vec![line.to_owned()])
        } else if cfg!(windows) {
            shlex::split(&line.replace('\\', "\\\\"))
        } else {
            shlex::split(line)
        };
        match words.filter(|words| !words.is_empty()) {
            Some(words) => Ok(Self::Program {
                line: line.to_owned(),
                words,
                launch,
            }),
            None => Err(miette!(
                help = "give a program and its arguments, with every quote closed: --port './port --quiet'",
                "`{line}` is not a command"
            )),
        }
    }

    /// A new port. `draws` says that it will be asked for a picture.
    pub fn open<'p>(&'p self, case: &'p Case, draws: bool) -> lockstep::Result<Box<dyn Port + 'p>> {
        let plan = &case.plan;
        Ok(match self {
            Self::Ours(..) if !case.is_ours() => Box::new(NoPort),
            Self::Ours(library, painter) => {
                Box::new(Engine::new(Arc::clone(library)).drawn_by(*painter))
            }
            Self::Program { words, launch, .. } => {
                let mut command = Command::new(&words[0]);
                command.args(&words[1..]);
                Box::new(launch.start(command)?)
            }
            Self::Second(_, original) if draws => Box::new(Replica::new(original, plan)?.drawing()),
            Self::Second(_, original) => Box::new(Replica::new(original, plan)?),
        })
    }

    /// The options that name this side, for a command that repeats a comparison.
    pub(crate) fn flags(&self) -> String {
        match self {
            Self::Ours(..) => String::new(),
            Self::Second(path, _) => format!("--port-image {}", shell::path(path)),
            Self::Program { line, launch, .. } => {
                let joint = if line.starts_with('-') { '=' } else { ' ' };
                let mut flags = format!("--port{joint}{}", shell::word(line));
                if launch.timeout != Launch::TIMEOUT {
                    flags += &format!(" --timeout {}", launch.timeout.as_secs_f64());
                }
                flags
            }
        }
    }

    pub(crate) fn second_original(&self) -> Option<&Original> {
        match self {
            Self::Second(_, original) => Some(original),
            _ => None,
        }
    }
}

/// Stands for the port of another game when none is named. It fails at its first request, so that
/// the wrong image or a stale recording is reported first.
struct NoPort;

impl NoPort {
    fn error() -> lockstep_port::Error {
        lockstep_port::Error::Lost {
            cause: "there is no port, since this is no scenario of Playpen's own engine".into(),
            remedy: "name one with `--port COMMAND` or `--port-image IMAGE`".into(),
        }
    }
}

impl Port for NoPort {
    fn reset(&mut self, _: &[Parameter]) -> lockstep_port::Result<()> {
        Err(Self::error())
    }

    fn step(&mut self, _: Frame) -> lockstep_port::Result<()> {
        Err(Self::error())
    }

    fn get(&mut self, _: &[String]) -> lockstep_port::Result<Vec<Value>> {
        Err(Self::error())
    }
}
