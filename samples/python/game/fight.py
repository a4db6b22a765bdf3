"""A hero against a boss, blow by blow."""

import random

import ga_run


def play(trial):
    # A generator of its own for each trial: the process outlives the trial, and must carry nothing over.
    rng = random.Random(trial["seed"])
    boss_hp, hero_hp, blows = trial["boss"]["hp"], 600, 0
    while boss_hp > 0 and hero_hp > 0:
        blows += 1
        boss_hp -= 20 + 40 * rng.random()
        if boss_hp > 0 and rng.random() < 0.2:
            hero_hp -= trial["boss"]["damage"]
    return {"won": hero_hp > 0, "blows": blows}


if __name__ == "__main__" and not ga_run.serve(play):
    print(play({"boss": {"hp": 2000, "damage": 60}, "seed": 1}))
