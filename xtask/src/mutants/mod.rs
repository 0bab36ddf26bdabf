//! `cargo xtask mutants`: measures the comparison's power, by planting small faults in the engine.
//!
//! A copy of `playpen-sim` is rewritten so that every fault sits behind a switch, and is compiled once
//! into playpen-compare's `mutants` example. That tries the faults that the seed chose, one at a time.

mod rewrite;

#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_dir as symlink;
use std::path::{Path, PathBuf};
use std::process;

use miette::{IntoDiagnostic, Result, WrapErr, bail};
use quote::ToTokens;
use syn::parse_quote;

use self::rewrite::{Site, rewrite};
use crate::cargo::{self, root};
use crate::files;

/// The simulation within the workspace, and its copy. Another path keeps their builds apart.
const SIM: &str = "crates/playpen-sim";
const COPY: &str = "crates/playpen-sim-with-switches";

/// The share of the faults that change any state which must be caught, in per cent.
const WANTED: usize = 95;

/// Plants small faults in the engine, one at a time, and counts those that a comparison catches.
#[derive(Debug, clap::Args)]
pub struct Command {
    /// Chooses the faults
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many to plant
    #[arg(long, default_value_t = 500)]
    count: usize,
    /// Runs to play after the built-in suite; if absent, the walker wins each level and the campaign
    #[arg(long, value_name = "DIR")]
    runs: Option<PathBuf>,
    /// Lists every fault, and not only those that were missed
    #[arg(long)]
    list: bool,
}

impl Command {
    pub fn run(self) -> Result<bool> {
        let scratch = files::scratch()?;
        let runs = match &self.runs {
            Some(folder) => std::path::absolute(folder).into_diagnostic()?,
            None => walk(scratch.path())?,
        };
        let workspace = root().join("target/mutants");
        link_workspace(&workspace)?;
        let sites = copy_with_switches(&root().join(SIM), &workspace.join(COPY))?;
        let mut chosen =
            fastrand::Rng::with_seed(self.seed).choose_multiple(0..sites.len(), self.count);
        chosen.sort();
        let fates = try_mutants(&workspace, &runs, &chosen)?;
        if fates.len() != chosen.len() {
            bail!(
                "{} faults were planted, and {} tried",
                chosen.len(),
                fates.len()
            );
        }
        for (number, fate) in chosen.iter().zip(&fates) {
            if self.list || fate.starts_with("missed") {
                let Site { file, line, fault } = &sites[*number];
                println!("{}:{line}: {fault}\n    {fate}", file.display());
            }
        }
        let count = |word: &str| fates.iter().filter(|fate| fate.starts_with(word)).count();
        println!(
            "{} faults of {}, by seed {}",
            chosen.len(),
            sites.len(),
            self.seed
        );
        for (word, meaning) in [
            ("unreached", "are in code that no run reaches"),
            ("harmless", "change no state on any frame"),
            ("diverged", "diverge from the console edition"),
            ("crashed", "crash or hang the port"),
            ("missed", "change some state, and are missed"),
        ] {
            println!("{:6} {meaning}", count(word));
        }
        let caught = count("diverged") + count("crashed");
        let changing = caught + count("missed");
        println!("{caught} of the {changing} that change any state are caught");
        Ok(changing > 0 && 100 * caught >= WANTED * changing)
    }
}

/// Has the walker write its runs into `folder`.
fn walk(folder: &Path) -> Result<PathBuf> {
    let playpen = cargo::build_playpen()?;
    for options in [&[][..], &["--campaign"]] {
        let mut walk = process::Command::new(&playpen);
        walk.arg("walk").args(options).arg("--out").arg(folder);
        let status = walk.stdout(process::Stdio::null()).status();
        if !status.into_diagnostic()?.success() {
            bail!("the walker did not win");
        }
    }
    Ok(folder.to_owned())
}

/// Makes a workspace of links to our crates, so that those which do not use the simulation stay built.
fn link_workspace(workspace: &Path) -> Result<()> {
    for name in ["Cargo.toml", "Cargo.lock"] {
        let text = files::read_text(&root().join(name))?;
        update(&workspace.join(name), &text.replace(SIM, COPY))?;
    }
    std::fs::create_dir_all(workspace.join("crates")).into_diagnostic()?;
    let mut members = vec![PathBuf::from("xtask")];
    for entry in root().join("crates").read_dir().into_diagnostic()? {
        members.push(Path::new("crates").join(entry.into_diagnostic()?.file_name()));
    }
    for member in members {
        if member != Path::new(SIM) && !workspace.join(&member).exists() {
            symlink(root().join(&member), workspace.join(&member)).into_diagnostic()?;
        }
    }
    Ok(())
}

/// Copies a crate, less its tests, with a switch at every site.
fn copy_with_switches(from: &Path, to: &Path) -> Result<Vec<Site>> {
    let mut sites = Vec::new();
    for path in files::sources_in(&from.join("src"))? {
        let within = path.strip_prefix(from).into_diagnostic()?;
        let mut tree = rewrite(within, &files::read_text(&path)?, &mut sites)
            .into_diagnostic()
            .wrap_err_with(|| format!("cannot parse {}", path.display()))?;
        if within == Path::new("src/lib.rs") {
            tree.attrs
                .retain(|attribute| !attribute.path().is_ident("forbid"));
            tree.attrs.push(parse_quote!(#![allow(warnings)]));
            tree.items.push(parse_quote!(
                mod switch;
            ));
        }
        update(&to.join(within), &tree.to_token_stream().to_string())?;
    }
    update(&to.join("src/switch.rs"), include_str!("switch.rs"))?;
    for name in ["Cargo.toml", "build.rs"] {
        update(&to.join(name), &files::read_text(&from.join(name))?)?;
    }
    for copied in files::sources_in(&to.join("src"))? {
        let original = from.join(copied.strip_prefix(to).into_diagnostic()?);
        if !original.exists() && !copied.ends_with("switch.rs") {
            std::fs::remove_file(copied).into_diagnostic()?;
        }
    }
    Ok(sites)
}

/// Writes a file unless it is so already, so that another seed needs no new build.
fn update(path: &Path, text: &str) -> Result<()> {
    if std::fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    files::save(path, text.as_bytes())
}

/// What became of each mutant, as a line that starts with one word.
fn try_mutants(workspace: &Path, runs: &Path, sites: &[usize]) -> Result<Vec<String>> {
    let mut arguments = vec![
        "run",
        "--package",
        "playpen-compare",
        "--example",
        "mutants",
    ];
    if !cfg!(debug_assertions) {
        arguments.push("--release");
    }
    let manifest = workspace.join("Cargo.toml").to_string_lossy().into_owned();
    arguments.extend(["--manifest-path", &manifest, "--target-dir", "target"]);
    for setting in [
        // As in a release, so that a sum which overflows is not caught merely for that.
        "profile.dev.package.playpen-sim.overflow-checks = false",
        "profile.dev.package.playpen-sim.debug-assertions = false",
    ] {
        arguments.extend(["--config", setting]);
    }
    let runs = runs.to_string_lossy();
    let list = workspace.join("chosen.txt");
    let sites: Vec<String> = sites.iter().map(usize::to_string).collect();
    files::save(&list, sites.join("\n").as_bytes())?;
    let list = list.to_string_lossy();
    arguments.extend(["--", &runs, &list]);
    Ok(cargo::output(&arguments)?
        .lines()
        .map(str::to_owned)
        .collect())
}
