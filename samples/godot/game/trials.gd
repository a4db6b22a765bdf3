# Plays ga-run's trials, by either protocol:
#   godot3-server --path game -s trials.gd                  a line of JSON in, a line of JSON out
#   godot3-server --path game -s trials.gd INPUT OUTPUT     one trial, from one JSON file to another
extends SceneTree

const Fight = preload("fight.gd")


func _init() -> void:
	var args := Array(OS.get_cmdline_args())
	var paths := args.slice(args.size() - 2, args.size() - 1)
	if paths[1].ends_with("trials.gd"):
		serve_lines()
	else:
		serve_files(paths[0], paths[1])
	quit()


func serve_lines() -> void:
	var line := read_line()
	while line != "":
		print("ga-run:", answer(line))
		line = read_line()


# Godot 3.2 has no call that reads stdin, and File refuses to open a pipe. But a child process inherits stdin, so `head`
# can read it for us. It cannot swallow a second line, since ga-run sends none before the first is answered.
func read_line() -> String:
	var output := []
	OS.execute("head", ["-n", "1"], true, output)
	return output[0]


func serve_files(input: String, output: String) -> void:
	var file := File.new()
	file.open(input, File.READ)
	var reply := answer(file.get_as_text())
	file.close()
	file.open(output, File.WRITE)
	file.store_string(reply)
	file.close()


func answer(json: String) -> String:
	var trial: Dictionary = parse_json(json)
	var fury := Curve.new()
	for key in trial.boss.fury:
		fury.add_point(Vector2(key.x, key.y), key.slope, key.slope)
	# A generator of its own for each trial: the process outlives the trial, and must carry nothing over.
	var rng := RandomNumberGenerator.new()
	rng.seed = int(trial.seed)
	return to_json(Fight.play(trial.boss.hp, trial.boss.damage, fury, rng))
