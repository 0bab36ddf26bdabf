//! Built-in levels play the same after a trip through the retail formats.

use playpen_content::{Detail, Library, Pack, Request, Scenario};
use playpen_sim::level::*;
use playpen_sim::{Field, Game, Level, Outcome, Progress, Random, Ticks};
use playpen_stand_in::{CLIP_TABLES, Press};
use psx_pad::Script;

/// A database with no rule file, and no exceptions in its objects.
const DATABASE: u8 = 3;

pub const LEVELS: [&str; 9] = [
    "hub",
    "first-steps",
    "toy-town",
    "clockwork",
    "top-shelf",
    "custard",
    "dog-dash",
    "hide-and-seek",
    "nectar",
];

/// A built-in level with its templates and characters numbered as the disc's are.
pub fn numbered(name: &str, detail: Detail) -> Level {
    let mut source = Pack::built_in().unwrap().load(name, detail).unwrap();
    for (number, template) in (130..).zip(&mut source.templates) {
        template.name = format!("type-{number}");
    }
    let mut free = CLIP_TABLES
        .iter()
        .map(|it| it.0)
        .filter(|it| ![5, 6].contains(it));
    for character in source.characters.iter_mut().filter(|it| it.number != 6) {
        character.number = free.next().unwrap();
    }
    source
}

pub fn pressed(source: &Level) -> Press {
    let mut level = source.clone();
    level.number = LevelNumber(DATABASE);
    Press::of(&level, &[])
}

pub fn read_back(source: &Level, detail: Detail) -> Level {
    let retail = super::open(&pressed(source));
    let mut request = Request::from(detail);
    request.player = Some(source.characters[source.player].number);
    retail.build(&retail.levels()[0], request).unwrap()
}

/// A built-in level, and the same read back.
fn trip(name: &str, detail: Detail) -> (Level, Level) {
    let source = numbered(name, detail);
    let read = read_back(&source, detail);
    (source, read)
}

/// All that the formats hold comes from `read`. What the original keeps in its code, and the disc so has
/// no room for, is the source's: rules, settings, speeds, habits and a few kinds of object.
pub fn with_the_sources_code(source: &Level, read: &Level) -> Level {
    let mut level = source.clone();
    level.grid = read.grid.clone();
    level.animations = read.animations.clone();
    level.waypoints = read.waypoints.clone();
    level.spot_groups = read.spot_groups.clone();
    level.start = read.start;
    level.arcs = read.arcs.clone();
    for (room, read) in level.rooms.iter_mut().zip(&read.rooms) {
        (room.bounds, room.neighbours) = (read.bounds, read.neighbours.clone());
    }
    for who in &mut level.characters {
        let found = &read.characters[read.character_numbered(who.number).unwrap()];
        (who.skeleton, who.clips) = (found.skeleton.clone(), found.clips.clone());
    }
    assert_eq!(read.placements.len(), source.placements.len());
    for (placement, found) in level.placements.iter_mut().zip(&read.placements) {
        let (own, mut template) = (
            &source.templates[placement.template],
            read.templates[found.template].clone(),
        );
        match (&mut template.behaviour, &own.behaviour) {
            (Behaviour::Character(mind), Behaviour::Character(own)) => {
                let Mind {
                    health,
                    range,
                    wait,
                    speed_index,
                    ..
                } = *mind;
                *mind = Mind {
                    health,
                    range,
                    wait,
                    speed_index,
                    ..*own
                };
            }
            (Behaviour::Mover(travel), Behaviour::Mover(own)) => travel.lift = own.lift,
            (Behaviour::SlidingDoor(slide), Behaviour::SlidingDoor(own)) => {
                slide.control = own.control
            }
            (
                kind,
                Behaviour::Springboard { .. } | Behaviour::Breakable(_) | Behaviour::Emitter(_),
            ) => {
                (*kind, template.damage) = (own.behaviour.clone(), own.damage);
            }
            _ => {}
        }
        template
            .thing
            .iter_mut()
            .for_each(|it| it.fetched = own.thing.unwrap().fetched);
        template.usable |= own.usable && !own.is_plain();
        let Placement {
            position,
            angles,
            route,
            laps,
            ..
        } = *found;
        let id = TemplateId::new(level.templates.len());
        *placement = Placement {
            template: id,
            position,
            angles,
            route,
            laps,
            ..placement.clone()
        };
        level.templates.push(template);
    }
    level.check().unwrap();
    level
}

/// Plays both, and gives the second's game.
fn assert_same_trace(source: &Level, level: &Level, pad: &Script) -> Game {
    let names = "x y z heading speed health state clip vx vy vz camera eye_x eye_y eye_z look_x look_y look_z clock random";
    let fields: Vec<_> = names
        .split(' ')
        .map(|it| Field::find(source, it).unwrap())
        .collect();
    let row = |game: &Game| {
        let objects: Vec<_> = game
            .objects()
            .iter()
            .map(|it| (it.position(), it.angles().heading, it.presence()))
            .collect();
        (
            fields.iter().map(|it| it.get(game)).collect::<Vec<_>>(),
            objects,
        )
    };
    let [mut a, mut b] = [source, level].map(|it| Game::new(it, Progress::seeded(0)));
    for (number, frame) in pad.frames().enumerate() {
        a.step(source, frame.pad, Ticks::from(frame.dt));
        b.step(level, frame.pad, Ticks::from(frame.dt));
        assert!(
            row(&a) == row(&b),
            "{}, frame {number}: {:?} against {:?}",
            source.name,
            row(&a).0,
            row(&b).0
        );
    }
    b
}

#[test]
fn built_in_levels_give_the_same_traces() {
    const MOVES: [&str; 8] = [
        "up", "up", "up+left", "up+right", "up+cross", "circle", "triangle", "down",
    ];
    let mut random = Random(1);
    let pad: String = (0..100)
        .map(|_| format!("12 {}\n", MOVES[usize::from(random.draw()) % 8]))
        .collect();
    for name in LEVELS {
        let (source, read) = trip(name, Detail::Rules);
        assert_same_trace(
            &source,
            &with_the_sources_code(&source, &read),
            &pad.parse().unwrap(),
        );
    }
}

#[test]
fn the_walkers_run_still_wins() {
    let run = Scenario::parse("demo", playpen_app::DEMO).unwrap();
    let (source, read) = trip("first-steps", Detail::Rules);
    let game = assert_same_trace(&source, &with_the_sources_code(&source, &read), &run.pad);
    assert_eq!(game.exit().map(|it| it.outcome), Some(Outcome::Won));
}

#[test]
fn rooms_keep_their_faces_and_video_memory_its_words() {
    let (source, read) = trip("first-steps", Detail::Full);
    let corners = |level: &Level| {
        let mut all = Vec::new();
        for room in &level.scenery.rooms {
            for (mesh, face) in room
                .meshes
                .iter()
                .flat_map(|mesh| mesh.faces.iter().map(move |it| (mesh, it)))
            {
                let point = |corner: usize| {
                    room.origin + mesh.vertices[usize::from(face.corners[corner])].into()
                };
                let look = (face.texture.unwrap_or_default(), face.two_sided);
                all.extend(
                    (0..3 + usize::from(face.quad)).map(|it| (point(it), face.colours[it], look)),
                );
            }
        }
        all
    };
    assert!(corners(&source).len() > 1000 && corners(&source) == corners(&read));
    assert!(
        crate::format::video::memory(&source.scenery.video)
            == crate::format::video::memory(&read.scenery.video)
    );
}
