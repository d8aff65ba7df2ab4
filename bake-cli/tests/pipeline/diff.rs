//! `diff`.

use navbake_scenes::house;

use crate::project::{DRONE, GUARD, Project, assert_has, blocked_kitchen};

fn baked_twice(agent: &str, new: &navbake_scenes::Model) -> Project {
    let project = Project::new(agent, &[]);
    project.run(&["bake"], 0);
    std::fs::rename(project.path("house.navmap"), project.path("old.navmap")).unwrap();
    project.export(new);
    project.run(&["bake"], 0);
    project
}

#[test]
fn a_blocked_doorway_names_the_rooms_the_agent_and_the_node() {
    for agent in [DRONE, GUARD] {
        let project = baked_twice(agent, &blocked_kitchen());
        let [lost, _] = project.run(&["diff", "old.navmap", "house.navmap"], 1);
        assert_has(&lost, "Hall - Kitchen: closed to bot by Fridge at (");
        assert_has(&lost, "KitchenSpot: marker cut off from bot by Fridge");
        assert_has(
            &project.run(&["diff", "house.navmap", "old.navmap"], 1)[0],
            "opened to bot, as Fridge was",
        );
    }
}

#[test]
fn a_move_that_closes_nothing_is_no_difference() {
    let mut model = house();
    model.move_to("GuestBed", [8.7, 2.7, 1.25]);
    let diff = baked_twice(DRONE, &model).json(&["diff", "old.navmap", "house.navmap"], 0);
    assert_eq!(diff["nodes"][0]["name"], "GuestBed");
}

#[test]
fn an_agent_that_came_went_or_changed_has_a_kind_for_each() {
    let project = Project::new(DRONE, &[]);
    project.run(&["bake", "house.glb", "-o", "old.navmap", "--flyer", "a:0.1", "--flyer", "b:0.1"], 0);
    project.run(&["bake", "house.glb", "-o", "new.navmap", "--flyer", "b:0.15", "--flyer", "c:0.1"], 0);
    let diff = project.json(&["diff", "old.navmap", "new.navmap"], 1);
    let kinds = [0, 1, 2].map(|index| diff["differences"][index]["kind"].as_str().unwrap());
    assert_eq!(kinds, ["agent_removed", "agent_changed", "agent_added"]);
}
