//! The directories of a disc in the making.

use std::collections::BTreeMap;

use super::File;
use super::records;
use crate::address::Lba;
use crate::error::{Result, invalid, too_large};
use crate::limits;
use crate::sector::Sector;

/// The first of the four path tables, which follow the two volume descriptors.
pub(super) const PATH_TABLES: Lba = Lba(18);

/// A directory's path as its parts. The root has none.
pub(super) type Path = Vec<String>;

#[derive(Clone, Copy)]
pub(super) enum Child {
    /// The index of a file.
    File(usize),
    Directory,
}

#[derive(Default)]
pub(super) struct Directory {
    pub children: BTreeMap<String, Child>,
    pub lba: Lba,
    pub sectors: u32,
    /// Its place in the path table, from 1.
    pub number: u16,
}

/// Directories by depth and then by path, which is the order of the path table.
pub(super) struct Tree(BTreeMap<(usize, Path), Directory>);

impl Tree {
    pub fn of(files: &[File]) -> Result<Self> {
        let mut directories = BTreeMap::from([((0, Path::new()), Directory::default())]);
        for (index, file) in files.iter().enumerate() {
            let parts = parts_of(&file.path)?;
            for (depth, name) in parts.iter().enumerate() {
                let child = if depth + 1 == parts.len() {
                    Child::File(index)
                } else {
                    Child::Directory
                };
                let parent = directories
                    .entry((depth, parts[..depth].to_vec()))
                    .or_default();
                match (parent.children.insert(name.clone(), child), child) {
                    (None, _) | (Some(Child::Directory), Child::Directory) => {}
                    _ => {
                        let cause = format!("the disc has a {name} there already");
                        return Err(invalid(
                            &file.path,
                            cause,
                            "give each file a path of its own",
                        ));
                    }
                }
            }
        }
        if directories.len() > usize::from(u16::MAX)
            || files.len() + directories.len() > limits::ENTRIES
        {
            return Err(too_large(
                "the disc",
                "files and directories",
                limits::ENTRIES,
            ));
        }
        Ok(Self(directories))
    }

    /// The directories in the order of the path table.
    pub fn iter(&self) -> impl Iterator<Item = (&Path, &Directory)> {
        self.0
            .iter()
            .map(|((_, path), directory)| (path, directory))
    }

    pub fn get(&self, path: &[String]) -> &Directory {
        &self.0[&(path.len(), path.to_vec())]
    }

    /// The root is its own parent.
    pub fn parent(&self, path: &[String]) -> &Directory {
        self.get(&path[..path.len().saturating_sub(1)])
    }

    /// Gives each directory its sectors, after the path tables, and returns the first sector left free.
    pub fn place_directories(&mut self) -> Lba {
        let sectors_of = |bytes: usize| bytes.div_ceil(Sector::DATA_SIZE) as u32;
        let mut next = PATH_TABLES + 4 * sectors_of(records::path_table(self, false).len());
        for (index, directory) in self.0.values_mut().enumerate() {
            directory.number = index as u16 + 1;
            directory.lba = next;
            directory.sectors = sectors_of(records::directory_size(directory));
            next += directory.sectors;
        }
        next
    }
}

fn parts_of(path: &str) -> Result<Path> {
    let parts: Path = path
        .trim_start_matches(['/', '\\'])
        .split(['/', '\\'])
        .map(str::to_ascii_uppercase)
        .collect();
    let is_name = |part: &String| {
        (1..=30).contains(&part.len())
            && !part.ends_with('.')
            && part.matches('.').count() <= 1
            && part
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
    };
    if parts.len() > 8 || !parts.iter().all(is_name) {
        return Err(invalid(
            path,
            "not a path that ISO 9660 can hold",
            "use up to 8 names of up to 30 letters, digits, `_` and `-`, each with one `.` at most",
        ));
    }
    Ok(parts)
}
