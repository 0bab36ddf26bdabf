//! The modules are layers: each uses only those under it, so there is no import circle.

use std::path::Path;
use std::string::String;
use std::{format, fs};

/// From the ground up.
const LAYERS: &str = "hash math time level terrain animator world behaviour body camera npc player director game fields";

/// The code of a module, without its comments and its files of tests.
fn code(path: &Path) -> String {
    if let Ok(files) = path.read_dir() {
        let paths = files.map(|file| file.unwrap().path());
        return paths
            .filter(|path| !path.ends_with("tests.rs"))
            .map(|path| code(&path))
            .collect();
    }
    let text = fs::read_to_string(path.with_extension("rs")).unwrap();
    text.lines()
        .filter(|line| !line.trim_start().starts_with("//"))
        .collect()
}

#[test]
fn each_module_uses_only_the_layers_under_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for declaration in code(&source.join("lib")).split("mod ").skip(1) {
        let (layer, _) = declaration.split_once(';').unwrap();
        if layer == "tests" {
            continue;
        }
        assert!(
            LAYERS.split(' ').any(|known| known == layer),
            "give `{layer}` its place among the layers"
        );
        for path in code(&source.join(layer)).split("crate::").skip(1) {
            let mut lower = LAYERS.split(' ').take_while(|lower| *lower != layer);
            let is_allowed = lower.any(|lower| {
                path.starts_with(&format!("{lower}:")) || path.starts_with(&format!("{lower};"))
            });
            assert!(is_allowed, "`{layer}` uses crate::{path:.40}");
        }
    }
}
