//! Recognising the disc, and reading its files by number.

use std::fmt::Display;

use playpen_content::{Error, ErrorKind, Result};
use psx_disc::{Disc, Lba, Sector};
use psx_media::Picture;

use crate::disc::bytes::{Blob, REMEDY, bad_image};
use crate::disc::executable::{self, Executable, Extent};
use crate::disc::files::File;
use crate::format::cinematic::{self, Cinematic};
use crate::format::movie::{self, Movie};
use crate::format::speech::{self, Line, Recording};

/// The largest ordinary file: it has to fit the console's memory.
const MAX_FILE_BYTES: u32 = 2 << 20;
/// What a sector of a stream adds to the size in the file table.
pub const STREAM_SECTOR_BYTES: u32 = 2336;
const WANTED: &str = "the US release of Rugrats: Search for Reptar (SLUS_006.50)";

/// A disc that has been recognised. It is cheap to clone.
#[derive(Clone)]
pub struct Image {
    pub disc: Disc,
    pub exe: Executable,
    /// A sector whose error code is wrong is refused. Play does not ask for this, since patches leave such.
    pub verifies: bool,
}

/// A fault of the image itself, met while reading `what`.
pub fn unreadable(what: impl Display, error: &psx_disc::Error) -> Error {
    Error::new(format!("{what}: {error}"), error.remedy())
}

impl Image {
    pub fn recognise(disc: Disc) -> Result<Self> {
        let boot = disc
            .boot()
            .map_err(|error| unreadable("the disc's program cannot be read", &error))?;
        let name = boot.path.rsplit(['/', '\\']).next().unwrap_or_default();
        let exe = &boot.exe;
        let layout = (exe.load_address, exe.entry, exe.text.len());
        let wanted = (
            executable::LOAD_ADDRESS,
            executable::ENTRY,
            executable::TEXT_SIZE,
        );
        if layout == wanted && name.eq_ignore_ascii_case(executable::NAME) {
            return Ok(Self {
                exe: Executable::new(exe),
                disc,
                verifies: false,
            });
        }
        let found = if name.eq_ignore_ascii_case(executable::NAME) {
            format!(
                "another build of {name}, of {} bytes that start at {:#x}",
                exe.text.len(),
                exe.entry
            )
        } else {
            let region = disc.region().map(|region| format!(", for {region}"));
            format!("{name}{}", region.unwrap_or_default())
        };
        Err(Error::new(
            format!("{} holds {found}; the disc wanted is {WANTED}", disc.name()),
            "give an image of that disc; `playpen disc info` looks into any other",
        ))
    }

    pub fn has(&self, file: File) -> bool {
        matches!(self.exe.extent(file), Ok(Some(_)))
    }

    pub fn extent(&self, file: File) -> Result<Extent> {
        let absent =
            || ErrorKind::Missing.error(format!("{file} is not in the disc's file table"), REMEDY);
        self.exe.extent(file)?.ok_or_else(absent)
    }

    /// An ordinary file.
    pub fn read(&self, file: File) -> Result<Blob> {
        self.read_extent(file.to_string(), self.extent(file)?)
    }

    /// The same, or nothing if the table has no such file.
    pub fn read_or_empty(&self, file: File) -> Result<Blob> {
        if self.has(file) {
            return self.read(file);
        }
        Ok(Blob {
            name: file.to_string(),
            data: Vec::new(),
        })
    }

    pub fn read_extent(&self, name: String, Extent { lba, size }: Extent) -> Result<Blob> {
        if size > MAX_FILE_BYTES {
            let cause =
                format!("{name} is said to have {size} bytes, and the most is {MAX_FILE_BYTES}");
            return Err(bad_image(cause));
        }
        let mut data = Vec::new();
        for sector in self
            .disc
            .sectors(lba, size.div_ceil(Sector::DATA_SIZE as u32))
        {
            let sector =
                self.checked(sector, format_args!("{name} at offset {:#x}", data.len()))?;
            data.extend(sector.data());
        }
        data.truncate(size as usize);
        Ok(Blob { name, data })
    }

    /// Up to `count` raw sectors of a stream, from its sector `skip` on.
    pub fn stream(
        &self,
        file: File,
        skip: u32,
        count: u32,
    ) -> Result<impl Iterator<Item = Result<Sector>>> {
        self.need_streams()?;
        let Extent { lba, size } = self.extent(file)?;
        let count = size
            .div_ceil(STREAM_SECTOR_BYTES)
            .saturating_sub(skip)
            .min(count);
        let count = count.min(self.disc.end().0);
        let first = Lba(lba.0.min(self.disc.end().0).saturating_add(skip));
        let sectors = self.disc.sectors(first, count).zip(skip..);
        Ok(sectors.map(move |(sector, index)| {
            self.checked(sector, format_args!("{file} at sector {index}"))
        }))
    }

    fn checked(&self, read: psx_disc::Result<Sector>, place: impl Display) -> Result<Sector> {
        let sector = read.map_err(|error| unreadable(&place, &error))?;
        if self.verifies && self.disc.keeps_streams() && !sector.is_intact() {
            return Err(bad_image(format!("{place}: this sector is damaged")));
        }
        Ok(sector)
    }

    pub fn cinematic(&self, number: u8) -> Result<Cinematic> {
        let (file, channel) = self.exe.cinematic(number)?;
        let sectors = self.stream(file, 2 * u32::from(channel.unwrap_or(0)), u32::MAX)?;
        cinematic::read(&format!("cinematic {number} in {file}"), sectors, channel)
    }

    /// Reads a movie through, as [`movie::read`] does.
    pub fn movie(&self, file: File, show: impl FnMut(u32, Picture)) -> Result<Movie> {
        let sectors = self.extent(file)?.size / STREAM_SECTOR_BYTES;
        let most = movie::MAX_SECTORS;
        if sectors > most {
            let cause = format!("{file} is said to have {sectors} sectors, and the most is {most}");
            return Err(bad_image(cause));
        }
        movie::read(&file.to_string(), self.stream(file, 0, most)?, show)
    }

    /// One line from a file of speech.
    pub fn speech(&self, file: File, line: Line) -> Result<Recording> {
        let said = speech::sound(self.stream(file, line.start, line.sectors)?, line)?;
        if said.frames.is_empty() && line.sectors > 0 {
            let Line { number, start, .. } = line;
            let cause =
                format!("{file} at sector {start}: line {number} has no sound on its channel");
            return Err(bad_image(cause));
        }
        Ok(said)
    }

    pub fn need_streams(&self) -> Result<()> {
        if self.disc.keeps_streams() {
            return Ok(());
        }
        Err(ErrorKind::Missing.error(
            "an image of 2048-byte sectors cannot hold speech, movies or cinematics",
            "make a raw image of 2352-byte sectors, as .cue and .bin or as .chd",
        ))
    }
}
