//! Pictures of a run with no window: through the game's camera, from elsewhere, or as a contact sheet.

use playpen_content::Error;
use playpen_render::{Camera, ContactSheet, Look, OffscreenTarget, Size, View, space, studio};
use playpen_sim::level::{CharacterId, Clip, RoomId, TRACKS};
use psx_files::{fold, suggest};
use psx_math::Vec3;
use psx_media::Picture;

use crate::Playback;

/// How to draw a moment of a run.
#[derive(Clone, Debug)]
pub struct Shot {
    /// What is looked at, and from where.
    pub subject: Subject,
    /// The field of view across a 4:3 picture in degrees, if not the usual one.
    pub lens: Option<u8>,
    /// The picture's size.
    pub size: Size,
    /// The picture's manner.
    pub look: Look,
    /// Adds the figures, prompts and messages that a player would see.
    pub hud: bool,
    /// Adds the collision near the player, and his probes.
    pub collision: bool,
}

/// What a [`Shot`] shows.
#[derive(Clone, Debug)]
pub enum Subject {
    /// The game, through its own camera.
    Game,
    /// The game from the first point, looking at the second or else at the player.
    From(Vec3, Option<Vec3>),
    /// A plan of the level, less whatever is higher than this y.
    Above(Option<i32>),
    /// The room of this name, from each of its corners.
    Room(String),
    /// Every room, from two corners.
    Rooms,
    /// The objects whose names contain this.
    Props(String),
    /// Every character.
    Cast,
    /// The character of this name in each of these clips or, with none, from all sides.
    Character(String, Vec<String>),
}

impl Shot {
    /// Draws the moment that `playback` has reached.
    ///
    /// # Errors
    /// If the level has nothing of a name that the subject gives, or the adapter fails.
    pub fn draw(
        &self,
        playback: &Playback,
        target: &mut OffscreenTarget,
    ) -> miette::Result<Picture> {
        let game = playback.run().game();
        let mut view = playback.view(self.size);
        view.look = self.look;
        if self.collision {
            view.scene.show_collision(&view.level, game);
        }
        if let Some(sheet) = self.subject.sheet(&view)? {
            return Ok(sheet.draw(target, self.size, self.look)?);
        }
        if let Subject::From(eye, at) = self.subject {
            let at = at.unwrap_or(game.player().position());
            if at == eye {
                return Err(Error::new(
                    "the eye is at the very point that it looks at",
                    "move one of them",
                )
                .into());
            }
            view.scene.camera = Camera::looking(space::point(eye), space::point(at));
        }
        if let Some(degrees) = self.lens {
            view.scene.camera.field_of_view = f32::from(degrees).to_radians();
        }
        if let Subject::Above(cut) = self.subject {
            studio::from_above(&view.level, &mut view.scene, cut, self.size.aspect());
        }
        if self.hud {
            playback.add_hud(&mut view);
        }
        Ok(target.draw(&view)?)
    }
}

impl Subject {
    /// Its contact sheet, if it is one.
    fn sheet(&self, View { level, scene, .. }: &View) -> Result<Option<ContactSheet>, Error> {
        let mut sheet = ContactSheet::new(level);
        match self {
            Self::Game | Self::From(..) | Self::Above(_) => return Ok(None),
            Self::Room(name) => {
                let room = position("room", name, level.rooms.iter().map(|room| &*room.name))?;
                sheet.room(scene, RoomId::new(room), &[0, 1, 2, 3]);
            }
            Self::Rooms => {
                for room in 0..level.rooms.len() {
                    sheet.room(scene, RoomId::new(room), &[0, 2]);
                }
            }
            Self::Props(word) => {
                sheet.props(word);
                if sheet.is_empty() {
                    let cause = format!("{} has no object `{word}` to draw", level.name);
                    let names = level.templates.iter().map(|template| &template.name);
                    return Err(Error::new(cause, suggest(word, names)));
                }
            }
            Self::Cast => sheet.cast(),
            Self::Character(name, clips) => {
                let names = level.characters.iter().map(|character| &*character.name);
                let who = CharacterId::new(position("character", name, names)?);
                for name in clips {
                    let names = Clip::NAMED.iter().map(|(name, _)| *name);
                    let (_, clip) = Clip::NAMED[position("clip", name, names)?];
                    let character = &level.characters[who];
                    let has =
                        |clip| (0..TRACKS).any(|track| character.animation(clip, track).is_some());
                    if !has(clip) {
                        let own = Clip::NAMED.iter().filter(|(_, clip)| has(*clip));
                        let own: Vec<_> = own.map(|(name, _)| *name).collect();
                        let cause = format!("{} has no clip `{name}`", character.name);
                        return Err(Error::new(cause, format!("choose from {}", own.join(", "))));
                    }
                    sheet.clip(who, clip, name);
                }
                if clips.is_empty() {
                    sheet.turntable(who);
                }
            }
        }
        Ok(Some(sheet))
    }
}

/// Where `name` is among the names of the level's things of some kind.
fn position<'a>(
    kind: &str,
    name: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, Error> {
    let found = names.clone().position(|known| fold(known) == fold(name));
    let cause = format!("this level has no {kind} `{name}`");
    found.ok_or_else(|| Error::new(cause, suggest(name, names)))
}
