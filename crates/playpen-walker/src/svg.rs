//! A level from above, with a run drawn on it.

use std::collections::BTreeSet;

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
    let mut canvas = Canvas {
        level,
        text: String::new(),
    };
    canvas.draw(start, trail, failure);
    canvas.text
}

struct Canvas<'a> {
    level: &'a Level,
    text: String,
}

impl Canvas<'_> {
    fn add(&mut self, line: String) {
        self.text.extend([&line, "\n"]);
    }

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

    fn draw(&mut self, start: &Game, trail: &Trail, failure: Option<&Failure>) {
        let (columns, rows) = self.cells();
        let width = (columns * SCALE + 2 * MARGIN).max(LEAST_WIDTH);
        let verdict = match failure {
            Some(failure) => format!("{}: {failure}", self.level.name),
            None => format!("{}: {} frames", self.level.name, trail.frames),
        };
        let caption = wrap(&verdict, (width - 2 * MARGIN) as usize / 7);
        let foot = rows * SCALE + 2 * MARGIN;
        let height = foot + LINE * (caption.len() as i32 + 1);
        self.add(format!("<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
             <title>{}</title><style>{STYLE}</style><rect width=\"{width}\" height=\"{height}\" fill=\"#fffdf8\"/>",
            escape(&self.level.title)));
        self.terrain();
        if let Some(failure) = failure {
            self.reachable(failure);
        }
        self.objects(start);
        self.labels();
        self.trail(trail);
        if let Some(failure) = failure {
            self.alarm(failure);
        }
        let mut x = MARGIN;
        for (colour, name) in KEY.iter().take(KEY.len() - usize::from(failure.is_none())) {
            let top = foot - 12;
            let left = x + 14;
            self.add(format!("<rect x=\"{x}\" y=\"{top}\" width=\"10\" height=\"10\" fill=\"{colour}\"/><text x=\"{left}\" y=\"{}\">{name}</text>",
                top + 9));
            x += 26 + 7 * name.len() as i32;
        }
        for (line, y) in caption.iter().zip((foot + LINE..).step_by(LINE as usize)) {
            self.add(format!(
                "<text x=\"{MARGIN}\" y=\"{y}\">{}</text>",
                escape(line)
            ));
        }
        self.add("</svg>".into());
    }

    fn terrain(&mut self) {
        let grid = &self.level.grid;
        let (columns, rows) = self.cells();
        let corners = || {
            (0..columns * rows)
                .map(|cell| grid.bounds().lo + Vec3::new(cell / rows, 0, cell % rows) * CELL)
        };
        let floors = || {
            corners()
                .flat_map(|corner| grid.spans_at(corner))
                .map(|span| span.floor)
        };
        let highest = floors().min().unwrap_or(0);
        let lowest = floors().max().unwrap_or(0);
        let width = columns * SCALE;
        let height = rows * SCALE;
        self.add(format!("<g shape-rendering=\"crispEdges\"><rect x=\"{MARGIN}\" y=\"{MARGIN}\" width=\"{width}\" height=\"{height}\" fill=\"#4a433d\"/>"));
        for corner in corners() {
            for span in grid.spans_at(corner) {
                let lift = 90 * (lowest - span.floor) / (lowest - highest).max(2 * CELL);
                let [r, g, b] = tint(span.surface).map(|c| c + (255 - c) * lift / 100);
                let points =
                    self.points(outline(span).into_iter().map(|point| corner + point * CELL));
                self.add(format!(
                    "<polygon points=\"{points}\" fill=\"#{r:02x}{g:02x}{b:02x}\"/>"
                ));
            }
        }
        self.add("</g>".into());
    }

    fn reachable(&mut self, failure: &Failure) {
        let pitch = failure.pitch;
        let squares: BTreeSet<_> = failure.reachable.iter().map(|at| (at.z, at.x)).collect();
        let side = (pitch * SCALE) as f32 / CELL as f32;
        let mut path = String::new();
        for &(z, x) in squares
            .iter()
            .filter(|(z, x)| !squares.contains(&(*z, x - pitch)))
        {
            let run = (0..).take_while(|count| squares.contains(&(z, x + count * pitch)));
            let length = run.count() as f32 * side;
            let (x, y) = self.at(Vec3::new(x, 0, z));
            let [left, top] = [x, y].map(|middle| middle - side / 2.0);
            path += &format!("M{left:.1},{top:.1}h{length}v{side}h-{length}z");
        }
        self.add(format!(
            "<path d=\"{path}\" fill=\"#62b84a\" fill-opacity=\"0.3\"/>"
        ));
    }

    fn objects(&mut self, game: &Game) {
        for (id, object) in placed(self.level, game).filter(|(_, object)| object.is_visible()) {
            let kind = object.kind(self.level);
            let name = escape(&name_of(self.level, id));
            let colour = colour(kind);
            let opacity = if kind.solid { 0.85 } else { 0.1 };
            for block in Block::each_of(self.level, object) {
                let points = self.points(block.corners());
                self.add(format!("<polygon points=\"{points}\" fill=\"{colour}\" fill-opacity=\"{opacity}\" stroke=\"{colour}\"><title>{name}</title></polygon>"));
            }
        }
    }

    fn labels(&mut self) {
        let (columns, rows) = self.cells();
        let middle = |index: i32| MARGIN + index * SCALE + SCALE / 2;
        let bounds = self.level.grid.bounds();
        let (left, top) = cell_of(self.level, Vec3::new(bounds.lo.x, 0, bounds.hi.z));
        let across = (0..columns).map(|column| (left + column, middle(column), MARGIN - 6));
        let down = (0..rows).map(|row| (top + row, MARGIN / 2, middle(row) + 3));
        for (index, x, y) in across.chain(down).filter(|(index, ..)| index % 5 == 0) {
            self.add(format!(
                "<text class=\"ruler\" x=\"{x}\" y=\"{y}\">{index}</text>"
            ));
        }
        for room in &self.level.rooms {
            let (x, y) = self.at(room.bounds.middle());
            self.add(format!(
                "<text class=\"room\" x=\"{x:.0}\" y=\"{y:.0}\">{}</text>",
                escape(&room.name)
            ));
        }
    }

    fn trail(&mut self, trail: &Trail) {
        let mut last = None;
        for stretch in trail.path.chunk_by(|(_, a), (_, b)| a == b) {
            let (_, stride) = stretch[0];
            let mut points = Vec::from_iter(last);
            points.extend(stretch.iter().map(|(point, _)| point.flat()));
            points.dedup();
            last = points.last().copied();
            let class = match stride {
                Stride::Ground => "ground",
                Stride::Air => "air",
                Stride::Cut => continue,
            };
            self.add(format!(
                "<polyline class=\"{class}\" points=\"{}\"/>",
                self.points(points)
            ));
        }
        for (point, event) in &trail.actions {
            let action = match event {
                Event::Collected(id) => format!("collected {}", name_of(self.level, *id)),
                Event::Used(id) => format!("used {}", name_of(self.level, *id)),
                Event::PickedUp(id) => format!("picked up {}", name_of(self.level, *id)),
                Event::PutDown(id) => format!("put down {}", name_of(self.level, *id)),
                Event::Thrown(id) => format!("threw {}", name_of(self.level, *id)),
                _ => "lost a try".to_owned(),
            };
            let (x, y) = self.at(*point);
            self.add(format!("<circle class=\"deed\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"3\"><title>{}</title></circle>",
                escape(&action)));
        }
        let (start, _) = trail.path[0];
        let (x, y) = self.at(start);
        self.add(format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"6\" fill=\"#1d5fb4\"><title>start</title></circle>"));
    }

    fn alarm(&mut self, failure: &Failure) {
        let (x, y) = self.at(failure.nearest);
        self.add(format!("<path class=\"alarm\" d=\"M{x:.1},{y:.1}m-6,-6l12,12m0,-12l-12,12\"><title>the nearest that it came</title></path>"));
        if let Some((x, y)) = failure.target.map(|target| self.at(target)) {
            self.add(format!("<circle class=\"alarm\" cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"12\"><title>the goal</title></circle>"));
        }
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
    let kept = (0..4).filter(|index| Some(*index) != missing);
    kept.map(|index| corners[index]).collect()
}

fn tint(surface: Surface) -> [i32; 3] {
    if surface.has(Surface::WATER) {
        [0x8f, 0xbf, 0xe3]
    } else if surface.has(Surface::SLIPPERY) {
        [0xb9, 0xe4, 0xe0]
    } else {
        [0xd8, 0xc9, 0xad]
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
    let (colour, _) = KEY[index];
    colour
}

/// Names come from a level's author, and must stay text.
fn escape(text: &str) -> String {
    let printable: String = text.chars().filter(|letter| !letter.is_control()).collect();
    printable
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < width => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
