//! The comparison scenarios. The tests of the `playpen` command play them on a stand-in program.

#[test]
fn every_scenario_file_is_in_the_suite() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/compare/scenarios");
    for file in std::fs::read_dir(folder).unwrap() {
        let path = file.unwrap().path();
        let stem = path.file_stem().unwrap();
        assert!(
            crate::SUITE.iter().any(|(name, _)| stem == *name),
            "{path:?}"
        );
    }
}
