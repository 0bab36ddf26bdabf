//! Every mistake in a source is an error with its file, its line and a remedy.

use playpen_content::{Detail, Error, Pack, Scenario};

use crate::compile::{ROOM, compile};

/// Checks that `error` is on the line of `source` that has the mark `‹`, or else on its last.
#[track_caller]
fn expect(error: &Error, file: &str, source: &str, cause: &str, remedy: &str) {
    let marked = source.lines().position(|line| line.contains('‹'));
    let line = marked.map_or(source.lines().count(), |index| index + 1);
    let shown = format!("{error}; {}\n{source}", error.remedy());
    assert_eq!(error.place(), Some((file, line)), "{shown}");
    assert!(
        error.cause().contains(cause) && error.remedy().contains(remedy),
        "{shown}"
    );
}

#[track_caller]
fn bad_level(source: &str, cause: &str, remedy: &str) {
    let error = compile(&source.replace('‹', ""), Detail::Rules)
        .map(drop)
        .expect_err(source);
    expect(&error, "levels/test.toml", source, cause, remedy);
}

#[test]
fn a_key_that_has_slipped_under_a_heading_is_sent_back_up() {
    for heading in [
        "[arena]",
        "level = 'hub'\n[compare]",
        "level = 'hub'\n[[objects]]",
    ] {
        let source = format!("{heading}\npad = '3 up'");
        let error = Scenario::parse("run.toml", &source).unwrap_err();
        expect(
            &error,
            "run.toml",
            &source,
            "`pad` comes after",
            "move it above",
        );
    }
    bad_level(
        &format!("{ROOM}\n[settings]\nmusic = 'home'"),
        "`music` is not a key",
        "move it above",
    );
}

#[test]
fn an_action_a_tune_or_a_control_is_never_passed_over() {
    for (action, button) in [
        ("jump", "`cross`"),
        ("Use", "`triangle`"),
        ("grab", "`circle`"),
    ] {
        let source = format!("level = 'hub'\npad = '3 up+{action}'");
        let error = Scenario::parse("run.toml", &source).unwrap_err();
        expect(&error, "run.toml", &source, action, button);
    }
    bad_level(
        &format!("music = 'gardn'‹\n{ROOM}"),
        "no tune `gardn`",
        "`garden`",
    );
    bad_level(
        &format!("goal = 'Press {{jmup}}'‹\n{ROOM}"),
        "`{jmup}`",
        "`{jump}`",
    );
}

