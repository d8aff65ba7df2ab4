//! Which node depends on which, and where.

use std::collections::BTreeMap;

use crate::methods::Methods;
use crate::modules::{ModuleId, Modules, ROOT, Target};

/// For each node, the nodes that it depends on, each with the places that make it so.
pub type Edges = BTreeMap<String, BTreeMap<String, Vec<String>>>;

pub fn find(modules: &Modules, methods: &Methods) -> Edges {
    let mut edges = Edges::new();
    for (id, module) in modules.all.iter().enumerate() {
        let mut add = |to: ModuleId, line: usize, what: String| {
            let to = &modules.all[to].node;
            if *to != module.node {
                let sites = edges.entry(module.node.clone()).or_default().entry(to.clone()).or_default();
                sites.push(format!("{}:{line}: {what}", module.file.display()));
            }
        };
        // The crate's list of re-exports names every folder, and uses none.
        let is_list = module.file == modules.all[ROOT].file;
        for import in module.scan.imports.iter().filter(|import| !(is_list && import.is_reexport)) {
            if let Some(Target::Module(to) | Target::ItemOf(to)) = modules.resolve(id, &import.path.segments)
            {
                add(to, import.path.line, import.path.segments.join("::"));
            }
        }
        for path in &module.scan.paths {
            // A bare name that leads to a module is a variable's.
            if let Some(Target::ItemOf(to)) = modules.resolve(id, &path.segments) {
                add(to, path.line, path.segments.join("::"));
            }
            if let Some(to) = methods.of_path(&path.segments, &module.scan) {
                add(to, path.line, path.segments.join("::"));
            }
        }
        for call in &module.scan.calls {
            if let Some(to) = methods.of_call(call) {
                add(to, call.line, format!(".{}()", call.name));
            }
        }
    }
    edges
}

/// The places that name `std::thread`.
pub fn thread_starts(modules: &Modules) -> impl Iterator<Item = String> {
    modules.all.iter().flat_map(|module| {
        let paths = module.scan.imports.iter().map(|import| &import.path).chain(&module.scan.paths);
        let threads =
            paths.filter(|path| path.segments.first_chunk().is_some_and(|start| start == &["std", "thread"]));
        threads.map(|path| format!("{}:{}", module.file.display(), path.line))
    })
}
