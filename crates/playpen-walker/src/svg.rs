//! A level from above, with a run drawn on it.

use std::collections::BTreeSet;
use std::fmt::{self, Write};

use playpen_sim::level::{Behaviour, CELL, Half, Span, Surface, Template};
use playpen_sim::{Event, Game, Level};
use psx_math::Vec3;

use crate::geometry::{Block, cell_of};
use crate::goals::name_of;
use crate::map::placed;
use crate::trail::Stride;
use crate::{Failure, Trail};

/// Pixels to a cell.
const SCALE: i32 = 20;
const MARGIN: i32 = 28;
const LINE: i32 = 17;
/// The picture is wide enough for its key.
const LEAST_WIDTH: i32 = 760;
const STYLE: &str = "text{font:12px sans-serif;fill:#2b2622}\
.ruler{font-size:9px;fill:#8a8178;text-anchor:middle}\
.room{font-style:italic;fill:#6f655b;text-anchor:middle}\
.ground,.air{fill:none;stroke:#1d5fb4;stroke-width:2;stroke-linejoin:round}\
.air{stroke:#e0701a}.deed{fill:#fff;stroke:#1d5fb4;stroke-width:1.5}\
.alarm{fill:none;stroke:#d11f2f;stroke-width:3}";
const KEY: [(&str, &str); 9] = [
    ("#1d5fb4", "on foot"),
    ("#e0701a", "in the air"),
    ("#a89f94", "solid"),
    ("#9a5b2b", "door"),
    ("#8a63c2", "mover"),
    ("#f2c21b", "collectible"),
    ("#3aa58a", "thing"),
    ("#d9534f", "character"),
    ("#62b84a", "in reach"),
];

/// Draws a level as it is in `start`, with a trail and, if it did not win, the failure.
///
/// Higher floors are lighter. The rulers count columns and rows as a level's source does.
pub fn draw_map(level: &Level, start: &Game, trail: &Trail, failure: Option<&Failure>) -> String {
    let mut sheet = Sheet {
        level,
        text: String::new(),
    };
    // Writing to a string cannot fail.
    let _ = sheet.draw(start, trail, failure);
    sheet.text
}

struct Sheet<'a> {
    level: &'a Level,
    text: String,
}

