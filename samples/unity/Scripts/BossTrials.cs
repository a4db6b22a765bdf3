// A hero against a boss, one exchange of blows in each frame.
using System;
using System.Collections;
using UnityEngine;

public class BossTrials : GaRunBehaviour<BossTrials.Trial, BossTrials.Result>
{
    [Serializable] public class Boss { public int hp, damage; }
    // A seed may be too large for an int.
    [Serializable] public class Trial { public Boss boss; public long seed; }
    [Serializable] public class Result { public bool won; public int blows; }

    [RuntimeInitializeOnLoadMethod]
    static void AddToGame()
    {
        if (GaRun.IsWanted) new GameObject("ga-run").AddComponent<BossTrials>();
    }

    protected override IEnumerator Play(Trial trial, Result result)
    {
        // A generator of its own for each trial: the process outlives the trial, and must carry nothing over.
        var rng = new System.Random((int)(trial.seed % int.MaxValue));
        int bossHp = trial.boss.hp, heroHp = 600;
        while (bossHp > 0 && heroHp > 0)
        {
            yield return null;
            result.blows++;
            bossHp -= rng.Next(20, 61);
            if (bossHp > 0 && rng.NextDouble() < 0.2) heroHp -= trial.boss.damage;
        }
        result.won = heroHp > 0;
    }
}
