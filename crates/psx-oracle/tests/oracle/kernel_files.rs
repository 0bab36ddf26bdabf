//! Booting a disc, and the kernel's files on discs and cards.

use psx_disc::{DiscBuilder, Lba};
use psx_oracle::Table::{A, B, C};
use psx_oracle::asm::assemble;
use psx_oracle::{Image, Oracle, Reg};

use crate::rig::{BUFFER, FAILED, Rig, disc_image, idle, run, run_image};

const OPEN: u32 = 0x32;
const SEEK: u32 = 0x33;
const READ: u32 = 0x34;
const WRITE: u32 = 0x35;
const CLOSE: u32 = 0x36;
const ERRNO: u32 = 0x54;
const ONE_NEW_BLOCK: u32 = 0x1_0200;

fn open(psx: &mut Oracle, name: &str, mode: u32) -> u32 {
    let name = psx.text(0, name);
    psx.kernel(B, OPEN, &[name, mode])
}

/// The names and sizes that `firstfile` and `nextfile` give.
fn list(psx: &mut Oracle, pattern: &str) -> Vec<(String, u32)> {
    let pattern = psx.text(0, pattern);
    let (mut entry, mut found) = (psx.kernel(B, 0x42, &[pattern, BUFFER]), Vec::new());
    while entry != 0 {
        let name = psx.read::<[u8; 20]>(entry).unwrap();
        found.push((
            String::from_utf8_lossy(&name).replace('\0', ""),
            psx.read(entry + 0x18).unwrap(),
        ));
        entry = psx.kernel(B, 0x43, &[BUFFER]);
    }
    found
}

#[test]
fn a_disc_boots_as_its_system_cnf_says() {
    let config = "BOOT=cdrom:\\game\\abcd_123.45;1\r\nTCB=6\r\nEVENT=20\r\nSTACK=801F0000\r\n";
    let mut exe = assemble(0x8003_0000, "nop; start: nop").unwrap().to_exe();
    exe.gp = 0x1234;
    let disc = DiscBuilder::new("TEST")
        .file("SYSTEM.CNF", config.into())
        .file("GAME/ABCD_123.45", exe.to_bytes());
    let mut psx = Oracle::boot(&Image::from_disc(disc.build().unwrap()).unwrap());
    assert_eq!(
        [psx.pc(), psx.reg(Reg::SP), psx.reg(Reg::GP)],
        [0x8003_0004, 0x801f_0000, 0x1234]
    );
    psx.kernel(A, 0x9d, &[BUFFER, BUFFER + 4, BUFFER + 8]);
    assert_eq!(psx.read::<[u32; 3]>(BUFFER).unwrap(), [32, 6, 0x801f_0000]);
}

#[test]
fn a_file_on_the_disc_is_read_by_whole_sectors() {
    let bytes = [vec![1; 2048], vec![2; 100]].concat();
    let disc = DiscBuilder::new("TEST")
        .file_at("DATA/A.BIN", Lba(100), bytes)
        .file("DATA/B.TXT", vec![3]);
    let mut psx = Oracle::boot(&disc_image(disc, "", ""));
    assert_eq!(
        [
            open(&mut psx, "cdrom:\\A.BIN;1", 1),
            psx.kernel(B, ERRNO, &[])
        ],
        [FAILED, 2]
    );
    let file = open(&mut psx, "cdrom:\\DATA\\A.BIN;1", 1);
    assert_eq!(
        [
            psx.kernel(B, READ, &[file, BUFFER, 100]),
            psx.kernel(B, ERRNO, &[])
        ],
        [FAILED, 0x16]
    );
    assert_eq!(psx.kernel(B, SEEK, &[file, 2048, 0]), 2048);
    assert_eq!(psx.kernel(B, READ, &[file, BUFFER, 2048]), 100);
    assert_eq!(psx.read::<[u8; 2]>(BUFFER + 99).unwrap(), [2, 0]);
    assert_eq!(
        [(); 2].map(|()| psx.kernel(B, CLOSE, &[file])),
        [file, FAILED]
    );

    let (directory, name) = (psx.text(1, "cdrom:\\DATA"), psx.text(2, "A.BIN;1"));
    psx.kernel(B, 0x40, &[directory]);
    assert_eq!(psx.kernel(A, 0xa4, &[name]), 100);
    assert_eq!(
        list(&mut psx, "cdrom:*"),
        [("A.BIN;1".into(), 2148), ("B.TXT;1".into(), 1)]
    );
}

