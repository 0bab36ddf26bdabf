//! Runs each folder here as a test. `README.md` describes them.

use std::path::Path;
use std::sync::Arc;

use libtest_mimic::{Arguments, Failed, Trial};
use playpen_content::{Columns, Detail, Pack, Result, Run, Scenario};
use psx_files::toml::{Table, Value};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/measured");
    let folders = root.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut trials = Vec::new();
    for folder in folders.filter(|path| path.is_dir()) {
        let name = folder.file_name().unwrap().display().to_string();
        trials.push(Trial::test(name, move || {
            run_case(&folder).map_err(|error| Failed::from(format!("{error}; {}", error.remedy())))
        }));
    }
    assert!(!trials.is_empty(), "no cases were found");
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn run_case(folder: &Path) -> Result<()> {
    let scenario = Scenario::open(&folder.join("scenario.toml"))?;
    Value::open(&folder.join("expected.toml"))?.table(|keys| {
        let standing: &Value = keys.require("standing")?;
        standing.choose("standing", &[("measured", ()), ("fitted", ())])?;
        let expected: &[Value] = keys.require("expect")?;
        assert!(!expected.is_empty());
        expected
            .iter()
            .try_for_each(|expect| expect.table(|keys| check(keys, &scenario)))
    })
}

/// One field of a scenario's trace.
fn column(scenario: &Scenario, field: &str) -> Result<Vec<i64>> {
    let mut run = Run::start(Arc::new(Pack::built_in()?), scenario, Detail::Rules)?;
    let mut columns = Columns::chosen(&[field.into()], &run)?;
    let mut values = Vec::new();
    for frame in scenario.pad.frames() {
        run.step(frame)?;
        values.extend(columns.read(&run).flatten());
    }
    Ok(values)
}

fn frames(keys: &mut Table<'_>, scenario: &Scenario) -> Result<Vec<usize>> {
    if let Some(frames) = keys.get("on")? {
        return Ok(frames);
    }
    let from = match keys.value("from") {
        Some(anchor) if anchor.is_table() => {
            let entry = &anchor.entries()?[0];
            let wanted: i64 = entry.value.read()?;
            let trace = column(scenario, entry.written())?;
            let found = trace.iter().position(|value| *value == wanted);
            1 + found.ok_or_else(|| anchor.error("this never happens", format!("{trace:?}")))?
        }
        Some(frame) => frame.read()?,
        None => 1,
    };
    Ok((from + keys.or("skip", 0)?..=keys.or("to", scenario.pad.len())?).collect())
}

fn check(keys: &mut Table<'_>, scenario: &Scenario) -> Result<()> {
    let trace = column(scenario, keys.require("field")?)?;
    let frames = frames(keys, scenario)?;
    let tolerance = keys.or("tolerance", 0)?;
    let values: Vec<i64> = frames.iter().map(|frame| trace[frame - 1]).collect();
    let count = |wanted: i64| vec![values.iter().filter(|value| **value == wanted).count() as i64];
    let (found, wanted): (Vec<i64>, Vec<i64>) = if let Some(wanted) = keys.get("values")? {
        (values, wanted)
    } else if let Some(wanted) = keys.get("changes")? {
        let changes = frames
            .iter()
            .map(|frame| trace[frame - 1] - trace[frame - 2]);
        (changes.collect(), wanted)
    } else if let Some(wanted) = keys.get("always")? {
        (values, vec![wanted; frames.len()])
    } else if let Some(unwanted) = keys.get("differs")? {
        (count(unwanted), vec![0])
    } else {
        (count(keys.require("is")?), vec![keys.require("frames")?])
    };
    let is_like = |wanted: &[i64]| {
        let is_close = found
            .iter()
            .zip(wanted)
            .all(|(a, b)| (a - b).abs() <= tolerance);
        is_close && !frames.is_empty() && found.len() >= wanted.len()
    };
    match keys.get::<Vec<i64>>("known_failure")? {
        None if is_like(&wanted) => Ok(()),
        Some(_) if is_like(&wanted) => Err(keys.error("this passes now", "remove `known_failure`")),
        Some(known) if is_like(&known) => Ok(()),
        _ => Err(keys.error(
            format!("found {found:?}"),
            format!("the whole trace is {trace:?}"),
        )),
    }
}
