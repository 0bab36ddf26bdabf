//! The statements that play frames or address the port, and a scenario from start to end.

use lockstep_port::Value;
use psx_files::{Error, Result};
use psx_pad::{Frame, Pad, Script};

use super::{Flow, Halt, Scope, Selection, Session};
use crate::event::Event;
use crate::limits;
use crate::phrases::counted;
use crate::profile::{Phase, Rules};
use crate::script::{Expr, Side, Step, holds};

impl<'p> Session<'p> {
    /// Runs all that comes before the pad: the reset, `start`, the tables and the steps.
    pub fn prelude(&mut self) -> Flow {
        let plan = self.plan;
        self.tell_port(Event::Reset(plan.parameters.clone()))?;
        self.script(&plan.rules.boot.start, &mut Scope::new())?;
        for (index, locals) in &plan.tables {
            let mut scope = locals
                .iter()
                .map(|(name, value)| (name.as_str(), *value))
                .collect();
            self.script(&plan.rules.tables[*index].script, &mut scope)?;
        }
        let mut scope = Scope::new();
        self.script(&plan.scenario.steps, &mut scope)?;
        self.state.locals = scope;
        Ok(())
    }

    /// Starts comparing the scenario's fields, as the pad begins.
    pub fn compare_for_pad(&mut self) -> Flow {
        if self.plan.scenario.fields.is_some() || self.state.compared.is_empty() {
            self.compare_own_fields(&self.state.locals.clone())?;
        }
        Ok(())
    }

    /// Plays `pad` for as long as `after_frame` says to go on.
    pub fn play_pad(
        &mut self,
        pad: &Script,
        mut after_frame: impl FnMut(&mut Self) -> Flow<bool>,
    ) -> Flow {
        self.check_room(pad.len())?;
        self.tell_port(Event::Pad)?;
        let mut early = None;
        if let (Some(latch), Some(first), 0) = (
            &self.plan.rules.frame.latch,
            pad.frames().next(),
            self.state.frame,
        ) {
            let Pad {
                buttons,
                stick,
                right_stick,
            } = first.pad;
            self.check_sticks(first.pad)?;
            let values = [
                buttons.0,
                stick.x.into(),
                stick.y.into(),
                right_stick.x.into(),
                right_stick.y.into(),
            ];
            self.script_in_frame(
                latch,
                Rules::LATCHED
                    .into_iter()
                    .zip(values.map(Value::from))
                    .collect(),
            )?;
            self.state.pending = [first.pad].into();
            early = Some(pad.frames().skip(1));
        }
        for mut frame in pad.frames() {
            if let Some(early) = &mut early {
                frame.pad = early.next().map_or(Pad::IDLE, |next| next.pad);
            }
            self.play_both(frame)?;
            if !after_frame(self)? {
                break;
            }
        }
        Ok(())
    }

    /// Runs the whole scenario on a booted original.
    pub fn scenario(&mut self) -> Flow {
        let scenario = &self.plan.scenario;
        self.prelude()?;
        if !scenario.pad.is_empty() {
            self.compare_for_pad()?;
            self.play_pad(&scenario.pad, |_| Ok(true))?;
        }
        self.script(&scenario.after, &mut self.state.locals.clone())?;
        if scenario.fields.is_some() && !self.state.has_used_fields {
            return Err(Error::new(
                "the scenario names `fields`, and has no pad in which to compare them",
                "give it a `pad`, or write `compare` before the steps that play",
            )
            .into());
        }
        Ok(())
    }

    /// Tells of the last notes, and of a `stop` if the scenario allows it.
    pub fn conclude(&mut self, played: Flow) -> Flow {
        match played {
            Err(Halt::Stop(why)) => {
                self.plan.check_stop(&why)?;
                self.tell_port(Event::Stop(why))?;
            }
            other => other?,
        }
        self.tell_notes()
    }

    /// Refuses a run in which something that the scenario `sees` did not happen.
    pub fn check_seen(&self) -> Result<()> {
        for ((condition, least), seen) in self.plan.scenario.sees.iter().zip(&self.state.seen) {
            if seen < least {
                return Err(condition.place.error(
                    format!("this held on {} and should on {least}", counted(*seen, "compared frame")),
                    "the scenario no longer reaches what it is meant to test; mend its put or its pad",
                ));
            }
        }
        Ok(())
    }

