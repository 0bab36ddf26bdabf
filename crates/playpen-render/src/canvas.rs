//! Flat shapes and lettering, drawn over the scene at the full sharpness of any picture.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use crate::Size;
use crate::font::{self, Font};

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    /// An opaque colour written as `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8, 255])
    }

    /// The colour with a share of its opacity.
    #[must_use]
    pub fn faded(mut self, share: f32) -> Self {
        self.0[3] = (f32::from(self.0[3]) * share.clamp(0.0, 1.0)) as u8;
        self
    }
}

impl From<[u8; 3]> for Colour {
    fn from([r, g, b]: [u8; 3]) -> Self {
        Self([r, g, b, 255])
    }
}

/// An upright rectangle of a canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// Its middle.
    pub centre: Vec2,
    /// Its width and height.
    pub size: Vec2,
}

impl Rect {
    /// The rectangle about `centre`.
    pub const fn about(centre: Vec2, width: f32, height: f32) -> Self {
        Self {
            centre,
            size: Vec2::new(width, height),
        }
    }

    /// The rectangle with this top left corner.
    pub fn from_corner(corner: Vec2, width: f32, height: f32) -> Self {
        Self::about(corner + Vec2::new(width, height) / 2.0, width, height)
    }

    /// Its top left corner.
    pub fn corner(&self) -> Vec2 {
        self.centre - self.size / 2.0
    }

    /// The rectangle with each side moved outward.
    #[must_use]
    pub fn grown(mut self, margin: f32) -> Self {
        self.size += 2.0 * margin;
        self
    }

    /// The rectangle moved.
    #[must_use]
    pub fn shifted(mut self, offset: Vec2) -> Self {
        self.centre += offset;
        self
    }

    /// Whether `point` is inside.
    pub fn contains(&self, point: Vec2) -> bool {
        (point - self.centre).abs().cmple(self.size / 2.0).all()
    }
}

/// Which part of a line of text lies at the place given for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Centre,
    /// Its end.
    Right,
}

/// How text looks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle {
    /// The height of a line, less the space between lines. A capital is 0.7 of it.
    pub size: f32,
    /// The colour of the strokes.
    pub colour: Colour,
    /// The colour of a rim round them.
    pub rim: Option<Colour>,
    /// Multiplies the strokes' thickness.
    pub weight: f32,
    /// Which part of the line is placed.
    pub align: Align,
    /// Turns each letter about its own middle, in radians.
    pub tilt: f32,
}

impl TextStyle {
    /// Plain, centred text.
    pub const fn new(size: f32, colour: Colour) -> Self {
        Self {
            size,
            colour,
            rim: None,
            weight: 1.0,
            align: Align::Centre,
            tilt: 0.0,
        }
    }

    /// The same with a rim, to be read against anything.
    #[must_use]
    pub const fn rimmed(mut self, rim: Colour) -> Self {
        self.rim = Some(rim);
        self
    }

    /// The same with thicker strokes.
    #[must_use]
    pub const fn bold(mut self) -> Self {
        self.weight = 1.3;
        self
    }

    /// The same, placed otherwise.
    #[must_use]
    pub const fn aligned(mut self, align: Align) -> Self {
        self.align = align;
        self
    }

    /// The same, made smaller if need be so that `text` is no wider than `width`.
    #[must_use]
    pub fn fitting(mut self, text: &str, width: f32) -> Self {
        self.size *= (width / self.width(text)).min(1.0);
        self
    }

    /// How wide a line of text is.
    pub fn width(&self, text: &str) -> f32 {
        text.chars().map(|letter| self.advance(letter)).sum()
    }

    fn unit(&self) -> f32 {
        self.size / font::EM
    }

    fn advance(&self, letter: char) -> f32 {
        let gap = font::GAP + 2.0 * font::STROKE * self.weight;
        (Font::get().glyph(letter).width + gap) * self.unit()
    }
}

/// One shape, as the shader reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Shape {
    centre: Vec2,
    half_size: Vec2,
    /// A letter's cell in the font's sheet.
    cell: Vec2,
    angle: f32,
    /// A box's corner radius, or a letter's stroke radius in the font's units.
    radius: f32,
    /// How far its edge is blurred each way.
    softness: f32,
    kind: u32,
    colour: [u8; 4],
}

