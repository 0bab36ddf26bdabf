//! The calls on files. Each finds the file's device and calls a function of it, which may be the
//! program's own. Ours are the terminal (`tty:`), the disc (`cdrom:`) and the cards (`bu00:`, `bu10:`).

mod block;
pub(super) mod cards;
pub(super) mod devices;
pub(super) mod disc;
pub(super) mod search;
pub(super) mod terminal;

use serde::{Deserialize, Serialize};

pub(super) use block::{Errno, FileBlock};

use super::firmware::label;
use super::guest::latin1;
use super::layout::SEARCH_BLOCK;
use super::{FAILED, Flow};
use crate::machine::Machine;
use block::Field;
use devices::{Device, Function, Name};

/// A longer path is cut here, and then matches nothing.
const LONGEST_PATH: usize = 256;

/// Bits of `open`'s mode. The top half is the blocks of a new file.
const READ: u32 = 1;
const WRITE: u32 = 2;
const CREATE: u32 = 0x200;
const ASYNCHRONOUS: u32 = 0x8000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Files {
    /// What `nextfile` has yet to give, last first.
    found: Vec<search::Found>,
    /// 1 if `firstfile` lists a card's deleted files, and not its others.
    find_mode: u32,
    error: u32,
}

/// Numbers the blocks, and opens the terminal as handles 0 and 1.
pub(super) fn boot(m: &mut Machine) {
    for (handle, file) in (0..).zip(FileBlock::all(m)) {
        file.set(m, Field::Handle, handle);
    }
    reopen_terminal(m);
}

pub(super) fn reopen_terminal(m: &mut Machine) {
    if let Ok(name) = Name::at(m, label("terminal_file")) {
        for (file, mode) in FileBlock::all(m).zip([READ, WRITE]) {
            prepare(m, file, &name, mode);
        }
    }
}

fn path_at(m: &mut Machine, address: u32) -> String {
    let path = m.string(address);
    latin1(&path[..path.len().min(LONGEST_PATH)])
}

/// Runs `call`. If it fails, records why and returns `failure`.
fn attempt(
    m: &mut Machine,
    failure: u32,
    call: impl FnOnce(&mut Machine) -> Result<Flow, Errno>,
) -> Flow {
    call(m).unwrap_or_else(|error| {
        m.kernel.files.error = error as u32;
        Flow::Return(failure)
    })
}

fn prepare(m: &mut Machine, file: FileBlock, name: &Name, mode: u32) {
    file.set(m, Field::Mode, mode);
    file.set(m, Field::Port, name.port);
    file.set(m, Field::Position, 0);
    file.set(m, Field::DeviceFlags, name.device.flags(m));
    file.set(m, Field::Device, name.device.0);
    file.set_error(m, Errno::None);
}

/// Calls a function of the file's device with the block and `arguments`. The kernel's function
/// named `then` is given the result and the block.
fn call_device(
    m: &mut Machine,
    file: FileBlock,
    function: Function,
    arguments: &[u32],
    then: &str,
) -> Flow {
    let function = Device(file.get(m, Field::Device)).function(m, function);
    m.call_then(function, &[&[file.0], arguments].concat(), then, file.0)
}

/// Makes the file's error the kernel's, and returns `failure`.
fn fail(m: &mut Machine, file: FileBlock, failure: u32) -> u32 {
    m.kernel.files.error = file.get(m, Field::Error);
    failure
}

pub(super) fn open(m: &mut Machine, name: u32, mode: u32) -> Flow {
    attempt(m, FAILED, |m| {
        let file = FileBlock::first_free(m)?;
        let name = Name::at(m, name)?;
        // A mode of 0 would leave the block free.
        prepare(m, file, &name, mode.max(READ));
        Ok(call_device(
            m,
            file,
            Function::Open,
            &[name.path, mode],
            "end_open",
        ))
    })
}

pub(super) fn end_open(m: &mut Machine, result: u32, block: u32) -> u32 {
    let file = FileBlock(block);
    if result == 0 {
        return file.handle(m);
    }
    file.set(m, Field::Mode, 0);
    fail(m, file, FAILED)
}

pub(super) fn close(m: &mut Machine, handle: u32) -> Flow {
    attempt(m, FAILED, |m| {
        let file = FileBlock::of(m, handle)?;
        Ok(call_device(m, file, Function::Close, &[], "end_close"))
    })
}

pub(super) fn end_close(m: &mut Machine, result: u32, block: u32) -> u32 {
    let file = FileBlock(block);
    file.set(m, Field::Mode, 0);
    match result {
        0 => file.handle(m),
        _ => fail(m, file, FAILED),
    }
}

/// As on the console, seeking from the end does not move.
pub(super) fn seek(m: &mut Machine, handle: u32, offset: u32, from: u32) -> Flow {
    attempt(m, FAILED, |m| {
        let file = FileBlock::of(m, handle)?;
        match from {
            0 => file.set(m, Field::Position, offset),
            1 => file.advance(m, offset),
            2 => {}
            _ => {
                file.set_error(m, Errno::Invalid);
                return Err(Errno::Invalid);
            }
        }
        Ok(Flow::Return(file.get(m, Field::Position)))
    })
}

pub(super) fn read(m: &mut Machine, handle: u32, to: u32, size: u32) -> Flow {
    attempt(m, FAILED, |m| transfer(m, handle, to, size, READ))
}

pub(super) fn write(m: &mut Machine, handle: u32, from: u32, size: u32) -> Flow {
    attempt(m, FAILED, |m| transfer(m, handle, from, size, WRITE))
}

