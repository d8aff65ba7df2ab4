//! The glTF overlay: each kind of thing as named nodes, in the units of the source scene.

mod document;

use std::collections::BTreeMap;

use glam::Vec3;
use navbake_formats::records::Triangle;
use navbake_runtime::internals::tables_of;

use self::document::{Document, Node, Shape};
use crate::view::picture::Picture;
use crate::view::picture::areas::WITHIN;
use crate::view::picture::free_space::{Access, FreeSpace};
use crate::view::picture::palette::{self, Colour};
use crate::view::picture::rooms::{SOLID, sector_of};
use crate::view::picture::things::Kind;
use crate::view::voxels::Point;
use crate::view::voxels::{Face, Frame};

const OPAQUE: u8 = u8::MAX;
const CLEAR: u8 = 90;

/// The bytes of a GLB file.
pub fn write(picture: &Picture) -> anyhow::Result<Vec<u8>> {
    let scale = tables_of(picture.map).scene.settings[0].scale;
    let mut document = Document::new(if scale.is_normal() { scale } else { 1.0 });
    let out = &mut document;
    let solids = surfaces(&picture.rooms, &picture.frame, |label| (label == SOLID).then_some(()));
    let groups = [
        out.mesh("Solids", solids.into_values().map(|shape| painted(shape, palette::SOLID, OPAQUE))),
        sectors(out, picture),
        sector_graph(out, picture),
        agents(out, picture),
        things(out, picture, Kind::Door, "Doors"),
        things(out, picture, Kind::Window, "Windows"),
        things(out, picture, Kind::Obstacle, "Obstacles"),
        areas(out, picture),
        traversals(out, picture),
        each(out, "Markers", picture.map.markers(), |out, marker| out.empty(marker.name, marker.position)),
        each(out, "Paths", picture.overlays.routes.iter().enumerate(), |out, (index, route)| {
            let line = out.mesh(&route.caption(picture.map), [line(&route.points, palette::line(index))]);
            line.or_else(|| out.empty(&route.caption(picture.map), route.ends[0]))
        }),
        each(out, "Fields", &picture.overlays.fields, |out, field| {
            let bands =
                surfaces(&field.faces(&picture.frame), &picture.frame, |band| (band > 0).then_some(band));
            let opacity = if field.walks { OPAQUE } else { CLEAR };
            out.mesh(
                &field.label,
                bands.into_iter().map(|(band, shape)| painted(shape, palette::band(band), opacity)),
            )
        }),
        each(
            out,
            "Tracks",
            (picture.overlays.routes.len()..).zip(&picture.overlays.tracks),
            |out, (index, track)| out.mesh(&track.bot, [line(&track.points, palette::line(index))]),
        ),
    ];
    document.finish(groups)
}

/// A group with a node for each item.
fn each<T>(
    out: &mut Document,
    name: &str,
    items: impl IntoIterator<Item = T>,
    mut node: impl FnMut(&mut Document, T) -> Option<Node>,
) -> Option<Node> {
    let children: Vec<_> = items.into_iter().map(|item| node(out, item)).collect();
    out.group(name, children)
}

fn sectors(out: &mut Document, picture: &Picture) -> Option<Node> {
    each(out, "Sectors", surfaces(&picture.rooms, &picture.frame, sector_of), |out, (index, shape)| {
        let sector = &picture.sectors[index];
        out.mesh(
            sector.name,
            [painted(shape, sector.colour, if sector.outdoors { CLEAR / 3 } else { CLEAR })],
        )
    })
}

fn sector_graph(out: &mut Document, picture: &Picture) -> Option<Node> {
    let shown = picture.map.openings().filter(|opening| picture.frame.shows([opening.position; 2]));
    each(out, "Sector graph", shown, |out, opening| {
        let [a, b] = opening.sectors.map(|sector| picture.sectors.get(sector.index()));
        let (a, b) = (a?, b?);
        out.mesh(
            &format!("{} to {}", a.name, b.name),
            [line(&[a.inside, opening.position, b.inside], palette::LINK)],
        )
    })
}

