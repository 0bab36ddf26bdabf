//! Text with keys in it: `{jump}` is drawn as whatever the player jumps with.

use glam::Vec2;
use playpen_render::{Align, Canvas, Colour, Rect, TextStyle, icon};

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
            control.map_or("none".to_owned(), |control| control.label(self.style))
        };
        let fixed = |control: Control| vec![control.label(self.style)];
        Some(match (name, self.device) {
            ("move", Device::Gamepad) => vec!["Stick".to_owned()],
            ("move", Device::Keyboard) => Action::MOVES.map(first).into(),
            ("pause", Device::Keyboard) => fixed(Key::Escape.into()),
            ("ok", Device::Keyboard) => fixed(Key::Enter.into()),
            ("ok", Device::Gamepad) => fixed(Button::South.into()),
            _ => vec![first(
                *Action::ALL.iter().find(|action| action.name() == name)?,
            )],
        })
    }
}

/// Something that is not broken across lines.
enum Span {
    Text(String),
    Cap(String),
    Icon(char, Colour),
}

impl Span {
    fn width(&self, style: TextStyle) -> f32 {
        match self {
            Self::Text(text) => style.width(text),
            Self::Cap(label) => cap_width(label, style.size),
            Self::Icon(icon, _) => style.width(&icon.to_string()) + style.size * 0.12,
        }
    }
}

/// Lines of text, caps and icons, each line centred.
pub(crate) struct RichText {
    lines: Vec<Vec<Span>>,
    style: TextStyle,
}

impl RichText {
    /// Lays `text` out no wider than `width`, in smaller letters if it is very long.
    pub fn new(text: &str, style: TextStyle, width: f32, keys: Keys) -> Self {
        let mut laid_out = Self {
            lines: Vec::new(),
            style,
        };
        for paragraph in text.lines() {
            let mut line = Vec::new();
            for word in paragraph.split(' ') {
                let mut word = spans(word, keys);
                if laid_out.width_of(&line) + laid_out.width_of(&word) > width && !line.is_empty() {
                    laid_out.lines.push(std::mem::take(&mut line));
                }
                if !line.is_empty() {
                    line.push(Span::Text(" ".to_owned()));
                }
                line.append(&mut word);
            }
            laid_out.lines.push(line);
        }
        let too_long = laid_out.lines.len() > MOST_LINES.max(text.lines().count());
        if (too_long || laid_out.size().x > width + style.size) && style.size > SMALLEST {
            let size = style.size * 0.88;
            return Self::new(text, TextStyle { size, ..style }, width, keys);
        }
        laid_out
    }

    pub fn size(&self) -> Vec2 {
        let widths = self.lines.iter().map(|line| self.width_of(line));
        let widest = widths.fold(0.0, f32::max);
        Vec2::new(widest, self.lines.len() as f32 * self.style.size * LEADING)
    }

    fn width_of(&self, line: &[Span]) -> f32 {
        line.iter().map(|span| span.width(self.style)).sum()
    }

    pub fn draw(&self, canvas: &mut Canvas, centre: Vec2) {
        let style = self.style.aligned(Align::Left);
        let leading = style.size * LEADING;
        let mut y = centre.y - (self.size().y - leading) / 2.0;
        for line in &self.lines {
            let mut x = centre.x - self.width_of(line) / 2.0;
            for run in line.chunk_by(|a, b| matches!((a, b), (Span::Text(_), Span::Text(_)))) {
                let middle = Vec2::new(x + self.width_of(run) / 2.0, y);
                match &run[0] {
                    Span::Cap(label) => cap(canvas, label, middle, style.size),
                    Span::Icon(icon, colour) => {
                        let style = TextStyle::new(style.size * 0.94, *colour).rimmed(INK);
                        canvas.write(&icon.to_string(), middle, style);
                    }
                    Span::Text(_) => {
                        let words = run.iter().map(|span| {
                            if let Span::Text(text) = span {
                                text
                            } else {
                                ""
                            }
                        });
                        canvas.write(&words.collect::<String>(), Vec2::new(x, y), style);
                    }
                }
                x += self.width_of(run);
            }
            y += leading;
        }
    }
}

fn spans(word: &str, keys: Keys) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut rest = word;
    while let Some(first) = rest.chars().next() {
        if let Some(braced) = rest.strip_prefix('{')
            && let Some((name, after)) = braced.split_once('}')
            && let Some(caps) = keys.caps(name)
        {
            spans.extend(caps.into_iter().map(Span::Cap));
            rest = after;
            continue;
        }
        rest = &rest[first.len_utf8()..];
        match (colour_of(first), spans.last_mut()) {
            (Some(colour), _) => spans.push(Span::Icon(first, colour)),
            (None, Some(Span::Text(text))) => text.push(first),
            (None, _) => spans.push(Span::Text(first.into())),
        }
    }
    spans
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

fn cap_style(size: f32) -> TextStyle {
    TextStyle::new(size * 0.78, WHITE).bold()
}

/// The room that a key's cap takes among text of this size.
pub(super) fn cap_width(label: &str, size: f32) -> f32 {
    (cap_style(size).width(label) + size * 0.5).max(size * 1.12) + size * 0.14
}

pub(super) fn cap(canvas: &mut Canvas, label: &str, middle: Vec2, size: f32) {
    let top = Rect::about(middle, cap_width(label, size) - size * 0.14, size * 1.1);
    let side = top.shifted(Vec2::Y * size * 0.1);
    canvas.fill(side, size * 0.28, Colour::hex(0x1c625e));
    canvas.fill(top, size * 0.28, TEAL);
    canvas.write(label, middle, cap_style(size));
}