fn transfer(
    m: &mut Machine,
    handle: u32,
    buffer: u32,
    size: u32,
    direction: u32,
) -> Result<Flow, Errno> {
    let file = FileBlock::of(m, handle)?;
    let flags = file.get(m, Field::DeviceFlags);
    if flags & devices::FILE_SYSTEM != 0 {
        let function = if direction == READ {
            Function::Read
        } else {
            Function::Write
        };
        return Ok(call_device(
            m,
            file,
            function,
            &[buffer, size],
            "end_transfer",
        ));
    }
    file.set(m, Field::Buffer, buffer);
    file.set(m, Field::Count, size);
    // Handle 1 is the text output still, when the program has put a terminal of its own there.
    let in_out = Device(file.get(m, Field::Device)).function(m, Function::InOut);
    if handle == 1 && flags & devices::CHARACTERS != 0 && in_out != label("dev_tty_in_out") {
        terminal::in_out(m, file.0, direction);
    }
    Ok(call_device(
        m,
        file,
        Function::InOut,
        &[direction],
        "end_in_out",
    ))
}

pub(super) fn end_transfer(m: &mut Machine, result: u32, block: u32) -> u32 {
    if (result as i32) < 0 {
        fail(m, FileBlock(block), result)
    } else {
        result
    }
}

pub(super) fn end_in_out(m: &mut Machine, result: u32, block: u32) -> u32 {
    if result as i32 > 0 {
        FileBlock(block).advance(m, result);
    }
    end_transfer(m, result, block)
}

pub(super) fn ioctl(m: &mut Machine, handle: u32, command: u32, argument: u32) -> Flow {
    attempt(m, FAILED, |m| {
        let file = FileBlock::of(m, handle)?;
        Ok(call_device(
            m,
            file,
            Function::Ioctl,
            &[command, argument],
            "end_ioctl",
        ))
    })
}

pub(super) fn end_ioctl(m: &mut Machine, result: u32, block: u32) -> bool {
    end_transfer(m, result, block) as i32 >= 0
}

pub(super) fn is_terminal(m: &mut Machine, handle: u32) -> bool {
    FileBlock::of(m, handle)
        .is_ok_and(|file| file.get(m, Field::DeviceFlags) & devices::TERMINAL != 0)
}

/// A call that takes a name and no handle. It borrows a block, and returns whether it succeeded.
fn call_by_name(m: &mut Machine, name: u32, function: Function) -> Flow {
    attempt(m, 0, |m| {
        let file = FileBlock::first_free(m)?;
        let name = Name::at(m, name)?;
        prepare(m, file, &name, READ);
        Ok(call_device(
            m,
            file,
            function,
            &[name.path],
            "end_call_by_name",
        ))
    })
}

pub(super) fn end_call_by_name(m: &mut Machine, result: u32, block: u32) -> bool {
    end_close(m, result, block) != FAILED
}

pub(super) fn change_directory(m: &mut Machine, name: u32) -> Flow {
    call_by_name(m, name, Function::ChangeDirectory)
}

pub(super) fn format(m: &mut Machine, name: u32) -> Flow {
    call_by_name(m, name, Function::Format)
}

pub(super) fn erase(m: &mut Machine, name: u32) -> Flow {
    call_by_name(m, name, Function::Erase)
}

pub(super) fn undelete(m: &mut Machine, name: u32) -> Flow {
    call_by_name(m, name, Function::Undelete)
}

pub(super) fn test_device(m: &mut Machine, name: u32) -> Flow {
    call_by_name(m, name, Function::Test)
}

pub(super) fn rename(m: &mut Machine, old: u32, new: u32) -> Flow {
    attempt(m, 0, |m| {
        let file = FileBlock::first_free(m)?;
        let old = Name::at(m, old)?;
        let new = Name::at(m, new)?;
        if old.device != new.device || old.port != new.port {
            return Err(Errno::AcrossDevices);
        }
        prepare(m, file, &old, READ);
        let arguments = [old.path, file.0, new.path];
        Ok(call_device(
            m,
            file,
            Function::Rename,
            &arguments,
            "end_call_by_name",
        ))
    })
}

/// A search has a block of its own, where a console's shares one with the next file opened.
pub(super) fn first_file(m: &mut Machine, name: u32, entry: u32) -> Flow {
    let Ok(name) = Name::at(m, name) else {
        return Flow::Return(0);
    };
    prepare(m, FileBlock(SEARCH_BLOCK), &name, READ);
    m.set_arguments(&[SEARCH_BLOCK, name.path, entry]);
    Flow::Jump(name.device.function(m, Function::FirstFile))
}

pub(super) fn next_file(m: &mut Machine, entry: u32) -> Flow {
    let device = FileBlock(SEARCH_BLOCK).get(m, Field::Device);
    if device == 0 {
        return Flow::Return(0);
    }
    m.set_arguments(&[SEARCH_BLOCK, entry]);
    Flow::Jump(Device(device).function(m, Function::NextFile))
}

pub(super) fn last_error(m: &mut Machine) -> u32 {
    m.kernel.files.error
}

pub(super) fn error_of(m: &mut Machine, handle: u32) -> Flow {
    attempt(m, FAILED, |m| {
        Ok(Flow::Return(FileBlock::of(m, handle)?.get(m, Field::Error)))
    })
}

/// What our devices have for a function that makes no sense for them.
pub(super) fn refuse(m: &mut Machine, block: u32) -> u32 {
    FileBlock(block).conclude(m, Err(Errno::Invalid), FAILED)
}

pub(super) fn clear_error(m: &mut Machine, block: u32) {
    FileBlock(block).set_error(m, Errno::None);
}
