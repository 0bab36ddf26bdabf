//! CHD files, as `chdman createcd` makes them.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use chd::Chd;
use chd::map::{CompressionTypeV5, MapEntry};
use chd::metadata::MetadataTag;

use super::cue::track_format;
use crate::disc::{Layout, Plan, Run, TrackKind};
use crate::error::{Result, damaged, reading, too_large, unsupported};
use crate::iso::latin1;
use crate::limits;
use crate::store::{Bytes, Reader, Store, by_pages, invalid_data, lock};

pub(super) const MAGIC: &[u8] = b"MComprHD";

/// Every sector has room for its subchannels, whatever its own size.
const FRAME: u32 = 2448;
const HEADER_SIZE: usize = 124;

/// The file's sectors, with the hunk that was unpacked last.
struct Hunks {
    chd: Chd<Reader>,
    bytes: Vec<u8>,
    number: Option<u64>,
}

impl Bytes for Mutex<Hunks> {
    fn read_at(&self, offset: u64, into: &mut [u8]) -> io::Result<()> {
        let Hunks { chd, bytes, number } = &mut *lock(self);
        by_pages(offset, into, bytes.len() as u64, |hunk, start, part| {
            if number.take() != Some(hunk) {
                guarded(|| chd.hunk(hunk as u32)?.read_hunk_in(&mut Vec::new(), bytes))?;
            }
            *number = Some(hunk);
            part.copy_from_slice(&bytes[start..][..part.len()]);
            Ok(())
        })
    }
}

/// Calls the decompressors, whose checks of damaged data end in a panic in places.
fn guarded<T>(call: impl FnOnce() -> chd::Result<T>) -> io::Result<T> {
    catch_unwind(AssertUnwindSafe(call))
        .unwrap_or(Err(chd::Error::DecompressionError))
        .map_err(|error| invalid_data(format_args!("the CHD cannot be unpacked ({error})")))
}

pub(super) fn plan(store: &Store) -> Result<Plan> {
    let unreadable = |error| reading(store.name(), &error);
    check_header(store)?;
    let mut chd = guarded(|| Chd::open(store.reader(), None)).map_err(unreadable)?;
    if !copies_are_sound(&chd) {
        return Err(damaged(
            store.name(),
            "a hunk is said to be a copy of one that is not there",
        ));
    }
    let tracks = guarded(|| track_descriptions(&mut chd)).map_err(unreadable)?;
    let size = chd.header().logical_bytes();
    let bytes = chd.get_hunksized_buffer();
    let frames = Store::new(
        store.name(),
        size,
        Mutex::new(Hunks {
            chd,
            bytes,
            number: None,
        }),
    );

    let mut plan = Plan::new(store.name(), "CHD");
    let mut first = 0;
    for text in &tracks {
        let track = Description::parse(text)
            .filter(|track| (first + track.frames) * u64::from(FRAME) <= size);
        let track = track.ok_or_else(|| {
            damaged(
                store.name(),
                format_args!("it has a track that makes no sense: {text:.100}"),
            )
        })?;
        let run = |from: u64| {
            Some(Run {
                store: frames.slice((first + from) * u64::from(FRAME), u64::MAX),
                layout: track.layout,
                stride: FRAME,
            })
        };
        let stored_gap = if track.keeps_pregap { track.pregap } else { 0 };
        plan.begin_track(track.kind)?;
        // The gap before the first track is before sector 0.
        if first > 0 {
            let gap = if track.keeps_pregap { run(0) } else { None };
            plan.append(track.pregap, gap)?;
        }
        plan.mark_start();
        plan.append(track.frames.saturating_sub(stored_gap), run(stored_gap))?;
        plan.append(track.postgap, None)?;
        first += track.frames.next_multiple_of(4);
    }
    Ok(plan)
}

