//! Named fields.

use std::vec::Vec;

use super::yard::*;
use crate::fields::{Field, LAYOUTS, Unsettable, names};
use crate::level::*;

fn busy() -> Play {
    let mut yard = Yard::new();
    yard.add_npc(
        "dog",
        Mind {
            mode: Mode::Follow,
            ..Mind::default()
        },
        0,
        place(25000, 0, 20000, 0),
    );
    yard.add("crate", cube(300), place(9000, 0, 9000, 0));
    yard.play()
}

fn every_field(level: &crate::Level) -> Vec<Field> {
    [None, Some(ObjectId(0)), Some(ObjectId(1))]
        .into_iter()
        .flat_map(|object| Field::of(level, object))
        .collect()
}

#[test]
fn every_field_is_found_by_its_own_name() {
    let level = busy().level;
    for field in every_field(&level) {
        assert_eq!(Field::find(&level, &field.name(&level)), Some(field));
    }
    assert_eq!(
        ["crate.mode", "cat.x", "mode", ".x"].map(|name| Field::find(&level, name)),
        [None; 4]
    );
}

#[test]
fn objects_and_characters_are_also_found_by_their_numbers() {
    let play = busy();
    assert_eq!(
        play.all(["objects.1.x", "npcs.0.x", "object_count", "npc_count"]),
        [9000, 25000, 2, 1]
    );
    for name in ["objects.2.x", "npcs.1.x", "objects.0.speed", "objects.x"] {
        assert_eq!(Field::find(&play.level, name), None, "{name}");
    }
}

#[test]
fn no_two_fields_share_memory_but_the_clip_and_its_track() {
    let rows: Vec<_> = names()
        .zip(LAYOUTS)
        .filter(|(name, layout)| layout.width > 0 && *name != "clip")
        .collect();
    for (index, (name, a)) in rows.iter().enumerate() {
        for (other, b) in &rows[..index] {
            let apart = a.offset + u32::from(a.width) <= b.offset
                || b.offset + u32::from(b.width) <= a.offset;
            assert!(a.owner != b.owner || apart, "{name} and {other}");
        }
    }
}

#[test]
fn copying_the_animators_fields_brings_two_games_into_step() {
    let (mut ahead, mut behind) = (busy(), busy());
    ahead.run("37 none");
    let mut fields = every_field(&ahead.level);
    fields.retain(|field| !field.name(&ahead.level).ends_with("_sum"));
    for field in fields {
        field
            .set(&behind.level, &mut behind.game, field.get(&ahead.game))
            .unwrap();
    }
    let read = |play: &Play| {
        play.all([
            "track0_frame",
            "fidget_time",
            "dog.x",
            "dog.track0_frame",
            "eye_z",
        ])
    };
    assert_eq!(
        ahead.watch("20 none; 30 right", read),
        behind.watch("20 none; 30 right", read)
    );
}

#[test]
fn no_value_that_a_field_accepts_makes_a_step_panic() {
    let start = busy();
    for field in every_field(&start.level) {
        for value in [
            -(1 << 24),
            -32768,
            -1,
            3,
            19,
            255,
            32767,
            1 << 24,
            i64::from(i32::MAX),
        ] {
            let mut play = Play {
                level: start.level.clone(),
                game: start.game.clone(),
                events: Vec::new(),
            };
            if field.set(&play.level, &mut play.game, value).is_ok() {
                play.run("2 up+cross; 1 r1");
            }
        }
    }
    let (camera, mut game) = (Field::find(&start.level, "camera").unwrap(), start.game);
    assert_eq!(camera.set(&start.level, &mut game, 5), Err(Unsettable));
}
