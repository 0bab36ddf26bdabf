//! `playpen compare`, `serve`, `import` and `trace --original`, end to end.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};

use psx_oracle::asm::assemble;
use serde_json::{Value, json};
use tempfile::TempDir;

const BALL: &str = "--original ball.exe --profile ball.toml";

/// A folder in which commands are run, with a cache of its own.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With lockstep's example game, and a copy of it that rolls left too fast.
    fn with_ball() -> Self {
        let desk = Self::new();
        let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../lockstep/examples/ball");
        for name in ["ball.s", "ball.toml", "roll.toml", "port.c"] {
            desk.write(name, fs::read(example.join(name)).unwrap());
        }
        let source = desk.read("ball.s");
        let program = |source: &str| assemble(0x8001_0000, source).unwrap();
        desk.write("ball.exe", program(&source).to_exe().to_bytes());
        desk.write(
            "fast.exe",
            program(&source.replace("t1, t1, -3", "t1, t1, -4"))
                .to_exe()
                .to_bytes(),
        );
        let symbols = program(&source).symbols();
        desk.write(
            "ball.sym",
            symbols
                .iter()
                .map(|(name, at)| format!("{name} = {at:#x};\n"))
                .collect::<String>(),
        );
        desk
    }

    #[cfg(unix)]
    fn build_port(&self) {
        let mut cc = Command::new("cc");
        cc.args(["-o", "port", "port.c"]).current_dir(&self.0);
        assert!(cc.status().unwrap().success());
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_playpen"));
        command
            .args(shlex::split(line).unwrap())
            .current_dir(&self.0)
            .env("PLAYPEN_CACHE", "cache");
        command
    }

    /// Checks the exit status, and gives stdout; or, for status 2, stderr as one line.
    #[track_caller]
    fn run(&self, status: i32, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        let [out, errors] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(
            output.status.code(),
            Some(status),
            "{line}\n{out}\n{errors}"
        );
        if status == 2 {
            return errors
                .replace(['│', '|'], " ")
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ");
        }
        out
    }

    #[track_caller]
    fn says(&self, status: i32, line: &str, parts: &[&str]) {
        let text = self.run(status, line);
        for part in parts {
            assert!(text.contains(part), "no `{part}` in:\n{text}");
        }
    }
}

#[test]
#[cfg(unix)]
fn the_example_port_in_c_agrees_live_on_random_pads_and_against_a_recording() {
    let desk = Desk::with_ball();
    desk.build_port();
    desk.write("put.toml", "put.to = 7\npad = '3 left'");
    let both = "agrees    roll.toml: 36 frames, 4 fields, exact; 0 never changed\nagrees    put.toml: 3 frames, 4 fields, exact; 2 never changed (y, vy)\n2 of 2 scenarios passed\n";
    assert_eq!(
        desk.run(
            0,
            &format!("compare roll.toml put.toml {BALL} --port ./port")
        ),
        both
    );
    desk.says(
        0,
        &format!("compare put.toml {BALL} --port ./port --fuzz 3 --frames 40"),
        &["3 random pads of seed 1 agreed, 120 frames"],
    );

    desk.run(
        0,
        &format!("compare roll.toml put.toml {BALL} --record kept"),
    );
    fs::remove_file(desk.0.path().join("ball.exe")).unwrap();
    let against = "--profile ball.toml --port ./port --against kept";
    assert_eq!(
        desk.run(0, &format!("compare roll.toml put.toml {against}")),
        both
    );
    desk.write(
        "kept/put.csv",
        desk.read("kept/put.csv").replace("left,1,", "left,2,"),
    );
    desk.says(
        1,
        &format!("compare put.toml {against}"),
        &["at frame 2 in x"],
    );
    desk.write("put.toml", "put.to = 8\npad = '3 left'");
    desk.says(2, &format!("compare put.toml {against}"), &["stale"]);
}

#[test]
fn a_patched_copy_is_told_from_its_original_and_why_names_the_patch() {
    let desk = Desk::with_ball();
    let checked = "checks = ['u32[update + 0x28] == 0x2529fffd', ";
    desk.write(
        "ball.toml",
        desk.read("ball.toml").replace("checks = [", checked),
    );
    desk.says(
        2,
        "compare roll.toml --original fast.exe --profile ball.toml",
        &["fast.exe is not the program"],
    );
    let line = format!("compare roll.toml {BALL} --port-image fast.exe");
    let parts = [
        "at frame 33 in x",
        &format!("to repeat it: playpen {line}\n"),
        "(update+0x28) differs",
        "t1, t1, -4",
    ];
    desk.says(1, &format!("{line} --why --report page.html"), &parts);
    assert_eq!(
        desk.read("page.html")
            .matches("src=\"data:image/png")
            .count(),
        2
    );

    let results: Value = serde_json::from_str(&desk.run(1, &format!("{line} --json"))).unwrap();
    assert_eq!(
        results["scenarios"][0]["divergence"]["fields"],
        json!([{ "field": "x", "original": 130, "port": 129 }])
    );
}

