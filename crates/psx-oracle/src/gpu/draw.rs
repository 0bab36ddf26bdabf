//! Turns drawing commands into jobs for the painter.

use super::Gpu;
use super::cost::{self, Work};
use super::environment::coordinate;
use super::packet::Command;
use super::painter::Job;
use super::raster::{Bounds, Brush, Clip, Colour, Line, Plane, Point, Tint, Triangle, Vertex};
use super::vram::{Masking, Region, WIDTH};

/// The colour that leaves a texture as it is.
const NEUTRAL: Colour = [0x80; 3];

fn colour(word: u32) -> Colour {
    let [r, g, b, _] = word.to_le_bytes();
    [r, g, b]
}

fn texel(word: u32) -> [u8; 2] {
    (word as u16).to_le_bytes()
}

impl Gpu {
    /// Which pixels of `area` may be drawn.
    ///
    /// A tall display has room for one frame only, so unless drawing to the display is allowed,
    /// the rows of the field on show are spared.
    #[inline]
    fn clip(&self, area: Bounds) -> Clip {
        let spares = self.display.is_tall() && !self.environment.draws_to_display();
        Clip {
            area,
            spared_parity: spares.then(|| self.beam.shows_odd_rows(&self.display).into()),
        }
    }

    /// The brush for a polygon or rectangle, once its texture page has been taken.
    #[inline(always)]
    fn brush(&self, command: Command, shaded: bool, dithered: bool) -> Brush {
        let textured = command.is_textured();
        let colour = colour(command.0);
        let tint = if textured && command.is_raw() {
            Tint::None
        } else if shaded {
            Tint::Shaded
        } else if textured && !dithered && colour == NEUTRAL {
            Tint::None
        } else {
            Tint::Flat
        };
        Brush {
            tint,
            colour: colour.map(Plane::level),
            texel: [Plane::default(); 2],
            texture: textured.then(|| self.environment.texture()),
            dithers: dithered && (textured || shaded),
            blend: command.is_blended().then(|| self.environment.blend()),
            masking: self.environment.masking,
        }
    }

    #[inline]
    fn load_palette(&mut self, word: u32) {
        let depth = self.environment.depth();
        if let Some(source) = self.palette.load((word >> 16) as u16, depth) {
            self.paint(Job::Palette(source));
            self.stale.palette = self.stale.overlaps(source);
        }
    }

    /// Whether a primitive within `bounds` is to be drawn. Keeps the record of stale pixels.
    #[inline(always)]
    fn will_draw(&mut self, bounds: Bounds, textured: bool) -> bool {
        if bounds.is_empty() {
            return false;
        }
        if self.options.skip_drawing || self.stale.is_in_use && textured && self.texture_is_stale()
        {
            self.stale.mark(bounds.region());
        }
        !self.options.skip_drawing
    }

    #[cold]
    fn texture_is_stale(&self) -> bool {
        self.stale.palette || self.stale.overlaps(self.environment.texture().region())
    }

    #[inline(always)]
    fn paint(&mut self, job: Job) {
        self.painter.paint(job, self.options);
    }

    #[inline]
    fn work(&self, command: Command, interpolates: bool, pixels: u32, clip: Clip) -> Work {
        let reads_back = command.is_blended() || self.environment.masking.check;
        cost::primitive(clip.share_of(pixels), interpolates, reads_back)
    }

    /// A triangle, or a quadrilateral as the triangles 0-1-2 and 1-2-3.
    pub(super) fn polygon(&mut self, words: &[u32]) -> Work {
        let command = Command(words[0]);
        if command.is_textured() {
            let page = words[2 + command.vertex_stride()];
            self.environment.set_page((page >> 16) as u16);
            self.load_palette(words[2]);
        }
        let first = self.triangle(words, 0);
        if !command.has_more_vertices() {
            return first;
        }
        first + self.triangle(words, 1)
    }

