//! The controller's commands. Delays that are given in cycles are the averages that psx-spx measured.

use std::ops::RangeInclusive;

use psx_disc::{Disc, Msf, Region, TrackKind, from_bcd, to_bcd};

use super::buffer::Buffer;
use super::controller::{Controller, SPIN_UP, WHOLE_SECTORS};
use super::mechanism::{Goal, Motion, Position};
use super::response::{ErrorCode, Kind, Response};
use crate::time::Cycles;

pub(super) const NOP: u8 = 0x01;
pub(super) const SETLOC: u8 = 0x02;
pub(super) const PLAY: u8 = 0x03;
pub(super) const FORWARD: u8 = 0x04;
pub(super) const BACKWARD: u8 = 0x05;
pub(super) const READ_N: u8 = 0x06;
pub(super) const MOTOR_ON: u8 = 0x07;
pub(super) const STOP: u8 = 0x08;
pub(super) const PAUSE: u8 = 0x09;
pub(super) const INIT: u8 = 0x0a;
pub(super) const MUTE: u8 = 0x0b;
pub(super) const DEMUTE: u8 = 0x0c;
pub(super) const SETFILTER: u8 = 0x0d;
pub(super) const SETMODE: u8 = 0x0e;
pub(super) const GETPARAM: u8 = 0x0f;
pub(super) const GETLOC_L: u8 = 0x10;
pub(super) const GETLOC_P: u8 = 0x11;
pub(super) const SETSESSION: u8 = 0x12;
pub(super) const GET_TN: u8 = 0x13;
pub(super) const GET_TD: u8 = 0x14;
pub(super) const SEEK_L: u8 = 0x15;
pub(super) const SEEK_P: u8 = 0x16;
pub(super) const TEST: u8 = 0x19;
pub(super) const GET_ID: u8 = 0x1a;
pub(super) const READ_S: u8 = 0x1b;
pub(super) const RESET: u8 = 0x1c;
pub(super) const READ_TOC: u8 = 0x1e;

/// The time to finish a command that finds nothing to do.
const AT_ONCE: Cycles = Cycles(7_666);
/// The average in the `cdrom/timing` log of JaCzekanski/ps1-tests.
const INIT_TIME: Cycles = Cycles(476_300);
/// Sectors moved on for each one played while scanning.
const SCAN: i8 = 8;

/// The bytes of the first response.
type Outcome = Result<Vec<u8>, ErrorCode>;

/// Carries a command out and gives its first response, if it has one.
pub(super) fn execute(
    drive: &mut Controller,
    command: u8,
    parameters: &[u8],
    now: Cycles,
    disc: Option<&Disc>,
) -> Option<Response> {
    if command == INIT && now < drive.resetting_until {
        return None;
    }
    let outcome = match parameter_counts(command) {
        None => Err(ErrorCode::BadCommand),
        Some(counts) if !counts.contains(&parameters.len()) => Err(ErrorCode::ParameterCount),
        Some(_) => run(drive, command, parameters, now, disc),
    };
    Some(match outcome {
        Ok(bytes) => Response {
            kind: Kind::Acknowledge,
            bytes,
        },
        Err(code) => Response::new(
            Kind::Error,
            &[drive.status() | u8::from(!drive.lost), code as u8],
        ),
    })
}

fn parameter_counts(command: u8) -> Option<RangeInclusive<usize>> {
    Some(match command {
        SETLOC => 3..=3,
        SETFILTER => 2..=2,
        SETMODE | SETSESSION | GET_TD => 1..=1,
        PLAY => 0..=1,
        TEST => 1..=16,
        RESET => 0..=16,
        NOP..=SEEK_P | GET_ID | READ_S | READ_TOC => 0..=0,
        _ => return None,
    })
}

