//! Truncated and corrupt files.

use playpen_content::{Detail, Library};
use playpen_sim::level::{Behaviour, Hinge, Travel};
use playpen_sim::{Game, Progress, Ticks};
use psx_math::Random;
use psx_pad::Script;

use super::open;
use super::stand_in::StandIn;
use super::writer::{Poke, Press};

const FILES: [(u16, &str); 9] = [
    (239, "TEMPLATE.BIN"),
    (245, "DB03MOD.BIN"),
    (277, "DB03ANM.BIN"),
    (309, "DB03FRM.BIN"),
    (341, "DB03ROT.BIN"),
    (373, "DB03HIE.BIN"),
    (405, "DB03LP.BIN"),
    (437, "LEVEL03.BIN"),
    (469, "LEVEL03.COL"),
];

fn press() -> Press {
    let mut level = StandIn::new(3, 1);
    level.add(1, Behaviour::HingedDoor(Hinge::default()), 1);
    level.add(2, Behaviour::Mover(Travel::default()), 1);
    level.someone(3, 2, 1).route = level.goal(2);
    level.scattered(4, 0..3, true);
    level.press()
}

fn refusal(press: &Press) -> String {
    open(press).load("3", Detail::Full).unwrap_err().to_string()
}

#[test]
fn a_truncated_file_is_named_with_the_offset() {
    let whole = press();
    for (number, name) in FILES {
        let mut press = whole.clone();
        let file = press.files.get_mut(&number).unwrap();
        file.truncate(file.len() - 7);
        let error = refusal(&press);
        assert!(
            error.starts_with(&format!("{name} at offset 0x")),
            "{error}"
        );
    }
}

#[test]
fn a_huge_count_is_refused_before_anything_is_allocated() {
    let whole = press();
    let cases = [
        (405, 0, "DB03LP.BIN at offset 0x4"),
        (437, 4, "LEVEL03.BIN at offset 0x8"),
        (469, 0x20, "LEVEL03.COL at"),
    ];
    for (number, at, place) in cases {
        let mut press = whole.clone();
        press.files.get_mut(&number).unwrap().words(at, &[-1]);
        assert!(refusal(&press).starts_with(place), "{}", refusal(&press));
    }
    let mut press = whole;
    press.files.insert(245, vec![0; (2 << 20) + 1]);
    assert!(refusal(&press).starts_with("DB03MOD.BIN is said to have 2097153 bytes"));
}

#[test]
fn a_corrupt_level_is_refused_or_can_be_played() {
    let (whole, mut random, mut played) = (press(), Random(7), 0);
    let pad: Script = "20 up\n1 cross\n20 up+left".parse().unwrap();
    for (number, _) in FILES.repeat(6) {
        let mut press = whole.clone();
        let file = press.files.get_mut(&number).unwrap();
        for _ in 0..4 {
            // Counts and offsets are mostly near the start.
            let at = usize::from(u16::from_le_bytes([random.draw(), random.draw()]))
                >> (random.draw() % 12);
            let at = at % file.len();
            file[at] = random.draw();
        }
        if let Ok(level) = open(&press).load("3", Detail::Full) {
            let mut game = Game::new(&level, Progress::seeded(0));
            pad.frames()
                .for_each(|frame| _ = game.step(&level, frame.pad, Ticks::FRAME));
            played += 1;
        }
    }
    assert!((1..54).contains(&played), "{played} were played");
}
