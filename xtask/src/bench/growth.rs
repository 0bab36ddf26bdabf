//! What the program costs for an input of a usual size, and for one ten times as large.

use std::path::Path;

use miette::{IntoDiagnostic, Result};
use psx_disc::DiscBuilder;
use psx_oracle::Image;

use super::Runs;
use super::commands::Playpen;
use super::table::{Table, Target, figure};
use crate::files;

/// Ten times the input may cost this many times as much. Sorting and noise take the rest.
const MOST_GROWTH: f64 = 12.0;

/// Writes an input of some size into a folder.
type Writer = fn(&Path, usize) -> Result<()>;

const CHECK: &str = "levels --pack . --check";
const SELF_COMPARISON: &str =
    "compare run.toml --original game.exe --port-image game.exe --profile game.toml --no-cache";

/// What is counted, how many is usual, the input, and the arguments that read it.
#[rustfmt::skip]
const CASES: [(&str, usize, Writer, &str); 16] = [
    ("Lines of a pad script", 20_000, pad, "oracle run game.exe --frames 1 --pad run.pad"),
    ("Frames of a trace", 9_000, scenario, "trace run.toml"),
    ("Objects traced in an arena", 200, arena, "trace run.toml"),
    ("Rooms in a level", 6, rooms, CHECK),
    ("Objects in a level", 400, objects, CHECK),
    ("Rules in a level", 25, rules, CHECK),
    ("Props in a kit", 2_000, kit, CHECK),
    ("Levels in a pack", 6, levels, CHECK),
    ("Files listed on a disc", 2_000, disc, "disc ls game.cue"),
    ("Files extracted", 100, disc, "disc extract game.cue -o out --force"),
    ("Tracks in a cue sheet", 9, tracks, "disc info game.cue"),
    ("Symbols", 20_000, symbols, "oracle disasm game.exe --symbols game.sym"),
    ("Fields in a profile", 500, profile, SELF_COMPARISON),
    ("Frames compared", 300, scenario, "compare run.toml"),
    ("Frames in a report", 300, scenario, "compare run.toml --report run.html"),
    ("Rows of a movie", 20_000, movie, "import log.txt"),
];

fn write(folder: &Path, name: &str, text: &str) -> Result<()> {
    let path = folder.join(name);
    std::fs::create_dir_all(path.parent().unwrap_or(folder)).into_diagnostic()?;
    files::save(&path, text.as_bytes())
}

