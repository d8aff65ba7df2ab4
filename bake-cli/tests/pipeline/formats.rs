//! A user's text stays text in every report.

use std::collections::BTreeSet;

use crate::project::{DRONE, Project, assert_has};

fn project() -> Project {
    Project::new(DRONE, &["name = \"<b>&\\\"|*,%\\n::x\\u001b\"\nmax_bytes = 1"])
}

fn report(format: &str) -> String {
    project().run(&["check", "--in-memory", "--format", format], 1)[0].clone()
}

#[test]
fn junit_is_well_formed() {
    let text = report("junit");
    let xml = roxmltree::Document::parse(&text).unwrap();
    assert_eq!(xml.root_element().attribute("failures"), Some("1"));
    let case = xml.descendants().find(|node| node.has_tag_name("testcase")).unwrap();
    assert_eq!(case.attribute("name"), Some(r#"<b>&"|*,%\n::x\u{1b}"#));
}

#[test]
fn github_and_markdown_are_escaped() {
    let title =
        r#"::error file=navbake.toml,line=6,title=house.glb%3A <b>&"|*%2C%25\n%3A%3Ax\u{1b}::the map"#;
    assert_has(&report("github"), title);
    assert_has(&report("markdown"), r#"\<b\>\&"\|\*,%\\n"#);
}

#[test]
fn colour_is_only_where_it_is_wanted() {
    let project = project();
    let has_colour = |variables: &[(&str, &str)]| {
        project.command(&["check"]).envs(variables.iter().copied()).output().unwrap().stdout.contains(&0x1b)
    };
    assert!(!has_colour(&[]) && has_colour(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_colour(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn completions_know_the_flags() {
    assert_has(&project().run(&["completions", "bash"], 0)[0], "--in-memory");
}

#[test]
fn junit_cases_differ_when_a_scene_serves_two_levels_or_rules_share_a_name() {
    let project = project();
    let rule = "[[level.rule]]\nmax_bytes = 1\n";
    let level = |map| format!("[[level]]\nscene = 'house.glb'\nmap = '{map}.navmap'\n{rule}{rule}");
    project.write("navbake.toml", format!("voxel_size = 0.5\n{}{}", level("day"), level("night")));
    let text = project.run(&["check", "--in-memory", "--format", "junit"], 1)[0].clone();
    let xml = roxmltree::Document::parse(&text).unwrap();
    let cases = xml.descendants().filter(|node| node.has_tag_name("testcase"));
    let names: BTreeSet<_> =
        cases.map(|case| (case.attribute("classname"), case.attribute("name"))).collect();
    assert_eq!(names.len(), 4);
    assert_has(&text, "house.glb (night.navmap)");
}
