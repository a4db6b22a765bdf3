# A hero against a boss, one exchange of blows in each physics frame.
# It is the script of the main scene; in a game of your own, make it an autoload.
extends "ga_run.gd"


func play(trial):
	# A generator of its own for each trial: the process outlives the trial, and must carry nothing over.
	var rng := RandomNumberGenerator.new()
	rng.seed = int(trial["seed"])
	var boss_hp: float = trial["boss"]["hp"]
	var hero_hp := 600.0
	var blows := 0
	while boss_hp > 0 and hero_hp > 0:
		await get_tree().physics_frame
		blows += 1
		boss_hp -= rng.randi_range(20, 60)
		if boss_hp > 0 and rng.randf() < 0.2:
			hero_hp -= trial["boss"]["damage"]
	return {"won": hero_hp > 0, "blows": blows}
