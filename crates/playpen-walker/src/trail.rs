//! What playing a pad script comes to.

use playpen_sim::{Event, Game, Level, Outcome, Ticks};
use psx_math::Vec3;
use psx_pad::Script;

use crate::goals::reading;

/// The course of one run of one level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trail {
    /// The game at the end of the script, or of the level if that comes first.
    pub game: Game,
    /// The frames played.
    pub frames: usize,
    /// The least share, in percent, that was left of a clock that must not run out.
    pub clock_to_spare: Option<u8>,
    /// The player's health at its lowest.
    pub least_health: i16,
    /// How many tries were lost.
    pub tries_lost: u32,
    /// Where the player was at the start and after each frame, and how he got there.
    pub(crate) path: Vec<(Vec3, Stride)>,
    /// Where something was done.
    pub(crate) actions: Vec<(Vec3, Event)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stride {
    Ground,
    Air,
    /// He was moved by the rules.
    Cut,
}

impl Trail {
    /// Plays `pad` from `start`.
    pub fn of(level: &Level, start: &Game, pad: &Script) -> Self {
        let mut trail = Self {
            game: start.clone(),
            frames: 0,
            clock_to_spare: None,
            least_health: start.player().health(),
            tries_lost: 0,
            path: vec![(start.player().position(), Stride::Cut)],
            actions: Vec::new(),
        };
        let mut full_clock = start.clock().unwrap_or(Ticks::SECOND);
        for frame in pad.frames() {
            if trail.game.exit().is_some() {
                break;
            }
            let clock = trail.game.clock();
            let time = trail.game.time();
            if let Some(left) = clock
                && reading::is_deadline(level, &trail.game)
            {
                let share = (i64::from(left.0) * 100 / i64::from(full_clock.0)).min(100) as u8;
                trail.clock_to_spare = Some(share.min(trail.clock_to_spare.unwrap_or(share)));
            }
            trail.game.step(level, frame.pad, frame.dt.into());
            let passed = trail.game.time().0 - time.0;
            if let Some(left) = trail.game.clock()
                && clock.is_none_or(|before| left.0 != before.0 - passed && left != before)
            {
                full_clock = left;
            }
            trail.record();
        }
        trail
    }

    /// Whether the level was won.
    pub fn is_won(&self) -> bool {
        self.game
            .exit()
            .is_some_and(|exit| exit.outcome == Outcome::Won)
    }

    fn record(&mut self) {
        let events = self.game.events();
        let player = self.game.player();
        let moved = self
            .path
            .last()
            .map_or(0, |(last, _)| (*last - player.position()).largest());
        let stride = if events.contains(&Event::Cut) && moved > 1024 {
            Stride::Cut
        } else if player.is_airborne() {
            Stride::Air
        } else {
            Stride::Ground
        };
        self.frames += 1;
        self.path.push((player.position(), stride));
        self.least_health = self.least_health.min(player.health());
        self.tries_lost += u32::from(events.contains(&Event::Cried));
        for event in events {
            use Event::{Collected, Cried, PickedUp, PutDown, Thrown, Used};
            if let Collected(_) | Used(_) | PickedUp(_) | PutDown(_) | Thrown(_) | Cried = event {
                self.actions.push((player.position(), *event));
            }
        }
    }
}
