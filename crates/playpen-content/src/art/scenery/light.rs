//! Bakes light and soft shadow into the corners of polygons.
//!
//! Shade comes from the distance to nearby masses and not from rays, so it is smooth however few
//! corners there are to carry it.

use glam::{IVec2, IVec3, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::art::paint::Colour;
use crate::art::shapes::geometry::{Corner, Geometry, Lamp, Mass, Polygon};
use crate::art::shapes::space::{CELL, Tilt};

/// A floor or wall is cut where the light at the middle of an edge differs by this from its ends'.
const CUT_CONTRAST: f32 = 0.06;
/// Edges shorter than this are never cut.
const SHORTEST_CUT: f32 = 700.0;
/// Nothing higher above a point than this casts a shadow on it.
const LONGEST_SHADOW: f32 = 7.0 * CELL;
/// How far from a wall a room is still a little dimmer than in its middle.
const WALL_SPREAD: f32 = 2.6 * CELL;
/// The most masses that shade one cell, and lamps that light one room. It bounds the time taken.
const MAX_NEAR: usize = 160;

/// The light of a room.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lighting {
    pub ambient: Colour,
    pub sun: Colour,
    /// What light is multiplied by in the deepest corner.
    pub shade: Colour,
    /// The unit vector toward the sun.
    pub toward: Vec3,
    /// How far from a surface other things darken it.
    pub spread: f32,
}

impl Lighting {
    /// Afternoon light, high in the south-west.
    pub fn daylight() -> Self {
        Self {
            ambient: Vec3::new(0.81, 0.76, 0.77),
            sun: Vec3::new(0.25, 0.25, 0.17),
            shade: Vec3::new(0.54, 0.43, 0.54),
            toward: Self::from(215.0, 58.0),
            spread: 520.0,
        }
    }

    /// For what moves, and so must look right whichever way it turns: from above and a little ahead.
    pub fn for_models(tint: Colour) -> Self {
        Self {
            ambient: Vec3::new(0.88, 0.81, 0.83) * tint,
            sun: Vec3::new(0.26, 0.3, 0.23) * tint,
            toward: Self::from(-15.0, 72.0),
            spread: 110.0,
            ..Self::daylight()
        }
    }

    /// The direction of a sun at this bearing and this height, in degrees.
    pub fn from(turn: f32, pitch: f32) -> Vec3 {
        let pitch = pitch.clamp(25.0, 90.0);
        let roll = 0.0;
        Tilt { pitch, turn, roll }.matrix() * Vec3::Z
    }
}

/// A mass, with what is worked out once about it.
struct Caster {
    index: u32,
    mass: Mass,
    reach: Vec3,
    /// Thin things cast faint shade.
    density: f32,
    is_wall: bool,
}

impl Caster {
    /// 1 for a point on it and more inside, falling to 0 at a distance of `range`.
    fn nearness(&self, point: Vec3, range: f32) -> f32 {
        if ((point - self.mass.middle).abs() - self.reach).max_element() >= range {
            return 0.0;
        }
        (1.0 - self.mass.distance(point) / range).max(0.0)
    }

    /// How much of the sun it hides from a point, by how near the way to the sun passes it.
    fn shadow(&self, point: Vec3, normal: Vec3, light: &Lighting) -> f32 {
        let middle = self.mass.middle;
        let toward = light.toward;
        if !(light.spread * 0.2..LONGEST_SHADOW).contains(&(middle.y + self.reach.y - point.y)) {
            return 0.0;
        }
        let start = point + normal * light.spread * 0.4;
        let to_height = |end: f32| (middle.y + self.reach.y * end - start.y).max(0.0) / toward.y;
        let along = (middle - start)
            .dot(toward)
            .max(to_height(-1.0))
            .min(to_height(1.0));
        smooth(self.nearness(start + toward * along, light.spread * 0.35 + along * 0.07))
    }
}

/// Lights the polygons of one room or model.
pub(crate) struct Baker<'g> {
    lighting: Lighting,
    lamps: &'g [Lamp],
    casters: Vec<Caster>,
    /// For each cell, the casters that can darken something over it.
    near: FxHashMap<IVec2, Vec<u32>>,
    known: FxHashMap<(IVec3, IVec3), Colour>,
    /// Floors and walls are being lit, and not props.
    on_terrain: bool,
}

