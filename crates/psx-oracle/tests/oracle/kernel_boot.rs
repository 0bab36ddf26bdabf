//! What a program finds at its start, and how it starts others.

use psx_disc::{DiscBuilder, Exe};
use psx_oracle::Table::A;
use psx_oracle::asm::assemble;
use psx_oracle::{Cause, Config, Error, Image, Oracle, Reg, Video};

use crate::rig::{BUFFER, Rig, disc_image, idle, image, run};

fn exe(source: &str) -> Exe {
    assemble(0x8004_0000, source).unwrap().to_exe()
}

fn boot(disc: DiscBuilder) -> Oracle {
    Oracle::boot(&Image::from_disc(disc.build().unwrap()).unwrap())
}

/// The values are PCSX-ReARMed's.
#[test]
fn a_program_starts_with_the_drives_interrupts_and_channel_on() {
    let mut psx = Oracle::boot(&image("", ""));
    assert_eq!([psx.input(0x74) & 0x7ff, psx.input(0xf0)], [0x0c, 0x9099]);
}

/// psx-spx, A(43h). Kurushi has this line, and the capital X makes its number 0.
#[test]
fn a_stack_of_0_in_system_cnf_keeps_the_kernels() {
    let config = "BOOT=cdrom:\\A;1\r\nSTACK = 0X801FFF00\r\n";
    let psx = boot(
        DiscBuilder::new("TEST")
            .file("SYSTEM.CNF", config.into())
            .file("A", exe("nop").to_bytes()),
    );
    assert_eq!(psx.reg(Reg::SP), 0x801f_ff00);
}

/// psx-spx, "BIOS ROM Header/Footer" and A(B4h).
#[test]
fn the_rom_names_its_version_and_the_discs_region() {
    for (product, letter) in [
        ("SLPS_000.00", 'J'),
        ("SLUS_000.00", 'A'),
        ("SLES_000.00", 'E'),
    ] {
        let disc = DiscBuilder::new("TEST")
            .boot(product, &exe("nop"))
            .build()
            .unwrap();
        for video in [Video::Ntsc, Video::Pal] {
            let mut config = Config::default();
            config.video = Some(video);
            let psx = Oracle::boot_with(&Image::from_disc(disc.clone()).unwrap(), &config);
            assert_eq!(
                psx.read_string(0xbfc7_ff32).unwrap(),
                format!("System ROM Version 2.2 12/04/95 {letter}")
            );
        }
    }
    let mut psx = idle();
    assert_eq!(psx.kernel(A, 0xb4, &[2]), 0xbfc0_012c);
    assert!(
        psx.read_string(0xbfc0_012c)
            .unwrap()
            .starts_with("CEX-3000")
    );
}

#[test]
fn with_no_disc_the_region_follows_the_video_into_a_snapshot() {
    let image = image("", "");
    let mut config = Config::default();
    config.video = Some(Video::Pal);
    let mut psx = Oracle::boot(&image);
    assert_eq!(psx.read::<u8>(0xbfc7_ff52).unwrap(), b'A');
    psx.restore(&Oracle::boot_with(&image, &config).snapshot())
        .unwrap();
    assert_eq!(psx.read::<u8>(0xbfc7_ff52).unwrap(), b'E');
}

/// psx-spx, `set_conf_without_realloc`, which Spec Ops: Airborne Commando applies.
#[test]
fn a_patch_finds_the_settings_from_get_confs_first_instructions() {
    let main =
        "lw t0, 0x474(zero); nop; lhu t1, 0(t0); lh t2, 4(t0); sll t1, t1, 16; addu t1, t1, t2
                li t0, 3; sw t0, -8(t1); li t0, 20; sw t0, -4(t1); li t0, 0x801ffe00; sw t0, 0(t1)";
    let mut psx = run(main, "");
    psx.kernel(A, 0x9d, &[BUFFER, BUFFER + 4, BUFFER + 8]);
    assert_eq!(psx.read::<[u32; 3]>(BUFFER).unwrap(), [20, 3, 0x801f_fe00]);
}

fn load_exec(disc: DiscBuilder) -> Oracle {
    let main = "la a0, name; li a1, 0x801f0000; li a2, 8; jal A; li t1, 0x51";
    Oracle::boot(&disc_image(disc, main, r#"name: .asciz "cdrom:\\NEXT;1""#))
}

/// psx-spx, A(51h).
#[test]
fn load_exec_starts_a_program_with_interrupts_on() {
    let next = exe("mfc0 s0, $12; 1: b 1b; move s1, sp");
    let mut psx = load_exec(DiscBuilder::new("TEST").file("NEXT", next.to_bytes()));
    psx.run_blanks(10).unwrap();
    assert_eq!(
        [psx.reg(Reg::S0) & 0x401, psx.reg(Reg::S1)],
        [0x401, 0x801f_0008]
    );
}

#[test]
fn load_exec_of_a_missing_file_stops_the_run_with_its_name() {
    let mut psx = load_exec(DiscBuilder::new("TEST"));
    let Err(Error::Fault(fault)) = psx.run_blanks(10) else {
        panic!("it ran on");
    };
    assert!(matches!(&fault.cause, Cause::NoExecutable { name } if name == "cdrom:\\NEXT;1"));
}

/// psx-spx, A(41h). A retail disc's boot file has no mark (socram8888/tonyhax#162).
#[test]
fn an_executable_needs_neither_its_mark_nor_all_of_its_length() {
    let mut bytes = exe("jr ra; li v0, 5; .space 0x2000").to_bytes();
    bytes[..8].fill(0);
    bytes.truncate(0x1000);
    let mut booted = boot(DiscBuilder::new("TEST").file("PSX.EXE", bytes.clone()));
    booted.run_blanks(1).unwrap();
    assert_eq!(booted.exit_code(), Some(5));

    let mut psx = load_exec(DiscBuilder::new("TEST").file("NEXT", bytes));
    psx.run_to(0x8004_0000, 10).unwrap();
    assert_eq!(psx.read::<u32>(0x8004_0000).unwrap(), 0x03e0_0008);
}

/// psx-spx, A(A0h).
#[test]
fn boot_starts_the_disc_now_in_the_drive_on_a_fresh_kernel() {
    let main = "li a0, 1; li a1, 2; li a2, 0x2000; jal B; li t1, 8; swap: jal A; li t1, 0xa0";
    let second = exe("li a0, 1; li a1, 2; li a2, 0x2000; jal 0xb0; li t1, 8; 1: b 1b; move s0, sp");
    let second = DiscBuilder::new("TWO")
        .boot("MAIN.EXE", &second)
        .build()
        .unwrap();
    let mut psx = Oracle::boot(
        &disc_image(DiscBuilder::new("ONE"), main, "")
            .with_disc(second)
            .unwrap(),
    );
    let stack = psx.reg(Reg::SP);
    psx.run_to(psx.at("swap"), 1).unwrap();
    psx.change_disc(Some(1)).unwrap();
    psx.close_lid();
    psx.run_blanks(10).unwrap();
    assert_eq!(psx.pc() & !0xff, 0x8004_0000);
    assert_eq!([psx.reg(Reg::V0), psx.reg(Reg::S0)], [0xf100_0005, stack]);
}

#[test]
fn a_crash_in_the_first_function_has_no_caller() {
    let mut psx = Oracle::boot(&disc_image(DiscBuilder::new("TEST"), "break", ""));
    assert_eq!(psx.crash().backtrace.frames.len(), 1);
}
