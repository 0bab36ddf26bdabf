//! The trigger pass, which wakes objects as the player nears them and puts them back to sleep.

use alloc::boxed::Box;

use serde::{Deserialize, Serialize};

use super::{doors, movers};
use crate::level::{Behaviour, Level, ObjectId, SlideControl};
use crate::world::{Activity, Event, Frame, Presence};

/// Only this many entries are tested in a frame, so with a long list things wake late.
const PER_FRAME: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct TriggerList {
    /// Last placed first.
    pub list: Box<[ObjectId]>,
    /// The entry tested last, counting from 1; 0 before any.
    pub cursor: u16,
}

impl TriggerList {
    pub fn new(level: &Level) -> Self {
        let ids = (0..level.placements.len()).rev().map(ObjectId::new);
        let listed = ids.filter(|id| is_listed(&level.template_of(*id).behaviour));
        Self {
            list: listed.collect(),
            cursor: 0,
        }
    }

    /// Height plays no part. It follows the scheduler, so what it wakes first runs in the next frame.
    #[doc(alias = "0x80072d38")]
    pub fn pass(&mut self, frame: &mut Frame) {
        let player = frame.world.objects[frame.level.player_object()].position;
        for _ in 0..PER_FRAME.min(self.list.len()) {
            self.cursor = if usize::from(self.cursor) < self.list.len() {
                self.cursor + 1
            } else {
                1
            };
            let id = self.list[usize::from(self.cursor) - 1];
            let object = &frame.world.objects[id];
            let near = (object.position - player).rough_flat_length()
                < object.kind(frame.level).trigger_radius;
            if object.presence == Presence::Absent || near == object.inside {
                continue;
            }
            if near {
                enter(frame, id);
            } else {
                leave(frame, id);
            }
        }
    }
}

fn is_listed(behaviour: &Behaviour) -> bool {
    match behaviour {
        Behaviour::Character(mind) => mind.habits.sleeps,
        Behaviour::Mover(travel) => !travel.starts_on_landing,
        Behaviour::SlidingDoor(slide) => slide.control != SlideControl::Used,
        Behaviour::Beacon
        | Behaviour::Spinner(_)
        | Behaviour::SwingingDoor(_)
        | Behaviour::Emitter(_)
        | Behaviour::Frightening
        | Behaviour::Breakable(_)
        | Behaviour::RouteToy { .. } => true,
        Behaviour::Prop
        | Behaviour::HingedDoor(_)
        | Behaviour::Collectible(_)
        | Behaviour::Springboard { .. } => false,
    }
}

/// What is not marked as inside is entered again on every lap: a locked object, until it is unlocked.
fn enter(frame: &mut Frame, id: ObjectId) {
    let object = &mut frame.world.objects[id];
    let behaviour = &object.kind(frame.level).behaviour;
    if object.locked && object.character.is_none() {
        return;
    }
    object.inside = !matches!(behaviour, Behaviour::SlidingDoor(slide) if slide.control == SlideControl::Cycles);
    match behaviour {
        Behaviour::Beacon => frame.emit(Event::Neared(id)),
        Behaviour::Mover(_) => movers::start_mover(frame, id),
        Behaviour::SlidingDoor(slide) if slide.control == SlideControl::Proximity => {
            doors::send(frame, id, true)
        }
        Behaviour::Emitter(_) => {
            object.activity = Activity::Emitter(None);
            frame.world.wake(id);
        }
        Behaviour::Prop | Behaviour::Breakable(_) => {}
        _ => frame.world.wake(id),
    }
}

fn leave(frame: &mut Frame, id: ObjectId) {
    let object = &mut frame.world.objects[id];
    object.inside = false;
    match object.kind(frame.level).behaviour {
        Behaviour::Mover(_) => {}
        Behaviour::SlidingDoor(_) => doors::send(frame, id, false),
        Behaviour::Frightening => {
            frame.world.frightened = false;
            frame.world.sleep(id);
        }
        _ => frame.world.sleep(id),
    }
}
