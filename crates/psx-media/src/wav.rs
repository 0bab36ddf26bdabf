//! WAV files of 16-bit sound.

use std::io::Cursor;

/// The most samples that a WAV file's 32-bit size can cover: six hours of stereo at 44,100 Hz.
const MOST_SAMPLES: usize = (u32::MAX as usize - 44) / 4 * 2;

/// A WAV file of mono sound. What would not fit its 4 GB is left out.
pub fn mono(samples: &[i16], rate: u32) -> Vec<u8> {
    file(samples, 1, rate)
}

/// A WAV file of left and right samples. What would not fit its 4 GB is left out.
pub fn stereo(frames: &[[i16; 2]], rate: u32) -> Vec<u8> {
    file(frames.as_flattened(), 2, rate)
}

fn file(samples: &[i16], channels: u16, rate: u32) -> Vec<u8> {
    let sample_rate = rate.clamp(1, 1 << 24);
    let spec = hound::WavSpec {
        channels,
        sample_rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = Cursor::new(Vec::with_capacity(44 + 2 * samples.len()));
    let written = hound::WavWriter::new(&mut bytes, spec).and_then(|mut writer| {
        samples
            .iter()
            .take(MOST_SAMPLES)
            .try_for_each(|&sample| writer.write_sample(sample))?;
        writer.finalize()
    });
    written.expect("whole 16-bit frames can always be written to memory");
    bytes.into_inner()
}
