//! Random pads, shared among the scenarios of a suite.

use std::path::{Path, PathBuf};

use lockstep::{Fuzz, Recording, Scenario};
use miette::miette;
use psx_files::Error;

use crate::bench::{Done, Take, make_folders};
use crate::suite::{Entry, MAX_SCENARIOS, in_order, recordings_in};
use crate::{Bench, Case, Subject};

/// Each scenario's random pads. Every one gets at least one, but for a known failure: what that
/// forgives holds only for its own pad, so it is played with that.
pub fn share(all: &Fuzz, entries: &[Entry]) -> Vec<Option<Fuzz>> {
    let is_known = |entry: &Entry| {
        entry
            .open()
            .is_ok_and(|scenario| scenario.is_known_failure())
    };
    let known: Vec<bool> = entries.iter().map(is_known).collect();
    let count = known.iter().filter(|is_known| !**is_known).count() as u32;
    let mut shares = (0..count).map(|index| {
        let mut fuzz = all.clone();
        fuzz.pads = (all.pads / count + u32::from(index < all.pads % count)).max(1);
        // Scenarios that start alike must not get the same pads.
        fuzz.seed = all.seed.wrapping_add(u64::from(index) * 1_000_003);
        fuzz
    });
    let next = |is_known: bool| if is_known { None } else { shares.next() };
    known.into_iter().map(next).collect()
}

impl Bench<'_> {
    /// Plays each scenario's share of pads, until one diverges. That one is shrunk, and written
    /// at `out` or else in a new file. `progress` is called after each pad.
    pub fn fuzz_all(
        &self,
        entries: &[Entry],
        shares: &[Option<Fuzz>],
        out: Option<&Path>,
        progress: &(dyn Fn() + Sync),
        take: &mut Take<'_>,
    ) -> miette::Result<()> {
        for (entry, share) in entries.iter().zip(shares) {
            let done = self.fuzz(entry, share.as_ref(), out, progress);
            let has_diverged = matches!(done, Ok(Done::Shrunk { .. }));
            take(entry, done)?;
            if has_diverged {
                break;
            }
        }
        Ok(())
    }

    fn fuzz(
        &self,
        entry: &Entry,
        fuzz: Option<&Fuzz>,
        out: Option<&Path>,
        progress: &(dyn Fn() + Sync),
    ) -> miette::Result<Done> {
        let case = self.subject.case(&entry.open()?)?;
        let Some(fuzz) = fuzz else {
            return Ok(Done::Compared(
                self.compare(&case, &entry.path, None)?.into(),
            ));
        };
        let original = self.subject.original(&case)?;
        let new_port = || self.ports.open(&case, false);
        let fuzzed = fuzz.run(&original, &case.plan, &new_port, progress)?;
        let Some(finding) = &fuzzed.finding else {
            return Ok(Done::Fuzzed(fuzzed));
        };
        let path = out.map_or_else(|| unused_name(&entry.path), Path::to_owned);
        psx_files::write(&path, &finding.scenario)
            .map_err(|error| Error::unwritable(&path, &error))?;
        let shrunk = Scenario::parse(&path.to_string_lossy(), &finding.scenario)?;
        Ok(Done::Shrunk {
            section: self
                .compare(&self.subject.case(&shrunk)?, &path, None)?
                .into(),
            entry: Entry::file(&path),
            fuzzed,
        })
    }

    /// Compares the pads that [`Subject::record_random`] kept in `folder`.
    pub fn compare_random(
        &self,
        entries: &[Entry],
        shares: &[Option<Fuzz>],
        folder: &Path,
        take: &mut Take<'_>,
    ) -> miette::Result<()> {
        let pads = StoredPad::all(entries, shares, folder)?;
        let work = |pad: &StoredPad<'_>| {
            let (case, _) = pad.case(self.subject)?;
            let section = self.compare(&case, &pad.entry.path, Some(&pad.recording))?;
            Ok(Done::Compared(section.into()))
        };
        in_order(&pads, work, |pad, done| take(&pad.entry, done))
    }
}

