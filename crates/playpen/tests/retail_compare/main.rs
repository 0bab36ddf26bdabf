//! `compare --disc`, on discs whose executable is a stand-in with routines at the retail game's addresses.
//!
//! This shows that the profile does what the research describes. It says nothing of the retail game.

mod memory;
mod replay;
mod suite;

use std::process::Command;

use playpen_sim::level::{Behaviour, Flight, LevelNumber, ObjectId};
use playpen_stand_in::StandIn;
use psx_disc::Disc;
use psx_math::Vec3;
use serde_json::{Value, json};
use tempfile::TempDir;

use self::memory::{PLAYER, PROGRESS};
use self::replay::{PROGRAM, Replay};

/// The exit status, stdout, and stderr on one line. `own` is the text of `own.toml`.
fn compare(disc: &Disc, arguments: &str, own: &str) -> (i32, String, String) {
    let folder = TempDir::new().unwrap();
    disc.save(folder.path().join("game.cue")).unwrap();
    std::fs::write(folder.path().join("own.toml"), own).unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_playpen"))
        .args(["compare", "--disc", "game.cue", "--no-cache"])
        .args(arguments.split_whitespace())
        .current_dir(folder.path())
        .output()
        .unwrap();
    let [out, errors] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    let words: Vec<_> = errors.split_whitespace().filter(|it| *it != "│").collect();
    (output.status.code().unwrap(), out, words.join(" "))
}

/// The result of one scenario of the suite.
fn result(replay: &Replay, scenario: &str) -> Value {
    let (status, out, errors) = compare(&replay.disc(PROGRAM), &format!("{scenario} --json"), "");
    assert!(status < 2, "{errors}");
    let all: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(all["passed"], status == 0);
    all["scenarios"][0].clone()
}

fn agrees(replay: &Replay, scenario: &str, frames: u32) {
    let found = result(replay, scenario);
    assert!(
        found["passed"] == true && found["frames"] == frames,
        "{found:#}"
    );
}

/// The frame and the one field of a scenario's divergence.
fn divergence(replay: &Replay, scenario: &str) -> Value {
    let found = &result(replay, scenario)["divergence"];
    assert_eq!(
        found["fields"].as_array().map(Vec::len),
        Some(1),
        "{found:#}"
    );
    json!([found["frame"], found["fields"][0]["field"]])
}

/// A hub whose floor is where the original's hall is, with two toys of one type, a dog and an entrance.
fn hub() -> StandIn {
    let mut hub = StandIn::new(1, 1);
    hub.someone(9, 6, 30);
    hub.thing(896, Flight::Bounces, 9);
    hub.add(572, Behaviour::Prop, 20).entrance = Some(LevelNumber(2));
    hub.thing(896, Flight::Bounces, 3).position.z -= 2500;
    // Bouncy enough to fly for as long as the original's.
    for thing in hub.level.templates.iter_mut().flat_map(|it| &mut it.thing) {
        thing.bounce = 3800;
    }
    hub.shift(Vec3::new(0, 1024, 15360));
    hub
}

#[test]
fn the_boot_forces_the_level_and_its_character_and_pins_dt() {
    let disc = Replay::booted(&StandIn::new(7, 9)).disc(PROGRAM);
    for cinematics in [false, true] {
        let scenario = format!(
            "level = 7\npad = '3 none'\n[compare]\nfields = 'time'\nparameters.cinematics = {cinematics}\n\
             steps = 'expect s32[0x80180000] == 7 && s32[0x80180004] == 9 && s32[0x80180008] == cinematics'"
        );
        let (status, out, errors) = compare(&disc, "own.toml", &scenario);
        assert_eq!(status, 0, "{out}{errors}");
    }
}