/// The commands that work with the tray empty.
fn run(
    drive: &mut Controller,
    command: u8,
    parameters: &[u8],
    now: Cycles,
    disc: Option<&Disc>,
) -> Outcome {
    let status = drive.status();
    match command {
        NOP => drive.lid_was_open = drive.lid_is_open,
        SETMODE => drive.set_mode(parameters[0], now),
        GETPARAM => {
            return Ok(vec![
                status,
                drive.mode,
                0,
                drive.filter[0],
                drive.filter[1],
            ]);
        }
        INIT | RESET => init(drive, command, now, disc.is_some()),
        TEST => return test(drive, parameters),
        READ_N | READ_S | SEEK_L if drive.has_loader_disc => return Err(want_disc(drive, command)),
        _ if drive.is_starting() => return Err(ErrorCode::NotReady),
        GET_ID if !drive.lid_is_open => {
            let disc = if drive.has_loader_disc { None } else { disc };
            drive.completion = Some((identity(drive, disc), now + Cycles(18_944)));
        }
        _ => {
            let disc = disc.ok_or_else(|| want_disc(drive, command))?;
            return run_on_disc(drive, command, parameters, now, disc);
        }
    }
    Ok(vec![status])
}

/// Refuses a command for want of a disc, and remembers it if only a program that wants one would give it.
fn want_disc(drive: &mut Controller, command: u8) -> ErrorCode {
    let name = match command {
        SETLOC => "Setloc",
        PLAY => "Play",
        READ_N => "ReadN",
        READ_S => "ReadS",
        SEEK_L => "SeekL",
        SEEK_P => "SeekP",
        GET_TN => "GetTN",
        GET_TD => "GetTD",
        _ => return ErrorCode::NotReady,
    };
    drive.wanted_disc_for = Some(name.into());
    ErrorCode::NotReady
}

fn run_on_disc(
    drive: &mut Controller,
    command: u8,
    parameters: &[u8],
    now: Cycles,
    disc: &Disc,
) -> Outcome {
    let status = drive.status();
    let last_track = disc.tracks().len() as u8;
    match (command, parameters) {
        (SETLOC, &[minute, second, frame]) => {
            drive.target = Some(Position(
                Msf::from_bcd([minute, second, frame])
                    .ok_or(ErrorCode::BadParameter)?
                    .sectors(),
            ));
        }
        (SETFILTER, &[file, channel]) => {
            drive.filter = [file, channel];
            drive.audio.stream = None;
        }
        (MUTE | DEMUTE, _) => drive.audio.muted = command == MUTE,
        (SEEK_L, _) => drive.seek(Goal::RestOnData, now),
        (SEEK_P, _) => drive.seek(Goal::Rest, now),
        (READ_N | READ_S, _) if drive.target.is_none() && drive.motion == Motion::Reading => {}
        (READ_N | READ_S, _) => drive.seek(Goal::Read, now),
        (PLAY, _) => play(drive, parameters.first().copied().unwrap_or(0), now, disc),
        (FORWARD | BACKWARD, _) if matches!(drive.motion, Motion::Playing(_)) => {
            drive.motion = Motion::Playing(if command == FORWARD { SCAN } else { -SCAN });
        }
        (MOTOR_ON, _) if drive.motion != Motion::Stopped => return Err(ErrorCode::ParameterCount),
        (SETSESSION, [0]) => return Err(ErrorCode::BadParameter),
        (SETSESSION, [2..=255]) => {
            drive.completion = Some((
                Response::new(Kind::Error, &[0x06, ErrorCode::BadCommand as u8]),
                now + Cycles::SECOND,
            ))
        }
        (MOTOR_ON | SETSESSION | READ_TOC, _) => {
            drive.head = Position::FIRST_TRACK;
            drive.rest(now);
            drive.complete(Kind::Complete, now + SPIN_UP);
        }
        (PAUSE, _) if !drive.motion.is_seek() => pause(drive, now),
        (STOP, _) => {
            stop(drive, now);
            return Ok(vec![status & !0x20]);
        }
        (GETLOC_L, _) if !drive.motion.is_seek() => {
            return drive.header.map(Vec::from).ok_or(ErrorCode::NotReady);
        }
        (GETLOC_P, _) if !drive.lost => {
            return Ok(drive.subchannel(disc, now).into());
        }
        (GET_TN, _) => return Ok(vec![status, 1, to_bcd(last_track)]),
        (GET_TD, &[track]) => {
            let start = match from_bcd(track) {
                Some(0) => disc.end(),
                Some(track) if track <= last_track => disc.tracks()[usize::from(track) - 1].start,
                _ => return Err(ErrorCode::BadParameter),
            };
            let [minute, second, _] = start.msf().to_bcd();
            return Ok(vec![status, minute, second]);
        }
        _ => return Err(ErrorCode::NotReady),
    }
    Ok(vec![status])
}

