//! What a file's name means.

use psx_disc::MemoryCard;

use super::Errno;
use crate::kernel::guest::latin1;
use crate::machine::Machine;

/// A longer name is cut here, and then matches nothing.
const LONGEST_PATH: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Device {
    Terminal,
    Disc,
    Card { port: u32 },
}

/// The device that the string at `name` begins with, and the rest of it.
pub(super) fn parse(m: &mut Machine, name: u32) -> Result<(Device, String), Errno> {
    let name = m.string(name);
    let name = latin1(&name[..name.len().min(LONGEST_PATH)]);
    let (device, path) = name
        .trim_start()
        .split_once(':')
        .ok_or(Errno::UnknownDevice)?;
    let digit = device.find(|c: char| c.is_ascii_digit());
    let (kind, port) = device.split_at(digit.unwrap_or(device.len()));
    let device = match kind {
        "tty" => Device::Terminal,
        "cdrom" => Device::Disc,
        "bu" => Device::Card {
            port: u32::from_str_radix(port, 16).unwrap_or(0),
        },
        _ => return Err(Errno::UnknownDevice),
    };
    Ok((device, path.to_owned()))
}

pub(super) fn card_path(m: &mut Machine, name: u32) -> Result<(u32, String), Errno> {
    match parse(m, name)? {
        (Device::Card { port }, path) => Ok((port, path.chars().take(20).collect())),
        _ => Err(Errno::Invalid),
    }
}

/// `?` stands for any character or for the end, and `*` for all the rest.
pub(super) fn matches(pattern: &str, name: &str) -> bool {
    let mut name = name.chars();
    for wanted in pattern.chars() {
        match (wanted, name.next()) {
            ('*', _) | ('?', None) => return true,
            ('?', _) => {}
            (_, found) if found == Some(wanted) => {}
            _ => return false,
        }
    }
    name.next().is_none()
}

/// The full name of the first file on the card that matches.
pub(super) fn resolve(card: &MemoryCard, pattern: &str) -> Result<String, Errno> {
    let mut names = card.files().into_iter().map(|file| file.name);
    names
        .find(|name| matches(pattern, name))
        .ok_or(Errno::NotFound)
}
