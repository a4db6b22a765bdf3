// Asks a patch's model what keeps a band out of reach, by pushing towards that band alone. It costs no trials.
import { createRng } from '../../numeric/rng.ts';
import type { Option } from './editables/editable.ts';
import type { Draft } from './model/draft.ts';
import { outside } from './model/risks.ts';
import type { PatchSetup } from './setup.ts';

/** A trait at one end of its range. */
interface End {
  path: string;
  side: 'lower' | 'upper';
  value: unknown;
}

export type Obstacle = { band: number } & (
  | { cause: 'constraints' }
  /** With no `ends`, no trait was seen to move it far enough. */
  | { cause: 'ranges'; ends: End[] }
  | { cause: 'goals'; rivals: number[] }
);

/** Missed bands that are looked into, the worst first. */
const MOST_MISSES = 6;

/** Moves the draft towards one band, whatever that does to the others. Gives the traits that are then at an end. */
function pushTowards<G>(setup: PatchSetup<G>, draft: Draft, band: number): { ends: End[]; isRefused: boolean } {
  const { editables, responses, bands } = setup;
  const [risk, rng] = [draft.risks[band], createRng('obstacles')];
  const gap = (): number => Math.max(outside(risk, draft.latentOf(band)), -risk.standardError);
  function gapWith(at: number, option: Option): number {
    const design = draft.design();
    draft.moveTo(design.with(at, option));
    const result = gap();
    draft.moveTo(design);
    return result;
  }
  const levers = [...new Set(bands[band].terms.flatMap(({ response }) => responses[response].touched))]
    .map((at) => {
      const { ends, near, shipped } = editables.all[at];
      const swing = (ends ?? [shipped, ...near(shipped, rng)]).map((option) => gapWith(at, option));
      return { at, swing: Math.max(gap(), ...swing) - Math.min(gap(), ...swing) };
    })
    .sort((a, b) => b.swing - a.swing)
    // The others' effects may be only the model's noise.
    .filter(({ swing }, _, [strongest]) => swing > Math.max(risk.standardError, strongest.swing / 10));
  let isRefused = false;
  for (const { at } of [...levers, ...levers]) {
    const { ends = [], near } = editables.all[at];
    const design = draft.design();
    const better = [...near(design[at], rng), ...ends]
      .map((option) => ({ option, gap: gapWith(at, option) }))
      .filter((one) => one.gap < gap())
      .sort((a, b) => a.gap - b.gap || a.option.cost - b.option.cost)
      .map(({ option }) => editables.admitted(design.with(at, option)));
    isRefused ||= better.length > 0 && !better[0];
    draft.moveTo(better.find(Boolean) ?? design);
  }
  const design = draft.design();
  const ends = levers.flatMap(({ at }): End[] => {
    const { path, ends: own } = editables.all[at];
    const side = own?.findIndex(({ value }) => value === design[at].value) ?? -1;
    return side < 0 ? [] : [{ path, side: side ? 'upper' : 'lower', value: design[at].value }];
  });
  return { ends, isRefused };
}

/** In standard errors. */
export const gapOf = (draft: Draft, band: number): number =>
  outside(draft.risks[band], draft.latentOf(band)) / draft.risks[band].standardError;

export const seemsMissed = (draft: Draft, band: number): boolean => gapOf(draft, band) > 0.5;

function obstacleTo<G>(setup: PatchSetup<G>, draft: Draft, band: number): Obstacle | undefined {
  const gapsNow = (): number[] => draft.risks.map((_, at) => gapOf(draft, at));
  const [design, before] = [draft.design(), gapsNow()];
  const { ends, isRefused } = pushTowards(setup, draft, band);
  const after = gapsNow();
  draft.moveTo(design);
  if (after[band] > 0) return isRefused ? { band, cause: 'constraints' } : { band, cause: 'ranges', ends };
  const rivals = [...after.keys()]
    .filter((at) => after[at] > Math.max(0, before[at] + 0.5))
    .sort((a, b) => after[b] - after[a]);
  return rivals.length > 0 ? { band, cause: 'goals', rivals } : undefined;
}

/** By default, for the bands that the model sees missed. */
export function obstaclesOf<G>(
  setup: PatchSetup<G>,
  draft: Draft,
  missed = [...setup.bands.keys()].filter((band) => seemsMissed(draft, band)),
): Obstacle[] {
  const worst = missed.toSorted((a, b) => gapOf(draft, b) - gapOf(draft, a)).slice(0, MOST_MISSES);
  return worst.flatMap((band) => obstacleTo(setup, draft, band) ?? []);
}
