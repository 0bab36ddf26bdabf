//! What the television shows.

use psx_oracle::Oracle;

use crate::rig::image;

/// Each reset waits for the fill before it, and so often comes some lines into the blank.
#[test]
fn a_program_that_resets_the_gpu_and_redraws_without_rest_is_never_black() {
    let main = "li t0, 0x1f801810
        top: sw zero, 4(t0); li t1, 0x03000000; sw t1, 4(t0)
        li t1, 0x020000ff; sw t1, 0(t0); sw zero, 0(t0); li t1, 0x00f00140; sw t1, 0(t0)
        b top; nop";
    let mut psx = Oracle::boot(&image(main, ""));
    for blank in 1..=20 {
        psx.run_blanks(1).unwrap();
        assert_eq!(psx.screenshot().pixels()[0], [255, 0, 0], "blank {blank}");
    }
}
