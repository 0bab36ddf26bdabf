//! A `sky`: a dome of colours about the eye, with shapes for clouds, hills and stars.

use glam::{Vec2, Vec3};
use psx_files::Result;

use crate::art::kit::library::{Kind, Library};
use crate::art::kit::syntax::Word;
use crate::art::paint::{self, Colour, Paint, Paints, Swaps};
use crate::art::shapes::geometry::{AROUND, Corner, Geometry, grid};
use crate::art::shapes::model::{Modeller, check_size};
use crate::art::shapes::space::circle;

const RADIUS: f32 = 16000.0;
const SIDES: u32 = 12;

/// The sky `name`, farthest face last, and its colour at the horizon.
pub(crate) fn read(
    library: &Library,
    paints: &mut Paints,
    name: &Word,
) -> Result<(Geometry, Colour)> {
    let block = library.get(Kind::Sky, name)?;
    block.header.finish()?;
    let (bands, shapes): (Vec<_>, Vec<_>) =
        block.body.into_iter().partition(|line| line.is("band"));
    let mut rings: Vec<(f32, Colour)> = Vec::new();
    for mut line in bands {
        let word = line.next("an elevation in degrees")?;
        let elevation = word.number()?;
        if elevation.abs() > 90.0 || rings.last().is_some_and(|(last, _)| elevation - last < 0.1) {
            let remedy = "list the bands upward, from -90 to 90";
            return Err(word.fault("this band is out of order", remedy));
        }
        rings.push((
            elevation,
            paint::colour(library, &line.next("a colour")?, &Swaps::default())?,
        ));
        line.finish()?;
    }
    let mut sky = Modeller::new(library, paints).model(shapes, &Swaps::default())?;
    for (side, ring) in grid(SIDES, rings.len().saturating_sub(1) as u32) {
        let corner = |(x, y): (u32, u32)| {
            let (elevation, colour) = rings[(ring + y) as usize];
            let up = circle(elevation);
            let round = circle((side + x) as f32 * 360.0 / SIDES as f32);
            let way = Vec3::new(round.y * up.x, up.y, round.x * up.x);
            Corner {
                colour,
                ..Corner::new(way * RADIUS, -way, Vec2::ZERO)
            }
        };
        sky.add(&AROUND.map(corner), Paint::plain(Vec3::ONE));
    }
    check_size(&sky, name)?;
    sky.polygons
        .retain(|polygon| polygon.finish.two_sided || polygon.facing().dot(polygon.middle()) < 0.0);
    sky.polygons
        .sort_by_key(|polygon| polygon.middle().length() as i32);
    let horizon = rings.iter().find(|(elevation, _)| *elevation >= 0.0);
    Ok((sky, horizon.map_or(Vec3::ZERO, |(_, colour)| *colour)))
}
