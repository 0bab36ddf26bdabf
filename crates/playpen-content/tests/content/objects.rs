//! Objects, routes and spots.

use playpen_content::{Detail, Pack, Scenario};
use playpen_sim::level::*;
use psx_math::{Heading, Vec3};

use crate::compile::{ROOM, room_with};

fn template(keys: &str) -> Template {
    let level = room_with(&format!("objects = [{{ at = 'a', {keys} }}]"));
    level.templates[level.placements[0].template].clone()
}

fn positions(level: &Level) -> Vec<[i32; 3]> {
    level
        .placements
        .iter()
        .map(|it| it.position.to_array())
        .collect()
}

#[test]
fn every_kind_takes_its_keys() {
    let step = Vec3::new(0, -32, 0);
    let cases = [
        ("kind = 'beacon'", Behaviour::Beacon),
        ("kind = 'frightening'", Behaviour::Frightening),
        ("kind = 'breakable'", Behaviour::Breakable(None)),
        (
            "kind = 'spinner', spin = [1, 2, 3]",
            Behaviour::Spinner([1, 2, 3]),
        ),
        (
            "kind = 'collectible', prize = 'health', health = 9",
            Behaviour::Collectible(Prize::Health(9)),
        ),
        (
            "kind = 'emitter', period = 7, reach = 8",
            Behaviour::Emitter(Emitter {
                period: 7,
                reach: 8,
            }),
        ),
        (
            "kind = 'route-toy', speed = 7, reach = 8",
            Behaviour::RouteToy { speed: 7, reach: 8 },
        ),
        (
            "kind = 'springboard', velocity = -9, breaks = true",
            Behaviour::Springboard {
                velocity: -9,
                breaks: true,
            },
        ),
        (
            "kind = 'hinged-door', rate = 32, open = -896, two_way = true",
            Behaviour::HingedDoor(Hinge {
                rate: 32,
                open: -896,
                two_way: true,
            }),
        ),
        (
            "kind = 'swinging-door', easing = 5, shut = 6, open = 7, pause_shut = true",
            Behaviour::SwingingDoor(Swing {
                easing: 5,
                shut: 6,
                open: 7,
                pause_open: false,
                pause_shut: true,
            }),
        ),
        (
            "kind = 'sliding-door', step = [0, -32, 0], shut = 6, open = 7, control = 'cycles'",
            Behaviour::SlidingDoor(Slide {
                step,
                shut: 6,
                open: 7,
                control: SlideControl::Cycles,
            }),
        ),
        (
            "kind = 'mover', step = [0, -32, 0], range = [0, -99, 0], shuttles = true",
            Behaviour::Mover(Travel {
                step,
                range: Vec3::down(-99),
                shuttles: true,
                ..Travel::default()
            }),
        ),
    ];
    for (keys, behaviour) in cases {
        assert_eq!(template(keys).behaviour, behaviour, "{keys}");
    }
}

#[test]
fn a_movers_step_follows_its_range() {
    let Behaviour::Mover(travel) = template("kind = 'mover', range = [-4000, 0, 2000]").behaviour
    else {
        panic!()
    };
    assert_eq!(travel.step, Vec3::new(-40, 0, 20));
}

#[test]
fn a_character_is_added_to_the_level_once_and_may_follow_one_placed_later() {
    let level = room_with(
        "objects = [
            { character = 6, at = 'a', mode = 'follow', target = 'second', speed = 4, fetches = true },
            { character = 6, at = 'b', name = 'second' },
        ]",
    );
    assert_eq!(
        level
            .characters
            .iter()
            .map(|it| it.number)
            .collect::<Vec<_>>(),
        [1, 6]
    );
    let habits = Habits {
        fetches: true,
        ..Habits::default()
    };
    let dog = Mind {
        character: CharacterId(1),
        ..Mind::default()
    };
    let follower = Mind {
        mode: Mode::Follow,
        target: Some(ObjectId(1)),
        speed_index: 4,
        habits,
        ..dog
    };
    let behaviours: Vec<_> = level
        .templates
        .iter()
        .map(|it| it.behaviour.clone())
        .collect();
    assert_eq!(behaviours, [follower, dog].map(Behaviour::Character));
}

#[test]
fn a_mark_places_one_object_in_each_of_its_cells_and_they_share_a_template() {
    let level = room_with("objects = [{ kind = 'collectible', at = 'c' }]");
    assert_eq!(
        positions(&level),
        [[1536, -375, 2560], [3584, -375, 2560], [5632, -375, 2560]]
    );
    assert_eq!(level.templates.len(), 1);
}

#[test]
fn objects_are_set_down_by_their_outlines() {
    let level = room_with(
        "objects = [
            { size = [2, 1, 1], at = [3, 2], against = 'north', name = 'desk' },
            { size = [2, 1, 1], at = 'b', against = ['east', 'south'] },
            { kind = 'thing', box = [-99, -99, -99, 99, 99, 99], at = [3, 1], on = 'desk' },
            { kind = 'hinged-door', box = [0, -2000, -10, 2000, 0, 10], amid = 'c' },
            { kind = 'beacon', at = 'a', shift = [0.5, 1], up = 2 },
        ]",
    );
    let expected = [
        [3584, 0, 5628],
        [8700, 0, 2052],
        [3584, -1123, 5632],
        [2584, 0, 2560],
        [2048, -2048, 3584],
    ];
    assert_eq!(positions(&level), expected);
    assert_eq!(
        [0, 1].map(|it| level.placements[it].angles.heading.get()),
        [2048, 3072]
    );
}

