//! Gathers the props and characters of one level, and makes its scenery.

use std::collections::BTreeMap;

use glam::{Affine3, Mat3, Vec3};
use playpen_sim::Level;
use playpen_sim::level::{
    Animations, Blink, Bounds, Character, CharacterId, Mesh, ModelId, Scenery,
};
use psx_files::toml::{OneOrMany, Table, Value};
use psx_files::{Error, Result, suggest};

use super::figures::character::{AnimationCache, Rig};
use super::kit::library::{Kind, Library};
use super::kit::syntax::{Line, Word, words};
use super::paint::{self, Colour, Paint, Paints, Swaps};
use super::scenery::light::{Baker, Lighting};
use super::scenery::room::{self, Room};
use super::scenery::sky;
use super::shapes::block::Block;
use super::shapes::geometry::{Extent, Geometry};
use super::shapes::mesh::{mesh, rgb};
use super::shapes::model::{Modeller, check_size};
use super::shapes::space::{from_world, to_world};
use super::{Art, Fixture, Prop, PropId};
use crate::compile::plan::Plan;

/// The most faces of a level's different props, and of all its fixed ones. The console holds far fewer.
const MAX_FACES: usize = 100_000;
/// What is seen past the edge of a level with no sky.
const INDOOR_BACKDROP: Colour = Vec3::new(0.2, 0.13, 0.18);

/// What some of the level's models are made from.
enum ModelSource {
    Prop(PropId),
    Character(CharacterId, Box<Rig>),
}

/// Gathers one level's art.
pub(crate) struct SceneryBuilder<'v> {
    library: &'v Library,
    paints: Paints,
    props: Vec<Geometry>,
    faces: usize,
    /// Props by their name, scale and swaps.
    known: BTreeMap<String, Prop>,
    /// Each with the number of its first model.
    model_sources: Vec<(usize, ModelSource)>,
    model_count: usize,
    cache: AnimationCache,
}

fn bounds([least, most]: Extent) -> Bounds {
    Bounds::between(to_world(least), to_world(most))
}

impl<'v> SceneryBuilder<'v> {
    pub fn new(art: &'v Art) -> Self {
        Self {
            library: &art.library,
            paints: Paints::default(),
            props: Vec::new(),
            faces: 0,
            known: BTreeMap::new(),
            model_sources: Vec::new(),
            model_count: 0,
            cache: AnimationCache::new(),
        }
    }

