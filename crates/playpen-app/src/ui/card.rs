//! A page of the picture book: a heading, some text and rows to choose from.

use glam::Vec2;
use playpen_render::{Align, Canvas, Rect, TextStyle, icon};

use super::colours::{INK, PAPER, PARTY, RED, SAND, TEAL, YELLOW};
use super::rich_text::{cap, cap_width};
use super::{Keys, RichText, ink, panel};

const ROW: f32 = 50.0;
const HEADING: f32 = 100.0;
const MARGIN: f32 = 34.0;
/// Room is left under the tallest card for a line of hints.
const TALLEST: f32 = 600.0;

/// What a row shows at its right.
pub(crate) enum Setting {
    None,
    Word(&'static str),
    /// A share from 0 to 1, and the number that it stands for.
    Slider(f32, u8),
    Caps(Vec<String>),
}

pub(crate) struct Row {
    pub label: String,
    pub setting: Setting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    /// In the middle.
    Page,
    /// With the heading in large toy letters, and a small card to one side.
    Cover,
}

pub(crate) struct Card {
    pub style: Style,
    pub heading: String,
    pub text: Vec<String>,
    pub rows: Vec<Row>,
}

/// Where the parts of a card go.
pub(crate) struct Layout {
    paper: Rect,
    text: Vec<(RichText, Vec2)>,
    /// The rows that fit, by their indices.
    pub rows: Vec<(usize, Rect)>,
}

impl Layout {
    /// The bar of a slider in the row at `rect`.
    pub fn track(rect: Rect) -> Rect {
        let centre = rect.centre + Vec2::X * (rect.size.x / 2.0 - 200.0);
        Rect::about(centre, 200.0, 14.0)
    }
}

impl Card {
    /// Lays it out in a canvas of size `room`, with the rows from `first` on if not all fit.
    pub fn layout(&self, room: Vec2, first: usize, keys: Keys) -> Layout {
        let (width, top) = match self.style {
            Style::Page => (740.0, HEADING),
            Style::Cover => (380.0, MARGIN * 0.7),
        };
        let size = if self.text.len() > 4 { 23.0 } else { 30.0 };
        let lay_out = |text: &String| RichText::new(text, ink(size), width - 2.0 * MARGIN, keys);
        let text: Vec<RichText> = self.text.iter().map(lay_out).collect();
        let above_rows = top
            + text
                .iter()
                .map(|paragraph| paragraph.size().y + 12.0)
                .sum::<f32>();
        let shown = (((TALLEST - above_rows - MARGIN) / ROW) as usize)
            .max(1)
            .min(self.rows.len());
        let height = above_rows + shown as f32 * ROW + MARGIN * 0.7;
        let centre = match self.style {
            Style::Page => room / 2.0 - Vec2::Y * 22.0,
            Style::Cover => room / 2.0 + Vec2::new(-room.x.min(1280.0) * 0.22, 105.0),
        };
        let paper = Rect::about(centre, width, height);
        let mut y = paper.corner().y + top;
        let mut next = |height: f32| {
            y += height;
            Vec2::new(centre.x, y - height / 2.0)
        };
        let text = text.into_iter().map(|paragraph| {
            let at = next(paragraph.size().y + 12.0) - Vec2::Y * 6.0;
            (paragraph, at)
        });
        let text = text.collect();
        let is_plain = |row: &Row| matches!(row.setting, Setting::None);
        let plain = self.rows.iter().all(is_plain);
        let row_width = (width - 2.0 * MARGIN).min(if plain { 420.0 } else { width });
        let rows = (first.min(self.rows.len() - shown)..).take(shown);
        let rows = rows.map(|index| (index, Rect::about(next(ROW), row_width, ROW)));
        Layout {
            paper,
            text,
            rows: rows.collect(),
        }
    }

