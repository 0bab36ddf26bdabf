//! Settings and saves on disk.

use std::fs;
use std::path::Path;

use playpen_content::source::Value;

use crate::player::*;

const SETTINGS: &str = include_str!("../../../playpen/tests/version-1/settings.toml");
const SAVE: &str = include_str!("../../../playpen/tests/version-1/save.toml");

fn settings(text: &str) -> playpen_content::Result<Settings> {
    Settings::read(&Value::parse("settings.toml", text.as_bytes())?)
}

fn save(text: &str) -> playpen_content::Result<Save> {
    Save::read(&Value::parse("save.toml", text.as_bytes())?)
}

fn folders(home: &Path) -> Folders {
    Folders::new(home, home, "../My Game")
}

#[test]
fn a_save_is_written_as_it_was_read() {
    assert_eq!(save(SAVE).unwrap().to_string(), SAVE);
}

#[test]
fn settings_open_however_an_editor_left_them() {
    let opened = settings(SETTINGS).unwrap();
    assert_eq!(settings(&opened.to_string()).unwrap(), opened);
    let from_windows = SETTINGS
        .replace('\n', " \r\n")
        .replace("dithered", "Dithered")
        .replace("music", "Music");
    assert_eq!(
        settings(&format!("\u{feff}{from_windows}")).unwrap(),
        opened
    );
}

#[test]
fn a_mistake_in_the_settings_is_placed_and_has_a_remedy() {
    let mistakes = [
        ("music", "musik", 2, "music"),
        ("35", "350", 2, "100"),
        ("\"space\"", "\"spaec\"", 11, "space"),
        ("\"space\"", "\"j\"", 11, "one action"),
        ("quick-save", "quik-save", 14, "quick-save"),
    ];
    for (from, to, line, remedy) in mistakes {
        let error = settings(&SETTINGS.replace(from, to)).unwrap_err();
        assert_eq!(error.place(), Some(("settings.toml", line)), "{to}");
        assert!(error.remedy().contains(remedy), "{to}: {}", error.remedy());
    }
}

#[test]
fn a_save_cut_short_anywhere_is_not_taken_for_a_whole_one() {
    assert!((0..SAVE.len() - 1).all(|length| save(&SAVE[..length]).is_err()));
}

#[test]
fn what_is_kept_is_there_next_time() {
    let home = tempfile::tempdir().unwrap();
    let kept = Kept {
        settings: settings(SETTINGS).unwrap(),
        save: save(SAVE).unwrap(),
        quick_save: Some(vec![1, 2]),
    };
    let requests = [
        Request::KeepSettings(kept.settings.clone()),
        Request::KeepSave(Box::new(kept.save.clone())),
        Request::KeepQuickSave(vec![1, 2]),
    ];
    requests
        .iter()
        .for_each(|request| folders(home.path()).keep(request).unwrap());
    let (found, troubles) = folders(home.path()).load();
    assert_eq!((found, troubles.len()), (kept, 0));
    assert_eq!(fs::read_dir(home.path().join("saves")).unwrap().count(), 2);
}

#[test]
fn each_damaged_save_is_set_aside_and_reported() {
    let home = tempfile::tempdir().unwrap();
    let saves = home.path().join("saves");
    fs::create_dir(&saves).unwrap();
    let damages: [&[u8]; 2] = [&SAVE.as_bytes()[..90], &[0xff, 0, 0xfe]];
    for (damage, aside) in damages
        .iter()
        .zip(["my-game.damaged-1.toml", "my-game.damaged-2.toml"])
    {
        fs::write(saves.join("my-game.toml"), damage).unwrap();
        let mut folders = folders(home.path());
        let (kept, troubles) = folders.load();
        assert_eq!(kept, Kept::default());
        assert!(troubles.last().unwrap().cause().ends_with(aside));
        folders.keep(&Request::KeepSave(Box::default())).unwrap();
        assert_eq!(&fs::read(saves.join(aside)).unwrap(), damage);
    }
}

#[test]
fn a_file_of_a_later_version_is_left_exactly_as_it_is() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("settings.toml");
    fs::write(&path, "version = 2\nsmell = true\n").unwrap();
    let mut folders = folders(home.path());
    assert!(
        folders
            .load()
            .1
            .last()
            .unwrap()
            .cause()
            .contains("will not be written")
    );
    folders
        .keep(&Request::KeepSettings(Settings::default()))
        .unwrap();
    assert_eq!(
        fs::read_to_string(path).unwrap(),
        "version = 2\nsmell = true\n"
    );
}

#[test]
fn a_level_may_name_every_tune_and_no_other() {
    let tunes = playpen_app::sound::Tune::all().map(|tune| tune.name());
    let tunes: std::collections::BTreeSet<_> = tunes.collect();
    assert_eq!(tunes, playpen_content::TUNES.into());
}
