//! What the drive's controller does by itself: seeking, reading and playing, and the responses that come of them.

use psx_disc::{Disc, Region, Sector, Submode};
use serde::{Deserialize, Serialize};

use super::audio::{self, Audio};
use super::buffer::Buffer;
use super::commands;
use super::mechanism::{Goal, Jitter, Motion, Position, Spindle};
use super::response::{ErrorCode, Kind, Response};
use crate::device::Wires;
use crate::spu::Spu;
use crate::time::Cycles;

// The bits of the mode.
const CDDA: u8 = 1;
const AUTO_PAUSE: u8 = 1 << 1;
const REPORT: u8 = 1 << 2;
const XA_FILTER: u8 = 1 << 3;
const KEEP_SIZE: u8 = 1 << 4;
pub(super) const WHOLE_SECTORS: u8 = 1 << 5;
const XA_ADPCM: u8 = 1 << 6;
pub(super) const DOUBLE_SPEED: u8 = 1 << 7;

// Bits of the status.
const ERROR: u8 = 1;
const SEEK_ERROR: u8 = 1 << 2;
const SHELL_OPEN: u8 = 1 << 4;

pub(super) const SPIN_UP: Cycles = Cycles::SECOND;
const TOC_TIME: Cycles = Cycles::SECOND;
/// Discs pad their sound with sectors of this channel, which plays only if the filter asks for it.
const PADDING_CHANNEL: u8 = 255;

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
    /// Where and when the last seek began, or the head came to rest.
    departure: (Position, Cycles),
    spindle: Spindle,
    pub jitter: Jitter,
    /// An executable that is given no disc finds the drive as a loader would leave it: spinning a
    /// disc with nothing on it to read. Many programs wait for the motor before they show anything.
    pub has_loader_disc: bool,
    pub lid_is_open: bool,
    /// Whether the lid has been open since a Nop last found it closed.
    pub lid_was_open: bool,
    /// The last command that was refused for want of a disc, until there is one.
    pub wanted_disc_for: Option<String>,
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
            motion: Motion::Resting,
            has_loader_disc: disc.is_none(),
            head: Position::FIRST_TRACK,
            departure: (Position::FIRST_TRACK, Cycles::ZERO),
            spindle: Spindle::default(),
            jitter: Jitter::default(),
            lid_is_open: false,
            lid_was_open: false,
            wanted_disc_for: None,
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
        let seek_error = if self.lost { SEEK_ERROR } else { 0 };
        let shell_open = if self.lid_was_open { SHELL_OPEN } else { 0 };
        self.motion.status() | seek_error | shell_open
    }

    /// Whether it is still getting to know a disc that was just put in.
    pub fn is_starting(&self) -> bool {
        matches!(self.motion, Motion::SpinningUp | Motion::ReadingToc)
    }

    pub fn is_playing_xa(&self) -> bool {
        self.motion == Motion::Reading && self.audio.streaming
    }

    pub fn is_double_speed(&self) -> bool {
        self.spindle.is_double_speed
    }

    pub fn set_mode(&mut self, mode: u8, now: Cycles) {
        self.mode = mode;
        if mode & KEEP_SIZE == 0 {
            self.whole_sectors = mode & WHOLE_SECTORS != 0;
        }
        if self.is_double_speed() != (mode & DOUBLE_SPEED != 0) {
            self.spindle.change_speed(now);
            self.moves_at = self.moves_at.max(self.spindle.settles_at);
        }
    }

    /// Leaves it as a read at double speed that was paused after the sector before `next` would.
    pub fn rest_after_read(&mut self, next: Position, disc: &Disc) {
        self.halt(Motion::Resting);
        self.mode = DOUBLE_SPEED;
        self.whole_sectors = false;
        self.spindle.is_double_speed = true;
        self.head = next.offset(-1);
        let sector = self.head.sector(disc).ok();
        self.header = sector.and_then(|sector| self.head.header(&sector, disc));
    }

    pub fn open_lid(&mut self, now: Cycles) {
        self.halt(Motion::Stopped);
        self.has_loader_disc = false;
        self.lid_is_open = true;
        self.lid_was_open = true;
        self.head = Position::FIRST_TRACK;
        self.header = None;
        self.audio.is_cut_off = true;
        let bytes = [SHELL_OPEN | ERROR, ErrorCode::LidOpened as u8];
        self.completion = Some((Response::new(Kind::Error, &bytes), now));
    }

    pub fn close_lid(&mut self, has_disc: bool, now: Cycles) {
        self.lid_is_open = false;
        if has_disc {
            self.wanted_disc_for = None;
            self.motion = Motion::SpinningUp;
            self.moves_at = now + SPIN_UP;
        }
    }

    /// The subchannel Q that was read last.
    pub fn subchannel(&mut self, disc: &Disc, now: Cycles) -> [u8; 8] {
        let subchannel = self.subchannel_position(now).subchannel(disc);
        subchannel.unwrap_or_else(|error| {
            self.fault = Some(error);
            [0; 8]
        })
    }

    fn subchannel_position(&self, now: Cycles) -> Position {
        let (from, since) = self.departure;
        match self.motion {
            Motion::Seeking(_) => from.toward(self.head, now - since, self.moves_at - since),
            // A resting head follows the spiral up to its place, and then drops back a turn.
            Motion::Resting => {
                let turn = self.head.sectors_in_a_turn();
                let passed = (now - since).0 / self.sector_time().0;
                self.head.offset(-(((turn - passed % turn) % turn) as i32))
            }
            // Data is decoded two sectors after its subchannel, and `head` is one past the data.
            Motion::Reading => self.head.offset(1),
            _ => self.head,
        }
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

    /// Announces again the sector that was last announced, unless a newer one is on its way.
    pub fn announce_again(&mut self, now: Cycles) {
        if self.motion == Motion::Reading && self.announcement.is_none() {
            self.announce(&[self.status()], now);
        }
    }

    fn announce(&mut self, bytes: &[u8], now: Cycles) {
        self.announcement = Some((Response::new(Kind::Data, bytes), now));
    }

    /// Stops the head where it is, with the motor on.
    pub fn rest(&mut self, now: Cycles) {
        self.halt(Motion::Resting);
        self.departure = (self.head, now);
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
        let arrival = if self.motion.is_seek() {
            self.moves_at
        } else {
            now
        };
        let moving = self.target.map_or(Cycles::ZERO, |target| {
            self.head.time_to(target, self.sector_time())
        });
        self.departure = (self.subchannel_position(now), now);
        self.halt(Motion::Seeking(goal));
        let earliest = arrival.max(self.spindle.settles_at);
        self.moves_at = (now + spin_up + moving).max(earliest) + Cycles(1) + self.jitter.draw();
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
            return if self.motion.is_seek() {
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
        self.header = self.head.header(&sector, disc);
        match self.motion {
            Motion::SpinningUp => {
                self.motion = Motion::ReadingToc;
                self.moves_at = now + TOC_TIME;
            }
            Motion::ReadingToc => self.rest(now),
            // On a game's disc the seek succeeds even on an audio track, and only a read fails.
            Motion::Seeking(Goal::RestOnData) if Position::FIRST_TRACK.is_audio(disc) => {
                self.fail(ErrorCode::SeekFailed, now)
            }
            Motion::Seeking(Goal::RestOnData | Goal::Rest) => {
                self.rest(now);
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
        self.spindle.sector_time()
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
            let is_wanted = if self.mode & XA_FILTER == 0 {
                subheader.channel != PADDING_CHANNEL
            } else {
                self.filter == [subheader.file, subheader.channel]
            };
            if self.mode & XA_ADPCM != 0 && is_wanted {
                self.audio.play_xa(sector, spu, wires);
            }
            return;
        }
        self.buffer.store(if self.whole_sectors {
            &sector.0[12..]
        } else {
            sector.data()
        });
        self.announce(&[self.status()], wires.now);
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
        let peak = audio::play_track(sector, 1 + usize::from(self.is_double_speed()), spu, wires);
        if self.mode & REPORT != 0 {
            let subchannel = self.subchannel(disc, wires.now);
            self.report(subchannel, peak, wires.now);
        }
        self.head = self.head.offset(stride.into());
        if stride < 0 && self.head <= Position::FIRST_TRACK {
            self.head = Position::FIRST_TRACK;
            self.motion = Motion::Playing(1);
        }
    }

    /// Every tenth sector is reported, by its time on the disc and in the track by turns.
    fn report(&mut self, subchannel: [u8; 8], peak: u16, now: Cycles) {
        let [track, index, minute, second, frame, on_disc @ ..] = subchannel;
        let time = match on_disc[2] & 0x1f {
            0x00 => on_disc,
            0x10 => [minute, second | 0x80, frame],
            _ => return,
        };
        let place = [self.status(), track, index];
        self.announce(&[&place[..], &time, &peak.to_le_bytes()].concat(), now);
    }
}
