//! Each format spelt out byte by byte, with its meaning.

use std::collections::BTreeMap;

use playpen_sim::level::*;
use psx_disc::{Lba, Sector, Subheader};
use psx_math::{Heading, Quaternion, Vec3};

use crate::bytes::Blob;
use crate::format::cinematic::{Actor, Posture};
use crate::format::*;

/// Hexadecimal bytes in the order written. `@N` goes on at the hexadecimal offset N, with zeros up to it.
pub fn hex(text: &str) -> Blob {
    let mut data = Vec::new();
    for word in text.split_whitespace() {
        if let Some(offset) = word.strip_prefix('@') {
            let offset = usize::from_str_radix(offset, 16).unwrap();
            assert!(offset >= data.len());
            data.resize(offset, 0);
        } else {
            data.extend(
                (0..word.len())
                    .step_by(2)
                    .map(|at| u8::from_str_radix(&word[at..at + 2], 16).unwrap()),
            );
        }
    }
    Blob {
        name: "fixture".into(),
        data,
    }
}

const TEXTURE: Texture = Texture {
    uvs: [[1, 2], [3, 4], [5, 6], [7, 8]],
    palette: 0x7dec,
    page: 0x3b,
};

#[test]
fn rooms() {
    let file = hex(
        "00000000 02000000
         010002000300 0000 040005000600 0100 @38 000000000000 0200 000000000000 0000 @68
         01000000 @84
         02000000
         00040000 00ffffff 00000000 @98 01000000 02000000 03000000 @a8 04000000 05000000 06000000 @b8 01000000
         @128 01000000 @168
         02 02 01  00  cdcdcdcd
         58000000 04000000
         01000000 50000000
         @194 03000000 40000000
         0100 0200 0300 0000 0a141e00  ffff 0000 0000 0000 28323c00  0000 0000 0900 0000 46505a00
         6000 0100 020100cd 0000 0000  ff00 0100
         00000000
         01000000 0102 ec7d 0304 3b00 0506 0708",
    );
    let all = rooms::read(file.bytes()).unwrap();
    assert_eq!(
        (
            all.unknown_records,
            all.textures,
            all.textures_used,
            all.spare_bytes
        ),
        (1, 1, 1, 0)
    );
    assert_eq!(
        all.rooms[0].bounds,
        Bounds {
            lo: Vec3::new(1, 2, 3),
            hi: Vec3::new(4, 5, 6)
        }
    );
    assert_eq!(
        (&all.rooms[0].neighbours, all.rooms[1].neighbours.len()),
        (&vec![RoomId(1)], 0),
        "the second's is closed"
    );
    let room = &all.scenery[0];
    assert_eq!(room.portals[0].corners[1], Vec3::new(1028, -251, 6));
    assert_eq!(room.sees, [RoomId(1), RoomId(0)]);
    assert_eq!(room.meshes[0].vertices, [[1, 2, 3], [-1, 0, 0], [0, 0, 9]]);
    let colours = [[70, 80, 90], [40, 50, 60], [10, 20, 30], [0; 3]];
    assert_eq!(
        room.meshes[0].faces,
        [Face {
            corners: [2, 1, 0, 0],
            colours,
            texture: Some(TEXTURE),
            ..Face::default()
        }]
    );
}

#[test]
fn collision() {
    // Column 1 has two storeys at z cell 0, and at z cell 2 a split cell with one sloping half.
    let file = hex(
        "00fcffff 00f0ffff 00000000 @10 ff070000 00040000 ff0b0000 @20 02000000 00000000 50100000
         @34 00000000 0200 0400 @102c
         0000 0202
         00 00 08 00 02 40 00 00  10 00 20 00 00 80 01 00  01 00 20 00 00 80 a0 00  02 01 20 00 00 80 e1 00
         0000 00f0 0000  500b b0f4 0000  0000 0010 0000",
    );
    let grid = collision::read(file.bytes()).unwrap();
    let floor = |x, y, z| {
        grid.storey_at(Vec3::new(x, y, z))
            .map(|it| (it.floor, it.ceiling))
    };
    assert_eq!(
        [floor(5, 500, 5), floor(5, -2000, 5)],
        [Some((1024, 0)), Some((-1024, -3072))]
    );
    assert_eq!([floor(-5, 500, 5), floor(5, 500, 1030)], [None, None]);
    assert_eq!(floor(5, 0, 2050), Some((896, -3072)));
    let [lower, _] = grid.spans_at(Vec3::new(5, 0, 5)) else {
        panic!()
    };
    assert_eq!((lower.surface, lower.shade), (Surface::SLIPPERY, 0x40));
    let [low, high] = grid.spans_at(Vec3::new(5, 0, 2050)) else {
        panic!()
    };
    assert_eq!((low.half, high.half), (Some(Half::Low), Some(Half::High)));
    assert_eq!(
        (grid.floor_normal(high), grid.ceiling_normals()),
        (Vec3::new(2896, -2896, 0), &[Grid::DOWN][..])
    );
}

