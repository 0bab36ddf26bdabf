//! Placing a level's objects, in the order of its file.

use playpen_content::Result;
use playpen_sim::Level;
use playpen_sim::level::{
    Behaviour, Effect, LevelNumber, MAX_OBJECTS, ObjectId, Placement, Rule, Shape, SpotGroupId,
    Target, Template, TemplateId, Trigger,
};

use super::cast::Shapes;
use super::{Scene, kinds};
use crate::disc::bytes::bad_image;
use crate::disc::files::Part;
use crate::format::placements::{Object, RECORD_BYTES, waypoint};
use crate::format::templates::Type;
use crate::levels::{self, LevelCode};

pub fn place(
    scene: &mut Scene,
    code: &LevelCode,
    objects: &[Object],
    types: &[Type],
    shapes: &mut Shapes,
) -> Result<()> {
    let mut scatter = Vec::new();
    for object in objects {
        let kind = &types[object.kind];
        let level = &mut scene.level;
        let known = template(level, code, object, types, shapes);
        if known.is_none() {
            *scene.inert.entry(object.kind).or_default() += 1;
        }
        let template =
            known.unwrap_or_else(|| shaped(kinds::inert(object.kind, kind), kind, shapes));
        let mut placement = placement(level, object, kind, template);
        let [copies, group, at_load] = object.extra.map(usize::from);
        let copies = if kind.class == kinds::COLLECTIBLE {
            copies
        } else {
            0
        };
        let first = level.placements.len();
        if first + copies.max(1) > MAX_OBJECTS {
            let file = Part::Placements.of(level.number.0);
            let offset = 4 + RECORD_BYTES * object.record;
            let cause =
                format!("{file} at offset {offset:#x}: its copies make over {MAX_OBJECTS} objects");
            return Err(bad_image(cause));
        }
        // A collectible with copies waits to be scattered over a group of spots, now or by a rule.
        if copies > 0 && group < level.spot_groups.len() {
            scene.spots.entry(object.kind).or_insert(group);
            placement.hidden = true;
            if at_load != 0 {
                let copies = Target::Group((first..first + copies).map(ObjectId::new).collect());
                scatter.push(Effect::Scatter(copies, SpotGroupId::new(group)));
            }
        }
        level
            .placements
            .extend(std::iter::repeat_n(placement, copies.max(1)));
        scene.records.resize(level.placements.len(), *object);
    }
    if !scatter.is_empty() {
        let rule = Rule {
            trigger: Some(Trigger::Begin),
            effects: scatter,
            once: true,
            ..Rule::default()
        };
        scene.level.rules.rules.push(rule);
    }
    Ok(())
}

/// An object's template; none if it is not known what the object does.
fn template(
    level: &mut Level,
    code: &LevelCode,
    object: &Object,
    types: &[Type],
    shapes: &mut Shapes,
) -> Option<Template> {
    let kind = &types[object.kind];
    if kind.has(Type::SKELETON) {
        let character = level.character_numbered(kind.skeleton()?)?;
        return Some(kinds::character(object.kind, kind, character, code));
    }
    let mut template = shaped(kinds::fixture(object, kind)?, kind, shapes);
    match &mut template.behaviour {
        Behaviour::Collectible(_) => template.shape = Shape::collectible(),
        // What is left of it has the next type and the next model.
        Behaviour::Breakable(rubble) => {
            *rubble = types.get(object.kind + 1).map(|next| {
                let next = Type {
                    shape: kind.shape.wrapping_add(1),
                    ..*next
                };
                shared(
                    level,
                    shaped(kinds::inert(object.kind + 1, &next), &next, shapes),
                )
            });
        }
        // The hub's entrances take their turns in the trigger pass.
        Behaviour::Prop
            if level.number == LevelNumber::HUB && levels::linked(object.link).is_some() =>
        {
            template.behaviour = Behaviour::Beacon;
            template.trigger_radius = 2500;
        }
        _ => {}
    }
    Some(template)
}

fn shaped(template: Template, kind: &Type, shapes: &mut Shapes) -> Template {
    match (!kind.has(Type::SKELETON))
        .then(|| shapes.of_object(kind.shape))
        .flatten()
    {
        Some((model, shape)) => Template {
            model: Some(model),
            shape,
            ..template
        },
        None => template,
    }
}

fn shared(level: &mut Level, template: Template) -> TemplateId {
    let found = level.templates.iter().position(|known| *known == template);
    TemplateId::new(found.unwrap_or_else(|| {
        level.templates.push(template);
        level.templates.len() - 1
    }))
}

fn placement(level: &mut Level, object: &Object, kind: &Type, template: Template) -> Placement {
    let is_character = template.mind().is_some();
    let first_waypoint = match kind.class {
        _ if is_character => object.first_waypoint.into(),
        kinds::ROUTE_TOY => object.extra[0],
        _ => 0,
    };
    // What lies outside every room is an extra for cinematics.
    let absent = !is_character && template.model.is_none();
    let mut placement = Placement {
        position: object.position,
        angles: object.angles,
        hidden: absent || level.room_at(object.position, None).is_none(),
        route: waypoint(first_waypoint, level.waypoints.len()),
        template: shared(level, template),
        ..Placement::default()
    };
    if object.id != 0 {
        placement.name = format!("id{}", object.id);
    }
    if is_character {
        placement.laps = object.link.clamp(0, 255) as u8;
    } else {
        placement.entrance = levels::linked(object.link);
    }
    placement
}
