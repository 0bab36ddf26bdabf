//! Sources that would take far more time or memory than their size suggests.

use std::fs;

use playpen_content::{Detail, Library, Pack, Result};

use crate::compile::{ROOM, compile};

#[track_caller]
fn assert_says<T>(result: Result<T>, expected: &str) {
    let error = result.map(drop).unwrap_err().to_string();
    assert!(error.contains(expected), "{error}");
}

fn with_kit(kit: &str) -> Result<()> {
    let pack = Pack::from_files([("a.kit", kit), ("levels/a.toml", ROOM)])?;
    pack.load("a", Detail::Rules).map(drop)
}

#[test]
fn bulky_toml_is_refused_before_it_is_parsed() {
    let deep = format!("\n{}{}", "a.a.a = {".repeat(70), "}".repeat(70));
    assert_says(compile(&deep, Detail::Rules), "test.toml:2: this is nested");
    let tables = "a.b = 1\n".repeat(60_000);
    assert_says(compile(&tables, Detail::Rules), "test.toml:50001: by here");
}

#[test]
fn a_pack_is_limited_in_the_words_of_all_its_files() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.kit"), "a ".repeat(499_990)).unwrap();
    let manifest = |flags| format!("flags = [{}]", "'a',".repeat(flags));
    fs::write(folder.path().join("pack.toml"), manifest(7)).unwrap();
    assert!(Pack::open(folder.path()).is_ok());
    fs::write(folder.path().join("pack.toml"), manifest(8)).unwrap();
    assert_says(Pack::open(folder.path()), "pack.toml, the pack has over");
}

#[test]
fn what_is_read_again_for_each_object_is_short() {
    let object = |keys: &str| {
        let source = format!("{ROOM}objects = [{{ prop = 'star', at = 'c', {keys} }}]");
        compile(&source, Detail::Rules)
    };
    for key in ["tags", "paint"] {
        let long = format!("{key} = '{}'", "a".repeat(1001));
        assert_says(object(&long), "test.toml:11: this text is too long");
    }
    assert_says(
        object("against = ['north', 'east', 'north']"),
        "too many sides",
    );
    let line = format!("prop a\n  box 0,0,0 9 {}", "oak/".repeat(500));
    assert_says(with_kit(&line), "a.kit:2: this line is too long");
    let definition = format!("prop a\n{}", "# a\n".repeat(40_000));
    assert_says(with_kit(&definition), "a.kit:1: `a` is over 128 KiB");
}

#[test]
fn changes_cannot_make_templates_without_end() {
    let source = format!(
        "{ROOM}objects = [{{ character = 'waffles', name = 'dog', at = 'a' }}]\nchanges = [{}]",
        "{ of = 'dog', target = 'dog' },".repeat(8192)
    );
    assert_says(
        compile(&source, Detail::Rules),
        "test.toml:12: with this, the level has over 8192 kinds",
    );
}
