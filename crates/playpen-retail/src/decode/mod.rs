//! From a level's number to a [`Level`]: the disc's files, and what the game's code adds to them.

mod cast;
mod kinds;
mod objects;
mod opening;
mod textures;

use std::collections::BTreeMap;

use playpen_content::{Detail, Error, Request, Result};
use playpen_sim::Level;
use playpen_sim::level::{Effect, LevelNumber, Place, RoomCamera, RoomId, Rule, Trigger};
use psx_math::Vec3;

use self::cast::Shapes;
use crate::disc::bytes::bad_image;
use crate::disc::files::{File, Part};
use crate::disc::image::Image;
use crate::format::placements::{self, Object, Placements};
use crate::format::templates::Type;
use crate::format::{collision, models, rooms, templates};
use crate::levels::{self, LevelCode, Spares};

/// A level with no rules but those of its data, and what was noticed on the way.
#[derive(Clone, Debug)]
pub struct Scene {
    pub level: Level,
    /// How many objects there are of each type that is drawn but does nothing, its class being unknown.
    pub inert: BTreeMap<usize, usize>,
    /// The group of spots that the disc gives to each type of collectible.
    pub spots: BTreeMap<usize, usize>,
    /// Why the objects are not where the opening cinematic leaves them, if they are not.
    pub opening: Option<Error>,
    /// The record of each of its objects.
    pub records: Vec<Object>,
}

/// The record of each object of a level that has been built.
pub fn records(image: &Image, level: &Level) -> Result<Vec<Object>> {
    let mut request = Request::from(Detail::Rules);
    request.player = Some(level.characters[level.player].number);
    request.cinematics = false;
    Ok(build(image, level.number.0, request)?.records)
}

pub fn build(image: &Image, number: u8, request: Request) -> Result<Scene> {
    let code = levels::code(number);
    let read = |part: Part| image.read(part.of(number));
    let rooms = rooms::read(read(Part::Rooms)?.bytes())?;
    let mut types = templates::read(image.read(File::TEMPLATES)?.bytes())?;
    let mut placed = placements::read(read(Part::Placements)?.bytes(), types.len())?;
    let mut shapes = Shapes::new(models::read(read(Part::Models)?.bytes())?);
    let mut level = Level::default();
    level.number = LevelNumber(number);
    level.grid = collision::read(read(Part::Collision)?.bytes())?;
    level.rooms = rooms.rooms;
    level.waypoints = std::mem::take(&mut placed.waypoints);
    level.spot_groups = std::mem::take(&mut placed.spot_groups);
    level.settings.tries = image.exe.tries(number)?;
    level.settings.campaign = levels::campaign();
    level.settings.squeezing = false;
    level.arcs = image.exe.arc_cosines()?;
    set_up_rooms(&mut level, &placed, &code);

    (code.retype)(&mut types);
    let mut objects = made(placed.objects, &types, &code);
    let own = code.player;
    let wanted = request.player.unwrap_or(own);
    let needed = objects
        .iter()
        .filter_map(|object| types[object.kind].skeleton());
    cast::add(image, &mut level, &mut shapes, needed.chain([own, wanted]))?;
    (code.set_up)(&mut level);
    level.player = level.character_numbered(wanted).ok_or_else(|| {
        let known: Vec<_> = level
            .characters
            .iter()
            .map(|character| character.number.to_string())
            .collect();
        let remedy = format!("choose one of {}", known.join(", "));
        let cause = format!("{} has no character {wanted}", Part::Skeletons.of(number));
        match request.player {
            Some(_) => Error::new(cause, remedy),
            None => bad_image(cause),
        }
    })?;

    // The player takes over the first object with his skeleton.
    let with = |who| {
        objects
            .iter()
            .position(|object| types[object.kind].skeleton() == Some(who))
    };
    let mut player = with(wanted)
        .or(with(own))
        .map(|index| objects.remove(index));
    let opening = match code.opening {
        Some(cinematic) if request.cinematics => opening::play(
            image,
            cinematic,
            &level,
            &types,
            &mut objects,
            player.as_mut(),
        )
        .err(),
        _ => None,
    };
    level.start = match player {
        Some(object) => Place {
            position: object.position,
            heading: object.angles.heading,
        },
        None => image.exe.start(number)?,
    };
    if level.number == LevelNumber::HUB {
        add_arrivals(image, &mut level)?;
    }

    let mut scene = Scene {
        level,
        inert: BTreeMap::new(),
        spots: BTreeMap::new(),
        opening,
        records: Vec::new(),
    };
    objects::place(&mut scene, &code, &objects, &types, &mut shapes)?;
    if request.detail == Detail::Full {
        let level = &mut scene.level;
        level.scenery.rooms = rooms.scenery;
        level.scenery.models = shapes.into_meshes();
        textures::add(image, level, player.map(|object| object.id))?;
    }
    let fault = |fault| bad_image(format!("database {number}: {fault}"));
    scene.level.check().map_err(fault)?;
    Ok(scene)
}

/// The objects that the loader makes, in the order in which they join the trigger list.
fn made(mut objects: Vec<Object>, types: &[Type], code: &LevelCode) -> Vec<Object> {
    /// Outside every room, so that what is made there starts hidden.
    const OFF_STAGE: Vec3 = Vec3::new(0, -1_000_000, 0);
    objects.retain(|object| {
        !kinds::NEVER_MADE.contains(&object.kind) && !code.omitted.contains(&object.kind)
    });
    if let Some(Spares { kind, class, count }) = code.spares
        && types.get(kind).is_some_and(|kind| kind.class == class)
    {
        let placed = objects.iter().filter(|object| object.kind == kind).count();
        let spare = Object {
            kind,
            position: OFF_STAGE,
            ..Object::default()
        };
        objects.extend((placed..count).map(|_| spare));
    }
    objects.sort_by_key(|object| Some(object.kind) == code.leads_triggers);
    objects
}

/// Gives rooms their cameras and checkpoints.
fn set_up_rooms(level: &mut Level, placed: &Placements, code: &LevelCode) {
    for settings in &placed.rooms {
        let Some(room) = level.rooms.get_mut(usize::from(settings.room)) else {
            continue;
        };
        let post = placements::waypoint(settings.post, level.waypoints.len());
        room.camera = match settings.camera {
            3 => post.map(|post| RoomCamera::Post(level.waypoints[post].position)),
            _ if !code.room_cameras => None,
            1 | 10 | 12 | 13 => Some(RoomCamera::Follow(None)),
            6 => Some(RoomCamera::Follow(Some(200))),
            7 | 11 => Some(RoomCamera::Follow(Some(500))),
            8 => Some(RoomCamera::Follow(Some(1600))),
            9 => Some(RoomCamera::Follow(Some(2000))),
            _ => None,
        };
        if settings.checkpoint {
            level.rules.rules.push(Rule {
                trigger: Some(Trigger::Enter(RoomId(settings.room.into()))),
                effects: vec![Effect::Checkpoint(None)],
                ..Rule::default()
            });
        }
    }
}

/// Puts a player who comes back to the hub beside the way that he left it by.
fn add_arrivals(image: &Image, level: &mut Level) -> Result<()> {
    for from in levels::with_entrances() {
        let place = image.exe.hub_return(from, level.start.heading)?;
        if has_space(level, place.position) {
            level.arrivals.push((LevelNumber(from), place));
        }
    }
    Ok(())
}

fn has_space(level: &Level, point: Vec3) -> bool {
    level.grid.storey_at(point).is_some() && level.room_at(point, None).is_some()
}
