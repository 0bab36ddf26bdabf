//! From lists of names, with their groups and ranges, to single fields.

use std::collections::HashSet;

use lockstep_port::Value;
use psx_files::{Error, ErrorKind, Result};

use crate::limits;
use crate::profile::{Binding, Rules};
use crate::script::{Expr, Kind, Names, Part, Template};

/// One field of the profile, with its placeholders filled.
#[derive(Clone, Debug)]
pub(crate) struct Chosen {
    pub name: String,
    /// Of its definition in the profile.
    pub index: usize,
    pub bindings: Vec<Binding>,
    /// Whether a range brought it in.
    pub is_pooled: bool,
}

/// A number in braces.
pub(crate) struct Number {
    pub value: Value,
    /// Whether it was read from the original's state, and so can change.
    pub varies: bool,
}

/// Works out the numbers in braces.
pub(crate) trait Numbers<'n> {
    /// `group` holds the placeholders of the group that `expr` is in, if it is in one.
    fn number(&mut self, expr: &'n Expr, group: Option<&[(&'n str, Value)]>) -> Result<Number>;
}

/// For lists that are read with no original at hand.
pub(crate) struct Literals;

impl Numbers<'_> for Literals {
    fn number(&mut self, expr: &Expr, _: Option<&[(&str, Value)]>) -> Result<Number> {
        let Kind::Literal(value) = expr.kind else {
            let cause = "a tolerance cannot be for fields whose names are worked out in play";
            return Err(expr
                .place
                .error(cause, "name the fields with plain numbers"));
        };
        let varies = false;
        Ok(Number { value, varies })
    }
}

/// What a list of names comes to.
#[derive(Default)]
pub(crate) struct Expanded {
    /// In order, and once each.
    pub fields: Vec<Chosen>,
    /// The fields of the slot after the last, for each range whose end can move.
    pub beyond: Vec<Chosen>,
}

struct Expansion<'a, 'n> {
    rules: &'n Rules,
    numbers: &'a mut dyn Numbers<'n>,
    expanded: Expanded,
    /// Fields and groups already dealt with, so that none is listed twice.
    seen: HashSet<(String, bool)>,
}

/// Where in the groups a list of names is.
#[derive(Clone, Copy, Default)]
struct Context<'a, 'n> {
    /// What the placeholders of its group matched.
    bindings: &'a [Binding],
    /// The same as locals, if it is in a group.
    locals: Option<&'a [(&'n str, Value)]>,
    depth: usize,
    is_pooled: bool,
    is_beyond: bool,
}

impl Rules {
    /// The field of this name, if there is one.
    pub fn field(&self, name: &str) -> Option<Chosen> {
        let (index, bindings) = self
            .fields
            .find(name, &|list, word| self.word(list, word))?;
        Some(Chosen {
            name: name.to_owned(),
            index,
            bindings,
            is_pooled: false,
        })
    }

    /// The index of the group of this name, and what its placeholders stand for.
    pub fn group(&self, name: &str) -> Option<(usize, Vec<Binding>)> {
        self.groups.find(name, &|list, word| self.word(list, word))
    }

    /// The size of a whole turn of the field of this name, if it wraps.
    pub fn wraps(&self, name: &str) -> Option<u32> {
        let (_, field) = &self.fields.items[self.field(name)?.index];
        field.wraps
    }

    fn word(&self, placeholder: &str, word: &str) -> Option<i64> {
        self.words.get(placeholder)?.get(word).copied()
    }

    pub fn expand<'n>(
        &'n self,
        names: &'n Names,
        numbers: &mut dyn Numbers<'n>,
    ) -> Result<Expanded> {
        let mut expansion = Expansion {
            rules: self,
            numbers,
            expanded: Expanded::default(),
            seen: HashSet::new(),
        };
        expansion.add_list(names, Context::default())?;
        Ok(expansion.expanded)
    }
}

pub(crate) fn too_many_fields() -> Error {
    let cause = format!("this comes to more than {} fields", limits::FIELDS);
    ErrorKind::Limit.error(cause, "narrow the range, or split the scenario")
}

