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
    let before = (bench.gpu.hblanks(bench.now), bench.gpu.dots(bench.now));
    bench.next_blank();
    assert_eq!(bench.gpu.hblanks(bench.now) - before.0, 263);
    assert_eq!(bench.gpu.dots(bench.now) - before.1, 263 * 426);
}

#[test]
fn the_time_of_a_count_is_the_first_at_which_it_is_reached() {
    let mut bench = in_mode(0x0a);
    bench.now += Cycles(12_345);
    let dots = bench.gpu.dots(bench.now);
    bench.gp1(0x0800_000b);
    assert_eq!(bench.gpu.dots(bench.now), dots);
    let gpu = &bench.gpu;
    for ahead in 1..200 {
        let (dot, line) = (dots + ahead, gpu.hblanks(bench.now) + ahead);
        let (at_dot, at_line) = (gpu.time_of_dots(dot), gpu.time_of_hblanks(line));
        assert_eq!(
            (gpu.dots(at_dot - Cycles(1)), gpu.dots(at_dot)),
            (dot - 1, dot)
        );
        assert_eq!(
            (gpu.hblanks(at_line - Cycles(1)), gpu.hblanks(at_line)),
            (line - 1, line)
        );
        assert!(gpu.hblank(at_line).0 && !gpu.hblank(at_line - Cycles(1)).0);
    }
}

#[test]
fn the_odd_line_bit_changes_each_line_or_in_a_tall_display_each_field() {
    for (mode, rises) in [(0x00, 240), (0x24, 1)] {
        let mut bench = in_mode(mode);
        let mut counted = 0;
        for _ in 0..2 {
            assert_eq!(
                (bench.gpu.vblank(bench.now).0, bench.status() >> 31),
                (true, 0)
            );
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
    let (mut promised, mut until) = (0, bench.now);
    for _ in 0..100_000 {
        if bench.now == until {
            (promised, until) = (bench.status(), bench.gpu.steady_until(4, bench.now));
        }
        assert_eq!(bench.status(), promised);
        bench.now += Cycles(1);
    }
}

#[test]
fn a_change_of_standard_changes_the_lines_at_once_and_keeps_their_number() {
    let mut bench = in_mode(0x03);
    let first = bench.gpu.hblanks(bench.now);
    bench.now = bench.gpu.time_of_hblanks(first + 63);
    bench.gp1(0x0800_000b);
    let dots = bench.gpu.dots(bench.now);
    bench.next_blank();
    assert_eq!(bench.gpu.hblanks(bench.now) - first, 263);
    assert_eq!(bench.gpu.dots(bench.now) - dots, 200 * 851);
}
