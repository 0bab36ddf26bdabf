//! The fast ways of drawing, and of not drawing, against the plain one.

use fastrand::Rng;
use xxhash_rust::xxh3::Xxh3;

use super::{Bench, RED, xy};
use crate::gpu::{Painter, Rasteriser};

/// A GPU whose memory is noise, with holes in it.
fn noisy(random: &mut Rng) -> Bench {
    let mut bench = Bench::new();
    let mut noise = || random.u32(..) & [!0, !0, !0, 0xffff][random.usize(..4)];
    let words: Vec<u32> = (0..1024 * 256).map(|_| noise()).collect();
    bench.gp0(&[0xa000_0000, 0, 0]);
    bench.gp0(&words);
    bench
}

/// Some settings and one primitive of any kind, of any size up to `reach`.
fn random_commands(random: &mut Rng, reach: i32) -> Vec<u32> {
    let mut words = vec![
        0xe100_0000 | random.u32(..0x4000),
        0xe600_0000 | random.u32(..4),
    ];
    let has_window = random.u8(..4) == 0;
    words.push(0xe200_0000 | if has_window { random.u32(..1 << 20) } else { 0 });
    let code = random.u32(0x20..0x80);
    let (x, y) = (random.i32(-20..1040), random.i32(-20..530));
    let [shaded, textured, more] = [0x10, 4, 8].map(|bit| code & bit != 0);
    let vertices = match code >> 5 {
        1 => 3 + usize::from(more),
        2 => 2 + usize::from(more),
        _ => 1,
    };
    words.push(code << 24 | [0x80_8080, random.u32(..1 << 24)][random.usize(..2)]);
    for vertex in 0..vertices {
        words.extend((shaded && vertex > 0).then(|| random.u32(..1 << 24)));
        let [x, y] = [x, y].map(|centre| centre + random.i32(-reach..reach));
        words.push(xy(x, y));
        words.extend((textured && code >> 5 != 2).then(|| random.u32(..)));
    }
    match code >> 3 {
        0b01001 | 0b01011 => words.push(0x5000_5000),
        0b01100 => words.push(xy(random.i32(0..2 * reach), random.i32(0..reach))),
        _ => {}
    }
    words
}

/// The checksum is our own, from a build that matched the consoles' pictures in ps1-tests and
/// PCSX-Redux.
#[test]
fn the_vector_and_plain_rasterisers_give_the_recorded_pixels() {
    let mut checksum = Xxh3::new();
    let mut random = Rng::with_seed(3);
    let mut vector = noisy(&mut random);
    let mut plain = vector.clone();
    plain.gpu.options.rasteriser = Rasteriser::Plain;
    for round in 0..300 {
        let mode = 0x0800_0000 | random.u32(..0x40);
        let words: Vec<u32> = (0..40)
            .flat_map(|n| random_commands(&mut random, [3, 12, 40, 150][n % 4]))
            .collect();
        let fill = [
            0x0200_0000 | random.u32(..1 << 24),
            random.u32(..),
            random.u32(..) & 0xf_003f,
        ];
        for bench in [&mut vector, &mut plain] {
            bench.gp1(mode);
            bench.gp0(&words);
            bench.gp0(&fill);
        }
        assert!(vector.gpu.input.is_idle());
        assert!(vector.gpu.vram() == plain.gpu.vram(), "round {round}");
        if round % 30 == 29 {
            checksum.update(bytemuck::cast_slice(&plain.gpu.vram()));
            vector.gpu.painter = noisy(&mut random).gpu.painter;
            plain.gpu.painter = vector.gpu.painter.clone();
        }
    }
    assert_eq!(checksum.digest(), 0x82ac_59c1_26ce_eb7f);
}

