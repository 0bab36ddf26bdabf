//! The end of a frame, at which what has happened in it is dealt with.

use super::{Cast, Director};
use crate::body::{FULL_HEALTH, State};
use crate::camera::Camera;
use crate::level::{CharacterId, LevelNumber, ObjectId, Place, Surface};
use crate::time::Ticks;
use crate::world::{Event, Exit, Frame, Happening, Outcome};

/// The time between water's blows.
const WATER_PERIOD: Ticks = Ticks(36 * Ticks::BLANK.0);
/// What water deals to a player who stands, and to one who moves.
const WATER_DAMAGE: [u8; 2] = [5, 3];
/// How many happenings beyond those that were waiting are dealt with at once. The rest wait their turn,
/// so that rules which begin each other's stages cannot hang a frame.
const MAX_KNOCK_ON: usize = 128;

/// The director at work, with all that it can act on.
pub(crate) struct Scene<'a> {
    pub director: &'a mut Director,
    pub frame: Frame<'a>,
    pub cast: &'a mut Cast,
    pub camera: &'a mut Camera,
}

impl Scene<'_> {
    /// Deals with the frame's happenings in order, and then tries the rules that wait for none.
    #[doc(alias = "0x80077070")]
    pub fn drain_queue(&mut self) {
        self.notice_room();
        self.notice_water();
        if self.director.clock > Ticks::ZERO && self.director.clock.run_down(self.frame.dt) {
            self.frame.post(Happening::TimeUp);
        }
        self.deal_with_happenings();
        self.apply_rules(Happening::FrameEnded);
        self.deal_with_happenings();
    }

    fn deal_with_happenings(&mut self) {
        let level = self.frame.level;
        for _ in 0..self.frame.world.queue.len() + MAX_KNOCK_ON {
            if self.director.is_stopped() {
                return;
            }
            let Some(happening) = self.frame.world.queue.pop() else {
                return;
            };
            match happening {
                Happening::Damage(to, amount) => self.apply_damage(to, amount),
                Happening::Heal(amount) => {
                    self.apply_damage(level.player_object(), -i16::from(amount))
                }
                _ => self.apply_rules(happening),
            }
            if let Happening::Used(id) = happening
                && let Some(to) = level.placements[id].entrance
            {
                self.end(Outcome::Left, Some(to));
            }
        }
    }

    fn notice_room(&mut self) {
        let player = &self.cast.player.body;
        if let Some(room) = self.frame.world.objects[player.object].room
            && self.director.room != Some(room)
        {
            self.director.room = Some(room);
            self.frame.emit(Event::Entered(room));
            self.frame.post(Happening::Entered(room));
            if let Some(kind) = self.frame.level.rooms[room].camera {
                self.camera.select(&mut self.frame, player, kind);
            }
        }
    }

    #[doc(alias = "0x80077a54")]
    fn notice_water(&mut self) {
        let player = &self.cast.player.body;
        let is_wading = self.director.water_hurts
            && player.surface.has(Surface::WATER)
            && !(player.is_airborne() || player.state == State::Float || player.support.is_some());
        let gait = usize::from(player.speed != 0);
        let timer = &mut self.director.water_timers[gait];
        if is_wading && timer.run_down(self.frame.dt) {
            *timer = WATER_PERIOD;
            self.frame.post_damage(player.object, WATER_DAMAGE[gait]);
        }
    }

    /// Nothing hurts a player who stands on an object. His health is looked at only here.
    #[doc(alias = "0x80077864")]
    pub(super) fn apply_damage(&mut self, to: ObjectId, amount: i16) {
        let object = self.frame.world.objects[to];
        if object.is_in_room()
            && let Some(npc) = self.cast.npc_mut(&object)
            && let Some(mind) = self.frame.template(to).mind()
        {
            npc.take_damage(&mut self.frame, mind, amount);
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

    pub(super) fn restart_player(&mut self, character: CharacterId, place: Place) {
        self.cast.restart_player(&mut self.frame, character, place);
        self.camera
            .set_up_for_room(self.frame.space(), &self.cast.player.body);
        self.frame.emit(Event::Cut);
    }

    /// Ends the level, unless it has already ended. A win may earn another level than `to`.
    pub(super) fn end(&mut self, outcome: Outcome, mut to: Option<LevelNumber>) {
        if self.director.exit.is_some() {
            return;
        }
        let level = self.frame.level;
        let progress = &mut self.frame.world.progress;
        progress.previous = Some(level.number);
        if outcome != Outcome::Left {
            progress.played.insert(level.number);
        }
        if outcome == Outcome::Won {
            let earned = progress.record_win(level);
            to = to.and(Some(earned));
        }
        let exit = Exit { outcome, to };
        self.director.exit = Some(exit);
        self.frame.emit(Event::Exited(exit));
    }
}
