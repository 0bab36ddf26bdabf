//! Plots as inline SVG. They hold only numbers, so nothing in them needs escaping.

use lockstep_port::Value;

use crate::column::{Column, Sample};

/// A rectangle of the drawing, and the values that its edges stand for.
struct Axes {
    left: f64,
    top: f64,
    width: f64,
    height: f64,
    across: Span,
    up: Span,
}

#[derive(Clone, Copy, Default)]
struct Span {
    low: f64,
    high: f64,
}

type Point = (f64, f64);
type Side = fn(&Sample) -> Value;

const SIDES: [(&str, Side); 2] = [
    ("original", |sample| sample.original),
    ("port", |sample| sample.port),
];
/// Room inside the frame, so that a line at the edge of its range is not hidden by it.
const INSET: f64 = 6.0;

impl Axes {
    fn place(&self, (x, y): Point) -> Point {
        let share = |value: f64, Span { low, high }| {
            if high > low {
                (value - low) / (high - low)
            } else {
                0.5
            }
        };
        (
            self.left + INSET + share(x, self.across) * (self.width - 2.0 * INSET),
            self.top + INSET + (1.0 - share(y, self.up)) * (self.height - 2.0 * INSET),
        )
    }

    /// The frame, with the ends of both ranges written beside it.
    fn frame(&self) -> String {
        let Self {
            left,
            top,
            width,
            height,
            across,
            up,
        } = *self;
        let beside = left - 4.0;
        let below = top + height + 12.0;
        let right = left + width;
        let mut svg = format!(
            r#"<rect x="{left}" y="{top}" width="{width}" height="{height}"/><text x="{left}" y="{below}">{:.0}</text><text class="end" x="{right}" y="{below}">{:.0}</text>"#,
            across.low, across.high
        );
        let mut labels = vec![up.low, up.high];
        labels.dedup();
        for value in labels {
            let (_, middle) = self.place((0.0, value));
            let y = middle + 3.0;
            svg += &format!(r#"<text class="end" x="{beside}" y="{y:.1}">{value:.0}</text>"#);
        }
        svg
    }

    /// A line through the points, broken where one is missing. Points that add nothing are left out.
    fn line(&self, class: &str, points: impl Iterator<Item = Option<Point>>) -> String {
        let mut path = String::new();
        let mut last: Option<Point> = None;
        for point in points {
            let point = point.map(|point| self.place(point));
            match (last, point) {
                (Some((x0, y0)), Some((x, y))) if (x - x0).abs() + (y - y0).abs() < 0.7 => {
                    continue;
                }
                (Some(_), Some((x, y))) => path += &format!("L{x:.1} {y:.1}"),
                (None, Some((x, y))) => path += &format!("M{x:.1} {y:.1}h0"),
                (_, None) => {}
            }
            last = point;
        }
        format!(r#"<path class="{class}" d="{path}"/>"#)
    }
}

fn range(column: &Column) -> Option<Span> {
    let values = || {
        column
            .samples
            .iter()
            .flat_map(|sample| [sample.original.0, sample.port.0])
            .flatten()
    };
    Some(Span {
        low: values().min()? as f64,
        high: values().max()? as f64,
    })
}

/// One field against time, for both sides, with a mark at the frame `mark`.
pub(super) fn field(column: &Column, frames: u32, stride: u32, mark: Option<u32>) -> String {
    let up = range(column).unwrap_or_default();
    let axes = Axes {
        left: 70.0,
        top: 2.0,
        width: 288.0,
        height: 104.0,
        across: Span {
            low: 1.0,
            high: frames.into(),
        },
        up,
    };
    let mut svg = axes.frame();
    for (class, side) in SIDES {
        let mut last = 0;
        let points = column.samples.iter().flat_map(|sample| {
            let gap = (sample.frame - last > stride).then_some(None);
            last = sample.frame;
            gap.into_iter().chain([side(sample)
                .0
                .map(|value| (sample.frame.into(), value as f64))])
        });
        svg += &axes.line(class, points);
    }
    if let Some(frame) = mark {
        let (x, _) = axes.place((frame.into(), 0.0));
        svg += &format!(
            r#"<path class="mark" d="M{x:.1} {}v{}"/>"#,
            axes.top, axes.height
        );
    }
    format!(r#"<svg viewBox="0 0 360 122" role="img">{svg}</svg>"#)
}

/// Both paths from above, at one scale across and up, with a ring round the frame `mark`.
pub(super) fn paths(across: &Column, up: &Column, mark: Option<u32>) -> Option<String> {
    let [width, height] = [288.0, 252.0];
    let [inner_width, inner_height] = [width, height].map(|side| side - 2.0 * INSET);
    let x = range(across)?;
    let y = range(up)?;
    let scale = ((x.high - x.low) / inner_width).max((y.high - y.low) / inner_height) * 1.1;
    let about = |Span { low, high }, size: f64| Span {
        low: (low + high - scale * size) / 2.0,
        high: (low + high + scale * size) / 2.0,
    };
    let axes = Axes {
        left: 70.0,
        top: 2.0,
        width,
        height,
        across: about(x, inner_width),
        up: about(y, inner_height),
    };
    let point = |frame: u32, side: Side| {
        Some((
            side(&across.at(frame)?).0? as f64,
            side(&up.at(frame)?).0? as f64,
        ))
    };
    let mut svg = axes.frame();
    for (class, side) in SIDES {
        svg += &axes.line(
            class,
            across
                .samples
                .iter()
                .map(|sample| point(sample.frame, side)),
        );
    }
    let first = across.samples.first().map(|sample| sample.frame);
    for (class, radius, frame) in [("start", 3, first), ("mark", 9, mark)] {
        if let Some((x, y)) = frame
            .and_then(|frame| point(frame, |sample| sample.original))
            .map(|at| axes.place(at))
        {
            svg += &format!(r#"<circle class="{class}" cx="{x:.1}" cy="{y:.1}" r="{radius}"/>"#);
        }
    }
    Some(format!(
        r#"<svg viewBox="0 0 360 270" role="img">{svg}</svg>"#
    ))
}
