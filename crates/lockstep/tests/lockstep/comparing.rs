use lockstep::{Plan, Replica, Scenario, Verdict};

use crate::ball::*;

fn with(compare: &str) -> String {
    format!("{ROLL}{compare}")
}

fn values(outcome: &lockstep::Outcome, field: &str) -> Vec<i64> {
    let samples = &outcome.column(field).unwrap().samples;
    samples
        .iter()
        .map(|sample| sample.original.0.unwrap())
        .collect()
}

#[test]
fn a_true_port_agrees_on_every_frame() {
    let outcome = compare(ROLL, Fault::None);
    assert_eq!(
        outcome.to_string(),
        "agrees    run.toml: 36 frames, 4 fields, exact; 0 never changed\n"
    );
    assert_eq!(values(&outcome, "x").last(), Some(&(40 + 3 * 31 - 3 * 5)));
}

#[test]
fn a_divergence_is_shown_with_both_values_the_frames_before_and_the_pad() {
    let expected = "\
diverges  run.toml: at frame 32 in x

    field  original  port  difference
    x           130   131          +1

    frame  input    x  port's
       27  right  121     121
       28  right  124     124
       29  right  127     127
       30  right  130     130
       31  right  133     133
       32  left   130     131

    pad: 10 right | 1 right+cross | 20 right | 1 left
";
    assert_eq!(compare(ROLL, Fault::SlowLeft).to_string(), expected);
}

#[test]
fn with_a_latch_frame_n_acts_on_the_pads_frame_n() {
    assert_eq!(
        values(&compare("pad = '''\n2 right\n1 left'''", Fault::None), "x"),
        [103, 106, 103]
    );
}

#[test]
fn without_a_latch_or_after_a_step_the_port_gets_the_pad_a_frame_late() {
    let scenario = Scenario::parse("run", "pad = '3 right'").unwrap();
    let plan = Plan::new(
        &profile_from(&PROFILE.replace("latch =", "# ")).unwrap(),
        &scenario,
    )
    .unwrap();
    let outcome = plan
        .compare_and_plot(&original(), &mut Ball::default())
        .unwrap();
    assert_eq!(
        (found(&outcome), values(&outcome, "x")),
        (None, vec![100, 103, 106])
    );

    let outcome = compare(
        "pad = '3 right'\ncompare.steps = 'play 1 left'",
        Fault::None,
    );
    assert_eq!(
        (found(&outcome), values(&outcome, "x")),
        (None, vec![97, 100, 103])
    );
}

#[test]
fn a_profile_that_denies_the_latency_diverges_on_the_first_press() {
    let outcome = try_compare(
        "frame.latency = 0",
        "pad = '''\n4 none\n2 right'''",
        Fault::None,
    )
    .unwrap();
    assert_eq!(found(&outcome), Some((5, vec!["x"])));
}

#[test]
fn an_original_idled_alone_diverges_until_its_state_is_copied() {
    let scenario = |steps| format!("pad = '3 none'\ncompare.steps = {steps}");
    assert_eq!(
        found(&compare(&scenario("'idle original 37'"), Fault::None)),
        Some((1, vec!["ticks"]))
    );
    for steps in [
        "['idle original 37', 'copy ticks']",
        "['idle original 37', 'idle port 37']",
    ] {
        assert_eq!(found(&compare(&scenario(steps), Fault::None)), None);
    }
}

#[test]
fn a_table_runs_the_profiles_script_which_calls_the_guest() {
    let outcome = compare("pad = '1 right'\n[put]\nto = -500", Fault::None);
    assert_eq!((found(&outcome), values(&outcome, "x")), (None, vec![-497]));
}

