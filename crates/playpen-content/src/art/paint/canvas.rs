//! Draws a `texture`, which repeats, or a `picture`, which is stretched over what it paints.

use glam::{IVec2, Vec2};
use psx_files::Result;

use super::figure::Figure;
use crate::art::kit::library::{Kind, Library};
use crate::art::kit::syntax::{Line, Word};
use crate::art::paint::{self, Colour, Swaps};
use crate::art::shapes::space::circle;

/// The most work that one texture may take, in texels visited, weighted by the figures' cost.
const MAX_WORK: usize = 2_000_000;
/// An edge texel is covered by a whole number of these parts, which keeps palettes small.
const COVER_STEPS: f32 = 4.0;

/// How far a picture's eyes are shut.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Lids {
    Open,
    Half,
    Shut,
}

/// Texels, row by row from the top. `None` is a hole.
#[derive(Clone, Debug)]
pub(crate) struct Canvas {
    pub size: IVec2,
    pub texels: Vec<Option<Colour>>,
    /// What is drawn over one edge comes back at the other.
    repeats: bool,
    pub has_eyes: bool,
}

/// How many cells one repeat covers, by a definition's first line; none for a picture.
pub(crate) fn cells(header: &mut Line) -> Result<Option<u8>> {
    if !header.is("texture") {
        return Ok(None);
    }
    Ok(Some(header.or("cells", 1, |word| word.count(1..=8))? as u8))
}

/// Draws the texture or picture `name`.
pub(crate) fn draw(library: &Library, name: &Word, lids: Lids) -> Result<Canvas> {
    let mut rasteriser = Rasteriser {
        library,
        lids,
        work: 0,
        canvas: Canvas {
            size: IVec2::ZERO,
            texels: Vec::new(),
            repeats: false,
            has_eyes: false,
        },
    };
    rasteriser.definition(name, &Swaps::default())?;
    Ok(rasteriser.canvas)
}

/// Where one copy of a figure goes.
#[derive(Clone, Copy)]
struct Stamp {
    pivot: Vec2,
    /// The cosine and sine of its turn, clockwise.
    turn: Vec2,
    shift: Vec2,
    mirrored: bool,
}

impl Stamp {
    const PLAIN: Self = Self {
        pivot: Vec2::ZERO,
        turn: Vec2::X,
        shift: Vec2::ZERO,
        mirrored: false,
    };
}

/// The next of a fixed sequence of numbers from 0 to 1.
fn next_random(state: &mut u32) -> f32 {
    *state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
    ((*state ^ (*state >> 15)).wrapping_mul(0x2c1b_3c6d) >> 16) as f32 / 65536.0
}

struct Rasteriser<'l> {
    library: &'l Library,
    lids: Lids,
    work: usize,
    canvas: Canvas,
}

