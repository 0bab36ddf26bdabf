//! The views that `playpen shot` has besides the game's own camera.

use std::sync::Arc;

use miette::miette;
use playpen_content::source::{fold, suggest};
use playpen_render::{Camera, Scene, Sheet, Size, space, studio};
use playpen_sim::Level;
use playpen_sim::level::{CharacterId, Clip, RoomId};
use psx_math::Vec3;

/// The farthest that a point may be along an axis: sixteen times the reach of any level.
const FARTHEST: i32 = 1 << 24;

#[derive(clap::Args)]
#[command(next_help_heading = "Other views than the game's camera")]
pub struct View {
    /// Looks from this point, in world units (y grows downward)
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, group = "view")]
    eye: Option<Vec3>,
    /// With --eye: looks at this point, and not at the player
    #[arg(long, value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true, requires = "eye")]
    look: Option<Vec3>,
    /// The field of view across a 4:3 picture
    #[arg(long, value_name = "DEGREES", value_parser = clap::value_parser!(u8).range(5..=150))]
    lens: Option<u8>,
    /// Draws a plan of the whole level, with north up
    #[arg(long, group = "view")]
    above: bool,
    /// With --above: leaves out what is higher than this y, to see a lower storey
    #[arg(long, value_name = "Y", allow_hyphen_values = true, requires = "above", value_parser = clap::value_parser!(i32).range(-i64::from(FARTHEST)..=i64::from(FARTHEST)))]
    cut: Option<i32>,
    /// Draws one room from each of its corners
    #[arg(long, value_name = "NAME", group = "view")]
    room: Option<String>,
    /// Draws a sheet of all the rooms, each from two corners
    #[arg(long, group = "view")]
    rooms: bool,
    /// Draws a sheet of the level's objects, or of those whose name contains a word
    #[arg(long, value_name = "WORD", num_args = 0..=1, default_missing_value = "", group = "view")]
    props: Option<String>,
    /// Draws a sheet of the level's characters
    #[arg(long, group = "view")]
    cast: bool,
    /// Draws one of the level's characters from all sides
    #[arg(long, value_name = "NAME", group = "view")]
    character: Option<String>,
    /// With --character: draws a row for each of these clips
    #[arg(
        long,
        value_name = "A,B,…",
        value_delimiter = ',',
        requires = "character"
    )]
    clip: Vec<String>,
}

fn point(text: &str) -> Result<Vec3, &'static str> {
    let numbers: Result<Vec<i32>, _> = text.split(',').map(|n| n.trim().parse()).collect();
    let is_far = |c: &i32| !(-FARTHEST..=FARTHEST).contains(c);
    match numbers.as_deref() {
        Ok(all) if all.iter().any(is_far) => Err("keep each number from -16777216 to 16777216"),
        Ok(&[x, y, z]) => Ok(Vec3::new(x, y, z)),
        _ => Err("write three whole numbers, as in 5000,-1200,9000"),
    }
}

impl View {
    /// Moves the scene's camera as asked.
    pub fn aim(&self, level: &Level, scene: &mut Scene, player: Vec3, size: Size) {
        if let Some(eye) = self.eye {
            let target = self.look.unwrap_or(player);
            scene.camera = Camera::looking(space::point(eye), space::point(target));
        }
        if let Some(degrees) = self.lens {
            scene.camera.field_of_view = f32::from(degrees).to_radians();
        }
        if self.above {
            studio::from_above(level, scene, self.cut, size.aspect());
        }
    }

    /// The contact sheet that is asked for, if one is.
    pub fn sheet(&self, level: &Arc<Level>, scene: &Scene) -> miette::Result<Option<Sheet>> {
        let mut sheet = Sheet::default();
        if let Some(name) = &self.room {
            let room = position("room", name, level.rooms.iter().map(|it| it.name.as_str()))?;
            sheet.room(level, scene, RoomId::new(room), &[0, 1, 2, 3]);
        } else if self.rooms {
            (0..level.rooms.len())
                .for_each(|room| sheet.room(level, scene, RoomId::new(room), &[0, 2]));
        } else if let Some(word) = &self.props {
            sheet.props(level, word);
            if sheet.is_empty() {
                let help = suggest(word, level.templates.iter().map(|it| &it.name));
                return Err(miette!(
                    help = help,
                    "{} has no object `{word}` to draw",
                    level.name
                ));
            }
        } else if self.cast {
            sheet.cast(level);
        } else if let Some(name) = &self.character {
            let names = level.characters.iter().map(|it| it.name.as_str());
            let who = CharacterId::new(position("character", name, names)?);
            for name in &self.clip {
                let clip = position("clip", name, Clip::NAMED.iter().map(|(name, _)| *name))?;
                sheet.clip(level, who, Clip::NAMED[clip].1, name);
            }
            if self.clip.is_empty() {
                sheet.turntable(level, who);
            }
        }
        Ok(Some(sheet).filter(|sheet| !sheet.is_empty()))
    }
}

/// Where `name` is among the names of the level's things of some kind.
fn position<'a>(
    kind: &str,
    name: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> miette::Result<usize> {
    let found = names.clone().position(|known| fold(known) == fold(name));
    found.ok_or_else(|| {
        miette!(
            help = suggest(name, names),
            "this level has no {kind} `{name}`"
        )
    })
}
