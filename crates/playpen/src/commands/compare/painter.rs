//! Drawing the engine's screen for a report.

use std::sync::Arc;

use lockstep_port::Picture;
use playpen_render::{Canvas, Darkroom, Scene, Size};
use playpen_sim::{Game, Level};

pub fn paint(level: &Arc<Level>, game: &Game) -> Result<Picture, String> {
    let (size, scene) = (Size::new(640, 480), Scene::of(level, game));
    let drawn =
        Darkroom::new().and_then(|mut it| it.picture(level, &scene, &Canvas::new(size), size));
    let rgb = drawn.map_err(|error| error.to_string())?.pixels().concat();
    Ok(Picture {
        width: size.width(),
        height: size.height(),
        rgb,
    })
}
