//! Built-in levels look the same after a trip through the retail formats. With no graphics adapter this
//! says so and passes, unless `PLAYPEN_REQUIRE_ADAPTER` is set. `PLAYPEN_KEEP_PICTURES=DIR` keeps them.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use playpen_content::Detail;
use playpen_render::{GraphicsError, OffscreenTarget, Piece, Scene, Size, View, studio};
use playpen_sim::level::{Face, RoomId, Texture, VideoBlock};
use playpen_sim::{Game, Level, Progress, Ticks};
use psx_media::Picture;
use psx_pad::Script;

use super::round_trip::{LEVELS, numbered, read_back, with_the_sources_code};

fn room_faces(level: &mut Level) -> impl Iterator<Item = &mut Face> {
    let meshes = level.scenery.rooms.iter_mut().flat_map(|it| &mut it.meshes);
    meshes.flat_map(|it| &mut it.faces)
}

/// The formats have no sky or backdrop, no room face that blends and no model of over 256 vertices, and
/// only particular characters blink.
fn without_what_no_disc_holds(mut level: Level) -> Level {
    (level.scenery.sky, level.scenery.backdrop) = (None, [0; 3]);
    level.scenery.blinks.clear();
    room_faces(&mut level).for_each(|face| face.blend = None);
    for model in &mut level.scenery.models {
        model
            .faces
            .retain(|it| it.corners.iter().all(|it| *it < 256));
    }
    level
}

/// Every room face on a disc has a texture, so a plain one gets a white texel and half its colour.
fn textured(mut level: Level) -> Level {
    level.scenery.video.push(VideoBlock {
        x: 952,
        y: 504,
        width: 8,
        words: vec![0x7fff; 64],
    });
    for face in room_faces(&mut level).filter(|it| it.texture.is_none()) {
        face.colours = face.colours.map(|it| it.map(|level| level.div_ceil(2)));
        face.texture = Some(Texture {
            uvs: [[60, 252]; 4],
            page: 0x11e,
            palette: 0,
        });
    }
    level
}

/// Two moments of play, and the second from a corner of the first room and of the last.
fn sheet(target: &mut OffscreenTarget, level: Level) -> Picture {
    let (level, size) = (Arc::new(level), Size::new(256, 160));
    let (mut game, mut scenes) = (Game::new(&level, Progress::seeded(0)), Vec::new());
    for pad in ["5 none", "25 up\n10 up+left\n6 up+cross"] {
        for frame in pad.parse::<Script>().unwrap().frames() {
            game.step(&level, frame.pad, Ticks::FRAME);
        }
        // The formats put a skeleton's parts in another order, which would decide ties in depth.
        let mut scene = Scene::of(&level, &game);
        let place = |piece: &Piece| piece.transform.position.to_array().map(f32::to_bits);
        scene.pieces.sort_by_key(|it| (it.object, place(it)));
        scenes.push(scene);
    }
    for (corner, room) in [0, level.rooms.len() - 1].into_iter().enumerate() {
        let camera = studio::room_view(&level, RoomId::new(room), corner);
        scenes.push(Scene {
            camera,
            ..scenes[1].clone()
        });
    }
    let mut sheet = Picture::from_fn(4 * 256, 160, |_, _| [0; 3]);
    for (index, scene) in (0..).zip(&scenes) {
        let picture = target.draw(&View::new(&level, scene.clone(), size));
        sheet.paste(&picture.unwrap(), index * 256, 0);
    }
    sheet
}

fn greatest_difference(a: &Picture, b: &Picture) -> u8 {
    let pairs = a
        .pixels()
        .as_flattened()
        .iter()
        .zip(b.pixels().as_flattened());
    pairs.map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn built_in_levels_give_the_same_pictures() {
    let mut target = match OffscreenTarget::new() {
        Err(GraphicsError::NoAdapter) if std::env::var_os("PLAYPEN_REQUIRE_ADAPTER").is_none() => {
            // Written directly, since the harness hides what `eprintln!` prints.
            let _ = writeln!(
                std::io::stderr(),
                "NOT RUN: the pictures need a graphics adapter"
            );
            return;
        }
        opened => opened.unwrap(),
    };
    for name in LEVELS {
        let plain = without_what_no_disc_holds(numbered(name, Detail::Full));
        let source = textured(plain.clone());
        let read = read_back(&source, Detail::Full);
        let mut level = with_the_sources_code(&source, &read);
        level.scenery = read.scenery.clone();
        let [plain, source, read] = [plain, source, level].map(|it| sheet(&mut target, it));
        if let Some(folder) = std::env::var_os("PLAYPEN_KEEP_PICTURES") {
            for (side, picture) in [("source", &plain), ("disc", &read)] {
                let path = Path::new(&folder).join(format!("{name}-{side}.png"));
                std::fs::write(path, picture.to_png()).unwrap();
            }
        }
        let colours: BTreeSet<_> = read.pixels().iter().collect();
        assert!(colours.len() > 10_000, "{name} is hardly drawn");
        assert_eq!(greatest_difference(&source, &read), 0, "{name}");
        // Halving a colour loses its last bit, and a white texel is 255 and not 256.
        assert!(greatest_difference(&plain, &read) <= 2, "{name}");
    }
}
