//! The moments between errands, of which a plan is a list.

use std::hash::{DefaultHasher, Hash, Hasher};

use playpen_sim::level::{Behaviour, ObjectId};
use playpen_sim::{Game, Level, State};
use psx_pad::Pad;

use super::choice::Choices;
use crate::goals::{Agenda, Errand, Objective, Options, tidy};
use crate::map::placed;
use crate::search::{Leg, plot};

/// A moment between two errands.
pub struct Moment {
    pub leg: Leg,
    /// The errand that led here.
    pub errand: Option<Errand>,
    pub signature: u64,
    pub pauses: u8,
    /// The boxes that have been put in place as steps.
    pub built: Vec<ObjectId>,
    /// What the goal asks for here.
    pub wanted: Options,
    /// Made when first needed, and dropped with its map once the plan has gone far beyond.
    pub choices: Option<Choices>,
    /// The errands that have been run from here.
    pub tried: Vec<Errand>,
    /// Who stood in the way of the last errand that failed, until he has been hit.
    pub blocker: Option<ObjectId>,
    /// How many kinds of errand have been offered: see `Planner::widen`.
    pub widened: u8,
}

impl Moment {
    pub fn new(
        level: &Level,
        objective: &Objective,
        leg: Leg,
        errand: Option<Errand>,
        before: Option<&Self>,
    ) -> Self {
        let pauses = before
            .filter(|_| errand == Some(Errand::Pause))
            .map_or(0, |it| it.pauses + 1);
        let mut built = before.map_or_else(Vec::new, |it| it.built.clone());
        if let (Some(Errand::Stack { .. }), Some(before)) = (&errand, before) {
            built.extend(before.leg.game.player().carried());
        }
        let mut wanted = Agenda::new(level, &leg.game).toward(objective);
        tidy(&mut wanted);
        Self {
            signature: signature(level, &leg.game, pauses),
            blocker: before
                .and_then(|it| it.blocker)
                .filter(|_| matches!(errand, Some(Errand::PickUp(_)))),
            leg,
            errand,
            pauses,
            built,
            wanted,
            choices: None,
            tried: Vec::new(),
            widened: 0,
        }
    }
}

/// The input of a whole plan.
pub fn pads_of(plan: &[Moment]) -> Vec<Pad> {
    plan.iter().flat_map(|it| &it.leg.pads).copied().collect()
}

/// The same for two moments in which the same errand would come to the same.
fn signature(level: &Level, game: &Game, pauses: u8) -> u64 {
    let (mut hasher, player) = (DefaultHasher::new(), game.player());
    let room = game.object(level.player_object()).room();
    (
        plot(level, game),
        pauses,
        game.progress().flags,
        room,
        game.tries(),
    )
        .hash(&mut hasher);
    let floats = player.state() == State::Float;
    (
        player.character(),
        player.carried(),
        floats,
        player.is_held_in_place(),
    )
        .hash(&mut hasher);
    for (id, object) in placed(level, game) {
        let npc = game.npc(id).map(|it| (it.body().health(), it.usual_mode()));
        let kind = object.kind(level);
        let lies = kind.thing.is_some() || matches!(kind.behaviour, Behaviour::Collectible(_));
        let place =
            (lies && player.carried() != Some(id)).then(|| object.position().map(|c| c >> 9));
        (
            object.is_visible(),
            object.is_locked(),
            object.is_done(),
            object.is_open(),
            npc,
            place,
        )
            .hash(&mut hasher);
    }
    hasher.finish()
}
