//! Tags in the names and properties of nodes.

use navbake_bake::{NodeName, SceneTag, open_angle_in_degrees};

#[test]
fn a_name_is_a_stem_a_tag_and_a_copy_number() {
    let door = Some(SceneTag::Door);
    for (text, parts) in [
        ("Front-door", ("Front", door, "")),
        ("Front-DOOR.001 ", ("Front", door, ".001")),
        ("Trap-door-door", ("Trap-door", door, "")),
        ("Front-door-col_002", ("Front", door, ".002")),
        ("Front-col-door", ("Front-col", door, "")),
        ("-door.001", ("-door", door, ".001")),
        ("Tür-navarea", ("Tür", Some(SceneTag::Area), "")),
        ("Fridge.003", ("Fridge", None, ".003")),
        ("Play-area", ("Play-area", None, "")),
        ("Wall-col", ("Wall-col", None, "")),
        ("door", ("door", None, "")),
        ("", ("", None, "")),
    ] {
        let name = NodeName::parse(text);
        assert_eq!((name.stem(), name.tag(), name.copy_number()), parts, "{text}");
    }
}

#[test]
fn a_bare_stem_has_no_suffix_of_godots() {
    for (text, stem) in [
        ("Crate-rigid.001", "Crate"),
        ("Front-col-door", "Front"),
        ("Water_wheel", "Water_wheel"),
        ("-col", "-col"),
    ] {
        assert_eq!(NodeName::parse(text).bare_stem(), stem);
    }
}

#[test]
fn a_property_takes_either_spelling() {
    let tags = [" Area ", "navarea", "", "dor"].map(SceneTag::from_property);
    assert_eq!(tags, [Some(SceneTag::Area), Some(SceneTag::Area), None, None]);
}

#[test]
fn only_a_round_angle_in_radians_is_taken_for_one() {
    let written = [1.57, -2.094, 90.0, 3.0, 2.5, 7.854, 0.001, 0.0];
    assert_eq!(written.map(open_angle_in_degrees), [90.0, -120.0, 90.0, 3.0, 2.5, 7.854, 0.001, 0.0]);
    assert!(open_angle_in_degrees(f64::NAN).is_nan());
}
