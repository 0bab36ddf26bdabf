//! The notices that other people's crates ask to be shipped with the program.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use miette::{IntoDiagnostic, Result};
use serde::Deserialize;

use crate::{cargo, files};

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    /// None for the workspace's own.
    source: Option<String>,
    manifest_path: String,
}

/// Each crate that is linked into the program on `host`, with its licence, then each distinct text once.
pub fn of_dependencies(host: &str) -> Result<String> {
    let tree = "tree --locked -p playpen --edges normal,no-proc-macro --prefix none";
    let tree = cargo::output(&tree.split(' ').collect::<Vec<_>>())?;
    let linked: BTreeSet<&str> = (tree.lines().map(|line| line.trim_end_matches(" (*)"))).collect();
    let metadata = ["metadata", "--format-version=1", "--filter-platform", host];
    let metadata: Metadata = serde_json::from_str(&cargo::output(&metadata)?).into_diagnostic()?;

    let mut notices = String::from("Playpen's program holds code of these crates.\n\n");
    let mut texts: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in metadata.packages {
        let name = format!("{} v{}", package.name, package.version);
        if package.source.is_some() && linked.contains(&*name) {
            let licence = package.license.as_deref().unwrap_or("see below");
            notices += &format!("{name}: {licence}\n");
            for text in licence_texts(&Path::new(&package.manifest_path).with_file_name(""))? {
                texts.entry(text).or_default().push(name.clone());
            }
        }
    }
    for (text, names) in texts {
        notices += &format!("\n{}\n{}\n\n{text}\n", "-".repeat(80), names.join(", "));
    }
    Ok(notices)
}

fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for found in walkdir::WalkDir::new(folder).max_depth(2) {
        let path = found.into_diagnostic()?.into_path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_named = |start| name.to_uppercase().starts_with(start);
        if path.is_file() && ["LICEN", "COPYING", "NOTICE"].into_iter().any(is_named) {
            texts.push(files::read_text(&path)?.trim().to_owned());
        }
    }
    Ok(texts)
}
