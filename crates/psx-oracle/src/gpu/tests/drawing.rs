use super::{BLUE, Bench, GREEN, RED, xy};

/// GP0(E1h) for a 15-bit texture page at (512, 0).
const DIRECT_PAGE: u32 = 0xe100_0108;

#[test]
fn a_triangle_leaves_out_its_right_and_bottom_sides() {
    let mut bench = Bench::new();
    bench.gp0(&[0x2000_0000 | RED, xy(0, 0), xy(4, 0), xy(0, 4)]);
    assert_eq!(
        bench.sketch(5, 5),
        ["####.", "###..", "##...", "#....", "....."]
    );
}

#[test]
fn a_triangle_covers_exactly_the_points_on_the_inner_side_of_its_edges() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        let points: [(i32, i32); 3] =
            [(); 3].map(|()| (random.i32(-470..530), random.i32(-220..280)));
        let mut bench = Bench::new();
        let [a, b, c] = points.map(|(x, y)| xy(x, y));
        bench.gp0(&[0xe400_0000 | 63 << 10 | 63, 0x2000_0000 | RED, a, b, c]);
        for (x, y) in (0..64).flat_map(|y| (0..64).map(move |x| (x, y))) {
            // A point on an edge is judged as if moved a little right, and far less down.
            let side = |n: usize| {
                let ((x0, y0), (x1, y1)) = (points[n], points[(n + 1) % 3]);
                (
                    (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0),
                    y0 - y1,
                    x1 - x0,
                )
                    .cmp(&(0, 0, 0))
            };
            let inside = side(0) == side(1) && side(1) == side(2);
            assert_eq!(
                bench.at(x as usize, y as usize) != 0,
                inside,
                "{points:?} at {x}, {y}"
            );
        }
    }
}

#[test]
fn the_halves_of_a_quadrilateral_share_no_pixel() {
    let mut bench = Bench::new();
    bench.gp0(&[
        0xe100_0020,
        0x2a00_0008,
        xy(3, 1),
        xy(60, 9),
        xy(0, 41),
        xy(51, 55),
    ]);
    assert_eq!(bench.gpu.vram().into_iter().max(), Some(1));
}

#[test]
fn a_polygon_1024_wide_or_512_high_is_dropped() {
    for (width, height, drawn) in [(1023, 511, true), (1024, 511, false), (1023, 512, false)] {
        let mut bench = Bench::new();
        bench.gp0(&[
            0x2000_0000 | RED,
            xy(-1, -1),
            xy(width - 1, -1),
            xy(-1, height - 1),
        ]);
        assert_eq!(bench.at(5, 5) != 0, drawn);
    }
}

/// Captured from a console by the PCSX-Redux authors (`gpu-raster-phase22`).
#[test]
fn shading_rounds_as_on_a_console() {
    let mut bench = Bench::new();
    bench.gp0(&[
        0x3000_0000 | RED,
        xy(20, 20),
        GREEN,
        xy(200, 60),
        BLUE,
        xy(90, 230),
    ]);
    let captured = [
        (26, 22, 0x003e),
        (24, 23, 0x001f),
        (25, 27, 0x041e),
        (43, 27, 0x009b),
        (30, 28, 0x043d),
    ];
    for (x, y, pixel) in captured {
        assert_eq!(bench.at(x, y), pixel);
    }
}

#[test]
fn dither_reaches_shaded_polygons_and_lines_but_not_flat_polygons_or_rectangles() {
    let corners = [xy(0, 0), xy(20, 0), xy(0, 20)];
    let cases: [(&[u32], [u16; 4]); 4] = [
        (
            &[0x3000_0080, corners[0], 0x80, corners[1], 0x80, corners[2]],
            [15, 16, 15, 16],
        ),
        (&[0x4000_0080, corners[0], corners[1]], [15, 16, 15, 16]),
        (&[0x2000_0080, corners[0], corners[1], corners[2]], [16; 4]),
        (&[0x7000_0080, corners[0]], [16; 4]),
    ];
    for (command, row) in cases {
        let mut bench = Bench::new();
        bench.gp0(&[0xe100_0200]);
        bench.gp0(command);
        assert_eq!(bench.row(0, 0), row);
    }
}

#[test]
fn the_four_blends_saturate() {
    for (mode, expected) in [(0, [10, 25]), (1, [21, 31]), (2, [0, 10]), (3, [6, 31])] {
        let mut bench = Bench::new();
        bench.put(0, 0, &[1, 30]);
        bench.gp0(&[0xe100_0000 | mode << 5, 0x7200_0000 | 20 << 3, 0]);
        assert_eq!(bench.row(0, 0), expected);
    }
}

#[test]
fn a_texel_of_zero_is_a_hole_and_only_a_marked_one_is_blended() {
    let mut bench = Bench::new();
    bench.put(512, 0, &[0, 10, 0x8000 | 10]);
    bench.put(0, 0, &[20; 3]);
    bench.gp0(&[DIRECT_PAGE, 0x6700_0000, 0, 0, xy(3, 1)]);
    assert_eq!(bench.row(0, 0), [20, 10, 0x8000 | 15]);
}

#[test]
fn a_colour_of_128_leaves_a_texture_as_it_is() {
    for (level, expected) in [(0x40, [5, 10]), (0x80, [10, 20]), (0xff, [19, 31])] {
        let mut bench = Bench::new();
        bench.put(512, 0, &[10, 20]);
        bench.gp0(&[DIRECT_PAGE, 0x6400_0000 | level, 0, 0, xy(2, 1)]);
        assert_eq!(bench.row(0, 0), expected);
    }
}

