//! Lays levels out in the retail formats, on a real disc image. It shares no code with the reader.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use playpen_sim::Level;
use playpen_sim::level::*;
use psx_disc::{Disc, DiscBuilder, Exe, Lba, StreamSector};
use psx_math::{Angles, ArcCosine, Vec3};

/// Writing little-endian fields at an offset, past the end if need be.
pub trait Poke {
    fn put(&mut self, at: usize, bytes: &[u8]);

    fn shorts(&mut self, at: usize, values: &[i32]) {
        let bytes = values.iter().flat_map(|it| (*it as u16).to_le_bytes());
        self.put(at, &bytes.collect::<Vec<_>>());
    }

    fn words(&mut self, at: usize, values: &[i32]) {
        let bytes = values.iter().flat_map(|it| it.to_le_bytes());
        self.put(at, &bytes.collect::<Vec<_>>());
    }
}

impl Poke for Vec<u8> {
    fn put(&mut self, at: usize, bytes: &[u8]) {
        self.resize(self.len().max(at + bytes.len()), 0);
        self[at..at + bytes.len()].copy_from_slice(bytes);
    }
}

/// The characters that have clip tables of their own, and the tables' addresses less 0x800b0000.
pub const CLIP_TABLES: [(u8, u32, u32); 12] = [
    (1, 0x9cb4, 0xa824),
    (2, 0x9dbc, 0xa9e4),
    (3, 0x9e40, 0xab6c),
    (4, 0x9d38, 0xa5fc),
    (5, 0x9d38, 0xa5fc),
    (10, 0x9fcc, 0xa7e4),
    (12, 0x9f48, 0xad8c),
    (16, 0xa2e4, 0xa714),
    (22, 0xa578, 0xae3c),
    (41, 0xa3ec, 0xae1c),
    (6, 0x9ec4, 0xac9c),
    (9, 0xa0d4, 0xa754),
];
/// The type of the player's own record.
const PLAYER_TYPE: usize = 11;
/// Past the animations that the game edits.
const FIRST_ANIMATION: usize = 240;

/// A disc in the making.
#[derive(Clone)]
pub struct Press {
    pub text: Vec<u8>,
    pub files: BTreeMap<u16, Vec<u8>>,
    pub streams: BTreeMap<u16, Vec<StreamSector>>,
}

/// An address as an offset into [`Press::text`].
pub fn at(address: u32) -> usize {
    (address - 0x8001_0000) as usize
}

impl Press {
    /// A disc with one level. Its templates are named `type-N`, and any object with an id `idN`.
    /// `copies` gives some types of collectible their count, group of spots, and placing at load.
    pub fn of(level: &Level, copies: &[(usize, [i32; 3])]) -> Self {
        let mut press = Self {
            text: vec![0; 741_376],
            files: BTreeMap::new(),
            streams: BTreeMap::new(),
        };
        press.text.shorts(
            at(0x800b_4598),
            &ArcCosine::default().table().map(i32::from),
        );
        let mut models = vec![model(&Mesh::default(), &[])];
        let mut add_model = |id: Option<ModelId>, shape: &Shape| {
            let mesh = id.and_then(|it| level.scenery.models.get(it.index()));
            models.push(model(mesh.unwrap_or(&Mesh::default()), shape.boxes()));
            models.len() as i32 - 1
        };
        let mut types = vec![0; 1272 * 56];
        for template in &level.templates {
            let record = type_record(level, template, add_model(template.model, &template.shape));
            types.put(56 * type_number(template), &record);
        }
        types.words(
            56 * PLAYER_TYPE,
            &[1, 1, 0, 0, level.characters[level.player].number.into()],
        );
        let mut skeletons = vec![0; 1024];
        for character in &level.characters {
            let start = skeletons.len() as i32;
            skeletons.words(4 * usize::from(character.number), &[start]);
            skeletons.extend(skeleton(&character.skeleton, &mut add_model));
        }
        let (frames, keys) = frames(&level.animations);
        let index = press.clips(level);
        let own = [
            (242, model_file(&models)),
            (274, index),
            (306, frames),
            (338, keys),
            (370, skeletons),
            (402, placements(level, copies)),
            (434, rooms(level)),
            (466, collision(&level.grid)),
            (499, video(level, 0, 576)),
        ];
        press
            .files
            .extend(own.map(|(base, bytes)| (base + u16::from(level.number.0), bytes)));
        press.files.extend([
            (106, vec![0; 128]),
            (239, types),
            (498, video(level, 576, 384)),
        ]);
        press
    }

