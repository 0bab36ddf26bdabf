//! The game's own arithmetic.

use psx_math::{Heading, Matrix, Vec3};

use super::yard::v;
use crate::math::{ArcCosine, Quaternion, Random, Turning};

#[test]
fn a_supplied_arc_cosine_table_is_used() {
    let default = ArcCosine::default();
    assert_eq!(
        [5000, 2897, 0, -2897, -4096].map(|c| default.acos(c)),
        [0, 512, 1024, 1536, 2048]
    );
    let mut table = *default.table();
    table[4096 - 2897] = 511;
    assert_eq!(ArcCosine::from_table(&table).asin(-2897), -513);
}

#[test]
fn a_half_turn_keeps_its_sign() {
    let turn = |from, to| Heading::new(from).turn_to(Heading::new(to)).0;
    assert_eq!(
        [turn(0, 2048), turn(2048, 0), turn(0, 2049), turn(2049, 0)],
        [2048, -2048, -2047, 2047]
    );
}

#[test]
fn a_blend_takes_the_shorter_arc() {
    let arcs = ArcCosine::default();
    // Half way from no turn to a half turn about y, then to the same key with its sign flipped.
    assert_eq!(
        Quaternion::IDENTITY
            .blend(Quaternion([0, 4096, 0, 0]), 2048, &arcs)
            .0,
        [0, 2896, 0, 2896]
    );
    assert_eq!(
        Quaternion::IDENTITY.blend(Quaternion([0, 0, 0, -4096]), 1024, &arcs),
        Quaternion::IDENTITY
    );
}

#[test]
fn a_key_turns_a_part_by_its_transpose() {
    let ahead = Quaternion([0, 2896, 0, 2896]).to_parent() * Vec3::ahead(1000);
    assert!((ahead - v(-1000, 0, 0)).largest() <= 4, "{ahead:?}");
    assert_eq!(Quaternion::default().to_parent(), Matrix::IDENTITY);
}

/// Observed by github.com/lazycurler/RugratsSearchForReptarResearch.
#[test]
fn random_numbers_from_power_on() {
    let mut random = Random::POWER_ON;
    let draws = [(); 3].map(|()| (random.draw(), random.0));
    assert_eq!(
        draws,
        [(174, 0x7cae_9dd4), (131, 0xc583_1547), (25, 0xc119_3aee)]
    );
}
