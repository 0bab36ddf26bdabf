//! A second original in the port's place.

use std::collections::HashMap;

use lockstep_port::{Parameter, Picture, Port, Slot, Value};
use psx_files::{Error, Result};
use psx_pad::Frame;

use super::Original;
use crate::fields::Chosen;
use crate::plan::Plan;
use crate::session::{Checkpoint, Session};

type Answer<T> = lockstep_port::Result<T>;

/// Another build of the same program as a [`Port`]: a patched copy, or a decompilation that does not
/// match yet. It is driven by the same plan as the first.
///
/// An action, `port.name(…)`, runs the profile's procedure of that name, which must play no frames.
pub struct Replica<'p> {
    original: &'p Original,
    session: Session<'p>,
    slots: HashMap<Slot, Checkpoint<'p>>,
}

impl<'p> Replica<'p> {
    /// Boots `original`. The plan must have no latency, since both sides have the same.
    pub fn new(original: &'p Original, plan: &'p Plan) -> Result<Self> {
        if plan.rules.frame.latency != 0 {
            return Err(Error::new(
                "a second original is as late as the first, and the profile would hold its pad back",
                "amend the profile with `latency = 0` under `[frame]`",
            ));
        }
        Ok(Self {
            original,
            session: original.boot(plan)?,
            slots: HashMap::new(),
        })
    }

    /// Draws from now on, so that [`Port::picture`] has something to show.
    pub fn drawing(mut self) -> Self {
        self.session.guest.set_drawing(true);
        self
    }

    fn field(&self, name: &str) -> Answer<Chosen> {
        self.session
            .plan
            .rules
            .field(name)
            .ok_or_else(|| lockstep_port::Error::no_field(name))
    }
}

fn lost(error: impl Into<Error>) -> lockstep_port::Error {
    let error = error.into();
    lockstep_port::Error::Lost {
        cause: format!("in the second original: {error}"),
        remedy: error.remedy().to_owned(),
    }
}

impl Port for Replica<'_> {
    /// The parameters are the plan's, which the boot has had already.
    fn reset(&mut self, _: &[Parameter]) -> Answer<()> {
        let booted = self.original.boot(self.session.plan).map_err(lost)?;
        self.session.rewind(&booted.checkpoint()).map_err(lost)
    }

    fn step(&mut self, frame: Frame) -> Answer<()> {
        self.session.play_original(frame).map_err(lost)
    }

    fn get(&mut self, fields: &[String]) -> Answer<Vec<Value>> {
        let read = |name: &String| {
            let field = self.field(name)?;
            self.session.field(&field).map_err(lost)
        };
        fields.iter().map(read).collect()
    }

    fn set(&mut self, values: &[(String, Value)]) -> Answer<()> {
        values.iter().try_for_each(|(name, value)| {
            let field = self.field(name)?;
            // A derived field cannot be written, but needs no writing when it is right already.
            if self.session.field(&field).map_err(lost)? == *value {
                return Ok(());
            }
            self.session.set_field(&field, *value).map_err(lost)
        })
    }

    fn call(&mut self, action: &str, arguments: &[Value]) -> Answer<Value> {
        let frames = self.session.frames();
        let answer = self.session.procedure(action, arguments).map_err(lost)?;
        if self.session.frames() != frames {
            return Err(lost(Error::new(
                format!("`port.{action}` runs the procedure `{action}`, which plays frames"),
                format!(
                    "keep only the writes in `{action}`, and play from a procedure that calls it"
                ),
            )));
        }
        Ok(answer)
    }

    fn save(&mut self, slot: Slot) -> Answer<()> {
        self.slots.insert(slot, self.session.checkpoint());
        Ok(())
    }

    fn restore(&mut self, slot: Slot) -> Answer<()> {
        let saved = self.slots.get(&slot);
        let saved = saved.ok_or_else(|| lockstep_port::Error::empty_slot(slot))?;
        self.session.rewind(saved).map_err(lost)
    }

    fn picture(&mut self) -> Answer<Picture> {
        let now = self.session.checkpoint();
        let picture = self.session.screen().map_err(lost)?;
        self.session.rewind(&now).map_err(lost)?;
        Ok(picture)
    }

    fn finish(&mut self) -> Answer<Vec<String>> {
        let notes = self.session.notes().iter();
        Ok(notes
            .map(|note| format!("in the second original: {note}"))
            .collect())
    }
}
