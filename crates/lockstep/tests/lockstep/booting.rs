use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use lockstep::{Cache, Original};
use psx_disc::DiscBuilder;
use psx_oracle::Image;

use crate::ball::*;

fn failure(amendment: &str) -> lockstep::Error {
    try_compare(amendment, ROLL, Fault::None).unwrap_err()
}

fn on_a_disc(data: &[u8]) -> Original {
    let exe = Image::from_asm(SOURCE).unwrap().exe().clone();
    let disc = DiscBuilder::new("BALL").boot("BALL.EXE", &exe).file_at(
        "DATA.BIN",
        psx_disc::Lba(100),
        data.to_vec(),
    );
    Original::new("ball.cue", Image::from_disc(disc.build().unwrap()).unwrap())
}

#[test]
fn the_wrong_image_is_refused_before_it_runs() {
    assert_says(
        failure("recognise.entry = 0x800977e8"),
        &["ball.exe is not the program", "0x80010000, not 0x800977e8"],
    );
    assert_says(failure("recognise.crc32 = 1"), &["its crc32 is"]);
    assert_says(failure("recognise.size = 1"), &["its size is 4096"]);
    assert_says(failure("recognise.volume = 'BALL'"), &["bare executable"]);
    assert_says(
        failure("recognise.checks = 'u32[kernel] == 0'"),
        &["amendment.toml:1", "this check fails"],
    );

    let record = |amendment| on_a_disc(b"").record(&plan(amendment, ROLL));
    record("recognise = { volume = 'BALL', executable = 'ball.exe', size = 4096 }").unwrap();
    assert_says(
        record("recognise.volume = 'BAT'").unwrap_err(),
        &["its volume is BALL, not BAT"],
    );
}

#[test]
fn a_failed_boot_names_the_step_and_the_hooks_never_reached() {
    let error = failure(
        "boot.do = '''\nlog \"on the title\", 7\nplay cross until hits.begin > 0 within 20'''",
    );
    let parts = [
        "amendment.toml:3",
        "`hits.begin > 0` did not hold within 20",
        "never reached: begin",
        "log: on the title 7",
    ];
    assert_says(error, &parts);
    assert_says(
        failure("boot.do = 'run to update'"),
        &["(update) was not reached within 60 vertical blanks"],
    );
    assert_says(
        failure("boot.do = '''while 1\nplay 1 none\nend'''"),
        &["amendment.toml:2", "still at this step after 60"],
    );
    assert_says(
        failure("hooks.lost = { at = 'ball', required = true }"),
        &["`lost` is required"],
    );
}

#[test]
fn a_boundary_that_is_never_reached_is_named_with_where_the_original_is() {
    assert_says(
        failure("boot.do = ''"),
        &[
            "the boot failed",
            "(main_loop) was not reached",
            "(read_pad+",
        ],
    );
    assert_says(
        failure("frame.when = 'frame < 3'"),
        &["after frame 3", "within 10 vertical blanks"],
    );
    assert_says(
        failure("frame.boundary = 0x12345679"),
        &["amendment.toml:1", "no code at 0x12345679"],
    );
}

#[test]
fn a_crash_of_the_original_is_an_error_with_its_frame() {
    let error =
        failure("hooks.crash = { at = 'draw', when = 'frame == 4', do = '$pc = 0x80010001' }");
    assert_says(error, &["after frame 4 of run.toml", "unaligned"]);
}

#[test]
fn run_to_the_boundary_takes_no_further_frame() {
    let ticks = |boot| {
        let plan = plan(
            &format!(
                "boot.do = {boot}\nhooks.press = {{ at = 'read_pad', during = 'boot', do = 'return 8' }}"
            ),
            "pad = '1 none'",
        );
        trace(&plan, "ticks")
    };
    assert_eq!(ticks("'run to main_loop'"), ["ticks", "10"]);
    assert_eq!(
        ticks("['run to main_loop', 'run to main_loop']"),
        ["ticks", "20"]
    );
}

#[test]
fn a_frame_can_be_counted_in_blanks() {
    let plan = plan("frame.blanks = 2", "pad = '2 none'");
    let lines = trace(&plan, "ticks");
    let ticks = |row: usize| lines[row].parse::<i64>().unwrap();
    assert_eq!(ticks(2) - ticks(1), 20);
}

/// Counts boots by a line that only a boot logs.
struct Bench {
    folder: tempfile::TempDir,
    boots: Arc<AtomicU32>,
    limit: u64,
}

impl Bench {
    fn new() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            boots: Arc::default(),
            limit: u64::MAX,
        }
    }

    /// Gives the first row of a trace, and the boots so far.
    fn run(&self, original: Original, amendment: &str, start: u32) -> (i64, u32) {
        let boots = Arc::clone(&self.boots);
        let original = original
            .cached_in(Cache::new(self.folder.path()).limited_to(self.limit))
            .logging_to(move |line| _ = boots.fetch_add(u32::from(line == "booting"), Relaxed));
        let amendment =
            format!("hooks.count = {{ at = 'begin', do = 'log \"booting\"' }}\n{amendment}");
        let plan = plan(&amendment, &format!("start = {start}\npad = '1 right'"));
        let (lines, traced) = try_trace(&original, &plan, "x + 1000 * hits.count");
        traced.unwrap();
        (lines[1].parse().unwrap(), self.boots.load(Relaxed))
    }

    fn entries(&self) -> Vec<PathBuf> {
        fs::read_dir(self.folder.path())
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect()
    }
}

