//! A ROM of the user's own. The one here is a few lines that keep psx-spx's conventions;
//! `cargo xtask kernels` tries a real one.

use psx_disc::DiscBuilder;
use psx_oracle::asm::assemble;
use psx_oracle::{Action, Bios, Cause, Config, Image, Oracle, Reg, Stop, Table, Watch};

use crate::rig::{BUFFER, CPUS, Rig, boot_on, disc_image, image, run_image};

/// It waits for two blanks, sets up its vectors, prints, and runs a shell at 0x80030000. It then
/// "loads the disc's program" from a copy after its code. `puts` goes through `putchar`, which
/// goes through `write` and puts a CR before an LF; it ends with a jump to `FlushCache`.
const ROM: &str = r#"
            b boot; nop
            .org 0xbfc00200
    boot:   li s0, 0x1f801070; li s1, 2
    1:      lw t0, 0(s0); nop; andi t0, t0, 1; beqz t0, 1b; nop
            addiu s1, s1, -1; bnez s1, 1b; sw zero, 0(s0)
            la a0, vector; li a1, 0xa0; jal copy; li a2, 16
            la a0, vector; li a1, 0xb0; jal copy; li a2, 16
            la t0, putchar; sw t0, 0x2f0(zero)
            li sp, 0x801ffe00; jal putchar; li a0, '!'
            la a0, nothing; li a1, 0x80030000; jal copy; li a2, 8
            li t0, 0x80100000; sw t0, 0(t0)
            li t0, 0x80030000; jalr t0; nop
            la a0, program; li a1, 0x80010000; jal copy; li a2, 0x400
            li t0, 0x80010000; jr t0; nop
    copy:   lw t0, 0(a0); addiu a0, a0, 4; sw t0, 0(a1); addiu a2, a2, -4; bnez a2, copy; addiu a1, a1, 4
    nothing: jr ra; nop
    vector: la t0, call; jr t0; nop
    call:   li t0, 0x3c; beq t0, t1, putchar; li t0, 0x3e
            beq t0, t1, puts; li t0, 0x3a
    hang:   beq t0, t1, hang; nop
            jr ra; li v0, 77
    puts:   move t8, ra; move t7, a0
    1:      lbu a0, 0(t7); addiu t7, t7, 1; beqz a0, 2f; nop
            jal putchar; nop
            b 1b; nop
    2:      move ra, t8; li t0, 0xa0; jr t0; li t1, 0x44
    putchar: addiu sp, sp, -8; sw ra, 4(sp); li t0, 10; bne a0, t0, 1f; sb a0, 0(sp)
            jal putchar; li a0, 13
    1:      li a0, 1; move a1, sp; li a2, 1; li t0, 0xb0; jalr t0; li t1, 0x35
            lw ra, 4(sp); nop; jr ra; addiu sp, sp, 8
    program:"#;

const MAIN: &str = "
    first: la a0, text; jal A; li t1, 0x3e
    li a0, 1; la a1, text; li a2, 1; jal B; li t1, 0x35
    li t0, BUFFER; sw v0, 0(t0)";
const REST: &str = r#"double: jr ra; addu v0, a0, a0; text: .asciz "a\nb""#;

fn rom(source: &str, program: &[u8]) -> Bios {
    let mut bytes = [assemble(0xbfc0_0000, source).unwrap().bytes(), program].concat();
    bytes.resize(512 << 10, 0);
    Bios::from_bytes(&bytes).unwrap()
}

fn under_rom(image: Image) -> Image {
    let bios = rom(ROM, &image.exe().text);
    image.with_bios(bios)
}

/// The program as an executable, as one beside a disc, and on a disc.
fn images() -> [Image; 3] {
    let other = DiscBuilder::new("OTHER").build().unwrap();
    [
        image(MAIN, REST),
        image(MAIN, REST).with_disc(other).unwrap(),
        disc_image(DiscBuilder::new("TEST"), MAIN, REST),
    ]
    .map(under_rom)
}

