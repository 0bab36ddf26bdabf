//! The drive's sound: XA and CD audio, mixed and sent to the sound chip.

use psx_disc::Sector;
use psx_media::{saturate, xa};
use serde::{Deserialize, Serialize};

use crate::device::Wires;
use crate::spu::Spu;

/// An XA sector is dropped if it comes while more samples than this are unplayed. Some discs repeat
/// their sound sectors, and rely on it.
const MOST_BACKLOG: usize = 10;
/// Left and right samples in a sector of CD audio.
const SECTOR_FRAMES: usize = Sector::SIZE / 4;
const STRAIGHT: [[u8; 2]; 2] = [[0x80, 0], [0, 0x80]];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Audio {
    pub muted: bool,
    xa_muted: bool,
    /// For each output, how much of the left and of the right it takes. 0x80 is all.
    volumes: [[u8; 2]; 2],
    /// The volumes as written, until they are applied.
    pub next_volumes: [[u8; 2]; 2],
    decoder: xa::Decoder,
    resampler: xa::Resampler,
    /// Whether XA sound has played since the last seek.
    pub streaming: bool,
}

impl Default for Audio {
    fn default() -> Self {
        Self {
            muted: false,
            xa_muted: false,
            volumes: STRAIGHT,
            next_volumes: STRAIGHT,
            decoder: xa::Decoder::default(),
            resampler: xa::Resampler::default(),
            streaming: false,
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

    /// Forgets the stream that was playing.
    pub fn restart(&mut self) {
        (self.decoder, self.resampler, self.streaming) = Default::default();
    }

    pub fn play_xa(&mut self, sector: &Sector, spu: &mut Spu, wires: &mut Wires) {
        if spu.cd_backlog(wires.now) > MOST_BACKLOG {
            return;
        }
        self.streaming = true;
        let coding = xa::Coding(sector.subheader().coding);
        let frames = self
            .resampler
            .resample(coding, &self.decoder.decode(coding, &sector.0[24..]));
        spu.play_cd(
            frames
                .into_iter()
                .map(|frame| self.mix(frame, self.xa_muted)),
            wires,
        );
    }

    /// Plays a sector of an audio track, or every other sample of it at double speed. Returns the left channel's peak.
    pub fn play_track(
        &self,
        sector: &Sector,
        speed: usize,
        spu: &mut Spu,
        wires: &mut Wires,
    ) -> u16 {
        let frames = sector
            .0
            .as_chunks()
            .0
            .iter()
            .map(|&[a, b, c, d]| [i16::from_le_bytes([a, b]), i16::from_le_bytes([c, d])]);
        if spu.cd_backlog(wires.now) <= SECTOR_FRAMES {
            spu.play_cd(
                frames
                    .clone()
                    .step_by(speed)
                    .map(|frame| self.mix(frame, false)),
                wires,
            );
        }
        frames
            .map(|[left, _]| left.saturating_abs() as u16)
            .max()
            .unwrap_or(0)
    }

    fn mix(&self, [left, right]: [i16; 2], muted: bool) -> [i16; 2] {
        if muted || self.muted {
            return [0; 2];
        }
        self.volumes.map(|[of_left, of_right]| {
            saturate(
                (i32::from(left) * i32::from(of_left) + i32::from(right) * i32::from(of_right))
                    >> 7,
            )
        })
    }
}
