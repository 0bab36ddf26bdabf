//! Playing a pad script.

use std::ops::ControlFlow;

use psx_pad::{ConsoleScript, DiscChange};

use super::{Oracle, Stop};
use crate::error::{Error, Result};
use crate::gdb::{Ending, Listener, Verdict};
use crate::sio::Controller;

/// A program that leaves its cards alone for this many blanks is not in the middle of a save.
const SAVE_PAUSE: u64 = 120;
/// Long enough to write a whole card twice.
const LONGEST_SAVE: u64 = 4800;

/// Pad scripts.
impl Oracle {
    /// Runs for `blanks` vertical blanks, each under the script's next frame. After its end nothing is held.
    ///
    /// `observe` is called with [`Stop::Done`] as each blank begins, and with every other stop. With
    /// a `debugger`, the run starts under it, and goes on when it detaches.
    pub fn play(
        &mut self,
        script: &ConsoleScript,
        blanks: u64,
        debugger: Option<&Listener>,
        mut observe: impl FnMut(&mut Oracle, &Stop) -> ControlFlow<()>,
    ) -> Result<()> {
        self.check_script(script)?;
        let end = self.blanks().saturating_add(blanks);
        let mut frames = script.frames();
        let mut goes_on = |psx: &mut Oracle, stop: &Stop| -> Result<bool> {
            if observe(psx, stop).is_break() {
                return Ok(false);
            }
            if *stop != Stop::Done {
                return Ok(true);
            }
            if psx.blanks() >= end {
                return Ok(false);
            }
            psx.set_controls(frames.next().unwrap_or_default())?;
            Ok(true)
        };
        let mut is_running = goes_on(self, &Stop::Done);
        if let Some(debugger) = debugger {
            let ending = debugger.serve(self, |psx, stop| {
                is_running = goes_on(psx, stop);
                match is_running {
                    Ok(true) => Verdict::RunOn,
                    _ => Verdict::End,
                }
            })?;
            if ending != Ending::Detached {
                return is_running.map(drop);
            }
        }
        let mut blank = self.blanks() + 1;
        while is_running? {
            let stop = self.run_to_blank(blank)?;
            blank += u64::from(stop == Stop::Done);
            is_running = goes_on(self, &stop);
        }
        Ok(())
    }

    /// Plugs in what the script needs and the console lacks: a second pad, or a DualShock for a stick.
    pub fn plug_for(&mut self, script: &ConsoleScript) {
        for port in 0..2 {
            if let Some(controller) = self.lacks(script, port) {
                self.plug(port, controller);
            }
        }
    }

    fn lacks(&self, script: &ConsoleScript, port: usize) -> Option<Controller> {
        match self.controller(port) {
            Controller::None | Controller::Digital if script.needs_dualshock(port) => {
                Some(Controller::DualShock)
            }
            Controller::None if script.uses_pad(port) => Some(Controller::Digital),
            _ => None,
        }
    }

    /// Refuses a script that the controllers or the set of discs cannot carry out.
    pub fn check_script(&self, script: &ConsoleScript) -> Result<()> {
        for port in 0..2 {
            let needed = match self.lacks(script, port) {
                Some(Controller::Digital) => "a pad",
                Some(_) => "a DualShock",
                None => continue,
            };
            return Err(Error::input(
                "the pad script",
                format_args!("it needs {needed} in port {}", port + 1),
                "choose that controller, or leave the choice to the script",
            ));
        }
        script.lines().try_for_each(|line| match line.disc {
            Some(DiscChange::To(index)) => self.check_disc(index),
            _ => Ok(()),
        })
    }

    /// Runs on until the program has left its cards alone for two seconds, but not past the blank `end`.
    ///
    /// A card that is taken out in the middle of a save holds neither the old game nor the new.
    pub fn finish_saving(&mut self, end: u64) -> Result<()> {
        let end = end.min(self.blanks() + LONGEST_SAVE);
        let cards = |psx: &Oracle| [0, 1].map(|slot| psx.card(slot).cloned());
        while self.blanks() < end {
            let before = cards(self);
            let pause = end.min(self.blanks() + SAVE_PAUSE);
            while self.run_to_blank(pause)? != Stop::Done {}
            if cards(self) == before {
                break;
            }
        }
        Ok(())
    }
}
