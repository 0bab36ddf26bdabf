//! A `style`: what a room, or some cells of it, is floored, walled and lit with.

use glam::Vec3;
use psx_files::Result;

use super::light::Lighting;
use crate::art::kit::library::{Kind, Library};
use crate::art::kit::syntax::{Line, Word};
use crate::art::paint::{self, Paint, Paints, Swaps};

/// A stripe of wall that runs level round a room.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    pub paint: Paint,
    /// The height of its top over the room's floor; without one it reaches the ceiling.
    pub to: Option<f32>,
}

/// Whatever a cell's style leaves out is its room's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Style {
    pub floor: Option<Paint>,
    /// The top of a cell that is above the room's floor.
    pub ledge: Option<Paint>,
    /// The drop from one floor to a lower.
    pub side: Option<Paint>,
    pub water: Option<Paint>,
    pub slippery: Option<Paint>,
    /// From the floor up.
    pub wall: Vec<Band>,
    /// The top of a wall that ends under the sky.
    pub cap: Option<Paint>,
    pub ceiling: Option<Paint>,
    /// The woodwork round doorways.
    pub frame: Option<Paint>,
    pub lighting: Option<Lighting>,
    /// On a solid cell, it paints only the sides that face outdoors.
    pub outside: bool,
}

pub(crate) const KEYWORDS: [&str; 10] = [
    "floor", "ledge", "side", "water", "slippery", "wall", "cap", "ceiling", "frame", "light",
];

impl Style {
    /// The style `name`, or one that is all of the paint `name`.
    pub fn read(library: &Library, paints: &mut Paints, name: &Word) -> Result<Self> {
        let bare = name.text.split('*').next().unwrap_or_default();
        if library.name(Kind::Style, bare).is_some() || library.name(Kind::Paint, bare).is_none() {
            return Self::swapped(library, paints, name, &Swaps::default());
        }
        let paint = paints.get(library, name, &Swaps::default())?;
        Ok(Self {
            floor: Some(paint),
            side: Some(paint),
            wall: vec![Band { paint, to: None }],
            ..Self::default()
        })
    }

    fn swapped(library: &Library, paints: &mut Paints, name: &Word, swaps: &Swaps) -> Result<Self> {
        let mut block = library.get(Kind::Style, name)?;
        let mut style = Self::default();
        if let Some(original) = block.header.option("like") {
            let swaps = swaps.within(&mut block.header, library, 0)?;
            style = Self::swapped(library, paints, &original, &swaps)?;
        }
        style.outside |= block.header.flag("outside");
        block.header.finish()?;
        if block.body.iter().any(|line| line.is("wall")) {
            style.wall.clear();
        }
        for mut line in block.body {
            let mut paint = |line: &mut Line| {
                let word = line.next("a colour or a texture")?;
                (word.text != "none")
                    .then(|| paints.get(library, &word, swaps))
                    .transpose()
            };
            match line.keyword.text.as_str() {
                "floor" => style.floor = paint(&mut line)?,
                "ledge" => style.ledge = paint(&mut line)?,
                "side" => style.side = paint(&mut line)?,
                "water" => style.water = paint(&mut line)?,
                "slippery" => style.slippery = paint(&mut line)?,
                "cap" => style.cap = paint(&mut line)?,
                "ceiling" => style.ceiling = paint(&mut line)?,
                "frame" => style.frame = paint(&mut line)?,
                "wall" => {
                    let to = line.or("to", None, |word| word.number().map(Some))?;
                    let paint = paint(&mut line)?;
                    style.add_band(&line, paint, to)?;
                }
                "light" => style.light(&mut line, library, swaps)?,
                _ => return Err(line.keyword.unknown("part of a style", KEYWORDS)),
            }
            line.finish()?;
        }
        Ok(style)
    }

    /// Adds a band on top of the others. `wall none` is one with no height.
    fn add_band(&mut self, line: &Line, paint: Option<Paint>, to: Option<f32>) -> Result<()> {
        let below = self.wall.last().map_or(Some(0.0), |band| band.to);
        if below.is_none_or(|below| to.is_some_and(|to| to <= below)) {
            return Err(line.keyword.fault(
                "this band of wall is not above the one before it",
                "list bands from the floor up, each but the last with a greater `to=`",
            ));
        }
        self.wall.push(Band {
            paint: paint.unwrap_or(Paint::plain(Vec3::ZERO)),
            to: paint.map_or(below, |_| to),
        });
        Ok(())
    }

    fn light(&mut self, line: &mut Line, library: &Library, swaps: &Swaps) -> Result<()> {
        let light = self.lighting.get_or_insert_with(Lighting::daylight);
        let colour = |word: &Word| paint::colour(library, word, swaps);
        light.ambient = line.or("ambient", light.ambient, colour)?;
        light.sun = line.or("sun", light.sun, colour)?;
        light.shade = line.or("shade", light.shade, colour)?;
        light.toward = line.or("from", light.toward, |word| {
            word.numbers()
                .map(|[turn, pitch]| Lighting::from(turn, pitch))
        })?;
        Ok(())
    }
}