#[test]
fn dt_can_be_pinned_or_read() {
    let ticks = |outcome: &lockstep::Outcome| {
        values(outcome, "ticks")
            .windows(2)
            .map(|two| two[1] - two[0])
            .collect::<Vec<_>>()
    };
    let pinned = compare("pad = '''\n1 none\n1 dt=25\n1 none'''", Fault::None);
    assert_eq!((found(&pinned), ticks(&pinned)), (None, vec![25, 10]));

    let own_pace =
        "variables.was = 0\nhooks.pin_dt = { at = 'update', do = '$a1 = 5 + 5 * frame' }\n";
    let reading = "frame.before = 'was = ticks'\nframe.after = 'dt = ticks - was'";
    let read = try_compare(
        &format!("{own_pace}{reading}"),
        "pad = '3 none'",
        Fault::None,
    )
    .unwrap();
    assert_eq!((found(&read), ticks(&read)), (None, vec![10, 15]));
    let unread = try_compare(own_pace, "pad = '3 none'", Fault::None).unwrap();
    assert_eq!(found(&unread), Some((1, vec!["ticks"])));
}

#[test]
fn input_that_the_original_cannot_be_given_is_an_error() {
    let error = try_compare(
        "hooks.pin_dt = { at = 'update' }",
        "pad = '1 dt=20'",
        Fault::None,
    )
    .unwrap_err();
    assert_says(error, &["dt=20", "cannot set a frame's length"]);
    assert_says(
        try_compare("", "pad = '1 stick=5,5'", Fault::None).unwrap_err(),
        &["controller = \"analog\""],
    );
}

#[test]
fn a_tolerance_forgives_only_so_much_and_is_shown() {
    assert_eq!(
        found(&compare(&with("tolerance.x = 4"), Fault::SlowLeft)),
        Some((36, vec!["x"]))
    );
    let outcome = compare(&with("tolerance.x = 5"), Fault::SlowLeft);
    let expected = "agrees    run.toml: 36 frames, 4 fields; 0 never changed\n    tolerance of x: ±5; largest difference forgiven 5\n";
    assert_eq!(outcome.to_string(), expected);
}

#[test]
fn an_angles_tolerance_goes_the_short_way_round() {
    let scenario = "start = 0\npad = '1 none'\n[compare]\nsteps = 'port.x = 4095'\ntolerance.x = 1";
    let wrapping = "fields.x = { value = 's32[ball]', wraps = 4096 }";
    assert_eq!(
        found(&try_compare(wrapping, scenario, Fault::None).unwrap()),
        None
    );
    assert!(found(&compare(scenario, Fault::None)).is_some());
    let out_of_range = scenario.replace("4095", "4096");
    assert!(found(&try_compare(wrapping, &out_of_range, Fault::None).unwrap()).is_some());
}

#[test]
fn a_field_may_be_allowed_to_show_late_or_be_compared_for_one_value() {
    let lagging = "variables.was = 0\nframe.before = 'was = s32[ball]'\nfields.x = 'was'";
    let scenario = "pad = '''\n1 none\n5 right'''";
    assert_eq!(
        found(&try_compare(lagging, scenario, Fault::None).unwrap()),
        Some((2, vec!["x"]))
    );
    let forgiving = format!("{scenario}\ncompare.tolerance.x.late = 1");
    assert_eq!(
        found(&try_compare(lagging, &forgiving, Fault::None).unwrap()),
        None
    );

    assert_eq!(
        found(&compare(&with("tolerance.x.only = 124"), Fault::SlowLeft)),
        Some((34, vec!["x"]))
    );
}

#[test]
fn a_known_failure_must_fail_and_where_it_says() {
    let verdict =
        |known, fault| compare(&with(&format!("known_failure = {known}")), fault).verdict();
    assert_eq!(verdict("'slow'", Fault::SlowLeft), Verdict::KnownFailure);
    assert_eq!(
        verdict(
            "{ reason = 'slow', frame = 32, field = 'x' }",
            Fault::SlowLeft
        ),
        Verdict::KnownFailure
    );
    assert_eq!(
        verdict("{ reason = 'slow', frame = 33 }", Fault::SlowLeft),
        Verdict::Diverges
    );
    assert_eq!(
        verdict("{ reason = 'slow', field = 'y' }", Fault::SlowLeft),
        Verdict::Diverges
    );
    assert_eq!(verdict("'slow'", Fault::None), Verdict::Mended);
    assert!(Verdict::KnownFailure.passes() && !Verdict::Mended.passes());
}

