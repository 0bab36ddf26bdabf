//! WAV files of 16-bit sound.

use std::io::{self, Cursor, ErrorKind, Seek, SeekFrom, Write};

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
    let spec = spec(channels, rate);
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

fn spec(channels: u16, rate: u32) -> hound::WavSpec {
    hound::WavSpec {
        channels,
        sample_rate: rate.clamp(1, 1 << 24),
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    }
}

/// A stereo WAV file that is written as its sound is made.
#[derive(Debug)]
pub struct Stream<W> {
    file: W,
    samples: usize,
}

impl<W: Write + Seek> Stream<W> {
    /// Writes a header that leaves the length open.
    pub fn new(mut file: W, rate: u32) -> io::Result<Self> {
        file.write_all(&spec(2, rate).into_header_for_infinite_file())?;
        Ok(Self { file, samples: 0 })
    }

    /// Adds left and right samples. It is an error to pass the format's 4 GB.
    pub fn write(&mut self, frames: &[[i16; 2]]) -> io::Result<()> {
        self.samples += 2 * frames.len();
        if self.samples > MOST_SAMPLES {
            return Err(ErrorKind::FileTooLarge.into());
        }
        let bytes = frames
            .as_flattened()
            .iter()
            .flat_map(|sample| sample.to_le_bytes());
        self.file.write_all(&bytes.collect::<Vec<u8>>())
    }

    /// Fills the length in, unless the file is a pipe, and gives the file back.
    pub fn finish(mut self) -> io::Result<W> {
        self.file.flush()?;
        let size = 2 * self.samples as u32;
        for (offset, length) in [(4, size + 36), (40, size)] {
            match self.file.seek(SeekFrom::Start(offset)) {
                Err(error) if error.kind() == ErrorKind::NotSeekable => break,
                other => other?,
            };
            self.file.write_all(&length.to_le_bytes())?;
        }
        Ok(self.file)
    }
}
