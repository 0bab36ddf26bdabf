//! LibCrypt, which hides a key in the subchannel Q of some European discs.

use std::ops::RangeInclusive;

use psx_disc::{Disc, Region};

/// The product numbers of the discs that are known to have it, after PCSX-ReARMed's list. A set's
/// later discs add 10,000 each.
#[rustfmt::skip]
const PROTECTED: &[RangeInclusive<u32>] = &[
    17..=17, 311..=311, 995..=995, 1041..=1041, 1226..=1226, 1241..=1241, 1301..=1301, 1362..=1362,
    1431..=1431, 1444..=1444, 1492..=1495, 1516..=1519, 1545..=1545, 1564..=1564, 1695..=1695,
    1700..=1704, 1715..=1715, 1733..=1733, 1763..=1763, 1882..=1882, 1906..=1907, 1909..=1909,
    1943..=1943, 1979..=1979, 2004..=2007, 2024..=2031, 2061..=2061, 2071..=2071, 2080..=2084,
    2086..=2086, 2104..=2105, 2112..=2113, 2118..=2118, 2181..=2182, 2184..=2185, 2207..=2211,
    2222..=2222, 2264..=2264, 2290..=2290, 2292..=2293, 2328..=2330, 2354..=2355, 2365..=2369,
    2395..=2396, 2402..=2402, 2430..=2433, 2487..=2491, 2529..=2533, 2538..=2538, 2544..=2546,
    2558..=2563, 2572..=2573, 2681..=2681, 2688..=2689, 2698..=2698, 2700..=2700, 2704..=2708,
    2722..=2724, 2733..=2733, 2754..=2756, 2763..=2763, 2766..=2769, 2824..=2824, 2830..=2831,
    2834..=2835, 2839..=2839, 2857..=2862, 2965..=2969, 2975..=2979, 3061..=3062, 3189..=3191,
    3241..=3245, 3324..=3324, 3489..=3489, 3519..=3523, 3530..=3530, 3603..=3607, 3626..=3626,
    3648..=3648, 12080..=12084, 12328..=12330, 12558..=12562, 12965..=12969, 22080..=22084,
    22328..=22330, 22965..=22969, 32080..=32084, 32965..=32969,
];

/// What to tell the user, if `disc` needs a key that its image lacks.
pub(crate) fn missing_key(disc: &Disc) -> Option<String> {
    if disc.has_subchannel() || disc.region() != Some(Region::Europe) {
        return None;
    }
    let boot = disc.system_cnf().ok()?.boot;
    let name = boot.rsplit([':', '\\', '/']).next()?.split(';').next()?;
    let digits: String = name
        .matches(|letter: char| letter.is_ascii_digit())
        .collect();
    let number = digits.parse().ok()?;
    let is_protected = digits.len() == 5 && PROTECTED.iter().any(|range| range.contains(&number));
    is_protected.then(|| {
        format!(
            "{}: {name} is protected by LibCrypt, and without its key the game will hang part of the way \
             through; put its .sbi file beside the image, under the same name",
            disc.name()
        )
    })
}
