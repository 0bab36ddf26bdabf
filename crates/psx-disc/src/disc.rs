//! A disc: its tracks, and where each of its sectors is kept.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::address::Lba;
use crate::digest::Reads;
use crate::error::{Error, Result, damaged, invalid, printable, reading, too_large};
use crate::limits;
use crate::sector::{Sector, Subheader, Submode};
use crate::store::Store;
use crate::subchannel::{self, Subchannel};

/// What a track holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrackKind {
    /// Data in Mode 1, as on a computer's disc.
    Mode1,
    /// Data in Mode 2, as on a PlayStation's.
    Mode2,
    /// CD audio.
    Audio,
}

/// One track.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Track {
    /// From 1.
    pub number: u8,
    /// What it holds.
    pub kind: TrackKind,
    /// The start of the gap before it (index 0), or `start` if it has none.
    pub pregap: Lba,
    /// Its start (index 1).
    pub start: Lba,
    /// The sector after its last.
    pub end: Lba,
}

/// How much of each sector an image keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// All of it.
    Raw,
    /// Sound, with each sample's high byte first.
    BigEndian,
    /// All that follows a Mode 2 header.
    Headerless,
    /// The 2048 bytes of data. The sector is made up again in Form 1, which is what the console expects.
    DataOnly,
}

impl Layout {
    pub fn size(self) -> u32 {
        match self {
            Self::Raw | Self::BigEndian => 2352,
            Self::Headerless => 2336,
            Self::DataOnly => 2048,
        }
    }
}

/// Sectors of one layout, `stride` bytes apart in a store.
#[derive(Clone)]
pub(crate) struct Run {
    pub store: Store,
    pub layout: Layout,
    pub stride: u32,
}

impl Run {
    /// Sectors with nothing between them.
    pub fn packed(store: Store, layout: Layout) -> Self {
        Self {
            store,
            layout,
            stride: layout.size(),
        }
    }

    fn read(&self, index: u32, lba: Lba) -> Result<Sector> {
        let read = |into: &mut [u8]| {
            self.store
                .read_at(u64::from(index) * u64::from(self.stride), into)
                .map_err(|error| {
                    reading(format_args!("{}, sector {lba}", self.store.name()), &error)
                })
        };
        let mut sector = Sector::with_header(lba, 2);
        match self.layout {
            Layout::Raw => read(&mut sector.0)?,
            Layout::BigEndian => {
                read(&mut sector.0)?;
                sector.0.chunks_exact_mut(2).for_each(<[u8]>::reverse);
            }
            Layout::Headerless => read(&mut sector.0[16..])?,
            Layout::DataOnly => {
                let mut data = [0; Sector::DATA_SIZE];
                read(&mut data)?;
                sector = Sector::mode2(lba, Subheader::DATA, &data);
            }
        }
        Ok(sector)
    }
}

/// A disc in the making, laid down from its first sector to its last.
#[derive(Default)]
pub(crate) struct Plan {
    name: String,
    format: &'static str,
    tracks: Vec<Track>,
    /// Each run with its first sector. `None` is a gap that the image leaves out.
    runs: Vec<(Lba, Option<Run>)>,
    end: Lba,
    repairs: Vec<String>,
    /// The repair that may have put another disc's file in the place of this one's.
    pub guess: Option<Error>,
    /// The repairs that say what the image lacks.
    pub lacking: Vec<String>,
    /// Where the last file ends, if the image is cut short.
    pub files_end: Lba,
}

impl Plan {
    pub fn new(name: &str, format: &'static str) -> Self {
        Self {
            name: printable(name),
            format,
            ..Self::default()
        }
    }

    /// Begins the next track's gap.
    pub fn begin_track(&mut self, kind: TrackKind) -> Result<()> {
        if self.tracks.len() == limits::TRACKS {
            return Err(too_large(&self.name, "tracks", limits::TRACKS));
        }
        let number = self.tracks.len() as u8 + 1;
        self.tracks.push(Track {
            number,
            kind,
            pregap: self.end,
            start: self.end,
            end: self.end,
        });
        Ok(())
    }