#[test]
fn a_shrunk_scenario_goes_into_a_new_file_that_repeats_the_divergence() {
    let desk = Desk::with_ball();
    let sides = format!("{BALL} --port-image fast.exe");
    desk.write("roll-shrunk.toml", "mine");
    desk.says(
        1,
        &format!("compare roll.toml {sides} --fuzz 4"),
        &["shrunk to 2, it is roll-shrunk-2.toml"],
    );
    assert_eq!(desk.read("roll-shrunk.toml"), "mine");
    desk.says(
        1,
        &format!("compare roll-shrunk-2.toml {sides}"),
        &["at frame 2 in x"],
    );
}

#[test]
fn gdb_finds_the_original_at_the_start_of_the_diverging_frame() {
    let desk = Desk::with_ball();
    let mut command = desk.command(&format!(
        "compare roll.toml {BALL} --port-image fast.exe --gdb --gdb-port 0"
    ));
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let address = lines.find_map(|line| {
        Some(
            line.split_once("target remote ")?
                .1
                .trim_end_matches('"')
                .to_owned(),
        )
    });
    let mut stream = TcpStream::connect(address.unwrap()).unwrap();
    let mut replies = BufReader::new(stream.try_clone().unwrap())
        .bytes()
        .map(|byte| char::from(byte.unwrap()));
    let mut ask = |packet: &str| {
        write!(
            stream,
            "+${packet}#{:02x}",
            packet.bytes().fold(0, u8::wrapping_add)
        )
        .unwrap();
        replies
            .by_ref()
            .skip_while(|c| *c != '$')
            .skip(1)
            .take_while(|c| *c != '#')
            .collect::<String>()
    };
    let ball = assemble(0x8001_0000, &desk.read("ball.s"))
        .unwrap()
        .label("ball")
        .unwrap();
    let read_x = format!("m{ball:x},1");
    assert_eq!(ask(&read_x), format!("{:x}", 133));
    ask("c");
    assert_eq!(ask(&read_x), format!("{:x}", 130));
    ask("D");
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
#[cfg(unix)]
fn what_gives_no_answer_is_an_error() {
    let desk = Desk::with_ball();
    let fails = |options: &str, part: &str| {
        desk.says(2, &format!("compare roll.toml {BALL} {options}"), &[part])
    };
    fails("--port 'sh -c \"exit 3\"'", "exit status: 3");
    fails(
        "--port 'sleep 600' --timeout 0.1",
        "did not answer `hello 1`",
    );
    fails("--port '\"'", "is not a command");
    fails("", "there is no port");
    desk.write("title.toml", "boot.do = ''");
    fails(
        "--port-image ball.exe --amend title.toml",
        "(main_loop) was not reached",
    );
    desk.says(2, &format!("compare {BALL}"), &["no scenario"]);
}

#[test]
fn a_suite_takes_in_subfolders_and_goes_on_past_an_error() {
    let desk = Desk::with_ball();
    fs::create_dir_all(desk.0.path().join("tests/more")).unwrap();
    desk.write("tests/a.toml", "pad = '1 rihgt'");
    desk.write("tests/b.toml", "pad = '2 right'");
    desk.write("tests/more/b.toml", "pad = '2 left'");
    let line = format!("compare tests {BALL} --port-image fast.exe");
    let output = desk.command(&format!("{line} --json")).output().unwrap();
    let results: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        (output.status.code(), &results["passed"]),
        (Some(2), &json!(false))
    );
    assert_eq!(results["unanswered"].as_array().unwrap().len(), 1);
    assert_eq!(results["scenarios"][1]["verdict"], "diverges");

    fs::remove_file(desk.0.path().join("tests/a.toml")).unwrap();
    desk.says(1, &line, &["1 of 2 scenarios passed"]);
    desk.run(0, &format!("compare tests {BALL} --record kept"));
    assert!(desk.read("kept/more/b.csv").contains("play left"));
    // Every scenario has a pad, however few are asked for.
    desk.write("tests/more/b.toml", "compare.steps = 'x = 7'");
    desk.says(
        1,
        &format!("compare tests {BALL} --port-image ball.exe --fuzz 1"),
        &["1 random pad of", "at frame 1 in x"],
    );
}

