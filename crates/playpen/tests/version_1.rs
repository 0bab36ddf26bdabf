//! The first version of every stored format means what it always has, and a later one is refused.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use lockstep_port::Request;
use playpen_app::input::{Action, Bindings, Button, Device, Key};
use playpen_app::{Save, Settings};
use playpen_content::{Detail, Library, Pack};
use playpen_sim::level::{Bounds, LevelNumber};
use playpen_sim::{LevelSet, Progress, Random, Ticks};
use psx_files::toml::Value;
use psx_math::Vec3;
use psx_pad::{Buttons, Frame, Pad, Script, Stick};
use tempfile::TempDir;

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/version-1")
        .join(name)
}

fn text(name: &str) -> String {
    fs::read_to_string(stored(name)).unwrap()
}

/// A copy of the stored files, with the game that those of `lockstep/` are for.
struct Copy(TempDir);

impl Copy {
    fn new() -> Self {
        fn copy(from: &Path, to: &Path) {
            fs::create_dir_all(to).unwrap();
            for entry in from.read_dir().unwrap().map(Result::unwrap) {
                match entry.path().is_dir() {
                    true => copy(&entry.path(), &to.join(entry.file_name())),
                    false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
                }
            }
        }
        let folder = Self(TempDir::new().unwrap());
        copy(&stored(""), &folder.path(""));
        let source = include_str!("../../lockstep/examples/ball/ball.s");
        let ball = psx_oracle::asm::assemble(0x8001_0000, source).unwrap();
        let symbols = ball.symbols();
        let symbols = symbols.iter().map(|(name, at)| format!("{at:x} {name}\n"));
        fs::write(
            folder.path("lockstep/ball.sym"),
            symbols.collect::<String>(),
        )
        .unwrap();
        fs::write(folder.path("ball.exe"), ball.to_exe().to_bytes()).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The exit status, and stdout followed by stderr.
    fn run(&self, line: &str, input: &str) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_playpen"));
        command.args(line.split_whitespace()).current_dir(&self.0);
        command.env("PLAYPEN_CACHE", "cache").stdin(Stdio::piped());
        let mut child = (command.stdout(Stdio::piped()).stderr(Stdio::piped()))
            .spawn()
            .unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code().unwrap(), said)
    }
}

const COMPARE: &str =
    "compare lockstep/scenario.toml --profile lockstep/profile.toml --original ball.exe";

#[test]
fn settings() {
    let mut keys = Bindings::default();
    keys.set(
        Action::Jump,
        Device::Keyboard,
        &[Key::KeyJ.into(), Key::Numpad0.into()],
    );
    keys.set(Action::Use, Device::Keyboard, &[Key::Space.into()]);
    keys.set(
        Action::QuickSave,
        Device::Gamepad,
        &[Button::LeftStick.into()],
    );
    let wanted = Settings {
        music: 35,
        sounds: 100,
        picture: playpen_render::Look::Dithered,
        fullscreen: true,
        dead_zone: 20,
        stick_range: 70,
        bindings: keys,
    };
    let source = Value::open(&stored("settings.toml")).unwrap();
    assert_eq!(Settings::read(&source).unwrap(), wanted);
}

#[test]
fn a_save() {
    let mut progress = Progress::default();
    (progress.random, progress.previous) = (Random(4_000_000_000), Some(LevelNumber(1)));
    (progress.played, progress.won) = (LevelSet(1 << 2 | 1 << 63), LevelSet(1 << 2));
    (progress.main_wins, progress.pieces, progress.flags) = (1, 4, 2);
    (progress.awarded, progress.spent, progress.finale_reached) = (2, 1, true);
    progress.find_keepsakes(LevelNumber(2), 5);
    let wanted = Save {
        game: Some((LevelNumber(3), progress)),
        best_times: [("race".into(), Ticks(420))].into(),
    };
    let source = Value::open(&stored("save.toml")).unwrap();
    assert_eq!(Save::read(&source).unwrap(), wanted);
}

