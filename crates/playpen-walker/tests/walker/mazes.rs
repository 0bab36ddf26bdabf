//! Generated mazes, which are winnable or not by construction.
//!
//! A maze is a tree of chambers. Each passage is open, a ledge that can be climbed, a pit that can be
//! jumped, a door, or a locked door whose key lies in a chamber that was dug before it.

use std::fmt::Write;

use playpen_sim::{Event, Level, Outcome, Progress, Random};
use playpen_walker::{Cause, Walker};

use crate::{level_of, retuned, start, win};

/// Chambers along each side, a chamber's side, and that with the wall between two.
const SIDE: usize = 4;
const CHAMBER: usize = 5;
const PITCH: usize = CHAMBER + 2;

/// What makes the last passage impassable.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Flaw {
    Walled,
    TooHigh,
    KeyInside,
}

struct Maze {
    random: Random,
    cells: Vec<Vec<char>>,
    objects: String,
    rules: String,
    /// Furniture can be jumped from, so there is none where a ledge must be out of reach.
    furnished: bool,
    /// The chambers dug so far, each with its floor in halves of a cell.
    dug: Vec<([usize; 2], usize)>,
}

fn floor(height: usize) -> char {
    ".123456789".chars().nth(height).unwrap()
}

fn corner(chamber: [usize; 2]) -> [usize; 2] {
    chamber.map(|index| 1 + index * PITCH)
}

impl Maze {
    fn draw(&mut self, bound: usize) -> usize {
        usize::from(self.random.draw()) % bound
    }

    fn fill(&mut self, [x, y]: [usize; 2], [width, depth]: [usize; 2], ground: char) {
        self.cells[y..y + depth]
            .iter_mut()
            .for_each(|row| row[x..x + width].fill(ground));
    }

    fn place(&mut self, keys: &str, chamber: [usize; 2], [dx, dy]: [usize; 2]) {
        let [x, y] = corner(chamber);
        writeln!(self.objects, "{{ {keys}, at = [{}, {}] }},", x + dx, y + dy).unwrap();
    }

    /// A dug chamber with an undug neighbour, mostly the newest, so that the maze winds.
    fn frontier(&mut self) -> (([usize; 2], usize), [usize; 2]) {
        let mut pairs = Vec::new();
        for &(from @ [x, y], height) in &self.dug {
            let beside = [
                [x + 1, y],
                [x, y + 1],
                [x.wrapping_sub(1), y],
                [x, y.wrapping_sub(1)],
            ];
            let is_free = |to: &[usize; 2]| {
                to.iter().all(|at| *at < SIDE) && self.dug.iter().all(|at| at.0 != *to)
            };
            pairs.extend(
                beside
                    .into_iter()
                    .filter(is_free)
                    .map(|to| ((from, height), to)),
            );
        }
        pairs[pairs.len() - 1 - self.draw(pairs.len().min(3))]
    }

    fn dig(&mut self, flaw: Option<Flaw>) {
        let ((from, height), to) = self.frontier();
        let across = usize::from(from[0] == to[0]);
        let mut passage = corner(from.min(to));
        passage[across] += CHAMBER;
        passage[1 - across] += 1 + self.draw(2);
        let kind = if flaw.is_some() { 0 } else { self.draw(7) };
        let beyond = match (kind, flaw) {
            (_, Some(Flaw::TooHigh)) => height + 3,
            (1 | 2, _) => (height + self.draw(5)).saturating_sub(2).min(6),
            _ => height,
        };
        self.fill(corner(to), [CHAMBER; 2], floor(beyond));
        match (kind, flaw) {
            (3 | 4, _) => self.fill(passage, [2, 2], 'P'),
            _ => self.fill(passage, [2, 2], floor(height)),
        }
        self.dug.push((to, beyond));
        if flaw == Some(Flaw::Walled) {
            let at = passage.map(|at| at as f64 + 0.5);
            writeln!(
                self.objects,
                "{{ kind = 'prop', size = [2, 6, 2], at = {at:?} }},"
            )
            .unwrap();
        }
        let (name, locked) = (self.dug.len(), kind == 6 || flaw == Some(Flaw::KeyInside));
        if kind == 5 || locked {
            let (at, heading) = (passage.map(|cell| cell as f64 + 0.5), 1024 * (1 - across));
            let keys = "kind = 'hinged-door', box = [0, -2500, -40, 1960, 0, 40], rate = 1500, open = -1024, two_way = true";
            let own =
                format!("name = 'door{name}', at = {at:?}, heading = {heading}, locked = {locked}");
            writeln!(self.objects, "{{ {keys}, {own} }},").unwrap();
        }
        if locked {
            let holder = if flaw.is_some() {
                name - 1
            } else {
                self.draw(name - 1)
            };
            self.place(
                &format!("kind = 'collectible', name = 'key{name}'"),
                self.dug[holder].0,
                [name % 2 * 4, 0],
            );
            writeln!(
                self.rules,
                "{{ on = 'collect key{name}', do = 'unlock door{name}' }},"
            )
            .unwrap();
        }
        if self.draw(3) == 0 && self.furnished {
            let (heading, tall) = (self.draw(16) * 64, 1 + self.draw(2));
            self.place(
                &format!("kind = 'prop', size = [1, {tall}, 1], heading = {heading}"),
                to,
                [2, 2],
            );
        }
    }
}

