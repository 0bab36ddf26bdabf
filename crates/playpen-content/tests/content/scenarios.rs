//! Reading and writing scenarios, and the arenas that they make.

use playpen_content::{CameraReset, Detail, Pack, Scenario};
use playpen_sim::Level;
use playpen_sim::level::{Behaviour, Bounds, Emitter, Hinge, Shape, Template};
use psx_math::{Heading, Vec3};

use crate::compile::ROOM;

/// The first version of the format, with every key. Every release must read it.
const VERSION_1: &str = include_str!("../../../playpen/tests/version-1/scenario.toml");

fn build(scenario: &Scenario) -> Level {
    let pack = Pack::from_files([("levels/hub.toml", ROOM)]).unwrap();
    scenario.build(&pack, Detail::Rules).unwrap()
}

#[test]
fn an_arena_has_its_walls_ledges_and_boxes() {
    let level = build(&Scenario::parse("run.toml", VERSION_1).unwrap());
    let floor = |x, z| {
        level
            .grid
            .spans_at(Vec3::new(x, 0, z))
            .first()
            .map(|it| (it.floor, it.ceiling))
    };
    let plain = Some((1024, 1024 - 16384));
    assert_eq!(
        [
            floor(8191, 0),
            floor(8192, 0),
            floor(9215, 65535),
            floor(9216, 0)
        ],
        [plain, None, None, plain]
    );
    assert_eq!(
        [
            floor(8192, 65536),
            floor(131_071, 131_071),
            floor(131_072, 0)
        ],
        [plain, plain, None]
    );
    assert_eq!(
        [floor(4095, 4095), floor(4096, 4095)],
        [Some((-2048, 1024 - 16384)), plain]
    );
    let placed = &level.placements[0];
    let half = Vec3::new(1000, 1012, 50);
    assert_eq!(placed.position, Vec3::new(8000, 12, 9050));
    assert_eq!(
        level.templates[placed.template].shape.boxes(),
        [Bounds::between(-half, half)]
    );
    let no_checkpoint = playpen_sim::level::Settings {
        respawn_at_start: false,
        ..Default::default()
    };
    assert_eq!(level.settings, no_checkpoint);
}

#[test]
fn an_arenas_objects_have_a_templates_defaults_but_for_their_keys() {
    let level = build(&Scenario::parse("run.toml", VERSION_1).unwrap());
    let template = |name| Template {
        name: String::new(),
        model: None,
        ..level.templates[level.placements[level.object_named(name).unwrap()].template].clone()
    };
    let gate = Template {
        shape: Shape::new(vec![Bounds::between(
            Vec3::new(0, -1000, -10),
            Vec3::new(2000, 1000, 10),
        )]),
        behaviour: Behaviour::HingedDoor(Hinge {
            rate: 512,
            open: 1024,
            two_way: true,
        }),
        ..Template::default()
    };
    let behaviour = Behaviour::Emitter(Emitter {
        period: 50,
        reach: 2048,
    });
    assert_eq!(template("gate"), gate);
    assert_eq!(
        template("sprinkler"),
        Template {
            damage: 18,
            behaviour,
            ..Template::default()
        }
    );
    assert_eq!(level.placements[1].position, Vec3::new(20000, 0, 20000));
}

#[test]
fn a_scenario_is_written_as_it_was_read() {
    let read = Scenario::parse("run.toml", VERSION_1).unwrap();
    assert_eq!(
        read.camera,
        Some(CameraReset {
            height: 1600,
            heading: Some(Heading::new(1024))
        })
    );
    assert_eq!(
        (read.seed, read.character, read.pad.len()),
        (7, Some(6), 30)
    );
    let again = Scenario::parse("again.toml", &read.to_string()).unwrap();
    assert_eq!(
        (&again.pad, again.put, again.camera, again.seed),
        (&read.pad, read.put, read.camera, 7)
    );
    assert!(build(&again) == build(&read));
    assert!(again.compare.unwrap().peek("fields").is_some());
}

#[test]
fn a_scenario_can_choose_the_player_and_add_objects_to_a_level() {
    let text = "level = 'hub'\ncharacter = 6\n[[objects]]\nname = 'bell'\nkind = 'beacon'\nposition = [2000, 0, 2000]";
    let level = build(&Scenario::parse("run.toml", text).unwrap());
    assert_eq!(level.characters[level.player].number, 6);
    assert!(level.object_named("bell").is_some());
}