/// The last header seen outlasts it, and so does the start on a disc that was just put in.
fn init(drive: &mut Controller, command: u8, now: Cycles, has_disc: bool) {
    let mut done_at = now + INIT_TIME;
    drive.head = Position::FIRST_TRACK;
    if !has_disc {
        drive.halt(Motion::Stopped);
    } else if !drive.is_starting() {
        if drive.motion == Motion::Stopped {
            done_at += SPIN_UP;
        }
        drive.rest(now);
    }
    drive.set_mode(WHOLE_SECTORS, now);
    drive.target = None;
    drive.completion = None;
    drive.buffer = Buffer::default();
    drive.audio.muted = false;
    drive.audio.is_cut_off = true;
    if command == INIT {
        drive.resetting_until = done_at;
        drive.complete(Kind::Complete, done_at);
    }
}

/// Track 0 is wherever was set, and a track that the disc lacks is the present one from its start.
fn play(drive: &mut Controller, track: u8, now: Cycles, disc: &Disc) {
    if let Some(number @ 1..) = from_bcd(track) {
        let track = disc
            .tracks()
            .get(usize::from(number) - 1)
            .or(drive.head.track(disc));
        drive.target = track.map(|track| Position::of(track.start));
    }
    match (drive.motion, drive.target) {
        (Motion::Playing(_), None) => drive.motion = Motion::Playing(1),
        _ => drive.seek(Goal::Play, now),
    }
}

fn pause(drive: &mut Controller, now: Cycles) {
    let time = match drive.motion {
        Motion::Stopped | Motion::Resting => AT_ONCE,
        _ if drive.is_double_speed() => Cycles(1_097_107),
        _ => Cycles(2_168_860),
    };
    // Reading starts again with the sector that was read last.
    if drive.motion == Motion::Reading
        && drive
            .header
            .is_some_and(|header| header[..3] != Msf::from_sectors(drive.head.0).to_bcd())
    {
        drive.head = drive.head.offset(-1);
    }
    if drive.motion != Motion::Stopped {
        drive.rest(now);
    }
    drive.audio.is_cut_off = true;
    let done_at = now + time + drive.jitter.draw();
    drive.complete(Kind::Complete, done_at);
}

fn stop(drive: &mut Controller, now: Cycles) {
    let time = match drive.motion {
        Motion::Stopped => AT_ONCE,
        _ if drive.is_double_speed() => Cycles(25_845_878),
        _ => Cycles(13_863_626),
    };
    drive.halt(Motion::Stopped);
    drive.audio.is_cut_off = true;
    drive.head = Position::FIRST_TRACK;
    drive.complete(Kind::Complete, now + time);
}

/// Every data disc is taken to be licensed for its region, since an image cannot hold the proof.
fn identity(drive: &Controller, disc: Option<&Disc>) -> Response {
    let letter = match drive.region {
        Region::America => b'A',
        Region::Europe => b'E',
        Region::Japan => b'I',
    };
    match disc.map(|disc| disc.tracks()[0].kind) {
        None => Response::new(Kind::Error, &[0x08, 0x40, 0, 0, 0, 0, 0, 0]),
        Some(TrackKind::Audio) => Response::new(
            Kind::Error,
            &[drive.status() | 0x08, 0x90, 0, 0, 0, 0, 0, 0],
        ),
        Some(kind) => Response::new(
            Kind::Complete,
            &[
                drive.status(),
                0,
                if kind == TrackKind::Mode2 { 0x20 } else { 0 },
                0,
                b'S',
                b'C',
                b'E',
                letter,
            ],
        ),
    }
}

/// The tests that programs use. The drive is a PU-18's, of 10 January 1997.
fn test(drive: &Controller, parameters: &[u8]) -> Outcome {
    Ok(match parameters {
        // The count of licence strings seen, which is 0 away from the lead-in unless a console is modified.
        [0x04] => vec![drive.status()],
        [0x05] => vec![0, 0],
        [0x20] => vec![0x97, 0x01, 0x10, 0xc2],
        [0x21] => vec![0],
        [0x22] => match drive.region {
            Region::America => "for U/C",
            Region::Europe => "for Europe",
            Region::Japan => "for Japan",
        }
        .into(),
        [0x04 | 0x05 | 0x20..=0x22, _, ..] => return Err(ErrorCode::ParameterCount),
        _ => return Err(ErrorCode::BadParameter),
    })
}
