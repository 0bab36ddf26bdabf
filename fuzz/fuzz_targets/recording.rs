//! Recorded traces of an original: read, compared with and reported.

#![no_main]

use libfuzzer_sys::fuzz_target;
use lockstep::{Plan, Recording};
use playpen_fuzz::{ball, shown, text};

playpen_fuzz::text_mutator!();

thread_local! {
    static PLAN: Plan = ball::plan(&ball::example("ball.toml"), include_str!("tour.toml")).unwrap();
}

fn seed() {
    let csv = PLAN
        .with(|plan| ball::original().record(plan)?.to_csv())
        .unwrap();
    let samples = [csv.replace(',', ";").replace('\n', "\r\n"), csv];
    text::sow("recording", &samples, &["docs/lockstep.md"]);
}

fuzz_target!(init: seed(), |text: &str| {
    PLAN.with(|plan| {
        let recording = shown(Recording::from_csv("run.csv", text, plan))?;
        shown(recording.to_csv());
        ball::compare(plan, &recording)
    });
});
