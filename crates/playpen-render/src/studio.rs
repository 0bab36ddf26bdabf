//! Views for whoever makes levels and characters: plans, turntables and strips of a clip.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};
use playpen_sim::level::{
    Animation, Bounds, CHANNELS, CharacterId, Clip, KeyFrame, Level, ModelId, ObjectId, RoomId,
    TRACKS,
};

use crate::{Camera, Colour, Piece, Rooms, Scene, Transform, baked, space};

const PAPER: Colour = Colour::hex(0xb9cdd4);
pub(crate) const INK: Colour = Colour::hex(0x33261f);

/// Turns `scene` into a plan: all the rooms from straight above, with +x right and +z up the
/// picture. Whatever is higher than the height `cut` is left out.
pub fn from_above(level: &Level, scene: &mut Scene, cut: Option<i32>, aspect: f32) {
    let rooms = level.rooms.iter().map(|room| room.bounds);
    let Bounds { lo, hi } = rooms.reduce(|a, b| a.union(&b)).unwrap_or_default();
    let [lo, hi] = [lo, hi].map(space::point);
    let floor = lo.midpoint(hi).with_y(hi.y);
    let mut camera = Camera::looking(floor + space::UP, floor);
    camera.field_of_view = 0.2;
    let half = Vec2::new(hi.x - lo.x, hi.z - lo.z) / 2.0 + 1024.0;
    let distance = (half / camera.spread(aspect)).max_element() + (hi.y - lo.y).min(4096.0);
    camera.eye = floor + space::UP * distance;
    let top = cut.map_or(camera.eye.y + distance / 4.0, |y| y as f32);
    camera.near = camera.near.max(top - camera.eye.y);
    scene.camera = camera;
    scene.rooms = Rooms::All(INK);
}

/// A camera high in one of a room's four corners, looking across it.
pub fn room_view(level: &Level, room: RoomId, corner: usize) -> Camera {
    let bounds = level.rooms[room].bounds;
    let [lo, hi] = [bounds.lo, bounds.hi].map(space::point);
    let middle = lo.midpoint(hi);
    let (x, z) = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)][corner % 4];
    let outward = ((hi - lo) / 2.0 - 600.0) * Vec3::new(x, 0.0, z);
    // A room need not fill its box, so come inward until there is a floor to stand over.
    let eye_over = |share: f32| {
        let at = middle + outward * share;
        let mut spans = level.grid.spans_at(space::unit_at(at)).iter();
        let span = spans.find(|span| (bounds.lo.y..=bounds.hi.y + 1).contains(&span.floor))?;
        let y = (span.floor - 2600)
            .max(span.ceiling + 400)
            .min(span.floor - 300);
        Some((at.with_y(y as f32), span.floor as f32))
    };
    let found = (1..=10)
        .rev()
        .find_map(|tenths| eye_over(tenths as f32 / 10.0));
    let (eye, floor) = found.unwrap_or((middle + outward, hi.y));
    Camera {
        field_of_view: space::radians(820),
        ..Camera::looking(eye, middle.with_y(floor - 700.0))
    }
}

/// A model by itself, turned by a share of a full turn from facing the eye.
pub(crate) fn model_view(level: &Level, model: ModelId, turn: f32) -> Scene {
    let pieces = vec![piece(0, model, Transform::at(Vec3::ZERO))];
    let camera = framing(level, &pieces, turn, 1.0);
    on_paper(pieces, camera)
}

/// A character by itself, a share `progress` of the way through `clip`, and turned by a share of a
/// full turn from facing the eye. Keys are blended as the game blends them, but in floats.
pub(crate) fn character_view(
    level: &Level,
    who: CharacterId,
    clip: Clip,
    progress: f32,
    turn: f32,
) -> Scene {
    let margin = if clip == Clip::IDLE { 1.05 } else { 1.2 };
    let camera = framing(level, &posed(level, who, Clip::IDLE, 0.0), turn, margin);
    on_paper(posed(level, who, clip, progress), camera)
}

