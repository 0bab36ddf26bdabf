//! Labels, constants, and the values written with them.

use std::collections::BTreeMap;

use super::source::{is_name, literal, unquoted};
use crate::symbols::Symbols;

#[derive(Clone, Copy)]
struct Definition {
    statement: usize,
    value: u32,
    is_label: bool,
}

/// A value, and whether it was known by its statement in the first pass.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub bits: u32,
    pub known_early: bool,
}

impl Value {
    fn early(bits: u32) -> Self {
        let known_early = true;
        Self { bits, known_early }
    }
}

pub(super) struct Names<'a> {
    /// For names that the source does not define.
    outside: &'a Symbols,
    /// Only a numbered label has more than one definition. They are in source order.
    definitions: BTreeMap<String, Vec<Definition>>,
    statement: usize,
    complete: bool,
}

impl<'a> Names<'a> {
    pub fn new(outside: &'a Symbols) -> Self {
        Self {
            outside,
            definitions: BTreeMap::new(),
            statement: 0,
            complete: false,
        }
    }

    pub fn move_to(&mut self, statement: usize) {
        self.statement = statement;
    }

    /// Ends the first pass: from now on an unknown name is an error.
    pub fn complete(&mut self) {
        self.complete = true;
    }

    pub fn is_complete(&self) -> bool {
        self.complete
    }

    pub fn into_labels(self) -> BTreeMap<String, u32> {
        let named = self.definitions.into_iter();
        named
            .filter(|(name, all)| all[0].is_label && !is_numbered(name))
            .map(|(name, all)| (name, all[0].value))
            .collect()
    }

    pub fn define(&mut self, name: &str, value: u32, is_label: bool) -> Result<(), String> {
        if self.complete {
            return Ok(());
        }
        let all = self.definitions.entry(name.to_owned()).or_default();
        if !all.is_empty() && !is_numbered(name) {
            return Err(format!("`{name}` is defined twice; rename one"));
        }
        all.push(Definition {
            statement: self.statement,
            value,
            is_label,
        });
        Ok(())
    }

    /// A value that decides the layout, and so cannot wait for the second pass.
    pub fn early_value(&self, text: &str) -> Result<u32, String> {
        let value = self.value(text)?;
        let cause = || format!("`{text}` must be known here; define its names further up");
        value.known_early.then_some(value.bits).ok_or_else(cause)
    }

    pub fn value(&self, text: &str) -> Result<Value, String> {
        let half = |prefix: &str| text.strip_prefix(prefix)?.strip_suffix(')');
        let (inner, part): (&str, fn(u32) -> u32) = match (half("%hi("), half("%lo(")) {
            // The low half is added signed, so the high half rounds.
            (Some(inner), _) => (inner, |bits| bits.wrapping_add(0x8000) >> 16),
            (_, Some(inner)) => (inner, |bits| bits as i16 as u32),
            _ => (text, |bits| bits),
        };
        let sum = self.sum(inner.trim())?;
        Ok(Value {
            bits: part(sum.bits),
            ..sum
        })
    }

    fn sum(&self, text: &str) -> Result<Value, String> {
        let signs = unquoted(text).filter(|&(at, c)| at > 0 && matches!(c, '+' | '-'));
        let mut sum = Value::early(0);
        let mut start = 0;
        for end in signs.map(|(at, _)| at).chain([text.len()]) {
            let signed = &text[start..end];
            let term = self.term(signed.strip_prefix(['+', '-']).unwrap_or(signed).trim())?;
            let sign = if signed.starts_with('-') { -1 } else { 1 };
            sum.bits = sum.bits.wrapping_add(term.bits.wrapping_mul(sign as u32));
            sum.known_early &= term.known_early;
            start = end;
        }
        Ok(sum)
    }

    fn term(&self, text: &str) -> Result<Value, String> {
        if let Some(bits) = number(text)? {
            return Ok(Value::early(bits));
        }
        if !is_name(text) {
            return Err(format!("`{text}` is not a value; write a number or a name"));
        }
        let found = self.find(text);
        let bits = match found {
            Some(found) => found.value,
            None if self.complete && self.outside.contains(text) => {
                self.outside.get(text).ok_or_else(|| {
                    format!(
                        "the symbol `{text}` has more than one address; write the one that you mean"
                    )
                })?
            }
            None if self.complete => {
                return Err(format!(
                    "`{text}` is neither a 32-bit number nor defined; add a label or `{text} = value`"
                ));
            }
            None => 0,
        };
        // A name from outside might yet have been defined further down, so it was not known early.
        let known_early = found.is_some_and(|found| found.statement < self.statement);
        Ok(Value { bits, known_early })
    }

    fn find(&self, name: &str) -> Option<Definition> {
        let Some(label) = name.strip_suffix(['f', 'b']).filter(|l| is_numbered(l)) else {
            return self.definitions.get(name).map(|all| all[0]);
        };
        let all = self.definitions.get(label)?;
        let next = all.partition_point(|found| found.statement < self.statement);
        let index = next.checked_sub(name.ends_with('b').into())?;
        all.get(index).copied()
    }
}

fn is_numbered(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

fn number(text: &str) -> Result<Option<u32>, String> {
    if text.starts_with('\'') {
        return match literal(text, '\'')?[..] {
            [byte] => Ok(Some(byte.into())),
            _ => Err(format!("{text} must hold one ASCII character")),
        };
    }
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return Ok(None);
    }
    let digits = text.replace('_', "").to_ascii_lowercase();
    Ok(match digits.strip_prefix("0x") {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => digits.parse().ok(),
    })
}
