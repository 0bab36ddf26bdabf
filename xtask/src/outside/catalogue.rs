//! The list of outside programs, and where each of them is in a folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use miette::{Result, miette};
use serde::Deserialize;

use crate::files;

/// No listed program or picture is larger, so larger files are not read.
const LARGEST_FILE: u64 = 8 << 20;

/// Programs from one source, or of one kind.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Suite {
    pub name: String,
    /// The vertical blanks that a program runs for, unless it has a number of its own.
    pub blanks: usize,
    /// Whether the programs' pictures are compared with the peer's.
    #[serde(default)]
    pub peer: bool,
    /// The hash of the font in which the programs draw their results, which then count as printed.
    pub font: Option<String>,
    pub programs: Vec<Program>,
}

/// A program, and what is expected of it.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    pub name: String,
    pub sha1: Option<String>,
    /// Text in the executable, for one that is published only as source and so has no one hash.
    pub banner: Option<String>,
    pub blanks: Option<usize>,
    /// Text that it must print.
    #[serde(default)]
    pub prints: Vec<String>,
    /// How many lines it must print that begin with `pass`. None may begin with `fail`.
    pub passes: Option<usize>,
    /// The columns at the end of each row that it prints, such as `ours console`. Each of our
    /// figures must be within a fifth of the console's.
    pub figures: Option<String>,
    /// The hash of a picture that video memory must equal.
    pub vram: Option<String>,
    /// The hash of a picture that the screen must equal.
    pub screen: Option<String>,
    /// A pad script that must change what it draws.
    pub pad: Option<String>,
    /// Failures that are understood.
    #[serde(default)]
    pub known: Vec<Known>,
}

/// A failure that is expected word for word. It is a fault if it changes, or goes away.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Known {
    pub failure: String,
    pub cause: String,
    /// Whether it shows only beside the peer.
    #[serde(default)]
    pub peer: bool,
}

/// A folder of programs and pictures, under any names.
pub struct Folder {
    pub suites: Vec<Suite>,
    by_hash: HashMap<String, PathBuf>,
    by_banner: HashMap<String, PathBuf>,
}

/// The suites of a user's catalogue, or of our own.
fn suites(catalogue: Option<&Path>) -> Result<Vec<Suite>> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Catalogue {
        suite: Vec<Suite>,
    }
    let text = catalogue.map(files::read_text).transpose()?;
    let parsed =
        toml::from_str::<Catalogue>(text.as_deref().unwrap_or(include_str!("catalogue.toml")));
    let name = catalogue.unwrap_or("catalogue.toml".as_ref()).display();
    let help = "xtask/src/outside/catalogue.toml shows the form";
    let parsed = parsed.map_err(|error| miette!(help = help, "{name}: {error}"))?;
    Ok(parsed.suite)
}

impl Folder {
    /// Reads every file at any depth. Links are followed to files, but not to folders.
    pub fn search(root: &Path, catalogue: Option<&Path>) -> Result<Self> {
        let suites = suites(catalogue)?;
        let mut by_hash = HashMap::new();
        let mut by_banner = HashMap::new();
        for entry in walkdir::WalkDir::new(root).sort_by_file_name() {
            let entry = entry.map_err(|error| files::unreadable(root, error))?;
            let path = entry.into_path();
            let metadata = path.metadata();
            if !metadata.is_ok_and(|file| file.is_file() && file.len() <= LARGEST_FILE) {
                continue;
            }
            let bytes = files::read(&path)?;
            if bytes.starts_with(b"PS-X EXE") {
                let programs = suites.iter().flat_map(|suite| &suite.programs);
                for banner in programs.filter_map(|program| program.banner.as_ref()) {
                    if memchr::memmem::find(&bytes, banner.as_bytes()).is_some() {
                        by_banner.entry(banner.clone()).or_insert(path.clone());
                    }
                }
            }
            let hash = sha1_smol::Sha1::from(&bytes).digest().to_string();
            by_hash.entry(hash).or_insert(path);
        }
        Ok(Self {
            suites,
            by_hash,
            by_banner,
        })
    }

    pub fn file(&self, sha1: &str) -> Option<&Path> {
        self.by_hash.get(sha1).map(PathBuf::as_path)
    }

    pub fn program(&self, program: &Program) -> Option<&Path> {
        match (&program.sha1, &program.banner) {
            (Some(sha1), _) => self.file(sha1),
            (None, banner) => self.by_banner.get(banner.as_ref()?).map(PathBuf::as_path),
        }
    }

    /// The program with this name in the catalogue.
    pub fn named(&self, name: &str) -> Option<&Path> {
        let mut programs = self.suites.iter().flat_map(|suite| &suite.programs);
        self.program(programs.find(|program| program.name == name)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_has_a_name_of_its_own_one_identity_and_a_sound_script() {
        let mut names = std::collections::HashSet::new();
        let suites = suites(None).unwrap();
        for program in suites.iter().flat_map(|suite| &suite.programs) {
            assert!(names.insert(program.name.clone()), "{} twice", program.name);
            assert_ne!(
                program.sha1.is_some(),
                program.banner.is_some(),
                "{}",
                program.name
            );
            let pad = program.pad.as_deref().unwrap_or("");
            assert!(pad.parse::<psx_pad::Script>().is_ok(), "{}", program.name);
        }
    }

    #[test]
    fn files_are_found_by_what_is_in_them() {
        let root = files::scratch().unwrap();
        let (program, other) = (root.path().join("a/b/any.name"), root.path().join("abc"));
        files::save(&program, b"PS-X EXE \ngpu/lines").unwrap();
        files::save(&root.path().join("a/a.c"), b"source \ngpu/quad").unwrap();
        files::save(&other, b"abc").unwrap();
        let folder = Folder::search(root.path(), None).unwrap();
        assert_eq!(folder.named("gpu/lines"), Some(&*program));
        assert_eq!(folder.named("gpu/quad"), None);
        assert_eq!(
            folder.file("a9993e364706816aba3e25717850c26c9cd0d89d"),
            Some(&*other)
        );
    }
}
