//! Reads the shapes of a prop, a body part or a sky into geometry.

use glam::{Affine3, Vec2, Vec3};
use playpen_sim::level::Blend;
use psx_files::Result;

use super::block::{self, Block};
use super::geometry::{Finish, Geometry, Lamp};
use super::round::{Ball, Ends, Lathe, Rod, sides_for};
use super::space::{Tilt, circle, placed};
use crate::art::kit::library::{Kind, Library};
use crate::art::kit::syntax::{Line, Word};
use crate::art::paint::{self, Paint, Paints, Swaps};

/// The most faces that one prop, part or sky may have.
const MAX_FACES: usize = 6000;
/// The most shapes that reading one of them may make, counting copies.
const MAX_SHAPES: usize = 4000;
/// How far from its origin any of them may reach.
const MAX_REACH: f32 = 30000.0;
pub(crate) const SHAPES: [&str; 11] = [
    "box", "ball", "drum", "lathe", "rod", "ring", "slab", "card", "use", "solid", "lamp",
];

/// Refuses the geometry of the definition `name` if it is more than one mesh can hold.
pub(crate) fn check_size(geometry: &Geometry, name: &Word) -> Result<()> {
    let corners = geometry
        .polygons
        .iter()
        .flat_map(|polygon| polygon.corners())
        .map(|corner| corner.position);
    let masses = geometry.masses.iter().map(|mass| mass.middle);
    let mut points = corners
        .chain(masses)
        .chain(geometry.solids.iter().flatten().copied());
    if !points.all(|point| point.abs().cmple(Vec3::splat(MAX_REACH)).all()) {
        let cause = format!("this reaches over {MAX_REACH} from its origin");
        return Err(name.over_limit(cause, "make it smaller, or split it"));
    }
    if geometry.polygons.len() > MAX_FACES {
        let cause = format!("this has over {MAX_FACES} faces");
        return Err(name.over_limit(cause, "use fewer or smaller shapes"));
    }
    Ok(())
}

/// Turns lines into geometry.
pub(crate) struct Modeller<'m> {
    library: &'m Library,
    paints: &'m mut Paints,
    shapes: usize,
}

/// What the lines being read are seen through.
#[derive(Clone, Copy)]
struct Context<'c> {
    swaps: &'c Swaps,
    /// Which copy of a repeated shape this is, by which `a/b/c` picks a paint.
    copy: usize,
}

impl<'m> Modeller<'m> {
    pub fn new(library: &'m Library, paints: &'m mut Paints) -> Self {
        Self {
            library,
            paints,
            shapes: 0,
        }
    }

    /// The geometry of `lines`, less the faces that its own shapes hide.
    pub fn model(&mut self, lines: Vec<Line>, swaps: &Swaps) -> Result<Geometry> {
        let mut geometry = self.lines(lines, swaps)?;
        geometry.drop_hidden();
        Ok(geometry)
    }

    fn lines(&mut self, lines: Vec<Line>, swaps: &Swaps) -> Result<Geometry> {
        let mut all = Geometry::default();
        for mut line in lines {
            let tilt = Tilt {
                pitch: line.number("pitch", 0.0)?,
                turn: line.number("turn", 0.0)?,
                roll: line.number("roll", 0.0)?,
            };
            let scale = line.or("scale", Vec3::ONE, |word| word.sizes().map(Vec3::from))?;
            for (copy, transform) in copies(&mut line)?.into_iter().enumerate() {
                let mut line = line.clone();
                let (at, shape) = self.finished(&mut line, Context { swaps, copy })?;
                all.append(&shape, &(transform * placed(at, tilt, scale)));
                self.shapes += 1;
                if all.polygons.len() > MAX_FACES || self.shapes > MAX_SHAPES {
                    return Err(line.keyword.over_limit(
                        format!("this makes over {MAX_FACES} faces or {MAX_SHAPES} shapes"),
                        "use fewer or smaller shapes, or split the prop",
                    ));
                }
                line.finish()?;
            }
        }
        Ok(all)
    }

    /// A line's shape with its finish, and the point that it is placed at and tilted about.
    fn finished(&mut self, line: &mut Line, context: Context<'_>) -> Result<(Vec3, Geometry)> {
        let blends = [("glass", Blend::Average), ("shine", Blend::Add)];
        let blends = blends.map(|(flag, blend)| line.flag(flag).then_some(blend));
        let finish = Finish {
            glows: line.flag("glow") || blends[1].is_some(),
            two_sided: line.flag("both"),
            blend: blends[0].or(blends[1]),
        };
        let shadeless = line.flag("shadeless") || finish.blend.is_some();
        let fade = line.option("fade");
        let (at, mut shape) = self.shape(line, context)?;
        if shadeless {
            shape.masses.clear();
        }
        let own_mass = (shape.masses.len() == 1).then_some(0);
        for polygon in &mut shape.polygons {
            polygon.mass = if shadeless {
                None
            } else {
                own_mass.or(polygon.mass)
            };
            polygon.finish.glows |= finish.glows;
            polygon.finish.two_sided |= finish.two_sided;
            polygon.finish.blend = finish.blend.or(polygon.finish.blend);
        }
        if let Some((word, [least, most])) = fade.zip(shape.extent()) {
            let top = self.paint(&word, context)?.colour;
            for corner in shape
                .polygons
                .iter_mut()
                .flat_map(|polygon| polygon.corners_mut())
            {
                let share = (corner.position.y - least.y) / (most.y - least.y).max(1.0);
                corner.colour = corner.colour.lerp(top, share);
            }
        }
        Ok((at, shape))
    }