#[test]
fn indexed_texels_are_read_from_the_low_bits_up() {
    for (page, expected) in [
        (0xe100_0008, [101, 102, 103, 100]),
        (0xe100_0088, [133, 103, 100, 100]),
    ] {
        let mut bench = Bench::new();
        bench.put(512, 0, &[0x0321]);
        bench.put(16, 300, &(100..356).collect::<Vec<u16>>());
        bench.gp0(&[page, 0x6500_0000, 0, (300 << 6 | 1) << 16, xy(4, 1)]);
        assert_eq!(bench.row(0, 0), expected);
    }
}

#[test]
fn a_palette_is_kept_until_the_cache_is_flushed() {
    let mut bench = Bench::new();
    let dot = |x| [0x6d00_0000, xy(x, 0), 300 << 22];
    bench.put(0, 300, &[5]);
    bench.gp0(&[0xe100_0008]);
    bench.gp0(&dot(0));
    bench.put(0, 300, &[9]);
    bench.gp0(&dot(1));
    bench.gp0(&[0x0100_0000]);
    bench.gp0(&dot(2));
    assert_eq!(bench.row(0, 0), [5, 5, 9]);
}

#[test]
fn a_window_repeats_part_of_the_page() {
    let mut bench = Bench::new();
    bench.put(512, 0, &(1..=32).collect::<Vec<u16>>());
    bench.gp0(&[
        DIRECT_PAGE,
        0xe200_0000 | 2 << 10 | 0x1f,
        0x6500_0000,
        0,
        6,
        xy(4, 1),
    ]);
    assert_eq!(bench.row(0, 0), [23, 24, 17, 18]);
}

/// As in the console's picture for `gpu/texture-flip` of JaCzekanski/ps1-tests.
#[test]
fn a_flipped_rectangle_starts_on_an_odd_texel() {
    let mut bench = Bench::new();
    bench.put(512, 0, &[1, 2, 3, 4]);
    bench.gp0(&[DIRECT_PAGE | 1 << 12, 0x6500_0000, 0, 2, xy(4, 1)]);
    assert_eq!(bench.row(0, 0), [4, 3, 2, 1]);
}

#[test]
fn the_mask_bit_protects_against_all_but_the_fill() {
    let mut bench = Bench::new();
    bench.gp0(&[0xe600_0001, 0x6800_0008, 0, 0xe600_0002, 0x7000_0010, 0]);
    assert_eq!(bench.row(0, 0), [0x8001, 2]);
    bench.put(0, 0, &[3, 3]);
    assert_eq!(bench.row(0, 0), [0x8001, 3]);
    bench.gp0(&[0x0200_0020, 0, xy(1, 1)]);
    assert_eq!(bench.row(0, 0), [4, 4]);
}

#[test]
fn the_area_includes_both_corners_and_the_offset_moves_the_primitive() {
    let mut bench = Bench::new();
    bench.gp0(&[
        0xe300_0401,
        0xe400_0802,
        0xe500_0000 | 0x7f6,
        0x7800_0000 | RED,
        xy(10, 0),
    ]);
    assert_eq!(bench.sketch(4, 4), ["....", ".##.", ".##.", "...."]);
}

#[test]
fn a_line_has_both_ends_whichever_comes_first() {
    for ends in [[xy(0, 0), xy(4, 2)], [xy(4, 2), xy(0, 0)]] {
        let mut bench = Bench::new();
        bench.gp0(&[0x4000_0000 | RED, ends[0], ends[1]]);
        assert_eq!(bench.sketch(6, 3), ["#.....", ".##...", "...##."]);
    }
}

#[test]
fn a_polyline_runs_until_its_terminator() {
    let mut bench = Bench::new();
    bench.gp0(&[
        0x5800_0000 | RED,
        0,
        GREEN,
        xy(2, 0),
        BLUE,
        xy(2, 2),
        0x5555_5555,
    ]);
    bench.gp0(&[0x6800_0000 | RED, xy(0, 2)]);
    assert_eq!(bench.sketch(3, 3), ["###", "..#", "#.#"]);
    assert_eq!([bench.at(2, 0), bench.at(2, 2)], [0x03e0, 0x7c00]);
}

#[test]
fn a_fill_is_rounded_to_sixteen_pixels_and_wraps() {
    let mut bench = Bench::new();
    bench.gp0(&[0x0200_0008, xy(1015, 511), xy(17, 2)]);
    assert_eq!(bench.row(1007, 511), [0, 1]);
    assert_eq!(bench.row(15, 0), [1, 0]);
    assert_eq!(bench.gpu.vram().into_iter().sum::<u16>(), 64);
}

#[test]
fn a_tall_display_is_drawn_one_field_at_a_time_unless_told_otherwise() {
    let mut bench = Bench::new();
    bench.gp1(0x0800_0027);
    bench.gp0(&[0x6000_0000 | RED, xy(0, 0), xy(1, 3)]);
    bench.next_blank();
    bench.gp0(&[0x6000_0000 | RED, xy(1, 0), xy(1, 3)]);
    bench.gp0(&[0xe100_0400, 0x6000_0000 | RED, xy(2, 0), xy(1, 3)]);
    assert_eq!(bench.sketch(3, 3), [".##", "#.#", ".##"]);
}
