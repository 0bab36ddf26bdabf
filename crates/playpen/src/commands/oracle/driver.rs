//! Running the console for `playpen oracle run`.

use std::net::{Ipv4Addr, TcpListener};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use miette::miette;
use psx_oracle::gdb::{self, Ending, Verdict};
use psx_oracle::{Error, Oracle};
use psx_pad::{Pad, Script};

use crate::interrupt;
use crate::output::{is_unheard, print, tell};

/// `--json` keeps the program's text until the end, up to about this much.
const MAX_JSON_TEXT_BYTES: usize = 16 << 20;
/// A run that is over sooner shows no progress.
const QUIET: Duration = Duration::from_secs(1);
/// A program that leaves its card alone for this many blanks is not in the middle of a save.
const SAVE_PAUSE: u64 = 120;
/// Long enough to write a whole card twice.
const LONGEST_SAVE: u64 = 3600;

/// Feeds the console and passes its output on, one blank at a time.
pub struct Driver<'a> {
    pads: Box<dyn Iterator<Item = Pad> + 'a>,
    /// The blanks at which the run starts and ends.
    blanks: std::ops::Range<u64>,
    /// `None` if the text goes straight to stdout.
    pub text: Option<String>,
    pub sound: Vec<[i16; 2]>,
    progress: ProgressBar,
    started: Instant,
}

impl<'a> Driver<'a> {
    pub fn new(psx: &Oracle, script: &'a Script, frames: u64, keeps_text: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} blanks, {eta} left");
        Self {
            pads: Box::new(script.frames().map(|frame| frame.pad)),
            blanks: psx.blanks()..psx.blanks().saturating_add(frames),
            text: keeps_text.then(String::new),
            sound: Vec::new(),
            progress: ProgressBar::new(frames)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())),
            started: Instant::now(),
        }
    }

    /// Runs to the last blank, or to a crash, which it returns. An interrupt ends it early, and so
    /// does a closed stdout unless the run `has_files` to write.
    pub fn drive(
        &mut self,
        psx: &mut Oracle,
        gdb_port: Option<u16>,
        has_files: bool,
    ) -> miette::Result<Option<Error>> {
        self.between_blanks(psx)?;
        if let Some(port) = gdb_port
            && self.debug(psx, port)? == Ending::Killed
        {
            return self.pass_output_on(psx).map(|()| None);
        }
        if has_files {
            interrupt::defer();
        }
        let crash = self.run_while(psx, |_| {
            !interrupt::is_pending() && (has_files || !is_unheard())
        });
        let crash = match crash {
            Ok(None) if interrupt::is_pending() => self.let_save_end(psx),
            other => other,
        };
        self.progress.finish_and_clear();
        crash
    }

    fn run_while(
        &mut self,
        psx: &mut Oracle,
        mut goes_on: impl FnMut(&Oracle) -> bool,
    ) -> miette::Result<Option<Error>> {
        while psx.blanks() < self.blanks.end && goes_on(psx) {
            let stop = psx.run_blanks(1);
            self.between_blanks(psx)?;
            match stop {
                Err(crash @ Error::Fault(_)) => return Ok(Some(crash)),
                other => other?,
            };
        }
        Ok(None)
    }

    /// A card that is taken out in the middle of a save holds neither the old game nor the new.
    fn let_save_end(&mut self, psx: &mut Oracle) -> miette::Result<Option<Error>> {
        let (mut card, mut changed_at) = (psx.card(0).cloned(), psx.blanks());
        let deadline = psx.blanks() + LONGEST_SAVE;
        self.run_while(psx, |psx| {
            if psx.card(0) != card.as_ref() {
                (card, changed_at) = (psx.card(0).cloned(), psx.blanks());
            }
            card.is_some() && psx.blanks() < deadline.min(changed_at + SAVE_PAUSE)
        })
    }

    fn debug(&mut self, psx: &mut Oracle, port: u16) -> miette::Result<Ending> {
        let (listener, bound) = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
            .and_then(|listener| listener.local_addr().map(|bound| (listener, bound)))
            .map_err(|error| {
                miette!(
                    help = "choose another port, or 0 for any",
                    "cannot listen on port {port}: {error}"
                )
            })?;
        tell(format_args!(
            "waiting for: gdb-multiarch -ex 'target remote {bound}'"
        ));
        let mut output = Ok(());
        let ending = gdb::serve(psx, &listener, |psx, _| {
            output = self.between_blanks(psx);
            match output.is_ok() && psx.blanks() < self.blanks.end {
                true => Verdict::RunOn,
                false => Verdict::End,
            }
        });
        output?;
        ending.map_err(|error| {
            miette!(
                help = "leave gdb with `detach`, `kill` or `quit`",
                "the connection to gdb failed: {error}"
            )
        })
    }

    fn between_blanks(&mut self, psx: &mut Oracle) -> miette::Result<()> {
        if psx.blanks() < self.blanks.end {
            psx.set_pad(0, self.pads.next().unwrap_or(Pad::IDLE));
        }
        if self.started.elapsed() > QUIET {
            self.progress.set_position(psx.blanks() - self.blanks.start);
        }
        self.pass_output_on(psx)
    }

    fn pass_output_on(&mut self, psx: &mut Oracle) -> miette::Result<()> {
        self.sound.append(&mut psx.take_sound());
        let (calls, text) = (psx.take_calls(), psx.take_text());
        if calls.is_empty() && text.is_empty() {
            return Ok(());
        }
        let mut write = || {
            calls.iter().for_each(tell);
            match &mut self.text {
                Some(kept) if kept.len() < MAX_JSON_TEXT_BYTES => kept.push_str(&text),
                Some(_) => {}
                None => return print(|out| out.write_all(text.as_bytes())),
            }
            Ok(())
        };
        match self.progress.position() {
            0 => write(),
            _ => self.progress.suspend(write),
        }
    }
}
