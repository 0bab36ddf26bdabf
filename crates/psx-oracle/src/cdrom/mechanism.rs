//! The motor and the head: where the head is, how long it takes to move, and what passes under it.

use psx_disc::{Disc, Lba, Msf, Sector, Subheader, Submode, Track, TrackKind, to_bcd};
use serde::{Deserialize, Serialize};

use crate::time::Cycles;

/// The time of a sector at single speed.
pub(super) const SECTOR_TIME: Cycles = Cycles(Cycles::SECOND.0 / 75);
/// Sectors of lead-out after the last track.
const LEAD_OUT: u32 = 90 * 75;
/// An image with more bad subchannels in a row than this has none worth reading.
const MOST_PASSED_OVER: i32 = 16;
/// Sectors on a full disc, for the longest seek.
const FULL_STROKE: u64 = 74 * 60 * 75;

/// A place on the disc, in sectors from 00:00:00. Unlike an [`Lba`] it can be in the gap before track 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Position(pub u32);

impl Position {
    pub const FIRST_TRACK: Self = Self(Msf::LEAD_IN);

    pub fn of(lba: Lba) -> Self {
        Self(lba.0 + Msf::LEAD_IN)
    }

    pub fn offset(self, sectors: i32) -> Self {
        Self(self.0.saturating_add_signed(sectors))
    }

    /// The sectors in one turn of the disc here: from 9 at its middle to 21 at its rim.
    pub fn sectors_in_a_turn(self) -> u64 {
        // The area that the spiral has covered grows with the square of the radius.
        (81 + (441 - 81) * u64::from(self.0).min(FULL_STROKE) / FULL_STROKE).isqrt()
    }

    /// The time to get from here to `target`, when a sector takes `sector_time`.
    ///
    /// A short hop on costs 20 ms and the sectors passed, and one back costs a turn of the disc. Any
    /// other move costs 100 ms and up to 300 more. Games depend on this being slow: one starts a
    /// stream, waits three blanks, and takes the next sector for its first.
    pub fn time_to(self, target: Self, sector_time: Cycles) -> Cycles {
        match i64::from(target.0) - i64::from(self.0) {
            -8..0 => sector_time * self.sectors_in_a_turn(),
            hop @ 0..32 => Cycles::from_micros(20_000) + sector_time * hop as u64,
            far => Cycles::from_micros(
                100_000 + 300_000 * far.unsigned_abs().min(FULL_STROKE) / FULL_STROKE,
            ),
        }
    }

    /// The place `part` of the way to `target`, of `whole`.
    pub fn toward(self, target: Self, part: Cycles, whole: Cycles) -> Self {
        let way = i64::from(target.0) - i64::from(self.0);
        self.offset((way * part.min(whole).0 as i64 / whole.0.max(1) as i64) as i32)
    }

    /// Whether there is anything here for the head to follow.
    pub fn is_on(self, disc: &Disc) -> bool {
        self < Self::of(disc.end() + LEAD_OUT) || disc.lacks(Lba(self.0 - Msf::LEAD_IN))
    }

    /// The track here, or `None` in the lead-out.
    pub fn track(self, disc: &Disc) -> Option<&Track> {
        disc.track_at(Lba(self.0.saturating_sub(Msf::LEAD_IN)))
    }

    /// The lead-out is of the last track's kind.
    pub fn is_audio(self, disc: &Disc) -> bool {
        self.track(disc)
            .or(disc.tracks().last())
            .is_some_and(|track| track.kind == TrackKind::Audio)
    }

    /// The sector here. Images leave out the empty ones before the first track and after the last.
    /// One that an image lacks because it is cut short is an error.
    pub fn sector(self, disc: &Disc) -> psx_disc::Result<Sector> {
        match self.0.checked_sub(Msf::LEAD_IN).map(Lba) {
            Some(lba) if lba < disc.end() || disc.lacks(lba) => disc.sector(lba),
            _ if self.is_audio(disc) => Ok(Sector::ZERO),
            _ => {
                let mut sector = Sector::mode2(
                    Lba(0),
                    Subheader {
                        submode: Submode::FORM_2,
                        ..Subheader::default()
                    },
                    &[],
                );
                sector.0[12..15].copy_from_slice(&Msf::from_sectors(self.0).to_bcd());
                Ok(sector)
            }
        }
    }