    /// Fills the executable's clip tables, and gives the ANM file that they index.
    fn clips(&mut self, level: &Level) -> Vec<u8> {
        let (mut index, mut next) = ([0xff, 0xff, 0, 0].repeat(1280), FIRST_ANIMATION);
        // Rows are found by a 16-bit index, so they can lie in a part of the image that is free.
        let mut row = 0x800b_e004;
        for (number, states, rows) in CLIP_TABLES {
            let character = level
                .character_numbered(number)
                .map(|it| &level.characters[it]);
            let Some(character) = character else { continue };
            self.text.shorts(at(0x800b_0000 + states), &[-1; 66]);
            for (clip, tracks) in character.clips.iter().enumerate() {
                let numbers = tracks.map(|animation| {
                    animation.map_or(-1, |Animation { first, count }| {
                        index.shorts(4 * next, &[first.into(), count.into()]);
                        next += 1;
                        next as i32 - 1
                    })
                });
                self.text.shorts(at(row), &numbers);
                let number = (row - 0x800b_0000 - rows) as i32 / 8;
                self.text
                    .shorts(at(0x800b_0000 + states) + 2 * clip, &[number]);
                row += 8;
            }
        }
        index
    }

    pub fn disc(&self) -> Disc {
        let (mut builder, mut text, mut lba) =
            (DiscBuilder::new("SLUS_00650"), self.text.clone(), 400);
        for (number, bytes) in &self.files {
            text.words(
                at(0x800b_2c40) + 8 * usize::from(*number),
                &[lba, bytes.len() as i32],
            );
            builder = builder.file_at(
                &format!("DATA/F{number}.BIN"),
                Lba(lba as u32),
                bytes.clone(),
            );
            lba += bytes.len() as i32 / 2048 + 1;
        }
        for (number, sectors) in &self.streams {
            text.words(
                at(0x800b_2c40) + 8 * usize::from(*number),
                &[lba, 2336 * sectors.len() as i32],
            );
            builder = builder.stream_at(
                &format!("DATA/F{number}.STR"),
                Lba(lba as u32),
                sectors.clone(),
            );
            lba += sectors.len() as i32;
        }
        let exe = Exe::new(0x8001_0000, 0x8009_77e8, text);
        builder.boot("SLUS_006.50", &exe).build().unwrap()
    }
}

fn type_number(template: &Template) -> usize {
    template.name["type-".len()..].parse().unwrap()
}

