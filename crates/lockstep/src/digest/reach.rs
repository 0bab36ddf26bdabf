//! The definitions and symbols of a profile that a scenario can come upon.

use std::collections::{BTreeSet, HashSet};

use crate::plan::Plan;
use crate::profile::{Pattern, Rules};
use crate::script::{Action, Block, Expr, Kind, Names, Part, Signature, Step, Template};

/// The names that a run can come upon. It may hold too many, and never too few.
pub(super) struct Reach<'p> {
    rules: &'p Rules,
    pub names: BTreeSet<&'p str>,
    /// The section and the key of each field and group among them.
    keys: HashSet<(&'p str, &'p str)>,
    /// The starts and ends of the templates that have been followed.
    ends: HashSet<(&'p str, &'p str)>,
    pub placeholders: BTreeSet<&'p str>,
    /// What is still to be looked through. A chain of definitions may be too long for the stack.
    pending: Vec<Code<'p>>,
    /// Whether the fields that are compared by default can be.
    needs_default: bool,
    ignores: bool,
}

enum Code<'p> {
    Expr(&'p Expr),
    Block(&'p Block),
    Names(&'p Names),
}

impl<'p> Reach<'p> {
    pub fn of(plan: &'p Plan) -> Self {
        let Plan {
            rules, scenario, ..
        } = plan;
        let sights = scenario.sees.iter().map(|(condition, _)| condition);
        let tables = plan.tables.iter().map(|(at, _)| &rules.tables[*at].script);
        let scripts = (rules.scripts().chain(&rules.frame.latch).chain(tables))
            .chain([&scenario.steps, &scenario.after]);
        let mut reach = Self {
            rules,
            names: BTreeSet::new(),
            keys: HashSet::new(),
            ends: HashSet::new(),
            placeholders: BTreeSet::new(),
            pending: (rules.settings().chain(sights).map(Code::Expr))
                .chain(scripts.map(Code::Block))
                .chain(scenario.fields.iter().map(Code::Names))
                .collect(),
            needs_default: !scenario.steps.0.iter().any(|statement| {
                matches!(&statement.action, Action::Step(Step::Compare(names)) if !names.0.is_empty())
            }),
            ignores: false,
        };
        reach.spread();
        if scenario.fields.is_none() && (reach.needs_default || reach.ignores) {
            reach.keys.insert(("groups", "default"));
            reach.pending.push(Code::Names(&plan.default_fields));
            reach.spread();
        }
        reach
    }

    /// Whether the definition under this key is among them.
    pub fn has(&self, section: &str, key: &str) -> bool {
        if let "fields" | "groups" = section {
            return self.keys.contains(&(section, key));
        }
        let name = key.split('(').next().unwrap_or(key);
        self.names.contains(name.trim().trim_matches('`'))
    }

    fn spread(&mut self) {
        while let Some(code) = self.pending.pop() {
            match code {
                Code::Expr(expr) => {
                    if let Kind::Name(name) | Kind::Entry(name, _) | Kind::Call(name, _) =
                        &expr.kind
                    {
                        self.name(name.strip_prefix("original.").unwrap_or(name));
                    }
                    self.pending.extend(expr.children().iter().map(Code::Expr));
                }
                Code::Block(block) => block.0.iter().for_each(|line| self.action(&line.action)),
                Code::Names(names) => names.0.iter().for_each(|item| self.template(item)),
            }
        }
    }

    fn action(&mut self, action: &'p Action) {
        self.pending
            .extend(action.exprs().into_iter().map(Code::Expr));
        self.pending
            .extend(action.blocks().into_iter().map(Code::Block));
        self.pending.extend(action.names().map(Code::Names));
        match action {
            Action::Step(Step::Compare(names)) => self.needs_default |= names.0.is_empty(),
            Action::Step(Step::Ignore(_)) => self.ignores = true,
            // With a second original in the port's place, this runs the procedure of that name.
            Action::Step(Step::Call(name, ..)) | Action::Clear(name) => self.name(name),
            _ => {}
        }
    }

    fn name(&mut self, name: &'p str) {
        let rules = self.rules;
        if !self.names.insert(name) {
            return;
        }
        if let Some(field) = rules.field(name) {
            let (pattern, field) = &rules.fields.items[field.index];
            self.pattern("fields", pattern, Code::Expr(&field.value));
        }
        if let Some((index, _)) = rules.group(name) {
            let (pattern, members) = &rules.groups.items[index];
            self.pattern("groups", pattern, Code::Names(members));
        }
        if let Some((signature, body)) = rules.functions.get(name) {
            self.callable(signature, Code::Expr(body));
        }
        if let Some((signature, body)) = rules.procedures.get(name) {
            self.callable(signature, Code::Block(body));
        }
        let variables = rules.variables.iter().filter(|(other, _)| other == name);
        self.pending
            .extend(variables.map(|(_, first)| Code::Expr(first)));
    }

    fn callable(&mut self, signature: &'p Signature, body: Code<'p>) {
        self.pending.extend(signature.defaults().map(Code::Expr));
        self.pending.push(body);
    }

    /// A name with numbers still to be filled in reaches whatever starts and ends as it does.
    fn template(&mut self, template: &'p Template) {
        if let [Part::Text(name)] = &template.parts[..] {
            return self.name(name);
        }
        let (start, end) = template.ends();
        if self.ends.insert((start, end)) {
            let rules = self.rules;
            for (pattern, field) in rules.fields.between(start, end) {
                self.pattern("fields", pattern, Code::Expr(&field.value));
            }
            for (pattern, members) in rules.groups.between(start, end) {
                self.pattern("groups", pattern, Code::Names(members));
            }
        }
        self.pending.extend(template.exprs().map(Code::Expr));
    }

    fn pattern(&mut self, section: &'p str, pattern: &'p Pattern, definition: Code<'p>) {
        if self.keys.insert((section, &pattern.text)) {
            self.placeholders.extend(pattern.placeholders());
            self.pending.push(definition);
        }
    }
}