    /// The sector's header and subheader, which audio lacks.
    pub fn header(self, sector: &Sector, disc: &Disc) -> Option<[u8; 8]> {
        if self.is_audio(disc) {
            return None;
        }
        sector.0[12..].first_chunk().copied()
    }

    /// Subchannel Q as the drive reports it: the track, the index, the time in the track, which
    /// counts down through its gap, and the time on the disc.
    ///
    /// The drive passes over one that has a bad checksum or is no position, and repeats the last
    /// good one. LibCrypt reads its key from which sectors do that.
    pub fn subchannel(self, disc: &Disc) -> psx_disc::Result<[u8; 8]> {
        for back in 0..MOST_PASSED_OVER {
            let place = self.offset(-back);
            let kept = match place.0.checked_sub(Msf::LEAD_IN) {
                Some(lba) => disc.subchannel_q(Lba(lba))?,
                None => None,
            };
            match kept {
                None => return Ok(place.usual_subchannel(disc)),
                Some(q) if q.is_intact() && q.0[0] & 0xf == 1 => {
                    return Ok([1, 2, 3, 4, 5, 7, 8, 9].map(|at| q.0[at]));
                }
                Some(_) => {}
            }
        }
        Ok(self.usual_subchannel(disc))
    }

    fn usual_subchannel(self, disc: &Disc) -> [u8; 8] {
        let (track, start) = self.track(disc).map_or((0xaa, disc.end()), |track| {
            (to_bcd(track.number), track.start)
        });
        let start = Self::of(start);
        let [minute, second, frame] = Msf::from_sectors(self.0.abs_diff(start.0)).to_bcd();
        let [disc_minute, disc_second, disc_frame] = Msf::from_sectors(self.0).to_bcd();
        [
            track,
            u8::from(self >= start),
            minute,
            second,
            frame,
            disc_minute,
            disc_second,
            disc_frame,
        ]
    }
}

/// What to do at the end of a seek.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Goal {
    /// Rest there, having found it by sector headers, which audio lacks.
    RestOnData,
    /// Rest there, having found it by subchannel Q.
    Rest,
    Read,
    Play,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Motion {
    Stopped,
    /// Getting up to speed after the lid has closed.
    SpinningUp,
    /// Finding out what disc it has been given.
    ReadingToc,
    /// Spinning, with the head staying where it is.
    Resting,
    Seeking(Goal),
    Reading,
    /// With the sectors moved on each time: 1, or more when scanning either way.
    Playing(i8),
}

impl Motion {
    pub fn is_seek(self) -> bool {
        matches!(self, Self::Seeking(_))
    }

    /// Its bits of the status byte.
    pub fn status(self) -> u8 {
        match self {
            Self::Stopped | Self::SpinningUp => 0,
            Self::Resting | Self::ReadingToc => 0x02,
            Self::Reading => 0x22,
            Self::Seeking(_) => 0x42,
            Self::Playing(_) => 0x82,
        }
    }
}

/// The motor's speed, which takes time to change.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Spindle {
    pub is_double_speed: bool,
    /// Nothing can be read before this.
    pub settles_at: Cycles,
    changed_at: Cycles,
}

impl Spindle {
    /// Starts for the other speed. A change that is taken back costs only the time that it has had.
    pub fn change_speed(&mut self, now: Cycles) {
        self.is_double_speed = !self.is_double_speed;
        let mut time = Cycles::from_micros(if self.is_double_speed {
            600_000
        } else {
            700_000
        });
        if now < self.settles_at {
            time = time.min(now - self.changed_at);
        }
        self.changed_at = now;
        self.settles_at = now + time;
    }

    pub fn sector_time(&self) -> Cycles {
        Cycles(SECTOR_TIME.0 >> u8::from(self.is_double_speed))
    }
}

/// The small differences from one move to the next, without which a loop that retries a seek can
/// meet the same bad moment for ever. They are the same on every run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Jitter(u32);

impl Jitter {
    /// Up to about half a millisecond.
    pub fn draw(&mut self) -> Cycles {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        Cycles((self.0 >> 18).into())
    }
}