#[test]
fn a_placement_overrides_its_prop_and_a_prop_its_parent() {
    let level = room_with(
        "objects = [{ prop = 'Soft_Ball', at = 'a', damage = 1, size = [1, 1, 1] }]
        props.my-ball = { kind = 'thing', box = [-9, -9, -9, 9, 9, 9], bounce = 3000, damage = 50, fetched = true }
        props.soft-ball = { prop = 'my-ball', bounce = 100 }",
    );
    let ball = &level.templates[0];
    assert_eq!(
        (ball.name.as_str(), ball.damage, ball.shape.outline().size()),
        ("soft-ball", 1, Vec3::splat(1024))
    );
    assert_eq!(
        ball.thing,
        Some(Thing {
            flight: Flight::Bounces,
            bounce: 100,
            fetched: true
        })
    );
}

#[test]
fn rubble_is_a_template_of_its_own() {
    let level = room_with(
        "objects = [{ kind = 'breakable', at = 'a', size = [1, 2, 1], rubble = 'my-heap' }]
        props.my-heap = { size = [1, 0.25, 1] }",
    );
    assert_eq!(
        level.templates[1].behaviour,
        Behaviour::Breakable(Some(TemplateId(0)))
    );
    assert_eq!(level.templates[0].shape.outline().lo.y, -256);
}

#[test]
fn only_what_the_rules_can_meet_becomes_an_object() {
    let level = room_with(
        "objects = [
            { size = [1, 1, 1], at = 'a', solid = false },
            { size = [1, 1, 1], at = 'b' },
            { size = [1, 1, 1], at = [1, 1], name = 'crate' },
            { size = [1, 1, 1], at = [2, 1], kind = 'zone', name = 'mat' },
        ]",
    );
    let facts = |it: &Placement| {
        (
            level.templates[it.template].model.is_some(),
            level.templates[it.template].solid,
        )
    };
    assert_eq!(
        level.placements.iter().map(facts).collect::<Vec<_>>(),
        [(false, true), (true, true), (false, false)]
    );
}

#[test]
fn the_player_comes_back_in_front_of_an_entrance() {
    let level = room_with(
        "objects = [{ size = [1, 1, 1], at = 'a', heading = 'east', entrance = 'other' }]",
    );
    assert_eq!(level.placements[0].entrance, Some(LevelNumber(9)));
    let place = Place {
        position: Vec3::new(1536 + 512 + 2048, -256, 4608),
        heading: Heading::new(1024),
    };
    assert_eq!(level.arrivals, [(LevelNumber(9), place)]);
}

#[test]
fn routes_loop_return_stop_or_branch() {
    let level = room_with(
        "[routes]
        round = ['a', 'b']
        shuttle = { points = ['c'], then = 'return' }
        dash = { points = [{ at = 'a', next = ['last', 'round'], random = true }, { at = 'b', name = 'last' }], then = 'stop' }",
    );
    let next = |it: &Waypoint| {
        it.neighbours
            .iter()
            .flatten()
            .map(|id| id.0)
            .collect::<Vec<_>>()
    };
    let expected: [&[u16]; 7] = [&[1], &[0], &[3], &[4, 2], &[3], &[6, 0], &[]];
    assert_eq!(
        level.waypoints.iter().map(next).collect::<Vec<_>>(),
        expected
    );
    assert!(level.waypoints[5].random && level.waypoints[6].end);
}

#[test]
fn spots_share_out_a_hundred_by_their_chances() {
    let level = room_with("spots.hides = ['c', { at = 'a', chance = 5 }]");
    assert_eq!(
        level.spot_groups[0]
            .iter()
            .map(|it| it.percent)
            .collect::<Vec<_>>(),
        [12, 25, 37, 100]
    );
}

#[test]
fn a_scenario_amends_a_level_by_numbers() {
    let room = format!("{ROOM}objects = [{{ kind = 'beacon', at = [[1, 1], [2, 1], [3, 1]] }}]");
    let source = "level = 'test'
        settings.tries = 3
        changes = [{ of = 'beacon#2', hidden = true, damage = 5, name = 'gold' }]
        rules = [{ on = 'enter 0', if = '2 of beacon', do = ['show gold', 'become 1'] }]";
    let pack = Pack::from_files([("levels/test.toml", room.as_str())]).unwrap();
    let scenario = Scenario::parse("run.toml", source).unwrap();
    let level = scenario.build(&pack, Detail::Rules).unwrap();
    let facts = |it: &Placement| (it.hidden, level.templates[it.template].damage);
    assert_eq!(
        level.placements.iter().map(facts).collect::<Vec<_>>(),
        [(false, 0), (true, 5), (false, 0)]
    );
    let rule = &level.rules.rules[0];
    assert_eq!(
        rule.conditions,
        [Condition::AtLeast(
            Count::Done([0, 1, 2].map(ObjectId).into()),
            2
        )]
    );
    assert_eq!(
        rule.effects[0],
        Effect::Show(Target::Group(vec![ObjectId(1)]))
    );
    assert_eq!(
        (rule.trigger.clone(), level.settings.tries),
        (Some(Trigger::Enter(RoomId(0))), 3)
    );
}
