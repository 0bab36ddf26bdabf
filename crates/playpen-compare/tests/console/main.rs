//! The harness is shown to see: faults that ports of this engine have really had are planted in ours,
//! and each must be found against the console edition at the frame and in the field where it first shows.

mod defaults;
mod faults;

use std::sync::{Arc, LazyLock};

use lockstep::{Fuzz, Original, Outcome, Plan, Profile, Scenario};
use playpen_compare::{Edition, Engine, add_names, console};
use playpen_content::{Detail, Library, Pack};
use playpen_sim::Level;
use psx_oracle::Image;

use self::faults::{Fault, Faulty};

struct Yard {
    pack: Arc<Pack>,
    level: Level,
    original: Original,
}

static YARD: LazyLock<Yard> = LazyLock::new(|| {
    let pack =
        Arc::new(Pack::from_files([("levels/yard.toml", include_str!("yard.toml"))]).unwrap());
    let level = pack.load("yard", Detail::Full).unwrap();
    let image = Image::from_disc(console::disc([&level]).unwrap()).unwrap();
    Yard {
        pack,
        level,
        original: Original::new("the console edition", image),
    }
});

const FIELDS: &str = "compare.fields = 'x, y, z, heading, state, vx, vy, vz, camera, animator, guard.awake, guard.heading'";
const BESIDE_THE_GUARD: &str = "put(guard.x, y, guard.z - 1200, 0, 0)";

fn plan(amendment: &str, scenario: &str) -> Plan {
    let mut profile = Profile::parse("profile", &Edition::Console.profile(&*YARD.pack)).unwrap();
    profile.amend(Profile::parse("amendment", amendment).unwrap());
    let mut scenario = Scenario::parse("scenario", scenario).unwrap();
    add_names(&mut scenario, &YARD.level);
    Plan::new(&profile, &scenario).unwrap()
}

fn port(fault: Option<Fault>) -> Faulty {
    Faulty::new(Engine::new(YARD.pack.clone()), fault)
}

fn outcome(plan: &Plan, fault: Option<Fault>) -> Outcome {
    plan.compare_and_plot(&YARD.original, &mut port(fault))
        .unwrap()
}

/// A scenario in the yard. `pad` has `;` for its line ends.
fn scenario(pad: &str, rest: &str) -> String {
    format!(
        "level = 'yard'\npad = '''\n{}'''\n{FIELDS}\n{rest}",
        pad.replace("; ", "\n")
    )
}

#[track_caller]
fn assert_first(outcome: &Outcome, frame: u32, field: &str) {
    let first = outcome
        .divergence
        .as_ref()
        .map(|it| (it.frame, it.differences[0].field.as_str()));
    assert_eq!(first, Some((frame, field)), "{outcome}");
}

#[track_caller]
fn assert_agrees(outcome: &Outcome) {
    assert!(
        outcome.divergence.is_none() && outcome.stop.is_none(),
        "{outcome}"
    );
}

/// Checks that the scenario agrees without the fault, and where it diverges with it.
#[track_caller]
fn assert_seen(fault: Fault, scenario: &str, frame: u32, field: &str) {
    let plan = plan("", scenario);
    assert_agrees(&outcome(&plan, None));
    assert_first(&outcome(&plan, Some(fault)), frame, field);
}

#[test]
fn a_half_turn_to_the_wrong_side_shows_in_the_heading_as_the_turn_begins() {
    assert_seen(
        Fault::HalfTurnSign,
        &scenario("2 none; 8 down", "[camera]"),
        3,
        "heading",
    );
}

#[test]
fn a_turn_before_the_step_shows_in_the_position_on_the_first_frame_of_a_turn() {
    assert_seen(
        Fault::TurnBeforeStep,
        &scenario("5 up; 5 up+left", "[camera]"),
        6,
        "x",
    );
}

