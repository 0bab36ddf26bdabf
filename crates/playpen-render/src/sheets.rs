//! Contact sheets: many small views of a level, its props or its characters in one picture.

use std::sync::Arc;

use glam::Vec2;
use playpen_sim::level::{CharacterId, Clip, Level, RoomId};

use crate::studio::{INK, character_view, model_view, room_view};
use crate::{Canvas, Colour, Darkroom, GraphicsError, Lettering, Picture, Rooms, Scene, Size};

/// The pictures of a turntable, and of a clip.
const POSES: u32 = 8;
/// The share of a turn by which a thing is shown from the side.
const THREE_QUARTERS: f32 = 0.1;

/// Captioned scenes, to be laid out side by side.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    exhibits: Vec<(Arc<Level>, Scene, String)>,
    columns: Option<u32>,
}

impl Sheet {
    /// Adds a scene of a level.
    pub fn push(&mut self, level: &Arc<Level>, scene: Scene, caption: impl Into<String>) {
        self.exhibits
            .push((Arc::clone(level), scene, caption.into()));
    }

    /// Whether it has no scenes.
    pub fn is_empty(&self) -> bool {
        self.exhibits.is_empty()
    }

    /// Adds a room as it is in `scene`, from some of its four corners.
    pub fn room(&mut self, level: &Arc<Level>, scene: &Scene, room: RoomId, corners: &[usize]) {
        for corner in corners {
            let camera = room_view(level, room, *corner);
            self.push(
                level,
                Scene {
                    camera,
                    ..scene.clone()
                },
                &level.rooms[room].name,
            );
        }
    }

    /// Adds the model of each kind of object whose name contains `part`.
    pub fn props(&mut self, level: &Arc<Level>, part: &str) {
        let mut shown = Vec::new();
        for template in level.templates.iter().filter(|it| it.name.contains(part)) {
            if let Some(model) = template.model.filter(|model| !shown.contains(model)) {
                shown.push(model);
                self.push(
                    level,
                    model_view(level, model, THREE_QUARTERS),
                    &template.name,
                );
            }
        }
    }

    /// Adds each of the level's characters, standing.
    pub fn cast(&mut self, level: &Arc<Level>) {
        for (who, character) in level.characters.iter().enumerate() {
            let scene = character_view(
                level,
                CharacterId::new(who),
                Clip::IDLE,
                0.0,
                THREE_QUARTERS / 2.0,
            );
            self.push(level, scene, &character.name);
        }
    }

    /// Adds a character from all sides, and last in the middle of a blink.
    pub fn turntable(&mut self, level: &Arc<Level>, who: CharacterId) {
        for pose in 0..POSES - 1 {
            let turn = pose as f32 / (POSES - 1) as f32;
            let scene = character_view(level, who, Clip::IDLE, 0.0, turn);
            self.push(level, scene, format!("{:.0}°", turn * 360.0));
        }
        let mut scene = character_view(level, who, Clip::IDLE, 0.0, 0.0);
        scene.eyelids.push((who, 1.0));
        self.push(level, scene, "blink");
    }

    /// Adds a row for a clip, from its start to its end.
    pub fn clip(&mut self, level: &Arc<Level>, who: CharacterId, clip: Clip, name: &str) {
        self.columns = Some(POSES);
        for pose in 0..POSES {
            let progress = pose as f32 / (POSES - 1) as f32;
            let scene = character_view(level, who, clip, progress, 2.0 * THREE_QUARTERS);
            self.push(level, scene, if pose == 0 { name } else { "" });
        }
    }

    /// Draws the scenes in as many columns as shows them largest.
    ///
    /// # Errors
    /// As [`Darkroom::picture`].
    pub fn draw(&self, darkroom: &mut Darkroom, size: Size) -> Result<Picture, GraphicsError> {
        const GUTTER: u32 = 2;
        let count = self.exhibits.len().max(1) as u32;
        let cell = |columns: u32| {
            (
                size.width() / columns,
                size.height() / count.div_ceil(columns),
            )
        };
        let largest = (1..=count).rev().max_by_key(|columns| {
            let (width, height) = cell(*columns);
            (width * 3).min(height * 4)
        });
        let columns = self.columns.or(largest).unwrap_or(1);
        let (width, height) = cell(columns);
        let inner = Size::new(width.saturating_sub(GUTTER), height.saturating_sub(GUTTER));
        let mut sheet = Picture::filled(size, [INK.0[0], INK.0[1], INK.0[2]]);
        for (index, (level, scene, caption)) in (0..).zip(&self.exhibits) {
            let mut canvas = Canvas::new(inner);
            let room = canvas.size();
            let style =
                Lettering::new(17.0 * room.y / inner.height() as f32, Colour::hex(0xffffff));
            let style = style.rimmed(INK).fitting(caption, room.x * 0.96);
            canvas.write(
                caption,
                Vec2::new(room.x / 2.0, room.y - style.size * 0.8),
                style,
            );
            let mut scene = scene.clone();
            if matches!(scene.rooms, Rooms::None(_)) {
                // A figure is framed in a square, so a narrow picture need not keep a 4:3 one's width.
                scene.camera.field_of_view *= (inner.aspect() * 0.75).clamp(0.65, 1.0);
            }
            let picture = darkroom.picture(level, &scene, &canvas, inner)?;
            let (x, y) = (index % columns * width, index / columns * height);
            sheet.paste(&picture, x + GUTTER / 2, y + GUTTER / 2);
        }
        Ok(sheet)
    }
}
