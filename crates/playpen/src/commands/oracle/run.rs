//! `playpen oracle run`.

use std::fs::File;
use std::io::Read;
use std::num::NonZeroU8;
use std::path::{Path, PathBuf};

use miette::{NamedSource, Report, WrapErr, miette};
use psx_disc::MemoryCard;
use psx_oracle::{Config, Controller, Cpu, Error, Oracle, Snapshot, Video};
use psx_pad::{Script, ScriptError};

use super::driver::Driver;
use super::{Program, address};
use crate::interrupt;
use crate::output::{Answer, check, file_of, print, save, tell};

const MAX_SCRIPT_BYTES: u64 = 64 << 20;
/// The longest line of a pad script that an error shows.
const MAX_SHOWN_BYTES: usize = 500;
/// The sound is kept in memory, and this is about an hour and 600 MB of it.
const MAX_WAV_BLANKS: u64 = 200_000;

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
    Dualshock,
}

#[derive(clap::Args)]
pub struct Run {
    #[command(flatten)]
    program: Program,
    /// How many vertical blanks to run for.
    #[arg(long, value_name = "N", value_parser = super::blanks())]
    frames: u64,
    /// A pad script, whose frames are vertical blanks. After its end nothing is held.
    #[arg(long, value_name = "FILE")]
    pad: Option<PathBuf>,
    /// Writes the last picture on the screen.
    #[arg(long, value_name = "FILE.png", value_parser = file_of("png"))]
    screenshot: Option<PathBuf>,
    /// Writes all of video memory as a picture.
    #[arg(long, value_name = "FILE.png", value_parser = file_of("png"))]
    vram: Option<PathBuf>,
    /// Writes the sound.
    #[arg(long, value_name = "FILE.wav", value_parser = file_of("wav"))]
    wav: Option<PathBuf>,
    /// The memory card in the first slot. It is made if missing, and saved if it changes.
    #[arg(long, value_name = "FILE")]
    card: Option<PathBuf>,
    /// Writes a snapshot at the end. It belongs to this build and this image.
    #[arg(long, value_name = "FILE")]
    save_state: Option<PathBuf>,
    /// Starts from a snapshot; the frames and the pad script count from there.
    #[arg(long, value_name = "FILE", conflicts_with_all = ["overclock", "video"])]
    load_state: Option<PathBuf>,
    /// What runs the code.
    #[arg(long, value_enum, default_value = "jit", ignore_case = true)]
    cpu: CpuChoice,
    /// Skips drawing, and says so if the program could have noticed.
    #[arg(long, conflicts_with_all = ["screenshot", "vram"])]
    no_draw: bool,
    /// Draws on a second thread. It changes no result, and speeds up a program that draws much.
    #[arg(long, conflicts_with = "no_draw")]
    second_thread: bool,
    /// Runs the CPU and drawing this many times faster than a console.
    #[arg(long, value_name = "TIMES")]
    overclock: Option<NonZeroU8>,
    /// By default PAL for a European disc, and NTSC for anything else.
    #[arg(long, value_enum, ignore_case = true)]
    video: Option<VideoChoice>,
    /// What is in the first port. By default a digital pad, or a DualShock if the script moves a stick.
    #[arg(long, value_enum, ignore_case = true)]
    controller: Option<ControllerChoice>,
    /// Lists each call of this function, an address or a symbol, on stderr.
    #[arg(long, value_name = "ADDRESS")]
    log_calls: Vec<String>,
    /// Lists each call of the kernel on stderr.
    #[arg(long)]
    log_kernel: bool,
    /// Waits at the start for gdb on this port of 127.0.0.1; 0 takes any free port.
    #[arg(long, value_name = "PORT")]
    gdb: Option<u16>,
    /// Prints one object at the end: the text, blanks, cycles, state hash and exit code.
    #[arg(long)]
    json: bool,
}

impl Run {
    pub fn run(self) -> miette::Result<Answer> {
        if self.wav.is_some() && self.frames > MAX_WAV_BLANKS {
            return Err(miette!(
                help = "record it in parts, with --save-state and --load-state",
                "--wav takes {MAX_WAV_BLANKS} frames at most"
            ));
        }
        let script = self
            .pad
            .as_deref()
            .map(read_script)
            .transpose()?
            .unwrap_or_default();
        let card = self
            .card
            .as_ref()
            .map(MemoryCard::open_or_formatted)
            .transpose()?;
        let files = [&self.save_state, &self.screenshot, &self.vram, &self.wav];
        let files: Vec<_> = files.into_iter().flatten().collect();
        check(
            files
                .iter()
                .copied()
                .chain(self.card.iter().filter(|it| !it.exists())),
        )?;
        (self.save_state.as_deref()).map_or(Ok(()), check_is_spare)?;
        let mut psx = self.boot(&script, card.as_ref())?;
        let mut driver = Driver::new(&psx, &script, self.frames, self.json);
        let outcome = driver.drive(&mut psx, self.gdb, card.is_some() || !files.is_empty());
        if interrupt::is_pending() {
            tell(format_args!("interrupted at blank {}", psx.blanks()));
        }

        // The card first: it is the one thing here that another run cannot make again.
        let card_saved = match (&self.card, psx.card(0)) {
            (Some(path), Some(now)) if Some(now) != card.as_ref() || !path.exists() => {
                now.save(path)
            }
            _ => Ok(()),
        };
        let others_saved = self.write_files(&psx, &driver.sound, outcome.is_ok());
        card_saved?;
        others_saved?;
        let crash = outcome?;
        self.conclude(&psx, driver.text, crash.as_ref())?;
        Ok(crash.is_none().into())
    }

