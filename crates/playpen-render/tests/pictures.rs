//! What comes out of a graphics adapter. On a machine with none these tests say so and pass, unless
//! `PLAYPEN_REQUIRE_ADAPTER` is set.

use std::io::Write;
use std::sync::{Arc, LazyLock, Mutex};

use glam::{Vec2, Vec3};
use playpen_render::*;
use playpen_sim::level::*;
use psx_media::Picture;

const WIDTH: u32 = 160;
const HEIGHT: u32 = 120;
const RED: u16 = 31;
const GREEN: u16 = 31 << 5;
const BLUE: u16 = 31 << 10;
const BLENDS: u16 = 1 << 15;

static TARGET: LazyLock<Option<Mutex<OffscreenTarget>>> =
    LazyLock::new(|| match OffscreenTarget::new() {
        Ok(target) => Some(Mutex::new(target)),
        Err(GraphicsError::NoAdapter) if std::env::var_os("PLAYPEN_REQUIRE_ADAPTER").is_none() => {
            // Written directly, since the harness hides what `eprintln!` prints.
            let _ = writeln!(
                std::io::stderr(),
                "NOT RUN: the picture tests need a graphics adapter"
            );
            None
        }
        Err(error) => panic!("{error}"),
    });

macro_rules! or_skip {
    ($picture:expr) => {
        match $picture {
            Some(picture) => picture,
            None => return,
        }
    };
}

fn view_of(scenery: &Scenery, scene: &Scene) -> View {
    let mut level = Level::default();
    level.scenery = scenery.clone();
    View::new(&Arc::new(level), scene.clone(), Size::new(WIDTH, HEIGHT))
}

fn draw_view(view: &View) -> Option<Picture> {
    Some(TARGET.as_ref()?.lock().unwrap().draw(view).unwrap())
}

fn draw(scenery: &Scenery, scene: &Scene) -> Option<Picture> {
    draw_view(&view_of(scenery, scene))
}

fn at(picture: &Picture, x: u32, y: u32) -> [u8; 3] {
    picture.pixels()[(y * WIDTH + x) as usize]
}

#[track_caller]
fn assert_near(found: [u8; 3], wanted: [u8; 3]) {
    let near = (0..3).all(|c| found[c].abs_diff(wanted[c]) <= 1);
    assert!(near, "{found:?} is not {wanted:?}");
}

fn quad(corners: [[i16; 3]; 4], face: Face) -> Mesh {
    let face = Face {
        corners: [0, 1, 2, 3],
        quad: true,
        ..face
    };
    Mesh {
        vertices: corners.into(),
        faces: vec![face],
    }
}

/// A square that faces the default camera.
fn card(half: i16, z: i16, face: Face) -> Mesh {
    quad(
        [(-1, -1), (1, -1), (-1, 1), (1, 1)].map(|(x, y)| [x * half, y * half, z]),
        face,
    )
}

fn floor(half: i16, face: Face) -> Mesh {
    quad(
        [(-1, 1), (1, 1), (-1, -1), (1, -1)].map(|(x, z)| [x * half, 1000, z * half]),
        face,
    )
}

fn plain(colour: Rgb) -> Face {
    Face {
        colours: [colour; 4],
        ..Face::default()
    }
}

/// A face with `side` × `side` texels of the first page, in 4 bits through the palette on row 300.
fn textured(side: u8) -> Face {
    let last = side - 1;
    let uvs = [[0, 0], [last, 0], [0, last], [last, last]];
    Face {
        texture: Some(Texture {
            uvs,
            page: 0,
            palette: 300 << 6,
        }),
        ..plain([128; 3])
    }
}

fn block(y: u16, width: u16, words: &[u16]) -> VideoBlock {
    VideoBlock {
        x: 0,
        y,
        width,
        words: words.into(),
    }
}