fn cell(point: Vec3) -> IVec2 {
    (point.xz() / CELL).floor().as_ivec2()
}

fn smooth(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl<'g> Baker<'g> {
    /// Shade comes from the masses of `geometry` and from `walls`; shadows from the former alone.
    pub fn new(lighting: Lighting, geometry: &'g Geometry, walls: &[Mass]) -> Self {
        let mut baker = Self {
            lighting,
            lamps: &geometry.lamps,
            casters: Vec::new(),
            near: FxHashMap::default(),
            known: FxHashMap::default(),
            on_terrain: false,
        };
        let lowest = geometry.extent().map_or(0.0, |[least, _]| least.y);
        for (index, mass) in (0..).zip(geometry.masses.iter().chain(walls)) {
            let middling =
                mass.half.element_sum() - mass.half.max_element() - mass.half.min_element();
            let density = (middling / (lighting.spread * 0.6)).min(1.0);
            if density < 0.2 {
                continue;
            }
            let reach = mass.reach();
            let is_wall = index as usize >= geometry.masses.len();
            let drop = (mass.middle.y + reach.y - lowest).clamp(0.0, LONGEST_SHADOW);
            let (cast, margin) = if is_wall {
                (Vec3::ZERO, reach + WALL_SPREAD)
            } else {
                (
                    -lighting.toward * (drop / lighting.toward.y),
                    reach + lighting.spread * 1.6,
                )
            };
            let margin = margin.min(Vec3::splat(LONGEST_SHADOW));
            let from = cell(mass.middle + cast.min(Vec3::ZERO) - margin);
            let to = cell(mass.middle + cast.max(Vec3::ZERO) + margin);
            for x in from.x..=to.x {
                for z in from.y..=to.y {
                    let list = baker.near.entry(IVec2::new(x, z)).or_default();
                    if list.len() < MAX_NEAR {
                        list.push(baker.casters.len() as u32);
                    }
                }
            }
            baker.casters.push(Caster {
                index,
                mass: *mass,
                reach,
                density,
                is_wall,
            });
        }
        baker
    }

    fn light(&mut self, corner: &Corner, own: Option<u32>) -> Colour {
        let key = (
            corner.position.round().as_ivec3(),
            (corner.normal * 16.0).round().as_ivec3(),
        );
        if let Some(light) = self.known.get(&key) {
            return *light;
        }
        let light = self.work_out(corner.position, corner.normal.normalize_or(Vec3::Y), own);
        self.known.insert(key, light);
        light
    }

    fn work_out(&self, point: Vec3, normal: Vec3, own: Option<u32>) -> Colour {
        let light = &self.lighting;
        let mut open = 1.0;
        let mut walled = 0.0_f32;
        let mut shadow = 0.0_f32;
        let probe = point + normal * light.spread;
        let facing = smooth(normal.dot(light.toward) * 0.62 + 0.42);
        let near = self.near.get(&cell(point)).into_iter().flatten();
        for caster in near.map(|index| &self.casters[*index as usize]) {
            if own == Some(caster.index) {
                continue;
            }
            let nearness = caster.nearness(probe, light.spread);
            // Where a prop's shapes meet, a corner is buried in a neighbour, and in full shade it
            // would darken the whole of a face that is in plain view.
            let buried = !self.on_terrain && caster.nearness(point, light.spread * 0.3) > 0.0;
            let density = caster.density * if buried { 0.25 } else { 1.0 };
            open *= 1.0 - 0.55 * density * nearness.min(1.3);
            if !caster.is_wall {
                if facing > 0.0 {
                    shadow = shadow.max(caster.shadow(point, normal, light) * density);
                }
            } else if normal.dot(caster.mass.middle - point) > 0.0 {
                let height = (caster.reach.y / CELL).min(1.0);
                walled = walled.max(caster.nearness(probe, WALL_SPREAD) * height);
            }
        }
        let mut colour =
            light.ambient * (0.95 + 0.05 * normal.y) + light.sun * facing * (1.0 - shadow);
        for lamp in self.lamps.iter().take(MAX_NEAR) {
            let offset = lamp.position - point;
            let distance = offset.length().max(1.0);
            let strength = (1.0 - distance / lamp.reach).max(0.0);
            let slant = (normal.dot(offset) / distance * 0.6 + 0.4).max(0.0);
            colour += lamp.colour * strength * strength * slant;
        }
        let clear = open * (1.0 - 0.3 * shadow) * (1.0 - 0.24 * smooth(walled));
        let depth = if self.on_terrain { 1.0 } else { 0.7 };
        colour * Vec3::ONE.lerp(light.shade, depth * (1.0 - clear))
    }

    fn lit(&mut self, mut polygon: Polygon) -> Polygon {
        if !polygon.finish.glows {
            let own = polygon.mass;
            for corner in polygon.corners_mut() {
                corner.colour *= self.light(corner, own);
            }
        }
        polygon
    }

    /// Lights polygons as they are.
    pub fn bake(&mut self, polygons: &[Polygon], into: &mut Vec<Polygon>) {
        into.extend(polygons.iter().map(|polygon| self.lit(*polygon)));
    }

    /// Lights floors and walls, cutting up those that the edge of a shadow crosses. Whether an edge is cut
    /// depends on that edge alone, so neighbours agree and no crack opens between them.
    pub fn bake_terrain(mut self, polygons: &[Polygon], into: &mut Vec<Polygon>) {
        self.on_terrain = true;
        self.known.clear();
        for polygon in polygons {
            let &[a, b, c, d] = polygon.corners() else {
                into.push(self.lit(*polygon));
                continue;
            };
            let corners = [a, b, c, d];
            let cuts =
                [0, 1, 2, 3].map(|edge| self.cut(polygon, corners[edge], corners[(edge + 1) % 4]));
            let mut add = |outline: &[Corner]| into.push(self.lit(polygon.piece(outline)));
            let turned = |by: usize| {
                (
                    [0, 1, 2, 3].map(|index| corners[(index + by) % 4]),
                    [0, 1, 2, 3].map(|index| cuts[(index + by) % 4]),
                )
            };
            let first = (0..4).find(|edge| cuts[*edge].is_some() && cuts[(edge + 3) % 4].is_none());
            let middle = a.lerp(c, 0.5).lerp(b.lerp(d, 0.5), 0.5);
            let ([a, b, c, d], cuts) = turned(first.unwrap_or(0));
            let pieces: &[&[Corner]] = match cuts {
                [Some(ab), None, None, None] => &[&[a, ab, d], &[ab, b, c, d]],
                [Some(ab), None, Some(cd), None] => &[&[a, ab, cd, d], &[ab, b, c, cd]],
                [Some(ab), Some(bc), None, None] => &[
                    &[ab, b, bc, middle],
                    &[a, ab, middle, d],
                    &[bc, c, d, middle],
                ],
                [Some(ab), Some(bc), Some(cd), None] => {
                    &[&[a, ab, cd, d], &[ab, b, bc], &[bc, c, cd], &[ab, bc, cd]]
                }
                [Some(ab), Some(bc), Some(cd), Some(da)] => &[
                    &[a, ab, middle, da],
                    &[ab, b, bc, middle],
                    &[middle, bc, c, cd],
                    &[da, middle, cd, d],
                ],
                _ => &[&[a, b, c, d]],
            };
            pieces.iter().for_each(|piece| add(piece));
        }
    }

    fn cut(&mut self, polygon: &Polygon, a: Corner, b: Corner) -> Option<Corner> {
        let is_ceiling = a.normal.y < 0.0;
        if is_ceiling || a.position.distance(b.position) < SHORTEST_CUT {
            return None;
        }
        let middle = a.lerp(b, 0.5);
        let [a, b, between] = [a, b, middle].map(|corner| self.light(&corner, polygon.mass));
        (!between.abs_diff_eq(a.midpoint(b), CUT_CONTRAST)).then_some(middle)
    }
}
