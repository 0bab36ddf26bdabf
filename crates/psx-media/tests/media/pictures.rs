//! The picture decoder, BS pictures and movies.

use proptest::prelude::*;
use psx_media::Picture;
use psx_media::bs::{self, Error, Version};
use psx_media::mdec::{BlockReader, Component, STANDARD_COSINES, STANDARD_QUANTISER};
use psx_media::movie::{Demuxer, Frame};

fn gradient(width: u16, height: u16) -> Picture {
    Picture::from_fn(width, height, |x, y| {
        [(x * 5) as u8, (y * 6) as u8, (250 - 2 * x - 3 * y) as u8]
    })
}

/// A BS picture of scale 1 with these bits.
fn packed(version: u8, bits: &str) -> Vec<u8> {
    let bits = format!("{:0<256}", bits.replace(' ', ""));
    let words = (0..16).flat_map(|word| {
        u16::from_str_radix(&bits[16 * word..][..16], 2)
            .unwrap()
            .to_le_bytes()
    });
    [0, 0, 0, 0x38, 1, 0, version, 0]
        .into_iter()
        .chain(words)
        .collect()
}

/// The levels of `mdec/8bit` in JaCzekanski/ps1-tests, and what a console made of them. The rounding was fitted to another picture.
#[test]
fn a_block_decodes_to_the_bytes_that_a_console_gave() {
    let levels: [i16; 64] = [
        30, 116, 189, -109, 36, -213, 21, -7, -23, -38, -18, -2, 43, 63, -64, -2, -66, -2, -54, -3,
        -13, -13, -3, 7, -41, 0, -32, -11, 5, 2, -20, 7, 12, 8, -2, -9, -1, -7, 1, -35, -40, 9, 22,
        1, 19, -54, 4, -6, -4, -2, 0, 9, 15, 6, -2, -4, -14, -6, -10, 8, -6, 21, 1, -11,
    ];
    let expected: [u64; 8] = [
        0x00ff_ff00_ffff_0400,
        0xc9ec_efed_effc_f200,
        0xd5db_fae8_fee8_ff00,
        0xb7f3_ecef_ebff_e300,
        0x00fb_fff5_f2ff_0300,
        0x0005_fffc_ff08_1a00,
        0x0f28_1eff_052a_2300,
        0x1038_4029_3232_160f,
    ];
    let codes = (0..)
        .zip(levels)
        .map(|(index, level)| level as u16 & 0x3ff | u16::from(index == 0) << 10);
    let mut reader = BlockReader::default();
    let blocks: Vec<_> = codes
        .filter_map(|code| reader.push(code, &STANDARD_QUANTISER, &STANDARD_COSINES))
        .collect();
    let rows = blocks
        .concat()
        .into_iter()
        .map(|row| u64::from_be_bytes(row.map(|sample| Component::grey(sample).rounded(8))));
    assert_eq!(rows.collect::<Vec<_>>(), expected);
}

#[test]
fn version_2_has_ten_bits_for_a_first_level_and_mpeg_codes_for_the_rest() {
    let bits = format!(
        "1111111111 110 0111 0000000000011111 0 000001 000011 1000000000 10 {}",
        "0000000010 10".repeat(5)
    );
    let expected = [
        &[
            0x07ff,
            0x0001,
            0x07ff,
            27 << 10 | 1,
            3 << 10 | 0x200,
            0xfe00,
        ][..],
        &[0x0402, 0xfe00].repeat(5),
    ]
    .concat();
    assert_eq!(bs::unpack(&packed(2, &bits), 16, 16).unwrap(), expected);
}

#[test]
fn version_3_adds_four_times_each_difference_to_its_own_plane() {
    let codes = bs::unpack(
        &packed(
            3,
            "01 1 10  10 00 10  101 111 10  100 10  00 0 10  01 10 10",
        ),
        16,
        16,
    )
    .unwrap();
    let firsts: Vec<u16> = codes
        .into_iter()
        .step_by(2)
        .map(|code| code & 0x3ff)
        .collect();
    assert_eq!(firsts, [4, 0x400 - 12, 28, 28, 24, 32]);
}

#[test]
fn a_picture_of_any_size_survives_either_version() {
    let picture = gradient(50, 36);
    for version in [Version::V2, Version::V3] {
        let decoded = bs::decode(&bs::encode(&picture, version, 1), 50, 36).unwrap();
        let errors = decoded
            .pixels()
            .as_flattened()
            .iter()
            .zip(picture.pixels().as_flattened())
            .map(|(a, b)| a.abs_diff(*b));
        // Colour is kept at half the size, which alone costs up to 6 on this slope.
        assert!(errors.max().unwrap() <= 10, "{version:?}");
    }
}

#[test]
fn a_picture_that_is_wrong_says_where() {
    let bytes = bs::encode(&gradient(32, 16), Version::V2, 1);
    assert!(matches!(
        bs::decode(&bytes, 32, 32),
        Err(Error::Damaged {
            macroblock: 3,
            macroblocks: 4,
            ..
        })
    ));
    assert!(matches!(
        bs::decode(&bytes[..12], 32, 16),
        Err(Error::Damaged { macroblock: 1, .. })
    ));
    assert_eq!(bs::decode(&bytes[2..], 32, 16), Err(Error::NotAPicture));
    assert_eq!(bs::decode(&packed(9, ""), 32, 16), Err(Error::Version(9)));
    assert_eq!(bs::decode(&bytes, 2000, 16), Err(Error::TooLarge(2000, 16)));
}

#[test]
fn a_movie_gives_its_whole_frames_and_drops_one_with_a_piece_missing() {
    let frame = |number: u32| Frame {
        number,
        width: 320,
        height: 240,
        bytes: (0..3 * 2016)
            .map(|index| (index / 7 + number) as u8)
            .collect(),
    };
    let mut sectors = [1, 2, 3].map(|number| frame(number).to_sectors(0)).concat();
    assert_eq!(
        sectors[1][..20],
        [
            0x60, 1, 1, 0x80, 1, 0, 3, 0, 1, 0, 0, 0, 0xa0, 0x17, 0, 0, 0x40, 1, 240, 0
        ]
    );
    sectors.remove(4);
    sectors.insert(1, vec![0; 2324]);
    let mut demuxer = Demuxer::default();
    assert!(
        sectors
            .iter()
            .filter_map(|sector| demuxer.push(sector))
            .eq([frame(1), frame(3)])
    );
}

proptest! {
    #![proptest_config(crate::seeded(200))]

    /// Noise at a fine scale uses every length of code, and the escape.
    #[test]
    fn what_is_encoded_unpacks_to_the_size_in_its_header(pixels in prop::collection::vec(any::<[u8; 3]>(), 256), scale in 0..64_u8, v3: bool) {
        let picture = Picture::from_fn(16, 16, |x, y| pixels[usize::from(y * 16 + x)]);
        let bytes = bs::encode(&picture, if v3 { Version::V3 } else { Version::V2 }, scale);
        prop_assert_eq!(bs::unpack(&bytes, 16, 16).unwrap().len().next_multiple_of(64) / 2, usize::from(bytes[0]));
    }

    #[test]
    fn damaged_pictures_never_panic(changes in prop::collection::vec(any::<(prop::sample::Index, u8)>(), 1..8), v3: bool) {
        let mut bytes = bs::encode(&gradient(32, 32), if v3 { Version::V3 } else { Version::V2 }, 1);
        for (at, value) in changes {
            *at.get_mut(&mut bytes) = value;
        }
        prop_assert!(bs::decode(&bytes, 32, 32).map_or(true, |picture| picture.pixels().len() == 1024));
    }
}
