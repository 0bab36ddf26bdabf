//! Playing a recording on the port, and comparing.

use std::collections::HashMap;

use lockstep_port::{Port, Value};
use psx_pad::Frame;

use crate::error::{Error, Result};
use crate::outcome::{Column, Difference, Divergence, Outcome, Sample};
use crate::plan::Plan;
use crate::recording::{Event, Recording};

impl Plan {
    /// Plays `recording` on `port` and compares them. It plays on after a divergence, for the report.
    ///
    /// It is an error if nothing at all was compared, or if a field never had a value on either side.
    pub fn compare(&self, recording: &Recording, port: &mut dyn Port) -> Result<Outcome> {
        let mut playback = Playback::new(self);
        let played = recording
            .events
            .iter()
            .try_for_each(|event| playback.play(event, port));
        let outcome = playback.outcome;
        if outcome.divergence.is_none() {
            played?;
            recording.failure.clone().map_or(Ok(()), Err)?;
            check_not_empty(&outcome).map_err(|error| error.during(self.name()))?;
        }
        Ok(outcome)
    }
}

fn check_not_empty(outcome: &Outcome) -> Result<()> {
    if outcome.compared_frames == 0 && outcome.checks == 0 {
        return Err(match &outcome.stop {
            Some(why) => Error::new(
                format!("no frame was compared before the stop: {why}"),
                "change the scenario so that this does not happen at once",
            ),
            None => Error::new(
                "no frame was compared",
                "give the scenario a `pad` of at least one frame, and at least one field",
            ),
        });
    }
    let absent = |column: &&Column| !column.samples.is_empty() && column.is_always_absent();
    match outcome.columns.iter().find(absent) {
        Some(column) => Err(Error::new(
            format!("`{}` was `none` on both sides in every frame", column.name),
            "check the field's definition, or leave it out of the comparison",
        )),
        None => Ok(()),
    }
}

/// A comparison under way.
#[derive(Clone)]
pub(crate) struct Playback<'p> {
    plan: &'p Plan,
    /// The fields compared now, and the index of each one's column.
    names: Vec<String>,
    active: Vec<usize>,
    columns: HashMap<String, usize>,
    pub outcome: Outcome,
}

impl<'p> Playback<'p> {
    pub fn new(plan: &'p Plan) -> Self {
        Self {
            plan,
            names: Vec::new(),
            active: Vec::new(),
            columns: HashMap::new(),
            outcome: Outcome::new(plan),
        }
    }

    /// Plays events until one diverges.
    pub fn play_to_divergence(&mut self, events: &[Event], port: &mut dyn Port) -> Result<()> {
        for event in events {
            if self.outcome.divergence.is_some() {
                break;
            }
            self.play(event, port)?;
        }
        Ok(())
    }

    fn play(&mut self, event: &Event, port: &mut dyn Port) -> Result<()> {
        let frames = self.outcome.frames();
        self.request(event, port).map_err(|error| {
            let name = self.plan.name();
            match event {
                Event::Frame(..) => error.during(format_args!("{name}, frame {}", frames + 1)),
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
                    self.check(
                        format!("{action}({})", arguments.join(", ")),
                        *expected,
                        answer,
                    );
                }
            }
            Event::Expect(field, expected) => {
                let answer = get(port, std::slice::from_ref(field))?[0];
                self.check(field.clone(), *expected, answer);
            }
            Event::Idle(frames) => (0..*frames).try_for_each(|_| port.step(Frame::IDLE))?,
            Event::Compare(names) => {
                self.active = names.iter().map(|name| self.column(name)).collect();
                self.names.clone_from(names);
            }
            Event::Frame(input, expected) => {
                port.step(*input)?;
                let answers = get(port, &self.names)?;
                self.outcome.inputs.push(*input);
                self.compare(expected, &answers);
            }
            Event::Stop(why) => self.outcome.stop = Some(why.clone()),
        }
        Ok(())
    }

    fn column(&mut self, name: &str) -> usize {
        let columns = &mut self.outcome.columns;
        *self.columns.entry(name.to_owned()).or_insert_with(|| {
            columns.push(Column {
                name: name.to_owned(),
                tolerance: self.plan.tolerances.get(name).copied().unwrap_or_default(),
                wraps: self.plan.rules.wraps(name),
                samples: Vec::new(),
            });
            columns.len() - 1
        })
    }

    fn check(&mut self, field: String, original: Value, port: Value) {
        self.outcome.checks += 1;
        if original != port {
            self.diverge(
                vec![Difference {
                    field,
                    original,
                    port,
                }],
                true,
            );
        }
    }

    fn compare(&mut self, expected: &[Value], answers: &[Value]) {
        let frame = self.outcome.frames();
        let mut differences = Vec::new();
        for ((&index, &original), &port) in self.active.iter().zip(expected).zip(answers) {
            let column = &mut self.outcome.columns[index];
            let recent = |sample: &&Sample| frame - sample.frame <= column.tolerance.late;
            let earlier = column
                .samples
                .iter()
                .rev()
                .take_while(recent)
                .map(|sample| sample.port);
            let mut candidates = std::iter::once(port).chain(earlier);
            let agrees =
                candidates.any(|port| column.tolerance.allows(original, port, column.wraps));
            column.samples.push(Sample {
                frame,
                agrees,
                original,
                port,
            });
            if !agrees && self.outcome.divergence.is_none() {
                let field = column.name.clone();
                differences.push(Difference {
                    field,
                    original,
                    port,
                });
            }
        }
        self.outcome.compared_frames += u32::from(!self.active.is_empty());
        if !differences.is_empty() {
            self.diverge(differences, false);
        }
    }

    fn diverge(&mut self, differences: Vec<Difference>, between_frames: bool) {
        let frame = self.outcome.frames();
        self.outcome.divergence.get_or_insert(Divergence {
            frame,
            between_frames,
            differences,
        });
    }
}

fn get(port: &mut dyn Port, names: &[String]) -> Result<Vec<Value>> {
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let values = port.get(names)?;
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
