//! From lists of names, with their groups and ranges, to single fields.

use std::collections::HashSet;

use crate::error::{Error, Result};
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
}

/// Works out the numbers in braces.
pub(crate) trait Numbers {
    /// `group` holds the placeholders of the group that `expr` is in, if it is in one.
    fn number(&mut self, expr: &Expr, group: Option<&[Binding]>) -> Result<i64>;
}

/// For lists that are read with no original at hand.
pub(crate) struct Literals;

impl Numbers for Literals {
    fn number(&mut self, expr: &Expr, _: Option<&[Binding]>) -> Result<i64> {
        match expr.kind {
            Kind::Literal(value) => value.0,
            _ => None,
        }
        .ok_or_else(|| {
            let cause = "a tolerance cannot be for fields whose names are worked out in play";
            expr.place
                .error(cause, "name the fields with plain numbers")
        })
    }
}

struct Expansion<'a> {
    rules: &'a Rules,
    numbers: &'a mut dyn Numbers,
    fields: Vec<Chosen>,
    /// Fields and groups already dealt with, so that none is listed twice.
    seen: HashSet<String>,
}

impl Rules {
    /// The field of this name, if there is one.
    pub fn field(&self, name: &str) -> Option<Chosen> {
        let (index, bindings) = self
            .fields
            .find(name, &|list, word| self.word(list, word))?;
        let name = name.to_owned();
        Some(Chosen {
            name,
            index,
            bindings,
        })
    }

    /// The size of a whole turn of the field of this name, if it wraps.
    pub fn wraps(&self, name: &str) -> Option<u32> {
        self.fields.items[self.field(name)?.index].1.wraps
    }

    fn word(&self, placeholder: &str, word: &str) -> Option<i64> {
        self.words.get(placeholder)?.get(word).copied()
    }

    /// Every field that `names` come to, in order and once each.
    pub fn expand(&self, names: &Names, numbers: &mut dyn Numbers) -> Result<Vec<Chosen>> {
        let mut expansion = Expansion {
            rules: self,
            numbers,
            fields: Vec::new(),
            seen: HashSet::new(),
        };
        expansion.add(names, None, 0)?;
        Ok(expansion.fields)
    }
}

pub(crate) fn too_many_fields() -> Error {
    let cause = format!("this comes to more than {} fields", limits::FIELDS);
    Error::new(cause, "narrow the range, or split the scenario")
}

impl Expansion<'_> {
    fn add(&mut self, names: &Names, group: Option<&[Binding]>, depth: usize) -> Result<()> {
        let rules = self.rules;
        for template in &names.0 {
            for name in self.fill(template, group)? {
                if !self.seen.insert(name.clone()) {
                    continue;
                }
                if self.seen.len() > limits::FIELDS {
                    return Err(too_many_fields().at(&template.place));
                }
                if let Some(field) = rules.field(&name) {
                    self.fields.push(field);
                    continue;
                }
                let found = rules
                    .groups
                    .find(&name, &|list, word| rules.word(list, word));
                let (index, bindings) =
                    found.ok_or_else(|| rules.unknown_field(&name).at(&template.place))?;
                if depth == limits::NESTING {
                    let cause = format!("groups are nested more than {depth} deep");
                    return Err(template.place.error(cause, "list the fields themselves"));
                }
                self.add(&rules.groups.items[index].1, Some(&bindings), depth + 1)?;
            }
        }
        Ok(())
    }

    /// The names that one item stands for.
    fn fill(&mut self, template: &Template, group: Option<&[Binding]>) -> Result<Vec<String>> {
        let mut names = vec![String::new()];
        for part in &template.parts {
            let choices = match part {
                Part::Text(text) => vec![text.clone()],
                Part::One(expr) => vec![self.word(expr, group)?],
                Part::Each(first, last) => {
                    let range =
                        self.numbers.number(first, group)?..=self.numbers.number(last, group)?;
                    range
                        .take(limits::FIELDS + 1)
                        .map(|number| number.to_string())
                        .collect()
                }
            };
            if names.len() * choices.len() > limits::FIELDS {
                return Err(too_many_fields().at(&template.place));
            }
            let longest = |texts: &[String]| texts.iter().map(String::len).max().unwrap_or(0);
            if longest(&names) + longest(&choices) > limits::NAME_BYTES {
                let cause = format!("this comes to a name of over {} bytes", limits::NAME_BYTES);
                return Err(template.place.error(cause, "shorten it"));
            }
            let longer = |name: &String| {
                choices
                    .iter()
                    .map(|end| format!("{name}{end}"))
                    .collect::<Vec<_>>()
            };
            names = names.iter().flat_map(longer).collect();
        }
        Ok(names)
    }

    /// A group's placeholder stays the word that it matched; anything else becomes a number.
    fn word(&mut self, expr: &Expr, group: Option<&[Binding]>) -> Result<String> {
        let is_it = |binding: &&Binding| matches!(&expr.kind, Kind::Name(name) if *name == binding.placeholder);
        match group.unwrap_or_default().iter().find(is_it) {
            Some(binding) => Ok(binding.word.clone()),
            None => Ok(self.numbers.number(expr, group)?.to_string()),
        }
    }
}