/// One room against a dark grey, whose 2 × 2 texture shows these four colours.
fn room(meshes: Vec<Mesh>, colours: [u16; 4]) -> Scenery {
    Scenery {
        video: vec![block(0, 1, &[0x10, 0x32]), block(300, 4, &colours)],
        rooms: vec![RoomScenery {
            meshes,
            ..RoomScenery::default()
        }],
        backdrop: [100; 3],
        ..Scenery::default()
    }
}

/// The middles of the four texels of `card(1000, 4000, …)`.
fn quarters(picture: &Picture) -> [[u8; 3]; 4] {
    [(55, 35), (105, 35), (55, 85), (105, 85)].map(|(x, y)| at(picture, x, y))
}

#[test]
fn a_texture_is_seen_upright_through_its_palette_and_colour_0_is_clear() {
    let face = Face {
        colours: [[128, 64, 255]; 4],
        ..textured(2)
    };
    let scenery = room(vec![card(1000, 4000, face)], [RED, GREEN, BLUE, 0]);
    let picture = or_skip!(draw(&scenery, &Scene::default()));
    let wanted = [[255, 0, 0], [0, 128, 0], [0, 0, 255], [100; 3]];
    quarters(&picture)
        .into_iter()
        .zip(wanted)
        .for_each(|(a, b)| assert_near(a, b));
}

#[test]
fn only_texels_with_the_top_bit_blend_and_each_mode_has_the_consoles_sum() {
    let grey = 8 | 8 << 5 | 8 << 10;
    let modes = [
        (Blend::Average, (100 + 65) / 2),
        (Blend::Add, 100 + 65),
        (Blend::Subtract, 100 - 65),
        (Blend::AddQuarter, 100 + 65 / 4),
    ];
    for (blend, sum) in modes {
        let face = Face {
            blend: Some(blend),
            ..textured(2)
        };
        let scenery = room(vec![card(1000, 4000, face)], [grey | BLENDS, grey, 0, 0]);
        let [blended, solid, clear, _] = quarters(&or_skip!(draw(&scenery, &Scene::default())));
        assert_near(blended, [sum; 3]);
        assert_near(solid, [65; 3]);
        assert_near(clear, [100; 3]);
    }
}

#[test]
fn a_face_is_seen_from_behind_only_if_two_sided() {
    let behind = Scene {
        camera: Camera::looking(Vec3::Z * 8000.0, Vec3::ZERO),
        ..Scene::default()
    };
    for (two_sided, wanted) in [(false, [100; 3]), (true, [200, 30, 60])] {
        let face = Face {
            two_sided,
            ..plain([200, 30, 60])
        };
        let picture = or_skip!(draw(&room(vec![card(1000, 4000, face)], [0; 4]), &behind));
        assert_near(at(&picture, 80, 60), wanted);
    }
}

#[test]
fn of_two_faces_in_one_plane_the_earlier_is_on_top_from_any_side() {
    let meshes = vec![
        floor(3001, plain([255, 0, 0])),
        floor(30_000, plain([0, 0, 255])),
    ];
    let scenery = room(meshes, [0; 4]);
    for eye in [
        (700.0, -2000.0, -900.0),
        (-1234.0, -1500.0, 321.0),
        (10.0, -3000.0, 5.0),
    ] {
        let mut camera = Camera::looking(eye.into(), Vec3::Y * 1000.0);
        camera.field_of_view = 0.5;
        let scene = Scene {
            camera,
            ..Scene::default()
        };
        let picture = or_skip!(draw(&scenery, &scene));
        assert!(picture.pixels().iter().all(|pixel| *pixel == [255, 0, 0]));
    }
}

#[test]
fn a_fine_pattern_far_away_is_an_even_mean_and_cannot_shimmer() {
    let mut scenery = room(
        vec![card(4000, 32_000, textured(128))],
        [0x7fff, BLENDS, 0, 0],
    );
    let rows = (0..128 * 32).map(|i| if i / 32 % 2 == 0 { 0x1010 } else { 0x0101 });
    scenery.video[0] = block(0, 32, &rows.collect::<Vec<_>>());
    let picture = or_skip!(draw(&scenery, &Scene::default()));
    (65..95).for_each(|x| assert_near(at(&picture, x, x - 20), [128; 3]));
}