#[test]
fn a_program_loads_and_runs_another() {
    let other = assemble(0x8004_0000, "li gp, 1; jr ra; addu v1, a0, a1")
        .unwrap()
        .to_exe();
    let disc = DiscBuilder::new("TEST").file("OTHER.EXE", other.to_bytes());
    let main = "li s0, 7; la a0, name; li a1, BUFFER; jal A; li t1, 0x42
                li a0, BUFFER; li a1, 20; li a2, 3; jal A; li t1, 0x43";
    let psx = run_image(&disc_image(
        disc,
        main,
        r#"name: .asciz "cdrom:\\OTHER.EXE;1""#,
    ));
    assert_eq!(
        [Reg::V0, Reg::V1, Reg::S0].map(|reg| psx.reg(reg)),
        [1, 23, 7]
    );
}

#[test]
fn a_save_written_by_one_console_is_read_by_another() {
    // The spaces at the end are part of the name.
    let (mut writer, mut reader, name) = (idle(), idle(), "bu00:BASLUS-00000Games   ");
    let file = open(&mut writer, name, ONE_NEW_BLOCK);
    writer.write(BUFFER, [9_u8; 128]).unwrap();
    writer.kernel(B, SEEK, &[file, 256, 0]);
    assert_eq!(writer.kernel(B, WRITE, &[file, BUFFER, 128]), 128);
    assert_eq!(
        [
            open(&mut writer, name, ONE_NEW_BLOCK),
            writer.kernel(B, ERRNO, &[])
        ],
        [FAILED, 0x11]
    );

    reader.insert_card(0, writer.card(0).cloned());
    assert_eq!(
        list(&mut reader, "bu00:BASLUS*"),
        [(name[5..].into(), 8192)]
    );
    let file = open(&mut reader, name, 1);
    assert_eq!(reader.kernel(B, READ, &[file, BUFFER, 384]), 384);
    assert_eq!(reader.read::<[u8; 2]>(BUFFER + 255).unwrap(), [0, 9]);
}

#[test]
fn card_files_are_renamed_erased_brought_back_and_formatted_away() {
    let mut psx = idle();
    open(&mut psx, "bu00:ONE", ONE_NEW_BLOCK);
    assert_eq!(
        [
            open(&mut psx, "bu00:BIG", 0xf_0200),
            psx.kernel(B, ERRNO, &[])
        ],
        [FAILED, 0x1c]
    );
    let (one, two) = (psx.text(1, "bu00:ONE"), psx.text(2, "bu00:TWO"));
    for (call, arguments, left) in [
        (0x44, [one, two], 1),
        (0x45, [two, 0], 0),
        (0x46, [two, 0], 1),
        (0x41, [two, 0], 0),
    ] {
        assert_eq!(psx.kernel(B, call, &arguments), 1);
        assert_eq!(list(&mut psx, "bu00:T?O").len(), left, "after {call:#x}");
    }
    assert_eq!(psx.kernel(B, 0x45, &[two]), 0);
}

/// psx-spx, B(55h). Final Fantasy Tactics needs this to save.
#[test]
fn each_file_has_its_own_error() {
    let mut psx = idle();
    assert_eq!(open(&mut psx, "bu00:SAVE", 1), FAILED);
    let file = open(&mut psx, "bu00:SAVE", ONE_NEW_BLOCK);
    assert_eq!(
        [psx.kernel(B, 0x55, &[file]), psx.kernel(B, ERRNO, &[])],
        [0, 2]
    );
    psx.kernel(B, SEEK, &[file, 1, 0]);
    assert_eq!(psx.kernel(B, READ, &[file, BUFFER, 128]), FAILED);
    assert_eq!(
        [file, 1, 9].map(|handle| psx.kernel(B, 0x55, &[handle])),
        [0x16, 0, FAILED]
    );
}

/// psx-spx, "BIOS Control Blocks".
#[test]
fn an_open_file_is_described_in_its_control_block() {
    let disc = DiscBuilder::new("TEST").file_at("A", Lba(100), vec![1; 5000]);
    let mut psx = Oracle::boot(&disc_image(disc, "", ""));
    let file = open(&mut psx, "cdrom:\\A;1", 1);
    psx.kernel(B, READ, &[file, BUFFER, 2048]);
    let block = psx.read::<u32>(0x140).unwrap() + 0x2c * file;
    let [
        mode,
        _,
        _,
        _,
        position,
        flags,
        error,
        device,
        size,
        first,
        handle,
    ] = psx.read::<[u32; 11]>(block).unwrap();
    assert_eq!(
        [mode, position, flags, error, size, first, handle],
        [1, 2048, 0x14, 0, 5000, 100, file]
    );
    assert_eq!(psx.read_string(psx.read(device).unwrap()).unwrap(), "cdrom");

    // The block is the file: a program that changes it reads elsewhere.
    psx.write(block + 0x10, [0_u32, 0x14, 0, device, 2048, 16])
        .unwrap();
    psx.kernel(B, READ, &[file, BUFFER, 2048]);
    assert_eq!(&psx.read::<[u8; 5]>(BUFFER + 1).unwrap(), b"CD001");
}

