//! The statements that play frames or address the port, and a scenario from start to end.

use std::collections::HashSet;

use lockstep_port::Value;
use psx_pad::{Frame, Pad, Script};

use super::{Flow, Halt, Scope, Session};
use crate::error::{Error, Result};
use crate::fields::{Chosen, Numbers, too_many_fields};
use crate::limits;
use crate::profile::{Binding, Phase, Rules};
use crate::recording::Event;
use crate::script::{Expr, Names, Side, Step, holds};
use crate::summary::counted;

/// Works out the numbers in a list of names.
struct InScope<'a, 'p> {
    session: &'a mut Session<'p>,
    scope: &'a [(&'a str, Value)],
}

impl Numbers for InScope<'_, '_> {
    fn number(&mut self, expr: &Expr, group: Option<&[Binding]>) -> Result<i64> {
        let Some(bindings) = group else {
            return Ok(self.session.number(expr, self.scope)?);
        };
        let scope: Scope<'_> = bindings
            .iter()
            .map(|each| (&*each.placeholder, each.number.into()))
            .collect();
        Ok(self.session.number(expr, &scope)?)
    }
}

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
            self.compare(&Names::default(), &self.state.locals.clone())?;
        }
        Ok(())
    }

    /// Plays `pad` for as long as `after_frame` says to go on.
    pub fn play_pad(
        &mut self,
        pad: &Script,
        mut after_frame: impl FnMut(&mut Self) -> Flow<bool>,
    ) -> Flow {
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
        Ok(())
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
            Step::Play(count, frame) => {
                (0..self.count(count, scope, limits::FRAMES)?).try_for_each(|_| self.play(*frame))
            }
            Step::PlayUntil {
                frame,
                condition,
                within,
            } => {
                let most = self.count(within, scope, limits::FRAMES)?;
                self.play_until(*frame, condition, most, scope)
            }
            Step::Idle(Side::Original, count) => {
                self.state
                    .pending
                    .iter_mut()
                    .for_each(|pad| *pad = Pad::IDLE);
                (0..self.count(count, scope, limits::FRAMES)?)
                    .try_for_each(|_| self.play_original(Frame::IDLE))
            }
            Step::Idle(Side::Port, count) => {
                let count = self.count(count, scope, limits::FRAMES)?;
                self.tell_port(Event::Idle(count))
            }
            Step::RunTo(address) => {
                let address = self.address(address, scope)?;
                self.run_to(address)
            }
            Step::Copy(names) => {
                let fields = self.expand(names, scope)?;
                let values = fields
                    .into_iter()
                    .map(|field| Ok((field.name.clone(), self.field(&field)?)));
                let values = values.collect::<Flow<_>>()?;
                self.tell_port(Event::Set(values))
            }
            Step::Compare(names) => self.compare(names, scope),
            Step::Ignore(names) => {
                let ignored: HashSet<String> = self
                    .expand(names, scope)?
                    .into_iter()
                    .map(|field| field.name)
                    .collect();
                self.state
                    .compared
                    .retain(|field| !ignored.contains(&field.name));
                self.announce_compared()
            }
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
                return Err(condition.place.error(cause, remedy).into());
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
        if self.state.frame == limits::FRAMES {
            let cause = format!("the scenario is longer than {} frames", limits::FRAMES);
            return Err(Error::new(cause, "split it, or look for a loop that never ends").into());
        }
        self.play_original(given)?;
        self.state.frame += 1;
        self.state.pending.push_back(given.pad);
        let pad = self.state.pending.pop_front().unwrap_or(given.pad);
        let compared = std::mem::take(&mut self.state.compared);
        let values: Flow<Vec<Value>> = compared.iter().map(|field| self.field(field)).collect();
        self.state.compared = compared;
        let values = values?;
        if !values.is_empty() {
            for (index, (condition, _)) in self.plan.scenario.sees.iter().enumerate() {
                self.state.seen[index] += u32::from(holds(self.value(condition, &[])?));
            }
        }
        self.tell_port(Event::Frame(
            Frame {
                pad,
                dt: self.state.dt,
            },
            values,
        ))
    }

    pub fn expand(&mut self, names: &Names, scope: &[(&str, Value)]) -> Result<Vec<Chosen>> {
        let rules = &self.plan.rules;
        let fields = rules.expand(
            names,
            &mut InScope {
                session: self,
                scope,
            },
        )?;
        self.work = self.work.saturating_add(10 * fields.len() as u32);
        Ok(fields)
    }

    /// Adds to the fields compared. No names mean the scenario's.
    fn compare(&mut self, names: &Names, scope: &Scope<'p>) -> Flow {
        let added = match &self.plan.scenario.fields {
            _ if !names.0.is_empty() => self.expand(names, scope)?,
            Some(names) => self.expand(names, scope)?,
            None => self.expand(&self.plan.default_fields(), &[])?,
        };
        let compared = &mut self.state.compared;
        let known: HashSet<String> = compared.iter().map(|field| field.name.clone()).collect();
        compared.extend(
            added
                .into_iter()
                .filter(|field| !known.contains(&field.name)),
        );
        if compared.len() > limits::FIELDS {
            return Err(too_many_fields().into());
        }
        self.announce_compared()
    }

    fn announce_compared(&mut self) -> Flow {
        let names = self.state.compared.iter().map(|field| field.name.clone());
        self.tell_port(Event::Compare(names.collect()))
    }

    fn tell_port(&mut self, event: Event) -> Flow {
        self.charge(event.weight())?;
        self.events.push(event);
        Ok(())
    }

    /// Counts values that are kept against the limit.
    pub fn charge(&mut self, values: usize) -> Flow {
        self.state.weight += values;
        if self.state.weight > limits::VALUES {
            let cause = format!("the scenario comes to more than {} values", limits::VALUES);
            return Err(Error::new(cause, "compare fewer fields, or split it").into());
        }
        Ok(())
    }
}
