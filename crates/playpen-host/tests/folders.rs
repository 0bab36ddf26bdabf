//! Settings and saves on disk.

use std::fs;
use std::path::Path;

use playpen_app::{Kept, Request, Save, SaveChange, Settings, SettingsChange};
use playpen_host::Folders;
use playpen_sim::Ticks;
use psx_files::toml::Value;

const SETTINGS: &str = include_str!("../../playpen/tests/version-1/settings.toml");
const SAVE: &str = include_str!("../../playpen/tests/version-1/save.toml");

fn parsed(text: &str) -> Value {
    Value::parse("kept.toml", text.as_bytes()).unwrap()
}

fn folders(home: &Path) -> Folders {
    Folders::new(home, home, "../My Game")
}

fn keep_settings(after: Settings) -> Request {
    let before = Settings::default();
    Request::KeepSettings(Box::new(SettingsChange { before, after }))
}

fn keep_save(after: Save) -> Request {
    let before = Save::default();
    Request::KeepSave(Box::new(SaveChange {
        before,
        after,
        pieces: 0,
    }))
}

#[test]
fn what_is_kept_is_there_next_time() {
    let home = tempfile::tempdir().unwrap();
    let kept = Kept {
        settings: Settings::read(&parsed(SETTINGS)).unwrap(),
        save: Save::read(&parsed(SAVE)).unwrap(),
        quick_save: Some(vec![1, 2]),
    };
    let requests = [
        keep_settings(kept.settings.clone()),
        keep_save(kept.save.clone()),
        Request::KeepQuickSave(vec![1, 2]),
    ];
    let mut faults = Vec::new();
    for request in requests {
        folders(home.path()).keep(&request, &mut faults).unwrap();
    }
    assert_eq!(folders(home.path()).load(&mut faults), kept);
    assert!(faults.is_empty());
    assert_eq!(fs::read_dir(home.path().join("saves")).unwrap().count(), 2);
}

#[test]
fn writers_at_the_same_moment_lose_nothing_of_each_other() {
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    std::thread::scope(|scope| {
        for window in 0..4 {
            scope.spawn(move || {
                for level in 0..10 {
                    let best_times = [(format!("{window}-{level}"), Ticks(100))].into();
                    let request = keep_save(Save {
                        game: None,
                        best_times,
                    });
                    folders(home).keep(&request, &mut Vec::new()).unwrap();
                }
            });
        }
    });
    assert_eq!(
        folders(home).load(&mut Vec::new()).save.best_times.len(),
        40
    );
}

#[test]
fn a_damaged_save_is_set_aside_and_reported_whether_it_is_met_in_loading_or_in_saving() {
    let home = tempfile::tempdir().unwrap();
    let folders = folders(home.path());
    let saves = home.path().join("saves");
    fs::create_dir(&saves).unwrap();
    let damages: [&[u8]; 2] = [&SAVE.as_bytes()[..90], &[0xff, 0, 0xfe]];
    for (count, damage) in (1..).zip(damages) {
        fs::write(saves.join("my-game.toml"), damage).unwrap();
        let mut faults = Vec::new();
        if count == 1 {
            assert_eq!(folders.load(&mut faults), Kept::default());
        }
        folders
            .keep(&keep_save(Save::default()), &mut faults)
            .unwrap();
        let aside = format!("my-game.damaged-{count}.toml");
        assert!(faults.last().unwrap().cause().ends_with(&aside));
        assert_eq!(fs::read(saves.join(aside)).unwrap(), damage);
    }
}

#[test]
fn a_file_of_a_later_version_is_left_exactly_as_it_is_whenever_it_appears() {
    const LATER: &str = "version = 2\nsmell = true\n";
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("settings.toml");
    let folders = folders(home.path());
    let mut faults = Vec::new();
    folders.load(&mut faults);
    fs::write(&path, LATER).unwrap();
    assert!(
        folders
            .keep(&keep_settings(Settings::default()), &mut faults)
            .is_err()
    );
    folders.load(&mut faults);
    assert!(faults[0].cause().contains("will not be written"));
    assert_eq!(fs::read_to_string(path).unwrap(), LATER);
}
