//! The original's fields, with no port.

use std::collections::HashSet;
use std::ops::ControlFlow;

use lockstep_port::Value;
use psx_files::Result;

use super::{Original, blame};
use crate::fields::Chosen;
use crate::plan::Plan;
use crate::profile::Checker;
use crate::script::{Expr, Kind, Names, Width};
use crate::session::{Flow, Halt, Selection, Session, add_fields};
use crate::tree::text_value;

/// What [`Original::trace`] gives, in this order.
#[derive(Clone, Copy, Debug)]
pub enum TraceLine<'a> {
    /// The columns' names, once.
    Headings(&'a [String]),
    /// Their values after the next frame of the pad.
    Row(&'a [Value]),
    /// One of the oracle's notes, or the reason for a stop that the scenario allows.
    Note(&'a str),
}

/// One item of the list of columns.
enum Item {
    Names(Names),
    /// With its heading.
    Expression(String, Expr),
}

/// The columns that one item comes to.
enum Probe<'n> {
    Fields {
        now: Selection<'n>,
        /// Every field that is selected in any frame.
        ever: Vec<Chosen>,
    },
    Expression(&'n str, &'n Expr),
}

impl Original {
    /// Plays `plan` on the original alone, and gives `take` each line as it comes, until it has had
    /// enough. If the run fails, the rows before have been given.
    ///
    /// `columns` is a list with commas between, or empty for the fields that the scenario compares.
    /// Each is a field, a group, an expression such as `s16[0x800e2b6c] & 4095`, or an address or a
    /// symbol, which is read as `s32`. A pool has columns for all the members that it ever has.
    pub fn trace(
        &self,
        plan: &Plan,
        columns: &str,
        take: &mut dyn FnMut(TraceLine<'_>) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut session = self.boot(plan)?;
        let prepared = session.prelude();
        prepared.map_err(|halt| blame(&session, halt.into()))?;
        let items = split(columns).map(|item| read_item(&mut session, item));
        let items: Vec<Item> = items.collect::<Result<_>>()?;
        let mut probes = probes(&mut session, &items)?;
        find_members(&mut session, &mut probes)?;

        let headings: Vec<String> = probes.iter().flat_map(Probe::headings).collect();
        let mut give = |line: TraceLine<'_>| take(line).is_continue();
        give(TraceLine::Headings(&headings));
        let played = session.play_pad(plan.pad(), |session| {
            let mut row = Vec::new();
            for probe in &mut probes {
                probe.read(session, &mut row)?;
            }
            Ok(give(TraceLine::Row(&row)))
        });
        let stop = match &played {
            Err(Halt::Stop(why)) => {
                Some(format!("stopped after frame {}: {why}", session.frames()))
            }
            _ => None,
        };
        let concluded = session.conclude(played);
        concluded.map_err(|halt| blame(&session, halt.into()))?;
        for note in session.notes().iter().chain(&stop) {
            give(TraceLine::Note(note));
        }
        Ok(())
    }
}

fn probes<'p: 'n, 'n>(session: &mut Session<'p>, items: &'n [Item]) -> Flow<Vec<Probe<'n>>> {
    let fields = |now: Selection<'n>| Probe::Fields {
        ever: now.fields.clone(),
        now,
    };
    if items.is_empty() {
        session.compare_for_pad()?;
        return Ok(vec![fields(session.take_compared())]);
    }
    let probe = |item: &'n Item| match item {
        Item::Expression(heading, expr) => Ok(Probe::Expression(heading, expr)),
        Item::Names(names) => {
            let mut selection = Selection::default();
            selection.change(session, names, &[], true)?;
            Ok(fields(selection))
        }
    };
    items.iter().map(probe).collect()
}

/// The headings come first, so with a pool among the columns the pad is played once to find them.
fn find_members<'p: 'n, 'n>(session: &mut Session<'p>, probes: &mut [Probe<'n>]) -> Result<()> {
    let mut pools = Vec::new();
    for probe in probes {
        if let Probe::Fields { now, ever } = probe
            && now.is_live()
        {
            pools.push((now.clone(), ever));
        }
    }
    if pools.is_empty() {
        return Ok(());
    }
    let start = session.checkpoint();
    // Whatever ends this run early ends the next too, which reports it.
    let _ = session.play_pad(session.plan.pad(), |session| {
        for (now, ever) in &mut pools {
            if now.refresh(session)? {
                add_fields(ever, now.fields.clone())?;
            }
        }
        Ok(true)
    });
    session.rewind(&start)
}

impl<'n> Probe<'n> {
    fn headings(&self) -> Vec<String> {
        match self {
            Self::Fields { ever, .. } => ever.iter().map(|field| field.name.clone()).collect(),
            Self::Expression(heading, _) => vec![(*heading).to_owned()],
        }
    }

    fn read<'p: 'n>(&mut self, session: &mut Session<'p>, row: &mut Vec<Value>) -> Flow {
        match self {
            Self::Expression(_, expr) => row.push(session.value(expr, &[])?),
            Self::Fields { now, ever } => {
                now.refresh(session)?;
                let is_whole = now.fields.len() == ever.len();
                let mut present = HashSet::new();
                if !is_whole {
                    present.extend(now.fields.iter().map(|field| &field.name));
                }
                for field in ever {
                    row.push(if is_whole || present.contains(&field.name) {
                        session.field(field)?
                    } else {
                        Value::NONE
                    });
                }
            }
        }
        Ok(())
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

fn read_item(session: &mut Session<'_>, item: &str) -> Result<Item> {
    let rules = &session.plan.rules;
    let written = text_value("the list of fields", item);
    let named = Names::read(&written).and_then(|names| {
        Selection::default().change(session, &names, &[], true)?;
        Ok(names)
    });
    let mut expr = match (named, Expr::read(&written)) {
        (Ok(names), _) => return Ok(Item::Names(names)),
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
    Ok(Item::Expression(item.to_owned(), expr))
}