fn type_record(level: &Level, template: &Template, mut shape: i32) -> Vec<u8> {
    let flag = |set: bool, bit: u32| i32::from(set) << bit;
    let mut flags =
        flag(!template.solid, 3) | flag(!template.blocks_sight, 4) | flag(template.climbable, 6);
    let (class, own, parameters) = match template.behaviour {
        Behaviour::Character(mind) => {
            shape = level.characters[mind.character].number.into();
            let own = 1 | flag(mind.habits.collides_by_parts, 13) | flag(mind.habits.hovers, 28);
            (
                1,
                own,
                vec![
                    mind.health.into(),
                    mind.range,
                    mind.wait,
                    mind.speed_index.into(),
                ],
            )
        }
        Behaviour::Spinner(rates) => (2, 0, rates.map(i32::from).into()),
        Behaviour::SlidingDoor(Slide {
            step,
            shut,
            open,
            control,
        }) => (
            3,
            flag(control == SlideControl::Cycles, 30),
            vec![step.x, step.y, step.z, shut, open],
        ),
        Behaviour::HingedDoor(it) => (
            4,
            0,
            vec![it.rate, 0, 0, 0, it.open, 0, 0, it.two_way.into()],
        ),
        Behaviour::SwingingDoor(it) => (
            8,
            flag(it.pause_shut, 28) | flag(it.pause_open, 29),
            vec![it.easing, 0, 0, it.shut, it.open],
        ),
        Behaviour::Emitter(it) => (10, 0, vec![it.period]),
        Behaviour::Mover(it) => {
            let own = flag(it.shuttles, 28) | flag(it.starts_on_landing, 30);
            (11, own, [it.step.to_array(), it.range.to_array()].concat())
        }
        Behaviour::Collectible(Prize::Token) => (12, 0, vec![0, 0, 0, 0, 0, 0, 0, 1]),
        Behaviour::Collectible(Prize::Keepsake) => (12, 0, vec![0, 0, 0, 0, 0, 0, 0, 3]),
        Behaviour::Collectible(Prize::Health(_)) => (12, 0, vec![0, 0, 0, 0, 0, 0, 0, 4]),
        Behaviour::Breakable(_) => (14, 0, vec![]),
        Behaviour::RouteToy { .. } => (15, 0, vec![]),
        Behaviour::Beacon => (17, 0, vec![]),
        Behaviour::Frightening => (0, 1 << 21, vec![]),
        Behaviour::Prop | Behaviour::Springboard { .. } => match template.thing.map(|it| it.flight)
        {
            Some(Flight::Splats) => (9, 0, vec![]),
            Some(Flight::Held) => (13, 0, vec![]),
            _ => (0, 0, vec![]),
        },
    };
    flags |= own;
    let (mut record, thing) = (vec![0; 56], template.thing.unwrap_or_default());
    record.words(0, &[flags, class | flag(template.usable, 24), 0, 0, shape]);
    record.shorts(0x18, &parameters);
    record.shorts(0x28, &[template.thing.is_some().into()]);
    let rolls = (thing.flight == Flight::Rolls).into();
    record.shorts(
        0x30,
        &[
            rolls,
            template.damage.into(),
            template.trigger_radius.min(65535),
            thing.bounce,
        ],
    );
    record
}

/// The quaternion of Ry(heading)·Rx(pitch)·Rz(roll).
fn quaternion(angles: Angles) -> [i32; 4] {
    let half = |angle: i32| (f64::from(angle) * PI / 4096.0).sin_cos();
    let [(sy, cy), (sx, cx), (sz, cz)] = [
        angles.heading.get(),
        angles.pitch.into(),
        angles.roll.into(),
    ]
    .map(half);
    [
        cy * sx * cz + sy * cx * sz,
        sy * cx * cz - cy * sx * sz,
        cy * cx * sz - sy * sx * cz,
        cy * cx * cz + sy * sx * sz,
    ]
    .map(|it| (it * 65536.0).round() as i32)
}

fn placements(level: &Level, copies: &[(usize, [i32; 3])]) -> Vec<u8> {
    let number =
        |waypoint: Option<WaypointId>| waypoint.map_or(0, |it| u8::try_from(it.0 + 1).unwrap());
    let record = |kind: i32, position: Vec3| {
        let mut record = vec![0; 96];
        record.words(0, &[kind]);
        record.words(if kind == 7 { 4 } else { 8 }, &position.to_array());
        record
    };
    let object = |kind: usize, position: Vec3, angles: Angles| {
        let mut record = record(1, position);
        record.words(4, &[kind as i32]);
        record.words(0x18, &quaternion(angles));
        record
    };
    let mut records = vec![object(
        PLAYER_TYPE,
        level.start.position,
        level.start.heading.into(),
    )];
    records[0].shorts(0x2a, &[1492]);
    for placement in &level.placements {
        let template = &level.templates[placement.template];
        let mut record = object(type_number(template), placement.position, placement.angles);
        let id = placement
            .name
            .strip_prefix("id")
            .map_or(0, |it| it.parse().unwrap());
        record.shorts(0x2a, &[id]);
        let link = placement.entrance.map_or(placement.laps, |it| it.0);
        record.put(0x40, &[number(placement.route), 0, link]);
        if let Behaviour::RouteToy { speed, reach } = template.behaviour {
            record.shorts(0x46, &[number(placement.route).into(), speed, reach]);
        }
        if let Some((_, extra)) = copies.iter().find(|it| it.0 == type_number(template)) {
            record.shorts(0x46, extra);
        }
        records.push(record);
    }
    for it in &level.waypoints {
        let mut record = record(2, it.position);
        record.put(0x14, &it.neighbours.map(number));
        let flags = [
            it.end,
            it.wait,
            it.random,
            false,
            it.lap,
            it.goal,
            it.jump,
            it.speed_change > 0,
            it.speed_change < 0,
        ];
        record.words(
            0x18,
            &[flags
                .iter()
                .rev()
                .fold(0, |all, set| 2 * all + i32::from(*set))],
        );
        records.push(record);
    }
    for (group, spots) in level.spot_groups.iter().enumerate() {
        for spot in spots {
            let mut record = record(7, spot.position);
            record.put(0x10, &[group as u8, spot.percent, number(spot.route)]);
            records.push(record);
        }
    }
    counted(&records)
}