#[test]
fn in_a_scenario() {
    let cases = [
        ("level = 'hub'\npda = ''", "`pda` is not a key", "`pad`"),
        ("pad = ''\n[arnea]", "`arnea` is not a key", "`arena`"),
        ("pad = '1 up'", "does not say where", "level = "),
        ("level = 'hub'‹\n[arena]", "has an arena too", "keep"),
        ("level = 'hbu'", "no level `hbu`", "`hub`"),
        ("level = 'hub'\nversion = 2", "version 2", "newer"),
        ("level = 'hub'\npad = '''\n1 up\n2 upp‹\n'''", "upp", "`up`"),
        ("level = 'hub'\npad = \"1 up\\n2 upp\"", "upp", "`up`"),
        ("level = 'hub'\npad = 12", "a whole number", "quotes"),
        ("level = 'hub'\nseed = -1", "out of range", "from 0"),
        (
            "level = 'hub'\nseed = 99999999999999999999",
            "out of range",
            "smaller",
        ),
        (
            "level = 'hub'\nrecorded = { outcome = 'won', frames = 1, samples = 'xyz' }",
            "recording is damaged",
            "remove",
        ),
        ("level = 'hub'\nLevel = 'hub'", "given twice", "remove"),
        ("level = “hub”", "not TOML", "curly"),
        ("campaign = True", "not TOML", "lower case"),
        ("arena = {}\ncharacter = 200", "no character `200`", "1 ("),
        ("[arena]\nfloor = 1000", "multiple of 128", "896 or 1024"),
        ("[arena]\nfloor = nan", "out of range", "smaller"),
        (
            "[arena]\nwalls = [[0, 0, 1000, 1024]]",
            "multiple of 1024",
            "0 or 1024",
        ),
        (
            "[arena]\nwalls = [[0, 0, 1024]]",
            "a list of 3",
            "[x0, z0, x1, z1]",
        ),
        (
            "[arena]\nwalls = [[0, 0, 0, 1024]]",
            "covers no cell",
            "excluded",
        ),
        (
            "[arena]\nwalls = [[0, 0, 1024, 999424]]",
            "out of range",
            "131072",
        ),
        (
            "[arena]\nledges = [[0, 0, 1024, 1024, -20000]]",
            "out of range",
            "-16383",
        ),
        (
            "[arena]\nboxes = [[0, 0, 0, 99999, 1, 1]]",
            "too large",
            "several",
        ),
        (
            "[arena]\n[put]\npositon = [1, 2, 3]",
            "`positon` is not a key",
            "`position`",
        ),
        (
            "[arena]\n[put]\nposition = [1, 2.5, 3]",
            "a fraction",
            "whole number",
        ),
        ("[arena]\n[camera]\nheight = 99999", "out of range", "32767"),
        ("[arena]\n[objects]", "a table", "double brackets"),
        (
            "[arena]\n[[objects]]\nkind = 'emiter'",
            "no kind `emiter`",
            "`emitter`",
        ),
        (
            "[arena]\n[[objects]]‹\nkind = 'emitter'",
            "`position` is missing",
            "[x, y, z]",
        ),
        (
            "[arena]\n[[objects]]‹\nposition = [-5, 0, 5]",
            "outside every room",
            "move",
        ),
        (
            "[arena]\n[[objects]]\nposition = [5, 0, 5]\nrate = 1",
            "`rate` is not a key",
            "",
        ),
    ];
    let pack = Pack::from_files([("levels/hub.toml", ROOM)]).unwrap();
    for (source, cause, remedy) in cases {
        let scenario = Scenario::parse("run.toml", &source.replace('‹', ""));
        let error = scenario
            .and_then(|it| it.build(&pack, Detail::Rules))
            .map(drop)
            .expect_err(source);
        expect(&error, "run.toml", source, cause, remedy);
    }
}

#[test]
fn in_a_map() {
    let two = "rooms = { a = { at = 'A' }, b = { at = 'B' } }";
    let upstairs = |floor, map| {
        format!(
            "rooms.a.at = 'A'\nrooms.b.at = 'B'\nstoreys = [{{ floor = {floor}, map = '{map}' }}]"
        )
    };
    let cases = [
        (".@. \n. ? ‹", "", "`?` in column 1", "two characters"),
        (".@. .\n. . ‹", "", "row 1 has 2 cells", "as long as"),
        (".@.A.B", two, "nothing parts `b` from `a`", "doorway"),
        (
            ".@.A# .‹",
            "rooms.a.at = 'A'",
            "[3, 0] is in no room",
            "[rooms]",
        ),
        (
            ".@.A.\n. # +\n. # .B‹",
            two,
            "within the box round `a`",
            "oblong",
        ),
        (".@9‹", "", "floor above its ceiling", "height"),
        (".@> #‹", "", "joins nothing", "both its ends"),
        (".@> 4‹", "", "too steep", "longer"),
        (".@O‹", "", "over something solid", "below"),
        (
            ".@.A",
            &upstairs(2, ".B."),
            "within the storey below",
            "raise",
        ),
        (
            &format!(".@{}‹", ". ".repeat(60)),
            "",
            "over 60 cells",
            "two rooms",
        ),
        (&format!(".@{}‹", "# ".repeat(256)), "", "too large", "256"),
        (
            ".@",
            "legend.rules = []",
            "one character",
            "above the first",
        ),
        (".@", "legend.a = { rise = 1 }", "only a ramp", "toward"),
        (".@#A", "rooms.a.at = 'A'", "cannot start here", "open cell"),
    ];
    for (map, rest, cause, remedy) in cases {
        bad_level(
            &format!("start = '@'\nmap = '''\n{map}\n'''\n{rest}"),
            cause,
            remedy,
        );
    }
    bad_level("map = '.@.@'\nstart = '@'", "2 places", "once");
    bad_level(
        "map = '. .'\nstart = '@'",
        "no mark `@`",
        "second character",
    );
    bad_level(
        "map = '.@'\nstart = { position = [5, 99, 5] }",
        "nobody can stand",
        "between",
    );
}

