//! From maps to the grid, rooms and portals.

use playpen_content::Detail;
use playpen_sim::Level;
use playpen_sim::level::{Half, RoomCamera, RoomId, Span, Surface};
use psx_math::Vec3;

use crate::compile::{compile, level};

/// The spans of a cell, by its column and its row from the bottom of the map.
fn spans(level: &Level, column: i32, row: i32) -> &[Span] {
    level
        .grid
        .spans_at(Vec3::new(column * 1024 + 512, -1, row * 1024 + 512))
}

fn heights(spans: &[Span]) -> Vec<(i32, i32)> {
    spans
        .iter()
        .map(|span| (span.floor, span.ceiling))
        .collect()
}

const TWO_ROOMS: &str = "start = '@'
map = '''
# # # # # # # #
# .A. # .B. . #
# . . + . . . #
# .@. + . . . #
# # # # # # # #
'''
[rooms]
hall = { at = 'A' }
den = { at = 'B', height = 3, camera = 1600, climbing = false }
";

const TWO_STOREYS: &str = "start = '@'
map = '''
# # # # # # # # #
# .@.As s s s . #
# . . . . . . . #
'''
legend.s = { toward = 'east', rise = 4 }
rooms = { down = { at = 'A', height = 3 }, up = { at = 'B' } }
[[storeys]]
floor = 4
map = '''
# # # # # # # # #
# # # O O O O .B#
# . . . . . . . #
'''
";

#[test]
fn the_top_of_the_map_is_north_and_heights_count_upward() {
    let level = level("start = '@'\nmap = '''\n2 ~ #\n.@_ 1\n'''");
    assert_eq!(heights(spans(&level, 0, 1)), [(-1024, -4096)]);
    assert_eq!(heights(spans(&level, 2, 0)), [(-512, -4096)]);
    assert_eq!(spans(&level, 1, 1)[0].surface, Surface::WATER);
    assert_eq!(spans(&level, 1, 0)[0].surface, Surface::SLIPPERY);
    assert_eq!(spans(&level, 2, 1), []);
    assert_eq!(level.start.position, Vec3::new(512, -256, 512));
}

#[test]
fn a_cell_may_repeat_its_ground_in_place_of_a_space() {
    let doubled = level("start = '@'\nmap = '##.@..11##'");
    assert_eq!(doubled, level("start = '@'\nmap = '  # .@. 1 #'"));
}

#[test]
fn rooms_spread_to_walls_and_the_first_takes_the_doorway() {
    let level = level(TWO_ROOMS);
    let [hall, den] = &level.rooms[..] else {
        panic!()
    };
    assert_eq!(
        (hall.bounds.lo, hall.bounds.hi),
        (Vec3::new(1024, -4096, 1024), Vec3::new(4095, 0, 4095))
    );
    assert_eq!(
        (den.bounds.lo, den.bounds.hi),
        (Vec3::new(4096, -3072, 1024), Vec3::new(7167, 0, 4095))
    );
    assert_eq!(
        (&hall.neighbours[..], &den.neighbours[..]),
        (&[RoomId(1)][..], &[RoomId(0)][..])
    );
    assert_eq!(heights(spans(&level, 3, 1)), [(0, -2560)]);
    assert_eq!(
        (den.camera, den.no_climbing),
        (Some(RoomCamera::Follow(Some(1600))), true)
    );
}

#[test]
fn a_doorway_of_two_cells_is_one_portal_each_way() {
    let level = compile(TWO_ROOMS, Detail::Full).unwrap();
    let corners = |room: usize| match level.scenery.rooms[room].portals[..] {
        [portal] => portal.corners.map(Vec3::to_array),
        _ => panic!(),
    };
    let (north, south) = (3072, 1024);
    assert_eq!(
        corners(0),
        [
            [4096, -2560, north],
            [4096, -2560, south],
            [4096, 0, south],
            [4096, 0, north]
        ]
    );
    assert_eq!(corners(1)[0], [4096, -2560, south]);
}

#[test]
fn scenery_changes_nothing_that_the_rules_read() {
    let full = compile(TWO_STOREYS, Detail::Full).unwrap();
    assert_eq!(full.fingerprint(), level(TWO_STOREYS).fingerprint());
}

#[test]
fn a_ramp_joins_the_floors_at_its_ends() {
    let east = level("start = '@'\nmap = '.@> > 2'");
    assert_eq!([1, 2].map(|x| spans(&east, x, 0)[0].floor), [0, -512]);
    // A rise of one in two: 4096 (1, 2) / √5.
    assert_eq!(
        east.grid.floor_normal(&spans(&east, 1, 0)[0]),
        Vec3::new(-1832, -3664, 0)
    );
    let south = level("start = '@'\nmap = '''\n.@\nv\nv\n2'''");
    assert_eq!([2, 1].map(|z| spans(&south, 0, z)[0].floor), [-512, -1024]);
    assert_eq!(
        south.grid.floor_normal(&spans(&south, 0, 1)[0]),
        Vec3::new(0, -3664, 1832)
    );
}

#[test]
fn each_half_of_a_cut_cell_is_like_the_cells_beside_it() {
    let level = level("start = '@'\nmap = '''\n# # # 2 2\n# / . \\ 2\n# .@. . .\n'''");
    let halves = |x| {
        spans(&level, x, 1)
            .iter()
            .map(|it| (it.half.unwrap(), it.floor))
            .collect::<Vec<_>>()
    };
    assert_eq!(halves(1), [(Half::AlongX, 0)]);
    assert_eq!(halves(3), [(Half::Low, 0), (Half::High, -1024)]);
}

#[test]
fn storeys_stack_and_a_hole_joins_two_into_one_span() {
    let level = compile(TWO_STOREYS, Detail::Full).unwrap();
    assert_eq!(heights(spans(&level, 1, 0)), [(0, -3072), (-4096, -8192)]);
    assert_eq!(heights(spans(&level, 6, 1)), [(-3072, -8192)]);
    assert_eq!(
        level.room_at(Vec3::new(7500, -4341, 1500), Some(RoomId(0))),
        Some(RoomId(1))
    );
    let [portal] = level.scenery.rooms[0].portals[..] else {
        panic!()
    };
    assert_eq!(portal.corners.map(|it| it.y), [-4096; 4]);
    assert_eq!(level.rooms[0].neighbours, [RoomId(1)]);
}

#[test]
fn a_legend_entry_starts_from_the_one_that_it_is_like() {
    let level =
        level("start = '@'\nmap = '.@w'\nlegend.w = { like = '~', floor = -0.25, ceiling = 1.5 }");
    assert_eq!(heights(spans(&level, 1, 0)), [(256, -1280)]);
    assert_eq!(spans(&level, 1, 0)[0].surface, Surface::WATER);
}
