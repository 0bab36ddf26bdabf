//! `playpen shot`, and `playpen` where it cannot open a window.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

struct Ran {
    status: i32,
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    stdout: String,
    stderr: String,
    folder: TempDir,
}

/// Runs with no display in a new folder, which is also where it keeps and leaves things.
fn run(line: &str, adapter: bool) -> Ran {
    run_with(line, adapter, &[])
}

fn run_with(line: &str, adapter: bool, variables: &[(&str, &str)]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("run.toml", "level = 'hub'\npad = '20 up'"),
        ("won.toml", playpen_app::DEMO),
        (
            "cut.toml",
            "level = 'hub'\npad = '20 up'\nrecorded = { outcome = 'won', frames = 25 }",
        ),
        ("notes", "Mine."),
        ("00020.png", "Not a picture."),
    ];
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_playpen"));
    command.args(line.split_whitespace()).current_dir(&folder);
    command
        .env("TMPDIR", folder.path())
        .env("PLAYPEN_HOME", folder.path());
    command
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET");
    command.envs(variables.iter().copied());
    if !adapter {
        command.env("WGPU_BACKEND", "noop");
    }
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap(),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
        folder,
    }
}

/// The same, unless this machine cannot draw and need not.
fn draw(line: &str) -> Option<Ran> {
    let ran = run(line, true);
    if ran.stderr.contains("no graphics adapter")
        && std::env::var_os("PLAYPEN_REQUIRE_ADAPTER").is_none()
    {
        // Written directly, since the harness hides what `eprintln!` prints.
        let _ = writeln!(
            std::io::stderr(),
            "NOT RUN: `playpen {line}` needs a graphics adapter"
        );
        return None;
    }
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    Some(ran)
}

/// A PNG file's bytes, once it is known to be of this size and too large to be blank.
fn picture(path: &Path, [width, height]: [u32; 2]) -> Vec<u8> {
    let bytes = fs::read(path).unwrap();
    assert_eq!(
        bytes[16..24],
        [width.to_be_bytes(), height.to_be_bytes()].concat()
    );
    assert!(
        bytes.len() as u32 > width * height / 4,
        "{} looks blank",
        path.display()
    );
    bytes
}

#[test]
fn a_scenarios_frames_differ_and_its_last_is_the_usual_one() {
    let (Some(several), Some(one)) = (
        draw("shot run.toml -o a{}.png --every 10 --size 150x200"),
        draw("shot run.toml -o a.png --size 150x200"),
    ) else {
        return;
    };
    let of = |ran: &Ran, name| picture(&ran.folder.path().join(name), [150, 200]);
    assert_ne!(of(&several, "a00010.png"), of(&several, "a00020.png"));
    assert_eq!(of(&several, "a00020.png"), of(&one, "a.png"));
}

#[test]
fn a_frame_past_the_pads_end_is_drawn_with_a_note() {
    for (frame, warns) in [(20, false), (21, true)] {
        if let Some(ran) = draw(&format!(
            "shot run.toml -o a.png --size 32x32 --frame {frame}"
        )) {
            assert_eq!(ran.stderr.contains("the pad ends at frame 20"), warns);
        }
    }
}

#[test]
fn a_level_is_drawn_from_above_and_a_character_from_all_sides() {
    for view in ["--above", "--character pip"] {
        if let Some(ran) = draw(&format!("shot hub -o a.png --size 320x240 {view}")) {
            picture(&ran.folder.path().join("a.png"), [320, 240]);
        }
    }
}

