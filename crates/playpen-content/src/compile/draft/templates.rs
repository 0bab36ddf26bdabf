//! From an object's keys to its template.

use std::collections::BTreeMap;

use playpen_sim::level::{
    Behaviour, Bounds, Flight, Mind, Shape, Template, TemplateId, Thing, WORLD_LIMIT,
};
use psx_files::toml::{Table, Value, Word};
use psx_files::{Result, fold};
use psx_math::Vec3;

use super::Draft;
use super::behaviour::{self, Kind, SHORT};
use crate::art::Prop;
use crate::compile::coordinates;
use crate::compile::terrain::Cells;

/// The most boxes that an object collides by.
const MAX_BOXES: usize = 255;
/// The most times over that rubble can be broken.
const MAX_RUBBLE: usize = 8;

/// What an object's keys make of it.
pub(super) struct Design<'v> {
    /// It has no model yet, since a fixture needs none.
    pub template: Template,
    pub drawn: Option<Prop>,
    /// Whom a character follows, who may be placed later.
    pub target: Option<Word<'v>>,
}

/// The templates that objects may share, by their serialised form.
#[derive(Default)]
pub(super) struct Shared(BTreeMap<Vec<u8>, TemplateId>);

/// Adds a template to the level, unless an equal one is there.
pub(super) fn share(template: Template, draft: &mut Draft<'_>) -> TemplateId {
    let templates = &mut draft.level.templates;
    let key = postcard::to_allocvec(&template).expect("plain data always serialises");
    *draft.templates.0.entry(key).or_insert_with(|| {
        templates.push(template);
        TemplateId::new(templates.len() - 1)
    })
}

impl Design<'_> {
    /// The template with its model, for an object that is not baked into its room.
    pub fn modelled(&self, draft: &mut Draft<'_>) -> Template {
        let drawn = self.drawn.as_ref().zip(draft.assets.as_mut());
        let model = drawn.map(|(prop, assets)| assets.builder.model(prop.id));
        Template {
            model: model.or(self.template.model),
            ..self.template.clone()
        }
    }
}

/// Reads a new object's keys, laid over those of its prop.
pub(super) fn design<'v>(keys: &mut Table<'v>, draft: &mut Draft<'v>) -> Result<Design<'v>> {
    let prop = keys.get("prop")?;
    design_as(prop, keys, draft, 0)
}

fn design_as<'v>(
    prop: Option<Word<'v>>,
    keys: &mut Table<'v>,
    draft: &mut Draft<'v>,
    depth: usize,
) -> Result<Design<'v>> {
    let mut template = Template::default();
    let mut drawn = None;
    match (&mut draft.assets, &prop) {
        (Some(assets), _) => drawn = assets.dress(prop.clone(), keys)?,
        (None, Some(prop)) => {
            let names = draft
                .level
                .templates
                .iter()
                .map(|template| template.name.as_str());
            template = draft.level.templates[prop.index("template", names)?].clone();
        }
        (None, None) => {}
    }
    if let Some(drawn) = &drawn {
        template.shape = Shape::new(drawn.boxes.clone());
    }
    let name = prop.or(keys.get("character")?).or(keys.get("kind")?);
    template.name = name.map(|name| fold(name.text)).unwrap_or_default();
    let mut design = alter(template, keys, draft, depth)?;
    let zone = keys.with("kind", Kind::read)? == Some(Kind::Zone);
    let boxes = design.template.shape.boxes();
    let body = keys.value("character");
    if keys.or("visible", !zone)? && body.is_none() {
        design.drawn = match (drawn, &mut draft.assets) {
            (None, Some(assets)) if !boxes.is_empty() => Some(assets.plain(boxes, keys.source())?),
            (drawn, _) => drawn,
        };
    }
    Ok(design)
}

/// Changes what `keys` gives of a template. `depth` counts the breakables that it is rubble of.
pub(super) fn alter<'v>(
    mut template: Template,
    keys: &mut Table<'v>,
    draft: &mut Draft<'v>,
    depth: usize,
) -> Result<Design<'v>> {
    let was_character = matches!(template.behaviour, Behaviour::Character(_));
    let character: Option<Word<'v>> = keys.get("character")?;
    let becomes_character = character.is_some() && !was_character;
    let implied = becomes_character.then(|| Kind::Plain(Behaviour::Character(Mind::default())));
    if let Some(kind) = keys.with("kind", Kind::read)?.or(implied) {
        template.behaviour = kind.behaviour();
        match kind {
            Kind::Thing => template.thing = Some(THING),
            Kind::Zone => {
                template.solid = false;
                template.blocks_sight = false;
            }
            Kind::Plain(Behaviour::Collectible(_)) => {
                template.shape = Shape::collectible();
                template.blocks_sight = false;
            }
            Kind::Plain(Behaviour::Character(_)) if character.is_none() => {
                return Err(keys.missing("character", "say who it is: `character = \"dog\"`"));
            }
            _ => {}
        }
    }
    behaviour::read(keys, &mut template.behaviour)?;
    read_body(keys, &mut template)?;
    let mut target = None;
    match (&mut template.behaviour, character) {
        (Behaviour::Character(mind), character) => {
            mind.character = character.map_or(Ok(mind.character), |name| draft.character(&name))?;
            target = keys.get("target")?;
        }
        (_, Some(character)) => {
            return Err(character.error("only a character has a body", "remove this, or `kind`"));
        }
        (Behaviour::Breakable(left), None) => {
            if let Some(name) = keys.value("rubble") {
                *left = Some(rubble(name, draft, depth + 1)?);
            }
        }
        (_, None) => {}
    }
    Ok(Design {
        template,
        drawn: None,
        target,
    })
}

