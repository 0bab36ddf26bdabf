//! Another emulator, as a libretro core, to compare pictures and speed with.

mod libretro;

use std::io::Read;
use std::path::{Path, PathBuf};

use cpu_time::ProcessTime;
use miette::{Result, bail, miette};
use psx_disc::MemoryCard;
use psx_pad::Script;

use crate::{files, picture};
use libretro::Core;

/// How the message that gives a run's time begins.
const TIME_LABEL: &str = "CPU seconds: ";

/// Runs one program in a libretro core, with a digital pad
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  \
    cargo xtask peer pcsx_rearmed_libretro.so playpen.cue --frames 600 --screenshot peer.png")]
pub struct Command {
    /// The core: a shared library
    core: PathBuf,
    /// A PS-X EXE or a disc image
    image: PathBuf,
    /// Vertical blanks to run for
    #[arg(long, value_name = "N")]
    frames: usize,
    /// A pad script, a line's count being vertical blanks
    #[arg(long, value_name = "FILE")]
    pad: Option<PathBuf>,
    /// Writes the last picture
    #[arg(long, value_name = "FILE.png")]
    screenshot: Option<PathBuf>,
    /// The first memory card: read if it exists, and written at the end
    #[arg(long, value_name = "FILE")]
    card: Option<PathBuf>,
    /// Sets one of the core's options; the others keep their defaults
    #[arg(long = "option", value_name = "KEY=VALUE", value_parser = key_and_value)]
    options: Vec<(String, String)>,
}

fn key_and_value(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok((key.into(), value.into()))
}

/// A core tells an executable by its ending, so one with another is copied into `folder`.
fn as_cores_expect(image: &Path, folder: &Path) -> Result<PathBuf> {
    let mut start = Vec::new();
    let read = std::fs::File::open(image).and_then(|file| file.take(8).read_to_end(&mut start));
    read.map_err(|error| files::unreadable(image, error))?;
    if start != b"PS-X EXE" {
        return Ok(image.into());
    }
    let copy = folder.join("program.exe");
    files::save(&copy, &files::read(image)?)?;
    Ok(copy)
}

impl Command {
    pub fn run(self) -> Result<()> {
        let script: Script = match &self.pad {
            Some(path) => files::read_text(path)?.parse()?,
            None => Script::default(),
        };
        let folder = files::scratch()?;
        let image = as_cores_expect(&self.image, folder.path())?;
        let mut core = Core::load(&self.core, &image, folder.path(), &self.options)?;
        if let Some((key, _)) = self.options.iter().find(|(key, _)| !core.has_option(key)) {
            bail!(
                help = "see the core's manual for its options",
                "the core has no option {key}"
            );
        }
        if let Some(path) = &self.card {
            let card = MemoryCard::open_or_formatted(path)?;
            core.card()?
                .iter_mut()
                .zip(card.as_bytes())
                .for_each(|(to, from)| *to = *from);
        }

        let mut pads = script.frames().map(|frame| frame.pad.buttons);
        let start = ProcessTime::now();
        for _ in 0..self.frames {
            // A core may give no picture when nothing has changed, so every one is taken.
            core.run_blank(pads.next().unwrap_or_default(), self.screenshot.is_some());
        }
        eprintln!("\n{TIME_LABEL}{}", start.elapsed().as_secs_f64());

        if let Some(path) = &self.screenshot {
            let help = "run it for more frames";
            let last = core
                .picture()
                .ok_or_else(|| miette!(help = help, "the core gave no picture"))?;
            picture::save(path, &last)?;
        }
        match &self.card {
            Some(path) => files::save(path, core.card()?),
            None => Ok(()),
        }
    }
}
