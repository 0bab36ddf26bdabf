//! Placing objects.

use playpen_sim::level::{
    Behaviour, Bounds, CELL, MAX_OBJECTS, ObjectId, Place, Placement, RoomId, Shape, Template,
    TemplateId,
};
use psx_files::toml::{OneOrMany, Table, Value, Word};
use psx_files::{Result, fold};
use psx_math::{Angles, Vec3};

use super::places::{Point, STANDING};
use super::templates::{self, Design, share};
use super::{Draft, routes};
use crate::art::Fixture;
use crate::compile::coordinates;
use crate::compile::terrain::{Location, Side};

/// The most tags on one object.
const MAX_TAGS: usize = 16;
/// The gap between a wall and what stands against it, which keeps its origin in the room.
const WALL_GAP: i32 = 4;

/// The space that something takes up, for others to be put on.
struct Footprint {
    names: [String; 2],
    bounds: Bounds,
}

/// Places the objects of a list, in order.
pub(super) fn add<'v>(list: &'v [Value], draft: &mut Draft<'v>) -> Result<()> {
    let mut placer = Placer {
        draft,
        placed: Vec::new(),
        targets: Vec::new(),
    };
    for source in list {
        source.table(|keys| placer.add(keys))?;
    }
    let Placer { draft, targets, .. } = placer;
    targets
        .iter()
        .try_for_each(|(template, name)| aim(*template, name, draft))
}

/// Places a plain solid box, with its origin at its middle.
pub(crate) fn add_box<'v>(source: &'v Value, draft: &mut Draft<'v>) -> Result<()> {
    let bounds = coordinates::bounds(source)?;
    let position = bounds.middle();
    let boxes = vec![templates::short_box(bounds.shifted(-position), source)?];
    let drawn = draft
        .assets
        .as_mut()
        .map(|assets| assets.plain(&boxes, source))
        .transpose()?;
    let template = Template {
        name: "box".into(),
        shape: Shape::new(boxes),
        ..Template::default()
    };
    let design = Design {
        template,
        drawn,
        target: None,
    };
    let template = share(design.modelled(draft), draft);
    draft.level.placements.push(Placement {
        template,
        position,
        ..Placement::default()
    });
    Ok(())
}

/// Reads `changes`, which alter objects that are placed already.
pub(super) fn change<'v>(source: &mut Table<'v>, draft: &mut Draft<'v>) -> Result<()> {
    for change in source.list("changes", MAX_OBJECTS)? {
        let of = Table::new(change)?.require::<&Value>("of")?;
        for object in draft.groups.union(&of.names()?)? {
            change.table(|keys| {
                keys.value("of");
                let mut placement = draft.level.placements[object].clone();
                let before = draft.level.templates[placement.template].clone();
                let design = templates::alter(before.clone(), keys, draft, 0)?;
                if let Some(target) = &design.target {
                    placement.template = own_template(design.template, draft);
                    aim(placement.template, target, draft)?;
                } else if design.template != before {
                    placement.template = share(design.template, draft);
                }
                placement.position = keys
                    .with("position", coordinates::point)?
                    .unwrap_or(placement.position);
                read_placement(keys, &mut placement, draft)?;
                if let Some(name) = keys.get::<Word<'v>>("name")? {
                    placement.name = new_name(&name, draft)?;
                    draft.groups.add(object, "", [name.text]);
                }
                if draft.level.templates.len() > MAX_OBJECTS {
                    let cause =
                        format!("with this, the level has over {MAX_OBJECTS} kinds of object");
                    return Err(keys.over_limit(cause, "change fewer objects, or each only once"));
                }
                draft.level.placements[object] = placement;
                Ok(())
            })?;
        }
    }
    Ok(())
}

struct Placer<'d, 'v> {
    draft: &'d mut Draft<'v>,
    placed: Vec<Footprint>,
    targets: Vec<(TemplateId, Word<'v>)>,
}

/// How an object on the map is to be set down.
struct Setting<'v> {
    /// The box round it, turned as it is placed.
    extent: Bounds,
    against: Vec<Side>,
    on: Option<Word<'v>>,
}

