//! `diff`.

use navbake_scenes::{Node, house, room_grid};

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
fn each_of_many_rooms_blames_what_stands_between_it_and_the_rest() {
    // Plugs before the last two columns cut those off as one wing, and more shut two single rooms of it.
    const SIDE: usize = 7;
    let (mut grid, closets) = (room_grid(SIDE), [SIDE - 1, SIDE * SIDE - 1]);
    let project = Project::new(DRONE, &[]);
    grid.model.extend(grid.rooms.iter().map(|room| Node::marker(&room.name, room.centre)));
    project.export(&grid.model);
    project.run(&["bake", "house.glb", "-o", "old.navmap", "--voxel-size", "0.1", "--flyer", "bot:0.2"], 0);
    for door in &grid.doors {
        let is_wings = door.rooms.map(|room| room % SIDE) == [SIDE - 3, SIDE - 2];
        let closet = door.rooms.iter().find(|room| closets.contains(room));
        let name = match closet {
            Some(room) => format!("Room{room}Plug{}", door.name),
            None if is_wings => format!("WingPlug{}", door.name),
            None => continue,
        };
        grid.model.add(Node::cuboid(name, [-0.6, -1.1, -0.6], [0.6, 1.1, 0.6]).at(door.centre));
    }
    project.export(&grid.model);
    project.run(&["bake", "house.glb", "-o", "new.navmap", "--voxel-size", "0.1", "--flyer", "bot:0.2"], 0);
    let diff = project.json(&["diff", "old.navmap", "new.navmap"], 1);
    let mut cut_off = diff["differences"].as_array().unwrap().clone();
    cut_off.retain(|found| found["kind"] == "marker_cut_off");
    assert_eq!(cut_off.len(), 2 * SIDE);
    for found in cut_off {
        let name = found["names"][0].as_str().unwrap();
        let is_closet = closets.iter().any(|&room| grid.rooms[room].name == name);
        let plug = format!("{}Plug", if is_closet { name } else { "Wing" });
        assert!(found["nodes"][0]["name"].as_str().is_some_and(|node| node.starts_with(&plug)), "{found}");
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
