//! A full disk, a closed pipe, Ctrl-C and a kill lose nothing that was stored, and leave no litter.

#![cfg(unix)]

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use psx_disc::{DiscBuilder, MemoryCard};
use tempfile::TempDir;

/// Makes a file on the card, and prints a dot at every blank.
const PROGRAM: &str = r#"
          la a0, name; li a1, 0x10200; jal 0xb0; li t1, 0x32
          la s0, pad; move a0, s0; li a1, 34; jal 0xb0; li t1, 0x12; jal 0xb0; li t1, 0x13
    wait: lbu t0, 1(s0); nop; beqz t0, wait; nop
          sb zero, 1(s0); la a0, dot; jal 0xa0; li t1, 0x3f; b wait; nop
    name: .asciz "bu00:SAVE"
    dot:  .asciz "."
    pad:  .space 34"#;

/// What the old files hold. It starts as a snapshot does, so that one may replace it.
const OLD: &[u8] = b"psx-oracle snapshot 1\nold";

/// A folder with something for each command to read, and an old copy of what each writes.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        let exe = psx_oracle::asm::assemble(0x8001_0000, PROGRAM)
            .unwrap()
            .to_exe();
        let disc = DiscBuilder::new("PLAYPEN")
            .boot("MAIN.EXE", &exe)
            .build()
            .unwrap();
        disc.save(desk.path("game.cue")).unwrap();
        MemoryCard::default().save(desk.path("card.mcr")).unwrap();
        assert!(desk.command("new pack").output().unwrap().status.success());
        fs::create_dir(desk.path("out")).unwrap();
        for name in ["MAIN.EXE", "file"] {
            fs::write(desk.path("out").join(name), OLD).unwrap();
        }
        disc.save(desk.path("out/playpen.cue")).unwrap();
        fs::write(desk.path("out/first.toml"), "level = 'first'\npad = ''").unwrap();
        fs::write(desk.path("out/map"), "<svg/>").unwrap();
        fs::write(desk.path("out/pad"), "1 none").unwrap();
        fs::write(desk.path("out/sound"), "RIFF\0\0\0\0WAVE").unwrap();
        fs::write(desk.path("run.toml"), "arena = {}\npad = '9 up'").unwrap();
        fs::write(desk.path("log.txt"), "LogKey:#P1 Up|\n|U|\n").unwrap();
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_playpen"));
        command.args(line.split(' ')).current_dir(&self.0);
        command
    }

    /// Starts a run that would never end, and waits until it has made its save.
    fn start_saving(&self) -> Child {
        let files = "--card card.mcr --save-state out/file --screenshot new.png";
        let mut command = self.command(&format!("oracle run game.cue --frames 4000000000 {files}"));
        let mut child = (command.stdout(Stdio::piped()).stderr(Stdio::null()))
            .spawn()
            .unwrap();
        child
            .stdout
            .take()
            .unwrap()
            .read_exact(&mut [0; 2])
            .unwrap();
        child
    }

    fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        fn within(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
            let paths = folder.read_dir().unwrap().map(|it| it.unwrap().path());
            let read = |path: PathBuf| match fs::read(&path) {
                Ok(bytes) => vec![(path, bytes)],
                Err(_) => within(&path),
            };
            paths.flat_map(read).collect()
        }
        within(self.0.path()).into_iter().collect()
    }
}

fn send(signal: i32, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
}

fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().unwrap().1
}

#[test]
fn a_full_disk_is_an_error_and_changes_no_file() {
    let desk = Desk::new();
    let before = desk.files();
    for line in [
        "new other",
        "walk --pack pack --out out",
        "walk --pack pack --map out/map",
        "master --pack pack -o out",
        "import log.txt -o out/pad",
        "disc extract game.cue -o out --force",
        "oracle run game.cue --frames 3 --card card.mcr",
        "oracle run game.cue --frames 3 --wav out/sound",
        "oracle run game.cue --frames 3 --save-state out/file",
    ] {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("ulimit -f 0; exec \"$0\" {line}")]);
        shell
            .arg(env!("CARGO_BIN_EXE_playpen"))
            .current_dir(&desk.0);
        let output = shell.output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && said.contains("has room"),
            "{line}: {said}"
        );
        assert!(desk.files() == before, "{line}");
    }
}