impl<'n> Expansion<'_, 'n> {
    fn add_list(&mut self, names: &'n Names, context: Context<'_, 'n>) -> Result<()> {
        for template in &names.0 {
            let is_range = |part: &Part| matches!(part, Part::Each(..));
            let has_range = template.parts.iter().any(is_range);
            // What lies past a pool's end is not read, so only its plain fields can be known.
            if context.is_beyond && has_range {
                continue;
            }
            let context = Context {
                is_pooled: context.is_pooled || has_range,
                ..context
            };
            let place = |error: Error| error.at(&template.place);
            let (members, beyond) = self.fill(template, context).map_err(place)?;
            for name in members {
                self.add_name(name, context).map_err(place)?;
            }
            for name in beyond {
                let past_the_end = Context {
                    is_beyond: true,
                    ..context
                };
                self.add_name(name, past_the_end).map_err(place)?;
            }
        }
        Ok(())
    }

    fn add_name(&mut self, name: String, context: Context<'_, 'n>) -> Result<()> {
        let rules = self.rules;
        if !self.seen.insert((name.clone(), context.is_beyond)) {
            return Ok(());
        }
        if self.seen.len() > limits::FIELDS {
            return Err(too_many_fields());
        }
        if let Some(mut field) = rules.field(&name) {
            field.is_pooled = context.is_pooled;
            if context.is_beyond {
                self.expanded.beyond.push(field);
            } else {
                self.expanded.fields.push(field);
            }
            return Ok(());
        }
        let Some((index, bindings)) = rules.group(&name) else {
            // A pool whose slots are defined one by one has none past its last.
            if context.is_beyond {
                return Ok(());
            }
            return Err(rules.unknown_field(&name));
        };
        if context.depth == limits::NESTING {
            let cause = format!("groups are nested more than {} deep", context.depth);
            return Err(ErrorKind::Limit.error(cause, "list the fields themselves"));
        }
        let (pattern, members) = &rules.groups.items[index];
        let locals = pattern.locals(&bindings);
        let inner = Context {
            bindings: &bindings,
            locals: Some(&locals),
            depth: context.depth + 1,
            ..context
        };
        self.add_list(members, inner)
    }

    /// The names that one item stands for, and those of the slots just past its ranges.
    fn fill(
        &mut self,
        template: &'n Template,
        context: Context<'_, 'n>,
    ) -> Result<(Vec<String>, Vec<String>)> {
        let mut members = vec![String::new()];
        let mut beyond = Vec::new();
        for part in &template.parts {
            let (choices, next) = match part {
                Part::Text(text) => (vec![text.clone()], None),
                Part::One(expr) => (Vec::from_iter(self.word(expr, context)?), None),
                Part::Each(first, last) => self.range(first, last, context)?,
            };
            beyond = join(&beyond, &choices)?;
            beyond.extend(join(&members, next.as_slice())?);
            members = join(&members, &choices)?;
        }
        Ok((members, beyond))
    }

    /// A range's numbers, and the one after them if its end can move.
    fn range(
        &mut self,
        first: &'n Expr,
        last: &'n Expr,
        context: Context<'_, 'n>,
    ) -> Result<(Vec<String>, Option<String>)> {
        let from = self.number(first, context)?;
        let to = self.number(last, context)?;
        let (Value(Some(first)), Value(Some(last))) = (from.value, to.value) else {
            return Ok(Default::default());
        };
        let numbers = (first..=last).take(limits::FIELDS + 1);
        let next = first.max(last.saturating_add(1));
        Ok((
            numbers.map(|number| number.to_string()).collect(),
            to.varies.then(|| next.to_string()),
        ))
    }

    /// A group's placeholder stays the word that it matched; anything else becomes a number.
    fn word(&mut self, expr: &'n Expr, context: Context<'_, 'n>) -> Result<Option<String>> {
        if let Kind::Name(name) = &expr.kind
            && let Some(binding) = context
                .bindings
                .iter()
                .find(|each| each.placeholder == *name)
        {
            return Ok(Some(binding.word.clone()));
        }
        if context.is_beyond {
            return Ok(None);
        }
        let Value(number) = self.number(expr, context)?.value;
        Ok(number.map(|number| number.to_string()))
    }

    /// Only a number that can change may be `none`: it then names nothing for the time being.
    fn number(&mut self, expr: &'n Expr, context: Context<'_, 'n>) -> Result<Number> {
        let number = self.numbers.number(expr, context.locals)?;
        if number.value == Value::NONE && !number.varies {
            return Err(expr.none_for_a_number());
        }
        Ok(number)
    }
}

/// Each start with each end.
fn join(starts: &[String], ends: &[String]) -> Result<Vec<String>> {
    if starts.len() * ends.len() > limits::FIELDS {
        return Err(too_many_fields());
    }
    let longest = |texts: &[String]| texts.iter().map(String::len).max().unwrap_or(0);
    if longest(starts) + longest(ends) > limits::NAME_BYTES {
        let cause = format!("this comes to a name of over {} bytes", limits::NAME_BYTES);
        return Err(ErrorKind::Limit.error(cause, "shorten it"));
    }
    let mut names = Vec::new();
    for start in starts {
        names.extend(ends.iter().map(|end| format!("{start}{end}")));
    }
    Ok(names)
}
