//! An export writes only inside its folder.

use std::fs;
use std::os::unix::fs::symlink;

use playpen_stand_in::StandIn;

#[test]
fn an_export_follows_no_link_that_is_in_its_folder() {
    let disc = super::open(&StandIn::new(3, 1).press());
    let scratch = tempfile::tempdir().unwrap();
    let [out, elsewhere] = ["out", "elsewhere"].map(|name| scratch.path().join(name));
    for folder in [&out, &elsewhere] {
        fs::create_dir(folder).unwrap();
    }
    symlink(&elsewhere, out.join("level-3")).unwrap();
    let error = disc.export(&out, true).unwrap_err();
    assert!(error.cause().contains("a link is in"), "{error}");

    fs::remove_file(out.join("level-3")).unwrap();
    fs::create_dir(out.join("level-3")).unwrap();
    symlink(elsewhere.join("file"), out.join("level-3/level.glb")).unwrap();
    disc.export(&out, true).unwrap();
    assert!(!out.join("level-3/level.glb").is_symlink());
    assert_eq!(fs::read_dir(elsewhere).unwrap().count(), 0);
}
