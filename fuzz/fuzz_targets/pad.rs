//! Pad scripts. One that is accepted is written and read back the same.

#![no_main]

use libfuzzer_sys::fuzz_target;
use miette::Report;
use playpen_fuzz::{seeds, shown, text};
use psx_pad::{Frame, Script};

playpen_fuzz::text_mutator!();

fn seed() {
    let scenarios = seeds::texts("/suite/", ".toml");
    let pad = |it: &String| Some(it.split("\"\"\"").nth(1)?.to_owned());
    let mut pads: Vec<String> = scenarios.iter().filter_map(pad).collect();
    pads.extend(seeds::examples("docs/formats.md"));
    text::sow("pad", &pads, &["docs/formats.md"]);
}

fuzz_target!(init: seed(), |text: &str| {
    shown(text.parse::<Frame>());
    match text.parse::<Script>() {
        Ok(script) => assert_eq!(script.to_string().parse().ok(), Some(script)),
        Err(error) => _ = format!("{:?}", Report::new(error)),
    }
});