    /// `time` is in seconds, and moves what is lively.
    pub fn draw(&self, canvas: &mut Canvas, layout: &Layout, chosen: usize, time: f32) {
        let paper = layout.paper;
        panel(canvas, paper, 34.0);
        match self.style {
            Style::Page => {
                let at = Vec2::new(paper.centre.x, paper.corner().y + HEADING * 0.54);
                let style = TextStyle::new(52.0, RED).bold();
                let style = style.fitting(&self.heading, paper.size.x - 2.0 * MARGIN);
                canvas.write(&self.heading, at, style);
            }
            Style::Cover => {
                let at = canvas.size() / 2.0 - Vec2::Y * 235.0;
                toy_letters(canvas, &self.heading, at, time);
            }
        }
        for (paragraph, at) in &layout.text {
            paragraph.draw(canvas, *at);
        }
        for (index, rect) in &layout.rows {
            if *index == chosen {
                let pill = Rect::about(rect.centre, rect.size.x, ROW - 8.0);
                canvas.fill(pill.grown(2.5), ROW, INK);
                canvas.fill(pill, ROW, YELLOW);
            }
            self.rows[*index].draw(canvas, *rect);
        }
        if let [(first, top), .., (_, bottom)] = layout.rows[..]
            && layout.rows.len() < self.rows.len()
        {
            let length = bottom.centre.y - top.centre.y + ROW;
            let count = self.rows.len() as f32;
            let corner = Vec2::new(paper.centre.x + paper.size.x / 2.0 - 22.0, top.corner().y);
            canvas.fill(Rect::from_corner(corner, 9.0, length), 5.0, SAND);
            let thumb = corner + Vec2::Y * length * first as f32 / count;
            let thumb_length = length * layout.rows.len() as f32 / count;
            canvas.fill(Rect::from_corner(thumb, 9.0, thumb_length), 5.0, TEAL);
        }
    }
}

impl Row {
    fn draw(&self, canvas: &mut Canvas, rect: Rect) {
        let style = ink(29.0);
        let inset = Vec2::X * (rect.size.x / 2.0 - 24.0);
        let mut right = rect.centre + inset;
        match &self.setting {
            Setting::None => {
                let style = style.fitting(&self.label, 2.0 * inset.x);
                return canvas.write(&self.label, rect.centre, style);
            }
            Setting::Word(word) => {
                let text = format!("{} {word} {}", icon::BACK, icon::NEXT);
                canvas.write(&text, right, ink(25.0).aligned(Align::Right));
            }
            Setting::Slider(share, number) => {
                let track = Layout::track(rect);
                let filled = Rect::from_corner(track.corner(), track.size.x * share, track.size.y);
                let knob = Rect::about(filled.centre + Vec2::X * filled.size.x / 2.0, 26.0, 26.0);
                canvas.fill(track.grown(2.0), 9.0, INK);
                canvas.fill(track, 7.0, SAND);
                canvas.fill(filled, 7.0, TEAL);
                canvas.fill(knob, 13.0, INK);
                canvas.fill(knob.grown(-2.5), 13.0, PAPER);
                canvas.write(&number.to_string(), right, ink(25.0).aligned(Align::Right));
            }
            Setting::Caps(labels) => {
                for label in labels.iter().take(2).rev() {
                    let width = cap_width(label, 27.0);
                    cap(canvas, label, right - Vec2::new(width / 2.0, 1.0), 27.0);
                    right.x -= width + 4.0;
                }
            }
        }
        canvas.write(&self.label, rect.centre - inset, style.aligned(Align::Left));
    }
}

/// A word in letters of all colours that bob like bath toys.
fn toy_letters(canvas: &mut Canvas, word: &str, centre: Vec2, time: f32) {
    const SPACING: f32 = 1.06;
    let style = TextStyle::new(168.0, INK).bold().rimmed(INK);
    let mut style = style.fitting(word, canvas.size().x * 0.88 / SPACING);
    let mut x = centre.x - style.width(word) * SPACING / 2.0;
    for (index, letter) in word.chars().map(String::from).enumerate() {
        let width = style.width(&letter) * SPACING;
        let phase = time * 2.0 - index as f32 * 0.9;
        let at = Vec2::new(x + width / 2.0, centre.y + phase.sin() * style.size * 0.035);
        style.tilt = phase.cos() * 0.06;
        let shadow = at + Vec2::Y * style.size * 0.05;
        canvas.write(&letter, shadow, style);
        let colour = PARTY[index % PARTY.len()];
        canvas.write(&letter, at, TextStyle { colour, ..style });
        x += width;
    }
}
