//! The PS-X EXE format.

use crate::boot::Region;
use crate::error::{Result, damaged, too_large, unsupported};
use crate::iso::u32_at;
use crate::limits;

pub(crate) const MAGIC: &[u8] = b"PS-X EXE";
const MARKER: usize = 0x4c;

/// A program as the kernel loads it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exe {
    /// The first instruction's address.
    pub entry: u32,
    /// The starting value of `gp`.
    pub gp: u32,
    /// Where `text` goes.
    pub load_address: u32,
    /// Code and data.
    pub text: Vec<u8>,
    /// The start of the memory to clear.
    pub bss_address: u32,
    /// The bytes to clear.
    pub bss_size: u32,
    /// The stack's base, or 0 to keep the caller's stack.
    pub stack_base: u32,
    /// Added to the base to give `sp` and `fp`.
    pub stack_offset: u32,
    /// The region named in the header, which the console ignores.
    pub region: Option<Region>,
}

impl Exe {
    /// Bytes before the text.
    pub const HEADER_SIZE: usize = 0x800;

    /// A program with its stack at the top of memory and nothing to clear.
    pub fn new(load_address: u32, entry: u32, text: Vec<u8>) -> Self {
        Self {
            entry,
            gp: 0,
            load_address,
            text,
            bss_address: 0,
            bss_size: 0,
            stack_base: 0x801f_fff0,
            stack_offset: 0,
            region: None,
        }
    }

    /// Reads a whole file. The text may stop short of the size in the header by less than a sector, as
    /// it does in programs whose header was rounded up and whose file was not.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        const PLACE: &str = "not a usable executable";
        if !bytes.starts_with(MAGIC) {
            return Err(unsupported(
                PLACE,
                "it does not begin with `PS-X EXE`",
                "give a PlayStation executable",
            ));
        }
        let Some((header, body)) = bytes.split_at_checked(Self::HEADER_SIZE) else {
            return Err(damaged(PLACE, "it ends inside its header of 2048 bytes"));
        };
        let size = u32_at(header, 0x1c) as usize;
        if size.saturating_sub(body.len()) >= 0x800 {
            return Err(damaged(
                PLACE,
                format_args!(
                    "its header promises {size} bytes, but {} follow",
                    body.len()
                ),
            ));
        }
        if size as u64 + Self::HEADER_SIZE as u64 > limits::EXE_BYTES {
            return Err(too_large(PLACE, "bytes", limits::EXE_BYTES));
        }
        Ok(Self::of_parts(header, body))
    }

    /// Reads a disc's boot file. The kernel wants neither the mark nor all that the header promises,
    /// so any file will do that holds its own entry point, in RAM.
    pub(crate) fn parse_boot_file(bytes: &[u8]) -> Result<Self> {
        Self::parse(bytes).or_else(|error| {
            let parts = bytes.split_at_checked(Self::HEADER_SIZE);
            let exe = parts.map(|(header, body)| Self::of_parts(header, body));
            let is_in_ram = |address: u32| (1..8 << 20).contains(&(address & 0x1fff_ffff));
            exe.filter(|exe| is_in_ram(exe.entry) && exe.bytes_at(exe.entry, 4).is_some())
                .ok_or(error)
        })
    }

    fn of_parts(header: &[u8], body: &[u8]) -> Self {
        let size = u32_at(header, 0x1c) as usize;
        Self {
            entry: u32_at(header, 0x10),
            gp: u32_at(header, 0x14),
            load_address: u32_at(header, 0x18),
            text: body[..size.min(body.len())].to_vec(),
            bss_address: u32_at(header, 0x28),
            bss_size: u32_at(header, 0x2c),
            stack_base: u32_at(header, 0x30),
            stack_offset: u32_at(header, 0x34),
            region: Region::named_in(&header[MARKER..MARKER + 0x80]),
        }
    }

    /// The file, with its text padded to whole sectors.
    pub fn to_bytes(&self) -> Vec<u8> {
        let size = self.text.len().next_multiple_of(0x800);
        let words = [
            self.entry,
            self.gp,
            self.load_address,
            size as u32,
            0,
            0,
            self.bss_address,
            self.bss_size,
            self.stack_base,
            self.stack_offset,
        ];
        let mut bytes = MAGIC.to_vec();
        bytes.resize(0x10, 0);
        bytes.extend(words.into_iter().flat_map(u32::to_le_bytes));
        bytes.resize(MARKER, 0);
        if let Some(region) = self.region {
            bytes.extend(format!("for {region} area").bytes());
        }
        bytes.resize(Self::HEADER_SIZE, 0);
        bytes.extend(&self.text);
        bytes.resize(Self::HEADER_SIZE + size, 0);
        bytes
    }

    /// The `size` bytes that are loaded at `address`, if the text holds them all.
    pub fn bytes_at(&self, address: u32, size: usize) -> Option<&[u8]> {
        let offset = (address.wrapping_sub(self.load_address) & 0x1fff_ffff) as usize;
        self.text.get(offset..)?.get(..size)
    }
}