#[test]
fn in_an_object() {
    let cases = [
        (
            "prop = 'my-blal', at = 'a'",
            "no prop `my-blal`",
            "`my-ball`",
        ),
        ("prop = 'my-ball'", "`at` is missing", "at = "),
        ("prop = 'my-ball', at = [0, 0]", "[0, 0] is solid", "from 0"),
        ("prop = 'my-ball', at = [1, 1e30]", "out of range", "256"),
        ("prop = 'my-ball', at = []", "a list of 0", "list of 2"),
        (
            "prop = 'my-ball', at = 'a', amid = 'c'",
            "gives this already",
            "remove",
        ),
        (
            "prop = 'my-ball', at = 'a', up = 9",
            "outside every room",
            "ceiling",
        ),
        (
            "prop = 'my-ball', at = 'a', bounec = 1",
            "`bounec` is not a key",
            "`bounce`",
        ),
        (
            "prop = 'my-ball', at = 'a', damage = 300",
            "out of range",
            "0 to 255",
        ),
        (
            "prop = 'my-ball', at = 'a', heading = 'up'",
            "no direction",
            "north",
        ),
        (
            "prop = 'my-ball', at = 'a', on = 'desk'",
            "no `desk` under",
            "first",
        ),
        (
            "prop = 'my-ball', at = 'c', name = 'one'",
            "would name 3",
            "tags",
        ),
        (
            "prop = 'my-ball', at = 'a', name = 'a,b'",
            "cannot be an object's name",
            "letters",
        ),
        (
            "prop = 'my-ball', at = 'a', entrance = 'otehr'",
            "no level",
            "`other`",
        ),
        (
            "prop = 'my-ball', at = 'a', route = 'round'",
            "no route",
            "define",
        ),
        (
            "at = 'a', name = 'x' }, { at = 'b', name = 'X'",
            "a name or a tag already",
            "own name",
        ),
        (
            "kind = 'character', at = 'a'",
            "`character` is missing",
            "who",
        ),
        (
            "character = 6, at = 'a', speed = 6",
            "out of range",
            "0 to 5",
        ),
        (
            "character = 6, at = 'a', target = 'nobody'",
            "no object or tag",
            "",
        ),
    ];
    for (keys, cause, remedy) in cases {
        bad_level(
            &format!("{ROOM}props.my-ball.kind = 'thing'\nobjects = [{{ {keys} }}]"),
            cause,
            remedy,
        );
    }
}

#[test]
fn in_props_that_name_one_another_for_ever() {
    let using =
        |props: &str| format!("{ROOM}objects = [{{ prop = 'my-a', at = 'a' }}]\nprops = {props}");
    bad_level(
        &using("{ my-a.prop = 'my-b', my-b.prop = 'my-a' }"),
        "variant of itself",
        "another",
    );
    bad_level(
        &using("{ my-a = { kind = 'breakable', rubble = 'my-a' } }"),
        "over 8 times",
        "end the chain",
    );
}

