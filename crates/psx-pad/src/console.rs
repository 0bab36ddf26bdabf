//! Pad scripts that work a whole console: both pads, their Analog buttons and the lid.

use crate::Pad;

/// What is done with the disc while the lid is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DiscChange {
    /// The disc with this place in the set, from 0, is put in.
    To(usize),
    /// The tray is left empty.
    Remove,
}

/// All that a player's hands are doing to a console at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Controls {
    /// What is held in each port.
    pub pads: [Pad; 2],
    /// Whether each pad's Analog button is down.
    pub analog: [bool; 2],
    /// Whether the drive's lid is open.
    pub lid_is_open: bool,
    /// A change of disc, which is made only with the lid open.
    pub disc: Option<DiscChange>,
}

impl From<Pad> for Controls {
    fn from(pad: Pad) -> Self {
        Self {
            pads: [pad, Pad::IDLE],
            ..Self::default()
        }
    }
}

/// A pad script that may also say `analog`, `lid` and `disc=N`, and start a name with `p2.` for
/// the second pad.
///
/// ```
/// let script: psx_pad::ConsoleScript = "5 start+p2.start | 60 disc=2 | 1 analog".parse()?;
/// assert_eq!(script.frames().filter(|controls| controls.lid_is_open).count(), 60);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ConsoleScript {
    lines: Vec<(usize, Controls)>,
}

impl ConsoleScript {
    /// Appends `count` frames of the same controls.
    pub fn push(&mut self, count: usize, controls: impl Into<Controls>) {
        if count > 0 {
            self.lines.push((count, controls.into()));
        }
    }

    /// The number of frames.
    pub fn len(&self) -> usize {
        self.lines.iter().map(|(count, _)| count).sum()
    }

    /// Whether there are no frames.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The controls of each line.
    pub fn lines(&self) -> impl Iterator<Item = Controls> + '_ {
        self.lines.iter().map(|&(_, controls)| controls)
    }

    /// Every frame in order.
    pub fn frames(&self) -> impl Iterator<Item = Controls> + '_ {
        let lines = self.lines.iter();
        lines.flat_map(|&(count, controls)| std::iter::repeat_n(controls, count))
    }

    /// Whether anything is done with the pad in `port`, 0 or 1.
    pub fn uses_pad(&self, port: usize) -> bool {
        self.lines()
            .any(|line| line.pads[port] != Pad::IDLE || line.analog[port])
    }

    /// Whether something is done in `port` that a digital pad cannot do.
    pub fn needs_dualshock(&self, port: usize) -> bool {
        self.lines()
            .any(|line| line.pads[port].needs_sticks() || line.analog[port])
    }
}
