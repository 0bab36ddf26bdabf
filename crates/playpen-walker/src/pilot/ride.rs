//! Getting on, riding and getting off lifts and rafts.

use playpen_sim::level::{Behaviour, ObjectId};

use psx_pad::Pad;

use super::{Flow, Halt, Landing, Pilot, Speed, Style};
use crate::geometry::{flat_distance, toward};
use crate::guide::{Crossing, Way};
use crate::map::Cost;

/// The longest wait for a mover, in frames.
const PATIENCE: usize = 1200;
/// The frames between one try at a crossing and the next.
const TRY_EVERY: usize = 5;
const MOST_TRIES: usize = 40;
/// A ride toward a goal on the mover's own way is one move until it has gained this much.
const GAIN: Cost = 1200;

impl Pilot<'_, '_> {
    /// The mover that the player stands on, unless the map takes it for a fixture.
    pub(super) fn deck(&self) -> Option<ObjectId> {
        self.player().standing_on().filter(|id| {
            let object = self.game().object(*id);
            matches!(object.kind(self.level()).behaviour, Behaviour::Mover(_))
                && (object.is_awake() || !object.is_locked())
        })
    }

    /// Waits, ashore or aboard, until the next crossing can be made, and makes it.
    pub(super) fn ride(&mut self, style: Style) -> Flow {
        let first = self.guide.way(&self.rollout.game).ok_or(Halt::Failed)?;
        let was_ready = self.is_ready();
        let mut way = first;
        let mut tries = 0;
        for frame in 0..PATIENCE {
            way = self.guide.way(&self.rollout.game).unwrap_or(way);
            let ready = !was_ready && self.is_ready();
            let gained = way.crossing.is_none() && way.cost + GAIN < first.cost;
            if self.rollout.done || ready || gained || !self.player().is_steerable() {
                return Ok(());
            }
            if frame % TRY_EVERY == 0
                && let Some(crossing) = way.crossing
            {
                let landing = self.landing_of(&crossing);
                if self.is_within_a_leap(landing) {
                    if self.cross(&way, &crossing, landing, style)? {
                        return Ok(());
                    }
                    tries += 1;
                    if tries == MOST_TRIES {
                        break;
                    }
                }
            }
            self.step(self.take_station(&way))?;
        }
        Err(Halt::Failed)
    }

    fn landing_of(&mut self, crossing: &Crossing) -> Landing {
        let Some(id) = crossing.deck else {
            return Landing::Point(crossing.onto);
        };
        let next = self.look_ahead(1, |_| false).object(id).position();
        Landing::Deck(id, next - self.game().object(id).position())
    }

    fn is_within_a_leap(&self, landing: Landing) -> bool {
        let gait = self.guide.map.gait();
        let spot = self.spot(landing, 12);
        let rise = self.player().floor() - spot.y;
        let climbing_range = if rise <= gait.climb { 1500 } else { 0 };
        let range = gait.jump().range(rise).max(climbing_range);
        range > 0 && rise > -1800 && flat_distance(self.position(), spot) < range + 1200
    }

    /// Tries to walk across, and then to jump.
    fn cross(
        &mut self,
        way: &Way,
        crossing: &Crossing,
        landing: Landing,
        style: Style,
    ) -> Result<bool, Halt> {
        let start = self.deck();
        let is_across = |pilot: &mut Self| {
            if pilot.rollout.done || crossing.deck.is_some() {
                return pilot.rollout.done || pilot.deck() == crossing.deck;
            }
            let cost = pilot.guide.estimate(&pilot.rollout.game);
            let rise = pilot.player().floor() - crossing.onto.y;
            pilot.deck().is_none() && rise.abs() < 300 && cost.is_some_and(|cost| cost < way.cost)
        };
        let walked = self.attempt(|pilot| {
            for _ in 0..40 {
                let heading = toward(pilot.position(), pilot.spot(landing, 3));
                pilot.step(pilot.drive(heading, Speed::Trot))?;
                let fell = pilot.player().is_airborne();
                pilot.recover(Some(landing))?;
                if fell || pilot.deck() != start {
                    break;
                }
            }
            Ok(is_across(pilot))
        })?;
        if walked || !self.guide.map.gait().jumps {
            return Ok(walked);
        }
        self.attempt(|pilot| {
            let here = pilot.position().with_y(pilot.player().floor());
            let mut leap = *crossing;
            leap.from = if start.is_some() { here } else { crossing.from };
            leap.to = pilot.spot(landing, 15);
            pilot.leap(&leap, landing, style.lead)?;
            Ok(is_across(pilot))
        })
    }

    /// Aboard, goes to the side that the route leaves by. Ashore, stands.
    fn take_station(&self, way: &Way) -> Pad {
        let Some(deck) = self.deck() else {
            return Pad::IDLE;
        };
        let focus = self.focus();
        let goal = way
            .crossing
            .map(|next| next.to)
            .or(focus)
            .unwrap_or(way.aim);
        let inset = if way.crossing.is_some() { 700 } else { 300 };
        let station = self.outline(deck).nearest(goal, inset);
        if flat_distance(station, self.position()) < 200 {
            return Pad::IDLE;
        }
        self.drive(toward(self.position(), station), Speed::Walk)
    }
}
