//! Running cargo on the workspace.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use miette::{IntoDiagnostic, Result, WrapErr, bail, miette};
use serde_json::Value;

/// The repository's top folder.
pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().unwrap_or(xtask)
}

/// What a cargo command prints as its result. Its progress and errors go to the terminal.
pub fn output(arguments: &[&str]) -> Result<String> {
    let output = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()))
        .args(arguments)
        .current_dir(root())
        .stderr(Stdio::inherit())
        .output()
        .into_diagnostic()
        .wrap_err("cannot run cargo")?;
    if !output.status.success() {
        let command = arguments.join(" ");
        bail!(help = "mend the errors above", "`cargo {command}` failed");
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The name of the system that cargo builds for, such as `x86_64-unknown-linux-gnu`.
pub fn host() -> Result<String> {
    let version = output(&["--version", "--verbose"])?;
    let host = version.lines().find_map(|line| line.strip_prefix("host: "));
    host.map(str::to_owned)
        .ok_or_else(|| miette!("`cargo --version --verbose` names no host"))
}

/// Makes a release build of the `playpen` program, and says where it is.
pub fn build_playpen() -> Result<PathBuf> {
    let format = "--message-format=json-render-diagnostics";
    let messages = output(&["build", "--release", "--locked", "-p", "playpen", format])?;
    let executable = |line: &str| {
        let message: Value = serde_json::from_str(line).ok()?;
        message["executable"].as_str().map(PathBuf::from)
    };
    (messages.lines().rev().find_map(executable)).ok_or_else(|| miette!("cargo built no program"))
}
