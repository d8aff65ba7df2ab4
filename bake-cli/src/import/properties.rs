//! The custom properties (`extras`) that navbake reads, in the forms that exporters write them.

use glam::DVec3;
use gltf::json;
use serde_json::{Map, Value};

use super::tags::Tag;
use super::{Problem, spelling};

const NAV: &str = "nav";
const OBSTACLE: &str = "PathfindingObstacle";
const OPEN_ANGLE: &str = "open_angle";
const OPEN_OFFSET: &str = "open_offset";
const AREA: &str = "area";
const KIND: &str = "kind";
const BOTH_WAYS: &str = "both_ways";
const COST: &str = "cost";
const AGENTS: &str = "agents";

/// What one node or mesh says.
#[derive(Default)]
pub struct Properties {
    pub tag: Option<Tag>,
    pub is_obstacle: Option<bool>,
    open_angle: Option<Value>,
    open_offset: Option<Value>,
    /// Likely slips, each worded to follow the node's name.
    pub doubts: Vec<String>,
    /// Only text counts, since building models have numbers of square metres under this key.
    pub area: Option<String>,
    /// These keys are common words, so they mean something only on the end of a traversal.
    of_end: Map<String, Value>,
    pub doubts_of_end: Vec<String>,
}

/// What one end says of its traversal.
#[derive(Clone, Default)]
pub struct Passage {
    pub kind: Option<String>,
    pub both_ways: Option<bool>,
    pub cost: Option<f32>,
    pub agents: Option<Vec<String>>,
}

/// How a door or window moves when it opens.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Opening {
    /// About the node's Y axis.
    pub degrees: Option<f64>,
    /// In metres, along the node's axes.
    pub offset: Option<DVec3>,
}

impl Opening {
    /// The other, if this one says nothing.
    pub fn or(self, other: Self) -> Self {
        if self == Self::default() { other } else { self }
    }
}

impl Properties {
    pub fn read(extras: &json::Extras) -> Self {
        let mut properties = Self::default();
        // Extras may be any JSON, and only an object can hold properties.
        let object: Option<Map<String, Value>> =
            extras.as_ref().and_then(|raw| serde_json::from_str(raw.get()).ok());
        for (key, value) in object.into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            properties.set(&key, value);
        }
        properties
    }

    fn set(&mut self, key: &str, value: Value) {
        match key {
            NAV => self.set_tag(&value),
            OBSTACLE => {
                self.is_obstacle = boolean(&value);
                if self.is_obstacle.is_none() {
                    self.doubts.push(format!("has {OBSTACLE} = {value}, which is neither true nor false"));
                }
            }
            OPEN_ANGLE => self.open_angle = Some(value),
            OPEN_OFFSET => self.open_offset = Some(value),
            AREA => self.area = value.as_str().map(|area| area.trim().to_owned()),
            KIND | BOTH_WAYS | COST | AGENTS => {
                self.of_end.insert(key.to_owned(), value);
            }
            _ => {
                let doubt = |meant| format!("has the property {key:?}; did you mean {meant:?}?");
                self.doubts.extend(intended_key(key, &value).map(doubt));
                let meant = [KIND, BOTH_WAYS, COST, AGENTS]
                    .into_iter()
                    .find(|known| spelling::is_within(key, known, 1));
                self.doubts_of_end.extend(meant.map(doubt));
            }
        }
    }

    fn set_tag(&mut self, value: &Value) {
        let word = value.as_str().map(str::trim);
        self.tag = word.and_then(Tag::from_property);
        if self.tag.is_none() && word != Some("") {
            let advice = match word.and_then(spelling::nearest_tag) {
                Some(tag) => format!("did you mean {:?}?", tag.property()),
                None => format!(
                    "the tags are {}",
                    Tag::ALL.iter().map(|tag| tag.property()).collect::<Vec<_>>().join(", ")
                ),
            };
            self.doubts.push(format!("has {NAV} = {value}, which is no tag; {advice}"));
        }
    }

    pub fn describes_opening(&self) -> bool {
        self.open_angle.is_some() || self.open_offset.is_some()
    }

    /// The opening that a node gives, with its mesh's properties as defaults.
    pub fn opening(&self, of_mesh: &Self) -> Result<Opening, Problem> {
        let refuse =
            |key, value: &Value, expected| Problem::Property { key, found: value.to_string(), expected };
        let angle = self.open_angle.as_ref().or(of_mesh.open_angle.as_ref());
        let offset = self.open_offset.as_ref().or(of_mesh.open_offset.as_ref());
        let degrees =
            angle.map(|value| number(value).ok_or_else(|| refuse(OPEN_ANGLE, value, "a number of degrees")));
        let offset = offset
            .map(|value| vector(value).ok_or_else(|| refuse(OPEN_OFFSET, value, "[x, y, z] in metres")));
        Ok(Opening { degrees: degrees.transpose()?, offset: offset.transpose()? })
    }

    pub fn passage(&self) -> Result<Passage, Problem> {
        let word =
            |value: &Value| value.as_str().map(str::trim).filter(|word| !word.is_empty()).map(str::to_owned);
        let cost = |value: &Value| {
            number(value).map(|cost| cost as f32).filter(|cost| (0.0..f32::INFINITY).contains(cost))
        };
        Ok(Passage {
            kind: self.read_of_end(KIND, "a word, such as \"ladder\"", word)?,
            both_ways: self.read_of_end(BOTH_WAYS, "true or false", boolean)?,
            cost: self.read_of_end(COST, "a number of metres, 0 or more", cost)?,
            agents: self.read_of_end(
                AGENTS,
                "names of agents, in a list or with commas between them",
                names,
            )?,
        })
    }

    fn read_of_end<T>(
        &self,
        key: &'static str,
        expected: &'static str,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Result<Option<T>, Problem> {
        let refuse = |value: &Value| Problem::Property { key, found: value.to_string(), expected };
        self.of_end.get(key).map(|value| read(value).ok_or_else(|| refuse(value))).transpose()
    }
}

fn intended_key(key: &str, value: &Value) -> Option<&'static str> {
    // So short a key resembles many others, so its value must be a tag too.
    if value.as_str().and_then(Tag::from_property).is_some() && spelling::is_within(key, NAV, 1) {
        return Some(NAV);
    }
    [OBSTACLE, OPEN_ANGLE, OPEN_OFFSET].into_iter().find(|known| spelling::is_within(key, known, 2))
}

fn boolean(value: &Value) -> Option<bool> {
    let from_word = || value.as_str()?.trim().to_ascii_lowercase().parse().ok();
    value.as_bool().or_else(|| number(value).map(|number| number != 0.0)).or_else(from_word)
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| parse_number(value.as_str()?))
}

fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// Blender has no lists of text, so one text can hold them all.
fn names(value: &Value) -> Option<Vec<String>> {
    let names: Vec<&str> = match value {
        Value::Array(items) => items.iter().map(Value::as_str).collect::<Option<_>>()?,
        Value::String(text) => {
            text.split(',').map(|name| name.trim_matches([' ', '[', ']', '"', '\''])).collect()
        }
        _ => return None,
    };
    Some(names.into_iter().filter(|name| !name.is_empty()).map(str::to_owned).collect())
}

fn vector(value: &Value) -> Option<DVec3> {
    let numbers: Option<Vec<f64>> = match value {
        Value::Array(items) => items.iter().map(number).collect(),
        Value::String(text) => return crate::text::numbers(text).ok().map(DVec3::from_array),
        _ => None,
    };
    <[f64; 3]>::try_from(numbers?).ok().map(DVec3::from)
}
