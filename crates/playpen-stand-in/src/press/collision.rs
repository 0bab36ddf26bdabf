//! LEVELnn.COL.

use playpen_sim::level::*;
use psx_math::Vec3;

use super::Poke;

pub fn collision(grid: &Grid) -> Vec<u8> {
    let Bounds { lo, hi } = *grid.bounds();
    let mut file = vec![0; 0x102c];
    file.words(0, &lo.to_array());
    file.words(0x10, &hi.to_array());
    let height = |y: i32| {
        assert_eq!(
            (hi.y - y) % 128,
            0,
            "the format has heights in steps of 128"
        );
        u8::try_from((hi.y - y) / 128).unwrap()
    };
    for column in 0..=(hi.x - lo.x) / CELL {
        let mut keys = Vec::new();
        let mut spans = Vec::new();
        for row in 0..=(hi.z - lo.z) / CELL {
            let stack = grid.spans_at(lo + Vec3::new(column, 0, row) * CELL);
            if !stack.is_empty() {
                keys.extend([row as u8, u8::try_from(spans.len() / 8).unwrap()]);
            }
            for (index, span) in stack.iter().enumerate() {
                let flags = u8::from(index + 1 == stack.len())
                    | span.half.map_or(0, |half| 0x80 | ((half as u8) << 5));
                spans.extend([
                    height(span.floor),
                    span.floor_normal,
                    height(span.ceiling),
                    span.ceiling_normal,
                ]);
                spans.extend([span.surface.0, span.shade, flags, 0]);
            }
        }
        file.shorts(
            0x30 + 8 * column as usize,
            &[keys.len() as i32 / 2, spans.len() as i32 / 8],
        );
        file.extend([keys, spans].concat());
    }
    let normals = file.len() as i32;
    file.words(0x20, &[grid.floor_normals().len() as i32, 0, normals]);
    for normal in grid.floor_normals().iter().chain(grid.ceiling_normals()) {
        file.shorts(file.len(), &normal.to_array());
    }
    file
}
