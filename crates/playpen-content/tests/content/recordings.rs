//! What a recorded run keeps, and what may be written over one.

use std::fs;
use std::sync::Arc;

use playpen_content::{
    Departure, Detail, Kept, Library, Pack, Recording, Run, RunFile, Scenario, Verdict,
};
use tempfile::TempDir;

/// An arena that is won by running straight ahead.
fn run(pad: &str) -> Scenario {
    let text = format!(
        "pad = \"\"\"\n{pad}\"\"\"\narena = {{}}\nput = {{ position = [5000, -245, 5000] }}\n\
         rules = [{{ if = 'near post 600', do = 'win' }}]\n\
         objects = [{{ name = 'post', kind = 'beacon', position = [5000, -245, 15000] }}]\n"
    );
    Scenario::parse("run.toml", &text).unwrap()
}

fn library() -> Arc<dyn Library> {
    Arc::new(Pack::built_in().unwrap())
}

/// Records one pad, and replays the file with another in its place.
fn departure(recorded: &str, replayed: &str) -> Option<Departure> {
    let mut scenario = run(recorded);
    scenario.recorded = Some(Arc::new(Recording::of(&scenario, &library()).unwrap()));
    scenario.pad = replayed.parse().unwrap();
    let read = Scenario::parse("run.toml", &scenario.to_string()).unwrap();
    assert_eq!(read.recorded, scenario.recorded);
    let mut replay = Run::start(library(), &read, Detail::Rules).unwrap();
    replay.play(&read.pad).unwrap();
    replay.final_departure()
}

#[test]
fn a_replay_of_the_same_pad_or_a_longer_one_does_not_depart() {
    assert_eq!(departure("200 up", "200 up"), None);
    assert_eq!(departure("45 none", "45 none\n200 up"), None);
}

#[test]
fn a_departure_is_placed_between_the_samples() {
    for idle in [1, 29, 30, 31, 44] {
        let found = departure("100 none", &format!("{idle} none\n100 up")).unwrap();
        assert_eq!(found.frame, idle + 1);
        assert!(found.difference.unwrap().contains("but was"));
    }
}

#[test]
fn a_pad_that_stops_short_of_its_recording_departs() {
    let found = departure("200 up", "20 up").unwrap();
    assert_eq!(found.frame, 21);
    assert!(found.to_string().contains("it was won after"), "{found}");
}

#[test]
fn an_outcome_is_checked_with_no_samples() {
    let text = format!(
        "{}\n[recorded]\noutcome = 'lost'\nframes = 5",
        run("9 none")
    );
    let scenario = Scenario::parse("run.toml", &text).unwrap();
    let mut replay = Run::start(library(), &scenario, Detail::Rules).unwrap();
    replay.play(&scenario.pad).unwrap();
    assert_eq!(replay.final_departure().unwrap().frame, 5);
}

/// Saves one run over another, and gives the answer and the file's text.
fn save_over(old: &Scenario, edit: fn(String) -> String, new: &Scenario) -> (Option<Kept>, String) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("run.toml");
    RunFile::open(&path).unwrap().save(old, &library()).unwrap();
    let before = edit(fs::read_to_string(&path).unwrap());
    fs::write(&path, &before).unwrap();
    let kept = RunFile::open(&path).unwrap().save(new, &library()).unwrap();
    let after = fs::read_to_string(&path).unwrap();
    assert_eq!(kept.is_some(), after == before);
    (kept, after)
}

#[test]
fn a_run_does_not_replace_a_better_one_a_longer_one_or_another_levels() {
    let kept = |old: &str, new: &Scenario| save_over(&run(old), |text| text, new).0;
    for worse in ["9 none\n200 up", "3 down"] {
        let kept = kept("200 up", &run(worse));
        assert!(matches!(
            kept,
            Some(Kept::Better {
                outcome: Verdict::Won,
                ..
            })
        ));
    }
    assert_eq!(
        kept("200 up", &run("20 up")),
        Some(Kept::Unplayed { frames: 180 })
    );
    assert_eq!(
        kept("1 up", &Scenario::of_campaign()),
        Some(Kept::OtherLevel)
    );
    assert_eq!(kept("9 none\n200 up", &run("200 up")), None);
    assert_eq!(kept("3 down", &run("9 none")), Some(Kept::Different));
    assert_eq!(kept("3 down", &run("200 up")), None);
}

#[test]
fn a_pad_that_was_written_by_hand_is_only_added_to() {
    let unrecorded = |text: String| text.split("[recorded]").next().unwrap().to_owned();
    let kept = |new| save_over(&run("3 down"), unrecorded, &run(new)).0;
    assert_eq!(kept("200 up"), Some(Kept::HandWritten));
    assert_eq!(kept("3 down\n200 up"), None);
}

#[test]
fn a_better_run_keeps_all_that_was_written_by_hand() {
    let edit = |text: String| {
        let text = text
            .replace("9 none", "9 none # three")
            .replace("arena =", "# four\narena =");
        format!(
            "# one\nLevel_Hash = 'ab' # two\n{text}\n[compare]\nsees = 'x > 0' # five\n[mine]\nsix = 6\n"
        )
    };
    let (kept, text) = save_over(&run("9 none\n200 up"), edit, &run("200 up"));
    assert_eq!(kept, None);
    for part in [
        "# one",
        "# two",
        "# three\n200 up",
        "# four",
        "'x > 0' # five",
        "six = 6",
    ] {
        assert!(text.contains(part), "{part} in {text}");
    }
    assert!(!text.contains("Level_Hash") && !text.contains("9 none"));
}

#[test]
fn a_run_in_progress_may_go_back_over_its_own_saves() {
    let folder = TempDir::new().unwrap();
    let mut file = RunFile::open(folder.path().join("run.toml")).unwrap();
    for pad in ["20 up", "10 up", "2 down"] {
        assert_eq!(file.save(&run(pad), &library()).unwrap(), None);
    }
    RunFile::open(file.path())
        .unwrap()
        .save(&run("200 up"), &library())
        .unwrap();
    assert!(file.save(&run("3 down"), &library()).unwrap().is_some());
    assert_eq!(file.beside().path(), folder.path().join("run.2.toml"));
}
