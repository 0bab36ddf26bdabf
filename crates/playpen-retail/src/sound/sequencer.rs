//! Playing a song on a bank.

use std::sync::Arc;

use playpen_content::soundtrack::Frames;

use super::voice::{BLANKS_A_SECOND, Blank, Instruments, Modulation, Voice, by_blanks};
use crate::format::song::{ChannelEvent, Message, Song, Tempo};
use crate::format::sound::Mix;

/// The sound chip's.
const VOICES: usize = 24;
/// Any more wait for the next blank, so that a loop that takes no time cannot hang.
const MAX_EVENTS_A_BLANK: usize = 256;
/// For how long notes may ring on after a song's end.
const RING_BLANKS: usize = 5 * BLANKS_A_SECOND;
/// Leaves room for notes to add up.
const HEADROOM: f32 = 0.5;

const DATA_ENTRY: u8 = 6;
const VOLUME: u8 = 7;
const PAN: u8 = 10;
const EXPRESSION: u8 = 11;
const PARAMETER: u8 = 99;
const OPEN_LOOP: u8 = 20;
const CLOSE_LOOP: u8 = 30;

/// What becomes of a song's end, and of a loop with no count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repeat {
    Never,
    ForEver,
}

#[derive(Clone, Copy)]
struct Loop {
    start: usize,
    /// How often it is still to be begun again; none for no end.
    repeats: Option<u8>,
}

/// A place in a song.
struct Cursor {
    song: Arc<Song>,
    repeat: Repeat,
    next: usize,
    tempo: Tempo,
    /// The time since the last event, in parts of a microsecond so small that nothing is rounded.
    waited: u64,
    open: Option<Loop>,
    /// What a data entry is for.
    parameter: u8,
}

impl Cursor {
    fn new(song: Arc<Song>, repeat: Repeat) -> Self {
        Self {
            tempo: song.tempo,
            song,
            repeat,
            next: 0,
            waited: 0,
            open: None,
            parameter: 0,
        }
    }

    /// Gives one blank's events to `hear`; false once the song has ended.
    fn step(&mut self, mut hear: impl FnMut(Message)) -> bool {
        for _ in 0..MAX_EVENTS_A_BLANK {
            let Some(&(pulses, message)) = self.song.events.get(self.next) else {
                return false;
            };
            let wait = u64::from(pulses) * u64::from(self.tempo.0) * BLANKS_A_SECOND as u64;
            let Some(over) = self.waited.checked_sub(wait) else {
                break;
            };
            self.waited = over;
            self.next += 1;
            self.steer(message);
            hear(message);
        }
        let blank = 1_000_000 * u64::from(self.song.resolution);
        self.waited = self.waited.saturating_add(blank);
        true
    }

    fn steer(&mut self, message: Message) {
        match message {
            Message::Tempo(tempo) => self.tempo = tempo,
            Message::End if self.repeat == Repeat::ForEver => {
                *self = Self {
                    waited: self.waited,
                    ..Self::new(Arc::clone(&self.song), self.repeat)
                };
            }
            Message::Channel(_, ChannelEvent::Control(PARAMETER, value)) => {
                self.parameter = value;
                match value {
                    OPEN_LOOP => self.open_loop(None),
                    CLOSE_LOOP => self.close_loop(),
                    _ => {}
                }
            }
            Message::Channel(_, ChannelEvent::Control(DATA_ENTRY, count))
                if self.parameter == OPEN_LOOP =>
            {
                self.parameter = 0;
                if let Some(open) = &mut self.open {
                    open.repeats = matches!(count, 1..127).then(|| count - 1);
                }
            }
            _ => {}
        }
    }

    fn open_loop(&mut self, repeats: Option<u8>) {
        let start = self.next;
        self.open = Some(Loop { start, repeats });
    }

    /// The loop's count lies inside it, and is not taken again, since the parameter has moved on.
    fn close_loop(&mut self) {
        self.open = self.open.and_then(|Loop { start, repeats }| {
            let repeats = match repeats {
                Some(left) => Some(left.checked_sub(1)?),
                None if self.repeat == Repeat::Never => return None,
                None => None,
            };
            self.next = start;
            Some(Loop { start, repeats })
        });
    }
}

