//! What each class of object does, and what the game's code adds for particular types.

use playpen_sim::level::{
    Behaviour, CharacterId, Emitter, Flight, Habits, Hinge, Mind, Mode, Prize, Slide, SlideControl,
    Swing, Template, Thing, Travel,
};
use psx_math::Vec3;

use crate::format::placements::Object;
use crate::format::templates::Type;
use crate::levels::LevelCode;

pub const COLLECTIBLE: u8 = 12;
pub const BREAKABLE: u8 = 14;
pub const ROUTE_TOY: u8 = 15;

/// The types that no level's loader makes.
pub const NEVER_MADE: [usize; 6] = [382, 625, 834, 1041, 1242, 1267];

/// What any type has, with no shape and no behaviour.
pub fn inert(number: usize, kind: &Type) -> Template {
    let usual = Template::default();
    Template {
        name: format!("type-{number}"),
        solid: !kind.has(Type::NOT_SOLID),
        blocks_sight: !kind.has(Type::SEEN_THROUGH),
        climbable: kind.has(Type::CLIMBABLE),
        trigger_radius: if kind.trigger_radius == 0 {
            usual.trigger_radius
        } else {
            kind.trigger_radius.into()
        },
        ..usual
    }
}

/// The template of an object with no skeleton, less its shape; none if its class is not known.
pub fn fixture(object: &Object, kind: &Type) -> Option<Template> {
    let p = kind.parameters.map(i32::from);
    let [first, second, third] = Type::OPTIONS.map(|flag| kind.has(flag));
    let step = Vec3::new(p[0], p[1], p[2]);
    let mut template = Template {
        damage: kind.damage,
        ..inert(object.kind, kind)
    };
    template.behaviour = match kind.class {
        0 | 16 | 17 if kind.has(Type::FRIGHTENS) => Behaviour::Frightening,
        0 if object.line != 0 || object.kind == 613 => Behaviour::Beacon,
        0 | 9 | 13 => Behaviour::Prop,
        2 => Behaviour::Spinner([0, 1, 2].map(|axis| kind.parameters[axis])),
        3 => {
            let control = match (object.kind, third) {
                (843, _) => {
                    template.trigger_radius = 5000;
                    SlideControl::Proximity
                }
                (_, true) => SlideControl::Cycles,
                (_, false) => SlideControl::Used,
            };
            Behaviour::SlidingDoor(Slide {
                step,
                shut: p[3],
                open: p[4],
                control,
            })
        }
        4 => Behaviour::HingedDoor(Hinge {
            rate: p[0],
            open: p[4],
            two_way: p[7] != 0,
        }),
        8 => Behaviour::SwingingDoor(Swing {
            easing: p[0],
            shut: p[3],
            open: p[4],
            pause_open: second,
            pause_shut: first,
        }),
        10 => {
            // Type 905 hurts by its particles, which are not ported: the reach in their place is ours.
            let (damage, reach) = match object.kind {
                969 => (18, 3072),
                982 => (18, 2048),
                905 => (35, 1024),
                _ => (0, 0),
            };
            template.damage = damage;
            Behaviour::Emitter(Emitter {
                period: p[0],
                reach,
            })
        }
        11 => Behaviour::Mover(Travel {
            step,
            range: Vec3::new(p[3], p[4], p[5]),
            shuttles: first,
            starts_on_landing: third,
            lift: object.kind == 855,
        }),
        COLLECTIBLE => {
            // Here the byte is the collectible's value.
            template.damage = 0;
            match p[7] {
                3 => Behaviour::Collectible(Prize::Keepsake),
                4 | 14 => Behaviour::Collectible(Prize::Health(63)),
                16 => Behaviour::Prop,
                _ => Behaviour::Collectible(Prize::Token),
            }
        }
        BREAKABLE => Behaviour::Breakable(None),
        ROUTE_TOY => {
            let [_, speed, reach] = object.extra.map(|number| i32::from(number).min(32767));
            Behaviour::RouteToy { speed, reach }
        }
        16 | 17 => Behaviour::Beacon,
        _ => return None,
    };
    let flight = match kind.class {
        9 => Some(Flight::Splats),
        13 => Some(Flight::Held),
        _ => kind.carried.then_some(if kind.rolls {
            Flight::Rolls
        } else {
            Flight::Bounces
        }),
    };
    let bounce = kind.bounce.min(4095).into();
    let fetched = (678..=680).contains(&object.kind);
    template.thing = flight.map(|flight| Thing {
        flight,
        bounce,
        fetched,
    });
    template.usable = kind.has_use && template.is_plain();
    Some(template)
}

/// The template of an object with a skeleton. It stands idle unless its type is a known attacker's.
pub fn character(number: usize, kind: &Type, character: CharacterId, code: &LevelCode) -> Template {
    let p = kind.parameters.map(i32::from);
    let (mode, reach, damage) = match (
        number,
        code.guards.iter().find(|(guard, _)| *guard == number),
    ) {
        _ if code.chasers.contains(&number) => (Mode::Chase, 1024, 15),
        (_, Some((_, damage))) => (Mode::Guard, 1024, *damage),
        (443, _) => (Mode::Guard, 2000, 10),
        (826, _) => (Mode::Guard, 1536, 42),
        (925, _) => (Mode::Guard, 1024, 8),
        (934, _) => (Mode::Guard, 1024, 20),
        (495 | 763 | 764, _) => (Mode::Patrol, 1024, 15),
        (882, _) => (Mode::Patrol, 1024, 3),
        (711, _) => (Mode::Block, 1024, 0),
        _ => (Mode::Idle, 1024, kind.damage),
    };
    let habits = Habits {
        sleeps: matches!(kind.shape, 23..=26 | 33 | 35 | 39) || matches!(number, 443 | 934),
        attacks: matches!(mode, Mode::Chase | Mode::Guard | Mode::Patrol),
        tied_to_home: mode == Mode::Guard,
        hovers: kind.has(Type::OPTIONS[0]),
        collides_by_parts: kind.has(Type::COLLIDES_BY_PARTS),
        immune: kind.shape == 33,
        revives: kind.shape == 6,
        ..Habits::default()
    };
    let mind = Mind {
        character,
        mode,
        health: kind.parameters[0],
        range: p[1],
        reach,
        wait: p[2],
        speed_index: p[3].clamp(0, 5) as u8,
        slow: (code.is_slow)(kind),
        target: None,
        habits,
    };
    Template {
        damage,
        behaviour: Behaviour::Character(mind),
        ..inert(number, kind)
    }
}