impl Rasteriser<'_> {
    fn definition(&mut self, name: &Word, swaps: &Swaps) -> Result<()> {
        let block = self.library.get(Kind::Paint, name)?;
        let mut header = block.header;
        if let Some(original) = header.option("like") {
            self.definition(&original, &swaps.within(&mut header, self.library, 0)?)?;
        } else {
            self.start(&mut header)?;
        }
        header.finish()?;
        let mut lines = block.body.into_iter().peekable();
        while let Some(mut line) = lines.next() {
            match line.keyword.text.as_str() {
                "fill" => self.fill(&mut line, swaps)?,
                "eye" => self.eye(&mut line, swaps)?,
                "pixels" => {
                    let is_row = |line: &Line| line.keyword.text.starts_with('|');
                    let rows = std::iter::from_fn(|| lines.next_if(is_row)).collect();
                    self.pixels(&mut line, rows, swaps)?;
                }
                keyword if Figure::KEYWORDS.contains(&keyword) => self.figure(&mut line, swaps)?,
                _ => {
                    let known = Kind::Paint.statements();
                    return Err(line.keyword.unknown("way of drawing", known));
                }
            }
            if self.work > MAX_WORK {
                let cause = format!("drawing this texture visits over {MAX_WORK} texels");
                return Err(line
                    .keyword
                    .over_limit(cause, "draw fewer or smaller figures"));
            }
            line.finish()?;
        }
        Ok(())
    }

    fn start(&mut self, header: &mut Line) -> Result<()> {
        let word = header.next("a width and a height")?;
        let size = Vec2::from(word.sizes()?);
        if size.max_element() > 128.0 || size % 8.0 != Vec2::ZERO {
            let remedy = "give multiples of 8, up to 128";
            return Err(word.fault("a texture cannot be this size", remedy));
        }
        self.canvas.size = size.as_ivec2();
        self.canvas.texels = vec![None; size.element_product() as usize];
        self.canvas.repeats = cells(header)?.is_some();
        Ok(())
    }

    /// A colour, or `None` for `hole`.
    fn ink(&self, word: &Word, swaps: &Swaps) -> Result<Option<Colour>> {
        let colour = (word.text != "hole").then(|| paint::colour(self.library, word, swaps));
        colour.transpose()
    }

    fn fill(&mut self, line: &mut Line, swaps: &Swaps) -> Result<()> {
        let top = paint::colour(self.library, &line.next("a colour")?, swaps)?;
        let below = line.maybe();
        let bottom = below.map_or(Ok(top), |word| paint::colour(self.library, &word, swaps))?;
        let size = self.canvas.size;
        for (row, texels) in self.canvas.texels.chunks_mut(size.x as usize).enumerate() {
            texels.fill(Some(top.lerp(bottom, row as f32 / (size.y - 1) as f32)));
        }
        self.work += self.canvas.texels.len();
        Ok(())
    }

    /// Reads the options that turn and repeat a figure.
    fn stamps(&self, line: &mut Line, pivot: Vec2) -> Result<Vec<Stamp>> {
        let size = self.canvas.size.as_vec2();
        let turn = line.number("turn", 0.0)?;
        let grid = line.or("grid", Vec2::ONE, |word| word.sizes().map(Vec2::from))?;
        let grid = grid.ceil().min(size);
        let step = line.or("step", size / grid, Word::pair)?;
        let stagger = line.flag("stagger");
        let spokes = line.or("around", 1, |word| word.count(1..=64))?;
        let stamp = |shift, turn| Stamp {
            pivot: if spokes > 1 { size / 2.0 } else { pivot },
            turn: circle(turn),
            shift,
            mirrored: false,
        };
        let mut stamps = Vec::new();
        if let Some(count) = line.option("scatter") {
            let mut state = line.or("seed", 0, |word| word.count(0..=9999))?;
            let spin = line.number("spin", 0.0)?;
            for _ in 0..count.count(1..=1024)? {
                let [x, y, share] = [(); 3].map(|()| next_random(&mut state));
                stamps.push(stamp((Vec2::new(x, y) * size).floor(), turn + spin * share));
            }
        } else if spokes > 1 {
            let each = 360.0 / spokes as f32;
            stamps.extend((0..spokes).map(|i| stamp(Vec2::ZERO, turn + each * i as f32)));
        } else {
            for index in 0..grid.element_product() as u32 {
                let column = index % grid.x as u32;
                let row = index / grid.x as u32;
                let indent = if stagger && row % 2 == 1 { 0.5 } else { 0.0 };
                stamps.push(stamp(
                    step * Vec2::new(column as f32 + indent, row as f32),
                    turn,
                ));
            }
        }
        if line.flag("mirror") {
            let mirror = |original| Stamp {
                mirrored: true,
                ..original
            };
            stamps.extend(stamps.clone().into_iter().map(mirror));
        }
        Ok(stamps)
    }

    fn figure(&mut self, line: &mut Line, swaps: &Swaps) -> Result<()> {
        let (figure, pivot) = Figure::read(line)?;
        let stamps = self.stamps(line, pivot)?;
        let hollow = line.or("hollow", None, |word| word.size().map(Some))?;
        let strength = line.or("alpha", 100, |word| word.count(1..=100))? as f32 / 100.0;
        let edge = line.or("edge", None, |word| self.ink(word, swaps))?;
        let word = line.next("a colour")?;
        let inks = word
            .text
            .split('/')
            .map(|name| self.ink(&word.part(name), swaps));
        let inks = inks.collect::<Result<Vec<_>>>()?;
        let inside = |point| match (figure.distance(point), hollow) {
            (distance, Some(width)) => distance.max(-distance - width),
            (distance, None) => distance,
        };
        for (stamp, ink) in stamps.into_iter().zip(inks.into_iter().cycle()) {
            if edge.is_some() {
                self.stamp(&figure, stamp, edge, strength, &|point| inside(point) - 1.0);
            }
            self.stamp(&figure, stamp, ink, strength, &inside);
        }
        Ok(())
    }

    /// Inks the texels about `figure` at which `distance` is negative.
    fn stamp(
        &mut self,
        figure: &Figure,
        stamp: Stamp,
        ink: Option<Colour>,
        strength: f32,
        distance: &dyn Fn(Vec2) -> f32,
    ) {
        let (least, most) = figure.extent();
        let corners = [least, most, least.with_x(most.x), most.with_x(least.x)]
            .map(|corner| stamp.turn.rotate(corner - stamp.pivot) + stamp.pivot + stamp.shift);
        let size = self.canvas.size;
        let mut from = (corners.into_iter().fold(Vec2::MAX, Vec2::min) - 1.5)
            .floor()
            .as_ivec2();
        let mut to = (corners.into_iter().fold(Vec2::MIN, Vec2::max) + 1.5)
            .ceil()
            .as_ivec2();
        let margin = if self.canvas.repeats {
            size * 2
        } else {
            IVec2::ZERO
        };
        from = from.max(-margin);
        to = to.min(size + margin);
        self.work += (to - from).max(IVec2::ONE).element_product() as usize * figure.cost();
        if self.work > MAX_WORK {
            return;
        }
        let back = stamp.turn * Vec2::new(1.0, -1.0);
        for y in from.y..to.y {
            for x in from.x..to.x {
                let point = Vec2::new(x as f32, y as f32) + 0.5 - stamp.shift - stamp.pivot;
                let cover = (0.5 - distance(back.rotate(point) + stamp.pivot)).clamp(0.0, 1.0);
                let cover = (cover * COVER_STEPS).round() / COVER_STEPS;
                if cover > 0.0 {
                    let x = if stamp.mirrored { size.x - 1 - x } else { x };
                    let texel = self.texel(IVec2::new(x, y));
                    *texel = match (*texel, ink) {
                        (Some(under), Some(ink)) => Some(under.lerp(ink, cover * strength)),
                        _ if cover >= 0.5 => ink,
                        (under, _) => under,
                    };
                }
            }
        }
    }

    fn texel(&mut self, at: IVec2) -> &mut Option<Colour> {
        let at = at.rem_euclid(self.canvas.size);
        &mut self.canvas.texels[(at.y * self.canvas.size.x + at.x) as usize]
    }

    /// A shiny eye that blinks: dark all over, or with `white=` a pupil in a white.
    fn eye(&mut self, line: &mut Line, swaps: &Swaps) -> Result<()> {
        let middle = line.next("a position")?.pair()?;
        let radii = Vec2::from(line.next("a size")?.sizes()?);
        let white = line.or("white", None, |word| self.ink(word, swaps))?;
        let gaze = line.or("gaze", Vec2::ZERO, Word::pair)?;
        let sides: &[bool] = if line.flag("mirror") {
            &[false, true]
        } else {
            &[false]
        };
        let dark = self.ink(&line.next("a colour")?, swaps)?;
        self.canvas.has_eyes = true;
        let disc = |middle, radii| Figure::Disc { middle, radii };
        let outline = disc(middle, radii);
        let lid = match self.lids {
            Lids::Open => f32::MIN,
            Lids::Half => middle.y,
            Lids::Shut => f32::MAX,
        };
        let open = |point: Vec2| outline.distance(point).max(lid - point.y);
        let pupil = if white.is_some() {
            disc(middle + gaze, radii * 0.66)
        } else {
            outline.clone()
        };
        let lash = |x: f32| middle + radii * Vec2::new(x * 1.1, 0.55 - 0.45 * x * x);
        let lashes = Figure::Stroke {
            points: [-1.0, -0.5, 0.0, 0.5, 1.0].map(lash).to_vec(),
            radius: radii.x * 0.22,
        };
        for &mirrored in sides {
            let stamp = Stamp {
                mirrored,
                ..Stamp::PLAIN
            };
            if self.lids == Lids::Shut {
                self.stamp(&lashes, stamp, dark, 1.0, &|point| lashes.distance(point));
                continue;
            }
            if white.is_some() {
                self.stamp(&outline, stamp, dark, 1.0, &|point| open(point) - 0.8);
                self.stamp(&outline, stamp, white, 1.0, &open);
            }
            // Both eyes catch the light on the same side.
            let toward = Vec2::new(if mirrored { 0.27 } else { -0.27 }, -0.33);
            let glint = disc(middle + gaze + radii * toward, Vec2::splat(radii.x * 0.3));
            for (part, ink) in [(&pupil, dark), (&glint, Some(Colour::ONE))] {
                self.stamp(part, stamp, ink, 1.0, &|point| {
                    part.distance(point).max(open(point))
                });
            }
        }
        Ok(())
    }

    /// Pixel art: rows that start with `|`, a letter a texel, `.` leaving what is there.
    fn pixels(&mut self, line: &mut Line, rows: Vec<Line>, swaps: &Swaps) -> Result<()> {
        let at = line.next("a position")?.pair()?;
        let scale = line.or("scale", 1, |word| word.count(1..=16))? as f32;
        let stamps = self.stamps(line, at)?;
        let key = line.pairs('=');
        for (y, row) in rows.into_iter().enumerate() {
            for (x, letter) in row.keyword.text.chars().skip(1).enumerate() {
                if letter == '.' {
                    continue;
                }
                let letter = row.keyword.part(&letter.to_string());
                let Some((_, colour)) = key.iter().find(|(known, _)| known.text == letter.text)
                else {
                    let cause = format!("`{}` has no colour", letter.text);
                    return Err(letter.fault(cause, "give it one on the `pixels` line: `a=red`"));
                };
                let ink = self.ink(colour, swaps)?;
                let square = Figure::Rect {
                    middle: at + (Vec2::new(x as f32, y as f32) + 0.5) * scale,
                    half: Vec2::splat(scale / 2.0),
                    round: 0.0,
                };
                for stamp in &stamps {
                    self.stamp(&square, *stamp, ink, 1.0, &|point| square.distance(point));
                }
                if self.work > MAX_WORK {
                    return Ok(());
                }
            }
            row.finish()?;
        }
        Ok(())
    }
}
