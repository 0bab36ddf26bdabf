//! The switch that the rewritten simulation asks at each site. It is compiled only into that copy.

use core::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

// SAFETY: the program that tries the mutants defines these with these types.
unsafe extern "Rust" {
    safe static MUTANT: AtomicU32;
    safe static MUTANT_REACHED: [AtomicBool; 1 << 16];
    safe static MUTANT_FUEL: AtomicU32;
}

/// In the place of a site's number: none is on, and each notes that it was reached.
const SURVEY: u32 = u32::MAX;

#[inline]
fn is_watched(site: u32) -> bool {
    let mutant = MUTANT.load(Relaxed);
    mutant == site || mutant == SURVEY
}

/// Whether this site's fault is the one planted.
#[inline]
pub fn on(site: u32) -> bool {
    is_watched(site) && reach(site)
}

#[inline(never)]
fn reach(site: u32) -> bool {
    MUTANT_REACHED[site as usize].store(true, Relaxed);
    MUTANT.load(Relaxed) == site
}

/// Ends a loop that a fault has made endless.
#[inline]
pub fn burn_fuel() {
    let fuel = MUTANT_FUEL.load(Relaxed);
    assert!(fuel > 0, "a loop does not end");
    MUTANT_FUEL.store(fuel - 1, Relaxed);
}

/// `left < right`, or `<=` if `or_equal`. The fault is the other of the two.
#[inline]
pub fn less<T: PartialOrd + ?Sized>(site: u32, or_equal: bool, left: &T, right: &T) -> bool {
    if or_equal != on(site) {
        left <= right
    } else {
        left < right
    }
}

/// The same for `>` and `>=`.
#[inline]
pub fn greater<T: PartialOrd + ?Sized>(site: u32, or_equal: bool, left: &T, right: &T) -> bool {
    less(site, or_equal, right, left)
}

/// `value`. The fault is one more.
#[inline]
pub fn one_more<T>(site: u32, value: T) -> T {
    changed(site, value, |number| number.wrapping_add(1))
}

/// `value`. The fault is its negative.
#[inline]
pub fn negated<T>(site: u32, value: T) -> T {
    changed(site, value, i64::wrapping_neg)
}

#[inline]
fn changed<T>(site: u32, mut value: T, change: fn(i64) -> i64) -> T {
    if is_watched(site) {
        let name = core::any::type_name::<T>();
        // SAFETY: the pointer is to a live value of the type that is named.
        unsafe { change_in_place(site, name, (&raw mut value).cast(), change) };
    }
    value
}

/// The rewriter knows no types, so numbers are told by name. A site of any other type is never reached.
#[inline(never)]
unsafe fn change_in_place(site: u32, name: &str, value: *mut u8, change: fn(i64) -> i64) {
    macro_rules! change {
        ($type:ty, $count:literal) => {
            if reach(site) {
                // SAFETY: the type of this name is so many numbers of this type.
                for number in unsafe { &mut *value.cast::<[$type; $count]>() } {
                    *number = change(*number as i64) as $type;
                }
            }
        };
    }
    let is_ours = |own: &str| !name.starts_with('&') && name.ends_with(own);
    match name {
        "i8" | "u8" => change!(i8, 1),
        "i16" | "u16" => change!(i16, 1),
        "i32" | "u32" => change!(i32, 1),
        "i64" | "u64" => change!(i64, 1),
        "isize" | "usize" => change!(isize, 1),
        _ if is_ours("::Ticks") => change!(i32, 1),
        _ if is_ours("::Vec3") => change!(i32, 3),
        _ => {}
    }
}
