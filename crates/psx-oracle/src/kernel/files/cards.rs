//! The device `bu`: files on the memory cards.

use psx_disc::{CardFile, MemoryCard};

use super::block::{Errno, Field, FileBlock};
use super::search::{self, Found, matches};
use super::{ASYNCHRONOUS, CREATE, path_at};
use crate::kernel::card::{self, DIRECTORY_FRAMES, FRAME, Report, Transfer};
use crate::kernel::guest::length;
use crate::kernel::{FAILED, Flow};
use crate::machine::Machine;

const LONGEST_NAME: usize = 20;
const IN_USE: u32 = 0x50;
const DELETED: u32 = 0xa0;

fn name_at(m: &mut Machine, path: u32) -> String {
    path_at(m, path).chars().take(LONGEST_NAME).collect()
}

/// The first file on the card that matches.
fn resolve(card: &MemoryCard, pattern: &str) -> Result<CardFile, Errno> {
    if !card.is_formatted() {
        return Err(Errno::Device);
    }
    let mut files = card.files().into_iter();
    files
        .find(|file| matches(pattern, &file.name))
        .ok_or(Errno::NotFound)
}

fn refuse(m: &mut Machine, file: FileBlock, error: Errno) -> Flow {
    Flow::Return(file.conclude(m, Err(error), FAILED))
}

/// The transfers that change `count` entries of the directory. Each write is checked.
fn entry_writes(count: usize) -> Vec<Transfer> {
    [Transfer::Directory, Transfer::Info].repeat(count)
}

/// Works on the card's directory, and waits as long as a console would. `work` gives the transfers
/// that its changes would take.
fn with_directory(
    m: &mut Machine,
    file: FileBlock,
    work: impl FnOnce(&mut MemoryCard) -> Result<Vec<Transfer>, Errno>,
) -> Flow {
    let port = file.get(m, Field::Port);
    if card::is_busy(m, port) {
        return refuse(m, file, Errno::Device);
    }
    let mut transfers = card::mount(m, port);
    let changed = card::at(m, port).ok_or(Errno::Device).and_then(work);
    let outcome = changed.map(|writes| {
        transfers.extend(writes);
        0
    });
    let result = file.conclude(m, outcome, FAILED);
    // A file that is opened not to wait does not have the card looked at again.
    if file.get(m, Field::Mode) & ASYNCHRONOUS != 0 && transfers.len() == 1 {
        return Flow::Return(result);
    }
    card::post(m, port, transfers, Report::Caller(file));
    card::wait(m, port, result, FAILED)
}

pub fn open(m: &mut Machine, block: u32, path: u32, mode: u32) -> Flow {
    let file = FileBlock(block);
    let name = name_at(m, path);
    let mut opened = None;
    let flow = with_directory(m, file, |card| {
        if mode & CREATE == 0 {
            opened = Some(resolve(card, &name)?);
            return Ok(Vec::new());
        }
        let created = opened.insert(card.create(&name, mode as usize >> 16)?);
        Ok(entry_writes(created.blocks.len()))
    });
    if let Some(opened) = opened {
        file.set(m, Field::Size, opened.size() as u32);
        file.set(m, Field::Start, u32::from(opened.blocks[0]) - 1);
    }
    flow
}

pub fn read(m: &mut Machine, block: u32, to: u32, size: u32) -> Flow {
    transfer(m, FileBlock(block), size, |frame, offset| Transfer::Read {
        frame,
        to: to.wrapping_add(offset),
    })
}

pub fn write(m: &mut Machine, block: u32, from: u32, size: u32) -> Flow {
    transfer(m, FileBlock(block), size, |frame, offset| Transfer::Write {
        frame,
        from: from.wrapping_add(offset),
    })
}

