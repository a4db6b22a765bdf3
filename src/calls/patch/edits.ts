// A patch's edits, each with the goals that it is for.

import { subjectOf } from '../../estimates/subject.ts';
import type { Aim } from '../../problem/aims.ts';
import { editsIn } from '../../search/patch/editables/editables.ts';
import type { TakeBack } from '../../search/patch/findings.ts';
import type { PatchSetup } from '../../search/patch/setup.ts';
import { titlesOf } from '../advice/obstacles.ts';
import type { AnyEdit, ExplainedEdit } from './report.ts';

export function changesIn<G>({ editables }: PatchSetup<G>, genome: G): Omit<AnyEdit, 'needed'>[] {
  const design = editables.designOf(genome);
  return editsIn(design).map((at) => ({
    trait: editables.all[at].path,
    was: editables.shipped[at].value,
    now: design[at].value,
  }));
}

const REFUSALS = {
  rules: 'The constraints or the repair call for it, given the other edits.',
  failures: 'Without it, the trials failed.',
};

export function explainedEdits<G>(setup: PatchSetup<G>, genome: G, takeBacks: readonly TakeBack[]): ExplainedEdit[] {
  const say = (aims: readonly Aim[], words: (titles: string) => string): string =>
    aims.length > 0 ? words(titlesOf(setup, aims)) : '';
  return changesIn(setup, genome).map((change, i) => {
    const { refusal, breaks, worsens, endangers } = takeBacks[i];
    const needed = refusal ? [] : [...worsens, ...breaks];
    const sentences = [
      say(breaks, (titles) => `Without it, ${titles} would be off target.`),
      say(worsens, (titles) => `Brings ${titles} nearer to what is wanted.`),
    ];
    const purpose =
      (refusal && REFUSALS[refusal]) ||
      sentences.join(' ').trim() ||
      say(endangers.slice(0, 1), (title) => `Without it, ${title} would be too near a limit to confirm.`) ||
      'The last trials show no goal that needs it.';
    return { ...change, needed: needed.map((aim) => ({ metric: aim.metric, ...subjectOf(setup, aim) })), purpose };
  });
}
