//! Flat figures that textures are drawn with, each known by its distance from a point.

use glam::Vec2;
use psx_files::Result;

use crate::art::kit::syntax::{Line, Word};
use crate::art::shapes::space::circle;

/// A figure, in texels with y downward.
#[derive(Clone, Debug)]
pub(crate) enum Figure {
    Rect {
        middle: Vec2,
        half: Vec2,
        round: f32,
    },
    Disc {
        middle: Vec2,
        radii: Vec2,
    },
    Stroke {
        points: Vec<Vec2>,
        radius: f32,
    },
    Polygon(Vec<Vec2>),
}

fn to_segment(point: Vec2, a: Vec2, b: Vec2) -> f32 {
    let along = (point - a).dot(b - a) / a.distance_squared(b).max(1e-6);
    point.distance_squared(a.lerp(b, along.clamp(0.0, 1.0)))
}

/// Rounds the corners of a line by cutting them off, twice.
fn smoothed(mut points: Vec<Vec2>, closed: bool) -> Vec<Vec2> {
    for _ in 0..2 {
        let first = points[0];
        let last = points[points.len() - 1];
        if closed {
            points.push(first);
        }
        let cut = |pair: &[Vec2]| [0.25, 0.75].map(|share| pair[0].lerp(pair[1], share));
        points = points.windows(2).flat_map(cut).collect();
        if !closed {
            points.insert(0, first);
            points.push(last);
        }
    }
    points
}

impl Figure {
    pub const KEYWORDS: [&str; 8] = [
        "rect", "disc", "line", "arc", "poly", "star", "flower", "heart",
    ];

    /// Reads the figure that `line` draws, and the point that it turns about.
    pub fn read(line: &mut Line) -> Result<(Self, Vec2)> {
        let keyword = line.keyword.text.clone();
        if keyword == "line" || keyword == "poly" {
            let closed = keyword == "poly";
            let mut points = line.run(2 + usize::from(closed), Word::pair)?;
            let pivot = points[0];
            if line.flag("smooth") {
                points = smoothed(points, closed);
            }
            let figure = if closed {
                Self::Polygon(points)
            } else {
                Self::stroke(points, line)?
            };
            return Ok((figure, pivot));
        }
        let at = line.next("a position")?.pair()?;
        let size = Vec2::from(line.next("a size")?.sizes()?);
        let spoke = |degrees: f32, share: f32| at + circle(degrees - 90.0) * size * share;
        let figure = match keyword.as_str() {
            "rect" => {
                let middle = at + size / 2.0;
                let half = size / 2.0;
                let round = line.number("round", 0.0)?.clamp(0.0, half.min_element());
                return Ok((
                    Self::Rect {
                        middle,
                        half,
                        round,
                    },
                    middle,
                ));
            }
            "disc" => Self::Disc {
                middle: at,
                radii: size,
            },
            "arc" => {
                let [from, to] = line.next("two angles, clockwise from the top")?.numbers()?;
                let points = (0..=12).map(|i| spoke(from + (to - from) * i as f32 / 12.0, 1.0));
                Self::stroke(points.collect(), line)?
            }
            "heart" => {
                let right = [
                    [0.0, -0.45],
                    [0.3, -1.05],
                    [1.1, -0.9],
                    [1.05, 0.1],
                    [0.0, 1.0],
                ];
                let right = smoothed(right.map(Vec2::from).to_vec(), false);
                let left = right
                    .iter()
                    .rev()
                    .map(|point| *point * Vec2::new(-1.0, 1.0));
                let outline = right.iter().copied().chain(left);
                Self::Polygon(outline.map(|point| at + point * size).collect())
            }
            _ => {
                let points = line.or("points", 5, |word| word.count(2..=24))?;
                let inner = line.number("inner", 50.0)? / 100.0;
                let reaches: &[f32] = match keyword.as_str() {
                    "star" => &[1.0, inner],
                    _ => &[1.0, 0.95, 0.78, inner, 0.78, 0.95],
                };
                let count = points as usize * reaches.len();
                let corner = |i| spoke(360.0 * i as f32 / count as f32, reaches[i % reaches.len()]);
                Self::Polygon((0..count).map(corner).collect())
            }
        };
        Ok((figure, at))
    }

    fn stroke(points: Vec<Vec2>, line: &mut Line) -> Result<Self> {
        let radius = line.or("width", 1.0, Word::size)? / 2.0;
        Ok(Self::Stroke { points, radius })
    }

    /// How long [`Self::distance`] takes, a disc's being 1.
    pub fn cost(&self) -> usize {
        match self {
            Self::Rect { .. } | Self::Disc { .. } => 1,
            Self::Stroke { points, .. } | Self::Polygon(points) => 1 + points.len() / 8,
        }
    }

    /// The least and greatest corners of the box round it.
    pub fn extent(&self) -> (Vec2, Vec2) {
        let round = |points: &[Vec2], margin: f32| {
            let least = points.iter().copied().fold(Vec2::MAX, Vec2::min);
            let most = points.iter().copied().fold(Vec2::MIN, Vec2::max);
            (least - margin, most + margin)
        };
        match self {
            Self::Rect { middle, half, .. } => (middle - half, middle + half),
            Self::Disc { middle, radii } => (middle - radii, middle + radii),
            Self::Stroke { points, radius } => round(points, *radius),
            Self::Polygon(points) => round(points, 0.0),
        }
    }

    /// How far outside it `point` is; negative inside.
    pub fn distance(&self, point: Vec2) -> f32 {
        match self {
            Self::Rect {
                middle,
                half,
                round,
            } => {
                let beyond = (point - middle).abs() - half + round;
                beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0) - round
            }
            Self::Disc { middle, radii } => {
                let scaled = (point - middle) / radii;
                let reach = scaled.length();
                let slope = (scaled / radii).length();
                if slope > 1e-6 {
                    reach * (reach - 1.0) / slope
                } else {
                    -radii.min_element()
                }
            }
            Self::Stroke { points, radius } => {
                let each = points
                    .windows(2)
                    .map(|ends| to_segment(point, ends[0], ends[1]));
                each.fold(f32::MAX, f32::min).sqrt() - radius
            }
            Self::Polygon(points) => {
                let mut nearest = f32::MAX;
                let mut sign = 1.0;
                let mut a = points[points.len() - 1];
                for &b in points {
                    nearest = nearest.min(to_segment(point, a, b));
                    let crosses = (a.y > point.y) != (b.y > point.y)
                        && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x);
                    if crosses {
                        sign = -sign;
                    }
                    a = b;
                }
                sign * nearest.sqrt()
            }
        }
    }
}
