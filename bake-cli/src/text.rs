//! Puts numbers and users' names into output, and reads numbers from the command line.

use serde_json::Value;

/// Text that is safe on a terminal or in a log: control characters are written as escapes.
pub fn printable(text: &str) -> String {
    // The marks that reorder or break a line would let a name pass for other text.
    let is_layout =
        |c: char| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
    let escaped =
        |c: char| if c.is_control() || is_layout(c) { c.escape_debug().collect() } else { String::from(c) };
    text.chars().map(escaped).collect()
}

/// A JSON number with the digits that an `f32` needs, not those of its `f64` widening.
pub fn number(value: f32) -> Value {
    value.to_string().parse::<f64>().map_or(Value::Null, Value::from)
}

pub fn point(point: [f32; 3]) -> Value {
    point.into_iter().map(number).collect()
}

pub fn corners([min, max]: [[f32; 3]; 2]) -> Value {
    serde_json::json!({ "min": point(min), "max": point(max) })
}

/// A point as the command line takes it, to the millimetre.
pub fn point_text(point: [f32; 3]) -> String {
    point.map(|at| ((f64::from(at) * 1e3).round() / 1e3 + 0.0).to_string()).join(",")
}

/// "1 door", "2 doors".
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What to add to "there is no such name": the nearest of `names`, or a few of them.
pub fn suggestion<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    // About a slip in every other letter.
    const LEAST_LIKENESS: f64 = 0.55;
    const LISTED: usize = 8;
    let mut names: Vec<&str> = names.into_iter().collect();
    names.sort_unstable();
    let likeness =
        |name: &str| strsim::normalized_damerau_levenshtein(&wrong.to_lowercase(), &name.to_lowercase());
    match names.iter().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0)) {
        None => "there are none".into(),
        Some((likeness, name)) if likeness >= LEAST_LIKENESS => format!("did you mean {name:?}?"),
        Some(_) => {
            let listed: Vec<_> = names.iter().take(LISTED).map(|name| format!("{name:?}")).collect();
            format!(
                "the choices are {}{}",
                listed.join(", "),
                if names.len() > LISTED { " and more" } else { "" }
            )
        }
    }
}

/// A point for people, to the centimetre: `(4.1, 1.0, 2.35)`.
pub fn position(point: [f32; 3]) -> String {
    let [x, y, z] = point.map(|at| (f64::from(at) * 1e2).round() / 1e2 + 0.0);
    format!("({x:?}, {y:?}, {z:?})")
}

/// The start of a text that may be long or have several lines.
pub fn shortened(text: &str) -> String {
    let start: String = text.lines().next().unwrap_or_default().chars().take(80).collect();
    if start.len() < text.len() { start + " ..." } else { start }
}

/// "a, b, c and 2 more".
pub fn some_of<T: AsRef<str>>(names: &[T], most: usize) -> String {
    let listed = names.iter().take(most).map(T::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > most { format!("{listed} and {} more", names.len() - most) } else { listed }
}

/// `N` finite numbers with commas between them, bare or in brackets as reports and JSON have them.
pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    // A pair of corners has brackets within it too: `[(0, 0, 0), (4, 2, 4)]`.
    let parse = |part: &str| {
        let number = part.trim_start_matches(['(', '[', ' ']).trim_end_matches([')', ']', ' ']);
        number.trim().parse().ok().filter(|number: &f64| number.is_finite())
    };
    let is_balanced = [['(', ')'], ['[', ']']]
        .into_iter()
        .all(|[opening, closing]| text.matches(opening).count() == text.matches(closing).count());
    let numbers: Option<Vec<f64>> = text.trim().split(',').map(parse).collect();
    numbers
        .filter(|_| is_balanced)
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| format!("expected {N} numbers with commas between them"))
}

/// An agent's measures.
pub fn agent_text(agent: &navbake_runtime::Agent) -> String {
    let walking = agent.walker.map(|navbake_runtime::Walker { height, step, slope, cell_size, .. }| {
        format!(", height {height} m, step {step} m, slope {slope}°, cells of {cell_size} m")
    });
    let mut text = format!("radius {} m{}", agent.radius, walking.unwrap_or_default());
    for (kind, metres) in leap_limits(agent) {
        text += &format!(", {kind} {metres} m");
    }
    text
}

/// The kinds of leap that an agent makes, and how far.
pub fn leap_limits(agent: &navbake_runtime::Agent) -> impl Iterator<Item = (&'static str, f32)> + use<> {
    let limits =
        agent.walker.map(|walker| [("drop", walker.drop), ("climb", walker.climb), ("jump", walker.jump)]);
    limits.into_iter().flatten().filter(|&(_, metres)| metres > 0.0)
}

/// All of a traversal but its name.
pub fn traversal_text(traversal: &navbake_runtime::Traversal) -> String {
    let [from, to] = [traversal.from, traversal.to].map(point_text);
    let mut text = format!("{} from {from} to {to}", traversal.kind);
    if traversal.both_ways {
        text += " and back";
    }
    if let Some(cost) = traversal.cost {
        text += &format!(", costs {cost} m");
    }
    if !traversal.agents.is_empty() {
        text += &format!(", for {}", traversal.agents.join(", "));
    }
    text
}
