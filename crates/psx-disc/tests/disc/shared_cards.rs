//! Two consoles with one card's file.

use std::path::Path;

use psx_disc::{ErrorKind, MemoryCard, Result, StoredCard};
use tempfile::TempDir;

fn save(stored: &mut StoredCard, name: &str, byte: u8, blocks: usize) -> Result<()> {
    let mut card = stored.card().clone();
    card.write_file(name, &vec![byte; blocks * 8192]).unwrap();
    stored.store(&card)
}

fn saves(path: &Path) -> Vec<(String, u8)> {
    let card = MemoryCard::open(path).unwrap();
    let files = card.files().into_iter();
    let mut saves: Vec<_> = files
        .map(|file| (file.name.clone(), card.read_file(&file.name).unwrap()[0]))
        .collect();
    saves.sort();
    saves
}

#[test]
fn each_keeps_what_the_other_saved_meanwhile() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("c.mcd");
    let [mut first, mut second] = [(); 2].map(|()| StoredCard::open(&path).unwrap());
    save(&mut first, "A", 1, 2).unwrap();
    save(&mut second, "B", 2, 1).unwrap();
    save(&mut first, "A", 3, 2).unwrap();
    save(&mut second, "B", 4, 1).unwrap();
    assert_eq!(saves(&path), [("A".into(), 3), ("B".into(), 4)]);

    let mut emptied = first.card().clone();
    emptied.delete("A").unwrap();
    first.store(&emptied).unwrap();
    assert_eq!(saves(&path), [("B".into(), 4)]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn saves_that_cannot_share_a_card_are_both_kept() {
    for (name, blocks) in [("A", 1), ("B", 8)] {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("c.mcd");
        let [mut first, mut second] = [(); 2].map(|()| StoredCard::open(&path).unwrap());
        save(&mut first, "A", 1, 8).unwrap();
        let error = save(&mut second, name, 2, blocks).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::WouldLose);
        assert!(error.to_string().contains("c.2.mcd"), "{error}");
        assert_eq!(saves(&path), [("A".into(), 1)]);
        assert_eq!(saves(&folder.path().join("c.2.mcd")), [(name.into(), 2)]);
    }
}

#[test]
fn a_card_that_could_not_be_stored_is_refused_on_opening() {
    let folder = TempDir::new().unwrap();
    let error = StoredCard::open(folder.path().join("missing/c.mcd")).unwrap_err();
    assert!(error.to_string().contains("cannot write"), "{error}");
}
