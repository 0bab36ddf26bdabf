//! The game's speed, on one core.

use std::fmt::Write;
use std::hint::black_box;

use miette::{Result, miette};
use playpen_content::{Detail, Library, Pack, Scenario};
use playpen_sim::level::Level;
use playpen_sim::{Game, Ticks};
use psx_pad::{Buttons, Frame, Pad};

use super::table::{Table, Target, figure};
use super::{Runs, timed};

/// A minute's play, begun afresh this many times.
const FRAMES: usize = 1800;
const ROUNDS: usize = 30;

const ARENA: &str = "
[arena]
floor = 1024
walls = [[0, 0, 32768, 1024], [0, 31744, 32768, 32768], [0, 0, 1024, 32768], [31744, 0, 32768, 32768]]
ledges = [[4096, 4096, 9216, 9216, 0]]
boxes = [[20000, -1000, 20000, 22000, 1024, 22000]]

[put]
position = [16000, 779, 16000]
heading = 0
";

/// A player who never stands still: runs, turns and jumps at random.
fn random_pad() -> Vec<Pad> {
    let ways = [
        Buttons::UP,
        Buttons::RIGHT,
        Buttons::LEFT,
        Buttons::DOWN,
        Buttons::UP | Buttons::LEFT,
    ];
    let mut random = fastrand::Rng::with_seed(9);
    let mut pads = Vec::new();
    while pads.len() < FRAMES {
        let way = ways[random.usize(..ways.len())];
        pads.extend(std::iter::repeat_n(Pad::holding(way), random.usize(5..40)));
        pads.extend((random.u8(..3) == 0).then_some(Pad::holding(way | Buttons::CROSS)));
    }
    pads
}

/// A level, and the game at its start.
struct Course {
    level: Level,
    start: Game,
}

impl Course {
    fn new(library: &dyn Library, scenario: &str) -> Result<Self> {
        let scenario = Scenario::parse("benchmark", scenario)?;
        let level = scenario.build(library, Detail::Rules)?;
        let start = scenario.begin(&level)?;
        Ok(Self { level, start })
    }

    fn of_level(library: &dyn Library, name: &str) -> Result<Self> {
        Self::new(library, &format!("level = {name:?}"))
    }

    /// Frames a second. A level that has ended is not stepped, since that would cost nothing.
    fn rate(&self, pads: &[Pad]) -> Result<f64> {
        let dt = Ticks::from(Frame::DEFAULT_DT);
        let mut frames = 0;
        let time = timed(|| {
            for _ in 0..ROUNDS {
                let mut game = self.start.clone();
                for &pad in pads {
                    black_box(game.step(&self.level, pad, dt));
                    frames += 1;
                    if game.exit().is_some() {
                        break;
                    }
                }
            }
            Ok::<_, miette::Report>(())
        })?;
        Ok(f64::from(frames) / time.as_secs_f64())
    }

    fn seconds_to_clone(&self) -> Result<f64> {
        const CLONES: u32 = 50_000;
        let clone_all = || -> Result<()> {
            (0..CLONES).for_each(|_| drop(black_box(black_box(&self.start).clone())));
            Ok(())
        };
        Ok(timed(clone_all)?.as_secs_f64() / f64::from(CLONES))
    }
}

/// The source of a level of `rooms` like rooms, in rows of four, each joined to those beside it.
fn mansion(rooms: usize) -> String {
    const SIDE: usize = 14;
    const ACROSS: usize = 4;
    /// What stands in each room, and where.
    const FURNITURE: [(&str, [usize; 2]); 10] = [
        ("sofa", [3, 2]),
        ("table", [11, 3]),
        ("crate", [2, 11]),
        ("crate", [4, 11]),
        ("ball", [10, 10]),
        ("spinning-top", [11, 12]),
        ("skittle", [9, 4]),
        ("star", [4, 5]),
        ("star", [5, 9]),
        ("cookie", [12, 9]),
    ];
    let (width, height) = (ACROSS * SIDE, rooms / ACROSS * SIDE);
    let mut text =
        String::from("version = 1\ntitle = \"Mansion\"\nstart = { at = [7, 7] }\nmap = '''\n");
    for y in 0..=height {
        let cell = |x: usize| match (x % SIDE, y % SIDE) {
            _ if x.is_multiple_of(width) || y.is_multiple_of(height) => "# ",
            (0, 6..=8) | (6..=8, 0) => "+ ",
            (0, _) | (_, 0) => "# ",
            _ => ". ",
        };
        text.extend((0..=width).map(cell).chain(["\n"]));
    }
    let place =
        |room: usize, [x, y]: [usize; 2]| [room % ACROSS * SIDE + x, room / ACROSS * SIDE + y];
    text.push_str("'''\nobjects = [\n");
    for (room, (prop, at)) in (0..rooms).flat_map(|room| FURNITURE.map(|item| (room, item))) {
        let _ = writeln!(text, "{{ prop = {prop:?}, at = {:?} }},", place(room, at));
    }
    text.push_str("]\n[rooms]\n");
    for room in 0..rooms {
        let _ = writeln!(text, "room-{room} = {{ at = {:?} }}", place(room, [1, 1]));
    }
    text
}

fn mansion_course(rooms: usize) -> Result<Course> {
    let source = mansion(rooms);
    let pack = Pack::from_files([
        ("pack.toml", "version = 1\ntitle = \"Benchmark\""),
        ("levels/mansion.toml", &*source),
    ])?;
    Course::of_level(&pack, "mansion")
}

pub fn measure(runs: Runs, table: &mut Table) -> Result<()> {
    let pack = Pack::built_in()?;
    let pads = random_pad();
    let arena = Course::new(&pack, ARENA)?;
    let [rate] = runs.medians(|| Ok([arena.rate(&pads)?]))?;
    let what = "Simulation: player and camera in an arena";
    table.row(what, rate, "frames/s", Target::AtLeast(1e6), "");

    let mut rates = Vec::new();
    let mut clones = Vec::new();
    for entry in pack.levels() {
        let course = Course::of_level(&pack, &entry.name)?;
        let [rate, clone] =
            runs.medians(|| Ok([course.rate(&pads)?, course.seconds_to_clone()?]))?;
        let name = format!("`{}`, {} objects", entry.name, course.start.objects().len());
        rates.push((rate, name.clone()));
        clones.push((clone * 1e6, name));
    }
    for figures in [&mut rates, &mut clones] {
        figures.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    }
    let none = || miette!("the built-in game has no levels");
    let (rate, name) = rates.first().ok_or_else(none)?;
    let what = "Simulation: the busiest level";
    let detail = format!("{name}: the slowest of {}", rates.len());
    table.row(what, *rate, "frames/s", Target::AtLeast(250e3), &detail);
    let (clone, name) = clones.last().ok_or_else(none)?;
    table.row("Cloning a `Game`", *clone, "µs", Target::AtMost(2.0), name);

    let (small, large) = (mansion_course(4)?, mansion_course(40)?);
    let [few, many] = runs.medians(|| Ok([small.rate(&pads)?, large.rate(&pads)?]))?;
    let what = "A step with ten times the rooms and objects";
    let ratio = few / many;
    let [few, many] = [few, many].map(figure);
    let detail = format!("frames a second: {few} in 4 rooms, {many} in 40");
    table.row(what, ratio, "× the time", Target::AtMost(2.0), &detail);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_large_mansion_has_ten_times_the_objects() {
        let objects = |rooms| mansion_course(rooms).unwrap().start.objects().len();
        assert!(objects(4) >= 40 && objects(40) - objects(4) == 360);
    }
}