fn maze(seed: u32, flaw: Option<Flaw>) -> Level {
    let mut maze = Maze {
        random: Progress::seeded(seed).random,
        cells: vec![vec!['#'; SIDE * PITCH]; SIDE * PITCH],
        objects: String::new(),
        rules: String::new(),
        furnished: flaw != Some(Flaw::TooHigh),
        dug: vec![([0, 0], 2)],
    };
    maze.fill([1, 1], [CHAMBER; 2], floor(2));
    for count in (0..SIDE * SIDE - 1).rev() {
        maze.dig(flaw.filter(|_| count == 0));
    }
    let (last, _) = maze.dug[maze.dug.len() - 1];
    // Near an edge it might be touched by a jump from below.
    let spot = if maze.furnished { [4, 4] } else { [2, 2] };
    maze.place("kind = 'collectible', name = 'prize'", last, spot);
    let rows = maze
        .cells
        .iter()
        .map(|row| row.iter().flat_map(|cell| [*cell, ' ']).collect::<String>());
    let (map, Maze { objects, rules, .. }) = (rows.collect::<Vec<_>>().join("\n"), &maze);
    level_of(&format!(
        "start = {{ at = [3, 3] }}\nmap = '''\n{map}\n'''\nobjects = [\n{objects}]\n\
         rules = [\n{rules}{{ on = 'collect prize', do = 'win' }}]\n\
         legend.P = {{ floor = -3 }}\nrooms.all = {{ at = [3, 3], height = 10 }}\n"
    ))
}

#[test]
fn it_wins_at_least_95_of_100_mazes() {
    let (mut lost, mut deeds) = (Vec::new(), [0; 3]);
    for seed in 0..100 {
        let level = maze(seed, None);
        let mut game = start(&level, seed);
        let pad = Walker::new(&level).win(&game).unwrap_or_else(|failure| {
            lost.push(format!("maze {seed}: {failure}"));
            failure.pad
        });
        for frame in pad.frames() {
            for event in game.step(&level, frame.pad, frame.dt.into()).iter() {
                deeds[0] += usize::from(matches!(event, Event::Used(_)));
                deeds[1] += usize::from(matches!(event, Event::Jumped(_)));
                deeds[2] += usize::from(matches!(event, Event::Climbed(_)));
            }
        }
        let won = game.exit().is_some_and(|exit| exit.outcome == Outcome::Won);
        assert!(
            won || lost
                .last()
                .is_some_and(|name| name.starts_with(&format!("maze {seed}:")))
        );
    }
    println!(
        "won {} of 100, with {deeds:?} doors, jumps and climbs",
        100 - lost.len()
    );
    assert!(lost.len() <= 5, "{lost:#?}");
    // Obstacles that could be walked round would prove nothing.
    assert!(deeds.iter().all(|count| *count >= 30), "{deeds:?}");
}

#[test]
fn it_wins_mazes_with_speed_and_turning_changed_by_a_tenth() {
    for seed in 100..105 {
        let level = maze(seed, None);
        for percent in [-10, 10] {
            win(&retuned(&level, percent), seed);
        }
    }
}

#[test]
fn it_says_that_a_flawed_maze_has_no_way_through() {
    for (seed, flaw) in (200..230).zip(
        [Flaw::Walled, Flaw::TooHigh, Flaw::KeyInside]
            .into_iter()
            .cycle(),
    ) {
        let level = maze(seed, Some(flaw));
        let result = Walker::new(&level).win(&start(&level, seed));
        let Err(failure) = result else {
            panic!("maze {seed} was won, though {flaw:?}")
        };
        assert!(
            matches!(failure.cause, Cause::NoWay(_)),
            "maze {seed}, {flaw:?}: {failure}"
        );
    }
}
