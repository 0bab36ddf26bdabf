//! The fields that lists of names come to, kept up to date as pools grow and shrink.

use std::collections::HashSet;

use lockstep_port::Value;
use psx_files::Result;

use super::chain::Chain;
use super::{Flow, Scope, Session};
use crate::fields::{Chosen, Number, Numbers, too_many_fields};
use crate::limits;
use crate::script::{Expr, Names, Part};

/// Fields, and the statements that chose them.
#[derive(Clone, Default)]
pub(crate) struct Selection<'n> {
    changes: Vec<Change<'n>>,
    /// The numbers in braces that can change in play. While none does, the fields stand.
    bounds: Vec<Bound<'n>>,
    pub fields: Vec<Chosen>,
    /// The chain of each field, from when they are first read until they change.
    chains: Option<Vec<Option<Chain>>>,
    /// The fields of the slot after each pool's last.
    pub beyond: Vec<Chosen>,
}

/// One `compare` or `ignore`.
#[derive(Clone)]
struct Change<'n> {
    names: &'n Names,
    adds: bool,
    scope: Scope<'n>,
    /// The list's own single numbers, as in `npc{target}`. They are worked out only once.
    pinned: Vec<(&'n Expr, Value)>,
}

#[derive(Clone)]
struct Bound<'n> {
    expr: &'n Expr,
    scope: Scope<'n>,
    value: Value,
}

impl<'n> Selection<'n> {
    /// Whether the fields can change from frame to frame.
    pub fn is_live(&self) -> bool {
        !self.bounds.is_empty()
    }

    /// Whether there is no field, nor a pool that could bring one.
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && !self.is_live()
    }

    /// Adds the fields that `names` come to, or takes them out.
    pub fn change<'p: 'n>(
        &mut self,
        session: &mut Session<'p>,
        names: &'n Names,
        scope: &[(&'n str, Value)],
        adds: bool,
    ) -> Flow {
        let mut pinned = Vec::new();
        for part in names.0.iter().flat_map(|template| &template.parts) {
            if let Part::One(expr) = part {
                pinned.push((expr, session.value(expr, scope)?));
            }
        }
        let change = Change {
            names,
            adds,
            scope: scope.to_vec(),
            pinned,
        };
        let count = self.changes.len();
        self.changes.retain(|earlier| !earlier.is_like(&change));
        let is_repeated = self.changes.len() < count;
        self.apply(session, &change, !is_repeated)?;
        self.changes.push(change);
        Ok(())
    }

    /// Works the fields out again if a bound has moved, and says whether one has.
    pub fn refresh<'p: 'n>(&mut self, session: &mut Session<'p>) -> Flow<bool> {
        let mut has_moved = false;
        // A later bound may only be readable while the earlier ones stand.
        for bound in &self.bounds {
            has_moved = has_moved || session.value(bound.expr, &bound.scope)? != bound.value;
        }
        if has_moved {
            for change in std::mem::take(self).changes {
                self.apply(session, &change, true)?;
                self.changes.push(change);
            }
        }
        Ok(has_moved)
    }

    /// The fields' values in the original.
    pub fn read(&mut self, session: &mut Session<'_>) -> Flow<Vec<Value>> {
        let compile = || {
            self.fields
                .iter()
                .map(|field| session.chain(field))
                .collect()
        };
        let chains = self.chains.get_or_insert_with(compile);
        let mut values = Vec::with_capacity(self.fields.len());
        for (field, chain) in self.fields.iter().zip(chains) {
            values.push(session.chained_field(field, chain.as_ref())?);
        }
        Ok(values)
    }

    fn apply<'p: 'n>(
        &mut self,
        session: &mut Session<'p>,
        change: &Change<'n>,
        is_new: bool,
    ) -> Flow {
        self.chains = None;
        let rules = &session.plan.rules;
        let mut numbers = InScope {
            session,
            change,
            bounds: Vec::new(),
        };
        let expanded = rules.expand(change.names, &mut numbers)?;
        for bound in numbers.bounds {
            if is_new || !self.bounds.iter().any(|known| known.is_like(&bound)) {
                self.bounds.push(bound);
            }
        }
        let cost = 10 * (expanded.fields.len() + expanded.beyond.len()) + self.changes.len();
        session.work = session.work.saturating_add(cost as u32);
        if change.adds {
            add_fields(&mut self.fields, expanded.fields)?;
            add_fields(&mut self.beyond, expanded.beyond)?;
        } else {
            let gone = expanded.fields.iter().chain(&expanded.beyond);
            let gone: HashSet<&String> = gone.map(|field| &field.name).collect();
            self.fields.retain(|field| !gone.contains(&field.name));
            self.beyond.retain(|field| !gone.contains(&field.name));
        }
        if !self.beyond.is_empty() {
            let compared: HashSet<&String> = self.fields.iter().map(|field| &field.name).collect();
            self.beyond.retain(|field| !compared.contains(&field.name));
        }
        Ok(())
    }
}

/// Appends the fields that are not there yet.
pub(crate) fn add_fields(fields: &mut Vec<Chosen>, mut more: Vec<Chosen>) -> Result<()> {
    let known: HashSet<&String> = fields.iter().map(|field| &field.name).collect();
    more.retain(|field| !known.contains(&field.name));
    fields.append(&mut more);
    if fields.len() > limits::FIELDS {
        return Err(too_many_fields());
    }
    Ok(())
}

impl Change<'_> {
    /// Whether both are the same statement with the same numbers, so that only the later counts.
    fn is_like(&self, other: &Self) -> bool {
        let mut pins = self.pinned.iter().zip(&other.pinned);
        std::ptr::eq(self.names, other.names)
            && self.scope == other.scope
            && pins.all(|((_, one), (_, another))| one == another)
    }
}

impl Bound<'_> {
    fn is_like(&self, other: &Self) -> bool {
        std::ptr::eq(self.expr, other.expr)
            && self.scope == other.scope
            && self.value == other.value
    }
}

/// Works out the numbers of one change, and keeps those that can move.
struct InScope<'a, 'p, 'n> {
    session: &'a mut Session<'p>,
    change: &'a Change<'n>,
    bounds: Vec<Bound<'n>>,
}

impl<'p: 'n, 'n> Numbers<'n> for InScope<'_, 'p, 'n> {
    fn number(&mut self, expr: &'n Expr, group: Option<&[(&'n str, Value)]>) -> Result<Number> {
        let mut pins = self.change.pinned.iter();
        if let Some(&(_, value)) = pins.find(|(pinned, _)| std::ptr::eq(*pinned, expr)) {
            let varies = false;
            return Ok(Number { value, varies });
        }
        let scope = group.unwrap_or(&self.change.scope);
        self.session.has_read_state = false;
        let value = self.session.value(expr, scope)?;
        let varies = self.session.has_read_state;
        if varies {
            let scope = scope.to_vec();
            self.bounds.push(Bound { expr, scope, value });
        }
        Ok(Number { value, varies })
    }
}
