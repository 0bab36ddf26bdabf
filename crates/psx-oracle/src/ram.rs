//! Main RAM, the scratchpad and the kernel's ROM, with a byte of marks for each of their words.
//!
//! They share one allocation, so that recompiled code reaches all four from one host register.

use crate::isa::Instruction;
use crate::memory::Memory;

pub(crate) const RAM_SIZE: u32 = 2 << 20;
/// Main RAM repeats up to this physical address.
pub(crate) const RAM_MIRRORS_END: u32 = 8 << 20;
pub(crate) const SCRATCHPAD_ADDRESS: u32 = 0x1f80_0000;
pub(crate) const SCRATCHPAD_SIZE: u32 = 0x400;
pub(crate) const ROM_ADDRESS: u32 = 0x1fc0_0000;
pub(crate) const ROM_SIZE: u32 = 512 << 10;

pub(crate) const SCRATCHPAD_AT: u32 = RAM_SIZE;
const ROM_AT: u32 = SCRATCHPAD_AT + SCRATCHPAD_SIZE;
pub(crate) const MARKS_AT: u32 = ROM_AT + ROM_SIZE;
/// A spare word, by which a device's value reaches a recompiled load.
pub(crate) const LATCH_AT: u32 = MARKS_AT + MARKS_AT / 4;
const WORDS: usize = LATCH_AT as usize / 4 + 1;

/// What a word can be marked with. Marks belong to the host: they are in no snapshot.
pub(crate) mod mark {
    /// The recompiler has read it.
    pub const CODE: u8 = 1;
    pub const WATCH_WRITES: u8 = 2;
    pub const WATCH_READS: u8 = 4;
    /// A hook or a breakpoint is here, or once was.
    pub const STOP: u8 = 8;
}

/// A byte's place in [`Ram`]: the same for every mirror of its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place(pub u32);

impl Place {
    #[inline(always)]
    pub fn of(address: u32) -> Option<Self> {
        let physical = physical(address)?;
        if physical < RAM_MIRRORS_END {
            return Some(Self(physical % RAM_SIZE));
        }
        let within =
            |base: u32, size: u32| Some(physical.wrapping_sub(base)).filter(|&at| at < size);
        match within(SCRATCHPAD_ADDRESS, SCRATCHPAD_SIZE) {
            // The scratchpad is the data cache, so the uncached segment does not have it.
            Some(at) => (address < 0xa000_0000).then_some(Self(SCRATCHPAD_AT + at)),
            None => within(ROM_ADDRESS, ROM_SIZE).map(|at| Self(ROM_AT + at)),
        }
    }

    /// The word of main RAM that DMA reaches at `address`.
    pub fn of_dma(address: u32) -> Self {
        Self(address & (RAM_SIZE - 4))
    }

    /// The bytes from here to the end of this kind of memory.
    pub fn room(self) -> u32 {
        let end = [SCRATCHPAD_AT, ROM_AT]
            .into_iter()
            .find(|&end| self.0 < end);
        end.unwrap_or(MARKS_AT) - self.0
    }

    pub fn word(self) -> Self {
        Self(self.0 & !3)
    }

    pub fn is_main(self) -> bool {
        self.0 < RAM_SIZE
    }

    pub fn is_scratchpad(self) -> bool {
        (SCRATCHPAD_AT..ROM_AT).contains(&self.0)
    }

    pub fn is_rom(self) -> bool {
        self.0 >= ROM_AT
    }
}

/// The address on the bus, if `address` is in one of the three segments that mirror it.
#[inline(always)]
pub(crate) fn physical(address: u32) -> Option<u32> {
    const MIRRORING_SEGMENTS: u32 = 0b0011_0001;
    (MIRRORING_SEGMENTS >> (address >> 29) & 1 != 0).then_some(address & 0x1fff_ffff)
}

/// Who touched memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Agent {
    /// A load or a store.
    Cpu,
    /// A DMA transfer. Only its writes are watched.
    Dma,
    /// A kernel call, such as `memcpy` or `read`. Only its writes are watched.
    Kernel,
}

/// An access to a watched word.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub place: Place,
    pub size: u32,
    pub old: u32,
    /// `None` for a read.
    pub new: Option<u32>,
    pub agent: Agent,
}

/// RAM and the scratchpad, as a snapshot keeps them.
pub(crate) type Contents = Memory<u8, { ROM_AT as usize }>;

#[derive(Clone)]
pub(crate) struct Ram {
    words: Memory<u32, WORDS>,
    /// Words marked as code that have changed since the recompiler last looked.
    pub stale_code: Vec<Place>,
    /// Accesses to watched words that nobody has been told of yet.
    pub touches: Vec<Touch>,
    /// Whether any word has [`mark::WATCH_READS`]. Only then do recompiled loads look.
    pub has_watched_reads: bool,
}

