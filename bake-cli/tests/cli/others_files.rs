//! No command replaces a file that navbake did not write, and each still replaces its own.

use crate::folder::Folder;

const BAKE: &str = "bake house.glb --voxel-size 0.4 -o";
const CONFIG: &str = "voxel_size = 0.4\n[[level]]\nscene = 'house.glb'\n";
const WAY_OUT: &str = "choose another name, or delete the file first";

/// What people keep beside their levels.
fn works(folder: &Folder) -> Vec<Vec<u8>> {
    let mut texture = tiny_skia::Pixmap::new(500, 300).unwrap();
    texture.fill(tiny_skia::Color::WHITE);
    let texts = [
        "\u{feff}\n{ \"asset\": { \"version\": \"2.0\", \"generator\": \"navbake\" } }",
        "voxel 2 2 2\n0 0 0\n",
        "type octile\nheight 1\nwidth 1\nmap\n.\n",
        CONFIG,
        "# Nothing yet\n",
        "{\"op\":\"sector\",\"at\":\"Spawn\"}\n",
        "{\"bot\":\"a\",\"time\":0,\"at\":[0,0,0]}\n",
        "#!/bin/sh\nnavbake bake\n",
        "<!doctype html>\n<title>navbake</title>\nOur notes on it",
    ];
    let binaries = [folder.read("house.glb"), texture.encode_png().unwrap()];
    texts.into_iter().map(Vec::from).chain(binaries).collect()
}

#[track_caller]
fn assert_keeps(folder: &Folder, command: &str, name: &str) {
    let (bytes, names) = (folder.read(name), folder.names());
    let outcome = folder.navbake(command);
    outcome.refuses(WAY_OUT);
    assert!(folder.read(name) == bytes, "{command} replaced {name}");
    assert_eq!(folder.names(), names);
}

#[test]
fn no_output_replaces_somebodys_work_whatever_its_name() {
    let folder = Folder::baked();
    folder.write("navbake.toml", CONFIG);
    let view = "view house.navmap -o";
    for work in works(&folder) {
        for (command, name) in [
            (BAKE, "b.glb"),
            (BAKE, "b.navmap"),
            (BAKE, "b"),
            ("bake house.glb --force -o", "B.NAVMAP"),
            (view, "b.GLB"),
            (view, "b.html"),
            (view, "b.png"),
            ("check --html", "b.html"),
            ("diff house.navmap house.navmap --html", "b.HTML"),
        ] {
            folder.write(name, &work);
            assert_keeps(&folder, &format!("{command} {name}"), name);
        }
    }
}

#[test]
fn the_refusal_comes_before_any_input_is_read() {
    let folder = Folder::new();
    for command in ["bake gone.glb -o house.glb", "view gone.navmap -o house.glb"] {
        folder.navbake(command).refuses("cannot write house.glb: it holds a scene");
    }
}

#[test]
fn a_file_without_a_signature_is_kept_unless_it_is_named_as_the_output() {
    let folder = Folder::baked();
    let pointer = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    for bytes in [&[0, 0, 128, 63, 0, 0, 0, 64][..], &[0; 5000], pointer, b"not a map"] {
        for (command, name) in [(BAKE, "b.bin"), (BAKE, "b.png"), ("view house.navmap -o", "b.glb")] {
            folder.write(name, bytes);
            assert_keeps(&folder, &format!("{command} {name}"), name);
        }
        folder.write("b.navmap", bytes);
        folder.navbake(&format!("{BAKE} b.navmap")).exits(0);
    }
}

#[test]
fn a_config_does_not_name_its_way_round() {
    let folder = Folder::new();
    folder.write("other.glb", folder.read("house.glb"));
    folder.write("navbake.toml", format!("{CONFIG}map = 'other.glb'\n"));
    assert_keeps(&folder, "bake", "other.glb");

    folder.write("navbake.toml", format!("{CONFIG}[[level]]\nscene = 'other.glb'\n"));
    folder.write("report-2.html", "<p>Ours</p>");
    assert_keeps(&folder, "check --html report.html", "report-2.html");
}