    fn defined(&self, kind: Kind, name: &str) -> Result<&'v Word> {
        self.library.name(kind, name).ok_or_else(|| {
            let known = self.library.names(kind).map(|name| &name.text);
            Error::new(
                format!("there is no {} `{name}`", kind.noun()),
                suggest(name, known),
            )
        })
    }

    /// One of [`Art::props`], varied by its placement's `scale` and `paint`. The compiler reads the
    /// other keys, and finishes the table.
    pub fn prop(&mut self, name: &str, keys: &mut Table<'v>) -> Result<Prop> {
        let scale = keys.get::<&Value>("scale")?.map_or(Ok(Vec3::ONE), scale)?;
        let paint = keys.get::<&Value>("paint")?;
        // As a word, it is held to a word's length.
        paint.map(Word::of).transpose()?;
        let swaps = paint.map_or(Ok(""), Value::read::<&str>)?;
        let key = format!("{name} {scale} {swaps}");
        if let Some(prop) = self.known.get(&key) {
            return Ok(prop.clone());
        }
        let mut through = Swaps::default();
        if let Some(paint) = paint {
            let mut words = words(&paint.origin_of(0..swaps.len()), 0, swaps);
            words.insert(0, Word::of(paint)?.part("paint"));
            if let Some(mut line) = Line::new(words) {
                through = through.within(&mut line, self.library, 0)?;
                line.finish()?;
            }
        }
        let prop = self.read_prop(self.defined(Kind::Prop, name)?, scale, &through)?;
        self.known.insert(key, prop.clone());
        Ok(prop)
    }

    pub(super) fn read_prop(&mut self, name: &Word, scale: Vec3, swaps: &Swaps) -> Result<Prop> {
        let mut block = self.library.get(Kind::Prop, name)?;
        let centred = block.header.flag("centred");
        let decor = block.header.flag("decor");
        block.header.finish()?;
        let shapes = Modeller::new(self.library, &mut self.paints).model(block.body, swaps)?;
        let [least, most] = shapes.extent().unwrap_or_default();
        self.faces += shapes.polygons.len() + shapes.masses.len() + shapes.solids.len();
        if self.faces > MAX_FACES {
            let cause = format!("with this one, the level's props have over {MAX_FACES} faces");
            return Err(name.over_limit(cause, "use fewer props, scales and swaps"));
        }
        let middle = if centred {
            least.midpoint(most)
        } else {
            Vec3::ZERO
        };
        let mut geometry = Geometry::default();
        geometry.append(
            &shapes,
            &(Affine3::from_scale(scale) * Affine3::from_translation(-middle)),
        );
        check_size(&geometry, name)?;
        let [least, most] = geometry.extent().unwrap_or_default();
        let outline = [if centred { least } else { least.with_y(0.0) }, most];
        let boxes = match &geometry.solids[..] {
            _ if decor => Vec::new(),
            [] => vec![bounds(outline)],
            solids => solids.iter().copied().map(bounds).collect(),
        };
        Ok(self.add_prop(geometry, bounds(outline), boxes))
    }

    fn add_prop(&mut self, geometry: Geometry, outline: Bounds, boxes: Vec<Bounds>) -> Prop {
        let id = PropId(self.props.len());
        self.props.push(geometry);
        Prop { id, outline, boxes }
    }

    /// A plain look for an object that is nothing but boxes, as in an arena.
    pub fn plain_prop(&mut self, boxes: &[Bounds]) -> Prop {
        const PINE: Paint = Paint::plain(Vec3::new(0.87, 0.55, 0.33));
        // Each is made small and stretched, so that a huge box has no more faces than a toy.
        let unit = Block::plain(Vec3::splat(1000.0), 20.0, PINE).geometry();
        let mut geometry = Geometry::default();
        for each in boxes {
            let size = from_world(each.size()).abs().max(Vec3::ONE);
            let base = from_world(each.middle().with_y(each.hi.y));
            geometry.append(
                &unit,
                &(Affine3::from_translation(base) * Affine3::from_scale(size / 1000.0)),
            );
        }
        let outline = boxes.iter().copied().reduce(|all, next| all.union(&next));
        self.add_prop(geometry, outline.unwrap_or_default(), boxes.to_vec())
    }

    /// The model of a prop that can move or hide; the same each time it is asked for.
    pub fn model(&mut self, prop: PropId) -> ModelId {
        let is_wanted = |(_, source): &&(usize, ModelSource)| matches!(source, ModelSource::Prop(id) if *id == prop);
        if let Some((model, _)) = self.model_sources.iter().find(is_wanted) {
            return ModelId::new(*model);
        }
        self.model_sources
            .push((self.model_count, ModelSource::Prop(prop)));
        self.model_count += 1;
        ModelId::new(self.model_count - 1)
    }

    /// Builds one of [`Art::cast`] as the level's character `id`. It is asked for each once.
    pub fn character(
        &mut self,
        id: CharacterId,
        name: &str,
        animations: &mut Animations,
    ) -> Result<Character> {
        let rig = Rig::read(
            self.library,
            self.defined(Kind::Character, name)?,
            &Swaps::default(),
        )?;
        let first = self.model_count;
        let character = rig.character(self.library, first, &mut self.cache, animations)?;
        self.model_count += rig.model_count();
        self.model_sources
            .push((first, ModelSource::Character(id, Box::new(rig))));
        Ok(character)
    }

    /// Fills in `level.scenery`, but for its messages, music and rooms' portals. It is not called
    /// when only the rules are wanted, so it changes nothing else. `look` is the level's.
    pub fn finish(
        mut self,
        look: Option<&'v Value>,
        plan: &Plan<'v>,
        fixtures: &[Fixture],
        level: &mut Level,
    ) -> Result<()> {
        let scenery = &mut level.scenery;
        let tint = self.add_look(look, scenery)?;
        self.add_models(Lighting::for_models(tint), scenery)?;
        self.add_rooms(plan, fixtures, scenery)?;
        scenery.video = self.paints.video.blocks;
        Ok(())
    }

    /// Adds the sky and the backdrop, and gives the colour of the light on whatever moves.
    fn add_look(&mut self, look: Option<&Value>, scenery: &mut Scenery) -> Result<Colour> {
        let [sky, backdrop, tint] = match look {
            Some(look) if look.is_text() => [Some(look), None, None],
            Some(look) => {
                look.table(|keys| Ok([keys.get("sky")?, keys.get("backdrop")?, keys.get("tint")?]))?
            }
            None => [None; 3],
        };
        let mut horizon = INDOOR_BACKDROP;
        if let Some(name) = sky {
            let (dome, colour) = sky::read(self.library, &mut self.paints, &Word::of(name)?)?;
            scenery.sky = Some(mesh(
                &dome.polygons,
                Vec3::ZERO,
                self.library,
                &mut self.paints,
            )?);
            horizon = colour;
        }
        let colour =
            |value: &Value| paint::colour(self.library, &Word::of(value)?, &Swaps::default());
        scenery.backdrop = rgb(backdrop.map_or(Ok(horizon), colour)?);
        tint.map_or(Ok(Vec3::ONE), colour)
    }

    fn add_models(&mut self, lighting: Lighting, scenery: &mut Scenery) -> Result<()> {
        let library = self.library;
        let paints = &mut self.paints;
        let lit = |geometry: &Geometry, paints: &mut Paints| -> Result<Mesh> {
            let mut polygons = Vec::new();
            Baker::new(lighting, geometry, &[]).bake(&geometry.polygons, &mut polygons);
            mesh(&polygons, Vec3::ZERO, library, paints)
        };
        for (_, source) in &self.model_sources {
            match source {
                ModelSource::Prop(prop) => scenery.models.push(lit(&self.props[prop.0], paints)?),
                ModelSource::Character(character, rig) => {
                    let mut eyes = None;
                    for part in rig.models(library, paints)? {
                        scenery.models.push(lit(&part, paints)?);
                        for sheet in part.polygons.iter().filter_map(|polygon| polygon.sheet) {
                            eyes = eyes.or(paints.sheet(library, sheet)?.blink);
                        }
                    }
                    scenery.blinks.extend(eyes.map(|eyes| Blink {
                        character: *character,
                        frames: paints.video.blinks[usize::from(eyes)].clone(),
                    }));
                }
            }
        }
        Ok(())
    }

    fn add_rooms(
        &mut self,
        plan: &Plan<'_>,
        fixtures: &[Fixture],
        scenery: &mut Scenery,
    ) -> Result<()> {
        let faces = |fixture: &Fixture| self.props[fixture.prop.0].polygons.len();
        if fixtures.iter().map(faces).sum::<usize>() > MAX_FACES {
            let cause = format!("the level's fixed props have over {MAX_FACES} faces");
            return Err(Error::new(cause, "place fewer of them"));
        }
        let looks = room::looks(plan, self.library, &mut self.paints)?;
        let empty = |index| Room {
            plan,
            looks: &looks,
            index,
            tiles: Vec::new(),
            furniture: Geometry::default(),
        };
        let mut rooms: Vec<Room<'_>> = (0..plan.rooms.len()).map(empty).collect();
        for tile in plan.tiles() {
            rooms[tile.room.index()].tiles.push(tile);
        }
        for fixture in fixtures {
            let flip = Mat3::from_diagonal(Vec3::new(1.0, -1.0, 1.0));
            let columns = fixture.angles.to_world().transposed().rows();
            let [x, y, z] = columns.map(|column| from_world(column) / 4096.0);
            let turned = Mat3::from_cols(x, y, z) * flip;
            let transform = Affine3::from_mat3_translation(turned, from_world(fixture.position));
            rooms[fixture.room.index()].furnish(&self.props[fixture.prop.0], &transform);
        }
        scenery.rooms.resize_with(rooms.len(), Default::default);
        for (room, slot) in rooms.into_iter().zip(&mut scenery.rooms) {
            let made = room.scenery(self.library, &mut self.paints)?;
            slot.origin = made.origin;
            slot.meshes = made.meshes;
        }
        Ok(())
    }
}

/// One factor, or one each for width, height and depth.
fn scale(value: &Value) -> Result<Vec3> {
    let OneOrMany(factors) = value.read::<OneOrMany<&Value>>()?;
    let factor = |index: usize| factors[index].within(0.05..=32.0);
    match factors.len() {
        1 => factor(0).map(Vec3::splat),
        3 => Ok(Vec3::new(factor(0)?, factor(1)?, factor(2)?)),
        _ => Err(value.mismatch("one factor, or [width, height, depth]")),
    }
}
