//! Drawing the engine's screen for a report.

use std::sync::Arc;

use lockstep_port::Picture;
use playpen_render::{OffscreenTarget, Scene, Size, View};
use playpen_sim::{Game, Level};

pub fn paint(level: &Arc<Level>, game: &Game) -> Result<Picture, String> {
    let size = Size::new(640, 480);
    let view = View::new(level, Scene::of(level, game), size);
    let drawn = OffscreenTarget::new().and_then(|mut target| target.draw(&view));
    let rgb = drawn.map_err(|error| error.to_string())?.pixels().concat();
    Ok(Picture {
        width: size.width(),
        height: size.height(),
        rgb,
    })
}