fn counted(records: &[Vec<u8>]) -> Vec<u8> {
    [&(records.len() as u32).to_le_bytes()[..], &records.concat()].concat()
}

/// Each part's length, and then the parts.
fn measured(parts: &[Vec<u8>]) -> Vec<u8> {
    let lengths = parts.iter().flat_map(|it| (it.len() as u32).to_le_bytes());
    lengths.chain(parts.concat()).collect()
}

fn texture(texture: Texture) -> Vec<u8> {
    let [a, b, c, d] = texture.uvs;
    [
        a,
        texture.palette.to_le_bytes(),
        b,
        texture.page.to_le_bytes(),
        c,
        d,
    ]
    .concat()
}

fn rooms(level: &Level) -> Vec<u8> {
    let (mut portals, mut records, mut lists, mut blocks, mut textures) =
        (vec![], vec![], vec![], vec![], vec![]);
    for (index, room) in level.rooms.iter().enumerate() {
        let scenery = level.scenery.rooms.get(index).cloned().unwrap_or_default();
        for to in &room.neighbours {
            let mut portal = vec![0; 48];
            let drawn = scenery.portals.iter().find(|it| it.to == *to);
            for (corner, point) in drawn.iter().flat_map(|it| it.corners).enumerate() {
                portal.shorts(8 * corner, &(point - scenery.origin).to_array());
            }
            portal.shorts(0x0e, &[to.0.into()]);
            portals.push(portal);
        }
        let mut record = vec![0; 112];
        for (slot, point) in [scenery.origin, room.bounds.lo, room.bounds.hi]
            .iter()
            .enumerate()
        {
            record.words(16 * slot, &point.to_array());
        }
        record.words(0x30, &[room.neighbours.len() as i32]);
        records.push(record);
        lists.push(scenery.sees.len() as u8);
        lists.extend(scenery.sees.iter().map(|it| it.0 as u8 + 1));
        // Colours belong to vertices, and a mesh has 256 of those: so 64 faces with four each.
        let runs = scenery
            .meshes
            .iter()
            .flat_map(|mesh| mesh.faces.chunks(64).map(move |run| (mesh, run)));
        let meshes: Vec<_> = runs
            .map(|(mesh, run)| room_mesh(mesh, run, &mut textures))
            .collect();
        blocks.push(
            [
                (meshes.len() as u32).to_le_bytes().to_vec(),
                measured(&meshes),
            ]
            .concat(),
        );
    }
    lists.resize(lists.len() / 4 * 4 + 4, 0);
    [
        vec![0; 4],
        counted(&portals),
        vec![0; 4],
        counted(&records),
        lists,
        measured(&blocks),
        counted(&textures),
    ]
    .concat()
}

fn room_mesh(mesh: &Mesh, faces: &[Face], textures: &mut Vec<Vec<u8>>) -> Vec<u8> {
    let (mut bytes, groups) = (Vec::new(), 0x1c + 48 * faces.len());
    bytes.words(0x14, &[4 * faces.len() as i32, groups as i32]);
    for (index, face) in faces.iter().enumerate() {
        for corner in 0..3 + usize::from(face.quad) {
            let at = 0x1c + 12 * (4 * index + corner);
            bytes.shorts(
                at,
                &mesh.vertices[usize::from(face.corners[corner])].map(i32::from),
            );
            bytes.put(at + 8, &face.colours[corner]);
        }
        let (at, first) = (groups + 12 * index, 4 * index as u8);
        bytes.shorts(at, &[0x60 + i32::from(face.quad), 1]);
        bytes.put(
            at + 4,
            &[
                first,
                first + 1,
                first + 2,
                if face.quad { first + 3 } else { 0xcd },
            ],
        );
        bytes.shorts(
            at + 8,
            &[textures.len() as i32, 0x200 * i32::from(face.two_sided)],
        );
        textures.push(texture(face.texture.unwrap_or_default()));
    }
    bytes.extend([0xff, 0, 1, 0]);
    bytes
}