fn on_paper(pieces: Vec<Piece>, camera: Camera) -> Scene {
    Scene {
        camera,
        rooms: Rooms::None(PAPER),
        pieces,
        ..Scene::default()
    }
}

fn piece(part: usize, model: ModelId, transform: Transform) -> Piece {
    Piece {
        object: ObjectId(0),
        part: part as u8,
        model,
        transform,
        tint: Vec3::ONE,
        shadowed: false,
    }
}

/// A camera that has all of `pieces` in view from any side.
fn framing(level: &Level, pieces: &[Piece], turn: f32, margin: f32) -> Camera {
    let corners = pieces.iter().flat_map(|piece| {
        let (lo, hi) = baked::model_extent(level, piece.model).unwrap_or_default();
        [lo, hi].map(|corner| piece.transform.apply(corner))
    });
    let lo = corners.clone().reduce(Vec3::min).unwrap_or_default();
    let hi = corners.reduce(Vec3::max).unwrap_or_default();
    let size = hi - lo;
    let field_of_view = 0.5_f32;
    let widest = size.with_y(0.0).length().max(size.y);
    let radius = widest.max(size.length() * 0.8).max(16.0) / 2.0;
    let distance = radius * margin * 1.6 / (field_of_view / 2.0).tan();
    let back = Quat::from_rotation_y(-turn * TAU) * Quat::from_rotation_x(PI / 14.0) * Vec3::Z;
    Camera {
        field_of_view,
        ..Camera::looking(lo.midpoint(hi) + back * distance, lo.midpoint(hi))
    }
}

fn frames_of(level: &Level, animation: Animation) -> &[KeyFrame] {
    let first = usize::from(animation.first);
    let frames = level.animations.frames();
    frames
        .get(first..first + usize::from(animation.count))
        .unwrap_or_default()
}

fn posed(level: &Level, who: CharacterId, clip: Clip, progress: f32) -> Vec<Piece> {
    let character = &level.characters[who];
    let skeleton = &character.skeleton;
    let mut turns = vec![Quat::IDENTITY; skeleton.parts.len()];
    let mut root = Vec3::ZERO;
    // A clip need not key every channel; the others stay as they stand.
    for (clip, progress) in [(Clip::IDLE, 0.0), (clip, progress)] {
        for track in 0..TRACKS {
            let frames = character
                .animation(clip, track)
                .map(|run| frames_of(level, run));
            let frames = frames.unwrap_or_default();
            // The first frame's time is spent coming from the clip before.
            let durations = frames.iter().skip(1).map(|frame| f32::from(frame.duration));
            let mut left = progress * durations.sum::<f32>();
            for (index, frame) in frames.iter().enumerate() {
                let mut share = 1.0;
                if index > 0 {
                    let duration = f32::from(frame.duration.max(1));
                    share = (left / duration).clamp(0.0, 1.0);
                    left -= duration;
                }
                if track == 0 {
                    let before = if index == 0 { 0.0 } else { root.y };
                    root.y = before + f32::from(frame.root[1]) * share;
                }
                for channel in 0..CHANNELS {
                    let key = level.animations.rotation(frame, channel as u8);
                    let part = skeleton.channels[channel].map(usize::from);
                    if let Some((key, turn)) = key.zip(part.and_then(|part| turns.get_mut(part))) {
                        *turn = turn.slerp(space::rotation(&key.to_parent()), share);
                    }
                }
            }
        }
    }
    let mut joints: Vec<Transform> = Vec::new();
    for (part, turn) in skeleton.parts.iter().zip(turns) {
        let parent = part
            .parent
            .and_then(|parent| joints.get(usize::from(parent)));
        joints.push(Transform {
            position: parent.map_or(root, |parent| parent.apply(space::point(part.offset))),
            rotation: parent.map_or(turn, |parent| parent.rotation * turn),
            scale: 1.0,
        });
    }
    let parts = skeleton.parts.iter().zip(joints).enumerate();
    parts
        .filter_map(|(index, (part, joint))| Some(piece(index, part.model?, joint)))
        .collect()
}
