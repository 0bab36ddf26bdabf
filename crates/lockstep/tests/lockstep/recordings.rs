use lockstep::{Outcome, Recording, Result};

use crate::ball::*;

const SCENARIO: &str = r#"
pad = "2 left+dt=15"
put.to = 7
compare.fields = "x, y"
compare.steps = ["idle port 1", "expect port.double(2) == 4", "expect port.x == x", "compare x", "play 1 stick=0,0"]
"#;

/// Version 1 of the format, which every later release must still read.
const VERSION_1: &str = include_str!("recording-1.csv");
const VERSION_2: &str = include_str!("../version-2/recording.csv");

fn against(text: &str, amendment: &str, scenario: &str, fault: Fault) -> Result<Outcome> {
    let plan = plan(amendment, scenario);
    plan.compare(
        &Recording::from_csv("run.csv", text, &plan)?,
        &mut Ball::with(fault),
    )
}

fn refusal(text: &str) -> lockstep::Error {
    against(text, "", SCENARIO, Fault::None).unwrap_err()
}

#[test]
fn a_recording_is_written_as_version_2_and_stands_in_for_the_original() {
    assert_eq!(
        original()
            .record(&plan("", SCENARIO))
            .unwrap()
            .to_csv()
            .unwrap(),
        VERSION_2
    );
    for fault in [Fault::None, Fault::SlowLeft] {
        assert_eq!(
            against(VERSION_2, "", SCENARIO, fault).unwrap().to_string(),
            compare(SCENARIO, fault).to_string()
        );
    }
    assert_eq!(
        found(&against(VERSION_1, "", SCENARIO, Fault::SlowLeft).unwrap()),
        Some((3, vec!["x"]))
    );
}

#[test]
fn a_recording_is_stale_once_what_is_asked_of_the_original_changes() {
    [VERSION_1, VERSION_2].into_iter().for_each(goes_stale);
}

#[test]
fn a_recording_depends_on_the_symbols_and_definitions_that_it_uses_and_no_others() {
    let check = |amendment: &str| against(VERSION_2, amendment, SCENARIO, Fault::None);
    for used in [
        format!("symbols.ball = {}", label("ball") + 4),
        format!("symbols.update = {}", label("draw")),
        "define.ball = 0x80100000".to_owned(),
        "procedures.'put(to)' = 'port.put(to)'".to_owned(),
        "hooks.new.at = 'draw'".to_owned(),
    ] {
        assert_says(check(&used).unwrap_err(), &["stale: the profile"]);
    }
    for unused in [
        "symbols.port2 = 0x80100000",
        "fields.new = 's32[ball + 16]'",
        "fields.vy = 0",
        "groups.default = 'x'",
        "define.N = 1\nvariables.n = 0\nprocedures.'new()' = 'x = N'\ntables.new.do = 'new()'",
    ] {
        assert_eq!(found(&check(unused).unwrap()), None, "{unused}");
    }
}

#[test]
fn a_recording_is_checked_against_an_original_that_is_given() {
    let plan = plan("", SCENARIO);
    let other = original_from(&SOURCE.replace("t1, t1, -3", "t1, t1, -5"));
    for text in [VERSION_1, VERSION_2] {
        let recording = Recording::from_csv("run.csv", text, &plan).unwrap();
        recording.check_against(&plan, &original()).unwrap();
        assert_says(
            recording.check_against(&plan, &other).unwrap_err(),
            &["stale", "at frame 3"],
        );
    }
}

