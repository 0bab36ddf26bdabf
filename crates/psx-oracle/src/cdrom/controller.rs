//! What the drive's controller does by itself: seeking, reading and playing, and the responses that come of them.

use psx_disc::{Disc, Region, Sector, Submode};
use serde::{Deserialize, Serialize};

use super::audio::Audio;
use super::buffer::Buffer;
use super::commands;
use super::mechanism::{Goal, Motion, Position, SECTOR_TIME};
use super::response::{ErrorCode, Kind, Response};
use crate::device::Wires;
use crate::spu::Spu;
use crate::time::Cycles;

// The bits of the mode.
const CDDA: u8 = 1;
const AUTO_PAUSE: u8 = 1 << 1;
const REPORT: u8 = 1 << 2;
const XA_FILTER: u8 = 1 << 3;
pub(super) const KEEP_SIZE: u8 = 1 << 4;
pub(super) const WHOLE_SECTORS: u8 = 1 << 5;
const XA_ADPCM: u8 = 1 << 6;
const DOUBLE_SPEED: u8 = 1 << 7;

const SEEK_ERROR: u8 = 1 << 2;
pub(super) const SPIN_UP: Cycles = Cycles::SECOND;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Controller {
    pub region: Region,
    pub mode: u8,
    /// Whether a sector is given from its header on, and not just its 2048 bytes of data.
    pub whole_sectors: bool,
    /// The XA file and channel to play.
    pub filter: [u8; 2],
    /// The place set for the next seek, until it is used.
    pub target: Option<Position>,
    pub motion: Motion,
    /// The next sector to be read, or the one being sought.
    pub head: Position,
    /// When the seek ends or the next sector has passed.
    moves_at: Cycles,
    /// The header and subheader of the last data sector seen.
    pub header: Option<[u8; 8]>,
    /// The track last played.
    track: Option<u8>,
    /// Whether the last seek found nothing.
    pub lost: bool,
    /// The second response of a slow command, and when it is due.
    pub completion: Option<(Response, Cycles)>,
    /// The announcement of a sector or a report, and when it was made. Only the newest is kept.
    announcement: Option<(Response, Cycles)>,
    /// Until when a reset is under way.
    pub resetting_until: Cycles,
    pub buffer: Buffer,
    pub audio: Audio,
    #[serde(skip)]
    pub fault: Option<psx_disc::Error>,
}

impl Controller {
    pub fn new(disc: Option<&Disc>) -> Self {
        Self {
            region: disc.and_then(Disc::region).unwrap_or(Region::America),
            mode: 0,
            whole_sectors: false,
            filter: [0; 2],
            target: None,
            motion: if disc.is_some() {
                Motion::Resting
            } else {
                Motion::Stopped
            },
            head: Position::FIRST_TRACK,
            moves_at: Cycles::NEVER,
            header: None,
            track: None,
            lost: false,
            completion: None,
            announcement: None,
            resetting_until: Cycles::ZERO,
            buffer: Buffer::default(),
            audio: Audio::default(),
            fault: None,
        }
    }

    pub fn status(&self) -> u8 {
        self.motion.status() | if self.lost { SEEK_ERROR } else { 0 }
    }

    pub fn is_playing_xa(&self) -> bool {
        self.motion == Motion::Reading && self.audio.streaming
    }

    pub fn is_double_speed(&self) -> bool {
        self.mode & DOUBLE_SPEED != 0
    }

    /// The averages that psx-spx measured.
    pub fn time_to_acknowledge(&self, command: u8) -> Cycles {
        match command {
            commands::INIT | commands::READ_TOC => Cycles(81_102),
            _ if self.motion == Motion::Stopped => Cycles(23_796),
            _ => Cycles(50_401),
        }
    }

    pub fn next_event(&self) -> Cycles {
        self.moves_at
    }

    /// Since when, or from when, it has had something to say.
    pub fn response_since(&self) -> Cycles {
        let time = |response: &Option<(Response, Cycles)>| {
            response.as_ref().map_or(Cycles::NEVER, |&(_, time)| time)
        };
        time(&self.announcement).min(time(&self.completion))
    }

    pub fn take_response(&mut self) -> Option<Response> {
        let first = self.response_since();
        let announcement = self.announcement.take_if(|(_, time)| *time == first);
        announcement
            .or_else(|| self.completion.take())
            .map(|(response, _)| response)
    }

    /// Plans a response of `kind` that holds the present status.
    pub fn complete(&mut self, kind: Kind, at: Cycles) {
        self.completion = Some((Response::new(kind, &[self.status()]), at));
    }

    /// Ends whatever the head was doing, and forgets what it had not yet announced.
    pub fn halt(&mut self, motion: Motion) {
        self.motion = motion;
        self.moves_at = Cycles::NEVER;
        self.announcement = None;
        self.lost = false;
    }

    /// Starts for the place that was set, or else for where the head is.
    pub fn seek(&mut self, goal: Goal, now: Cycles) {
        let spin_up = if self.motion == Motion::Stopped {
            SPIN_UP
        } else {
            Cycles::ZERO
        };
        let arrival = if matches!(self.motion, Motion::Seeking(_)) {
            self.moves_at
        } else {
            now
        };
        let moving = self.target.map_or(Cycles::ZERO, |target| {
            self.head.time_to(target, self.sector_time())
        });
        self.halt(Motion::Seeking(goal));
        self.moves_at = (now + spin_up + moving).max(arrival).max(now + Cycles(1));
        self.completion = None;
        if let Some(target) = self.target.take() {
            self.head = target;
            self.track = None;
            self.audio.restart();
        }
    }

