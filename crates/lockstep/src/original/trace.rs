//! The original's fields, with no port.

use lockstep_port::Trace;

use super::{Original, blame, conclude};
use crate::document::{Data, Node};
use crate::error::{Place, Result};
use crate::fields::Chosen;
use crate::plan::Plan;
use crate::profile::Checker;
use crate::recording::Event;
use crate::script::{Expr, Kind, Names, Width};
use crate::session::Session;

enum Probe {
    Field(Chosen),
    Expression(Expr),
}

impl Original {
    /// Plays `plan` on the original alone, and gives a row for each frame of its pad, and the
    /// reason if a script stopped it early.
    ///
    /// `columns` is a list with commas between, or empty for the fields that the scenario compares.
    /// Each is a field, a group, an expression such as `s16[0x800e2b6c] & 4095`, or an address or a
    /// symbol, which is read as `s32`.
    pub fn trace(&self, plan: &Plan, columns: &str) -> Result<(Trace, Option<String>)> {
        let mut session = self.boot(plan)?;
        session
            .prelude()
            .map_err(|halt| blame(&session, halt.into()))?;
        let mut probes = Vec::new();
        for column in split(columns) {
            probes.extend(probe(&mut session, column)?);
        }
        if probes.is_empty() {
            session.compare_for_pad()?;
            let fields = session.compared().iter().cloned();
            probes.extend(fields.map(|field| (field.name.clone(), Probe::Field(field))));
        }
        let mut trace = Trace::new(probes.iter().map(|(name, _)| name.clone()).collect());
        let played = session.play_pad(plan.pad(), |session| {
            session.charge(probes.len())?;
            let row = probes.iter().map(|(_, probe)| match probe {
                Probe::Field(field) => session.field(field),
                Probe::Expression(expr) => session.value(expr, &[]),
            });
            trace.push(row.collect::<Result<_, _>>()?);
            Ok(true)
        });
        conclude(&mut session, played).map_err(|error| blame(&session, error))?;
        match session.events.pop() {
            Some(Event::Stop(why)) => Ok((trace, Some(why))),
            _ => Ok((trace, None)),
        }
    }
}

/// The items between the commas that are outside brackets.
fn split(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let parts = list.split(move |c| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    });
    parts.map(str::trim).filter(|item| !item.is_empty())
}

/// What one item of the list stands for, with the headings.
fn probe(session: &mut Session<'_>, item: &str) -> Result<Vec<(String, Probe)>> {
    let rules = &session.plan.rules;
    let place = Place::new("the list of fields", item.to_owned()).part(0..item.len());
    let node = Node {
        place,
        data: Data::Text(item.to_owned()),
    };
    let named = Names::read(node.clone()).and_then(|names| session.expand(&names, &[]));
    let mut expr = match (named, Expr::read(node)) {
        (Ok(fields), _) => {
            return Ok(fields
                .into_iter()
                .map(|field| (field.name.clone(), Probe::Field(field)))
                .collect());
        }
        (Err(unknown), Err(_)) if item.contains('{') => return Err(unknown),
        (Err(_), expr) => expr?,
    };
    Checker::new(rules)?.condition(&expr)?;
    let is_address = match &expr.kind {
        Kind::Name(name) => rules.symbols.get(name).is_some(),
        kind => matches!(kind, Kind::Literal(_)),
    };
    if is_address {
        expr.kind = Kind::Memory(Width::S32, Box::new(expr.clone()));
    }
    Ok(vec![(item.to_owned(), Probe::Expression(expr))])
}
