//! DBnnLP.BIN.

use std::f64::consts::PI;

use playpen_sim::Level;
use playpen_sim::level::*;
use psx_math::{Angles, Vec3};

use super::templates::type_number;
use super::{PLAYER_TYPE, Poke, counted};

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
    .map(|part| (part * 65536.0).round() as i32)
}

pub fn placements(level: &Level, copies: &[(usize, [i32; 3])]) -> Vec<u8> {
    let number =
        |waypoint: Option<WaypointId>| waypoint.map_or(0, |id| u8::try_from(id.0 + 1).unwrap());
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
            .map_or(0, |id| id.parse().unwrap());
        record.shorts(0x2a, &[id]);
        let link = placement.entrance.map_or(placement.laps, |level| level.0);
        record.put(0x40, &[number(placement.route), 0, link]);
        if let Behaviour::RouteToy { speed, reach } = template.behaviour {
            record.shorts(0x46, &[number(placement.route).into(), speed, reach]);
        }
        if let Some((_, extra)) = copies
            .iter()
            .find(|copied| copied.0 == type_number(template))
        {
            record.shorts(0x46, extra);
        }
        records.push(record);
    }
    for waypoint in &level.waypoints {
        let mut record = record(2, waypoint.position);
        record.put(0x14, &waypoint.neighbours.map(number));
        let flags = [
            waypoint.end,
            waypoint.wait,
            waypoint.random,
            false,
            waypoint.lap,
            waypoint.goal,
            waypoint.jump,
            waypoint.speed_change > 0,
            waypoint.speed_change < 0,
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
