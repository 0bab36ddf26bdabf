//! Lifts, rafts and carts.

use super::yard::*;
use crate::level::*;

fn platform(travel: Travel) -> Template {
    with(
        Behaviour::Mover(travel),
        boxed([-1000, 0, -1000], [1000, 200, 1000]),
    )
}

/// Measured.
#[test]
fn a_lift_overshoots_and_stays_down_while_ridden() {
    let travel = Travel {
        step: v(0, 60, 0),
        range: v(0, 12288, 0),
        starts_on_landing: true,
        lift: true,
        shuttles: false,
    };
    let mut yard = Yard::new();
    yard.ledge([60, 5, 68, 12], 8192)
        .add("lift", platform(travel), place(65540, -4578, 8708, 0));
    let mut play = yard.play();
    play.put(place(65540, -5000, 8708, 0));
    play.game.cast.player.body.fall(&play.level);
    while play.run("1 none").get("state") != 10 {}
    assert_eq!(play.get("lift.y"), -4578 + 60);
    assert_eq!(play.run("203 none").get("lift.y"), 7662);
    assert_eq!(play.run("1 none").get("lift.y"), 7722);
    assert_eq!(
        play.run("750 none").all(["lift.y", "y"]),
        [7722, 7722 - 245]
    );
    assert_eq!(
        play.run("15 up; 250 none").all(["lift.y", "lift.awake"]),
        [-4578, 0]
    );
}

#[test]
fn a_shuttle_carries_its_rider_out_and_back_and_waits_a_frame_at_each_end() {
    let travel = Travel {
        step: v(40, 0, 0),
        range: v(400, 0, 0),
        shuttles: true,
        ..Travel::default()
    };
    let mut yard = Yard::new();
    yard.add(
        "raft",
        Template {
            climbable: true,
            ..platform(travel)
        },
        place(20000, FLOOR - 300, 21300, 0),
    );
    let mut play = yard.play();
    assert_eq!(
        runs(&play.run("1 up; 22 none").steps("22 none", "x")),
        [(40, 10), (0, 1), (-40, 10), (0, 1)]
    );
}

#[test]
fn a_mover_that_does_not_shuttle_stops_at_its_end_and_waits_for_a_player_in_its_way() {
    let travel = Travel {
        step: v(0, 0, -50),
        range: v(0, 0, -4000),
        ..Travel::default()
    };
    let mut yard = Yard::new();
    yard.add(
        "cart",
        platform(travel),
        place(20000, FLOOR - 400, 23000, 0),
    );
    let mut play = yard.play();
    assert_eq!(play.run("100 none").all(["cart.z", "z"]), [21150, 20000]);
    assert_eq!(
        play.put(place(25000, STANDING, 20000, 0))
            .run("100 none")
            .all(["cart.z", "cart.awake"]),
        [19000, 0]
    );
}
