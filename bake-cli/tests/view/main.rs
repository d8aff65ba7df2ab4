//! `navbake view` through the real binary. What the page does in a browser is tested in `bake-cli/browser`.

#[path = "../cli/folder.rs"]
mod folder;

mod formats;
mod overlays;
mod storeys;

use folder::Folder;
use serde_json::Value;

/// The data of the page that `navbake view` writes with these arguments.
fn page(folder: &Folder, arguments: &str) -> Value {
    folder.navbake(&format!("view {arguments} -o page.html")).exits(0);
    let text = String::from_utf8(folder.read("page.html")).unwrap();
    let (_, rest) = text.split_once(r#"id="data">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

/// The JSON chunk of the overlay that `navbake view` writes with these arguments.
fn overlay(folder: &Folder, arguments: &str) -> Value {
    folder.navbake(&format!("view {arguments} -o overlay.glb")).exits(0);
    let bytes = folder.read("overlay.glb");
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    serde_json::from_slice(&bytes[20..][..length]).unwrap()
}
