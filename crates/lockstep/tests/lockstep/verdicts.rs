//! What must not pass, and what a pass must say.

use lockstep::{Plan, Replica, Scenario, Verdict};
use lockstep_port::{Error, Frame, Parameter, Port, Value};

use crate::ball::*;

#[test]
fn a_pass_names_the_fields_that_never_changed() {
    assert_eq!(
        compare("pad = '3 right'", Fault::None).headline(),
        "3 frames, 4 fields, exact; 2 never changed (y, vy)"
    );
}

#[test]
fn a_stop_is_an_error_unless_the_scenario_allows_that_one() {
    let stopping = "frame.after = '''if frame == 20\nstop \"ran late\"\nend'''";
    let allowing = |reason| {
        try_compare(
            stopping,
            &format!("{ROLL}may_stop = '{reason}'"),
            Fault::SlowLeft,
        )
    };
    assert_says(
        allowing("ran out").unwrap_err(),
        &[
            "after frame 20",
            "stopped the run early: ran late",
            "may_stop",
        ],
    );
    assert_eq!(
        allowing("ran late").unwrap().headline(),
        "20 frames, 4 fields, exact, stopped after frame 20: ran late; 0 never changed"
    );
    let plan = plan(stopping, ROLL);
    assert_says(
        original()
            .write_recording(&plan, &mut Vec::new())
            .unwrap_err(),
        &["ran late"],
    );
    assert_says(
        try_trace(&original(), &plan, "x").1.unwrap_err(),
        &["ran late"],
    );
}

/// A port that rolls left too slowly, and is lost after some frames.
struct Dying(Ball, u32);

impl Port for Dying {
    fn reset(&mut self, parameters: &[Parameter]) -> lockstep_port::Result<()> {
        self.0.reset(parameters)
    }

    fn step(&mut self, frame: Frame) -> lockstep_port::Result<()> {
        self.1 = self
            .1
            .checked_sub(1)
            .ok_or(Error::Refused("it died".into()))?;
        self.0.step(frame)
    }

    fn get(&mut self, fields: &[String]) -> lockstep_port::Result<Vec<Value>> {
        self.0.get(fields)
    }

    fn set(&mut self, values: &[(String, Value)]) -> lockstep_port::Result<()> {
        self.0.set(values)
    }
}

#[test]
fn a_known_failure_forgives_its_own_divergence_and_nothing_else() {
    let scenario = |known: &str, rest: &str| {
        format!("pad = '3 left | 9 right'\n[compare]\nknown_failure = {known}\n{rest}")
    };
    let in_x = "{ reason = 'slow', frame = 1, field = 'x' }";
    for known in [in_x, "'slow'"] {
        let outcome = |rest| try_compare("", &scenario(known, rest), Fault::SlowLeft);
        assert_eq!(
            outcome("after = 'expect port.x == x'").unwrap().verdict(),
            Verdict::KnownFailure
        );
        assert_says(outcome("sees = 'y > 0'").unwrap_err(), &["held on 0"]);
        assert_says(
            outcome("after = 'expect x == 0'").unwrap_err(),
            &["does not hold"],
        );
        let checked = outcome("after = 'expect port.y == 1'").unwrap();
        assert_eq!(
            (checked.verdict(), found(&checked)),
            (Verdict::Diverges, Some((12, vec!["y"])))
        );
        let port = &mut Dying(Ball::with(Fault::SlowLeft), 5);
        assert_says(
            plan("", &scenario(known, ""))
                .compare(&original(), port)
                .unwrap_err(),
            &["frame 6", "it died"],
        );
    }
    let second_fault = "after = ['port.ticks = 0', 'play 1 none']";
    let outcome = compare(&scenario(in_x, second_fault), Fault::SlowLeft);
    assert_eq!(
        outcome.headline(),
        "at frame 13 in ticks, but the known failure is at frame 1 in x"
    );
    let in_both = "{ reason = 'slow', field = 'x, ticks' }";
    assert_eq!(
        compare(&scenario(in_both, second_fault), Fault::SlowLeft).verdict(),
        Verdict::KnownFailure
    );
}

#[test]
fn an_original_that_has_exited_agrees_with_nothing() {
    let profile = lockstep::Profile::parse(
        "p",
        "version = 1\nframe.blanks = 1\nfields.x = 's32[0x80100000]'",
    )
    .unwrap();
    let plan = Plan::new(&profile, &Scenario::parse("run", "pad = '9 none'").unwrap()).unwrap();
    let (dead, alive) = (
        original_from("li a0, 3; li t2, 0xa0; jr t2; li t1, 6"),
        original(),
    );
    for (first, second) in [(&dead, &alive), (&alive, &dead)] {
        let error = plan
            .compare(first, &mut Replica::new(second, &plan).unwrap())
            .unwrap_err();
        assert_says(error, &["has exited, with status 3"]);
    }
}

#[test]
fn fields_that_are_named_and_never_compared_are_an_error() {
    let error = |scenario| try_compare("", scenario, Fault::None).unwrap_err();
    assert_says(
        error("compare = { fields = 'y', steps = 'expect port.x == x' }"),
        &["has no pad"],
    );
    assert_says(
        error("pad = '1 none'\ncompare = { fields = 'x', after = 'compare y' }"),
        &["`y` was to be compared"],
    );
}

#[test]
fn the_pad_that_is_printed_diverges_the_same_in_the_place_of_the_scenarios() {
    let unlatched = profile_from(&PROFILE.replace("latch =", "# ")).unwrap();
    for steps in ["", "play 2 right"] {
        let outcome = |pad: &str| {
            let text = format!("pad = '{pad}'\ncompare.steps = '{steps}'");
            let plan = Plan::new(&unlatched, &Scenario::parse("run", &text).unwrap()).unwrap();
            plan.compare(&original(), &mut Ball::with(Fault::SlowLeft))
                .unwrap()
                .to_string()
        };
        let first = outcome("1 none | 9 left");
        let (_, printed) = first.trim_end().rsplit_once("pad: ").unwrap();
        assert_eq!(printed, "1 none | 2 left");
        assert_eq!(outcome(printed), first);
        assert!(first.contains("input (1 frame after the pad)"), "{first}");
    }
}
