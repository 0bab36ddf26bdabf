//! A skeleton of DBnnHIE.BIN.

use playpen_sim::level::*;
use psx_math::Vec3;

use super::Poke;

pub fn skeleton(
    skeleton: &Skeleton,
    add_model: &mut impl FnMut(Option<ModelId>, &Shape) -> i32,
) -> Vec<u8> {
    // The format has parts depth first, and a level need only have each after its parent.
    let mut order = Vec::new();
    let mut pending = vec![(0, 1)];
    while let Some((part, depth)) = pending.pop() {
        order.push((part, depth));
        let children = (0..skeleton.parts.len())
            .filter(|child| skeleton.parts[*child].parent == Some(part as u8));
        pending.extend(children.rev().map(|child| (child, depth + 1)));
    }
    let mut bytes = Vec::new();
    bytes.shorts(0, &[order.len() as i32]);
    bytes.shorts(4, &skeleton.body.lo.to_array());
    bytes.shorts(0x0c, &skeleton.body.hi.to_array());
    let moved = |part: u8| {
        order
            .iter()
            .position(|placed| placed.0 == usize::from(part))
            .unwrap() as u8
    };
    bytes.put(
        0x14,
        &skeleton.channels.map(|part| part.map_or(0xff, moved)),
    );
    for (index, (part, depth)) in order.iter().enumerate() {
        let at = 0x34 + 40 * index;
        let part = &skeleton.parts[*part];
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
