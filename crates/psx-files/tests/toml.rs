//! The limits on TOML, each at its edge, and the kinds of error.

use psx_files::toml::{Table, Value};
use psx_files::{ErrorKind, Result};

fn parse(text: &str) -> Result<Value> {
    Value::parse("a.toml", text.as_bytes())
}

#[track_caller]
fn edge(most: usize, cause: &str, text: impl Fn(usize) -> String) {
    parse(&text(most)).unwrap();
    let error = parse(&text(most + 1)).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Limit && error.cause().contains(cause),
        "{error:?}"
    );
}

#[test]
fn tokens_and_tables_are_counted() {
    edge(50_000, "over 50000 braces", |count| {
        format!("a = [{}]", "{},".repeat(count))
    });
    edge(500_000, "over 500000 words", |count| "\n".repeat(count));
}

#[test]
fn brackets_and_dotted_keys_nest_together() {
    edge(32, "32 deep", |count| {
        format!("a = {}1{}", "[".repeat(count), "]".repeat(count))
    });
    edge(32, "32 deep", |count| {
        format!("{}a = 1", "a.".repeat(count))
    });
    edge(16, "32 deep", |count| {
        format!("{}a = 1{}", "a.a = {".repeat(count), "}".repeat(count))
    });
}

#[test]
fn the_deepest_nesting_that_the_parser_allows_fits_a_threads_stack() {
    for depth in [40, 78, 79, 80, 2000] {
        let key = format!("{}a = {{", "a.".repeat(depth.min(79)));
        assert!(parse(&format!("{}a = 1{}", key.repeat(depth), "}".repeat(depth))).is_err());
    }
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
fn text_and_comments_count_once() {
    let long = "[{. ".repeat(200_000);
    parse(&format!("# {long}\na = ['{long}']")).unwrap();
}

#[test]
fn a_program_can_tell_errors_apart() {
    let kind = |text: &[u8]| {
        let read =
            |keys: &mut Table<'_>| keys.version(1).and_then(|_| keys.require::<String>("name"));
        let name = Value::parse("a.toml", text).and_then(|file| file.table(read));
        name.err().map(|error| error.kind())
    };
    assert_eq!(kind(b"name = 'a' # caf\xe9"), None);
    assert_eq!(kind(b"name = 'caf\xe9'"), Some(ErrorKind::Syntax));
    assert_eq!(kind(b""), Some(ErrorKind::Missing));
    assert_eq!(kind(b"naem = 'a'"), Some(ErrorKind::Unknown));
    assert_eq!(kind(b"name = 1"), Some(ErrorKind::Invalid));
    assert_eq!(kind(b"version = 2"), Some(ErrorKind::Version));
    assert_eq!(
        Value::open("no such file".as_ref()).unwrap_err().kind(),
        ErrorKind::Io
    );
}