impl<'v> Placer<'_, 'v> {
    fn add(&mut self, keys: &mut Table<'v>) -> Result<()> {
        let design = templates::design(keys, self.draft)?;
        let points = self.draft.places.points(keys)?;
        let (against, on) = match points[0] {
            Point::Exact(_) => (Vec::new(), None),
            Point::Mapped(..) => (keys.or("against", OneOrMany::default())?.0, keys.get("on")?),
        };
        if against.len() > 2 {
            return Err(keys.over_limit("this object is against too many sides", "keep to two"));
        }
        let mut placement = Placement::default();
        let facing_out = against.first().map(|side: &Side| side.opposite().heading());
        placement.angles.heading = facing_out.unwrap_or_default();
        read_placement(keys, &mut placement, self.draft)?;
        let setting = Setting {
            extent: self.extent(&design, placement.angles),
            against,
            on,
        };
        let name = keys.get::<Word<'v>>("name")?;
        let tags = keys.names("tags", MAX_TAGS)?;
        if let Some(name) = &name {
            if points.len() > 1 {
                let cause = format!("`{}` would name {} objects", name.text, points.len());
                return Err(name.error(cause, "give them `tags` instead, or use `amid` for one"));
            }
            placement.name = new_name(name, self.draft)?;
        }
        let names: Vec<&str> = name.iter().chain(&tags).map(|word| word.text).collect();
        for point in points {
            if self.placed.len() == MAX_OBJECTS {
                return Err(keys.over_limit(
                    "there are too many objects",
                    format!("keep to {MAX_OBJECTS}"),
                ));
            }
            let (position, room) = self.set_down(point, &design, &setting, keys)?;
            let placement = Placement {
                position,
                ..placement.clone()
            };
            if let Point::Mapped(location, _) = point {
                self.add_arrival(&placement, location, &design);
            }
            self.placed.push(Footprint {
                names: [fold(&placement.name), design.template.name.clone()],
                bounds: setting.extent.shifted(position),
            });
            self.place(placement, room, &design, &names);
        }
        Ok(())
    }

    /// Adds an object. One that nothing can move, hide or name is baked into its room, and if it
    /// is neither solid nor an entrance then the rules never hear of it.
    fn place(
        &mut self,
        mut placement: Placement,
        room: RoomId,
        design: &Design<'v>,
        names: &[&str],
    ) {
        let draft = &mut *self.draft;
        let template = &design.template;
        let inert =
            template.behaviour == Behaviour::Prop && template.thing.is_none() && !template.usable;
        let unnamed = names.is_empty() && !placement.hidden;
        let fixed = inert && unnamed && draft.places.site.is_some();
        if fixed
            && let Some(prop) = &design.drawn
            && let Some(assets) = &mut draft.assets
        {
            let position = placement.position;
            let angles = placement.angles;
            assets.fixtures.push(Fixture {
                prop: prop.id,
                room,
                position,
                angles,
            });
            let met =
                !template.shape.boxes().is_empty() && (template.solid || template.blocks_sight);
            if !met && placement.entrance.is_none() {
                return;
            }
            placement.template = share(template.clone(), draft);
        } else {
            let modelled = design.modelled(draft);
            placement.template = match &design.target {
                None => share(modelled, draft),
                Some(_) => own_template(modelled, draft),
            };
            self.targets.extend(
                design
                    .target
                    .clone()
                    .map(|target| (placement.template, target)),
            );
            let object = ObjectId::new(draft.level.placements.len());
            draft
                .groups
                .add(object, &template.name, names.iter().copied());
        }
        draft.level.placements.push(placement);
    }

    /// The box round an object's origin, its boxes and all that is drawn of it.
    fn outline(&self, design: &Design<'_>) -> Bounds {
        if let Behaviour::Character(mind) = &design.template.behaviour {
            let skeleton = &self.draft.level.characters[mind.character].skeleton;
            return Bounds {
                hi: skeleton.body.hi.with_y(-skeleton.feet),
                ..skeleton.body
            };
        }
        let drawn = design
            .drawn
            .as_ref()
            .map(|prop| prop.outline)
            .unwrap_or_default();
        drawn
            .union(&design.template.shape.outline())
            .union(&Bounds::default())
    }

    fn extent(&self, design: &Design<'_>, angles: Angles) -> Bounds {
        let Bounds { lo, hi } = self.outline(design);
        let turn = angles.to_world();
        let corner = |bits: u8| {
            let pick = |bit: u8| if bits & bit == 0 { lo } else { hi };
            turn * Vec3::new(pick(1).x, pick(2).y, pick(4).z)
        };
        (0..8).map(corner).fold(Bounds::default(), |all, point| {
            all.union(&Bounds::between(point, point))
        })
    }

    /// An object's origin and room.
    fn set_down(
        &self,
        point: Point,
        design: &Design<'_>,
        Setting {
            extent,
            against,
            on,
        }: &Setting<'_>,
        keys: &Table<'_>,
    ) -> Result<(Vec3, RoomId)> {
        let mut position = point.resting(0);
        if let (Point::Mapped(location, _), Some(site)) = (point, self.draft.places.site) {
            if let Behaviour::HingedDoor(_) = design.template.behaviour {
                position -= extent.middle().flat();
            }
            for side in against {
                let run = site.run_to_wall(location, *side) - WALL_GAP;
                match side {
                    Side::North => position.z = location.floor.z + run - extent.hi.z,
                    Side::East => position.x = location.floor.x + run - extent.hi.x,
                    Side::South => position.z = location.floor.z - run - extent.lo.z,
                    Side::West => position.x = location.floor.x - run - extent.lo.x,
                }
            }
            if let Some(name) = on {
                position.y += self.top_of(name, position)? - location.floor.y;
            }
            position.y -= extent.hi.y;
        }
        let mapped = match point {
            Point::Mapped(location, _) => Some(location.room),
            Point::Exact(_) => None,
        };
        let room = self.draft.level.room_at(position, mapped).ok_or_else(|| {
            let Vec3 { x, y, z } = position;
            keys.error(
                format!("this object's origin, [{x}, {y}, {z}], is outside every room"),
                "move it between a room's walls, floor and ceiling; y grows downward",
            )
        })?;
        Ok((position, room))
    }

    /// The y of the top of the last object of this name or prop that lies under `position`.
    fn top_of(&self, name: &Word<'_>, position: Vec3) -> Result<i32> {
        let folded = fold(name.text);
        let under = |footprint: &&Footprint| {
            footprint
                .bounds
                .contains(position.with_y(footprint.bounds.lo.y))
        };
        let mut below = self.placed.iter().rev().filter(under);
        below
            .find(|footprint| footprint.names.contains(&folded))
            .map(|footprint| footprint.bounds.lo.y)
            .ok_or_else(|| {
                name.error(
                    format!("there is no `{folded}` under this object"),
                    "place that first, and put this within its outline",
                )
            })
    }

    /// Unless the source says where, a player who comes back from a level stands before its entrance.
    fn add_arrival(&mut self, entrance: &Placement, location: Location, design: &Design<'_>) {
        let heading = entrance.angles.heading;
        let ahead = heading.to_world() * Vec3::ahead(self.outline(design).hi.z + 2 * CELL);
        let offset = entrance.position - location.floor + ahead;
        let before = self
            .draft
            .places
            .site
            .and_then(|site| site.beside(location, offset));
        let arrivals = &mut self.draft.level.arrivals;
        let from = entrance
            .entrance
            .filter(|from| arrivals.iter().all(|(known, _)| known != from));
        if let Some((from, before)) = from.zip(before) {
            arrivals.push((
                from,
                Place {
                    position: before.floor + Vec3::down(-STANDING),
                    heading,
                },
            ));
        }
    }
}

