// How the optimizer gets from one patch to the next: it changes an edit, takes some back, or adds the one that the
// model's slopes say would help most, and then tunes all of them together.
//
// Source: orthogonal matching pursuit (Pati and others 1993), with steps back as in Zhang (2011).

import { withCoordinates } from '../../genome/coordinates.ts';
import { clamp, square } from '../../numeric/math.ts';
import { highest } from '../../numeric/ranking.ts';
import type { Rng } from '../../numeric/rng.ts';
import { positionOf } from '../methods/constrained-move.ts';
import type { Predicted } from '../model/game-model.ts';
import { projected, type Moves, type Terrain } from '../model/optimizer.ts';
import { editsIn, type Design } from './editables/editables.ts';
import type { PatchSetup } from './setup.ts';

/** The `reach` of a probe that may go anywhere in its range. */
export const ANYWHERE = Infinity;
/** A band that is met counts this much against an edit that moves it, beside one that is missed. */
const SIDE_EFFECT = 0.2;

/** Undefined where the rules forbid it. */
export function genomeIfAllowed<G>({ editables }: PatchSetup<G>, design: Design): G | undefined {
  const admitted = editables.admitted(design);
  return admitted && editables.genomeOf(admitted);
}

/** The genome without one edit. Undefined where the rules need that edit. */
export function takenBack<G>({ editables }: PatchSetup<G>, design: Design, at: number): G | undefined {
  const without = editables.admitted(design.with(at, editables.shipped[at]));
  return without?.[at].cost === 0 ? editables.genomeOf(without) : undefined;
}

/** The genome without each of its edits in turn, as far as the rules allow. */
export function withOneEditLess<G>(setup: PatchSetup<G>, genome: G): G[] {
  const design = setup.editables.designOf(genome);
  return editsIn(design)
    .map((at) => takenBack(setup, design, at))
    .filter((one) => one !== undefined);
}

/** A random design near this one, with about so many `changes`. Where the rules refuse many at once, it tries fewer. */
export function probeOf<G>(
  setup: PatchSetup<G>,
  centre: G,
  { changes, reach }: { changes: number; reach: number },
  rng: Rng,
): G {
  const [{ all }, design] = [setup.editables, setup.editables.designOf(centre)];
  for (let attempt = 0; attempt < 24; attempt++) {
    const [chance, surely] = [(changes - 1) / all.length / (1 + square(attempt / 4)), rng.int(0, all.length - 1)];
    const moved = design.map((option, at) =>
      at === surely || rng.chance(chance) ? all[at].probe(option, reach, rng) : option,
    );
    const genome = genomeIfAllowed(setup, moved);
    if (genome !== undefined) return genome;
  }
  return centre;
}

/** Of the coordinates that are not `free`, one of those that would do most for what is still missed at `to`. */
function mostHelpful<G>(
  start: Predicted<G>,
  from: number[],
  to: number[],
  free: number[],
  { slopes, wanted, rng }: Terrain<G>,
): number | undefined {
  const gaps = wanted.map((interval, at) => {
    const latent = free.reduce((all, i) => all + slopes[i][at] * (to[i] - from[i]), start.posteriors[at].latent);
    return interval ? clamp(latent, ...interval) - latent : 0;
  });
  const gains = slopes.map((own, i) => {
    let [pull, size] = [0, 1e-12];
    for (let at = 0; at < gaps.length; at++) {
      pull += gaps[at] * own[at];
      size += own[at] * own[at] * (gaps[at] ? 1 : SIDE_EFFECT);
    }
    const step = clamp(pull / size, -from[i], 1 - from[i]);
    return free.includes(i) ? 0 : step * (2 * pull - step * size);
  });
  const best = highest(
    [...gains.keys()].filter((i) => gains[i] > 0),
    4,
    (i) => gains[i],
  );
  return best[Math.floor(best.length * square(rng.float()))];
}

export function editingMoves<G>(setup: PatchSetup<G>): Moves<G> {
  const { kind, editables, baseline } = setup;
  const { all, shipped } = editables;
  const origin = positionOf(setup, baseline);

  function without(genome: G, count: number, rng: Rng): G | undefined {
    const design = editables.designOf(genome);
    const gone = rng.shuffle(editsIn(design)).slice(0, count);
    return genomeIfAllowed(
      setup,
      design.map((option, at) => (gone.includes(at) ? shipped[at] : option)),
    );
  }

  return {
    kind,
    mostSlopes: Infinity,
    atRandom(genome, { rng }) {
      const [design, way] = [editables.designOf(genome), rng.float()];
      const edits = editsIn(design);
      if (edits.length === 0 || way < 0.2) {
        const from = without(genome, rng.int(0, 1), rng) ?? genome;
        return probeOf(setup, from, { changes: rng.pick([1, 1, 2]), reach: rng.pick([1, ANYWHERE]) }, rng);
      }
      if (way < 0.35) return without(genome, 1, rng);
      const at = rng.pick(edits);
      return genomeIfAllowed(setup, design.with(at, all[at].near(design[at], rng)));
    },
    downhill(best, terrain) {
      const { rng, rate } = terrain;
      const back = rng.pick([0, 0, 1, 1, 2, 3]);
      const start = rate(without(best.genome, back, rng) ?? best.genome);
      const from = positionOf(setup, start.genome);
      if (from.length !== terrain.slopes.length) return undefined;
      const free = [...from.keys()].filter((i) => from[i] !== origin[i]);
      let to = projected(start, from, free, terrain);
      for (let more = rng.int(Math.max(0, back - 1), Math.max(2, back)); more > 0; more--) {
        const added = mostHelpful(start, from, to, free, terrain);
        if (added === undefined) break;
        free.push(added);
        to = projected(start, from, free, terrain);
      }
      const [before, after] = [start.genome, withCoordinates(kind, start.genome, to)].map(editables.designOf);
      const fineness = rng.float();
      return genomeIfAllowed(
        setup,
        after.map((option, at) => (option.value === before[at].value ? option : all[at].rounded(option, fineness))),
      );
    },
  };
}
