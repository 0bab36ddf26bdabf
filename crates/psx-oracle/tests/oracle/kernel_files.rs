//! Booting a disc, and the kernel's files on discs and cards.

use psx_disc::{DiscBuilder, Lba, MemoryCard};
use psx_oracle::Table::{A, B};
use psx_oracle::asm::assemble;
use psx_oracle::{Image, Oracle, Reg};

use crate::rig::{BUFFER, FAILED, Rig, disc_image, idle, run_image};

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

/// Opens the eight events that card code waits on, and gives a way to see which are pending.
pub fn card_events(psx: &mut Oracle) -> impl Fn(&mut Oracle) -> Vec<(u32, u32)> + use<> {
    let kinds = [0xf400_0001, 0xf000_0011]
        .into_iter()
        .flat_map(|class| [4, 0x8000, 0x100, 0x2000].map(|spec| (class, spec)));
    let opened: Vec<_> = kinds
        .map(|kind| (kind, psx.kernel(B, 0x08, &[kind.0, kind.1, 0x2000, 0])))
        .collect();
    for (_, event) in &opened {
        psx.kernel(B, 0x0c, &[*event]);
    }
    move |psx| {
        opened
            .iter()
            .filter(|(_, event)| psx.kernel(B, 0x0b, &[*event]) == 1)
            .map(|(kind, _)| *kind)
            .collect()
    }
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

#[test]
fn an_asynchronous_write_returns_nothing_and_delivers_events() {
    let mut psx = idle();
    let pending = card_events(&mut psx);
    let file = open(&mut psx, "bu00:ONE", ONE_NEW_BLOCK | 0x8000);
    assert_eq!(psx.kernel(B, WRITE, &[file, BUFFER, 128]), 0);
    assert_eq!(pending(&mut psx), [(0xf400_0001, 4), (0xf000_0011, 4)]);
}

#[test]
fn raw_frames_are_read_and_written_with_an_event() {
    let mut psx = idle();
    let pending = card_events(&mut psx);
    assert_eq!(psx.kernel(B, 0x4f, &[0, 0, BUFFER]), 1);
    assert_eq!(
        (psx.read_string(BUFFER).unwrap(), pending(&mut psx)),
        ("MC".into(), vec![(0xf000_0011, 4)])
    );
    assert_eq!(
        [100, 0x401].map(|frame| psx.kernel(B, 0x4e, &[0, frame, BUFFER])),
        [1, 0]
    );
    assert_eq!(
        psx.card(0).unwrap().frame(100),
        psx.card(0).unwrap().frame(0)
    );
    psx.kernel(B, 0x4f, &[0x10, 0, BUFFER]);
    assert_eq!(
        [psx.kernel(B, 0x5c, &[0]), psx.kernel(B, 0x5d, &[1])],
        [1, 0x11]
    );
}

#[test]
fn loading_a_blank_card_says_that_it_is_new() {
    let mut psx = idle();
    let pending = card_events(&mut psx);
    psx.kernel(A, 0xac, &[0]);
    assert_eq!(pending(&mut psx), [(0xf400_0001, 4), (0xf000_0011, 4)]);
    psx.insert_card(
        0,
        Some(MemoryCard::try_from(vec![0; MemoryCard::SIZE]).unwrap()),
    );
    psx.kernel(A, 0xac, &[0]);
    assert_eq!(pending(&mut psx), [(0xf400_0001, 0x2000), (0xf000_0011, 4)]);
}
