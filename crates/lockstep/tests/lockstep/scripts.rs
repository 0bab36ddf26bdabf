use crate::ball::*;

const DEFINITIONS: &str = r#"
[define]
HEAP = 0x80100000
"length(node, so_far = 0)" = "if(node == 0, so_far, length(u32[node], so_far + 1))"
"deep(n)" = "if(n == 0, 0, 1 + deep(n - 1))"

[variables]
total = 5

[fields]
"word{i}" = "s32[ball + 4 * i]"
low = "u16[HEAP] & 0xff"

[procedures]
"link(count)" = """
let node = HEAP
repeat count - 1
  u32[node] = node + 4   # each node is its link
  node = node + 4
end
u32[node] = 0
"""
"larger(a, b)" = """
if a > b
  return a
else
  return b
end
"""
"endless()" = "endless()"
"#;

/// The value of `expression` after `steps`.
fn evaluate(steps: &str, expression: &str) -> lockstep::Result<String> {
    let plan = try_plan(
        DEFINITIONS,
        &format!("pad = '1 none'\ncompare.steps = '''\n{steps}\ntotal = {expression}'''"),
    )?;
    let (mut lines, traced) = try_trace(&original(), &plan, "total");
    traced.map(|()| lines.remove(1))
}

#[test]
fn expressions_have_the_documented_values() {
    let cases = [
        ("1 + 2 * 3 - 4", "3"),
        ("10 - 3 - 2", "5"),
        ("-7 / 2", "-3"),
        ("-7 >> 1", "-4"),
        ("-7 % 4", "-3"),
        ("0x1F & 6 == 6", "1"),
        ("1 << 4 | 3 ^ 1", "18"),
        ("~0 + !0 + !5", "0"),
        ("(2 < 3) + (3 <= 3) + (2 > 3) + (2 >= 3) + (2 != 3)", "3"),
        ("0 && 1 / 0", "0"),
        ("2 || 1 / 0", "1"),
        ("s16(0x18000) + u8(-1)", "-32513"),
        ("abs(-4) + min(1, 2) + max(1, 2)", "7"),
        ("atan2(1, 0) + sin(1024) + cos(2048)", "1024"),
        ("none + 1", "none"),
        ("s32[none]", "none"),
        ("(none == none) + (none != 0)", "2"),
        ("if(none, 1, 2)", "2"),
        ("larger(3, 9) + start", "109"),
        ("$pc == main_loop", "1"),
    ];
    let steps: String = (0..)
        .zip(cases)
        .map(|(index, case)| format!("total[{index}] = {}\n", case.0))
        .collect();
    let plan = plan(
        DEFINITIONS,
        &format!("pad = '1 none'\ncompare.steps = '''\n{steps}'''"),
    );
    let columns: Vec<String> = (0..cases.len())
        .map(|index| format!("total[{index}]"))
        .collect();
    let lines = trace(&plan, &columns.join(","));
    for ((expression, expected), value) in cases.iter().zip(lines[1].split(',')) {
        assert_eq!(value, *expected, "{expression}");
    }
}

#[test]
fn memory_is_read_and_written_by_type() {
    let value = |expression| evaluate("s32[HEAP] = -2", expression).unwrap();
    assert_eq!(
        ["s8[HEAP]", "u8[HEAP]", "u16[HEAP + 1]", "u32[HEAP]"].map(value),
        ["-2", "254", "65535", "4294967294"]
    );
    assert_eq!(
        evaluate("u32[HEAP] = 0x1234\nlow = 0x156", "u32[HEAP] == 0x1256").unwrap(),
        "1"
    );
    assert_eq!(
        evaluate("let x = 3\noriginal.x = x + 1", "s32[ball] * x").unwrap(),
        "12"
    );
}

#[test]
fn a_function_that_ends_by_calling_itself_walks_a_long_list() {
    assert_eq!(evaluate("link(5000)", "length(HEAP)").unwrap(), "5000");
}

#[test]
fn variables_have_entries_until_they_are_cleared() {
    let steps = "let i = 0\nwhile i < 3\n  total[i] = i * i\n  i = i + 1\nend";
    assert_eq!(evaluate(steps, "total[2] + total").unwrap(), "9");
    assert_eq!(
        evaluate(&format!("{steps}\nclear total"), "total[2]").unwrap(),
        "none"
    );
}

