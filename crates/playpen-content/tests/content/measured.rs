//! Runs every case in `tests/measured`.

use std::path::Path;

use playpen_content::{Result, Scenario};
use psx_files::toml::{Table, Value};

use crate::play::column;

fn frames(keys: &mut Table<'_>, scenario: &Scenario) -> Result<Vec<usize>> {
    if let Some(frames) = keys.get("on")? {
        return Ok(frames);
    }
    let from = match keys.value("from") {
        Some(anchor) if anchor.is_table() => {
            let entry = &anchor.entries()?[0];
            let wanted: i32 = entry.value.read()?;
            let trace = column(scenario, entry.key.read()?);
            let found = trace.iter().position(|value| *value == wanted);
            1 + found.ok_or_else(|| anchor.error("this never happens", format!("{trace:?}")))?
        }
        Some(frame) => frame.read()?,
        None => 1,
    };
    Ok((from + keys.or("skip", 0)?..=keys.or("to", scenario.pad.len())?).collect())
}

fn check(keys: &mut Table<'_>, scenario: &Scenario) -> Result<()> {
    let trace = column(scenario, keys.require("field")?);
    let (frames, tolerance) = (frames(keys, scenario)?, keys.or("tolerance", 0)?);
    let values: Vec<i32> = frames.iter().map(|frame| trace[frame - 1]).collect();
    let count = |value: i32| vec![values.iter().filter(|it| **it == value).count() as i32];
    let (found, wanted): (Vec<i32>, Vec<i32>) = if let Some(wanted) = keys.get("values")? {
        (values, wanted)
    } else if let Some(wanted) = keys.get("changes")? {
        (
            frames
                .iter()
                .map(|frame| trace[frame - 1] - trace[frame - 2])
                .collect(),
            wanted,
        )
    } else if let Some(wanted) = keys.get("always")? {
        (values, vec![wanted; frames.len()])
    } else if let Some(unwanted) = keys.get("differs")? {
        (count(unwanted), vec![0])
    } else {
        (count(keys.require("is")?), vec![keys.require("frames")?])
    };
    let close = found
        .iter()
        .zip(&wanted)
        .all(|(a, b)| (a - b).abs() <= tolerance);
    if close && !frames.is_empty() && found.len() >= wanted.len() {
        return Ok(());
    }
    Err(keys.error(
        format!("found {found:?}"),
        format!("the whole trace is {trace:?}"),
    ))
}

#[test]
fn the_engine_gives_the_numbers_recorded_from_the_original() -> Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/measured");
    let cases = root.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let (mut checked, mut failures) = (0, Vec::new());
    for case in cases.filter(|path| path.is_dir()) {
        let scenario = Scenario::open(&case.join("scenario.toml"))?;
        Value::open(&case.join("expected.toml"))?.table(|keys| {
            keys.require::<&Value>("standing")?
                .choose("standing", &[("measured", ()), ("fitted", ())])?;
            for expect in keys.require::<&[Value]>("expect")? {
                let failure = expect.table(|keys| check(keys, &scenario)).err();
                failures.extend(failure.map(|it| format!("{it}; {}", it.remedy())));
                checked += 1;
            }
            Ok(())
        })?;
    }
    assert!(checked > 0, "no cases were found");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}
