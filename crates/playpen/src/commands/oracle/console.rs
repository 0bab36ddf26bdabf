//! The options that say how the console is put together, and what state it starts in.

use std::path::{Path, PathBuf};

use miette::{WrapErr, miette};
use psx_oracle::{Config, Controller, Cpu, Image, Oracle, Overclock, Snapshot, Video};
use psx_pad::ConsoleScript;

#[derive(Clone, Copy, clap::ValueEnum)]
enum CpuChoice {
    /// Recompiles, and skips idle loops.
    Jit,
    /// The reference: slower, with the same results.
    Interpreter,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum VideoChoice {
    Ntsc,
    Pal,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ControllerChoice {
    None,
    Digital,
    /// It starts in digital mode, as on a console.
    Dualshock,
    /// A DualShock whose Analog button has been pressed.
    Analog,
}

impl From<ControllerChoice> for Controller {
    fn from(choice: ControllerChoice) -> Self {
        match choice {
            ControllerChoice::None => Self::None,
            ControllerChoice::Digital => Self::Digital,
            ControllerChoice::Dualshock => Self::DualShock,
            ControllerChoice::Analog => Self::Analog,
        }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "The console")]
pub struct Console {
    /// Starts from a snapshot; the frames and the pad script count from there.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["overclock", "video"])]
    pub load_state: Option<PathBuf>,
    /// What runs the code.
    #[arg(long, value_enum, default_value = "jit", ignore_case = true)]
    cpu: CpuChoice,
    /// Skips drawing. It is an error if the program reads back what was not drawn.
    #[arg(long, conflicts_with_all = ["screenshot", "vram"])]
    no_draw: bool,
    /// Draws on a second thread. It changes no result, and speeds up a program that draws much.
    #[arg(long, conflicts_with = "no_draw")]
    second_thread: bool,
    /// Runs the CPU and drawing this many times as fast as a console: 2 or 0.75, say.
    #[arg(long, value_name = "TIMES")]
    overclock: Option<Overclock>,
    /// By default PAL for a European disc, and NTSC for anything else.
    #[arg(long, value_enum, ignore_case = true)]
    video: Option<VideoChoice>,
    /// What is in the first port. By default a digital pad, or a DualShock if the script needs one.
    #[arg(long, value_enum, value_name = "KIND", ignore_case = true)]
    controller: Option<ControllerChoice>,
    /// What is in the second port. By default nothing, or what the script's `p2.` names need.
    #[arg(long, value_enum, value_name = "KIND", ignore_case = true)]
    controller2: Option<ControllerChoice>,
}

impl Console {
    pub fn boot(&self, image: &Image, script: &ConsoleScript) -> miette::Result<Oracle> {
        let mut config = Config::default();
        config.cpu = match self.cpu {
            CpuChoice::Jit => Cpu::Jit,
            CpuChoice::Interpreter => Cpu::Interpreter,
        };
        config.draw = !self.no_draw;
        config.second_thread = self.second_thread;
        config.overclock = self.overclock.unwrap_or(config.overclock);
        config.video = self.video.map(|video| match video {
            VideoChoice::Ntsc => Video::Ntsc,
            VideoChoice::Pal => Video::Pal,
        });
        let mut psx = Oracle::power_on(image, &config);
        if let Some(path) = &self.load_state {
            let bytes = read(path, Snapshot::MAX_BYTES as usize)?;
            let restored = Snapshot::from_bytes(&bytes).and_then(|snapshot| psx.restore(&snapshot));
            restored.wrap_err_with(|| format!("cannot start from {}", path.display()))?;
        }
        psx.plug_for(script);
        for (port, choice) in [self.controller, self.controller2].into_iter().enumerate() {
            if let Some(controller) = choice.map(Controller::from)
                && controller != psx.controller(port)
            {
                psx.plug(port, controller);
            }
        }
        Ok(psx)
    }
}

/// A file's bytes, of which there may be `limit`.
pub fn read(path: &Path, limit: usize) -> miette::Result<Vec<u8>> {
    let name = path.display();
    let bytes = psx_files::read(path, limit).map_err(|error| {
        miette!(
            help = "check the file's name",
            "cannot read {name}: {error}"
        )
    })?;
    if bytes.len() > limit {
        return Err(miette!(
            help = "check that it is the right file",
            "{name} is over the limit of {} MB",
            limit >> 20
        ));
    }
    Ok(bytes)
}
