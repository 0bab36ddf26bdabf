//! Making a Mode 2 disc with an ISO 9660 file system.

mod records;
mod save;
mod tree;

use std::collections::BTreeMap;
use std::io;

use crate::address::{Lba, Msf};
use crate::boot::SystemCnf;
use crate::disc::{Disc, Layout, Plan, Run, TrackKind};
use crate::error::{Result, invalid, too_large};
use crate::exe::Exe;
use crate::iso::DESCRIPTOR;
use crate::limits;
use crate::sector::{Sector, Subheader, Submode};
use crate::store::{Bytes, Store};
use tree::Tree;

/// One sector of an interleaved stream.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StreamSector {
    /// Its file, channel, form and coding.
    pub subheader: Subheader,
    /// Up to 2048 bytes, or 2324 in Form 2. The rest is zeros.
    pub payload: Vec<u8>,
}

impl StreamSector {
    /// XA sound.
    pub fn audio(file: u8, channel: u8, coding: u8, payload: Vec<u8>) -> Self {
        Self {
            subheader: Subheader {
                file,
                channel,
                submode: Submode::XA_AUDIO,
                coding,
            },
            payload,
        }
    }

    /// Real-time data in Form 1, which is how movies keep their pictures.
    pub fn data(file: u8, channel: u8, payload: Vec<u8>) -> Self {
        Self {
            subheader: Subheader {
                file,
                channel,
                submode: Submode::DATA | Submode::REAL_TIME,
                coding: 0,
            },
            payload,
        }
    }

    /// Filler, for a turn of the interleave that no channel uses.
    pub fn empty() -> Self {
        Self {
            subheader: Subheader::default(),
            payload: Vec::new(),
        }
    }
}

#[derive(Clone, Debug)]
enum Content {
    Data(Vec<u8>),
    Stream(Vec<StreamSector>),
    /// A sector that ends a record but not a file.
    Descriptor(Vec<u8>),
}

impl Content {
    /// The size that its directory record gives.
    fn size(&self) -> usize {
        match self {
            Self::Data(bytes) | Self::Descriptor(bytes) => bytes.len(),
            Self::Stream(sectors) => sectors.len() * Sector::DATA_SIZE,
        }
    }

    fn sectors(&self) -> u32 {
        u32::try_from(self.size().div_ceil(Sector::DATA_SIZE)).unwrap_or(u32::MAX)
    }

    fn sector(&self, index: usize, lba: Lba) -> Option<Sector> {
        let data = |ends: Submode, bytes: &[u8]| {
            Sector::mode2(
                lba,
                Subheader {
                    submode: Submode::DATA | ends,
                    ..Subheader::DATA
                },
                bytes,
            )
        };
        match self {
            Self::Data(bytes) => {
                let last = index + 1 == self.sectors() as usize;
                let ends = if last {
                    Submode::END_OF_RECORD | Submode::END_OF_FILE
                } else {
                    Submode::default()
                };
                bytes
                    .chunks(Sector::DATA_SIZE)
                    .nth(index)
                    .map(|part| data(ends, part))
            }
            Self::Stream(sectors) => sectors
                .get(index)
                .map(|sector| Sector::mode2(lba, sector.subheader, &sector.payload)),
            Self::Descriptor(bytes) => (index == 0).then(|| data(Submode::END_OF_RECORD, bytes)),
        }
    }
}

#[derive(Clone, Debug)]
struct File {
    path: String,
    at: Option<Lba>,
    content: Content,
}

/// Makes a disc. The same calls always give the same bytes, dated 1 January 2000.
///
/// Files with no sector chosen follow the directories in the order that they were added, stepping over
/// those that have one. Sectors are encoded as they are read, so empty space costs nothing.
/// The first 16 sectors are empty: the disc has no licence, and an unmodified console will not start it.
#[derive(Clone, Debug)]
#[must_use]
pub struct DiscBuilder {
    volume: String,
    files: Vec<File>,
    least_sectors: u32,
    audio: Vec<Vec<u8>>,
}

impl DiscBuilder {
    /// An empty disc with this volume name.
    pub fn new(volume: &str) -> Self {
        Self {
            volume: volume.into(),
            files: Vec::new(),
            least_sectors: 0,
            audio: Vec::new(),
        }
    }

    /// Makes the data track at least this long.
    pub fn sectors(mut self, least: u32) -> Self {
        self.least_sectors = least;
        self
    }

    /// Adds an executable, and a `SYSTEM.CNF` that starts it.
    pub fn boot(self, path: &str, exe: &Exe) -> Self {
        let name = path
            .trim_start_matches(['/', '\\'])
            .replace('/', "\\")
            .to_ascii_uppercase();
        let config = SystemCnf {
            boot: format!("cdrom:\\{name};1"),
            stack: 0x801f_fff0,
            ..SystemCnf::default()
        };
        self.file("SYSTEM.CNF", config.to_string().into_bytes())
            .file(path, exe.to_bytes())
    }

    /// Adds a file, and the directories on its path. Names are stored in capitals.
    pub fn file(self, path: &str, bytes: Vec<u8>) -> Self {
        self.add(path, None, Content::Data(bytes))
    }

    /// Adds a file that starts at a chosen sector.
    pub fn file_at(self, path: &str, lba: Lba, bytes: Vec<u8>) -> Self {
        self.add(path, Some(lba), Content::Data(bytes))
    }

    /// Adds an interleaved stream, its subheaders exactly as given.
    pub fn stream(self, path: &str, sectors: Vec<StreamSector>) -> Self {
        self.add(path, None, Content::Stream(sectors))
    }

