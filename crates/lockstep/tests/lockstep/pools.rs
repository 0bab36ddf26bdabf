//! Ranges whose ends move in play.

use lockstep::{Outcome, Recording, Result};
use lockstep_port::{Error, Frame, Parameter, Port, Value};

use crate::ball::*;

/// The pool has a member for each step that the ball is to the right of its start.
const POOL: &str = "
define.count = '(x - 100) / 3'
fields.'slot{i}' = 'if(i < count, 7 + i, none)'
groups.default = 'x, slot{0..count - 1}'
";
const THERE_AND_BACK: &str = "pad = '1 none | 3 right | 3 left'";

/// A port whose pool has `size(members now, most members ever)` members.
struct Pooled {
    ball: Ball,
    size: fn(i64, i64) -> i64,
    most: i64,
    refuses_empty_slots: bool,
}

impl Pooled {
    fn new(size: fn(i64, i64) -> i64) -> Self {
        Self {
            ball: Ball::default(),
            size,
            most: 0,
            refuses_empty_slots: false,
        }
    }
}

impl Port for Pooled {
    fn reset(&mut self, parameters: &[Parameter]) -> lockstep_port::Result<()> {
        self.ball.reset(parameters)
    }

    fn step(&mut self, frame: Frame) -> lockstep_port::Result<()> {
        self.ball.step(frame)
    }

    fn set(&mut self, values: &[(String, Value)]) -> lockstep_port::Result<()> {
        self.ball.set(values)
    }

    fn get(&mut self, fields: &[String]) -> lockstep_port::Result<Vec<Value>> {
        let x = self.ball.get(&["x".into()])?[0];
        let count = (x.0.unwrap() - 100) / 3;
        self.most = self.most.max(count);
        let read = |name: &String| match name.strip_prefix("slot").map(str::parse::<i64>) {
            Some(Ok(slot)) if slot < (self.size)(count, self.most) => Ok((7 + slot).into()),
            Some(_) if self.refuses_empty_slots => Err(Error::no_field(name)),
            Some(_) => Ok(Value::NONE),
            None => Ok(x),
        };
        fields.iter().map(read).collect()
    }
}

/// Compares with the original and with its recording, which must come to the same.
fn compare_pool(scenario: &str, port: impl Fn() -> Pooled) -> Result<Outcome> {
    let plan = plan(POOL, scenario);
    let live = plan.compare(&original(), &mut port())?;
    let text = original().record(&plan)?.to_csv()?;
    let stored = plan.compare(&Recording::from_csv("run.csv", &text, &plan)?, &mut port())?;
    assert_eq!(live.to_string(), stored.to_string());
    Ok(live)
}

#[test]
fn a_pool_is_compared_as_it_grows_and_shrinks() {
    for refuses_empty_slots in [false, true] {
        let outcome = |size| {
            let port = || Pooled {
                refuses_empty_slots,
                ..Pooled::new(size)
            };
            compare_pool(THERE_AND_BACK, port).unwrap()
        };
        assert_eq!(
            outcome(|now, _| now).headline(),
            "7 frames, 4 fields, exact; 3 never changed (slot0, slot1, slot2)"
        );
        assert_eq!(
            found(&outcome(|now, _| now + 1)),
            Some((1, vec!["slot0"])),
            "one too many"
        );
        assert_eq!(
            found(&outcome(|_, most| most)),
            Some((5, vec!["slot2"])),
            "none is removed"
        );
    }
    let capped = compare_pool(THERE_AND_BACK, || Pooled::new(|now, _| now.min(2)));
    assert_eq!(found(&capped.unwrap()), Some((4, vec!["slot2"])));
}

#[test]
fn an_ignored_member_stays_ignored_as_the_pool_changes() {
    let scenario = format!("{THERE_AND_BACK}\ncompare.steps = ['compare', 'ignore slot2']");
    let capped = compare_pool(&scenario, || Pooled::new(|now, _| now.min(2)));
    assert_eq!(found(&capped.unwrap()), None);
}

#[test]
fn only_a_field_that_is_asked_for_by_name_must_ever_have_a_value() {
    let outcome = |fields| {
        let scenario = format!("{THERE_AND_BACK}\ncompare.fields = '{fields}'");
        compare_pool(&scenario, || Pooled::new(|now, _| now))
    };
    assert_eq!(found(&outcome("slot{0..9}").unwrap()), None);
    assert_says(outcome("x, slot9").unwrap_err(), &["`slot9` was `none`"]);
    assert_says(
        outcome("slot{5..9}").unwrap_err(),
        &["every slot that was compared was empty"],
    );
}

#[test]
fn a_single_number_in_a_step_is_worked_out_once() {
    let steps = "['play 2 right', 'play 1 none', 'compare slot{count - 1}']";
    let scenario = format!("pad = '3 right'\ncompare.steps = {steps}");
    let outcome = compare_pool(&scenario, || Pooled::new(|now, _| now)).unwrap();
    assert!(outcome.columns.len() == 1 && outcome.column("slot1").is_some());
}

#[test]
fn a_trace_has_a_column_for_every_member_that_a_pool_ever_has() {
    assert_eq!(
        trace(&plan(POOL, "pad = '2 right | 1 left'"), ""),
        ["x,slot0,slot1", "103,7,none", "106,7,8", "103,7,none"]
    );
}