#[test]
fn in_a_rule() {
    let cases = [
        (
            "on = 'colect coins', do = 'win'",
            "no trigger `colect`",
            "`collect`",
        ),
        (
            "on = 'collect cions', do = 'win'",
            "no object or tag",
            "`coins`",
        ),
        (
            "on = 'collect coins#4', do = 'win'",
            "`4` does not fit",
            "1 to 3",
        ),
        ("on = 'collect', do = 'win'", "stops short", "collect GROUP"),
        ("on = '', do = 'win'", "no trigger", "begin"),
        ("on = 'begin'", "`do` is missing", "win"),
        ("do = 'win'", "`on` is missing", "`if`"),
        (
            "on = 'begin', do = 'win lose'",
            "`lose` is left over",
            "list",
        ),
        (
            "on = 'begin', do = 'clock soon'",
            "`soon` does not fit",
            "whole number",
        ),
        ("on = 'begin', do = 'stage two'", "no stage", "define"),
        ("on = 'begin', do = 'flag dsuk'", "no flag", "`dusk`"),
        (
            "on = 'begin', do = 'teleport c'",
            "more than once",
            "another",
        ),
        (
            "if = '4 of coins', do = 'win'",
            "`4` does not fit",
            "1 to 3",
        ),
        ("if = '2 coins', do = 'win'", "no counter", "2 of coins"),
        ("if = 'all coins', do = 'win'", "`of` is wanted", "of GROUP"),
    ];
    for (keys, cause, remedy) in cases {
        let objects = "objects = [{ kind = 'collectible', at = 'c', tags = 'coins' }]";
        bad_level(
            &format!("{ROOM}{objects}\nrules = [{{ {keys} }}]"),
            cause,
            remedy,
        );
    }
}

#[test]
fn past_a_limit() {
    let many = |item: &str, count| format!("{item}, ").repeat(count);
    let each = |count: u32, keys: &str| -> String {
        let varied = |n| keys.replace('#', &(1.0 + f64::from(n) / 500.0).to_string());
        (0..count)
            .map(|n| format!("{{ at = 'a', {} }}, ", varied(n)))
            .collect()
    };
    let cases = [
        (
            format!("rules = [{}]", many("{ on = 'begin', do = 'win' }", 257)),
            "257 items",
            "256",
        ),
        (
            format!("objects = [{}]", many("{ at = 'c' }", 2731)),
            "too many objects",
            "8192",
        ),
        (
            format!("objects = [{{ at = [{}] }}]", many("'c'", 342)),
            "too many places",
            "1024",
        ),
        (
            format!("spots.a = [{}]", many("'c'", 34)),
            "too many spots",
            "100",
        ),
        (
            format!("routes.a = [{}]", many("'c'", 2731)),
            "too many waypoints",
            "8192",
        ),
        (
            format!("objects = [{}]", each(4097, "size = [#, 1, 1]")),
            "different boxes",
            "4096",
        ),
        (
            format!("objects = [{}]", each(513, "prop = 'ball', scale = #")),
            "different props",
            "512",
        ),
        (format!("goal = '{}'", "a".repeat(241)), "too long", "240"),
        (format!("goal = {}", "[".repeat(100_000)), "32 deep", ""),
    ];
    for (keys, cause, remedy) in cases {
        bad_level(&format!("{ROOM}{keys}"), cause, remedy);
    }
    let huge = compile(&" ".repeat((16 << 20) + 1), Detail::Rules).unwrap_err();
    assert_eq!(huge.cause(), "levels/test.toml is over 16 MiB");
}

#[test]
fn in_a_level_too_large_for_the_console() {
    let crowd = format!(
        "{ROOM}objects = [{}]",
        "{ kind = 'beacon', at = 'c' }, ".repeat(2730)
    );
    let error = compile(&crowd, Detail::Rules).unwrap_err();
    assert!(error.cause().contains("the console has"), "{error}");
}

#[test]
fn in_a_pack() {
    let files = [
        ("levels/a.toml", "number = 2"),
        ("levels/b.toml", "number = 2"),
    ];
    let error = Pack::from_files(files).map(drop).unwrap_err();
    expect(
        &error,
        "levels/b.toml",
        "number = 2",
        "`a` has number 2 too",
        "its own",
    );
    let error = Pack::from_files([("pack.toml", "finale = 'x'"), files[0]])
        .map(drop)
        .unwrap_err();
    expect(&error, "pack.toml", "finale = 'x'", "no level `x`", "a");
}

#[test]
fn an_error_never_carries_a_sources_control_characters() {
    let error = Scenario::parse("run.toml", "\"\\u001b[2J\" = 1").unwrap_err();
    assert_eq!(error.cause(), "` [2J` is not a key here");
}
