//! Cue sheets: laying out a disc from the files and indices that one lists.

mod clonecd;
mod locate;
mod names;
mod numbered;
mod sheet;

use std::io::Seek;
use std::path::{Path, PathBuf};

use super::file_system::{FileSystem, folder_of, has_extension, name_of};
use super::{bare, ecm};
use crate::disc::{Layout, Plan, Run, TrackKind};
use crate::error::{Result, reading, unsupported};
use crate::limits;
use crate::store::Store;
pub(super) use clonecd::is_description;
use names::{base_name, stem};
pub(super) use numbered::track_number;
use sheet::{File, Sheet};
pub(super) use sheet::{is_sheet, track_format};

/// Reads a cue sheet or a CloneCD description.
fn read_sheet(path: &Path, store: &Store) -> Result<Sheet> {
    let bytes = store.read_whole(limits::CUE_BYTES, "bytes in a cue sheet")?;
    if is_description(&bytes) {
        clonecd::parse(store.name(), path, &bytes)
    } else {
        Sheet::parse(store.name(), &bytes)
    }
}

fn is_named_as_a_sheet(path: &Path) -> bool {
    has_extension(path, &["cue", "ccd"])
}

/// The readable sheets among some files.
fn sheets_among<'a>(
    system: &'a dyn FileSystem,
    files: &'a [PathBuf],
) -> impl Iterator<Item = (&'a PathBuf, Sheet)> {
    let paths = files.iter().filter(|path| is_named_as_a_sheet(path));
    paths.filter_map(|path| Some((path, read_sheet(path, &system.peek(path).ok()?).ok()?)))
}

/// The disc whose data track is `track`, with the other tracks that a sheet beside it lists or that
/// are numbered after it.
pub(super) fn plan_around(system: &dyn FileSystem, track: &Path, store: &Store) -> Result<Plan> {
    let files = system.list(folder_of(track)).unwrap_or_default().files;
    let own_stem = stem(&name_of(track));
    let mut failure = None;
    for path in files.iter().filter(|path| is_named_as_a_sheet(path)) {
        let is_namesake = stem(&name_of(path)) == own_stem;
        let sheet = match system.peek(path).and_then(|head| read_sheet(path, &head)) {
            Ok(sheet) => sheet,
            Err(error) => {
                failure = failure.or(is_namesake.then_some(error));
                continue;
            }
        };
        let is_about_it = is_namesake || stem(base_name(&sheet.files[0].name)) == own_stem;
        if sheet.tracks.len() == 1 || !is_about_it {
            continue;
        }
        let found = locate::locate(system, path, &sheet);
        if found.is_ok_and(|found| found[0].path != folder_of(path).join(name_of(track))) {
            continue;
        }
        match plan(system, path, &system.open(path)?) {
            Ok(mut plan) => {
                let [track, sheet] = [track, path].map(|path| system.describe(path));
                plan.repaired(format_args!(
                    "{track} is part of a disc of several tracks; using {sheet}"
                ));
                return Ok(plan);
            }
            Err(error) => failure = Some(error),
        }
    }
    if failure.is_none()
        && let Some(sheet) = numbered::sheet(system, track, &files)?
    {
        return lay_out(system, track, &sheet);
    }
    let mut plan = bare::plan(&ecm::unpacked(store.clone())?)?;
    if let Some(error) = failure {
        plan.lacks(format_args!(
            "{} is read alone, with no audio tracks, as its sheet cannot be used: {error}",
            store.name()
        ));
    }
    Ok(plan)
}

pub(super) fn plan(system: &dyn FileSystem, path: &Path, store: &Store) -> Result<Plan> {
    lay_out(system, path, &read_sheet(path, store)?)
}

fn lay_out(system: &dyn FileSystem, path: &Path, sheet: &Sheet) -> Result<Plan> {
    let mut assembler = Assembler {
        sheet,
        plan: Plan::new(&sheet.name, sheet.format),
        track: None,
        layout: Layout::Raw,
        stride: 0,
    };
    for repair in &sheet.repairs {
        assembler
            .plan
            .repaired(format_args!("{}: {repair}", sheet.name));
    }
    for (file, found) in sheet.files.iter().zip(locate::locate(system, path, sheet)?) {
        let used = found
            .path
            .strip_prefix(folder_of(path))
            .unwrap_or(&found.path)
            .display();
        if found.path != folder_of(path).join(&file.name) {
            let place = sheet.place(file.line);
            assembler.plan.repaired(format_args!(
                "{place}: \"{}\" is not there; using \"{used}\"",
                file.name
            ));
        }
        if found.is_guess {
            let cause = format!(
                "the file \"{}\" is missing, and \"{used}\" may be another disc",
                file.name
            );
            assembler.plan.guess = Some(sheet.error(
                file.line,
                cause,
                "if it is the same, write its name on that line",
            ));
        }
        assembler.lay_file(file, sound_of(ecm::unpacked(system.open(&found.path)?)?)?)?;
    }
    assembler.end_track()?;
    Ok(assembler.plan)
}

