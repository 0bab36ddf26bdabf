//! Each level's rules, played on a stand-in level that has been through the retail formats.

mod activities;
mod episodes;
mod gadgets;
mod hub;

use playpen_content::{Detail, Library};
use playpen_sim::level::*;
use playpen_sim::{Exit, Game, Level, Outcome, Progress, Ticks};
use playpen_stand_in::{StandIn, middle};
use psx_math::{Heading, Vec3};
use psx_pad::Script;

const PROP: Behaviour = Behaviour::Prop;
const TOKEN: Behaviour = Behaviour::Collectible(Prize::Token);

#[derive(Clone)]
struct Play {
    level: std::rc::Rc<Level>,
    game: Game,
}

impl Play {
    fn new(stand_in: &StandIn) -> Self {
        let retail = crate::tests::open(&stand_in.press());
        let (_, ruled) = retail
            .decode(retail.levels().last().unwrap(), Detail::Rules.into())
            .unwrap();
        let level = std::rc::Rc::new(ruled.unwrap().unwrap());
        Self {
            game: Game::new(&level, Progress::seeded(0)),
            level,
        }
        .again(Progress::seeded(0))
    }

    fn again(&self, progress: Progress) -> Self {
        let mut play = Self {
            game: Game::new(&self.level, progress),
            ..self.clone()
        };
        play.pad("2 none");
        play
    }

    fn pad(&mut self, script: &str) {
        for frame in script.parse::<Script>().unwrap().frames() {
            self.game.step(&self.level, frame.pad, Ticks::FRAME);
        }
    }

    fn wait(&mut self, seconds: i32) {
        self.pad(&format!("{} none", 30 * seconds));
    }

    fn put(&mut self, position: Vec3) {
        self.game.put(
            &self.level,
            Place {
                position,
                heading: Heading::default(),
            },
        );
        self.game.pin_camera(Some(Heading::default()));
        self.pad("3 none");
    }

    fn enter(&mut self, room: i32) {
        self.put(middle(room) - Vec3::ahead(3000));
    }

    /// Those of a type that are in the world.
    fn present(&self, kind: usize) -> Vec<Vec3> {
        let of_kind =
            |it: &Placement| self.level.templates[it.template].name == format!("type-{kind}");
        let all = self.level.placements.iter().zip(self.game.objects());
        all.filter(|(placed, now)| of_kind(placed) && now.is_visible())
            .map(|(_, it)| it.position())
            .collect()
    }

    fn work(&mut self, target: Vec3) {
        // From whichever side has more room.
        let heading = Heading::new(if target.z < middle(0).z { 2048 } else { 0 });
        let position = target.with_y(-245) - heading.to_world() * Vec3::ahead(750);
        self.game.put(&self.level, Place { position, heading });
        self.pad("3 none");
        self.pad("1 triangle\n40 none");
    }

    fn collect(&mut self, kind: usize) {
        for position in self.present(kind) {
            self.put(position - Vec3::ahead(1200));
            self.pad("12 up\n2 none");
        }
    }

    fn counter(&self, name: &str) -> i32 {
        let index = self.level.rules.counters.iter().position(|it| it == name);
        let count = Count::Counter(CounterId::new(index.unwrap()));
        self.game.count(&self.level, &count)
    }

    /// The last placed of a type.
    fn id(&self, kind: usize) -> ObjectId {
        let name = format!("type-{kind}");
        let mut all = self.level.placements.iter();
        ObjectId::new(
            all.rposition(|it| self.level.templates[it.template].name == name)
                .unwrap(),
        )
    }

    fn is_carrying(&self, kind: usize) -> bool {
        let carried = self.game.player().carried();
        carried
            .is_some_and(|it| self.game.object(it).kind(&self.level).name == format!("type-{kind}"))
    }

    fn room(&self) -> u16 {
        self.level
            .room_at(self.game.player().position(), None)
            .unwrap()
            .0
    }

    /// Stands by a guard in this room until a try is lost and play goes on, or the level ends.
    fn be_caught_in(&mut self, room: i32) {
        self.put(middle(room) - Vec3::ahead(400));
        let caught = (0..3000).any(|_| {
            self.pad("1 none");
            self.game.is_crying()
        });
        assert!(caught);
        self.wait(8);
    }

    fn outcome(&self) -> Option<Outcome> {
        self.game.exit().map(|it| it.outcome)
    }

    fn playing(&self) -> u8 {
        self.level.characters[self.game.player().character()].number
    }

    fn stage(&self) -> &str {
        &self.level.rules.stages[self.game.stage()].name
    }
}

fn balloons() -> StandIn {
    let mut level = StandIn::new(15, 1);
    for set in 0..6 {
        level.add(1102, PROP, 1 + set);
        level.scattered(845 + set as usize, 10 + 2 * set..12 + 2 * set, false);
    }
    level
}
