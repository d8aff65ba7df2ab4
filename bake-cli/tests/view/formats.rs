//! The three formats, and what holds for all of them.

use navbake_scenes::Node;
use serde_json::{Value, json};

use crate::folder::{Folder, Outcome, names, point};
use crate::{overlay, page};

fn node<'a>(document: &'a Value, name: &str) -> &'a Value {
    document["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap()
}

#[test]
fn the_page_holds_the_rooms_and_doors() {
    let data = page(&Folder::baked(), "house.navmap");
    assert!(names(&data["sectors"]).contains(&"Kitchen") && names(&data["things"]).contains(&"Front"));
    assert_eq!(names(&data["agents"]), ["drone"]);
    assert_eq!(data["notes"], json!([]));
}

#[test]
fn the_overlay_has_a_named_node_for_each_layer() {
    let document = overlay(&Folder::baked(), "house.navmap --from Spawn --to HallSpot --open Front");
    let nodes = names(&document["nodes"]);
    let layers = ["Solids", "Sectors", "Sector graph", "Agents", "Doors", "Obstacles", "Markers", "Paths"];
    for name in layers.into_iter().chain(["Kitchen", "Front open", "Front closed", "Cut off"]) {
        assert!(nodes.contains(&name), "{name}");
    }
}

#[test]
fn the_plan_shows_each_room_of_its_storey_in_its_colour() {
    let folder = Folder::baked();
    let data = page(&folder, "house.navmap");
    let sectors = data["sectors"].as_array().unwrap();
    for (height, room) in [("1.5", "Kitchen"), ("4.2", "MainBedroom")] {
        folder.navbake(&format!("view house.navmap -o plan.png --size 600 --height {height}")).exits(0);
        let plan = tiny_skia::Pixmap::decode_png(&folder.read("plan.png")).unwrap();
        let colour = point(&sectors.iter().find(|sector| sector["name"] == room).unwrap()["colour"]);
        let pixels = plan.pixels().iter().map(|it| [it.red(), it.green(), it.blue()].map(f64::from));
        // Floors are shaded, which keeps the differences between the channels in proportion.
        let hue = |[r, g, b]: [f64; 3]| glam::DVec2::new(r - g, g - b);
        let is_alike = |&pixel: &[f64; 3]| hue(pixel).distance(hue(colour)) < 0.3 * hue(colour).length();
        assert!(pixels.filter(is_alike).count() > 1000, "{room}");
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_number_of_threads() {
    let folder = Folder::baked();
    for file in ["a.html", "a.glb", "a.png"] {
        let line = format!("view house.navmap -o {file} --from Spawn --to HallSpot --field Spawn --open *");
        let [one, four] = ["1", "4"].map(|threads| {
            Outcome::of(folder.command(&line).env("RAYON_NUM_THREADS", threads)).exits(0);
            folder.read(file)
        });
        assert!(one == four, "{file}");
    }
}

#[test]
fn names_stay_text() {
    const NAME: &str = "</script><!--<script>\"&\\";
    let folder = Folder::new();
    folder
        .write_scene("a.glb", [Node::cuboid("Box", [0.0; 3], [1.0; 3]), Node::marker(NAME, [0.5, 2.0, 0.5])]);
    folder.navbake("bake a.glb --voxel-size 0.1").exits(0);
    assert_eq!(names(&page(&folder, "a.navmap")["markers"]), [NAME]);
    let text = String::from_utf8(folder.read("page.html")).unwrap();
    assert_eq!((text.matches("</script").count(), text.matches("<!--").count()), (2, 0));
    assert!(names(&overlay(&folder, "a.navmap")["nodes"]).contains(&NAME));
    folder.navbake("view a.navmap -o a.png").exits(0);
}

#[test]
fn the_overlay_is_in_the_units_of_the_scene() {
    let folder = Folder::new();
    let (min, max, spot) = ([100.0, 0.0, -300.0], [400.0, 200.0, -100.0], [150.0, 250.0, -200.0]);
    folder.write_scene("a.glb", [Node::cuboid("Box", min, max), Node::marker("Spot", spot)]);
    folder.navbake("bake a.glb --voxel-size 0.1 --scale 0.01").exits(0);
    let document = overlay(&folder, "a.navmap");
    let index = |value: &Value| value.as_u64().unwrap() as usize;
    let mesh = &document["meshes"][index(&node(&document, "Solids")["mesh"])];
    let corners = &document["accessors"][index(&mesh["primitives"][0]["attributes"]["POSITION"])];
    let marker = &node(&document, "Spot")["translation"];
    // A voxel is 10 units wide.
    for (drawn, wanted, slack) in
        [(&corners["min"], min, 10.01), (&corners["max"], max, 10.01), (marker, spot, 0.01)]
    {
        assert!(
            point(drawn).iter().zip(wanted).all(|(at, to)| (at - f64::from(to)).abs() < slack),
            "{drawn}"
        );
    }
}

#[test]
fn a_map_with_too_many_faces_is_coarsened_with_a_note() {
    let folder = Folder::baked();
    let data = page(&folder, "house.navmap --max-faces 500");
    assert!(data["rooms"]["count"].as_u64().unwrap() <= 500);
    assert!(data["notes"][0].as_str().unwrap().contains("too large"));
    for file in ["a.glb", "a.png"] {
        let answer = folder.navbake(&format!("view house.navmap -o {file} --max-faces 500 --json")).json(0);
        assert!(answer["voxel_size"].as_f64().unwrap() >= 0.2);
        assert_eq!(answer["warnings"], data["notes"]);
    }
}

#[test]
fn bounds_crop_the_picture() {
    let data = page(&Folder::baked(), "house.navmap --bounds 0,0,2,3.6,2.5,8");
    assert_eq!(data["size"], json!([36, 25, 60]));
    let things = names(&data["things"]);
    assert!(things.contains(&"KitchenDoor") && !things.contains(&"Crate"));
}

#[test]
fn the_first_cut_passes_over_the_bottom_of_a_box_around_the_level() {
    let folder = Folder::new();
    let hull = Node::cuboid("Hull", [-12.0, -6.0, -12.0], [12.0, 6.0, 12.0]);
    let floor = Node::cuboid("Floor", [-8.0, -0.1, -8.0], [8.0, 0.0, 8.0]);
    let arena = Node::cuboid("Arena", [-8.0, 0.0, -8.0], [8.0, 3.0, 8.0]);
    let posts = (0..400_u16).map(|index| {
        let [x, z] = [index % 20, index / 20].map(|step| f32::from(step) * 0.7 - 7.0);
        Node::cuboid("Post", [x, 0.0, z], [x + 0.1, 2.0, z + 0.1])
    });
    folder.write_scene(
        "a.glb",
        [hull, floor, arena]
            .into_iter()
            .chain(posts)
            .chain([Node::marker("Inside", [7.5, 2.5, 7.5]), Node::marker("Around", [0.0, -3.0, 0.0])]),
    );
    folder.navbake("bake a.glb --voxel-size 0.1").exits(0);
    let height = page(&folder, "a.navmap")["height"].as_f64().unwrap();
    assert!((1.0..2.0).contains(&height), "{height}");
}

#[test]
fn bad_requests_write_nothing() {
    let folder = Folder::baked();
    folder.navbake("view house.navmap -o a.svg").refuses(".html, .glb or .png");
    folder.navbake("view house.navmap -o a.html --bounds 90,0,0,91,1,1").refuses("outside the map");
    folder.navbake("view house.navmap -o a.png --height 90").refuses("outside the map");
    assert_eq!(folder.names(), ["house.glb", "house.navmap"]);
}