    /// Ends the gap: the track proper starts here.
    pub fn mark_start(&mut self) {
        if let Some(track) = self.tracks.last_mut() {
            track.start = self.end;
        }
    }

    /// Adds sectors to the track.
    pub fn append(&mut self, sectors: u64, run: Option<Run>) -> Result<()> {
        if sectors > u64::from(limits::SECTORS - self.end.0) {
            return Err(too_large(&self.name, "sectors", limits::SECTORS));
        }
        if sectors > 0 {
            self.runs.push((self.end, run));
            self.end += sectors as u32;
        }
        if let Some(track) = self.tracks.last_mut() {
            track.end = self.end;
        }
        Ok(())
    }

    /// Notes something that was wrong with the image and has been put right.
    pub fn repaired(&mut self, what: impl fmt::Display) {
        let note = printable(&what.to_string());
        if !self.repairs.contains(&note) {
            self.repairs.push(note);
        }
    }

    /// Notes a part of the disc that the image does not have.
    pub fn lacks(&mut self, what: impl fmt::Display) {
        self.lacking.push(printable(&what.to_string()));
        self.repaired(what);
    }

    pub fn finish(self) -> Result<Disc> {
        if self.tracks.is_empty() {
            return Err(damaged(&self.name, "it has no tracks"));
        }
        if let Some(track) = self.tracks.iter().find(|track| track.start == track.end) {
            return Err(damaged(
                &self.name,
                format_args!("track {} has no sectors", track.number),
            ));
        }
        Ok(Disc {
            reads: Arc::new(Reads::new(self.end)),
            plan: Arc::new(self),
            files: Arc::default(),
            subchannel: Arc::default(),
        })
    }
}

/// A disc. It reads each sector when asked, clones cheaply, and may be shared between threads.
#[derive(Clone)]
pub struct Disc {
    pub(crate) plan: Arc<Plan>,
    pub(crate) files: Arc<[PathBuf]>,
    pub(crate) subchannel: Arc<Subchannel>,
    pub(crate) reads: Arc<Reads>,
}

impl Disc {
    /// What to call the disc in a message: the path that it was opened from.
    pub fn name(&self) -> &str {
        &self.plan.name
    }

    /// The kind of image, in a few words.
    pub fn format(&self) -> &str {
        self.plan.format
    }

    /// What was wrong with the image and was put right on opening it, a line each. Tell the user.
    pub fn repairs(&self) -> &[String] {
        &self.plan.repairs
    }

    /// The files of the host that it is read from: its sheet and tracks or its archive, and those of
    /// the other discs in its playlist.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Refuses the disc if its sheet names a missing file, and nothing shows that the one which was
    /// used instead is the same. Call it before giving a verdict on the disc.
    pub fn check_is_no_guess(&self) -> Result<()> {
        self.plan.guess.clone().map_or(Ok(()), Err)
    }

    /// Whether the image is known to lack part of the disc. One of the [`repairs`](Self::repairs) says which.
    pub fn is_incomplete(&self) -> bool {
        !self.plan.lacking.is_empty()
    }

    /// Whether a sector is part of the disc's files, but the image is cut short before it.
    pub fn lacks(&self, lba: Lba) -> bool {
        (self.end()..self.plan.files_end).contains(&lba)
    }

    /// The tracks in order. There is at least one.
    pub fn tracks(&self) -> &[Track] {
        &self.plan.tracks
    }

    /// The track that a sector belongs to, counting the gap before it.
    pub fn track_at(&self, lba: Lba) -> Option<&Track> {
        self.tracks().iter().find(|track| lba < track.end)
    }

    /// The sector after the last, which is also their number.
    pub fn end(&self) -> Lba {
        self.plan.end
    }

