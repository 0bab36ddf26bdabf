//! Recording over files that hold something already.

use std::fs;
use std::sync::Arc;

use playpen_content::{Kept, Library, Pack, RunFile, Scenario};
use playpen_host::Recorder;
use tempfile::TempDir;

const RACE: &str = include_str!("../../playpen-app/tests/shell/pack/levels/race.toml");
const HUB: &str = include_str!("../../playpen-app/tests/shell/pack/levels/hub.toml");

struct Folder(TempDir, Arc<dyn Library>);

fn run(level: &str, pad: &str) -> Scenario {
    Scenario::parse("run", &format!("level = '{level}'\npad = '''{pad}'''")).unwrap()
}

impl Folder {
    fn new() -> Self {
        let pack = Pack::from_files([("levels/hub.toml", HUB), ("levels/race.toml", RACE)]);
        Self(TempDir::new().unwrap(), Arc::new(pack.unwrap()))
    }

    fn recorder(&self, level: &str) -> playpen_content::Result<Recorder> {
        let Self(folder, library) = self;
        let file = RunFile::open(folder.path().join("run.toml"))?;
        Recorder::new(file, &run(level, ""), Arc::clone(library))
    }

    /// One sitting in the race, in which each pad is stored in turn. Those that run 60 frames win.
    fn record(&self, pads: &[&str]) -> Recorder {
        let mut recorder = self.recorder("race").unwrap();
        for pad in pads {
            recorder
                .save(&run("race", pad), pad.ends_with("60 up"))
                .unwrap();
        }
        recorder
    }

    /// Each file's name and pad.
    fn runs(&self) -> Vec<String> {
        let describe = |entry: std::io::Result<fs::DirEntry>| {
            let entry = entry.unwrap();
            let pad = Scenario::open(&entry.path()).unwrap().pad.to_string();
            format!(
                "{}: {}",
                entry.file_name().display(),
                pad.trim().replace('\n', ", ")
            )
        };
        let mut runs: Vec<_> = fs::read_dir(&self.0).unwrap().map(describe).collect();
        runs.sort();
        runs
    }
}

#[test]
fn a_run_in_progress_replaces_itself_even_when_it_is_rewound() {
    let folder = Folder::new();
    assert_eq!(
        folder.record(&["9 left", "3 left", "2 right"]).diversion(),
        None
    );
    assert_eq!(folder.runs(), ["run.toml: 2 right"]);
}

#[test]
fn stopping_a_replay_early_keeps_the_unplayed_part_and_makes_no_other_file() {
    let folder = Folder::new();
    folder.record(&["60 up"]);
    let recorder = folder.record(&["1 up", "8 up"]);
    assert_eq!(
        recorder.diversion().unwrap().kept,
        Kept::Unplayed { frames: 52 }
    );
    assert_eq!(folder.runs(), ["run.toml: 60 up"]);
}

#[test]
fn a_worse_run_goes_beside_and_a_quicker_win_takes_the_file_and_leaves_no_draft() {
    let folder = Folder::new();
    folder.record(&["9 none\n60 up"]);
    let mut recorder = folder.record(&["5 up"]);
    assert!(
        recorder
            .diversion()
            .unwrap()
            .to_string()
            .ends_with("run.2.toml")
    );
    assert_eq!(
        folder.runs(),
        ["run.2.toml: 5 up", "run.toml: 9 none, 60 up"]
    );
    recorder.save(&run("race", "60 up"), true).unwrap();
    assert_eq!(recorder.diversion(), None);
    assert_eq!(folder.runs(), ["run.toml: 60 up"]);
}

#[test]
fn playing_again_does_not_wipe_the_win_that_was_just_recorded() {
    let folder = Folder::new();
    folder.record(&["5 up", "60 up", "1 none", "4 left"]);
    assert_eq!(folder.runs(), ["run.2.toml: 4 left", "run.toml: 60 up"]);
}

#[test]
fn nor_one_that_had_to_go_beside_a_pad_written_by_hand() {
    let folder = Folder::new();
    let text = "# Mine.\nlevel = 'race'\npad = '2 down'\n";
    let path = folder.0.path().join("run.toml");
    fs::write(&path, text).unwrap();
    folder.record(&["5 up", "60 up", "4 left"]);
    assert_eq!(
        folder.runs(),
        [
            "run.2.toml: 60 up",
            "run.3.toml: 4 left",
            "run.toml: 2 down"
        ]
    );
    assert_eq!(fs::read_to_string(path).unwrap(), text);
}

#[test]
fn another_levels_run_is_refused_before_play() {
    let folder = Folder::new();
    folder.record(&["60 up"]);
    let error = folder.recorder("hub").err().unwrap();
    assert!(error.cause().contains("another level"), "{error}");
}
