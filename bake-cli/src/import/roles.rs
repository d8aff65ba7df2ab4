//! What a game engine makes of each node, from its physics extensions and Godot's suffixes. Tags come on top of this.

use navbake_bake::internals::{GodotHint as Hint, godot_hint};

use super::document::Document;
use super::hierarchy::Hierarchy;
use super::physics::{Body, Physics, Reader};
use super::pieces::Form;
use super::{ImportError, names};

#[derive(Clone, Default)]
pub struct Role {
    /// It is not in the game at all.
    pub is_dropped: bool,
    /// Its mesh is a navigation mesh.
    pub is_navmesh: bool,
    /// Physics moves it.
    pub is_dynamic: bool,
    /// `Some(true)` for a trigger, and `Some(false)` for a collider or a solid body. It holds for the nodes below.
    pub is_trigger: Option<bool>,
    /// The nearest body: this node or an ancestor.
    pub body: Option<usize>,
    pub collider: Option<Form>,
    /// The collider stands for the node's mesh, and does not come on top of it.
    pub collider_replaces_mesh: bool,
    pub trigger: Option<Form>,
}

impl Role {
    /// A trigger on its own, such as a goal, is a place worth a name. One shape of a body is not.
    pub fn is_only_a_shape(&self, node: usize) -> bool {
        self.collider.is_some() || (self.trigger.is_some() && self.body.is_some_and(|body| body != node))
    }
}

/// One for each node of the document.
pub fn roles(
    document: &Document,
    hierarchy: &Hierarchy,
    warnings: &mut Vec<String>,
) -> Result<Vec<Role>, ImportError> {
    let mut roles = vec![Role::default(); document.nodes.len()];
    let mut reader = Reader::new(document);
    for &node in hierarchy.scene_nodes() {
        let outer = hierarchy.parent(node).map(|parent| &roles[parent]);
        let outer_body = outer.and_then(|outer| outer.body);
        let is_in_trigger = outer_body.is_some_and(|body| roles[body].is_trigger == Some(true));
        let physics = reader.read(node, is_in_trigger).map_err(|problem| document.blame(node, problem))?;
        let name = hierarchy.name_of(node);
        if let Some(kind) = &physics.unknown_shape {
            warnings.push(format!(
                "node {name:?} has a physics shape of the unknown type {kind:?}, which is left out; use a mesh"
            ));
        }
        let mut role = of_physics(document, node, physics);
        role.body = role.body.or(outer_body);
        role.is_dropped = outer.is_some_and(|outer| outer.is_dropped);
        match (hint_of(document, node), document.nodes[node].mesh) {
            (Some(Hint::NoImport), _) | (Some(Hint::OccluderOnly), Some(_)) => role.is_dropped = true,
            (Some(Hint::NavMesh), Some(_)) => role.is_navmesh = true,
            (Some(hint @ (Hint::Collider | Hint::ConvexCollider | Hint::Rigid)), Some(mesh)) => {
                if role.collider.is_none() {
                    role.collider =
                        Some(if hint == Hint::Collider { Form::Own } else { Form::hull_of(node, mesh) });
                    role.collider_replaces_mesh = true;
                }
                role.is_trigger = Some(false);
                role.is_dynamic |= hint == Hint::Rigid;
            }
            _ => {}
        }
        roles[node] = role;
    }
    Ok(roles)
}

fn of_physics(document: &Document, node: usize, physics: Physics) -> Role {
    let Physics { body, mut collider, trigger, .. } = physics;
    let is_solid =
        collider.is_some() || (body.is_some_and(|body| body != Body::Trigger) && trigger.is_none());
    let is_trigger = trigger.is_some() || body == Some(Body::Trigger);
    let mut collider_replaces_mesh = false;
    if let Some(Form::Meshes { drawings, is_hull }) = &collider
        && let [only] = **drawings
        && Some(only.mesh) == document.nodes[node].mesh
        && only.tree.is_none_or(|tree| tree == [node; 2])
    {
        collider = Some(if *is_hull { Form::hull_of(node, only.mesh) } else { Form::Own });
        collider_replaces_mesh = true;
    }
    Role {
        is_dynamic: body == Some(Body::Dynamic) && is_solid,
        is_trigger: (is_solid || is_trigger).then_some(!is_solid),
        body: body.map(|_| node),
        collider,
        collider_replaces_mesh,
        trigger,
        ..Role::default()
    }
}

/// From the node's name, before or after our tag, and else from its mesh's.
fn hint_of(document: &Document, node: usize) -> Option<Hint> {
    if document.is_godot_root(node) {
        return None;
    }
    let name = document.name_of(node)?;
    let of_mesh = || {
        let mesh = document.meshes.get(document.nodes[node].mesh?)?;
        godot_hint(mesh.name.as_deref()?).filter(|hint| matches!(hint, Hint::Collider | Hint::ConvexCollider))
    };
    godot_hint(name).or_else(|| godot_hint(&names::split_tag(name).1)).or_else(of_mesh)
}