    pub(super) fn step(&mut self, step: &'p Step, scope: &Scope<'p>) -> Flow {
        self.check_allowed(step)?;
        match step {
            Step::Play(count, held) => {
                let count = self.count(count, scope, limits::FRAMES)?;
                self.check_room(count as usize)?;
                self.with_controls(held.controls, |session| {
                    (0..count).try_for_each(|_| session.play(held.frame))
                })
            }
            Step::PlayUntil {
                held,
                condition,
                within,
            } => {
                let most = self.count(within, scope, limits::FRAMES)?;
                self.with_controls(held.controls, |session| {
                    session.play_until(held.frame, condition, most, scope)
                })
            }
            Step::Idle(Side::Original, count) => {
                self.state
                    .pending
                    .iter_mut()
                    .for_each(|pad| *pad = Pad::IDLE);
                (0..self.frames_to_idle(count, scope)?)
                    .try_for_each(|_| self.play_original(Frame::IDLE))
            }
            Step::Idle(Side::Port, count) => {
                let count = self.frames_to_idle(count, scope)?;
                self.tell_port(Event::Idle(count))
            }
            Step::RunTo(address) => {
                let address = self.address(address, scope)?;
                self.run_to(address)
            }
            Step::Copy(names) => {
                let mut copied = Selection::default();
                copied.change(self, names, scope, true)?;
                self.charge(copied.fields.len())?;
                let mut values = Vec::new();
                for field in copied.fields {
                    let value = self.field(&field)?;
                    values.push((field.name, value));
                }
                self.tell_port(Event::Set(values))
            }
            Step::Compare(names) if names.0.is_empty() => self.compare_own_fields(scope),
            Step::Compare(names) => self.change_compared(names, scope, true),
            Step::Ignore(names) => self.change_compared(names, scope, false),
            Step::Set(field, value) => {
                let value = self.value(value, scope)?;
                self.tell_port(Event::Set(vec![(field.clone(), value)]))
            }
            Step::ExpectField(field, value) => {
                let value = self.value(value, scope)?;
                self.tell_port(Event::Expect(field.clone(), value))
            }
            Step::Call(action, arguments, expected) => {
                let arguments = self.values(arguments, scope)?;
                let expected = expected
                    .as_ref()
                    .map(|expr| self.value(expr, scope))
                    .transpose()?;
                self.tell_port(Event::Call(action.clone(), arguments, expected))
            }
        }
    }

    fn check_allowed(&self, step: &Step) -> Result<()> {
        let (cause, remedy) = match (self.state.phase, step) {
            _ if !self.may_step => (
                "this runs inside a frame, where frames cannot be played nor the port addressed",
                "keep what is needed in a variable, and act on it in the steps",
            ),
            (Phase::Boot, Step::Play(..) | Step::PlayUntil { .. } | Step::RunTo(_)) => {
                return Ok(());
            }
            (Phase::Boot, _) => (
                "the boot runs on the original alone, and a frame in it is a vertical blank",
                "move this to `start`, or wait with `play 10 none`",
            ),
            (Phase::Play, Step::RunTo(_)) => (
                "`run to` would leave the original between frames",
                "count the address with a hook, and `play none until hits.NAME > 0 within 600`",
            ),
            (Phase::Play, _) => return Ok(()),
        };
        Err(Error::new(cause, remedy))
    }

    fn play(&mut self, frame: Frame) -> Flow {
        match self.state.phase {
            Phase::Boot => self.play_blank(frame.pad),
            Phase::Play => self.play_both(frame),
        }
    }

    fn play_until(&mut self, frame: Frame, condition: &Expr, most: u32, scope: &Scope<'p>) -> Flow {
        let mut played = 0;
        while !holds(self.value(condition, scope)?) {
            if played == most {
                let unit = if self.state.phase == Phase::Boot {
                    "vertical blank"
                } else {
                    "frame"
                };
                let cause = format!(
                    "`{}` did not hold within {}",
                    condition.place.text(),
                    counted(most, unit)
                );
                let remedy = "check the condition and the steps before it, or allow more time";
                return Err(self
                    .guest
                    .explain_stall(condition.place.error(cause, remedy))
                    .into());
            }
            self.play(frame)?;
            played += 1;
        }
        Ok(())
    }

    /// Plays a frame on the original, and records it for the port.
    fn play_both(&mut self, given: Frame) -> Flow {
        if self.pause_before == Some(self.state.frame + 1) {
            return Err(Halt::Paused(given));
        }
        self.check_room(1)?;
        self.play_original(given)?;
        self.state.frame += 1;
        self.state.pending.push_back(given.pad);
        let pad = self.state.pending.pop_front().unwrap_or(given.pad);
        let values = self.with_compared(Self::read_compared)?;
        if !self.state.compared.is_empty() {
            for (index, (condition, _)) in self.plan.scenario.sees.iter().enumerate() {
                self.state.seen[index] += u32::from(holds(self.value(condition, &[])?));
            }
        }
        self.charge(self.named_fields())?;
        self.tell_notes()?;
        let dt = self.state.dt;
        self.tell_port(Event::Frame(Frame { pad, dt }, values))
    }
}
