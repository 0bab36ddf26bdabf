//! `cargo xtask dist`: the release archive for this system.

mod archive;
mod licences;

use std::path::{Path, PathBuf};
use std::process;

use miette::{IntoDiagnostic, Result, bail};

use crate::{cargo, console, files};
use archive::Entry;

/// Each shell, and the name that it expects of a file of completions.
const COMPLETIONS: [(&str, &str); 4] = [
    ("bash", "playpen.bash"),
    ("fish", "playpen.fish"),
    ("powershell", "playpen.ps1"),
    ("zsh", "_playpen"),
];

/// Builds the release archive for this system, and prints its path
///
/// It holds the program, the manual, shell completions and the licences.
#[derive(Debug, clap::Args)]
pub struct Command {
    /// The folder to put it in; target/dist if absent
    #[arg(long, short, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Command {
    pub fn run(self) -> Result<()> {
        if !console::is_fresh()? {
            bail!(
                help = "run `cargo xtask console`, and commit what it writes",
                "the console edition was built from older sources"
            );
        }
        let program = cargo::build_playpen()?;
        let host = cargo::host()?;
        let mut entries = vec![
            Entry {
                name: format!("playpen{}", std::env::consts::EXE_SUFFIX),
                bytes: files::read(&program)?,
                is_program: true,
            },
            Entry::file("LICENSE-OTHERS", licences::of_dependencies(&host)?),
        ];
        for (shell, name) in COMPLETIONS {
            let script = completions(&program, shell)?;
            entries.push(Entry::file(&format!("completions/{name}"), script));
        }
        entries.extend(manual()?);

        let name = format!("playpen-{}-{host}", env!("CARGO_PKG_VERSION"));
        let (extension, bytes) = if cfg!(windows) {
            ("zip", archive::zip(&name, &entries))
        } else {
            ("tar.gz", archive::tar_gz(&name, &entries))
        };
        let folder = (self.out).unwrap_or_else(|| cargo::root().join("target/dist"));
        let path = folder.join(format!("{name}.{extension}"));
        files::save(&path, &bytes.into_diagnostic()?)?;
        println!("{}", path.display());
        Ok(())
    }
}

fn completions(program: &Path, shell: &str) -> Result<Vec<u8>> {
    let output = process::Command::new(program)
        .args(["completions", shell])
        .output()
        .map_err(|error| files::unreadable(program, error))?;
    if !output.status.success() {
        let help = String::from_utf8_lossy(&output.stderr).into_owned();
        bail!(help = help, "`playpen completions {shell}` failed");
    }
    Ok(output.stdout)
}

/// The README, the changelog, our licences and the manual's pages, by their paths in the repository.
fn manual() -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for top in [
        "README.md",
        "CHANGELOG.md",
        "LICENSE-APACHE",
        "LICENSE-MIT",
        "docs",
    ] {
        for path in files::sources_in(&cargo::root().join(top))? {
            let name = path.strip_prefix(cargo::root()).into_diagnostic()?;
            let name = name.to_string_lossy().replace('\\', "/");
            entries.push(Entry::file(&name, files::read(&path)?));
        }
    }
    Ok(entries)
}
