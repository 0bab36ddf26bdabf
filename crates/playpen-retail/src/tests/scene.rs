//! Recognising a disc, and what is made of a level's files.

use playpen_content::{Detail, Library, Request};
use playpen_sim::level::*;
use playpen_stand_in::{Poke, Press, StandIn, at, middle};
use psx_disc::{DiscBuilder, Exe, Region, StreamSector};
use psx_math::{Heading, Vec3};

use super::{load, open};
use crate::Retail;

#[test]
fn another_disc_is_refused_by_naming_both() {
    let refusal = |name: &str| {
        let mut exe = Exe::new(0x8001_0000, 0x8001_0000, vec![0; 8]);
        exe.region = Some(Region::Europe);
        let disc = DiscBuilder::new("OTHER").boot(name, &exe).build().unwrap();
        Retail::new(disc).err().unwrap().to_string()
    };
    let other = refusal("SLES_016.71");
    assert!(
        other.contains("SLES_016.71, for Europe") && other.contains("(SLUS_006.50)"),
        "{other}"
    );
    assert!(refusal("SLUS_006.50").contains("another build of SLUS_006.50, of 2048 bytes"));
}

#[test]
fn levels_are_listed_with_the_discs_titles_and_the_standing_of_their_rules() {
    let mut press = StandIn::new(2, 1).press();
    press
        .files
        .extend([5, 8, 13, 22].map(|it| (434 + it, vec![0])));
    press.text.shorts(at(0x800b_7d60) + 2 * 13, &[7]);
    press
        .text
        .words(at(0x800b_b4e8) + 4 * 7, &[0x8002_0000_u32 as i32]);
    press.text.put(at(0x8002_0000), b"A\nrace\0junk");
    let retail = open(&press);
    let listed: Vec<_> = retail
        .levels()
        .iter()
        .map(|it| (&*it.name, &*it.title))
        .collect();
    let titles = [
        ("level-2", "Level 2 (rules missing)"),
        ("level-5", "Level 5 (rules partial)"),
        ("level-13", "A race"),
    ];
    assert_eq!(listed, titles);
}

#[test]
fn a_level_whose_rules_do_not_fit_can_be_roamed_and_says_so() {
    let level = load(&StandIn::new(16, 1).press(), 16);
    assert!(level.rules.rules.is_empty() && level.scenery.messages[0].contains("do not fit"));
}

#[test]
fn odd_objects_are_inert_hidden_or_never_made() {
    let mut level = StandIn::new(3, 1);
    for kind in [200, 200, 382, 201, 202] {
        level.add(kind, Behaviour::Spinner([1; 3]), 1);
    }
    level.add(203, Behaviour::Prop, 50);
    let mut press = level.press();
    let types = press.files.get_mut(&239).unwrap();
    types.put(56 * 200 + 4, &[5]);
    types.shorts(56 * 201 + 0x10, &[1999]);
    types.shorts(56 * 202 + 0x10, &[0]);
    let retail = open(&press);
    let (scene, _) = retail
        .decode(&retail.levels()[0], Detail::Full.into())
        .unwrap();
    assert_eq!(scene.inert, [(200, 2)].into());
    let (placements, templates) = (&scene.level.placements, &scene.level.templates);
    let found: Vec<_> = placements
        .iter()
        .map(|it| (&*templates[it.template].name, it.hidden))
        .collect();
    assert_eq!(
        found,
        [
            ("type-200", false),
            ("type-200", false),
            ("type-201", true),
            ("type-202", true),
            ("type-203", true)
        ]
    );
    assert!(templates[0].model.is_some() && templates[0].behaviour == Behaviour::Prop);
}

