//! Which scenarios are played, and where their recordings are.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use lockstep::Scenario;
use miette::miette;
use rayon::iter::{ParallelBridge, ParallelIterator};
use walkdir::WalkDir;

use crate::Subject;

/// The most scenarios in a folder, and the most random pads that are recorded.
pub(crate) const MAX_SCENARIOS: usize = 10_000;

/// A scenario that has been named. Its file is read when its turn comes.
#[derive(Clone)]
pub struct Entry {
    /// Its file, or its name in the built-in suite.
    pub path: PathBuf,
    /// Its path from the folder in which it was found, or else its file's name.
    pub(crate) short_path: PathBuf,
    pub(crate) built_in: Option<Arc<Scenario>>,
}

impl Entry {
    pub(crate) fn file(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            short_path: path.file_name().unwrap_or_default().into(),
            built_in: None,
        }
    }

    fn built_in(scenario: &Scenario) -> Self {
        Self {
            built_in: Some(Arc::new(scenario.clone())),
            ..Self::file(Path::new(scenario.name()))
        }
    }

    /// Reads the scenario.
    pub fn open(&self) -> lockstep::Result<Scenario> {
        match &self.built_in {
            Some(scenario) => Ok(Scenario::clone(scenario)),
            None => Scenario::open(&self.path),
        }
    }
}

impl Subject {
    /// The scenarios that files, folders and built-in names stand for; with none, the built-in suite.
    pub fn scenarios(&self, arguments: &[PathBuf]) -> miette::Result<Vec<Entry>> {
        let suite = if self.options.is_foreign {
            Vec::new()
        } else {
            self.edition.suite()?
        };
        if arguments.is_empty() {
            self.check_suite(&suite)?;
            return Ok(suite.iter().map(Entry::built_in).collect());
        }
        let mut entries = Vec::new();
        for path in arguments {
            let built_in = suite
                .iter()
                .find(|scenario| path.as_os_str() == scenario.name());
            if path.is_dir() {
                entries.extend(self.files_in(path)?);
            } else if let Some(built_in) = built_in
                && !path.exists()
            {
                entries.push(Entry::built_in(built_in));
            } else if !suite.is_empty() && is_a_bare_name(path) {
                let name = path.to_string_lossy();
                return Err(miette!(
                    help = psx_files::suggest(&name, suite.iter().map(Scenario::name)),
                    "there is no file or built-in scenario `{name}`"
                ));
            } else {
                entries.push(Entry::file(path));
            }
        }
        Ok(entries)
    }

    /// The TOML files in a folder and all below it, in order, but for the profile's own.
    fn files_in(&self, folder: &Path) -> miette::Result<Vec<Entry>> {
        let options = &self.options;
        let profiles = options.profile.iter().chain(&options.amendments);
        let profiles: Vec<PathBuf> = profiles.flat_map(|path| path.canonicalize()).collect();
        let mut entries = Vec::new();
        for found in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
            let found = found.map_err(|error| {
                miette!(
                    help = "mend or remove it, or name the scenarios one by one",
                    "cannot read all of {}: {error}",
                    folder.display()
                )
            })?;
            let path = found.path();
            let extension = path.extension().unwrap_or_default();
            if !extension.eq_ignore_ascii_case("toml")
                || path.is_dir()
                || path
                    .canonicalize()
                    .is_ok_and(|file| profiles.contains(&file))
            {
                continue;
            }
            if entries.len() == MAX_SCENARIOS {
                return Err(miette!(
                    help = "part them among several folders, and compare one at a time",
                    "{} holds over {MAX_SCENARIOS} scenarios",
                    folder.display()
                ));
            }
            entries.push(Entry {
                short_path: path.strip_prefix(folder).unwrap_or(path).to_owned(),
                ..Entry::file(path)
            });
        }
        if entries.is_empty() {
            return Err(miette!(
                help = "scenarios are .toml files",
                "{} holds no scenario",
                folder.display()
            ));
        }
        Ok(entries)
    }
}

fn is_a_bare_name(path: &Path) -> bool {
    !path.exists() && path.extension().is_none() && path.components().count() == 1
}

/// Where each scenario's recording is: `path` itself for just one, unless that is a folder.
pub(crate) fn recording_paths(path: &Path, entries: &[Entry]) -> miette::Result<Vec<PathBuf>> {
    let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    if entries.len() == 1 && !is_folder {
        return Ok(vec![path.to_owned()]);
    }
    recordings_in(path, entries)
}

/// Each scenario's recording in `folder`, in subfolders like those of the scenarios.
pub(crate) fn recordings_in(folder: &Path, entries: &[Entry]) -> miette::Result<Vec<PathBuf>> {
    let mut taken = HashSet::new();
    let in_folder = |entry: &Entry| {
        let name = entry.short_path.with_extension("csv");
        if !taken.insert(name.to_string_lossy().to_lowercase()) {
            return Err(miette!(
                help = "rename one, or use two folders",
                "two scenarios would share the recording {}",
                name.display()
            ));
        }
        Ok(folder.join(name))
    };
    entries.iter().map(in_folder).collect()
}

/// Does `work` for each of `items` on all cores, and gives `take` the results in order, each as
/// soon as those before it are in. An error from `take` ends it.
pub(crate) fn in_order<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    take: impl FnMut(&T, R) -> miette::Result<()> + Send,
) -> miette::Result<()> {
    let queue = Mutex::new((take, BTreeMap::new(), 0));
    let has_failed = AtomicBool::new(false);
    (0..items.len()).par_bridge().try_for_each(|index| {
        let result = work(&items[index]);
        let (take, waiting, next) = &mut *queue.lock().unwrap_or_else(PoisonError::into_inner);
        waiting.insert(index, result);
        while !has_failed.load(Relaxed)
            && let Some(result) = waiting.remove(next)
        {
            take(&items[*next], result).inspect_err(|_| has_failed.store(true, Relaxed))?;
            *next += 1;
        }
        Ok(())
    })
}