    /// Adds an interleaved stream that starts at a chosen sector.
    pub fn stream_at(self, path: &str, lba: Lba, sectors: Vec<StreamSector>) -> Self {
        self.add(path, Some(lba), Content::Stream(sectors))
    }

    /// Adds an audio track of left and right samples at 44,100 Hz, after a gap of two seconds.
    pub fn audio_track(mut self, samples: &[[i16; 2]]) -> Self {
        let mut bytes: Vec<u8> = samples
            .as_flattened()
            .iter()
            .flat_map(|sample| sample.to_le_bytes())
            .collect();
        bytes.resize(bytes.len().next_multiple_of(Sector::SIZE), 0);
        self.audio.push(bytes);
        self
    }

    fn add(mut self, path: &str, at: Option<Lba>, content: Content) -> Self {
        self.files.push(File {
            path: path.into(),
            at,
            content,
        });
        self
    }

    /// Lays the disc out. It fails on a bad or repeated name, and on files that overlap or do not fit.
    pub fn build(self) -> Result<Disc> {
        let name = format!("disc {}", self.volume);
        let is_plain = |byte: u8| byte == b' ' || byte.is_ascii_graphic();
        if self.volume.len() > 32 || !self.volume.bytes().all(is_plain) {
            let remedy = "use up to 32 ASCII characters";
            return Err(invalid(name, "its name does not fit ISO 9660", remedy));
        }
        self.files.iter().try_for_each(check_payloads)?;
        let mut tree = Tree::of(&self.files)?;
        let (places, end) = place(&self.files, tree.place_directories())?;
        // Drives read ahead, so two empty seconds follow the last file.
        let sectors = (end + Msf::LEAD_IN).0.max(self.least_sectors);

        let mut extents =
            records::system_extents(&self.volume, &tree, &self.files, &places, sectors);
        let files = places
            .into_iter()
            .zip(self.files.into_iter().map(|file| file.content));
        extents.extend(files.filter(|(_, content)| content.sectors() > 0));

        let mut plan = Plan::new(&name, "made in memory");
        plan.begin_track(TrackKind::Mode2)?;
        let track = Store::new(
            &name,
            u64::from(sectors) * Sector::SIZE as u64,
            DataTrack(extents),
        );
        plan.append(sectors.into(), Some(Run::packed(track, Layout::Raw)))?;
        for bytes in self.audio {
            plan.begin_track(TrackKind::Audio)?;
            plan.append(Msf::LEAD_IN.into(), None)?;
            plan.mark_start();
            let sectors = (bytes.len() / Sector::SIZE) as u64;
            plan.append(
                sectors,
                Some(Run::packed(Store::memory(&name, bytes), Layout::Raw)),
            )?;
        }
        plan.finish()
    }
}

fn check_payloads(file: &File) -> Result<()> {
    let Content::Stream(sectors) = &file.content else {
        return Ok(());
    };
    for (index, sector) in sectors.iter().enumerate() {
        let form2 = sector.subheader.submode.contains(Submode::FORM_2);
        let room = if form2 {
            Sector::FORM_2_SIZE
        } else {
            Sector::DATA_SIZE
        };
        if sector.payload.len() > room {
            let cause = format!(
                "sector {index} has {} bytes, and its form holds {room}",
                sector.payload.len()
            );
            return Err(invalid(
                &file.path,
                cause,
                "split the data between more sectors",
            ));
        }
    }
    Ok(())
}

/// Gives each file its first sector, none before `free`; and the sector after the last file.
fn place(files: &[File], free: Lba) -> Result<(Vec<Lba>, Lba)> {
    // The start of each range taken, with its end and its owner.
    let mut taken = BTreeMap::from([(Lba(0), (free, "the directories"))]);
    for file in files.iter().filter(|file| file.content.sectors() > 0) {
        let Some(start) = file.at else { continue };
        let end = start + file.content.sectors();
        if let Some((_, &(other_end, other))) = taken
            .range(..end)
            .next_back()
            .filter(|(_, (other_end, _))| *other_end > start)
        {
            let cause =
                format!("at sector {start} it would overlap {other}, up to sector {other_end}");
            return Err(invalid(&file.path, cause, "choose another sector"));
        }
        taken.insert(start, (end, &file.path));
    }
    let mut places = Vec::with_capacity(files.len());
    let mut next = free;
    for file in files {
        if file.at.is_none() {
            let sectors = file.content.sectors();
            while let Some((_, &(end, _))) = taken
                .range(..next + sectors)
                .next_back()
                .filter(|(_, (end, _))| *end > next)
            {
                next = end;
            }
            places.push(next);
            next += sectors;
        }
        places.extend(file.at);
    }
    let end = taken.values().map(|&(end, _)| end).fold(next, Lba::max);
    if end.0 > limits::SECTORS {
        return Err(too_large("the disc", "sectors", limits::SECTORS));
    }
    Ok((places, end))
}

/// The data track: what starts at each sector, with empty sectors between.
struct DataTrack(BTreeMap<Lba, Content>);

impl Bytes for DataTrack {
    /// Only a [`Run`] reads it, so always one whole sector.
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        let lba = Lba((offset / Sector::SIZE as u64) as u32);
        let extent = self.0.range(..=lba).next_back();
        let sector =
            extent.and_then(|(start, content)| content.sector((lba.0 - start.0) as usize, lba));
        let empty = || {
            let submode = if (Lba(12)..DESCRIPTOR).contains(&lba) {
                Submode::FORM_2
            } else {
                Submode::DATA
            };
            Sector::mode2(
                lba,
                Subheader {
                    submode,
                    ..Subheader::DATA
                },
                &[],
            )
        };
        into.copy_from_slice(&sector.unwrap_or_else(empty).0);
        Ok(())
    }
}
