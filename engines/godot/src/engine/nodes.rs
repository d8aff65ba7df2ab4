//! Holding, making and reading Godot's objects.
//!
//! The add-on binds only Godot's core classes, and calls the others by name. That keeps its build short, and lets it
//! load in an engine that was built without CSG or GridMap.

use std::marker::PhantomData;

use godot::classes::{ClassDb, Engine};
use godot::prelude::*;

/// A node that may be freed at any time.
pub struct NodeRef<T>(Option<InstanceId>, PhantomData<T>);

impl<T> Default for NodeRef<T> {
    fn default() -> Self {
        Self(None, PhantomData)
    }
}

impl<T: GodotClass + Inherits<Node>> NodeRef<T> {
    pub fn to(node: Option<&Gd<T>>) -> Self {
        Self(node.map(Gd::instance_id), PhantomData)
    }

    pub fn get(&self) -> Option<Gd<T>> {
        Gd::try_from_instance_id(self.0?).ok()
    }

    pub fn in_tree(&self) -> Option<Gd<T>> {
        self.get().filter(|node| node.upcast_ref::<Node>().is_inside_tree())
    }

    /// Whether it was given a node, even one that is gone by now.
    pub fn is_set(&self) -> bool {
        self.0.is_some()
    }
}

pub fn is_editor() -> bool {
    Engine::singleton().is_editor_hint()
}

pub fn instantiate<T: GodotClass + Inherits<Object>>(class: &str) -> Gd<T> {
    ClassDb::singleton().instantiate(class).to()
}

pub fn property<T: FromGodot>(object: &Object, name: &str) -> Option<T> {
    object.get(name).try_to().ok()
}

pub fn strings(names: impl IntoIterator<Item = impl AsRef<str>>) -> PackedStringArray {
    names.into_iter().map(|name| GString::from(name.as_ref())).collect()
}

/// Emits a signal later in this frame, when nothing is borrowed. So its handlers may call or free anything.
pub fn emit_later(object: &mut Object, signal: &str, arguments: &[Variant]) {
    object.call_deferred("emit_signal", &[&[signal.to_variant()], arguments].concat());
}

/// Has the editor show a node's warnings anew if they differ from those that it shows.
pub fn refresh_warnings(node: &mut Node, shown: &mut PackedStringArray, warnings: PackedStringArray) {
    if *shown != warnings {
        *shown = warnings;
        node.call_deferred("update_configuration_warnings", &[]);
    }
}
