//! Platforms, rafts and lifts.

use psx_math::Vec3;

use super::PlayerView;
use crate::level::{Behaviour, Bounds, ObjectId, Travel};
use crate::world::{Activity, Event, Frame, Mover, Space};

impl Mover {
    fn finished(&self, travel: &Travel) -> [bool; 3] {
        core::array::from_fn(|axis| {
            let gone = self.gone[axis].abs();
            let range = travel.range[axis].abs();
            let is_still = range == 0 || travel.step[axis] == 0;
            let is_out = self.outbound[axis];
            is_still || if is_out { gone >= range } else { gone == 0 }
        })
    }

    fn reverse(&mut self, axes: [bool; 3]) {
        self.outbound = core::array::from_fn(|axis| self.outbound[axis] != axes[axis]);
    }

    /// One step on each unfinished axis, whatever the frame's length, and with no clamp at the end.
    #[doc(alias = "0x8004ee00")]
    pub(super) fn travel(
        &mut self,
        frame: &mut Frame,
        id: ObjectId,
        travel: &Travel,
        player: &PlayerView,
    ) -> bool {
        let finished = self.finished(travel);
        let mut step = Vec3::ZERO;
        for axis in (0..3).filter(|axis| !finished[*axis]) {
            step[axis] = travel.step[axis] * if self.outbound[axis] { 1 } else { -1 };
        }
        let ridden = player.standing_on == Some(id);
        let whereabouts = whereabouts(frame.space(), id, step, player);
        if !ridden && step != Vec3::ZERO && whereabouts == Whereabouts::InTheWay {
            return true;
        }
        self.gone += step;
        carry(frame, id, step);
        let aboard = ridden || whereabouts == Whereabouts::Over;
        if travel.lift {
            let at_far_end = finished == [true; 3] && self.gone != Vec3::ZERO;
            if at_far_end && !aboard {
                self.outbound = [false; 3];
            }
            if self.gone != Vec3::ZERO {
                return true;
            }
        } else if travel.shuttles {
            if aboard || !travel.starts_on_landing {
                self.reverse(finished);
            }
            return true;
        }
        let stops = self.finished(travel) == [true; 3];
        if stops {
            frame.emit(Event::Stopped(id));
        }
        !stops
    }
}

/// Starts a mover, turning back each axis that has finished.
#[doc(alias = "0x8004f228")]
pub(crate) fn start_mover(frame: &mut Frame, id: ObjectId) {
    if !frame.world.objects[id].locked {
        steer(frame, id, |mover, travel| {
            mover.reverse(mover.finished(travel))
        });
    }
}

pub(super) fn send(frame: &mut Frame, id: ObjectId, out: bool) {
    steer(frame, id, |mover, _| mover.outbound = [out; 3]);
}

fn steer(frame: &mut Frame, id: ObjectId, change: impl FnOnce(&mut Mover, &Travel)) {
    let object = &mut frame.world.objects[id];
    if object.is_in_room()
        && let Behaviour::Mover(travel) = &object.kind(frame.level).behaviour
        && let Activity::Mover(mover) = &mut object.activity
    {
        change(mover, travel);
        frame.world.wake(id);
        frame.emit(Event::Started(id));
    }
}

/// Moves an object and the things stacked on it. Bodies follow by themselves.
fn carry(frame: &mut Frame, id: ObjectId, step: Vec3) {
    let objects = &mut frame.world.objects;
    objects.move_to(frame.level, id, objects[id].position + step);
    if objects[id].loads == 0 || step == Vec3::ZERO {
        return;
    }
    for load in objects.ids() {
        // A thing can be recorded as resting on itself, so the search needs a bound.
        let supports = core::iter::successors(objects[load].rests_on, |under| {
            objects[*under].rests_on.filter(|next| next != under)
        });
        if load != id && supports.take(objects.all.len()).any(|under| under == id) {
            objects.move_to(frame.level, load, objects[load].position + step);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Whereabouts {
    Clear,
    Over,
    InTheWay,
}

/// Where the player is with respect to a mover that has taken `step`.
fn whereabouts(space: Space, id: ObjectId, step: Vec3, player: &PlayerView) -> Whereabouts {
    let object = &space.objects[id];
    let at = object.angles.to_local() * (player.position - object.position - step);
    let half_width = Vec3::splat(player.bounds.reach().x / 2).flat();
    let outline = object.kind(space.level).shape.outline().grown(half_width);
    // From the origin up, so that a mover level with the floor passes under the feet.
    let trunk = Bounds::between(at, at + Vec3::down(player.bounds.lo.y));
    if outline.overlaps(&trunk) {
        Whereabouts::InTheWay
    } else if at.y < outline.lo.y && outline.contains(at.with_y(outline.lo.y)) {
        Whereabouts::Over
    } else {
        Whereabouts::Clear
    }
}
