//! Reading points, boxes and headings.

use playpen_sim::level::{Bounds, WORLD_LIMIT};
use psx_files::Result;
use psx_files::toml::Value;
use psx_math::{Heading, Vec3};

fn coordinates<const N: usize>(value: &Value, form: &str) -> Result<[i32; N]> {
    let items: [&Value; N] = value.read().map_err(|_| value.mismatch(form))?;
    let mut numbers = [0; N];
    for (number, item) in numbers.iter_mut().zip(items) {
        *number = item.within(-WORLD_LIMIT..=WORLD_LIMIT)?;
    }
    Ok(numbers)
}

/// `[x, y, z]` in world units.
pub fn point(value: &Value) -> Result<Vec3> {
    coordinates(value, "[x, y, z]").map(|[x, y, z]| Vec3::new(x, y, z))
}

/// `[x0, y0, z0, x1, y1, z1]`: two opposite corners.
pub fn bounds(value: &Value) -> Result<Bounds> {
    let [x0, y0, z0, x1, y1, z1] = coordinates(value, "[x0, y0, z0, x1, y1, z1]")?;
    Ok(Bounds::between(
        Vec3::new(x0, y0, z0),
        Vec3::new(x1, y1, z1),
    ))
}

/// An angle of 4096 to the turn, or a point of the compass. North is +z, up the map.
pub fn heading(value: &Value) -> Result<Heading> {
    const COMPASS: [(&str, i32); 8] = [
        ("north", 0),
        ("north-east", 512),
        ("east", 1024),
        ("south-east", 1536),
        ("south", 2048),
        ("south-west", 2560),
        ("west", 3072),
        ("north-west", 3584),
    ];
    if value.is_text() {
        value.choose("direction", &COMPASS).map(Heading::new)
    } else {
        value.read().map(Heading::new)
    }
}
