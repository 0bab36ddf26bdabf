//! Random pads that play something like a person.

use fastrand::Rng;
use psx_pad::{Buttons, Frame, Script, Stick};

use crate::profile::Fuzz;

/// The pad numbered `index` under `seed`. The same numbers always give the same pad.
///
/// Directions are held for long stretches and the other buttons are tapped during them: a new draw
/// every frame would leave the player trembling on the spot.
pub(super) fn random_pad(rules: &Fuzz, frames: usize, seed: u64, index: u32) -> Script {
    let mut random = Rng::with_seed(seed.rotate_left(32) ^ u64::from(index)).fork();
    let d_pad = Buttons::UP | Buttons::DOWN | Buttons::LEFT | Buttons::RIGHT;
    let (directions, others): (Vec<Buttons>, _) = rules
        .buttons
        .iter()
        .partition(|button| d_pad.contains(**button));
    // Drawn as u32, since a draw of usize depends on the host.
    let mut below = |bound: usize| random.u32(..bound.max(1) as u32) as usize;
    let mut script = Script::default();
    while script.len() < frames {
        let mut held = Frame::IDLE;
        if rules.sticks && below(3) == 0 {
            held.pad.stick = Stick {
                x: below(256) as u8,
                y: below(256) as u8,
            };
        } else {
            for _ in 0..[0, 1, 1, 1, 2, 2][below(6)] {
                held.pad.buttons |= directions
                    .get(below(directions.len()))
                    .copied()
                    .unwrap_or_default();
            }
        }
        for _ in 0..=below(4) {
            let mut frame = held;
            frame.dt = rules
                .dts
                .get(below(rules.dts.len()))
                .copied()
                .unwrap_or(frame.dt);
            if below(2) == 0 {
                let mut tap = frame;
                tap.pad.buttons |= others.get(below(others.len())).copied().unwrap_or_default();
                let longest = [1, 3, 20][below(3)];
                script.push(1 + below(longest), tap);
            }
            let longest = [4, 12, 30][below(3)];
            script.push(1 + below(longest), frame);
        }
    }
    script.truncate(frames);
    script
}
