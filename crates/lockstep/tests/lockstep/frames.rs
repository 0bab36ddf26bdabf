//! Where frames end, in programs that are shaped as published games are.

use crate::ball::*;

/// The ball's game, in which Select pauses in a loop that reads the pad and waits for no blank,
/// until Cross is pressed.
fn pausing() -> String {
    let pause = "
            andi t0, a0, 1
            beqz t0, 5f; nop
paused:     la t0, port1
            lhu t0, 2(t0); nop
            andi t0, t0, CROSS
            bnez t0, paused; nop
5:          jal update; li a1, 10";
    SOURCE.replace("jal update; li a1, 10", pause)
}

fn paused_trace(boundary: &str) -> (Vec<String>, lockstep::Result<()>) {
    let profile = format!(
        "boot.do = 'play 4 start'\nframe = {{ limit = 9, boundary = {boundary} }}\n\
         fields = {{ ticks = 's32[ball + 12] - first', is_paused = '$pc != main_loop' }}\n\
         variables.first = 0\nboot.start = 'first = s32[ball + 12]'"
    );
    trace_of(
        &pausing(),
        &profile,
        "pad = '1 select | 3 none | 1 cross | 2 none'",
    )
}

#[test]
fn a_loop_that_only_waits_ends_frames_and_sees_a_press_as_late_as_the_main_loop() {
    let (lines, traced) = paused_trace("'main_loop'");
    assert_eq!(lines, ["ticks,is_paused", "10,0"]);
    assert_says(
        traced.unwrap_err(),
        &["after frame 1", "(paused", "blanks = 1 }]"],
    );

    // Select in frame 1 acts in frame 2, and Cross in frame 5 acts in frame 6.
    let (lines, traced) = paused_trace("['main_loop', { at = 'paused', blanks = 1 }]");
    traced.unwrap();
    assert_eq!(
        lines[1..],
        ["10,0", "10,1", "10,1", "10,1", "10,1", "20,0", "30,0"]
    );
}

#[test]
fn a_boundary_with_no_address_ends_a_frame_at_a_blank_while_its_condition_holds() {
    let waiting = "{ blanks = 2, when = '$pc >= paused && $pc < paused + 32' }";
    let (lines, traced) = paused_trace(&format!("['main_loop', {waiting}]"));
    traced.unwrap();
    assert_eq!(
        lines[1..],
        ["10,0", "10,1", "10,1", "10,1", "20,0", "30,0", "40,0"]
    );
}

/// A main loop that asks `VSync` for the count ten times, and then waits with it. As in the SDK, the
/// wait gives up after a number of passes that lasts a little longer than a blank at a console's speed.
const WITH_VSYNC: &str = r#"
            la a0, port; li a1, 34; la a2, port2; li a3, 34
            jal kernel; li t1, 0x12
            jal kernel; li t1, 0x13
main_loop:  li s0, 10
1:          jal VSync; li a0, -1
            addiu s0, s0, -1
            bnez s0, 1b; nop
            jal VSync; li a0, 0
            b main_loop; nop
kernel:     li t2, 0xb0
            jr t2; nop
VSync:      bltz a0, 3f; li a1, 1
            la t0, port
            sb a1, 0(t0)
            li a0, 0
            sll a1, a1, 15
2:          lbu v0, 0(t0); nop
            negu v0, v0
            slt v0, v0, a0
            beqz v0, 3f; addiu a1, a1, -1
            nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop
            bnez a1, 2b; nop
            la a0, message
            li t2, 0xa0
            jr t2; li t1, 0x3e
3:          jr ra; nop
port:       .space 36
port2:      .space 36
message:    .asciz "VSync: timeout\n"
"#;

/// The blanks that each of 20 frames takes, but for the first, and the notes.
fn frame_lengths(source: &str, profile: &str) -> (Vec<String>, Vec<String>) {
    let profile = format!(
        "{profile}\nvariables.start = 0\nframe.before = 'start = blanks'\nfields.length = 'blanks - start'"
    );
    let (mut lines, traced) = trace_of(source, &profile, "pad = '21 none'");
    traced.unwrap();
    let notes = lines.split_off(22);
    (lines.split_off(2), notes)
}

#[test]
fn a_boundary_on_vsync_passes_over_the_calls_that_do_not_wait() {
    let (lengths, notes) = frame_lengths(WITH_VSYNC, "frame.boundary = 'VSync'");
    assert_eq!((lengths, notes), (vec!["1".to_owned(); 20], Vec::new()));

    let unnamed = WITH_VSYNC
        .replace("jal VSync", "jal wait")
        .replace("VSync:   ", "wait:");
    let (_, notes) = frame_lengths(&unnamed, "frame.boundary = 'wait'");
    assert!(notes[0].contains("if that is VSync"), "{notes:?}");
}

#[test]
fn an_overclocked_vsync_still_waits_for_its_blank() {
    for overclock in [1.0, 1.5, 2.0, 4.0, 200.0] {
        let profile = format!("frame.boundary = 'main_loop'\nmachine.overclock = {overclock}");
        assert_eq!(
            frame_lengths(WITH_VSYNC, &profile),
            (vec!["1".to_owned(); 20], Vec::new())
        );
    }
    let unrecognised = WITH_VSYNC.replace("sll a1, a1, 15", "li a1, 0x8000");
    let (lengths, notes) = frame_lengths(
        &unrecognised,
        "frame.boundary = 'main_loop'\nmachine.overclock = 4",
    );
    assert!(
        lengths.contains(&"0".to_owned()) && notes[0].contains("gave up waiting"),
        "{notes:?}"
    );
}
