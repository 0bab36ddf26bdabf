//! Lockstep's profiles, scenarios and scripts: checked, run on the example game, recorded and reported.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use lockstep::Recording;
use playpen_fuzz::{ball, if_accepted, seeds, shown, text};

playpen_fuzz::text_mutator!();

/// Parts the profile from the scenario.
const BORDER: char = '\0';

fn seed() {
    let (profile, roll) = (ball::example("ball.toml"), ball::example("roll.toml"));
    let tour = include_str!("tour.toml");
    let mut samples = vec![
        format!("{profile}{BORDER}{roll}"),
        format!("{BORDER}{tour}"),
    ];
    for example in seeds::examples("docs/lockstep-profiles.md") {
        samples.push(format!("{example}{BORDER}{roll}"));
    }
    text::sow("profile", &samples, &["docs/lockstep-profiles.md"]);
}

/// With no profile, the example's is used.
fn run(text: &str) -> Option<()> {
    let plan = match text.split_once(BORDER)? {
        ("", scenario) => ball::plan(&ball::example("ball.toml"), scenario)?,
        (profile, scenario) => ball::plan(profile, scenario)?,
    };
    let recording = shown(ball::original().record(&plan))?;
    ball::compare(&plan, &recording);
    let csv = shown(recording.to_csv())?;
    let again = Recording::from_csv("run.csv", &csv, &plan).unwrap();
    assert_eq!(again.to_csv().unwrap(), csv);
    Some(())
}

fuzz_target!(init: seed(), |text: &str| -> Corpus { if_accepted(run(text)) });
