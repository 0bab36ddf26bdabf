use super::{Bench, RED, xy};
use crate::irq::Irq;
use crate::time::Cycles;

fn in_mode(mode: u32) -> Bench {
    let mut bench = Bench::new();
    bench.gp1(0x0800_0000 | mode);
    bench.next_blank();
    bench
}

#[test]
fn each_standard_has_its_documented_rate() {
    for (mode, millihertz) in [
        (0x00, 59_826),
        (0x20, 59_940),
        (0x08, 49_761),
        (0x28, 50_000),
    ] {
        let mut bench = in_mode(mode);
        let start = bench.now;
        (0..100).for_each(|_| bench.next_blank());
        let measured = 1e5 * Cycles::SECOND.0 as f64 / (bench.now - start).0 as f64;
        assert_eq!(measured.round() as u32, millihertz);
        assert!(bench.interrupts.is_raised(Irq::VBlank));
    }
}

#[test]
fn a_field_has_whole_lines_and_a_line_whole_dots() {
    let mut bench = in_mode(0x01);
    let start = bench.now;
    bench.next_blank();
    let before = in_mode(0x01).gpu.beam;
    let after = &bench.gpu.beam;
    assert_eq!(
        after.lines.count(bench.now) - before.lines.count(start),
        263
    );
    assert_eq!(
        after.dots.count(bench.now) - before.dots.count(start),
        263 * 426
    );
}

#[test]
fn the_time_of_a_count_is_the_first_at_which_it_is_reached() {
    let mut bench = in_mode(0x0a);
    bench.now += Cycles(12_345);
    let dots = bench.gpu.beam.dots.count(bench.now);
    bench.gp1(0x0800_000b);
    assert_eq!(bench.gpu.beam.dots.count(bench.now), dots);
    let beam = &bench.gpu.beam;
    for ahead in 1..200 {
        for counter in [&beam.dots, &beam.lines] {
            let count = counter.count(bench.now) + ahead;
            let time = counter.time_of(count);
            assert_eq!(counter.count(time - Cycles(1)), count - 1);
            assert_eq!(counter.count(time), count);
        }
        let line = beam.lines.time_of(beam.lines.count(bench.now) + ahead);
        assert!(beam.hblank(line).is_on && !beam.hblank(line - Cycles(1)).is_on);
    }
}

#[test]
fn the_odd_line_bit_changes_each_line_or_in_a_tall_display_each_field() {
    for (mode, rises) in [(0x00, 240), (0x24, 1)] {
        let mut bench = in_mode(mode);
        let mut counted = 0;
        for _ in 0..2 {
            assert!(bench.gpu.beam.vblank(bench.now).is_on);
            assert_eq!(bench.status() >> 31, 0);
            while bench.now < bench.gpu.next_event() {
                counted += bench.status() >> 31;
                bench.now = bench.gpu.steady_until(4, bench.now);
            }
            bench.next_blank();
        }
        assert_eq!(counted, rises);
    }
}

#[test]
fn the_status_holds_for_as_long_as_it_is_said_to() {
    let mut bench = in_mode(0);
    (0..2).for_each(|_| bench.gp0(&[0x6000_0000 | RED, 0, xy(300, 200)]));
    let mut promised = 0;
    let mut until = bench.now;
    for _ in 0..100_000 {
        if bench.now == until {
            promised = bench.status();
            until = bench.gpu.steady_until(4, bench.now);
        }
        assert_eq!(bench.status(), promised);
        bench.now += Cycles(1);
    }
}

#[test]
fn a_change_of_standard_changes_the_lines_at_once_and_keeps_their_number() {
    let mut bench = in_mode(0x03);
    let first = bench.gpu.beam.lines.count(bench.now);
    bench.now = bench.gpu.beam.lines.time_of(first + 63);
    bench.gp1(0x0800_000b);
    let dots = bench.gpu.beam.dots.count(bench.now);
    bench.next_blank();
    assert_eq!(bench.gpu.beam.lines.count(bench.now) - first, 263);
    assert_eq!(bench.gpu.beam.dots.count(bench.now) - dots, 200 * 851);
}