/// The samples of a WAV file, or `store` itself if it is not a sound file.
fn sound_of(store: Store) -> Result<Store> {
    let refuse = |cause: &str| {
        let remedy = "convert it with `ffmpeg -i OLD -ar 44100 -ac 2 NEW.wav`, and name that in the cue sheet";
        unsupported(store.name(), cause, remedy)
    };
    let head = store.read(0, 12)?;
    let magics: [&[u8]; 6] = [
        b"fLaC",
        b"OggS",
        b"MAC \x96\x0f",
        b"ID3\x03\0",
        b"ID3\x04\0",
        b"FORM",
    ];
    if !matches!(
        head[..],
        [b'R', b'I', b'F', b'F', .., b'W', b'A', b'V', b'E']
    ) {
        let is_compressed = magics.iter().any(|magic| head.starts_with(magic));
        if is_compressed || has_extension(Path::new(store.name()), &["mp3", "ape"]) {
            return Err(refuse(
                "the track is compressed sound, which is not read here",
            ));
        }
        return Ok(store);
    }
    let wav = hound::WavReader::new(store.reader()).map_err(|error| refuse(&error.to_string()))?;
    let spec = wav.spec();
    let size = u64::from(wav.len()) * 2;
    if (spec.channels, spec.sample_rate, spec.bits_per_sample) != (2, 44_100, 16) {
        return Err(refuse("the track is not 16-bit stereo at 44,100 Hz"));
    }
    let start = wav
        .into_inner()
        .stream_position()
        .map_err(|error| reading(store.name(), &error))?;
    Ok(store.slice(start, size))
}

/// Lays a sheet's files down in turn.
struct Assembler<'a> {
    sheet: &'a Sheet,
    plan: Plan,
    /// The track being laid, and how its sectors are kept.
    track: Option<usize>,
    layout: Layout,
    stride: u32,
}

impl Assembler<'_> {
    fn lay_file(&mut self, file: &File, mut rest: Store) -> Result<()> {
        let mut marks = file.marks.as_slice();
        let mut at = 0;
        if self.track.is_none() {
            (rest, at) = self.begin_disc(file, rest)?;
            marks = &marks[marks.partition_point(|mark| mark.track == 0)..];
        } else if self.track != Some(marks[0].track) {
            // What comes before a file's first index is its first track's gap.
            self.begin_track(marks[0].track)?;
        }
        for mark in marks {
            let sectors = u64::from(mark.sector.saturating_sub(at));
            let size = sectors * u64::from(self.stride);
            if size >= rest.len() {
                let cause = format!("{} ends before this index", rest.name());
                let remedy = "the file is cut short, or belongs to another sheet: copy or dump the disc again, or give the first .bin alone to do without the other tracks";
                return Err(self.sheet.error(mark.line, cause, remedy));
            }
            self.plan
                .append(sectors, Some(self.run(file, rest.clone())))?;
            rest = rest.slice(size, u64::MAX);
            at = mark.sector;
            if self.track != Some(mark.track) {
                self.begin_track(mark.track)?;
            }
            if mark.is_start {
                self.plan.mark_start();
            }
        }
        let run = self.run(file, rest);
        bare::append_all(&mut self.plan, run)
    }

    /// Begins the first track, trusting its content over the sheet. Returns the file from sector 0 of the
    /// disc on, and the number of that sector in it.
    fn begin_disc(&mut self, file: &File, store: Store) -> Result<(Store, u32)> {
        let stated = &self.sheet.tracks[0];
        let start = file
            .marks
            .iter()
            .find(|mark| mark.is_start)
            .map_or(0, |mark| mark.sector);
        let Some((kind, run)) = bare::sniff(&store)? else {
            self.begin_track(0)?;
            return Ok((
                store.slice(u64::from(start) * u64::from(self.stride), u64::MAX),
                start,
            ));
        };
        let found = ((store.len() - run.store.len()) / u64::from(run.stride)) as u32;
        if (kind, run.stride, found) != (stated.kind, stated.layout.size(), start) {
            let place = self.sheet.place(stated.line);
            self.plan.repaired(format_args!("{place}: the track is not as described; it has {} bytes a sector, from sector {found} of its file", run.stride));
        }
        self.track = Some(0);
        self.layout = run.layout;
        self.stride = run.stride;
        self.plan.begin_track(kind)?;
        Ok((run.store, found))
    }

    fn begin_track(&mut self, index: usize) -> Result<()> {
        self.end_track()?;
        let track = &self.sheet.tracks[index];
        self.track = Some(index);
        self.layout = track.layout;
        self.stride = self.layout.size();
        self.plan.begin_track(track.kind)?;
        // The gap before the first track is before sector 0.
        self.plan
            .append(if index == 0 { 0 } else { track.pregap.into() }, None)
    }

    fn end_track(&mut self) -> Result<()> {
        self.plan.append(
            self.track
                .map_or(0, |index| self.sheet.tracks[index].postgap.into()),
            None,
        )
    }

    fn run(&self, file: &File, store: Store) -> Run {
        let is_audio = self
            .track
            .is_some_and(|index| self.sheet.tracks[index].kind == TrackKind::Audio);
        let layout = if is_audio && file.big_endian {
            Layout::BigEndian
        } else {
            self.layout
        };
        Run {
            store,
            layout,
            stride: self.stride,
        }
    }
}