#[test]
fn a_recording_of_version_1_outlives_a_change_to_a_built_in_profile_and_says_so() {
    let symbols =
        "[symbols]\nkernel = 0\nbegin = 0\nupdate = 0\nmain_loop = 0\nsample = 0\nball = 0";
    let profile =
        lockstep::Profile::built_in(&format!("{}{symbols}", PROFILE.replace("symbols =", "#")));
    let scenario = lockstep::Scenario::parse("run.toml", SCENARIO).unwrap();
    let plan = lockstep::Plan::new(&profile.unwrap(), &scenario).unwrap();
    let recording = Recording::from_csv("run.csv", VERSION_1, &plan).unwrap();
    let outcome = plan.compare(&recording, &mut Ball::default()).unwrap();
    assert!(outcome.verdict().passes() && outcome.notes[0].contains("of version 1"));
    assert_says(
        Recording::from_csv("run.csv", VERSION_2, &plan).unwrap_err(),
        &["stale"],
    );
}

fn goes_stale(text: &str) {
    let error =
        |amendment, scenario: &str| against(text, amendment, scenario, Fault::None).unwrap_err();
    for (old, new) in [
        ("2 left", "3 left"),
        ("to = 7", "to = 8"),
        ("x, y", "x"),
        ("port 1", "port 2"),
        ("pad", "start = 1\npad"),
    ] {
        assert_says(
            error("", &SCENARIO.replace(old, new)),
            &["run.csv:2", "stale: the scenario"],
        );
    }
    assert_says(
        error("fields.y = 's16[ball + 4]'", SCENARIO),
        &["stale: the profile"],
    );

    let reworded = format!("# A comment.\n{SCENARIO}compare.tolerance.x = 1");
    assert_eq!(
        found(&against(text, "note = 'New'", &reworded, Fault::SlowLeft).unwrap()),
        None
    );
}

#[test]
fn a_recording_that_lacks_any_row_or_its_end_is_refused() {
    let rows: Vec<&str> = VERSION_1.lines().collect();
    for lost in 0..rows.len() {
        assert_says(refusal(&rows[..lost].join("\n")), &["run.csv"]);
        assert_says(
            refusal(&[&rows[..lost], &rows[lost + 1..]].concat().join("\n")),
            &["run.csv"],
        );
    }
    assert_says(
        refusal(&rows[..rows.len() - 2].join("\n")),
        &["cut short after frame 2"],
    );
    assert_says(refusal(&VERSION_1.repeat(2)), &["more after"]);
}

#[test]
fn a_missing_field_or_another_version_is_refused() {
    assert_says(
        refusal(&VERSION_1.replacen(",y\n", "\n", 1)),
        &["no column for `y`"],
    );
    assert_says(
        refusal(&VERSION_1.replace(",4,0", ",4,")),
        &["`y` should be a whole number"],
    );
    assert_says(
        refusal(&VERSION_1.replace("recording 1", "recording 3")),
        &["of version 3"],
    );
}

#[test]
fn a_recording_that_has_been_through_a_spreadsheet_means_the_same() {
    let quoted = |row: &str| format!("\"{}\"\r\n;;;\r\n", row.replace(',', "\";\""));
    let text = format!(
        "\u{feff}My run;;;\r\n{}",
        VERSION_1.lines().map(quoted).collect::<String>()
    );
    assert_eq!(
        against(&text, "", SCENARIO, Fault::None)
            .unwrap()
            .headline(),
        "3 frames, 2 fields, 2 checks, exact; 1 never changed (y)"
    );
}

#[test]
fn a_run_that_failed_is_not_written() {
    let recording = original()
        .record(&plan("", "pad = '1 none'\ncompare.sees = 'y > 0'"))
        .unwrap();
    assert_says(recording.to_csv().unwrap_err(), &["held on 0"]);
}

#[test]
fn a_spreadsheets_point_is_passed_over_unless_it_could_hide_digits() {
    let with = |cell: &str| VERSION_1.replace(",4,0", &format!(",{cell},0"));
    let read = |cell| against(&with(cell), "", SCENARIO, Fault::None).map(|it| it.headline());
    assert_eq!(read("4.0").unwrap(), read("4").unwrap());
    assert_says(read("4.000").unwrap_err(), &["whole number", "`4.000`"]);
    assert_says(read("4.2E+09").unwrap_err(), &["may have rounded"]);
}
