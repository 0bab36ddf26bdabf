//! One raw sector and its parts.

use std::fmt;
use std::ops::BitOr;

use crate::address::{Lba, Msf};
use crate::ecc;

/// The twelve bytes that begin every data sector.
pub(crate) const SYNC: [u8; 12] = [0, 255, 255, 255, 255, 255, 255, 255, 255, 255, 255, 0];

/// The flags that say what a Mode 2 sector holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Submode(pub u8);

impl Submode {
    /// The last sector of a record.
    pub const END_OF_RECORD: Self = Self(0x01);
    /// XA ADPCM.
    pub const AUDIO: Self = Self(0x04);
    /// Anything else.
    pub const DATA: Self = Self(0x08);
    /// 2324 bytes with no error correction, and not 2048 with it.
    pub const FORM_2: Self = Self(0x20);
    /// Part of a stream, never to be read twice.
    pub const REAL_TIME: Self = Self(0x40);
    /// The last sector of a file.
    pub const END_OF_FILE: Self = Self(0x80);
    /// The flags of a sector that the drive plays as sound.
    pub const XA_AUDIO: Self = Self(0x64);

    /// Whether all of `flags` are set.
    pub const fn contains(self, flags: Self) -> bool {
        self.0 & flags.0 == flags.0
    }
}

impl BitOr for Submode {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The four bytes by which interleaved Mode 2 sectors are told apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Subheader {
    /// The XA file number.
    pub file: u8,
    /// The channel within the file.
    pub channel: u8,
    /// What the sector holds.
    pub submode: Submode,
    /// For sound: stereo, rate and sample size.
    pub coding: u8,
}

impl Subheader {
    /// The subheader of an ordinary file's sector.
    pub const DATA: Self = Self {
        file: 0,
        channel: 0,
        submode: Submode::DATA,
        coding: 0,
    };
}

/// A raw sector: sync, header and all, or 588 stereo samples of an audio track.
#[derive(Clone, PartialEq, Eq)]
pub struct Sector(pub [u8; Self::SIZE]);

impl Sector {
    /// Bytes in a raw sector.
    pub const SIZE: usize = 2352;
    /// Bytes of a file in a Mode 1 or Form 1 sector.
    pub const DATA_SIZE: usize = 2048;
    /// Bytes of a stream in a Form 2 sector.
    pub const FORM_2_SIZE: usize = 2324;
    /// Silence.
    pub const ZERO: Self = Self([0; Self::SIZE]);

    /// A valid Mode 2 sector in the form that `subheader` names. `payload` is padded with zeros, or
    /// cut, to that form's size.
    pub fn mode2(lba: Lba, subheader: Subheader, payload: &[u8]) -> Self {
        let mut sector = Self::with_header(lba, 2);
        let Subheader {
            file,
            channel,
            submode,
            coding,
        } = subheader;
        for copy in sector.0[16..24].chunks_exact_mut(4) {
            copy.copy_from_slice(&[file, channel, submode.0, coding]);
        }
        let size = sector.payload().len().min(payload.len());
        sector.0[24..24 + size].copy_from_slice(&payload[..size]);
        if sector.is_form2() {
            sector.seal_form2();
        } else {
            sector.seal_form1();
        }
        sector
    }

    pub(crate) fn with_header(lba: Lba, mode: u8) -> Self {
        let mut sector = Self::ZERO;
        sector.0[..12].copy_from_slice(&SYNC);
        sector.0[12..15].copy_from_slice(&lba.msf().to_bcd());
        sector.0[15] = mode;
        sector
    }

    /// The address in the header, if it is a valid one.
    pub fn address(&self) -> Option<Msf> {
        Msf::from_bcd([self.0[12], self.0[13], self.0[14]])
    }

    /// The mode in the header: 2 on PlayStation discs.
    pub fn mode(&self) -> u8 {
        self.0[15]
    }

