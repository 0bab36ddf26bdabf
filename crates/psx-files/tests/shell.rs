//! A printed command means what it says when it is pasted.

use psx_files::shell::{self, Shell};

#[cfg(target_os = "linux")]
#[test]
fn bash_reads_back_every_word() {
    use std::os::unix::ffi::OsStrExt;
    let words: [&[u8]; 7] = [
        b"plain",
        b"",
        b"a b",
        b"$(echo x) `y` $5 !!",
        b"it's \"so\" \\",
        b"~/*",
        b"a\n'\xff",
    ];
    for word in words {
        let command = format!(
            "printf %s {}",
            shell::word(std::ffi::OsStr::from_bytes(word))
        );
        let printed = std::process::Command::new("bash")
            .args(["-c", &command])
            .output()
            .unwrap();
        assert_eq!(printed.stdout, word, "{command}");
    }
}

#[test]
fn windows_gets_double_quotes_unless_powershell_would_expand_the_word() {
    for (word, quoted) in [
        (r"C:\games\a.cue", r"C:\games\a.cue"),
        ("it's (1) & 2", "\"it's (1) & 2\""),
        (r"a b\", r#""a b\\""#),
        ("it's $5", "'it''s $5'"),
    ] {
        assert_eq!(Shell::Windows.quote(word), quoted);
    }
}

#[test]
fn a_path_never_looks_like_a_flag() {
    assert_eq!(shell::path("-a.toml").replace('\\', "/"), "./-a.toml");
    assert_eq!(shell::path("a.toml"), "a.toml");
}