/// Checks the numbers that decide how much memory the reader asks for.
fn check_header(store: &Store) -> Result<()> {
    let header = store.read(0, HEADER_SIZE as u64)?;
    if header.len() < HEADER_SIZE {
        return Err(damaged(store.name(), "the CHD ends inside its header"));
    }
    let number = |bytes: &[u8]| {
        bytes
            .iter()
            .fold(0, |value, &byte| value << 8 | u64::from(byte))
    };
    let refuse = |cause: &str, remedy: &str| Err(unsupported(store.name(), cause, remedy));
    let size = number(&header[32..40]);
    let map = number(&header[40..48]);
    let hunk = number(&header[56..60]);
    let unit = number(&header[60..64]);
    let is_compressed = number(&header[16..20]) != 0;
    if number(&header[12..16]) != 5 {
        refuse(
            "the CHD is not of version 5",
            "bring it up to date with `chdman copy -i OLD -o NEW`",
        )
    } else if header[104..].iter().any(|&byte| byte != 0) {
        refuse(
            "the CHD holds only its differences from a parent",
            "make it whole with `chdman copy -i CHILD -ip PARENT -o NEW`",
        )
    } else if unit != FRAME.into() || hunk < unit || hunk % unit != 0 {
        refuse(
            "the CHD is not of a CD",
            "make it from the disc's cue sheet with `chdman createcd`",
        )
    } else if size > limits::IMAGE_BYTES {
        Err(too_large(store.name(), "bytes", limits::IMAGE_BYTES))
    } else if hunk > limits::HUNK_BYTES.into() {
        Err(too_large(
            store.name(),
            "bytes in a hunk",
            limits::HUNK_BYTES,
        ))
    } else if map >= store.len()
        || (is_compressed && number(&store.read(map, 4)?) > store.len() - map)
    {
        Err(damaged(store.name(), "the CHD ends before its map does"))
    } else {
        Ok(())
    }
}

/// Whether every hunk that is a copy is a copy of one that is not, so that reading cannot go round for ever.
fn copies_are_sound(chd: &Chd<Reader>) -> bool {
    let source_of = |hunk: u64| match chd.map().get_entry(hunk as u32 as usize) {
        Some(MapEntry::V5Compressed(entry))
            if matches!(entry.hunk_type(), Ok(CompressionTypeV5::CompressionSelf)) =>
        {
            Some(entry.block_offset())
        }
        _ => None,
    };
    (0..chd.header().hunk_count().into())
        .filter_map(source_of)
        .all(|source| source_of(source).is_none())
}

fn track_descriptions(chd: &mut Chd<Reader>) -> chd::Result<Vec<String>> {
    let entries = chd
        .metadata_refs()
        .take(10 * limits::TRACKS)
        .collect::<chd::Result<Vec<_>>>()?;
    let tracks = entries
        .iter()
        .filter(|entry| [b"CHT2", b"CHTR"].contains(&&entry.metatag().to_be_bytes()));
    let text = |bytes: &[u8]| {
        latin1(&bytes[..bytes.len().min(256)])
            .trim_end_matches('\0')
            .to_owned()
    };
    tracks
        .take(limits::TRACKS + 1)
        .map(|entry| Ok(text(&entry.read(chd.inner())?.value)))
        .collect()
}

struct Description {
    kind: TrackKind,
    layout: Layout,
    /// Sectors in the file, counting the gap before the track if it is kept.
    frames: u64,
    pregap: u64,
    keeps_pregap: bool,
    postgap: u64,
}

impl Description {
    /// Reads `TRACK:2 TYPE:AUDIO SUBTYPE:NONE FRAMES:300 PREGAP:150 PGTYPE:VAUDIO PGSUB:NONE POSTGAP:0`.
    fn parse(text: &str) -> Option<Self> {
        let field = |key: &str| {
            text.split(' ')
                .find_map(|pair| pair.strip_prefix(key)?.strip_prefix(':'))
        };
        let count = |key: &str| field(key).unwrap_or("0").parse::<u32>().ok().map(u64::from);
        let (kind, layout) = match field("TYPE")? {
            "AUDIO" => (TrackKind::Audio, Layout::BigEndian),
            "MODE1" | "MODE2_FORM1" => track_format("MODE2/2048")?,
            "MODE1_RAW" => track_format("MODE1/2352")?,
            "MODE2" | "MODE2_FORM_MIX" => track_format("MODE2/2336")?,
            "MODE2_RAW" => track_format("MODE2/2352")?,
            other => track_format(other)?,
        };
        let keeps_pregap = field("PGTYPE").is_some_and(|kind| kind.starts_with('V'));
        Some(Self {
            kind,
            layout,
            frames: count("FRAMES")?,
            pregap: count("PREGAP")?,
            keeps_pregap,
            postgap: count("POSTGAP")?,
        })
    }
}
