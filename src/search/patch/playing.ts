// Which trials a patch plays: probes that show how the traits act, the design in hand where it is in doubt, and that
// design with an edit taken back.
import { apportion, clamp, exp, ln, square, sum } from '../../numeric/math.ts';
import type { Rng } from '../../numeric/rng.ts';
import { editsIn, type Design } from './editables/editables.ts';
import type { Draft } from './model/draft.ts';
import { keysOf, readingAt, type Evidence } from './model/readings.ts';
import { outside } from './model/risks.ts';
import type { PatchSetup } from './setup.ts';

export interface Play {
  design: Design;
  /** By case. */
  trials: number[];
}

/** A spread or a percentile says little with fewer values. */
const FEWEST_VALUES = 20;
/** Readings that one round of probes may add, which bounds the time of a fit. */
const MOST_READINGS = 24_000;
const MOST_TAKEN_BACK = 24;

const casesOf = <G>({ bands, responses }: PatchSetup<G>, band: number): number[] =>
  bands[band].terms.flatMap(({ response }) => responses[response].cases);

export const everywhere = <G>({ cases }: PatchSetup<G>, design: Design, trials: number): Play => ({
  design,
  trials: cases.map(() => trials),
});

/** The fewest trials in each case that give a reading. */
const fewestTrials = <G>({ responses, deterministic }: PatchSetup<G>): number =>
  responses.reduce(
    (most, { where, cases }) =>
      Math.max(most, deterministic || where.of === 'mean' ? 1 : Math.ceil(FEWEST_VALUES / cases.length)),
    1,
  );

/** A random design near this one. Where the rules refuse many changes at once, it tries fewer. */
export function probeOf<G>(
  { editables, roster }: PatchSetup<G>,
  centre: Design,
  reach: number,
  rng: Rng,
): Design | undefined {
  const { all } = editables;
  const usual = Math.min(0.7, 8 / (roster ? (2 * all.length) / roster.names.length : all.length));
  // Among wide probes some stay near, since what is needed may be near after all.
  const own = reach > 1 ? exp(ln(reach) * Math.sqrt(rng.float())) : reach;
  for (let attempt = 0; attempt < 24; attempt++) {
    const [chance, surely] = [usual / (1 + square(attempt / 4)), rng.int(0, all.length - 1)];
    const moved = centre.map((option, at) =>
      at === surely || rng.chance(chance) ? all[at].probe(option, own, rng) : option,
    );
    const design = editables.admitted(moved);
    if (design) return design;
  }
  return undefined;
}

/** How many probes it takes to tell the features of a response apart. */
export const probesWanted = <G>({ responses, editables }: PatchSetup<G>): number =>
  clamp(
    2 *
      responses.reduce(
        (most, { touched }) => Math.max(most, sum(touched.map((at) => editables.all[at].names.length))),
        0,
      ),
    16,
    400,
  );

/** Where the trials are too few for each probe to play every case, each plays some. */
export function probePlays<G>(setup: PatchSetup<G>, centre: Design, total: number, reach: number, rng: Rng): Play[] {
  const { responses, cases } = setup;
  const used = [...new Set(responses.flatMap((response) => response.cases))];
  const each = Math.floor(total / used.length);
  const isPooled = responses.some((response) => response.cases.length > 1);
  const visits = Math.min(
    probesWanted(setup),
    Math.floor(each / fewestTrials(setup)),
    Math.ceil(MOST_READINGS / responses.length),
  );
  if (visits === 0) return [];
  const designs = Array.from({ length: isPooled ? visits : probesWanted(setup) }, () =>
    probeOf(setup, centre, reach, rng),
  );
  const plays = designs.flatMap((design) => (design ? { design, trials: cases.map(() => 0) } : []));
  for (const at of used)
    for (const play of rng.shuffle(plays).slice(0, visits)) play.trials[at] = Math.floor(each / visits);
  return plays;
}

/** By case, in proportion to the trials that would settle the band that is most in doubt there. None gets very few. */
export function needsOf<G>(setup: PatchSetup<G>, draft: Draft, least: number): number[] {
  const needs = setup.cases.map(() => 0);
  draft.risks.forEach((risk, band) => {
    const room = Math.max(Math.abs(outside(risk, draft.latentOf(band))), 2 * risk.standardError);
    for (const at of casesOf(setup, band)) needs[at] = Math.max(needs[at], risk.variance / square(room) || 0);
  });
  const usual = sum(needs) / needs.length;
  return needs.map((need) => (setup.isEven || !(usual > 0) ? 1 : Math.max(need / usual, least)));
}

