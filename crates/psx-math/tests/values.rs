//! Known values. Those marked "measured" were recorded from the running game by the authors of
//! github.com/Toyz/rugrats; the others were computed by a separate implementation of the definitions.

use psx_math::*;

fn v(x: i32, y: i32, z: i32) -> Vec3 {
    Vec3::new(x, y, z)
}

const M: Matrix = Matrix([[3840, -564, 291], [1110, 3602, -1929], [-801, 1620, 4000]]);

#[test]
fn sine_and_cosine_hold_in_every_quadrant() {
    assert_eq!(
        [1, 2, 16, 256, 512, 1024].map(sin),
        [6, 13, 101, 1567, 2896, 4096]
    );
    assert_eq!([0, 1024, 2048].map(cos), [4096, 0, -4096]);
    let pairs = [1433, -700, 5000].map(|a| (sin(a), cos(a)));
    assert_eq!(pairs, [(3316, -2405), (-3600, 1953), (4027, 750)]);
}

#[test]
fn the_arctangent_reaches_both_ends_of_its_range() {
    let cases = [
        (0, 0, 0),
        (0, -5, 2048),
        (-1, -5000, -2048),
        (1, 1, 512),
        (5, 0, 1024),
        (2, 1024, 2),
        (3, 4, 420),
        (-300, 700, -264),
        (1000, -1, 1025),
        (3_000_000, 4_000_000, 420),
        (i32::MIN, i32::MIN, -1536),
    ];
    for (y, x, angle) in cases {
        assert_eq!(atan2(y, x), angle, "({y}, {x})");
    }
}

#[test]
fn normalising_is_rough_and_cuts_to_16_bits() {
    let cases = [
        (v(3, 4, 0), v(2457, 3276, 0)),
        (v(1, 1, 1), v(2364, 2364, 2364)),
        (v(4096, 0, 4096), v(2896, 0, 2896)),
        (v(100, -200, 300), v(1097, -2195, 3291)),
        (v(0, -384, 1024), v(0, -1439, 3835)),
        (v(4095, 0, 0), v(4102, 0, 0)),
        (v(65537, 0, 0), v(4096, 0, 0)),
        (Vec3::ZERO, Vec3::ZERO),
    ];
    for (vector, unit) in cases {
        assert_eq!(vector.normalized(), unit);
    }
    assert_eq!(v(65536, 0, -65536).normalized_long(), v(2896, 0, -2896));
}

#[test]
fn scaling_rounds_toward_zero() {
    assert_eq!(v(3, 4, 0).scaled_to(1000), v(599, 799, 0));
    assert_eq!(v(-3, -4, 0).scaled_to(1000), v(-599, -799, 0));
    assert_eq!(v(3313, 0, -2408).scaled_to(170), v(137, 0, -100));
}

#[test]
fn lengths_are_exact_or_rough_as_named() {
    assert_eq!(
        [v(0, 1000, 0), v(2, 2, 0), v(65536, 0, 0)].map(Vec3::length),
        [1000, 2, 0]
    );
    let rough = [v(1, 9, 1), v(3, 0, 4), v(1000, 0, 1000), v(-300, 0, 701)];
    assert_eq!(rough.map(Vec3::rough_flat_length), [2, 6, 1500, 851]);
}

#[test]
fn matrices_round_down_once() {
    assert_eq!(M * v(1, 1, 1), v(0, 0, 1));
    assert_eq!(M * v(-1, 0, 0), v(-1, -1, 0));
    assert_eq!(M * v(32767, -32768, 32767), v(37558, -35368, 12631));
    assert_eq!(M * v(100_000, -70000, 5), v(103_389, -34461, -47237));
    assert_eq!(
        (M * M).0,
        [[3390, -910, 822], [2393, 2251, -3502], [-1095, 3116, 3086]]
    );
    assert_eq!(
        (M * M.transposed()).0,
        [[3698, 407, -690], [407, 4376, -677], [-690, -677, 4703]]
    );
    let full = Matrix([[32767; 3]; 3]);
    assert_eq!(full * full, full);
}

#[test]
fn a_bodys_matrix_is_normalised_after_it_is_transposed() {
    assert_eq!(
        Heading::new(512).to_world().0,
        [[2901, 0, 2901], [0, 4096, 0], [-2902, 0, 2901]]
    );
    assert_eq!(
        Heading::new(2805).to_world().0,
        [[-1635, 0, -3765], [0, 4096, 0], [3764, 0, -1635]]
    );
    let tilted = Angles {
        heading: Heading::new(300),
        pitch: -700,
        roll: 1500,
    };
    assert_eq!(
        tilted.to_world().0,
        [
            [-3644, -1672, 867],
            [1457, -1305, 3607],
            [-1194, 3510, 1751]
        ]
    );
}

#[test]
fn a_tangent_runs_along_the_face() {
    let cases = [
        (v(0, 0, -1000), v(0, 0, -4096), 4096, Vec3::ZERO),
        (v(-1000, 0, -1000), v(0, 0, -4096), 2897, v(4096, 0, 0)),
        (v(-300, 0, -700), v(-4096, 0, 0), 1617, v(0, 0, 4097)),
        (v(1000, 0, 0), v(0, 0, 4096), 0, v(-4103, 0, 0)),
        (v(500, 0, -100), v(2896, 0, 2896), 2279, v(-2896, 0, 2907)),
    ];
    for (back, normal, cosine, tangent) in cases {
        assert_eq!(
            (back.cosine_to(normal), back.tangent(normal)),
            (cosine, tangent)
        );
    }
}

/// Measured.
#[test]
fn the_way_is_not_a_unit_vector() {
    let way = Heading::new(1430).to_world() * Vec3::ahead(ONE);
    assert_eq!((way, way.length()), (v(3333, 0, -2394), 4103));
}

/// Measured, but for 612.
#[test]
fn the_lens_has_the_originals_projection_distance() {
    assert_eq!([512, 955, 612].map(projection_distance), [386, 178, 315]);
}
