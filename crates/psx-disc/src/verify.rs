//! Finding what is damaged or missing in a disc's image.

use std::sync::Arc;

use crate::address::{Lba, Msf};
use crate::disc::{Disc, Layout, Track, TrackKind};
use crate::error::Result;
use crate::iso::{DESCRIPTOR, Entry, Storage};
use crate::sector::{SYNC, Sector, Submode};

/// What [`Disc::verify`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Verification {
    /// The sectors that cannot be read, are in the wrong place, are blank inside a file, or have the wrong codes.
    pub damaged: Vec<Lba>,
    /// What is wrong with the image as a whole, a line each.
    pub faults: Vec<String>,
    /// The sectors whose codes were checked.
    pub checked: u32,
    /// Those that have none: audio, Form 2 that leaves its code out, and all of a 2048-byte image.
    pub unchecked: u32,
}

impl Disc {
    /// Reads every sector of every track, and tells `progress` of each.
    pub fn verify(&self, mut progress: impl FnMut(Lba)) -> Verification {
        let mut found = Verification::default();
        found.faults.clone_from(&self.plan.lacking);
        found
            .faults
            .extend(self.verify_checksums().err().map(|error| error.to_string()));
        let has_codes = self.keeps_streams();
        let mut blank = Vec::new();
        let mut form_2 = Vec::new();
        for track in self.tracks() {
            let data_end = self.start_of_unmarked_gap(track);
            for lba in (track.start.0..track.end.0).map(Lba) {
                progress(lba);
                let Ok(sector) = self.sector(lba) else {
                    found.damaged.push(lba);
                    continue;
                };
                if track.kind == TrackKind::Audio || !has_codes {
                    found.unchecked += 1;
                    continue;
                }
                if lba >= data_end {
                    found.unchecked += 1;
                    blank.push(lba);
                    continue;
                }
                // Mastering often leaves the parity of a data track's last sector wrong.
                let is_last = lba + 1 == data_end;
                if !sector.is_sound_at(lba) || !is_last && !sector.is_intact() {
                    found.damaged.push(lba);
                } else if sector.is_form2() {
                    form_2.push(lba);
                } else if sector.is_blank() {
                    blank.push(lba);
                }
                if sector.leaves_out_its_code() {
                    found.unchecked += 1;
                } else {
                    found.checked += 1;
                }
            }
        }
        self.verify_files(&blank, &form_2, &mut found);
        found.damaged.sort();
        found.damaged.dedup();
        found
    }

    /// Where a track ends, less the two seconds before an audio track if its sheet has no index for them.
    fn start_of_unmarked_gap(&self, track: &Track) -> Lba {
        let next = self.track_at(track.end);
        if !next.is_some_and(|next| next.kind == TrackKind::Audio && next.pregap == next.start) {
            return track.end;
        }
        let is_sound = |&lba: &u32| {
            self.sector(Lba(lba))
                .is_ok_and(|sector| !sector.0.starts_with(&SYNC))
        };
        let gap = (track.start.0..track.end.0)
            .rev()
            .take(Msf::LEAD_IN as usize)
            .take_while(is_sound);
        gap.last().map_or(track.end, Lba)
    }

    /// Checks the checksum that an ECM file has of its whole image. Its sectors' codes prove nothing,
    /// since they are worked out as it is read.
    pub fn verify_checksums(&self) -> Result<()> {
        let mut stores: Vec<_> = self.runs().map(|run| &run.store).collect();
        stores.dedup_by(|next, first| next.name() == first.name());
        stores.into_iter().try_for_each(|store| store.verify())
    }