#[test]
fn a_pad_script() {
    let mut wanted = Script::default();
    for (count, bits) in [(3, 0), (12, 0x0090), (1, 0xf060), (2, 0x0f0f)] {
        wanted.push(count, Buttons(bits));
    }
    let (stick, right_stick) = (Stick { x: 127, y: 0 }, Stick { x: 255, y: 132 });
    let pad = Pad {
        stick,
        right_stick,
        ..Pad::IDLE
    };
    wanted.push(20, Frame { pad, dt: 15 });
    assert_eq!(text("script.pad").parse::<Script>().unwrap(), wanted);
}

#[test]
fn a_pack() {
    let pack = Pack::open(&stored("pack")).unwrap();
    let listed = pack
        .levels()
        .iter()
        .map(|it| (&*it.name, it.number.0, &*it.title));
    assert_eq!(pack.title(), "First Edition");
    assert_eq!(
        listed.collect::<Vec<_>>(),
        [("hub", 1, "The hall"), ("yard", 2, "The yard")]
    );

    let yard = pack.load("yard", Detail::Full).unwrap();
    let campaign = &yard.settings.campaign;
    assert_eq!((campaign.pieces, campaign.keepsakes_per_piece), (2, 5));
    assert_eq!(campaign.finale, Some(LevelNumber(2)));
    assert_eq!(campaign.bonus_levels, [(3, LevelNumber(3))]);
    assert_eq!(yard.scenery.music.as_deref(), Some("garden"));
    let mut messages = yard.scenery.messages.clone();
    messages.sort();
    assert_eq!(messages, ["Ding!", "Ring the bell with {use}"]);

    let bell = &yard.templates[yard.placements[yard.object_named("bell").unwrap()].template];
    let solid = Bounds::between(Vec3::new(-300, -800, -200), Vec3::new(300, 0, 200));
    assert_eq!(bell.shape.boxes(), [solid]);
    let mesh = &yard.scenery.models[bell.model.unwrap().index()];
    let corner = |pick: fn(i16, i16) -> i16| {
        let vertices = mesh.vertices.iter().copied();
        vertices.reduce(|a, b| std::array::from_fn(|axis| pick(a[axis], b[axis])))
    };
    assert_eq!(
        [corner(i16::min), corner(i16::max)],
        [Some([-300, -800, -200]), Some([300, 0, 200])]
    );
    assert!(mesh.faces.iter().all(|face| face.texture.is_some()));
    let words = yard.scenery.video.iter().flat_map(|block| &block.words);
    // 20f020, to the nearest of 32 levels.
    let lime = 4 | 29 << 5 | 4 << 10;
    assert!(words.map(|word| word & 0x7fff).any(|colour| colour == lime));
}

#[test]
fn a_recorded_run_wins_and_gives_its_trace() {
    let copy = Copy::new();
    let (status, said) = copy.run("replay run.toml --pack pack", "");
    assert!(
        status == 0 && said.starts_with("won 32 frames ") && said.lines().count() == 2,
        "{said}"
    );
    let line = "trace run.toml --pack pack --fields x,y,z,heading,state,clock,bell.z";
    let (_, unchecked) = said.split_once('\n').unwrap();
    assert!(unchecked.contains("`level_hash` cannot be checked"));
    assert_eq!(copy.run(line, ""), (0, text("trace.csv") + unchecked));
    assert_eq!(copy.run("replay run.toml --pack pack --update", "").0, 0);
    assert_eq!(copy.run(line, ""), (0, text("trace.csv")));
}

#[test]
fn a_level_with_every_kind_of_object_plays_as_in_release_1() {
    let copy = Copy::new();
    let pad = "40 up\n30 up+left\n5 circle\n60 up+right\n3 cross\n90 up\n50 left\n80 up\n40 down\n120 up+right";
    fs::write(
        copy.path("a.toml"),
        format!("level = 'menagerie'\nsettings.squeezing = false\npad = {pad:?}"),
    )
    .unwrap();
    let (_, trace) = copy.run(
        "trace a.toml --pack pack --fields x,y,z,heading,state,health,random",
        "",
    );
    assert_eq!(
        trace.lines().last(),
        Some("518,9809,-245,9466,2048,6,255,1089866971")
    );
}

