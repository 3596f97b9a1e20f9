//! The readers of text other than patterns: `FORMAT` is `link`, `tally`, `lesson`, `commands` or `homework`.

#![no_main]

use std::sync::LazyLock;

use vivify::fuzzing;

static READER: LazyLock<fn(&str)> = LazyLock::new(|| match std::env::var("FORMAT").as_deref() {
    Err(_) | Ok("link") => fuzzing::link,
    Ok("tally") => fuzzing::tally,
    Ok("lesson") => fuzzing::lesson,
    Ok("pasted_rules") => fuzzing::pasted_rules,
    Ok("label") => fuzzing::label,
    Ok("script_cells") => fuzzing::script_cells,
    Ok("commands") => fuzzing::commands,
    Ok("homework") => fuzzing::homework,
    Ok(other) => panic!("there is no format called {other}"),
});

libfuzzer_sys::fuzz_target!(|text: &str| READER(text));
