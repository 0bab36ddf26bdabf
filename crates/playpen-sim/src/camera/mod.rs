//! The camera. It is part of the rules, because the stick is turned by its heading.

mod follow;
mod look;
mod obstacles;

use psx_math::{Heading, Matrix, ONE, Vec3, atan2, cos, mul_toward_zero, sin};
use serde::{Deserialize, Serialize};

use crate::body::{Body, State};
use crate::level::{CameraSettings, CameraStyle, Level, RoomCamera, RoomId};
use crate::terrain::Stop;
use crate::time::Ticks;
use crate::world::{Event, Frame, Space};
use follow::Follow;
use look::Look;

/// How far a glance turns the view.
const GLANCE_ANGLE: i32 = 341;

/// The camera: where it is and what it looks at.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Camera {
    pub(crate) follow: Follow,
    pub(crate) look: Look,
    /// The eye's height over the look-at point.
    pub(crate) height: i32,
    /// The kind last selected; selecting it again does nothing.
    kind: RoomCamera,
    glance: Option<Glancing>,
    pub(crate) room: Option<RoomId>,
    /// The eye, brought inside its room.
    drawn_eye: Vec3,
    pub(crate) view: Matrix,
    /// Stands in for its heading as far as the stick goes.
    pub(crate) pinned: Option<Heading>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Glance {
    Left,
    Right,
    Up,
}

/// A glance that is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Glancing {
    toward: Glance,
    angle: i32,
    returning: bool,
}

/// The player and his surroundings, as the camera sees them on one frame.
struct Subject<'a> {
    space: Space<'a>,
    settings: &'a CameraSettings,
    body: &'a Body,
    /// From the player's frame to the world's.
    matrix: Matrix,
    /// The point over the player that the camera keeps its distance from.
    anchor: Vec3,
    aim: i32,
    height: i32,
    floating: bool,
    room: Option<RoomId>,
}

impl<'a> Subject<'a> {
    fn new(space: Space<'a>, body: &'a Body, height: i32) -> Self {
        let settings = &space.level.settings.camera;
        let aim = body.motion(space.level).camera_aim;
        let floating = body.state == State::Float;
        let y = match settings.style {
            _ if floating => body.air.float_height,
            CameraStyle::Low => body.floor,
            _ => body.position.y,
        };
        Self {
            space,
            settings,
            body,
            matrix: body.matrix(),
            anchor: body.position.with_y(y - aim),
            aim,
            height,
            floating,
            room: space.objects[body.object].room,
        }
    }

    #[inline]
    fn line(&self, from: Vec3, to: Vec3) -> Option<Stop> {
        self.space.camera_sight(self.room, from, to)
    }

    /// One of two strengths: the second is for a floating player.
    fn unless_floating(&self, usual: i32, floating: i32) -> i32 {
        if self.floating { floating } else { usual }
    }
}

impl Camera {
    /// The camera of the room that the player starts in.
    pub(crate) fn new(space: Space, player: &Body) -> Self {
        let mut camera = Self {
            follow: Follow::default(),
            look: Look::default(),
            height: 0,
            kind: RoomCamera::Follow(None),
            glance: None,
            room: None,
            drawn_eye: Vec3::ZERO,
            view: Matrix::IDENTITY,
            pinned: None,
        };
        camera.set_up_for_room(space, player);
        camera
    }

    /// Where the picture is taken from.
    pub fn eye(&self) -> Vec3 {
        self.drawn_eye
    }

    /// The point that it looks at, but for a glance.
    pub fn target(&self) -> Vec3 {
        self.look.point
    }

    /// From the world to the view, glance included: x right, y down and z ahead.
    pub fn view(&self) -> Matrix {
        self.view
    }

    /// The room that the eye is in.
    pub fn room(&self) -> Option<RoomId> {
        self.room
    }

    /// The way it faces.
    pub fn heading(&self) -> Heading {
        Heading::new(atan2(
            -i32::from(self.view.0[0][2]),
            self.view.0[2][2].into(),
        ))
    }

    /// The heading that pushing the stick up will ask for on the next frame.
    pub fn stick_heading(&self) -> Heading {
        self.pinned.unwrap_or_else(|| self.heading())
    }

    #[doc(alias = "0x8002953c")]
    pub(crate) fn update(&mut self, space: Space, player: &Body, dt: Ticks) {
        let subject = Subject::new(space, player, self.height);
        match self.kind {
            RoomCamera::Follow(_) => self.follow.step(&subject, &mut self.look, self.view, dt),
            RoomCamera::Post(_) => self.look.watch(&subject, dt),
        }
        self.advance_glance(dt);
        self.update_view(space.level, subject.room);
    }

