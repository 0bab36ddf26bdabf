use lockstep::{Plan, Profile, Scenario};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::ball::*;

#[test]
fn a_misspelling_is_an_error_that_suggests_the_right_word() {
    let cases = [
        ("frame.latancy = 1", "", "`latency`"),
        ("[hook.a]", "", "`hooks`"),
        ("hooks.a = { at = 'updaet' }", "", "`update`"),
        ("hooks.a = { at = 0, during = 'boto' }", "", "`boot`"),
        ("fuzz.buttons = 'crss'", "", "`cross`"),
        ("groups.all = 'x, tick'", "", "`ticks`"),
        ("fields.a = 'i32[0]'", "", "`s32`"),
        ("names.start.middle = 160", "start = 'midle'", "`middle`"),
        ("", "strat = 1", "`start`"),
        ("", "[compar]", "`compare`"),
        ("", "put.too = 1", "`to`"),
        ("", "pad = '1 rihgt'", "`right`"),
        ("", "compare.step = ''", "`steps`"),
        ("", "compare.steps = 'cpy x'", "`copy`"),
        ("", "compare.steps = 'putt(1)'", "`put`"),
        ("", "compare.steps = 'play 1 lft'", "`left`"),
        ("", "compare.sees = 'hits.begn'", "`hits.begin`"),
        ("", "compare.fields = 'tiks'", "`ticks`"),
        ("", "compare.tolerance.tiks = 1", "`ticks`"),
    ];
    for (amendment, scenario, right) in cases {
        assert_says(
            try_plan(amendment, scenario).unwrap_err(),
            &[".toml:1", &format!("did you mean {right}?")],
        );
    }
}

#[test]
fn other_faults_name_their_line_and_cause() {
    let cases = [
        ("version = 2", "", "of version 2"),
        ("", "version = 2", "of version 2"),
        ("frame = { blanks = 2, boundary = 0 }", "", "in one way"),
        ("frame.boundary = []", "", "in one way"),
        ("frame.boundary = [{ when = 1 }]", "", "`at` is missing"),
        ("frame.latency = 2", "", "remove `latch`"),
        ("frame.limit = 0", "", "from 1 to"),
        ("fields.a = 'call(0)'", "", "may only be read"),
        ("fields.'a{' = 1", "", "placeholders"),
        ("fields.'a b' = 1", "", "cannot be a name"),
        ("fields.a = '1 +'", "", "ends where a value should be"),
        ("fields.a = 'u32[010100]'", "", "write `0x010100`"),
        (
            "",
            "compare.fields = 'slto{0..x - 200}'",
            "no field or group `slto{",
        ),
        ("fields.a = '$a9'", "", "not a register"),
        ("fields.a = 'min(1)'", "", "it takes 2"),
        ("symbols = 'missing.map'", "", "missing.map"),
        ("", "start = 1.5", "a whole number"),
        ("", "put.to = [1, 2]", "a list of 2"),
        ("", "pad = '''\n1 up\n\n2 up up'''", "run.toml:4"),
        (
            "",
            "compare.steps = '''\nif 1\n  put(1, 2)\nend'''",
            "run.toml:3",
        ),
        ("", "compare.steps = 'if 1'", "`end`"),
        ("", "compare.steps = '20 up'", "`play 20 up`"),
        ("", "compare.steps = 'x = port.x'", "expect port.x"),
        ("", "pad = ", "not TOML"),
    ];
    for (amendment, scenario, cause) in cases {
        assert_says(try_plan(amendment, scenario).unwrap_err(), &[cause]);
    }
}

#[test]
fn symbols_come_from_several_files_and_a_name_with_two_addresses_must_be_qualified() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("town.txt", "lives = 0x80100000;\nboss = 0x80180000;"),
        ("cave.txt", "boss = 0x80180010;"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let plan = |field: &str| {
        let text = format!(
            "version = 1\nsymbols = ['town.txt', 'cave.txt']\nframe.blanks = 1\nfields.a = '{field}'"
        );
        let profile = Profile::parse(&folder.path().join("p.toml").to_string_lossy(), &text)?;
        Plan::new(&profile, &Scenario::parse("run", "pad = '1 none'")?)
    };
    assert_eq!(
        trace(&plan("cave::boss - lives").unwrap(), ""),
        ["a", &0x80010.to_string()]
    );
    assert_says(
        plan("boss").unwrap_err(),
        &["p.toml:4", "cave::boss", "town::boss"],
    );
}

#[test]
fn deep_nesting_is_refused() {
    for text in [
        "(".repeat(100_000),
        "-".repeat(100_000),
        "1+".repeat(100_000),
        "u8[".repeat(100_000),
    ] {
        assert_says(
            try_plan(&format!("fields.a = '{text}1'"), "").unwrap_err(),
            &["nested more than 64"],
        );
    }
    let blocks = format!("compare.steps = '''{}'''", "if 1\n".repeat(100_000));
    assert_says(try_plan("", &blocks).unwrap_err(), &["nested more than 64"]);
}

#[test]
fn files_from_windows_and_in_other_case_mean_the_same() {
    let untidy = |text: &str| {
        format!(
            "\u{feff}\n{}",
            text.replace('\n', " \r\n").replace(" = ", "=")
        )
    };
    let scenario = untidy(
        &ROLL
            .replace("start", "Start")
            .replace("[compare]", "[Compare]")
            .replace("right", "RIGHT"),
    );
    let profile = profile_from(&untidy(
        &PROFILE
            .replace("[frame]", "[FRAME]")
            .replace("latency", "Latency"),
    ))
    .unwrap();
    let untidy = Plan::new(&profile, &Scenario::parse("run.toml", &scenario).unwrap()).unwrap();
    let csv = |plan: &Plan| original().record(plan).unwrap().to_csv().unwrap();
    assert_eq!(csv(&untidy), csv(&plan("", ROLL)));
}

#[test]
fn the_manuals_profile_and_scenario_are_valid() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../docs/lockstep-profiles.md"
    );
    let manual = std::fs::read_to_string(path).unwrap();
    let mut examples = manual
        .split("```toml\n")
        .skip(1)
        .map(|block| block.split("```").next().unwrap());
    let mut profile = Profile::parse("profile", examples.next().unwrap()).unwrap();
    profile.amend(Profile::parse("symbols", "symbols = {}").unwrap());
    let plan = Plan::new(
        &profile,
        &Scenario::parse("scenario", examples.next().unwrap()).unwrap(),
    )
    .unwrap();
    assert_eq!(plan.pad().len(), 30);
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_script_is_read_or_refused_with_a_remedy(
        words in prop::collection::vec(prop::sample::select(&[
            "if", "end", "else", "play", "copy", "let", "until", "expect", "log", "text(", "port.x", "x", "é", "1", "0x", "..",
            "(", ")", "[", "]", "{", "}", "=", "==", "-", ",", "$", "`", "\"", "#", "\n", " ", "up", "s8",
        ][..]), 0..12),
    ) {
        if let Err(error) = Scenario::parse("run", &format!("compare.steps = '''{}'''", words.concat())) {
            prop_assert!(error.to_string().starts_with("run:") && !error.remedy().is_empty());
        }
    }
}
