//! A plan's collision grid.

use playpen_sim::level::{CELL, Grid, Half, Span};
use psx_files::{Error, Result};
use psx_math::{ONE, Vec3};

use crate::compile::plan::{Plan, Tile};

/// How far the grid reaches beyond the highest ceiling and the lowest floor.
const MARGIN: i32 = 2 * CELL;

/// The grid of a plan.
pub(crate) fn grid(plan: &Plan<'_>) -> Result<Grid> {
    let rooms = plan.rooms.iter().map(|room| room.bounds);
    let bounds = rooms
        .reduce(|all, next| all.union(&next))
        .unwrap_or_default();
    let mut slopes = vec![[0, 0]];
    for tile in plan.tiles() {
        if !slopes.contains(&tile.slope) {
            slopes.push(tile.slope);
        }
    }
    if slopes.len() > 256 {
        return Err(Error::new(
            "the level has over 255 different slopes",
            "make some ramps alike",
        ));
    }
    let spans = |column: u32, row: u32| {
        let cell = [
            bounds.lo.x / CELL + column as i32,
            bounds.lo.z / CELL + row as i32,
        ];
        spans(plan.cells.get(&cell).map_or(&[], Vec::as_slice), &slopes)
    };
    let normals = slopes.iter().copied().map(normal).collect();
    Grid::new(
        bounds.grown(Vec3::down(MARGIN)),
        normals,
        vec![Grid::DOWN],
        spans,
    )
    .map_err(|_| {
        Error::new(
            "the level has too many different cells",
            "use fewer heights",
        )
    })
}

fn normal([along_x, along_z]: [i32; 2]) -> Vec3 {
    let up = Vec3::new(along_x, -CELL, along_z);
    let length = (up.dot_wide(up) as f64).sqrt();
    up.map(|c| (f64::from(c * ONE) / length).round() as i32)
}

/// A cell's spans. If any storey of it is cut, all are.
fn spans(stack: &[Tile<'_>], slopes: &[[i32; 2]]) -> Vec<Span> {
    // A query in `AlongX` runs on into whatever follows that half, so it comes last.
    let halves: &[Option<Half>] = match stack.iter().find_map(|tile| tile.half) {
        None => &[None],
        Some(Half::AlongX | Half::AlongZ) => &[Some(Half::AlongZ), Some(Half::AlongX)],
        Some(Half::Low | Half::High) => &[Some(Half::Low), Some(Half::High)],
    };
    let mut spans: Vec<Span> = Vec::new();
    for &half in halves {
        for tile in stack
            .iter()
            .filter(|tile| tile.half.is_none() || tile.half == half)
        {
            if tile.open_below
                && let Some(below) = spans.last_mut()
            {
                below.ceiling = tile.ceiling;
                continue;
            }
            let corner = if half == Some(Half::High) {
                CELL - 1
            } else {
                0
            };
            let floor = tile.floor_at(tile.cell.map(|c| c * CELL + corner));
            spans.push(Span {
                floor_normal: slopes
                    .iter()
                    .position(|slope| *slope == tile.slope)
                    .unwrap_or(0) as u8,
                surface: tile.surface,
                half,
                ..Span::level(floor, tile.ceiling)
            });
        }
    }
    spans
}