#[test]
fn models() {
    let file = hex("0100dec0 0200 0000 ffffffff 0000c00c
         @1a 0100 20000000 0300 0100 30000000 48000000 4c000000
         0000 c9fd faff 0000 6708 3702 0600 0000
         0100 0000 0000 0000  0000 0200 0000 0000  0000 0000 0300 0000
         0a141e00
         2000 0100 c1000000 00010299 ff800000
         3c00 0100 80000000 00010201 00000900 0102 ec7d 0304 3b00 0506 0708
         ff00 0000");
    let all = models::read(file.bytes()).unwrap();
    assert_eq!((&all.entries, all.spare_bytes), (&vec![None, Some(102)], 0));
    let model = &all.by_id[&102];
    assert_eq!(
        model.boxes,
        [Bounds {
            lo: Vec3::new(0, -567, -6),
            hi: Vec3::new(2151, 567, 6)
        }]
    );
    let [flat, shaded] = model.mesh.faces[..] else {
        panic!()
    };
    assert_eq!(
        (flat.quad, flat.two_sided, flat.blend),
        (false, true, Some(Blend::Subtract))
    );
    assert_eq!(
        (flat.corners, flat.colours[2]),
        ([0, 1, 2, 0], [255, 128, 0])
    );
    assert_eq!(
        (shaded.quad, shaded.texture, shaded.blend),
        (true, Some(TEXTURE), Some(Blend::Add))
    );
    assert_eq!(shaded.colours[1..3], [[10, 20, 30], [128; 3]]);
}

#[test]
fn skeletons() {
    let file = hex(&format!(
        "@8 00040000 @400 0400 0000 06ff00fe06ff 0000 fa00f500fa00 0000 03 00 {}
         0000 0100 @448 00000000 0bffffff 00000000 @458 07000000
         0000 0200 @470 05000000 @484 0000 0300 @4ac 0000 0200 @4d0 09000000",
        "ff".repeat(30)
    ));
    assert!(skeletons::read(file.bytes(), 1).unwrap().is_none());
    let bones = skeletons::read(file.bytes(), 2).unwrap().unwrap();
    let Skeleton {
        body,
        feet,
        parts,
        channels,
    } = bones.skeleton;
    assert_eq!(
        (feet, body.lo, body.hi),
        (-245, Vec3::new(-250, -512, -250), Vec3::new(250, 245, 250))
    );
    assert_eq!(
        parts.iter().map(|it| it.parent).collect::<Vec<_>>(),
        [None, Some(0), Some(1), Some(0)]
    );
    assert_eq!((parts[1].offset.x, bones.models), (5, vec![7, 0, 0, 9]));
    assert_eq!(channels[..3], [Some(3), Some(0), None]);
}

#[test]
fn animations() {
    let index = animation::index(hex("ffff 0300 0100 0100").bytes(), 2).unwrap();
    assert_eq!(index, [None, Some(Animation { first: 1, count: 1 })]);
    let frames = hex("0000 0100 0000 0000  0108 0300 0100 0200");
    // (−1, 2, 3, −4096) on channel 17; then a root move of (5, −311, −2).
    let keys = hex("@8 ffbf0000 0300008c  0540b22f fe3f0000");
    let all = animation::frames(frames.bytes(), keys.bytes(), &BTreeMap::new()).unwrap();
    let frame = &all.frames()[1];
    assert_eq!(
        (frame.duration, frame.cues, frame.root),
        (15, Cues(0x801), [5, -311, -2])
    );
    assert_eq!(
        (frame.channels(), all.rotation(frame, 17)),
        (1 << 17, Some(Quaternion([-1, 2, 3, -4096])))
    );
}

#[test]
fn templates() {
    let file = hex(
        "48000010 04 0000 02 @10 f601 @18 2000 0000 0000 0000 1efb 0000 0000 0100 0100 @30 0100 32 00 8813 d007",
    );
    let expected = templates::Type {
        flags: 0x1000_0048,
        class: 4,
        has_use: true,
        shape: 502,
        parameters: [32, 0, 0, 0, -1250, 0, 0, 1],
        carried: true,
        rolls: true,
        damage: 50,
        trigger_radius: 5000,
        bounce: 2000,
    };
    assert_eq!(templates::read(file.bytes()).unwrap(), [expected]);
}

#[test]
fn placements() {
    let file = hex(
        "05000000
         01000000 0b000000 8f160000 e9030000 cb4b0000 00000000 00000000 00100000 00000000 00000000 0000 d405
         @44 01 00 0500 0000 3e00 0200 0100 0900
         @64 02000000 00000000 01000000 02000000 03000000 00010000 22010000
         @c4 07000000 04000000 05000000 06000000 00 64 01
         @124 07000000 @134 01 32 00
         @184 63000000 ffffffff ffffff7f @1e4",
    );
    let all = placements::read(file.bytes(), 12).unwrap();
    let object = all.objects[0];
    assert_eq!(
        (object.kind, object.id, object.position),
        (11, 1492, Vec3::new(5775, 1001, 19403))
    );
    assert_eq!(object.angles, Heading::new(2048).into());
    assert_eq!(
        (
            object.first_waypoint,
            object.link,
            object.extra,
            object.speaks
        ),
        (1, 5, [62, 2, 1], true)
    );
    let (position, neighbours) = (Vec3::new(1, 2, 3), [None, Some(WaypointId(0)), None, None]);
    assert_eq!(
        all.waypoints,
        [Waypoint {
            position,
            neighbours,
            wait: true,
            goal: true,
            speed_change: -1,
            ..Waypoint::default()
        }]
    );
    assert_eq!(
        all.spot_groups[0],
        [Spot {
            position: Vec3::new(4, 5, 6),
            percent: 100,
            route: Some(WaypointId(0))
        }]
    );
    assert_eq!(
        (all.spot_groups.len(), all.kinds),
        (2, vec![1, 2, 7, 7, 99])
    );
}

#[test]
fn a_placements_angles_turn_as_its_quaternion_does() {
    for turn in [
        [0, 2896, 0, 2896],
        [2896, 0, 0, 2896],
        [0, 0, 1567, 3784],
        [1000, -2000, 3000, 1666],
        [2048; 4],
    ] {
        let textbook = Quaternion(turn).to_parent().transposed().0;
        let found = rotation::angles(turn.map(i32::from)).to_world().0;
        // An angle's last unit is worth 6.3 here, and three of them are each rounded by half of one.
        let near = textbook
            .as_flattened()
            .iter()
            .zip(found.as_flattened())
            .all(|(a, b)| (a - b).abs() <= 10);
        assert!(near, "{textbook:?} against {found:?}");
    }
}

#[test]
fn video() {
    let block = video::Area::new(4, 256, 2, 2).filled(&hex("0180 ff7f 0200").data);
    assert_eq!(
        block,
        VideoBlock {
            x: 4,
            y: 256,
            width: 2,
            words: vec![0x8001, 0x7fff, 2, 0]
        }
    );
    let frames = video::Area::new(0, 0, 1, 1)
        .frames(hex("@40 0100 0200").bytes(), 3)
        .unwrap();
    assert_eq!((frames.len(), frames[1].words[0]), (2, 2));
    let sprites = hex("00000000 01000000 0c000000 10000000 9600 01 00 18000000 0501");
    assert_eq!(video::sprite_periods(sprites.bytes()).unwrap(), [150]);
}

#[test]
fn cinematics() {
    let sectors = [
        "0dd0beba 0300 adde 0500 6405",
        "00",
        "0100 0000 @10 00000004 00000004
         ff1f0000 00e0ff01 01000000 02000000 03000000 4d00 0000
         04000000 05000000 06000000 d405 01 00  0240000c 04a00000",
        "dddddddd",
        "0200 0000 @10 0000003c",
    ];
    let sectors = sectors
        .iter()
        .map(|it| Ok(Sector::mode2(Lba(0), Subheader::DATA, &hex(it).data)));
    let all = cinematic::read("fixture", sectors, None).unwrap();
    assert_eq!(
        (all.header, all.sectors),
        (
            cinematic::Header {
                version: 3,
                frames: 5,
                block: 1380
            },
            Some((2, 2))
        )
    );
    let prop = Actor {
        id: 77,
        position: Vec3::new(1, 2, 3),
        posture: Posture::Prop([-1, 0, 0, 4095]),
    };
    let pose = Actor {
        id: 1492,
        position: Vec3::new(4, 5, 6),
        posture: Posture::Posed(vec![(3, [2, 2, 4, 5])]),
    };
    assert_eq!(all.actors, [(77, prop), (1492, pose)].into());
}

/// Programs 1 and 2 have tones, but there is a block only for the first. Its tone plays sample 2.
pub const BANK: &str =
    "70424156 @12 0100 0100 0200 @30 01 @40 03 @824 3c 40 @836 0200 @a20 0000 0200 0400 @c20";
/// Line 2041 is two sectors of channel 3, from sector 8.
pub const SPEECH: &str = "0100 0000 f917 0000 1000 02 02";

#[test]
fn sample_banks() {
    let bank = sound::bank(hex(BANK).bytes()).unwrap();
    let tone = sound::Tone {
        centre: 60,
        fine: 64,
        sample: 2,
    };
    assert_eq!(bank.programs[..3], [vec![], vec![tone], vec![]]);
    assert_eq!((bank.tones, bank.samples), (1, vec![0..16, 16..48]));
    assert_eq!(
        (sound::Tone { fine: 0, ..tone }.rate(48), tone.rate(60)),
        (22_050, 45_392)
    );
}

#[test]
fn speech_tables() {
    let line = speech::Line {
        number: 2041,
        start: 8,
        sectors: 16,
        channel: 3,
    };
    assert_eq!(speech::lines(hex(SPEECH).bytes()).unwrap(), [line]);
}