fn collision(grid: &Grid) -> Vec<u8> {
    let (Bounds { lo, hi }, mut file) = (*grid.bounds(), vec![0; 0x102c]);
    file.words(0, &lo.to_array());
    file.words(0x10, &hi.to_array());
    let height = |y: i32| {
        assert_eq!(
            (hi.y - y) % 128,
            0,
            "the format has heights in steps of 128"
        );
        u8::try_from((hi.y - y) / 128).unwrap()
    };
    for column in 0..=(hi.x - lo.x) / CELL {
        let (mut keys, mut spans) = (Vec::new(), Vec::new());
        for row in 0..=(hi.z - lo.z) / CELL {
            let stack = grid.spans_at(lo + Vec3::new(column, 0, row) * CELL);
            if !stack.is_empty() {
                keys.extend([row as u8, u8::try_from(spans.len() / 8).unwrap()]);
            }
            for (index, it) in stack.iter().enumerate() {
                let flags = u8::from(index + 1 == stack.len())
                    | it.half.map_or(0, |half| 0x80 | ((half as u8) << 5));
                spans.extend([
                    height(it.floor),
                    it.floor_normal,
                    height(it.ceiling),
                    it.ceiling_normal,
                ]);
                spans.extend([it.surface.0, it.shade, flags, 0]);
            }
        }
        file.shorts(
            0x30 + 8 * column as usize,
            &[keys.len() as i32 / 2, spans.len() as i32 / 8],
        );
        file.extend([keys, spans].concat());
    }
    let normals = file.len() as i32;
    file.words(0x20, &[grid.floor_normals().len() as i32, 0, normals]);
    for normal in grid.floor_normals().iter().chain(grid.ceiling_normals()) {
        file.shorts(file.len(), &normal.to_array());
    }
    file
}

/// A model indexes its vertices and colours with a byte, so faces beyond those are left out.
fn model(mesh: &Mesh, boxes: &[Bounds]) -> Vec<u8> {
    let (mut bytes, mut colours, mut groups) = (vec![0; 0x20], Vec::<Rgb>::new(), Vec::new());
    for face in &mesh.faces {
        let indices = face.colours.map(|colour| {
            colours
                .iter()
                .position(|it| *it == colour)
                .unwrap_or_else(|| {
                    colours.push(colour);
                    colours.len() - 1
                })
        });
        if face.corners.iter().all(|it| *it < 256) && indices.iter().all(|it| *it < 256) {
            let kind = 0x30 + 8 * i32::from(face.quad) + 4 * i32::from(face.texture.is_some());
            let flags =
                i32::from(face.two_sided) | face.blend.map_or(0, |it| 0x80 | ((it as i32) << 5));
            groups.words(groups.len(), &[kind | 0x1_0000, flags]);
            groups.extend([face.corners.map(|it| it as u8), indices.map(|it| it as u8)].concat());
            groups.extend(face.texture.map(texture).unwrap_or_default());
        }
    }
    bytes.shorts(
        0x0a,
        &[
            boxes.len() as i32,
            0x20,
            0,
            mesh.vertices.len() as i32,
            colours.len() as i32,
        ],
    );
    for corner in boxes.iter().flat_map(|it| [it.lo, it.hi]) {
        bytes.shorts(bytes.len(), &[corner.x, corner.y, corner.z, 0]);
    }
    let vertices = mesh
        .vertices
        .iter()
        .flat_map(|[x, y, z]| [*x, *y, *z, 0])
        .flat_map(i16::to_le_bytes);
    let colours = colours.iter().flat_map(|[r, g, b]| [*r, *g, *b, 0]);
    groups.extend([0xff, 0, 0, 0]);
    for (slot, list) in [vertices.collect(), colours.collect(), groups]
        .into_iter()
        .enumerate()
    {
        let start = bytes.len() as i32;
        bytes.words(0x14 + 4 * slot, &[start]);
        bytes.extend(list);
    }
    bytes
}