    /// Changes to a kind of camera, with a cut, unless that is the present kind.
    #[doc(alias = "0x80077c88", alias = "0x800291f8")]
    pub(crate) fn select(&mut self, frame: &mut Frame, player: &Body, kind: RoomCamera) {
        if kind != self.kind {
            self.set_up(frame.space(), player, kind);
            frame.emit(Event::Cut);
        }
    }

    /// Starts afresh, as the player's room asks.
    pub(crate) fn set_up_for_room(&mut self, space: Space, player: &Body) {
        let asked = space.objects[player.object]
            .room
            .and_then(|room| space.level.rooms[room].camera);
        self.set_up(space, player, asked.unwrap_or(RoomCamera::Follow(None)));
    }

    #[doc(alias = "0x80025e90")]
    fn set_up(&mut self, space: Space, player: &Body, kind: RoomCamera) {
        self.kind = kind;
        self.height = match kind {
            RoomCamera::Follow(Some(height)) => height,
            _ => space.level.settings.camera.height,
        };
        let subject = Subject::new(space, player, self.height);
        let behind =
            subject.anchor - subject.matrix * Vec3::new(0, self.height, subject.settings.distance);
        match kind {
            RoomCamera::Post(eye) => self.park(&subject, eye),
            RoomCamera::Follow(_) => self.park(&subject, behind),
        }
        self.room = None;
        self.reset(space, player);
        self.update_view(space.level, subject.room);
    }

    /// Puts the eye behind the player, or as near to that as there is room for.
    ///
    /// The view is left as it is until the camera's own turn in the frame.
    #[doc(alias = "0x80026ddc")]
    pub(crate) fn reset(&mut self, space: Space, player: &Body) {
        let subject = Subject::new(space, player, self.height);
        if matches!(self.kind, RoomCamera::Follow(_))
            && let Some(eye) = subject.eye_behind()
        {
            self.park(&subject, eye);
        }
    }

    fn park(&mut self, subject: &Subject, eye: Vec3) {
        self.follow = Follow::parked_at(eye);
        self.look = Look::at_rest(subject);
        self.glance = None;
    }

    /// [`Self::reset`] from outside the game, which brings the view up to date as well.
    pub(crate) fn reset_with_view(&mut self, space: Space, player: &Body, height: Option<i32>) {
        self.height = height.unwrap_or(self.height);
        self.reset(space, player);
        self.update_view(space.level, space.objects[player.object].room);
    }

    #[doc(alias = "0x8002729c")]
    pub(crate) fn glance(&mut self, glance: Glance, player: &Body) {
        if matches!(self.kind, RoomCamera::Follow(_))
            && self.glance.is_none()
            && player.state != State::Float
        {
            self.glance = Some(Glancing {
                toward: glance,
                angle: 0,
                returning: false,
            });
        }
    }

    #[doc(alias = "0x800247fc")]
    fn advance_glance(&mut self, dt: Ticks) {
        let Some(glance) = &mut self.glance else {
            return;
        };
        let rate = sin(glance.angle * 2048 / GLANCE_ANGLE) / 16 + 128;
        let step = mul_toward_zero(rate, dt.fraction());
        if !glance.returning {
            glance.angle = (glance.angle + step).min(GLANCE_ANGLE);
            glance.returning = glance.angle == GLANCE_ANGLE;
        } else if glance.angle > step {
            glance.angle -= step;
        } else {
            self.glance = None;
        }
    }

    /// An eye outside every room is drawn inside its last one. With no last one it is moved for good.
    fn update_view(&mut self, level: &Level, players_room: Option<RoomId>) {
        let eye = self.follow.eye;
        let last = self.room;
        self.room = level.room_at(eye, last).or(last).or(players_room);
        self.drawn_eye = self
            .room
            .map_or(eye, |room| level.rooms[room].bounds.clamp(eye));
        if last.is_none() {
            self.follow.eye = self.drawn_eye;
        }
        self.view = Matrix::looking_along(self.look.point - self.drawn_eye);
        if let Some(Glancing { toward, angle, .. }) = self.glance {
            let c = cos(angle);
            let s = sin(angle);
            let rows = match toward {
                Glance::Up => [[ONE, 0, 0], [0, c, s], [0, -s, c]],
                Glance::Left => [[c, 0, s], [0, ONE, 0], [-s, 0, c]],
                Glance::Right => [[c, 0, -s], [0, ONE, 0], [s, 0, c]],
            };
            self.view = Matrix::from_rows(rows.map(Vec3::from)) * self.view;
        }
    }
}
