//! The default fields see a port that plays another game, though its player moves just the same.

use std::sync::Arc;

use lockstep::Scenario;
use playpen_compare::{Bench, Options, Ports, Subject};
use playpen_content::Pack;

const LEVEL: &str = r#"
version = 1
number = 1
title = "Shed"
player = "pip"
start = { at = "@", heading = "north" }
map = '''
# # # # # # # #
# .A. . . . .g#
# . . . . . . #
# . . .@. . . #
# .b. . . . .c#
# # # # # # # #
'''
objects = [
  { kind = "beacon", at = "b" },
  { prop = "tock", name = "guard", at = "g", heading = "north" },
]
counters = ["ticks"]
rules = [
  { on = "begin", do = "clock 60" },
  { on = "frame", do = "add ticks" },
  { if = "5 ticks", do = "win" },
]

[rooms]
shed = { at = "A", height = 6 }
"#;

/// The fields that differ first, and the notes, when the port's level has `from` changed to `to`.
fn first_difference(from: &str, to: &str) -> Option<(Vec<String>, Vec<String>)> {
    let pack = |text: &str| Arc::new(Pack::from_files([("levels/shed.toml", text)]).unwrap());
    let subject = Subject::new(pack(LEVEL), Options::default()).unwrap();
    let ports = Ports::Ours(pack(&LEVEL.replace(from, to)), |_, _| {
        Err("no picture".into())
    });
    let bench = Bench {
        subject: &subject,
        ports,
        why: false,
    };
    let scenario = Scenario::parse("run", "level = 'shed'\npad = '8 none'").unwrap();
    let case = subject.case(&scenario).unwrap();
    let outcome = bench.compare(&case, "run".as_ref(), None).unwrap().outcome;
    let fields = outcome.divergence?.fields().map(String::from).collect();
    Some((fields, outcome.notes))
}

#[test]
fn another_outcome_clock_counter_or_cast_diverges() {
    assert_eq!(first_difference("Shed", "Hut"), None);
    for (from, to, field) in [
        ("5 ticks", "50 ticks", "outcome"),
        ("clock 60", "clock 9", "clock"),
        ("add ticks", "add ticks 2", "counter0"),
        (
            "heading = \"north\" },\n]",
            "heading = \"east\" },\n]",
            "objects.1.heading",
        ),
        (
            "},\n]\ncounters",
            "},\n{ prop = \"tock\", at = \"c\" }]\ncounters",
            "object_count",
        ),
    ] {
        let (found, _) = first_difference(from, to).expect(to);
        assert!(found.contains(&field.into()), "{field} among {found:?}");
    }
}

#[test]
fn an_object_with_no_name_is_compared_by_its_number_and_told_by_its_kind() {
    let (fields, notes) = first_difference("at = \"b\"", "at = \"c\"").unwrap();
    assert_eq!(fields, ["objects.0.x"]);
    assert_eq!(notes, ["objects.0 is `beacon`, in shed"]);
}
