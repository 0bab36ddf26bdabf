//! From what the shell asks for to the samples that a device plays.

use std::collections::HashMap;
use std::sync::mpsc::{self, Receiver, Sender};

use playpen_content::soundtrack::Sound;

use super::mixer::Source;
use super::{Effect, Mixer, Pcm, Placing, Tune, Volume};
use crate::{Request, Shell};

/// What plays behind everything else.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Music {
    /// One of Playpen's own.
    Tune(Tune),
    /// One that the library brought.
    Song(Sound),
}

/// What the device's thread is told.
enum Order {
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
    orders: Receiver<Order>,
    changes: u64,
}

impl Output {
    /// As [`Mixer::fill`].
    pub fn fill(&mut self, out: &mut [[f32; 2]]) {
        for order in self.orders.try_iter() {
            match order {
                Order::Play(source, placing) => self.mixer.start(source, placing),
                Order::Speak(line) => self.mixer.speak(line),
                Order::Song(change, _) if change < self.changes => {}
                Order::Song(change, song) => {
                    self.changes = change;
                    self.mixer.start_song(song);
                }
                Order::Surround(sounds) => self.mixer.surround(sounds),
                Order::Place(placings) => self.mixer.place_ambience(&placings),
                Order::Volume(volume) => self.mixer.volume = volume,
            }
        }
        self.mixer.fill(out);
    }
}

/// Plays a shell's sounds and music. It touches no device.
pub struct Speaker {
    orders: Sender<Order>,
    /// To the thread that renders tunes, so that the game never waits for one.
    band: Sender<(u64, Tune)>,
    effects: HashMap<Effect, Pcm>,
    music: Option<Music>,
    changes: u64,
    ambience: (Vec<Sound>, Vec<Placing>),
    volume: Volume,
}

impl Speaker {
    /// A silent speaker, and what comes out of it.
    pub fn new() -> (Self, Output) {
        let (orders, inbox) = mpsc::channel();
        let (band, wanted) = mpsc::channel::<(u64, Tune)>();
        let songs = orders.clone();
        // Without the thread there are no tunes, and all else still plays.
        let _ = std::thread::Builder::new().spawn(move || {
            while let Ok(first) = wanted.recv() {
                let (change, tune) = wanted.try_iter().last().unwrap_or(first);
                let _ = songs.send(Order::Song(change, Some(tune.render().into())));
            }
        });
        let speaker = Self {
            orders,
            band,
            effects: HashMap::new(),
            music: None,
            changes: 0,
            ambience: Default::default(),
            volume: Volume::default(),
        };
        let output = Output {
            mixer: Mixer::default(),
            orders: inbox,
            changes: 0,
        };
        (speaker, output)
    }

    /// Starts the sound that `request` is about, if it is about one.
    pub fn play(&mut self, request: &Request) {
        let order = match request {
            Request::Play(effect, placing) => {
                let pcm = self.effects.entry(*effect);
                let pcm = pcm.or_insert_with(|| effect.render());
                Order::Play(pcm.clone().into(), *placing)
            }
            Request::Sound(sound, placing) => Order::Play(stream(sound), *placing),
            Request::Speak(line) => Order::Speak(line.clone()),
            _ => return,
        };
        self.order(order);
    }

    /// Keeps the music, the sounds that go on and the volume as `shell` now wants them.
    pub fn follow(&mut self, shell: &Shell) {
        let (music, volume) = shell.music();
        if self.music != music {
            self.changes += 1;
            let song = match &music {
                Some(Music::Song(sound)) => Some(stream(sound)),
                _ => None,
            };
            self.order(Order::Song(self.changes, song));
            if let Some(Music::Tune(tune)) = music {
                let _ = self.band.send((self.changes, tune));
            }
            self.music = music;
        }
        let ambience: (Vec<_>, Vec<_>) = shell.ambience().into_iter().unzip();
        if self.ambience.0 != ambience.0 {
            self.order(Order::Surround(ambience.0.iter().map(stream).collect()));
        }
        if self.ambience != ambience {
            self.order(Order::Place(ambience.1.clone()));
            self.ambience = ambience;
        }
        if std::mem::replace(&mut self.volume, volume) != volume {
            self.order(Order::Volume(volume));
        }
    }

    fn order(&self, order: Order) {
        // This fails only if the device has gone, and the game then carries on in silence.
        let _ = self.orders.send(order);
    }
}

fn stream(sound: &Sound) -> Source {
    Source::Stream(sound.start())
}