#[derive(Clone, Copy)]
struct Channel {
    program: u8,
    mix: Mix,
    expression: u8,
    bend: i16,
}

impl Channel {
    /// Until it is told otherwise, each has the program of its own number.
    fn all() -> [Self; 16] {
        std::array::from_fn(|number| Self {
            program: number as u8,
            mix: Mix {
                volume: 127,
                pan: 64,
            },
            expression: 127,
            bend: 0,
        })
    }
}

struct Note {
    voice: Voice,
    channel: usize,
    velocity: u8,
    held: bool,
}

/// The channels, and the notes that they are sounding, oldest first.
struct Synth {
    instruments: Arc<Instruments>,
    channels: [Channel; 16],
    notes: Vec<Note>,
}

impl Synth {
    fn hear(&mut self, message: Message) {
        match message {
            Message::Channel(number, event) => self.apply(number.into(), event),
            Message::End => self.release(|_| true),
            Message::Tempo(_) => {}
        }
    }

    fn apply(&mut self, number: usize, event: ChannelEvent) {
        let channel = &mut self.channels[number];
        match event {
            ChannelEvent::NoteOn(note, velocity) => self.note_on(number, note, velocity),
            ChannelEvent::NoteOff(note) => {
                self.release(|sounding| (sounding.channel, sounding.voice.note) == (number, note))
            }
            ChannelEvent::Program(program) => channel.program = program,
            ChannelEvent::Bend(bend) => channel.bend = bend,
            ChannelEvent::Control(VOLUME, value) => channel.mix.volume = value,
            ChannelEvent::Control(PAN, value) => channel.mix.pan = value,
            ChannelEvent::Control(EXPRESSION, value) => channel.expression = value,
            ChannelEvent::Control(..) | ChannelEvent::Pressure => {}
        }
    }

    /// Sounds every tone whose range has the note. With no voice free, the oldest that has been let go
    /// gives way, or else the oldest.
    fn note_on(&mut self, channel: usize, note: u8, velocity: u8) {
        let program = &self.instruments.bank.programs[usize::from(self.channels[channel].program)];
        for tone in &program.tones {
            if !(tone.notes[0]..=tone.notes[1]).contains(&note) {
                continue;
            }
            if self.notes.len() == VOICES {
                let oldest = self.notes.iter().position(|note| !note.held);
                self.notes.remove(oldest.unwrap_or(0));
            }
            self.notes.push(Note {
                voice: Voice::new(program, *tone, note),
                channel,
                velocity,
                held: true,
            });
        }
    }

    fn release(&mut self, chosen: impl Fn(&Note) -> bool) {
        for note in self.notes.iter_mut().filter(|note| chosen(note)) {
            note.held = false;
            note.voice.release();
        }
    }

    fn add_to(&mut self, out: &mut Blank) {
        self.notes.retain_mut(|note| {
            let channel = self.channels[note.channel];
            let share = |value: u8| f32::from(value) / 127.0;
            let modulation = Modulation {
                gain: HEADROOM * share(note.velocity) * share(channel.expression),
                pan: 0,
                bend: channel.bend,
            };
            note.voice
                .add_to(out, &self.instruments, modulation.with(channel.mix));
            !note.voice.is_over()
        });
    }
}

/// A song's sound.
pub fn perform(song: &Arc<Song>, instruments: &Arc<Instruments>, repeat: Repeat) -> Frames {
    let mut cursor = Cursor::new(Arc::clone(song), repeat);
    let mut ringing = 0..RING_BLANKS;
    let mut synth = Synth {
        instruments: Arc::clone(instruments),
        channels: Channel::all(),
        notes: Vec::with_capacity(VOICES),
    };
    by_blanks(move |out| {
        let playing = cursor.step(|message| {
            synth.hear(message);
            if (message, repeat) == (Message::End, Repeat::ForEver) {
                synth.channels = Channel::all();
            }
        });
        let sounding = playing || (!synth.notes.is_empty() && ringing.next().is_some());
        synth.add_to(out);
        sounding
    })
}

/// For how many blanks a song plays if it does not repeat; none if that is over `most`.
pub fn blanks(song: &Arc<Song>, most: usize) -> Option<usize> {
    let mut cursor = Cursor::new(Arc::clone(song), Repeat::Never);
    (0..=most).find(|_| !cursor.step(drop))
}
