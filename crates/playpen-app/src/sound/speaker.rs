//! The sound device.

use std::collections::HashMap;
use std::sync::mpsc::{self, Sender};

use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use super::{Effect, Mixer, Pcm, Placing, Tune, Volume};

/// What the device's thread is told.
enum Order {
    Play(Pcm, Placing),
    Song(Option<Pcm>),
    Volume(Volume),
}

/// The sound systems to try. ALSA with no card, and JACK with no server, would each fill the terminal
/// with complaints.
fn backends() -> Vec<Backend> {
    let has_card = std::fs::read_dir("/dev/snd")
        .into_iter()
        .flatten()
        .flatten()
        .any(|node| node.file_name().as_encoded_bytes().starts_with(b"pcm"));
    let mut backends = vec![
        Backend::Wasapi,
        Backend::CoreAudio,
        Backend::Sndio,
        Backend::PulseAudio,
    ];
    backends.extend(has_card.then_some(Backend::Alsa));
    backends
}

/// Plays through the system's sound device.
pub(crate) struct Speaker {
    _device: Device<f32>,
    orders: Sender<Order>,
    /// To the thread that renders tunes, so that the game never waits for one.
    requests: Sender<Option<Tune>>,
    effects: HashMap<Effect, Pcm>,
    tune: Option<Tune>,
    volume: Volume,
}

impl Speaker {
    /// Opens the default device; none if that cannot be done.
    pub fn open() -> Option<Self> {
        let context = ContextBuilder::new()
            .preferred_backends(backends())
            .build()
            .ok()?;
        let (orders, inbox) = mpsc::channel();
        let mut mixer = Mixer::default();
        let mut device = DeviceBuilder::playback()
            .f32()
            .context(&context)
            .playback_channels(2)
            .sample_rate(SampleRate::Sr44100)
            .with_callback(move |_, out: &mut [f32]| {
                for order in inbox.try_iter() {
                    match order {
                        Order::Play(pcm, placing) => mixer.play(pcm, placing),
                        Order::Song(song) => mixer.change_song(song),
                        Order::Volume(volume) => mixer.volume = volume,
                    }
                }
                mixer.fill(out.as_chunks_mut().0);
            })
            .ok()?;
        device.device_start().ok()?;
        let (requests, wanted) = mpsc::channel::<Option<Tune>>();
        let songs = orders.clone();
        let band = std::thread::Builder::new().spawn(move || {
            while let Ok(tune) = wanted.recv() {
                let tune = wanted.try_iter().last().unwrap_or(tune);
                let _ = songs.send(Order::Song(None));
                let _ = songs.send(Order::Song(tune.map(Tune::render)));
            }
        });
        band.ok().map(|_| Self {
            _device: device,
            orders,
            requests,
            effects: HashMap::new(),
            tune: None,
            volume: Volume::default(),
        })
    }

    // A send fails only if the device has gone, and the game then carries on in silence.

    pub fn play(&mut self, effect: Effect, placing: Placing) {
        let pcm = self
            .effects
            .entry(effect)
            .or_insert_with(|| effect.render());
        let _ = self.orders.send(Order::Play(pcm.clone(), placing));
    }

    /// Keeps `tune` playing at `volume`.
    pub fn keep(&mut self, tune: Option<Tune>, volume: Volume) {
        if std::mem::replace(&mut self.tune, tune) != tune {
            let _ = self.requests.send(tune);
        }
        if std::mem::replace(&mut self.volume, volume) != volume {
            let _ = self.orders.send(Order::Volume(volume));
        }
    }
}
