//! The sound device on Windows and macOS.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Stream, StreamConfig};

use super::Speaker;
use super::pcm::RATE;

/// A speaker that is heard for as long as this is kept.
pub(crate) struct Device {
    pub speaker: Speaker,
    _playing: Stream,
}

impl Device {
    /// Opens the default device; none if that cannot be done.
    pub fn open() -> Option<Self> {
        let config = StreamConfig {
            channels: 2,
            sample_rate: RATE,
            buffer_size: BufferSize::Default,
        };
        let (speaker, mut output) = Speaker::new();
        let fill = move |out: &mut [f32], _: &_| output.fill(out.as_chunks_mut().0);
        let device = cpal::default_host().default_output_device()?;
        // If the device goes away the game goes on in silence.
        let playing = device.build_output_stream(config, fill, drop, None).ok()?;
        playing.play().ok()?;
        Some(Self {
            speaker,
            _playing: playing,
        })
    }
}
