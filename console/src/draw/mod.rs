//! Drawing a frame: the rooms that can be seen, and what is in them.

mod hud;
mod mesh;
mod view;

use playpen_sim::level::{ModelId, ObjectId};
use playpen_sim::{Body, Game, Npc, Object};
use psx_math::{Matrix, ONE, Vec3};

use crate::format::{NO_MESH, Run};
use crate::hardware::gpu;
use crate::load::Loaded;
use mesh::{Painter, Sorting};
use view::{View, Window};

/// A sphere this large about a body's origin holds all of it.
const BODY_RADIUS: i32 = 2500;
/// Objects further away than this are too small to be worth their time.
const OBJECT_DISTANCE: i32 = 26000;

pub fn frame(loaded: &Loaded, game: &Game) {
    let view = View::new(game.camera(), &loaded.level);
    let player = game.object(loaded.level.player_object());
    let windows = view.rooms_seen(loaded, [game.camera().room(), player.room()]);
    gpu::compose(loaded.header.backdrop, |list| {
        hud::draw(list, &loaded.level, game);
        let mut painter = Painter {
            loaded,
            view: &view,
            list,
        };
        // Last first, so that if the list fills up it is never the player who is left out.
        for (index, object) in game.objects().iter().enumerate().rev() {
            let window = object.room().and_then(|room| windows.get(room.index()));
            if object.is_visible() && window.is_some_and(|window| window.is_open()) {
                painter.object(game, ObjectId::new(index), object);
            }
        }
        let rooms = loaded.rooms.iter().zip(windows);
        for (room, window) in rooms.filter(|(_, window)| window.is_open()) {
            for mesh in part(loaded.meshes, room.meshes) {
                painter.mesh(mesh, None, room.origin.into(), window, Sorting::Farthest);
            }
        }
        if loaded.header.sky != NO_MESH {
            let sky = &loaded.meshes[loaded.header.sky as usize];
            painter.mesh(sky, None, view.eye, Window::WHOLE, Sorting::Behind);
        }
    });
}

fn part<T>(list: &[T], run: Run) -> &[T] {
    &list[run.start as usize..run.end as usize]
}

impl Painter<'_> {
    fn object(&mut self, game: &Game, id: ObjectId, object: &Object) {
        let centre = self.view.to_view(object.position());
        let kind = object.kind(&self.loaded.level);
        let radius = BODY_RADIUS.max(kind.shape.size());
        if centre.z > OBJECT_DISTANCE || !self.view.sees(centre, radius, Window::WHOLE) {
            return;
        }
        match game.body(id) {
            Some(body) => self.body(body, game.npc(id).map_or(ONE, Npc::scale)),
            None => self.model(kind.model, object.angles().to_world(), object.position()),
        }
    }

    fn body(&mut self, body: &Body, scale: i32) {
        let level = &self.loaded.level;
        let origin = body.position();
        let parts = &level.characters[body.character()].skeleton.parts;
        for (part, joint) in parts.iter().zip(body.joints(level)) {
            let matrix = Matrix::from_rows(joint.matrix.rows().map(|row| row.mul_down(scale)));
            let position = origin + (joint.position - origin).mul_down(scale);
            self.model(part.model, matrix, position);
        }
        let floor = match level.grid.storey_at(origin) {
            Some(storey) if body.standing_on().is_none() => storey.floor,
            _ => body.floor(),
        };
        self.shadow(origin.with_y(floor), body.bounds().reach().x + 100);
    }

    fn model(&mut self, model: Option<ModelId>, matrix: Matrix, position: Vec3) {
        let models = &self.loaded.meshes[self.loaded.header.first_model as usize..];
        if let Some(mesh) = model.and_then(|model| models.get(model.index())) {
            self.mesh(mesh, Some(matrix), position, Window::WHOLE, Sorting::Middle);
        }
    }
}
