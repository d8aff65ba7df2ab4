//! The methods that one node adds to another's type.
//!
//! Calling `world.ray_cast(..)` needs no import from the folder that has `impl World { fn ray_cast }`, so
//! that dependency is found by the method's name. There are no types here, so a call counts only if nothing
//! else in the crate, in the crates that it uses or in common use has that name and number of arguments.

use std::collections::BTreeMap;

use crate::modules::{ModuleId, Modules, Target};
use crate::scan::{Call, Scan};

/// Methods of the standard library and of glam that a crate is likely to define too.
const COMMON: &str = "abs add all any append chain clear clone contains count distance dot end entry extend fill \
    filter find first flush get insert into_iter is_empty iter join keys last len length lines map max min \
    next open path pop position push read remove replace reserve retain reverse sort split start step_by \
    sum swap take truncate values write";

pub struct Methods {
    /// By name and number of arguments. `None` where it is ambiguous.
    by_call: BTreeMap<(String, usize), Option<ModuleId>>,
    /// By the names of the type and the method.
    by_path: BTreeMap<[String; 2], ModuleId>,
}

impl Methods {
    pub fn new<'a>(modules: &Modules, used_crates: impl Iterator<Item = &'a Modules>) -> Self {
        let (mut by_call, mut by_path) = (BTreeMap::new(), BTreeMap::new());
        for (id, module) in modules.all.iter().enumerate() {
            for method in &module.scan.methods {
                let owner = method.owner.as_ref().map_or(&[][..], |path| &path.segments);
                let is_added = matches!(
                    modules.resolve(id, owner),
                    Some(Target::ItemOf(home)) if modules.all[home].node != module.node
                );
                if is_added && let Some(name) = owner.last() {
                    by_path.insert([name.clone(), method.name.clone()], id);
                }
                let Some(arguments) = method.arguments else { continue };
                let source = by_call.entry((method.name.clone(), arguments)).or_insert(Some(id));
                if !is_added || source.is_some_and(|other| modules.all[other].node != module.node) {
                    *source = None;
                }
            }
        }
        for method in used_crates.flat_map(|used| &used.all).flat_map(|module| &module.scan.methods) {
            if let Some(arguments) = method.arguments {
                by_call.remove(&(method.name.clone(), arguments));
            }
        }
        by_call.retain(|(name, _), _| !COMMON.split_whitespace().any(|common| common == name));
        Self { by_call, by_path }
    }

    /// The module that adds the method of `.name(..)`.
    pub fn of_call(&self, call: &Call) -> Option<ModuleId> {
        *self.by_call.get(&(call.name.clone(), call.arguments))?
    }

    /// The module that adds the function of `Type::name` or `Self::name`.
    pub fn of_path(&self, segments: &[String], caller: &Scan) -> Option<ModuleId> {
        let [owner, name] = segments.last_chunk()?;
        let added = |owner: &String| self.by_path.get(&[owner.clone(), name.clone()]).copied();
        if owner != "Self" {
            return added(owner);
        }
        if caller.methods.iter().any(|method| method.name == *name) {
            return None;
        }
        caller.methods.iter().filter_map(|method| method.owner.as_ref()?.segments.last()).find_map(added)
    }
}
