//! `playpen oracle run` and `disasm`, end to end.

use std::fs;
use std::process::Command;

use psx_disc::MemoryCard;
use psx_oracle::asm::assemble;
use serde_json::Value;
use tempfile::TempDir;

/// Fills the screen with red and makes a file on the card. Then it prints the pad's second byte
/// at every blank, and crashes on Circle.
const PROGRAM: &str = r#"
    main: la a0, fill; li a1, 3; jal 0xa0; li t1, 0x4a
          la a0, name; li a1, 0x10200; jal 0xb0; li t1, 0x32
          la s0, pad; move a0, s0; li a1, 34; jal 0xb0; li t1, 0x12; jal 0xb0; li t1, 0x13
    wait: lbu t0, 1(s0); lbu a1, 3(s0); beqz t0, wait; andi t0, a1, 0x20
          bnez t0, 1f; sb zero, 1(s0); break 7
    1:    la a0, format; jal 0xa0; li t1, 0x3f; b wait; nop
    fill: .word 0x020000ff, 0, 0x00f00140
    name: .asciz "bu00:SAVE"
    format: .asciz "%x "
    pad:  .space 34"#;

fn folder() -> TempDir {
    let (folder, program) = (
        TempDir::new().unwrap(),
        assemble(0x8001_0000, PROGRAM).unwrap(),
    );
    let files = [
        ("game.exe", program.to_exe().to_bytes()),
        (
            "names.txt",
            format!("80010000 main\n{:x} wait\n", program.label("wait").unwrap()).into(),
        ),
        ("cross.pad", "1 none\r\n2 Cross\r\n".into()),
        ("circle.pad", "1 none\n9 circle\n".into()),
        ("bad.pad", "1 corss\n".into()),
    ];
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

/// The exit status, stdout and stderr.
fn oracle(folder: &TempDir, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_playpen"));
    let output = command
        .arg("oracle")
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    (
        output.status.code().unwrap(),
        text(output.stdout),
        text(output.stderr),
    )
}

#[test]
fn a_run_prints_the_programs_text_and_writes_its_files() {
    let folder = folder();
    let files = "--screenshot s.png --vram v.png --wav a.wav --card c.mcr";
    let result = oracle(
        &folder,
        &format!("run game.exe --frames 6 --pad cross.pad {files}"),
    );
    assert_eq!(result, (0, "bf bf ff ff ff ".into(), String::new()));
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    assert!(read("s.png").starts_with(b"\x89PNG"));
    assert_eq!(read("v.png")[16..24], [0, 0, 4, 0, 0, 0, 2, 0]);
    assert_eq!(
        read("a.wav")[40..44],
        (read("a.wav").len() as u32 - 44).to_le_bytes()
    );
    assert!(
        read("a.wav").len().abs_diff(4 * 4410) < 4000,
        "a tenth of a second"
    );
    assert!(
        MemoryCard::open(folder.path().join("c.mcr"))
            .unwrap()
            .find("SAVE")
            .is_some()
    );
}

#[test]
fn a_saved_state_on_one_cpu_carries_on_to_the_same_hash_on_the_other() {
    let folder = folder();
    let summary = |arguments: &str| {
        serde_json::from_str::<Value>(
            &oracle(&folder, &format!("run game.exe --json {arguments}")).1,
        )
        .unwrap()
    };
    let whole = summary("--frames 5");
    summary("--frames 2 --save-state half");
    let second = summary("--frames 3 --load-state half --cpu interpreter");
    assert_eq!(
        (&second["blanks"], &second["text"]),
        (&5.into(), &"ff ff ff ".into())
    );
    assert_eq!(
        (&second["state_hash"], &second["cycles"]),
        (&whole["state_hash"], &whole["cycles"])
    );
}

#[test]
fn a_crash_is_status_1_and_loses_neither_the_card_nor_the_picture() {
    let folder = folder();
    let (status, _, errors) = oracle(
        &folder,
        "run game.exe --frames 9 --pad circle.pad --symbols names.txt --card c --screenshot s --log-kernel",
    );
    assert_eq!(status, 1);
    assert!(
        ["break 0x7", "wait+0x18", "B0:32 open("]
            .iter()
            .all(|part| errors.contains(part)),
        "{errors}"
    );
    assert!(folder.path().join("c").exists() && folder.path().join("s").exists());
}

#[test]
fn bad_input_is_status_2_with_its_cause() {
    let folder = folder();
    let cases = [
        ("run absent.cue --frames 1", "absent.cue"),
        ("run game.exe --frames 1 --pad bad.pad", "cross"),
        (
            "run game.exe --frames 1 --load-state game.exe",
            "not a snapshot",
        ),
        ("run game.exe --frames 1 --card names.txt", "names.txt"),
        (
            "disasm game.exe --symbols names.txt --at wiat",
            "did you mean `wait`?",
        ),
        ("disasm game.exe --at 0x1f801810", "no memory at 0x1f801810"),
    ];
    for (arguments, cause) in cases {
        let (status, out, errors) = oracle(&folder, arguments);
        assert!(
            status == 2 && out.is_empty() && errors.contains(cause),
            "{arguments}: {errors}"
        );
    }
}

#[test]
fn disasm_names_places_and_targets() {
    let (status, out, _) = oracle(
        &folder(),
        "disasm game.exe --symbols names.txt --at wait --count 3",
    );
    let expected = "wait:\n\
        8001004c  92080001  lbu     t0, 1(s0)\n\
        80010050  92050003  lbu     a1, 3(s0)\n\
        80010054  1100fffd  beqz    t0, 0x8001004c  # wait\n";
    assert_eq!((status, out.as_str()), (0, expected));
}

#[test]
fn a_very_long_line_of_a_pad_script_is_named_and_not_shown() {
    let folder = folder();
    let script = format!("1 up\n{}", "a".repeat(100_000));
    fs::write(folder.path().join("long.pad"), script).unwrap();
    let (status, _, errors) = oracle(&folder, "run game.exe --frames 1 --pad long.pad");
    assert_eq!(status, 2);
    assert!(errors.len() < 1000 && errors.contains("long.pad:2:"));
}

#[test]
fn a_snapshot_replaces_nothing_but_a_snapshot() {
    let folder = folder();
    let save = |name: &str| {
        oracle(
            &folder,
            &format!("run game.exe --frames 2 --save-state {name}"),
        )
    };
    assert_eq!([save("state").0, save("state").0], [0, 0]);
    let program = fs::read(folder.path().join("game.exe")).unwrap();
    let (status, _, said) = save("game.exe");
    assert!(status == 2 && said.contains("game.exe"), "{said}");
    assert!(fs::read(folder.path().join("game.exe")).unwrap() == program);
}

fn assembled(folder: &TempDir, source: &str) {
    let exe = assemble(0x8001_0000, source).unwrap().to_exe();
    fs::write(folder.path().join("own.exe"), exe.to_bytes()).unwrap();
}

#[test]
fn no_output_replaces_an_input_another_output_or_a_file_of_another_kind() {
    let folder = folder();
    oracle(&folder, "run game.exe --frames 1 --card card");
    let cases = [
        ("--pad cross.pad --ram ./cross.pad", "cross.pad"),
        ("--card card --wav card", "card"),
        ("--card card --card2 card", "card"),
        ("--vram names.txt", "names.txt"),
        ("--ram card", "card"),
    ];
    for (options, name) in cases {
        let before = fs::read(folder.path().join(name)).unwrap();
        let (status, ..) = oracle(&folder, &format!("run game.exe --frames 1 {options}"));
        assert!(
            status == 2 && fs::read(folder.path().join(name)).unwrap() == before,
            "{options}"
        );
    }
}

#[test]
fn the_programs_own_exit_status_is_told_and_decides_ours() {
    let folder = folder();
    for (code, status, said) in [(0, 0, ""), (3, 1, "the program exited with status 3\n")] {
        assembled(&folder, &format!("li a0, {code}; jal 0xa0; li t1, 6"));
        assert_eq!(
            oracle(&folder, "run own.exe --frames 2"),
            (status, String::new(), said.into())
        );
    }
}

#[test]
fn a_watch_names_each_store_and_ram_is_written_as_it_ends() {
    let folder = folder();
    assembled(
        &folder,
        "lui t0, 0x8010; li t1, 5; sb t1, 2(t0); sb t1, 4(t0); 1: b 1b; nop",
    );
    let (status, _, said) = oracle(
        &folder,
        "run own.exe --frames 1 --watch 0x80100000 --ram ram",
    );
    assert!(
        status == 0 && said.starts_with("blank 0: 0x80100002: 0x0 -> 0x5 by 0x80010008"),
        "{said}"
    );
    assert_eq!(said.lines().count(), 1);
    let ram = fs::read(folder.path().join("ram")).unwrap();
    assert_eq!(
        (ram.len(), &ram[0x10_0000..][..5]),
        (2 << 20, &[0, 0, 5, 0, 5][..])
    );
}

#[test]
fn skipped_drawing_never_gives_a_wrong_result() {
    let folder = folder();
    assert_eq!(
        oracle(&folder, "run game.exe --frames 2 --no-draw --save-state s").0,
        0
    );
    let (status, _, said) = oracle(
        &folder,
        "run game.exe --frames 1 --load-state s --vram v.png",
    );
    assert!(status == 2 && said.contains("--no-draw") && !folder.path().join("v.png").exists());
    let words = "0x020000ff, 0, 0x00100010, 0xc0000000, 0, 0x00010002";
    assembled(
        &folder,
        &format!(
            "la a0, w; li a1, 6; jal 0xa0; li t1, 0x4a; lui t0, 0x1f80; lw t0, 0x1810(t0); 1: b 1b; nop; w: .word {words}"
        ),
    );
    let (status, out, _) = oracle(&folder, "run own.exe --frames 1 --no-draw --json");
    assert!(status == 2 && serde_json::from_str::<Value>(&out).unwrap()["error"].is_string());
}

#[test]
fn a_stick_gets_a_dualshock_after_a_snapshot_too_and_is_refused_by_a_digital_pad() {
    let folder = folder();
    fs::write(folder.path().join("stick.pad"), "2 stick=9,0").unwrap();
    oracle(&folder, "run game.exe --frames 1 --save-state s");
    let run = |more: &str| {
        oracle(
            &folder,
            &format!("run game.exe --frames 2 --load-state s --pad stick.pad --json{more}"),
        )
    };
    assert_eq!(run(""), run(" --controller dualshock"));
    assert_eq!(run(" --controller digital").0, 2);
}

#[test]
fn text_is_passed_on_whole_and_in_the_programs_own_encoding() {
    let folder = folder();
    let line = format!("\\\"{}", "x".repeat(999));
    assembled(
        &folder,
        &format!(
            "li s0, 17000; 1: la a0, s; jal 0xa0; li t1, 0x3f; bnez s0, 1b; addiu s0, s0, -1; 2: b 2b; nop; s: .asciz \"{line}\""
        ),
    );
    let (_, out, _) = oracle(&folder, "run own.exe --frames 20000 --json");
    assert_eq!(
        serde_json::from_str::<Value>(&out).unwrap()["text"]
            .as_str()
            .unwrap()
            .len(),
        17_001_000
    );
    assembled(&folder, "li a0, 0x82; jal 0xb0; li t1, 0x3d; 1: b 1b; nop");
    let mut command = Command::new(env!("CARGO_BIN_EXE_playpen"));
    let output = command
        .args(["oracle", "run", "own.exe", "--frames", "1"])
        .current_dir(&folder)
        .output();
    assert_eq!(output.unwrap().stdout, [0x82]);
}

#[test]
fn a_logged_call_has_its_blank_and_its_result_however_long_it_takes() {
    let folder = folder();
    assembled(
        &folder,
        "jal slow; nop; 1: b 1b; nop; slow: li t0, 600000; 2: bnez t0, 2b; addiu t0, t0, -1; jr ra; li v0, 7",
    );
    let (_, _, said) = oracle(&folder, "run own.exe --frames 9 --log-calls 0x80010010");
    let ends: Vec<_> = said
        .lines()
        .map(|line| line.split_once(") ").unwrap().1)
        .collect();
    assert_eq!(
        ends,
        [
            "from 0x80010000, in blank 0",
            "= 0x7 from 0x80010000, returning from blank 0"
        ]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn help_that_cannot_be_written_is_an_error() {
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_playpen"))
        .arg("--help")
        .stdout(full)
        .output();
    assert_eq!(output.unwrap().status.code(), Some(2));
}