/// Changes what `keys` gives of a placement, but for its name and position.
fn read_placement(
    keys: &mut Table<'_>,
    placement: &mut Placement,
    draft: &Draft<'_>,
) -> Result<()> {
    let angles = &mut placement.angles;
    if let Some(heading) = keys.with("heading", coordinates::heading)? {
        angles.heading = heading;
    }
    angles.pitch = keys.or("pitch", angles.pitch)?;
    angles.roll = keys.or("roll", angles.roll)?;
    keys.switches([
        ("hidden", &mut placement.hidden),
        ("locked", &mut placement.locked),
    ])?;
    if let Some(level) = keys.get("entrance")? {
        placement.entrance = Some(draft.level_number(&level)?);
    }
    placement.route = routes::route(keys, &draft.places)?.or(placement.route);
    placement.laps = keys.or("laps", placement.laps)?;
    Ok(())
}

/// A name as traces and rules use it, if it is free and can stand in both.
fn new_name(name: &Word<'_>, draft: &Draft<'_>) -> Result<String> {
    const LONGEST: usize = 64;
    let plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    if name.text.is_empty() || name.text.len() > LONGEST || !name.text.chars().all(plain) {
        let remedy = format!("use up to {LONGEST} letters, digits, - and _");
        return Err(name.error("this cannot be an object's name", remedy));
    }
    if draft.groups.has(name.text) {
        let cause = format!("`{}` is a name or a tag already", name.text);
        return Err(name.error(cause, "give each object its own name; `tags` can be shared"));
    }
    Ok(name.text.to_owned())
}

fn own_template(template: Template, draft: &mut Draft<'_>) -> TemplateId {
    draft.level.templates.push(template);
    TemplateId::new(draft.level.templates.len() - 1)
}

/// Gives a character's template its target.
fn aim(template: TemplateId, name: &Word<'_>, draft: &mut Draft<'_>) -> Result<()> {
    let &[target] = draft.groups.find(name)? else {
        return Err(name.error(
            "this is several objects",
            "name one; `tag#2` is a tag's second",
        ));
    };
    if let Behaviour::Character(mind) = &mut draft.level.templates[template].behaviour {
        mind.target = Some(target);
    }
    Ok(())
}
