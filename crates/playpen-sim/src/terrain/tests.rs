//! Point and segment queries. Each expected value is worked out by hand from the rule.

use std::vec;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::tests::yard::{CEILING, FLOOR, Yard, v};

/// A wall, a ledge, two storeys, a slope and a split cell, in a row along x at z cell 4.
fn grid() -> Grid {
    let mut yard = Yard::new();
    let level = Span::level;
    yard.floor_normals.push(v(-2896, -2896, 0));
    yard.wall([2, 4, 3, 5])
        .ledge([4, 4, 5, 5], 0)
        .spans([6, 4, 7, 5], &[level(FLOOR, -1024), level(-1280, CEILING)])
        .spans(
            [8, 4, 9, 5],
            &[Span {
                floor_normal: 1,
                ..level(FLOOR, CEILING)
            }],
        )
        .spans(
            [10, 4, 11, 5],
            &[Span {
                half: Some(Half::Low),
                ..level(FLOOR, CEILING)
            }],
        );
    yard.build().grid
}

fn stop(point: [i32; 3], normal: [i32; 3]) -> Trace {
    Trace::Stopped(Stop {
        point: point.into(),
        normal: normal.into(),
    })
}

#[test]
fn a_point_gets_the_lowest_storey_whose_ceiling_is_over_it() {
    let (grid, floor) = (grid(), |storey: Storey| storey.floor);
    let floors = [500, -1024, -1100, -2000].map(|y| grid.storey_at(v(6500, y, 4500)).map(floor));
    assert_eq!(floors, [Some(FLOOR), Some(FLOOR), Some(-1280), Some(-1280)]);
    assert_eq!(
        [500, -1024, -1100].map(|y| grid.is_open(v(6500, y, 4500))),
        [true, false, false]
    );
    assert_eq!(
        [v(2500, 0, 4500), v(-1, 0, 0)].map(|point| grid.storey_at(point)),
        [None; 2]
    );
}

#[test]
fn a_slopes_height_is_cut_from_its_corner_and_a_split_cell_has_two_halves() {
    let grid = grid();
    assert_eq!(
        [0, 512].map(|x| grid.storey_at(v(8192 + x, 0, 4500)).unwrap().floor),
        [FLOOR, 512]
    );
    assert_eq!(
        [523, 524].map(|z| grid.is_open(v(10240 + 500, 0, 4096 + z))),
        [true, false]
    );
}

#[test]
fn a_segment_stops_at_the_first_point_inside_a_wall_or_under_a_higher_floor() {
    let grid = grid();
    assert_eq!(
        grid.trace(v(1000, 0, 4200), v(3000, 0, 4400)),
        stop([2048, 0, 4304], [-4096, 0, 0])
    );
    assert_eq!(
        grid.trace(v(4500, 500, 6000), v(4500, 500, 3000)),
        stop([4500, 500, 5119], [0, 0, 4096])
    );
    assert_eq!(
        grid.trace(v(4500, -500, 6000), v(4500, -500, 3000)),
        Trace::Through
    );
}

#[test]
fn a_segment_stops_at_floors_ceilings_slopes_and_diagonals() {
    let grid = grid();
    assert_eq!(
        grid.trace(v(6500, 0, 4500), v(6500, 2048, 4500)),
        stop([6500, FLOOR, 4500], [0, -4096, 0])
    );
    assert_eq!(
        grid.trace(v(6500, 0, 4500), v(6500, -2048, 4500)),
        stop([6500, -1024, 4500], [0, 4096, 0])
    );
    assert_eq!(
        grid.trace(v(8000, 512, 4500), v(9200, 512, 4500)),
        stop([8703, 512, 4500], [-2896, -2896, 0])
    );
    assert_eq!(
        grid.trace(v(10540, 0, 4000), v(10540, 0, 5000)),
        stop([10540, 0, 4096 + 724], [-2896, 0, -2896])
    );
}

#[test]
fn a_segment_from_the_solid_is_buried() {
    let buried = Trace::Buried(Stop {
        point: v(2500, 0, 4500),
        normal: v(0, 0, -4096),
    });
    assert_eq!(grid().trace(v(2500, 0, 4500), v(2500, 0, 5524)), buried);
}

#[test]
fn the_short_cut_through_plain_space_gives_what_the_walk_does() {
    let grid = grid();
    let point = || {
        (
            -500..14000,
            prop::sample::select(vec![-16383, -9000, -1030, 0, 500, 1021, 1023]),
            -500..12000,
        )
    };
    let config = ProptestConfig {
        cases: 20000,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    };
    proptest!(config, |(from in point(), to in point(), share in 1..9)| {
        let (from, to) = (v(from.0, from.1, from.2), v(to.0, to.1, to.2));
        let to = (from + (to - from).map(|c| c / share)).with_y(to.y);
        prop_assert_eq!(grid.trace(from, to), grid.walk(from, to));
    });
}
