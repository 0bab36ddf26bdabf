//! The example of each goal in the manual: it can be won, and is not won by waiting.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use playpen_content::{Detail, Library, Pack, Run, Scenario, Verdict};
use psx_pad::{Frame, Script};

const MANUAL: &str = include_str!("../../../../docs/rules.md");

fn examples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/goals")
}

/// How a level turns out with its own pad, and with 20 seconds of none.
fn verdicts(name: &str) -> [Verdict; 2] {
    let pack: Arc<dyn Library> = Arc::new(Pack::open(&examples()).unwrap());
    let scenario = Scenario::open(&examples().join(format!("runs/{name}.toml"))).unwrap();
    let start = Run::start(pack, &scenario, Detail::Rules).unwrap();
    [scenario.pad, Script::from_iter([Frame::IDLE; 600])].map(|pad| {
        let mut run = start.clone();
        run.play(&pad).unwrap();
        run.verdict()
    })
}

macro_rules! goals {
    ($($test:ident $level:literal $idle:ident,)*) => {$(
        #[test]
        fn $test() {
            assert_eq!(verdicts($level), [Verdict::Won, Verdict::$idle]);
        }
    )*};
}

goals! {
    reach_a_room "reach" Unfinished,
    use_a_thing "use" Unfinished,
    collect_against_a_clock "collect" Lost,
    defeat_enemies "defeat" Unfinished,
    use_a_gadget "gadget" Unfinished,
    win_a_race "race" Lost,
    find_and_outrun_a_hider "hide-and-seek" Unfinished,
    search_at_random_spots "search" Unfinished,
    change_character "change" Unfinished,
}

#[test]
fn the_manual_quotes_the_rules_of_each_example_as_they_are() {
    for entry in examples().join("levels").read_dir().unwrap() {
        let source = fs::read_to_string(entry.unwrap().path()).unwrap();
        let (_, after_the_map) = source.rsplit_once("'''\n").unwrap();
        assert!(MANUAL.contains(after_the_map), "{after_the_map}");
    }
}
