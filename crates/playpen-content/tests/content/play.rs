//! Playing a scenario in a test.

use std::sync::{Arc, LazyLock};

use playpen_content::{Columns, Detail, Library, Pack, Run, Scenario};

pub static BUILT_IN: LazyLock<Arc<dyn Library>> =
    LazyLock::new(|| Arc::new(Pack::built_in().unwrap()));

/// One field of a scenario's trace.
pub fn column(scenario: &Scenario, field: &str) -> Vec<i32> {
    let mut run = Run::start(BUILT_IN.clone(), scenario, Detail::Rules).unwrap();
    let mut columns = Columns::chosen(&[field.into()], &run).unwrap();
    let step = |frame| {
        run.step(frame).unwrap();
        columns.read(&run).next().flatten().unwrap() as i32
    };
    scenario.pad.frames().map(step).collect()
}
