//! The sound device on Linux and the like. miniaudio finds the system's library at run time, so the
//! build needs none.

use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

/// The sound systems to try. ALSA with no card, and JACK with no server, would each fill the terminal
/// with complaints.
fn backends() -> Vec<Backend> {
    let has_card = std::fs::read_dir("/dev/snd")
        .into_iter()
        .flatten()
        .flatten()
        .any(|node| node.file_name().as_encoded_bytes().starts_with(b"pcm"));
    let mut backends = vec![Backend::Sndio, Backend::PulseAudio];
    backends.extend(has_card.then_some(Backend::Alsa));
    backends
}

/// Plays what `fill` writes, at 44,100 frames a second, for as long as the result is kept.
pub fn open(mut fill: super::Fill) -> Option<Device<f32>> {
    let context = ContextBuilder::new()
        .preferred_backends(backends())
        .build()
        .ok()?;
    let mut device = DeviceBuilder::playback()
        .f32()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr44100)
        .with_callback(move |_, out: &mut [f32]| fill(out.as_chunks_mut().0))
        .ok()?;
    device.device_start().ok()?;
    Some(device)
}
