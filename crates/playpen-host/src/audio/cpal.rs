//! The sound device on Windows and macOS.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Stream, StreamConfig};

/// Plays what `fill` writes, at 44,100 frames a second, for as long as the result is kept.
pub fn open(mut fill: super::Fill) -> Option<Stream> {
    let config = StreamConfig {
        channels: 2,
        sample_rate: playpen_app::sound::RATE,
        buffer_size: BufferSize::Default,
    };
    let fill = move |out: &mut [f32], _: &_| fill(out.as_chunks_mut().0);
    let device = cpal::default_host().default_output_device()?;
    let stream = device.build_output_stream(config, fill, drop, None).ok()?;
    stream.play().ok()?;
    Some(stream)
}