#[test]
fn a_boot_is_cached_under_every_input() {
    let bench = Bench::new();
    assert_eq!(bench.run(original(), "", 1), (1004, 1));
    assert_eq!(bench.run(original(), "", 1), (1004, 1));
    assert_eq!(bench.run(original(), "", 2), (1005, 2));
    assert_eq!(bench.run(original(), "machine.overclock = 2", 2), (1005, 3));
    assert_eq!(
        bench.run(
            original_from(&SOURCE.replace("t1, t1, 3", "t1, t1, 4")),
            "",
            2
        ),
        (1006, 4)
    );

    let from_the_disc =
        "hooks.begin = { at = 'begin', do = ['read_disc(port2, 100, 1)', '$a0 = u8[port2]'] }";
    assert_eq!(bench.run(on_a_disc(&[10]), from_the_disc, 2), (1013, 5));
    assert_eq!(bench.run(on_a_disc(&[10]), from_the_disc, 2), (1013, 5));
    assert_eq!(bench.run(on_a_disc(&[20]), from_the_disc, 2), (1023, 6));
    // A sector that the boot never read cannot have changed it.
    let mut data = vec![20; 4096];
    assert_eq!(bench.run(on_a_disc(&data), from_the_disc, 2), (1023, 7));
    data[2048] = 0;
    assert_eq!(bench.run(on_a_disc(&data), from_the_disc, 2), (1023, 7));
    data[0] = 30;
    assert_eq!(bench.run(on_a_disc(&data), from_the_disc, 2), (1033, 8));
}

#[test]
fn a_note_from_the_boot_is_given_again_from_the_cache() {
    let folder = tempfile::tempdir().unwrap();
    let overflowing = SOURCE.replace("title:  ", "lui t0, 0x7fff; add t0, t0, t0\ntitle:  ");
    let symbols = psx_oracle::asm::assemble(0x8001_0000, &overflowing)
        .unwrap()
        .symbols();
    let symbols: String = symbols
        .iter()
        .map(|(name, at)| format!("symbols.{name} = {at}\n"))
        .collect();
    for _ in 0..2 {
        let original = original_from(&overflowing).cached_in(Cache::new(folder.path()));
        let outcome = plan(&symbols, ROLL)
            .compare(&original, &mut Ball::default())
            .unwrap();
        assert!(
            outcome.to_string().contains("    note: ") && outcome.notes[0].contains("overflow"),
            "{outcome}"
        );
    }
}

#[test]
fn a_damaged_entry_is_rebuilt() {
    let bench = Bench::new();
    bench.run(original(), "", 1);
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes[1] ^= 1,
        |bytes| bytes.truncate(999),
        Vec::clear,
    ];
    for (boots, damage) in (2..).zip(damages) {
        let entry = &bench.entries()[0];
        let mut bytes = fs::read(entry).unwrap();
        damage(&mut bytes);
        fs::write(entry, bytes).unwrap();
        assert_eq!(bench.run(original(), "", 1), (1004, boots));
    }
    assert_eq!(bench.run(original(), "", 1), (1004, 4));
}

#[test]
fn the_cache_drops_what_was_used_longest_ago_and_nothing_else() {
    let mut bench = Bench::new();
    bench.run(original(), "", 1);
    bench.limit = fs::metadata(&bench.entries()[0]).unwrap().len() * 5 / 2;
    let stranger = bench.folder.path().join("mine.boot");
    fs::write(&stranger, "not the cache's").unwrap();
    for (start, boots) in [(2, 2), (1, 2), (3, 3), (1, 3), (2, 4)] {
        // File times can be coarser than a boot, so each step moves the past further back.
        for entry in bench.entries() {
            let file = fs::File::options().write(true).open(entry).unwrap();
            file.set_modified(
                file.metadata().unwrap().modified().unwrap() - std::time::Duration::from_secs(60),
            )
            .unwrap();
        }
        assert_eq!(bench.run(original(), "", start).1, boots);
    }
    assert!(bench.entries().len() == 3 && stranger.exists());
}

#[test]
fn parallel_runs_share_a_cache_and_one_that_cannot_be_written_costs_only_time() {
    let bench = Bench::new();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(bench.run(original(), "", 1).0, 1004));
        }
    });
    assert_eq!(bench.entries().len(), 1);

    let nowhere = Cache::new(Path::new(&bench.entries()[0]).join("under-a-file"));
    original()
        .cached_in(nowhere)
        .record(&plan("", ROLL))
        .unwrap();
}
