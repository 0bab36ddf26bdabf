//! What a level's own code does to its objects before play.

use psx_math::Vec3;

use crate::format::placements::Object;
use crate::format::templates::Type;

/// Outside every room, so that what is made there starts hidden.
const OFF_STAGE: Vec3 = Vec3::new(0, -1_000_000, 0);
const PIE: u8 = 9;
const GADGET: u8 = 13;

pub fn amend(level: u8, objects: &mut Vec<Object>, types: &mut [Type]) {
    // What rules hand to the player. Whether the disc places these, or the code makes them, is not known.
    let (kind, class, count) = match level {
        3 | 16 => (564, PIE, 6),
        5 => (828, GADGET, 1),
        12 => (933, GADGET, 1),
        _ => (0, 0, 0),
    };
    if types.get(kind).is_some_and(|it| it.class == class) {
        let placed = objects.iter().filter(|it| it.kind == kind).count();
        let spare = Object {
            kind,
            position: OFF_STAGE,
            ..Object::default()
        };
        objects.extend((placed..count).map(|_| spare));
    }
    if level == 12 {
        let dogs = types.iter_mut().filter(|it| it.skeleton() == Some(6));
        dogs.for_each(|it| it.shape = 45);
    }
    // These join the trigger list after loading, and so lead it, as the last placed would.
    objects.sort_by_key(|it| matches!((level, it.kind), (1, 9) | (2, 443) | (12, 934)));
}
