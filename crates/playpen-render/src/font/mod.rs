//! Playpen's own round lettering: strokes of a felt pen, kept as a sheet of distances from the
//! nearest stroke, so that it is sharp at any size and weight.

use std::collections::HashMap;
use std::sync::OnceLock;

use glam::Vec2;

/// Small pictures that are letters of the font.
pub mod icon {
    /// Health.
    pub const HEART: char = '♥';
    /// A level won, or a piece of the campaign.
    pub const STAR: char = '★';
    /// The clock.
    pub const CLOCK: char = '◷';
    /// A try.
    pub const FACE: char = '☺';
    /// A keepsake.
    pub const GEM: char = '◆';

    /// Something locked.
    pub const LOCK: char = '🔒';
    /// A count toward a goal.
    pub const TICK: char = '✓';
    /// Forward, or more.
    pub const NEXT: char = '▶';
    /// Back, or less.
    pub const BACK: char = '◀';
}

/// The font's units in a line's height. A capital is 14 tall, a small letter 10.
pub(crate) const EM: f32 = 20.0;
/// The pen's radius.
pub(crate) const STROKE: f32 = 1.15;
/// The clear space between letters.
pub(crate) const GAP: f32 = 1.7;
/// The thickness of a rim.
pub(crate) const RIM: f32 = 1.5;
/// The side of a letter's cell, whose middle is the middle of a capital. The shader has the same.
pub(crate) const CELL: f32 = 32.0;
/// The side of a cell in texels.
const CELL_TEXELS: usize = 64;
/// Cells in a row of the sheet, and rows.
const CELLS: usize = 16;
/// The distances that the sheet's 0 and 255 stand for. The shader has the same.
const NEAREST: f32 = -2.0;
const FARTHEST: f32 = 5.0;
/// Stands for a letter that the font lacks.
const MISSING: char = '□';

#[derive(Clone, Copy, Debug)]
pub(crate) struct Glyph {
    /// Between the middles of its outermost strokes.
    pub width: f32,
    /// Its column and row in the sheet.
    pub cell: Vec2,
}

/// A line of the pen, and whether what it encloses is filled.
#[derive(Clone, Default)]
struct Stroke {
    points: Vec<Vec2>,
    filled: bool,
}

#[derive(Default)]
pub(crate) struct Font {
    glyphs: HashMap<char, Glyph>,
    drawings: Vec<Vec<Stroke>>,
}

impl Font {
    /// The side of the sheet in texels.
    pub const SHEET_SIDE: usize = CELLS * CELL_TEXELS;

    pub fn get() -> &'static Self {
        static FONT: OnceLock<Font> = OnceLock::new();
        FONT.get_or_init(|| Self::read(include_str!("letters.txt")).expect("a test reads the font"))
    }

    pub fn glyph(&self, letter: char) -> Glyph {
        let own = self.glyphs.get(&letter);
        *own.unwrap_or_else(|| &self.glyphs[&MISSING])
    }

    fn read(source: &str) -> Option<Self> {
        let mut font = Self::default();
        font.add(' ', 1.5, Vec::new());
        let lines = source.lines().map(str::trim_end);
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with("//")) {
            let (name, rest) = line.split_once(' ')?;
            let (first, rest) = rest.split_once(' ')?;
            let letter = name.chars().next()?;
            match first {
                "=" => {
                    let same = *font.glyphs.get(&rest.chars().next()?)?;
                    font.glyphs.extend(name.chars().map(|alias| (alias, same)));
                }
                "over" => font.add_accented(letter, rest)?,
                width => {
                    let strokes = rest.split(';').map(stroke).collect::<Option<_>>()?;
                    font.add(letter, width.parse().ok()?, strokes);
                }
            }
        }
        (font.drawings.len() <= CELLS * CELLS).then_some(font)
    }

    /// Adds a letter whose strokes start at x = 0 on the base line, and keeps them about its middle.
    fn add(&mut self, letter: char, width: f32, mut strokes: Vec<Stroke>) {
        for point in strokes.iter_mut().flat_map(|stroke| &mut stroke.points) {
            *point -= Vec2::new(width / 2.0, 7.0);
        }
        self.add_centred(letter, width, strokes);
    }

    fn add_centred(&mut self, letter: char, width: f32, strokes: Vec<Stroke>) {
        let index = self.drawings.len();
        let cell = Vec2::new((index % CELLS) as f32, (index / CELLS) as f32);
        self.glyphs.insert(letter, Glyph { width, cell });
        self.drawings.push(strokes);
    }

    /// Adds the second letter of each pair as the first with `accent` on it.
    fn add_accented(&mut self, accent: char, pairs: &str) -> Option<()> {
        for pair in pairs.split(' ') {
            let (base, letter) = pair.chars().next().zip(pair.chars().nth(1))?;
            let drawing = |letter| {
                let cell = self.glyphs.get(&letter)?.cell;
                self.drawings.get(cell.y as usize * CELLS + cell.x as usize)
            };
            let mut strokes = drawing(base)?.clone();
            let mut marks = drawing(accent)?.clone();
            for point in marks.iter_mut().flat_map(|stroke| &mut stroke.points) {
                if base.is_uppercase() && point.y > 0.0 {
                    point.y += 3.8;
                }
            }
            strokes.append(&mut marks);
            self.add_centred(letter, self.glyph(base).width, strokes);
        }
        Some(())
    }

    /// For each texel, its distance from the nearest stroke of its cell's letter.
    pub fn sheet(&self) -> Vec<u8> {
        let mut sheet = vec![255; Self::SHEET_SIDE * Self::SHEET_SIDE];
        for (index, strokes) in self.drawings.iter().enumerate() {
            for (texel, distance) in distances(strokes).into_iter().enumerate() {
                let x = index % CELLS * CELL_TEXELS + texel % CELL_TEXELS;
                let y = index / CELLS * CELL_TEXELS + texel / CELL_TEXELS;
                let share = (distance - NEAREST) / (FARTHEST - NEAREST);
                sheet[y * Self::SHEET_SIDE + x] = (share * 255.0).round() as u8;
            }
        }
        sheet
    }
}