#[test]
fn play_until_stops_as_soon_as_its_condition_holds() {
    assert_eq!(
        evaluate("play right until x >= 109 within 10", "frame").unwrap(),
        "4"
    );
    assert_eq!(evaluate("play (1 + 1) right+cross", "y").unwrap(), "8");
}

#[test]
fn reserved_memory_is_zeroed_and_then_put_back() {
    let procedure = "procedures.'borrow()' = ['let at = reserve(6)', 'expect u32[at] == 0', 'u32[at] = 1', 'return at']";
    let steps =
        "['let at = borrow()', 'u32[at] = 77', 'expect borrow() == at', 'expect u32[at] == 77']";
    try_compare(
        procedure,
        &format!("pad = '1 none'\ncompare.steps = {steps}"),
        Fault::None,
    )
    .unwrap();
}

#[test]
fn a_hook_can_return_for_the_guests_function() {
    let plan = plan(
        "hooks.hold = { at = 'read_pad', during = 'play', do = 'return 0x80' }",
        "pad = '3 none'",
    );
    assert_eq!(trace(&plan, "x"), ["x", "100", "97", "94"]);
}

#[test]
fn a_trace_reads_fields_symbols_addresses_and_expressions() {
    let columns = format!("x, ball, {:#x}, max(y, 10)", label("ball") + 4);
    let headings = format!("x,ball,{:#x},max(y, 10)", label("ball") + 4);
    assert_eq!(
        trace(&plan("", "pad = '2 right+cross'"), &columns),
        [&headings, "103,103,8,10", "106,106,15,15"]
    );
    let (_, traced) = try_trace(&original(), &plan("", "pad = '1 none'"), "tick");
    assert_says(traced.unwrap_err(), &["did you mean `ticks`?"]);
}

#[test]
fn a_trace_that_fails_has_given_the_rows_before() {
    let plan = plan("frame.when = 'frame < 2'", "pad = '5 right'");
    let (lines, traced) = try_trace(&original(), &plan, "x");
    assert_eq!(lines, ["x", "103", "106"]);
    assert_says(traced.unwrap_err(), &["after frame 2"]);
}

#[test]
fn a_script_that_goes_wrong_names_its_line() {
    let error = |steps| evaluate(steps, "0").unwrap_err();
    assert_says(
        error("\ntotal = 1 / (start - 100)"),
        &["run.toml:4", "divides by zero"],
    );
    assert_says(
        error("total = u32[0x70000000]"),
        &["run.toml:3", "no memory at 0x70000000"],
    );
    assert_says(error("x = none"), &["`none` cannot be written"]);
    assert_says(error("HEAP = 1"), &["`HEAP` cannot be assigned"]);
    assert_says(error("dt = 1000"), &["not a frame's length"]);
    assert_says(error("run to update"), &["between frames"]);
    assert_says(
        error("copy word{0..99999999999}"),
        &["more than 250000 fields"],
    );
    assert_says(error("call(read_pad)"), &["did not return"]);
    assert_says(
        try_compare("frame.after = 'play 1 none'", ROLL, Fault::None).unwrap_err(),
        &["inside a frame"],
    );
    assert_says(
        try_compare("boot.do = 'copy x'", ROLL, Fault::None).unwrap_err(),
        &["move this to `start`"],
    );
}

#[test]
fn what_would_never_end_is_stopped() {
    let error = |steps| evaluate(steps, "0").unwrap_err();
    assert_says(error("total = deep(100000)"), &["nested more than"]);
    assert_says(error("endless()"), &["nested more than"]);
    assert_says(error("while 1\nrest()\nend"), &["with no frame played"]);
}

#[test]
fn a_chain_of_pointers_reads_as_the_interpreter_reads_it() {
    let amendment = "
        define.'word(i)' = 'ball + 4 * i'
        variables.skip = 0
        frame.after = '''
            skip = 12 - skip
            u32[0x80100000] = ball + skip'''";
    for value in [
        "s32[word(3)] - 5",
        "7 + u8[ball + 1]",
        "1 - s32[ball]",
        "s16[u32[0x80100000] + 4 - 4]",
        "s32[ball + skip]",
        "s32[word(frame % 4)]",
        "s32[word(u32[0x80100004])]",
    ] {
        let fields =
            format!("fields.chained = '{value}'\nfields.interpreted = 'if(1, {value}, 0)'");
        let plan = plan(&format!("{amendment}\n{fields}"), "pad = '5 right'");
        let rows = |field| trace(&plan, field).split_off(1);
        assert_eq!(rows("chained"), rows("interpreted"), "{value}");
    }
}
