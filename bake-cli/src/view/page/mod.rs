//! The interactive page: one file that holds its program and its data.

mod pack;
mod setups;

use anyhow::Result;
use navbake_runtime::{Agent, ObstacleKind};
use serde_json::{Value, json};

use crate::text::{number, point};
use crate::view::picture::Picture;
use crate::view::picture::areas::AreaShape;
use crate::view::picture::free_space::Access;
use crate::view::picture::path_command::flag_text;
use crate::view::picture::traversals::Leaps;
use crate::view::picture::{Field, Track, palette};

/// Each comes after those whose constants it reads on loading. Their top-level names are all different.
const MODULES: &[&str] = &[
    include_str!("web/vector.js"),
    include_str!("web/unpack.js"),
    include_str!("web/level.js"),
    include_str!("web/slice.js"),
    include_str!("web/pick.js"),
    include_str!("web/spot.js"),
    include_str!("web/reach.js"),
    include_str!("web/camera.js"),
    include_str!("web/controls.js"),
    include_str!("web/gl.js"),
    include_str!("web/shaders.js"),
    include_str!("web/renderer.js"),
    include_str!("web/pen.js"),
    include_str!("web/traversals.js"),
    include_str!("web/annotations.js"),
    include_str!("web/dom.js"),
    include_str!("web/panel.js"),
    include_str!("web/lists.js"),
    include_str!("web/findings.js"),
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
        let door = opening.door.and_then(|door| map.obstacle_info(door));
        json!({
            "sectors": opening.sectors.map(|sector| sector.index()),
            "position": point(opening.position),
            "size": point(opening.size),
            "door": door.as_ref().map(|door| door.name),
            "isWindow": door.is_some_and(|door| door.kind == ObstacleKind::Window),
            "fits": map.agents().map(|agent| opening.fits(agent.id)).collect::<Value>(),
        })
    });
    let things = picture.things.iter().map(|thing| {
        let (counts, colour) = (thing.poses.each_ref().map(Vec::len), palette::thing(thing.kind));
        json!({ "name": thing.name, "kind": thing.kind, "counts": counts, "colour": colour })
    });
    let [setups, findings] = setups::setups_and_findings(picture)?;
    let routes = overlays.routes.iter().enumerate().map(|(index, route)| {
        let line = json!({ "label": route.outcome(), "agent": route.agent, "found": route.status == "found", "ends": route.ends, "points": route.points });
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
        "storeys": picture.storeys,
        "agent": options.agent.or(overlays.routes.first().map(|route| route.agent)).unwrap_or(0),
        "colours": colours(),
        "rooms": pack::faces(&picture.rooms)?,
        "sectors": picture.sectors,
        "voids": picture.voids,
        "links": links.collect::<Value>(),
        "agents": map.agents().map(agent).collect::<Value>(),
        "setups": setups,
        "things": things.collect::<Value>(),
        "triangles": pack::triangles(picture.things.iter().flat_map(|thing| &thing.poses).flatten())?,
        "areas": picture.areas.iter().map(area).collect::<Result<Value>>()?,
        "arrows": picture.arrows,
        "leaps": picture.leaps.iter().map(Leaps::json).collect::<Value>(),
        "markers": map.markers().map(|it| json!({ "name": it.name, "position": it.position })).collect::<Value>(),
        "routes": routes.collect::<Value>(),
        "fields": overlays.fields.iter().map(|it| field(it, picture)).collect::<Result<Value>>()?,
        "tracks": tracks.map(|(index, it)| coloured(track(it), palette::line(index))).collect::<Value>(),
        "findings": findings,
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
        "lit": palette::LIT,
        "access": ([Access::Free, Access::BehindDoors, Access::CutOff].map(palette::access)),
        "bands": (1..=Field::BANDS).map(palette::band).collect::<Vec<_>>(),
    })
}

fn agent(Agent { name, radius, walker, .. }: Agent) -> Value {
    json!({ "name": name, "radius": number(radius), "walks": walker.is_some(), "flag": flag_text("agent", name) })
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
