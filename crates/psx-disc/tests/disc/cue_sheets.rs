//! Cue sheets as real dumps have them.

use psx_disc::Msf;

use crate::samples::*;

fn folder_with(bin: &str, cue: impl AsRef<[u8]>) -> Folder {
    Folder::with(&[
        (bin.into(), raw(&one_track())),
        ("disc.cue".into(), cue.as_ref().into()),
    ])
}

fn naming(file: &str) -> String {
    ONE_TRACK.replace("\"game.bin\"", file)
}

#[track_caller]
fn assert_repaired(bin: &str, cue: impl AsRef<[u8]>, repair: &str) {
    let disc = folder_with(bin, cue).disc("disc.cue");
    assert_same(&disc, &one_track());
    assert_says(&disc.repairs().join("\n"), repair);
}

#[test]
fn line_ends_spacing_and_comments_need_no_repair() {
    let remarks =
        format!("REM made by \"someone\nCATALOG 0000000000000\n\n{ONE_TRACK}  FLAGS DCP\n\x1a");
    for cue in [
        ONE_TRACK.replace('\n', "\r\n"),
        ONE_TRACK.replace('\n', "\r"),
        ONE_TRACK.replace(' ', " \t").replace("01", "1"),
        ONE_TRACK.trim().into(),
        remarks,
    ] {
        let disc = folder_with("game.bin", &cue).disc("disc.cue");
        assert_same(&disc, &one_track());
        assert_eq!(disc.repairs(), [""; 0], "{cue}");
    }
}

#[test]
fn lower_case_commands_are_read() {
    assert_repaired("game.bin", ONE_TRACK.to_lowercase(), "capitals");
}

#[test]
fn missing_and_stray_quotes_are_put_right() {
    for name in [
        "my game.bin",
        "\"my game.bin",
        "my game.bin\"",
        "\"\"my game.bin\"\"",
        "'my game.bin'",
        "“my game.bin”",
        "\" my game.bin \"",
    ] {
        assert_repaired("my game.bin", naming(name), "quotation marks");
    }
    assert_repaired(
        "game.bin",
        ONE_TRACK.replace("\" BINARY", " BINARY\""),
        "quotation marks",
    );
    assert_repaired("game.bin", ONE_TRACK.replace(" BINARY", ""), "no type");
}

