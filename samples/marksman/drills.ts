// A player shoots at targets on a screen, frame by frame.
import type { Rng } from 'ga-run/runtime';
import { hitChance, timeToLineUp, timeToNotice, type Aim } from './aim.ts';
import { DRILLS, targetsOf, type Stage, type Target } from './stages.ts';

export interface Hit {
  readonly target: Target;
  /** Since the last hit, or since the screen was last empty, whichever came later. */
  readonly seconds: number;
}

export interface Score {
  readonly hits: readonly Hit[];
  readonly shots: number;
}

/** One sitting of all four drills, in the paper's terms. A time is undefined when too few hits lie behind it. */
export interface Sitting {
  single: number | undefined;
  singleSd: number | undefined;
  rising: number | undefined;
  /** How much longer the smallest target takes than the largest. */
  smallExtra: number | undefined;
  /** How much less a target takes in a group than alone. */
  groupSaving: number | undefined;
  /** The share of shots that hit. */
  accuracy: number | undefined;
}

// These four numbers are ours.
const FRAME = 1 / 60;
const BURST_SECONDS = 0.15;
const CLUSTER_INCHES = 2;
const SECONDS_WORTH_TRYING = 1;

/** Plays through targets that are ordered oldest first and last equally long. */
export function shoot(aim: Aim, targets: readonly Target[], rng: Rng): Score {
  const hits: Hit[] = [];
  const shown: Target[] = [];
  let chosen: Target | undefined;
  let inBurst = false;
  let shots = 0;
  let next = 0;
  let since = 0;
  let ready = 0;

  const turnTo = (target: Target, from: number): void => {
    chosen = target;
    inBurst = false;
    ready = from + timeToLineUp(aim, target.inches);
  };

  for (let now = 0; next < targets.length || shown.length > 0; now += FRAME) {
    while (shown.length > 0 && shown[0].vanishes <= now) {
      if (shown.shift() !== chosen) continue;
      chosen = undefined;
      ready = now;
    }
    if (shown.length === 0) {
      if (next === targets.length) break;
      now = since = Math.max(now, targets[next].appears);
      ready = now + timeToNotice(aim, rng);
    }
    while (next < targets.length && targets[next].appears <= now) {
      const target = targets[next++];
      if (shown.length > 0 && shown[shown.length - 1].appears < target.appears) {
        if (chosen && rng.chance(aim.switching)) turnTo(target, now);
        ready += aim.rethink;
      }
      shown.push(target);
    }

    if (now < ready) continue;
    if (!chosen) turnTo(choose(shown, now), ready);
    if (!chosen || now < ready) continue;
    shots++;
    if (rng.chance(hitChance(aim, chosen.inches, inBurst))) {
      hits.push({ target: chosen, seconds: now - since });
      shown.splice(shown.indexOf(chosen), 1);
      chosen = undefined;
      since = ready = now;
    } else {
      inBurst = true;
      ready = now + BURST_SECONDS;
    }
  }
  return { hits, shots };
}

/** The oldest target that is not about to vanish, else the newest; among equally old ones, clusters first. */
function choose(shown: readonly Target[], now: number): Target {
  let best = shown.find((target) => target.vanishes - now >= SECONDS_WORTH_TRYING) ?? shown[shown.length - 1];
  let most = 0;
  for (const target of shown) {
    if (target.appears !== best.appears) continue;
    let near = 0;
    for (const other of shown) {
      const dx = other.x - target.x;
      const dy = other.y - target.y;
      if (dx * dx + dy * dy <= CLUSTER_INCHES * CLUSTER_INCHES) near++;
    }
    if (near > most) {
      best = target;
      most = near;
    }
  }
  return best;
}

export function playDrill(aim: Aim, stages: readonly Stage[], rng: Rng): Score[] {
  return stages.map((stage) => shoot(aim, targetsOf(stage, rng), rng));
}

export function timesOf(scores: readonly Score[]): number[] {
  const times: number[] = [];
  for (const { hits } of scores) for (const hit of hits) times.push(hit.seconds);
  return times;
}

export function sitDrills(aim: Aim, rng: Rng): Sitting {
  const single = playDrill(aim, DRILLS.single, rng);
  const rising = playDrill(aim, DRILLS.rising, rng);
  const groups = playDrill(aim, DRILLS.groups, rng);
  const shrinking = playDrill(aim, DRILLS.shrinking, rng);
  const all = [...single, ...rising, ...groups, ...shrinking];
  const alone = timesOf(single);
  return {
    single: known(mean(alone)),
    singleSd: known(deviation(alone)),
    rising: known(mean(timesOf(rising))),
    smallExtra: known(mean(timesOf(shrinking.slice(-1))) - mean(timesOf(shrinking.slice(0, 1)))),
    groupSaving: known(mean(alone) - mean(timesOf(groups))),
    accuracy: known(sum(all.map((score) => score.hits.length)) / sum(all.map((score) => score.shots))),
  };
}

const known = (value: number): number | undefined => (Number.isNaN(value) ? undefined : value);
const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const mean = (values: readonly number[]): number => sum(values) / values.length;

function deviation(values: readonly number[]): number {
  if (values.length < 2) return NaN;
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) * (value - centre))) / (values.length - 1));
}