impl Subject {
    /// Keeps each random pad in `folder`, as a scenario and its recording.
    pub fn record_random(
        &self,
        entries: &[Entry],
        shares: &[Option<Fuzz>],
        folder: &Path,
        take: &mut Take<'_>,
    ) -> miette::Result<()> {
        let pads = StoredPad::all(entries, shares, folder)?;
        let recordings: Vec<PathBuf> = pads.iter().map(|pad| pad.recording.clone()).collect();
        let made = pads.iter().filter(|pad| pad.random.is_some());
        make_folders(&recordings)?;
        self.inputs(entries)
            .writes(&recordings, Recording::FILE_KIND)
            .writes(made.map(|pad| &pad.entry.path), Fuzz::FILE_KIND)
            .check()?;
        let work = |pad: &StoredPad<'_>| {
            let (case, text) = pad.case(self)?;
            if let Some(text) = text {
                psx_files::write(&pad.entry.path, text)
                    .map_err(|error| Error::unwritable(&pad.entry.path, &error))?;
            }
            self.record(&case, &pad.recording)
        };
        in_order(&pads, work, |pad, done| take(&pad.entry, done))
    }
}

/// One pad in a folder of recordings.
struct StoredPad<'a> {
    /// The scenario that plays it.
    entry: Entry,
    recording: PathBuf,
    /// Unless it is a known failure's own: the scenario that it is made from, its share, and its number.
    random: Option<(&'a Entry, &'a Fuzz, u32)>,
}

impl<'a> StoredPad<'a> {
    fn all(
        entries: &'a [Entry],
        shares: &'a [Option<Fuzz>],
        folder: &Path,
    ) -> miette::Result<Vec<Self>> {
        if count(shares) > MAX_SCENARIOS as u64 {
            return Err(miette!(
                help = "ask for fewer, and longer ones with `--frames`",
                "at most {MAX_SCENARIOS} random pads can be recorded"
            ));
        }
        let mut pads = Vec::new();
        for ((entry, share), recording) in entries
            .iter()
            .zip(shares)
            .zip(recordings_in(folder, entries)?)
        {
            let Some(fuzz) = share else {
                pads.push(Self {
                    entry: entry.clone(),
                    recording,
                    random: None,
                });
                continue;
            };
            let stem = recording.file_stem().unwrap_or_default().to_string_lossy();
            for index in 0..fuzz.pads {
                let recording =
                    recording.with_file_name(format!("{stem}-random-{}.csv", index + 1));
                pads.push(Self {
                    entry: Entry::file(&recording.with_extension("toml")),
                    recording,
                    random: Some((entry, fuzz, index)),
                });
            }
        }
        Ok(pads)
    }

    /// The case, and its scenario's text if that is made here.
    fn case(&self, subject: &Subject) -> miette::Result<(Case, Option<String>)> {
        let Some((source, fuzz, index)) = self.random else {
            return Ok((subject.case(&self.entry.open()?)?, None));
        };
        let text = fuzz.scenario(&subject.case(&source.open()?)?.plan, index)?;
        let scenario = Scenario::parse(&self.entry.path.to_string_lossy(), &text)?;
        Ok((subject.case(&scenario)?, Some(text)))
    }
}

/// How many random pads the shares come to.
pub fn count(shares: &[Option<Fuzz>]) -> u64 {
    shares
        .iter()
        .flatten()
        .map(|fuzz| u64::from(fuzz.pads))
        .sum()
}

/// `STEM-shrunk.toml`, or with a number if that is taken.
fn unused_name(scenario: &Path) -> PathBuf {
    let stem = scenario.file_stem().unwrap_or_default().to_string_lossy();
    let mut path = PathBuf::from(format!("{stem}-shrunk.toml"));
    let mut number = 1;
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = format!("{stem}-shrunk-{number}.toml").into();
    }
    path
}
