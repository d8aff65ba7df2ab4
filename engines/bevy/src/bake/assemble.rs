//! Makes the bake's nodes of a scene's groups, on the baking thread.

use std::collections::{BTreeMap, HashMap, HashSet};

use bevy_math::{Affine3A, Mat4};
use navbake_bake::{Mesh, Node, Scene, Tag};
use navbake_runtime::Traversal;

use super::gather::Group;
use crate::scene::NavTag;

pub(super) fn assemble(mut groups: Vec<Group>) -> Result<Scene<'static>, String> {
    groups.retain(|group| !group.meshes.is_empty() || is_point(group.tag));
    // Namesakes are numbered by where they are, since the order of entities means nothing.
    groups.sort_by(|a, b| {
        let axes = position(a).into_iter().zip(position(b));
        axes.fold((!a.is_bound, &a.name).cmp(&(!b.is_bound, &b.name)), |order, (a, b)| {
            order.then(a.total_cmp(&b))
        })
    });
    let (ends, mut things): (Vec<_>, Vec<_>) = groups.into_iter().partition(|group| is_end(group.tag));
    drop_needless_numbers(&mut things);
    let mut names = Names::default();
    let mut scene = Scene::new();
    scene.extend(things.iter().map(|group| node(group, &mut names)));
    for [from, to] in pairs(&ends)? {
        scene.add(Node::traversal(traversal(from, to).name(&names.unique(List::Traversals, &from.name))));
    }
    Ok(scene)
}

fn is_end(tag: NavTag) -> bool {
    matches!(tag, NavTag::From | NavTag::To)
}

fn is_point(tag: NavTag) -> bool {
    is_end(tag) || matches!(tag, NavTag::Marker | NavTag::Start)
}

fn position(group: &Group) -> [f32; 3] {
    group.transform.translation.into()
}

/// The things among which a name is unique.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum List {
    /// Ground can be an area, so those share their names with static meshes.
    Fixed,
    Obstacles,
    Sectors,
    Markers,
    Traversals,
}

impl List {
    fn of(tag: NavTag) -> Self {
        match tag {
            NavTag::Obstacle | NavTag::Door | NavTag::Window => Self::Obstacles,
            NavTag::Sector => Self::Sectors,
            NavTag::Marker | NavTag::Start => Self::Markers,
            _ => Self::Fixed,
        }
    }
}

/// `Front-door.001` is `Front`, unless there is another.
fn drop_needless_numbers(groups: &mut [Group]) {
    let family = |group: &Group| (List::of(group.tag), group.stem.clone());
    let mut sizes = HashMap::<_, usize>::new();
    for group in &*groups {
        *sizes.entry(family(group)).or_default() += 1;
    }
    for group in groups.iter_mut().filter(|group| sizes[&family(group)] == 1) {
        if group.may_drop_number {
            group.name = group.stem.clone();
        }
    }
}

#[derive(Default)]
struct Names {
    taken: HashSet<(List, String)>,
    uses: HashMap<(List, String), usize>,
}

impl Names {
    /// The second `Crate` is `Crate#2`.
    fn unique(&mut self, list: List, name: &str) -> String {
        let uses = self.uses.entry((list, name.to_owned())).or_default();
        loop {
            *uses += 1;
            let numbered = if *uses == 1 { name.to_owned() } else { format!("{name}#{uses}") };
            if self.taken.insert((list, numbered.clone())) {
                return numbered;
            }
        }
    }
}

fn node(group: &Group, names: &mut Names) -> Node<'static> {
    let name = names.unique(List::of(group.tag), &group.name);
    let tag = match group.tag {
        NavTag::Marker => return Node::marker(name, position(group)),
        NavTag::Start => return Node::start(name, position(group)),
        NavTag::Area => {
            let area = group.area.as_deref().unwrap_or(&group.stem);
            return Node::area(name, area.to_owned(), mesh(group, group.transform));
        }
        NavTag::NoFloor => Tag::NoFloor,
        NavTag::Obstacle => Tag::Obstacle,
        NavTag::Door => Tag::Door,
        NavTag::Window => Tag::Window,
        NavTag::Sector => Tag::Sector,
        NavTag::Bounds => Tag::Bounds,
        _ => Tag::Static,
    };
    let mut node = Node::new(name, tag, mesh(group, group.transform));
    if let Some(open) = group.open_transform {
        node = node.open_pose(mesh(group, open));
    }
    match &group.area {
        Some(area) if matches!(tag, Tag::Static | Tag::Obstacle) => node.ground_area(area.clone()),
        _ => node,
    }
}

/// All of a group's meshes as one, with its entity at `pose`. The bake takes an obstacle's origin from that.
fn mesh(group: &Group, pose: Affine3A) -> Mesh<'static> {
    let to_group = group.transform.inverse();
    // One that is flattened has no space of its own.
    let (to_group, pose) = if to_group.is_finite() { (to_group, pose) } else { Default::default() };
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for (geometry, transform) in &group.meshes {
        let first = vertices.len() as u32;
        let within = if *transform == pose && pose == group.transform {
            Affine3A::IDENTITY
        } else {
            to_group * *transform
        };
        vertices.extend(geometry.vertices(within));
        indices.extend(geometry.triangles.as_flattened().iter().map(|index| first + index));
    }
    Mesh::new(vertices, indices).transform(Mat4::from(pose).to_cols_array_2d())
}

/// Ends of one name pair up, and where there are more than two, those with one parent.
fn pairs(ends: &[Group]) -> Result<Vec<[&Group; 2]>, String> {
    let mut namesakes = BTreeMap::<_, Vec<_>>::new();
    for end in ends {
        namesakes.entry(&end.name).or_default().push(end);
    }
    let mut pairs = Vec::new();
    for (name, ends) in namesakes {
        let belong = |a: &Group, b: &Group| a.tag != b.tag && (ends.len() == 2 || a.parent == b.parent);
        for &end in &ends {
            let partners: Vec<_> = ends.iter().filter(|other| belong(end, other)).collect();
            match partners[..] {
                [&to] if end.tag == NavTag::From => pairs.push([end, to]),
                [_] => {}
                _ => return Err(format!("the traversal {name:?} needs one start and one end")),
            }
        }
    }
    Ok(pairs)
}

/// Either end can have a property.
fn traversal(from: &Group, to: &Group) -> Traversal {
    let either = || [&from.properties, &to.properties].into_iter();
    let kind = either().find_map(|end| end.text("kind")).unwrap_or(&from.stem);
    let mut traversal = Traversal::new(kind, position(from), position(to));
    traversal.both_ways = either().any(|end| end.is_set("both_ways"));
    traversal.cost = either().find_map(|end| end.number("cost"));
    traversal.agents = either().find_map(|end| end.words("agents")).unwrap_or_default();
    traversal
}