    #[inline]
    fn triangle(&mut self, words: &[u32], first: usize) -> Work {
        let command = Command(words[0]);
        let shaded = command.is_shaded();
        let textured = command.is_textured();
        let stride = command.vertex_stride();
        let starts = [first * stride, (first + 1) * stride, (first + 2) * stride];
        let point = |n: usize| self.environment.point(words[starts[n] + 1]);
        let clip = self.clip(self.environment.area());
        let Some(triangle) = Triangle::new([point(0), point(1), point(2)], clip) else {
            return self.work(command, false, 0, clip);
        };
        if self.will_draw(triangle.visible, textured) {
            let texel_of = |start: usize| texel(words[start + usize::from(textured) + 1]);
            self.paint(Job::Triangle {
                triangle,
                colours: starts.map(|start| colour(words[start])),
                texels: starts.map(texel_of),
                clip,
                brush: self.brush(command, shaded, self.environment.dithers()),
            });
        }
        self.work(command, shaded || textured, triangle.visible_pixels(), clip)
    }

    pub(super) fn rectangle(&mut self, words: &[u32]) -> Work {
        let command = Command(words[0]);
        let textured = command.is_textured();
        if textured {
            self.load_palette(words[2]);
        }
        let corner = self.environment.point(words[1]);
        let corner = Point {
            x: coordinate(corner.x as u32),
            y: coordinate(corner.y as u32),
        };
        let size = words[words.len() - 1] as i32;
        let width = command.side().unwrap_or(size & 0x3ff);
        let height = command.side().unwrap_or(size >> 16 & 0x1ff);
        let clip = self.clip(self.environment.area());
        let visible = Bounds::at(corner, width, height).within(clip.area);
        if self.will_draw(visible, textured) {
            let mut brush = self.brush(command, false, false);
            if textured {
                brush.texel = self.sprite_planes(corner, texel(words[2]));
            }
            self.paint(Job::Rectangle(visible, clip, brush));
        }
        self.work(command, textured, visible.pixels(), clip)
    }

    /// A rectangle's texture coordinates, which move by one texel a pixel.
    fn sprite_planes(&self, corner: Point, [u, v]: [u8; 2]) -> [Plane; 2] {
        let [flip_x, flip_y] = self.environment.flips();
        let step = |flipped: bool| if flipped { -Plane::ONE } else { Plane::ONE };
        // Texels are fetched in pairs, so a row that runs backwards starts on an odd one.
        let u = u | u8::from(flip_x);
        [
            Plane::through(corner, u, step(flip_x), 0),
            Plane::through(corner, v, 0, step(flip_y)),
        ]
    }

    /// One line, or one segment of a polyline.
    pub(super) fn line(&mut self, words: &[u32]) -> Work {
        let command = Command(words[0]);
        let vertex = |n: usize| Vertex {
            point: self
                .environment
                .point(words[n * command.vertex_stride() + 1]),
            colour: colour(words[if command.is_shaded() { 2 * n } else { 0 }]),
        };
        let clip = self.clip(self.environment.area());
        let Some(line) = Line::new(vertex(0), vertex(1)) else {
            return self.work(command, false, 0, clip);
        };
        let visible = line.bounds().within(clip.area);
        if self.will_draw(visible, false) {
            let brush = Brush {
                texture: None,
                dithers: self.environment.dithers(),
                ..self.brush(command, false, false)
            };
            self.paint(Job::Line(line, clip, brush));
        }
        self.work(command, true, line.pixels().min(visible.pixels()), clip)
    }

    /// The quick fill, which works in blocks of 16 pixels and ignores the area and the mask.
    pub(super) fn fill(&mut self, words: &[u32]) -> Work {
        let region = Region {
            x: words[1] as u16 & 0x3f0,
            y: (words[1] >> 16) as u16 & 0x1ff,
            width: (words[2] as u16 & 0x3ff).next_multiple_of(16),
            height: (words[2] >> 16) as u16 & 0x1ff,
        };
        let clip = self.clip(Bounds::MEMORY);
        let brush = Brush {
            masking: Masking::default(),
            ..self.brush(Command(words[0] & 0xff_ffff), false, false)
        };
        for wrap in [0, WIDTH as i32] {
            let corner = Point {
                x: i32::from(region.x) - wrap,
                y: region.y.into(),
            };
            let part = Bounds::at(corner, region.width.into(), region.height.into());
            let part = part.within(clip.area);
            if self.will_draw(part, false) {
                self.paint(Job::Rectangle(part, clip, brush));
            }
        }
        if self.stale.is_in_use && !self.options.skip_drawing && clip.spared_parity.is_none() {
            self.stale.refresh(region);
        }
        cost::fill(clip.share_of(region.pixels()))
    }
}
