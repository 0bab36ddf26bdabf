//! The kernel's card driver. The rules are psx-spx's "BIOS Memory Card Functions". The events,
//! and the blanks that an operation takes, were measured under OpenBIOS.

use psx_disc::MemoryCard;
use psx_oracle::Oracle;
use psx_oracle::Table::{A, B};

use crate::rig::{BUFFER, FAILED, Rig, run};

const SOFTWARE: u32 = 0xf400_0001;
const HARDWARE: u32 = 0xf000_0011;
const DONE: u32 = 4;
const NO_CARD: u32 = 0x100;
const NEW_CARD: u32 = 0x2000;
const ERROR: u32 = 0x8000;

const BU_INIT: u32 = 0x70;
const INFO: u32 = 0xab;
const LOAD: u32 = 0xac;
const OPEN: u32 = 0x32;
const WRITE: u32 = 0x35;
const WRITE_FRAME: u32 = 0x4e;
const READ_FRAME: u32 = 0x4f;
const STATUS: u32 = 0x5c;

const START: &str = "li a0, 0; jal B; li t1, 0x4a; jal B; li t1, 0x4b";

/// Opens the eight events that card code waits on, and gives a way to see which are pending.
pub fn card_events(psx: &mut Oracle) -> impl Fn(&mut Oracle) -> Vec<(u32, u32)> + use<> {
    let mut opened = Vec::new();
    for class in [SOFTWARE, HARDWARE] {
        for spec in [DONE, ERROR, NO_CARD, NEW_CARD] {
            let event = psx.kernel(B, 0x08, &[class, spec, 0x2000, 0]);
            psx.kernel(B, 0x0c, &[event]);
            opened.push((event, (class, spec)));
        }
    }
    move |psx| {
        let pending = opened
            .iter()
            .filter(|(event, _)| psx.kernel(B, 0x0b, &[*event]) == 1);
        pending.map(|(_, kind)| *kind).collect()
    }
}

/// A console whose driver is running, and has taken the card into use.
fn ready() -> Oracle {
    let mut psx = run(&format!("{START}; jal A; li t1, {BU_INIT}"), "");
    // The first slot has just had its turn.
    psx.run_blanks(2).unwrap();
    psx.wait(20_000);
    psx
}

/// Runs until the slot is no longer busy, and gives the blanks that this took.
fn settle(psx: &mut Oracle, slot: u32) -> u64 {
    let start = psx.blanks();
    while psx.kernel(B, STATUS, &[slot]).is_multiple_of(2) {
        assert!(psx.blanks() < start + 200);
        psx.run_blanks(1).unwrap();
        psx.wait(20_000);
    }
    psx.blanks() - start
}

#[test]
fn an_operation_is_busy_until_a_later_blank_delivers_its_events() {
    let mut psx = ready();
    let pending = card_events(&mut psx);
    assert_eq!(psx.kernel(A, INFO, &[0]), 1);
    assert_eq!(psx.kernel(B, STATUS, &[0]), 8);
    assert_eq!(psx.kernel(B, READ_FRAME, &[0, 0, BUFFER]), 0);
    assert_eq!(pending(&mut psx), []);
    assert_eq!(settle(&mut psx, 0), 2);
    assert_eq!(pending(&mut psx), [(SOFTWARE, DONE), (HARDWARE, DONE)]);
}

/// Nuclear Strike drives the card so.
#[test]
fn a_callback_that_starts_the_next_operation_is_called_every_second_blank() {
    let main = format!(
        "{START}; jal A; li t1, {BU_INIT}
         li a0, {SOFTWARE}; li a1, {DONE}; li a2, 0x1000; la a3, again; jal B; li t1, 8
         move a0, v0; jal B; li t1, 0x0c; jal again; nop"
    );
    let again = "again: la t0, calls; lw t1, 0(t0); li a0, 0; addiu t1, t1, 1; sw t1, 0(t0); j A; li t1, 0xab
                 calls: .word 0";
    let mut psx = run(&main, again);
    psx.run_blanks(21).unwrap();
    assert_eq!(psx.word("calls"), 1 + 10);
}

#[test]
fn raw_frames_are_read_and_written_with_an_event() {
    let mut psx = ready();
    let pending = card_events(&mut psx);
    assert_eq!(psx.kernel(B, READ_FRAME, &[0, 0, BUFFER]), 1);
    assert_eq!(
        [psx.kernel(B, STATUS, &[0]), psx.read(BUFFER).unwrap()],
        [2, 0]
    );
    settle(&mut psx, 0);
    assert_eq!(psx.read_string(BUFFER).unwrap(), "MC");
    assert_eq!(pending(&mut psx), [(HARDWARE, DONE)]);

    assert_eq!(
        [0x401, 100].map(|frame| psx.kernel(B, WRITE_FRAME, &[0, frame, BUFFER])),
        [0, 1]
    );
    assert_eq!(
        [psx.kernel(B, STATUS, &[0]), psx.kernel(B, 0x5d, &[0])],
        [4, 1]
    );
    let card = psx.card(0).unwrap();
    assert_eq!(card.frame(100), card.frame(0));

    for (port, frame, status, spec) in [(0, 0x400, 0x21, ERROR), (0x10, 0, 0x11, NO_CARD)] {
        assert_eq!(psx.kernel(B, READ_FRAME, &[port, frame, BUFFER]), 1);
        assert_eq!(psx.kernel(B, 0x5d, &[port >> 4]), status);
        assert_eq!(pending(&mut psx), [(HARDWARE, spec)]);
    }
}