    /// A dumper puts a blank sector, whose codes hold, in the place of one that it cannot read.
    fn verify_files(&self, blank: &[Lba], form_2: &[Lba], found: &mut Verification) {
        if self.volume().is_err() {
            return;
        }
        let entries = match self.entries() {
            Ok(entries) => entries,
            Err(error) => return found.faults.push(error.to_string()),
        };
        let marks_data = self.marks_data();
        // Files may overlap, so each blank sector is looked at once.
        let mut next = Lba(0);
        let mut files: Vec<&Entry> = entries
            .iter()
            .filter(|entry| entry.storage != Storage::Audio)
            .collect();
        files.sort_by_key(|file| file.lba);
        for file in files {
            // A stream has blank sectors between its channels, and is not always marked as one.
            if marks_data
                && file.storage != Storage::Stream
                && inside(form_2, file.lba, file.end()).is_empty()
            {
                found
                    .damaged
                    .extend(inside(blank, file.lba.max(next), file.end()));
                next = next.max(file.end());
            }
        }
        if found.faults.is_empty()
            && let Some(file) = entries.iter().find(|entry| !self.holds(entry))
        {
            found
                .faults
                .push(format!("{} lies outside the image's tracks", file.path));
        }
    }

    /// Whether all of a file is in the image, and in a track of its own kind.
    pub(crate) fn holds(&self, entry: &Entry) -> bool {
        if entry.size == 0 {
            return true;
        }
        let last = self.track_at(Lba(entry.end().0 - 1));
        last.is_some_and(|track| {
            track.kind != TrackKind::Audio
                || entry.storage == Storage::Audio
                || entry.lba >= track.start
        })
    }

    /// Whether the tool that made the disc wrote error codes. Some write filler in their place.
    pub(crate) fn has_codes(&self) -> bool {
        self.sector(DESCRIPTOR)
            .is_ok_and(|sector| sector.is_sound_at(DESCRIPTOR))
    }

    /// Whether that tool flagged the sectors of files, so that a blank one stands out.
    pub(crate) fn marks_data(&self) -> bool {
        self.sector(DESCRIPTOR)
            .is_ok_and(|sector| sector.subheader().submode != Submode::default())
    }

    fn shortfall(&self) -> Option<String> {
        let claimed = self.volume().ok()?.sectors;
        (claimed > self.end().0).then(|| {
            format!(
                "{} is cut short or lacks a track: it has {} of its {claimed} sectors",
                self.name(),
                self.end()
            )
        })
    }

    /// The newly opened disc, with a note of anything that its image plainly lacks.
    pub(crate) fn with_notes_of_what_it_lacks(mut self) -> Self {
        let probe = self.with_own_digest();
        let mut notes = Vec::from_iter(probe.shortfall());
        let mut files_end = Lba(0);
        if !notes.is_empty() {
            let entries = probe.entries().unwrap_or_default().into_iter();
            let files = entries.filter(|entry| entry.storage != Storage::Audio && entry.size > 0);
            files_end = files.map(|file| file.end()).max().unwrap_or_default();
        }
        if probe.ends_in_sound() {
            notes.push(format!(
                "{} ends in sectors that are not data; if they are audio tracks, give its .cue or .ccd to have them",
                self.name()
            ));
        }
        drop(probe);
        if let Some(plan) = Arc::get_mut(&mut self.plan) {
            plan.files_end = files_end;
            notes.into_iter().for_each(|note| plan.lacks(note));
        }
        self
    }

    fn ends_in_sound(&self) -> bool {
        let is_raw = self.runs().all(|run| run.layout == Layout::Raw);
        let last = self.sector(Lba(self.end().0 - 1));
        is_raw
            && self
                .tracks()
                .iter()
                .all(|track| track.kind != TrackKind::Audio)
            && last.is_ok_and(|sector: Sector| !sector.0.starts_with(&SYNC))
    }
}

/// Those of some sectors, which are in order, from `start` to before `end`.
fn inside(sectors: &[Lba], start: Lba, end: Lba) -> &[Lba] {
    let from_start = &sectors[sectors.partition_point(|&lba| lba < start)..];
    &from_start[..from_start.partition_point(|&lba| lba < end)]
}
