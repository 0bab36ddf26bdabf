//! FFmpeg's decoding of a test disc's movie and speech, against ours. Without FFmpeg the tests that run it
//! say so and pass, unless `PLAYPEN_REQUIRE_FFMPEG` is set.

use std::f64::consts::PI;
use std::io::{ErrorKind, Write};
use std::process::Command;

use playpen_sim::Random;
use playpen_stand_in::StandIn;
use playpen_stand_in::sound::{movie, sine};
use psx_disc::{Extractor, StreamSector};
use psx_media::mdec::STANDARD_QUANTISER;
use psx_media::movie::Demuxer;
use psx_media::{Picture, bs, xa};

use crate::disc::files::File;
use crate::disc::image::Image;
use crate::format::speech::Recording;

const MOVIE: File = File(92);
const CODINGS: [xa::Coding; 4] = [
    xa::Coding::STEREO,
    xa::Coding::MONO,
    xa::Coding::STEREO.half_rate(),
    xa::Coding::MONO.half_rate(),
];

/// A swelling saw, a square wave that clips, and noise: between them they use every filter.
fn sound() -> Vec<[i16; 2]> {
    let mut random = Random(3);
    let frame = |time: i32| {
        let noise = i16::from_le_bytes([random.draw(), random.draw()]) >> (time / 1000 % 12);
        let square = if time % 300 < 150 { i16::MAX } else { i16::MIN };
        let saw = ((time % 200 - 100).abs() - 50) * (time % 4000) / 8;
        [
            if time < 6000 { saw as i16 } else { noise },
            if time < 3000 { square } else { noise },
        ]
    };
    (0..8064).map(frame).collect()
}

/// Slopes of colour, with a chequered disc that moves and a patch of noise.
pub fn pictures(count: u16) -> Vec<Picture> {
    let mut random = Random(5);
    let picture = |time: u16| {
        Picture::from_fn(320, 240, |x, y| {
            let (dx, dy) = (i32::from(x) - 100 - 9 * i32::from(time), i32::from(y) - 120);
            match (x, y) {
                (..48, ..48) => [random.draw(), random.draw(), random.draw()],
                _ if dx * dx + dy * dy < 2500 => {
                    [[250, 220, 30], [20, 40, 90]][usize::from((x / 11 + y / 11) % 2)]
                }
                _ => [(x * 3 / 4) as u8, y as u8, (200 - y / 2) as u8],
            }
        })
    };
    (0..count).map(picture).collect()
}

fn disc(sectors: Vec<StreamSector>) -> Image {
    let mut press = StandIn::new(3, 1).press();
    press.streams.insert(MOVIE.0, sectors);
    super::open(&press).image
}

/// What FFmpeg makes of the stream as `disc extract` writes it.
fn ffmpeg(image: &Image, arguments: &str) -> Option<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let entries = image.disc.entries().unwrap();
    let entry = entries.iter().find(|it| it.path.ends_with(".STR")).unwrap();
    let mut extractor = Extractor::new(folder.path(), false).unwrap();
    extractor.entry(&image.disc, entry).unwrap();
    let arguments =
        format!("-nostdin -v error -idct simple -f psxstr -i DATA/F92.STR {arguments} -");
    let mut command = Command::new("ffmpeg");
    match command
        .args(arguments.split(' '))
        .current_dir(folder.path())
        .output()
    {
        Err(error)
            if error.kind() == ErrorKind::NotFound
                && std::env::var_os("PLAYPEN_REQUIRE_FFMPEG").is_none() =>
        {
            // Written directly, since the harness hides what `eprintln!` prints.
            let _ = writeln!(std::io::stderr(), "NOT RUN: a comparison needs ffmpeg");
            None
        }
        output => {
            let output = output.unwrap();
            let said = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success(), "{said}");
            Some(output.stdout)
        }
    }
}

/// A disc with the test sound in this coding, and the bytes of the samples that we make of it.
fn speech(coding: xa::Coding) -> (Image, Vec<u8>) {
    let sectors = xa::encode(coding, &sound()).into_iter();
    let image = disc(
        sectors
            .map(|it| StreamSector::audio(1, 1, coding.0, it))
            .collect(),
    );
    let mut recording = Recording::default();
    for sector in image.stream(MOVIE, 0, u32::MAX).unwrap() {
        recording.push(&sector.unwrap(), 1);
    }
    let samples = recording
        .frames
        .iter()
        .flat_map(|it| &it[..coding.channels()]);
    let bytes = samples.flat_map(|it| it.to_le_bytes()).collect();
    (image, bytes)
}

#[test]
fn xa_sound_is_the_same_in_every_sample() {
    for coding in CODINGS {
        let (image, ours) = speech(coding);
        let Some(theirs) = ffmpeg(&image, "-f s16le") else {
            return;
        };
        assert!(ours == theirs, "{coding:?}");
    }
}

/// The CRC-32s are those of the samples that FFmpeg 5.1.9 gave.
#[test]
fn xa_sound_is_what_ffmpeg_once_gave() {
    let crcs = CODINGS.map(|it| crc32fast::hash(&speech(it).1));
    assert_eq!(crcs, [0xc6c6_5b52, 0xc3b7_d5e3, 0xc6c6_5b52, 0xc3b7_d5e3]);
}

