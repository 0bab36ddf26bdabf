//! Standing on an object: setting it off, and being carried by it.

use psx_math::Vec3;
use serde::{Deserialize, Serialize};

use super::{Body, State};
use crate::behaviour;
use crate::level::{Behaviour, ObjectId};
use crate::world::{Contact, Event, Frame, Presence, Space};

/// The box stood on, and where its object was when the body last followed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Support {
    pub contact: Contact,
    origin: Vec3,
}

impl Body {
    pub(super) fn stand_on(&mut self, space: Space, contact: Option<Contact>) {
        self.support = contact.map(|contact| Support {
            contact,
            origin: space.objects[contact.object].position,
        });
    }

    /// Sets off the object that the player has just come to stand on.
    pub(crate) fn tread_on(&mut self, frame: &mut Frame, id: ObjectId) {
        let kind = frame.template(id);
        match kind.behaviour {
            Behaviour::Mover(travel) if travel.starts_on_landing => {
                behaviour::start_mover(frame, id)
            }
            Behaviour::Springboard { velocity, breaks } => {
                let speed = self.motion(frame.level).jump_factor * self.speed;
                self.toss(frame.level, self.way.scaled_to(speed).with_y(velocity));
                frame.emit(Event::Tossed(id));
                frame.post_damage(self.object, kind.damage);
                if breaks {
                    behaviour::take_out(frame, id, Presence::Absent);
                    behaviour::defeat(frame, id);
                }
            }
            _ => {}
        }
    }

    /// Follows the object stood on, and falls if that has gone from under it.
    #[doc(alias = "0x800623a0")]
    pub(crate) fn ride(&mut self, frame: &mut Frame) {
        let Some(support) = self.support else { return };
        let level = frame.level;
        let space = frame.space();
        let id = support.contact.object;
        let moved = space.objects[id].position - support.origin;
        let stays = if space.objects[id].presence != Presence::Placed {
            false
        } else if moved == Vec3::ZERO {
            return;
        } else if let Some(storey) = level.grid.storey_at(self.position + moved)
            && self.floor + moved.y <= storey.floor
        {
            self.position += moved;
            self.floor += moved.y;
            self.ground = storey.floor;
            self.carried_along |= moved.flat() != Vec3::ZERO;
            true
        } else {
            let under = self.position.with_y(self.floor + 1);
            moved.y == 0 && space.cast(id, self.position, under).is_some()
        };
        self.stand_on(space, stays.then_some(support.contact));
        if !stays && self.state != State::Float {
            self.fall(level);
        }
        self.publish(level, &mut frame.world.objects);
    }
}
