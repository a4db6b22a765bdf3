# A hero against a boss. The boss winds up each blow, and the hero rolls away if quick enough and not out of breath.
extends Reference

const TICK = 0.1
const TIME_LIMIT = 180.0

const WIND_UP = 0.9
const RECOVERY = 1.6

const HERO_HP = 100.0
const SWORD = 20.0
const SWING_TIME = 0.6
const ROLL_TIME = 0.7
# One roll uses up one breath.
const BREATHS = 2.0
const BREATHS_A_SECOND = 0.4
const POTIONS = 2
const POTION_HP = 35.0
const DRINK_TIME = 1.5


# `fury` gives the boss's speed, 1 being normal, by the share of its health that it has lost.
static func play(hp: float, damage: float, fury: Curve, rng: RandomNumberGenerator) -> Dictionary:
	var boss_hp := hp
	var hero_hp := HERO_HP
	var breath := BREATHS
	var potions := POTIONS
	var until_blow := WIND_UP + RECOVERY * rng.randf()
	var until_swing := SWING_TIME
	var seconds := 0.0

	while boss_hp > 0 and hero_hp > 0 and seconds < TIME_LIMIT:
		seconds += TICK
		breath = min(BREATHS, breath + BREATHS_A_SECOND * TICK)

		until_swing -= TICK
		if until_swing <= 0:
			if hero_hp < POTION_HP and potions > 0:
				potions -= 1
				hero_hp += POTION_HP
				until_swing += DRINK_TIME
			else:
				boss_hp -= SWORD * rng.randf_range(0.5, 1.5)
				until_swing += SWING_TIME

		var speed := fury.interpolate(1.0 - boss_hp / hp)
		until_blow -= TICK * speed
		if until_blow <= 0 and boss_hp > 0:
			until_blow += WIND_UP + RECOVERY
			var reaction := rng.randf_range(0.25, 1.05)
			if reaction < WIND_UP / speed and breath >= 1:
				breath -= 1
				until_swing += ROLL_TIME
			else:
				hero_hp -= damage * rng.randf_range(0.7, 1.3)

	var result := {"won": boss_hp <= 0, "seconds": seconds}
	if boss_hp > 0:
		result["bossLeft"] = boss_hp / hp
	return result