#[test]
fn a_second_thread_gives_the_same_pixels_whenever_they_are_looked_at() {
    let mut random = Rng::with_seed(6);
    let mut inline = noisy(&mut random);
    let mut threaded = inline.clone();
    threaded.gpu.options.second_thread = true;
    for round in 0..60 {
        // The longest runs outgrow the backlog.
        let count = [3, 100, 3000][round % 3];
        let mut words: Vec<u32> = (0..count)
            .flat_map(|n| random_commands(&mut random, [12, 150][n % 2]))
            .collect();
        words.extend(match random.u8(..3) {
            0 => [0x8000_0000, random.u32(..), random.u32(..), xy(50, 50)],
            1 => [0xa000_0000, random.u32(..), xy(2, 1), random.u32(..)],
            _ => [0, 0xc000_0000, random.u32(..), xy(2, 1)],
        });
        words.extend(random_commands(&mut random, 40));
        inline.gp0(&words);
        threaded.gp0(&words);
        assert!(matches!(threaded.gpu.painter, Painter::Threaded(_)));
        assert_eq!(inline.data(), threaded.data());
        if round % 7 == 0 {
            threaded = threaded.clone();
            assert!(inline.gpu.vram() == threaded.gpu.vram(), "round {round}");
        }
    }
    let bytes = |bench: &Bench| postcard::to_allocvec(&bench.gpu).unwrap();
    assert!(bytes(&inline) == bytes(&threaded));
}

#[test]
fn any_words_give_the_same_pixels_however_they_are_cut() {
    let mut random = Rng::with_seed(4);
    let mut whole = noisy(&mut random);
    let mut cut = whole.clone();
    for _ in 0..300 {
        let control = random.u32(..);
        let words: Vec<u32> = (0..24).map(|_| random.u32(..)).collect();
        whole.gp0(&words);
        words
            .chunks(random.usize(1..6))
            .for_each(|part| cut.gp0(part));
        for bench in [&mut whole, &mut cut] {
            bench.gp1(control);
            bench.next_blank();
            bench.gp1(0x0100_0000);
        }
        assert_eq!((whole.data(), whole.status()), (cut.data(), cut.status()));
    }
    assert!(whole.gpu.vram() == cut.gpu.vram());
    assert_eq!(whole.gpu.screenshot(), cut.gpu.screenshot());
}

#[test]
fn with_drawing_skipped_a_read_is_either_right_or_reported() {
    let mut random = Rng::with_seed(5);
    let start = noisy(&mut random);
    let (mut right, mut reported) = (0, 0);
    for _ in 0..40 {
        let (mut drawn, mut skipped) = (start.clone(), start.clone());
        for _ in 0..30 {
            let mut words = random_commands(&mut random, 60);
            words.extend([0x8000_0000, random.u32(..), random.u32(..), xy(50, 50)]);
            words.extend([0x0200_0000, random.u32(..), xy(40, 40)]);
            skipped.gpu.set_drawing(random.bool());
            drawn.gp0(&words);
            skipped.gp0(&words);
        }
        assert_eq!(drawn.gpu.busy_until(), skipped.gpu.busy_until());
        for _ in 0..300 {
            let download = [0xc000_0000, random.u32(..), xy(8, 2)];
            skipped.gpu.stale.was_read = false;
            let [truth, read] = [&mut drawn, &mut skipped].map(|bench| {
                bench.gp0(&download);
                [(); 8].map(|()| bench.data())
            });
            if skipped.gpu.skipped_drawing_was_read() {
                reported += 1;
            } else {
                assert_eq!(read, truth);
                right += 1;
            }
        }
    }
    assert!(
        right > reported && reported > 0,
        "{right} right, {reported} reported"
    );
}

#[test]
fn an_upload_over_skipped_drawing_can_be_read_back_in_peace() {
    let mut bench = Bench::new();
    bench.gpu.set_drawing(false);
    bench.gp0(&[0x6000_0000 | RED, 0, xy(32, 16)]);
    assert_eq!(bench.at(0, 0), 0);
    bench.gp0(&[&[0xa000_0000, 0, xy(16, 16)][..], &[7; 128]].concat());
    bench.gp0(&[0xc000_0000, 0, xy(16, 16)]);
    assert!(!bench.gpu.skipped_drawing_was_read());
    bench.gp0(&[0xc000_0000, 0, xy(17, 1)]);
    assert!(bench.gpu.skipped_drawing_was_read());
}