#[test]
fn bad_input_is_refused_with_a_remedy() {
    let cases = [
        ("shot hubb -o a.png", "hub"),
        ("shot lost.toml -o a.png", "lost.toml"),
        ("shot hub -o a.png --size 0x9", "1280x720"),
        ("shot hub -o a.png --every 3", "{}"),
        ("shot hub -o a.JPG", "name it a.png"),
        ("shot run.toml -o run.toml", "name it run.png"),
        ("shot run.toml -o {}.png --every 21", "would draw nothing"),
        (
            "shot won.toml -o a.png --frame 9999",
            "the run is over at frame",
        ),
        (
            "shot won.toml -o a{}.png --every 100 --frame 9999",
            "the run is over at frame",
        ),
        ("shot hub -o notes", "not a PNG"),
        ("shot run.toml -o {}.png --every 10", "not a PNG"),
        ("shot hub -o a.png --rooms --hud", "cannot be used with"),
        (
            "shot hub -o a.png --cast --collision",
            "cannot be used with",
        ),
        ("shot hub -o a.png --above --lens 30", "cannot be used with"),
        (
            "shot hub -o a.png --props --frame 9",
            "the same at every frame",
        ),
        ("shot hub -o a.png --above --look 1,2,3", "only with --eye"),
        ("shot hub -o a.png --rooms --cut 5", "only with --above"),
        (
            "shot hub -o a.png --cast --clip run",
            "only with --character",
        ),
        ("play hub --slot 1", "cannot be used with"),
        ("play --record notes", "holds no run"),
        ("play --record lost/new.toml", "folder exists"),
        ("play hubb", "`hub`"),
        ("play --replay lost.toml", "lost.toml"),
    ];
    for (line, remedy) in cases {
        let ran = run(line, false);
        assert!(
            ran.status == 2 && ran.stderr.contains(remedy),
            "{line}: {}",
            ran.stderr
        );
    }
}

#[test]
fn a_view_that_cannot_be_drawn_is_an_error_and_a_run_that_departs_is_a_no() {
    if draw("shot cut.toml -o a.png --size 32x32 --frame 19").is_none() {
        return;
    }
    let cases = [
        ("shot cut.toml -o a.png --size 32x32", 1, "at frame 21"),
        ("shot hub -o a.png --character pip --size 4x4", 2, "no room"),
        (
            "shot hub -o a.png --eye 1,2,3 --look 1,2,3",
            2,
            "the very point",
        ),
    ];
    for (line, status, words) in cases {
        let ran = run(line, true);
        assert!(
            ran.status == status && ran.stderr.contains(words),
            "{line}: {}",
            ran.stderr
        );
    }
}

/// Other systems always have a display.
#[cfg(target_os = "linux")]
mod with_no_display {
    use super::*;

    #[test]
    fn what_needs_a_window_is_an_error() {
        let pack = concat!(
            "play --pack ",
            env!("CARGO_MANIFEST_DIR"),
            "/tests/version-1/pack"
        );
        for line in [
            "play --record new.toml",
            "play --replay run.toml --record new.toml",
            "play hub",
            pack,
        ] {
            let ran = run(line, false);
            assert!(
                ran.status == 2 && ran.stderr.contains("no display"),
                "{line}: {}",
                ran.stderr
            );
            assert!(!ran.folder.path().join("new.toml").exists());
        }
    }

    #[test]
    fn a_display_that_is_named_and_fails_is_an_error_that_names_it() {
        for variable in ["DISPLAY", "WAYLAND_DISPLAY"] {
            let ran = run_with("", false, &[(variable, "/no/such")]);
            assert!(
                ran.status == 2 && ran.stderr.contains(&format!("unset {variable}")),
                "{}",
                ran.stderr
            );
        }
    }

    #[test]
    fn a_replay_that_departs_names_the_frame_and_is_a_no() {
        assert_eq!(run("play --replay run.toml", false).status, 0);
        let ran = run("play --replay cut.toml", false);
        assert!(
            ran.status == 1 && ran.stderr.contains("at frame 21"),
            "{}",
            ran.stderr
        );
    }

    #[test]
    fn the_demo_is_played_and_its_pictures_are_listed() {
        let Some(ran) = draw("") else { return };
        assert!(ran.stderr.contains("no display"), "{}", ran.stderr);
        let paths = ran.stdout.lines().skip(1);
        let pictures: std::collections::BTreeSet<_> = paths
            .map(|path| picture(path.as_ref(), [960, 540]))
            .collect();
        assert_eq!(pictures.len(), 4);
    }

    #[test]
    fn and_no_adapter_the_demo_is_still_played_and_the_package_is_named() {
        let ran = run("", false);
        assert_eq!(ran.status, 0);
        assert!(
            ran.stdout.starts_with("played ") && ran.stdout.ends_with(": won\n"),
            "record playpen-app/src/demo.toml again: {}",
            ran.stdout
        );
        assert!(
            ran.stderr.contains("no display") && ran.stderr.contains("mesa-vulkan-drivers"),
            "{}",
            ran.stderr
        );
        let ran = run("shot hub -o a.png", false);
        assert!(
            ran.status == 2 && ran.stderr.contains("mesa-vulkan-drivers"),
            "{}",
            ran.stderr
        );
    }
}
