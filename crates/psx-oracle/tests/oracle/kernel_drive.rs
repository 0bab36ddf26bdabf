//! The kernel's calls to the drive. The rules are psx-spx's "BIOS CDROM Functions".

use psx_disc::{DiscBuilder, Lba};
use psx_oracle::Table::{A, B};
use psx_oracle::{Oracle, Reg};

use crate::rig::{BUFFER, Rig, disc_image, run, run_image};
use crate::traps::{DRIVE, NEAR};

/// The driver's own events, by their handles.
const TRANSFERRED: u32 = 0xf100_0000;
const COMPLETED: u32 = 0xf100_0001;
const ERROR: u32 = 0xf100_0004;

fn disc() -> DiscBuilder {
    let sectors = [vec![1; 2048], vec![2; 2048], vec![3; 2048]];
    DiscBuilder::new("TEST").file_at("A", NEAR, sectors.concat())
}

fn with_interrupts() -> Oracle {
    run_image(&disc_image(disc(), "li a0, 2; syscall", ""))
}

/// Starts a call, and runs until `event` comes, which must not be at once.
fn request(psx: &mut Oracle, number: u32, arguments: &[u32], event: u32) {
    assert_eq!(psx.kernel(A, number, arguments), 1);
    assert_eq!(psx.kernel(B, 0x0b, &[event]), 0);
    assert_eq!(psx.kernel(A, 0x81, &[0]), 0, "one call at a time");
    let came = (0..120).any(|_| {
        psx.run_blanks(1).unwrap();
        psx.kernel(B, 0x0b, &[event]) == 1
    });
    assert!(came, "A({number:#x})");
}

fn seek(psx: &mut Oracle, to: Lba, event: u32) {
    psx.write(BUFFER, to.msf().to_bcd()).unwrap();
    request(psx, 0x78, &[BUFFER], event);
}

#[test]
fn an_asynchronous_read_ends_by_interrupt_and_its_mode_sets_the_size() {
    let mut psx = with_interrupts();
    seek(&mut psx, NEAR, COMPLETED);
    request(&mut psx, 0x7e, &[2, BUFFER, 0x80], COMPLETED);
    assert_eq!(psx.kernel(B, 0x0b, &[TRANSFERRED]), 1);
    assert_eq!(
        [2047, 2048, 4096].map(|at| psx.read::<u8>(BUFFER + at).unwrap()),
        [1, 2, 0]
    );

    seek(&mut psx, NEAR + 1, COMPLETED);
    request(&mut psx, 0x7e, &[2, BUFFER, 0x1a0], COMPLETED);
    for (at, lba, byte) in [(BUFFER, NEAR + 1, 2), (BUFFER + 0x924, NEAR + 2, 3)] {
        assert_eq!(psx.read::<[u8; 3]>(at).unwrap(), lba.msf().to_bcd());
        assert_eq!(psx.read::<u8>(at + 12).unwrap(), byte);
    }
    request(&mut psx, 0x7c, &[BUFFER], COMPLETED);
    assert_eq!(psx.read::<u8>(BUFFER).unwrap(), 2);
}

#[test]
fn an_error_of_the_drive_ends_the_call_and_is_kept() {
    let mut psx = with_interrupts();
    psx.open_lid();
    seek(&mut psx, NEAR, ERROR);
    psx.kernel(A, 0x94, &[BUFFER, BUFFER + 1]);
    let [status, code] = psx.read::<[u8; 2]>(BUFFER).unwrap();
    assert_eq!((status & 0x11, code & 0x88 != 0), (0x11, true));
}

/// As PCSX-ReARMed has it.
#[test]
fn the_kernels_reads_leave_the_head_after_them_at_double_speed() {
    let main = format!(
        "li a0, 1; li a1, {}; li a2, BUFFER; jal A; li t1, 0xa5
         li a0, 0x10; jal command; li a1, 0; lbu s0, CD + 1(s7); lbu s1, CD + 1(s7)
         li a0, 0x0f; jal command; li a1, 0; lbu s2, CD + 1(s7); nop",
        NEAR.0 + 2
    );
    let psx = run_image(&disc_image(disc(), &main, DRIVE));
    let [_, second, frame] = (NEAR + 2).msf().to_bcd().map(u32::from);
    assert_eq!(
        [Reg::S0, Reg::S1, Reg::S2].map(|reg| psx.reg(reg)),
        [second, frame, 0x80]
    );
}

/// As PCSX-ReARMed has it.
#[test]
fn removing_the_driver_enters_a_critical_section_and_starting_it_leaves_one() {
    let psx = run(
        "jal A; li t1, 0x71; mfc0 s0, $12; jal A; li t1, 0x72; mfc0 s1, $12; nop",
        "",
    );
    assert_eq!(
        [Reg::S0, Reg::S1].map(|reg| psx.reg(reg) & 0x401),
        [0x401, 0]
    );
}

#[test]
fn a_program_that_polls_the_drive_with_interrupts_on_is_not_caught_in_them() {
    let main = "li a0, 2; syscall; li a0, 1; jal command; li a1, 0";
    assert_eq!(run_image(&disc_image(disc(), main, DRIVE)).reg(Reg::V0), 3);
}
