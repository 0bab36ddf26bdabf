//! Settings and saves on disk.

use std::fs;
use std::path::Path;

use playpen_app::{Kept, Request, Save, Settings};
use playpen_host::Folders;
use psx_files::toml::Value;

const SETTINGS: &str = include_str!("../../playpen/tests/version-1/settings.toml");
const SAVE: &str = include_str!("../../playpen/tests/version-1/save.toml");

fn parsed(text: &str) -> Value {
    Value::parse("kept.toml", text.as_bytes()).unwrap()
}

fn folders(home: &Path) -> Folders {
    Folders::new(home, home, "../My Game")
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