#[test]
fn a_blink_swaps_its_rectangle_of_video_memory() {
    let mut scenery = room(vec![card(1000, 4000, textured(2))], [RED, GREEN, BLUE, RED]);
    let frames = [0x10, 0x11, 0x12].map(|word| block(0, 1, &[word])).into();
    scenery.blinks.push(Blink {
        character: CharacterId(3),
        frames,
    });
    for (shut, wanted) in [(0.0, [255, 0, 0]), (0.5, [0, 255, 0]), (1.0, [0, 0, 255])] {
        let scene = Scene {
            eyelids: vec![(CharacterId(3), shut)],
            ..Scene::default()
        };
        assert_near(quarters(&or_skip!(draw(&scenery, &scene)))[0], wanted);
    }
}

#[test]
fn a_shadow_falls_on_the_floor_below_and_not_on_one_above() {
    let scenery = room(vec![floor(9000, plain([200; 3]))], [0; 4]);
    let middle_with_foot_at = |y| {
        let scene = Scene {
            camera: Camera::looking(Vec3::new(0.0, -2000.0, -2000.0), Vec3::Y * 1000.0),
            shadows: vec![Shadow {
                object: ObjectId(0),
                foot: Vec3::Y * y,
                radius: 500.0,
            }],
            ..Scene::default()
        };
        let picture = draw(&scenery, &scene)?;
        assert_near(at(&picture, 5, 60), [200; 3]);
        Some(at(&picture, 80, 60)[0])
    };
    let standing = or_skip!(middle_with_foot_at(1000.0));
    let jumping = or_skip!(middle_with_foot_at(-500.0));
    assert!(standing < jumping && jumping < 180, "{standing} {jumping}");
    assert_eq!(middle_with_foot_at(2000.0), Some(200));
}

#[test]
fn the_sky_is_behind_everything_and_moves_with_the_eye() {
    let mut scenery = room(vec![card(500, 30_000, plain([255, 0, 0]))], [0; 4]);
    scenery.sky = Some(card(200, 100, plain([0, 0, 255])));
    let mut scene = Scene::default();
    scene.camera.eye.z = 20_000.0;
    let picture = or_skip!(draw(&scenery, &scene));
    assert_eq!(
        [at(&picture, 80, 60), at(&picture, 5, 5)],
        [[255, 0, 0], [0, 0, 255]]
    );
}

#[test]
fn the_dithered_look_has_15_bit_colour_whose_mean_is_true() {
    let dithered = |grey| {
        let scenery = Scenery {
            backdrop: [grey; 3],
            ..Scenery::default()
        };
        let mut view = view_of(&scenery, &Scene::default());
        view.look = Look::Dithered;
        draw_view(&view)
    };
    let picture = or_skip!(dithered(100));
    // 100 with offsets of −4 to 3 stays within step 12 of 31; 104 straddles 12 and 13 evenly.
    assert!(picture.pixels().iter().all(|pixel| *pixel == [99; 3]));
    let picture = or_skip!(dithered(104));
    let reds = picture.pixels().iter().map(|pixel| pixel[0]);
    let count = |level| reds.clone().filter(|red| *red == level).count();
    assert_eq!([count(99), count(107)], [picture.pixels().len() / 2; 2]);
}

#[test]
fn a_letter_is_ink_on_its_strokes_and_clear_within() {
    let mut view = view_of(&Scenery::default(), &Scene::default());
    let style = TextStyle::new(600.0, Colour::hex(0xffffff));
    view.canvas.write("O", Vec2::new(480.0, 360.0), style);
    let picture = or_skip!(draw_view(&view));
    // The O's radius is 6.5 of the 20 units in a line, and a line is 100 pixels.
    assert_eq!([48, 80, 112].map(|x| at(&picture, x, 60)[0]), [255, 0, 255]);
}
