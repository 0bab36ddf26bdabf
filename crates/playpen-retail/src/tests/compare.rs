//! The comparison scenarios. The tests of the `playpen` command run their profile on a stand-in program.

use playpen_content::{Scenario, Setting};

#[test]
fn every_scenario_file_is_in_the_suite_and_names_a_level_of_the_disc() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/compare/scenarios");
    assert_eq!(
        std::fs::read_dir(folder).unwrap().count(),
        crate::SUITE.len()
    );
    let mut press = super::stand_in::StandIn::new(1, 1).press();
    press.files.extend((2..32).map(|it| (434 + it, vec![0])));
    let retail = super::open(&press);
    for (name, text) in crate::SUITE {
        let scenario = Scenario::parse(name, text).unwrap();
        let Setting::Level(level) = &scenario.setting else {
            panic!("{name}")
        };
        assert!(
            playpen_content::Library::find(&retail, level).is_ok() && !scenario.pad.is_empty(),
            "{name}"
        );
    }
}