#[test]
fn a_closed_pipe_is_silent_and_leaves_the_answer_as_it_was() {
    let desk = Desk::new();
    for (line, status) in [
        ("--help", 0),
        ("levels", 0),
        ("trace run.toml", 0),
        ("replay run.toml", 1),
        ("walk --pack pack --campaign", 1),
        ("compare --print-profile", 0),
        ("import log.txt", 0),
        ("import log.txt -o /dev/stdout", 0),
        ("oracle run game.cue --frames 4000000000", 0),
        ("oracle disasm game.cue", 0),
        ("disc info game.cue", 0),
        ("disc ls game.cue", 0),
        ("completions bash", 0),
    ] {
        let output = desk.command(line).stdout(closed_pipe()).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), &*said), (Some(status), ""), "{line}");
    }
    let mut refused = desk.command("trace lost.toml");
    assert_eq!(
        refused.stderr(closed_pipe()).status().unwrap().code(),
        Some(2)
    );
}

#[test]
fn a_closed_pipe_does_not_cut_short_a_run_that_writes_files() {
    let desk = Desk::new();
    let run = |name: &str| desk.command(&format!("oracle run game.cue --frames 50 --wav {name}"));
    run("heard.wav").output().unwrap();
    run("unheard.wav").stdout(closed_pipe()).output().unwrap();
    let read = |name| fs::read(desk.path(name)).unwrap();
    assert!(read("heard.wav") == read("unheard.wav"));
}

#[test]
fn an_interrupt_saves_the_card_and_new_files_and_spares_old_ones() {
    for signal in [2, 15] {
        let desk = Desk::new();
        let mut child = desk.start_saving();
        send(signal, &child);
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        let card = MemoryCard::open(desk.path("card.mcr")).unwrap();
        assert!(card.find("SAVE").is_some());
        assert!(
            fs::read(desk.path("new.png"))
                .unwrap()
                .starts_with(b"\x89PNG")
        );
        assert_eq!(fs::read(desk.path("out/file")).unwrap(), OLD);
    }
}

#[test]
fn an_interrupt_in_the_middle_of_a_save_waits_for_its_end() {
    // It writes 1 to 200 over a save's first byte, and prints enough between to fill the pipe.
    let source = r#"
              la a0, name; li a1, 0x10202; jal 0xb0; li t1, 0x32; move s1, v0; li s0, 0
        next: addiu s0, s0, 1; la s2, data; sb s0, 0(s2)
              move a0, s1; li a1, 0; li a2, 0; jal 0xb0; li t1, 0x33
              move a0, s1; move a1, s2; li a2, 128; jal 0xb0; li t1, 0x35
              li s3, 100
        talk: la a0, text; jal 0xa0; li t1, 0x3f; addiu s3, s3, -1; bnez s3, talk; nop
              li t0, 200; bne s0, t0, next; nop
        done: b done; nop
        data: .space 128
        name: .asciz "bu00:SAVE"
        text: .asciz "Saving. Do not take the memory card out.""#;
    let desk = Desk::new();
    let exe = psx_oracle::asm::assemble(0x8001_0000, source)
        .unwrap()
        .to_exe();
    fs::write(desk.path("slow.exe"), exe.to_bytes()).unwrap();
    let mut command = desk.command("oracle run slow.exe --frames 4000000000 --card card.mcr");
    let mut child = (command.stdout(Stdio::piped()).stderr(Stdio::null()))
        .spawn()
        .unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    send(2, &child);
    assert_eq!(child.wait_with_output().unwrap().status.signal(), Some(2));
    let card = MemoryCard::open(desk.path("card.mcr")).unwrap();
    assert_eq!(card.read_file("SAVE").unwrap()[0], 200);
}

#[test]
fn a_kill_changes_no_file() {
    let desk = Desk::new();
    let before = desk.files();
    let mut child = desk.start_saving();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(desk.files() == before);
}

#[test]
fn a_file_that_cannot_be_written_is_reported_before_the_work() {
    let line = "oracle run game.cue --frames 4000000000 --screenshot lost/a.png";
    let output = Desk::new().command(line).output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
}
