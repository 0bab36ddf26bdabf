//! Something to boot.

use std::path::Path;
use std::sync::Arc;

use psx_disc::{Disc, Exe, Region, SystemCnf};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::asm::assemble;
use crate::error::{Error, Result};
use crate::kernel::bios::Bios;
use crate::symbols::Symbols;

/// Where programs begin, after the kernel's 64 KB.
const USER_RAM: u32 = 0x8001_0000;

/// An executable to start, and the discs that go with it. It clones cheaply.
#[derive(Clone, Debug)]
pub struct Image {
    exe: Arc<Exe>,
    system_cnf: Option<SystemCnf>,
    /// Whether the executable is the one that the first disc starts.
    pub(crate) starts_from_disc: bool,
    pub(crate) bios: Option<Bios>,
    /// The first is in the drive.
    pub(crate) discs: Arc<[Disc]>,
    pub(crate) region: Option<Region>,
    pub(crate) symbols: Arc<Symbols>,
    fingerprint: u64,
}

impl Image {
    /// Opens a PS-X EXE, a disc or a playlist of discs, in any form that [`psx_disc::open`] reads.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let mut found = psx_disc::open_all(&path)?.into_iter();
        let mut image = match found.next() {
            Some(psx_disc::Image::Disc(disc)) => Self::from_disc(disc)?,
            Some(psx_disc::Image::Exe(exe)) => Self::from_exe(exe),
            _ => {
                return Err(Error::input(
                    path.as_ref().display(),
                    "it is a memory card, which cannot be run",
                    "give a disc image or a PS-X EXE",
                ));
            }
        };
        for other in found {
            if let psx_disc::Image::Disc(disc) = other {
                image = image.with_disc(disc)?;
            }
        }
        Ok(image)
    }

    /// An executable on its own, with no disc in the drive.
    pub fn from_exe(exe: Exe) -> Self {
        Self {
            fingerprint: xxh3_64_with_seed(&exe.to_bytes(), 0),
            exe: Arc::new(exe),
            system_cnf: None,
            starts_from_disc: false,
            bios: None,
            discs: Arc::default(),
            region: None,
            symbols: Arc::default(),
        }
    }

    /// A disc, started as its `SYSTEM.CNF` says.
    pub fn from_disc(disc: Disc) -> Result<Self> {
        let mut image = Self::from_exe(disc.boot()?.exe);
        image.starts_from_disc = true;
        image.with_disc(disc)
    }

    /// The image with one more disc. The first is in the drive from the start, and gives the region
    /// and the kernel's settings; the others wait for [`change_disc`](crate::Oracle::change_disc).
    pub fn with_disc(mut self, disc: Disc) -> Result<Self> {
        if self.discs.is_empty() {
            let seed = u64::from(disc.fingerprint()?) + 1;
            self.fingerprint = xxh3_64_with_seed(&self.exe.to_bytes(), seed);
            self.region = disc.region();
            // An audio disc has no files.
            self.system_cnf = disc.system_cnf().ok();
        }
        self.discs = self.discs.iter().cloned().chain([disc]).collect();
        Ok(self)
    }

    /// A program in [assembly](crate::asm) at 0x80010000, with its labels as symbols.
    pub fn from_asm(source: &str) -> Result<Self> {
        let program = assemble(USER_RAM, source)?;
        Ok(Self::from_exe(program.to_exe()).with_symbols(program.symbols()))
    }

    /// The image with symbols that every console booted from it will know.
    #[must_use]
    pub fn with_symbols(mut self, symbols: Symbols) -> Self {
        Arc::make_mut(&mut self.symbols).merge(symbols);
        self
    }

    /// The image with a ROM of the user's own in the place of our kernel. The ROM boots a disc
    /// itself; an executable is loaded where the ROM would start its menu.
    #[must_use]
    pub fn with_bios(mut self, bios: Bios) -> Self {
        self.bios = Some(bios);
        self
    }

    /// The executable that is started.
    pub fn exe(&self) -> &Exe {
        &self.exe
    }

    /// The disc in the drive.
    pub fn disc(&self) -> Option<&Disc> {
        self.discs.first()
    }

    /// Every disc of the set.
    pub fn discs(&self) -> &[Disc] {
        &self.discs
    }

    pub(crate) fn system_cnf(&self) -> Option<&SystemCnf> {
        self.system_cnf.as_ref()
    }

    /// A hash of the executable and of [`Disc::fingerprint`], which does not cover other files' contents.
    /// A ROM of the user's is covered too.
    pub fn fingerprint(&self) -> u64 {
        match &self.bios {
            Some(bios) => xxh3_64_with_seed(
                bios.bytes(),
                self.fingerprint ^ u64::from(self.starts_from_disc),
            ),
            None => self.fingerprint,
        }
    }
}
