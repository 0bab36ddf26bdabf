//! The formats of settings and saves.

use psx_files::toml::Value;

use crate::player::*;

const SETTINGS: &str = include_str!("../../../playpen/tests/version-1/settings.toml");
const SAVE: &str = include_str!("../../../playpen/tests/version-1/save.toml");

fn settings(text: &str) -> playpen_content::Result<Settings> {
    Settings::read(&Value::parse("settings.toml", text.as_bytes())?)
}

fn save(text: &str) -> playpen_content::Result<Save> {
    Save::read(&Value::parse("save.toml", text.as_bytes())?)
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
fn a_level_may_name_every_tune_and_no_other() {
    let tunes = playpen_app::sound::Tune::all().map(|tune| tune.name());
    let tunes: std::collections::BTreeSet<_> = tunes.collect();
    assert_eq!(tunes, playpen_content::TUNES.into());
}
