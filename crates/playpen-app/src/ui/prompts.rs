//! What the player is told of the things about him: entrances' names, and what a button would do.

use glam::Vec2;
use playpen_content::LevelEntry;
use playpen_render::space::point;
use playpen_render::{Camera, Canvas, icon};
use playpen_sim::level::{Behaviour, Flight, LevelNumber, ObjectId, Template};

use super::{Hud, RichText, ink, label, stopwatch};

/// An entrance's name fades in between these distances from the player.
const TAG_FAR: f32 = 7000.0;
const TAG_NEAR: f32 = 6000.0;

impl Hud<'_> {
    /// Hangs each near entrance's name over it.
    pub(super) fn entrances(&self, canvas: &mut Canvas, camera: &Camera) {
        let level = self.run.level();
        let game = self.run.game();
        let room = canvas.size();
        let player = game.object(level.player_object());
        let in_reach = game.reach(level).usable;
        let mut tags = Vec::new();
        for id in (0..level.placements.len()).map(ObjectId::new) {
            let object = game.object(id);
            let distance = point(object.position()).distance(point(player.position()));
            let shown = object.is_visible() && object.room() == player.room() && distance < TAG_FAR;
            if !shown || in_reach == Some(id) {
                continue;
            }
            let Some(name) = self.entrance(id) else {
                continue;
            };
            let outline = object.kind(level).shape.outline();
            let middle = playpen_render::space::rotation(&object.angles().to_world())
                * point(outline.middle());
            let top = outline.lo.y.max(outline.hi.y - 1500) - 150;
            let over = point(object.position()) + middle.with_y(top as f32);
            // The name of what lies between the eye and the player would cover him.
            let beyond =
                camera.to_local(over).z > camera.to_local(point(player.position())).z - 500.0;
            let seen = camera
                .project(over, room.x / room.y)
                .filter(|at| beyond && at.x.abs() < 1.0);
            tags.extend(seen.map(|at| (distance, (at + 1.0) / 2.0 * room, name)));
        }
        tags.sort_by(|(near, ..), (far, ..)| far.total_cmp(near));
        let opacity = canvas.opacity;
        for (distance, at, name) in tags {
            let text = RichText::new(&name, ink(21.0), 420.0, self.keys);
            let margin = Vec2::new(text.size().x / 2.0 + 36.0, 150.0).min(room / 2.0);
            canvas.opacity = opacity * ((TAG_FAR - distance) / (TAG_FAR - TAG_NEAR)).min(1.0);
            label(canvas, &text, at.clamp(margin, room - margin), 1.0);
        }
        canvas.opacity = opacity;
    }

    /// The level that an object leads to.
    fn behind(&self, id: ObjectId) -> Option<&LevelEntry> {
        let number = self.run.level().placements.get(id.index())?.entrance?;
        let levels = self.run.library().levels();
        levels.iter().find(|entry| entry.number == number)
    }

    /// The title of the level behind an object, marked if it is locked or won.
    fn entrance(&self, id: ObjectId) -> Option<String> {
        let LevelEntry { title, number, .. } = self.behind(id)?;
        let game = self.run.game();
        Some(if game.object(id).is_locked() {
            format!("{} {title}", icon::LOCK)
        } else if game.progress().won.contains(*number) {
            format!("{} {title}", icon::STAR)
        } else {
            title.clone()
        })
    }

    /// What the buttons would do now.
    pub(super) fn prompt(&self) -> Option<String> {
        let level = self.run.level();
        let game = self.run.game();
        if game.is_crying() {
            return Some("Oh dear! Hold {rewind} to take that back".to_owned());
        }
        let reach = game.reach(level);
        let kind = |id| game.object(id).kind(level);
        let mut prompts = Vec::from_iter(reach.usable.map(|id| self.using(id)));
        if let Some(id) = reach.portable {
            prompts.push(format!("{{grab}} Pick up{}", called(kind(id))));
        }
        if reach.can_throw {
            prompts.push("{use} Throw".to_owned());
        }
        let carried = game.player().carried().and_then(|id| kind(id).thing);
        let can_put_down = level.settings.putting_down && game.player().is_steerable();
        if carried.is_some_and(|thing| thing.flight != Flight::Splats) && can_put_down {
            prompts.push("{grab} Put down".to_owned());
        }
        (!prompts.is_empty()).then(|| prompts.join("     "))
    }

    fn using(&self, id: ObjectId) -> String {
        let object = self.run.game().object(id);
        let kind = object.kind(self.run.level());
        if let Some((entry, name)) = self.behind(id).zip(self.entrance(id)) {
            return match self.save.best_times.get(&entry.name) {
                _ if object.is_locked() => format!("{name} is not open yet"),
                _ if entry.number == LevelNumber::HUB => format!("{{use}} Go to {name}"),
                Some(best) => format!("{{use}} Play {name}   (best {})", stopwatch(*best)),
                None => format!("{{use}} Play {name}"),
            };
        }
        if object.is_locked() {
            return format!("{} Locked", icon::LOCK);
        }
        match kind.behaviour {
            Behaviour::HingedDoor(_) | Behaviour::SlidingDoor(_) => {
                let verb = if object.is_open() { "Shut" } else { "Open" };
                format!("{{use}} {verb}")
            }
            Behaviour::Character(mind) => {
                let mut letters = self.run.level().characters[mind.character].name.chars();
                let first = letters.next().into_iter().flat_map(char::to_uppercase);
                let name: String = first.chain(letters).collect();
                format!("{{use}} Say hello to {name}")
            }
            _ => format!("{{use}} Use{}", called(kind)),
        }
    }
}

/// " the beach ball" for `beach-ball`, and nothing for a name that is not made of words.
fn called(kind: &Template) -> String {
    let name = kind.name.replace(['-', '_'], " ");
    let readable = !name.is_empty()
        && name
            .chars()
            .all(|letter| letter.is_alphabetic() || letter == ' ');
    if readable {
        format!(" the {name}")
    } else {
        String::new()
    }
}
