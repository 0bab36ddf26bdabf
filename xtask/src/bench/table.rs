//! The results, as a Markdown table that is printed a row at a time.

/// What a figure should be.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    AtLeast(f64),
    AtMost(f64),
    None,
}

/// Three significant figures or a whole number, with commas.
pub fn figure(value: f64) -> String {
    if value < 100.0 {
        let decimals = (2.0 - value.max(1e-4).log10().floor()) as usize;
        return format!("{value:.decimals$}");
    }
    let mut digits = format!("{value:.0}");
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    digits
}

pub struct Table {
    all_met: bool,
}

impl Table {
    pub fn start() -> Self {
        println!("| What | Measured | Target | Met | Detail |\n|---|---|---|---|---|");
        Self { all_met: true }
    }

    pub fn row(&mut self, what: &str, value: f64, unit: &str, target: Target, detail: &str) {
        let limit = |limit: f64| {
            if limit < 100.0 {
                limit.to_string()
            } else {
                figure(limit)
            }
        };
        let (target, met) = match target {
            Target::AtLeast(least) => (format!("≥ {}", limit(least)), Some(value >= least)),
            Target::AtMost(most) => (format!("≤ {}", limit(most)), Some(value <= most)),
            Target::None => (String::new(), None),
        };
        self.all_met &= met != Some(false);
        let met = met.map_or("", |met| if met { "yes" } else { "**no**" });
        println!(
            "| {what} | {} {unit} | {target} | {met} | {detail} |",
            figure(value)
        );
    }

    /// A row that could not be measured, and what to do about it.
    pub fn absent(&self, what: &str, remedy: &str) {
        println!("| {what} | not measured | | | {remedy} |");
    }

    pub fn all_met(&self) -> bool {
        self.all_met
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_short_and_grouped() {
        let shown = [0.04567, 1.5, 45.67, 456.7, 4567.0, 1_234_567.0].map(figure);
        assert_eq!(
            shown,
            ["0.0457", "1.50", "45.7", "457", "4,567", "1,234,567"]
        );
    }

    #[test]
    fn one_miss_is_remembered() {
        let mut table = Table::start();
        table.row("a", 2.0, "s", Target::AtMost(2.0), "");
        assert!(table.all_met());
        table.row("b", 2.0, "s", Target::AtLeast(3.0), "");
        table.row("c", 2.0, "s", Target::None, "");
        assert!(!table.all_met());
    }
}
