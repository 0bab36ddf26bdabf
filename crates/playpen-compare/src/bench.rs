//! Both sides together: comparing them over scenarios, and recording the original.

use std::path::{Path, PathBuf};

use lockstep::{Fuzzed, Recording, Section, Source};
use psx_files::{Error, Files, NewFile, shell};

use crate::suite::{Entry, in_order, recording_paths};
use crate::{Case, Ports, Subject};

/// The two sides. Threads share it.
pub struct Bench<'a> {
    /// The original's side.
    pub subject: &'a Subject,
    /// The port's side.
    pub ports: Ports,
    /// Whether a divergence is traced to the original's instructions.
    pub why: bool,
}

/// What came of one scenario.
pub enum Done {
    /// It was compared with its own pad.
    Compared(Box<Section>),
    /// Its random pads agreed.
    Fuzzed(Fuzzed),
    /// One of its random pads diverged.
    Shrunk {
        /// The pads before that one, and the finding.
        fuzzed: Fuzzed,
        /// The scenario that was written for it.
        entry: Entry,
        /// That scenario's comparison.
        section: Box<Section>,
    },
    /// It was recorded in this file, with these notes from the oracle.
    Recorded(PathBuf, Vec<String>),
}

/// Takes each scenario's result in turn. One scenario's error does not stop the others.
pub type Take<'a> = dyn FnMut(&Entry, miette::Result<Done>) -> miette::Result<()> + Send + 'a;

impl Bench<'_> {
    /// Compares every scenario: with the original, or with its recording in or at `against`.
    pub fn compare_all(
        &self,
        entries: &[Entry],
        against: Option<&Path>,
        take: &mut Take<'_>,
    ) -> miette::Result<()> {
        let stored = against.map(|path| recording_paths(path, entries));
        let stored = stored.transpose()?.unwrap_or_default();
        let work = |&(index, entry): &(usize, &Entry)| {
            let case = self.subject.case(&entry.open()?)?;
            let stored = stored.get(index).map(PathBuf::as_path);
            let section = self.compare(&case, &entry.path, stored)?;
            Ok(Done::Compared(section.into()))
        };
        let numbered: Vec<_> = entries.iter().enumerate().collect();
        in_order(&numbered, work, |(_, entry), done| take(entry, done))
    }

    /// Compares the port with the original, or with the recording at `stored`. `path` names the
    /// scenario in the command that repeats it.
    pub fn compare(
        &self,
        case: &Case,
        path: &Path,
        stored: Option<&Path>,
    ) -> miette::Result<Section> {
        let plan = &case.plan;
        let options = &self.subject.options;
        // The port comes first, so that one which cannot start is not found out only after a long boot.
        let mut port = self.ports.open(case, false)?;
        let recording = stored.map(Recording::file);
        let original;
        let source = match &recording {
            Some(recording) => {
                if options.original.is_some() {
                    recording.check_against(plan, &*self.subject.original(case)?)?;
                }
                Source::Recording(recording)
            }
            None => {
                original = self.subject.original(case)?;
                Source::Original(&original)
            }
        };
        let mut outcome = if options.screens {
            plan.compare_and_plot(source, &mut *port)?
        } else {
            plan.compare(source, &mut *port)?
        };
        outcome.finish(&mut *port)?;
        if let Some(divergence) = &outcome.divergence {
            let notes = self.subject.name_objects(case, divergence);
            outcome.notes.extend(notes.unwrap_or_default());
        }
        let mut section = Section::new(plan, outcome);
        section.command = Some(self.command(path, stored));
        if self.why
            && let Source::Original(original) = source
            && let Some(divergence) = &section.outcome.divergence
        {
            section.why = Some(original.why(plan, divergence, self.ports.second_original())?);
        }
        if options.screens {
            section.add_screens(plan, source, &mut *self.ports.open(case, true)?);
        }
        Ok(section)
    }

    /// The command that repeats a scenario's comparison.
    fn command(&self, scenario: &Path, stored: Option<&Path>) -> String {
        let mut words = vec!["playpen compare".to_owned(), shell::path(scenario)];
        for (flag, path) in self.subject.flags() {
            words.push(format!("{flag} {}", shell::path(path)));
        }
        words.push(self.ports.flags());
        words.extend(stored.map(|path| format!("--against {}", shell::path(path))));
        words.retain(|word| !word.is_empty());
        words.join(" ")
    }
}

impl Subject {
    /// The files that playing `entries` reads and that an output could be mistaken for.
    pub fn inputs(&self, entries: &[Entry]) -> Files {
        let mut files = Files::default();
        files.reads(entries.iter().map(|entry| &entry.path));
        files.reads(self.flags().into_iter().map(|(_, path)| path));
        files
    }

    /// Plays every scenario on the original alone, and keeps its recording in or at `path`.
    pub fn record_all(
        &self,
        entries: &[Entry],
        path: &Path,
        take: &mut Take<'_>,
    ) -> miette::Result<()> {
        let paths = recording_paths(path, entries)?;
        if paths[0] != path {
            make_folders(&paths)?;
        }
        self.inputs(entries)
            .writes(&paths, Recording::FILE_KIND)
            .check()?;
        let jobs: Vec<_> = entries.iter().zip(&paths).collect();
        let work =
            |(entry, path): &(&Entry, &PathBuf)| self.record(&self.case(&entry.open()?)?, path);
        in_order(&jobs, work, |(entry, _), done| take(entry, done))
    }

    pub(crate) fn record(&self, case: &Case, path: &Path) -> miette::Result<Done> {
        let mut file = NewFile::create(path).map_err(|error| Error::unwritable(path, &error))?;
        let notes = self
            .original(case)?
            .write_recording(&case.plan, &mut file)?;
        file.finish()
            .map_err(|error| Error::unwritable(path, &error))?;
        Ok(Done::Recorded(path.to_owned(), notes))
    }
}

/// Makes the folders that these files will be in.
pub(crate) fn make_folders(files: &[PathBuf]) -> miette::Result<()> {
    for folder in files.iter().filter_map(|file| file.parent()) {
        std::fs::create_dir_all(folder).map_err(|error| Error::unwritable(folder, &error))?;
    }
    Ok(())
}
