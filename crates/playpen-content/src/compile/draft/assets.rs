//! The props and characters that a pack offers to its levels.

use std::collections::{BTreeMap, HashMap};

use playpen_sim::Level;
use playpen_sim::level::{Bounds, CharacterId};
use psx_files::toml::{Table, Value, Word};
use psx_files::{ErrorKind, Result, fold, suggest};

use crate::art::{Art, Fixture, Prop, PropId, SceneryBuilder};

/// The longest chain of props, each a variant of the next.
const MAX_VARIANTS: usize = 8;
/// The most props that a level draws, counting each scale and paint.
const MAX_LOOKS: usize = 512;
/// The most boxes in all the different objects that are drawn as their boxes.
const MAX_PLAIN_BOXES: usize = 4096;

/// A pack's art, and what its kits say that props do.
pub(crate) struct Assets<'v> {
    art: &'v Art,
    pub builder: SceneryBuilder<'v>,
    /// The `[props]` of each kit and of the level; an earlier one is hidden by a later.
    props: BTreeMap<&'v str, Vec<&'v Value>>,
    looks: Vec<PropId>,
    plain: HashMap<Vec<Bounds>, Prop>,
    plain_boxes: usize,
    pub fixtures: Vec<Fixture>,
}

impl<'v> Assets<'v> {
    pub fn new(art: &'v Art) -> Self {
        Self {
            art,
            builder: SceneryBuilder::new(art),
            props: BTreeMap::new(),
            looks: Vec::new(),
            plain: HashMap::new(),
            plain_boxes: 0,
            fixtures: Vec::new(),
        }
    }

    /// Takes in the `[props]` of a kit or a level.
    pub fn add_props(&mut self, file: &mut Table<'v>) -> Result<()> {
        for entry in file.named("props")? {
            self.props
                .entry(&entry.name)
                .or_default()
                .push(&entry.value);
        }
        Ok(())
    }

    /// Lays `keys` over the prop that `name` names, and returns what is drawn for them.
    pub fn dress(&mut self, name: Option<Word<'v>>, keys: &mut Table<'v>) -> Result<Option<Prop>> {
        let mut next = name;
        let mut model = None;
        let mut chain = Vec::new();
        while let Some(name) = next.take() {
            // A prop that is a variant of its own name is one of the prop that it hides.
            let folded = fold(name.text);
            let hidden = chain.iter().filter(|earlier| **earlier == folded).count();
            let source = self
                .props
                .get(folded.as_str())
                .and_then(|all| all.iter().rev().nth(hidden));
            if self.art.has_prop(&folded) {
                model.get_or_insert(name.clone());
            } else if source.is_none() && hidden > 0 {
                return Err(name.error("this prop is a variant of itself", "name another"));
            } else if source.is_none() {
                return Err(
                    name.unknown("prop", self.props.keys().copied().chain(self.art.props()))
                );
            }
            if chain.len() == MAX_VARIANTS {
                let remedy = format!("keep a chain of variants to {MAX_VARIANTS}");
                return Err(name.over_limit("this prop is a variant of too many others", remedy));
            }
            chain.push(folded);
            if let Some(source) = source {
                keys.lay_over(source)?;
                next = source.peek("prop").map(Value::read).transpose()?;
            }
        }
        keys.value("prop");
        let Some(model) = keys.get("model")?.or(model) else {
            return Ok(None);
        };
        let folded = fold(model.text);
        if !self.art.has_prop(&folded) {
            return Err(model.unknown("model", self.art.props()));
        }
        let prop = self.builder.prop(&folded, keys)?;
        if !self.looks.contains(&prop.id) {
            self.looks.push(prop.id);
        }
        if self.looks.len() > MAX_LOOKS {
            let remedy = format!("keep to {MAX_LOOKS}, counting each `scale` and `paint`");
            return Err(keys.over_limit("the level draws too many different props", remedy));
        }
        Ok(Some(prop))
    }

    /// What is drawn for an object that is nothing but these boxes.
    pub fn plain(&mut self, boxes: &[Bounds], source: &Value) -> Result<Prop> {
        if let Some(prop) = self.plain.get(boxes) {
            return Ok(prop.clone());
        }
        if self.plain_boxes + boxes.len() > MAX_PLAIN_BOXES {
            let remedy = format!("keep to {MAX_PLAIN_BOXES}, or give some `visible = false`");
            return Err(source.over_limit("the level draws too many different boxes", remedy));
        }
        self.plain_boxes += boxes.len();
        let prop = self.builder.plain_prop(boxes);
        self.plain.insert(boxes.to_vec(), prop.clone());
        Ok(prop)
    }

    /// The character with this name or number, which is added to `level` if it is not there yet.
    pub fn character(&mut self, name: &str, level: &mut Level) -> Result<CharacterId> {
        let folded = fold(name);
        let number = name.parse().ok();
        let found = self
            .art
            .cast()
            .find(|(known, its_number)| *known == folded || Some(*its_number) == number);
        let (name, _) = found.ok_or_else(|| {
            let remedy = match number {
                None => suggest(name, self.art.cast().map(|(name, _)| name)),
                Some(_) => suggest(
                    "",
                    self.art
                        .cast()
                        .map(|(name, number)| format!("{number} ({name})")),
                ),
            };
            ErrorKind::Unknown.error(format!("there is no character `{name}`"), remedy)
        })?;
        let present = level
            .characters
            .iter()
            .position(|character| character.name == name);
        let id = CharacterId::new(present.unwrap_or(level.characters.len()));
        if present.is_none() {
            let character = self.builder.character(id, name, &mut level.animations)?;
            level.characters.push(character);
        }
        Ok(id)
    }
}
