//! Contact sheets: many small views of a level, its props or its characters in one picture.

use std::sync::Arc;

use glam::Vec2;
use playpen_sim::level::{CharacterId, Clip, Level, RoomId};
use psx_media::Picture;

use crate::studio::{INK, character_view, model_view, room_view};
use crate::{Colour, GraphicsError, Look, OffscreenTarget, Rooms, Scene, Size, TextStyle, View};

/// The pictures of a turntable, and of a clip.
const POSES: u32 = 8;
/// The share of a turn by which a thing is shown from the side.
const THREE_QUARTERS: f32 = 0.1;
/// The pixels between two cells.
const GUTTER: u32 = 2;

/// Captioned scenes of one level, to be laid out side by side.
#[derive(Clone, Debug)]
pub struct ContactSheet {
    level: Arc<Level>,
    cells: Vec<(Scene, String)>,
    columns: Option<u32>,
}

impl ContactSheet {
    /// A sheet with no scenes.
    pub fn new(level: &Arc<Level>) -> Self {
        Self {
            level: Arc::clone(level),
            cells: Vec::new(),
            columns: None,
        }
    }

    /// Whether it has no scenes.
    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    /// Adds a room as it is in `scene`, from some of its four corners.
    pub fn room(&mut self, scene: &Scene, room: RoomId, corners: &[usize]) {
        for corner in corners {
            let mut scene = scene.clone();
            scene.camera = room_view(&self.level, room, *corner);
            self.cells
                .push((scene, self.level.rooms[room].name.clone()));
        }
    }

    /// Adds the model of each kind of object whose name contains `part`.
    pub fn props(&mut self, part: &str) {
        let mut shown = Vec::new();
        for template in &self.level.templates {
            if let Some(model) = template.model
                && template.name.to_lowercase().contains(&part.to_lowercase())
                && !shown.contains(&model)
            {
                shown.push(model);
                let scene = model_view(&self.level, model, THREE_QUARTERS);
                self.cells.push((scene, template.name.clone()));
            }
        }
    }

    /// Adds each of the level's characters, standing.
    pub fn cast(&mut self) {
        for (index, character) in self.level.characters.iter().enumerate() {
            let who = CharacterId::new(index);
            let scene = character_view(&self.level, who, Clip::IDLE, 0.0, THREE_QUARTERS / 2.0);
            self.cells.push((scene, character.name.clone()));
        }
    }

    /// Adds a character from all sides, and last in the middle of a blink.
    pub fn turntable(&mut self, who: CharacterId) {
        for pose in 0..POSES - 1 {
            let turn = pose as f32 / (POSES - 1) as f32;
            let scene = character_view(&self.level, who, Clip::IDLE, 0.0, turn);
            self.cells.push((scene, format!("{:.0}°", turn * 360.0)));
        }
        let mut scene = character_view(&self.level, who, Clip::IDLE, 0.0, 0.0);
        scene.eyelids.push((who, 1.0));
        self.cells.push((scene, "blink".into()));
    }

    /// Adds a row for a clip, from its start to its end.
    pub fn clip(&mut self, who: CharacterId, clip: Clip, name: &str) {
        self.columns = Some(POSES);
        for pose in 0..POSES {
            let progress = pose as f32 / (POSES - 1) as f32;
            let scene = character_view(&self.level, who, clip, progress, 2.0 * THREE_QUARTERS);
            let caption = if pose == 0 { name } else { "" };
            self.cells.push((scene, caption.into()));
        }
    }

    /// Draws the scenes in as many columns as shows them largest.
    ///
    /// # Errors
    /// If `size` has no room for them all, and as [`OffscreenTarget::draw`].
    pub fn draw(
        &self,
        target: &mut OffscreenTarget,
        size: Size,
        look: Look,
    ) -> Result<Picture, GraphicsError> {
        let count = self.cells.len().max(1) as u32;
        let cell = |columns: u32| {
            let rows = count.div_ceil(columns);
            (size.width() / columns, size.height() / rows)
        };
        let largest = (1..=count).rev().max_by_key(|columns| {
            let (width, height) = cell(*columns);
            (width * 3).min(height * 4)
        });
        let columns = self.columns.or(largest).unwrap_or(1);
        let (width, height) = cell(columns);
        if width.min(height) <= GUTTER {
            return Err(GraphicsError::TooSmall(size, count));
        }
        let inner = Size::new(width - GUTTER, height - GUTTER);
        let Colour([r, g, b, _]) = INK;
        let mut sheet =
            Picture::from_fn(size.width() as u16, size.height() as u16, |_, _| [r, g, b]);
        for (index, (scene, caption)) in (0..).zip(&self.cells) {
            let mut view = View::new(&self.level, scene.clone(), inner);
            view.look = look;
            let room = view.canvas.size();
            let style =
                TextStyle::new(17.0 * room.y / inner.height() as f32, Colour::hex(0xffffff));
            let style = style.rimmed(INK).fitting(caption, room.x * 0.96);
            let foot = Vec2::new(room.x / 2.0, room.y - style.size * 0.8);
            view.canvas.write(caption, foot, style);
            if matches!(scene.rooms, Rooms::None(_)) {
                // A figure is framed in a square, so a narrow picture need not keep a 4:3 one's width.
                view.scene.camera.field_of_view *= (inner.aspect() * 0.75).clamp(0.65, 1.0);
            }
            let x = index % columns * width + GUTTER / 2;
            let y = index / columns * height + GUTTER / 2;
            sheet.paste(&target.draw(&view)?, x as u16, y as u16);
        }
        Ok(sheet)
    }
}
