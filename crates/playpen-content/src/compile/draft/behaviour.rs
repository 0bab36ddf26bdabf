//! The kinds of object, and the keys of each.

use std::ops::RangeInclusive;

use playpen_sim::level::{
    Behaviour, Emitter, Habits, Hinge, Mind, Mode, Prize, Slide, SlideControl, Swing, Travel,
};
use psx_files::Result;
use psx_files::toml::{Table, Value};
use psx_math::Vec3;

use crate::compile::coordinates;

/// The original keeps sizes, speeds and angles in 16 bits.
pub(crate) const SHORT: RangeInclusive<i32> = -32767..=32767;
/// Those of them that cannot be negative.
pub(crate) const LENGTH: RangeInclusive<i32> = 0..=32767;

/// The modes that a source can give to a character. The others are passing states of these.
pub(crate) const MODES: [(&str, Mode); 7] = [
    ("idle", Mode::Idle),
    ("follow", Mode::Follow),
    ("block", Mode::Block),
    ("chase", Mode::Chase),
    ("route", Mode::Route),
    ("patrol", Mode::Patrol),
    ("guard", Mode::Guard),
];

/// What `kind` can say. The last three are a [`Behaviour`] with other defaults.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Plain(Behaviour),
    Lift(Travel),
    /// A prop that can be carried.
    Thing,
    /// A prop that is neither met nor drawn.
    Zone,
}

impl Kind {
    /// The kind that a value names, with the numbers that it has unless its keys say otherwise.
    pub fn read(value: &Value) -> Result<Self> {
        let hinge = Hinge {
            rate: 512,
            open: 1024,
            two_way: false,
        };
        let swing = Swing {
            easing: 1024,
            open: 1024,
            ..Swing::default()
        };
        let slide = Slide {
            step: Vec3::new(40, 0, 0),
            open: -2048,
            ..Slide::default()
        };
        let travel = Travel {
            step: Vec3::ahead(40),
            range: Vec3::ahead(4096),
            ..Travel::default()
        };
        let lift = Travel {
            step: Vec3::down(-50),
            range: Vec3::down(-4096),
            shuttles: true,
            starts_on_landing: true,
            lift: true,
        };
        let plain = Self::Plain;
        value.choose(
            "kind",
            &[
                ("prop", plain(Behaviour::Prop)),
                ("thing", Self::Thing),
                ("zone", Self::Zone),
                ("character", plain(Behaviour::Character(Mind::default()))),
                ("collectible", plain(Behaviour::Collectible(Prize::Token))),
                ("hinged-door", plain(Behaviour::HingedDoor(hinge))),
                ("swinging-door", plain(Behaviour::SwingingDoor(swing))),
                ("sliding-door", plain(Behaviour::SlidingDoor(slide))),
                ("mover", plain(Behaviour::Mover(travel))),
                ("lift", Self::Lift(lift)),
                ("spinner", plain(Behaviour::Spinner([16, 0, 0]))),
                (
                    "emitter",
                    plain(Behaviour::Emitter(Emitter {
                        period: 50,
                        reach: 2048,
                    })),
                ),
                ("frightening", plain(Behaviour::Frightening)),
                ("breakable", plain(Behaviour::Breakable(None))),
                (
                    "springboard",
                    plain(Behaviour::Springboard {
                        velocity: -2000,
                        breaks: false,
                    }),
                ),
                (
                    "route-toy",
                    plain(Behaviour::RouteToy {
                        speed: 2400,
                        reach: 512,
                    }),
                ),
                ("beacon", plain(Behaviour::Beacon)),
            ],
        )
    }

    pub fn behaviour(&self) -> Behaviour {
        match self {
            Self::Plain(behaviour) => behaviour.clone(),
            Self::Lift(travel) => Behaviour::Mover(*travel),
            Self::Thing | Self::Zone => Behaviour::Prop,
        }
    }
}

