//! The logs here follow BizHawk's source and third-party readers; none was written by BizHawk itself.

use std::io::{Cursor, Write};
use std::num::NonZeroUsize;

use lockstep::{Movie, Result};

use crate::ball::assert_says;

const OCTOSHOCK: &str = "#Disc Select|Open|Close|Reset|#P1 LStick X|P1 LStick Y|P1 RStick X|P1 RStick Y|P1 Up|P1 Down|P1 Left|\
    P1 Right|P1 Select|P1 Start|P1 Square|P1 Triangle|P1 Circle|P1 Cross|P1 L1|P1 R1|P1 L2|P1 R2|P1 L3|P1 R3|P1 MODE|";
const NYMASHOCK_BUTTONS: &str = "P1 D-Pad Up|P1 D-Pad Down|P1 D-Pad Left|P1 D-Pad Right|P1 Select|P1 Start|P1 △|P1 X|P1 □|P1 ○|\
    P1 L1|P1 L2|P1 R1|P1 R2|P1 Left Stick, Button|P1 Right Stick, Button|P1 Analog|";

fn movie(header: &str, key: &str, rows: &[&str]) -> Result<Movie> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let log = format!(
        "[Input]\r\nLogKey:{key}\r\n{}\r\n[/Input]\r\n",
        rows.join("\r\n")
    );
    for (name, text) in [("Header.txt", header), ("Input Log.txt", &log)] {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    Movie::read("run.bk2", zip.finish().unwrap())
}

fn script(key: &str, rows: &[&str]) -> String {
    movie("Platform PSX", key, rows)
        .unwrap()
        .script(0, NonZeroUsize::MIN)
        .to_string()
}

#[test]
fn octoshocks_columns_are_found_by_name() {
    let rows = [
        "|    1,...|  128,  128,  128,  128,.................|",
        "|    1,...||  128,  128,  128,  128,U........X.r..<..|junk",
        "|    1,...|    0,  255,  128,  127,......Q..........|",
    ];
    assert_eq!(
        script(OCTOSHOCK, &rows),
        "1 none\n1 up+cross+r1+l3\n1 stick=-127,128+rstick=1,0+square\n"
    );
}

#[test]
fn nymashock_has_y_before_x_and_its_buttons_in_another_order() {
    let axes = "P1 Left Stick Up / Down|P1 Left Stick Left / Right|P1 Right Stick Up / Down|P1 Right Stick Left / Right|";
    let key = format!("#Disk Index|Power|Reset|Open Tray|Close Tray|#{axes}{NYMASHOCK_BUTTONS}");
    assert_eq!(
        script(
            &key,
            &["|    0,....|    0,  200,  128,  128,.......X.○.l...>.|"]
        ),
        "1 stick=73,-127+cross+circle+l2+r3\n"
    );
}

#[test]
fn the_older_nymashock_has_axes_of_16_bits() {
    let axes = "P1 Right Stick Left / Right|P1 Left Stick Left / Right|P1 Right Stick Up / Down|P1 Left Stick Up / Down|";
    let key = format!("#Power|Reset|Previous Disk|Next Disk|#{axes}{NYMASHOCK_BUTTONS}");
    assert_eq!(
        script(&key, &["|....|32768,65535,32768,  255,.................|"]),
        "1 stick=128,-127\n"
    );
}

#[test]
fn blanks_can_be_skipped_and_paired_into_frames() {
    let movie = movie(
        "",
        "#P1 Up|P1 Down|",
        &["|U.|", "|.D|", "|.D|", "|U.|", "|..|"],
    )
    .unwrap();
    assert_eq!(
        movie.script(1, NonZeroUsize::new(2).unwrap()).to_string(),
        "1 down\n1 up\n"
    );
}

#[test]
fn what_a_pad_script_cannot_hold_is_warned_of_once() {
    let movie = movie(
        "StartsFromSaveRam True",
        "#Reset|#P1 Up|#P2 Up|",
        &["|.|U|.|", "|.|.|U|", "|r|.|U|"],
    )
    .unwrap();
    let warnings = movie.losses(0, NonZeroUsize::MIN).join("\n");
    assert_eq!(warnings.lines().count(), 3);
    assert!(
        warnings.contains("`P2 Up`, which is used from row 1 to row 2")
            && warnings.contains("`Reset`")
            && warnings.contains("memory card")
    );
}

#[test]
fn presses_between_the_rows_that_are_taken_are_counted_as_lost() {
    let rows = [
        "|r|..|", "|.|U.|", "|.|..|", "|.|.D|", "|.|.D|", "|.|..|", "|.|.D|",
    ];
    let movie = movie("", "#Reset|#P1 Up|P1 Down|", &rows).unwrap();
    let losses = |skip, every| {
        movie
            .losses(skip, NonZeroUsize::new(every).unwrap())
            .join("\n")
    };
    assert_eq!(losses(1, 1), "");
    // Rows 2, 4 and 6 miss Up, and join the two presses of Down.
    assert!(losses(2, 2).starts_with("1 press of 2") && losses(0, 2).contains("2 presses of 3"));
}

#[test]
fn another_pads_stick_or_a_change_of_disc_is_a_loss() {
    let rows = ["|    1,|.|  128,|", "|    2,|.|  128,|"];
    let movie = movie("", "#Disc Select|#P1 Up|#P2 LStick X|", &rows).unwrap();
    assert_eq!(
        movie.losses(0, NonZeroUsize::MIN),
        ["`Disc Select`, which is used from row 1 to row 1"]
    );
}

#[test]
fn a_movie_that_cannot_be_played_is_refused() {
    let error = |header, key, row| movie(header, key, &[row]).unwrap_err();
    assert_says(
        error("StartsFromSavestate True", "#P1 Up|", "|.|"),
        &["saved state"],
    );
    assert_says(
        error("Platform NES", "#P1 Up|", "|.|"),
        &["a movie for NES"],
    );
    assert_says(
        error("", "#P1 A|", "|.|"),
        &["line 2", "no control of a PlayStation pad"],
    );
    assert_says(
        error("", "#P1 Up|P1 Down|", "|.|"),
        &["line 3", "ends before `P1 Down`"],
    );
    assert_says(
        error("", "#P1 LStick X|", "|  300,|"),
        &["300 is out of range"],
    );
    assert_says(error("", "#P1 Up|", ""), &["no rows"]);
    assert_says(
        Movie::read("run.bk2", Cursor::new(b"PK\x03")).unwrap_err(),
        &["not a whole movie"],
    );
}
