//! The moments between errands, of which a plan is a list.

use playpen_sim::Level;
use playpen_sim::level::ObjectId;
use psx_pad::Pad;

use super::choice::Choices;
use crate::digest::plan_state;
use crate::goals::{Agenda, Errand, Objective, Options, tidy};

use crate::search::Leg;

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
        let mut pauses = 0;
        let mut blocker = None;
        let mut built = before.map_or_else(Vec::new, |before| before.built.clone());
        match (&errand, before) {
            (Some(Errand::Pause), Some(before)) => pauses = before.pauses + 1,
            (Some(Errand::PickUp(_)), Some(before)) => blocker = before.blocker,
            (Some(Errand::Stack { .. }), Some(before)) => {
                built.extend(before.leg.game.player().carried())
            }
            _ => {}
        }
        let mut wanted = Agenda::new(level, &leg.game).toward(objective);
        tidy(&mut wanted);
        Self {
            signature: plan_state(level, &leg.game, pauses),
            blocker,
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
    let pads = plan.iter().flat_map(|moment| &moment.leg.pads);
    pads.copied().collect()
}
