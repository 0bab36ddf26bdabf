//! `playpen levels`, `trace`, `replay` and `new`, run as a user runs them.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

struct Folder(TempDir);

struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files
            .iter()
            .for_each(|(path, text)| folder.write(path, text));
        folder
    }

    fn write(&self, path: &str, text: &str) {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn run(&self, line: &str) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_playpen"));
        let output = command
            .args(line.split(' '))
            .current_dir(&self.0)
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

const TURN: &str = "pad = '3 up+left'
arena = { floor = 1024 }
put = { position = [5775, 779, 19403], heading = 2048 }
camera = { heading = 2048 }
objects = [{ name = 'bell', kind = 'beacon', position = [7, 8, 9] }]";

/// A hub that leads at once to a level that is won after a second, and then ends the game.
const CAMPAIGN: [(&str, &str); 2] = [
    (
        "p/levels/hub.toml",
        "start = '@'\nmap = '.@'
        rules = [{ if = 'not won den', do = 'leave den' }, { if = 'won den', do = 'win-campaign' }]",
    ),
    (
        "p/levels/den.toml",
        "title = 'The den'\nstart = '@'\nmap = '.@.b'
        objects = [{ name = 'bell', kind = 'beacon', at = 'b' }]
        rules = [{ on = 'begin', do = 'clock 1' }, { on = 'time-up', do = 'win' }]",
    ),
];

#[test]
fn a_trace_has_a_header_and_a_row_for_each_frame() {
    let folder = Folder::with(&[("turn.toml", TURN)]);
    let chosen = folder.run("trace turn.toml --fields Heading,bell.z");
    assert_eq!(
        (chosen.status, &*chosen.stdout),
        (0, "frame,heading,bell.z\n1,1888,9\n2,1728,9\n3,1568,9\n")
    );
    let usual = folder.run("trace turn.toml").stdout;
    let header = "frame,x,y,z,heading,speed,health,state,clip,vx,vy,vz,camera,eye_x,eye_y,eye_z,\
                  look_x,look_y,look_z,bell.x,bell.y,bell.z,bell.heading";
    assert_eq!(usual.lines().next(), Some(header));
    let lines = folder.run("trace turn.toml --json --fields heading").stdout;
    assert_eq!(lines.lines().last(), Some(r#"{"frame":3,"heading":1568}"#));
    assert!(
        folder
            .run("trace turn.toml --list-fields")
            .stdout
            .contains("\nbell.presence ")
    );
}

#[test]
fn bad_input_is_status_2_with_the_place_and_the_remedy() {
    let bad = "arena = {}\npad = '''\n1 up\n2 crosss\n'''";
    let level = "start = '@'\nmap = '.@'\nsetings = {}";
    let folder = Folder::with(&[
        ("turn.toml", TURN),
        ("bad.toml", bad),
        ("p/levels/a.toml", level),
    ]);
    folder.write(
        "wall.toml",
        "arena.walls = [[0, 0, 1024, 1024]]\nput.position = [5, -245, 5]",
    );
    let cases = [
        ("trace bad.toml", "bad.toml:4", "`cross`"),
        ("replay wall.toml", "wall.toml:2", "open floor"),
        (
            "trace turn.toml --fields haeding",
            "no field `haeding`",
            "`heading`",
        ),
        ("replay missing.toml", "missing.toml", "the file's name"),
        ("levels --pack p --check", "a.toml:3", "`settings`"),
        ("levels --pack nowhere", "nowhere", "playpen new"),
    ];
    for (line, place, remedy) in cases {
        let Ran {
            status,
            stdout,
            stderr,
        } = folder.run(line);
        assert_eq!((status, &*stdout), (2, ""), "{line}");
        assert!(
            stderr.contains(place) && stderr.contains(remedy),
            "{line}: {stderr}"
        );
    }
}

#[test]
fn levels_are_listed_with_their_names_first() {
    let folder = Folder::with(&CAMPAIGN);
    assert!(folder.run("levels").stdout.starts_with("hub "));
    assert_eq!(
        folder.run("levels --pack p").stdout,
        "hub   1  hub\nden   2  The den\n"
    );
    let listed: Value = serde_json::from_str(&folder.run("levels --pack p --json").stdout).unwrap();
    assert_eq!(
        listed[1],
        json!({ "name": "den", "number": 2, "title": "The den" })
    );
}

#[test]
fn a_replay_says_how_it_ended_and_only_a_win_is_status_0() {
    let folder = Folder::with(&CAMPAIGN);
    let lose = "arena = {}\npad = '9 none'\nrules = [{ on = 'begin', do = 'lose' }]";
    let cases = [
        ("level = 'den'\npad = '99 none'", 0, "won 31 frames "),
        ("level = 'den'\npad = '30 none'", 1, "unfinished 30 frames "),
        ("level = 'hub'\npad = '99 none'", 1, "unfinished 1 frames "),
        ("campaign = true\npad = '99 none'", 0, "won 33 frames "),
        (lose, 1, "lost 1 frames "),
    ];
    for (scenario, status, start) in cases {
        folder.write("run.toml", scenario);
        let ran = folder.run("replay run.toml --pack p");
        assert!(
            ran.status == status && ran.stdout.starts_with(start),
            "{scenario}: {}{}",
            ran.stdout,
            ran.stderr
        );
    }
}

#[test]
fn the_state_hash_is_repeatable_and_follows_the_seed() {
    let folder = Folder::with(&[("a.toml", TURN), ("b.toml", &format!("seed = 1\n{TURN}"))]);
    let hash =
        |line| serde_json::from_str::<Value>(&folder.run(line).stdout).unwrap()["hash"].clone();
    assert_eq!(hash("replay a.toml --json"), hash("replay a.toml --json"));
    assert_ne!(hash("replay a.toml --json"), hash("replay b.toml --json"));
}

#[test]
fn a_campaigns_trace_follows_its_exits() {
    let folder = Folder::with(&CAMPAIGN);
    folder.write("run.toml", "campaign = true\npad = '3 none'");
    let trace = folder
        .run("trace run.toml --pack p --fields clock,bell.x")
        .stdout;
    assert_eq!(trace, "frame,clock,bell.x\n1,0,\n2,300,1536\n3,290,1536\n");
}

#[test]
fn a_replay_names_the_frame_at_which_it_departs_and_fails_though_it_wins() {
    let folder = Folder::with(&[]);
    let run = "pad = '9 none'\nrules = [{ if = '5 n', do = 'win' }, { on = 'frame', do = 'add n' }]\n\
               counters = ['n']\narena = {}\n";
    folder.write("run.toml", run);
    assert_eq!(folder.run("replay run.toml --update").status, 0);
    assert_eq!(folder.run("replay run.toml").stderr, "");
    let recorded = std::fs::read_to_string(folder.0.path().join("run.toml")).unwrap();
    folder.write(
        "run.toml",
        &recorded.replace("'9 none'", r#""2 none\n7 up""#),
    );
    let ran = folder.run("replay run.toml");
    assert!(
        ran.status == 1 && ran.stdout.starts_with("won "),
        "{}",
        ran.stdout
    );
    assert!(
        ran.stderr.contains("recording at frame 3,"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_new_pack_builds_and_is_never_overwritten() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run("new my/pack").status, 0);
    assert!(
        folder
            .run("levels --pack my/pack --check")
            .stdout
            .starts_with("first ")
    );
    folder.write("my/pack/levels/first.toml", "mine");
    assert_eq!(folder.run("new my/pack").status, 2);
    assert_eq!(
        fs::read_to_string(folder.0.path().join("my/pack/levels/first.toml")).unwrap(),
        "mine"
    );
}

#[test]
fn the_built_in_comparisons_are_not_tried_on_a_pack_that_lacks_their_level() {
    let folder = Folder::with(&CAMPAIGN);
    for (line, cause) in [
        ("compare --pack p", "the built-in scenarios are not for p"),
        ("compare clmb", "did you mean `climb`?"),
    ] {
        let ran = folder.run(line);
        assert!(
            ran.status == 2 && ran.stderr.contains(cause),
            "{}",
            ran.stderr
        );
    }
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "PowerShell", "elvish"] {
        let script = Folder::with(&[])
            .run(&format!("completions {shell}"))
            .stdout;
        assert!(
            script.contains("disasm") && script.contains("save-state"),
            "{shell}"
        );
    }
}

const ROOM: &str = "start = '@'\nmap = '.@. . '\n";

#[test]
fn a_file_that_looks_like_a_level_is_never_passed_over_in_silence() {
    for stray in [
        "yard.toml",
        "levels/old/yard.toml",
        "levels/yard",
        "a/b/c/d/e/f.kit",
    ] {
        let folder = Folder::with(&[("p/levels/hub.toml", ROOM), ("p/run.toml", "level = 'hub'")]);
        folder.write("p/levels/hub.toml.bak", ROOM);
        assert_eq!(folder.run("levels --pack p").status, 0);
        folder.write(&format!("p/{stray}"), ROOM);
        assert_eq!(folder.run("levels --pack p").status, 2, "{stray}");
        assert_eq!(folder.run("walk --pack p").status, 2, "{stray}");
        let traced = folder.run("trace p/run.toml --pack p");
        assert!(
            traced.status == 0 && traced.stderr.contains("is not read"),
            "{stray}"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_level_that_is_a_link_to_nothing_is_named() {
    let folder = Folder::with(&[("p/levels/hub.toml", ROOM)]);
    std::os::unix::fs::symlink("gone", folder.0.path().join("p/levels/yard.toml")).unwrap();
    let ran = folder.run("levels --pack p");
    assert!(ran.status == 2 && ran.stderr.contains("yard.toml"));
}

#[test]
fn a_check_builds_levels_that_are_not_listed_and_needs_one() {
    let folder = Folder::with(&[("p/pack.toml", "")]);
    assert_eq!(folder.run("levels --pack p --check").status, 2);
    folder.write("p/levels/hub.toml", ROOM);
    folder.write("p/levels/secret.toml", "listed = false");
    assert_eq!(folder.run("levels --pack p").status, 0);
    assert!(
        folder
            .run("levels --pack p --check")
            .stderr
            .contains("secret.toml")
    );
}

#[test]
fn names_may_have_commas_between_them() {
    let rest = "counters = 'a, b'\nobjects = [{ prop = 'star', at = '@', tags = 'stars, shiny' }]
        rules = [{ on = 'begin', do = ['hide stars', 'show shiny', 'add b'] }]";
    let folder = Folder::with(&[("p/levels/hub.toml", &format!("{ROOM}{rest}"))]);
    assert_eq!(folder.run("levels --pack p --check").stderr, "");
}

#[cfg(unix)]
#[test]
fn a_new_pack_has_its_own_title_and_a_command_that_can_be_pasted() {
    let folder = Folder::with(&[]);
    let said = folder.run("new -- -$(a)").stdout;
    assert!(said.ends_with("--pack './-$(a)'\n"), "{said}");
    let manifest = fs::read_to_string(folder.0.path().join("-$(a)/pack.toml")).unwrap();
    assert!(manifest.contains("title = \"-$(a)\""));
}
