//! Takes typed values out of TOML tables, and says on which line one is wrong and what it should be.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::text::{shortened, suggestion};

/// What is wrong, and how to mend it.
pub struct Mistake {
    pub line: usize,
    pub message: String,
}

/// The text of a config.
pub struct Source<'a> {
    text: &'a str,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() }
    }

    pub fn parse(&self) -> Result<DeTable<'a>, Mistake> {
        DeTable::parse(self.text).map(Spanned::into_inner).map_err(|error| {
            let line = self.line(error.span().unwrap_or_default());
            let text = self.text.lines().nth(line - 1).unwrap_or_default().trim();
            let message = format!("{} in `{}`{}", error.message(), shortened(text), syntax_advice(text));
            Mistake { line, message }
        })
    }

    fn line(&self, span: Range<usize>) -> usize {
        1 + self.line_ends.partition_point(|&end| end < span.start)
    }
}

/// For the slips that the parser's own message leaves a puzzle.
fn syntax_advice(line: &str) -> &'static str {
    let has_decimal_comma =
        |bytes: &[u8]| bytes[1] == b',' && bytes[0].is_ascii_digit() && bytes[2].is_ascii_digit();
    if line.contains(['\u{201c}', '\u{201d}', '\u{2018}', '\u{2019}']) {
        "; use straight quotes"
    } else if line.contains('\u{a0}') {
        "; the line has a no-break space, so type its spaces again"
    } else if line.contains('\\') {
        "; write paths with /, and put other text that has \\ in single quotes"
    } else if !line.contains('[') && line.as_bytes().windows(3).any(has_decimal_comma) {
        "; write a number as 0.5 and a point as [1, 2, 3]"
    } else {
        ""
    }
}

/// Keys that people put in the wrong table, and where each belongs.
const HOMES: [(&[&str], &str); 6] = [
    (&["scene", "map"], "it belongs under [[level]]"),
    (
        &["rule", "rules", "from", "to", "expect", "max_bytes"],
        "a rule starts with [[level.rule]], below its level",
    ),
    (&["radius", "height", "step", "flyer", "walker"], "an agent is [agents.NAME] with a radius under it"),
    (&["drop", "climb", "jump"], "it belongs under a walker's [agents.NAME]"),
    (&["costs", "avoid", "may_use"], "it belongs under a [[level.rule]]"),
    (super::settings::KEYS, "it belongs above the first table, or right under [[level]]"),
];

#[derive(Clone, Copy)]
pub struct Table<'a> {
    source: &'a Source<'a>,
    entries: &'a DeTable<'a>,
    pub line: usize,
}

impl<'a> Table<'a> {
    pub fn top(source: &'a Source<'a>, entries: &'a DeTable<'a>) -> Self {
        Self { source, entries, line: 1 }
    }

    pub fn mistake(&self, message: impl Into<String>) -> Mistake {
        Mistake { line: self.line, message: message.into() }
    }

    pub fn mistake_at(&self, key: &str, message: impl Into<String>) -> Mistake {
        let line = self.entries.get(key).map_or(self.line, |value| self.source.line(value.span()));
        Mistake { line, message: message.into() }
    }

    pub fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// In the order of the file.
    pub fn keys(&self) -> Vec<&'a str> {
        let mut keys: Vec<_> = self.entries.keys().collect();
        keys.sort_by_key(|key| key.span().start);
        keys.into_iter().map(|key| key.get_ref().as_ref()).collect()
    }

    /// Refuses any other key.
    pub fn allow(&self, known: &[&[&str]]) -> Result<(), Mistake> {
        let known = known.concat();
        let Some(key) = self.keys().into_iter().find(|key| !known.contains(key)) else { return Ok(()) };
        let message = match HOMES.iter().find(|(keys, _)| keys.contains(&key)) {
            Some((_, home)) => format!("the key {key:?} is not known here; {home}"),
            None => format!("unknown key {key:?}; {}", suggestion(key, known)),
        };
        Err(self.mistake_at(key, message))
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str, expected: &str) -> Result<Option<T>, Mistake> {
        self.checked(key, expected, |_| true)
    }

    /// The value of `key`, if it has one. `expected` describes both the type and `is_valid`.
    pub fn checked<T: DeserializeOwned>(
        &self,
        key: &str,
        expected: &str,
        is_valid: impl FnOnce(&T) -> bool,
    ) -> Result<Option<T>, Mistake> {
        let Some(value) = self.entries.get(key) else { return Ok(None) };
        let read = T::deserialize(ValueDeserializer::from(value.clone())).ok().filter(is_valid);
        read.map(Some).ok_or_else(|| {
            let found = self.source.text.get(value.span()).unwrap_or_default();
            self.mistake_at(key, format!("{key} must be {expected}, not {}", shortened(found)))
        })
    }

    /// A length above zero.
    pub fn length(&self, key: &str) -> Result<Option<f32>, Mistake> {
        self.checked(key, "a number of metres above 0", |&metres: &f32| metres > 0.0 && metres.is_finite())
    }

    /// A list of names. One name needs no brackets.
    pub fn names(&self, key: &str) -> Result<Option<Vec<String>>, Mistake> {
        match self.entries.get(key).and_then(|value| value.get_ref().as_str()) {
            Some(name) => Ok(Some(vec![name.to_owned()])),
            None => self.get(key, "a list of names, such as [\"Front\", \"Back\"]"),
        }
    }

    /// One of a few words.
    pub fn choice<T: Copy>(&self, key: &str, choices: &[(&str, T)]) -> Result<Option<T>, Mistake> {
        let words: Vec<_> = choices.iter().map(|(word, _)| format!("{word:?}")).collect();
        let find = |given: &String| choices.iter().find(|(word, _)| word == given).map(|&(_, value)| value);
        Ok(self.checked(key, &words.join(" or "), |given| find(given).is_some())?.as_ref().and_then(find))
    }

    /// The table under `key`, which is written as `header`.
    pub fn table(&self, key: &str, header: &str) -> Result<Option<Self>, Mistake> {
        let table = |value| self.nested(value).ok_or_else(|| self.not_a_table(key, header));
        self.entries.get(key).map(table).transpose()
    }

    /// The list of tables under `key`, each of which is written as `header`.
    pub fn tables(&self, key: &str, header: &str) -> Result<Vec<Self>, Mistake> {
        let Some(value) = self.entries.get(key) else { return Ok(Vec::new()) };
        let tables =
            value.get_ref().as_array().and_then(|list| list.iter().map(|one| self.nested(one)).collect());
        tables.ok_or_else(|| self.not_a_table(key, header))
    }

    fn not_a_table(&self, key: &str, header: &str) -> Mistake {
        self.mistake_at(key, format!("write {key:?} as {header}, with its keys on the lines below"))
    }

    fn nested(&self, value: &'a Spanned<DeValue<'a>>) -> Option<Self> {
        Some(Self {
            source: self.source,
            entries: value.get_ref().as_table()?,
            line: self.source.line(value.span()),
        })
    }
}
