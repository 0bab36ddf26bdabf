//! Stand-in levels: a row of plain rooms, with objects of the retail types in them.

use std::sync::LazyLock;

use playpen_content::{Detail, Pack, Scenario};
use playpen_sim::Level;
use playpen_sim::level::*;
use psx_math::{Heading, Vec3};

use crate::Press;

const ROOMS: i32 = 44;
const SIDE: i32 = 8 * CELL;

/// The built-in child, who stands in for everyone.
static CHILD: LazyLock<Level> = LazyLock::new(|| {
    let arena = Scenario::parse("arena", "arena = {}").unwrap();
    arena
        .build(&Pack::built_in().unwrap(), Detail::Rules)
        .unwrap()
});

/// The middle of a room, at the child's height.
pub fn middle(room: i32) -> Vec3 {
    Vec3::new(room * SIDE + SIDE / 2, -245, SIDE / 2)
}

/// A level in the making.
pub struct StandIn {
    /// What it has so far.
    pub level: Level,
    copies: Vec<(usize, [i32; 3])>,
}

impl StandIn {
    /// The player starts in room 0.
    pub fn new(number: u8, player: u8) -> Self {
        let span = |first: i32, rooms: i32| Bounds {
            lo: Vec3::new(first * SIDE, -4096, 0),
            hi: Vec3::new((first + rooms) * SIDE - 1, 128, SIDE - 1),
        };
        let room = |index: i32| Room {
            bounds: span(index, 1),
            neighbours: [index - 1, index + 1]
                .iter()
                .filter(|other| (0..ROOMS).contains(other))
                .map(|other| RoomId(*other as u16))
                .collect(),
            ..Room::default()
        };
        let floor = |_, _| vec![Span::level(0, -4096)];
        let mut level = Level::default();
        level.number = LevelNumber(number);
        level.grid = Grid::new(span(0, ROOMS), vec![Grid::UP], vec![Grid::DOWN], floor).unwrap();
        level.rooms = (0..ROOMS).map(room).collect();
        level.animations = CHILD.animations.clone();
        level.start = Place {
            position: middle(0),
            heading: Heading::default(),
        };
        let mut stand_in = Self {
            level,
            copies: Vec::new(),
        };
        stand_in.character(player);
        stand_in
    }

    /// The character with this number, which is added if need be.
    pub fn character(&mut self, number: u8) -> CharacterId {
        self.level.character_numbered(number).unwrap_or_else(|| {
            self.level.characters.push(Character {
                number,
                ..CHILD.characters[CHILD.player].clone()
            });
            CharacterId::new(self.level.characters.len() - 1)
        })
    }

    /// Places a small box of a type in the middle of a room.
    pub fn add(&mut self, kind: usize, behaviour: Behaviour, room: i32) -> &mut Placement {
        let name = format!("type-{kind}");
        let shape = Shape::new(vec![Bounds::cube(240)]);
        let template = TemplateId::new(self.level.templates.len());
        self.level.templates.push(Template {
            name,
            shape,
            behaviour,
            ..Template::default()
        });
        self.level.placements.push(Placement {
            template,
            position: middle(room),
            ..Placement::default()
        });
        self.level.placements.last_mut().unwrap()
    }

    /// Places a character of a type in the middle of a room.
    pub fn someone(&mut self, kind: usize, character: u8, room: i32) -> &mut Placement {
        let mind = Mind {
            character: self.character(character),
            ..Mind::default()
        };
        self.add(kind, Behaviour::Character(mind), room)
    }

    /// A group with a spot in the middle of each of these rooms.
    pub fn spots(&mut self, rooms: impl ExactSizeIterator<Item = i32>, route: Option<WaypointId>) {
        let count = rooms.len();
        let spot = |(room, nth): (i32, usize)| Spot {
            position: middle(room),
            percent: (100 * nth / count) as u8,
            route,
        };
        self.level
            .spot_groups
            .push(rooms.zip(1..).map(spot).collect());
    }

    /// A collectible with a copy for each of these rooms.
    pub fn scattered(&mut self, kind: usize, rooms: std::ops::Range<i32>, at_load: bool) {
        self.copies.push((
            kind,
            [
                rooms.len() as i32,
                self.level.spot_groups.len() as i32,
                at_load.into(),
            ],
        ));
        self.spots(rooms, None);
        self.add(kind, Behaviour::Collectible(Prize::Token), ROOMS - 1);
    }

    /// A route of one waypoint, which is its goal.
    pub fn goal(&mut self, room: i32) -> Option<WaypointId> {
        self.level.waypoints.push(Waypoint {
            position: middle(room),
            goal: true,
            end: true,
            ..Waypoint::default()
        });
        Some(WaypointId::new(self.level.waypoints.len() - 1))
    }

    /// Moves all that it has so far by whole cells, so that it holds places that the original has.
    pub fn shift(&mut self, by: Vec3) {
        let level = &mut self.level;
        let floor = |_, _| vec![Span::level(by.y, by.y - 4096)];
        let bounds = level.grid.bounds().shifted(by);
        level.grid = Grid::new(bounds, vec![Grid::UP], vec![Grid::DOWN], floor).unwrap();
        for room in &mut level.rooms {
            room.bounds = room.bounds.shifted(by);
        }
        let objects = level
            .placements
            .iter_mut()
            .map(|placement| &mut placement.position);
        let waypoints = level
            .waypoints
            .iter_mut()
            .map(|waypoint| &mut waypoint.position);
        let spots = level.spot_groups.iter_mut().flatten();
        objects
            .chain(waypoints)
            .chain(spots.map(|spot| &mut spot.position))
            .chain([&mut level.start.position])
            .for_each(|position| *position += by);
    }

    /// Places a small thing that can be carried.
    pub fn thing(&mut self, kind: usize, flight: Flight, room: i32) -> &mut Placement {
        self.add(kind, Behaviour::Prop, room);
        self.level.templates.last_mut().unwrap().thing = Some(Thing {
            flight,
            bounce: 2000,
            fetched: false,
        });
        self.level.placements.last_mut().unwrap()
    }

    /// A disc with this level alone.
    pub fn press(&self) -> Press {
        Press::of(&self.level, &self.copies)
    }
}
