//! The globs of the options, matched against node names.

use globset::{Candidate, GlobBuilder, GlobSet};

use super::tags::Tag;
use super::{ImportOptions, Problem};

pub struct Globs<'a> {
    /// In order of precedence.
    tags: Vec<(Tag, Glob<'a>)>,
    /// Each with the area that it gives to the ground.
    grounds: Vec<(&'a str, Glob<'a>)>,
    colliders: Vec<((), Glob<'a>)>,
}

struct Glob<'a> {
    /// The option that it is from.
    key: &'static str,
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
            (Tag::From, &options.navfrom),
            (Tag::To, &options.navto),
            (Tag::Start, &options.navstart),
            (Tag::Area, &options.navarea),
            (Tag::NoFloor, &options.nofloor),
        ];
        let mut globs = Self { tags: Vec::new(), grounds: Vec::new(), colliders: Vec::new() };
        for (tag, texts) in lists {
            for text in texts {
                globs.tags.push((tag, Glob::new(tag.suffix(), text)?));
            }
        }
        for text in &options.area {
            let Some((area, glob)) = text.split_once(':').filter(|(area, _)| !area.is_empty()) else {
                let cause = "write AREA:GLOB, such as Road:Street*; for volumes, use navarea".into();
                return Err(Problem::Glob { tag: "area", glob: text.clone(), cause });
            };
            globs.grounds.push((area, Glob::new("area", glob)?));
        }
        for text in &options.collider {
            globs.colliders.push(((), Glob::new("collider", text)?));
        }
        Ok(globs)
    }

    /// The tag of the first glob that matches `name`.
    pub fn tag_of(&mut self, name: &str) -> Option<Tag> {
        first_match(&mut self.tags, name)
    }

    /// The area of the first glob that matches `name`.
    pub fn ground_area_of(&mut self, name: &str) -> Option<&'a str> {
        first_match(&mut self.grounds, name)
    }

    pub fn is_collider(&mut self, name: &str) -> bool {
        first_match(&mut self.colliders, name).is_some()
    }

    /// The name of a traversal whose end a glob has tagged: the node's, less the last plain part of the glob.
    ///
    /// So `*_bottom` and `*_top` make `Ladder_bottom` and `Ladder_top` the ends of `Ladder`. Where that leaves
    /// nothing, globs pair up by their places in the two lists, under the name of the start.
    pub fn traversal_name(&self, end: Tag, name: &str) -> Option<String> {
        let of_tag = |wanted| self.tags.iter().filter(move |(tag, _)| *tag == wanted).map(|(_, glob)| glob);
        let (place, glob) =
            of_tag(end).enumerate().find(|(_, glob)| glob.matches(name, &Candidate::new(name)))?;
        let plain = if glob.text == name { name } else { glob.last_plain_part() };
        let (before, after) = name.rsplit_once(plain)?;
        let rest = format!("{}{after}", before.trim_end_matches(['-', '_', ' ']));
        if rest.is_empty() || rest.starts_with('.') {
            return Some(format!("{}{rest}", of_tag(Tag::From).nth(place)?.last_plain_part()));
        }
        Some(rest.trim_start_matches(['-', '_', ' ']).to_owned())
    }

    pub fn unmatched_warnings(&self) -> impl Iterator<Item = String> {
        let all = self.tags.iter().map(|(_, glob)| glob).chain(self.grounds.iter().map(|(_, glob)| glob));
        let all = all.chain(self.colliders.iter().map(|(_, glob)| glob));
        all.filter(|glob| !glob.has_matched).map(|Glob { key, text, .. }| {
            format!(
                "the {key} glob {text:?} matches no node; it must match a whole name, in the same letter case"
            )
        })
    }
}

/// Every glob is tried, so that each knows whether it has matched anything.
fn first_match<T: Copy>(globs: &mut [(T, Glob)], name: &str) -> Option<T> {
    let candidate = Candidate::new(name);
    let mut first = None;
    for (meaning, glob) in globs {
        if glob.matches(name, &candidate) {
            glob.has_matched = true;
            first = first.or(Some(*meaning));
        }
    }
    first
}

impl<'a> Glob<'a> {
    fn new(key: &'static str, text: &'a str) -> Result<Self, Problem> {
        // Escapes are off by default on Windows, and a config must mean the same everywhere.
        let glob = GlobBuilder::new(text).backslash_escape(true).build();
        let matcher = glob.and_then(|glob| GlobSet::new([glob])).map_err(|error| Problem::Glob {
            tag: key,
            glob: text.to_owned(),
            cause: error.kind().to_string(),
        })?;
        Ok(Self { key, text, matcher, has_matched: false })
    }

    fn matches(&self, name: &str, candidate: &Candidate) -> bool {
        // A name such as `Door [2]` can be given as it is.
        self.text == name || self.matcher.is_match_candidate(candidate)
    }

    fn last_plain_part(&self) -> &'a str {
        self.text.rsplit(['*', '?']).find(|part| !part.is_empty()).unwrap_or_default()
    }
}
