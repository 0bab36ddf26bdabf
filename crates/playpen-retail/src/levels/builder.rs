//! Finding a decoded level's objects, changing them, and adding rules about them.

use std::collections::BTreeMap;
use std::fmt::Display;

use playpen_content::{Error, ErrorKind, Result};
use playpen_sim::Level;
use playpen_sim::level::{
    Behaviour, CharacterId, Condition, Count, CounterId, Effect, Flight, Group, MessageId, Mind,
    ObjectId, Placement, RoomId, Rule, SpotGroupId, Stage, StageId, Tally, Target, Template,
    TemplateId, Thing, Trigger,
};

use crate::disc::bytes::{REMEDY, bad_image};

/// A level that is being given its rules.
pub struct Builder<'s> {
    pub level: Level,
    /// The group of spots that the disc gives to each type of collectible.
    spots: &'s BTreeMap<usize, usize>,
    /// The stage that new rules belong to; with none they hold in all.
    stage: Option<StageId>,
    /// How many templates the disc gave.
    decoded_templates: usize,
}

/// The rule that was added last.
pub struct NewRule<'r>(&'r mut Rule);

impl NewRule<'_> {
    /// Adds a condition.
    pub fn given(self, condition: Condition) -> Self {
        self.0.conditions.push(condition);
        self
    }

    pub fn once(self) -> Self {
        self.0.once = true;
        self
    }

    pub fn then(self, effects: impl IntoIterator<Item = Effect>) {
        self.0.effects.extend(effects);
    }
}

pub fn not(condition: Condition) -> Condition {
    Condition::Not(Box::new(condition))
}

pub fn at_least(number: i32, counter: CounterId) -> Condition {
    Condition::AtLeast(Count::Counter(counter), number)
}

/// Every one of them has been collected or defeated.
pub fn all_done(group: &Group) -> Condition {
    Condition::AtLeast(Count::Done(group.clone()), group.len() as i32)
}

pub fn these(group: &Group) -> Target {
    Target::Group(group.clone())
}

/// The objects of several groups, in the order placed.
pub fn union<'g>(groups: impl IntoIterator<Item = &'g Group>) -> Group {
    let mut all: Group = groups.into_iter().flatten().copied().collect();
    all.sort_unstable();
    all.dedup();
    all
}

pub fn absent(what: impl Display) -> Error {
    ErrorKind::Missing.error(format!("the disc has no {what}"), REMEDY)
}