#[test]
fn a_path_through_a_missing_folder_is_no_way_round() {
    let folder = Folder::baked();
    assert_keeps(&folder, "view house.navmap -o new/../house.glb", "house.glb");
    assert_keeps(&folder, &format!("{BAKE} new/../house.glb"), "house.glb");
}

#[test]
#[cfg(unix)]
fn a_link_is_judged_by_its_target() {
    let folder = Folder::baked();
    folder.write("buffer.bin", [0, 0, 128, 63]);
    for (link, target) in [("a.navmap", "buffer.bin"), ("b.html", "house.glb"), ("c.glb", "house.navmap")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    assert_keeps(&folder, &format!("{BAKE} a.navmap"), "buffer.bin");
    assert_keeps(&folder, "view house.navmap -o b.html", "house.glb");
    folder.navbake(&format!("{BAKE} c.glb")).exits(0);
    assert!(folder.path("c.glb").is_symlink());
    assert_eq!(folder.navbake("info house.navmap --json").json(0)["voxel_size"], 0.4);
}

#[test]
fn a_save_replaces_only_a_save_and_its_ids() {
    let folder = Folder::baked();
    folder.write("save.jsonl", "{\"op\":\"save\",\"file\":\"game\"}\n");
    let save = || folder.navbake("run house.navmap save.jsonl");
    for work in works(&folder).into_iter().chain([folder.read("house.navmap")]) {
        for name in ["game", "game.ids.json"] {
            if name == "game.ids.json" && work.starts_with(b"\x89NAV") {
                continue;
            }
            folder.write(name, &work);
            assert!(save().exits(2).contains(WAY_OUT));
            assert!(folder.read(name) == work);
            std::fs::remove_file(folder.path(name)).unwrap();
            assert_eq!(folder.names(), ["house.glb", "house.navmap", "save.jsonl"]);
        }
    }
    let released = include_bytes!("../../../runtime/tests/released/format_1/house.navsave");
    for (old, ids) in [(&released[..], "{\"box\":1}"), (&released[..3], "{\"box\":1,\"ca"), (&[], "")] {
        folder.write("game", old);
        folder.write("game.ids.json", ids);
        save().exits(0);
        assert_eq!(folder.read("game.ids.json"), b"{}");
    }
}

#[test]
fn its_own_files_are_replaced_whole_empty_or_cut_short() {
    let folder = Folder::baked();
    let view = "view house.navmap -o";
    for (command, name) in [(BAKE, "map.bytes"), (view, "a.glb"), (view, "a.html"), (view, "a.png")] {
        let command = format!("{command} {name}");
        folder.navbake(&command).exits(0);
        let whole = folder.read(name);
        let mut flipped = whole.clone();
        flipped[whole.len() - 20] ^= 1;
        for old in [&whole, &flipped, &whole[..whole.len() / 2], &whole[..40], &[][..]] {
            folder.write(name, old);
            folder.navbake(&command).exits(0);
            assert!(folder.read(name) == whole);
        }
    }
    let mut map = folder.read("map.bytes");
    map[0] = b'{';
    folder.write("map.bytes", map);
    folder.navbake(&format!("{BAKE} map.bytes")).exits(0);
}

#[test]
fn a_floor_plan_of_any_size_and_shape_is_recognised() {
    let folder = Folder::baked();
    let shapes = ["", "--bounds 0,0,4,12,3,4.1", "--bounds 4,0,0,4.1,3,12"];
    // From the smallest text to the largest.
    for (size, shape) in
        (100..1800).step_by(62).zip(shapes.iter().cycle()).chain([100; 3].into_iter().zip(&shapes))
    {
        folder.navbake(&format!("view house.navmap -o a.png --size {size} {shape}")).exits(0);
    }
    folder.navbake("view house.navmap -o a.png").exits(0);
}