/// psx-spx, "BIOS Control Blocks", B(47h) and B(49h).
#[test]
fn a_programs_own_device_is_called() {
    let device = r#"
        device: .word name, 0x10, 1, about, init, opens, 0, 0, 0, reads; .space 0x24; .word fails
        init:   li t0, BUFFER; li t1, 7; jr ra; sw t1, 0(t0)
        opens:  lw t0, 4(a0); lbu t1, 0(a1); sw t0, 0x20(a0); sw t1, 0x24(a0); jr ra; li v0, 0
        reads:  lw t0, 0x20(a0); lw t1, 0x24(a0); sb t0, 0(a1); sb t1, 1(a1); jr ra; move v0, a2
        fails:  li t0, 6; sw t0, 0x18(a0); jr ra; li v0, 1
        name:   .asciz "host"
        about:  .asciz "OURS""#;
    let mut psx = run("", device);
    assert_eq!(psx.kernel(B, 0x47, &[psx.at("device")]), 1);
    assert_eq!(psx.read::<u32>(BUFFER).unwrap(), 7);
    let file = open(&mut psx, "host12:x", 1);
    assert_eq!(psx.kernel(B, READ, &[file, BUFFER, 2]), 2);
    assert_eq!(psx.read::<[u8; 2]>(BUFFER).unwrap(), [0x12, b'x']);
    let name = psx.text(1, "host:");
    assert_eq!(
        [psx.kernel(B, 0x59, &[name]), psx.kernel(B, ERRNO, &[])],
        [0, 6]
    );
    psx.kernel(B, 0x49, &[]);
    assert!(psx.take_text().contains("host:\tOURS"));

    assert_eq!(psx.kernel(B, 0x48, &[psx.at("name")]), 1);
    assert_eq!(
        [open(&mut psx, "host:x", 1), psx.kernel(B, ERRNO, &[])],
        [FAILED, 0x13]
    );
}

/// psx-spx, C(1Ah).
#[test]
fn the_find_mode_lists_deleted_files() {
    let mut psx = idle();
    open(&mut psx, "bu00:KEPT", ONE_NEW_BLOCK);
    open(&mut psx, "bu00:GONE", ONE_NEW_BLOCK);
    let gone = psx.text(1, "bu00:GONE");
    psx.kernel(B, 0x45, &[gone]);
    assert_eq!(list(&mut psx, "bu00:*"), [("KEPT".into(), 8192)]);
    psx.kernel(C, 0x1a, &[1]);
    assert_eq!(psx.kernel(C, 0x1d, &[]), 1);
    assert_eq!(list(&mut psx, "bu00:*"), [("GONE".into(), 8192)]);
    assert_eq!(psx.read::<u32>(BUFFER + 0x14).unwrap(), 0xa0);
}

/// psx-spx, "File Error Numbers": 0x10 for a file of the disc before.
#[test]
fn files_are_read_from_the_disc_that_is_in_the_drive_now() {
    let disc = |volume: &str, byte: u8| DiscBuilder::new(volume).file("A", vec![byte; 2048]);
    let image = disc_image(disc("ONE", 1), "", "");
    let mut psx = Oracle::boot(&image.with_disc(disc("TWO", 2).build().unwrap()).unwrap());
    let old = open(&mut psx, "cdrom:\\A;1", 1);
    psx.change_disc(Some(1)).unwrap();
    assert_eq!(open(&mut psx, "cdrom:\\A;1", 1), FAILED);
    psx.close_lid();
    assert_eq!(
        [
            psx.kernel(B, READ, &[old, BUFFER, 2048]),
            psx.kernel(B, ERRNO, &[])
        ],
        [FAILED, 0x10]
    );
    let new = open(&mut psx, "cdrom:\\A;1", 1);
    psx.kernel(B, READ, &[new, BUFFER, 2048]);
    assert_eq!(psx.read::<u8>(BUFFER).unwrap(), 2);
    assert!(psx.notes().is_empty());
}

#[test]
fn opening_a_file_with_the_tray_empty_says_what_to_do() {
    let mut psx = idle();
    assert_eq!(open(&mut psx, "cdrom:\\A;1", 1), FAILED);
    assert!(psx.notes()[0].contains("--insert"));
}
