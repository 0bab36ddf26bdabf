//! SPU and XA ADPCM, and WAV files.

use proptest::prelude::*;
use psx_media::spu::{self, Sample};
use psx_media::wav;
use psx_media::xa::{self, Coding, Decoder, Resampler};

/// A triangle wave of this period.
fn wave(period: i32, samples: usize) -> Vec<i16> {
    (0..samples as i32)
        .map(|index| {
            (((index + period / 4) % period * 2 - period).abs() * 40_000 / period - 20_000) as i16
        })
        .collect()
}

/// The size of the error over that of the sound, in power.
fn noise_ratio(sound: impl Iterator<Item = (i16, i16)>) -> f64 {
    let (noise, signal) = sound.fold((0.0, 0.0), |(noise, signal), (made, wanted)| {
        (
            noise + f64::from(made.abs_diff(wanted)).powi(2),
            signal + f64::from(wanted).powi(2),
        )
    });
    noise / signal
}

#[test]
fn a_block_adds_each_shifted_code_to_the_rounded_prediction() {
    let mut block = [0; 16];
    block[..4].copy_from_slice(&[0x24, spu::FLAG_END, 0xf1, 0x08]);
    // 256; −256 + 460; −2048 + (115 × 204 − 52 × 256 + 32) / 64; and so on, rounding down.
    assert_eq!(spu::decode(&block).samples[..4], [256, 204, -1889, -3560]);
}

#[test]
fn a_sum_past_sixteen_bits_is_limited() {
    let mut block = [0x77; 16];
    block[..2].copy_from_slice(&[0x10, 0]);
    assert_eq!(spu::decode(&block).samples[..3], [28_672, 32_767, 32_767]);
}

#[test]
fn a_sample_keeps_its_sound_and_loop_and_ends_at_its_last_block() {
    for loop_start in [None, Some(56)] {
        let sample = Sample {
            samples: wave(100, 280),
            loop_start,
        };
        let decoded = spu::decode(&[spu::encode(&sample), vec![0x11; 32]].concat());
        assert_eq!(
            (decoded.samples.len(), decoded.loop_start),
            (280, loop_start)
        );
        let mut pairs: Vec<_> = decoded.samples.into_iter().zip(sample.samples).collect();
        // The loop's first block has no prediction, and so is only within half a step of 4096.
        let unpredicted = loop_start.map_or(0..0, |start| start..start + 28);
        assert!(
            pairs
                .drain(unpredicted)
                .all(|(made, wanted)| made.abs_diff(wanted) <= 2048)
        );
        assert!(noise_ratio(pairs.into_iter()) < 1e-3);
    }
}

#[test]
fn xa_keeps_each_units_codes_four_bytes_apart_with_even_units_on_the_left() {
    let mut payload = [0; xa::PAYLOAD_SIZE];
    payload[4..8].copy_from_slice(&[12, 8, 4, 0]);
    payload[16 + 4 * 5..][..2].copy_from_slice(&[0xf1, 0x32]);
    let decode = |coding: Coding| Decoder::default().decode(coding, &payload);
    assert_eq!(
        [5, 33].map(|index| decode(Coding::STEREO)[index]),
        [[1, -16], [512, 12_288]]
    );
    assert_eq!(
        [5, 33, 61].map(|index| decode(Coding::MONO)[index]),
        [[1; 2], [-16; 2], [512; 2]]
    );
    assert_eq!(decode(Coding::STEREO.eight_bit())[5], [-1, 0x32]);
}

#[test]
fn every_xa_coding_keeps_its_sound_and_comes_out_at_44100_hz() {
    for (coding, seconds_in_75ths) in [
        (Coding::STEREO, 4),
        (Coding::MONO, 8),
        (Coding::MONO.half_rate(), 16),
        (Coding::STEREO.eight_bit(), 2),
    ] {
        let size = 2 * coding.frames_per_sector();
        let frames: Vec<[i16; 2]> = wave(100, size)
            .into_iter()
            .zip(wave(if coding.channels() == 2 { 64 } else { 100 }, size))
            .map(Into::into)
            .collect();
        let mut decoder = Decoder::default();
        let sectors: Vec<_> = xa::encode(coding, &frames)
            .iter()
            .map(|payload| decoder.decode(coding, payload))
            .collect();
        assert_eq!(sectors.concat().len(), size);
        assert!(
            noise_ratio(
                sectors
                    .concat()
                    .into_iter()
                    .flatten()
                    .zip(frames.into_iter().flatten())
            ) < 1e-3,
            "{coding:?}"
        );
        assert_eq!(
            Resampler::default().resample(coding, &sectors[0]).len(),
            588 * seconds_in_75ths
        );
    }
}

#[test]
fn a_wav_file_has_the_plain_header() {
    let expected = b"RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\x01\0\x02\0\x44\xac\0\0\x10\xb1\x02\0\x04\0\x10\0data\x04\0\0\0\x01\0\xff\xff";
    assert_eq!(wav::stereo(&[[1, -1]], 44_100), expected);
}

proptest! {
    #![proptest_config(crate::seeded(64))]

    #[test]
    fn any_bytes_decode_to_whole_units(bytes in prop::collection::vec(any::<u8>(), 0..2400), coding: u8) {
        prop_assert_eq!(spu::decode(&bytes).samples.len() % 28, 0);
        let frames = Decoder::default().decode(Coding(coding), &bytes);
        prop_assert_eq!(frames.len(), Coding(coding).frames_per_sector() / 18 * (bytes.len() / 128).min(18));
        Resampler::default().resample(Coding(coding), &frames);
    }
}
