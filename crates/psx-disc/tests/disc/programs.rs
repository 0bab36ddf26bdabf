//! Executables and `SYSTEM.CNF`.

use psx_disc::{DiscBuilder, Exe, Region, SystemCnf};

use crate::samples::*;

#[test]
fn an_executables_header_keeps_every_field() {
    let mut exe = exe();
    (
        exe.gp,
        exe.bss_address,
        exe.bss_size,
        exe.stack_offset,
        exe.region,
    ) = (1, 2, 3, 4, Some(Region::Europe));
    let bytes = exe.to_bytes();
    assert_eq!(
        bytes[0x10..0x20],
        [8, 0, 1, 0x80, 1, 0, 0, 0, 0, 0, 1, 0x80, 0, 0x10, 0, 0]
    );
    assert_eq!(Exe::parse(&bytes).unwrap(), exe);
    assert_eq!(
        (exe.bytes_at(0xa001_0004, 2), exe.bytes_at(0x8001_0fff, 2)),
        (Some(&[4, 5][..]), None)
    );
}

#[test]
fn an_executable_may_lack_its_padding_but_not_a_whole_sector() {
    let bytes = exe().to_bytes();
    assert_eq!(Exe::parse(&bytes[..4097]).unwrap().text, pattern(2049));
    assert_says(
        &told(Exe::parse(&bytes[..4096]).unwrap_err()),
        "promises 4096 bytes, but 2048 follow",
    );
    assert_says(
        &told(Exe::parse(&bytes[..100]).unwrap_err()),
        "inside its header",
    );
}

#[test]
fn system_cnf_has_hexadecimal_numbers_and_loose_spacing() {
    let config = SystemCnf::parse(
        b"boot=cdrom:\\main.exe;1 one two\nTCB =\ta\r\nEVENT = 10 ;sixteen\rSTACK=801FFFF0\0TCB=9",
    );
    assert_eq!(
        (config.boot.as_str(), config.argument.as_str()),
        (r"cdrom:\main.exe;1", "one two")
    );
    assert_eq!(
        (config.threads, config.events, config.stack),
        (10, 16, 0x801f_fff0)
    );
    assert_eq!(SystemCnf::parse(config.to_string().as_bytes()), config);
}

#[test]
fn a_disc_with_no_system_cnf_boots_psx_exe() {
    let disc = DiscBuilder::new("V")
        .file("PSX.EXE", exe().to_bytes())
        .build()
        .unwrap();
    assert_eq!(disc.boot().unwrap().exe, exe());
    let text = DiscBuilder::new("V")
        .file("PSX.EXE", vec![b'x'; 5000])
        .build()
        .unwrap();
    assert!(told(text.boot().unwrap_err()).contains("PS-X EXE"));
    assert_says(
        &told(DiscBuilder::new("V").build().unwrap().boot().unwrap_err()),
        "no cdrom:\\PSX.EXE;1",
    );
}
