//! Finding a script's words among other text.

const CHANGING_CELLS: [&str; 12] = [
    "PASTE",
    "KILLGLIDERS",
    "RANDOMIZE",
    "RANDOMIZE2",
    "RANDCELLS",
    "RANDSEED",
    "RANDWIDTH",
    "RANDHEIGHT",
    "RANDFILL",
    "RANDCHANCE",
    "RANDREVERSIBLE",
    "RANDFIXEDPOP",
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Word<'a> {
    Plain(&'a str),
    /// What stood between quotation marks, with single spaces.
    Text(String),
}

/// The command's usual spelling, if it changes the cells.
pub(crate) fn changes_cells(word: &str) -> Option<&'static str> {
    CHANGING_CELLS.into_iter().find(|command| word.eq_ignore_ascii_case(command))
}

/// Tells, line by line, which text belongs to a script.
#[derive(Default)]
pub(crate) struct ScriptLines {
    is_in_script: bool,
}

impl ScriptLines {
    /// Whether any of this line is part of a script.
    pub(crate) fn read(&mut self, line: &str) -> bool {
        let mut has_script = self.is_in_script;
        if has_script || line.contains("[[") {
            for word in line.split_whitespace() {
                self.is_in_script |= after_opening(word).is_some();
                has_script |= self.is_in_script;
                self.is_in_script &= !word.ends_with("]]");
            }
        }
        has_script
    }
}

/// What follows `[[`, if the word opens a script. A wiki's link, such as `[[Glider]]`, opens none.
fn after_opening(word: &str) -> Option<&str> {
    let rest = word.strip_prefix("[[")?;
    let is_command = rest.bytes().all(|letter| letter.is_ascii_uppercase());
    (is_command || changes_cells(rest.trim_end_matches(']')).is_some()).then_some(rest)
}

pub(super) fn between_brackets<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Word<'a>> {
    let lines = lines.skip_while(|line| !line.contains("[[")).enumerate();
    let all: Vec<_> =
        lines.flat_map(|(number, line)| line.split_whitespace().map(move |word| (number, word))).collect();
    let (mut words, mut rest, mut is_in_script) = (Vec::new(), &all[..], false);
    while let Some(&(_, word)) = rest.first() {
        if is_in_script && word.starts_with('"') {
            let (text, after) = rest.split_at(length_of_text(rest));
            let text = text.iter().map(|&(_, word)| word).collect::<Vec<_>>().join(" ");
            is_in_script = !text.ends_with("]]");
            let text = text[1..].strip_suffix("]]").unwrap_or(&text[1..]);
            words.push(Word::Text(text.strip_suffix('"').unwrap_or(text).trim().to_owned()));
            rest = after;
            continue;
        }
        rest = &rest[1..];
        let Some(word) = after_opening(word).or(is_in_script.then_some(word)) else { continue };
        // A snippet's name may end in a bracket of its own, as in `glider[4]`.
        let last = word.strip_suffix("]]");
        is_in_script = last.is_none();
        words.extend(Some(last.unwrap_or(word)).filter(|word| !word.is_empty()).map(Word::Plain));
    }
    words
}

/// How many of these words, each with its line's number, make up the quoted text that the first one opens. It may
/// span lines. But if it is never closed it ends with its line, so as not to hide the commands on later ones.
fn length_of_text(words: &[(usize, &str)]) -> usize {
    let first_line = words[0].0;
    for (at, &(line, word)) in words.iter().enumerate() {
        let word = if at == 0 { &word[1..] } else { word };
        let opens_another = word.len() > 1 && word.starts_with('"');
        if line != first_line && (opens_another || word == "]]") {
            break;
        }
        if word.strip_suffix("]]").unwrap_or(word).ends_with('"') {
            return at + 1;
        }
    }
    words.iter().take_while(|&&(line, _)| line == first_line).count()
}
