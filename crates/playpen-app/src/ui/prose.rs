//! Text with keys in it: `{jump}` is drawn as whatever the player jumps with.

use glam::Vec2;
use playpen_render::{Align, Canvas, Colour, Lettering, Rect, icon};

use super::colours::{BLUE, GREEN, INK, RED, TEAL, WHITE, YELLOW};
use crate::input::{Action, Bindings, Button, Control, Device, Key, PadStyle};

/// From one line to the next, in sizes of the lettering.
const LEADING: f32 = 1.42;
/// The most lines of one text, and the least size that it is shrunk to for them.
const MOST_LINES: usize = 5;
const SMALLEST: f32 = 15.0;

/// What the player's keys or buttons are called.
#[derive(Clone, Copy)]
pub(crate) struct Keys<'a> {
    pub bindings: &'a Bindings,
    pub device: Device,
    pub style: PadStyle,
}

impl<'a> Keys<'a> {
    pub fn of_keyboard(bindings: &'a Bindings) -> Self {
        Self {
            bindings,
            device: Device::Keyboard,
            style: PadStyle::default(),
        }
    }

    /// The caps that stand for the name between braces, if it is one that has any.
    fn caps(&self, name: &str) -> Option<Vec<String>> {
        let first = |action: Action| {
            let devices = [self.device, Device::Keyboard, Device::Gamepad].into_iter();
            let control = devices
                .flat_map(|device| self.bindings.of(action, device))
                .next();
            control.map_or("none".to_owned(), |it| it.label(self.style))
        };
        let fixed = |control: Control| vec![control.label(self.style)];
        Some(match (name, self.device) {
            ("move", Device::Gamepad) => vec!["Stick".to_owned()],
            ("move", Device::Keyboard) => Action::MOVES.map(first).into(),
            ("pause", Device::Keyboard) => fixed(Key::Escape.into()),
            ("ok", Device::Keyboard) => fixed(Key::Enter.into()),
            ("ok", Device::Gamepad) => fixed(Button::South.into()),
            _ => vec![first(*Action::ALL.iter().find(|it| it.name() == name)?)],
        })
    }
}

/// Something that is not broken across lines.
enum Bit {
    Text(String),
    Cap(String),
    Icon(char, Colour),
}

impl Bit {
    fn width(&self, style: Lettering) -> f32 {
        match self {
            Self::Text(text) => style.width(text),
            Self::Cap(label) => cap_width(label, style.size),
            Self::Icon(icon, _) => style.width(&icon.to_string()) + style.size * 0.12,
        }
    }
}

/// Lines of text, caps and icons, each line centred.
pub(crate) struct Prose {
    lines: Vec<Vec<Bit>>,
    style: Lettering,
}

impl Prose {
    /// Lays `text` out no wider than `width`, in smaller letters if it is very long.
    pub fn new(text: &str, style: Lettering, width: f32, keys: Keys) -> Self {
        let mut prose = Self {
            lines: Vec::new(),
            style,
        };
        for paragraph in text.lines() {
            let mut line = Vec::new();
            for word in paragraph.split(' ') {
                let mut word = bits(word, keys);
                if prose.width_of(&line) + prose.width_of(&word) > width && !line.is_empty() {
                    prose.lines.push(std::mem::take(&mut line));
                }
                if !line.is_empty() {
                    line.push(Bit::Text(" ".to_owned()));
                }
                line.append(&mut word);
            }
            prose.lines.push(line);
        }
        let too_long = prose.lines.len() > MOST_LINES.max(text.lines().count());
        if (too_long || prose.size().x > width + style.size) && style.size > SMALLEST {
            return Self::new(
                text,
                Lettering {
                    size: style.size * 0.88,
                    ..style
                },
                width,
                keys,
            );
        }
        prose
    }

    pub fn size(&self) -> Vec2 {
        let widest = self
            .lines
            .iter()
            .map(|line| self.width_of(line))
            .fold(0.0, f32::max);
        Vec2::new(widest, self.lines.len() as f32 * self.style.size * LEADING)
    }

    fn width_of(&self, line: &[Bit]) -> f32 {
        line.iter().map(|bit| bit.width(self.style)).sum()
    }

    pub fn draw(&self, canvas: &mut Canvas, centre: Vec2) {
        let (style, leading) = (self.style.aligned(Align::Left), self.style.size * LEADING);
        let mut y = centre.y - (self.size().y - leading) / 2.0;
        for line in &self.lines {
            let mut x = centre.x - self.width_of(line) / 2.0;
            for run in line.chunk_by(|a, b| matches!((a, b), (Bit::Text(_), Bit::Text(_)))) {
                let middle = Vec2::new(x + self.width_of(run) / 2.0, y);
                match &run[0] {
                    Bit::Cap(label) => cap(canvas, label, middle, style.size),
                    Bit::Icon(icon, colour) => {
                        let style = Lettering::new(style.size * 0.94, *colour).rimmed(INK);
                        canvas.write(&icon.to_string(), middle, style);
                    }
                    Bit::Text(_) => {
                        let words = run
                            .iter()
                            .map(|bit| if let Bit::Text(text) = bit { text } else { "" });
                        canvas.write(&words.collect::<String>(), Vec2::new(x, y), style);
                    }
                }
                x += self.width_of(run);
            }
            y += leading;
        }
    }
}

fn bits(word: &str, keys: Keys) -> Vec<Bit> {
    let (mut bits, mut rest) = (Vec::new(), word);
    while let Some(first) = rest.chars().next() {
        let braced = rest.strip_prefix('{').and_then(|it| it.split_once('}'));
        if let Some((caps, after)) =
            braced.and_then(|(name, after)| Some((keys.caps(name)?, after)))
        {
            bits.extend(caps.into_iter().map(Bit::Cap));
            rest = after;
            continue;
        }
        rest = &rest[first.len_utf8()..];
        match (colour_of(first), bits.last_mut()) {
            (Some(colour), _) => bits.push(Bit::Icon(first, colour)),
            (None, Some(Bit::Text(text))) => text.push(first),
            (None, _) => bits.push(Bit::Text(first.into())),
        }
    }
    bits
}

fn colour_of(letter: char) -> Option<Colour> {
    match letter {
        icon::HEART => Some(RED),
        icon::STAR => Some(YELLOW),
        icon::GEM => Some(BLUE),

        icon::TICK => Some(GREEN),
        _ => None,
    }
}

fn cap_lettering(size: f32) -> Lettering {
    Lettering::new(size * 0.78, WHITE).bold()
}

/// The room that a key's cap takes among text of this size.
pub(super) fn cap_width(label: &str, size: f32) -> f32 {
    (cap_lettering(size).width(label) + size * 0.5).max(size * 1.12) + size * 0.14
}

pub(super) fn cap(canvas: &mut Canvas, label: &str, middle: Vec2, size: f32) {
    let top = Rect::about(middle, cap_width(label, size) - size * 0.14, size * 1.1);
    canvas.fill(
        top.shifted(Vec2::Y * size * 0.1),
        size * 0.28,
        Colour::hex(0x1c625e),
    );
    canvas.fill(top, size * 0.28, TEAL);
    canvas.write(label, middle, cap_lettering(size));
}