#[test]
fn the_rom_answers_the_calls_and_the_programs_text_is_kept_once() {
    for image in images() {
        let psx = Oracle::boot(&image);
        assert_eq!((psx.pc(), psx.blanks()), (0x8001_0000, 2));
        let mut psx = run_image(&image);
        assert_eq!(psx.read::<u32>(BUFFER).unwrap(), 77);
        assert_eq!(psx.take_text(), "a\nba");
        assert_eq!(psx.call(psx.at("double"), &[4]).unwrap(), 8);
        assert_eq!(psx.kernel(Table::A, 0x2f, &[]), 77);
    }
}

#[test]
fn hooks_watchpoints_and_logs_see_the_program_and_not_the_roms_start() {
    for image in images() {
        let mut psx = Oracle::power_on(&image, &Config::default());
        assert_eq!((psx.pc(), psx.has_started()), (0xbfc0_0000, false));
        psx.hook(0x8003_0000, |_| Action::Stop).unwrap();
        psx.watch(BUFFER, 4, Watch::Changes).unwrap();
        psx.log_kernel_calls().unwrap();
        let entry = psx.break_at(0x8001_0000).unwrap();
        assert_eq!(psx.run_blanks(9).unwrap(), Stop::Breakpoint(entry));
        assert!(
            matches!(psx.run_blanks(9).unwrap(), Stop::Watch(access) if access.new == Some(77))
        );
        let names: Vec<String> = psx.take_calls().into_iter().map(|call| call.name).collect();
        assert_eq!(names, ["A0:3E puts", "B0:35 write"]);
    }
}

#[test]
fn a_snapshot_belongs_to_the_roms_content_and_resumes_from_any_stage() {
    for image in images() {
        let mut whole = Oracle::power_on(&image, &Config::default());
        whole.run_blanks(1).unwrap();
        let in_rom = whole.snapshot();
        whole.run_to(whole.at("first"), 9).unwrap();
        let in_program = whole.snapshot();
        whole.run_to_blank(5).unwrap();
        for (cpu, snapshot) in CPUS.into_iter().zip([&in_rom, &in_program]) {
            let mut config = Config::default();
            config.cpu = cpu;
            let mut psx = Oracle::power_on(&image, &config);
            psx.restore(snapshot).unwrap();
            psx.run_to_blank(5).unwrap();
            assert_eq!(
                (psx.state_hash(), psx.take_text()),
                (whole.state_hash(), "a\nba".into())
            );
        }
        let other_rom = image.with_bios(rom(ROM, &[1]));
        assert!(
            Oracle::power_on(&other_rom, &Config::default())
                .restore(&in_rom)
                .is_err()
        );
        assert!(
            Oracle::boot(&crate::rig::image(MAIN, REST))
                .restore(&in_program)
                .is_err()
        );
    }
}

#[test]
fn an_exit_and_a_system_error_are_seen() {
    let mut psx = Oracle::boot(&under_rom(image("jr ra; li v0, 3", "")));
    psx.run_blanks(1).unwrap();
    assert_eq!(psx.exit_code(), Some(3));

    let mut psx = Oracle::boot(&under_rom(image(
        "li a0, 'D'; li a1, 5; jal A; li t1, 0xa1",
        "",
    )));
    assert_eq!(psx.crash().cause, Cause::SystemError { kind: 'D', code: 5 });
    assert_eq!(psx.reg(Reg::A1), 5);
}

#[test]
fn a_rom_that_never_starts_the_program_says_so() {
    let image = image("", "").with_bios(rom("1: b 1b; nop", &[]));
    assert_eq!(boot_on(CPUS[1], &image).crash().cause, Cause::NotStarted);
    let mut psx = Oracle::power_on(&image, &Config::default());
    psx.run_blanks(1).unwrap();
    assert!(
        psx.stall()
            .unwrap()
            .to_string()
            .contains("the ROM to start it")
    );
}

#[test]
fn a_file_of_another_size_is_refused() {
    let error = Bios::from_bytes(&[0; 1000]).unwrap_err();
    assert!(error.to_string().contains("524288 bytes"), "{error}");
}
