//! LEVELnn.COL: the collision grid.

use std::collections::BTreeMap;

use playpen_content::Result;
use playpen_sim::level::{CELL, Grid, Half, Span, Surface};
use psx_math::Vec3;

use crate::disc::bytes::Bytes;

const COLUMNS: usize = 0x2c;
const CELLS: usize = 0x102c;
/// The most spans in one cell.
const MAX_SPANS: usize = 64;
const HEIGHT_STEP: i32 = 128;
const LAST: u8 = 1;
const SPLIT: u8 = 0x80;
const HALVES: [Half; 4] = [Half::AlongX, Half::Low, Half::AlongZ, Half::High];

pub fn read(file: Bytes<'_>) -> Result<Grid> {
    let mut bounds = file.world_box(0)?;
    if bounds.size().to_array().iter().any(|side| *side < 0) {
        return Err(file.fault(0, "the grid's least corner is past its greatest"));
    }
    // No column or key reaches further than this.
    let reach = bounds.lo + Vec3::splat(Grid::MAX_SIDE as i32 * CELL - 1);
    bounds.hi = bounds.hi.zip(reach.with_y(bounds.hi.y), i32::min);
    let mut cells = BTreeMap::new();
    let mut at = CELLS;
    for (column, head) in (0_u32..).zip(file.records(COLUMNS, Grid::MAX_SIDE, 8)?) {
        let keys = file.records(at, head.u16(4)?, 2)?;
        at += 2 * keys.len();
        let spans = file.part(at, 8 * usize::from(head.u16(6)?))?;
        at += spans.len();
        for key in keys {
            let stack = stack(spans.rest(8 * usize::from(key.u8(1)?))?, bounds.hi.y)?;
            cells
                .entry((column, u32::from(key.u8(0)?)))
                .or_insert(stack);
        }
    }
    let normals = |at, count: usize| -> Result<Vec<Vec3>> {
        file.records(at, count, 6)?
            .map(|record| record.short_vector(0))
            .collect()
    };
    let floors = normals(file.size(0x28)?, file.size(0x20)?)?;
    // The file gives no count of ceiling normals, and need have none if every ceiling is level.
    let at = file.size(0x28)? + 6 * floors.len();
    let ceilings = match cells
        .values()
        .flatten()
        .map(|span| span.ceiling_normal)
        .max()
    {
        Some(highest @ 1..) => normals(at, usize::from(highest) + 1)?,
        _ => normals(at, 1).unwrap_or_default(),
    };
    Grid::new(bounds, floors, ceilings, |column, row| {
        cells.remove(&(column, row)).unwrap_or_default()
    })
    .map_err(|_| file.fault(CELLS, "over 65,536 of the grid's cells differ"))
}

/// The spans of one cell, up to the one that is marked as its last.
fn stack(spans: Bytes<'_>, bottom: i32) -> Result<Vec<Span>> {
    let mut stack = Vec::new();
    for record in spans.all(8)? {
        let [
            floor,
            floor_normal,
            ceiling,
            ceiling_normal,
            surface,
            shade,
            flags,
            _,
        ] = record.array(0)?;
        stack.push(Span {
            floor: bottom - HEIGHT_STEP * i32::from(floor),
            ceiling: bottom - HEIGHT_STEP * i32::from(ceiling),
            floor_normal,
            ceiling_normal,
            surface: Surface(surface),
            shade,
            half: (flags & SPLIT != 0).then_some(HALVES[usize::from((flags >> 5) & 3)]),
        });
        record.at_most(0, "spans in this cell", stack.len(), MAX_SPANS)?;
        if flags & LAST != 0 {
            break;
        }
    }
    Ok(stack)
}