/// `each` makes the transfer of a frame, given its offset in the buffer.
fn transfer(
    m: &mut Machine,
    file: FileBlock,
    size: u32,
    each: impl Fn(u16, u32) -> Transfer,
) -> Flow {
    let port = file.get(m, Field::Port);
    let frames = match frames_to_move(m, file, length(size)) {
        Ok(frames) => frames,
        Err(error) => return refuse(m, file, error),
    };
    let moved = frames.len() as u32 * FRAME;
    let offsets = (0..).step_by(FRAME as usize);
    let mut transfers: Vec<Transfer> = frames
        .into_iter()
        .zip(offsets)
        .map(|(frame, offset)| each(frame, offset))
        .collect();
    if let Some(Transfer::Write { .. }) = transfers.last() {
        transfers.push(Transfer::Info);
    }
    file.set_error(m, Errno::None);
    file.advance(m, moved);
    if file.get(m, Field::Mode) & ASYNCHRONOUS != 0 {
        card::post(m, port, transfers, Report::FileEvents(file));
        return Flow::Return(0);
    }
    card::post(m, port, transfers, Report::Caller(file));
    card::wait(m, port, moved, FAILED)
}

/// The whole frames that hold the file's next `size` bytes, as far as it reaches. With the card gone there
/// are none, and the operation finds that out in its own time.
fn frames_to_move(m: &mut Machine, file: FileBlock, size: u32) -> Result<Vec<u16>, Errno> {
    let port = file.get(m, Field::Port);
    let position = file.get(m, Field::Position);
    let start = file.get(m, Field::Start);
    if card::is_busy(m, port) {
        return Err(Errno::Device);
    }
    if !position.is_multiple_of(FRAME) || position >= file.get(m, Field::Size) {
        return Err(Errno::Invalid);
    }
    let Some(card) = card::at(m, port) else {
        return Ok(Vec::new());
    };
    let mut files = card.files().into_iter();
    let found = files
        .find(|found| u32::from(found.blocks[0]) - 1 == start)
        .ok_or(Errno::Device)?;
    let offsets = (position as usize..)
        .step_by(FRAME as usize)
        .take((size / FRAME) as usize);
    Ok(offsets.map_while(|offset| found.frame_at(offset)).collect())
}

pub fn format(m: &mut Machine, block: u32) -> Flow {
    with_directory(m, FileBlock(block), |card| {
        card.format();
        Ok(vec![Transfer::Directory; DIRECTORY_FRAMES])
    })
}

pub fn erase(m: &mut Machine, block: u32, path: u32) -> Flow {
    let pattern = name_at(m, path);
    with_directory(m, FileBlock(block), |card| {
        let file = resolve(card, &pattern)?;
        card.delete(&file.name)?;
        Ok(entry_writes(file.blocks.len()))
    })
}

pub fn undelete(m: &mut Machine, block: u32, path: u32) -> Flow {
    let name = name_at(m, path);
    with_directory(m, FileBlock(block), |card| {
        card.undelete(&name)?;
        Ok(entry_writes(resolve(card, &name)?.blocks.len()))
    })
}

pub fn rename(m: &mut Machine, block: u32, old: u32, _new_block: u32, new: u32) -> Flow {
    let pattern = name_at(m, old);
    let new = name_at(m, new);
    with_directory(m, FileBlock(block), |card| {
        card.rename(&resolve(card, &pattern)?.name, &new)?;
        Ok(entry_writes(1))
    })
}

pub fn first_file(m: &mut Machine, block: u32, path: u32, entry: u32) -> Flow {
    let port = FileBlock(block).get(m, Field::Port);
    if card::is_busy(m, port) {
        return Flow::Return(0);
    }
    let transfers = card::mount(m, port);
    let finds_deleted = m.kernel.files.find_mode != 0;
    let (files, attributes) = match card::at(m, port) {
        Some(card) if finds_deleted => (card.deleted_files(), DELETED),
        Some(card) => (card.files(), IN_USE),
        None => (Vec::new(), 0),
    };
    let found = files.into_iter().map(|file| Found {
        attributes,
        size: file.size() as u32,
        first_sector: file.frame_at(0).unwrap_or(0).into(),
        name: file.name,
    });
    let pattern = path_at(m, path);
    let result = search::begin(m, found.collect(), &pattern, entry);
    card::post(m, port, transfers, Report::Nobody);
    card::wait(m, port, result, 0)
}

pub fn set_find_mode(m: &mut Machine, mode: u32) {
    m.kernel.files.find_mode = mode;
}

pub fn find_mode(m: &mut Machine) -> u32 {
    m.kernel.files.find_mode
}