fn repeated(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

/// A program that does nothing.
fn program(folder: &Path) -> Result<()> {
    let image = Image::from_asm("rest: b rest; nop")?;
    files::save(&folder.join("game.exe"), &image.exe().to_bytes())
}

/// A line for each frame, going round in small circles.
fn pad_text(frames: usize) -> String {
    let held = ["up", "right", "down", "left"];
    repeated(frames, |frame| format!("1 {}\n", held[frame % 4]))
}

fn pad(folder: &Path, lines: usize) -> Result<()> {
    program(folder)?;
    write(folder, "run.pad", &pad_text(lines))
}

fn scenario(folder: &Path, frames: usize) -> Result<()> {
    let text = format!("level = 'hub'\npad = '''\n{}'''", pad_text(frames));
    write(folder, "run.toml", &text)
}

fn arena(folder: &Path, count: usize) -> Result<()> {
    let objects = repeated(count, |n| {
        let [x, z] = [n % 50, n / 50].map(|cell| 1000 + 1000 * cell);
        format!("{{ name = 'o{n}', kind = 'spinner', position = [{x}, -500, {z}] }},\n")
    });
    let text = format!("pad = '100 up'\narena = {{}}\nobjects = [{objects}]");
    write(folder, "run.toml", &text)
}

/// The source of a level that is one square room.
fn field(side: usize, rest: &str) -> String {
    let map = format!("{}\n", ". ".repeat(side)).repeat(side);
    format!("start = [0, 0]\nmap = '''\n{map}'''\n{rest}")
}

/// Rows of six rooms, with a doorway in every wall between two.
fn rooms(folder: &Path, count: usize) -> Result<()> {
    let cell = |x: usize, z: usize| match (x % 6, z % 6) {
        (5, 2) | (2, 5) => "+ ",
        (5, _) | (_, 5) => "# ",
        _ => ". ",
    };
    let map = repeated(count / 6 * 6 - 1, |z| {
        repeated(6 * 6 - 1, |x| cell(x, z).into()) + "\n"
    });
    let rooms = repeated(count, |n| {
        format!("rooms.r{n}.at = [{}, {}]\n", n % 6 * 6, n / 6 * 6)
    });
    let text = format!("start = [0, 0]\nmap = '''\n{map}'''\n{rooms}");
    write(folder, "levels/a.toml", &text)
}

fn stars(count: usize) -> String {
    let star = |n| {
        format!(
            "{{ prop = 'star', name = 's{n}', at = [{}, {}] }},\n",
            n % 20,
            n / 20 % 20
        )
    };
    format!("objects = [{}]\n", repeated(count, star))
}

fn objects(folder: &Path, count: usize) -> Result<()> {
    write(folder, "levels/a.toml", &field(20, &stars(count)))
}

fn rules(folder: &Path, count: usize) -> Result<()> {
    let rule = |n| format!("{{ on = 'collect s{n}', do = ['hide s{n}', 'say Star {n}'] }},\n");
    let rest = format!("{}rules = [{}]", stars(count), repeated(count, rule));
    write(folder, "levels/a.toml", &field(20, &rest))
}

/// The level places one prop for every five that there are.
fn kit(folder: &Path, count: usize) -> Result<()> {
    let prop = |n| format!("prop p{n}\n  box 0,0,0 300 oak\n");
    write(folder, "a.kit", &repeated(count, prop))?;
    let object = |n| {
        format!(
            "{{ prop = 'p{}', tags = 'all', at = [1, 1] }},\n",
            900 + n % 100
        )
    };
    let rest = format!("objects = [{}]", repeated(count / 5, object));
    write(folder, "levels/a.toml", &field(20, &rest))
}

fn levels(folder: &Path, count: usize) -> Result<()> {
    (0..count).try_for_each(|n| write(folder, &format!("levels/l{n}.toml"), &field(20, &stars(20))))
}

fn disc(folder: &Path, count: usize) -> Result<()> {
    let add = |disc: DiscBuilder, n| disc.file(&format!("DATA/F{n}.BIN"), vec![1; 100]);
    let disc = (0..count).fold(DiscBuilder::new("GROWTH"), add).build()?;
    Ok(disc.save(folder.join("game.cue"))?)
}

fn tracks(folder: &Path, count: usize) -> Result<()> {
    let add = |disc: DiscBuilder, _| disc.audio_track(&[[1, 2]; 588]);
    let first = DiscBuilder::new("GROWTH").boot("GAME.EXE", Image::from_asm("nop")?.exe());
    Ok((1..count)
        .fold(first, add)
        .build()?
        .save(folder.join("game.cue"))?)
}

fn symbols(folder: &Path, count: usize) -> Result<()> {
    program(folder)?;
    let line = |n| format!("name{n} = {:#x};\n", 0x8001_0000 + 4 * n);
    write(folder, "game.sym", &repeated(count, line))
}

fn profile(folder: &Path, count: usize) -> Result<()> {
    program(folder)?;
    write(folder, "run.toml", "pad = '100 none'")?;
    let fields = repeated(count, |n| format!("f{n} = 'u32[0x80100000 + 4 * {n}]'\n"));
    let text = format!("version = 1\nframe.blanks = 1\n[fields]\n{fields}");
    write(folder, "game.toml", &text)
}

fn movie(folder: &Path, rows: usize) -> Result<()> {
    let rows = repeated(rows, |n| ["|U.|\n", "|.X|\n"][n % 2].into());
    write(folder, "log.txt", &format!("LogKey:#P1 Up|P1 X|\n{rows}"))
}

/// The CPU seconds and the peak megabytes of one case at one size.
fn cost(program: &Path, runs: Runs, write: Writer, size: usize, line: &str) -> Result<[f64; 2]> {
    let playpen = Playpen::new(Some(program))?;
    write(playpen.folder.path(), size)?;
    let arguments: Vec<&str> = line.split(' ').collect();
    if line.starts_with("compare run.toml") && !line.contains("--no-cache") {
        // The boot is cached by the first run.
        playpen.run(&arguments, "")?;
    }
    runs.medians(|| {
        let cost = playpen.run(&arguments, "")?;
        Ok([cost.cpu.as_secs_f64(), cost.peak_bytes as f64 / 1e6])
    })
}

pub fn measure(program: Option<&Path>, runs: Runs, table: &mut Table) -> Result<()> {
    let program = Playpen::new(program)?.program;
    for (what, usual, write, line) in CASES {
        let [time, memory] = cost(&program, runs, write, usual, line)?;
        let [more_time, more_memory] = cost(&program, runs, write, 10 * usual, line)?;
        let [seconds, more_seconds] = [time, more_time].map(figure);
        table.row(
            &format!("{what}, from {usual} to {}", 10 * usual),
            (more_time / time).max(more_memory / memory),
            "×",
            Target::AtMost(MOST_GROWTH),
            &format!("{seconds} to {more_seconds} s; {memory:.0} to {more_memory:.0} MB"),
        );
    }
    Ok(())
}
