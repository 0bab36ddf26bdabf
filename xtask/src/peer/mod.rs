//! Another emulator, as a libretro core, to compare pictures and speed with.

mod libretro;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use cpu_time::ProcessTime;
use miette::{IntoDiagnostic, Result, bail, miette};
use psx_disc::MemoryCard;
use psx_oracle::Picture;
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

/// Ends the process if the core spends too long on one blank. Each blank is to be sent here.
fn watchdog() -> Sender<()> {
    const PATIENCE: Duration = Duration::from_secs(5);
    let (sender, blanks) = mpsc::channel();
    std::thread::spawn(move || {
        let mut last = ProcessTime::now();
        loop {
            std::thread::sleep(Duration::from_millis(250));
            if blanks.try_iter().count() > 0 {
                last = ProcessTime::now();
            } else if last.elapsed() > PATIENCE {
                eprintln!(
                    "the core has hung: no vertical blank in {PATIENCE:?} of CPU time; try other options"
                );
                std::process::exit(1);
            }
        }
    });
    sender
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
            for (to, from) in core.card()?.iter_mut().zip(card.as_bytes()) {
                *to = *from;
            }
        }

        let mut pads = script.frames().map(|frame| frame.pad.buttons);
        let watchdog = watchdog();
        let start = ProcessTime::now();
        for _ in 0..self.frames {
            // A core may give no picture when nothing has changed, so every one is taken.
            core.run_blank(pads.next().unwrap_or_default(), self.screenshot.is_some());
            watchdog.send(()).into_diagnostic()?;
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

/// A core to run programs in, each in a process of its own: a core can crash, and cannot be reset.
#[derive(Clone, Debug, clap::Args)]
pub struct Peer {
    /// A libretro core to compare with, such as pcsx_rearmed_libretro.so
    #[arg(long = "peer", value_name = "CORE", required = false)]
    core: PathBuf,
    /// Sets one of that core's options
    #[arg(long = "peer-option", value_name = "KEY=VALUE", requires = "core")]
    options: Vec<String>,
}

impl Peer {
    /// The picture after so many vertical blanks.
    pub fn picture(&self, image: &Path, blanks: usize, pad: &Script) -> Result<Picture> {
        let folder = files::scratch()?;
        let script = folder.path().join("pad.txt");
        let screenshot = folder.path().join("last.png");
        files::save(&script, pad.to_string().as_bytes())?;
        let files = [("--pad", &*script), ("--screenshot", &*screenshot)];
        self.run(image, blanks, &files)?;
        picture::load(&screenshot)
    }

    /// The CPU time that so many vertical blanks take, without the loading.
    pub fn time(&self, image: &Path, blanks: usize) -> Result<Duration> {
        let messages = self.run(image, blanks, &[])?;
        let seconds = messages
            .lines()
            .rev()
            .find_map(|line| line.strip_prefix(TIME_LABEL)?.parse().ok());
        seconds
            .map(Duration::from_secs_f64)
            .ok_or_else(|| miette!("the peer's run gave no time"))
    }

    fn run(&self, image: &Path, blanks: usize, files: &[(&str, &Path)]) -> Result<String> {
        let output = std::process::Command::new(std::env::current_exe().into_diagnostic()?)
            .arg("peer")
            .args([&self.core, image])
            .arg(format!("--frames={blanks}"))
            .args(self.options.iter().flat_map(|option| ["--option", option]))
            .args(files.iter().flat_map(|&(flag, path)| [flag.as_ref(), path]))
            .stdout(Stdio::null())
            .output()
            .into_diagnostic()?;
        let messages = String::from_utf8_lossy(&output.stderr).into_owned();
        if !output.status.success() {
            let last: Vec<&str> = messages.lines().rev().take(4).collect();
            let help = last.into_iter().rev().collect::<Vec<_>>().join("\n");
            let image = image.display();
            bail!(
                help = help,
                "the peer ended with {} on {image}",
                output.status
            );
        }
        Ok(messages)
    }
}