#[test]
fn rooms_get_cameras_and_checkpoints_and_the_hub_its_arrivals() {
    let mut level = StandIn::new(1, 1);
    level.goal(9);
    let mut press = level.press();
    let file = press.files.get_mut(&403).unwrap();
    file.words(0, &[4]);
    file.put(4 + 96 * 2, &[6, 0, 0, 0, 2, 0, 3, 1]);
    file.put(4 + 96 * 3, &[6, 0, 0, 0, 3, 0, 8, 0, 1]);
    file.resize(4 + 96 * 4, 0);
    for from in 0..32 {
        let position = middle(if from == 2 || from == 16 { 7 } else { -5 });
        press
            .text
            .words(at(0x800b_8718) + 16 * from, &position.to_array());
    }
    let hub = load(&press, 1);
    assert_eq!(hub.rooms[2].camera, Some(RoomCamera::Post(middle(9))));
    assert_eq!(hub.rooms[3].camera, Some(RoomCamera::Follow(Some(1600))));
    assert_eq!(hub.rules.rules[0].trigger, Some(Trigger::Enter(RoomId(3))));
    assert_eq!(
        hub.arrivals,
        [(
            LevelNumber(2),
            Place {
                position: middle(7),
                ..hub.start
            }
        )]
    );
}

/// Level 3 with its cinematic, number 2, on channel 1 of a shared file. Its last frame moves prop 77 to
/// room 5 and the player to room 6, each with a quarter turn.
fn with_a_cinematic() -> Press {
    let mut level = StandIn::new(3, 1);
    level.add(200, Behaviour::Prop, 1).name = "id77".into();
    let root = level.level.characters[0]
        .skeleton
        .channels
        .iter()
        .position(|it| *it == Some(0));
    let mut press = level.press();
    press.text.put(at(0x800b_4290) + 4 * 2, &[2, 1, 0x89, 2]);
    let frame = |channel: i32, number: i32, room: i32| {
        let (mut bytes, turn) = (Vec::new(), 2896 << 13);
        bytes.words(0, &[channel, number, 0, 0, 0, 1 << 26, 1 << 26, turn, turn]);
        bytes.words(36, &middle(room).to_array());
        bytes.words(48, &[77]);
        bytes.words(52, &middle(room + 1).to_array());
        bytes.words(
            64,
            &[
                1492 | (1 << 16),
                turn | ((root.unwrap() as i32) << 26),
                turn,
            ],
        );
        StreamSector::data(1, channel as u8, bytes)
    };
    let header = StreamSector::data(
        1,
        1,
        vec![
            1, 0, 0, 0, 0xbe, 0xba, 0x0d, 0xf0, 3, 0, 0xad, 0xde, 2, 0, 0, 0,
        ],
    );
    let sectors = vec![
        frame(1, 9, 9),
        StreamSector::empty(),
        header,
        frame(1, 1, 2),
        frame(0, 7, 20),
        frame(1, 2, 5),
        frame(1, 3, 30),
    ];
    press.streams.insert(649, sectors);
    press
}

#[test]
fn objects_start_where_the_opening_cinematic_leaves_them() {
    let level = load(&with_a_cinematic(), 3);
    let (prop, heading) = (&level.placements[0], Heading::new(-1024));
    assert_eq!((prop.position, prop.angles.heading), (middle(5), heading));
    assert_eq!(
        level.start,
        Place {
            position: middle(6),
            heading
        }
    );
}

#[test]
fn without_cinematics_they_start_as_placed() {
    let (retail, mut request) = (open(&with_a_cinematic()), Request::from(Detail::Rules));
    request.cinematics = false;
    let level = retail.build(&retail.levels()[0], request).unwrap();
    assert_eq!(
        (level.placements[0].position, level.start.position),
        (middle(1), middle(0))
    );
}

#[test]
fn a_2048_byte_image_loads_its_levels_and_says_what_it_cannot_hold() {
    let (press, folder) = (with_a_cinematic(), tempfile::tempdir().unwrap());
    let retail = super::open_cooked(&press, folder.path());
    assert!(
        retail
            .notes()
            .concat()
            .contains("cannot hold speech, movies or cinematics")
    );
    let position: Vec3 = retail.load("3", Detail::Full).unwrap().placements[0].position;
    assert_eq!(position, middle(1));
    assert!(open(&press).notes().is_empty());
}
