//! From a level's source, or an arena, to a level.

use playpen_sim::Level;
use playpen_sim::level::{Room, RoomId};
use psx_files::Result;
use psx_files::toml::{Table, Value};

use super::{Pack, VERSION};
use crate::compile::draft::{self, Draft};
use crate::compile::plan::Plan;
use crate::compile::terrain::{self, Site};
use crate::{Arena, Budget, Detail, LevelEntry, Request};

/// The number of the character that is played unless another is chosen.
const USUAL_PLAYER: u8 = 1;

pub(super) fn compile(
    pack: &Pack,
    entry: &LevelEntry,
    source: &Value,
    request: Request,
) -> Result<Level> {
    let mut keys = Table::new(source)?;
    keys.version(VERSION)?;
    // The pack has read these two.
    keys.allow(&["number", "listed"]);
    let look = keys.value("look");
    let site = Site::read(&mut keys)?;
    let mut level = ground(&site.plan).map_err(|error| error.at(&source.origin))?;
    level.name = entry.name.clone();
    level.title = entry.title.clone();
    level.number = entry.number;
    level.settings.campaign = pack.manifest.campaign.clone();
    let mut assets = pack.assets()?;
    assets.add_props(&mut keys)?;
    let mut draft = Draft::new(level, &pack.all, Some(&site), Some(assets));
    draft.flags = &pack.manifest.flags;
    for (room, source) in draft.level.rooms.iter_mut().zip(&site.rooms) {
        room.name = source.name.to_owned();
        room.no_climbing = !source.climbing;
        room.camera = source
            .camera
            .map(|camera| draft.places.camera(camera))
            .transpose()?;
    }
    if source.peek("player").is_none() {
        play_as(USUAL_PLAYER, &mut draft)?;
    }
    draft.read(&mut keys)?;
    keys.check()?;
    if let Some(number) = request.player {
        play_as(number, &mut draft)?;
    }
    let level = finish(draft, &site.plan, look, source, request.detail)?;
    Budget::of(&level)
        .check()
        .map_err(|error| error.at(&source.origin))?;
    Ok(level)
}

pub(super) fn compile_arena(pack: &Pack, arena: &Arena, request: Request) -> Result<Level> {
    let plan = arena.plan();
    let mut level = ground(&plan)?;
    level.name = "arena".into();
    level.title = "Arena".into();
    level.start = arena.start();
    level.settings.respawn_at_start = false;
    // Whatever reaches into the arena is in its room, even with its origin under the floor.
    level.rooms[0] = Room {
        name: "arena".into(),
        bounds: *level.grid.bounds(),
        ..Room::default()
    };
    let mut draft = Draft::new(level, &pack.all, None, Some(pack.assets()?));
    play_as(request.player.unwrap_or(USUAL_PLAYER), &mut draft)?;
    for source in arena.boxes() {
        draft::add_box(source, &mut draft)?;
    }
    arena.additions().table(|keys| draft.read(keys))?;
    let drawn = if request.detail == Detail::Full {
        arena.plan_to_draw()
    } else {
        plan
    };
    finish(draft, &drawn, None, arena.additions(), request.detail)
}

/// A level with only its grid and its rooms' boxes and neighbours.
fn ground(plan: &Plan<'_>) -> Result<Level> {
    let rooms = plan
        .rooms
        .iter()
        .zip(terrain::portals(plan))
        .map(|(room, portals)| {
            let mut neighbours: Vec<RoomId> = portals.iter().map(|portal| portal.to).collect();
            neighbours.sort_unstable();
            neighbours.dedup();
            Room {
                bounds: room.bounds,
                neighbours,
                ..Room::default()
            }
        });
    let mut level = Level::default();
    level.grid = terrain::grid(plan)?;
    level.rooms = rooms.collect();
    Ok(level)
}

fn play_as(number: u8, draft: &mut Draft<'_>) -> Result<()> {
    if let Some(assets) = &mut draft.assets {
        draft.level.player = assets.character(&number.to_string(), &mut draft.level)?;
    }
    Ok(())
}

fn finish<'v>(
    draft: Draft<'v>,
    plan: &Plan<'v>,
    look: Option<&'v Value>,
    source: &Value,
    detail: Detail,
) -> Result<Level> {
    let Draft {
        mut level, assets, ..
    } = draft;
    draft::check(&level, source)?;
    if let (Detail::Full, Some(assets)) = (detail, assets) {
        assets
            .builder
            .finish(look, plan, &assets.fixtures, &mut level)?;
        level
            .scenery
            .rooms
            .resize_with(plan.rooms.len(), Default::default);
        for (room, portals) in level.scenery.rooms.iter_mut().zip(terrain::portals(plan)) {
            room.portals = portals;
        }
    }
    Ok(level)
}
