//! What the port is told: the fields being compared, and every other event, within the limits.

use lockstep_port::Value;
use psx_files::{ErrorKind, Result};

use super::{Flow, Halt, Output, Scope, Selection, Session};
use crate::event::{Compared, Event};
use crate::limits;
use crate::plan::too_many_frames;
use crate::script::{Expr, Names};

/// What a request between frames counts for against [`limits::VALUES`].
const REQUEST_VALUES: usize = 4;

impl<'p> Session<'p> {
    /// Follows the pools to their present sizes, and gives the compared fields' values.
    pub(super) fn read_compared(&mut self, compared: &mut Selection<'p>) -> Flow<Vec<Value>> {
        if compared.refresh(self)? {
            self.announce(compared)?;
        }
        let mut absent = Vec::new();
        for field in &compared.beyond {
            // An unused slot may hold anything, even a pointer to nowhere; it is then not judged.
            if matches!(self.field(field), Ok(Value::NONE)) {
                absent.push(&field.name);
            }
        }
        if !absent.iter().copied().eq(&self.state.absent) {
            self.state.absent = absent.into_iter().cloned().collect();
            self.tell_port(Event::Absent(self.state.absent.clone()))?;
        }
        compared.read(self)
    }

    pub(super) fn compare_own_fields(&mut self, scope: &Scope<'p>) -> Flow {
        self.state.has_used_fields = true;
        match &self.plan.scenario.fields {
            Some(names) => self.change_compared(names, scope, true),
            None => self.change_compared(&self.plan.default_fields, &Scope::new(), true),
        }
    }

    pub(super) fn change_compared(
        &mut self,
        names: &'p Names,
        scope: &Scope<'p>,
        adds: bool,
    ) -> Flow {
        self.with_compared(|session, compared| {
            compared.change(session, names, scope, adds)?;
            session.charge(compared.fields.len())?;
            session.announce(compared)
        })
    }

    /// Lends out the compared fields, which need the rest of the session to work themselves out.
    pub(super) fn with_compared<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut Selection<'p>) -> Flow<T>,
    ) -> Flow<T> {
        let mut compared = std::mem::take(&mut self.state.compared);
        let result = work(self, &mut compared);
        self.state.compared = compared;
        result
    }

    fn announce(&mut self, compared: &Selection<'p>) -> Flow {
        let fields = compared.fields.iter().map(|field| Compared {
            name: field.name.clone(),
            is_pooled: field.is_pooled,
        });
        self.tell_port(Event::Compare(fields.collect()))
    }

    pub(super) fn tell_notes(&mut self) -> Flow {
        while let Some(note) = self.notes().get(self.state.notes_told).cloned() {
            self.state.notes_told += 1;
            self.tell_port(Event::Note(note))?;
        }
        Ok(())
    }

    pub(super) fn tell_port(&mut self, event: Event) -> Flow {
        if let Event::Set(_) | Event::Call(..) | Event::Expect(..) | Event::Idle(_) = event {
            self.charge(REQUEST_VALUES)?;
        }
        match &mut self.output {
            Output::Nowhere => {}
            Output::Kept(events) => events.push(event),
            Output::To(follower) => {
                if follower(event).is_break() {
                    return Err(Halt::Enough);
                }
            }
        }
        Ok(())
    }

    /// How many of the compared fields are not in pools.
    pub(super) fn named_fields(&self) -> usize {
        let fields = self.state.compared.fields.iter();
        fields.filter(|field| !field.is_pooled).count()
    }

    /// Refuses, before they are played, frames that would take the scenario past a limit.
    pub(super) fn check_room(&self, frames: usize) -> Result<()> {
        if self.state.frame as usize + frames > limits::FRAMES as usize {
            return Err(too_many_frames());
        }
        check_values(
            frames
                .saturating_mul(self.named_fields())
                .saturating_add(self.state.values),
        )
    }

    pub(super) fn frames_to_idle(&mut self, count: &Expr, scope: &Scope<'p>) -> Flow<u32> {
        let count = self.count(count, scope, limits::FRAMES)?;
        self.state.idled += count;
        if self.state.idled > limits::FRAMES {
            return Err(too_many_frames().into());
        }
        Ok(count)
    }

    pub(super) fn charge(&mut self, values: usize) -> Result<()> {
        self.state.values += values;
        check_values(self.state.values)
    }
}

fn check_values(values: usize) -> Result<()> {
    if values > limits::VALUES {
        let cause = format!("the scenario comes to more than {} values", limits::VALUES);
        return Err(ErrorKind::Limit.error(cause, "compare fewer fields, or split it"));
    }
    Ok(())
}
