//! `playpen oracle run`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use miette::{Report, miette};
use psx_disc::MemoryCard;
use psx_files::{FileKind, Files};
use psx_oracle::{Error, Image, Oracle, Snapshot, Stop, Watch, gdb};
use psx_pad::ConsoleScript;

use super::console::Console;
use super::recorder::{Card, Recorder};
use super::{Program, address};
use crate::interrupt;
use crate::output::{Answer, file_of, is_unheard, print, save, tell};

const MAX_SCRIPT_BYTES: usize = 64 << 20;
/// About what the 4 GB of a WAV file hold.
const MAX_WAV_BLANKS: u64 = 1_200_000;
/// RAM has no header. It is known by its size, and by the `jr t0` through which the kernel is called.
const RAM: FileKind = FileKind::new("a dump of RAM", |path, head| {
    let vector = head.get(0xa0..0xb0).unwrap_or_default();
    let calls_kernel = vector
        .chunks(4)
        .any(|word| word == 0x0100_0008_u32.to_le_bytes());
    calls_kernel && path.metadata().is_ok_and(|file| file.len() == 2 << 20)
});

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
    /// Writes the 2 MiB of RAM as they are at the end.
    #[arg(long, value_name = "FILE", value_parser = file_of("bin"))]
    ram: Option<PathBuf>,
    /// Writes the sound.
    #[arg(long, value_name = "FILE.wav", value_parser = file_of("wav"))]
    wav: Option<PathBuf>,
    /// The memory card in the first slot. It is made if missing, and saved if it changes.
    #[arg(long, value_name = "FILE")]
    card: Option<PathBuf>,
    /// The memory card in the second slot.
    #[arg(long, value_name = "FILE")]
    card2: Option<PathBuf>,
    /// Writes a snapshot at the end. It belongs to this build and this image.
    #[arg(long, value_name = "FILE")]
    save_state: Option<PathBuf>,
    /// Lists on stderr each write to these bytes, 4 unless a size is given, and the code that made it.
    #[arg(long, value_name = "ADDRESS[:SIZE]")]
    watch: Vec<String>,
    /// Lists each call of this function, an address or a symbol, on stderr.
    #[arg(long, value_name = "ADDRESS")]
    log_calls: Vec<String>,
    /// Lists each call of the kernel on stderr.
    #[arg(long)]
    log_kernel: bool,
    /// Waits at the start for gdb on this port of 127.0.0.1; 0 takes any free port.
    #[arg(long, value_name = "PORT")]
    gdb: Option<u16>,
    /// Prints one object: the text, blanks, cycles, state hash, exit code, crash, notes and stall.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    console: Console,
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
        let image = self.program.open()?;
        self.check_files(&image)?;
        let mut psx = self.console.boot(&image, &script)?;
        psx.check_script(&script)?;
        self.listen(&mut psx)?;
        let mut cards = Vec::new();
        for (slot, path) in [&self.card, &self.card2].into_iter().enumerate() {
            cards.extend(
                path.as_ref()
                    .map(|path| Card::insert(&mut psx, slot, path))
                    .transpose()?,
            );
        }
        let mut recorder =
            Recorder::new(&mut psx, self.frames, cards, self.wav.as_deref(), self.json)?;
        let outcome = self.play(&mut psx, &script, &mut recorder);

        // The cards first: they are the one thing here that another run cannot make again. One file
        // that cannot be written does not cost the others.
        let mut saved: Vec<_> = recorder
            .cards
            .iter_mut()
            .map(|card| card.store(&psx))
            .collect();
        let outcome = outcome.and_then(|crash| self.check_drawing(&psx).map(|()| crash));
        let is_whole = outcome.is_ok() && !interrupt::is_pending();
        // What a run that was cut short has made never takes the place of a file that is there.
        let keeps = |path: &Path| {
            let keeps = is_whole || !path.is_file();
            if !keeps {
                tell(format_args!("{} is left as it was", path.display()));
            }
            keeps
        };
        saved.push(recorder.finish(keeps));
        let pictures_are_right = !psx.has_undrawn_pixels();
        let mut write = |path: &Option<PathBuf>, bytes: &dyn Fn() -> Vec<u8>| {
            saved.extend(
                path.iter()
                    .filter(|path| keeps(path))
                    .map(|path| save(path, &bytes())),
            );
        };
        if !psx.skipped_drawing_was_read() {
            write(&self.save_state, &|| psx.snapshot().to_bytes());
            write(&self.ram, &|| psx.ram().to_vec());
        }
        if pictures_are_right {
            write(&self.screenshot, &|| psx.screenshot().to_png());
            write(&self.vram, &|| psx.vram_picture().to_png());
        }
        let answer = self.conclude(&psx, outcome);
        saved.into_iter().collect::<miette::Result<()>>()?;
        answer
    }

    fn check_files(&self, image: &Image) -> miette::Result<()> {
        let mut files = Files::default();
        files.reads(self.program.files(image)).reads(&self.pad);
        // A snapshot may be brought up to date in its own file.
        if self.console.load_state != self.save_state {
            files.reads(&self.console.load_state);
        }
        files
            .writes(self.card.iter().chain(&self.card2), MemoryCard::KIND)
            .writes(self.screenshot.iter().chain(&self.vram), FileKind::PNG)
            .writes(&self.wav, FileKind::WAV)
            .writes(&self.ram, RAM)
            .writes(&self.save_state, Snapshot::KIND);
        Ok(files.check()?)
    }

    /// Sets the logs and the watchpoints.
    fn listen(&self, psx: &mut Oracle) -> miette::Result<()> {
        for function in &self.log_calls {
            psx.log_calls(address(psx, function)?)?;
        }
        if self.log_kernel {
            psx.log_kernel_calls()?;
        }
        for text in &self.watch {
            let sized = text
                .rsplit_once(':')
                .and_then(|(place, size)| Some((place, size.parse().ok()?)));
            let (place, size) = sized.filter(|&(_, size)| size > 0).unwrap_or((text, 4));
            psx.watch(address(psx, place)?, size, Watch::Writes)?;
        }
        Ok(())
    }

    /// Runs to the last blank, or to a crash, which it returns. An interrupt ends it early, and so
    /// does a closed stdout unless there are files to write.
    fn play(
        &self,
        psx: &mut Oracle,
        script: &ConsoleScript,
        recorder: &mut Recorder,
    ) -> miette::Result<Option<Error>> {
        let files = [
            &self.card,
            &self.card2,
            &self.save_state,
            &self.screenshot,
            &self.vram,
            &self.ram,
            &self.wav,
        ];
        let has_files = files.iter().any(|file| file.is_some());
        if has_files {
            interrupt::defer();
        }
        if script.len() as u64 > self.frames {
            tell(format_args!(
                "only {} of the pad script's {} frames will be played",
                self.frames,
                script.len()
            ));
        }
        if self.json {
            print(|out| out.write_all(b"{\"text\":\""))?;
        }
        let debugger = self.gdb.map(gdb::Listener::bind).transpose()?;
        let debugger = debugger.map(|listener| listener.cancelled_by(interrupt::is_pending));
        if let Some(listener) = &debugger {
            tell(format_args!("waiting for: {}", listener.command()));
        }
        let end = psx.blanks().saturating_add(self.frames);
        let mut recorded = Ok(());
        let mut played = psx.play(script, self.frames, debugger.as_ref(), |psx, stop| {
            recorded = recorder.observe(psx, stop);
            if recorded.is_err() || interrupt::is_pending() || (is_unheard() && !has_files) {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        if played.is_ok() && !recorder.cards.is_empty() {
            played = psx.finish_saving(end);
        }
        if interrupt::is_pending() {
            tell(format_args!("interrupted at blank {}", psx.blanks()));
        }
        recorded?;
        recorder.observe(psx, &Stop::Done)?;
        match played {
            Err(crash @ Error::Fault(_)) => Ok(Some(crash)),
            other => Ok(other.map(|()| None)?),
        }
    }

    /// Skipped drawing may not change a result, in this run or in one that starts from its snapshot.
    fn check_drawing(&self, psx: &Oracle) -> miette::Result<()> {
        let wants_picture = self.screenshot.is_some() || self.vram.is_some();
        let cause = if psx.skipped_drawing_was_read() {
            "the program read back pixels that --no-draw left undrawn"
        } else if wants_picture && psx.has_undrawn_pixels() {
            "video memory still lacks what --no-draw left undrawn before the snapshot"
        } else {
            return Ok(());
        };
        Err(miette!(
            help = "run it from the start without --no-draw",
            "{cause}"
        ))
    }

    fn conclude(
        &self,
        psx: &Oracle,
        outcome: miette::Result<Option<Error>>,
    ) -> miette::Result<Answer> {
        psx.notes().iter().for_each(tell);
        let crash = outcome.as_ref().ok().and_then(Option::as_ref);
        let stall = if matches!(outcome, Ok(None)) && self.gdb.is_none() {
            psx.stall()
        } else {
            None
        };
        if !self.json {
            stall.iter().for_each(tell);
        }
        if let Some(crash) = crash {
            tell(format_args!("{:?}", Report::new(crash.clone())));
        }
        let failure = psx.exit_code().filter(|&code| code != 0);
        if let Some(code) = failure {
            tell(format_args!("the program exited with status {code}"));
        }
        if self.json {
            let rest = serde_json::json!({
                "blanks": psx.blanks(),
                "cycles": psx.cycles().0,
                "state_hash": format!("{:016x}", psx.state_hash()),
                "exit_code": psx.exit_code(),
                "crash": crash.map(Error::to_string),
                "notes": psx.notes(),
                "stall": stall.map(|stall| stall.to_string()),
                "error": outcome.as_ref().err().map(Report::to_string),
            });
            // The object was opened for the text, which has been printed as it came.
            print(|out| writeln!(out, "\",{}", &rest.to_string()[1..]))?;
        }
        Ok((outcome?.is_none() && failure.is_none()).into())
    }
}

fn read_script(path: &Path) -> miette::Result<ConsoleScript> {
    Ok(psx_files::Origin::open(path, MAX_SCRIPT_BYTES)?.parse()?)
}
