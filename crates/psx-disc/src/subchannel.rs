//! Subchannel Q, where an image or a file beside it has it. LibCrypt hides its key in sectors whose
//! Q has a wrong checksum. The formats are from psx-spx, "Subchannel Images".

use std::collections::BTreeMap;

use crc::{CRC_16_GSM, Crc};

use crate::address::{Lba, Msf};
use crate::disc::Disc;
use crate::error::{Result, damaged};
use crate::iso::DESCRIPTOR;
use crate::limits;
use crate::store::Store;

/// The bytes of all eight subchannels of a sector.
pub(crate) const BYTES: usize = 96;
const SBI_MAGIC: &[u8] = b"SBI\0";
static CHECKSUM: Crc<u16> = Crc::<u16>::new(&CRC_16_GSM);

/// A sector's subchannel Q. Most give a position: control and ADR, track, index, the time in the
/// track, a zero and the time on the disc. Two bytes of checksum follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SubchannelQ(pub [u8; 12]);

impl SubchannelQ {
    /// Whether its checksum holds. The drive passes over one whose checksum does not.
    pub fn is_intact(&self) -> bool {
        CHECKSUM.checksum(&self.0[..10]).to_be_bytes() == self.0[10..]
    }
}

/// How the 96 bytes are arranged.
#[derive(Clone, Copy)]
enum Packing {
    /// Twelve bytes for each channel.
    Apart,
    /// One bit of each channel in every byte.
    Interleaved,
}

impl Packing {
    fn q_of(self, bytes: &[u8; BYTES]) -> SubchannelQ {
        SubchannelQ(std::array::from_fn(|index| match self {
            Self::Apart => bytes[12 + index],
            Self::Interleaved => bytes[8 * index..][..8]
                .iter()
                .fold(0, |byte, bits| byte << 1 | bits >> 6 & 1),
        }))
    }
}

/// Where a disc's subchannel Q comes from.
#[derive(Clone, Default)]
pub(crate) struct Subchannel {
    /// The sectors that an `.sbi` file lists, if there is one.
    spoilt: Option<BTreeMap<Lba, SubchannelQ>>,
    /// A `.sub` file. Without one, the bytes follow each sector in the image.
    file: Option<Store>,
    /// None if the bytes are missing or are only padding.
    packing: Option<Packing>,
}

impl Disc {
    /// Whether the image, an `.sbi` file or a `.sub` file says anything of subchannel Q.
    pub fn has_subchannel(&self) -> bool {
        self.subchannel.spoilt.is_some() || self.subchannel.packing.is_some()
    }

    /// A sector's subchannel Q, or none if it is not kept and so is the usual one for its position.
    pub fn subchannel_q(&self, lba: Lba) -> Result<Option<SubchannelQ>> {
        if !self.has_subchannel() || lba >= self.end() {
            return Ok(None);
        }
        // The digest covers a sector and its Q together.
        self.sector(lba)?;
        self.unrecorded_q(lba)
    }

    pub(crate) fn unrecorded_q(&self, lba: Lba) -> Result<Option<SubchannelQ>> {
        if let Some(q) = self
            .subchannel
            .spoilt
            .as_ref()
            .and_then(|spoilt| spoilt.get(&lba))
        {
            return Ok(Some(*q));
        }
        let Some(packing) = self.subchannel.packing else {
            return Ok(None);
        };
        let q = self
            .subchannel_bytes(self.subchannel.file.as_ref(), lba)?
            .map(|bytes| packing.q_of(&bytes));
        // A gap that was never read from the disc is padded with zeros.
        Ok(q.filter(|q| q.0 != [0; 12]))
    }

    fn subchannel_bytes(&self, file: Option<&Store>, lba: Lba) -> Result<Option<[u8; BYTES]>> {
        let bytes = match file {
            Some(file) => file.read(u64::from(lba.0) * BYTES as u64, BYTES as u64)?,
            None => self.bytes_after_sector(lba)?,
        };
        Ok(bytes.try_into().ok())
    }

    /// Takes what the files beside the image say, and else what the image itself has.
    pub(crate) fn add_subchannel(&mut self, sbi: Option<Store>, sub: Option<Store>) -> Result<()> {
        let mut subchannel = Subchannel::clone(&self.subchannel);
        if let Some(sbi) = sbi {
            subchannel.spoilt = Some(read_sbi(&sbi)?);
        }
        for file in [sub, None] {
            if subchannel.packing.is_none() {
                subchannel.packing = self.packing_of(file.as_ref());
                subchannel.file = file;
            }
        }
        self.subchannel = subchannel.into();
        Ok(())
    }

    /// The arrangement in which one of the first few sectors has an intact Q. A dump has stray errors.
    fn packing_of(&self, file: Option<&Store>) -> Option<Packing> {
        let sectors = (0..8)
            .map(|index| DESCRIPTOR + index)
            .filter(|&lba| lba < self.end());
        sectors
            .filter_map(|lba| self.subchannel_bytes(file, lba).ok()?)
            .find_map(|bytes| {
                [Packing::Apart, Packing::Interleaved]
                    .into_iter()
                    .find(|packing| packing.q_of(&bytes).is_intact())
            })
    }
}

/// An `.sbi` file has no room for checksums: every sector that it lists has a wrong one.
fn read_sbi(store: &Store) -> Result<BTreeMap<Lba, SubchannelQ>> {
    let bytes = store.read_whole(limits::CUE_BYTES, "bytes in an .sbi file")?;
    let damaged = |rest: &[u8]| {
        let cause = format!(
            "it is not a list of subchannel data from byte {} on",
            bytes.len() - rest.len()
        );
        damaged(store.name(), cause)
    };
    let mut rest = bytes
        .strip_prefix(SBI_MAGIC)
        .ok_or_else(|| damaged(&bytes))?;
    let mut spoilt = BTreeMap::new();
    while !rest.is_empty() {
        let (lba, q, after) = sbi_entry(rest).ok_or_else(|| damaged(rest))?;
        spoilt.insert(lba, q);
        rest = after;
    }
    Ok(spoilt)
}

fn sbi_entry(bytes: &[u8]) -> Option<(Lba, SubchannelQ, &[u8])> {
    let (&[minute, second, frame, format], rest) = bytes.split_first_chunk()?;
    let given = match format {
        1 => 0..10,
        2 => 3..6,
        3 => 7..10,
        _ => return None,
    };
    let (data, rest) = rest.split_at_checked(given.len())?;
    let mut q = [0; 12];
    q[given].copy_from_slice(data);
    let wrong = !CHECKSUM.checksum(&q[..10]);
    q[10..].copy_from_slice(&wrong.to_be_bytes());
    Some((
        Msf::from_bcd([minute, second, frame])?.lba()?,
        SubchannelQ(q),
        rest,
    ))
}
