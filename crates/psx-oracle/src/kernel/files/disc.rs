//! The device `cdrom:`.

use psx_disc::Lba;
use xxhash_rust::xxh3::xxh3_64;

use super::block::{Errno, Field, FileBlock};
use super::path_at;
use super::search::{self, Found};
use crate::kernel::FAILED;
use crate::kernel::cd::{self, SECTOR};
use crate::kernel::guest::length;
use crate::machine::Machine;

const VOLUME_DESCRIPTOR: Lba = Lba(16);

/// Tells the disc in the drive from the one that a file was opened on.
fn disc_id(m: &Machine) -> Result<u32, Errno> {
    let disc = m.disc.as_ref().ok_or(Errno::Device)?;
    let volume = disc
        .read(VOLUME_DESCRIPTOR, SECTOR)
        .map_err(|_| Errno::Device)?;
    Ok(xxh3_64(&volume) as u32)
}

pub fn open(m: &mut Machine, block: u32, path: u32) -> u32 {
    let file = FileBlock(block);
    let result = find(m, file, path);
    file.conclude(m, result, FAILED)
}

fn find(m: &mut Machine, file: FileBlock, path: u32) -> Result<u32, Errno> {
    let path = path_at(m, path);
    let entry = cd::find(m, &path);
    let id = disc_id(m)?;
    let entry = entry.ok_or(Errno::NotFound)?;
    file.set(m, Field::Port, id);
    file.set(m, Field::Size, entry.size);
    file.set(m, Field::Start, entry.lba.0);
    Ok(0)
}

pub fn read(m: &mut Machine, block: u32, to: u32, size: u32) -> u32 {
    let file = FileBlock(block);
    let result = read_sectors(m, file, to, length(size));
    file.conclude(m, result, FAILED)
}

fn read_sectors(m: &mut Machine, file: FileBlock, to: u32, size: u32) -> Result<u32, Errno> {
    let position = file.get(m, Field::Position);
    let end = file.get(m, Field::Size);
    if !(position | size).is_multiple_of(SECTOR) || position >= end {
        return Err(Errno::Invalid);
    }
    if disc_id(m)? != file.get(m, Field::Port) {
        return Err(Errno::Device);
    }
    let moved = size.min(end - position);
    let first = Lba(file.get(m, Field::Start).saturating_add(position / SECTOR));
    let bytes = cd::read(m, first, moved.div_ceil(SECTOR)).ok_or(Errno::Device)?;
    m.place_bytes(to, &bytes);
    file.advance(m, moved);
    Ok(moved)
}

pub fn change_directory(m: &mut Machine, _block: u32, path: u32) {
    m.kernel.cd.directory = path_at(m, path);
}

pub fn first_file(m: &mut Machine, _block: u32, path: u32, entry: u32) -> u32 {
    let path = path_at(m, path).to_ascii_uppercase();
    let (directory, pattern) = path.split_at(path.rfind('\\').map_or(0, |slash| slash + 1));
    let files = list(m, directory).unwrap_or_default();
    search::begin(m, files, pattern, entry)
}

fn list(m: &mut Machine, directory: &str) -> Option<Vec<Found>> {
    let directory = cd::find(m, directory)?;
    let entries = m.disc.as_ref()?.list(&directory).ok()?;
    let found = entries.into_iter().map(|entry| Found {
        name: format!("{}{}", entry.name(), if entry.is_dir() { "" } else { ";1" }),
        attributes: 0,
        size: entry.size,
        first_sector: entry.lba.0,
    });
    Some(found.collect())
}
