//! The globs of the options, matched against node names.

use globset::{Candidate, GlobBuilder, GlobSet};

use super::tags::Tag;
use super::{ImportOptions, Problem};

/// In order of precedence.
pub struct Globs<'a>(Vec<Glob<'a>>);

struct Glob<'a> {
    tag: Tag,
    text: &'a str,
    matcher: GlobSet,
    has_matched: bool,
}

impl<'a> Globs<'a> {
    pub fn new(options: &'a ImportOptions) -> Result<Self, Problem> {
        let lists = [
            (Tag::Ignore, &options.ignore),
            (Tag::Door, &options.door),
            (Tag::Window, &options.window),
            (Tag::Obstacle, &options.obstacle),
            (Tag::NoFloor, &options.nofloor),
        ];
        let globs =
            lists.into_iter().flat_map(|(tag, texts)| texts.iter().map(move |text| Glob::new(tag, text)));
        globs.collect::<Result<_, _>>().map(Self)
    }

    /// The tag of the first glob that matches `name`.
    pub fn tag_of(&mut self, name: &str) -> Option<Tag> {
        let candidate = Candidate::new(name);
        let mut tag = None;
        for glob in &mut self.0 {
            // A name such as `Door [2]` can be given as it is.
            if glob.text == name || glob.matcher.is_match_candidate(&candidate) {
                glob.has_matched = true;
                tag = tag.or(Some(glob.tag));
            }
        }
        tag
    }

    pub fn unmatched_warnings(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter(|glob| !glob.has_matched).map(|Glob { tag, text, .. }| {
            format!(
                "the {} glob {text:?} matches no node; it must match a whole name, in the same letter case",
                tag.word()
            )
        })
    }
}

impl<'a> Glob<'a> {
    fn new(tag: Tag, text: &'a str) -> Result<Self, Problem> {
        // Escapes are off by default on Windows, and a config must mean the same everywhere.
        let glob = GlobBuilder::new(text).backslash_escape(true).build();
        let matcher = glob.and_then(|glob| GlobSet::new([glob])).map_err(|error| Problem::Glob {
            tag: tag.word(),
            glob: text.to_owned(),
            cause: error.kind().to_string(),
        })?;
        Ok(Self { tag, text, matcher, has_matched: false })
    }
}
