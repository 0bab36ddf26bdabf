//! Pad scripts, read and written.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use psx_pad::{Buttons, Error, Frame, Pad, Script, Stick};

fn parse(text: &str) -> Script {
    text.parse().unwrap()
}

fn error(text: &str) -> Error {
    text.parse::<Script>().unwrap_err()
}

#[test]
fn a_line_holds_its_buttons_for_its_count() {
    let frames: Vec<_> = parse("2 up+left\n1 none").frames().collect();
    let held = Frame::from(Buttons::UP | Buttons::LEFT);
    assert_eq!(frames, [held, held, Frame::IDLE]);
}

#[test]
fn a_sticks_byte_is_its_value_plus_127() {
    let frame: Frame = "stick=0,-127+square+rstick=128,1+dt=15".parse().unwrap();
    assert_eq!(frame.pad.stick, Stick { x: 127, y: 0 });
    assert_eq!(frame.pad.right_stick, Stick { x: 255, y: 128 });
    assert_eq!((frame.pad.buttons.active_low(), frame.dt), (0x7fff, 15));
}

#[test]
fn case_spacing_comments_and_line_endings_make_no_difference() {
    let clean = parse("3 up+left\n1 stick=5,-6");
    assert_eq!(
        parse("\u{feff}# run\r\n\r\n 3\tUP + Left # x\r1  Stick = 5 , -6\r\n"),
        clean
    );
}

#[test]
fn a_misspelt_button_is_located_and_the_right_one_suggested() {
    let error = error("1 up\r\n\r\n2 up+corss");
    assert_eq!(
        (error.place(), error.origin().unwrap().span()),
        (Some(("pad script", 3)), 13..18)
    );
    assert_eq!(error.remedy(), "did you mean `cross`?");
}

#[test]
fn a_script_that_has_been_through_a_spreadsheet_reads_the_same() {
    let clean = parse("3 up+left\n1 stick=5,-6");
    for saved in [
        "3,up+left,,\n,,,\n1,\"stick=5,-6\",,",
        "\"3\";\"up+left\";\n\"1\";\"stick=5,-6\";\"# a note\"",
        "\"# a, b\"\t\n3 up+left\t\t\n\"1 stick=5,-6\"\t",
    ] {
        assert_eq!(parse(saved), clean, "{saved}");
    }
}

#[test]
fn the_remedy_fits_the_slip() {
    for (line, remedy) in [
        ("3 jump", "did you mean `cross`?"),
        ("3 O", "did you mean `circle`?"),
        ("3 wait", "did you mean `none`?"),
        ("3 use", "use one of: "),
        ("3,up,left", "join the buttons with `+`"),
        ("3 up=1", "write just `up`"),
        ("1,000 up", "write a count, a space and the buttons"),
        ("3 stick=0,−127", "replace the long dash"),
        ("3 “up”", "replace the curly quotes"),
    ] {
        let found = error(line).remedy().to_owned();
        assert!(found.starts_with(remedy), "{line}: {found}");
    }
}

#[test]
fn a_later_version_is_refused_before_its_lines_are_read() {
    assert_eq!(parse("version 1\n3 up"), parse("3 up"));
    assert_eq!(
        error("version 2\n3 rumble").cause(),
        "this script is of version 2, and only version 1 is known"
    );
}

#[test]
fn malformed_lines_are_errors() {
    let lines = [
        "up",
        "3",
        "-1 up",
        "1.5 up",
        "1 up+",
        "1 up left",
        "1 up=1",
        "1 stick",
        "1 stick=0",
        "1 stick=0,129",
        "1 dt=0",
        "1 dt=41",
        "1 dt=10+dt=20",
        "99999999999999999999999 up",
        "10000000 up\n1 up",
    ];
    for line in lines {
        assert!(!error(line).remedy().is_empty(), "{line}");
    }
}

#[test]
fn truncating_keeps_the_first_frames() {
    let mut script = parse("2 up\n3 down\n4 left");
    script.truncate(3);
    assert_eq!(script, parse("2 up\n1 down"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_written_script_reads_back_the_same(
        runs in prop::collection::vec((0..9usize, any::<(u16, [u8; 4])>(), Frame::DT_RANGE), 0..9),
    ) {
        let mut script = Script::default();
        for (count, (buttons, [x, y, rx, ry]), dt) in runs {
            let (stick, right_stick) = (Stick { x, y }, Stick { x: rx, y: ry });
            script.push(count, Frame { pad: Pad { buttons: Buttons(buttons), stick, right_stick }, dt });
        }
        prop_assert_eq!(parse(&script.to_string()), script);
    }

    #[test]
    fn an_error_always_points_inside_the_text(text in "[0-9a-zé+=,# \n-]{0,30}") {
        if let Err(error) = text.parse::<Script>() {
            prop_assert!(text.get(error.origin().unwrap().span()).is_some());
        }
    }
}