fn model_file(models: &[Vec<u8>]) -> Vec<u8> {
    let (mut file, mut offset) = (vec![1, 0, 0xde, 0xc0], 0);
    file.words(4, &[models.len() as i32]);
    for (id, model) in models.iter().enumerate() {
        file.words(file.len(), &[((id << 21) | offset) as i32]);
        offset += model.len();
    }
    [file, models.concat()].concat()
}

fn skeleton(
    skeleton: &Skeleton,
    add_model: &mut impl FnMut(Option<ModelId>, &Shape) -> i32,
) -> Vec<u8> {
    // The format has parts depth first, and a level need only have each after its parent.
    let (mut order, mut pending) = (Vec::new(), vec![(0, 1)]);
    while let Some((part, depth)) = pending.pop() {
        order.push((part, depth));
        let children =
            (0..skeleton.parts.len()).filter(|it| skeleton.parts[*it].parent == Some(part as u8));
        pending.extend(children.rev().map(|child| (child, depth + 1)));
    }
    let mut bytes = Vec::new();
    bytes.shorts(0, &[order.len() as i32]);
    bytes.shorts(4, &skeleton.body.lo.to_array());
    bytes.shorts(0x0c, &skeleton.body.hi.to_array());
    let moved = |part: u8| {
        order
            .iter()
            .position(|it| it.0 == usize::from(part))
            .unwrap() as u8
    };
    bytes.put(0x14, &skeleton.channels.map(|it| it.map_or(0xff, moved)));
    for (index, (part, depth)) in order.iter().enumerate() {
        let (at, part) = (0x34 + 40 * index, &skeleton.parts[*part]);
        let offset = if index == 0 {
            Vec3::down(skeleton.feet)
        } else {
            part.offset
        };
        bytes.shorts(at + 2, &[*depth]);
        bytes.words(
            at + 0x14,
            &[
                offset.x,
                offset.y,
                offset.z,
                0,
                add_model(part.model, &part.shape),
            ],
        );
    }
    bytes
}

fn frames(animations: &Animations) -> (Vec<u8>, Vec<u8>) {
    let (mut frames, mut keys) = (Vec::new(), Vec::new());
    let pair = |low: i16, high: i16, high_mask: i32| {
        (i32::from(low) & 0x3fff) | ((i32::from(high) & high_mask) << 14)
    };
    for frame in animations.frames() {
        let (first, [x, y, z]) = (keys.len() as i32 / 8, frame.root);
        keys.words(keys.len(), &[pair(x, y, 0x3fff) | (1 << 29), pair(z, 0, 0)]);
        for channel in 0..32 {
            if let Some(turn) = animations.rotation(frame, channel) {
                // w has 13 bits, which hold −4096 but not 4096. The negative is the same rotation.
                let [x, y, z, w] = if turn.0[3] > 4095 {
                    turn.0.map(|it| -it)
                } else {
                    turn.0
                };
                keys.words(
                    keys.len(),
                    &[
                        pair(x, y, 0x3fff),
                        pair(z, w, 0x1fff) | (i32::from(channel) << 27),
                    ],
                );
            }
        }
        assert_eq!(
            frame.duration % 5,
            0,
            "the format has durations in vertical blanks"
        );
        let count = keys.len() as i32 / 8 - first;
        frames.shorts(
            frames.len(),
            &[
                frame.cues.0 as i32,
                i32::from(frame.duration) / 5,
                first,
                count,
            ],
        );
    }
    (frames, keys)
}

/// The lower half of video memory from `left`, as far down as the level has anything.
fn video(level: &Level, left: usize, width: usize) -> Vec<u8> {
    let mut bytes = vec![0; 2];
    for block in &level.scenery.video {
        for (index, word) in block.words.iter().enumerate() {
            let x = usize::from(block.x) + index % usize::from(block.width);
            let y = usize::from(block.y) + index / usize::from(block.width);
            if (left..left + width).contains(&x) {
                bytes.put(2 * ((y - 256) * width + x - left), &word.to_le_bytes());
            }
        }
    }
    bytes
}
