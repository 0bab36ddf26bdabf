//! What stands on the port's side.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use lockstep::{Original, Plan, Replica};
use lockstep_port::{Picture, Port, Process};
use miette::miette;
use playpen_content::Library;
use playpen_port::Engine;
use playpen_render::{Canvas, Darkroom, Scene, Size};
use playpen_sim::{Game, Level};

/// Makes ports, one for each scenario or thread.
pub enum Ports {
    Ours(Arc<dyn Library>),
    Program {
        words: Vec<String>,
        timeout: Duration,
    },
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
            Self::Ours(library) => Box::new(engine(Arc::clone(library))),
            Self::Program { words, timeout } => {
                let mut command = Command::new(&words[0]);
                command.args(&words[1..]);
                Box::new(Process::start(command, *timeout)?)
            }
            Self::Second(original) if draws => Box::new(Replica::new(original, plan)?.drawing()),
            Self::Second(original) => Box::new(Replica::new(original, plan)?),
        })
    }

    pub fn second_original(&self) -> Option<&Original> {
        match self {
            Self::Second(original) => Some(original),
            _ => None,
        }
    }
}

/// Our own port.
pub fn engine(library: Arc<dyn Library>) -> Engine {
    Engine::new(library).drawn_by(paint)
}

fn paint(level: &Arc<Level>, game: &Game) -> Result<Picture, String> {
    let (size, scene) = (Size::new(640, 480), Scene::of(level, game));
    let drawn =
        Darkroom::new().and_then(|mut it| it.picture(level, &scene, &Canvas::new(size), size));
    let rgb = drawn.map_err(|error| error.to_string())?.pixels().concat();
    Ok(Picture {
        width: size.width(),
        height: size.height(),
        rgb,
    })
}