impl Sheet<'_> {
    fn at(&self, point: Vec3) -> (f32, f32) {
        let bounds = self.level.grid.bounds();
        let pixels = |units: i32| MARGIN as f32 + (units * SCALE) as f32 / CELL as f32;
        (
            pixels(point.x - bounds.lo.x),
            pixels(bounds.hi.z + 1 - point.z),
        )
    }

    fn points(&self, points: impl IntoIterator<Item = Vec3>) -> String {
        let pairs = points.into_iter().map(|point| self.at(point));
        pairs
            .map(|(x, y)| format!("{x:.1},{y:.1}"))
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn cells(&self) -> (i32, i32) {
        let size = self.level.grid.bounds().size();
        (size.x / CELL + 1, size.z / CELL + 1)
    }

    fn draw(&mut self, start: &Game, trail: &Trail, failure: Option<&Failure>) -> fmt::Result {
        let (columns, rows) = self.cells();
        let width = (columns * SCALE + 2 * MARGIN).max(LEAST_WIDTH);
        let verdict = match failure {
            Some(failure) => format!("{}: {failure}", self.level.name),
            None => format!("{}: {} frames", self.level.name, trail.frames),
        };
        let caption = wrap(&verdict, (width - 2 * MARGIN) as usize / 7);
        let foot = rows * SCALE + 2 * MARGIN;
        let height = foot + LINE * (caption.len() as i32 + 1);
        writeln!(
            self.text,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
             <title>{}</title><style>{STYLE}</style><rect width=\"{width}\" height=\"{height}\" fill=\"#fffdf8\"/>",
            escape(&self.level.title)
        )?;
        self.terrain()?;
        if let Some(failure) = failure {
            self.reachable(failure)?;
        }
        self.objects(start)?;
        self.labels()?;
        self.trail(trail)?;
        if let Some(failure) = failure {
            self.alarm(failure)?;
        }
        let mut x = MARGIN;
        for (colour, name) in KEY.iter().take(KEY.len() - usize::from(failure.is_none())) {
            let (top, left) = (foot - 12, x + 14);
            writeln!(
                self.text,
                "<rect x=\"{x}\" y=\"{top}\" width=\"10\" height=\"10\" fill=\"{colour}\"/><text x=\"{left}\" y=\"{}\">{name}</text>",
                top + 9
            )?;
            x += 26 + 7 * name.len() as i32;
        }
        for (line, y) in caption.iter().zip((foot + LINE..).step_by(LINE as usize)) {
            writeln!(
                self.text,
                "<text x=\"{MARGIN}\" y=\"{y}\">{}</text>",
                escape(line)
            )?;
        }
        writeln!(self.text, "</svg>")
    }

    fn terrain(&mut self) -> fmt::Result {
        let (grid, (columns, rows)) = (&self.level.grid, self.cells());
        let corners = || {
            (0..columns * rows)
                .map(|cell| grid.bounds().lo + Vec3::new(cell / rows, 0, cell % rows) * CELL)
        };
        let floors = || {
            corners()
                .flat_map(|corner| grid.spans_at(corner))
                .map(|span| span.floor)
        };
        let (highest, lowest) = (floors().min().unwrap_or(0), floors().max().unwrap_or(0));
        let (width, height) = (columns * SCALE, rows * SCALE);
        writeln!(
            self.text,
            "<g shape-rendering=\"crispEdges\"><rect x=\"{MARGIN}\" y=\"{MARGIN}\" width=\"{width}\" height=\"{height}\" fill=\"#4a433d\"/>"
        )?;
        for corner in corners() {
            for span in grid.spans_at(corner) {
                let lift = 90 * (lowest - span.floor) / (lowest - highest).max(2 * CELL);
                let [r, g, b] = tint(span.surface).map(|c| c + (255 - c) * lift / 100);
                let points = self.points(outline(span).into_iter().map(|it| corner + it * CELL));
                writeln!(
                    self.text,
                    "<polygon points=\"{points}\" fill=\"#{r:02x}{g:02x}{b:02x}\"/>"
                )?;
            }
        }
        writeln!(self.text, "</g>")
    }

    fn reachable(&mut self, failure: &Failure) -> fmt::Result {
        let squares: BTreeSet<_> = failure.reachable.iter().map(|it| (it.z, it.x)).collect();
        let (side, mut path) = ((failure.pitch * SCALE) as f32 / CELL as f32, String::new());
        for (z, x) in squares
            .iter()
            .filter(|(z, x)| !squares.contains(&(*z, x - failure.pitch)))
        {
            let run = (0..)
                .take_while(|it| squares.contains(&(*z, x + it * failure.pitch)))
                .count();
            let ((left, top), length) = (self.at(Vec3::new(*x, 0, *z)), run as f32 * side);
            write!(
                path,
                "M{:.1},{:.1}h{length}v{side}h-{length}z",
                left - side / 2.0,
                top - side / 2.0
            )?;
        }
        writeln!(
            self.text,
            "<path d=\"{path}\" fill=\"#62b84a\" fill-opacity=\"0.3\"/>"
        )
    }

    fn objects(&mut self, game: &Game) -> fmt::Result {
        for (id, object) in placed(self.level, game).filter(|(_, it)| it.is_visible()) {
            let (kind, name) = (object.kind(self.level), escape(&name_of(self.level, id)));
            let opacity = if kind.solid { 0.85 } else { 0.1 };
            for block in Block::each_of(self.level, object) {
                let (points, colour) = (self.points(block.corners()), colour(kind));
                writeln!(
                    self.text,
                    "<polygon points=\"{points}\" fill=\"{colour}\" fill-opacity=\"{opacity}\" stroke=\"{colour}\"><title>{name}</title></polygon>"
                )?;
            }
        }
        Ok(())
    }

    fn labels(&mut self) -> fmt::Result {
        let (columns, rows) = self.cells();
        let middle = |index: i32| MARGIN + index * SCALE + SCALE / 2;
        let bounds = self.level.grid.bounds();
        let first = cell_of(self.level, Vec3::new(bounds.lo.x, 0, bounds.hi.z));
        let across = (0..columns).map(|it| (first.0 + it, middle(it), MARGIN - 6));
        let down = (0..rows).map(|it| (first.1 + it, MARGIN / 2, middle(it) + 3));
        for (index, x, y) in across.chain(down).filter(|it| it.0 % 5 == 0) {
            writeln!(
                self.text,
                "<text class=\"ruler\" x=\"{x}\" y=\"{y}\">{index}</text>"
            )?;
        }
        for room in &self.level.rooms {
            let (x, y) = self.at(room.bounds.middle());
            writeln!(
                self.text,
                "<text class=\"room\" x=\"{x:.0}\" y=\"{y:.0}\">{}</text>",
                escape(&room.name)
            )?;
        }
        Ok(())
    }

    fn trail(&mut self, trail: &Trail) -> fmt::Result {
        let mut last = None;
        for stretch in trail.path.chunk_by(|a, b| a.1 == b.1) {
            let mut points: Vec<Vec3> = last
                .into_iter()
                .chain(stretch.iter().map(|it| it.0.flat()))
                .collect();
            points.dedup();
            last = points.last().copied();
            let class = match stretch[0].1 {
                Stride::Ground => "ground",
                Stride::Air => "air",
                Stride::Cut => continue,
            };
            writeln!(
                self.text,
                "<polyline class=\"{class}\" points=\"{}\"/>",
                self.points(points)
            )?;
        }
        for (point, event) in &trail.deeds {
            let deed = match event {
                Event::Collected(id) => format!("collected {}", name_of(self.level, *id)),
                Event::Used(id) => format!("used {}", name_of(self.level, *id)),
                Event::PickedUp(id) => format!("picked up {}", name_of(self.level, *id)),
                Event::PutDown(id) => format!("put down {}", name_of(self.level, *id)),
                Event::Thrown(id) => format!("threw {}", name_of(self.level, *id)),
                _ => "lost a try".to_owned(),
            };
            let (x, y) = self.at(*point);
            writeln!(
                self.text,
                "<circle class=\"deed\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3\"><title>{}</title></circle>",
                escape(&deed)
            )?;
        }
        let (x, y) = self.at(trail.path[0].0);
        writeln!(
            self.text,
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"6\" fill=\"#1d5fb4\"><title>start</title></circle>"
        )
    }

    fn alarm(&mut self, failure: &Failure) -> fmt::Result {
        let (x, y) = self.at(failure.nearest);
        writeln!(
            self.text,
            "<path class=\"alarm\" d=\"M{x:.1},{y:.1}m-6,-6l12,12m0,-12l-12,12\"><title>the nearest that it came</title></path>"
        )?;
        if let Some((x, y)) = failure.target.map(|it| self.at(it)) {
            writeln!(
                self.text,
                "<circle class=\"alarm\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"12\"><title>the goal</title></circle>"
            )?;
        }
        Ok(())
    }
}