    fn paint(&mut self, word: &Word, context: Context<'_>) -> Result<Paint> {
        self.paints
            .get(self.library, &word.choice(context.copy), context.swaps)
    }

    fn next_paint(&mut self, line: &mut Line, context: Context<'_>) -> Result<Paint> {
        self.paint(&line.next("a colour or a texture")?, context)
    }

    fn paint_or(
        &mut self,
        line: &mut Line,
        key: &'static str,
        usual: Paint,
        context: Context<'_>,
    ) -> Result<Paint> {
        line.or(key, usual, |word| self.paint(word, context))
    }

    fn shape(&mut self, line: &mut Line, context: Context<'_>) -> Result<(Vec3, Geometry)> {
        let keyword = line.keyword.text.clone();
        match keyword.as_str() {
            "use" => return self.used(line, context),
            "rod" => return self.rod(line, context),
            known if SHAPES.contains(&known) => {}
            _ => return Err(line.keyword.unknown("shape", SHAPES)),
        }
        let at = line.next("a position")?.point()?;
        let mut geometry = Geometry::default();
        match keyword.as_str() {
            "box" => geometry = self.block(line, context)?.geometry(),
            "ball" => geometry = self.ball(line, context)?.geometry(),
            "drum" | "lathe" => geometry = self.lathe(line, context)?.geometry(),
            "ring" => geometry = self.ring(line, context)?.geometry(),
            "card" => {
                let size = line.next("a width and a height")?.sizes()?;
                geometry = block::card(size.into(), self.next_paint(line, context)?);
            }
            "slab" => {
                let thickness = line.next("a thickness")?.number()?.max(0.0);
                let edge = self.next_paint(line, context)?;
                let paints = [edge, self.paint_or(line, "front", edge, context)?];
                let puff = line.number("puff", 0.0)?;
                geometry = block::slab(&line.run(3, Word::pair)?, thickness, puff, paints);
            }
            "solid" => {
                let size = Vec3::from(line.next("a size")?.sizes()?);
                let least = size * Vec3::new(-0.5, 0.0, -0.5);
                geometry.solids.push([least, least + size]);
            }
            _ => geometry.lamps.push(Lamp {
                position: Vec3::ZERO,
                reach: line.next("a reach")?.size()?,
                colour: paint::colour(self.library, &line.next("a colour")?, context.swaps)?,
            }),
        }
        Ok((at, geometry))
    }

    fn used(&mut self, line: &mut Line, context: Context<'_>) -> Result<(Vec3, Geometry)> {
        let bare = line.flag("decor");
        let prop = self.library.get(Kind::Prop, &line.next("a prop")?)?;
        let at = line.maybe().map_or(Ok(Vec3::ZERO), |word| word.point())?;
        let swaps = context.swaps.within(line, self.library, context.copy)?;
        let mut geometry = self.lines(prop.body, &swaps)?;
        if bare {
            geometry.solids.clear();
        }
        Ok((at, geometry))
    }

    fn block(&mut self, line: &mut Line, context: Context<'_>) -> Result<Block> {
        let size = line.next("a size")?.sizes()?.into();
        let edges = self.next_paint(line, context)?;
        let walls = self.paint_or(line, "sides", edges, context)?;
        let mut side = |key, usual| self.paint_or(line, key, usual, context);
        let ends = side("ends", walls)?;
        let top = side("top", edges)?;
        let sides = [
            [ends; 2],
            [top, edges],
            [side("front", walls)?, side("back", walls)?],
        ];
        Ok(Block {
            size,
            round: line.number("round", 0.0)?,
            taper: line.or("taper", Vec2::ONE, |word| word.sizes().map(Vec2::from))?,
            edges,
            sides,
        })
    }

