//! TEMPLATE.BIN.

use playpen_sim::Level;
use playpen_sim::level::*;

use super::Poke;

pub fn type_number(template: &Template) -> usize {
    template.name["type-".len()..].parse().unwrap()
}

pub fn type_record(level: &Level, template: &Template, mut shape: i32) -> Vec<u8> {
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
        Behaviour::HingedDoor(hinge) => (
            4,
            0,
            vec![hinge.rate, 0, 0, 0, hinge.open, 0, 0, hinge.two_way.into()],
        ),
        Behaviour::SwingingDoor(swing) => (
            8,
            flag(swing.pause_shut, 28) | flag(swing.pause_open, 29),
            vec![swing.easing, 0, 0, swing.shut, swing.open],
        ),
        Behaviour::Emitter(emitter) => (10, 0, vec![emitter.period]),
        Behaviour::Mover(travel) => {
            let own = flag(travel.shuttles, 28) | flag(travel.starts_on_landing, 30);
            (
                11,
                own,
                [travel.step.to_array(), travel.range.to_array()].concat(),
            )
        }
        Behaviour::Collectible(Prize::Token) => (12, 0, vec![0, 0, 0, 0, 0, 0, 0, 1]),
        Behaviour::Collectible(Prize::Keepsake) => (12, 0, vec![0, 0, 0, 0, 0, 0, 0, 3]),
        Behaviour::Collectible(Prize::Health(_)) => (12, 0, vec![0, 0, 0, 0, 0, 0, 0, 4]),
        Behaviour::Breakable(_) => (14, 0, vec![]),
        Behaviour::RouteToy { .. } => (15, 0, vec![]),
        Behaviour::Beacon => (17, 0, vec![]),
        Behaviour::Frightening => (0, 1 << 21, vec![]),
        Behaviour::Prop | Behaviour::Springboard { .. } => {
            match template.thing.map(|thing| thing.flight) {
                Some(Flight::Splats) => (9, 0, vec![]),
                Some(Flight::Held) => (13, 0, vec![]),
                _ => (0, 0, vec![]),
            }
        }
    };
    flags |= own;
    let mut record = vec![0; 56];
    let thing = template.thing.unwrap_or_default();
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
