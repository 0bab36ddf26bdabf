//! The GPU: two pictures side by side in video memory, and two lists of commands to draw them.
//!
//! While one picture is shown the GPU draws the other, and the processor fills the list for the next.

use super::dma::Channel;
use super::{Port, port};

pub const WIDTH: i32 = 320;
pub const HEIGHT: i32 = 240;
/// How many depths commands are sorted into.
pub const DEPTHS: usize = 4096;
/// The words of commands in one list. What does not fit is left out of the picture.
const COMMAND_WORDS: usize = 28 << 10;

const DRAW: Port<u32> = port(0x810);
/// Takes control commands, and reads as the status.
const CONTROL: Port<u32> = port(0x814);
const READY_FOR_COMMAND: u32 = 1 << 26;

/// Commands linked far to near. Of two at one depth, the first added is drawn last.
#[repr(C)]
pub struct List {
    depths: [u32; DEPTHS],
    words: [u32; COMMAND_WORDS],
    used: usize,
}

struct Screens {
    lists: [List; 2],
    /// Which list is being filled, and which picture it is for.
    filling: usize,
}

static mut SCREENS: Screens = Screens {
    lists: [const {
        List {
            depths: [0; DEPTHS],
            words: [0; COMMAND_WORDS],
            used: 0,
        }
    }; 2],
    filling: 0,
};

fn with_screens(act: impl FnOnce(&mut Screens)) {
    let screens = &raw mut SCREENS;
    // SAFETY: there is one thread, no `act` comes back here, and the GPU only reads the other list.
    act(unsafe { &mut *screens });
}

pub fn start() {
    // Reset, take lists by DMA, 320 by 240 at 60 Hz, and where that lies on the screen.
    for command in [0, 0x0400_0002, 0x0800_0001, 0x06c6_0260, 0x0704_0010] {
        CONTROL.set(command);
    }
    upload(&[0x0200_0000, 0, (HEIGHT << 16 | (2 * WIDTH)) as u32]);
    CONTROL.set(0x0300_0000);
}

/// Sends commands straight to the GPU, and waits until it has taken them.
pub fn upload(words: &[u32]) {
    finish();
    for block in words.chunks(0x8000) {
        // SAFETY: it reads just this block, and is waited for.
        unsafe { Channel::Gpu.start(block.as_ptr(), (block.len() as u32) << 16 | 1, 0x0100_0201) };
        Channel::Gpu.wait();
    }
    finish();
    DRAW.set(0x0100_0000);
}

/// Starts the next picture in one colour, and has `fill` add to it.
pub fn compose(backdrop: u32, fill: impl FnOnce(&mut List)) {
    with_screens(|screens| {
        let list = &mut screens.lists[screens.filling];
        let left = (screens.filling as i32 * WIDTH) as u32;
        // SAFETY: it writes just the depths, and is waited for.
        unsafe {
            Channel::ClearList.start(&raw mut list.depths[DEPTHS - 1], DEPTHS as u32, 0x1100_0002)
        };
        Channel::ClearList.wait();
        list.used = 0;
        let corner = (HEIGHT as u32 - 1) << 10 | (left + WIDTH as u32 - 1);
        // Dithering, the area and its offset, then the backdrop.
        let area = [
            0xe100_0600,
            0xe300_0000 | left,
            0xe400_0000 | corner,
            0xe500_0000 | left,
        ];
        list.add(DEPTHS - 1, &area);
        list.add(
            DEPTHS - 1,
            &[0x0200_0000 | backdrop, left, (HEIGHT << 16 | WIDTH) as u32],
        );
        fill(list);
    });
}

/// At a vertical blank: shows the picture last drawn, and sets the GPU drawing the one just composed.
pub fn show_next() {
    with_screens(|screens| {
        let list = &mut screens.lists[screens.filling];
        if core::mem::take(&mut list.used) > 0 {
            finish();
            screens.filling ^= 1;
            CONTROL.set(0x0500_0000 | (screens.filling as i32 * WIDTH) as u32);
            // SAFETY: it only reads the list, which is not touched until the next has been shown.
            unsafe { Channel::Gpu.start(&raw const list.depths[DEPTHS - 1], 0, 0x0100_0401) };
        }
    });
}

impl List {
    pub fn add(&mut self, depth: usize, command: &[u32]) {
        if let Some(words) = self.reserve(depth, command.len()) {
            words.copy_from_slice(command);
        }
    }

    /// Adds a triangle's command or, with the words of a fourth corner, a quadrilateral's.
    #[inline(always)]
    pub fn add_polygon<const T: usize, const F: usize>(
        &mut self,
        depth: usize,
        triangle: [u32; T],
        fourth: Option<[u32; F]>,
    ) {
        let words = self.reserve(depth, if fourth.is_some() { T + F } else { T });
        if let Some((first, rest)) = words.and_then(<[u32]>::split_first_chunk_mut) {
            *first = triangle;
            if let Some((last, fourth)) = rest.first_chunk_mut().zip(fourth) {
                *last = fourth;
            }
        }
    }

    /// Links in a command of `len` words, for the caller to write.
    #[inline(always)]
    fn reserve(&mut self, depth: usize, len: usize) -> Option<&mut [u32]> {
        let (link, command) = self
            .words
            .get_mut(self.used..self.used + 1 + len)?
            .split_first_mut()?;
        let head = &mut self.depths[depth.min(DEPTHS - 1)];
        *link = (len as u32) << 24 | *head;
        *head = core::ptr::from_mut(link).expose_provenance() as u32 & 0x00ff_ffff;
        self.used += 1 + len;
        Some(command)
    }
}

fn finish() {
    Channel::Gpu.wait();
    while CONTROL.get() & READY_FOR_COMMAND == 0 {}
}
