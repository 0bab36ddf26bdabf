//! Files on the disc (`cdrom:`), on the cards (`bu00:`, `bu10:`) and the terminal (`tty:`).

mod devices;
mod names;
mod search;

use psx_disc::{CardError, Lba, MemoryCard};
use serde::{Deserialize, Serialize};

pub(super) use devices::{add_device, remove_device};
pub(super) use search::{first_file, next_file};

use super::guest::length;
use super::{FAILED, card, cd, events};
use crate::machine::Machine;
use names::{Device, card_path, parse, resolve};
use search::Found;

const HANDLES: usize = 16;
const FRAME: u32 = MemoryCard::FRAME_SIZE as u32;

/// Bits of `open`'s mode. The top half is the blocks of a new file.
const CREATE: u32 = 0x200;
const ASYNCHRONOUS: u32 = 0x8000;

/// The kernel's error numbers.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
enum Errno {
    #[default]
    None = 0,
    NotFound = 2,
    BadHandle = 9,
    Device = 0x10,
    Exists = 0x11,
    AcrossDevices = 0x12,
    UnknownDevice = 0x13,
    Invalid = 0x16,
    NoHandles = 0x18,
    NoBlocks = 0x1c,
}

impl From<CardError> for Errno {
    fn from(error: CardError) -> Self {
        match error {
            CardError::NotFound => Self::NotFound,
            CardError::Exists => Self::Exists,
            CardError::Full => Self::NoBlocks,
            CardError::BadName => Self::Invalid,
            _ => Self::Device,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Source {
    Terminal,
    Disc {
        first: Lba,
        size: u32,
    },
    Card {
        port: u32,
        name: String,
        asynchronous: bool,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct File {
    source: Source,
    position: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Files {
    open: [Option<File>; HANDLES],
    /// What `nextfile` has yet to give, last first.
    found: Vec<Found>,
    error: Errno,
}

impl Default for Files {
    /// Handles 0 and 1 are the terminal.
    fn default() -> Self {
        let terminal = File {
            source: Source::Terminal,
            position: 0,
        };
        Self {
            open: std::array::from_fn(|handle| (handle < 2).then(|| terminal.clone())),
            found: Vec::new(),
            error: Errno::None,
        }
    }
}

/// Runs `operation`. If it fails, records why and gives `failure`.
fn attempt(
    m: &mut Machine,
    failure: u32,
    operation: impl FnOnce(&mut Machine) -> Result<u32, Errno>,
) -> u32 {
    operation(m).unwrap_or_else(|error| {
        m.kernel.files.error = error;
        failure
    })
}

fn card_at(m: &mut Machine, port: u32) -> Result<&mut MemoryCard, Errno> {
    card::at(m, port).ok_or(Errno::Device)
}

fn file(m: &mut Machine, handle: u32) -> Result<&mut File, Errno> {
    let slot = m.kernel.files.open.get_mut(handle as usize);
    slot.and_then(Option::as_mut).ok_or(Errno::BadHandle)
}

fn open_source(m: &mut Machine, name: u32, mode: u32) -> Result<Source, Errno> {
    match parse(m, name)? {
        (Device::Terminal, _) => Ok(Source::Terminal),
        (Device::Disc, path) => {
            let entry = cd::find(m, &path).ok_or(Errno::NotFound)?;
            Ok(Source::Disc {
                first: entry.lba,
                size: entry.size,
            })
        }
        (Device::Card { .. }, _) => {
            let (port, path) = card_path(m, name)?;
            let card = card_at(m, port)?;
            let name = match mode & CREATE {
                0 => resolve(card, &path)?,
                _ => card.create(&path, mode as usize >> 16)?.name,
            };
            let asynchronous = mode & ASYNCHRONOUS != 0;
            Ok(Source::Card {
                port,
                name,
                asynchronous,
            })
        }
    }
}

pub(super) fn open(m: &mut Machine, name: u32, mode: u32) -> u32 {
    attempt(m, FAILED, |m| {
        let free = m.kernel.files.open.iter().position(Option::is_none);
        let handle = free.ok_or(Errno::NoHandles)?;
        let source = open_source(m, name, mode)?;
        m.kernel.files.open[handle] = Some(File {
            source,
            position: 0,
        });
        Ok(handle as u32)
    })
}

/// The whole of the file named at `name`, for the loader.
pub(super) fn read_whole(m: &mut Machine, name: u32) -> Option<Vec<u8>> {
    match open_source(m, name, 1).ok()? {
        Source::Terminal => None,
        Source::Disc { first, size } => cd::read(m, first, size),
        Source::Card { port, name, .. } => card::at(m, port)?.read_file(&name),
    }
}

pub(super) fn close(m: &mut Machine, handle: u32) -> u32 {
    attempt(m, FAILED, |m| {
        file(m, handle)?;
        m.kernel.files.open[handle as usize] = None;
        Ok(handle)
    })
}

/// As on the console, seeking from the end does not move.
pub(super) fn seek(m: &mut Machine, handle: u32, offset: u32, from: u32) -> u32 {
    attempt(m, FAILED, |m| {
        let file = file(m, handle)?;
        file.position = match from {
            0 => offset,
            1 => file.position.wrapping_add(offset),
            2 => file.position,
            _ => return Err(Errno::Invalid),
        };
        Ok(file.position)
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Read,
    Write,
}

pub(super) fn read(m: &mut Machine, handle: u32, to: u32, size: u32) -> u32 {
    attempt(m, FAILED, |m| {
        transfer(m, handle, to, size, Direction::Read)
    })
}

pub(super) fn write(m: &mut Machine, handle: u32, from: u32, size: u32) -> u32 {
    attempt(m, FAILED, |m| {
        transfer(m, handle, from, size, Direction::Write)
    })
}

fn transfer(
    m: &mut Machine,
    handle: u32,
    buffer: u32,
    size: u32,
    direction: Direction,
) -> Result<u32, Errno> {
    let File { source, position } = file(m, handle)?.clone();
    let size = length(size);
    let moved = match (&source, direction) {
        (Source::Terminal, Direction::Write) => {
            let bytes = m.bytes(buffer, size);
            m.text.print(&bytes);
            size
        }
        (Source::Terminal, Direction::Read) | (Source::Disc { .. }, Direction::Write) => 0,
        (&Source::Disc { first, size: end }, Direction::Read) => {
            if !(position | size).is_multiple_of(cd::SECTOR) || position >= end {
                return Err(Errno::Invalid);
            }
            let moved = size.min(end - position);
            let first = Lba(first.0.saturating_add(position / cd::SECTOR));
            let bytes =
                cd::read(m, first, moved.next_multiple_of(cd::SECTOR)).ok_or(Errno::Device)?;
            m.set_bytes(buffer, &bytes);
            moved
        }
        (Source::Card { port, name, .. }, _) => {
            let found = card_at(m, *port)?.find(name).ok_or(Errno::Device)?;
            if !(position | size).is_multiple_of(FRAME) || position as usize >= found.size() {
                return Err(Errno::Invalid);
            }
            let offsets = (0..size).step_by(FRAME as usize);
            let frames: Vec<u16> = offsets
                .map_while(|offset| found.frame_at((position + offset) as usize))
                .collect();
            for (index, &frame) in (0..).zip(&frames) {
                let at = buffer.wrapping_add(index * FRAME);
                move_frame(m, *port, frame, at, direction)?;
            }
            frames.len() as u32 * FRAME
        }
    };
    file(m, handle)?.position = position.wrapping_add(moved);
    let Source::Card {
        port,
        asynchronous: true,
        ..
    } = source
    else {
        return Ok(moved);
    };
    card::end_operation(m, port);
    events::deliver(m, handle, card::Ending::Done as u32);
    Ok(0)
}

fn move_frame(
    m: &mut Machine,
    port: u32,
    frame: u16,
    buffer: u32,
    direction: Direction,
) -> Result<(), Errno> {
    if direction == Direction::Write {
        let bytes = m.bytes(buffer, FRAME);
        card_at(m, port)?
            .frame_mut(frame)
            .ok_or(Errno::Device)?
            .copy_from_slice(&bytes);
    } else {
        let bytes = *card_at(m, port)?.frame(frame).ok_or(Errno::Device)?;
        m.set_bytes(buffer, &bytes);
    }
    Ok(())
}

/// Nothing can be typed, and one byte is less than a sector of any other device.
pub(super) fn get(_: &mut Machine) -> u32 {
    FAILED
}

/// One byte is less than a sector, so only the terminal takes it.
pub(super) fn put(m: &mut Machine, byte: u32, handle: u32) -> u32 {
    attempt(m, FAILED, |m| match file(m, handle)?.source {
        Source::Terminal => {
            m.text.print(&[byte as u8]);
            Ok(1)
        }
        _ => Err(Errno::Invalid),
    })
}

pub(super) fn change_directory(m: &mut Machine, name: u32) -> u32 {
    attempt(m, 0, |m| match parse(m, name)? {
        (Device::Disc, path) => {
            m.kernel.cd.directory = path;
            Ok(1)
        }
        _ => Err(Errno::Invalid),
    })
}

/// Changes the card that `name` is on, given the rest of the name.
fn change_card(
    m: &mut Machine,
    name: u32,
    change: impl FnOnce(&mut MemoryCard, &str) -> Result<(), Errno>,
) -> u32 {
    attempt(m, 0, |m| {
        let (port, path) = card_path(m, name)?;
        change(card_at(m, port)?, &path).map(|()| 1)
    })
}

pub(super) fn format(m: &mut Machine, name: u32) -> u32 {
    change_card(m, name, |card, _| {
        card.format();
        Ok(())
    })
}

pub(super) fn erase(m: &mut Machine, name: u32) -> u32 {
    change_card(
        m,
        name,
        |card, path| Ok(card.delete(&resolve(card, path)?)?),
    )
}

pub(super) fn undelete(m: &mut Machine, name: u32) -> u32 {
    change_card(m, name, |card, path| Ok(card.undelete(path)?))
}

pub(super) fn rename(m: &mut Machine, old: u32, new: u32) -> u32 {
    let old_port = card_path(m, old).map(|(port, _)| port);
    let new = card_path(m, new);
    change_card(m, old, |card, path| match new? {
        (port, _) if port != old_port? => Err(Errno::AcrossDevices),
        (_, new) => Ok(card.rename(&resolve(card, path)?, &new)?),
    })
}

pub(super) fn last_error(m: &mut Machine) -> u32 {
    m.kernel.files.error as u32
}

pub(super) fn error_of(m: &mut Machine, handle: u32) -> u32 {
    if file(m, handle).is_ok() {
        last_error(m)
    } else {
        FAILED
    }
}