#[test]
fn steps_start_and_stop_comparing_fields() {
    let steps =
        "['play 2 left', 'compare y', 'play 2 none', 'compare x', 'ignore x', 'play 1 none']";
    let outcome = compare(
        &format!("pad = '2 none'\ncompare.steps = {steps}"),
        Fault::SlowLeft,
    );
    assert_eq!(
        (found(&outcome), outcome.frames, outcome.compared_frames),
        (None, 7, 5)
    );
    let outcome = compare(
        &format!("pad = '2 none'\ncompare.fields = 'x'\ncompare.steps = {steps}"),
        Fault::SlowLeft,
    );
    assert_eq!(found(&outcome), Some((6, vec!["x"])));
}

#[test]
fn groups_ranges_and_words_name_patterned_fields() {
    let profile = "fields.'word{i}' = 's32[ball + 4 * i]'\ngroups.'upto{n}' = 'word{0..n}'";
    let outcome = try_compare(
        profile,
        &with("steps = 'let k = 3'\nfields = 'upto1, word{k}, word0'"),
        Fault::SlowLeft,
    )
    .unwrap();
    let names: Vec<&str> = outcome
        .columns
        .iter()
        .map(|column| column.name.as_str())
        .collect();
    assert_eq!(
        (names, found(&outcome)),
        (vec!["word0", "word1", "word3"], Some((32, vec!["word0"])))
    );

    let plan = plan(
        "fields.'{part}.now' = 's32[ball + part]'",
        "pad = '1 cross'\ncompare.names.part.front-wheel = 8",
    );
    assert_eq!(
        trace(&plan, "front-wheel.now, `front-wheel.now` + 1"),
        ["front-wheel.now,`front-wheel.now` + 1", "7,8"]
    );
}

#[test]
fn the_ports_answers_can_be_checked_between_frames() {
    let steps = |answer| {
        format!(
            "compare.steps = ['play 2 none', 'expect port.x == x', 'expect port.double(21) == {answer}']"
        )
    };
    assert_eq!(
        compare(&steps(42), Fault::None).headline(),
        "2 checks, exact"
    );
    assert_eq!(
        compare(&steps(43), Fault::None).headline(),
        "after frame 2 in double(21)"
    );
}

#[test]
fn a_comparison_of_nothing_is_an_error() {
    let error = |amendment, scenario| try_compare(amendment, scenario, Fault::None).unwrap_err();
    assert_says(error("", "start = 1"), &["no frame was compared"]);
    assert_says(
        error("", "pad = '5 none'\ncompare.fields = []"),
        &["no frame was compared"],
    );
    assert_says(
        error(
            "frame.after = 'stop \"at once\"'",
            "pad = '5 none'\ncompare.may_stop = 'at once'",
        ),
        &["no frame was compared", "at once"],
    );
    assert_says(
        error("fields.ghost = 'none'", "pad = '5 none'"),
        &["`ghost` was `none` on both sides"],
    );
    assert_says(
        error("fields.spin = 1", "pad = '5 none'"),
        &["frame 1", "no field `spin`"],
    );
    assert_says(
        error("", "pad = '5 none'\ncompare.sees = 'y > 0'"),
        &["run.toml:2", "held on 0 compared frames"],
    );
}

#[test]
fn a_divergence_is_reported_before_a_later_failure_of_the_original() {
    let scenario = with("after = 'expect x == 0, \"should be home\"'");
    assert_eq!(
        found(&compare(&scenario, Fault::SlowLeft)),
        Some((32, vec!["x"]))
    );
    assert_says(
        try_compare("", &scenario, Fault::None).unwrap_err(),
        &["should be home", "118 and 0"],
    );
}

#[test]
fn a_second_original_can_be_the_port() {
    let plan = plan("frame.latency = 0", &with("steps = 'put(7)'"));
    let recording = original().record(&plan).unwrap();
    let outcome = |source: &str| {
        let second = original_from(source);
        plan.compare(&recording, &mut Replica::new(&second, &plan).unwrap())
            .unwrap()
    };
    assert_eq!(found(&outcome(SOURCE)), None);
    assert_eq!(
        found(&outcome(&SOURCE.replace("li t3, 8", "li t3, 9"))),
        Some((12, vec!["y", "vy"]))
    );
}
