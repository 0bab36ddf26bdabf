//! Snapshots and clones.

use psx_disc::DiscBuilder;
use psx_oracle::{Cpu, Image, Oracle, Snapshot};

use crate::rig::{BUFFER, Rig, boot_on, disc_image, idle, image};
use crate::traps::{DRIVE, NEAR, start_reading};

/// Seeks, then for ever reads a sector, draws by DMA and prints, with the kernel polling the pad.
fn busy() -> Image {
    let main = format!(
        "li a0, BUFFER + 0x1000; li a1, 34; jal B; li t1, 0x12; jal B; li t1, 0x13; {}
      1: jal response; nop; li a0, BUFFER; jal take; li a1, 512
         la t0, list; lw t1, 0(a0); nop; sb t1, 4(t0); sw t0, 0xa0(s7); li t0, 0x01000401
         drawing: sw t0, 0xa8(s7); jal A; li t1, 0x2f; b 1b; nop",
        start_reading(0x80, NEAR)
    );
    let rest = format!("{DRIVE}\nlist: .word 0x03ffffff, 0x02000000, 0, 0x00f00140");
    let bytes = (0..100 * 2048)
        .map(|index| (index / 2048 * 8) as u8)
        .collect();
    disc_image(
        DiscBuilder::new("TEST").file_at("A", NEAR, bytes),
        &main,
        &rest,
    )
}

#[test]
fn a_snapshot_taken_at_any_cycle_resumes_identically() {
    let (image, mut rng) = (busy(), fastrand::Rng::with_seed(4));
    let (mut psx, mut snapshots) = (Oracle::boot(&image), Vec::new());
    // In mid-seek; in the kernel's handler; in a transfer from the drive, and in one to the GPU.
    psx.run_blanks(2).unwrap();
    assert_eq!(psx.read::<u32>(BUFFER + 2044).unwrap(), 0);
    for goal in [
        psx.at("response"),
        psx.at("take") + 24,
        psx.at("drawing"),
        psx.at("drawing"),
    ] {
        for _ in 0..3 {
            snapshots.push(psx.snapshot());
            (0..rng.u32(1..40)).for_each(|_| drop(psx.step().unwrap()));
        }
        psx.run_to(goal, 30).unwrap();
    }
    let end = psx.blanks() + 3;
    psx.run_to_blank(end).unwrap();
    assert_ne!(psx.vram()[0], 0);

    let mut other = boot_on(Cpu::Interpreter, &image);
    for (index, snapshot) in snapshots.iter().enumerate().skip(2) {
        other
            .restore(&Snapshot::from_bytes(&snapshot.to_bytes()).unwrap())
            .unwrap();
        other.run_to_blank(end).unwrap();
        assert_eq!(other.state_hash(), psx.state_hash(), "snapshot {index}");
    }
}

#[test]
fn clones_on_other_threads_reach_the_same_state() {
    let mut psx = Oracle::boot(&busy());
    psx.run_blanks(5).unwrap();
    let threads = [psx.clone(), psx.clone()].map(|mut clone| {
        std::thread::spawn(move || clone.run_blanks(10).map(|_| clone.state_hash()))
    });
    psx.run_blanks(10).unwrap();
    assert_eq!(
        threads.map(|thread| thread.join().unwrap().unwrap()),
        [psx.state_hash(); 2]
    );
}

#[test]
fn a_restore_undoes_a_patch_to_code_that_has_been_compiled() {
    let mut psx = Oracle::boot(&image("", "answer: jr ra; li v0, 1"));
    let (answer, before) = (psx.at("answer"), psx.snapshot());
    psx.patch(answer + 4, "li v0, 2").unwrap();
    assert_eq!(psx.call(answer, &[]).unwrap(), 2);
    psx.restore(&before).unwrap();
    assert_eq!(psx.call(answer, &[]).unwrap(), 1);
}

#[test]
fn a_snapshot_that_is_damaged_or_belongs_elsewhere_is_refused() {
    let snapshot = idle().snapshot();
    let bytes = snapshot.to_bytes();
    let refusal = |bytes: &[u8]| Snapshot::from_bytes(bytes).unwrap_err().to_string();
    let flipped = |at: usize| [&bytes[..at], &[!bytes[at]], &bytes[at + 1..]].concat();
    assert!(refusal(b"").contains("not a snapshot"));
    assert!(refusal(&flipped(25)).contains("another build"));
    assert!(refusal(&flipped(5000)).contains("damaged"));
    assert!(refusal(&bytes[..bytes.len() - 1]).contains("cut short"));
    let error = Oracle::boot(&image("nop", ""))
        .restore(&snapshot)
        .unwrap_err();
    assert!(error.to_string().contains("another program"));
}
