//! The level's own logic: the event queue, the clock, tries and checkpoints, and the rules.

mod beam;
mod conditions;
mod effects;

use psx_pad::Pad;
use serde::{Deserialize, Serialize};

pub(crate) use conditions::Judge;

use crate::bits::Bits;
use crate::body::{Body, FULL_HEALTH, Intent, State};
use crate::camera::Camera;
use crate::cast::Cast;
use crate::level::{
    Clip, Cues, Level, LevelNumber, ObjectId, Place, RoomId, Rule, Rules, StageId, Surface, Trigger,
};
use crate::player::Player;
use crate::world::{Frame, Happening};
use crate::{Event, Exit, Outcome, Ticks, objects};

const CRY_TIME: Ticks = Ticks(2100);
const CRY_CLIP_SPEED: i32 = 2560;
/// The time between water's blows.
const WATER_PERIOD: Ticks = Ticks(36 * Ticks::BLANK.0);
/// What water deals to a player who stands, and to one who moves.
const WATER_DAMAGE: [u8; 2] = [5, 3];
/// How many happenings beyond those that were waiting are dealt with at once. The rest wait their turn,
/// so that rules which begin each other's stages cannot hang a frame.
const MAX_KNOCK_ON: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Director {
    pub stage: StageId,
    pub counters: [i16; Rules::MAX_COUNTERS],
    /// The time left; zero when there is no clock.
    pub clock: Ticks,
    /// Zero is unlimited.
    pub tries: u8,
    pub exit: Option<Exit>,
    pub cry: Option<Cry>,
    /// What is left of a rule's pause.
    pause: Ticks,
    checkpoint: Option<Place>,
    /// The rules that have fired.
    fired: Bits,
    /// The rules without a trigger whose conditions held when last tested.
    holding: Bits,
    /// The room that the player was in, and the object that he stood on, when last looked at.
    room: Option<RoomId>,
    footing: Option<ObjectId>,
    pub water_hurts: bool,
    /// The time until water next hurts a player who stands, and one who moves.
    water_timers: [Ticks; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Cry {
    left: Ticks,
    was_last_try: bool,
}

impl Director {
    pub fn new(level: &Level, start: Place) -> Self {
        Self {
            stage: StageId(0),
            counters: [0; Rules::MAX_COUNTERS],
            clock: Ticks::ZERO,
            tries: level.settings.tries,
            exit: None,
            cry: None,
            pause: Ticks::ZERO,
            checkpoint: level.settings.respawn_at_start.then_some(start),
            fired: Bits::default(),
            holding: Bits::default(),
            room: None,
            footing: None,
            water_hurts: level.settings.water_hurts,
            water_timers: [Ticks::ZERO; 2],
        }
    }

    /// Tells an object that the player has just come to stand on it, in time for its turn in this frame.
    pub fn notice_footing(&mut self, frame: &mut Frame, player: &mut Body) {
        let footing = player
            .standing_on()
            .filter(|_| player.state != State::Climb);
        if let Some(id) = footing.filter(|_| self.footing != footing) {
            objects::tread(frame, id, player);
        }
        self.footing = footing;
    }

    /// Whether this frame is one of a pause. The press that ends one early makes no jump.
    pub fn is_paused(&mut self, player: &mut Player, pad: Pad, dt: Ticks) -> bool {
        let paused = self.pause > Ticks::ZERO;
        if paused {
            let dismissed = player.sit_out(pad);
            self.pause.run_down(if dismissed { self.pause } else { dt });
        }
        paused
    }

    pub fn has_fired(&self, rule: usize) -> bool {
        rule < Rules::MAX_RULES && self.fired.contains(rule)
    }
}

/// The director at work, with all that it can act on.
pub(crate) struct Scene<'a, 'f> {
    pub director: &'a mut Director,
    pub frame: &'a mut Frame<'f>,
    pub cast: &'a mut Cast,
    pub camera: &'a mut Camera,
}

impl Scene<'_, '_> {
    /// The end of a frame: what has happened in it is dealt with in order.
    #[doc(alias = "0x80077070")]
    pub fn drain_queue(&mut self) {
        self.notice_player();
        if self.director.clock > Ticks::ZERO && self.director.clock.run_down(self.frame.dt) {
            self.frame.post(Happening::TimeUp);
        }
        self.deal_with_happenings();
        self.apply_rules(None);
        self.deal_with_happenings();
    }

    fn is_stopped(&self) -> bool {
        self.director.exit.is_some() || self.director.cry.is_some()
    }

    fn deal_with_happenings(&mut self) {
        for _ in 0..self.frame.world.queue.len() + MAX_KNOCK_ON {
            let Some(happening) = (!self.is_stopped())
                .then(|| self.frame.world.queue.pop())
                .flatten()
            else {
                return;
            };
            match happening {
                Happening::Damage(to, amount) => self.apply_damage(to, amount),
                Happening::Heal(amount) => {
                    self.apply_damage(self.frame.level.player_object(), -i16::from(amount))
                }
                _ => self.apply_rules(Some(happening)),
            }
            if let Happening::Used(id) = happening
                && let Some(to) = self.frame.level.placements[id].entrance
            {
                self.end(Outcome::Left, Some(to));
            }
        }
    }

    /// Looks at where the player now is: a new room, or water.
    #[doc(alias = "0x80077a54")]
    fn notice_player(&mut self) {
        let (level, director, player) = (
            self.frame.level,
            &mut *self.director,
            &mut self.cast.player.body,
        );
        let room = self.frame.world.objects[player.object].room;
        if let Some(room) = room.filter(|_| core::mem::replace(&mut director.room, room) != room) {
            self.frame.emit(Event::Entered(room));
            self.frame.post(Happening::Entered(room));
            if level.rooms[room]
                .camera
                .is_some_and(|kind| self.camera.select(self.frame.space(), player, kind))
            {
                self.frame.emit(Event::Cut);
            }
        }
        let wading = director.water_hurts
            && player.surface.has(Surface::WATER)
            && !(player.is_airborne() || player.state == State::Float || player.support.is_some());
        let gait = usize::from(player.speed != 0);
        if wading && director.water_timers[gait].run_down(self.frame.dt) {
            director.water_timers[gait] = WATER_PERIOD;
            self.frame.post_damage(player.object, WATER_DAMAGE[gait]);
        }
    }

    /// Nothing hurts a player who stands on an object. His health is looked at only here.
    #[doc(alias = "0x80077864")]
    fn apply_damage(&mut self, to: ObjectId, amount: i16) {
        let object = self.frame.world.objects[to];
        if let Some((npc, mind)) = self
            .cast
            .npc_mut(&object)
            .zip(object.kind(self.frame.level).mind())
        {
            if object.is_in_room() {
                npc.take_damage(self.frame, mind, amount);
            }
            return;
        }
        let player = &mut self.cast.player.body;
        if to != player.object || (amount > 0 && player.support.is_some()) {
            return;
        }
        player.health = player.health.saturating_sub(amount).clamp(0, FULL_HEALTH);
        if amount > 0 {
            self.frame.emit(Event::Hurt(to));
        }
        if player.health == 0 {
            self.begin_cry();
        }
    }

    /// Tries the rules whose trigger is `happening` or, with none, those that are tried on every frame.
    ///
    /// A rule that changes the stage, stops the world or ends the level is the last to hear of it.
    fn apply_rules(&mut self, happening: Option<Happening>) {
        let stage = self.director.stage;
        for (index, rule) in self.frame.level.rules.rules.iter().enumerate() {
            if self.is_stopped() || self.director.stage != stage {
                return;
            }
            let applies = matches!(rule.trigger, None | Some(Trigger::Frame))
                == happening.is_none()
                && (rule.stages.is_empty() || rule.stages.contains(&stage))
                && !(rule.once && self.director.fired.contains(index));
            if applies && let Some(it) = self.fires(index, rule, happening) {
                self.director.fired.set(index, true);
                rule.effects
                    .iter()
                    .for_each(|effect| self.apply(effect, it));
            }
        }
    }

    /// If the rule fires, the object that it is about, if any.
    fn fires(
        &mut self,
        index: usize,
        rule: &Rule,
        happening: Option<Happening>,
    ) -> Option<Option<ObjectId>> {
        let subject = match rule.trigger.as_ref().zip(happening) {
            Some((trigger, happening)) => subject_of(trigger, happening)?,
            None => None,
        };
        let mut found = None;
        let judge = Judge {
            space: self.frame.space(),
            world: self.frame.world,
            cast: self.cast,
            director: self.director,
        };
        let holds = rule
            .conditions
            .iter()
            .all(|condition| judge.holds(condition, &mut found));
        let held = rule.trigger.is_none() && self.director.holding.contains(index);
        self.director.holding.set(index, holds);
        (holds && !held).then_some(subject.or(found))
    }

    #[doc(alias = "0x8007fd0c", alias = "0x8007f920")]
    fn begin_cry(&mut self) {
        if self.is_stopped() {
            return;
        }
        let (level, player) = (self.frame.level, &mut self.cast.player.body);
        let was_last_try = self.director.tries == 1;
        self.director.tries = self.director.tries.saturating_sub(1);
        self.director.cry = Some(Cry {
            left: if level.settings.crying {
                CRY_TIME
            } else {
                Ticks::ZERO
            },
            was_last_try,
        });
        self.director.pause = Ticks::ZERO;
        self.frame.emit(Event::Cried);
        player.drop_thing(self.frame);
        if level.settings.crying {
            let floats = player.state == State::Float;
            (player.speed, player.wanted) = (0, player.heading);
            player.stand(level);
            player.update(self.frame, Intent::default());
            player
                .animator
                .ask(player.rig(level), Clip::CRY, CRY_CLIP_SPEED);
            player.update(self.frame, Intent::default());
            player.state = if floats { State::Float } else { player.state };
        }
    }

    /// While the player cries nothing else moves. True until the frame in which play goes on.
    pub fn is_crying(&mut self) -> bool {
        let Some(cry) = &mut self.director.cry else {
            return false;
        };
        if cry.left > Ticks::ZERO {
            let done = self
                .cast
                .player
                .body
                .animate(self.frame.level, self.frame.dt)
                .has(Cues::BASE_DONE);
            cry.left
                .run_down(if done { cry.left } else { self.frame.dt });
            return true;
        }
        let was_last_try = cry.was_last_try;
        self.director.cry = None;
        let player = &mut self.cast.player.body;
        player.health = FULL_HEALTH;
        if was_last_try {
            self.end(Outcome::Lost, Some(LevelNumber::HUB));
            return true;
        }
        let (character, place) = (
            player.character,
            self.director.checkpoint.unwrap_or(player.place()),
        );
        self.restart_player(character, place);
        self.frame.world.queue.forget_damage();
        self.frame.post(Happening::Retry);
        false
    }

    fn restart_player(&mut self, character: crate::level::CharacterId, place: Place) {
        self.cast.restart_player(self.frame, character, place);
        self.camera
            .set_up_for_room(self.frame.space(), &self.cast.player.body);
        self.frame.emit(Event::Cut);
    }

    /// Ends the level, unless it has already ended.
    fn end(&mut self, outcome: Outcome, to: Option<LevelNumber>) {
        if self.director.exit.is_some() {
            return;
        }
        let (level, progress) = (self.frame.level, &mut self.frame.world.progress);
        progress.previous = Some(level.number);
        if outcome != Outcome::Left {
            progress.played.insert(level.number);
        }
        let earned = (outcome == Outcome::Won).then(|| progress.record_win(level));
        let exit = Exit {
            outcome,
            to: to.map(|to| earned.unwrap_or(to)),
        };
        self.director.exit = Some(exit);
        self.frame.emit(Event::Exited(exit));
    }
}

/// If the trigger answers to the happening, the object concerned, if any.
fn subject_of(trigger: &Trigger, happening: Happening) -> Option<Option<ObjectId>> {
    match (trigger, happening) {
        (Trigger::Begin, Happening::Began)
        | (Trigger::TimeUp, Happening::TimeUp)
        | (Trigger::Retry, Happening::Retry) => Some(None),
        (Trigger::Enter(room), Happening::Entered(entered)) if *room == entered => Some(None),
        (Trigger::Use(group), Happening::Used(id))
        | (Trigger::Collect(group), Happening::Collected(id))
        | (Trigger::PickUp(group), Happening::PickedUp(id))
        | (Trigger::Hit(group), Happening::Hit(id))
        | (Trigger::Defeat(group), Happening::Defeated(id))
        | (Trigger::Arrive(group), Happening::Arrived(id)) => {
            group.contains(&id).then_some(Some(id))
        }
        _ => None,
    }
}
