//! Any text is either refused or a rule, and a rule's spelling reads back as that rule.

#![no_main]

use vivify::Rule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rule) = Rule::parse_keeping_states(text) {
        assert_eq!(Rule::parse_keeping_states(&rule.to_string()), Ok(rule));
    }
});
