//! The limits on TOML's bulk, each at its edge.

use psx_files::check_toml_bulk;

#[track_caller]
fn edge(most: usize, cause: &str, text: impl Fn(usize) -> String) {
    assert_eq!(check_toml_bulk(&text(most)), Ok(()));
    let found = check_toml_bulk(&text(most + 1)).unwrap_err().cause;
    assert!(found.contains(cause), "{found}");
}

#[test]
fn tokens_and_tables_are_counted() {
    edge(500_000, "over 500000 words", |count| "\n".repeat(count));
    edge(50_000, "over 50000 braces", |count| {
        format!("a = [{}]", "{},".repeat(count))
    });
    edge(50_000, "over 50000 braces", |count| {
        "a.b = 1\n".repeat(count)
    });
}

#[test]
fn brackets_and_dotted_keys_nest_together() {
    edge(32, "32 deep", |count| {
        format!("a = {}", "[\n".repeat(count))
    });
    edge(32, "32 deep", |count| {
        format!("{}a = 1", "a.".repeat(count))
    });
    edge(16, "32 deep", |count| "a.a = {".repeat(count));
}

#[test]
fn a_key_is_short_wherever_it_stands() {
    for form in ["@ = 1", "@.a = 1", "a = 1\n[b.@ ]", "a = { @ = 1 }"] {
        edge(1000, "over 1000 bytes", |count| {
            form.replace('@', &"k".repeat(count))
        });
    }
}

#[test]
fn text_and_comments_count_once_and_neighbours_are_not_nested() {
    let long = "[{. ".repeat(200_000);
    let text = format!(
        "# {long}\na = ['{long}']\nb = [{}]",
        "[1.5], 2.5, ".repeat(100)
    );
    assert_eq!(check_toml_bulk(&text), Ok(()));
}
