//! The device `bu`: files on the memory cards.

use psx_disc::{CardFile, MemoryCard};

use super::block::{Errno, Field, FileBlock};
use super::search::{self, Found, matches};
use super::{ASYNCHRONOUS, CREATE, path_at};
use crate::kernel::FAILED;
use crate::kernel::card::{self, FRAME, Report, Transfer};
use crate::kernel::guest::length;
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

/// Changes the card's directory. A console checks what it has written, and that has an event.
fn change_directory<T>(
    m: &mut Machine,
    file: FileBlock,
    change: impl FnOnce(&mut MemoryCard) -> Result<T, Errno>,
) -> Result<T, Errno> {
    let changed = change(mounted(m, file)?)?;
    card::announce_done(m);
    Ok(changed)
}

fn mounted(m: &mut Machine, file: FileBlock) -> Result<&mut MemoryCard, Errno> {
    let port = file.get(m, Field::Port);
    card::mount(m, port);
    card::at(m, port).ok_or(Errno::Device)
}

fn conclude(m: &mut Machine, file: FileBlock, result: Result<(), Errno>) -> u32 {
    file.conclude(m, result.map(|()| 0), FAILED)
}

pub fn open(m: &mut Machine, block: u32, path: u32, mode: u32) -> u32 {
    let file = FileBlock(block);
    let name = name_at(m, path);
    let opened = if mode & CREATE == 0 {
        mounted(m, file).and_then(|card| resolve(card, &name))
    } else {
        change_directory(m, file, |card| Ok(card.create(&name, mode as usize >> 16)?))
    };
    let result = opened.map(|opened| {
        file.set(m, Field::Size, opened.size() as u32);
        file.set(m, Field::Start, u32::from(opened.blocks[0]) - 1);
    });
    conclude(m, file, result)
}

pub fn read(m: &mut Machine, block: u32, to: u32, size: u32) -> u32 {
    let file = FileBlock(block);
    let result = transfer(m, file, size, |frame, offset| Transfer::Read {
        frame,
        to: to.wrapping_add(offset),
    });
    file.conclude(m, result, FAILED)
}

pub fn write(m: &mut Machine, block: u32, from: u32, size: u32) -> u32 {
    let file = FileBlock(block);
    let result = transfer(m, file, size, |frame, offset| Transfer::Write {
        frame,
        from: from.wrapping_add(offset),
    });
    file.conclude(m, result, FAILED)
}

/// `each` makes the transfer of a frame, given its offset in the buffer.
fn transfer(
    m: &mut Machine,
    file: FileBlock,
    size: u32,
    each: impl Fn(u16, u32) -> Transfer,
) -> Result<u32, Errno> {
    let port = file.get(m, Field::Port);
    let frames = frames_to_move(m, file, length(size))?;
    let moved = frames.len() as u32 * FRAME;
    let offsets = (0..).step_by(FRAME as usize);
    let mut transfers: Vec<Transfer> = frames
        .into_iter()
        .zip(offsets)
        .map(|(frame, offset)| each(frame, offset))
        .collect();
    let writes = matches!(transfers.last(), Some(Transfer::Write { .. }));
    if writes || transfers.is_empty() {
        transfers.push(Transfer::Info);
    }
    let waits = file.get(m, Field::Mode) & ASYNCHRONOUS == 0;
    let succeeded = if waits {
        card::finish_operation(m, port);
        card::transfer_now(m, port, &transfers)
    } else {
        card::post(m, port, transfers, Report::FileEvents(file))
    };
    if !succeeded {
        return Err(Errno::Device);
    }
    if waits && writes {
        card::announce_done(m);
    }
    file.advance(m, moved);
    Ok(if waits { moved } else { 0 })
}

/// The whole frames that hold the file's next `size` bytes, as far as it reaches. With the card gone
/// there are none, and the operation finds that out in its own time.
fn frames_to_move(m: &mut Machine, file: FileBlock, size: u32) -> Result<Vec<u16>, Errno> {
    let position = file.get(m, Field::Position);
    let start = file.get(m, Field::Start);
    if !position.is_multiple_of(FRAME) || position >= file.get(m, Field::Size) {
        return Err(Errno::Invalid);
    }
    let Some(card) = card::at(m, file.get(m, Field::Port)) else {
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

pub fn format(m: &mut Machine, block: u32) -> u32 {
    let result = mounted(m, FileBlock(block)).map(MemoryCard::format);
    conclude(m, FileBlock(block), result)
}

pub fn erase(m: &mut Machine, block: u32, path: u32) -> u32 {
    let pattern = name_at(m, path);
    let result = change_directory(m, FileBlock(block), |card| {
        Ok(card.delete(&resolve(card, &pattern)?.name)?)
    });
    conclude(m, FileBlock(block), result)
}

pub fn undelete(m: &mut Machine, block: u32, path: u32) -> u32 {
    let name = name_at(m, path);
    let result = change_directory(m, FileBlock(block), |card| Ok(card.undelete(&name)?));
    conclude(m, FileBlock(block), result)
}

pub fn rename(m: &mut Machine, block: u32, old: u32, _new_block: u32, new: u32) -> u32 {
    let pattern = name_at(m, old);
    let new = name_at(m, new);
    let result = change_directory(m, FileBlock(block), |card| {
        Ok(card.rename(&resolve(card, &pattern)?.name, &new)?)
    });
    conclude(m, FileBlock(block), result)
}

pub fn first_file(m: &mut Machine, block: u32, path: u32, entry: u32) -> u32 {
    let finds_deleted = m.kernel.files.find_mode != 0;
    let (files, attributes) = match mounted(m, FileBlock(block)) {
        Ok(card) if finds_deleted => (card.deleted_files(), DELETED),
        Ok(card) => (card.files(), IN_USE),
        Err(_) => (Vec::new(), 0),
    };
    let found = files.into_iter().map(|file| Found {
        attributes,
        size: file.size() as u32,
        first_sector: file.frame_at(0).unwrap_or(0).into(),
        name: file.name,
    });
    let pattern = path_at(m, path);
    search::begin(m, found.collect(), &pattern, entry)
}

pub fn set_find_mode(m: &mut Machine, mode: u32) {
    m.kernel.files.find_mode = mode;
}

pub fn find_mode(m: &mut Machine) -> u32 {
    m.kernel.files.find_mode
}
