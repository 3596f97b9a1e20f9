//! Any text is either refused or a rule, and a rule's spelling reads back as that rule.

#![no_main]

use vivify::Rule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(rule) = text.parse::<Rule>() {
        assert_eq!(rule.to_string().parse(), Ok(rule));
    }
});
