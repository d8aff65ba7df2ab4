extends Node3D
## Soldiers and drones chase a player through the house. With no window, it exits 1 if they fail.

const WALL := AABB(Vector3(6.5, 0, 6.0), Vector3(3.4, 2.5, 0.2))
const HOLE := AABB(Vector3(7.0, 0.0, -0.3), Vector3(1.5, 2.3, 0.8))
## The bots have this long for each chase, in seconds.
const PATIENCE := 60.0
## A bot has caught the player if it sees the player from this near, in metres.
const CAUGHT := 2.0

var bots: Array[Bot] = []

@onready var world: NavbakeWorld3D = $World
@onready var house: House = $World/House
@onready var player: Player = $World/Player


func _ready() -> void:
	for index: int in 6:
		var bot := Bot.new()
		bot.flies = index % 2 == 1
		bot.position = Vector3(index * 0.8 - 1.0, 1.5 if bot.flies else -0.1, 13.5)
		world.add_child(bot)
		bot.agent.target_node = player.head if bot.flies else player as Node3D
		bots.append(bot)
	await world.bake_finished
	await flee_upstairs()
	await build_and_blast()
	say("The bots have arrived")
	if DisplayServer.get_name() == "headless":
		get_tree().quit()


func _process(_delta: float) -> void:
	house.show_upstairs(player.position.y > 1.5)


func flee_upstairs() -> void:
	say("The player runs upstairs, and slams a door")
	world.open_door("Front")
	world.open_door("MainBedroomDoor")
	await player.run_to(Vector3(4.4, 0, 6.5))
	world.close_door("Front", 0.15)
	await player.run_to(world.get_marker_position("MainBedroomSpot"))
	world.close_door("MainBedroomDoor", 0.15)
	await until("wait on the landing", func(bot: Bot) -> bool: return is_shut_out(bot, 2.6))
	say("The door opens")
	world.open_door("MainBedroomDoor", 0.5)
	await until("catch the player upstairs", has_caught_player)


func build_and_blast() -> void:
	say("The player builds a wall")
	await player.run_to(Vector3(7.6, 0, 3.0))
	var wall := CSGBox3D.new()
	wall.size = WALL.size
	wall.position = WALL.get_center()
	wall.use_collision = true
	var bricks := StandardMaterial3D.new()
	bricks.albedo_color = Color.DARK_SLATE_BLUE
	wall.material = bricks
	wall.add_child(NavbakeObstacle3D.new())
	world.add_child(wall)
	await until("wait at the wall", func(bot: Bot) -> bool: return is_shut_out(bot, -0.1))

	say("The player blows a hole in another")
	house.cut("OuterWalls", HOLE)
	var shape := BoxShape3D.new()
	shape.size = HOLE.size
	var hole := NavbakeObstacle3D.new()
	hole.hole = true
	hole.shape = shape
	hole.position = HOLE.get_center()
	world.add_child(hole)
	await until("come in through the hole", has_caught_player)


func sees_player(bot: Bot) -> bool:
	var eye := bot.global_position + Vector3.UP * (0.0 if bot.flies else 1.5)
	var ray := PhysicsRayQueryParameters3D.create(eye, player.head.global_position, 1)
	return get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


func is_shut_out(bot: Bot, storey: float) -> bool:
	var is_on_storey := bot.global_position.y > storey and bot.global_position.y < storey + 2.6
	var is_cut_off := bot.agent.get_state() == NavbakeAgent3D.STATE_CUT_OFF
	return is_cut_off and is_on_storey and not sees_player(bot)


func has_caught_player(bot: Bot) -> bool:
	var is_near := bot.agent.distance_to_target() < CAUGHT
	return bot.agent.is_target_reached() and is_near and sees_player(bot)


func until(goal: String, has_got_there: Callable) -> void:
	for tick: int in PATIENCE * Engine.physics_ticks_per_second:
		await get_tree().physics_frame
		if bots.all(has_got_there):
			print("  All bots %s after %.1f s" % [goal, tick * get_physics_process_delta_time()])
			return
	for bot in bots:
		print("  A bot is at %s, in state %d" % [bot.global_position, bot.agent.get_state()])
	push_error("The bots fail to " + goal)
	get_tree().quit(1)


func say(line: String) -> void:
	($Caption as Label).text = line
	print(line)
