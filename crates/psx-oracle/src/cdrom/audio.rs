//! The drive's sound: XA and CD audio, sent to the sound chip.

use psx_disc::{Sector, Submode};
use psx_media::xa;
use serde::{Deserialize, Serialize};

use crate::device::Wires;
use crate::spu::{CD_STRAIGHT, Spu};

/// An XA sector is dropped if it comes while more samples than this are unplayed. Some discs repeat
/// their sound sectors, and rely on it.
const MOST_BACKLOG: usize = 10;
/// Left and right samples in a sector of CD audio.
const SECTOR_FRAMES: usize = Sector::SIZE / 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Audio {
    pub muted: bool,
    xa_muted: bool,
    /// Set when what the sound chip has not yet played is to be dropped.
    pub is_cut_off: bool,
    /// For each output, how much of the left and of the right it takes. 0x80 is all.
    volumes: [[u8; 2]; 2],
    /// The volumes as written, until they are applied.
    pub next_volumes: [[u8; 2]; 2],
    decoder: xa::Decoder,
    resampler: xa::Resampler,
    /// Whether XA sound has played since the last seek.
    pub streaming: bool,
    /// The file and channel that are playing, until their end mark.
    pub stream: Option<[u8; 2]>,
}

impl Default for Audio {
    fn default() -> Self {
        Self {
            muted: false,
            xa_muted: false,
            is_cut_off: false,
            volumes: CD_STRAIGHT,
            next_volumes: CD_STRAIGHT,
            decoder: xa::Decoder::default(),
            resampler: xa::Resampler::default(),
            streaming: false,
            stream: None,
        }
    }
}

impl Audio {
    pub fn control(&mut self, value: u8) {
        self.xa_muted = value & 1 != 0;
        if value & 0x20 != 0 {
            self.volumes = self.next_volumes;
        }
    }

    /// The volumes as the sound chip is to apply them, to what is queued too.
    pub fn output_volumes(&self) -> [[u8; 2]; 2] {
        if self.muted || (self.xa_muted && self.streaming) {
            return [[0; 2]; 2];
        }
        self.volumes
    }

    /// Forgets the stream that was playing.
    pub fn restart(&mut self) {
        self.decoder = xa::Decoder::default();
        self.resampler = xa::Resampler::default();
        self.streaming = false;
        self.stream = None;
    }

    /// Plays a sector, if it is of the first file and channel to have come since the last end mark.
    pub fn play_xa(&mut self, sector: &Sector, spu: &mut Spu, wires: &mut Wires) {
        let subheader = sector.subheader();
        let stream = [subheader.file, subheader.channel];
        if *self.stream.get_or_insert(stream) != stream {
            return;
        }
        if subheader.submode.contains(Submode::END_OF_FILE) {
            self.stream = None;
        }
        if spu.cd_backlog(wires.now) > MOST_BACKLOG {
            return;
        }
        self.streaming = true;
        let coding = xa::Coding(subheader.coding);
        let decoded = self.decoder.decode(coding, &sector.0[24..]);
        spu.play_cd(self.resampler.resample(coding, &decoded), wires);
    }
}

/// Plays a sector of an audio track, or every other sample of it at double speed. Returns the left
/// channel's peak.
pub(super) fn play_track(sector: &Sector, speed: usize, spu: &mut Spu, wires: &mut Wires) -> u16 {
    let (frames, _) = sector.0.as_chunks();
    let frames = frames
        .iter()
        .map(|&[a, b, c, d]| [i16::from_le_bytes([a, b]), i16::from_le_bytes([c, d])]);
    if spu.cd_backlog(wires.now) <= SECTOR_FRAMES {
        spu.play_cd(frames.clone().step_by(speed), wires);
    }
    let levels = frames.map(|[left, _]| left.saturating_abs() as u16);
    levels.max().unwrap_or(0)
}
