//! Expected values are worked by hand from the psx-spx reference.

use xxhash_rust::xxh3::Xxh3;

use super::register::*;
use super::{Gte, WriteKind, divide};

const SF: u32 = 1 << 19;
const LM: u32 = 1 << 10;
const RTPS: u32 = SF | 0x01;
const NCLIP: u32 = 0x06;
const OP: u32 = 0x0c;
const DPCS: u32 = SF | 0x10;
const MVMVA: u32 = 0x12;
const NCDS: u32 = SF | LM | 0x13;
const NCCS: u32 = SF | LM | 0x1b;
const NCS: u32 = SF | LM | 0x1e;
const SQR: u32 = 0x28;
const AVSZ3: u32 = 0x2d;
const AVSZ4: u32 = 0x2e;
const RTPT: u32 = SF | 0x30;
const GPL: u32 = SF | 0x3e;
const IDENTITY: [i32; 5] = [0x1000, 0, 0x1000, 0, 0x1000];

fn pair(low: i32, high: i32) -> i32 {
    low & 0xffff | high << 16
}

fn run(settings: &[(usize, &[i32])], command: u32) -> Gte {
    let mut gte = Gte::default();
    for &(first, values) in settings {
        for (reg, &value) in (first as u32..).zip(values) {
            gte.write(reg, value as u32);
        }
    }
    gte.execute(command);
    gte
}

fn project(vertex: [i32; 3]) -> Gte {
    let screen = [160 << 16, 120 << 16, 256, -0x100, 0x100_0000];
    let vertex = [pair(vertex[0], vertex[1]), vertex[2]];
    run(
        &[(ROTATION, &IDENTITY), (OFX, &screen), (VXY0, &vertex)],
        RTPS,
    )
}

#[test]
fn a_vertex_is_scaled_by_distance_over_depth() {
    let gte = project([100, -50, 512]);
    assert_eq!(gte.word(SXY2), pair(210, 95).into());
    assert_eq!(
        (gte.word(SZ3), gte.word(IR0), gte.word(FLAG)),
        (512, 0x800, 0)
    );
}

#[test]
fn a_vertex_behind_the_eye_raises_the_depth_divide_and_screen_flags() {
    let gte = project([1000, 0, -5]);
    assert_eq!(gte.word(SXY2), pair(0x3ff, 120).into());
    assert_eq!(
        gte.regs[FLAG],
        1 << 31 | 1 << 18 | 1 << 17 | 1 << 14 | 1 << 12
    );
}

#[test]
fn three_vertices_fill_the_queues_in_order() {
    let vertices = [pair(1, 2), 256, pair(6, 8), 512, pair(20, 24), 1024];
    let gte = run(
        &[(ROTATION, &IDENTITY), (H, &[256]), (VXY0, &vertices)],
        RTPT,
    );
    assert_eq!(
        gte.words(SXY0),
        [pair(1, 2), pair(3, 4), pair(5, 6)].map(i64::from)
    );
    assert_eq!(gte.words(SZ0 + 1), [256, 512, 1024]);
}

#[test]
fn without_the_shift_ir3_is_limited_but_its_flag_follows_the_depth() {
    let gte = run(&[(ROTATION, &IDENTITY), (VZ0, &[100])], RTPS & !SF);
    assert_eq!((gte.word(IR3), gte.word(FLAG)), (0x7fff, 0));
}

#[test]
fn the_divider_is_close_to_division_and_stops_short_of_two() {
    for depth in (1..=u16::MAX).step_by(7) {
        let distance = depth / 3 * 2;
        let exact = (u32::from(distance) << 16) / u32::from(depth);
        assert!(
            divide::perspective(distance, depth)
                .unwrap()
                .abs_diff(exact)
                <= 2
        );
    }
    assert_eq!(divide::perspective(0xfe3f, 0x7f20), Some(0x1_ffff));
    assert_eq!(divide::perspective(2, 1), None);
    assert_eq!(divide::perspective(0, 0), None);
}

#[test]
fn clockwise_points_have_a_positive_area() {
    let area = |points: [i32; 3]| run(&[(SXY0, &points)], NCLIP).word(MAC0);
    assert_eq!(area([0, pair(10, 0), pair(0, 7)]), 70);
    assert_eq!(area([0, pair(0, 7), pair(10, 0)]), -70);
}

#[test]
fn depths_are_averaged_by_their_scales() {
    let depths: [(usize, &[i32]); 2] = [(SZ0, &[100, 200, 300, 400]), (ZSF3, &[0x555, 0x400])];
    assert_eq!(run(&depths, AVSZ3).word(OTZ), 299);
    assert_eq!(run(&depths, AVSZ4).word(OTZ), 250);
}

#[test]
fn the_cross_product_takes_the_rotations_diagonal() {
    let gte = run(&[(ROTATION, &[1, 0, 2, 0, 3]), (IR1, &[4, 5, 6])], OP);
    assert_eq!(gte.words(MAC1), [-3, 6, -3]);
}

#[test]
fn a_square_is_kept_whole_in_mac_and_limited_in_ir() {
    let gte = run(&[(IR1, &[-3, 200, 0])], SQR);
    assert_eq!(
        (gte.words(MAC1), gte.ir()),
        ([9, 40_000, 0], [9, 0x7fff, 0])
    );
    assert_eq!(gte.regs[FLAG], 1 << 31 | 1 << 23);
}

