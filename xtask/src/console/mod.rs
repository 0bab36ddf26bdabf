//! `cargo xtask console`: rebuilds the console edition's committed executable, symbols and addresses.

mod addresses;

use std::path::{Path, PathBuf};
use std::process;

use miette::{IntoDiagnostic, Result, WrapErr, bail, miette};
use object::{Object, ObjectSection};
use psx_disc::Exe;
use psx_oracle::Symbols;
use xxhash_rust::xxh3::Xxh3;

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
            if fresh {
                println!("up to date");
            } else {
                println!("stale: run `cargo xtask console`");
            }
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
        let exe = to_exe(&elf)?;
        let symbols = Symbols::parse(&elf)?;
        let save = |name: &str, bytes: &[u8]| files::save(&root().join(BUILT).join(name), bytes);
        save(
            "addresses.toml",
            addresses::profile(&exe, &symbols)?.as_bytes(),
        )?;
        save("symbols.txt", addresses::list(&symbols).as_bytes())?;
        save("playpen.exe", &exe.to_bytes())?;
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
    let exe = files::read(&root().join(BUILT).join("playpen.exe"))?;
    let stamp = format!("stamp: {}", stamp()?);
    Ok(memchr::memmem::find(&exe, stamp.as_bytes()).is_some())
}

/// The hash of the sources, tests aside, in the order of their paths.
fn stamp() -> Result<String> {
    let mut hasher = Xxh3::new();
    for source in SOURCES {
        for path in files::sources_in(&root().join(source))? {
            hasher.update(&files::read(&path)?);
        }
    }
    Ok(format!("{:016x}", hasher.digest()))
}

/// Runs a cargo command on the program, and says whether it succeeded.
fn cargo(command: &str, last: &[&str], rust_src: Option<&Path>) -> Result<bool> {
    let library = standard_library(rust_src)?;
    let mut flags = vec![
        "-Clink-arg=-Tlink.ld".to_owned(),
        // LLVM can put a load into a branch's delay slot (rust-lang/rust#150676).
        "-Cllvm-args=-disable-mips-delay-filler".to_owned(),
    ];
    let mut remap = |path: &Path, name: &str| {
        flags.push(format!("--remap-path-prefix={}={name}", path.display()));
    };
    let usual_home = std::env::home_dir().unwrap_or_default().join(".cargo");
    let home = std::env::var_os("CARGO_HOME").map_or(usual_home, PathBuf::from);
    for registry in home.join("registry/src").read_dir().into_diagnostic()? {
        remap(&registry.into_diagnostic()?.path(), "crates");
    }
    remap(root(), "playpen");
    remap(&library, "rust");
    let status = process::Command::new("cargo")
        .args([command, "--release", "--locked", "--target", TARGET])
        .arg("--target-dir=target")
        .arg("-Zbuild-std=core,alloc")
        .arg("-Zbuild-std-features=compiler-builtins-mem")
        .args(last)
        .env("RUSTC_BOOTSTRAP", "1")
        .env("PLAYPEN_STAMP", stamp()?)
        .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
        .env("__CARGO_TESTS_ONLY_SRC_ROOT", library)
        .current_dir(root().join("console"))
        .status()
        .into_diagnostic()
        .wrap_err("cannot run cargo")?;
    Ok(status.success())
}

/// The folder of the standard library's sources: the one given, or else rustup's.
fn standard_library(given: Option<&Path>) -> Result<PathBuf> {
    let rustc = process::Command::new("rustc")
        .arg("--print=sysroot")
        .output();
    let sysroot = String::from_utf8(rustc.into_diagnostic()?.stdout).into_diagnostic()?;
    let rustups = Path::new(sysroot.trim()).join("lib/rustlib/src/rust/library");
    let library = given.unwrap_or(&rustups);
    if !library.join("core").is_dir() {
        bail!(
            help = "run `rustup component add rust-src`, or name a copy of it with --rust-src",
            "{} does not hold the standard library's sources",
            library.display()
        );
    }
    Ok(library.to_owned())
}

fn to_exe(elf: &[u8]) -> Result<Exe> {
    let file = object::File::parse(elf).into_diagnostic()?;
    let section = |name: &str| {
        file.section_by_name(name)
            .ok_or_else(|| miette!("the program has no {name} section"))
    };
    let code = section(".text")?;
    let data = section(".data")?;
    let mut text = code.data().into_diagnostic()?.to_vec();
    text.resize((data.address() - code.address()) as usize, 0);
    text.extend(data.data().into_diagnostic()?);
    Ok(Exe::new(code.address() as u32, file.entry() as u32, text))
}
