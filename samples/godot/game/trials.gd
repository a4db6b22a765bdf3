# Plays ga-run's trials. It is the script of the main scene; in a game of your own, make it an autoload.
extends "ga_run.gd"

const Fight = preload("fight.gd")


func play(trial):
	var fury := Curve.new()
	for key in trial.boss.fury:
		fury.add_point(Vector2(key.x, key.y), key.slope, key.slope)
	# A generator of its own for each trial: the process outlives the trial, and must carry nothing over.
	var rng := RandomNumberGenerator.new()
	rng.seed = int(trial.seed)
	return Fight.play(trial.boss.hp, trial.boss.damage, fury, rng)