#[test]
fn a_card_that_was_just_put_in_is_new_until_it_is_written_to() {
    let mut psx = ready();
    let pending = card_events(&mut psx);
    psx.insert_card(0, Some(MemoryCard::formatted()));
    for call in [INFO, LOAD, INFO] {
        psx.kernel(A, call, &[0]);
        settle(&mut psx, 0);
        assert_eq!(
            pending(&mut psx),
            [(SOFTWARE, NEW_CARD), (HARDWARE, NEW_CARD)]
        );
    }
    psx.kernel(B, 0x50, &[]);
    psx.kernel(B, WRITE_FRAME, &[0, 63, BUFFER]);
    settle(&mut psx, 0);
    psx.kernel(A, LOAD, &[0]);
    assert_eq!(settle(&mut psx, 0), 72);
    assert_eq!(pending(&mut psx), [(SOFTWARE, DONE), (HARDWARE, DONE)]);
}

#[test]
fn loading_an_unformatted_card_says_that_it_is_new() {
    let mut psx = ready();
    psx.insert_card(0, MemoryCard::try_from(vec![0; MemoryCard::SIZE]).ok());
    psx.kernel(A, BU_INIT, &[]);
    let pending = card_events(&mut psx);
    psx.kernel(A, LOAD, &[0]);
    settle(&mut psx, 0);
    assert_eq!(pending(&mut psx), [(SOFTWARE, NEW_CARD), (HARDWARE, DONE)]);

    let name = psx.text(0, "bu00:SAVE");
    assert_eq!(psx.kernel(B, OPEN, &[name, 0x1_0200]), FAILED);
    psx.kernel(A, 0xad, &[1]);
    assert_eq!(psx.kernel(B, OPEN, &[name, 0x1_0200]), 2);
}

#[test]
fn the_calls_that_wait_are_quick_and_deliver_the_cards_event() {
    let mut psx = run(START, "");
    let pending = card_events(&mut psx);
    psx.kernel(A, BU_INIT, &[]);
    assert_eq!(pending(&mut psx), [(HARDWARE, DONE)]);
    let all = psx.text(0, "bu00:*");
    assert_eq!(psx.kernel(B, 0x42, &[all, BUFFER]), 0);
    assert_eq!(pending(&mut psx), [(HARDWARE, DONE)]);

    let name = psx.text(0, "bu00:SAVE");
    let file = psx.kernel(B, OPEN, &[name, 0x1_0202]);
    pending(&mut psx);
    assert_eq!(psx.kernel(B, WRITE, &[file, BUFFER, 0x2000]), 0x2000);
    assert_eq!(pending(&mut psx), [(SOFTWARE, DONE), (HARDWARE, DONE)]);
    assert_eq!(psx.blanks(), 0);
}

#[test]
fn a_call_that_waits_first_ends_an_operation_that_nothing_is_serving() {
    let mut psx = run("", "");
    assert_eq!(psx.kernel(A, LOAD, &[0]), 1);
    let name = psx.text(0, "bu00:SAVE");
    assert_eq!(psx.kernel(B, OPEN, &[name, 0x1_0202]), 2);
    assert_eq!(psx.kernel(B, STATUS, &[0]), 1);
}

#[test]
fn an_asynchronous_write_returns_at_once_and_goes_a_frame_at_a_time() {
    let mut psx = ready();
    let name = psx.text(0, "bu00:SAVE");
    let file = psx.kernel(B, OPEN, &[name, 0x1_8202]);
    let pending = card_events(&mut psx);
    let own_event = psx.kernel(B, 0x08, &[file, DONE, 0x2000, 0]);
    psx.kernel(B, 0x0c, &[own_event]);
    psx.write(BUFFER, [9_u8; 0x200]).unwrap();
    assert_eq!(psx.kernel(B, WRITE, &[file, BUFFER, 0x200]), 0);
    psx.run_blanks(5).unwrap();
    let saved = |psx: &Oracle| {
        psx.card(0)
            .unwrap()
            .read_file("SAVE")
            .unwrap()
            .iter()
            .filter(|&&byte| byte == 9)
            .count()
    };
    assert_eq!(
        (saved(&psx), pending(&mut psx)),
        (0x100, vec![(HARDWARE, DONE)])
    );
    settle(&mut psx, 0);
    assert_eq!(
        (saved(&psx), pending(&mut psx)),
        (0x200, vec![(SOFTWARE, DONE), (HARDWARE, DONE)])
    );
    assert_eq!(psx.kernel(B, 0x0b, &[own_event]), 1);
}

#[test]
fn a_file_of_a_card_that_has_been_changed_is_not_written_to_the_new_one() {
    let mut psx = ready();
    let name = psx.text(0, "bu00:SAVE");
    let file = psx.kernel(B, OPEN, &[name, 0x1_0202]);
    let mut other = MemoryCard::formatted();
    other.write_file("OTHER", &[1; 128]).unwrap();
    psx.insert_card(0, Some(other.clone()));
    assert_eq!(
        [
            psx.kernel(B, WRITE, &[file, BUFFER, 128]),
            psx.kernel(B, 0x55, &[file])
        ],
        [FAILED, 0x10]
    );
    assert_eq!(psx.card(0), Some(&other));
}
