use lockstep::{Plan, Replica, Report, Scenario, Section};

use crate::ball::*;

fn why(scenario: &str, fault: Fault) -> String {
    let divergence = compare(scenario, fault).divergence.unwrap();
    original()
        .why(&plan("", scenario), &divergence, None)
        .unwrap()
}

#[test]
fn why_names_the_store_its_function_its_arguments_and_its_caller() {
    let text = why(ROLL, Fault::SlowLeft);
    let store = label("update") + 0x2c;
    for part in [
        format!(
            "In frame 32 of the original, `x`, at {:#x} (ball), had 1 write",
            label("ball")
        ),
        format!(
            "133 -> 130 at {:#x} by the store at {store:#x} update+0x2c (0x80, 0xa,",
            label("ball")
        ),
        "called from 0x800100".to_owned(),
        "addiu   t1, t1, -3".to_owned(),
        format!("> {store:x}  ad090000  sw "),
    ] {
        assert!(text.contains(&part), "no `{part}` in:\n{text}");
    }
}

#[test]
fn why_says_so_when_the_original_did_not_write_the_field() {
    let text = why(
        "pad = '1 none'\ncompare.profile.fields.x = 's32[port2 + 8]'",
        Fault::None,
    );
    assert!(text.contains("nothing wrote `x`"), "{text}");
}

#[test]
fn why_names_the_instruction_in_which_two_originals_differ() {
    let plan = plan("frame.latency = 0", ROLL);
    let patched = SOURCE
        .replace("li t3, 8", "li t3, 9")
        .replace("t1, t1, -3", "t1, t1, -4");
    let (first, second) = (original(), original_from(&patched));
    let outcome = plan
        .compare(
            &first.record(&plan).unwrap(),
            &mut Replica::new(&second, &plan).unwrap(),
        )
        .unwrap();
    let text = first
        .why(&plan, &outcome.divergence.unwrap(), Some(&second))
        .unwrap();
    assert!(
        text.starts_with(&format!(
            "The instruction at {:#x} (update+0x4c) differs, and ran in frame 12",
            label("update") + 0x4c
        )),
        "{text}"
    );
    assert_eq!(
        text.matches("The instruction at").count(),
        1,
        "the other patch did not run in that frame"
    );
    assert!(
        text.contains("0 -> 8 at") && text.contains("0 -> 9 at") && text.contains("<- differs"),
        "{text}"
    );
}

#[test]
fn the_screen_is_that_of_the_frame() {
    let screen = original().screen(&plan("", ROLL), 10).unwrap();
    let pixel = |x: u32, y: u32| &screen.rgb[3 * (y * screen.width + x) as usize..][..3];
    // The ball has rolled from 40 to 70.
    assert_eq!(
        (pixel(69, 185)[0] > 200, pixel(70, 185)[0] > 200),
        (false, true)
    );
    assert_says(
        original().screen(&plan("", ROLL), 37).unwrap_err(),
        &["no frame 37", "1 to 36"],
    );
}

#[test]
fn a_report_has_every_field_both_paths_and_the_screens_and_keeps_text_as_text() {
    let scenario = Scenario::parse(
        "<script>alert(1)</script>",
        &format!("{ROLL}known_failure = '<img src=x>'"),
    )
    .unwrap();
    let plan = Plan::new(&profile_from(PROFILE).unwrap(), &scenario).unwrap();
    let (original, mut port) = (original(), Ball::with(Fault::SlowLeft));
    let mut section = Section::new(&plan, plan.compare_and_plot(&original, &mut port).unwrap());
    section.add_screens(&plan, &original, &mut port);
    let mut report = Report::default();
    report.add(&section, true).unwrap();
    let mut page = Vec::new();
    report.write(None, &mut page).unwrap();
    let page = String::from_utf8(page).unwrap();
    assert_eq!(page.matches("<svg").count(), 4 + 1);
    assert_eq!(page.matches("<path class=\"port\" d=\"M").count(), 4 + 1);
    assert_eq!(page.matches("<img").count(), 1);
    assert!(page.contains("does not support `picture`") && page.contains("differs from frame 32"));
    assert!(!page.contains("<script") && page.contains("&lt;script&gt;") && !page.contains("://"));
}