impl Ram {
    pub fn new(rom: &[u8]) -> Self {
        let mut words = Memory::<u32, WORDS>::default();
        words.bytes_mut()[ROM_AT as usize..MARKS_AT as usize][..rom.len()].copy_from_slice(rom);
        Self {
            words,
            stale_code: Vec::new(),
            touches: Vec::new(),
            has_watched_reads: false,
        }
    }

    /// Changes a byte of data in the ROM.
    pub fn set_rom_byte(&mut self, address: u32, value: u8) {
        self.words.bytes_mut()[(ROM_AT + address % ROM_SIZE) as usize] = value;
    }

    pub fn as_mut_ptr(&mut self) -> *mut u8 {
        self.words.as_mut_ptr().cast()
    }

    #[inline(always)]
    pub fn word(&self, place: Place) -> u32 {
        self.words[place.0 as usize / 4]
    }

    /// The word of memory at `address`, as an instruction.
    #[inline(always)]
    pub fn instruction(&self, address: u32) -> Option<Instruction> {
        Place::of(address).map(|place| Instruction(self.word(place)))
    }

    /// All of main RAM.
    pub fn main(&self) -> &[u32] {
        &self.words[..RAM_SIZE as usize / 4]
    }

    /// The `size` bytes at `place`, which lie within one word. No watchpoint sees it.
    #[inline(always)]
    pub fn peek(&self, place: Place, size: u32) -> u32 {
        self.word(place) >> (8 * (place.0 & 3)) & low_bytes(size)
    }

    /// As [`peek`](Self::peek), by the CPU.
    #[inline(always)]
    pub fn read(&mut self, place: Place, size: u32) -> u32 {
        if self.marks(place) & mark::WATCH_READS != 0 {
            self.note(place, size, None, Agent::Cpu);
        }
        self.peek(place, size)
    }

    /// Writes the low `size` bytes of `value` within one word. With no agent it is the user's own
    /// write, which no watchpoint sees. ROM ignores it.
    #[inline(always)]
    pub fn write(&mut self, place: Place, size: u32, value: u32, agent: Option<Agent>) {
        if place.is_rom() {
            return;
        }
        let shift = 8 * (place.0 & 3);
        let value = value & low_bytes(size);
        let word = self.word(place) & !(low_bytes(size) << shift) | value << shift;
        let marks = self.marks(place);
        if marks & mark::WATCH_WRITES != 0
            && let Some(agent) = agent
        {
            self.note(place, size, Some(value), agent);
        }
        if marks & mark::CODE != 0 && word != self.word(place) {
            self.invalidate_code(place);
        }
        self.words[place.0 as usize / 4] = word;
    }

    #[cold]
    fn note(&mut self, place: Place, size: u32, new: Option<u32>, agent: Agent) {
        self.touches.push(Touch {
            place,
            size,
            old: self.peek(place, size),
            new,
            agent,
        });
    }

    /// Tells the recompiler, if it has read this word, that what it made of it is out of date.
    #[cold]
    pub fn invalidate_code(&mut self, place: Place) {
        if self.marks(place) & mark::CODE != 0 {
            *self.marks_mut(place) &= !mark::CODE;
            self.stale_code.push(place.word());
        }
    }

    #[inline(always)]
    pub fn marks(&self, place: Place) -> u8 {
        self.words.bytes()[(MARKS_AT + place.0 / 4) as usize]
    }

    pub fn marks_mut(&mut self, place: Place) -> &mut u8 {
        &mut self.words.bytes_mut()[(MARKS_AT + place.0 / 4) as usize]
    }

    /// Takes `marks` off every word.
    pub fn clear_marks(&mut self, marks: u8) {
        for marked in &mut self.words.bytes_mut()[MARKS_AT as usize..] {
            *marked &= !marks;
        }
    }

    pub fn bytes(&self, place: Place, size: usize) -> &[u8] {
        &self.words.bytes()[place.0 as usize..][..size]
    }

    pub fn contents(&self) -> &[u8] {
        &self.words.bytes()[..ROM_AT as usize]
    }

    /// Replaces the contents. Recompiled code stays good where its words are the same.
    pub fn restore(&mut self, contents: &Contents) {
        const CHUNK: usize = 0x400;
        for (index, new) in contents.chunks(CHUNK).enumerate() {
            let at = index * CHUNK;
            if self.contents()[at..at + CHUNK] == *new {
                continue;
            }
            let marks = &self.words.bytes()[MARKS_AT as usize + at / 4..][..CHUNK / 4];
            if marks.iter().fold(0, |all, marks| all | marks) & mark::CODE != 0 {
                for (word, bytes) in new.as_chunks::<4>().0.iter().enumerate() {
                    let place = Place((at + 4 * word) as u32);
                    self.write(place, 4, u32::from_le_bytes(*bytes), None);
                }
            } else {
                self.words.bytes_mut()[at..at + CHUNK].copy_from_slice(new);
            }
        }
    }
}

/// A mask of the low one to four bytes.
#[inline(always)]
pub(crate) fn low_bytes(size: u32) -> u32 {
    u32::MAX >> (32 - 8 * size)
}
