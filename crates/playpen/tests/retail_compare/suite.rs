//! Every scenario of the retail suite, played to its end on a stand-in that stands still.

use std::sync::Arc;

use lockstep::{Original, Plan, Profile, Scenario};
use lockstep_port::{Frame, Parameter, Port, Result, Value};
use playpen_compare::{Edition, Engine, add_names};
use playpen_content::{Library, Setting};
use playpen_retail::Retail;
use playpen_sim::level::{Behaviour, Flight, ObjectId, Slide};
use playpen_stand_in::StandIn;
use psx_oracle::Image;

use crate::memory::address;
use crate::replay::{PROGRAM, Replay};

/// The port, of which nothing may be asked that it refuses. A divergence would otherwise hide that.
struct Strict<'a>(Engine, &'a str);

impl Strict<'_> {
    fn ask<T>(&mut self, request: impl FnOnce(&mut Engine) -> Result<T>) -> Result<T> {
        request(&mut self.0).inspect_err(|error| panic!("{}: {error}", self.1))
    }
}

impl Port for Strict<'_> {
    fn reset(&mut self, parameters: &[Parameter]) -> Result<()> {
        self.ask(|port| port.reset(parameters))
    }

    fn step(&mut self, frame: Frame) -> Result<()> {
        self.ask(|port| port.step(frame))
    }

    fn get(&mut self, fields: &[String]) -> Result<Vec<Value>> {
        self.ask(|port| port.get(fields))
    }

    fn set(&mut self, values: &[(String, Value)]) -> Result<()> {
        self.ask(|port| port.set(values))
    }

    fn call(&mut self, action: &str, arguments: &[Value]) -> Result<Value> {
        self.ask(|port| port.call(action, arguments))
    }
}

/// A level with all that any scenario looks for or waits for.
fn furnished(number: u8) -> Replay {
    let player = match number {
        4 | 11 => 6,
        5 => 3,
        6 | 10 => 2,
        7 => 9,
        12 => 44,
        17 => 5,
        _ => 1,
    };
    let mut level = StandIn::new(number, player);
    for id in [46, 600, 608, 609, 1492, 13000, 13002] {
        level.someone(15, 16, 9).name = format!("id{id}");
    }
    for _ in 0..6 {
        level.thing(564, Flight::Splats, 3);
    }
    level.thing(896, Flight::Bounces, 2);
    level.add(843, Behaviour::SlidingDoor(Slide::default()), 4);
    let mut replay = Replay::new(&level);
    for (pie, pointer) in (7..13).zip((0x800e_2770..).step_by(4)) {
        replay.poke(pointer, 4, address(ObjectId(pie)).into());
    }
    // The chaser is attacking, and a game with pies is on.
    replay
        .poke(address(ObjectId(0)) + 0x699, 1, 5)
        .poke(0x800c_56a8, 4, 8);
    replay
}

#[test]
fn every_scenario_runs_on_the_profile_and_asks_the_port_only_for_what_it_has() {
    let suite = Edition::Retail.suite().unwrap();
    let mut played = 0;
    for number in 1..=21 {
        let names = [number.to_string(), format!("level-{number}")];
        let is_here = |scenario: &&Scenario| {
            let ours = playpen_content::Scenario::parse(scenario.name(), scenario.text()).unwrap();
            matches!(ours.setting, Setting::Level(level) if names.contains(&level) || (number == 1 && level == "hub"))
        };
        let here: Vec<_> = suite.iter().filter(is_here).collect();
        if here.is_empty() {
            continue;
        }
        let replay = furnished(number);
        let library: Arc<dyn Library> = Arc::new(Retail::new(replay.disc(PROGRAM)).unwrap());
        let original = Original::new("stand-in", Image::from_disc(replay.disc(PROGRAM)).unwrap());
        let profile = Profile::parse("the profile", &Edition::Retail.profile(&*library)).unwrap();
        for scenario in here {
            let name = scenario.name();
            let mut scenario = scenario.clone();
            add_names(&mut scenario, &replay.level);
            let plan = Plan::new(&profile, &scenario).expect(name);
            let recording = original.record(&plan).expect(name);
            let mut port = Strict(Engine::new(Arc::clone(&library)), name);
            // The port moves and the stand-in does not, so most diverge. A report plays on after that.
            let compared = plan.compare_and_plot(&recording, &mut port);
            // What a scenario `sees` does not happen where nothing moves. No other error is allowed.
            for error in recording.to_csv().err().into_iter().chain(compared.err()) {
                assert!(
                    error.to_string().contains("and should on"),
                    "{name}: {error:?}"
                );
            }
            played += 1;
        }
    }
    assert_eq!(played, suite.len());
}
