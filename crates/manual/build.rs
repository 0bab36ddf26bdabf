//! Turns each `rust` block of the manual, which is a whole program, into a test named after its page and line.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=../../docs");
    let mut tests = String::new();
    for entry in fs::read_dir("../../docs")? {
        let page = entry?.path();
        if page.extension().is_none_or(|extension| extension != "md") {
            continue;
        }
        let name = page
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .replace('-', "_");
        let text = fs::read_to_string(&page)?;
        for (start, fence) in text.match_indices("```rust\n") {
            let line = text[..start].lines().count() + 1;
            let code = text[start + fence.len()..]
                .split("```")
                .next()
                .unwrap_or_default();
            let test = "#[test] fn runs() { crate::run(main) }";
            writeln!(tests, "mod {name}_line_{line} {{\n{code}{test}\n}}")?;
        }
    }
    if tests.is_empty() {
        return Err("the manual has no examples".into());
    }
    fs::write(Path::new(&env::var("OUT_DIR")?).join("examples.rs"), tests)?;
    Ok(())
}
