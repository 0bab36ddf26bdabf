//! Scenarios: read, written and read back, built, played and traced.

#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};
use playpen_content::{Columns, Detail, Run, Scenario};
use playpen_fuzz::{GAME, if_accepted, seeds, shown, text};

playpen_fuzz::text_mutator!();

fn seed() {
    let samples = [
        seeds::texts("/measured/", "scenario.toml"),
        seeds::texts("playpen-compare/console/suite/", ".toml"),
        seeds::texts("/version-1/", "1/scenario.toml"),
        seeds::texts("playpen-content/tests/fixtures/", "menagerie.toml"),
        seeds::examples("docs/formats.md"),
    ];
    let pages = ["docs/formats.md", "docs/making-levels.md", "docs/rules.md"];
    text::sow("scenario", &samples.concat(), &pages);
}

fn run(text: &str) -> Option<()> {
    let scenario = shown(Scenario::parse("run.toml", text))?;
    let again = Scenario::parse("again.toml", &scenario.to_string()).unwrap();
    assert_eq!((&again.pad, again.put), (&scenario.pad, scenario.put));
    let mut run = shown(Run::start(GAME.clone(), &scenario, Detail::Rules))?;
    for frame in scenario.pad.frames().take(200) {
        shown(run.step(frame))?;
    }
    Columns::usual(&scenario, &run).read(&run).for_each(drop);
    Some(())
}

fuzz_target!(init: seed(), |text: &str| -> Corpus { if_accepted(run(text)) });
