// A patch's edits, each with the goals that it is for.
import { subjectOf } from '../../estimates/subject.ts';
import { listed } from '../../input/messages.ts';
import { editsIn, type Design } from '../../search/patch/editables/editables.ts';
import type { Draft } from '../../search/patch/model/draft.ts';
import { keyOfDesign, keysOf, readingAt } from '../../search/patch/model/readings.ts';
import { outside } from '../../search/patch/model/risks.ts';
import { latentsAt, takenBack } from '../../search/patch/playing.ts';
import type { PatchSetup } from '../../search/patch/setup.ts';
import type { PatchState } from '../../search/patch/state.ts';
import { gapTo } from '../../search/score.ts';
import { goalTitle } from '../report.ts';
import type { AnyEdit, ExplainedEdit } from './report.ts';

export const bandTitle = <G>(setup: PatchSetup<G>, band: number): string => {
  const { aim } = setup.bands[band];
  return goalTitle({ metric: aim.metric, of: aim.of, ...subjectOf(setup, aim) });
};

export const changesIn = <G>({ editables }: PatchSetup<G>, design: Design): Omit<AnyEdit, 'needed'>[] =>
  editsIn(design).map((at) => ({
    trait: editables.all[at].path,
    was: editables.shipped[at].value,
    now: design[at].value,
  }));

/**
 * How far each band lies outside, in its own standard errors. Without noise, a design that was played is taken as it
 * played.
 */
function gapsAt<G>(setup: PatchSetup<G>, { evidence, fit }: PatchState<G>, draft: Draft, design: Design): number[] {
  const keyOf = keysOf(design);
  return latentsAt(draft, design).map((latent, band) => {
    const [risk, { aim, terms }] = [draft.risks[band], setup.bands[band]];
    const [{ response }] = terms;
    const played = setup.deterministic && readingAt(evidence.readings[response], keyOf(setup.responses[response]));
    const gap = played
      ? gapTo(played.value, aim.low, aim.high) / (fit?.scales[response].unit ?? 1)
      : outside(risk, latent);
    return gap / risk.standardError;
  });
}

export function explainedEdits<G>(setup: PatchSetup<G>, state: PatchState<G>, draft: Draft): ExplainedEdit[] {
  const design = draft.design();
  const [changes, now] = [changesIn(setup, design), gapsAt(setup, state, draft, design)];
  // The cases that hunts have found are too many and too long to name.
  function titleOf(band: number): string {
    const { aim } = setup.bands[band];
    const isFound = setup.caseKind && subjectOf(setup, aim).case !== undefined;
    return isFound ? goalTitle({ metric: aim.metric, of: aim.of, isHunted: true }) : bandTitle(setup, band);
  }
  const titles = (bands: readonly number[]): string => listed([...new Set(bands.map(titleOf))]);
  return editsIn(design).map((at, i) => {
    const without = takenBack(setup, design, at);
    if (!without)
      return {
        ...changes[i],
        needed: [],
        purpose: 'The constraints or the repair call for it, given the other edits.',
      };
    if (state.banned.includes(keyOfDesign(without)))
      return { ...changes[i], needed: [], purpose: 'Without it, the trials failed.' };
    const gaps = gapsAt(setup, state, draft, without);
    const worse = [...gaps.keys()]
      .filter((band) => gaps[band] > now[band] + (setup.deterministic ? 0 : 0.5))
      .sort((a, b) => gaps[b] - gaps[a]);
    const broken = worse.filter((band) => gaps[band] > 0);
    const [kept, nearer] = [broken.filter((band) => now[band] <= 0), broken.filter((band) => now[band] > 0)];
    const purpose = [
      kept.length > 0 && `Keeps ${titles(kept)} in band.`,
      nearer.length > 0 && `Brings ${titles(nearer)} nearer to the band.`,
      broken.length === 0 &&
        worse.length > 0 &&
        `Keeps ${titles(worse.slice(0, 1))} far enough inside the band to be confirmed.`,
      worse.length === 0 && 'The last trials show no goal that needs it.',
    ];
    const needed = broken.map((band) => ({
      metric: setup.bands[band].aim.metric,
      ...subjectOf(setup, setup.bands[band].aim),
    }));
    return { ...changes[i], needed, purpose: purpose.filter(Boolean).join(' ') };
  });
}