#[test]
fn the_protocol() {
    let transcript = text("protocol.txt");
    let side = |mark| -> String {
        let lines = transcript.split_inclusive('\n');
        lines.filter_map(|line| line.strip_prefix(mark)).collect()
    };
    assert_eq!(
        Copy::new().run("serve --pack pack", &side("> ")),
        (0, side("< "))
    );
    for line in side("> ").lines().filter(|line| *line != "rumble 1") {
        let written = line.parse::<Request>().unwrap().to_string();
        assert_eq!(written, line.replace("%61", "a"));
    }
}

#[test]
fn a_profile_and_its_scenario_give_their_recording() {
    let copy = Copy::new();
    let ran = copy.run(&format!("{COMPARE} --record again.csv"), "");
    assert_eq!(ran.0, 0, "{}", ran.1);
    let again = fs::read_to_string(copy.path("again.csv")).unwrap();
    let stored = text("lockstep/recording.csv");
    // Version 2 has another heading, marks the pad's start, and so counts one more row.
    let rows = |text: &str| -> Vec<String> {
        let is_new = |row: &&str| {
            [",recording", ",pad", ",end"]
                .iter()
                .any(|start| row.starts_with(start))
        };
        text.lines()
            .filter(|row| !is_new(row))
            .map(String::from)
            .collect()
    };
    assert_eq!(rows(&again), rows(&stored));
}

#[cfg(unix)]
#[test]
fn a_recording_finds_its_known_failure_within_its_tolerance() {
    let copy = Copy::new();
    let mut cc = Command::new("cc");
    cc.arg(stored("../../../lockstep/examples/ball/port.c"));
    assert!(
        cc.arg("-o")
            .arg(copy.path("port"))
            .status()
            .unwrap()
            .success()
    );
    let line = format!("{COMPARE} --against lockstep/recording.csv --port ./port --json");
    let all: serde_json::Value = serde_json::from_str(&copy.run(&line, "").1).unwrap();
    let result = &all["scenarios"][0];
    assert_eq!(all["note"], "The first version of a profile.");
    assert_eq!(
        (&result["verdict"], &result["frames"]),
        (&"known failure".into(), &5.into())
    );
    let fields = serde_json::json!([{ "field": "ticks", "original": 40, "port": 10 }]);
    assert_eq!(result["divergence"]["fields"], fields);
}

#[test]
fn a_later_version_is_refused_for_its_version_and_not_written_over() {
    let record = format!("{COMPARE} --record lockstep/recording.csv");
    let against = format!("{COMPARE} --against lockstep/recording.csv");
    let cases = [
        (
            "script.pad",
            "oracle run ball.exe --frames 1 --pad script.pad",
        ),
        ("scenario.toml", "trace scenario.toml"),
        ("run.toml", "play --record run.toml"),
        ("pack/pack.toml", "levels --pack pack"),
        ("pack/levels/yard.toml", "levels --pack pack"),
        ("pack/kits/props.toml", "levels --pack pack"),
        ("pack/art.kit", "levels --pack pack --check"),
        ("lockstep/profile.toml", COMPARE),
        ("lockstep/scenario.toml", COMPARE),
        ("lockstep/recording.csv", &against),
        ("lockstep/recording.csv", &record),
    ];
    for (name, line) in cases {
        let copy = Copy::new();
        let later = text(name)
            .replace("version = 1", "version = 2\nsmell = true")
            .replace("version 1", "version 2\nsmell")
            .replace("recording 1", "recording 3");
        fs::write(copy.path(name), &later).unwrap();
        let (status, said) = copy.run(line, "");
        let said = said
            .replace('│', " ")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let ways = [
            "of version 2",
            "of version 3",
            "of version 1 or 2",
            "from a later Playpen",
        ];
        let named = ways.iter().any(|way| said.contains(way));
        assert!(status == 2 && named, "{name}, {line}: {said}");
        assert_eq!(fs::read_to_string(copy.path(name)).unwrap(), later);
    }
}
