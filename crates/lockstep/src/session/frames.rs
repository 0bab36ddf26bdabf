//! Running the original: its input and its hooks.

use lockstep_port::Picture;
use psx_files::{Error, Result};
use psx_oracle::{Controller, Reg};
use psx_pad::{Controls, Frame, Pad};

use super::execute::Exit;
use super::{Address, Flow, Scope, Session, vsync};
use crate::script::holds;

impl Session<'_> {
    /// Plays one frame of the original alone.
    pub fn play_original(&mut self, given: Frame) -> Flow {
        self.begin_frame(given)?;
        let framing = &self.plan.rules.frame;
        let limit = self.counted_boundaries().fold(framing.limit, u32::max);
        self.reach_boundary(limit.into())?;
        self.script_in_frame(&framing.after, Scope::new())?;
        Ok(self.guest.check_drawing()?)
    }

    /// Gives the original a frame's input, and runs `before`.
    pub fn begin_frame(&mut self, given: Frame) -> Flow {
        if given.dt != Frame::DEFAULT_DT && !self.plan.uses_dt {
            let cause = format!(
                "the pad asks for dt={}, and the profile cannot set a frame's length",
                given.dt
            );
            let remedy = "take `dt` out of the pad, or use the variable `dt` in a hook";
            return Err(Error::new(cause, remedy).into());
        }
        self.give(given.pad)?;
        self.state.dt = given.dt;
        self.script_in_frame(&self.plan.rules.frame.before, Scope::new())
            .map(drop)
    }

    pub(super) fn give(&mut self, pad: Pad) -> Result<()> {
        self.check_sticks(pad)?;
        let mut controls = self.state.controls;
        controls.pads[0] = pad;
        self.guest.oracle.set_controls(controls)?;
        self.work = 0;
        Ok(())
    }

    pub(super) fn check_sticks(&self, pad: Pad) -> Result<()> {
        if pad.is_analog() && !has_sticks(self.plan.rules.machine.controllers[0]) {
            return Err(Error::new(
                "the pad moves a stick, and the original has a digital controller",
                "set `controller = \"analog\"` under `[machine]`, or take the sticks out of the pad",
            ));
        }
        Ok(())
    }

    /// Does `play` with the second pad, the Analog buttons and the lid as `controls` have them.
    pub(super) fn with_controls(
        &mut self,
        controls: Controls,
        play: impl FnOnce(&mut Self) -> Flow,
    ) -> Flow {
        let [first, second] = self.plan.rules.machine.controllers;
        let [_, pad] = controls.pads;
        let missing = if controls.analog[0] && !has_sticks(first) {
            Some("controller = \"dualshock\"")
        } else if (controls.analog[1] || pad.is_analog()) && !has_sticks(second) {
            Some("controller2 = \"dualshock\"")
        } else if pad != Pad::IDLE && second == Controller::None {
            Some("controller2 = \"digital\"")
        } else {
            None
        };
        if let Some(setting) = missing {
            let cause = "the original has no controller that can do this";
            return Err(Error::new(cause, format!("set `{setting}` under `[machine]`")).into());
        }
        self.state.controls = controls;
        play(self)?;
        self.state.controls = Controls::default();
        Ok(())
    }

    /// Runs on until the frame just played is on the screen, and gives that.
    pub fn screen(&mut self) -> Flow<Picture> {
        self.run_blanks(self.plan.rules.report.screen_delay)?;
        let screen = self.guest.oracle.screenshot();
        Ok(Picture {
            width: screen.width().into(),
            height: screen.height().into(),
            rgb: screen.pixels().concat(),
        })
    }

    pub(super) fn run_blanks(&mut self, count: u32) -> Flow {
        self.advance(&[], self.guest.blanks() + u64::from(count))
            .map(drop)
    }

    /// Runs, with the hooks acting, to one of `goals` or else to the blank `end`. Says whether a
    /// goal was reached.
    pub(super) fn advance(&mut self, goals: &[Address], end: u64) -> Flow<bool> {
        self.arm(goals)?;
        loop {
            let stopped = self.guest.run_to_blank(end);
            self.take_output();
            let Some(address) = stopped? else {
                self.guest.check_running()?;
                return Ok(false);
            };
            self.run_hooks(address)?;
            if self.guest.pc() == address && goals.iter().any(|goal| goal.is(address)) {
                return Ok(true);
            }
        }
    }

    /// Logs what the program has printed, and keeps the oracle's notes, which a snapshot leaves out.
    fn take_output(&mut self) {
        for line in self.guest.oracle.take_text().lines() {
            self.log(line);
            if line.contains(vsync::TIMEOUT) && self.guest.is_overclocked {
                self.note(
                    "the overclocked original's VSync gave up waiting, so its frames may not be a console's; \
                     lower `overclock`, or `rest()` in a hook on the waiting loop",
                );
            }
        }
        for index in 0..self.guest.oracle.notes().len() {
            self.note(&self.guest.oracle.notes()[index].clone());
        }
    }

    /// Makes the console stop at the hooks of this phase, and at `goals`.
    pub(super) fn arm(&mut self, goals: &[Address]) -> Result<()> {
        let hooks = self.plan.rules.hooks.iter().zip(&self.state.kept.hooks);
        let hooks =
            hooks.filter(|(hook, _)| hook.during.is_none_or(|phase| phase == self.state.phase));
        let stops = hooks.map(|(_, placed)| &placed.address).chain(goals);
        self.guest.stop_at(stops.copied().collect())
    }

    /// Runs the hooks at `address` in the profile's order, until one sends the guest elsewhere.
    pub(super) fn run_hooks(&mut self, address: Address) -> Flow {
        self.spend()?;
        for (index, hook) in self.plan.rules.hooks.iter().enumerate() {
            let is_here =
                self.state.kept.hooks[index].address.is(address) && self.guest.pc() == address;
            if !is_here || hook.during.is_some_and(|phase| phase != self.state.phase) {
                continue;
            }
            if let Some(when) = &hook.when
                && !holds(self.value(when, &[])?)
            {
                continue;
            }
            let hits = &mut self.state.kept.hooks[index].hits;
            *hits = hits.saturating_add(1);
            if let Exit::Return(value) = self.script_in_frame(&hook.script, Scope::new())? {
                if let Some(number) = value.and_then(|value| value.0) {
                    self.guest.set_register(Reg::V0, number as u32);
                }
                self.guest.jump(Address(self.guest.register(Reg::RA)));
            }
        }
        Ok(())
    }
}

fn has_sticks(controller: Controller) -> bool {
    matches!(controller, Controller::DualShock | Controller::Analog)
}
