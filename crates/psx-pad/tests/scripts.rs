//! Pad scripts, read and written.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use psx_pad::{Buttons, Frame, Pad, Script, ScriptError, Stick};

fn parse(text: &str) -> Script {
    text.parse().unwrap()
}

fn error(text: &str) -> ScriptError {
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
    assert_eq!((error.line, error.span), (3, (13..18).into()));
    assert_eq!(error.remedy, "did you mean `cross`?");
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
        assert!(!error(line).remedy.is_empty(), "{line}");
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
            prop_assert!(text.get(error.span.offset()..error.span.offset() + error.span.len()).is_some());
        }
    }
}
