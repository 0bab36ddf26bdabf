//! Exporting a disc. With `PLAYPEN_KEEP_EXPORT=DIR` the files are kept, for a glTF validator or a viewer.

use std::path::{Path, PathBuf};

use playpen_sim::level::{Face, Mesh, RoomScenery, Texture, VideoBlock};
use playpen_stand_in::sound::{ORGAN, movie, tone};
use playpen_stand_in::{Poke, StandIn, at};
use psx_disc::StreamSector;
use psx_media::{Picture, bs, spu, wav, xa};
use serde_json::Value;

use super::fixtures::hex;
use super::fixtures::media::{BANK, SPEECH};

fn document(path: &Path) -> Value {
    let bytes = std::fs::read(path).unwrap();
    let length = |at: usize| u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!((&bytes[..4], length(8)), (&b"glTF"[..], bytes.len()));
    serde_json::from_slice(&bytes[20..20 + length(12)]).unwrap()
}

fn pixels(path: &Path) -> Vec<u8> {
    let mut reader = png::Decoder::new(std::io::Cursor::new(std::fs::read(path).unwrap()))
        .read_info()
        .unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

#[test]
fn a_built_in_level_and_its_characters_become_gltf() {
    let source = super::round_trip::numbered("first-steps", playpen_content::Detail::Full);
    let press = super::round_trip::pressed(&source);
    let scratch = tempfile::tempdir().unwrap();
    let folder =
        std::env::var_os("PLAYPEN_KEEP_EXPORT").map_or(scratch.path().into(), PathBuf::from);
    assert!(
        super::open(&press)
            .export(&folder, true)
            .unwrap()
            .skipped
            .is_empty()
    );
    let level = document(&folder.join("level-3/level.glb"));
    let rooms = level["nodes"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|it| it["name"].to_string().contains("room-"));
    assert_eq!(
        rooms.filter(|it| it["mesh"].is_u64()).count(),
        source.rooms.len()
    );
    let who = &source.characters[source.player];
    let character = document(&folder.join(format!("level-3/character-{}.glb", who.number)));
    assert_eq!(
        character["nodes"].as_array().unwrap().len(),
        who.skeleton.parts.len() + 2
    );
    let animations = character["animations"].as_array().unwrap();
    assert_eq!(
        animations.len(),
        who.clips
            .iter()
            .filter(|it| it[0].or(it[1]).is_some())
            .count()
    );
    assert_eq!(animations[1]["name"], "walk");
}

#[test]
fn pictures_and_sounds_are_written_and_a_damaged_one_is_skipped() {
    let mut level = StandIn::new(3, 1);
    // Texels 1, 0 and 2 of a 4-bit page at (64, 256), whose palette is at (16, 257).
    let face = Face {
        texture: Some(Texture {
            page: 0x11,
            palette: (257 << 6) | 1,
            ..Texture::default()
        }),
        ..Face::default()
    };
    let meshes = vec![Mesh {
        vertices: vec![[0; 3]],
        faces: vec![face],
    }];
    level.level.scenery.rooms.push(RoomScenery {
        meshes,
        ..RoomScenery::default()
    });
    level.level.scenery.video.push(VideoBlock {
        x: 64,
        y: 256,
        width: 1,
        words: vec![0x0201],
    });
    level.level.scenery.video.push(VideoBlock {
        x: 16,
        y: 257,
        width: 3,
        words: vec![0, 0x001f, 0x7c00],
    });
    let mut press = level.press();
    let still = bs::encode(
        &Picture::from_fn(512, 240, |x, _| [(x / 2) as u8, 90, 0]),
        bs::Version::V2,
        4,
    );
    let sample = spu::encode(&spu::Sample {
        samples: vec![3000; 56],
        loop_start: None,
    });
    let voice = xa::encode(xa::Coding::MONO, &[[2000; 2]; 100]).remove(0);
    press.files.extend([
        (234, still.clone()),
        (235, vec![1; 9]),
        (588, hex(SPEECH).data),
    ]);
    press.files.extend([
        (151, [&[0; 16], &sample[..]].concat()),
        (152, hex(BANK).data),
    ]);
    press.text.put(at(0x800b_84fc), &[1, 0, 60]);
    let mut speech: Vec<_> = (0..24)
        .map(|it| StreamSector::audio(1, if it == 3 { 3 } else { 1 }, 0, vec![0x11; 2304]))
        .collect();
    speech[10] = StreamSector::audio(1, 3, 0, voice.clone());
    press.streams.insert(620, speech);

    let (retail, folder) = (super::open(&press), tempfile::tempdir().unwrap());
    let done = retail.export(folder.path(), false).unwrap();
    assert!(
        done.files == 7
            && done.skipped.len() == 1
            && done.skipped[0].cause().starts_with("file 235"),
        "{done:?}"
    );
    let path = |name: &str| folder.path().join(name);
    let texture = pixels(&path("level-3/textures/page-011-palette-4041.png"));
    assert_eq!(texture[..12], [255, 0, 0, 255, 0, 0, 0, 0, 0, 0, 255, 255]);
    assert_eq!(
        pixels(&path("stills/234.png"))[1200..1203],
        bs::decode(&still, 512, 240).unwrap().pixels()[300]
    );
    assert!(
        std::fs::read(path("sounds/bank-151/2.wav")).unwrap()
            == wav::mono(&spu::decode(&sample).samples, 45_392)
    );
    let said = xa::Decoder::default().decode(xa::Coding::MONO, &voice);
    assert!(std::fs::read(path("level-3/speech/2041.wav")).unwrap() == wav::stereo(&said, 37_800));

    std::fs::write(path("level-3/level.glb"), "the user's own").unwrap();
    assert!(
        retail
            .export(folder.path(), false)
            .unwrap_err()
            .cause()
            .contains("a different file is there")
    );
}

#[test]
fn a_song_is_written_once_through_and_one_that_never_ends_is_skipped() {
    let mut press = StandIn::new(3, 1).press();
    press.bank(109, &[vec![tone(1, [0, 127], ORGAN)]]);
    let songs = [
        "00 b06314 00 90487f 60 4800 00 b0631e 00 ff2f00",
        "ffffff7f ff2f00",
    ]
    .map(hex);
    press.sound_set(Some(3), &[&songs[0].data, &songs[1].data], 0);
    let folder = tempfile::tempdir().unwrap();
    let skipped = super::open(&press)
        .export(folder.path(), false)
        .unwrap()
        .skipped;
    let causes: Vec<_> = skipped.iter().map(|it| it.cause()).collect();
    assert_eq!(causes, ["file 211 (SEP): song 1 lasts over 10 minutes"]);
    let bytes = std::fs::read(folder.path().join("songs/file-211-bank-109/0.wav")).unwrap();
    let (samples, _) = bytes[44..].as_chunks();
    let samples: Vec<_> = samples.iter().copied().map(i16::from_le_bytes).collect();
    let (frames, _) = samples.as_chunks::<2>();
    let heard = super::songs::height(frames, super::songs::pitch(72));
    assert_eq!(
        (frames.len() / 44_100, heard.map(|it| (it / 100.0).round())),
        (1, [60.0; 2])
    );
}

#[test]
fn a_movie_is_written_as_evenly_spaced_frames_and_its_sound() {
    let mut press = StandIn::new(3, 1).press();
    let frames: Vec<_> = (0..80)
        .map(|it| Picture::from_fn(16, 16, |_, _| [3 * it; 3]))
        .collect();
    press
        .streams
        .insert(94, movie(&frames, bs::Version::V2, &[[512, -256]; 2016]));
    let folder = tempfile::tempdir().unwrap();
    super::open(&press).export(folder.path(), false).unwrap();
    let sheet = pixels(&folder.path().join("movies/94.png"));
    let shown = |index: usize| sheet[4 * (index / 6 * 16 * 96 + index % 6 * 16)];
    assert!((0..20).map(shown).eq((0..20).map(|it| 12 * it)));
    let sound = std::fs::read(folder.path().join("movies/94.wav")).unwrap();
    assert!(sound == wav::stereo(&[[512, -256]; 2016], 37_800));
}
