//! The interactive page: one file that holds its program and its data.

mod pack;

use anyhow::Result;
use serde_json::{Value, json};

use crate::text::{number, point};
use crate::view::picture::Picture;
use crate::view::picture::areas::AreaShape;
use crate::view::picture::free_space::{Access, FreeSpace};
use crate::view::picture::traversals::Leaps;
use crate::view::picture::{Field, Track, palette};

/// Each comes after those whose constants it reads on loading. Their top-level names are all different.
const MODULES: [&str; 17] = [
    include_str!("web/vector.js"),
    include_str!("web/unpack.js"),
    include_str!("web/level.js"),
    include_str!("web/slice.js"),
    include_str!("web/pick.js"),
    include_str!("web/camera.js"),
    include_str!("web/controls.js"),
    include_str!("web/gl.js"),
    include_str!("web/shaders.js"),
    include_str!("web/renderer.js"),
    include_str!("web/pen.js"),
    include_str!("web/traversals.js"),
    include_str!("web/annotations.js"),
    include_str!("web/panel.js"),
    include_str!("web/inspector.js"),
    include_str!("web/timeline.js"),
    include_str!("web/main.js"),
];

/// The bytes of an HTML file.
pub fn write(picture: &Picture) -> Result<Vec<u8>> {
    // Users' text is only in the data, and without a `<` nothing there can end its element.
    let data = data(picture)?.to_string().replace('<', "\\u003c");
    let (markup, style, program) = (include_str!("web/page.html"), include_str!("web/page.css"), program());
    let page = format!(
        "{markup}<style>\n{style}</style>\n<script type=\"application/json\" id=\"data\">{data}</script>\n\
         <script type=\"module\">\n{program}</script>\n"
    );
    Ok(page.into_bytes())
}

/// The modules as one, since a page opened from a file cannot import.
fn program() -> String {
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    lines.flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]).collect()
}

/// `web/types.d.ts` describes this.
fn data(picture: &Picture) -> Result<Value> {
    let Picture { map, frame, overlays, options, .. } = picture;
    let links = map.openings().map(|opening| {
        json!({
            "sectors": opening.sectors.map(|sector| sector.index()),
            "position": opening.position,
            "door": opening.door.and_then(|door| map.obstacle_info(door)).map(|door| door.name),
            "fits": map.agents().map(|agent| opening.fits(agent.id)).collect::<Value>(),
        })
    });
    let things = picture.things.iter().map(|thing| {
        let (counts, colour) = (thing.poses.each_ref().map(Vec::len), palette::thing(thing.kind));
        json!({ "name": thing.name, "kind": thing.kind, "isOpen": thing.is_open, "counts": counts, "colour": colour })
    });
    let marks = overlays.marks.iter().map(|mark| coloured(json!(mark), palette::mark(mark.kind)));
    let routes = overlays.routes.iter().enumerate().map(|(index, route)| {
        let line = json!({ "label": route.caption(), "found": route.status == "found", "ends": route.ends, "points": route.points });
        coloured(line, palette::line(index))
    });
    let tracks = (overlays.routes.len()..).zip(&overlays.tracks);
    Ok(json!({
        "title": options.title,
        "notes": picture.notes,
        "origin": frame.origin().to_array(),
        "cell": frame.cube_size(),
        "size": frame.size().to_array(),
        "content": [frame.to_metres(picture.content.min), frame.to_metres(picture.content.max)],
        "height": picture.height,
        "storeys": picture.storeys.iter().map(|storey| storey.cut).collect::<Value>(),
        "agent": options.agent,
        "colours": colours(),
        "rooms": pack::faces(&picture.rooms)?,
        "sectors": picture.sectors,
        "links": links.collect::<Value>(),
        "agents": picture.spaces.iter().map(agent).collect::<Result<Value>>()?,
        "things": things.collect::<Value>(),
        "triangles": pack::triangles(picture.things.iter().flat_map(|thing| &thing.poses).flatten())?,
        "areas": picture.areas.iter().map(area).collect::<Result<Value>>()?,
        "arrows": picture.arrows,
        "leaps": picture.leaps.iter().map(Leaps::json).collect::<Value>(),
        "markers": map.markers().map(|it| json!({ "name": it.name, "position": it.position })).collect::<Value>(),
        "routes": routes.collect::<Value>(),
        "fields": overlays.fields.iter().map(|it| field(it, picture)).collect::<Result<Value>>()?,
        "tracks": tracks.map(|(index, it)| coloured(track(it), palette::line(index))).collect::<Value>(),
        "marks": marks.collect::<Value>(),
    }))
}

fn coloured(mut object: Value, colour: palette::Colour) -> Value {
    object["colour"] = json!(colour);
    object
}

fn track(Track { bot, times, points, radius, vanishes }: &Track) -> Value {
    let points: Value = points.iter().copied().map(point).collect();
    json!({ "bot": bot, "times": times, "points": points, "radius": number(*radius), "vanishes": vanishes })
}

fn colours() -> Value {
    json!({
        "ink": palette::INK,
        "solid": palette::SOLID,
        "pocket": palette::POCKET,
        "marker": palette::MARKER,
        "link": palette::LINK,
        "access": ([Access::Free, Access::BehindDoors, Access::CutOff].map(palette::access)),
        "bands": (1..=Field::BANDS).map(palette::band).collect::<Vec<_>>(),
    })
}

fn agent(FreeSpace { name, radius, walks, components, faces }: &FreeSpace) -> Result<Value> {
    Ok(
        json!({ "name": name, "radius": radius, "walks": walks, "regions": components, "faces": pack::faces(faces)? }),
    )
}

fn area(AreaShape { name, colour, floors, volume, bounds, anchor }: &AreaShape) -> Result<Value> {
    let (floors, volume) = (pack::faces(floors)?, pack::faces(volume)?);
    Ok(
        json!({ "name": name, "colour": colour, "bounds": bounds, "anchor": anchor, "floors": floors, "volume": volume }),
    )
}

fn field(field: &Field, picture: &Picture) -> Result<Value> {
    let Field { label, unit, sources, walks, farthest, .. } = field;
    let faces = pack::faces(&field.faces(&picture.frame))?;
    Ok(
        json!({ "label": label, "unit": unit, "sources": sources, "walks": walks, "farthest": farthest, "faces": faces }),
    )
}
