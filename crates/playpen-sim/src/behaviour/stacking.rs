//! Whether one object rests on another.

use psx_math::Vec3;

use crate::level::ObjectId;
use crate::world::Space;

/// Which of the two is on the other, judged from the middles of `a`'s boxes in `b`'s frame.
///
/// Once one of `a`'s boxes has been found near one of `b`'s, the later ones count as near too, and
/// are compared with whichever of `b`'s was tried last.
#[doc(alias = "0x8006c7a0")]
pub fn upper_of(space: Space, a: ObjectId, b: ObjectId) -> Option<ObjectId> {
    let first = &space.objects[a];
    let second = &space.objects[b];
    let to_world = first.angles.to_world();
    let to_local = second.angles.to_local();
    let mut found = false;
    space.boxes(a).iter().find_map(|own| {
        let middle = to_local * (first.position + to_world * own.middle() - second.position);
        let size = own.size();
        let margin = Vec3::splat(size.x.max(size.z) / 2).with_y(size.y * 3 / 4);
        let others = space.boxes(b);
        let near = others
            .iter()
            .find(|other| other.grown(margin).contains(middle));
        found |= near.is_some();
        if !found {
            return None;
        }
        let other = near.or(others.last())?;
        let top = middle.y - size.y / 2;
        let bottom = middle.y + size.y / 2;
        let (gap, upper) = if top > other.lo.y {
            (other.hi.y - top, b)
        } else {
            (other.lo.y - bottom, a)
        };
        (gap.abs() < size.y.min(other.size().y) / 2).then_some(upper)
    })
}