#[test]
fn a_name_may_be_in_another_case_or_be_a_windows_path() {
    for name in [
        "GAME.BIN",
        r"C:\Users\Me\Dumps\game.bin",
        r"..\..\Game.Bin",
        r".\game.bin",
        "/home/me/game.bin",
        "game.img",
    ] {
        let disc = folder_with("game.bin", naming(&format!("\"{name}\""))).disc("disc.cue");
        assert_same(&disc, &one_track());
        // A file system that ignores case finds the first as it is written, and Windows the fourth.
        let may_need_none = name == "GAME.BIN" || cfg!(windows) && name == r".\game.bin";
        assert!(
            may_need_none
                || disc.repairs()[0]
                    .to_lowercase()
                    .contains("using \"game.bin\""),
            "{name}"
        );
    }
    if !cfg!(windows) {
        assert_repaired("tracks/game.bin", naming(r#""tracks\game.bin""#), "line 1");
    }
}

#[test]
fn byte_order_marks_and_other_encodings_are_read() {
    let cue = naming("\"Pokémon ソフト.bin\"");
    let wide = |to_bytes: fn(u16) -> [u8; 2], mark: &str| {
        format!("{mark}{cue}")
            .encode_utf16()
            .flat_map(to_bytes)
            .collect::<Vec<_>>()
    };
    for cue in [
        format!("\u{feff}{cue}").into(),
        wide(u16::to_le_bytes, "\u{feff}"),
        wide(u16::to_be_bytes, "\u{feff}"),
    ] {
        assert_same(
            &folder_with("Pokémon ソフト.bin", cue).disc("disc.cue"),
            &one_track(),
        );
    }
    assert_says(
        &folder_with("a.bin", wide(u16::to_le_bytes, "")).refusal("disc.cue"),
        "save the file as UTF-8",
    );
    // In Shift-JIS the second byte of ソ is a backslash.
    for (name, encoding) in [
        ("Astérix.bin", encoding_rs::WINDOWS_1252),
        ("ソフト.bin", encoding_rs::SHIFT_JIS),
        ("Игра.bin", encoding_rs::WINDOWS_1251),
    ] {
        let folder = folder_with(name, encoding.encode(&naming(&format!("\"{name}\""))).0);
        assert_same(&folder.disc("disc.cue"), &one_track());
        folder.put("another.bin", raw(&three_tracks()));
        assert_says(&folder.refusal("disc.cue"), "save the file as UTF-8");
    }
}

#[test]
fn accents_may_be_composed_either_way() {
    let folder = folder_with("Aste\u{301}rix.bin", naming("\"Ast\u{e9}rix.bin\""));
    folder.put("another.bin", raw(&three_tracks()));
    assert_same(&folder.disc("disc.cue"), &one_track());
}

#[test]
fn a_renamed_file_is_found_by_the_sheets_name_or_as_the_only_image() {
    assert_repaired(
        "Anything Else.img",
        ONE_TRACK,
        "\"game.bin\" is not there; using \"Anything Else.img\"",
    );
    let folder = folder_with("disc.bin", ONE_TRACK);
    folder.put("another.bin", raw(&three_tracks()));
    assert_same(&folder.disc("disc.cue"), &one_track());
}

#[test]
fn another_discs_file_is_never_taken_for_a_missing_one() {
    let folder = folder_with("other.bin", ONE_TRACK);
    folder.put("other.cue", naming("other.bin"));
    assert_says(
        &folder.refusal("disc.cue"),
        "line 1: the file \"game.bin\" is missing",
    );
    let folder = folder_with("one.bin", ONE_TRACK);
    folder.put("two.bin", raw(&one_track()));
    assert_says(&folder.refusal("disc.cue"), "\"game.bin\" is missing");
}

#[test]
fn a_file_for_each_track_makes_the_same_disc() {
    let folder = Folder::with(&split(&three_tracks(), "Game"));
    assert_same(&folder.disc("Game.cue"), &three_tracks());
    let by_its_track = folder.disc("Game (Track 1).bin");
    assert_same(&by_its_track, &three_tracks());
    assert_says(&by_its_track.repairs()[0], "Game.cue");
}

#[test]
fn tracks_renamed_alike_are_found_by_number_and_a_missing_one_is_named() {
    let folder = Folder::with(&split(&three_tracks(), "Game"));
    for number in 1..=3 {
        folder.rename(
            &format!("Game (Track {number}).bin"),
            &format!("new_0{number}.bin"),
        );
    }
    assert_same(&folder.disc("Game.cue"), &three_tracks());
    folder.rename("new_02.bin", "notes.txt");
    assert_says(
        &folder.refusal("Game.cue"),
        "line 4: the file \"Game (Track 2).bin\" is missing",
    );
}

#[test]
fn gaps_may_be_left_out_or_end_the_file_before() {
    let disc = three_tracks();
    let &[one, two, three] = disc.tracks() else {
        panic!("three tracks")
    };
    let gap = Msf::from_sectors(two.end.0 - two.start.0);
    let cue = format!(
        "FILE \"1.bin\" BINARY\nTRACK 01 MODE2/2352\nINDEX 01 00:00:00\n\
         FILE \"2.bin\" MOTOROLA\nTRACK 02 AUDIO\nPREGAP 00:02:00\nINDEX 01 00:00:00\nTRACK 03 AUDIO\nINDEX 00 {gap}\n\
         FILE \"3.wav\" WAVE\nINDEX 01 00:00:00\nINDEX 02 00:00:02\n"
    );
    let mut swapped = raw_range(&disc, two.start, three.start);
    swapped.chunks_mut(2).for_each(<[u8]>::reverse);
    let folder = Folder::with(&[
        ("1.bin".into(), raw_range(&disc, one.start, one.end)),
        ("2.bin".into(), swapped),
        ("disc.cue".into(), cue.into()),
    ]);
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: 44_100,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wav = hound::WavWriter::create(folder.path("3.wav"), spec).unwrap();
    for &sample in raw_range(&disc, three.start, three.end).as_chunks().0 {
        wav.write_sample(i16::from_le_bytes(sample)).unwrap();
    }
    wav.finalize().unwrap();
    assert_same(&folder.disc("disc.cue"), &disc);
}

#[test]
fn the_data_tracks_content_wins_over_its_description() {
    assert_repaired(
        "game.bin",
        ONE_TRACK.replace("MODE2/2352", "MODE1/2048"),
        "2352 bytes a sector",
    );
    assert_repaired(
        "game.bin",
        ONE_TRACK.replace("00:00:00", "00:02:00"),
        "from sector 0",
    );
    assert_repaired(
        "game.bin",
        ONE_TRACK.replace("INDEX 01 00:00:00", ""),
        "no INDEX",
    );
}

#[test]
fn mistakes_name_their_line_and_suggest_the_right_word() {
    for (from, to, message) in [
        (
            "TRACK",
            "TRAKC",
            "line 2: `TRAKC` is not a command; did you mean `TRACK`?",
        ),
        ("2352", "2532", "did you mean `MODE2/2352`?"),
        ("BINARY", "BINRY", "did you mean `BINARY`?"),
        ("00:00:00", "00:61:00", "line 3: `00:61:00` is not a time"),
        ("TRACK 01", "TRACK 02", "where track 1 should"),
        ("INDEX 01", "INDEX 00", "no INDEX 01"),
        (
            "00:00:00",
            "00:00:00\nTRACK 02 AUDIO\nINDEX 01 09:00:00",
            "game.bin ends before this index",
        ),
        ("FILE", "REM", "before any FILE"),
        (ONE_TRACK, "", "names no file"),
    ] {
        assert_says(
            &folder_with("game.bin", ONE_TRACK.replace(from, to)).refusal("disc.cue"),
            message,
        );
    }
}

#[test]
fn a_build_that_is_missing_is_not_replaced_by_the_disc_beside_its_sheet() {
    for name in ["build/game.bin", r"build\game.bin", "build/other.bin"] {
        let folder = folder_with("game.bin", naming(name));
        assert_says(&folder.refusal("disc.cue"), "is missing");
    }
    let folder = folder_with("disc.bin", "");
    folder.put("build/log.txt", "failed");
    for name in [
        "build/disc.bin".into(),
        folder.path("build/disc.bin").display().to_string(),
    ] {
        folder.put("disc.cue", naming(&format!("\"{name}\"")));
        assert_says(&folder.refusal("disc.cue"), "is missing");
    }
    for name in [r"C:\build\game.bin", "game.iso"] {
        let folder = folder_with("game.bin", naming(name));
        folder.put("game.cue", ONE_TRACK);
        assert_says(&folder.refusal("disc.cue"), "is missing");
    }
}

#[test]
fn a_file_that_only_its_being_there_speaks_for_is_a_guess() {
    let is_guess = |bin: &str, written: &str| {
        folder_with(bin, naming(written))
            .disc("disc.cue")
            .check_is_no_guess()
            .is_err()
    };
    assert!(is_guess("original.bin", "rebuilt.bin"));
    assert!(is_guess("game.iso", "game.bin"));
    assert!(is_guess("game.bin", r"C:\build\game.bin"));
    assert!(!is_guess("disc.bin", "old name.bin"));
    assert!(!is_guess("disc.bin", r"C:\dumps\DISC.BIN"));
    assert!(!is_guess("game.bin", "GAME.BIN"));
}

#[test]
fn a_sheet_inside_quotes_and_a_repeated_track_line_are_read() {
    for mark in ["\"", "'", "“", "\n\"\n"] {
        assert_repaired(
            "game.bin",
            format!("{mark}{}{mark}", ONE_TRACK.trim()),
            "marks round it",
        );
    }
    assert_repaired(
        "game.bin",
        ONE_TRACK.replace("INDEX", "TRACK 1 MODE2/2352\nINDEX"),
        "repeated",
    );
    let twice = format!("{ONE_TRACK}TRACK 01 AUDIO\nINDEX 01 00:01:00");
    assert_says(
        &folder_with("game.bin", twice).refusal("disc.cue"),
        "line 4: track 01 comes twice",
    );
}

#[test]
fn a_bin_that_lacks_its_sheets_tracks_opens_alone_and_says_so() {
    let folder = folder_with(
        "game.bin",
        format!("{ONE_TRACK}TRACK 02 AUDIO\nINDEX 01 09:00:00"),
    );
    assert_says(&folder.refusal("disc.cue"), ".bin alone");
    let alone = folder.disc("game.bin");
    assert!(alone.is_incomplete());
    assert_says(&alone.repairs()[0], "no audio tracks");
}
