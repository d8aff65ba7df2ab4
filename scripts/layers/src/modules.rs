//! The tree of a crate's modules, and where each path leads in it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use syn::Item;

use crate::scan::{Scan, is_test_item};

pub type ModuleId = usize;
pub const ROOT: ModuleId = 0;

pub struct Module {
    pub file: PathBuf,
    /// Such as `view/plan` or `text.rs`.
    pub node: String,
    pub scan: Scan,
    parent: ModuleId,
    children: BTreeMap<String, ModuleId>,
}

pub struct Modules {
    pub all: Vec<Module>,
    source_folder: PathBuf,
}

/// What a path names.
#[derive(Clone, Copy)]
pub enum Target {
    Module(ModuleId),
    /// An item, by the module that defines it.
    ItemOf(ModuleId),
}

/// The names that are being looked up, so that globs that import each other end.
type Trail = Vec<(ModuleId, String)>;

impl Modules {
    pub fn load(root: &Path) -> anyhow::Result<Self> {
        let folder = root.parent().unwrap_or(Path::new(""));
        let mut modules = Self { all: Vec::new(), source_folder: folder.to_owned() };
        modules.add(root, &parse(root)?, folder, ROOT)?;
        Ok(modules)
    }

    /// `folder` is where the files of its own modules are.
    fn add(
        &mut self,
        file: &Path,
        items: &[Item],
        folder: &Path,
        parent: ModuleId,
    ) -> anyhow::Result<ModuleId> {
        let id = self.all.len();
        let (node, scan) = (self.node_of(file), Scan::of(items));
        self.all.push(Module { file: file.to_owned(), node, scan, parent, children: BTreeMap::new() });
        for item in items.iter().filter(|item| !is_test_item(item)) {
            let Item::Mod(child) = item else { continue };
            let name = child.ident.to_string();
            let has_path = child.attrs.iter().any(|attribute| attribute.path().is_ident("path"));
            ensure!(!has_path, "{}: #[path] hides which folder `{name}` is in", file.display());
            let inner = folder.join(name.trim_start_matches("r#"));
            let child = if let Some((_, items)) = &child.content {
                self.add(file, items, &inner, id)?
            } else {
                let beside = inner.with_extension("rs");
                let file = if beside.exists() { beside } else { inner.join("mod.rs") };
                self.add(&file, &parse(&file)?, &inner, id)?
            };
            self.all[id].children.insert(name, child);
        }
        Ok(id)
    }

    fn node_of(&self, file: &Path) -> String {
        let inside = file.strip_prefix(&self.source_folder).unwrap_or(file);
        // Git leaves empty folders behind.
        let has_folder =
            fs::read_dir(file.with_extension("")).is_ok_and(|mut entries| entries.next().is_some());
        let node = match inside.parent() {
            // `a.rs` beside `a/` is that folder's `mod.rs` by another name.
            _ if has_folder => &inside.with_extension(""),
            Some(folder) if folder != "" => folder,
            _ => inside,
        };
        node.to_string_lossy().replace('\\', "/")
    }

    /// Follows a path through every import and re-export. `None` if it leads out of the crate, or is local.
    pub fn resolve(&self, from: ModuleId, segments: &[String]) -> Option<Target> {
        self.follow(from, segments, false, &mut Trail::new())
    }

    /// A module and a function can share a name. `goes_on` says that more follows the last segment.
    fn follow(
        &self,
        from: ModuleId,
        segments: &[String],
        goes_on: bool,
        trail: &mut Trail,
    ) -> Option<Target> {
        let mut module = from;
        for (index, segment) in segments.iter().enumerate() {
            module = match segment.as_str() {
                "crate" => ROOT,
                "super" => self.all[module].parent,
                "self" => module,
                name => match self.look_up(module, name, goes_on || index + 1 < segments.len(), trail) {
                    Some(Target::Module(inner)) => inner,
                    // What a macro defines is not seen, but the path says where it is.
                    None if index > 0 && !self.imports(module, name) => return Some(Target::ItemOf(module)),
                    item => return item,
                },
            };
        }
        Some(Target::Module(module))
    }

    fn imports(&self, module: ModuleId, name: &str) -> bool {
        self.all[module].scan.imports.iter().any(|import| import.name.as_deref() == Some(name))
    }

    fn look_up(&self, id: ModuleId, name: &str, goes_on: bool, trail: &mut Trail) -> Option<Target> {
        let module = &self.all[id];
        let child = module.children.get(name).copied().map(Target::Module);
        if goes_on && child.is_some() {
            return child;
        }
        if module.scan.defined.iter().any(|defined| defined == name) {
            return Some(Target::ItemOf(id));
        }
        let step = (id, name.to_owned());
        if trail.contains(&step) {
            return child;
        }
        trail.push(step);
        let imports = &module.scan.imports;
        let mut named = imports.iter().filter(|import| import.name.as_deref() == Some(name));
        let mut found =
            named.find_map(|import| self.follow(id, &import.path.segments, goes_on, trail)).or(child);
        if found.is_none() && !self.imports(id, name) {
            found = imports.iter().filter(|import| import.name.is_none()).find_map(|glob| {
                let Target::Module(source) = self.follow(id, &glob.path.segments, true, trail)? else {
                    return None;
                };
                self.look_up(source, name, goes_on, trail)
            });
        }
        trail.pop();
        found
    }
}

fn parse(file: &Path) -> anyhow::Result<Vec<Item>> {
    let parse = || anyhow::Ok(syn::parse_file(&fs::read_to_string(file)?)?.items);
    parse().with_context(|| format!("cannot read {}", file.display()))
}