impl<'s> Builder<'s> {
    /// Lays `rules` on a level as the disc has it.
    pub fn build(
        level: &Level,
        spots: &'s BTreeMap<usize, usize>,
        rules: fn(&mut Builder<'_>) -> Result<()>,
    ) -> Result<Level> {
        let mut builder = Self {
            level: level.clone(),
            spots,
            stage: None,
            decoded_templates: level.templates.len(),
        };
        rules(&mut builder)?;
        builder
            .level
            .check()
            .map_err(|fault| bad_image(fault.to_string()))?;
        Ok(builder.level)
    }

    fn objects(&self, is_meant: impl Fn(&Placement, &Template) -> bool) -> Group {
        let level = &self.level;
        let ids = (0..level.placements.len()).map(ObjectId::new);
        ids.filter(|id| {
            let placement = &level.placements[*id];
            is_meant(placement, &level.templates[placement.template])
        })
        .collect()
    }

    /// The objects of these types. There may be none: a level must not lose all of its rules because
    /// the disc lacks a battery.
    pub fn any_of(&self, kinds: &[usize]) -> Group {
        self.objects(|_, template| {
            kinds
                .iter()
                .any(|kind| template.name == format!("type-{kind}"))
        })
    }

    /// The objects of a type that the level cannot do without.
    pub fn of_type(&self, kind: usize) -> Result<Group> {
        let group = self.any_of(&[kind]);
        if group.is_empty() {
            return Err(absent(format_args!("object of type {kind}")));
        }
        Ok(group)
    }

    /// The object with this id.
    pub fn with_id(&self, id: u16) -> Result<Group> {
        let group = self.objects(|placement, _| placement.name == format!("id{id}"));
        if group.is_empty() {
            return Err(absent(format_args!("object with id {id}")));
        }
        Ok(group)
    }

    /// The objects with a character's skeleton.
    pub fn looking_like(&self, number: u8) -> Group {
        let has_skeleton = |mind: &Mind| self.level.characters[mind.character].number == number;
        self.objects(|_, template| template.mind().is_some_and(has_skeleton))
    }

    pub fn characters_in(&self, room: RoomId) -> Group {
        self.objects(|placement, template| {
            template.mind().is_some() && self.level.room_at(placement.position, None) == Some(room)
        })
    }

    pub fn character(&self, number: u8) -> Result<CharacterId> {
        let found = self.level.character_numbered(number);
        found.ok_or_else(|| absent(format_args!("character {number}")))
    }

    pub fn room(&self, number: u16) -> Result<RoomId> {
        if usize::from(number) >= self.level.rooms.len() {
            return Err(absent(format_args!("room {number}")));
        }
        Ok(RoomId(number))
    }

    /// The group of spots that the disc gives to a type of collectible.
    pub fn spots_for(&self, kind: usize) -> Result<SpotGroupId> {
        let group = self.spots.get(&kind).copied().map(SpotGroupId::new);
        group.ok_or_else(|| absent(format_args!("group of spots for type {kind}")))
    }

    /// The first group with this many spots.
    pub fn spots_of_size(&self, size: usize) -> Result<SpotGroupId> {
        let group = self
            .level
            .spot_groups
            .iter()
            .position(|group| group.len() == size);
        group
            .map(SpotGroupId::new)
            .ok_or_else(|| absent(format_args!("group of {size} spots")))
    }

    /// Changes some objects' templates, leaving alone any other objects that share them.
    pub fn change(&mut self, group: &Group, change: impl Fn(&mut Template)) {
        let Level {
            placements,
            templates,
            ..
        } = &mut self.level;
        for id in group {
            let placement = &mut placements[*id];
            let mut template = templates[placement.template].clone();
            change(&mut template);
            if template == templates[placement.template] {
                continue;
            }
            let made = (self.decoded_templates..templates.len())
                .find(|index| templates[*index] == template);
            placement.template = TemplateId::new(made.unwrap_or(templates.len()));
            if made.is_none() {
                templates.push(template);
            }
        }
    }

    /// The same for characters, with their minds.
    pub fn change_characters(
        &mut self,
        group: &Group,
        change: impl Fn(&mut Template, &mut Mind),
    ) -> Result<()> {
        let others = self.objects(|_, template| template.mind().is_none());
        if let Some(id) = group.iter().find(|id| others.contains(id)) {
            let name = &self.level.templates[self.level.placements[*id].template].name;
            return Err(absent(format_args!("skeleton for {name}")));
        }
        self.change(group, |template| {
            if let Some(mut mind) = template.mind().cloned() {
                change(template, &mut mind);
                template.behaviour = Behaviour::Character(mind);
            }
        });
        Ok(())
    }

    pub fn make_usable(&mut self, group: &Group) {
        self.change(group, |template| template.usable = true);
    }

    /// Makes them things that stay in the hand when used.
    pub fn make_held(&mut self, group: &Group) {
        const THING: Thing = Thing {
            flight: Flight::Held,
            bounce: 2000,
            fetched: false,
        };
        self.change(group, |template| {
            template.thing.get_or_insert(THING).flight = Flight::Held
        });
    }

    pub fn start_hidden(&mut self, group: &Group) {
        for id in group {
            self.level.placements[*id].hidden = true;
        }
    }

    pub fn counters<const N: usize>(&mut self, names: [&str; N]) -> [CounterId; N] {
        let counters = &mut self.level.rules.counters;
        names.map(|name| {
            counters.push(name.into());
            CounterId::new(counters.len() - 1)
        })
    }

    pub fn stages<const N: usize>(&mut self, names: [&str; N]) -> [StageId; N] {
        let stages = &mut self.level.rules.stages;
        names.map(|name| {
            stages.push(Stage {
                name: name.into(),
                ..Stage::default()
            });
            StageId::new(stages.len() - 1)
        })
    }

    pub fn message(&mut self, text: &str) -> MessageId {
        self.level.scenery.messages.push(text.into());
        MessageId::new(self.level.scenery.messages.len() - 1)
    }

    /// Gives a level with no stages its goal.
    pub fn goal(&mut self, goal: &str) {
        let [main] = self.stages(["main"]);
        self.level.rules.stages[main].goal = Some(self.message(goal));
    }

    /// Gives a stage its goal. The rules that follow belong to it.
    pub fn stage(&mut self, stage: StageId, goal: &str) {
        self.level.rules.stages[stage].goal = Some(self.message(goal));
        self.stage = Some(stage);
    }

    /// Shows a count beside the last goal.
    pub fn tally(&mut self, count: Count, target: usize) {
        let stage = self.stage.unwrap_or(StageId(0));
        self.level.rules.stages[stage].tally = Some(Tally {
            count,
            target: target as i32,
        });
    }

    /// Starts a rule that fires when something happens.
    pub fn on(&mut self, trigger: Trigger) -> NewRule<'_> {
        self.rule(Some(trigger))
    }

    /// Starts a rule that fires when the player enters a room.
    pub fn on_entering(&mut self, room: u16) -> Result<NewRule<'_>> {
        Ok(self.on(Trigger::Enter(self.room(room)?)))
    }

    /// Starts a rule that fires when its conditions come to hold.
    pub fn when(&mut self, condition: Condition) -> NewRule<'_> {
        self.rule(None).given(condition)
    }

    fn rule(&mut self, trigger: Option<Trigger>) -> NewRule<'_> {
        let rule = Rule {
            stages: self.stage.into_iter().collect(),
            trigger,
            ..Rule::default()
        };
        NewRule(self.level.rules.rules.push_mut(rule))
    }
}