/// The corners of a span in its cell, in cells.
fn outline(span: &Span) -> Vec<Vec3> {
    let corners = [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(x, z)| Vec3::new(x, 0, z));
    let missing = span.half.map(|half| match half {
        Half::High => 0,
        Half::AlongZ => 1,
        Half::Low => 2,
        Half::AlongX => 3,
    });
    (0..4)
        .filter(|it| Some(*it) != missing)
        .map(|it| corners[it])
        .collect()
}

fn tint(surface: Surface) -> [i32; 3] {
    match () {
        () if surface.has(Surface::WATER) => [0x8f, 0xbf, 0xe3],
        () if surface.has(Surface::SLIPPERY) => [0xb9, 0xe4, 0xe0],
        () => [0xd8, 0xc9, 0xad],
    }
}

fn colour(kind: &Template) -> &'static str {
    let index = match kind.behaviour {
        _ if kind.thing.is_some() => 6,
        Behaviour::HingedDoor(_) | Behaviour::SlidingDoor(_) | Behaviour::SwingingDoor(_) => 3,
        Behaviour::Mover(_) | Behaviour::Springboard { .. } => 4,
        Behaviour::Collectible(_) => 5,
        Behaviour::Character(_) | Behaviour::RouteToy { .. } => 7,
        _ => 2,
    };
    KEY[index].0
}

/// Names come from a level's author, and must stay text.
fn escape(text: &str) -> String {
    let printable: String = text.chars().filter(|it| !it.is_control()).collect();
    printable
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines
            .last_mut()
            .filter(|line| line.len() + word.len() < width)
        {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.to_owned()),
        }
    }
    lines
}
