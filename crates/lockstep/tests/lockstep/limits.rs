//! Input that would take far more time or memory than its size suggests.

use std::io::{Cursor, Write};
use std::num::NonZeroUsize;

use lockstep::{Movie, Recording, limits};

use crate::ball::{Fault, assert_says, plan, try_compare, try_plan};

#[test]
fn bulky_toml_and_scripts_are_refused_before_they_are_parsed() {
    let refusal = |amendment: &str, scenario: &str| try_plan(amendment, scenario).unwrap_err();
    assert_says(
        refusal(
            "",
            &format!("{}a = 1{}", "a.a.a = {".repeat(12), "}".repeat(12)),
        ),
        &["run.toml:1", "32 deep"],
    );
    let script = "1\n".repeat(limits::SCRIPT_BYTES / 2);
    assert_says(
        refusal(&format!("boot.do = '''{script}'''"), ""),
        &["amendment.toml:1", "2 MiB of script"],
    );
    assert_says(
        refusal("", &format!("compare.steps = '''{script}'''")),
        &["run.toml:1", "2 MiB of script"],
    );
    let keys: String = (0..=limits::KEYS).map(|n| format!("k{n} = 0\n")).collect();
    for heading in [
        "[parameters]",
        "[tables]",
        "[tables.t]\ndo = ''\n[tables.t.keys]",
    ] {
        assert_says(
            refusal(&format!("{heading}\n{keys}"), ""),
            &["keep to 1000"],
        );
    }
}

#[test]
fn a_pad_past_a_limit_is_refused_before_any_of_it_is_played() {
    assert_says(
        try_plan("", "pad = '1000001 none'").unwrap_err(),
        &["longer than 1000000 frames"],
    );
    let wide: String = (0..96).map(|n| format!("fields.f{n} = 1\n")).collect();
    for scenario in [
        "pad = '200001 none'",
        "compare.steps = ['compare', 'play 200001 none']",
    ] {
        assert_says(
            try_compare(&wide, scenario, Fault::None).unwrap_err(),
            &["before frame 1", "20000000 values"],
        );
    }
    let idling = "compare.steps = ['idle port 600000', 'idle original 600000']";
    assert_says(
        try_compare("", idling, Fault::None).unwrap_err(),
        &["longer than 1000000 frames"],
    );
}

#[test]
fn a_long_run_keeps_only_so_many_samples_and_the_first_that_differs() {
    let plan = plan("", "pad = '2501 right | 600 left'");
    let outcome = plan
        .compare_and_plot(
            &crate::ball::original(),
            &mut crate::ball::Ball::with(Fault::SlowLeft),
        )
        .unwrap();
    let x = outcome.column("x").unwrap();
    assert!(outcome.frames == 3101 && x.samples.len() <= 1025 && x.at(2502).is_some());
}

#[test]
fn a_range_does_not_multiply_a_long_name() {
    let scenario = format!(
        "pad = '1 up'\ncompare.fields = '{}{{0..9999}}'",
        "a".repeat(200)
    );
    assert_says(
        try_compare("fields.'a{i}' = 0", &scenario, Fault::None).unwrap_err(),
        &["run.toml:2", "over 200 bytes"],
    );
}

#[test]
fn a_recording_has_neither_endless_lines_nor_endless_columns() {
    let refusal = |commas| {
        let text = format!("title\nframe,step{}", ",".repeat(commas));
        Recording::from_csv("run.csv", &text, &plan("", "")).unwrap_err()
    };
    assert_says(
        refusal(limits::LINE_BYTES),
        &["run.csv:2", "longer than 16 MiB"],
    );
    assert_says(refusal(250_001), &["run.csv:2", "more than 250002 columns"]);
}

/// A movie whose archive gives `claimed` as the size of its log.
fn movie(log: &str, claimed: usize) -> lockstep::Result<Movie> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in [("Header.txt", ""), ("Input Log.txt", log)] {
        let options = zip::write::SimpleFileOptions::default();
        zip.start_file(name, options).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let mut bytes = zip.finish().unwrap().into_inner();
    let record = bytes
        .windows(4)
        .rposition(|it| it == b"PK\x01\x02")
        .unwrap();
    bytes[record + 24..][..4].copy_from_slice(&(claimed as u32).to_le_bytes());
    Movie::read("run.bk2", Cursor::new(bytes))
}

#[test]
fn a_movie_is_unpacked_no_further_than_it_says_and_warns_only_so_often() {
    let log = (0..2000)
        .map(|key| format!("LogKey:P1 Up|K{key}|\n|.r|\n"))
        .collect::<String>();
    assert_eq!(
        movie(&log, log.len())
            .unwrap()
            .losses(0, NonZeroUsize::MIN)
            .len(),
        1000
    );
    assert_says(movie(&log, 100).unwrap_err(), &["cannot read `Input Log`"]);
    assert_says(
        movie(&log, limits::LOG_BYTES + 1).unwrap_err(),
        &["larger than 256 MiB"],
    );
}
