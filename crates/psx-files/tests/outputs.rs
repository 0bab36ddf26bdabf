//! No output costs the user a file.

use std::fs;
use std::path::Path;

use psx_files::{FileKind, Files, Lock};
use tempfile::TempDir;

const PICTURE: &[u8] = b"\x89PNG\r\n\x1a\n";

fn refusal(inputs: &[&Path], outputs: &[&Path]) -> Option<String> {
    let checked = Files::default()
        .reads(inputs)
        .writes(outputs, FileKind::PNG)
        .check();
    checked.err().map(|refusal| refusal.to_string())
}

#[test]
fn an_input_is_known_by_any_path_to_it() {
    let folder = TempDir::new().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::write(at("in.png"), PICTURE).unwrap();
    fs::create_dir(at("sub")).unwrap();
    let mut names = vec!["in.png", "sub/../in.png"];
    #[cfg(unix)]
    {
        fs::hard_link(at("in.png"), at("hard")).unwrap();
        std::os::unix::fs::symlink("in.png", at("soft")).unwrap();
        names.extend(["hard", "soft"]);
    }
    for name in names {
        let refusal = refusal(&[&at("in.png")], &[&at(name)]).unwrap();
        assert!(refusal.contains("which this command reads"), "{refusal}");
    }
    assert_eq!(refusal(&[], &[&at("in.png")]), None);
}

#[test]
fn two_outputs_cannot_share_a_file_that_is_not_there_yet() {
    let folder = TempDir::new().unwrap();
    let at = |name: &str| folder.path().join(name);
    assert!(
        refusal(&[], &[&at("a"), &at("./A")])
            .unwrap()
            .contains("also writes")
    );
    assert_eq!(refusal(&[], &[&at("a"), &at("b")]), None);
    assert!(refusal(&[], &[&at("missing/a")]).is_some());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    #[cfg(unix)]
    assert_eq!(refusal(&[], &[Path::new("/dev/null"); 2]), None);
}

#[test]
fn only_a_file_of_the_same_kind_or_an_empty_one_is_replaced() {
    let kinds: [(FileKind, &[u8]); 5] = [
        (FileKind::PNG, PICTURE),
        (FileKind::WAV, b"RIFF\0\0\0\0WAVEfmt "),
        (FileKind::HTML, b"\n<!DOCTYPE html><svg>"),
        (FileKind::SVG, b"<?xml version=\"1.0\"?><svg>"),
        (FileKind::JSON, b"{\n  \"a\": 1}"),
    ];
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("out");
    for (kind, own) in kinds {
        let others = kinds.map(|(_, content)| content);
        for content in others.into_iter().chain([&b""[..], b"[arena]\n"]) {
            fs::write(&path, content).unwrap();
            let allowed = Files::default().writes([&path], kind).check().is_ok();
            assert_eq!(
                allowed,
                content == own || content.is_empty(),
                "{kind:?} {content:?}"
            );
        }
    }
}

#[test]
fn no_change_made_under_the_lock_is_lost() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("count");
    let add_one = || {
        let _lock = Lock::take(&path).unwrap();
        let count = fs::read_to_string(&path).map_or(0, |text| text.parse().unwrap());
        psx_files::write(&path, (count + 1).to_string()).unwrap();
    };
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..10).for_each(|_| add_one()));
        }
    });
    assert_eq!(fs::read_to_string(&path).unwrap(), "40");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}
