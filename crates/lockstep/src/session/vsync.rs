//! The SDK's `VSync`, which a faster processor or a careless frame boundary would trip over.

use psx_files::Result;
use psx_oracle::{Action, Image, Oracle, Reg};

/// What `VSync` prints when it gives up waiting.
pub(super) const TIMEOUT: &str = "VSync: timeout";
/// `sll a1, a1, 15`: the blanks to wait for become the passes of the loop that waits for them.
const SHIFT: u32 = 0x0005_2bc0;
/// `slt` of any register with `a0`, the blank to wait for, into any register.
const COMPARISON: u32 = 0x0004_002a;
const COMPARISON_MASK: u32 = 0xfc1f_07ff;
/// Instructions from the shift within which the comparison comes.
const WINDOW: usize = 8;

/// Makes the time-out of the program's `VSync` last `times` as many passes. It is counted in passes
/// of a loop, so an overclocked processor would reach it before the blank came.
pub(super) fn stretch_timeout(oracle: &mut Oracle, image: &Image, times: u32) -> Result<()> {
    let exe = image.exe();
    let mut stretches = exe.text.windows(TIMEOUT.len());
    if !stretches.any(|bytes| bytes == TIMEOUT.as_bytes()) {
        return Ok(());
    }
    let (words, _) = exe.text.as_chunks();
    for (address, code) in (exe.load_address..).step_by(4).zip(words.windows(WINDOW)) {
        let mut code = code.iter().map(|bytes| u32::from_le_bytes(*bytes));
        if code.next() != Some(SHIFT) || !code.any(|word| word & COMPARISON_MASK == COMPARISON) {
            continue;
        }
        // Another program may be loaded over this one.
        let is_loaded =
            move |oracle: &Oracle| oracle.read(address).is_ok_and(|word: u32| word == SHIFT);
        oracle.hook_if(address, is_loaded, move |oracle| {
            let blanks = oracle.reg(Reg::A1).saturating_mul(times);
            oracle.set_reg(Reg::A1, blanks.min(u32::MAX >> 15));
            Action::Continue
        })?;
    }
    Ok(())
}

/// Whether `VSync` with this argument waits. With 1 or a negative number it only reads a counter.
pub(super) fn waits(mode: u32) -> bool {
    mode == 0 || mode.cast_signed() > 1
}