    fn boot(&self, script: &Script, card: Option<&MemoryCard>) -> miette::Result<Oracle> {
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
        let chosen = self.controller.map(|controller| match controller {
            ControllerChoice::None => Controller::None,
            ControllerChoice::Digital => Controller::Digital,
            ControllerChoice::Dualshock => Controller::DualShock,
        });
        if script.runs().iter().any(|run| run.frame.pad.is_analog()) {
            config.controllers[0] = Controller::DualShock;
        }
        let mut psx = Oracle::boot_with(&self.program.open()?, &config);
        if let Some(path) = &self.load_state {
            let bytes = read(path, Snapshot::MAX_BYTES)?;
            let restored = Snapshot::from_bytes(&bytes).and_then(|snapshot| psx.restore(&snapshot));
            restored.wrap_err_with(|| format!("cannot start from {}", path.display()))?;
        }
        if let Some(controller) = chosen {
            psx.plug(0, controller);
        }
        // The file wins over a snapshot's card, which would otherwise undo later saves.
        if card.is_some() && card != psx.card(0) {
            psx.insert_card(0, card.cloned());
        }
        psx.record_sound(self.wav.is_some());
        for function in &self.log_calls {
            psx.log_calls(address(&psx, function)?)?;
        }
        if self.log_kernel {
            psx.log_kernel_calls()?;
        }
        Ok(psx)
    }

    /// What a run that was cut short has made never takes the place of a file that is there.
    fn write_files(&self, psx: &Oracle, sound: &[[i16; 2]], ran: bool) -> miette::Result<()> {
        let is_whole = ran && !interrupt::is_pending();
        let write = |path: &Option<PathBuf>, bytes: &dyn Fn() -> Vec<u8>| match path {
            Some(path) if !is_whole && path.is_file() => {
                tell(format_args!("{} is left as it was", path.display()));
                Ok(())
            }
            Some(path) => save(path, &bytes()),
            None => Ok(()),
        };
        // One file that cannot be written does not cost the others.
        let saved = [
            write(&self.save_state, &|| psx.snapshot().to_bytes()),
            write(&self.screenshot, &|| psx.screenshot().to_png()),
            write(&self.vram, &|| psx.vram_picture().to_png()),
            write(&self.wav, &|| psx_media::wav::stereo(sound, 44_100)),
        ];
        saved.into_iter().collect()
    }

    fn conclude(
        &self,
        psx: &Oracle,
        text: Option<String>,
        crash: Option<&Error>,
    ) -> miette::Result<()> {
        psx.notes().iter().for_each(tell);
        if psx.skipped_drawing_was_read() {
            tell(
                "the program read back pixels that --no-draw left undrawn, so it may have run differently",
            );
        }
        if let Some(crash) = crash {
            tell(format_args!("{:?}", Report::new(crash.clone())));
        }
        let Some(text) = text else {
            return Ok(());
        };
        let summary = serde_json::json!({
            "text": text,
            "blanks": psx.blanks(),
            "cycles": psx.cycles().0,
            "state_hash": format!("{:016x}", psx.state_hash()),
            "exit_code": psx.exit_code(),
            "crash": crash.map(Error::to_string),
        });
        print(|out| writeln!(out, "{summary}"))
    }
}

fn read(path: &Path, limit: u64) -> miette::Result<Vec<u8>> {
    let bytes = psx_files::read(path, limit as usize).map_err(|error| {
        miette!(
            help = "check the file's name",
            "cannot read {}: {error}",
            path.display()
        )
    })?;
    match bytes.len() as u64 <= limit {
        true => Ok(bytes),
        false => Err(miette!(
            help = "check that it is the right file",
            "{} is over the limit of {} MB",
            path.display(),
            limit >> 20
        )),
    }
}

/// A snapshot's name can have any extension, so only its content shows that a file may be replaced.
fn check_is_spare(path: &Path) -> miette::Result<()> {
    let mut start = Vec::new();
    if path.is_file() {
        // One that cannot be read is refused when it comes to be written.
        let _ = File::open(path).and_then(|file| file.take(32).read_to_end(&mut start));
    }
    if start.is_empty() || Snapshot::is_start_of_one(&start) {
        return Ok(());
    }
    Err(miette!(
        help = "choose another name, or move it away",
        "{} is no snapshot, and will not be written over",
        path.display()
    ))
}

fn read_script(path: &Path) -> miette::Result<Script> {
    let text = psx_files::decode(&read(path, MAX_SCRIPT_BYTES)?);
    text.parse().map_err(|error: ScriptError| {
        let (name, mut near) = (
            path.display().to_string(),
            text.lines().skip(error.line.saturating_sub(2)).take(3),
        );
        // The lines round the fault are shown whole, or not at all.
        match near.all(|line| line.len() <= MAX_SHOWN_BYTES) {
            true => Report::new(error).with_source_code(NamedSource::new(name, text.clone())),
            false => miette!(help = error.remedy.clone(), "{name}: {error}"),
        }
    })
}
