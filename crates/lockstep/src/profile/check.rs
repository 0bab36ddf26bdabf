//! Finding misspelt names and miscounted arguments before anything runs.

use std::cell::Cell;
use std::collections::HashSet;

use psx_files::{Error, ErrorKind, Origin, Result, suggest};

use super::Rules;
use crate::phrases::excerpt;
use crate::scenario::Scenario;
use crate::script::{Action, Block, Builtin, Expr, Kind, Names, Part, Signature, Statement};

/// The names that every script has.
const ALWAYS: [&str; 4] = ["frame", "blanks", "dt", "pictures"];

/// Checks scripts against a profile.
pub(crate) struct Checker<'r> {
    rules: &'r Rules,
    variables: HashSet<&'r str>,
    /// Parameters, hooks' counts and the names that are always there.
    globals: HashSet<String>,
    /// Whether anything checked so far reads or writes `dt`.
    pub uses_dt: Cell<bool>,
}

/// The local names at one point of a script.
#[derive(Default)]
struct Scope {
    locals: HashSet<String>,
    may_act: bool,
}

impl Scope {
    fn of<S: Into<String>>(locals: impl IntoIterator<Item = S>, may_act: bool) -> Self {
        let locals = locals.into_iter().map(Into::into).collect();
        Self { locals, may_act }
    }
}

impl Rules {
    /// The locals of `latch`.
    pub const LATCHED: [&str; 5] = ["buttons", "stick_x", "stick_y", "rstick_x", "rstick_y"];

    /// The error for a name that is no field or group.
    pub fn unknown_field(&self, name: &str) -> Error {
        let words = self.words.iter().flat_map(|(placeholder, words)| {
            words
                .keys()
                .map(move |word| (format!("{{{placeholder}}}"), word))
        });
        // Filling in every word is only worth it for the few that resemble the name's start.
        let first = name.split('.').next().unwrap_or(name);
        let near = words.filter(|(_, word)| psx_files::nearest(first, [word]).is_some());
        let written = || self.fields.names().chain(self.groups.names());
        let filled: Vec<String> = near
            .take(8)
            .flat_map(|(hole, word)| written().map(move |name| name.replace(&hole, word)))
            .collect();
        ErrorKind::Unknown.error(
            format!("the profile has no field or group `{}`", excerpt(name)),
            suggest(name, written().chain(filled.iter().map(String::as_str))),
        )
    }
}

impl<'r> Checker<'r> {
    /// Checks all of the profile's own scripts.
    pub fn new(rules: &'r Rules) -> Result<Self> {
        let hits = rules.hooks.iter().map(|hook| format!("hits.{}", hook.name));
        let parameters = rules
            .parameters
            .iter()
            .map(|entry| entry.written().to_owned());
        let checker = Self {
            rules,
            variables: rules
                .variables
                .iter()
                .map(|(name, _)| name.as_str())
                .collect(),
            globals: ALWAYS
                .map(String::from)
                .into_iter()
                .chain(hits)
                .chain(parameters)
                .collect(),
            uses_dt: Cell::new(false),
        };
        checker.definitions()?;
        checker.settings()?;
        Ok(checker)
    }

    fn definitions(&self) -> Result<()> {
        let rules = self.rules;
        let mut functions: Vec<_> = rules.functions.values().collect();
        functions.sort_by_key(|(signature, _)| &signature.name);
        for (signature, body) in functions {
            self.expr(body, &self.scope_of(signature, false)?)?;
        }
        let mut procedures: Vec<_> = rules.procedures.values().collect();
        procedures.sort_by_key(|(signature, _)| &signature.name);
        for (signature, body) in procedures {
            self.block(body, &mut self.scope_of(signature, true)?)?;
        }
        for (pattern, field) in &rules.fields.items {
            self.expr(&field.value, &Scope::of(pattern.placeholders(), false))?;
        }
        for (pattern, members) in &rules.groups.items {
            self.names(members, &Scope::of(pattern.placeholders(), false))?;
        }
        for table in &rules.tables {
            let locals = table.locals(None)?.into_iter().map(|(name, _)| name);
            self.block(&table.script, &mut Scope::of(locals, true))?;
        }
        Ok(())
    }

    fn settings(&self) -> Result<()> {
        let rules = self.rules;
        let firsts = rules.variables.iter().map(|(_, first)| first);
        for expr in firsts.chain(&rules.identity.checks).chain(rules.settings()) {
            self.condition(expr)?;
        }
        rules.scripts().try_for_each(|script| self.script(script))?;
        (rules.frame.latch.iter())
            .try_for_each(|latch| self.block(latch, &mut Scope::of(Rules::LATCHED, true)))
    }

    /// Checks a script that starts with no locals.
    fn script(&self, script: &Block) -> Result<()> {
        self.block(script, &mut Scope::of::<String>([], true))
    }

    /// Checks a scenario, whose fields and `after` may use the locals of its steps.
    pub fn scenario(&self, scenario: &Scenario) -> Result<()> {
        let mut scope = Scope::of::<String>([], true);
        self.block(&scenario.steps, &mut scope)?;
        scenario
            .fields
            .iter()
            .try_for_each(|names| self.names(names, &scope))?;
        self.block(&scenario.after, &mut scope)?;
        scenario
            .sees
            .iter()
            .try_for_each(|(condition, _)| self.condition(condition))
    }

    /// Checks an expression that only reads.
    pub fn condition(&self, expr: &Expr) -> Result<()> {
        self.expr(expr, &Scope::default())
    }