    /// The subheader. A sector that is not Mode 2 has none, and counts as plain data.
    pub fn subheader(&self) -> Subheader {
        if self.mode() != 2 {
            return Subheader::DATA;
        }
        Subheader {
            file: self.0[16],
            channel: self.0[17],
            submode: Submode(self.0[18]),
            coding: self.0[19],
        }
    }

    /// Whether the sector holds 2324 bytes.
    pub fn is_form2(&self) -> bool {
        self.subheader().submode.contains(Submode::FORM_2)
    }

    /// Whether the drive would play the sector as XA sound.
    pub fn is_xa_audio(&self) -> bool {
        self.subheader().submode.contains(Submode::XA_AUDIO)
    }

    /// The 2048 bytes that a read of a file gives.
    pub fn data(&self) -> &[u8] {
        &self.payload()[..Self::DATA_SIZE]
    }

    /// All that the sector carries: 2048 bytes, or 2324 in Form 2.
    pub fn payload(&self) -> &[u8] {
        match self.mode() {
            1 => &self.0[16..][..Self::DATA_SIZE],
            _ if self.is_form2() => &self.0[24..][..Self::FORM_2_SIZE],
            _ => &self.0[24..][..Self::DATA_SIZE],
        }
    }

    /// Whether a data sector's error codes are those of its content. Form 2 may leave its code out.
    pub fn is_intact(&self) -> bool {
        let mut sealed = self.clone();
        match self.mode() {
            1 => sealed.seal_mode1(),
            2 if self.leaves_out_its_code() => {}
            2 if self.is_form2() => sealed.seal_form2(),
            2 => sealed.seal_form1(),
            _ => sealed.0[15..].fill(0),
        }
        self.0[..12] == SYNC && sealed == *self
    }

    /// Whether a data sector belongs at `lba`, and its error detection code holds. That shows its
    /// content to be right, whatever its parity.
    pub(crate) fn is_sound_at(&self, lba: Lba) -> bool {
        let holds = |start: usize, end: usize| {
            ecc::EDC.checksum(&self.0[start..end]).to_le_bytes() == self.0[end..end + 4]
        };
        let is_in_place = self.0[..12] == SYNC && self.address() == Some(lba.msf());
        is_in_place
            && match self.mode() {
                0 => self.is_blank(),
                1 => holds(0, 2064),
                2 if self.is_form2() => self.leaves_out_its_code() || holds(16, 2348),
                2 => holds(16, 2072),
                _ => false,
            }
    }

    pub(crate) fn leaves_out_its_code(&self) -> bool {
        self.is_form2() && self.0[2348..] == [0; 4]
    }

    /// Whether there is nothing after the header.
    pub(crate) fn is_blank(&self) -> bool {
        self.0[16..].iter().all(|&byte| byte == 0)
    }

    pub(crate) fn seal_mode1(&mut self) {
        self.write_edc(0, 2064);
        self.0[2068..2076].fill(0);
        ecc::write_parity(&mut self.0);
    }

    /// Form 1's parity counts the header as zeros, so that the sector can be moved.
    pub(crate) fn seal_form1(&mut self) {
        self.write_edc(16, 2072);
        let header = [self.0[12], self.0[13], self.0[14], self.0[15]];
        self.0[12..16].fill(0);
        ecc::write_parity(&mut self.0);
        self.0[12..16].copy_from_slice(&header);
    }

    pub(crate) fn seal_form2(&mut self) {
        self.write_edc(16, 2348);
    }

    fn write_edc(&mut self, start: usize, end: usize) {
        let edc = ecc::EDC.checksum(&self.0[start..end]);
        self.0[end..end + 4].copy_from_slice(&edc.to_le_bytes());
    }
}

impl fmt::Debug for Sector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sector")
            .field("address", &self.address())
            .field("mode", &self.mode())
            .field("subheader", &self.subheader())
            .finish_non_exhaustive()
    }
}
