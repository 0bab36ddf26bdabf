//! Playing the original's events on the port, and comparing.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::ControlFlow;

use lockstep_port::{Port, Value};
use psx_files::{Error, Result};
use psx_pad::Frame;

use crate::column::{Column, Sample};
use crate::event::{Compared, Event};
use crate::outcome::{Difference, Divergence, HISTORY, Moment, Outcome};
use crate::phrases::LISTED_NAMES;
use crate::plan::Plan;
use crate::recording::Source;

/// The most frames of a field that are kept for its plot, which is under 300 pixels wide.
const PLOTTED_FRAMES: u32 = 1024;

impl Plan {
    /// Plays an [`Original`](crate::Original), or a [`Recording`](crate::Recording) of one, beside
    /// `port`, up to the first divergence that is not a known failure. Memory does not grow with
    /// the scenario's length.
    ///
    /// It is an error if either side fails before that, if nothing was compared, or if a field that
    /// was asked for by name never had a value on either side.
    pub fn compare<'a>(
        &self,
        source: impl Into<Source<'a>>,
        port: &mut dyn Port,
    ) -> Result<Outcome> {
        Playback::new(self).compare(source.into(), port)
    }

    /// As [`compare`](Self::compare), but it plays on after a divergence and keeps
    /// [samples](Column::samples) of every field, for a report.
    pub fn compare_and_plot<'a>(
        &self,
        source: impl Into<Source<'a>>,
        port: &mut dyn Port,
    ) -> Result<Outcome> {
        let mut playback = Playback::new(self);
        playback.outcome.stride = Some(1);
        playback.compare(source.into(), port)
    }
}

/// A comparison under way.
#[derive(Clone)]
pub(crate) struct Playback<'p> {
    plan: &'p Plan,
    /// The fields compared now, then those that the port must not have.
    asked: Vec<String>,
    /// The column of each field that is compared now.
    active: Vec<usize>,
    columns: HashMap<String, usize>,
    /// What the latest frames acted on.
    inputs: VecDeque<Frame>,
    /// Frames played before the scenario's pad, once that has begun.
    before_pad: Option<u32>,
    pub outcome: Outcome,
}

