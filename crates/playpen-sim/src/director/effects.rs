//! What a rule's effects do.

use super::Scene;
use crate::behaviour;
use crate::body::State;
use crate::level::{Effect, LevelNumber, ObjectId, Target};
use crate::time::Ticks;
use crate::world::{Bits, Event, Happening, Outcome};

impl Scene<'_> {
    /// Applies an effect of a rule that is about `subject`.
    pub(super) fn apply(&mut self, effect: &Effect, subject: Option<ObjectId>) {
        let level = self.frame.level;
        let player_object = [level.player_object()];
        let targets = match effect.target() {
            Some(Target::It) => subject.as_slice(),
            Some(Target::Player) => &player_object,
            Some(Target::Group(group)) => group,
            None => &[],
        };
        let targets = targets.iter().copied();
        let Self {
            director,
            frame,
            cast,
            camera,
        } = self;
        let player = &mut cast.player.body;
        let character = player.character;
        let here = player.place();
        match *effect {
            Effect::Win => self.end(Outcome::Won, Some(LevelNumber::HUB)),
            Effect::WinCampaign => self.end(Outcome::Won, None),
            Effect::Lose => self.end(Outcome::Lost, Some(LevelNumber::HUB)),
            Effect::Leave(to) => self.end(Outcome::Left, Some(to)),
            Effect::LoseTry => self.begin_cry(),
            Effect::Stage(stage) => {
                director.stage = stage;
                director.holding = Bits::default();
                frame.emit(Event::StageBegan(stage));
                frame.post(Happening::Began);
            }
            Effect::StartClock(seconds) => director.clock = Ticks::seconds(seconds),
            Effect::AddTime(seconds) => {
                if director.clock > Ticks::ZERO {
                    let left = director.clock.0.saturating_add(Ticks::seconds(seconds).0);
                    director.clock = Ticks(left.max(1));
                }
            }
            Effect::StopClock => director.clock = Ticks::ZERO,
            Effect::Tries(tries) => director.tries = tries,
            Effect::Checkpoint(place) => {
                director.checkpoint = Some(place.unwrap_or(here));
                frame.emit(Event::Checkpoint);
            }
            Effect::Say(message) => frame.emit(Event::Said(message)),
            Effect::Pause(seconds) => director.pause = Ticks::seconds(seconds),
            Effect::WaterHurts(hurts) => director.water_hurts = hurts,
            Effect::Camera(kind) => camera.select(frame, player, kind),

            Effect::Add(counter, amount) => {
                let counter = &mut director.counters[counter.index()];
                *counter = counter.saturating_add(amount);
            }
            Effect::Set(counter, value) => director.counters[counter.index()] = value,
            Effect::SetFlag(flag) => frame.world.progress.flags |= 1 << flag,
            Effect::Award(count) => {
                let awarded = &mut frame.world.progress.awarded;
                *awarded = awarded.saturating_add(count.into());
            }
            Effect::GivePiece => frame
                .world
                .progress
                .draw_piece(level.settings.campaign.pieces),

            Effect::Teleport(place) => self.restart_player(character, place),
            Effect::Become(other) => self.restart_player(other, here),
            Effect::Float(true) if player.state != State::Float => player.begin_floating(level),
            Effect::Float(false) if player.state == State::Float => player.fall(level),
            Effect::Float(_) => {}
            Effect::Hold(held) => player.held_in_place = held,
            Effect::HoldAt(place) => {
                self.restart_player(character, place);
                let player = &mut self.cast.player.body;
                player.position = place.position;
                player.held_in_place = true;
                player.publish(level, &mut self.frame.world.objects);
            }
            Effect::Give(_) => targets.for_each(|id| player.receive(frame, id)),
            Effect::Drop => player.drop_thing(frame),
            Effect::Beam { length, bounces } => {
                frame.emit(Event::Fired(player.carried().unwrap_or(player.object)));
                behaviour::fire_beam(frame, here, length, bounces);
            }

            Effect::Show(_) => targets.for_each(|id| cast.show(frame, id)),
            Effect::Hide(_) => targets.for_each(|id| cast.hide(frame, id)),
            Effect::Reset(_) => targets.for_each(|id| cast.reset(frame, id)),
            Effect::Scatter(_, spots) => targets.for_each(|id| cast.scatter(frame, id, spots)),
            Effect::FreeSpots(group) => frame.world.used_spots.clear(level.spots_of(group)),
            Effect::Lock(_, lock) => targets.for_each(|id| frame.world.objects[id].locked = lock),
            Effect::Open(_, open) => targets.for_each(|id| behaviour::open(frame, id, open)),
            Effect::Damage(_, amount) => targets.for_each(|id| self.apply_damage(id, amount)),
            Effect::Stun(_, seconds) => targets.for_each(|id| {
                let object = frame.world.objects[id];
                if object.is_in_room()
                    && let Some(npc) = cast.npc_mut(&object)
                {
                    npc.stun(frame, Ticks::seconds(seconds));
                }
            }),
            Effect::SetMode(_, mode) => targets.for_each(|id| {
                if let Some(npc) = cast.npc_mut(&frame.world.objects[id]) {
                    npc.set_usual_mode(level, mode);
                    frame.world.wake(id);
                }
            }),
        }
    }
}
