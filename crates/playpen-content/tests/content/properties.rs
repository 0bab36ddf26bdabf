//! What holds of every built-in level and every example, whatever the pad does.

use std::path::Path;
use std::sync::LazyLock;

use playpen_content::{Budget, Detail, Library, Pack};
use playpen_sim::level::{Animation, Animations, Bounds, Clip, Cues, Place, Skeleton};
use playpen_sim::{Game, Level, Progress, Random};
use psx_math::{Heading, Vec3};
use psx_pad::{Buttons, Frame, Pad, Stick};

use crate::play::BUILT_IN;

/// A level with one of everything, which only these tests use.
const MENAGERIE: &str = include_str!("../fixtures/menagerie.toml");

static LEVELS: LazyLock<Vec<Level>> = LazyLock::new(|| {
    let goals = Pack::open(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/goals")).unwrap();
    let mut levels = vec![menagerie()];
    for library in [&**BUILT_IN, &goals] {
        let build = |entry| library.build(entry, Detail::Rules.into()).unwrap();
        levels.extend(library.all_levels().iter().map(build));
    }
    levels
});

fn menagerie() -> Level {
    let files = [("levels/menagerie.toml", MENAGERIE)];
    Pack::from_files(files)
        .unwrap()
        .load("menagerie", Detail::Rules)
        .unwrap()
}

/// A player who holds each thing for a moment, mostly runs forward, and whose frames vary in length.
fn restless(seed: u32) -> impl Iterator<Item = Frame> {
    use Buttons as B;
    const WAYS: [B; 6] = [B::UP, B::UP, B::UP, B::DOWN, B::LEFT, B::RIGHT];
    const DEEDS: [B; 10] = [
        B::CROSS,
        B::CROSS,
        B::CIRCLE,
        B::TRIANGLE,
        B::SQUARE,
        B::L1,
        B::R1,
        B::L2,
        B::LEFT,
        B::RIGHT,
    ];
    let mut random = Progress::seeded(seed).random;
    let hold = move || {
        let mut pick =
            |from: &[B], odds: usize| from.get(usize::from(random.draw()) % odds).copied();
        let mut pad =
            Pad::from(pick(&WAYS, 8).unwrap_or_default() | pick(&DEEDS, 16).unwrap_or_default());
        if random.draw() < 48 {
            pad.stick = Stick {
                x: random.draw(),
                y: random.draw(),
            };
        }
        let dt = if random.draw() < 128 {
            10
        } else {
            10 + random.draw() % 31
        };
        std::iter::repeat_n(Frame { pad, dt }, 1 + usize::from(random.draw() % 16))
    };
    std::iter::repeat_with(hold).flatten()
}

fn step(game: &mut Game, level: &Level, frame: Frame) {
    game.step(level, frame.pad, frame.dt.into());
}

/// The level's start and a clear place in each of its rooms, so that play is not all in the first.
fn starts(level: &Level, seed: u32) -> Vec<Game> {
    let game = Game::new(level, Progress::seeded(seed));
    let mut random = Random(seed);
    let mut all = vec![game.clone()];
    for room in &level.rooms {
        let mut cell =
            |lo: i32, size: i32| lo + i32::from(random.draw()) % (size / 1024 + 1) * 1024 + 512;
        let (lo, size) = (room.bounds.lo, room.bounds.size());
        let tries = std::iter::repeat_with(|| {
            Vec3::new(
                cell(lo.x, size.x),
                room.bounds.hi.y - 256,
                cell(lo.z, size.z),
            )
        });
        if let Some(position) = tries.take(64).find(|it| level.grid.is_open(*it)) {
            let mut game = game.clone();
            let feet = level.characters[level.player].skeleton.feet;
            let position = position.with_y(level.grid.storey_at(position).unwrap().floor + feet);
            game.put(
                level,
                Place {
                    position,
                    heading: Heading::new(seed as i32 * 700),
                },
            );
            game.reset_camera(level, None);
            all.push(game);
        }
    }
    all
}

#[test]
fn random_play_never_panics_or_leaves_the_player_outside_open_space() {
    for level in &*LEVELS {
        for seed in 0..3 {
            for (start, mut game) in (0..).zip(starts(level, seed)) {
                for (number, frame) in restless(100 * start + seed).take(1200).enumerate() {
                    step(&mut game, level, frame);
                    // A fall that nothing cuts short ends with the origin exactly on the floor.
                    let position = game.player().position() + Vec3::down(-1);
                    assert!(
                        level.grid.is_open(position) && level.room_at(position, None).is_some(),
                        "{}, seed {seed}, start {start}, frame {number}: {position:?}, {:?}",
                        level.name,
                        game.player().state(),
                    );
                }
            }
        }
    }
}

#[test]
fn a_clone_stepped_alike_stays_equal() {
    for level in &*LEVELS {
        let mut game = Game::new(level, Progress::seeded(4));
        let mut twin = game.clone();
        for (number, frame) in restless(4).take(600).enumerate() {
            if number % 100 == 50 {
                twin = game.clone();
            }
            step(&mut game, level, frame);
            step(&mut twin, level, frame);
            assert!(game == twin, "{}, frame {number}", level.name);
        }
        assert_eq!(game.state_hash(), twin.state_hash());
    }
}

#[test]
fn a_game_serialised_at_any_frame_goes_on_identically() {
    for level in &*LEVELS {
        let mut game = Game::new(level, Progress::seeded(5));
        let mut restored = game.clone();
        for (number, frame) in restless(5).take(300).enumerate() {
            restored = postcard::from_bytes(&postcard::to_allocvec(&restored).unwrap()).unwrap();
            step(&mut game, level, frame);
            step(&mut restored, level, frame);
            assert!(game == restored, "{}, frame {number}", level.name);
        }
    }
}

#[test]
fn a_step_allocates_nothing() {
    assert_eq!(
        allocation_counter::measure(|| drop(std::hint::black_box(Box::new(1)))).count_total,
        1
    );
    for level in &*LEVELS {
        for mut game in starts(level, 6) {
            let play = || {
                restless(6)
                    .take(400)
                    .for_each(|frame| step(&mut game, level, frame))
            };
            assert_eq!(
                allocation_counter::measure(play).count_total,
                0,
                "{}",
                level.name
            );
        }
    }
}

#[test]
fn every_built_in_level_builds_with_its_scenery_and_fits_the_console() {
    for entry in BUILT_IN.all_levels() {
        let level = BUILT_IN.build(entry, Detail::Full.into()).unwrap();
        assert!((1..=Budget::LIMIT).contains(&Budget::of(&level).scenery));
        let bare = BUILT_IN.build(entry, Detail::Rules.into()).unwrap();
        assert_eq!(level.fingerprint(), bare.fingerprint(), "{}", entry.name);
    }
}

/// Gives everyone one plain body and clips, so that new art does not change what is recorded below.
fn with_plain_cast(mut level: Level) -> Level {
    level.animations = Animations::default();
    let mut clips = Vec::new();
    for (name, clip) in Clip::NAMED {
        let first = level.animations.frames().len() as u16;
        let root = if name.starts_with("climb") {
            [0, -64 * (clip.0 - 6), 200]
        } else {
            [0; 3]
        };
        for (root, cues) in [
            ([0; 3], Cues::FOOTSTEP),
            (root, Cues::GRAB | Cues::RELEASE),
            (root, Cues::NONE),
        ] {
            level.animations.push_frame(30, cues, root, []);
        }
        clips.push((*clip, Animation { first, count: 3 }));
    }
    for who in &mut level.characters {
        let body = Bounds::between(Vec3::new(-300, -700, -300), Vec3::splat(300));
        who.skeleton = Skeleton {
            body,
            feet: -245,
            parts: vec![Default::default()],
            ..Skeleton::default()
        };
        who.clips.clear();
        for (clip, animation) in &clips {
            who.set_animation(*clip, 0, *animation);
            who.set_animation(*clip, 1, *animation);
        }
    }
    level
}

/// The number was recorded from this engine, so it says nothing of fidelity. It shows that every
/// profile and machine agrees, and that a change to the rules which would break users' recordings
/// is made knowingly: after one, record it again.
#[test]
fn a_long_run_has_the_same_trace_in_every_build() {
    let level = with_plain_cast(menagerie());
    let mut trace = crc32fast::Hasher::new();
    for (seed, mut game) in (0..).zip(starts(&level, 7)) {
        for frame in restless(seed).take(4000) {
            step(&mut game, &level, frame);
            let places = game
                .objects()
                .iter()
                .flat_map(|it| it.position().to_array());
            for number in places.chain(game.camera().eye().to_array()) {
                trace.update(&number.to_le_bytes());
            }
        }
    }
    assert_eq!(trace.finalize(), 1_029_418_386);
}
