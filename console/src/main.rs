//! Playpen on the PlayStation: `playpen-sim` behind a small front end.
//!
//! The items marked `no_mangle` are what the lockstep profile reads, hooks and calls. They are the
//! program's own state and routines, but for `DERIVED`, which only a comparison needs.

#![no_std]
#![no_main]
#![feature(asm_experimental_arch)]

mod draw;
#[path = "../../crates/playpen-compare/src/console/format.rs"]
mod format;
mod hardware;
mod heap;
mod load;

use core::mem::MaybeUninit;

use playpen_sim::fields::{self, DERIVED_COUNT, LAYOUTS, Layout, OWNERS, Owners};
use playpen_sim::level::LevelNumber;
use playpen_sim::{Game, Progress, Ticks};
use psx_math::Vec3;
use psx_pad::Pad;

use crate::hardware::{clock, gpu, kernel, pad};
use crate::load::Loaded;

/// The least and the most vertical blanks that a frame counts as.
const LEAST_BLANKS: u32 = 2;
const MOST_BLANKS: u32 = 8;

#[unsafe(no_mangle)]
static mut GAME: MaybeUninit<Game> = MaybeUninit::uninit();
/// The game's fields that are no one number in it, as of its last change, if `DERIVING`.
#[unsafe(no_mangle)]
static mut DERIVED: [i64; DERIVED_COUNT] = [0; DERIVED_COUNT];
#[unsafe(no_mangle)]
static mut DERIVING: bool = false;
static mut LOADED: Option<Loaded> = None;
/// Sampled at the vertical blank that ends a frame, and acted on in the next.
#[unsafe(no_mangle)]
static mut PAD: pad::Sample = pad::Sample::IDLE;
/// How long the last frame took, and so the next one's length.
#[unsafe(no_mangle)]
static mut DT: Ticks = Ticks::FRAME;

/// Where this build has the game's fields, for the tool that writes the profile.
#[unsafe(no_mangle)]
#[unsafe(link_section = ".exports")]
static FIELD_LAYOUTS: [Layout; LAYOUTS.len()] = LAYOUTS;
#[unsafe(no_mangle)]
#[unsafe(link_section = ".exports")]
static FIELD_OWNERS: Owners = OWNERS;
/// The hash of the sources that it was built from.
#[unsafe(no_mangle)]
#[unsafe(link_section = ".exports")]
static STAMP: [u8; 23] = *concat!("stamp: ", env!("PLAYPEN_STAMP"))
    .as_bytes()
    .first_chunk()
    .unwrap();
/// Nothing in the program calls these, so this keeps them in it.
#[used]
#[unsafe(link_section = ".exports")]
static ROUTINES: (
    extern "C" fn(&Vec3, &mut i32) -> bool,
    extern "C" fn(bool, i32),
) = (floor_under, reset_camera);

/// Runs `act` on the level and the game in play.
fn with_play<T>(act: impl FnOnce(&Loaded, &mut Game) -> T) -> T {
    let loaded = &raw const LOADED;
    let game = &raw mut GAME;
    // SAFETY: there is one thread, no `act` comes back here or enters a level, and `enter` sets the
    // game whenever it sets the level.
    unsafe {
        act(
            (*loaded).as_ref().expect("no level is loaded"),
            (*game).assume_init_mut(),
        )
    }
}

/// Loads a level and starts it. If the disc lacks it, the game in play stays.
fn enter(number: LevelNumber, progress: Progress) {
    let Some(file) = load::open(number) else {
        return;
    };
    // SAFETY: there is one thread, and what these held is never looked at or dropped again.
    unsafe {
        let loaded = load::replace_level(file);
        (&raw mut GAME).write(MaybeUninit::new(Game::new(&loaded.level, progress)));
        (&raw mut LOADED).write(Some(loaded));
    }
    derive_fields();
}

fn derive_fields() {
    // SAFETY: there is one thread.
    if !unsafe { (&raw const DERIVING).read_volatile() } {
        return;
    }
    let derived = with_play(|_, game| fields::derived(game));
    // SAFETY: there is one thread.
    unsafe { (&raw mut DERIVED).write_volatile(derived) };
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn new_game(level: u32, seed: u32) {
    let (level, seed) = core::hint::black_box((level, seed));
    enter(LevelNumber(level as u8), Progress::seeded(seed));
}

/// Goes on to the next level once this one has ended; after the last, to a new game.
#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn follow_exit() {
    match with_play(|_, game| game.exit().map(|exit| (exit.to, game.progress().clone()))) {
        Some((Some(next), progress)) => enter(next, progress),
        Some((None, _)) => new_game(LevelNumber::HUB.0.into(), 0),
        None => {}
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn play_frame() {
    follow_exit();
    // SAFETY: there is one thread.
    let pad = Pad::from(unsafe { (&raw const PAD).read_volatile() });
    // SAFETY: as above.
    let dt = unsafe { (&raw const DT).read_volatile() };
    with_play(|loaded, game| _ = game.step(&loaded.level, pad, dt));
    derive_fields();
    draw_frame();
    let blanks = clock::end_frame(LEAST_BLANKS).min(MOST_BLANKS);
    gpu::show_next();
    // SAFETY: there is one thread.
    unsafe {
        (&raw mut DT).write_volatile(Ticks(blanks as i32 * Ticks::BLANK.0));
        (&raw mut PAD).write_volatile(pad::sample());
    }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn draw_frame() {
    with_play(|loaded, game| draw::frame(loaded, game));
}

/// The game's floor query: the y of the floor of the storey at `point`, if there is one.
#[unsafe(no_mangle)]
extern "C" fn floor_under(point: &Vec3, floor: &mut i32) -> bool {
    let storey = with_play(|loaded, _| loaded.level.grid.storey_at(*point));
    if let Some(storey) = &storey {
        *floor = storey.floor;
    }
    storey.is_some()
}

#[unsafe(no_mangle)]
extern "C" fn reset_camera(at_new_height: bool, height: i32) {
    with_play(|loaded, game| game.reset_camera(&loaded.level, at_new_height.then_some(height)));
}

core::arch::global_asm!(
    ".section .text.start, \"ax\"",
    ".global start",
    "start:",
    "li $sp, 0x801fff00",
    "la $t0, bss_start",
    "la $t1, heap_start",
    "1: sw $zero, 0($t0)",
    "addiu $t0, $t0, 4",
    "bne $t0, $t1, 1b",
    "j {main}",
    main = sym main,
);

extern "C" fn main() -> ! {
    hardware::start();
    new_game(LevelNumber::HUB.0.into(), 0);
    loop {
        play_frame();
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    use core::fmt::Write;
    let _ = writeln!(kernel::Terminal, "{info}");
    loop {
        core::hint::spin_loop();
    }
}
