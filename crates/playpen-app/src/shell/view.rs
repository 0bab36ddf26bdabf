//! What the shell shows.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};
use playpen_content::Run;
use playpen_render::space::{self, UP};
use playpen_render::{Camera, Canvas, Rect, View, icon};
use playpen_sim::{Object, Outcome};

use super::menu::Page;
use super::{Mode, Shell, pages};
use crate::ui::colours::{BLUE, INK};
use crate::ui::{self, Hud, RichText};

/// Seconds in which the picture opens from a dot, or closes to one.
pub(super) const IRIS: f32 = 0.5;
/// Seconds for which a notice stays.
pub(super) const NOTICE: f32 = 3.0;
/// Seconds for which the controls are shown to a player who has won nothing yet.
const FIRST_HINTS: f32 = 25.0;

const HOW_TO_PLAY: &str =
    "{move} Move    {jump} Jump    {grab} Pick up    {use} Use    {camera} Camera    {pause} Menu";

pub(super) fn of(shell: &Shell) -> View {
    let run = shell.run();
    let mut view = View::new(run.level(), shell.playing.scene(), shell.size);
    view.look = shell.kept.settings.picture;
    let View { scene, canvas, .. } = &mut view;
    if shell.mode == Mode::Title {
        scene.camera = portrait(run, shell.time).unwrap_or(scene.camera);
    } else {
        if shell.overlay {
            scene.show_collision(run.level(), run.game());
        }
        over_play(shell, canvas, &scene.camera);
    }
    iris(shell, canvas);
    page(shell, canvas);
    notice(shell, canvas);
    view
}

/// Draws why the sources cannot be read, or else the latest notice as it fades.
fn notice(shell: &Shell, canvas: &mut Canvas) {
    let (text, opacity) = match &shell.source_error {
        Some(text) => (text, 1.0),
        None if shell.notice_left > 0.0 => (&shell.notice, shell.notice_left * 4.0),
        None => return,
    };
    canvas.opacity = opacity.min(1.0);
    let top = if shell.menus.is_empty() { 108.0 } else { 14.0 };
    let text = RichText::new(text, ui::ink(23.0), 820.0, shell.keys());
    ui::label(canvas, &text, Vec2::new(canvas.size().x / 2.0, top), 0.0);
}

fn over_play(shell: &Shell, canvas: &mut Canvas, camera: &Camera) {
    if !shell.is_in_play() {
        return;
    }
    let playing = &shell.playing;
    let run = shell.run();
    let keys = shell.keys();
    if playing.rewinding {
        canvas.surround(canvas.whole().grown(-40.0), 240.0, 120.0, BLUE.faded(0.55));
    }
    Hud {
        run,
        presentation: &playing.presentation,
        save: &shell.kept.save,
        keys,
    }
    .draw(canvas, camera);
    if shell.overlay {
        ui::fields(canvas, run.level(), run.game(), playing.session.frames());
    }
    let state = if playing.frozen {
        Some("Frozen    {advance} Step    {rewind} Back    {freeze} Go".to_owned())
    } else if playing.rewinding {
        Some(format!("{0}{0} Rewinding", icon::BACK))
    } else {
        playing
            .is_replaying()
            .then(|| format!("{} Replay", icon::NEXT))
    };
    if let Some(state) = state {
        let top = Vec2::new(canvas.size().x / 2.0, 100.0);
        let text = RichText::new(&state, ui::ink(21.0), 600.0, keys);
        ui::label(canvas, &text, top, 0.0);
    } else if run.game().progress().played.count() == 0 && ui::is_at_home(run) {
        let hints = RichText::new(HOW_TO_PLAY, ui::ink(17.0), f32::INFINITY, keys);
        canvas.opacity = (FIRST_HINTS - shell.since_arrival).clamp(0.0, 1.0);
        let top = Vec2::new(hints.size().x / 2.0 + 46.0, 24.0);
        ui::label(canvas, &hints, top, 0.0);
        canvas.opacity = 1.0;
    }
}

fn iris(shell: &Shell, canvas: &mut Canvas) {
    let open = match shell.run().game().exit() {
        Some(exit) if exit.outcome == Outcome::Left && !shell.run().is_over() => {
            1.0 - shell.since_exit / IRIS
        }
        _ => shell.since_arrival / IRIS,
    };
    if open < 1.0 {
        let width = canvas.size().length() * open.max(0.0).powi(2);
        let hole = Rect::about(canvas.size() / 2.0, width, width);
        canvas.surround(hole, width, 0.0, INK);
    }
}

fn page(shell: &Shell, canvas: &mut Canvas) {
    let Some(menu) = shell.menus.last() else {
        return;
    };
    let card = pages::contents(shell, menu).card;
    canvas.opacity = (shell.menus[0].age * 7.0).min(1.0);
    if menu.page != Page::Title {
        canvas.fill(canvas.whole().grown(2.0), 0.0, INK.faded(0.35));
    }
    let layout = card.layout(canvas.size(), menu.first, shell.keys());
    card.draw(canvas, &layout, menu.chosen, shell.time);
    let hint = match menu.page {
        Page::Goal | Page::Pause => HOW_TO_PLAY,
        Page::Controls(_) if menu.listening.is_some() => "{pause} Leave it as it is",
        Page::Controls(_) => "{ok} Change",
        _ => "{ok} Choose",
    };
    let bottom = Vec2::new(canvas.size().x / 2.0, canvas.size().y - 18.0);
    let hint = RichText::new(hint, ui::ink(19.0), 900.0, shell.keys());
    ui::label(canvas, &hint, bottom, 1.0);
    canvas.opacity = 1.0;
}

/// A camera that sways in front of the player and has him to its right, if there is room for one.
fn portrait(run: &Run, time: f32) -> Option<Camera> {
    const DISTANCE: f32 = 3600.0;
    const SWAY: f32 = 0.14;
    let level = run.level();
    let player = run.game().player();
    let middle = space::point(player.position().with_y(player.floor())) + UP * 900.0;
    let eye = |angle: f32| {
        let turn = Quat::from_rotation_y(space::radians(player.heading().get()) + angle);
        middle + turn * Vec3::new(0.0, -350.0, DISTANCE)
    };
    let is_free = |at: Vec3| {
        let at = space::unit_at(at);
        let is_prop = |object: &&Object| object.is_visible() && object.character().is_none();
        let holds = |prop: &Object| {
            let local = prop.angles().to_local() * (at - prop.position());
            prop.boxes(level)
                .iter()
                .any(|bounds| bounds.contains(local))
        };
        level.grid.is_open(at) && !run.game().objects().iter().filter(is_prop).any(holds)
    };
    let is_clear =
        |angle: f32| (1..=11).all(|tenth| is_free(middle.lerp(eye(angle), tenth as f32 / 10.0)));
    let angles = [-1, 0, -2, 1, -3, 2, -4, 3].map(|step| step as f32 * TAU / 20.0);
    let angle = angles
        .into_iter()
        .find(|angle| is_clear(angle - SWAY) && is_clear(angle + SWAY))?;
    let mut camera = Camera::looking(eye(angle + (time * 0.3).sin() * SWAY), middle);
    camera.rotation = Quat::from_rotation_y(-0.22) * camera.rotation;
    Some(camera)
}