    /// Whether the image keeps subheaders and Form 2 sectors, which XA sound and movies need.
    /// An image of 2048 bytes a sector does not.
    pub fn keeps_streams(&self) -> bool {
        self.runs().all(|run| run.layout != Layout::DataOnly)
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = &Run> {
        self.plan.runs.iter().filter_map(|(_, run)| run.as_ref())
    }

    /// Reads one raw sector.
    pub fn sector(&self, lba: Lba) -> Result<Sector> {
        let sector = self.unrecorded_sector(lba);
        self.reads.record(lba, self.hash_of(lba, &sector));
        sector
    }

    fn unrecorded_sector(&self, lba: Lba) -> Result<Sector> {
        let track = self.track_at(lba).ok_or_else(|| self.past_the_end(lba))?;
        let (first, run) = self.run_at(lba);
        match run {
            Some(run) => run.read(lba.0 - first.0, lba),
            None if track.kind == TrackKind::Audio => Ok(Sector::ZERO),
            None => Ok(Sector::mode2(
                lba,
                Subheader {
                    submode: Submode::FORM_2,
                    ..Subheader::default()
                },
                &[],
            )),
        }
    }

    fn run_at(&self, lba: Lba) -> &(Lba, Option<Run>) {
        let runs = &self.plan.runs;
        &runs[runs.partition_point(|(first, _)| *first <= lba) - 1]
    }

    /// The subchannels' bytes, in an image that has room for them after each sector.
    pub(crate) fn bytes_after_sector(&self, lba: Lba) -> Result<Vec<u8>> {
        match self.run_at(lba) {
            (first, Some(run)) if run.stride as usize == Sector::SIZE + subchannel::BYTES => {
                let start = u64::from(lba.0 - first.0) * u64::from(run.stride);
                run.store
                    .read(start + Sector::SIZE as u64, subchannel::BYTES as u64)
            }
            _ => Ok(Vec::new()),
        }
    }

    /// Reads `count` raw sectors in turn.
    pub fn sectors(&self, first: Lba, count: u32) -> impl Iterator<Item = Result<Sector>> + '_ {
        (0..count).map(move |index| self.sector(first + index))
    }

    /// Reads `size` bytes of data from the start of a sector on, 2048 from each.
    pub fn read(&self, first: Lba, size: u32) -> Result<Vec<u8>> {
        let count = size.div_ceil(Sector::DATA_SIZE as u32);
        self.check_range(first, count)?;
        let mut bytes = Vec::with_capacity(count as usize * Sector::DATA_SIZE);
        for sector in self.sectors(first, count) {
            bytes.extend_from_slice(sector?.data());
        }
        bytes.truncate(size as usize);
        Ok(bytes)
    }

    /// A number that tells discs apart and is the same for every kind of image of one disc. It covers
    /// the tracks, the volume descriptor and the first directories, and so is no proof against a patch.
    pub fn fingerprint(&self) -> Result<u32> {
        let mut hasher = crc32fast::Hasher::new();
        for track in self.tracks() {
            hasher.update(&track.start.0.to_le_bytes());
            hasher.update(&track.end.0.to_le_bytes());
        }
        for sector in self.sectors(Lba(16), self.end().0.saturating_sub(16).min(16)) {
            hasher.update(sector?.data());
        }
        Ok(hasher.finalize())
    }

    pub(crate) fn check_range(&self, first: Lba, count: u32) -> Result<()> {
        if count > 0 && first + count > self.end() {
            return Err(self.past_the_end(first + (count - 1)));
        }
        Ok(())
    }

    fn past_the_end(&self, lba: Lba) -> Error {
        invalid(
            self.name(),
            format_args!(
                "sector {lba} is wanted, but the image has only {}",
                self.end()
            ),
            "the image is probably cut short: copy or dump it again",
        )
    }
}

impl fmt::Debug for Disc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Disc")
            .field("name", &self.name())
            .field("tracks", &self.tracks())
            .finish_non_exhaustive()
    }
}