    fn ball(&mut self, line: &mut Line, context: Context<'_>) -> Result<Ball> {
        let radii = Vec3::from(line.next("a radius")?.sizes()?);
        let sides = sides(line, radii.x.midpoint(radii.z).max(45.0))?;
        let down_to = line.or("to", 180, |word| word.count(10..=180))?;
        let rings = ((sides / 2 + sides / 8) * down_to).div_ceil(180);
        Ok(Ball {
            radii,
            sides,
            rings: line.or("rings", rings.max(2), |word| word.count(1..=24))?,
            boxy: line.or("boxy", 0, |word| word.count(0..=100))? as f32 / 100.0,
            down_to: down_to as f32,
            paint: self.next_paint(line, context)?,
        })
    }

    fn lathe(&mut self, line: &mut Line, context: Context<'_>) -> Result<Lathe> {
        let open = line.flag("open");
        let faceted = line.flag("faceted");
        let (profile, paint) = if line.is("drum") {
            let [radius, height] = line.next("a radius and a height")?.sizes()?;
            let top = radius * line.number("taper", 1.0)?.max(0.0);
            let round = line.number("round", 0.0)?.clamp(0.0, height.min(top));
            let profile = [[radius, 0.0], [top, height - round], [top - round, height]];
            (
                profile.map(Vec2::from).to_vec(),
                self.next_paint(line, context)?,
            )
        } else {
            let paint = self.next_paint(line, context)?;
            (line.run(2, Word::pair)?, paint)
        };
        let caps = [
            self.paint_or(line, "bottom", paint, context)?,
            self.paint_or(line, "top", paint, context)?,
        ];
        Ok(Lathe {
            sides: sides(
                line,
                profile.iter().map(|point| point.x).fold(0.0, f32::max),
            )?,
            profile,
            paint,
            caps: caps.map(|cap| (!open).then_some(cap)),
            faceted,
        })
    }

    fn rod(&mut self, line: &mut Line, context: Context<'_>) -> Result<(Vec3, Geometry)> {
        let ends = [("round", Ends::Round), ("open", Ends::Open)];
        let [round, open] = ends.map(|(flag, ends)| line.flag(flag).then_some(ends));
        let word = line.next("a radius")?;
        let paint = self.next_paint(line, context)?;
        let points = line.run(2, Word::point)?;
        let mut radii = word.list()?;
        if radii.len() == 1 {
            radii.resize(points.len(), radii[0]);
        } else if radii.len() != points.len() {
            let cause = format!(
                "there are {} radii for {} points",
                radii.len(),
                points.len()
            );
            return Err(word.fault(cause, "give one radius, or one for each point"));
        }
        let rod = Rod {
            sides: sides(line, radii.iter().copied().fold(0.0, f32::max))?,
            path: points
                .iter()
                .map(|point| point - points[0])
                .zip(radii)
                .collect(),
            ends: round.or(open).unwrap_or(Ends::Flat),
            paint,
        };
        Ok((points[0], rod.geometry()))
    }

    /// A level hoop, or with `arc=` the part of one that is centred on its front.
    fn ring(&mut self, line: &mut Line, context: Context<'_>) -> Result<Rod> {
        let [radius, thickness] = line.next("its radius and its thickness")?.sizes()?;
        let arc = line.or("arc", 360, |word| word.count(10..=360))?;
        let steps = (sides_for(radius).max(8) * arc).div_ceil(360) + u32::from(arc < 360);
        let steps = line.or("steps", steps, |word| word.count(2..=48))?;
        let point = |step: u32| {
            let way = circle(arc as f32 * (step as f32 / steps as f32 - 0.5)) * radius;
            (Vec3::new(way.y, 0.0, way.x), thickness)
        };
        Ok(Rod {
            path: (0..=steps).map(point).collect(),
            sides: sides(line, thickness * 0.6)?,
            ends: if arc == 360 { Ends::Joined } else { Ends::Flat },
            paint: self.next_paint(line, context)?,
        })
    }
}

fn sides(line: &mut Line, radius: f32) -> Result<u32> {
    line.or("sides", sides_for(radius), |word| word.count(3..=32))
}

/// Where the copies of a line's shape go: in a row, round the y axis, and across the middle.
fn copies(line: &mut Line) -> Result<Vec<Affine3>> {
    let count = line.or("repeat", 1, |word| word.count(1..=64))?;
    let step = line.or("step", Vec3::ZERO, Word::point)?;
    let around = line.or("around", 1, |word| word.count(1..=64))?;
    let mut copies = Vec::new();
    for spoke in 0..around {
        let turn = Affine3::from_mat3(Tilt::turned(360.0 * spoke as f32 / around as f32).matrix());
        copies.extend((0..count).map(|copy| turn * Affine3::from_translation(step * copy as f32)));
    }
    for (flag, axis) in [("mirror", Vec3::X), ("mirror-z", Vec3::Z)] {
        if line.flag(flag) {
            let mirror = Affine3::from_scale(1.0 - 2.0 * axis);
            copies.extend(copies.clone().into_iter().map(|copy| mirror * copy));
        }
    }
    Ok(copies)
}
