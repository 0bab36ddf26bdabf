//! Text however it was saved, and hints for slips.

use psx_files::{decode, nearest, suggest, suggest_key, toml_remedy};

#[test]
fn every_encoding_and_line_ending_gives_the_same_text() {
    let wide = |text: &str, unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    };
    let files = [
        "café €\nb\n".into(),
        "\u{feff}café €\r\nb\r\n\x1a".into(),
        "café €\rb\r".into(),
        wide("\u{feff}café €\r\nb\r\n", u16::to_le_bytes),
        wide("\u{feff}café €\nb\n", u16::to_be_bytes),
    ];
    for file in files {
        assert_eq!(decode(&file), "café €\nb\n", "{file:x?}");
    }
}

#[test]
fn another_encoding_shows_where_it_matters() {
    let remedy = |bytes: &[u8]| psx_files::encoding_remedy(&decode(bytes));
    assert_eq!(remedy(b"caf\xe9"), Some("save the file as UTF-8"));
    assert_eq!(remedy(b"u\0p\0"), Some("save the file as UTF-8"));
    assert_eq!(remedy("café".as_bytes()), None);
}

#[test]
fn only_a_name_that_is_mostly_right_is_a_slip() {
    let known = ["up", "cross", "dead_zone"];
    assert_eq!(nearest("CORSS", known), Some("cross"));
    assert_eq!(nearest("Dead Zones", known), Some("dead_zone"));
    assert_eq!(nearest("jump", known), None);
}

#[test]
fn with_no_near_name_the_choices_are_listed_once_each() {
    assert_eq!(suggest("jump", ["b", "a", "b"]), "use one of: b, a");
    let many = (0..50).map(|number| number.to_string());
    assert!(suggest("jump", many).ends_with("38, 39, or 10 more"));
    assert_eq!(
        suggest_key("pad", ["floor"], true),
        "if it is a key of the file, move it above the first [table]; or use one of: floor"
    );
}

#[test]
fn what_a_word_processor_did_to_a_line_is_named() {
    for (line, named) in [
        ("level = “hub”", "curly quotes"),
        ("seed\u{a0}= 1", "no-break"),
        ("floor = −128", "long dash"),
        ("\u{200b}seed = 1", "invisible"),
        ("```toml", "Markdown"),
        ("// note", "`#`"),
        (r#"symbols = "C:\games""#, "single quotes"),
    ] {
        assert!(toml_remedy(line, "").contains(named), "{line}");
    }
}
