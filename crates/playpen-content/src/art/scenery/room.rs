//! Makes the scenery of a plan's rooms: terrain and fixed props, lit together.

use std::collections::BTreeMap;

use glam::{Affine3, Vec3};
use playpen_sim::level::RoomScenery;
use psx_files::Result;
use psx_files::toml::Value;

use super::light::{Baker, Lighting};
use super::style::Style;
use super::terrain::{Looks, Terrain};
use crate::art::kit::library::{Kind, Library};
use crate::art::kit::syntax::Word;
use crate::art::paint::Paints;
use crate::art::shapes::geometry::{Geometry, Polygon};
use crate::art::shapes::mesh::mesh;
use crate::art::shapes::space::{CELL, from_world, to_world};
use crate::compile::plan::{Plan, Tile};

/// The style of a room that names none.
const PLAIN: &str = "plain";
/// How far from its room's origin a face can be, since the console keeps vertices in 16 bits.
const REACH: f32 = 32767.0;
/// A room is cut into meshes of this side, which the console can skip whole.
const MESH_SIDE: f32 = 4.0 * CELL;
/// The most faces of one mesh.
const MESH_FACES: usize = 2048;
/// The camera is never low enough to see an underside that is this near the floor.
const UNSEEN_UNDERSIDE: f32 = 500.0;

/// Reads every style that `plan` names.
pub(crate) fn looks(plan: &Plan<'_>, library: &Library, paints: &mut Paints) -> Result<Looks> {
    let mut read = |look: &Value| Style::read(library, paints, &Word::of(look)?);
    let mut cells = BTreeMap::new();
    for look in plan
        .tiles()
        .filter_map(|tile| tile.look)
        .chain(plan.wall_looks.values().copied())
    {
        let name: &str = look.read()?;
        if !cells.contains_key(name) {
            cells.insert(name.to_owned(), read(look)?);
        }
    }
    let plain = library.name(Kind::Style, PLAIN);
    let rooms = plan.rooms.iter().map(|room| {
        let name = room.look.map(Word::of).transpose()?.or(plain.cloned());
        name.map_or(Ok(Style::default()), |name| {
            Style::read(library, paints, &name)
        })
    });
    let rooms = rooms.collect::<Result<_>>()?;
    Ok(Looks { rooms, cells })
}

/// One room on its way to being scenery.
pub(crate) struct Room<'r> {
    pub plan: &'r Plan<'r>,
    pub looks: &'r Looks,
    pub index: usize,
    pub tiles: Vec<&'r Tile<'r>>,
    pub furniture: Geometry,
}

impl Room<'_> {
    /// Adds a fixed prop, less the faces that the floor or a wall hides.
    pub fn furnish(&mut self, prop: &Geometry, transform: &Affine3) {
        let first = self.furniture.polygons.len();
        self.furniture.append(prop, transform);
        let added = self.furniture.polygons.split_off(first);
        let seen = added.into_iter().filter(|polygon| {
            !is_hidden(
                self.plan,
                polygon,
                self.looks.rooms[self.index].ceiling.is_some(),
            )
        });
        self.furniture.polygons.extend(seen);
    }

    /// Faces of a prop that reach out of the largest room that there can be are left out.
    pub fn scenery(self, library: &Library, paints: &mut Paints) -> Result<RoomScenery> {
        let origin = from_world(self.plan.rooms[self.index].bounds.middle());
        let in_reach = |point: Vec3| (point - origin).abs().max_element() <= REACH;
        let mut terrain = Terrain::new(self.plan, self.looks, self.index);
        for tile in self.tiles {
            terrain.dress(tile);
        }
        let lighting = self.looks.rooms[self.index]
            .lighting
            .unwrap_or_else(Lighting::daylight);
        let mut baker = Baker::new(lighting, &self.furniture, &terrain.walls);
        let mut lit = Vec::new();
        baker.bake(&self.furniture.polygons, &mut lit);
        baker.bake_terrain(&terrain.geometry.polygons, &mut lit);

        let mut blocks: BTreeMap<[i32; 2], Vec<Polygon>> = BTreeMap::new();
        for polygon in lit {
            if polygon
                .corners()
                .iter()
                .all(|corner| in_reach(corner.position))
            {
                let block = ((polygon.middle() - origin) / MESH_SIDE).floor().as_ivec3();
                blocks.entry([block.x, block.z]).or_default().push(polygon);
            }
        }
        let meshes = blocks.values().flat_map(|block| block.chunks(MESH_FACES));
        Ok(RoomScenery {
            origin: to_world(origin),
            meshes: meshes
                .map(|polygons| mesh(polygons, origin, library, paints))
                .collect::<Result<_>>()?,
            ..RoomScenery::default()
        })
    }
}

/// Whether a face lies on the floor looking down or, `indoors`, against a wall looking into it.
fn is_hidden(plan: &Plan<'_>, polygon: &Polygon, indoors: bool) -> bool {
    let facing = polygon.facing();
    if polygon.finish.two_sided || facing.y > 0.5 {
        return false;
    }
    let before = to_world(polygon.middle() + facing * 160.0);
    let mut tiles = plan.tiles_over([before.x, before.z]).peekable();
    if tiles.peek().is_none() {
        return indoors && facing.x.abs().max(facing.z.abs()) > 0.9;
    }
    let near = |tile: &Tile<'_>| {
        ((tile.floor_at([before.x, before.z]) - before.y) as f32).abs() < UNSEEN_UNDERSIDE
    };
    facing.y < -0.95 && tiles.any(|tile| !tile.open_below && near(tile))
}
