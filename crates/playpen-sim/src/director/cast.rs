//! Everyone with a body, and the ways in which rules bring objects in and out of play.

use alloc::boxed::Box;
use alloc::vec::Vec;

use psx_math::Vec3;
use psx_pad::Buttons;
use serde::{Deserialize, Serialize};

use crate::behaviour;
use crate::body::{Body, State};
use crate::level::{CharacterId, ObjectId, Place, SpotGroupId, WaypointId};
use crate::npc::Npc;
use crate::player::Player;
use crate::world::{Activity, Frame, Object, Presence};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Cast {
    pub player: Player,
    /// In the order of their placements.
    pub npcs: Box<[Npc]>,
}

impl Cast {
    /// Loads the level's objects in order, then puts the player in.
    #[doc(alias = "0x800454dc")]
    pub fn load(frame: &mut Frame) -> Self {
        let level = frame.level;
        let mut arrivals = level.arrivals.iter();
        let arrival = arrivals.find(|(from, _)| Some(*from) == frame.world.progress.previous);
        let start = arrival.map_or(level.start, |(_, place)| *place);
        let mut npcs = Vec::new();
        for (index, template) in level.placed_templates().enumerate() {
            let id = ObjectId::new(index);
            if let Some(mind) = template.mind() {
                frame.world.objects[id].activity = Activity::Character(npcs.len() as u16);
                npcs.push(Npc::new(level, id, mind, start, None));
            }
        }
        let body = Body::new(level, level.player_object(), level.player, start, false);
        let mut cast = Self {
            player: Player {
                body,
                held: Buttons::NONE,
                footing: None,
            },
            npcs: npcs.into(),
        };
        (0..level.placements.len()).for_each(|index| cast.reset(frame, ObjectId::new(index)));
        let objects = &mut frame.world.objects;
        cast.player.body.publish(level, objects);
        objects.set_presence(level.player_object(), Presence::Placed);
        cast
    }

    pub fn npc(&self, object: &Object) -> Option<&Npc> {
        self.npcs.get(object.npc_index()?)
    }

    pub fn npc_mut(&mut self, object: &Object) -> Option<&mut Npc> {
        self.npcs.get_mut(object.npc_index()?)
    }

    /// Gives every awake object its turn, newest first. One woken meanwhile waits for the next frame.
    #[doc(alias = "0x80072bf0")]
    pub fn run_scheduler(&mut self, frame: &mut Frame) {
        for index in (0..frame.world.scheduler.awake().len()).rev() {
            let Some(&id) = frame.world.scheduler.awake().get(index) else {
                continue;
            };
            let object = &frame.world.objects[id];
            let player = &mut self.player.body;
            let goes_on = match (object.activity, object.kind(frame.level).mind()) {
                _ if object.presence == Presence::Absent => false,
                (Activity::Character(index), Some(mind)) => {
                    self.npcs[usize::from(index)].update(frame, mind, player)
                }
                _ => behaviour::update(frame, id, &player.view()),
            };
            if !goes_on {
                frame.world.sleep(id);
            }
        }
    }

    /// Poses everyone who is awake, and places what they carry.
    pub fn draw(&mut self, frame: &mut Frame) {
        let level = frame.level;
        let objects = &mut frame.world.objects;
        self.player.body.draw(level, objects);
        for npc in &mut self.npcs {
            if objects[npc.body.object].awake {
                npc.body.draw(level, objects);
            }
        }
    }

    /// Puts an object back as it was placed.
    pub fn reset(&mut self, frame: &mut Frame, id: ObjectId) {
        let Some(placement) = frame.level.placements.get(id.index()) else {
            return;
        };
        self.place(frame, id, placement.position, placement.route);
        if !placement.hidden {
            self.show(frame, id);
        }
    }

