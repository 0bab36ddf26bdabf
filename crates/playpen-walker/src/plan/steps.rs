//! Building steps of boxes up to a ledge that is too high.

use playpen_sim::level::ObjectId;
use playpen_sim::{Game, Level, Presence};

use crate::geometry::{Block, along, toward};
use crate::goals::{Errand, Options};
use crate::map::{Link, Map, is_step, placed};

/// The next thing to do toward making a rise climbable. The boxes in `built` are taken last.
pub fn build(level: &Level, map: &Map, game: &Game, rise: &Link, built: &[ObjectId]) -> Options {
    let is_box = |id: &ObjectId| is_step(game.object(*id).kind(level));
    let outline = |id: ObjectId| Block::outline_of(level, game.object(id));
    let Some(carried) = game.player().carried().filter(is_box) else {
        let boxes = || {
            let free = placed(level, game)
                .filter(|(_, object)| object.presence() == Presence::Placed && !object.is_locked());
            free.map(|(id, _)| id).filter(is_box)
        };
        let is_loaded = |id: ObjectId| {
            let rests = |other: Block| {
                (other.bottom() - outline(id).top()).abs() < 200
                    && outline(id).covers(other.middle(), 100)
            };
            boxes().map(outline).any(rests)
        };
        let holds_the_way =
            |id: ObjectId| built.contains(&id) && outline(id).gap(map[rise.from].position) < 3000;
        let spare = boxes().filter(|id| !is_loaded(*id) && !holds_the_way(*id));
        return spare
            .map(|id| (u32::from(built.contains(&id)), Errand::PickUp(id)))
            .collect();
    };
    let depth = outline(carried).size().z;
    let foot = &map[rise.from];
    let facing = toward(foot.position, map[rise.to].position);
    let mut site = foot.position + along(facing, (map.pitch - depth) / 2);
    let mut under = foot.footing.object().filter(is_box);
    // A box goes on another only from a place as high, so the steps behind it are built first.
    while let Some(below) = under {
        site = outline(below).middle().with_y(outline(below).top());
        let behind = map
            .under(site - along(facing, depth + 50))
            .map(|id| &map[id]);
        let lower = behind.filter(|node| node.position.y > site.y - 100 && node.gate.is_none());
        match lower.min_by_key(|node| node.position.y) {
            Some(node) if node.position.y > site.y + 100 => {
                site = (site - along(facing, depth + 50)).with_y(node.position.y);
                under = node.footing.object().filter(is_box);
            }
            _ => break,
        }
    }
    vec![(0, Errand::Stack { site, facing })]
}
