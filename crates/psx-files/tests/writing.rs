//! Files are written whole or not at all.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use psx_files::NewFile;
use tempfile::TempDir;

/// A folder with one file in it, which says `old`.
fn stored() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("a säve");
    fs::write(&path, "old").unwrap();
    (folder, path)
}

fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

fn count(folder: &TempDir) -> usize {
    folder.path().read_dir().unwrap().count()
}

#[test]
fn the_old_file_stays_until_the_new_one_is_finished() {
    let (folder, path) = stored();
    let mut file = NewFile::create(&path).unwrap();
    file.write_all(b"new").and_then(|()| file.flush()).unwrap();
    assert_eq!(text(&path), "old");
    file.finish().unwrap();
    assert_eq!((text(&path), count(&folder)), ("new".into(), 1));
}

#[test]
fn a_file_that_is_given_up_or_only_checked_leaves_nothing() {
    let (folder, path) = stored();
    NewFile::create(&path).unwrap().write_all(b"new").unwrap();
    NewFile::check(folder.path().join("other")).unwrap();
    assert_eq!((text(&path), count(&folder)), ("old".into(), 1));
}

#[test]
fn a_read_only_file_a_folder_and_a_missing_folder_are_refused() {
    let (folder, path) = stored();
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    let refusal = |path: &Path| NewFile::check(path).unwrap_err().kind();
    assert_eq!(refusal(&path), ErrorKind::PermissionDenied);
    assert_eq!(refusal(folder.path()), ErrorKind::IsADirectory);
    assert_eq!(refusal(&folder.path().join("a/b")), ErrorKind::NotFound);
}

#[cfg(unix)]
#[test]
fn permissions_are_kept_and_a_new_file_has_the_usual_ones() {
    use std::os::unix::fs::PermissionsExt;
    let (folder, path) = stored();
    let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
    let other = folder.path().join("other");
    psx_files::write(&other, "new").unwrap();
    assert_eq!(mode(&other), mode(&path));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o750)).unwrap();
    psx_files::write(&path, "new").unwrap();
    assert_eq!(mode(&path), 0o750);
}

#[cfg(unix)]
#[test]
fn a_link_is_followed_even_to_a_file_that_is_not_there_yet() {
    let (folder, _) = stored();
    for (link, target) in [("link", "a säve"), ("dangling", "later")] {
        let link = folder.path().join(link);
        std::os::unix::fs::symlink(target, &link).unwrap();
        psx_files::write(&link, "new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(text(folder.path().join(target)), "new");
    }
    let circle = folder.path().join("circle");
    std::os::unix::fs::symlink("circle", &circle).unwrap();
    let error = psx_files::write(&circle, "new").unwrap_err();
    assert_eq!(error.to_string(), "its links lead round in a circle");
}

#[cfg(unix)]
#[test]
fn an_open_descriptor_is_written_to_and_not_replaced() {
    use std::os::fd::AsRawFd;
    let (_folder, path) = stored();
    let log = fs::File::options().append(true).open(&path).unwrap();
    psx_files::write(format!("/dev/fd/{}", log.as_raw_fd()), ", new").unwrap();
    assert_eq!(text(&path), "old, new");
}
