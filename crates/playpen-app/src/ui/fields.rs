//! The traced fields, listed beside the game.

use glam::Vec2;
use playpen_render::{Align, Canvas, Colour, Rect, TextStyle};
use playpen_sim::{Field, Game, Level};

use super::colours::{WHITE, YELLOW};

const LINE: f32 = 17.0;
const COLUMN: f32 = 176.0;
const TOP: f32 = 160.0;

/// Lists the frame's number and every field that `playpen trace` has of the player and the game.
pub(crate) fn fields(canvas: &mut Canvas, level: &Level, game: &Game, frame: usize) {
    let traced = Field::of(level, None).map(|field| (field.name(level), field.get(game)));
    let rows: Vec<_> = std::iter::once(("frame".to_owned(), frame as i64))
        .chain(traced)
        .collect();
    let in_a_column = ((canvas.size().y - TOP - 20.0) / LINE) as usize;
    for (column, rows) in rows.chunks(in_a_column).enumerate() {
        // From the two sides in turn, which leaves the player in view.
        let inset = 20.0 + (column / 2) as f32 * (COLUMN + 18.0);
        let x = if column % 2 == 0 {
            inset
        } else {
            canvas.size().x - inset - COLUMN
        };
        let corner = Vec2::new(x, TOP);
        let back = Rect::from_corner(corner, COLUMN, rows.len() as f32 * LINE);
        canvas.fill(back.grown(7.0), 8.0, Colour([20, 14, 12, 190]));
        for (line, (name, value)) in rows.iter().enumerate() {
            let at = corner + Vec2::Y * (line as f32 + 0.5) * LINE;
            canvas.write(name, at, TextStyle::new(14.5, WHITE).aligned(Align::Left));
            let style = TextStyle::new(14.5, YELLOW).aligned(Align::Right);
            canvas.write(&value.to_string(), at + Vec2::X * COLUMN, style);
        }
    }
}
