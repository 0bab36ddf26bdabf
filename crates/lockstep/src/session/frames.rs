//! Running the original: its hooks, and the boundary between frames.

use lockstep_port::Picture;
use psx_oracle::Reg;
use psx_pad::{Frame, Pad};

use super::execute::Exit;
use super::{Address, Flow, Scope, Session};
use crate::error::{Error, Result};
use crate::profile::Boundary;
use crate::script::{Expr, holds};
use crate::summary::counted;

/// An address to run to, and what must hold there.
pub(super) type Goal<'a> = (Address, Option<&'a Expr>);

impl Session<'_> {
    /// Plays one frame of the original alone.
    pub fn play_original(&mut self, given: Frame) -> Flow {
        self.begin_frame(given)?;
        let framing = &self.plan.rules.frame;
        match framing.boundary {
            Boundary::Blanks(blanks) => drop(self.advance(None, blanks.into())?),
            Boundary::Address(_) => self.reach_boundary(framing.limit.into())?,
        }
        self.script_in_frame(&framing.after, Scope::new())?;
        Ok(self.guest.check_drawing()?)
    }

    /// Gives the original a frame's input, and runs `before`.
    pub fn begin_frame(&mut self, given: Frame) -> Flow {
        if given.dt != Frame::DEFAULT_DT && !self.plan.uses_dt {
            return Err(Error::new(
                format!(
                    "the pad asks for dt={}, and the profile cannot set a frame's length",
                    given.dt
                ),
                "take `dt` out of the pad, or use the variable `dt` in a hook",
            )
            .into());
        }
        self.give(given.pad)?;
        self.state.dt = given.dt;
        self.script_in_frame(&self.plan.rules.frame.before, Scope::new())
            .map(drop)
    }

    pub(super) fn give(&mut self, pad: Pad) -> Result<()> {
        self.check_sticks(pad)?;
        self.guest.set_pad(pad);
        self.work = 0;
        Ok(())
    }

    pub(super) fn check_sticks(&self, pad: Pad) -> Result<()> {
        if pad.is_analog() && !self.plan.rules.machine.analog {
            return Err(Error::new(
                "the pad moves a stick, and the original has a digital controller",
                "set `controller = \"analog\"` under `[machine]`, or take the sticks out of the pad",
            ));
        }
        Ok(())
    }

    /// Runs to the frame boundary, which must come within `blanks`.
    pub(super) fn reach_boundary(&mut self, blanks: u64) -> Flow {
        let framing = &self.plan.rules.frame;
        let (Some(address), Boundary::Address(written)) =
            (self.state.kept.boundary, &framing.boundary)
        else {
            return Ok(());
        };
        if self.advance(Some((address, framing.when.as_ref())), blanks)? {
            return Ok(());
        }
        let condition = if framing.when.is_some() {
            ", with its `when` holding,"
        } else {
            ""
        };
        Err(written.place.error(
            format!(
                "the frame boundary {}{condition} was not reached within {}; the original is at {}",
                self.guest.describe(address),
                counted(blanks, "vertical blank"),
                self.guest.describe(self.guest.pc()),
            ),
            "check the address against this image, see whether the game waits for a button, or raise `limit`",
        ).into())
    }

    /// Runs on until the frame just played is on the screen, and gives that.
    pub fn screen(&mut self) -> Flow<Picture> {
        self.advance(None, self.plan.rules.report.screen_delay.into())?;
        let psx_oracle::Picture { width, height, rgb } = self.guest.oracle.screenshot();
        Ok(Picture { width, height, rgb })
    }

    /// Runs, with the hooks acting, until `goal` or for `blanks`. Says whether the goal was reached.
    pub(super) fn advance(&mut self, goal: Option<Goal<'_>>, blanks: u64) -> Flow<bool> {
        let end = self.guest.blanks() + blanks;
        self.arm(goal)?;
        loop {
            let stopped = self.guest.run_to_blank(end);
            for line in self.guest.oracle.take_text().lines() {
                self.log(line);
            }
            self.collect_notes();
            let Some(address) = stopped? else {
                self.guest.check_running()?;
                return Ok(false);
            };
            if self.serve_stop(address, goal)? {
                return Ok(true);
            }
        }
    }

    /// Makes the console stop at the hooks of this phase, and at `goal`.
    pub(super) fn arm(&mut self, goal: Option<Goal<'_>>) -> Result<()> {
        let hooks = self.plan.rules.hooks.iter().zip(&self.state.kept.hooks);
        let hooks =
            hooks.filter(|(hook, _)| hook.during.is_none_or(|phase| phase == self.state.phase));
        let stops = hooks
            .map(|(_, (address, _))| *address)
            .chain(goal.map(|goal| goal.0));
        self.guest.stop_at(stops.collect())
    }

    /// Does what is to be done at a stop, and says whether it is the goal.
    pub(super) fn serve_stop(&mut self, address: Address, goal: Option<Goal<'_>>) -> Flow<bool> {
        self.run_hooks(address)?;
        match goal.filter(|goal| goal.0.is(address) && self.guest.pc() == address) {
            Some((_, Some(when))) => Ok(holds(self.value(when, &[])?)),
            reached => Ok(reached.is_some()),
        }
    }

    /// Runs the hooks at `address` in the profile's order, until one sends the guest elsewhere.
    fn run_hooks(&mut self, address: Address) -> Flow {
        self.spend()?;
        for (index, hook) in self.plan.rules.hooks.iter().enumerate() {
            let is_here = self.state.kept.hooks[index].0.is(address) && self.guest.pc() == address;
            if !is_here || hook.during.is_some_and(|phase| phase != self.state.phase) {
                continue;
            }
            if let Some(when) = &hook.when
                && !holds(self.value(when, &[])?)
            {
                continue;
            }
            let hits = &mut self.state.kept.hooks[index].1;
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