fn agents(out: &mut Document, picture: &Picture) -> Option<Node> {
    each(out, "Agents", &picture.spaces, |out, space: &FreeSpace| {
        let parts = surfaces(&space.faces, &picture.frame, |label| space.access(label));
        each(out, &space.name, parts, |out, (access, shape)| {
            let name = match access {
                Access::Free if space.walks => "Walkable cells",
                Access::Free => "Free space",
                Access::BehindDoors => "Behind closed doors",
                Access::CutOff => "Cut off",
            };
            out.mesh(name, [painted(shape, palette::access(access), CLEAR)])
        })
    })
}

fn things(out: &mut Document, picture: &Picture, kind: Kind, name: &str) -> Option<Node> {
    each(out, name, picture.things.iter().filter(|thing| thing.kind == kind), |out, thing| {
        let pose = |is_open: bool| {
            let opacity = if is_open == thing.is_open { OPAQUE } else { CLEAR };
            [painted(soup(&thing.poses[usize::from(is_open)]), palette::thing(kind), opacity)]
        };
        if kind == Kind::Obstacle {
            return out.mesh(&thing.name, pose(false));
        }
        each(out, &thing.name, [("closed", false), ("open", true)], |out, (state, is_open)| {
            out.mesh(&format!("{} {state}", thing.name), pose(is_open))
        })
    })
}

fn areas(out: &mut Document, picture: &Picture) -> Option<Node> {
    each(out, "Areas", &picture.areas, |out, area| {
        let shapes = [&area.floors, &area.volume]
            .map(|faces| surfaces(faces, &picture.frame, |label| (label == WITHIN).then_some(())));
        out.mesh(
            &area.name,
            shapes.into_iter().flatten().map(|((), shape)| painted(shape, area.colour, CLEAR)),
        )
    })
}

fn traversals(out: &mut Document, picture: &Picture) -> Option<Node> {
    let mut nodes = Vec::new();
    for arrow in &picture.arrows {
        let [from, to] = arrow.ends;
        let ways = [[from, to], [to, from]];
        nodes.push(out.mesh(&arrow.name, [arrows(&ways[..1 + usize::from(arrow.both_ways)], arrow.colour)]));
    }
    for leaps in &picture.leaps {
        let name = format!("{} {}s", picture.spaces[leaps.agent].name, leaps.kind);
        nodes.push(out.mesh(&name, [arrows(&leaps.ends, leaps.colour)]));
    }
    out.group("Traversals", nodes)
}

/// A line for each pair of ends, with two barbs at the second.
fn arrows(all_ends: &[[Point; 2]], colour: Colour) -> Shape {
    const BARB: f32 = 0.15;
    let mut shape = line(&[], colour);
    for [from, to] in all_ends.iter().map(|ends| ends.map(Vec3::from)) {
        let back = (from - to).normalize_or(Vec3::Y);
        let aside = back.cross(Vec3::Y).normalize_or(Vec3::X) / 2.0;
        let first = shape.corners.len() as u32;
        shape
            .corners
            .extend([to, from, to + (back + aside) * BARB, to + (back - aside) * BARB].map(Point::from));
        shape.indices.extend([1, 0, 2, 0, 3, 0].map(|corner| first + corner));
    }
    shape
}

/// The outward faces around the labels of each key.
fn surfaces<K: Ord>(faces: &[Face], frame: &Frame, key: impl Fn(u32) -> Option<K>) -> BTreeMap<K, Shape> {
    let mut shapes: BTreeMap<K, Shape> = BTreeMap::new();
    for face in faces {
        for (label, order) in face.labels.into_iter().zip([[0, 1, 2, 0, 2, 3], [0, 2, 1, 0, 3, 2]]) {
            if let Some(shape) = key(label).map(|key| shapes.entry(key).or_default()) {
                shape.indices.extend(order.map(|corner| shape.corners.len() as u32 + corner));
                shape.corners.extend(face.corners().map(|corner| frame.to_metres(corner)));
            }
        }
    }
    shapes
}

fn soup(triangles: &[Triangle]) -> Shape {
    let corners = triangles.as_flattened().to_vec();
    Shape { indices: (0..corners.len() as u32).collect(), corners, ..Shape::default() }
}

fn line(points: &[Point], colour: Colour) -> Shape {
    let indices = (1..points.len() as u32).flat_map(|end| [end - 1, end]).collect();
    Shape { corners: points.to_vec(), indices, is_lines: true, colour, opacity: OPAQUE }
}

fn painted(shape: Shape, colour: Colour, opacity: u8) -> Shape {
    Shape { colour, opacity, ..shape }
}
