//! From what the shell asks for to the samples that a device plays.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, Sender};

use playpen_content::soundtrack::Sound;

use super::mixer::{Mixer, Source};
use super::{Effect, Pcm, Placing, Tune, Volume};
use crate::{Request, Shell};

/// What plays behind everything else.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Music {
    /// One of Playpen's own.
    Tune(Tune),
    /// One that the library brought.
    Song(Sound),
}

/// What the device's thread is told.
enum Command {
    Play(Source, Placing),
    Speak(Option<Pcm>),
    /// With a count of the changes of music so far, since a tune may be ready too late.
    Song(u64, Option<Source>),
    Surround(Vec<Source>),
    Place(Vec<Placing>),
    Volume(Volume),
}

/// The end of a [`Speaker`] that gives the samples, on any thread.
pub struct Output {
    mixer: Mixer,
    commands: Receiver<Command>,
    changes: u64,
}

impl Output {
    /// Writes the next frames, at [`RATE`](super::RATE), each level within ±1.
    pub fn fill(&mut self, out: &mut [[f32; 2]]) {
        for command in self.commands.try_iter() {
            match command {
                Command::Play(source, placing) => self.mixer.play(source, placing),
                Command::Speak(line) => self.mixer.speak(line),
                Command::Song(change, _) if change < self.changes => {}
                Command::Song(change, song) => {
                    self.changes = change;
                    self.mixer.change_song(song);
                }
                Command::Surround(sounds) => self.mixer.surround(sounds),
                Command::Place(placings) => self.mixer.place_ambience(&placings),
                Command::Volume(volume) => self.mixer.volume = volume,
            }
        }
        self.mixer.fill(out);
    }
}

/// A tune that a [`Speaker`] wants. Rendering one takes longer than a frame, so it is left to the
/// host, which can do it on another thread.
pub struct TuneJob {
    tune: Tune,
    change: u64,
    commands: Sender<Command>,
}

impl TuneJob {
    /// Renders the tune and starts it, unless the music has changed again meanwhile.
    pub fn run(self) {
        let song = Some(self.tune.render().into());
        let _ = self.commands.send(Command::Song(self.change, song));
    }
}

/// Plays a shell's sounds and music. It touches no device.
pub struct Speaker {
    commands: Sender<Command>,

    effects: HashMap<Effect, Pcm>,
    music: Option<Music>,
    changes: u64,
    ambience: Vec<Sound>,
    placings: Vec<Placing>,
    volume: Volume,
}

impl Speaker {
    /// A silent speaker, and what comes out of it.
    pub fn new() -> (Self, Output) {
        let (commands, inbox) = mpsc::channel();
        let speaker = Self {
            commands,

            effects: HashMap::new(),
            music: None,
            changes: 0,
            ambience: Vec::new(),
            placings: Vec::new(),
            volume: Volume::default(),
        };
        let output = Output {
            mixer: Mixer::default(),
            commands: inbox,
            changes: 0,
        };
        (speaker, output)
    }

    /// Starts the sound that `request` is about, if it is about one.
    pub fn play(&mut self, request: &Request) {
        let command = match request {
            Request::Play(effect, placing) => {
                let pcm = self.effects.entry(*effect);
                let pcm = pcm.or_insert_with(|| effect.render());
                Command::Play(pcm.clone().into(), *placing)
            }
            Request::Sound(sound, placing) => Command::Play(stream(sound), *placing),
            Request::Speak(line) => Command::Speak(line.clone()),
            _ => return,
        };
        self.send(command);
    }

    /// Keeps the music, the sounds that go on and the volume as `shell` now wants them.
    pub fn follow(&mut self, shell: &Shell) -> Option<TuneJob> {
        let (sounds, placings): (Vec<_>, Vec<_>) = shell.ambience().into_iter().unzip();
        if self.ambience != sounds {
            self.send(Command::Surround(sounds.iter().map(stream).collect()));
            self.ambience = sounds;
            self.placings.clear();
        }
        if self.placings != placings {
            self.send(Command::Place(placings.clone()));
            self.placings = placings;
        }
        let (music, volume) = shell.music();
        if self.volume != volume {
            self.send(Command::Volume(volume));
            self.volume = volume;
        }
        if self.music == music {
            return None;
        }
        self.music = music;
        self.changes += 1;
        let song = match &self.music {
            Some(Music::Song(sound)) => Some(stream(sound)),
            _ => None,
        };
        self.send(Command::Song(self.changes, song));
        let Some(Music::Tune(tune)) = self.music else {
            return None;
        };
        Some(TuneJob {
            tune,
            change: self.changes,
            commands: self.commands.clone(),
        })
    }

    fn send(&self, command: Command) {
        // This fails only if the device has gone, and the game then carries on in silence.
        let _ = self.commands.send(command);
    }
}

fn stream(sound: &Sound) -> Source {
    Source::Stream(sound.start())
}