#[test]
#[cfg(unix)]
fn random_pads_are_recorded_and_an_original_given_with_a_recording_is_checked() {
    let desk = Desk::with_ball();
    desk.build_port();
    desk.run(
        0,
        &format!("compare roll.toml {BALL} --fuzz 2 --frames 90 --record kept"),
    );
    let against = "--profile ball.toml --port ./port --against kept";
    desk.says(
        0,
        &format!("compare roll.toml {against} --fuzz 2 --frames 90"),
        &["2 of 2"],
    );
    desk.says(
        0,
        &format!("compare kept {against} --original ball.exe"),
        &["roll-random-2.toml: 90 frames"],
    );
    desk.says(
        2,
        &format!("compare roll.toml {against} --fuzz 2 --frames 90 --seed 2"),
        &["stale"],
    );
    desk.says(
        2,
        &format!("compare kept {against} --original fast.exe"),
        &["fast.exe departs from it"],
    );
    desk.says(
        2,
        &format!("compare kept {against} --original missing.exe"),
        &["missing.exe"],
    );
    let failing = format!("compare roll.toml {BALL} --port 'sh -c \"./port; exit 23\"'");
    desk.says(2, &failing, &["exit status: 23"]);
    desk.says(2, &format!("{failing} --fuzz 1"), &["exit status: 23"]);
}

#[test]
fn no_output_replaces_an_input_or_a_file_of_another_kind_and_no_option_is_ignored() {
    let desk = Desk::with_ball();
    desk.write("watches.csv", "name,address");
    desk.write("log.txt", "LogKey:#P1 Up|\n|U|");
    desk.write("mine.toml", "pad = '1 up'");
    let compare = format!("compare roll.toml {BALL}");
    let fuzz = format!("{compare} --port-image fast.exe --fuzz 2");
    for (line, file) in [
        (format!("{compare} --record"), "watches.csv"),
        (
            format!("{compare} --port-image fast.exe --report"),
            "port.c",
        ),
        (format!("{compare} --port false --requests"), "ball.sym"),
        (format!("{fuzz} -o"), "roll.toml"),
        (format!("{fuzz} -o"), "mine.toml"),
        ("import log.txt -o".to_owned(), "log.txt"),
        ("import log.txt -o".to_owned(), "port.c"),
    ] {
        let before = desk.read(file);
        desk.says(2, &format!("{line} {file}"), &["cannot write"]);
        assert_eq!(desk.read(file), before);
    }
    for options in [
        "--record r.csv --port ./port",
        "--port-image ball.exe --timeout 1",
        "--print-scenarios",
    ] {
        desk.says(2, &format!("{compare} {options}"), &["Usage"]);
    }
    desk.says(
        2,
        "trace roll.toml --original ball.exe",
        &["--profile FILE"],
    );
}

#[test]
#[cfg(unix)]
fn the_printed_command_repeats_a_divergence_whatever_the_scenarios_name() {
    let desk = Desk::with_ball();
    desk.write("-a $b.toml", "pad = '2 left'");
    let text = desk.run(
        1,
        &format!("compare {BALL} --port-image fast.exe -- '-a $b.toml'"),
    );
    let (_, printed) = text.split_once("to repeat it: playpen ").unwrap();
    assert!(printed.contains("'./-a $b.toml'"), "{printed}");
    desk.says(1, printed, &["at frame 2 in x"]);
}

#[test]
fn the_original_is_traced_with_no_port() {
    let desk = Desk::with_ball();
    desk.write("hop.toml", "pad = '2 cross'");
    assert_eq!(
        desk.run(
            0,
            &format!("trace hop.toml {BALL} --fields 'y,max(vy,7),ball'")
        ),
        "frame,y,\"max(vy,7)\",ball\n1,8,7,100\n2,15,7,100\n"
    );
    desk.says(
        0,
        &format!("trace hop.toml {BALL} --json"),
        &["{\"frame\":2,\"x\":100,\"y\":15,"],
    );
}

#[test]
fn serve_plays_as_trace_does() {
    let desk = Desk::new();
    desk.write("run.toml", "level = 'hub'\npad = '5 up'");
    let trace = desk.run(0, "trace run.toml --fields x,z,state");
    let last = trace
        .lines()
        .last()
        .unwrap()
        .split_once(',')
        .unwrap()
        .1
        .replace(',', " ");
    let steps = "step 16 127 127 127 127 10\n".repeat(5);
    let get = "get x z state\n";
    desk.write("talk", format!("{get}reset level=hub\nsave 3\n{steps}{get}set x=5\nget x\nrestore 3\n{steps}{get}get xx\n"));
    let talk = fs::File::open(desk.0.path().join("talk")).unwrap();
    let replies =
        String::from_utf8(desk.command("serve").stdin(talk).output().unwrap().stdout).unwrap();
    let replies: Vec<&str> = replies.lines().filter(|line| *line != "ok").collect();
    assert!(replies[0].starts_with("error nothing is being played"));
    assert_eq!(
        replies[1..],
        [
            &format!("ok {last}"),
            "ok 5",
            &format!("ok {last}"),
            "error there is no field `xx`"
        ]
    );
}

