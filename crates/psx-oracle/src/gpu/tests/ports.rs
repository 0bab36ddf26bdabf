use super::{Bench, RED, xy};
use crate::irq::Irq;

const TAKES_COMMAND: u32 = 1 << 26;
const HAS_PIXELS: u32 = 1 << 27;
const TAKES_BLOCK: u32 = 1 << 28;

#[test]
fn a_reset_gives_the_documented_status() {
    let mut bench = Bench::new();
    bench.gp0(&[0xe100_07ff, 0xe600_0003, 0x1f00_0000, 0x2000_0000]);
    [0x0300_0000, 0x0400_0002, 0x0800_00ff, 0]
        .into_iter()
        .for_each(|word| bench.gp1(word));
    assert_eq!(bench.status(), 0x1480_2000);
}

#[test]
fn a_textured_polygon_changes_the_page_but_not_the_dither() {
    let mut bench = Bench::new();
    bench.gp0(&[0xe100_0200, 0x2400_0000, 0, 0, 0, 0xfd23_0000, 0, 0]);
    assert_eq!(bench.status() & 0x87ff, 0x0323);
}

#[test]
fn settings_and_the_version_can_be_read_back() {
    let mut bench = Bench::new();
    bench.gp0(&[0xe5ff_ffff]);
    for (index, expected) in [(5, 0x3f_ffff), (0, 0x3f_ffff), (7, 2), (4, 0x7_ffff)] {
        bench.gp1(0x1000_0000 | index);
        assert_eq!(bench.data(), expected);
    }
}

#[test]
fn an_interrupt_is_requested_until_acknowledged() {
    let mut bench = Bench::new();
    bench.gp0(&[0x1f00_0000]);
    assert!(bench.interrupts.is_raised(Irq::Gpu) && bench.status() & 1 << 24 != 0);
    bench.gp1(0x0200_0000);
    assert_eq!(bench.status() & 1 << 24, 0);
}

#[test]
fn an_odd_rectangle_goes_in_and_out_across_the_corner_of_memory() {
    let mut bench = Bench::new();
    let place = [xy(1023, 511), xy(3, 3)];
    let words = [xy(1, 2), xy(3, 4), xy(5, 6), xy(7, 8), xy(9, 0)];
    bench.gp0(&[&[0xa000_0000], &place[..], &words, &[0xc000_0000], &place].concat());
    assert_eq!(bench.row(1023, 0), [4, 5, 6]);
    assert_ne!(bench.status() & HAS_PIXELS, 0);
    assert_eq!(words.map(|_| bench.data()), words);
    assert_eq!(bench.status() & HAS_PIXELS, 0);
}

/// As in the console's picture for `gpu/vram-to-vram-overlap` of JaCzekanski/ps1-tests.
#[test]
fn a_copy_over_itself_smears_downwards_but_not_sideways() {
    let mut bench = Bench::new();
    bench.put(0, 0, &[1, 2, 3]);
    bench.gp0(&[0x8000_0000, xy(0, 0), xy(1, 0), xy(3, 1)]);
    bench.gp0(&[0x8000_0000, xy(0, 0), xy(0, 1), xy(4, 2)]);
    assert_eq!(bench.row(0, 2), [1, 1, 2, 3]);
}

/// As in the console's log for `gpu/gpustat` of JaCzekanski/ps1-tests.
#[test]
fn one_command_makes_the_chip_busy_and_a_second_fills_its_queue() {
    let mut bench = Bench::new();
    let ready = |bench: &mut Bench| bench.status() & (TAKES_COMMAND | TAKES_BLOCK);
    bench.gp0(&[0x6000_0000 | RED, 0, xy(128, 128)]);
    assert_eq!(ready(&mut bench), TAKES_BLOCK);
    bench.gp0(&[0x6000_0000 | RED, 0, xy(128, 128)]);
    assert_eq!(ready(&mut bench), 0);
    bench.now = bench.gpu.busy_until();
    assert_eq!(ready(&mut bench), TAKES_COMMAND | TAKES_BLOCK);
}

#[test]
fn the_picture_has_the_size_of_the_display_ranges() {
    for (mode, size) in [
        (0x00, (256, 240)),
        (0x01, (320, 240)),
        (0x40, (364, 240)),
        (0x27, (640, 480)),
    ] {
        let mut bench = Bench::new();
        bench.gp1(0x0800_0000 | mode);
        let picture = bench.gpu.screenshot();
        assert_eq!((picture.width(), picture.height()), size);
    }
}

#[test]
fn the_picture_is_black_when_off_and_otherwise_15_or_24_bits() {
    let mut bench = Bench::new();
    bench.put(100, 7, &[0x401f, 0x0605, 0x0807]);
    bench.gp1(0x0500_0000 | 7 << 10 | 100);
    assert_eq!(bench.gpu.screenshot().pixels()[0], [0, 0, 0]);
    bench.gp1(0x0300_0000);
    assert_eq!(bench.gpu.screenshot().pixels()[0], [255, 0, 132]);
    bench.gp1(0x0800_0010);
    assert_eq!(
        bench.gpu.screenshot().pixels()[..2].concat(),
        [0x1f, 0x40, 5, 6, 7, 8]
    );
}

#[test]
fn a_reset_at_the_blank_darkens_the_screen_only_if_it_lasts() {
    let mut bench = Bench::new();
    bench.put(0, 0, &[31]);
    bench.gp1(0x0300_0000);
    bench.next_blank();
    bench.gp1(0);
    assert_eq!(bench.gpu.screenshot().pixels()[0][0], 255);
    bench.next_blank();
    assert_eq!(bench.gpu.screenshot().pixels()[0][0], 0);
}
