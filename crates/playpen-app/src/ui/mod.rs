//! How cards, menus and the figures over the game are laid out and drawn.

mod card;
mod fields;
mod hud;
mod prompts;
mod rich_text;

use glam::Vec2;
use playpen_render::{Canvas, Rect, TextStyle};
use playpen_sim::Ticks;

pub(crate) use self::card::{Card, Layout, Row, Setting, Style};
use self::colours::{INK, PAPER};
pub(crate) use self::fields::fields;
pub(crate) use self::hud::{Counters, Hud, goal, is_at_home};
pub(crate) use self::rich_text::{Keys, RichText};

pub(crate) mod colours {
    use playpen_render::Colour;

    pub const INK: Colour = Colour::hex(0x4a2c20);
    pub const PAPER: Colour = Colour::hex(0xfff6e0);
    pub const WHITE: Colour = Colour::hex(0xffffff);
    pub const SAND: Colour = Colour::hex(0xe6d2ac);
    pub const RED: Colour = Colour::hex(0xe2503c);
    pub const YELLOW: Colour = Colour::hex(0xffc93c);
    pub const TEAL: Colour = Colour::hex(0x2f9c95);
    pub const BLUE: Colour = Colour::hex(0x58a8dc);
    pub const PINK: Colour = Colour::hex(0xf28aa0);
    pub const GREEN: Colour = Colour::hex(0x7cb850);
    pub const PARTY: [Colour; 6] = [RED, YELLOW, TEAL, PINK, BLUE, GREEN];
}

/// A piece of paper with an inked edge and a shadow.
fn panel(canvas: &mut Canvas, rect: Rect, radius: f32) {
    canvas.blur(rect.shifted(Vec2::Y * 6.0), radius, 10.0, INK.faded(0.35));
    canvas.fill(rect.grown(3.5), radius + 3.5, INK);
    canvas.fill(rect, radius, PAPER);
}

/// Text on a panel that fits it, with its top, middle or bottom at `at` as `anchor` is 0, 0.5 or 1.
pub(crate) fn label(canvas: &mut Canvas, text: &RichText, at: Vec2, anchor: f32) -> Rect {
    let size = text.size() + Vec2::new(44.0, 16.0);
    let rect = Rect::about(at + Vec2::Y * size.y * (0.5 - anchor), size.x, size.y);
    panel(canvas, rect, 26.0);
    text.draw(canvas, rect.centre);
    rect
}

/// Plain dark text.
pub(crate) const fn ink(size: f32) -> TextStyle {
    TextStyle::new(size, INK)
}

/// A time as minutes, seconds and tenths.
pub(crate) fn stopwatch(time: Ticks) -> String {
    let tenths = i64::from(time.0) * 10 / i64::from(Ticks::SECOND.0);
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

/// A time left as minutes and seconds, rounded up so that 0:00 means none.
pub(crate) fn countdown(time: Ticks) -> String {
    let ticks = time.0.unsigned_abs();
    let seconds = ticks.div_ceil(Ticks::SECOND.0.unsigned_abs());
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
