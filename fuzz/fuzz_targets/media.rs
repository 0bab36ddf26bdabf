//! ADPCM, XA, MDEC codes, BS pictures and STR movies, chosen by the first byte.

#![no_main]

use std::array;

use libfuzzer_sys::fuzz_target;
use playpen_fuzz::{seeds, shown, sparse};
use psx_media::mdec::{self, BlockReader};
use psx_media::movie::{Demuxer, Frame};
use psx_media::{Picture, bs, spu, xa};

fn seed() {
    let picture = Picture::from_fn(32, 16, |x, y| [x as u8 * 8, y as u8 * 16, (x * y) as u8]);
    let mut samples = vec![vec![0; 34], vec![1; 130], vec![2; 260]];
    for version in [bs::Version::V2, bs::Version::V3] {
        let bytes = bs::encode(&picture, version, 4);
        samples.push([&[3, 0x21], &bytes[..]].concat());
        let frame = Frame {
            number: 1,
            width: 32,
            height: 16,
            bytes,
        };
        samples.push([vec![4, 0], sparse::pack(&frame.to_sectors(2).concat())].concat());
    }
    seeds::sow("media", samples);
}

/// The tables come first, since a program may load any.
fn codes(bytes: &[u8]) -> Option<()> {
    let (quantiser, bytes) = bytes.split_first_chunk::<64>()?;
    let (cosines, bytes) = bytes.split_first_chunk::<128>()?;
    let quantiser = array::from_fn(|row| quantiser.as_chunks().0[row]);
    let cosine = |at: usize| i16::from_le_bytes(cosines.as_chunks().0[at]);
    let cosines = array::from_fn(|row| array::from_fn(|column| cosine(8 * row + column)));
    let mut reader = BlockReader::default();
    for code in bytes.as_chunks().0 {
        if let Some(block) = reader.push(u16::from_le_bytes(*code), &quantiser, &cosines) {
            mdec::colours(&[block; 6]);
        }
    }
    Some(())
}

fuzz_target!(init: seed(), |bytes: &[u8]| {
    match *bytes {
        [0, _, ref rest @ ..] => _ = spu::decode(rest),
        [1, coding, ref rest @ ..] => {
            let frames = xa::Decoder::default().decode(xa::Coding(coding), rest);
            xa::Resampler::default().resample(xa::Coding(coding), &frames);
        }
        [2, _, ref rest @ ..] => _ = codes(rest),
        [3, size, ref rest @ ..] => {
            _ = shown(bs::decode(rest, u16::from(size >> 4) * 15, u16::from(size & 15) * 15));
        }
        [4, _, ref rest @ ..] => {
            let (mut demuxer, sectors) = (Demuxer::default(), sparse::unpack(rest));
            for frame in sectors.chunks(2048).filter_map(|it| demuxer.push(it)) {
                shown(frame.decode());
            }
        }
        _ => {}
    }
});
