//! Moving a level's objects to where its opening cinematic leaves them.

use playpen_content::Result;
use playpen_sim::Level;
use psx_math::{Angles, Heading, atan2};

use super::has_space;
use crate::disc::image::Image;
use crate::format::cinematic::{Actor, Posture};
use crate::format::placements::Object;
use crate::format::rotation;
use crate::format::templates::Type;

/// Moves the objects and the player, or else leaves all of them as they are and says why.
pub fn play(
    image: &Image,
    cinematic: u8,
    level: &Level,
    types: &[Type],
    objects: &mut [Object],
    player: Option<&mut Object>,
) -> Result<()> {
    let actors = image.cinematic(cinematic)?.actors;
    let actor_of = |object: &Object| {
        // Two props lend their places to other objects.
        let lender = match object.id {
            0 => return None,
            602 => actors.get(&510),
            601 => actors.get(&511),
            _ => None,
        };
        lender.or(actors.get(&object.id))
    };
    let follow = |object: &mut Object, actor: &Actor| {
        let who = types[object.kind]
            .skeleton()
            .and_then(|number| level.character_numbered(number));
        let channels = who
            .map(|who| level.characters[who].skeleton.channels)
            .unwrap_or_default();
        object.position = actor.position;
        object.angles = angles(&actor.posture, &channels).unwrap_or(object.angles);
    };
    for object in objects {
        if let Some(actor) = actor_of(object) {
            follow(object, actor);
        }
    }
    if let Some(player) = player
        && let Some(actor) = actor_of(player).filter(|actor| has_space(level, actor.position))
    {
        follow(player, actor);
    }
    Ok(())
}

/// How an actor is left turned. A posed one takes the heading of the key that turns its root.
fn angles(posture: &Posture, channels: &[Option<u8>]) -> Option<Angles> {
    match posture {
        Posture::Prop(turn) => {
            let [x, y, z, w] = turn.map(i32::from);
            Some(rotation::angles([-x, -y, -z, w]))
        }
        Posture::Posed(keys) => {
            let is_root = |channel: u8| channels.get(usize::from(channel)) == Some(&Some(0));
            let (_, [_, y, _, w]) = keys.iter().find(|(channel, _)| is_root(*channel))?;
            Some(Heading::new(-2 * atan2((*y).into(), (*w).into())).into())
        }
    }
}