#[test]
fn a_movies_log_is_imported_as_a_pad_script() {
    let desk = Desk::new();
    desk.write(
        "Input Log.txt",
        "[Input]\nLogKey:#P1 Up|P1 Cross|\n|..|\n|U.|\n|U.|\n|UX|\n[/Input]\n",
    );
    assert_eq!(
        desk.run(0, "import 'Input Log.txt' --skip 1"),
        "2 up\n1 up+cross\n"
    );
    desk.says(
        2,
        "import 'Input Log.txt' --skip 4",
        &["only 4 vertical blanks"],
    );
    let halved = "import 'Input Log.txt' --every 2";
    assert_eq!(desk.run(1, halved), "1 none\n1 up\n");
    desk.run(0, &format!("{halved} --allow-loss"));
}

#[test]
fn the_built_in_suite_agrees_exactly_and_says_what_that_proves() {
    let text = Desk::new().run(0, "compare");
    let exact = text
        .lines()
        .filter(|line| line.starts_with("agrees") && line.contains(", exact;"));
    assert_eq!(
        exact.count(),
        playpen_compare::Edition::Console.suite().unwrap().len(),
        "{text}"
    );
    assert!(text.contains("nothing of fidelity to the retail game"));
}

#[test]
fn a_plain_scenario_is_the_same_run_on_the_console_with_the_profile_built_in_or_printed() {
    let desk = Desk::new();
    let setting = "level = 'proving-ground'\nseed = 9\nput = { position = [7680, -245, 6000], heading = 900 }\ncamera.height = 1600";
    desk.write(
        "run.toml",
        format!("{setting}\npad = '''\n6 stick=40,-127\n1 up+cross+dt=20\n20 left'''"),
    );
    let trace = "trace run.toml --fields x,y,z,heading,state,camera,eye_y,random";
    assert_eq!(
        desk.run(0, &format!("{trace} --original")),
        desk.run(0, trace)
    );

    desk.write("mine.toml", desk.run(0, "compare --print-profile"));
    desk.says(0, "compare run.toml --profile mine.toml", &["27 frames"]);
    desk.write("late.toml", "frame.latency = 0");
    desk.says(
        1,
        "compare run.toml --profile mine.toml --amend late.toml",
        &["at frame 1"],
    );
}

#[test]
fn what_the_console_edition_cannot_play_is_refused() {
    let desk = Desk::with_ball();
    desk.says(
        2,
        "compare wall --original ball.exe",
        &["ball.exe is not the program"],
    );
    for (scenario, why) in [
        ("arena = {}", "in an arena"),
        ("level = 'hub'\ncamera.heading = 0", "pins the camera"),
    ] {
        desk.write("run.toml", format!("{scenario}\npad = '1 up'"));
        desk.says(2, "compare run.toml", &[why]);
    }
}

#[test]
fn mastering_replaces_an_older_edition_and_no_other_disc() {
    let desk = Desk::new();
    desk.run(0, "new pack");
    desk.run(0, "master --pack pack -o .");
    desk.run(0, "master --pack pack -o .");
    let other = psx_disc::DiscBuilder::new("OTHER").build().unwrap();
    other.save(desk.0.path().join("playpen.cue")).unwrap();
    let track = || fs::read(desk.0.path().join("playpen.bin")).unwrap();
    let before = track();
    assert!(
        desk.run(2, "master --pack pack -o .")
            .contains("playpen.bin")
    );
    assert!(track() == before);
}

#[test]
fn a_pack_with_no_level_to_start_in_is_not_mastered() {
    let desk = Desk::new();
    let level = include_str!("../../playpen-compare/tests/console/yard.toml");
    fs::create_dir_all(desk.0.path().join("pack/levels")).unwrap();
    desk.write(
        "pack/levels/yard.toml",
        level.replace("number = 1", "number = 2"),
    );
    assert!(
        desk.run(2, "master --pack pack -o disc")
            .contains("starts in level 1")
    );
}

#[test]
fn the_mastered_disc_starts_in_the_hub_draws_it_and_answers_the_pad() {
    let desk = Desk::new();
    desk.run(0, "master -o disc");
    desk.write("run.pad", "420 none\n60 up");
    let run = "oracle run disc/playpen.cue --frames 480";
    // The program prints only when it panics.
    assert_eq!(desk.run(0, &format!("{run} --screenshot still.png")), "");
    desk.run(0, &format!("{run} --screenshot moved.png --pad run.pad"));
    let [still, moved] =
        ["still.png", "moved.png"].map(|name| fs::read(desk.0.path().join(name)).unwrap());
    // A picture of one colour packs into a few hundred bytes.
    assert!(still.len() > 20_000 && moved.len() > 20_000 && still != moved);
}

#[test]
fn random_pads_agree_with_the_console() {
    Desk::new().says(
        0,
        "compare --fuzz 14",
        &["14 random pads of seed 1 agreed, 8400 frames"],
    );
}