#[test]
fn floored_rounding_shows_on_the_first_step_that_is_negative_and_not_whole() {
    // Frame 6 turns, and frame 7 is the first to step along the new heading.
    assert_seen(
        Fault::FlooredStep,
        &scenario("5 up; 5 up+left", "[camera]"),
        7,
        "x",
    );
}

#[test]
fn a_step_on_the_first_frame_shows_on_that_frame() {
    assert_seen(
        Fault::StepAtOnce,
        &scenario("3 none; 5 up", "[camera]"),
        4,
        "z",
    );
}

#[test]
fn a_put_that_leaves_the_old_floor_shows_in_the_height() {
    // Frame 1 asks for the jump, and its clip takes its gap to the floor as it starts, in frame 2.
    let on_the_shelf = "put.position = [20992, -1269, 5632]";
    assert_seen(
        Fault::PutKeepsFloor,
        &scenario("1 cross; 20 none", on_the_shelf),
        2,
        "y",
    );
}

#[test]
fn a_harness_that_leaves_out_the_latency_finds_the_port_a_frame_ahead_at_the_first_press() {
    let scenario = scenario("3 none; 5 up", "");
    assert_agrees(&outcome(&plan("", &scenario), None));
    assert_first(
        &outcome(&plan("frame.latency = 0", &scenario), None),
        4,
        "state",
    );
}

#[test]
fn testing_every_trigger_each_frame_wakes_the_guard_three_frames_early() {
    let scenario = scenario("12 none", &format!("compare.steps = '{BESIDE_THE_GUARD}'"));
    assert_seen(Fault::EveryTrigger, &scenario, 1, "guard.awake");
    let outcome = outcome(&plan("", &scenario), None);
    let woken = outcome
        .column("guard.awake")
        .unwrap()
        .samples
        .iter()
        .find(|it| it.original == 1.into());
    assert_eq!(
        woken.map(|it| it.frame),
        Some(4),
        "the guard is the 20th entry, and five are tested a frame"
    );
}

#[test]
fn after_37_frames_alone_the_waking_guard_diverges_without_the_copy_steps_and_agrees_with_them() {
    let after = |copies: &str| {
        let steps =
            format!("compare.steps = ['idle original 37', '{copies}', '{BESIDE_THE_GUARD}']");
        outcome(
            &plan(
                "",
                &scenario(
                    "40 none",
                    &format!("{steps}\ncompare.sees = 'guard.heading != 0'"),
                ),
            ),
            None,
        )
    };
    assert_eq!(after("").divergence.map(|it| it.frame), Some(1));
    // The cursor has moved on by 37 times 5 entries, which is 5 of the 20, so the guard wakes a frame sooner.
    assert_first(&after("copy animator, random"), 3, "guard.awake");
    assert_agrees(&after("copy animator, random, cursor"));
}

#[test]
fn random_pads_find_four_of_the_faults_and_shrink_them() {
    let plan_of_the_yard = plan("", &scenario("1 none", "[camera]"));
    let mut fuzz = Fuzz::new(40);
    fuzz.frames = Some(30);
    // The least that each needs: a press; a frame to start running and one to turn; a step after that.
    let faults = [
        (Fault::StepAtOnce, 1),
        (Fault::HalfTurnSign, 1),
        (Fault::TurnBeforeStep, 2),
        (Fault::FlooredStep, 2),
    ];
    for (fault, shortest) in faults {
        let new_port = || Ok(Box::new(port(Some(fault))) as _);
        let finding = fuzz
            .run(&YARD.original, &plan_of_the_yard, &new_port, &|| {})
            .unwrap()
            .finding;
        let finding = finding.unwrap_or_else(|| panic!("{fault:?} was not found"));
        assert_eq!(finding.pad.len(), shortest, "{fault:?}: {}", finding.pad);
        let shrunk = plan("", &finding.scenario);
        assert_eq!(
            outcome(&shrunk, Some(fault))
                .divergence
                .map(|it| it.frame as usize),
            Some(shortest)
        );
        assert_agrees(&outcome(&shrunk, None));
    }
}
