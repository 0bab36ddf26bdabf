//! Each quick answer of `space` and `terrain`, against the long way round.

use std::vec::Vec;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use psx_math::Vec3;

use super::yard::*;
use crate::level::*;
use crate::world::{Nearby, Presence};

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    }
}

/// A coordinate of the yard, half the time within a few units of a cell's side.
fn coordinate() -> impl Strategy<Value = i32> {
    (2..30, prop_oneof![-3..3, 0..CELL]).prop_map(|(cell, within)| cell * CELL + within)
}

fn point() -> impl Strategy<Value = Vec3> {
    let height = prop_oneof![Just(500), Just(FLOOR - 3), -3000..FLOOR];
    (coordinate(), height, coordinate()).prop_map(|(x, y, z)| v(x, y, z))
}

fn segments() -> impl Strategy<Value = Vec<(Vec3, Vec3)>> {
    prop::collection::vec((point(), point()), 200)
}

/// Boxes off their origins, squat or tall, at any heading. Every third becomes a character's body.
fn furniture() -> impl Strategy<Value = Vec<(Template, Place)>> {
    let piece = (
        [-1500..200, -6000..0, -1500..200],
        [1..2500, 1..7000, 1..2500],
        point(),
        0..4096,
    );
    let piece = piece.prop_map(|(lo, size, at, heading)| {
        let hi = Vec3::from(lo) + Vec3::from(size);
        (boxed(lo, hi.to_array()), place(at.x, at.y, at.z, heading))
    });
    prop::collection::vec(piece, 1..80)
}

fn furnished(furniture: Vec<(Template, Place)>) -> Play {
    let mut yard = Yard::new();
    for (index, (template, place)) in furniture.into_iter().enumerate() {
        if index % 3 == 2 {
            yard.add_npc("", Mind::default(), 0, place);
            yard.level.characters.last_mut().unwrap().skeleton.body = template.shape.outline();
        } else {
            yard.add("", template, place);
        }
    }
    yard.play()
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn a_segment_through_plain_cells_goes_where_the_walk_does(
        blocks in prop::collection::vec((2..30u32, 2..30u32, -2000..2000), 0..25),
        segments in segments(),
    ) {
        let mut yard = Yard::new();
        for (x, z, floor) in blocks {
            yard.ledge([x, z, x + 1, z + 1], floor);
        }
        let grid = yard.build().grid;
        for (from, to) in segments {
            prop_assert_eq!(grid.trace(from, to), grid.walk(from, to));
        }
    }

    #[test]
    fn a_cast_meets_what_the_originals_two_tests_do(
        furniture in furniture(),
        segments in segments(),
        margin in prop_oneof![Just(0), 0..500],
    ) {
        let play = furnished(furniture);
        let space = play.game.world.space(&play.level);
        for id in space.objects.ids() {
            for (from, to) in &segments {
                let quick = space.cast_grown(id, *from, *to, margin);
                let plain = space.cast_plainly(id, *from, *to, margin);
                prop_assert_eq!(quick.map(|hit| hit.stop), plain.map(|hit| hit.stop));
            }
        }
    }

    #[test]
    fn the_index_finds_what_a_scan_of_the_room_does(furniture in furniture(), segments in segments()) {
        let play = furnished(furniture);
        let (space, player) = (play.game.world.space(&play.level), play.level.player_object());
        let mut in_order: Vec<_> = space.objects.ids().rev().filter(|id| *id != player).collect();
        in_order.sort_by_key(|id| space.objects[*id].character.is_some());
        let scan = || in_order.iter().copied();
        for (from, to) in segments {
            let cast = |id| space.cast(id, from, to).filter(|_| id != player);
            let indexed = space.nearest_object((from, to), None, 0, |id, _| cast(id));
            let scanned = scan().filter_map(cast).min_by_key(|hit| hit.fraction);
            prop_assert_eq!(indexed.map(|hit| hit.contact), scanned.map(|hit| hit.contact));

            let is_barrier = |id: ObjectId| !id.index().is_multiple_of(4);
            let barred = space.sight(player, from, to).is_some_and(|met| met.object().is_none_or(is_barrier));
            prop_assert_eq!(space.is_barred(player, from, to, is_barrier), barred);

            let reach = v(900, 2000, 1500);
            let within: Vec<_> = scan().rev().filter(|id| space.objects[*id].is_within(from, reach)).collect();
            let mut nearby = Nearby::new();
            space.list_nearby(player, from, reach, None, &mut nearby);
            prop_assert_eq!(nearby.to_vec(), within);
        }
    }
}

#[test]
fn of_two_objects_met_at_once_the_later_to_join_the_room_counts() {
    let at = place(5000, 500, 5000, 0);
    let mut play = furnished([(cube(400), at), (cube(400), at)].into());
    let met = |play: &Play| {
        let space = play.game.world.space(&play.level);
        let line = (v(3000, 500, 5000), v(7000, 500, 5000));
        let hit = space.nearest_object(line, None, 0, |id, _| space.cast(id, line.0, line.1));
        hit.map(|hit| hit.contact.object.index())
    };
    assert_eq!(met(&play), Some(1));
    (play.game.world.objects).set_presence(ObjectId::new(0), Presence::Placed);
    assert_eq!(met(&play), Some(0));
    (play.game.world.objects).set_presence(ObjectId::new(0), Presence::Held);
    assert_eq!(met(&play), Some(1));
}