#[test]
fn a_sum_that_overflows_and_comes_back_raises_both_flags() {
    let row = [pair(0x7fff, -0x7fff)];
    let vector = [pair(0x7fff, 0x7fff)];
    let gte = run(
        &[
            (ROTATION, &row),
            (TRANSLATION, &[i32::MAX]),
            (VXY0, &vector),
        ],
        SF | MVMVA,
    );
    assert_eq!(gte.word(MAC1), i32::MAX.into());
    assert_eq!(gte.regs[FLAG], 1 << 31 | 1 << 30 | 1 << 27 | 1 << 24);
}

#[test]
fn adding_the_far_colour_loses_it_and_the_first_column() {
    let settings: [(usize, &[i32]); 3] = [
        (ROTATION, &IDENTITY),
        (FAR_COLOUR, &[9, 9, 9]),
        (VXY0, &[pair(1, 2), 3]),
    ];
    assert_eq!(run(&settings, SF | 2 << 13 | MVMVA).words(MAC1), [0, 2, 3]);
}

#[test]
fn light_then_material_then_fog_make_a_colour() {
    let scene: [(usize, &[i32]); 7] = [
        (LIGHTS, &IDENTITY),
        (COLOURS, &IDENTITY),
        (BACKGROUND, &[0, 0x400, 0x100]),
        (FAR_COLOUR, &[0, 0, 0x800]),
        (VXY0, &[pair(0x800, -0x800), 0x1000]),
        (RGBC, &[0x3040_8080]),
        (IR0, &[0x800]),
    ];
    let colour = |command| run(&scene, command).regs[RGB0 + 2];
    assert_eq!(colour(NCS), 0x30ff_4080);
    assert_eq!(colour(NCCS), 0x3044_2040);
    assert_eq!(colour(NCDS), 0x3062_1020);
    assert_eq!(colour(DPCS), 0x3060_4040);
}

#[test]
fn a_scaled_vector_is_added_to_the_last_result() {
    let gte = run(&[(MAC1, &[10, 20, 30]), (IR0, &[0x800, 2, 4, -6])], GPL);
    assert_eq!(gte.words(MAC1), [11, 22, 27]);
}

#[test]
fn leading_sign_bits_are_counted() {
    let mut gte = Gte::default();
    for (value, count) in [
        (0, 32),
        (1, 31),
        (0x7fff_ffff, 1),
        (0xfff0_0000, 12),
        (!0, 32),
    ] {
        gte.write(LZCS as u32, value);
        assert_eq!(gte.read(LZCR as u32), count);
    }
}

#[test]
fn the_view_registers_follow_the_others() {
    let mut gte = Gte::default();
    (1..=3).for_each(|point| gte.write(SXYP as u32, point));
    assert_eq!((gte.words(SXY0), gte.read(SXYP as u32)), ([1, 2, 3], 3));
    gte.write(IRGB as u32, 3 | 2 << 5 | 1 << 10);
    assert_eq!(gte.ir(), [0x180, 0x100, 0x80]);
    gte.write(IR1 as u32, 0xffff);
    gte.write(IR3 as u32, 0x7000);
    assert_eq!(gte.read(ORGB as u32), 2 << 5 | 31 << 10);
}

#[test]
fn what_the_recompiler_inlines_agrees_with_read_and_write() {
    for reg in 0..64 {
        let mut gte = Gte::default();
        gte.write(reg, 0x1234_8765);
        let expected = match Gte::write_kind(reg) {
            WriteKind::Plain => 0x1234_8765,
            WriteKind::SignExtend16 => 0xffff_8765,
            WriteKind::ZeroExtend16 => 0x8765,
            WriteKind::Special => continue,
        };
        assert!(Gte::reads_plainly(reg));
        assert_eq!(
            (gte.read(reg), gte.regs[reg as usize]),
            (expected, expected)
        );
    }
}

/// The checksum is our own, from a build that passed all 1,150 cases of ps1-tests' `gte/test-all`.
#[test]
fn random_commands_on_random_and_extreme_registers_give_the_recorded_results() {
    let extremes = [
        0,
        1,
        !0,
        0x8000_8000,
        0x7fff_7fff,
        0x8000_0000,
        0x7fff_ffff,
        0x7fff_8000,
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut checksum = Xxh3::new();
    for round in 0..150_000 {
        let mut gte = Gte::default();
        for reg in 0..64 {
            let ordinary = pair(random.i32(-0x1000..0x1000), random.i32(-1..0x1000)) as u32;
            let values = [
                extremes[random.usize(..8)],
                random.u32(..),
                ordinary >> random.u32(..20),
            ];
            gte.write(reg, values[round % 3]);
        }
        gte.execute(random.u32(..));
        assert_eq!(gte.words(IR1), gte.ir());
        assert_eq!(gte.regs[FLAG] & 0xfff, 0);
        (0..64).for_each(|reg| checksum.update(&gte.read(reg).to_le_bytes()));
    }
    assert_eq!(checksum.digest(), 0xa9e7_c530_68f2_a2dc);
}
