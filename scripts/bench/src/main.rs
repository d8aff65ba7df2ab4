//! Measures navbake against its peers, in one run, and prints Markdown tables.

mod levels;
mod movers;
mod peers;
mod report;
mod suites;

use anyhow::bail;

use crate::levels::Data;

type Suite = fn(&Data) -> anyhow::Result<()>;

const SUITES: &[(&str, Suite)] = &[
    ("voxelize", suites::voxelize::run),
    ("bake", suites::bake::run),
    ("paths", suites::paths::run),
    ("routes", suites::routes::run),
    ("walkers", suites::walkers::run),
    ("costs", suites::costs::run),
    ("fields", suites::fields::run),
    ("changes", suites::changes::run),
    ("spikes", suites::spikes::run),
    ("check", suites::check::run),
    ("bots", suites::bots::run),
    ("crowds", suites::crowds::run),
    ("rebake", suites::rebake::run),
    ("turns", suites::turns::run),
    ("scale", suites::scale::run),
    ("sizes", suites::sizes::run),
];

fn main() -> anyhow::Result<()> {
    let mut wanted: Vec<String> = std::env::args().skip(1).collect();
    if let [first, rest @ ..] = &wanted[..]
        && first == suites::bake::CHILD
    {
        return suites::bake::child(rest);
    }
    let names: Vec<_> = SUITES.iter().map(|&(name, _)| name).collect();
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        bail!("there is no suite {unknown:?}; the suites are {}", names.join(", "));
    }
    if wanted.is_empty() {
        wanted = names.into_iter().map(String::from).collect();
    }
    let data = Data::find();
    SUITES
        .iter()
        .filter(|(name, _)| wanted.iter().any(|wanted| wanted == name))
        .try_for_each(|(_, run)| run(&data))
}
