//! The figures and messages over a game in play.

use glam::Vec2;
use playpen_content::Run;
use playpen_render::{Camera, Canvas, Rect, TextStyle, icon};
use playpen_sim::level::{Behaviour, LevelNumber, Placement, Prize};
use playpen_sim::{FULL_HEALTH, Ticks};

use super::colours::{INK, RED, SAND};
use super::{Keys, RichText, countdown, ink, label, panel};
use crate::Save;
use crate::presentation::Presentation;

const HEARTS: usize = 5;
const EDGE: f32 = 24.0;
const CHIP: f32 = 34.0;

pub(crate) struct Hud<'a> {
    pub run: &'a Run,
    pub presentation: &'a Presentation,
    pub save: &'a Save,
    pub keys: Keys<'a>,
}

/// The goal of the stage that play is in.
pub(crate) fn goal(run: &Run) -> Option<&String> {
    let level = run.level();
    let stage = level.rules.stages.get(run.game().stage().index())?;
    level.scenery.messages.get(stage.goal?.index())
}

/// Whether play is in a hub that is only there to be roamed.
pub(crate) fn is_at_home(run: &Run) -> bool {
    run.level().number == LevelNumber::HUB && !run.level().rules.has_goal()
}

/// The figures of a run, each with its icon, if it has such a thing.
pub(crate) struct Counters<'a>(pub &'a Run);

impl Counters<'_> {
    pub fn tally(&self) -> Option<String> {
        let level = self.0.level();
        let game = self.0.game();
        let stage = level.rules.stages.get(game.stage().index())?;
        let tally = stage.tally.as_ref()?;
        let count = game.count(level, &tally.count).min(tally.target);
        Some(format!("{} {count} / {}", icon::TICK, tally.target))
    }

    pub fn clock(&self) -> Option<String> {
        let left = self.0.game().clock()?;
        Some(format!("{} {}", icon::CLOCK, countdown(left)))
    }

    pub fn tries(&self) -> Option<String> {
        Some(format!("{} × {}", icon::FACE, self.0.game().tries()?))
    }

    /// The keepsakes of this level.
    pub fn keepsakes(&self) -> Option<String> {
        let level = self.0.level();
        let is_keepsake = |placement: &&Placement| {
            level.templates[placement.template].behaviour == Behaviour::Collectible(Prize::Keepsake)
        };
        let all = level.placements.iter().filter(is_keepsake).count();
        let progress = self.0.game().progress();
        let found = progress.keepsakes_in(level.number).count_ones();
        (all > 0).then(|| format!("{} {found} / {}", icon::GEM, all.min(32)))
    }

    /// The whole game's pieces or, if it has none, its levels won; and its keepsakes.
    pub fn campaign(&self) -> Vec<String> {
        let progress = self.0.game().progress();
        let numbers = self.0.library().levels().iter().map(|entry| entry.number);
        let numbers = numbers.filter(|number| *number != LevelNumber::HUB);
        let won = numbers
            .clone()
            .filter(|number| progress.won.contains(*number));
        let (held, all) = match self.0.level().settings.campaign.pieces {
            0 => (won.count(), numbers.count()),
            pieces => (progress.pieces.count_ones() as usize, pieces.into()),
        };
        let keepsakes = progress.keepsakes();
        let figures = [
            (all > 0).then(|| format!("{} {held} / {all}", icon::STAR)),
            (keepsakes > 0).then(|| format!("{} {keepsakes}", icon::GEM)),
        ];
        figures.into_iter().flatten().collect()
    }
}

impl Hud<'_> {
    pub fn draw(&self, canvas: &mut Canvas, camera: &Camera) {
        let level = self.run.level();
        let game = self.run.game();
        let counters = Counters(self.run);
        let room = canvas.size();
        let hurt = self.presentation.hurt(level.player_object());
        if hurt > 0.0 {
            let clear = canvas.whole().grown(-30.0);
            canvas.surround(clear, 260.0, 110.0, RED.faded(hurt * 0.6));
        }
        self.entrances(canvas, camera);

        let at_home = is_at_home(self.run);
        let mut y = EDGE;
        if (level.settings.damage && !at_home) || game.player().health() < FULL_HEALTH {
            self.hearts(canvas, hurt);
            y += 72.0;
        }
        if let Some(tries) = counters.tries() {
            self.chip(canvas, &tries, ink(26.0), Vec2::new(EDGE, y), 1.0);
        }
        if let Some(clock) = counters.clock() {
            let short = game
                .clock()
                .is_some_and(|left| left.0 <= 10 * Ticks::SECOND.0);
            let style = TextStyle::new(CHIP, if short { RED } else { INK }).bold();
            self.chip(canvas, &clock, style, Vec2::new(room.x / 2.0, EDGE), 0.0);
        }
        let mut figures = Vec::from_iter(counters.tally());
        if at_home {
            figures.extend(counters.campaign());
        } else {
            figures.extend(counters.keepsakes());
        }
        let pop = 1.0 + (0.3 - self.presentation.since_collected).max(0.0) * 0.8;
        let mut top = Vec2::new(room.x - EDGE, EDGE);
        for (index, figure) in figures.iter().enumerate() {
            let size = if index == 0 { CHIP } else { 26.0 };
            self.chip(canvas, figure, ink(size * pop).bold(), top, -1.0);
            top.y += size * 1.42 + 30.0;
        }

        let mut bottom = Vec2::new(room.x / 2.0, room.y - EDGE);
        if let Some((text, opacity)) = self.presentation.message() {
            let faded = std::mem::replace(&mut canvas.opacity, opacity);
            let text = RichText::new(text, ink(29.0), 800.0, self.keys);
            bottom.y -= (label(canvas, &text, bottom, 1.0).size.y + 18.0) * opacity;
            canvas.opacity = faded;
        }
        if let Some(prompt) = self.prompt() {
            let text = RichText::new(&prompt, ink(29.0).bold(), 860.0, self.keys);
            label(canvas, &text, bottom, 1.0);
        }
    }

    /// A figure on a panel, which lies to the right of `top`, under it or to its left as `side` is
    /// 1, 0 or −1.
    fn chip(&self, canvas: &mut Canvas, text: &str, style: TextStyle, top: Vec2, side: f32) {
        let text = RichText::new(text, style, f32::INFINITY, self.keys);
        let aside = Vec2::X * side * (text.size().x / 2.0 + 22.0);
        label(canvas, &text, top + aside, 0.0);
    }

    fn hearts(&self, canvas: &mut Canvas, hurt: f32) {
        const PITCH: f32 = 42.0;
        let rect = Rect::from_corner(Vec2::splat(EDGE), HEARTS as f32 * PITCH + 24.0, 58.0);
        panel(canvas, rect, 26.0);
        let health = f32::from(self.run.game().player().health()) / f32::from(FULL_HEALTH);
        for index in 0..HEARTS {
            let along = (index as f32 - (HEARTS - 1) as f32 / 2.0) * PITCH;
            let at = rect.centre
                + Vec2::new(along, (hurt * 20.0 + index as f32 * 2.0).sin() * hurt * 5.0);
            let heart = icon::HEART.to_string();
            let full = health * HEARTS as f32 - index as f32;
            canvas.write(&heart, at, TextStyle::new(36.0, SAND).rimmed(INK));
            if full > 0.0 {
                // The area that is red is in proportion to the health.
                canvas.write(&heart, at, TextStyle::new(36.0 * full.min(1.0).sqrt(), RED));
            }
        }
    }
}
