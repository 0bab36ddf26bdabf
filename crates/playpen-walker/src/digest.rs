//! Digests of a game, each the same for two games that are alike for one purpose.

use std::hash::{DefaultHasher, Hash, Hasher};

use playpen_sim::level::{Behaviour, Count, CounterId};
use playpen_sim::{Game, Level, Object, State, Ticks};
use psx_math::Vec3;

use crate::goals::Errand;
use crate::map::{is_door, is_loose, placed};

/// How far the rules have got.
pub fn rule_state(level: &Level, game: &Game) -> u64 {
    let hasher = &mut DefaultHasher::new();
    game.stage().hash(hasher);
    for counter in (0..level.rules.counters.len()).map(CounterId::new) {
        game.count(level, &Count::Counter(counter)).hash(hasher);
    }
    (0..level.rules.rules.len()).for_each(|rule| game.has_fired(rule).hash(hasher));
    hasher.finish()
}

/// What the player is able to do.
fn abilities(game: &Game) -> impl Hash {
    let player = game.player();
    let floats = player.state() == State::Float;
    (player.character(), floats, player.is_held_in_place())
}

/// What must stay the same for an errand and its map to make sense.
pub fn errand_state(level: &Level, game: &Game, errand: &Errand) -> u64 {
    let hasher = &mut DefaultHasher::new();
    abilities(game).hash(hasher);
    (game.stage(), game.water_hurts(), game.tries()).hash(hasher);
    for (id, object) in placed(level, game) {
        let kind = object.kind(level);
        let visible = object.is_visible();
        let locked = object.is_locked();
        match kind.behaviour {
            _ if Some(id) == errand.subject() && !is_door(&kind.behaviour) => {
                (visible, locked).hash(hasher)
            }
            _ if is_loose(kind) || kind.thing.is_some() || !kind.solid => {}
            ref door if is_door(door) => {
                (object.is_open() != object.is_awake(), visible).hash(hasher)
            }
            Behaviour::SlidingDoor(_) | Behaviour::Breakable(_) => locked.hash(hasher),
            Behaviour::Mover(_) => (visible, locked && !object.is_awake()).hash(hasher),
            _ => visible.hash(hasher),
        }
    }
    if let Errand::Await(_) = errand {
        (rule_state(level, game), game.clock().is_some()).hash(hasher);
    }
    hasher.finish()
}

/// The same for two moments of a plan in which the same errand would come to the same.
pub fn plan_state(level: &Level, game: &Game, pauses: u8) -> u64 {
    let hasher = &mut DefaultHasher::new();
    let carried = game.player().carried();
    let room = game.object(level.player_object()).room();
    (rule_state(level, game), game.progress().flags, game.tries()).hash(hasher);
    (abilities(game), carried, room, pauses).hash(hasher);
    for (id, object) in placed(level, game) {
        (object.is_visible(), object.is_locked()).hash(hasher);
        (object.is_done(), object.is_open()).hash(hasher);
        if let Some(npc) = game.npc(id) {
            (npc.body().health(), npc.usual_mode()).hash(hasher);
        }
        let kind = object.kind(level);
        let lies = kind.thing.is_some() || matches!(kind.behaviour, Behaviour::Collectible(_));
        if lies && carried != Some(id) {
            object.position().map(|c| c >> 9).hash(hasher);
        }
    }
    hasher.finish()
}

/// The same for two games of a search between which there is nothing to choose.
#[derive(PartialEq, Eq, Hash)]
pub struct StateKey {
    feet: Vec3,
    heading: i32,
    /// Counts only while the player stands, or is near something that moves.
    time: Option<i32>,
}

impl StateKey {
    pub fn of(level: &Level, game: &Game) -> Self {
        let player = game.player();
        let mut feet = player.position();
        let moves_nearby = |(_, object): (_, &Object)| {
            object.is_awake() && (object.position() - feet).largest() < 16_000
        };
        let is_timed = player.speed() == 0 || placed(level, game).any(moves_nearby);
        if player.state() != State::Float {
            feet.y = player.floor();
        }
        Self {
            feet: feet.map(|c| c >> 7),
            heading: player.heading().get() >> 8,
            time: is_timed.then_some(game.time().0 / (5 * Ticks::FRAME.0)),
        }
    }
}
