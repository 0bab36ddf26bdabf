//! The look-at point, which runs ahead of the player and follows his height only loosely.

use psx_math::Vec3;
use serde::{Deserialize, Serialize};

use super::Subject;
use crate::time::Ticks;

/// How far ahead it runs for each unit of the player's speed.
const LEAD_PER_SPEED: i32 = 150;
const LEAD_ACCELERATION: i32 = 9;
/// An eye nearer than this gets a shorter lead.
const FULL_LEAD_DISTANCE: i32 = 5192;
/// How far its height may differ from the player's.
const SLACK: i32 = 512;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Look {
    pub point: Vec3,
    pub lead: i32,
    pub lead_rate: i32,
    /// It is on its way to the player's height.
    climbing: bool,
}

impl Look {
    pub(super) fn at_rest(subject: &Subject) -> Self {
        Self {
            point: subject.body.position - Vec3::down(subject.aim + subject.settings.lift),
            ..Self::default()
        }
    }

    /// `distance` is the eye's from the anchor.
    #[doc(alias = "0x80028b10")]
    pub(super) fn follow(&mut self, subject: &Subject, distance: i32, dt: Ticks) {
        self.adjust_lead(LEAD_PER_SPEED * subject.body.speed, dt);
        let lead = self.lead.wrapping_mul(distance.min(FULL_LEAD_DISTANCE)) / FULL_LEAD_DISTANCE;
        let goal = subject.anchor + subject.matrix * Vec3::ahead(lead);
        self.point += (goal - self.point).flat().map(|c| c / 4);
        let y = if subject.floating {
            subject.body.air.float_height
        } else {
            subject.body.position.y
        };
        let height = y - subject.aim - subject.settings.lift;
        self.climb(subject, height, dt);
        self.point.y = self.point.y.clamp(height - SLACK, height + SLACK);
    }

    /// Watches the player from a post.
    #[doc(alias = "0x800249cc")]
    pub(super) fn watch(&mut self, subject: &Subject, dt: Ticks) {
        let player = subject.body.position;
        self.point += (player - self.point).flat().map(|c| c / 2);
        self.climb(subject, player.y, dt);
    }

    fn adjust_lead(&mut self, wanted: i32, dt: Ticks) {
        if self.lead == wanted {
            return;
        }
        let growing = self.lead < wanted;
        let push = LEAD_ACCELERATION * (wanted - self.lead).signum() - self.lead_rate / 32;
        let mut lead = Vec3::ahead(self.lead);
        let mut rate = Vec3::ahead(self.lead_rate);
        dt.advance(&mut lead, &mut rate, Vec3::ahead(push));
        self.lead = if growing {
            lead.z.min(wanted)
        } else {
            lead.z.max(0)
        };
        let is_at_rest = !growing && self.lead == 0 && wanted == 0;
        self.lead_rate = if is_at_rest { 0 } else { rate.z };
    }

    fn climb(&mut self, subject: &Subject, height: i32, dt: Ticks) {
        let to_go = height - self.point.y;
        self.climbing |= to_go.abs() > subject.unless_floating(SLACK, 256);
        if self.climbing {
            let step =
                dt.of_rate(subject.unless_floating(298, 223) * if to_go < 0 { -1 } else { 1 });
            self.climbing = step.abs() < to_go.abs();
            self.point.y += if self.climbing { step } else { to_go };
        }
    }
}