impl Shape {
    const BOX: u32 = 0;
    const HOLE: u32 = 1;
    const LETTER: u32 = 2;
}

/// A list of flat shapes, later ones on top.
///
/// Its units do not depend on the picture's size: it is at least [`Canvas::LEAST`] each way, with
/// the origin at the top left.
#[derive(Clone, Debug)]
pub struct Canvas {
    pixels: Size,
    size: Vec2,
    pub(crate) shapes: Vec<Shape>,
    words: Vec<String>,
    /// Multiplies the opacity of what is drawn from now on.
    pub opacity: f32,
}

impl Canvas {
    /// The width and height that every canvas has room for.
    pub const LEAST: Vec2 = Vec2::new(960.0, 720.0);

    /// An empty canvas in the shape of a picture.
    pub fn new(picture: Size) -> Self {
        let shape = Vec2::new(picture.aspect(), 1.0);
        Self {
            pixels: picture,
            size: shape * (Self::LEAST / shape).max_element(),
            shapes: Vec::new(),
            words: Vec::new(),
            opacity: 1.0,
        }
    }

    /// The size of the picture that it is for.
    pub fn pixels(&self) -> Size {
        self.pixels
    }

    /// Its width and height.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// The whole of it.
    pub fn whole(&self) -> Rect {
        Rect::from_corner(Vec2::ZERO, self.size.x, self.size.y)
    }

    /// Each line of text written so far.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Fills a box with rounded corners.
    pub fn fill(&mut self, rect: Rect, radius: f32, colour: Colour) {
        self.shape(Shape::BOX, rect, radius, 0.0, colour);
    }

    /// Fills a box whose edge fades over `softness` each way.
    pub fn blur(&mut self, rect: Rect, radius: f32, softness: f32, colour: Colour) {
        self.shape(Shape::BOX, rect, radius, softness, colour);
    }

    /// Fills all but a box, whose edge fades over `softness` each way.
    pub fn surround(&mut self, rect: Rect, radius: f32, softness: f32, colour: Colour) {
        self.shape(Shape::HOLE, rect, radius, softness, colour);
    }

    fn shape(&mut self, kind: u32, rect: Rect, radius: f32, softness: f32, colour: Colour) {
        let half_size = rect.size.max(Vec2::ZERO) / 2.0;
        self.shapes.push(Shape {
            centre: rect.centre,
            half_size,
            cell: Vec2::ZERO,
            angle: 0.0,
            radius: radius.min(half_size.min_element()),
            softness,
            kind,
            colour: colour.faded(self.opacity).0,
        });
    }

    /// Writes one line, with the middle of its capitals at the height of `at`.
    pub fn write(&mut self, text: &str, at: Vec2, style: TextStyle) {
        let start = match style.align {
            Align::Left => at.x,
            Align::Centre => at.x - style.width(text) / 2.0,
            Align::Right => at.x - style.width(text),
        };
        let stroke = font::STROKE * style.weight;
        let rim = style.rim.map(|colour| (stroke + font::RIM, colour));
        for (radius, colour) in rim.into_iter().chain([(stroke, style.colour)]) {
            let mut x = start;
            for letter in text.chars() {
                let advance = style.advance(letter);
                if letter != ' ' {
                    self.shapes.push(Shape {
                        centre: Vec2::new(x + advance / 2.0, at.y),
                        half_size: Vec2::splat(font::CELL / 2.0 * style.unit()),
                        cell: Font::get().glyph(letter).cell,
                        angle: style.tilt,
                        radius,
                        softness: 0.0,
                        kind: Shape::LETTER,
                        colour: colour.faded(self.opacity).0,
                    });
                }
                x += advance;
            }
        }
        self.words.push(text.to_owned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_canvas_has_room_for_the_least_and_keeps_its_pictures_shape() {
        for (width, height) in [(320, 240), (3440, 1440), (600, 900)] {
            let picture = Size::new(width, height);
            let size = Canvas::new(picture).size();
            assert!((size - Canvas::LEAST).min_element().abs() < 0.01, "{size}");
            assert!((size.x / size.y - picture.aspect()).abs() < 1e-4);
        }
    }
}
