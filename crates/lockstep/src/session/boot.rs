//! From power-on to the first frame boundary.

use psx_files::{Error, Result};
use psx_pad::Pad;

use super::{Address, Flow, Halt, Kept, PlacedHook, Scope, Session};
use crate::phrases::counted;
use crate::profile::{Phase, Speed};
use crate::script::{Expr, holds};

impl<'p> Session<'p> {
    /// The first of `[recognise]`'s checks that does not hold.
    pub fn failed_check(&mut self) -> Option<&'p Expr> {
        let checks = &self.plan.rules.identity.checks;
        checks
            .iter()
            .find(|check| !self.value(check, &[]).is_ok_and(holds))
    }

    /// How many times faster than a console the profile wants the processor.
    pub fn overclock(&mut self) -> Result<f64> {
        let expr = match &self.plan.rules.machine.overclock {
            Speed::Fixed(times) => return Ok(*times),
            Speed::WorkedOut(expr) => expr,
        };
        match self.number(expr, &[])? {
            times @ 1..=255 => Ok(times as f64),
            _ => Err(expr
                .place
                .error("this is out of range", "give a number from 1 to 255")),
        }
    }

    /// Boots the original, which must be fresh from power-on.
    pub fn boot(&mut self) -> Result<()> {
        // A ROM's own time does not count.
        self.state.deadline = self.guest.blanks() + u64::from(self.plan.rules.boot.limit);
        self.settle_addresses()?;
        let booted = self.run_boot().map_err(Error::from);
        booted.map_err(|error| self.explain(error.during("the boot failed")))?;
        self.state.phase = Phase::Play;
        Ok(())
    }

    /// The booted session as bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        // Numbers, strings and maps always serialise.
        let mut bytes = postcard::to_allocvec(&self.state.kept).unwrap_or_default();
        bytes.extend(self.guest.oracle.snapshot().to_bytes());
        bytes
    }

    /// Takes up a boot from [`to_bytes`](Self::to_bytes), if the bytes can be used.
    pub fn resume(&mut self, bytes: &[u8]) -> Option<()> {
        let (kept, console) = postcard::take_from_bytes::<Kept>(bytes).ok()?;
        if kept.hooks.len() != self.plan.rules.hooks.len() {
            return None;
        }
        self.guest.load(console)?;
        self.state.kept = kept;
        self.state.phase = Phase::Play;
        Some(())
    }

    fn settle_addresses(&mut self) -> Flow {
        let rules = &self.plan.rules;
        for (name, first) in &rules.variables {
            let value = self.value(first, &[])?;
            self.state.kept.variables.declare(name, value);
        }
        for hook in &rules.hooks {
            let address = self.code_address(&hook.at)?;
            self.state.kept.hooks.push(PlacedHook { address, hits: 0 });
        }
        for boundary in &rules.frame.boundaries {
            let address = boundary.at.as_ref().map(|at| self.code_address(at));
            self.state.kept.boundaries.push(address.transpose()?);
        }
        Ok(())
    }

    fn code_address(&mut self, expr: &Expr) -> Flow<Address> {
        let address = self.address(expr, &[])?;
        self.guest
            .check_code(address)
            .map_err(|error| error.at(&expr.place))?;
        Ok(address)
    }

    fn run_boot(&mut self) -> Flow {
        let rules = &self.plan.rules;
        self.script(&rules.boot.script, &mut Scope::new())?;
        self.give(Pad::IDLE)?;
        // Any blank is as good a start as another for frames that are only counted in blanks.
        let is_anywhere = rules
            .frame
            .boundaries
            .iter()
            .any(|each| each.at.is_none() && each.when.is_none())
            && self.boundary_addresses().is_empty();
        let is_there = is_anywhere
            || self.state.kept.has_arrived && self.is_at_boundary(self.guest.blanks())?;
        if !is_there {
            self.reach_boundary(self.blanks_left())?;
        }
        let mut hooks = rules.hooks.iter().zip(&self.state.kept.hooks);
        match hooks.find(|(hook, placed)| hook.required && placed.hits == 0) {
            Some((hook, _)) => {
                let cause = format!(
                    "the hook `{}` is required, and was never reached",
                    hook.name
                );
                let remedy = "check its address and its `when` against this image";
                Err(hook.at.place.error(cause, remedy).into())
            }
            None => Ok(()),
        }
    }

    fn blanks_left(&self) -> u64 {
        self.state.deadline.saturating_sub(self.guest.blanks())
    }

    /// Plays one vertical blank of the boot.
    pub(super) fn play_blank(&mut self, pad: Pad) -> Flow {
        if self.blanks_left() == 0 {
            let cause = "it was still at this step after";
            return Err(self.out_of_time(cause, "check what this step waits for"));
        }
        self.give(pad)?;
        self.state.kept.has_arrived = false;
        self.run_blanks(1)
    }

    pub(super) fn run_to(&mut self, address: Address) -> Flow {
        self.guest.check_code(address)?;
        self.give(Pad::IDLE)?;
        if !self.advance(&[address], self.state.deadline)? {
            let cause = format!("{} was not reached within", self.guest.describe(address));
            return Err(self.out_of_time(&cause, "check the address against this image"));
        }
        self.state.kept.has_arrived = true;
        Ok(())
    }

    /// The error for a boot that has reached its limit. The limit is put at the end of `cause`.
    fn out_of_time(&self, cause: &str, remedy: &str) -> Halt {
        let limit = counted(self.plan.rules.boot.limit, "vertical blank");
        let remedy = format!("{remedy}, or raise `limit` under `[boot]`");
        let error = Error::new(format!("{cause} {limit}"), remedy);
        self.guest.explain_stall(error).into()
    }

    /// Adds to an error how far the boot got.
    fn explain(&self, mut error: Error) -> Error {
        let hooks = self.plan.rules.hooks.iter().zip(&self.state.kept.hooks);
        let hooks = hooks.filter(|(hook, _)| hook.during != Some(Phase::Play));
        let (reached, missed): (Vec<_>, Vec<_>) = hooks.partition(|(_, placed)| placed.hits > 0);
        for (hooks, what) in [(reached, "reached"), (missed, "never reached")] {
            let names: Vec<&str> = hooks.iter().map(|(hook, _)| hook.name.as_str()).collect();
            if !names.is_empty() {
                error = error.noting(format_args!("hooks {what}: {}", names.join(", ")));
            }
        }
        self.recent_log.iter().fold(error, |error, line| {
            error.noting(format_args!("log: {line}"))
        })
    }
}
