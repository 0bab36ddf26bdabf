//! The state that scripts keep.

use std::collections::BTreeMap;

use lockstep_port::Value;
use psx_files::{ErrorKind, Result};
use serde::{Deserialize, Serialize};

use crate::limits;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Variables {
    by_name: BTreeMap<String, Variable>,
    entries: usize,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Variable {
    value: Option<i64>,
    entries: BTreeMap<i64, Option<i64>>,
}

impl Variables {
    pub fn declare(&mut self, name: &str, value: Value) {
        self.by_name.entry(name.to_owned()).or_default().value = value.0;
    }

    pub fn get(&self, name: &str) -> Option<Value> {
        self.by_name.get(name).map(|variable| Value(variable.value))
    }

    pub fn entry(&self, name: &str, index: Value) -> Value {
        let find = || *self.by_name.get(name)?.entries.get(&index.0?)?;
        Value(find())
    }

    pub fn set_entry(&mut self, name: &str, index: i64, value: Value) -> Result<()> {
        let variable = self.by_name.entry(name.to_owned()).or_default();
        self.entries += usize::from(variable.entries.insert(index, value.0).is_none());
        if self.entries > limits::ENTRIES {
            let cause = format!("the variables have more than {} entries", limits::ENTRIES);
            return Err(ErrorKind::Limit.error(
                cause,
                format!("`clear {name}` when its entries have been used"),
            ));
        }
        Ok(())
    }

    pub fn clear(&mut self, name: &str) {
        if let Some(variable) = self.by_name.get_mut(name) {
            self.entries -= std::mem::take(variable).entries.len();
        }
    }
}
