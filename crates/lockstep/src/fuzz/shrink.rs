//! Making a diverging pad as short and plain as it can be.

use std::collections::HashSet;

use psx_pad::{Buttons, Frame, Script, Stick};

/// The most pads that are tried. Each is a run of the original.
const MAX_TRIES: usize = 2000;

/// Gives the number of a pad's frames up to its divergence, if it has one.
pub(super) type Test<'a> = dyn FnMut(&Script) -> Option<usize> + 'a;

struct Shrinker<'a, 't> {
    best: Vec<Frame>,
    test: &'a mut Test<'t>,
    tried: HashSet<Script>,
}

/// Shrinks `pad`, which diverges on its last frame, until no frame and no button can be left out.
/// `buttons` may be tried in the place of its own.
pub(super) fn shrink(pad: &Script, buttons: &[Buttons], test: &mut Test<'_>) -> Script {
    let mut shrinker = Shrinker {
        best: pad.frames().collect(),
        test,
        tried: HashSet::new(),
    };
    loop {
        let before = shrinker.best.clone();
        shrinker.keep_only_the_end();
        shrinker.drop_frames();
        shrinker.simplify_frames();
        shrinker.hold_one_button(buttons);
        if shrinker.best == before {
            return before.into_iter().collect();
        }
    }
}

impl Shrinker<'_, '_> {
    /// Takes `frames` as the best if they diverge.
    fn attempt(&mut self, mut frames: Vec<Frame>) -> bool {
        let pad: Script = frames.iter().copied().collect();
        if frames.is_empty() || self.tried.len() >= MAX_TRIES || !self.tried.insert(pad.clone()) {
            return false;
        }
        let Some(length) = (self.test)(&pad) else {
            return false;
        };
        frames.truncate(length);
        self.best = frames;
        true
    }

    /// Most faults need only the last few frames, and short pads are the cheapest to try.
    fn keep_only_the_end(&mut self) {
        let mut kept = 1;
        while kept < self.best.len() && !self.attempt(self.best[self.best.len() - kept..].to_vec())
        {
            kept *= 2;
        }
    }

    fn drop_frames(&mut self) {
        let mut size = self.best.len() / 2;
        while size > 0 {
            let mut start = 0;
            while start + size <= self.best.len() {
                if !self.attempt([&self.best[..start], &self.best[start + size..]].concat()) {
                    start += size;
                }
            }
            size /= 2;
        }
    }

    /// Another direction often shows the same fault sooner, and no leaving out would find it.
    fn hold_one_button(&mut self, buttons: &[Buttons]) {
        for &button in buttons {
            self.attempt(vec![button.into(); self.best.len().saturating_sub(1)]);
        }
    }

    /// Tries each simplification on the whole pad, and then on each of its lines.
    fn simplify_frames(&mut self) {
        for simplify in simplifications() {
            self.attempt(self.best.iter().map(|frame| simplify(*frame)).collect());
            let mut start = 0;
            while let Some(&frame) = self.best.get(start) {
                let end = start
                    + self.best[start..]
                        .iter()
                        .take_while(|other| **other == frame)
                        .count();
                if simplify(frame) != frame {
                    let mut frames = self.best.clone();
                    frames[start..end].fill(simplify(frame));
                    self.attempt(frames);
                }
                start = end;
            }
        }
    }
}

fn simplifications() -> Vec<Box<dyn Fn(Frame) -> Frame>> {
    let mut all: Vec<Box<dyn Fn(Frame) -> Frame>> = vec![
        Box::new(|frame| frame.pad.into()),
        Box::new(|mut frame| {
            frame.pad.stick = Stick::CENTRE;
            frame.pad.right_stick = Stick::CENTRE;
            frame
        }),
    ];
    for (_, button) in Buttons::NAMED {
        all.push(Box::new(move |mut frame| {
            frame.pad.buttons = frame.pad.buttons.without(button);
            frame
        }));
    }
    all
}