#[test]
fn a_boot_that_fails_names_the_step_that_it_never_got_past() {
    let replay = Replay::booted(&hub());
    let cases = [
        (
            "0x8008b27c",
            "`hits.title > 0` did not hold",
            "never reached: skip_second_logo",
        ),
        (
            "0x80017c0c",
            "`hits.choose_level > 0` did not hold",
            "never reached: choose_level",
        ),
        (
            "0x80018db4",
            "`hits.playing > 0` did not hold",
            "never reached: playing",
        ),
        (
            "0x80019030",
            "`hits.frame_ends > 0` did not hold",
            "never reached: frame_ends",
        ),
    ];
    for (address, step, hook) in cases {
        // The routine is 32 bytes further on, as it might be in another build.
        let moved = PROGRAM.replace(&format!(".org {address}"), &format!(".org {address} + 32"));
        let moved = moved.replace(
            "logo2:      b logo2",
            "logo2:      jal next_blank; nop; b logo2",
        );
        let (status, _, said) = compare(&replay.disc(&moved), "standing-jump", "");
        assert!(
            status == 2 && said.contains(step) && said.contains(hook),
            "{said}"
        );
    }
}

#[test]
fn a_put_takes_its_floor_from_the_guests_own_query_if_that_finds_one() {
    let scenario = "level = 7\npad = '1 none'\n[compare]\nfields = 'x, z, heading'\nsteps = '''
        place(-500, -245, 4000, 0)
        expect floor == 0
        place(5000, -245, 4000, 1024)
        expect floor == 1024 && s32[P + 0x13c] == 1024 && s32[P + 0x140] == -3072
        expect s16[P + 0x2c] == 1024 && s16[P + 4] == 0 && s16[P + 8] == 4096 && s16[P + 0x10] == -4096'''";
    let replay = Replay::booted(&StandIn::new(7, 9));
    let (status, out, errors) = compare(&replay.disc(PROGRAM), "own.toml", scenario);
    assert_eq!(status, 0, "{out}{errors}");
    let moved = PROGRAM.replace("sw a0, 0(a3)", "nop");
    let (status, _, said) = compare(&replay.disc(&moved), "own.toml", scenario);
    assert!(status == 2 && said.contains("floor == 1024"), "{said}");
}

#[test]
fn a_put_writes_the_matrix_that_the_game_would_build() {
    // Measured: at heading 1430 the way is 4103 long.
    let mut steps =
        "place(0, 0, 0, 1430)\nexpect s16[P + 8] == 3333 && s16[P + 0x14] == -2394\n".to_owned();
    for heading in (0..4096).step_by(7) {
        let [[a, _, b], _, [c, _, d]] = psx_math::Heading::new(heading).to_world().0;
        steps += &format!(
            "place(0, 0, 0, {heading})\n\
             expect s16[P + 4] == {a} && s16[P + 8] == {b} && s16[P + 0x10] == {c} && s16[P + 0x14] == {d}\n"
        );
    }
    let scenario =
        format!("level = 7\npad = '1 none'\n[compare]\nfields = 'time'\nsteps = '''{steps}'''");
    let disc = Replay::booted(&StandIn::new(7, 9)).disc(PROGRAM);
    let (status, out, errors) = compare(&disc, "own.toml", &scenario);
    assert_eq!(status, 0, "{out}{errors}");
}

#[test]
fn the_hall_run_agrees_and_a_planted_difference_is_found_where_it_is() {
    let mut replay = Replay::booted(&hub());
    replay.put(Vec3::new(11000, 779, 19403), 1024).play("12 up");
    agrees(replay.clone().play("8 up; 10 none"), "hall-run", 30);
    replay.poke(PLAYER + 0x20, 4, 19404).play("8 up; 10 none");
    assert_eq!(divergence(&replay, "hall-run"), json!([11 + 12, "z"]));
}

#[test]
fn the_whole_suite_goes_on_past_scenarios_that_give_no_answer() {
    let mut replay = Replay::booted(&hub());
    replay
        .put(Vec3::new(11000, 779, 19403), 1024)
        .play("20 up; 10 none");
    let (status, out, errors) = compare(&replay.disc(PROGRAM), "", "");
    assert_eq!(status, 2);
    for line in [
        "agrees    hall-run: 30 frames",
        "to repeat it: playpen compare standing-jump --disc game.cue\n",
        "no answer wall-slide\n",
        "agrees    trigger-order-1: 3 checks",
        "2 of 53 scenarios passed",
    ] {
        assert!(out.contains(line), "{line} in {out}");
    }
    assert!(
        errors.contains("wall-slide gave no answer: × wall-slide:2: there is no level `level-18`"),
        "{errors}"
    );
}

#[test]
fn a_jump_agrees_and_a_difference_behind_a_pointer_is_found() {
    let mut replay = Replay::booted(&hub());
    replay.play("3 none; 1 cross; 20 none");
    agrees(replay.clone().play("20 none"), "standing-jump", 44);
    replay.poke(0x800d_e464, 2, 500).play("20 none");
    assert_eq!(divergence(&replay, "standing-jump"), json!([24, "camera"]));
}

#[test]
fn a_toy_with_no_id_is_followed_in_the_hands_and_in_flight() {
    let mut replay = Replay::booted(&hub());
    // The dog is moved to the end, so the second toy is third. It heads the first list that has a toy.
    let toy = ObjectId(2);
    let place = replay.game.object(toy).position();
    replay.put(place.with_y(779) - Vec3::ahead(700), 0);
    replay.play("1 circle; 40 none; 1 triangle; 20 none");
    agrees(replay.clone().play("70 none"), "toy-thrown", 132);
    replay
        .poke(memory::address(toy) + 0x1c, 4, 0)
        .play("70 none");
    assert_eq!(
        divergence(&replay, "toy-thrown"),
        json!([11 + 62, "thing1.y"])
    );
}

#[test]
fn the_default_fields_see_the_outcome_the_clock_the_progress_and_every_object() {
    let mut replay = Replay::booted(&hub());
    replay.play("5 up");
    let first_difference = |replay: &mut Replay| {
        let disc = replay.play("5 none").disc(PROGRAM);
        let scenario = "level = 'hub'\npad = \"5 up\\n5 none\"";
        let (status, out, errors) = compare(&disc, "own.toml --json", scenario);
        assert!(status < 2, "{errors}");
        let all: Value = serde_json::from_str(&out).unwrap();
        all["scenarios"][0]["divergence"]["fields"][0]["field"].clone()
    };
    assert_eq!(first_difference(&mut replay.clone()), Value::Null);
    let toy = memory::address(ObjectId(2));
    let dog = memory::address(ObjectId(3));
    for (address, size, field) in [
        (0x800c_4918, 4, "outcome"),
        (0x800c_4430, 4, "clock"),
        (PROGRESS + 0x23, 1, "tries"),
        (PROGRESS + 0x38, 4, "won"),
        (PROGRESS + 0x4c, 4, "keepsakes"),
        (toy + 0x18, 4, "object2.x"),
        (dog + 0x1a4, 2, "object1.health"),
    ] {
        assert_eq!(
            first_difference(replay.clone().poke(address, size, 77)),
            field
        );
    }
}

#[test]
fn the_trigger_list_is_compared_type_by_type() {
    let mut replay = Replay::booted(&hub());
    assert_eq!(result(&replay, "trigger-order-1")["checks"], 3);
    agrees(&replay, "trigger-order-1", 0);
    replay.poke(memory::address(ObjectId(1)) + 0x96, 2, 573);
    assert_eq!(
        divergence(&replay, "trigger-order-1"),
        json!([0, "trigger(2)"])
    );
}

#[test]
fn the_port_hides_its_hiders_from_the_originals_random_state() {
    let mut level = StandIn::new(10, 2);
    for (kind, id) in [(6, 608), (7, 609), (1, 1492)] {
        level.someone(kind, 4, 43).name = format!("id{id}");
    }
    level.add(1032, Behaviour::Prop, 1);
    level.spots(3..25, None);
    let replay = Replay::booted(&level);
    agrees(&replay, "hiding-places", 0);
    let unhooked = PROGRAM.replace(
        "jal scatter;",
        "la t0, RANDOM; sw zero, 0(t0); jal scatter;",
    );
    assert_eq!(compare(&replay.disc(&unhooked), "hiding-places", "").0, 1);
}
