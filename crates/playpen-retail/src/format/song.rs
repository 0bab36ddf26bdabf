//! Songs: Sony's SEP, which holds several, and SEQ, which holds one. Both are big-endian.

use playpen_content::Result;

use crate::disc::bytes::Bytes;

const MAX_SONGS: usize = 16;
const MAX_EVENTS: usize = 1 << 17;
const META: u8 = 0xff;
const END: u8 = 0x2f;
const TEMPO: u8 = 0x51;

/// The length of a quarter note, in microseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tempo(pub u32);

/// What one of the 16 channels is told. Values are from 0 to 127.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelEvent {
    /// A note and its velocity.
    NoteOn(u8, u8),
    NoteOff(u8),
    /// A controller and its value.
    Control(u8, u8),
    Program(u8),
    /// From −8192 to 8191.
    Bend(i16),
    /// Pressure on a key, which no tone answers to.
    Pressure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Message {
    Channel(u8, ChannelEvent),
    Tempo(Tempo),
    End,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Song {
    /// Pulses in a quarter note; never 0.
    pub resolution: u16,
    pub tempo: Tempo,
    /// Each with the pulses since the one before. The last, and only the last, is [`Message::End`].
    pub events: Vec<(u32, Message)>,
}

/// A file's songs. One whose events are damaged does not spoil the others.
pub fn read(file: Bytes<'_>) -> Result<Vec<Result<Song>>> {
    if file.array(0)? != *b"pQES" {
        return Err(file.fault(0, "this is not a file of songs"));
    }
    // A SEQ's version is 1, in four bytes. A SEP's is 0, in two, and its first song is number 0.
    if file.array(4)? == [0, 0, 0, 1] {
        let events = unpadded(file.rest(15)?)?;
        return Ok(vec![song(file.part(8, 7)?, events)]);
    }
    let mut songs = Vec::new();
    let mut at = 6;
    let end = unpadded(file)?.len();
    while at < end {
        let head = file.part(at, 13)?;
        head.at_most(0, "songs", songs.len() + 1, MAX_SONGS)?;
        let events = file.part(at + 13, u32::from_be_bytes(head.array(9)?) as usize)?;
        at += 13 + events.len();
        songs.push(song(head.rest(2)?, events));
    }
    Ok(songs)
}

/// Without the zeros after the one that ends a song.
fn unpadded(bytes: Bytes<'_>) -> Result<Bytes<'_>> {
    let last = bytes.data.iter().rposition(|byte| *byte != 0).unwrap_or(0);
    bytes.part(0, bytes.len().min(last + 2))
}

fn song(head: Bytes<'_>, body: Bytes<'_>) -> Result<Song> {
    let resolution = u16::from_be_bytes(head.array(0)?);
    if resolution == 0 {
        return Err(head.fault(0, "a quarter note has no pulses"));
    }
    let read = |counted: bool| {
        let mut reader = EventReader { body, at: 0 };
        reader.events(counted).map_err(|error| (reader.at, error))
    };
    // A change of tempo has a length byte in MIDI, and none in Sony's own files. The first reading is
    // tried first, since it demands a 3 there, while the second can swallow that byte and still end well.
    let events = read(true).or_else(|(first_at, first)| {
        read(false).map_err(|(second_at, second)| if first_at > second_at { first } else { second })
    });
    Ok(Song {
        resolution,
        tempo: tempo(head, 2)?,
        events: events?,
    })
}

fn tempo(bytes: Bytes<'_>, at: usize) -> Result<Tempo> {
    match bytes.array(at)? {
        [0, 0, 0] => Err(bytes.fault(at, "a quarter note takes no time")),
        [high, middle, low] => Ok(Tempo(u32::from_be_bytes([0, high, middle, low]))),
    }
}

struct EventReader<'a> {
    body: Bytes<'a>,
    at: usize,
}

impl EventReader<'_> {
    fn events(&mut self, counted: bool) -> Result<Vec<(u32, Message)>> {
        let mut events = Vec::new();
        let mut status = None;
        loop {
            let pulses = self.delta()?;
            if self.body.u8(self.at)? >= 0x80 {
                status = Some(self.byte()?);
            }
            let message = match status {
                Some(META) => self.meta(counted)?,
                Some(status @ ..0xf0) => {
                    Message::Channel(status & 15, self.channel_event(status >> 4)?)
                }
                Some(other) => return self.refuse(format!("{other:#x} is no kind of event")),
                None => return Err(self.body.fault(self.at, "the first event is of no kind")),
            };
            events.push((pulses, message));
            self.body
                .at_most(self.at, "events", events.len(), MAX_EVENTS)?;
            if message == Message::End {
                return match self.body.len() - self.at {
                    0 => Ok(events),
                    left => self.refuse(format!("the song ends {left} bytes early")),
                };
            }
        }
    }

    fn meta(&mut self, counted: bool) -> Result<Message> {
        match self.byte()? {
            END => self.byte().map(|_| Message::End),
            TEMPO if counted && self.byte()? != 3 => self.refuse("a tempo has three bytes".into()),
            TEMPO => {
                let tempo = tempo(self.body, self.at)?;
                self.at += 3;
                Ok(Message::Tempo(tempo))
            }
            other => self.refuse(format!("{other:#x} is no kind of meta event")),
        }
    }

    fn channel_event(&mut self, kind: u8) -> Result<ChannelEvent> {
        let first = self.value()?;
        let second = if matches!(kind, 0xc | 0xd) {
            0
        } else {
            self.value()?
        };
        Ok(match kind {
            9 if second > 0 => ChannelEvent::NoteOn(first, second),
            8 | 9 => ChannelEvent::NoteOff(first),
            0xb => ChannelEvent::Control(first, second),
            0xc => ChannelEvent::Program(first),
            0xe => ChannelEvent::Bend(i16::from(second) * 128 + i16::from(first) - 8192),
            _ => ChannelEvent::Pressure,
        })
    }

    /// Seven bits a byte, the highest first, while the top bit is set.
    fn delta(&mut self) -> Result<u32> {
        let mut pulses = 0;
        for _ in 0..4 {
            let byte = self.byte()?;
            pulses = (pulses << 7) | u32::from(byte & 0x7f);
            if byte < 0x80 {
                return Ok(pulses);
            }
        }
        self.refuse("a time has over four bytes".into())
    }

    fn value(&mut self) -> Result<u8> {
        match self.byte()? {
            value @ ..0x80 => Ok(value),
            other => self.refuse(format!("the value {other} is over 127")),
        }
    }

    fn byte(&mut self) -> Result<u8> {
        self.at += 1;
        self.body.u8(self.at - 1)
    }

    /// Finds fault with the byte last read.
    fn refuse<T>(&self, cause: String) -> Result<T> {
        Err(self.body.fault(self.at - 1, cause))
    }
}