impl<'p> Playback<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        Self {
            plan,
            asked: Vec::new(),
            active: Vec::new(),
            columns: HashMap::new(),
            inputs: VecDeque::new(),
            before_pad: None,
            outcome: Outcome::new(plan),
        }
    }

    fn compare(mut self, source: Source<'_>, port: &mut dyn Port) -> Result<Outcome> {
        let is_plotting = self.outcome.stride.is_some();
        let played = self.follow(source, port, |outcome| {
            outcome.has_diverged() && !is_plotting
        })?;
        let plan = self.plan;
        let outcome = self.into_outcome();
        if !outcome.has_diverged() {
            played?;
            let checked = outcome.check_coverage();
            checked.map_err(|error| error.during(plan.name()))?;
        }
        Ok(outcome)
    }

    /// The outcome, without the fields that were taken out again before any frame.
    pub fn into_outcome(mut self) -> Outcome {
        let active: HashSet<&String> = self.asked[..self.active.len()].iter().collect();
        let is_due = |column: &Column| column.coverage.is_named && active.contains(&column.name);
        let columns = &mut self.outcome.columns;
        columns.retain(|column| column.coverage.was_compared() || is_due(column));
        columns.iter_mut().for_each(Column::forget_recent);
        self.outcome
    }

    /// Plays `source` until `is_enough`. The errors are as those of [`Source::play`].
    pub fn follow(
        &mut self,
        source: Source<'_>,
        port: &mut dyn Port,
        is_enough: impl Fn(&Outcome) -> bool,
    ) -> Result<Result<()>> {
        let mut followed = Ok(());
        let played = source.play(self.plan, &mut |event| {
            followed = self.play(&event, port);
            if followed.is_err() || is_enough(&self.outcome) {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        })?;
        Ok(followed.and(played))
    }

    /// Plays events until one diverges.
    pub fn play_to_divergence(&mut self, events: &[Event], port: &mut dyn Port) -> Result<()> {
        for event in events {
            if self.outcome.has_diverged() {
                break;
            }
            self.play(event, port)?;
        }
        Ok(())
    }

    fn play(&mut self, event: &Event, port: &mut dyn Port) -> Result<()> {
        let frame = self.outcome.frames + 1;
        self.request(event, port).map_err(|error| {
            let name = self.plan.name();
            match event {
                Event::Frame(..) => error.during(format_args!("{name}, frame {frame}")),
                _ => error.during(name),
            }
        })
    }

    fn request(&mut self, event: &Event, port: &mut dyn Port) -> Result<()> {
        match event {
            Event::Reset(parameters) => port.reset(parameters)?,
            Event::Set(values) => port.set(values)?,
            Event::Call(action, arguments, expected) => {
                let answer = port.call(action, arguments)?;
                if let Some(expected) = expected {
                    let arguments: Vec<String> = arguments.iter().map(Value::to_string).collect();
                    let call = format!("{action}({})", arguments.join(", "));
                    self.check(call, *expected, answer);
                }
            }
            Event::Expect(field, expected) => {
                let answer = get(port, std::slice::from_ref(field))?[0];
                self.check(field.clone(), *expected, answer);
            }
            Event::Idle(frames) => (0..*frames).try_for_each(|_| port.step(Frame::IDLE))?,
            Event::Compare(fields) => {
                let names = fields.iter().map(|field| field.name.clone());
                self.asked.splice(..self.active.len(), names);
                self.active = fields.iter().map(|field| self.column(field)).collect();
            }
            Event::Absent(names) => drop(self.asked.splice(self.active.len().., names.clone())),
            Event::Pad => self.before_pad = Some(self.outcome.frames),
            Event::Frame(input, expected) => {
                port.step(*input)?;
                let answers = self.ask(port)?;
                self.count_frame(*input);
                self.compare_frame(expected, &answers);
            }
            Event::Stop(why) => {
                self.plan.check_stop(why)?;
                self.outcome.stop = Some(why.clone());
            }
            Event::Note(note) => self.outcome.note(note),
        }
        Ok(())
    }

    /// A port may refuse to speak of a slot that it does not have, which is as good as `none`.
    fn ask(&self, port: &mut dyn Port) -> Result<Vec<Value>> {
        let compared = &self.asked[..self.active.len()];
        if compared.len() < self.asked.len() {
            match port.get(&self.asked) {
                Err(lockstep_port::Error::Refused(_)) => {}
                answers => return one_each(answers?, &self.asked),
            }
        }
        let mut answers = get(port, compared)?;
        // One refusal hides the other answers, so the pools' ends are asked for one by one.
        for name in &self.asked[compared.len()..] {
            answers.push(match port.get(std::slice::from_ref(name)) {
                Err(lockstep_port::Error::Refused(_)) => Value::NONE,
                answer => answer?.first().copied().unwrap_or_default(),
            });
        }
        Ok(answers)
    }

    fn column(&mut self, field: &Compared) -> usize {
        let columns = &mut self.outcome.columns;
        let index = *self.columns.entry(field.name.clone()).or_insert_with(|| {
            columns.push(Column::new(self.plan, &field.name));
            columns.len() - 1
        });
        columns[index].coverage.is_named |= !field.is_pooled;
        index
    }

    fn count_frame(&mut self, input: Frame) {
        if self.inputs.len() == HISTORY {
            self.inputs.pop_front();
        }
        self.inputs.push_back(input);
        let outcome = &mut self.outcome;
        outcome.frames += 1;
        outcome.compared_frames += u32::from(!self.asked.is_empty());
        if let Some(stride) = &mut outcome.stride
            && outcome.frames > *stride * PLOTTED_FRAMES
        {
            *stride *= 2;
            for column in &mut outcome.columns {
                column.thin_samples(*stride);
            }
        }
    }

    fn check(&mut self, field: String, original: Value, port: Value) {
        self.outcome.checks += 1;
        if original != port {
            let difference = Difference {
                field,
                original,
                port,
            };
            self.diverge(vec![difference], true);
        }
    }

    fn compare_frame(&mut self, expected: &[Value], answers: &[Value]) {
        let Outcome { frames, stride, .. } = self.outcome;
        let mut differences = Vec::new();
        for (at, (name, &port)) in self.asked.iter().zip(answers).enumerate() {
            let original = expected.get(at).copied().unwrap_or(Value::NONE);
            let agrees = match self.active.get(at) {
                Some(&index) => self.outcome.columns[index].take(frames, original, port, stride),
                None => port == Value::NONE || self.forgives_beyond(name),
            };
            if !agrees {
                differences.push(Difference {
                    field: name.clone(),
                    original,
                    port,
                });
            }
        }
        if !differences.is_empty() {
            self.diverge(differences, false);
        }
    }

    /// A field with a tolerance is judged only while the original has it.
    fn forgives_beyond(&self, name: &str) -> bool {
        let tolerance = self.plan.tolerances.get(name);
        tolerance.is_some_and(|tolerance| tolerance.late > 0 || tolerance.only.is_some())
    }

    /// Keeps the first divergence that is not forgiven, or failing that the known failure's.
    fn diverge(&mut self, differences: Vec<Difference>, between_frames: bool) {
        if self.outcome.has_diverged() {
            return;
        }
        let (forgiven, others): (Vec<_>, Vec<_>) = differences
            .into_iter()
            .partition(|difference| self.forgives(&difference.field, between_frames));
        let names = forgiven.iter().map(|difference| difference.field.clone());
        self.outcome.forgiven.extend(names);
        self.outcome.is_known = others.is_empty();
        if !self.outcome.is_known {
            self.outcome.divergence = Some(self.divergence(others, between_frames));
        } else if self.outcome.divergence.is_none() {
            self.outcome.divergence = Some(self.divergence(forgiven, between_frames));
        }
    }

    /// A known failure forgives the fields that it names. One that names none forgives whatever
    /// drifts apart once it has begun, but no later `expect` of anything else.
    fn forgives(&self, field: &str, between_frames: bool) -> bool {
        let Some(known) = &self.outcome.known_failure else {
            return false;
        };
        let has_begun = self.outcome.divergence.is_some();
        if !has_begun && known.frame.is_some_and(|due| due != self.outcome.frames) {
            return false;
        }
        if !known.fields.is_empty() {
            return self.plan.failing_fields.contains(field);
        }
        !has_begun || !between_frames || self.outcome.forgiven.contains(field)
    }

    fn divergence(&self, differences: Vec<Difference>, between_frames: bool) -> Divergence {
        let frame = self.outcome.frames;
        let leading = differences.iter().take(LISTED_NAMES);
        let columns: Vec<_> = leading
            .map(|each| self.outcome.column(&each.field))
            .collect();
        let first = frame + 1 - self.inputs.len() as u32;
        let moment = |(frame, &input)| {
            let sample = |column: &Option<&Column>| -> Option<Sample> { (*column)?.recent(frame) };
            Moment {
                frame,
                input,
                samples: columns.iter().map(sample).collect(),
            }
        };
        let mut pad = self.plan.pad().clone();
        if let Some(before) = self.before_pad {
            pad.truncate((frame - before) as usize);
        }
        let framing = &self.plan.rules.frame;
        let is_latched = framing.latch.is_some() && self.before_pad.is_none_or(|steps| steps == 0);
        Divergence {
            frame,
            between_frames,
            pad,
            input_lag: if is_latched { 0 } else { framing.latency },
            history: (first..).zip(&self.inputs).map(moment).collect(),
            differences,
        }
    }
}

fn get(port: &mut dyn Port, names: &[String]) -> Result<Vec<Value>> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    one_each(port.get(names)?, names)
}

fn one_each(values: Vec<Value>, names: &[String]) -> Result<Vec<Value>> {
    if values.len() != names.len() {
        let cause = format!(
            "the port gave {} values for {} fields",
            values.len(),
            names.len()
        );
        return Err(Error::new(cause, "answer with one value for each field"));
    }
    Ok(values)
}