    /// Brings a hidden object into the world. A keepsake that has been found stays found.
    pub fn show(&mut self, frame: &mut Frame, id: ObjectId) {
        let level = frame.level;
        let object = frame.world.objects[id];
        if object.presence != Presence::Absent {
            return;
        }
        let found = frame.world.progress.keepsakes_in(level.number)
            & behaviour::keepsake_bit(level, id)
            != 0;
        if object.done && object.character.is_some() {
            self.place(frame, id, object.position, level.placements[id].route);
        }
        frame.world.objects[id].done = found;
        if !found {
            frame.world.objects.set_presence(id, Presence::Placed);
        }
        let mind = object.kind(level).mind();
        if mind.is_some_and(|mind| !mind.habits.sleeps) {
            frame.world.wake(id);
        }
    }

    pub fn hide(&mut self, frame: &mut Frame, id: ObjectId) {
        if id == frame.level.player_object() {
            return;
        }
        if let Some(npc) = self.npc_mut(&frame.world.objects[id]) {
            npc.body.drop_thing(frame);
        }
        let was_held = frame.world.objects[id].presence == Presence::Held;
        behaviour::take_out(frame, id, Presence::Absent);
        frame.world.objects[id].inside = false;
        frame.world.sleep(id);
        if !was_held {
            return;
        }
        let others = self.npcs.iter_mut().map(|npc| &mut npc.body);
        let bodies = others.chain([&mut self.player.body]);
        for holder in bodies.filter(|body| body.carried() == Some(id)) {
            holder.empty_hands(frame.level);
        }
    }

    /// Shows an object afresh at a spot drawn from a group: the first free one whose percentage is over
    /// the draw, or else the first free one.
    #[doc(alias = "0x8004fe14")]
    pub fn scatter(&mut self, frame: &mut Frame, id: ObjectId, group: SpotGroupId) {
        let level = frame.level;
        let draw = frame.draw_random() % 100;
        let Some(placement) = level.placements.get(id.index()) else {
            return;
        };
        let numbers = level.spots_of(group);
        let used = &mut frame.world.used_spots;
        if numbers.clone().all(|number| used.contains(number)) {
            used.clear(numbers.clone());
        }
        let spots = numbers.zip(&level.spot_groups[group]);
        let mut free = spots.filter(|(number, _)| !used.contains(*number));
        let drawn = free.clone().find(|(_, spot)| spot.percent > draw);
        match drawn.or_else(|| free.next()) {
            Some((index, spot)) => {
                used.set(index, true);
                self.place(frame, id, spot.position, spot.route.or(placement.route));
                frame.world.objects[id].spot = Some(index as u8);
            }
            None => self.place(frame, id, placement.position, placement.route),
        }
        self.show(frame, id);
    }

    /// Leaves an object hidden at `position`, and otherwise as its placement has it.
    fn place(
        &mut self,
        frame: &mut Frame,
        id: ObjectId,
        position: Vec3,
        route: Option<WaypointId>,
    ) {
        let level = frame.level;
        let placement = &level.placements[id];
        self.hide(frame, id);
        let objects = &mut frame.world.objects;
        objects.move_to(level, id, position);
        objects.set_template(level, id, placement.template);
        let object = &mut objects[id];
        object.angles = placement.angles;
        object.locked = placement.locked;
        object.done = false;
        object.spot = None;
        match self.npc_mut(object).zip(object.kind(level).mind()) {
            Some((npc, mind)) => {
                let heading = placement.angles.heading;
                *npc = Npc::new(level, id, mind, Place { position, heading }, route);
                npc.body.publish(level, objects);
                npc.body.draw(level, objects);
            }
            None => object.activity = Activity::new(level, placement),
        }
    }

    /// Stands the player at `place` as `character`, empty-handed and with the health that he had.
    pub fn restart_player(&mut self, frame: &mut Frame, character: CharacterId, place: Place) {
        let level = frame.level;
        let old = &mut self.player.body;
        old.drop_thing(frame);
        let floats = old.state == State::Float;
        let mut body = Body::new(level, old.object, character, place, floats);
        body.health = old.health;
        body.held_in_place = old.held_in_place;
        if floats {
            body.begin_floating(level);
        }
        frame.world.objects[body.object].character = Some(character);
        body.publish(level, &mut frame.world.objects);
        self.player.body = body;
    }
}
