//! The built-in game's hub, and its three levels that put the world's mechanics to use.

use std::path::Path;
use std::sync::LazyLock;

use playpen_content::{Detail, Run, Scenario, Verdict};
use playpen_sim::level::{LevelNumber, Mode, Place};
use playpen_sim::{Game, Level, Progress, Ticks};
use psx_math::{Heading, Turn, Vec3};
use psx_pad::Script;

use crate::play::BUILT_IN;

static HUB: LazyLock<Level> = LazyLock::new(|| BUILT_IN.load("hub", Detail::Rules).unwrap());

fn play(game: &mut Game, pad: &str) {
    for frame in pad.replace(';', "\n").parse::<Script>().unwrap().frames() {
        game.step(&HUB, frame.pad, Ticks::from(frame.dt));
    }
}

/// The hub after the first `wins` levels, with Pip standing at `position`, and Up leading ahead of her.
fn hub_at(wins: u8, position: Vec3, heading: Heading) -> Game {
    let mut progress = Progress::seeded(1);
    for number in 2..2 + wins {
        progress.won.insert(LevelNumber(number));
    }
    let mut game = Game::new(&HUB, progress);
    play(&mut game, "60 none");
    let position = position.with_y(-245);
    game.put(&HUB, Place { position, heading });
    game.reset_camera(&HUB, None);
    game.pin_camera(Some(heading));
    game
}

#[test]
fn the_first_level_is_entered_from_anywhere_in_the_playpen() {
    let middle = HUB.placements[HUB.object_named("playpen").unwrap()].position;
    for (x, z) in [(0, 0), (0, 900), (900, 0), (-900, -900), (900, 900)] {
        let mut game = hub_at(0, middle + Vec3::new(x, 0, z), Heading::default());
        play(&mut game, "10 none");
        assert_eq!(game.exit(), None);
        play(&mut game, "1 triangle; 20 none");
        let entered = game.exit().and_then(|exit| exit.to);
        assert_eq!(entered, Some(LevelNumber(2)), "{x}, {z}");
    }
}

#[test]
fn every_level_is_entered_by_walking_back_from_where_it_lets_out() {
    for level in BUILT_IN
        .levels()
        .iter()
        .filter(|it| it.number != LevelNumber::HUB)
    {
        let arrival = HUB.arrivals.iter().find(|(from, _)| *from == level.number);
        let (_, place) = arrival.unwrap_or_else(|| panic!("{} has no entrance", level.name));
        let mut game = hub_at(15, place.position, place.heading + Turn(2048));
        for _ in 0..40 {
            if game.reach(&HUB).usable.is_none() {
                play(&mut game, "1 up");
            }
        }
        play(&mut game, "4 none; 1 triangle; 20 none");
        assert_eq!(
            game.exit().and_then(|exit| exit.to),
            Some(level.number),
            "{}",
            level.name
        );
    }
}

#[test]
fn each_gate_opens_with_its_win_and_not_before() {
    let east = Heading::new(1024);
    let gates = [
        ("kitchen-gate", 3, east),
        ("bathroom-door", 7, east),
        ("bedroom-door", 10, east + Turn(2048)),
    ];
    for (name, needed, heading) in gates {
        let gate = &HUB.placements[HUB.object_named(name).unwrap()];
        let middle = gate.position
            + gate.angles.to_world() * HUB.templates[gate.template].shape.outline().middle();
        let ahead = heading.to_world() * Vec3::ahead(1100);
        let passes = [needed - 1, needed].map(|wins| {
            let mut game = hub_at(wins, middle - ahead, heading);
            play(&mut game, "1 triangle; 45 none; 20 up");
            (game.player().position() - middle).dot(ahead) > 0
        });
        assert_eq!(passes, [false, true], "{name}");
    }
}

#[test]
fn a_level_won_takes_its_patch_down_and_sews_it_into_the_quilt() {
    let game = hub_at(1, HUB.start.position, HUB.start.heading);
    let shown = |name| game.object(HUB.object_named(name).unwrap()).is_visible();
    assert_eq!(
        ["patch-2", "square-2", "patch-3", "square-3"].map(shown),
        [false, true, true, false]
    );
}

#[test]
fn waffles_runs_after_a_thrown_bone_and_takes_it() {
    let [bone, dog] = ["bone", "waffles"].map(|name| HUB.object_named(name).unwrap());
    let before = HUB.placements[bone].position + Vec3::ahead(700);
    let mut game = hub_at(0, before, Heading::new(2048));
    play(&mut game, "1 circle; 30 none; 10 left; 1 triangle; 20 none");
    assert_eq!(game.npc(dog).unwrap().mode(), Mode::Fetch);
    let takes_it = (0..200).any(|_| {
        play(&mut game, "1 none");
        game.body(dog).unwrap().carried() == Some(bone)
    });
    assert!(takes_it);
}

#[test]
fn one_pad_wins_and_another_loses() {
    let losses = [
        ("toy-town", "3100 none".to_owned()),
        ("top-shelf", "7300 none".to_owned()),
        ("clockwork", "66 up\n520 none\n".repeat(3)),
    ];
    for (level, losing) in losses {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/wins/{level}.toml"));
        let winning = Scenario::open(&path).unwrap();
        let start = Run::start(BUILT_IN.clone(), &winning, Detail::Rules).unwrap();
        let verdicts = [winning.pad, losing.parse().unwrap()].map(|pad| {
            let mut run = start.clone();
            run.play(&pad).unwrap();
            run.verdict()
        });
        assert_eq!(verdicts, [Verdict::Won, Verdict::Lost], "{level}");
    }
}
