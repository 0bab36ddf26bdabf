//! A game laid out as the research says that the original's memory is. It shares nothing with the profile.

use std::collections::BTreeMap;

use playpen_sim::level::ObjectId;
use playpen_sim::{Field, Game, Level, Presence};

pub const PLAYER: u32 = 0x800e_2b48;
pub const PROGRESS: u32 = 0x800c_5678;
const CAMERA: u32 = 0x800d_e460;
const HEAP: u32 = 0x8010_0000;
const SKELETON: u32 = HEAP;
const ROOMS: u32 = HEAP + 0x100;
const ROOM_COUNT: u32 = 3;

/// A size and a value by address.
pub type Memory = BTreeMap<u32, (u32, i64)>;

const BODY: [(&str, u32, u32); 16] = [
    ("wanted", 0x2c, 2),
    ("gap", 0xde, 2),
    ("clip_speed", 0xe4, 2),
    ("fidget", 0xf0, 2),
    ("fidget_time", 0xf2, 2),
    ("ground", 0x13c, 4),
    ("floor", 0x148, 4),
    ("vx", 0x170, 2),
    ("vy", 0x172, 2),
    ("vz", 0x174, 2),
    ("speed", 0x184, 4),
    ("state", 0x18c, 1),
    ("health", 0x1a4, 2),
    ("mode", 0x699, 1),
    ("awake", 0x9c, 4),
    ("heading", 0x24, 2),
];
const TRACK: [(&str, u32, u32); 5] = [
    ("clip", 0, 2),
    ("previous", 2, 2),
    ("frame", 4, 2),
    ("left", 6, 2),
    ("phase", 0xa, 1),
];
const GLOBALS: [(&str, u32); 11] = [
    ("eye_x", 0x800d_e530),
    ("eye_y", 0x800d_e534),
    ("eye_z", 0x800d_e538),
    ("look_x", 0x800d_e454),
    ("look_y", 0x800d_e458),
    ("look_z", 0x800d_e45c),
    ("lead", 0x800c_4a5c),
    ("lead_rate", 0x800c_4a38),
    ("camera_height", 0x800c_3f5c),
    ("random", 0x800c_3f94),
    ("clock", 0x800c_4430),
];

pub fn address(id: ObjectId) -> u32 {
    HEAP + 0x1000 + 0x800 * id.index() as u32
}

/// An object's nodes, for its room's list and for the trigger list, lie after it.
fn node(object: u32, list: u32) -> u32 {
    object + 0x700 + 16 * list
}

struct Layout<'a> {
    level: &'a Level,
    game: &'a Game,
    memory: Memory,
}

pub fn of(level: &Level, game: &Game) -> Memory {
    let mut layout = Layout {
        level,
        game,
        memory: Memory::new(),
    };
    for room in 0..ROOM_COUNT {
        layout.word(ROOMS + 112 * room + 0x48, 0);
        layout.word(ROOMS + 112 * room + 0x4c, 0);
    }
    layout.player();
    for index in 0..level.placements.len() {
        layout.object(ObjectId::new(index));
    }
    let triggers: Vec<u32> = game.trigger_list().iter().map(|id| address(*id)).collect();
    triggers
        .iter()
        .rev()
        .for_each(|it| layout.push(0x800c_4c24, node(*it, 1), *it));
    let cursor = Field::find(level, "cursor").unwrap().get(game) as usize;
    layout.word(
        0x800c_4c20,
        cursor.checked_sub(1).map_or(0, |it| node(triggers[it], 1)),
    );
    layout.word(0x800c_4a8c, ROOMS);
    layout.word(0x800c_4a9c, ROOM_COUNT);
    layout.memory
}

impl Layout<'_> {
    fn word(&mut self, at: u32, value: impl Into<i64>) {
        self.memory.insert(at, (4, value.into()));
    }

    fn push(&mut self, head: u32, node: u32, object: u32) {
        self.word(node + 4, self.memory.get(&head).map_or(0, |it| it.1));
        self.word(node + 8, object);
        self.word(head, node);
    }

    /// Lays out what the player and objects have in common, and gives all of its fields.
    fn fields(&mut self, base: u32, owner: Option<ObjectId>) -> BTreeMap<String, i64> {
        let read = |field: Field| {
            let name = field.name(self.level);
            (
                name.rsplit('.').next().unwrap().to_owned(),
                field.get(self.game),
            )
        };
        let values: BTreeMap<_, _> = Field::of(self.level, owner).map(read).collect();
        let place = [("x", 0x18, 4), ("y", 0x1c, 4), ("z", 0x20, 4)];
        let plain = BODY
            .into_iter()
            .chain(place)
            .map(|(name, at, size)| (name.to_owned(), at, size));
        let tracks = (0..4).flat_map(|track| {
            TRACK.map(|(name, at, size)| {
                (format!("track{track}_{name}"), 0xa8 + 12 * track + at, size)
            })
        });
        for (name, at, size) in plain.chain(tracks) {
            self.memory
                .extend(values.get(&name).map(|value| (base + at, (size, *value))));
        }
        values
    }

    fn player(&mut self) {
        let values = self.fields(PLAYER, None);
        GLOBALS
            .iter()
            .for_each(|(name, at)| self.word(*at, values[*name]));
        self.memory.insert(PROGRESS + 0x23, (1, values["tries"]));
        let view = self.game.camera().view().0;
        for (at, value) in (CAMERA..).step_by(2).zip(view.as_flattened()) {
            self.memory.insert(at, (2, (*value).into()));
        }
        let body = self.game.player();
        self.word(PLAYER + 0x224, CAMERA);
        self.word(PLAYER + 0x154, SKELETON);
        self.word(
            SKELETON + 0x4c,
            self.level.characters[body.character()].skeleton.feet,
        );
        self.word(PLAYER + 0x1f0, body.carried().map_or(0, address));
        // He is on the first room's list, with an id that one of level 10's hiders has too.
        self.memory.insert(PLAYER + 0x38, (2, 1492));
        self.push(ROOMS + 0x4c, HEAP + 0x800, PLAYER);
    }

    fn object(&mut self, id: ObjectId) {
        let (base, object) = (address(id), self.game.object(id));
        let (kind, values) = (object.kind(self.level), self.fields(base, Some(id)));
        let number = |name: &str, prefix| {
            name.strip_prefix(prefix)
                .map_or(0, |it| it.parse().unwrap())
        };
        let own = number(&self.level.placements[id].name, "id");
        self.memory.insert(base + 0x38, (2, own));
        self.memory
            .insert(base + 0x96, (2, number(&kind.name, "type-")));
        self.word(
            base,
            values["inside"] | i64::from(kind.thing.is_some()) << 16,
        );
        self.word(base + 0x90, object.presence() == Presence::Flying);
        let list = if kind.mind().is_some() { 0x4c } else { 0x48 };
        let room = 1 + id.index() as u32 % (ROOM_COUNT - 1);
        self.memory.insert(base + 0x3b, (1, room.into()));
        if matches!(object.presence(), Presence::Placed | Presence::Flying) {
            self.push(ROOMS + 112 * room + list, node(base, 0), base);
        }
    }
}
