// Why a patch is not 'met': which bound or which goals are in the way, or how many more trials would tell.
import { count, listed, quote } from '../../input/messages.ts';
import { square } from '../../numeric/math.ts';
import { createRng } from '../../numeric/rng.ts';
import type { Draft } from '../../search/patch/model/draft.ts';
import type { Option } from '../../search/patch/editables/editable.ts';
import type { PatchSetup } from '../../search/patch/patch-setup.ts';
import { outside } from '../../search/patch/model/risks.ts';
import { roundedUp } from '../advice.ts';
import type { AnyCandidate } from '../candidate.ts';
import type { Advice } from '../evolve/report.ts';
import { bandTitle } from './edits.ts';

/** Missed bands that are looked into, the worst first. */
const MOST_MISSES = 6;

/** Moves the draft towards one band, whatever that does to the others. Gives the traits that are then at an end. */
function pushTowards<G>(
  setup: PatchSetup<G>,
  draft: Draft,
  band: number,
): { ends: Map<string, string>; isRefused: boolean } {
  const { editables, responses, bands } = setup;
  const [risk, rng] = [draft.risks[band], createRng('obstacles')];
  const gap = (): number => Math.max(outside(risk, draft.levelOf(band)), -risk.doubt);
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
    .filter(({ swing }, _, [strongest]) => swing > Math.max(risk.doubt, strongest.swing / 10));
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
  const ends = levers.flatMap(({ at }): [string, string][] => {
    const { path, ends: own } = editables.all[at];
    const side = own?.findIndex(({ value }) => value === design[at].value) ?? -1;
    return side < 0 ? [] : [[path, `${path} at its ${side ? 'upper' : 'lower'} bound of ${quote(design[at].value)}`]];
  });
  return { ends: new Map(ends), isRefused };
}

function obstacleTo<G>(setup: PatchSetup<G>, draft: Draft, band: number): Advice | undefined {
  const gapsNow = (): number[] => draft.risks.map((risk, at) => outside(risk, draft.levelOf(at)) / risk.doubt);
  const [design, before, title] = [draft.design(), gapsNow(), bandTitle(setup, band)];
  const { ends, isRefused } = pushTowards(setup, draft, band);
  const after = gapsNow();
  draft.moveTo(design);
  if (after[band] > 0 && isRefused)
    return {
      kind: 'conflict',
      text: `The constraints seem to keep ${title} out of its band. Loosen one, or widen the band.`,
    };
  if (after[band] > 0 && ends.size > 0) {
    const text =
      `${title} seems out of reach, even with ${listed([...ends.values()])}. ` +
      `If the game allows it, widen ${ends.size > 1 ? 'those ranges' : 'that range'}, or let another trait change.`;
    return { kind: 'bound', text, traits: [...ends.keys()] };
  }
  if (after[band] > 0)
    return {
      kind: 'bound',
      text: `No trait that may change was seen to bring ${title} into its band. Let another trait change, or allow more values. If it takes large changes to many traits at once, evolve is better at finding them.`,
    };
  const rivals = [...after.keys()]
    .filter((at) => after[at] > Math.max(0, before[at] + 0.5))
    .sort((a, b) => after[b] - after[a]);
  if (rivals.length === 0) return undefined;
  const text =
    `${title} seems to pull against ${listed(rivals.map((at) => bandTitle(setup, at)))}: the edits that would bring it into its band ` +
    'push the other out. Widen the band that matters least, or let a trait change that moves one alone.';
  return { kind: 'conflict', text: rivals.length > 1 ? text.replace('the other out', 'the others out') : text };
}

/** How many times more trials would fit each interval into its band, if the truth lies where it seems to. */
function moreNeeded<G>({ bands }: PatchSetup<G>, { goals }: AnyCandidate<G>): number {
  const factors = goals.map(({ value, low, high, verdict }, at) => {
    const { aim } = bands[at];
    const [half, inside] = [(high - low) / 2, Math.min(value - aim.low, aim.high - value)];
    const room = Math.min(Math.max(inside, half / 2), (aim.high - aim.low) / 3);
    // The interval's 1.96 standard errors, and room for the estimate's luck four times in five.
    return verdict === 'met' ? 0 : square(((2.8 / 1.96) * half) / room);
  });
  return factors.filter(Number.isFinite).reduce((most, factor) => Math.max(most, factor), 2);
}

const gapOf = (draft: Draft, band: number): number =>
  outside(draft.risks[band], draft.levelOf(band)) / draft.risks[band].doubt;

const seemsMissed = (draft: Draft, band: number): boolean => gapOf(draft, band) > 0.5;

/** By default, for the bands that the model sees missed. */
export function missedCauses<G>(
  setup: PatchSetup<G>,
  draft: Draft,
  missed = [...setup.bands.keys()].filter((band) => seemsMissed(draft, band)),
): Advice[] {
  const worst = missed.toSorted((a, b) => gapOf(draft, b) - gapOf(draft, a)).slice(0, MOST_MISSES);
  const causes = worst.flatMap((band) => obstacleTo(setup, draft, band) ?? []);
  return causes.filter(({ kind }, i) => causes.slice(0, i).filter((one) => one.kind === kind).length < 2);
}

export function obstaclesOf<G>(setup: PatchSetup<G>, draft: Draft, best: AnyCandidate<G>): Advice[] {
  if (best.verdict === 'met') return [];
  const open = [...best.goals.keys()].filter((band) => best.goals[band].verdict !== 'met');
  const missed = open
    .filter((band) => (best.verdict === 'missed' && best.goals[band].verdict === 'missed') || seemsMissed(draft, band))
    .sort((a, b) => gapOf(draft, b) - gapOf(draft, a));
  const causes = missedCauses(setup, draft, missed);
  if (causes.length > 0) return causes;
  const titles = listed((missed.length > 0 ? missed : open).map((band) => bandTitle(setup, band)));
  const budget = (factor: number): string => `a budget of about ${count(roundedUp(factor * setup.plan.budget))} trials`;
  const text =
    missed.length > 0
      ? `Nothing was found that brings ${titles} into band. Try ${budget(3)}, with this result as \`after\` to go on from here.`
      : `The patch may well meet its goals, but its fresh trials are too few to show that for ${titles}. ` +
        `Try ${budget(moreNeeded(setup, best))}, or widen the band.`;
  return [{ kind: 'budget', text }];
}
