//! A port that wraps the true one, and gets one rule wrong.

use lockstep_port::{Frame, Parameter, Port, Result, Slot, Value};
use playpen_compare::Engine;
use playpen_sim::{Body, State};
use psx_math::{Heading, Vec3};

/// Longer than the yard's trigger list.
const MOST_TRIGGERS: i64 = 25;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Exactly half a turn is folded to -2048, so it goes the other way round.
    HalfTurnSign,
    /// The body turns, and then steps along its new heading.
    TurnBeforeStep,
    /// Each axis of a step is rounded down, not toward zero.
    FlooredStep,
    /// The frame that starts a run also takes a step.
    StepAtOnce,
    /// A put moves the body and does not query the floor.
    PutKeepsFloor,
    /// The whole trigger list is tested in every frame.
    EveryTrigger,
}

pub struct Faulty {
    engine: Engine,
    fault: Option<Fault>,
}

fn is_on_the_move(body: &Body) -> bool {
    matches!(body.state(), State::Walk | State::Run)
}

/// The unit vector along a heading.
fn ahead(heading: Heading) -> Vec3 {
    (heading.to_world() * Vec3::ahead(4096)).normalized()
}

impl Faulty {
    pub fn new(engine: Engine, fault: Option<Fault>) -> Self {
        Self { engine, fault }
    }

    fn body(&mut self) -> Body {
        self.engine.run().unwrap().game().player().clone()
    }

    fn read(&mut self, field: &str) -> i64 {
        self.engine.get(&[field.into()]).unwrap()[0].0.unwrap()
    }

    fn write(&mut self, field: &str, value: impl Into<Value>) {
        self.engine.set(&[(field.into(), value.into())]).unwrap();
    }

    fn shift(&mut self, by: Vec3) {
        let to = self.body().position() + by;
        self.write("x", to.x);
        self.write("z", to.z);
    }

    /// Wakes the guard if any five entries of the list would, and leaves the cursor where it belongs.
    fn step_with_every_trigger(&mut self, frame: Frame) -> Result<()> {
        let before = self.engine.run()?.clone();
        self.engine.step(frame)?;
        let (usual, cursor) = (self.engine.run()?.clone(), self.read("cursor"));
        for first in (0..MOST_TRIGGERS).step_by(5) {
            *self.engine.run()? = before.clone();
            self.write("cursor", first);
            self.engine.step(frame)?;
            if self.read("guard.awake") == 1 {
                self.write("cursor", cursor);
                return Ok(());
            }
        }
        *self.engine.run()? = usual;
        Ok(())
    }
}

impl Port for Faulty {
    fn step(&mut self, frame: Frame) -> Result<()> {
        if self.fault == Some(Fault::EveryTrigger) {
            return self.step_with_every_trigger(frame);
        }
        let before = self.body();
        self.engine.step(frame)?;
        let after = self.body();
        let length = after.speed() * i32::from(frame.dt);
        let step = ahead(before.heading()).mul_toward_zero(length);
        let took_a_plain_step =
            is_on_the_move(&before) && (after.position() - before.position()).flat() == step;
        let (was, is) = (before.heading().get(), after.heading().get());
        let wants_half_a_turn = self.read("wanted") == i64::from(was + 2048);
        match self.fault {
            Some(Fault::HalfTurnSign) if wants_half_a_turn => {
                self.write("heading", Heading::new(2 * was - is).get());
            }
            Some(Fault::TurnBeforeStep) if took_a_plain_step => {
                self.shift(ahead(after.heading()).mul_toward_zero(length) - step);
            }
            Some(Fault::FlooredStep) if took_a_plain_step => {
                self.shift(ahead(before.heading()).mul_down(length) - step);
            }
            Some(Fault::StepAtOnce) if before.state() == State::Stand && is_on_the_move(&after) => {
                let speed = self.engine.run()?.level().characters[after.character()]
                    .motion
                    .run_speed;
                self.shift(ahead(before.heading()).mul_toward_zero(speed * i32::from(frame.dt)));
            }
            _ => {}
        }
        Ok(())
    }

    fn call(&mut self, action: &str, arguments: &[Value]) -> Result<Value> {
        let floors = ["floor", "ground"].map(|field| (field.to_owned(), self.read(field).into()));
        let answer = self.engine.call(action, arguments)?;
        if self.fault == Some(Fault::PutKeepsFloor) {
            self.engine.set(&floors)?;
        }
        Ok(answer)
    }

    fn reset(&mut self, parameters: &[Parameter]) -> Result<()> {
        self.engine.reset(parameters)
    }

    fn get(&mut self, fields: &[String]) -> Result<Vec<Value>> {
        self.engine.get(fields)
    }

    fn set(&mut self, values: &[(String, Value)]) -> Result<()> {
        self.engine.set(values)
    }

    fn save(&mut self, slot: Slot) -> Result<()> {
        self.engine.save(slot)
    }

    fn restore(&mut self, slot: Slot) -> Result<()> {
        self.engine.restore(slot)
    }
}