/// Changes the numbers that `keys` gives. Keys that name other things are read by the caller.
pub(super) fn read(keys: &mut Table<'_>, behaviour: &mut Behaviour) -> Result<()> {
    match behaviour {
        Behaviour::Character(mind) => read_mind(keys, mind),
        Behaviour::Spinner(rates) => {
            *rates = match keys.value("spin") {
                Some(spin) if spin.is_list() => spin.read()?,
                Some(spin) => [spin.read()?, 0, 0],
                None => *rates,
            };
            Ok(())
        }
        Behaviour::HingedDoor(hinge) => {
            keys.numbers([
                ("rate", LENGTH, &mut hinge.rate),
                ("open", SHORT, &mut hinge.open),
            ])?;
            keys.switches([("two_way", &mut hinge.two_way)])
        }
        Behaviour::SwingingDoor(swing) => {
            keys.numbers([
                ("easing", SHORT, &mut swing.easing),
                ("shut", SHORT, &mut swing.shut),
                ("open", SHORT, &mut swing.open),
            ])?;
            keys.switches([
                ("pause_open", &mut swing.pause_open),
                ("pause_shut", &mut swing.pause_shut),
            ])
        }
        Behaviour::SlidingDoor(slide) => {
            const CONTROLS: [(&str, SlideControl); 3] = [
                ("used", SlideControl::Used),
                ("cycles", SlideControl::Cycles),
                ("proximity", SlideControl::Proximity),
            ];
            slide.step = step(keys)?.unwrap_or(slide.step);
            slide.control = keys.choose("control", &CONTROLS, slide.control)?;
            keys.numbers([
                ("shut", SHORT, &mut slide.shut),
                ("open", SHORT, &mut slide.open),
            ])
        }
        Behaviour::Mover(travel) => read_travel(keys, travel),
        Behaviour::Emitter(emitter) => keys.numbers([
            ("period", LENGTH, &mut emitter.period),
            ("reach", LENGTH, &mut emitter.reach),
        ]),
        Behaviour::Collectible(prize) => {
            const PRIZES: [(&str, Prize); 3] = [
                ("token", Prize::Token),
                ("health", Prize::Health(63)),
                ("keepsake", Prize::Keepsake),
            ];
            *prize = keys.choose("prize", &PRIZES, *prize)?;
            if let Prize::Health(health) = prize {
                *health = keys.or("health", *health)?;
            }
            Ok(())
        }
        Behaviour::Springboard { velocity, breaks } => {
            keys.numbers([("velocity", *SHORT.start()..=0, velocity)])?;
            keys.switches([("breaks", breaks)])
        }
        Behaviour::RouteToy { speed, reach } => {
            keys.numbers([("speed", LENGTH, speed), ("reach", LENGTH, reach)])
        }
        _ => Ok(()),
    }
}

fn step(keys: &mut Table<'_>) -> Result<Option<Vec3>> {
    let step = keys.get::<[&Value; 3]>("step")?;
    let read = |[x, y, z]: [&Value; 3]| {
        Ok(Vec3::new(
            x.within(SHORT)?,
            y.within(SHORT)?,
            z.within(SHORT)?,
        ))
    };
    step.map(read).transpose()
}

fn read_travel(keys: &mut Table<'_>, travel: &mut Travel) -> Result<()> {
    // A `range` alone is travelled at the same pace, along its own line.
    let range = keys.with("range", coordinates::point)?;
    let pace = travel.step.largest();
    let along = |range: Vec3| {
        let frames = range.largest().div_ceil(pace.max(1)).max(1);
        range.map(|c| c.signum() * c.unsigned_abs().div_ceil(frames) as i32)
    };
    travel.step = step(keys)?.or(range.map(along)).unwrap_or(travel.step);
    travel.range = range.unwrap_or(travel.range);
    keys.switches([
        ("shuttles", &mut travel.shuttles),
        ("starts_on_landing", &mut travel.starts_on_landing),
    ])
}

fn read_mind(keys: &mut Table<'_>, mind: &mut Mind) -> Result<()> {
    mind.mode = keys.choose("mode", &MODES, mind.mode)?;
    mind.health = keys.within("health", 0..=i16::MAX, mind.health)?;
    mind.speed_index = keys.within("speed", 0..=5, mind.speed_index)?;
    keys.numbers([
        ("range", LENGTH, &mut mind.range),
        ("reach", LENGTH, &mut mind.reach),
        ("wait", LENGTH, &mut mind.wait),
    ])?;
    macro_rules! habits {
        ($($habit:ident),*) => {{
            // Naming every field makes a new habit a compile error here.
            let Habits { $($habit),* } = &mut mind.habits;
            keys.switches([("slow", &mut mind.slow), $((stringify!($habit), $habit)),*])
        }};
    }
    habits!(
        sleeps,
        tied_to_home,
        no_steering,
        attacks,
        lunges,
        watches,
        fetches,
        never_climbs,
        ignores_objects,
        passes_blocks,
        no_swerving,
        hovers,
        collides_by_parts,
        immune,
        revives,
        shrinks
    )
}
