//! What a rule's effects do.

use super::{Scene, beam};
use crate::bits::Bits;
use crate::body::State;
use crate::level::{Effect, LevelNumber, ObjectId, Target};
use crate::world::Happening;
use crate::{Event, Outcome, Ticks, objects};

impl Scene<'_, '_> {
    /// `it` is the object that the rule is about.
    pub(super) fn apply(&mut self, effect: &Effect, it: Option<ObjectId>) {
        let (level, director, player) = (
            self.frame.level,
            &mut *self.director,
            &mut self.cast.player.body,
        );
        let (character, here) = (player.character, player.place());
        match effect {
            Effect::Win => self.end(Outcome::Won, Some(LevelNumber::HUB)),
            Effect::WinCampaign => self.end(Outcome::Won, None),
            Effect::Lose => self.end(Outcome::Lost, Some(LevelNumber::HUB)),
            Effect::Leave(to) => self.end(Outcome::Left, Some(*to)),
            Effect::LoseTry => self.begin_cry(),
            Effect::Stage(stage) => {
                (director.stage, director.holding) = (*stage, Bits::default());
                self.frame.emit(Event::StageBegan(*stage));
                self.frame.post(Happening::Began);
            }
            Effect::StartClock(seconds) => {
                director.clock = Ticks(i32::from(*seconds) * Ticks::SECOND.0)
            }
            Effect::AddTime(seconds) if director.clock > Ticks::ZERO => {
                director.clock = Ticks(
                    director
                        .clock
                        .0
                        .saturating_add(i32::from(*seconds) * Ticks::SECOND.0)
                        .max(1),
                );
            }
            Effect::AddTime(_) => {}
            Effect::StopClock => director.clock = Ticks::ZERO,
            Effect::Tries(tries) => director.tries = *tries,
            Effect::Checkpoint(place) => {
                director.checkpoint = Some(place.unwrap_or(here));
                self.frame.emit(Event::Checkpoint);
            }
            Effect::Teleport(place) => self.restart_player(character, *place),
            Effect::Become(other) => self.restart_player(*other, here),
            Effect::Float(float) => match (float, player.state == State::Float) {
                (true, false) => player.begin_floating(level),
                (false, true) => player.fall(level),
                _ => {}
            },
            Effect::Hold(held) => player.held_in_place = *held,
            Effect::WaterHurts(hurts) => director.water_hurts = *hurts,
            Effect::Camera(kind) => {
                if self.camera.select(self.frame.space(), player, *kind) {
                    self.frame.emit(Event::Cut);
                }
            }
            Effect::Add(counter, amount) => {
                let counter = &mut director.counters[counter.index()];
                *counter = counter.saturating_add(*amount);
            }
            Effect::Set(counter, value) => director.counters[counter.index()] = *value,
            Effect::SetFlag(flag) => self.frame.world.progress.flags |= 1 << flag,
            Effect::Award(count) => {
                let awarded = &mut self.frame.world.progress.awarded;
                *awarded = awarded.saturating_add((*count).into());
            }
            Effect::Say(message) => self.frame.emit(Event::Said(*message)),
            Effect::Pause(seconds) => director.pause = Ticks(i32::from(*seconds) * Ticks::SECOND.0),
            Effect::GivePiece => {
                let pieces = level.settings.campaign.pieces;
                self.frame.world.progress.draw_piece(pieces);
            }
            Effect::Give(target) => self.each(target, it, |scene, id| {
                scene.cast.player.body.receive(scene.frame, id)
            }),
            Effect::Drop => player.drop_thing(self.frame),
            Effect::HoldAt(place) => {
                self.restart_player(character, *place);
                let player = &mut self.cast.player.body;
                (player.position, player.held_in_place) = (place.position, true);
                player.publish(level, &mut self.frame.world.objects);
            }
            Effect::Beam { length, bounces } => beam::fire(self.frame, player, *length, *bounces),
            Effect::Stun(target, seconds) => self.each(target, it, |scene, id| {
                let object = scene.frame.world.objects[id];
                if let Some(npc) = scene.cast.npc_mut(&object).filter(|_| object.is_in_room()) {
                    npc.stun(scene.frame, Ticks(i32::from(*seconds) * Ticks::SECOND.0));
                }
            }),
            Effect::FreeSpots(group) => level
                .spots_of(*group)
                .for_each(|spot| self.frame.world.used_spots.set(spot, false)),
            Effect::Show(target) => {
                self.each(target, it, |scene, id| scene.cast.show(scene.frame, id))
            }
            Effect::Hide(target) => {
                self.each(target, it, |scene, id| scene.cast.hide(scene.frame, id))
            }
            Effect::Reset(target) => {
                self.each(target, it, |scene, id| scene.cast.reset(scene.frame, id))
            }
            Effect::Scatter(target, spots) => self.each(target, it, |scene, id| {
                scene.cast.scatter(scene.frame, id, *spots)
            }),
            Effect::Lock(target, locked) => self.each(target, it, |scene, id| {
                scene.frame.world.objects[id].locked = *locked
            }),
            Effect::Open(target, open) => self.each(target, it, |scene, id| {
                objects::open(scene.frame, id, *open)
            }),
            Effect::Damage(target, amount) => {
                self.each(target, it, |scene, id| scene.apply_damage(id, *amount))
            }
            Effect::SetMode(target, mode) => self.each(target, it, |scene, id| {
                if let Some(npc) = scene.cast.npc_mut(&scene.frame.world.objects[id]) {
                    npc.set_usual_mode(level, *mode);
                    scene.frame.world.wake(id);
                }
            }),
        }
    }

    fn each(
        &mut self,
        target: &Target,
        it: Option<ObjectId>,
        mut act: impl FnMut(&mut Self, ObjectId),
    ) {
        let player = [self.frame.level.player_object()];
        let ids = match target {
            Target::It => it.as_slice(),
            Target::Player => &player,
            Target::Group(group) => group,
        };
        ids.iter().for_each(|id| act(self, *id));
    }
}