/** Shares out a confirmation, with a trial at least for each case. */
export function confirmingTrials<G>({ isEven }: PatchSetup<G>, needs: readonly number[], total: number): number[] {
  const even = Math.floor(total / needs.length);
  const floor = isEven ? even : Math.min(even, 2 * FEWEST_VALUES);
  return apportion(isEven ? 0 : total - floor * needs.length, needs).map((more) => floor + more);
}

/** Fills up each case towards its need, so that one which no edit has touched since it was played is not played again. */
export function heldDesignPlay<G>(setup: PatchSetup<G>, evidence: Evidence<G>, draft: Draft, total: number): Play {
  const design = draft.design();
  const [needs, keyOf] = [needsOf(setup, draft, 0.1), keysOf(design)];
  if (setup.isEven) return { design, trials: needs.map(() => Math.floor(total / needs.length)) };
  const played = needs.map(() => Infinity);
  setup.responses.forEach((response, at) => {
    const trials = readingAt(evidence.readings[at], keyOf(response))?.trials ?? 0;
    for (const one of response.cases) played[one] = Math.min(played[one], trials);
  });
  const lacking = (latent: number): number[] => needs.map((need, at) => Math.max(0, latent * need - played[at]));
  let [low, high] = [0, 10 * setup.plan.budget];
  while (high - low > 0.01) {
    if (sum(lacking((low + high) / 2)) > total) high = (low + high) / 2;
    else low = (low + high) / 2;
  }
  // A mean over all cases cannot be read unless each of them is played.
  const floor = setup.responses.some(({ cases }) => cases.length > 1) ? Math.floor(total / needs.length / 4 + 0.75) : 0;
  return {
    design,
    trials: apportion(Math.max(0, total - floor * needs.length), lacking(high)).map((more) => floor + more),
  };
}

/** The design without one edit. Undefined where the rules need that edit. */
export function takenBack<G>({ editables }: PatchSetup<G>, design: Design, at: number): Design | undefined {
  const without = editables.admitted(design.with(at, editables.shipped[at]));
  return without?.[at].cost === 0 ? without : undefined;
}

/** Each band's latent value at another design. */
export function latentsAt(draft: Draft, design: Design): number[] {
  const before = draft.design();
  draft.moveTo(design);
  const latents = draft.risks.map((_, band) => draft.latentOf(band));
  draft.moveTo(before);
  return latents;
}

/** Each plays the bands that are expected to suffer most. The edits that seem least needed get most of the trials. */
export function takeBackPlays<G>(setup: PatchSetup<G>, draft: Draft, total: number): Play[] {
  const design = draft.design();
  const tries = editsIn(design).flatMap((at) => {
    const without = takenBack(setup, design, at);
    if (!without) return [];
    const rises = latentsAt(draft, without).map(
      (latent, band) => draft.risks[band].costAt(latent) - draft.risks[band].costAt(draft.latentOf(band)),
    );
    const worst = [...rises.keys()].sort((a, b) => rises[b] - rises[a]).slice(0, 3);
    const watched = worst.filter((band, i) => i === 0 || rises[band] > rises[worst[0]] / 4);
    return {
      design: without,
      standardError: 1 / (10 + Math.max(0, sum(rises))),
      cases: new Set(watched.flatMap((band) => casesOf(setup, band))),
    };
  });
  const chosen = tries.sort((a, b) => b.standardError - a.standardError).slice(0, MOST_TAKEN_BACK);
  const totals =
    chosen.length > 0
      ? apportion(
          total,
          chosen.map(({ standardError }) => standardError),
        )
      : [];
  return chosen.flatMap(({ design: without, cases }, i) => {
    const each = Math.floor(totals[i] / (setup.isEven ? setup.cases.length : cases.size));
    return each < fewestTrials(setup)
      ? []
      : { design: without, trials: setup.cases.map((_, at) => (setup.isEven || cases.has(at) ? each : 0)) };
  });
}