    fn scope_of(&self, signature: &Signature, may_act: bool) -> Result<Scope> {
        signature
            .defaults()
            .try_for_each(|default| self.condition(default))?;
        Ok(Scope::of(
            signature.parameters.iter().map(|(name, _)| name),
            may_act,
        ))
    }

    fn block(&self, block: &Block, scope: &mut Scope) -> Result<()> {
        block
            .0
            .iter()
            .try_for_each(|statement| self.statement(statement, scope))
    }

    fn statement(&self, statement: &Statement, scope: &mut Scope) -> Result<()> {
        let action = &statement.action;
        self.exprs(action.exprs(), scope)?;
        for block in action.blocks() {
            self.block(block, scope)?;
        }
        if let Some(names) = action.names() {
            self.names(names, scope)?;
        }
        match action {
            Action::Let(name, _) => drop(scope.locals.insert(name.clone())),
            Action::Clear(name) => self.variable(name, &statement.place)?,
            _ => {}
        }
        Ok(())
    }

    fn exprs<'e>(&self, exprs: impl IntoIterator<Item = &'e Expr>, scope: &Scope) -> Result<()> {
        exprs
            .into_iter()
            .try_for_each(|expr| self.expr(expr, scope))
    }

    fn expr(&self, expr: &Expr, scope: &Scope) -> Result<()> {
        match &expr.kind {
            Kind::Name(name) => self.name(name, &expr.place, scope)?,
            Kind::Entry(name, _) => self.variable(name, &expr.place)?,
            Kind::Builtin(builtin, _) if builtin.acts() => only_reads(expr, scope)?,
            Kind::Call(name, arguments) => {
                let signature = if let Some((signature, _)) = self.rules.functions.get(name) {
                    signature
                } else if let Some((signature, _)) = self.rules.procedures.get(name) {
                    only_reads(expr, scope)?;
                    signature
                } else {
                    let own = self
                        .rules
                        .functions
                        .keys()
                        .chain(self.rules.procedures.keys());
                    let known = own
                        .map(String::as_str)
                        .chain(Builtin::NAMED.map(|(name, ..)| name));
                    return Err(unknown("function or procedure", name, known).at(&expr.place));
                };
                signature.check_count(arguments.len(), &expr.place)?;
            }
            _ => {}
        }
        self.exprs(expr.children(), scope)
    }

    fn variable(&self, name: &str, place: &Origin) -> Result<()> {
        if self.variables.contains(name) {
            return Ok(());
        }
        let widths = ["s8", "u8", "s16", "u16", "s32", "u32"];
        Err(unknown(
            "variable",
            name,
            self.variables.iter().copied().chain(widths),
        )
        .at(place))
    }

    fn name(&self, name: &str, place: &Origin, scope: &Scope) -> Result<()> {
        let rules = self.rules;
        if name == "dt" && !scope.locals.contains(name) {
            self.uses_dt.set(true);
        }
        if scope.locals.contains(name)
            || self.variables.contains(name)
            || self.globals.contains(name)
        {
            return Ok(());
        }
        if let Some((signature, _)) = rules.functions.get(name) {
            return signature.check_count(0, place);
        }
        // A placeholder's words depend on the scenario, so they are checked when they are used.
        let field = name.strip_prefix("original.").unwrap_or(name);
        let is_field =
            !name.starts_with("port.") && rules.fields.find(field, &|_, _| Some(0)).is_some();
        if is_field {
            return Ok(());
        }
        if rules.symbols.contains(name) {
            let address = rules.symbols.address(name);
            return address
                .map(drop)
                .map_err(|ambiguous| Error::from(ambiguous).at(place));
        }
        let known = (scope
            .locals
            .iter()
            .chain(&self.globals)
            .chain(rules.functions.keys()))
        .map(String::as_str)
        .chain(self.variables.iter().copied())
        .chain(rules.fields.names())
        .chain(rules.symbols.iter().map(|(name, _)| name));
        Err(unknown("name", name, known).at(place))
    }

    fn names(&self, names: &Names, scope: &Scope) -> Result<()> {
        for template in &names.0 {
            self.exprs(template.exprs(), scope)?;
            let Rules { fields, groups, .. } = self.rules;
            let any = &|_: &str, _: &str| Some(0);
            if let [Part::Text(name)] = &template.parts[..] {
                if fields.find(name, any).is_none() && groups.find(name, any).is_none() {
                    return Err(self.rules.unknown_field(name).at(&template.place));
                }
                continue;
            }
            // An empty pool names no field, so a slip in its name would never come to light.
            let (start, end) = template.ends();
            if fields.between(start, end).next().is_none()
                && groups.between(start, end).next().is_none()
            {
                return Err(self
                    .rules
                    .unknown_field(template.place.text())
                    .at(&template.place));
            }
        }
        Ok(())
    }
}

fn only_reads(expr: &Expr, scope: &Scope) -> Result<()> {
    if scope.may_act {
        return Ok(());
    }
    Err(expr.place.error(
        "this acts on the console, in a place where it may only be read",
        "do it in a hook or in `[frame] after`, keep the result in a variable, and read that",
    ))
}

fn unknown<'k>(what: &str, name: &str, known: impl Iterator<Item = &'k str>) -> Error {
    if name.starts_with("port.") {
        return Error::new(
            format!("`{}` cannot be used in an expression", excerpt(name)),
            "the port's answers can only be checked, as in `expect port.x == 12`",
        );
    }
    ErrorKind::Unknown.error(
        format!("there is no {what} `{}`", excerpt(name)),
        suggest(name, known),
    )
}
