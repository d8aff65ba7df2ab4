//! Areas and traversals in the three forms of `view`.

use serde_json::{Value, json};

use crate::baked;
use crate::folder::{Folder, names, point};

fn page(folder: &Folder, flags: &str) -> Value {
    folder.navbake(&format!("view garden.navmap -o page.html {flags}")).exits(0);
    let text = String::from_utf8(folder.read("page.html")).unwrap();
    let (_, rest) = text.split_once(r#"id="data">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn the_page_has_them_as_a_script_leaves_them() {
    let folder = baked();
    let data = page(&folder, "");
    assert_eq!(
        (names(&data["areas"]), names(&data["arrows"])),
        (vec!["Pond", "Road"], vec!["Ladder", "Ladder.001"])
    );
    let [min, max] = [0, 1].map(|corner| point(&data["areas"][0]["bounds"][corner]));
    let off = [min[0] - 5.0, min[2] - 3.0, max[0] - 9.0, max[2] - 9.0];
    assert!(off.iter().all(|metres| metres.abs() < 0.15), "{min:?} {max:?}");
    assert_eq!(data["leaps"][0]["kind"], "drop");

    let script = [
        json!({"op": "remove", "id": "Pond"}),
        json!({"op": "add", "id": "f", "area": "<Fire>", "sphere": {"center": [7, 0, 6], "radius": 2}}),
        json!({"op": "switch", "id": "Ladder", "on": false}),
        json!({"op": "path", "from": "Spawn", "to_any": ["Lookout", "Bench"]}),
    ];
    folder.write("script.jsonl", script.map(|request| request.to_string()).join("\n"));
    let data = page(&folder, "--script script.jsonl --from Spawn --to Bench --avoid <Fire>");
    assert_eq!((names(&data["areas"]), &data["arrows"][0]["isOn"]), (vec!["<Fire>", "Road"], &json!(false)));
    assert_eq!(data["routes"][0]["label"], "line 4, Spawn → Bench: 10.0 m");
    assert!(
        data["routes"][1]["points"]
            .as_array()
            .unwrap()
            .iter()
            .any(|corner| (point(corner)[2] - 6.0).abs() > 1.8)
    );
}

#[test]
fn the_overlay_has_a_node_for_each() {
    let folder = baked();
    folder.navbake("view garden.navmap -o overlay.glb").exits(0);
    let bytes = folder.read("overlay.glb");
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    let document: Value = serde_json::from_slice(&bytes[20..][..length]).unwrap();
    for name in ["Areas", "Pond", "Road", "Traversals", "Ladder", "Ladder.001", "guard drops"] {
        assert!(names(&document["nodes"]).contains(&name), "{name}");
    }
}

#[test]
fn the_plan_shows_each_in_its_colour() {
    let folder = baked();
    let data = page(&folder, "");
    let pixels_like = |colour: &Value, flags: &str| {
        folder.navbake(&format!("view garden.navmap -o plan.png --height 1.5 {flags}")).exits(0);
        let plan = tiny_skia::Pixmap::decode_png(&folder.read("plan.png")).unwrap();
        let wanted = glam::DVec3::from(point(colour));
        let pixels = plan
            .pixels()
            .iter()
            .map(|it| glam::DVec3::from([it.red(), it.green(), it.blue()].map(f64::from)));
        pixels.filter(|pixel| pixel.distance(wanted) < 35.0).count()
    };
    for thing in [&data["areas"][0], &data["areas"][1], &data["arrows"][0], &data["leaps"][0]] {
        // The legend has a swatch of under 200 pixels.
        assert!(pixels_like(&thing["colour"], "") > 300, "{}", thing["colour"]);
        assert_eq!(pixels_like(&thing["colour"], "--bounds 10,-1,0,12,3,9"), 0, "{}", thing["colour"]);
    }
}