const THING: Thing = Thing {
    flight: Flight::Bounces,
    bounce: 2000,
    fetched: false,
};

/// Reads the keys that every kind has.
fn read_body(keys: &mut Table<'_>, template: &mut Template) -> Result<()> {
    const FLIGHTS: [(&str, Option<Flight>); 5] = [
        ("bounces", Some(Flight::Bounces)),
        ("rolls", Some(Flight::Rolls)),
        ("splats", Some(Flight::Splats)),
        ("held", Some(Flight::Held)),
        ("never", None),
    ];
    if let Some(boxes) = boxes(keys)? {
        template.shape = Shape::new(boxes);
    }
    if let Some(solid) = keys.get("solid")? {
        template.solid = solid;
        template.blocks_sight = solid;
    }
    keys.switches([
        ("blocks_sight", &mut template.blocks_sight),
        ("climbable", &mut template.climbable),
        ("usable", &mut template.usable),
    ])?;
    template.damage = keys.or("damage", template.damage)?;
    keys.numbers([(
        "trigger_radius",
        1..=WORLD_LIMIT,
        &mut template.trigger_radius,
    )])?;
    let flight = keys.choose("carry", &FLIGHTS, template.thing.map(|thing| thing.flight))?;
    template.thing = flight.map(|flight| Thing {
        flight,
        ..template.thing.unwrap_or(THING)
    });
    // These are read even of what is never carried, so that a thing can be fixed in place.
    let mut unused = THING;
    let thing = template.thing.as_mut().unwrap_or(&mut unused);
    keys.numbers([("bounce", 0..=4095, &mut thing.bounce)])?;
    keys.switches([("fetched", &mut thing.fetched)])
}

/// The boxes of `size`, `box` or `boxes`, whichever is in the topmost table.
fn boxes(keys: &mut Table<'_>) -> Result<Option<Vec<Bounds>>> {
    Ok(match keys.one_of(["size", "box", "boxes"])? {
        None => None,
        Some(("box", one)) => Some(vec![short_box(coordinates::bounds(one)?, one)?]),
        Some(("boxes", many)) => {
            let boxes = many
                .list(MAX_BOXES)?
                .iter()
                .map(|item| short_box(coordinates::bounds(item)?, item));
            Some(boxes.collect::<Result<_>>()?)
        }
        Some((_, size)) => {
            let [Cells(width), Cells(height), Cells(depth)] = size.read()?;
            let corner = Vec3::new(width / 2, 0, depth / 2);
            Some(vec![short_box(
                Bounds::between(corner, (-corner).with_y(-height)),
                size,
            )?])
        }
    })
}

/// A box about an object's origin, if the engine can hold it.
pub(super) fn short_box(bounds: Bounds, source: &Value) -> Result<Bounds> {
    if bounds.reach().largest() > SHORT.end().unsigned_abs() {
        let remedy = format!(
            "keep each face within {} of the origin, or use several objects",
            SHORT.end()
        );
        return Err(source.error("this box is too large", remedy));
    }
    Ok(bounds)
}

fn rubble<'v>(name: &'v Value, draft: &mut Draft<'v>, depth: usize) -> Result<TemplateId> {
    if depth > MAX_RUBBLE {
        let cause = format!("this rubble can be broken over {MAX_RUBBLE} times");
        return Err(name.over_limit(cause, "end the chain with a prop that has no rubble"));
    }
    let mut keys = Table::empty(name);
    let design = design_as(Some(name.read()?), &mut keys, draft, depth)?;
    keys.check()?;
    if !matches!(
        design.template.behaviour,
        Behaviour::Prop | Behaviour::Breakable(_)
    ) {
        return Err(name.error(
            "this cannot be rubble",
            "name a plain prop, or another breakable",
        ));
    }
    Ok(share(design.modelled(draft), draft))
}
