//! `cargo xtask console`: rebuilds the console edition's committed executable, symbols and addresses.

mod addresses;

use std::path::{Path, PathBuf};
use std::process;

use miette::{IntoDiagnostic, Result, WrapErr, bail, miette};
use object::{Object, ObjectSection};
use psx_disc::Exe;
use psx_oracle::Symbols;

use crate::cargo::root;
use crate::files;

const TARGET: &str = "mipsel-sony-psx";
/// Where the results are kept.
const BUILT: &str = "crates/playpen-compare/console/built";
/// All that goes into the executable, but for its dependencies, which the lock file stands for.
const SOURCES: [&str; 11] = [
    "console/Cargo.lock",
    "console/Cargo.toml",
    "console/link.ld",
    "console/src",
    "crates/playpen-compare/src/console/format.rs",
    "crates/playpen-sim/build.rs",
    "crates/playpen-sim/src",
    "crates/psx-math/build.rs",
    "crates/psx-math/src",
    "crates/psx-pad/src/lib.rs",
    "crates/psx-pad/src/pad.rs",
];

/// Rebuilds the console edition's executable. It needs Rust's `rust-src` component.
#[derive(Debug, clap::Args)]
pub struct Command {
    /// Only says whether the committed executable was built from the present sources
    #[arg(long)]
    check: bool,
    /// Only runs clippy on the program, with warnings denied
    #[arg(long, conflicts_with = "check")]
    lint: bool,
    /// The standard library's sources (`…/lib/rustlib/src/rust/library`), if rustup does not have them
    #[arg(long, value_name = "DIR")]
    rust_src: Option<PathBuf>,
}

impl Command {
    pub fn run(self) -> Result<bool> {
        if self.check {
            let fresh = is_fresh()?;
            println!(
                "{}",
                if fresh {
                    "up to date"
                } else {
                    "stale: run `cargo xtask console`"
                }
            );
            return Ok(fresh);
        }
        if self.lint {
            return cargo("clippy", &["--", "-Dwarnings"], self.rust_src.as_deref());
        }
        if !cargo("build", &[], self.rust_src.as_deref())? {
            bail!("the console program did not build");
        }
        let elf =
            files::read(&root().join(format!("console/target/{TARGET}/release/playpen-psx.exe")))?;
        let (exe, symbols) = (to_exe(&elf)?, Symbols::parse(&elf)?);
        let built = root().join(BUILT);
        files::save(
            &built.join("addresses.toml"),
            addresses::profile(&exe, &symbols)?.as_bytes(),
        )?;
        files::save(
            &built.join("symbols.txt"),
            addresses::list(&symbols).as_bytes(),
        )?;
        files::save(&built.join("playpen.exe"), &exe.to_bytes())?;
        let free = symbols.address("heap_end")? - symbols.address("heap_start")?;
        println!(
            "{} KiB of program; {} KiB free for a level",
            exe.text.len() >> 10,
            free >> 10
        );
        Ok(true)
    }
}

/// Whether the committed executable carries the stamp of the present sources.
pub fn is_fresh() -> Result<bool> {
    let (exe, stamp) = (
        files::read(&root().join(BUILT).join("playpen.exe"))?,
        format!("stamp: {}", stamp()?),
    );
    Ok(exe
        .windows(stamp.len())
        .any(|window| window == stamp.as_bytes()))
}

/// The 64-bit FNV-1a hash of the sources, tests aside, in the order of their paths.
fn stamp() -> Result<String> {
    let mut pending: Vec<PathBuf> = SOURCES
        .iter()
        .rev()
        .map(|source| root().join(source))
        .collect();
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    while let Some(path) = pending.pop() {
        if path.file_stem().is_some_and(|name| name == "tests") {
            continue;
        }
        if let Ok(entries) = path.read_dir() {
            let mut inside: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
            inside.sort_by(|a, b| b.cmp(a));
            pending.extend(inside);
        } else {
            hash = files::read(&path)?.iter().fold(hash, |hash, byte| {
                (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3)
            });
        }
    }
    Ok(format!("{hash:016x}"))
}

/// Runs a cargo command on the program, and says whether it succeeded.
fn cargo(command: &str, last: &[&str], rust_src: Option<&Path>) -> Result<bool> {
    let folder = root().join("console");
    let home = std::env::var_os("CARGO_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".cargo")));
    let mut flags = vec![
        "-Clink-arg=-Tlink.ld".to_owned(),
        // LLVM can put a load into a branch's delay slot (rust-lang/rust#150676).
        "-Cllvm-args=-disable-mips-delay-filler".to_owned(),
    ];
    let registries = home
        .and_then(|home| home.join("registry/src").read_dir().ok())
        .into_iter()
        .flatten()
        .flatten();
    let sysroot = process::Command::new("rustc")
        .arg("--print=sysroot")
        .output()
        .into_diagnostic()?
        .stdout;
    let library = rust_src.map_or_else(
        || Path::new(String::from_utf8_lossy(&sysroot).trim()).join("lib/rustlib/src/rust/library"),
        Path::to_owned,
    );
    if !library.join("core").is_dir() {
        let help = "run `rustup component add rust-src`, or name a copy of it with --rust-src";
        bail!(
            help = help,
            "{} does not hold the standard library's sources",
            library.display()
        );
    }
    let folders = registries
        .map(|it| (it.path(), "crates"))
        .chain([(root().to_owned(), "playpen"), (library.clone(), "rust")]);
    flags.extend(
        folders.map(|(path, name)| format!("--remap-path-prefix={}={name}", path.display())),
    );
    let status = process::Command::new("cargo")
        .args([
            command,
            "--release",
            "--locked",
            "--target",
            TARGET,
            "--target-dir",
            "target",
        ])
        .args([
            "-Zbuild-std=core,alloc",
            "-Zbuild-std-features=compiler-builtins-mem",
        ])
        .args(last)
        .envs([
            ("RUSTC_BOOTSTRAP", "1"),
            ("PLAYPEN_STAMP", &stamp()?),
            ("CARGO_ENCODED_RUSTFLAGS", &flags.join("\x1f")),
        ])
        .env("__CARGO_TESTS_ONLY_SRC_ROOT", library)
        .current_dir(&folder)
        .status()
        .into_diagnostic()
        .wrap_err("cannot run cargo")?;
    Ok(status.success())
}

fn to_exe(elf: &[u8]) -> Result<Exe> {
    let file = object::File::parse(elf).into_diagnostic()?;
    let section = |name: &str| {
        file.section_by_name(name)
            .ok_or_else(|| miette!("the program has no {name} section"))
    };
    let (code, data) = (section(".text")?, section(".data")?);
    let mut text = code.data().into_diagnostic()?.to_vec();
    text.resize((data.address() - code.address()) as usize, 0);
    text.extend(data.data().into_diagnostic()?);
    Ok(Exe::new(code.address() as u32, file.entry() as u32, text))
}
