use psx_media::{Picture, bs};
use xxhash_rust::xxh3::Xxh3;

use super::*;
use crate::irq::Interrupts;

const STATUS: u32 = 4;
const GREY_4: u32 = 0;
const GREY_8: u32 = 1 << 27;
const COLOUR_24: u32 = 2 << 27;
const COLOUR_15: u32 = 3 << 27;

#[derive(Default)]
struct Bench {
    mdec: Mdec,
    interrupts: Interrupts,
    now: Cycles,
}

impl Bench {
    fn write(&mut self, offset: u32, value: u32) {
        let wires = &mut Wires::new(self.now, &mut self.interrupts);
        self.mdec.write(offset, value, wires);
    }

    fn read(&mut self, offset: u32) -> u32 {
        self.mdec
            .read(offset, &mut Wires::new(self.now, &mut self.interrupts))
    }

    /// Runs the next event, if there is one.
    fn wait(&mut self) -> bool {
        let due = self.mdec.next_event() != Cycles::NEVER;
        if due {
            self.now = self.mdec.next_event();
            self.mdec
                .run_event(&mut Wires::new(self.now, &mut self.interrupts));
        }
        due
    }

    /// Sends the command for `codes`, and returns them as words, padded to whole DMA blocks.
    fn begin(&mut self, format: u32, codes: &[u16]) -> Vec<u32> {
        let mut codes = codes.to_vec();
        codes.resize(codes.len().next_multiple_of(64), 0xfe00);
        self.write(STATUS, REQUEST_INPUT | REQUEST_OUTPUT);
        self.write(DATA, DECODE << 29 | format | (codes.len() / 2) as u32);
        codes
            .chunks(2)
            .map(|pair| u32::from(pair[0]) | u32::from(pair[1]) << 16)
            .collect()
    }

    /// Decodes with both DMA channels moving a block at each request.
    fn by_dma(&mut self, format: u32, codes: &[u16], block: usize) -> Vec<u8> {
        let input = self.begin(format, codes);
        let mut input = input.chunks(32);
        let mut output = Vec::new();
        loop {
            let wires = &mut Wires::new(self.now, &mut self.interrupts);
            if self.mdec.dma_has_words() {
                let mut words = vec![0; block];
                self.mdec.dma_read(&mut words, wires);
                output.extend(words.into_iter().flat_map(u32::to_le_bytes));
            } else if self.mdec.dma_wants_words() {
                self.mdec.dma_write(input.next().unwrap(), wires);
            } else if !self.wait() {
                return output;
            }
        }
    }
}

/// Blocks of one level each. With the standard tables a level of 4 is one step of brightness.
fn flat(levels: &[i16]) -> Vec<u16> {
    levels
        .iter()
        .flat_map(|&level| [0x400 | level as u16 & 0x3ff, 0xfe00])
        .collect()
}

#[test]
fn dma_gives_a_column_of_macroblocks_as_whole_rows() {
    let picture = Picture::from_fn(16, 240, |x, y| [(x * 16) as u8, y as u8, (x * y) as u8]);
    let packed = bs::encode(&picture, bs::Version::V2, 2);
    let mut bench = Bench::default();
    let pixels = bench.by_dma(COLOUR_24, &bs::unpack(&packed, 16, 240).unwrap(), 32);
    let expected = bs::decode(&packed, 16, 240).unwrap();
    assert!(pixels == expected.pixels().as_flattened());
    assert_eq!(
        (bench.now, bench.read(STATUS)),
        (BLOCK_TIME * (6 * 15), 0x8404_ffff)
    );
}

#[test]
fn output_is_not_requested_before_its_data_has_come() {
    let mut bench = Bench::default();
    let words = bench.begin(COLOUR_15, &flat(&[0; 6]));
    assert_eq!(bench.read(STATUS), 0xb604_001f);
    words.into_iter().for_each(|word| bench.write(DATA, word));
    assert!(!bench.mdec.dma_has_words());
    assert!(bench.wait() && bench.mdec.dma_has_words());
}

#[test]
fn the_data_register_gives_one_block_after_another() {
    let mut bench = Bench::default();
    for word in bench.begin(COLOUR_15 | 1 << 25, &flat(&[0, 0, -512, -256, 0, 508])) {
        bench.write(DATA, word);
    }
    bench.wait();
    for (block, grey) in (0..).zip([0, 8, 16, 31]) {
        assert_eq!(bench.read(STATUS) >> 16 & 7, block);
        assert!(
            (0..32).all(|_| bench.read(DATA) == (0x8000 + grey * 0x421) * 0x1_0001),
            "block {block}"
        );
    }
    assert_eq!(bench.read(STATUS) >> 29, 0b100);
}

#[test]
fn monochrome_blocks_are_packed_in_eight_or_four_bits_signed_or_not() {
    let codes = flat(&[-256, 64, 0]);
    let runs = |greys: [u8; 3], size: usize| greys.map(|grey| vec![grey; size]).concat();
    assert_eq!(
        Bench::default().by_dma(GREY_8, &codes, 16),
        runs([64, 144, 128], 64)
    );
    assert_eq!(
        Bench::default().by_dma(GREY_8 | 1 << 26, &codes, 16),
        runs([0xc0, 16, 0], 64)
    );
    assert_eq!(
        Bench::default().by_dma(GREY_4, &codes, 8),
        runs([0x44, 0x99, 0x88], 32)
    );
}

#[test]
fn a_program_that_does_not_wait_still_gets_its_pixels() {
    let mut bench = Bench::default();
    bench.write(DATA, DECODE << 29 | GREY_8 | 1);
    bench.write(DATA, 0xfe00_0440);
    assert_eq!(
        [bench.read(STATUS) >> 31, bench.read(DATA)],
        [1, 0x9090_9090]
    );
}

#[test]
fn the_tables_that_a_program_loads_are_used() {
    let mut bench = Bench::default();
    bench.write(DATA, SET_QUANTISERS << 29);
    (0..16).for_each(|_| bench.write(DATA, 0x0404_0404));
    assert_eq!(bench.by_dma(GREY_8, &flat(&[64]), 16), [128 + 32; 64]);
    bench.write(DATA, SET_COSINES << 29);
    (0..32).for_each(|_| bench.write(DATA, 0x4000_4000));
    assert_eq!(bench.by_dma(GREY_8, &flat(&[64]), 16), [128 + 16; 64]);
}

#[test]
fn a_reset_abandons_the_command() {
    let mut bench = Bench::default();
    bench.begin(COLOUR_15, &flat(&[0]));
    bench.write(STATUS, RESET);
    assert_eq!(bench.read(STATUS), 0x8004_0000);
}

/// The checksum is our own, from a build that matched the pictures of ps1-tests' `mdec`.
#[test]
fn random_codes_under_random_tables_give_the_recorded_pixels() {
    let mut checksum = Xxh3::new();
    let mut random = fastrand::Rng::with_seed(1);
    let mut bench = Bench::default();
    for _ in 0..200 {
        for command in [SET_QUANTISERS << 29 | 1, SET_COSINES << 29] {
            bench.write(DATA, command);
            (0..32).for_each(|_| bench.write(DATA, random.u32(..)));
        }
        let most = [0x3ff, u16::MAX][random.usize(..2)];
        let codes: Vec<u16> = (0..1000).map(|_| random.u16(..=most)).collect();
        checksum.update(&bench.by_dma(random.u32(..16) << 25, &codes, random.usize(1..300)));
    }
    assert_eq!(checksum.digest(), 0x04ce_efbb_d224_104b);
}