/// The Y, Cb and Cr planes of a frame, one after another, from a way of turning codes into a block.
fn planes(frame: &[u8], mut block: impl FnMut(&[u16]) -> [i32; 64]) -> Vec<u8> {
    let (codes, mut planes) = (
        bs::unpack(frame, 320, 240).unwrap(),
        vec![0; 320 * 240 * 3 / 2],
    );
    for (index, codes) in codes.split_inclusive(|it| *it == 0xfe00).enumerate() {
        let (left, top) = (index / 6 / 15 * 16, index / 6 % 15 * 16);
        let (corner, width) = match index % 6 {
            0 => (96_000 + top / 2 * 160 + left / 2, 160),
            1 => (76_800 + top / 2 * 160 + left / 2, 160),
            quarter => (
                (top + (quarter - 2) / 2 * 8) * 320 + left + quarter % 2 * 8,
                320,
            ),
        };
        for (at, sample) in block(codes).into_iter().enumerate() {
            planes[corner + at / 8 * width + at % 8] = (sample + 128).clamp(0, 255) as u8;
        }
    }
    planes
}

fn as_the_console(codes: &[u16]) -> [i32; 64] {
    let mut reader = psx_media::mdec::BlockReader::default();
    let cosines = &psx_media::mdec::STANDARD_COSINES;
    let block = codes
        .iter()
        .find_map(|it| reader.push(*it, &STANDARD_QUANTISER, cosines));
    let block = block.unwrap();
    std::array::from_fn(|at| block[at / 8][at % 8].into())
}

/// The textbook's transform, with nothing rounded until the end.
fn exactly(codes: &[u16]) -> [i32; 64] {
    transformed(codes, |value| value)
}

/// The same of the console's coefficients: each is cut to a half, and moved toward zero if it is whole.
fn exactly_from_halves(codes: &[u16]) -> [i32; 64] {
    transformed(codes, |value| match (2.0 * value).floor() as i32 {
        even if even % 2 == 0 => f64::from(even - even.signum()) / 2.0,
        odd => f64::from(odd) / 2.0,
    })
}

fn transformed(codes: &[u16], coefficient: fn(f64) -> f64) -> [i32; 64] {
    let mut zigzag: Vec<usize> = (0..64).collect();
    zigzag.sort_by_key(|at| {
        (
            at / 8 + at % 8,
            if (at / 8 + at % 8) % 2 == 1 {
                at / 8
            } else {
                at % 8
            },
        )
    });
    let wave = |frequency: usize, at: usize| match frequency {
        0 => 0.125_f64.sqrt(),
        _ => 0.5 * (PI * (frequency * (2 * at + 1)) as f64 / 16.0).cos(),
    };
    let (mut sums, mut number) = ([0.0; 64], 0);
    for (index, code) in codes[..codes.len() - 1].iter().enumerate() {
        number += if index == 0 {
            0
        } else {
            usize::from(code >> 10) + 1
        };
        let scale = if index == 0 {
            1.0
        } else {
            f64::from(codes[0] >> 10) / 8.0
        };
        let step = f64::from(STANDARD_QUANTISER.as_flattened()[number]);
        let value = coefficient(f64::from((code << 6) as i16 >> 6) * step * scale);
        for (at, sum) in sums.iter_mut().enumerate() {
            *sum += value * wave(zigzag[number] / 8, at / 8) * wave(zigzag[number] % 8, at % 8);
        }
    }
    sums.map(|it| it.round() as i32)
}

fn greatest_difference(a: &[u8], b: &[u8]) -> u8 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

/// FFmpeg follows the textbook, and we follow the console, which takes half a unit off each coefficient.
/// Each is within 1 of its own arithmetic done exactly, so the two can be 2 apart. A colour adds up to 1.772
/// of Cb to Y, and so can be 5 apart.
#[test]
fn a_movie_differs_only_by_rounding() {
    for version in [bs::Version::V2, bs::Version::V3] {
        let sound: Vec<_> = sine(440.0, 37_800, 8064)
            .zip(sine(700.0, 37_800, 8064))
            .map(Into::into)
            .collect();
        let (image, mut ours) = (disc(movie(&pictures(4), version, &sound)), Vec::new());
        let read = image
            .movie(MOVIE, |_, it| ours.extend(it.pixels().as_flattened()))
            .unwrap();
        let Some(theirs) = ffmpeg(&image, "-vn -f s16le") else {
            return;
        };
        let samples = read.sound.frames.as_flattened().iter();
        assert!(samples.flat_map(|it| it.to_le_bytes()).eq(theirs));

        let mut demuxer = Demuxer::default();
        let sectors = image.stream(MOVIE, 0, u32::MAX).unwrap();
        let frames: Vec<_> = sectors
            .filter_map(|it| demuxer.push(it.unwrap().payload()))
            .collect();
        let all = |block: fn(&[u16]) -> [i32; 64]| -> Vec<u8> {
            frames
                .iter()
                .flat_map(|it| planes(&it.bytes, block))
                .collect()
        };
        let (console, exact) = (all(as_the_console), all(exactly));
        let theirs = ffmpeg(&image, "-an -f rawvideo").unwrap();
        let flags = "-sws_flags neighbor+accurate_rnd+full_chroma_int+bitexact";
        let colours = ffmpeg(&image, &format!("-an {flags} -pix_fmt rgb24 -f rawvideo")).unwrap();
        assert_eq!(greatest_difference(&theirs, &exact), 1);
        assert_eq!(greatest_difference(&console, &all(exactly_from_halves)), 1);
        assert_eq!(greatest_difference(&console, &theirs), 2);
        assert_eq!(greatest_difference(&ours, &colours), 5);
    }
}
