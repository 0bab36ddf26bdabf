//! Going on from the original's save.

use std::sync::Arc;

use playpen_app::{Kept, Request, Shell, Start};
use playpen_content::Result;
use playpen_sim::Progress;
use playpen_sim::level::{Behaviour, LevelNumber, ObjectId, Prize};
use playpen_stand_in::{Poke, StandIn, at, middle};
use psx_disc::MemoryCard;

use super::fixtures::hex;
use super::fixtures::media::SAVE;
use crate::Retail;

/// A hub with four bars, to which level 5 returns in the middle of room 4.
fn hub() -> Retail {
    let mut level = StandIn::new(1, 1);
    for room in 10..14 {
        level.add(200, Behaviour::Collectible(Prize::Keepsake), room);
    }
    let mut press = level.press();
    press
        .text
        .words(at(0x800b_8718) + 16 * 5, &middle(4).to_array());
    super::open(&press)
}

fn saved_game(name: &str, file: &[u8], slot: Option<u8>) -> Result<Progress> {
    let (mut card, folder) = (MemoryCard::formatted(), tempfile::tempdir().unwrap());
    card.write_file("BASLUS-00001OTHER", &[1; 9000]).unwrap();
    card.write_file(name, file).unwrap();
    let path = folder.path().join("card.mcd");
    std::fs::write(&path, card.as_bytes()).unwrap();
    hub().saved_game(&path, slot)
}

const NAME: &str = "BASLUS-00650Games   ";

#[test]
fn a_save_goes_on_beside_the_last_entrance_with_its_wins_pieces_and_bars() {
    let progress = saved_game(NAME, &hex(SAVE).data, None).unwrap();
    assert_eq!((progress.won.0, progress.played.0), (0b10_0100, 0b10_1100));
    assert_eq!(
        (progress.main_wins, progress.pieces, progress.flags),
        (2, 0b1011, 0x14)
    );
    assert_eq!(
        (
            progress.keepsakes(),
            progress.spent,
            progress.finale_reached
        ),
        (4, 2, true)
    );
    let start = Start::Imported(Box::new(progress));
    let shell = Shell::new(Arc::new(hub()), start, Kept::default(), false).unwrap();
    let game = shell.run().game();
    assert_eq!(game.player().position().x, middle(4).x);
    let shown = [0, 1, 2, 3].map(|it| game.object(ObjectId(it)).is_visible());
    assert_eq!(shown, [false, false, false, true]);
}

#[test]
fn it_becomes_the_saved_game_only_if_there_is_none() {
    let progress = saved_game(NAME, &hex(SAVE).data, Some(2)).unwrap();
    let kept_wins = |own: Option<(LevelNumber, Progress)>| {
        let (mut kept, start) = (Kept::default(), Start::Imported(Box::new(progress.clone())));
        kept.save.game = own;
        let mut shell = Shell::new(Arc::new(hub()), start, kept, false).unwrap();
        shell.close();
        shell.take_requests().into_iter().find_map(|it| match it {
            Request::KeepSave(change) => Some(change.after.game?.1.main_wins),
            _ => None,
        })
    };
    assert_eq!(kept_wins(None), Some(2));
    assert_eq!(
        kept_wins(Some((LevelNumber::HUB, Progress::default()))),
        None
    );
}

#[test]
fn a_card_with_no_such_game_or_a_damaged_one_says_so() {
    let whole = hex(SAVE).data;
    let refusal = |name, file: &[u8], slot| {
        let error = saved_game(name, file, slot).unwrap_err();
        format!("{}; {}", error.cause(), error.remedy())
    };
    assert!(refusal("BASLUS-00650Games", &whole, None).contains("card.mcd has no save of"));
    assert!(refusal(NAME, &whole, Some(3)).ends_with("no game in slot 3; choose one of 2"));
    let mut file = whole.clone();
    file[0x500] += 1;
    assert!(refusal(NAME, &file, None).contains("card.mcd at offset 0x200: the checksum is"));
    // The record's sum is then right again, and the slot's is not.
    file[0x200] += 1;
    assert!(refusal(NAME, &file, None).contains("card.mcd at offset 0x4c0: the checksum is"));
}
