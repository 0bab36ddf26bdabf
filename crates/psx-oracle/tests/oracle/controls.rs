//! Pad scripts that work the second pad, the lid and the disc; and snapshots of what was on it.

use std::ops::ControlFlow;

use psx_disc::{DiscBuilder, Lba};
use psx_oracle::{Image, Oracle, Snapshot, Table};
use psx_pad::ConsoleScript;

use crate::rig::{BUFFER, FAILED, Rig, disc_image, image};

fn play(psx: &mut Oracle, script: &str) -> psx_oracle::Result<()> {
    let script: ConsoleScript = script.parse().unwrap();
    psx.play(&script, script.len() as u64, None, |_, _| {
        ControlFlow::Continue(())
    })
}

fn with_file(byte: u8) -> DiscBuilder {
    DiscBuilder::new("V").file_at("DATA", Lba(100), vec![byte; 2048])
}

fn two_discs() -> Image {
    disc_image(with_file(1), "", "")
        .with_disc(with_file(2).build().unwrap())
        .unwrap()
}

/// The file's first byte, as the kernel reads it.
fn read_file(psx: &mut Oracle) -> Option<u8> {
    let name = psx.text(0, "cdrom:DATA;1");
    let file = psx.kernel(Table::B, 0x32, &[name, 1]);
    if file == FAILED {
        return None;
    }
    psx.kernel(Table::B, 0x34, &[file, BUFFER, 2048]);
    psx.kernel(Table::B, 0x36, &[file]);
    psx.read(BUFFER).ok()
}

#[test]
fn the_kernels_reads_follow_a_change_of_disc_and_a_snapshot_puts_the_old_one_back() {
    let mut psx = Oracle::boot(&two_discs());
    assert_eq!(read_file(&mut psx), Some(1));
    let first = psx.snapshot();
    play(&mut psx, "30 disc=2").unwrap();
    assert_eq!(read_file(&mut psx), None);
    play(&mut psx, "130 none").unwrap();
    assert_eq!(read_file(&mut psx), Some(2));
    let second = Snapshot::from_bytes(&psx.snapshot().to_bytes()).unwrap();
    psx.restore(&first).unwrap();
    assert_eq!(read_file(&mut psx), Some(1));
    let mut other = Oracle::boot(&two_discs());
    other.restore(&second).unwrap();
    assert_eq!(read_file(&mut other), Some(2));
    play(&mut other, "1 disc=none | 130 none").unwrap();
    assert_eq!(read_file(&mut other), None);
}

#[test]
fn an_executable_reads_the_disc_beside_it() {
    let image = image("", "")
        .with_disc(with_file(7).build().unwrap())
        .unwrap();
    assert_eq!(read_file(&mut Oracle::boot(&image)), Some(7));
}

#[test]
fn a_snapshot_holds_for_another_disc_only_until_a_sector_that_differs_is_read() {
    let boot = |byte| Oracle::boot(&disc_image(with_file(byte), "", ""));
    let mut psx = boot(1);
    let before = Snapshot::from_bytes(&psx.snapshot().to_bytes()).unwrap();
    read_file(&mut psx);
    let after = psx.snapshot();
    assert!(boot(2).restore(&before).is_ok());
    for snapshot in [Snapshot::from_bytes(&after.to_bytes()).unwrap(), after] {
        assert!(boot(1).restore(&snapshot).is_ok());
        let error = boot(2).restore(&snapshot).unwrap_err().to_string();
        assert!(
            error.contains("differs in what the program had read"),
            "{error}"
        );
    }
}

#[test]
fn a_script_that_cannot_be_carried_out_is_refused_before_it_starts() {
    let cases = [
        ("5 none | 1 disc=3", "disc 3: the set has 2"),
        ("5 none | 1 p2.cross", "a pad in port 2"),
        ("5 none | 1 analog", "a DualShock in port 1"),
        ("5 none | 1 l3", "a DualShock in port 1"),
    ];
    for (script, cause) in cases {
        let mut psx = Oracle::boot(&two_discs());
        let error = play(&mut psx, script).unwrap_err().to_string();
        assert!(error.contains(cause) && psx.blanks() == 0, "{error}");
    }
}

#[test]
fn the_second_pad_and_its_analog_button_reach_the_program() {
    let script = "1 p2.analog | 3 cross+p2.start+p2.stick=1,2";
    let main = "li a0, BUFFER; li a1, 34; addiu a2, a0, 64; li a3, 34; jal B; li t1, 0x12; jal B; li t1, 0x13";
    let mut psx = Oracle::boot(&image(main, ""));
    psx.plug_for(&script.parse().unwrap());
    play(&mut psx, script).unwrap();
    assert_eq!(psx.read::<[u8; 4]>(BUFFER).unwrap(), [0, 0x41, 0xff, 0xbf]);
    assert_eq!(
        psx.read::<[u8; 8]>(BUFFER + 64).unwrap(),
        [0, 0x73, 0xf7, 0xff, 127, 127, 128, 129]
    );
}
