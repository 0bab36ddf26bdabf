//! From a direction in the world to the stick, which the game turns by the camera.

use playpen_sim::{Game, Turning};
use psx_math::{Heading, ONE, Turn, Vec3, atan2};
use psx_pad::{Buttons, Pad, Stick};

use crate::geometry::along;

/// An axis this near its centre is at rest.
const DEAD_ZONE: i32 = 24;
/// The steps from the dead zone to a full push.
const LIVE: i32 = 127 - DEAD_ZONE;

fn pad(right: i32, ahead: i32) -> Pad {
    let byte = |live: i32| live + DEAD_ZONE * live.signum();
    Pad {
        stick: Stick::from_offset(byte(right), -byte(ahead)),
        ..Pad::IDLE
    }
}

fn seen(game: &Game, heading: Heading) -> Heading {
    heading + Turn(-game.camera().stick_heading().get())
}

/// A push toward `heading`, of `strength` in 4096. A full one goes to the edge of the stick's square,
/// since anything less is not a run.
pub fn push(game: &Game, heading: Heading, strength: i32) -> Pad {
    let Vec3 { x, z, .. } = along(seen(game, heading), ONE);
    let full = if strength >= ONE {
        x.abs().max(z.abs())
    } else {
        ONE
    };
    let scaled = |c: i32| (c * LIVE * strength.min(ONE) / full + ONE / 2 * c.signum()) / ONE;
    pad(scaled(x), scaled(z))
}

/// A push so light that the body turns and does not step. The walk button lets it be harder, and so finer.
pub fn nudge(game: &Game, heading: Heading, walk_speed: i32) -> Pad {
    let wanted = seen(game, heading);
    let most = (LIVE / walk_speed.max(1) - 1).max(3);
    let tries = (2..=most).map(|size| along(wanted, 2 * size).map(|c| (c + c.signum()) / 2));
    let miss = |push: &Vec3| wanted.turn_to(Heading::of(*push)).size();
    let Vec3 { x, z, .. } = tries.rev().min_by_key(miss).unwrap_or(Vec3::ahead(2));
    with(pad(x, z), Buttons::SQUARE)
}

/// The direction and the strength of a push, as [`push`] takes them, unless the stick is at rest.
pub fn read(game: &Game, pad: Pad) -> Option<(Heading, i32)> {
    let (x, y) = pad.stick.offset();
    let axis = |offset: i32, low: Buttons, high: Buttons| {
        let digital = i32::from(pad.buttons.contains(high)) - i32::from(pad.buttons.contains(low));
        let analog = offset.signum() * (offset.abs() - DEAD_ZONE).clamp(0, LIVE);
        if digital == 0 { analog } else { digital * LIVE }
    };
    let x = axis(x, Buttons::LEFT, Buttons::RIGHT);
    let z = -axis(y, Buttons::UP, Buttons::DOWN);
    let push = Vec3::new(x, 0, z).map(|c| c * ONE / LIVE);
    let strength = push.length().min(ONE);
    (strength > 0).then(|| (game.camera().stick_heading() + Turn(atan2(x, z)), strength))
}

pub fn with(pad: Pad, buttons: Buttons) -> Pad {
    Pad {
        buttons: pad.buttons | buttons,
        ..pad
    }
}
