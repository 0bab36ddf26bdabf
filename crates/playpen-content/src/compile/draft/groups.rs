//! The names by which rules choose objects.

use std::collections::BTreeMap;

use playpen_sim::Level;
use playpen_sim::level::{Group, ObjectId};
use psx_files::toml::{Table, Word};
use psx_files::{Result, fold};

/// The most objects that all of a level's groups and rules may name together, repeats included.
const MAX_MENTIONS: usize = 1 << 16;

/// Objects by their names, their tags, their templates' names and the source's own groups.
#[derive(Debug, Default)]
pub(crate) struct Groups {
    /// Names, tags and groups.
    given: BTreeMap<String, Group>,
    /// Templates' names, which any of those hides.
    kinds: BTreeMap<String, Group>,
    mentions: usize,
}

impl Groups {
    pub fn of(level: &Level) -> Self {
        let mut groups = Self::default();
        for (index, placement) in level.placements.iter().enumerate() {
            let template = level.templates.get(placement.template.index());
            let kind = template.map_or("", |template| &template.name);
            groups.add(ObjectId::new(index), kind, [placement.name.as_str()]);
        }
        groups
    }

    /// Files an object, which comes after all those filed before it.
    pub fn add<'n>(
        &mut self,
        object: ObjectId,
        kind: &str,
        names: impl IntoIterator<Item = &'n str>,
    ) {
        let file = |groups: &mut BTreeMap<String, Group>, name: &str| {
            if !name.is_empty() {
                let group = groups.entry(fold(name)).or_default();
                if group.last() != Some(&object) {
                    group.push(object);
                }
            }
        };
        file(&mut self.kinds, kind);
        names
            .into_iter()
            .for_each(|name| file(&mut self.given, name));
    }

    /// Whether an object or a tag has this name.
    pub fn has(&self, name: &str) -> bool {
        self.given.contains_key(&fold(name))
    }

    /// Reads `[groups]`: names for unions of other groups.
    pub fn read(&mut self, source: &mut Table<'_>) -> Result<()> {
        for entry in source.named("groups")? {
            if self.has(&entry.name) {
                let cause = format!("`{}` is a name or a tag already", entry.name);
                return Err(entry.key.error(cause, "give the group another name"));
            }
            let group = self.union(&entry.value.names()?)?;
            self.given.insert(entry.name.clone(), group);
        }
        Ok(())
    }

    /// The objects that any of the words names, in the order placed.
    pub fn union(&mut self, words: &[Word<'_>]) -> Result<Group> {
        let mut all = Group::new();
        for word in words {
            all.extend(self.find(word)?);
            if self.mentions + all.len() > MAX_MENTIONS {
                let cause =
                    format!("the level's groups and rules name over {MAX_MENTIONS} objects");
                return Err(word.over_limit(cause, "use fewer or smaller groups"));
            }
        }
        self.mentions += all.len();
        all.sort_unstable();
        all.dedup();
        Ok(all)
    }

    /// The objects of `name`, or with `name#2` the second of them.
    pub fn find(&self, word: &Word<'_>) -> Result<&[ObjectId]> {
        let (name, nth) = match word.text.split_once('#') {
            Some((name, nth)) => (name, Some(nth)),
            None => (word.text, None),
        };
        let part = |text| Word {
            text,
            ..word.clone()
        };
        let found = [&self.given, &self.kinds]
            .into_iter()
            .find_map(|groups| groups.get(&fold(name)));
        let known = self.given.keys().chain(self.kinds.keys());
        let group = found.ok_or_else(|| part(name).unknown("object or tag", known))?;
        match nth {
            None => Ok(group),
            Some(nth) => part(nth)
                .number(1..=group.len())
                .map(|nth| &group[nth - 1..nth]),
        }
    }
}