    pub fn run(&mut self, wires: &mut Wires, disc: Option<&Disc>, spu: &mut Spu) {
        let now = wires.now;
        if self.moves_at > now {
            return;
        }
        self.moves_at = now + self.sector_time();
        let Some(disc) = disc.filter(|disc| self.head.is_on(disc)) else {
            return if matches!(self.motion, Motion::Seeking(_)) {
                self.fail(ErrorCode::SeekFailed, now)
            } else {
                self.end(Motion::Stopped, now)
            };
        };
        let sector = match self.head.sector(disc) {
            Ok(sector) => sector,
            Err(error) => {
                self.fault = Some(error);
                return self.fail(ErrorCode::SeekFailed, now);
            }
        };
        let is_audio = self.head.is_audio(disc);
        self.header = sector.0[12..].first_chunk().copied().filter(|_| !is_audio);
        match self.motion {
            Motion::Seeking(Goal::RestOnData) if is_audio => self.fail(ErrorCode::SeekFailed, now),
            Motion::Seeking(Goal::RestOnData | Goal::Rest) => {
                self.halt(Motion::Resting);
                self.complete(Kind::Complete, now);
            }
            Motion::Seeking(Goal::Read) => self.motion = Motion::Reading,
            Motion::Seeking(Goal::Play) => self.motion = Motion::Playing(1),
            Motion::Reading if is_audio && self.mode & CDDA == 0 => {
                self.fail(ErrorCode::BadCommand, now)
            }
            Motion::Reading => self.read(&sector, spu, wires),
            Motion::Playing(stride) => self.play(
                if is_audio { &sector } else { &Sector::ZERO },
                stride,
                disc,
                spu,
                wires,
            ),
            Motion::Stopped | Motion::Resting => self.moves_at = Cycles::NEVER,
        }
    }

    fn sector_time(&self) -> Cycles {
        Cycles(SECTOR_TIME.0 >> u8::from(self.is_double_speed()))
    }

    fn fail(&mut self, code: ErrorCode, now: Cycles) {
        self.halt(Motion::Stopped);
        self.head = Position::FIRST_TRACK;
        self.header = None;
        self.lost = true;
        self.completion = Some((
            Response::new(Kind::Error, &[self.status(), code as u8]),
            now,
        ));
    }

    fn end(&mut self, motion: Motion, now: Cycles) {
        self.halt(motion);
        self.complete(Kind::End, now);
    }

    /// Sends a sector to the sound decoder or to the console, or to neither.
    fn read(&mut self, sector: &Sector, spu: &mut Spu, wires: &mut Wires) {
        self.head = self.head.offset(1);
        let subheader = sector.subheader();
        let is_sound = self.header.is_some()
            && subheader
                .submode
                .contains(Submode::AUDIO | Submode::REAL_TIME);
        if is_sound && self.mode & (XA_ADPCM | XA_FILTER) != 0 {
            if self.mode & XA_ADPCM != 0
                && (self.mode & XA_FILTER == 0
                    || self.filter == [subheader.file, subheader.channel])
            {
                self.audio.play_xa(sector, spu, wires);
            }
            return;
        }
        self.buffer.store(if self.whole_sectors {
            &sector.0[12..]
        } else {
            sector.data()
        });
        self.announcement = Some((Response::new(Kind::Data, &[self.status()]), wires.now));
    }

    fn play(&mut self, sector: &Sector, stride: i8, disc: &Disc, spu: &mut Spu, wires: &mut Wires) {
        let track = self.head.track(disc).map(|track| track.number);
        if self.mode & AUTO_PAUSE != 0 && self.track.is_some_and(|playing| Some(playing) != track) {
            return self.end(Motion::Resting, wires.now);
        }
        if track.is_none() {
            return self.end(Motion::Stopped, wires.now);
        }
        self.track = track;
        let [low, high] = self
            .audio
            .play_track(sector, 1 + usize::from(self.is_double_speed()), spu, wires)
            .to_le_bytes();
        let [
            track,
            index,
            minute,
            second,
            frame,
            disc_minute,
            disc_second,
            disc_frame,
        ] = self.head.subchannel(disc);
        // Every tenth sector is reported, by its time on the disc and in the track by turns.
        if self.mode & REPORT != 0 && disc_frame & 15 == 0 {
            let [minute, second, frame] = if disc_frame & 0x10 == 0 {
                [disc_minute, disc_second, disc_frame]
            } else {
                [minute, second | 0x80, frame]
            };
            self.announcement = Some((
                Response::new(
                    Kind::Data,
                    &[
                        self.status(),
                        track,
                        index,
                        minute,
                        second,
                        frame,
                        low,
                        high,
                    ],
                ),
                wires.now,
            ));
        }
        self.head = self.head.offset(stride.into());
        if stride < 0 && self.head <= Position::FIRST_TRACK {
            (self.head, self.motion) = (Position::FIRST_TRACK, Motion::Playing(1));
        }
    }
}
