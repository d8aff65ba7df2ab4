use std::fmt::Debug;
use std::hash::Hash;

use bevy::prelude::*;
use bevy_navbake::prelude::*;

use crate::is;

implement!([Component + Reflect] NavDoor, NavProp);
implement!([Component + Reflect + Debug + Copy + PartialEq] NavLeaf);
implement!([Component + Reflect + Debug + Copy + Eq + Hash] NavTag);
implement!([Component + Reflect + Debug + Clone + PartialEq] NavObstacle, NavHole, NavArea, NavTraversal);
implement!([Reflect + Debug + Copy + Eq + Hash] NavDoorState);
implement!([Reflect + Debug + Clone + PartialEq] NavShape);
implement!([EntityEvent + Debug + Clone] NavDoorChanged);

const _: fn(&NavDoor) -> &str = NavDoor::name;
const _: fn(&NavDoor) -> NavDoorState = NavDoor::state;
const _: [fn(&mut NavDoor); 3] = [NavDoor::open, NavDoor::close, NavDoor::destroy];
const _: &[NavDoorState] = &[NavDoorState::Closed, NavDoorState::Open, NavDoorState::Destroyed];
const _: fn(Transform, Transform) -> NavLeaf = NavLeaf::new;
const _: fn(&NavProp) -> &str = NavProp::name;

const _: fn(NavShape) -> NavObstacle = NavObstacle;
const _: fn(NavShape) -> NavHole = NavHole;
const _: fn(Vec3) -> NavShape = NavShape::Cuboid;
const _: fn(f32) -> NavShape = NavShape::Sphere;
const _: fn(Handle<Mesh>) -> NavShape = NavShape::Mesh;
const _: NavShape = NavShape::Capsule { radius: 1f32, length: 1f32 };
const _: fn(NavTraversal, bool) -> NavTraversal = NavTraversal::with_both_ways;
const _: fn(NavTraversal, f32) -> NavTraversal = NavTraversal::with_cost;

const _: &[NavTag] = &[NavTag::Static, NavTag::NoFloor, NavTag::Obstacle, NavTag::Door, NavTag::Window];
const _: &[NavTag] = &[NavTag::Sector, NavTag::Bounds, NavTag::Ignore, NavTag::Marker, NavTag::Start];
const _: &[NavTag] = &[NavTag::Area, NavTag::From, NavTag::To];

fn names_are_borrowed_or_owned(name: &str, shape: NavShape) {
    is::<[NavDoor; 2]>([NavDoor::new(name), NavDoor::new(name.to_owned())]);
    is::<[NavProp; 2]>([NavProp::new(name), NavProp::new(name.to_owned())]);
    is::<[NavArea; 2]>([NavArea::new(name, shape.clone()), NavArea::new(name.to_owned(), shape)]);
    is::<[NavTraversal; 2]>([NavTraversal::new(name, Vec3::Y), NavTraversal::new(name.to_owned(), Vec3::Y)]);
}

fn fields(area: NavArea, changed: NavDoorChanged) {
    is::<(String, NavShape)>((area.name, area.shape));
    is::<(Entity, NavDoorState)>((changed.entity, changed.state));
}

#[test]
fn doors_and_traversals_keep_their_defaults() {
    assert_eq!(NavDoor::new("Front").state(), NavDoorState::Closed);
    let raised = Transform::from_xyz(0.0, 2.0, 0.0);
    let NavLeaf { closed, open, seconds, .. } = NavLeaf::new(Transform::IDENTITY, raised);
    assert_eq!((closed, open, seconds), (Transform::IDENTITY, raised, Some(0.3f32)));
    let NavTraversal { kind, to, both_ways, cost, enabled, .. } = NavTraversal::new("lift", Vec3::Y);
    assert_eq!((kind, to), (String::from("lift"), Vec3::Y));
    assert_eq!((both_ways, cost, enabled), (false, None::<f32>, true));
}
