//! A failure drawn in text, for a terminal.

use std::collections::HashSet;

use playpen_sim::Level;
use playpen_sim::level::CELL;
use psx_math::Vec3;

use crate::geometry::cell_of;
use crate::{Failure, Trail};

/// The most that is shown.
const COLUMNS: i32 = 48;
const ROWS: i32 = 36;
const KEY: &str = "S set out  X nearest  G goal  * route  . in reach  - out of reach  # solid";

/// Draws the part of a level round a failure, two characters a cell, with a key.
///
/// `trail` is that of [`Failure::pad`].
pub fn sketch_map(level: &Level, trail: &Trail, failure: &Failure) -> String {
    let bounds = level.grid.bounds();
    let cell = |point: Vec3| cell_of(level, point);
    let route: HashSet<_> = trail.path.iter().map(|(point, _)| cell(*point)).collect();
    let reachable: HashSet<_> = failure.reachable.iter().map(|point| cell(*point)).collect();
    let marks = [
        (failure.target, 'G'),
        (Some(failure.nearest), 'X'),
        (Some(failure.from), 'S'),
    ];
    let (left, bottom) = cell(bounds.lo);
    let (right, top) = cell(bounds.hi);
    let span = |least: i32, most: i32, middle: i32, size: i32| {
        let start = (middle - size / 2).min(most + 2 - size).max(least - 1);
        start..=(start + size - 1).min(most + 1)
    };
    let (middle_column, middle_row) = cell(failure.nearest);
    let columns = span(left, right, middle_column, COLUMNS);
    let ruler = columns.clone().map(|column| match column % 5 {
        0 => format!("{:<2}", column % 100),
        _ => "  ".to_owned(),
    });
    let mut lines = vec![format!("    {}", ruler.collect::<String>())];
    for row in span(top, bottom, middle_row, ROWS) {
        let symbol = |column: i32| {
            let point = Vec3::new(column * CELL, bounds.hi.y, bounds.hi.z - (row - 1) * CELL);
            let marked = marks
                .iter()
                .find(|(at, _)| at.map(cell) == Some((column, row)));
            let symbol = match marked {
                Some((_, mark)) => *mark,
                None if route.contains(&(column, row)) => '*',
                None if reachable.contains(&(column, row)) => '.',
                None if level.grid.spans_at(point).is_empty() => '#',
                None => '-',
            };
            [symbol, ' ']
        };
        let symbols: String = columns.clone().flat_map(symbol).collect();
        lines.push(format!("{row:>3} {symbols}"));
    }
    lines.push(format!("    {KEY}"));
    lines
        .iter()
        .flat_map(|line| [line.trim_end(), "\n"])
        .collect()
}