/// The distances of one cell's texels, negative inside what is filled.
fn distances(strokes: &[Stroke]) -> Vec<f32> {
    let texel_size = CELL / CELL_TEXELS as f32;
    let place = |x: usize, y: usize| {
        let from_corner = (Vec2::new(x as f32, y as f32) + 0.5) * texel_size;
        (from_corner - CELL / 2.0) * Vec2::new(1.0, -1.0)
    };
    let texels = |lo: f32, hi: f32| {
        let texel = |at: f32| ((at + CELL / 2.0) / texel_size) as usize;
        texel(lo - FARTHEST)..CELL_TEXELS.min(texel(hi + FARTHEST) + 1)
    };
    let mut cell = vec![FARTHEST; CELL_TEXELS * CELL_TEXELS];
    for (a, b) in strokes.iter().flat_map(Stroke::segments) {
        let lo = a.min(b);
        let hi = a.max(b);
        let along = b - a;
        for y in texels(-hi.y, -lo.y) {
            for x in texels(lo.x, hi.x) {
                let offset = place(x, y) - a;
                let share = (offset.dot(along) / along.length_squared().max(1e-6)).clamp(0.0, 1.0);
                let known = &mut cell[y * CELL_TEXELS + x];
                *known = known.min(offset.distance(along * share));
            }
        }
    }
    for stroke in strokes.iter().filter(|stroke| stroke.filled) {
        for (texel, distance) in cell.iter_mut().enumerate() {
            if stroke.encloses(place(texel % CELL_TEXELS, texel / CELL_TEXELS)) {
                *distance = -distance.abs();
            }
        }
    }
    cell
}

impl Stroke {
    fn segments(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        // A single point is a dot, and what is filled is closed.
        let closed = self.filled || self.points.len() == 1;
        let ends = self.points.iter().skip(1);
        let ends = ends.chain(self.points.iter().take(closed.into()));
        self.points.iter().copied().zip(ends.copied())
    }

    fn encloses(&self, point: Vec2) -> bool {
        let crossed = |(a, b): &(Vec2, Vec2)| {
            (a.y > point.y) != (b.y > point.y)
                && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
        };
        self.segments().filter(crossed).count() % 2 == 1
    }
}

/// Reads one stroke, in the notation that `letters.txt` explains.
fn stroke(text: &str) -> Option<Stroke> {
    let mut stroke = Stroke::default();
    let mut pull = None;
    for word in text.split_whitespace() {
        if word == "fill" {
            stroke.filled = true;
            continue;
        }
        let numbers = word.trim_start_matches(['@', '~']).split(',');
        let numbers: Vec<f32> = numbers.map(|n| n.parse().ok()).collect::<Option<_>>()?;
        match numbers[..] {
            [x, y, rx, ry, from, to] => {
                let steps = ((to - from).abs() / 9.0).ceil();
                stroke.points.extend((0..=steps as u32).map(|step| {
                    let angle = (from + (to - from) * step as f32 / steps).to_radians();
                    Vec2::new(x, y) + Vec2::from_angle(angle) * Vec2::new(rx, ry)
                }));
            }
            [x, y] if word.starts_with('~') => pull = Some(Vec2::new(x, y)),
            [x, y] => {
                let to = Vec2::new(x, y);
                if let Some((pull, from)) = pull.take().zip(stroke.points.last().copied()) {
                    let curve = |t: f32| from.lerp(pull, t).lerp(pull.lerp(to, t), t);
                    stroke
                        .points
                        .extend((1..10).map(|step| curve(step as f32 / 10.0)));
                }
                stroke.points.push(to);
            }
            _ => return None,
        }
    }
    Some(stroke)
}

#[cfg(test)]
mod tests {
    use super::icon::*;
    use super::*;

    #[test]
    fn the_font_has_ascii_western_accents_and_its_icons() {
        let icons = [HEART, STAR, CLOCK, FACE, GEM, LOCK, TICK, NEXT, BACK];
        let others = "àéîõüÇÑÅ’“”–…×←↑→↓✕○△".chars().chain(icons);
        for letter in (' '..='~').chain(others) {
            assert!(Font::get().glyphs.contains_key(&letter), "{letter}");
        }
    }

    #[test]
    fn the_boldest_rim_of_every_letter_stays_within_its_cell() {
        let strokes = Font::get().drawings.iter().flatten();
        let points = strokes.flat_map(|stroke| &stroke.points);
        let reach = points
            .map(|point| point.abs().max_element())
            .fold(0.0, f32::max);
        assert!(reach + STROKE * 1.3 + RIM < CELL / 2.0, "{reach}");
    }
}
