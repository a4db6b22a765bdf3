// Checks an earlier engine's hunt. Its random cases are played again as they were. The seeds of its worst cases follow
// from every step before them, so those cases are played on other seeds, and must come out alike.
import { candidateOf, type AnyCandidate } from '../../estimates/candidate.ts';
import type { Context } from '../../host/host.ts';
import { ifValid, sameJson } from '../../input/json.ts';
import { phaseKey, textKey } from '../../numeric/keys.ts';
import { isBand } from '../../problem/aims.ts';
import { withCases } from '../../problem/case-gene.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { CountedSettings } from '../../problem/settings.ts';
import { randomSampleKey } from '../../search/hunt/procedure.ts';
import { openLedger } from '../../trials/ledger.ts';
import type { About } from '../report.ts';
import { admitted, Difference, isAlike, requireBorneOut, requireFairVerdict } from './compare.ts';
import { measureAgain, talliesOf, type Confirmation } from './play-again.ts';

/** The `confirmation` has the hunt's own key. Without `hunt`, the worst cases are not played. */
export async function requireHunted<G>(
  resolved: ResolvedProblem<G>,
  [name, recorded, genome]: readonly [name: string, AnyCandidate, G],
  { hunt, ...confirmation }: Confirmation & Pick<About, 'hunt'>,
  context: Context,
): Promise<void> {
  const [ledger, bands] = [openLedger(resolved), resolved.aims.filter(isBand)];
  const plain = { ...resolved, aims: resolved.aims.filter(({ isHunted }) => !isHunted) };
  const random = { ...recorded, goals: recorded.goals.filter((_, i) => !bands[i]?.isHunted) };
  const key = randomSampleKey(confirmation.key);
  requireBorneOut(
    name,
    random,
    await measureAgain(plain, { ...random, genome }, { ...confirmation, key }, context, ledger),
  );
  requireFairVerdict(resolved, name, recorded);

  for (const [i, worst] of hunt ? (recorded.worst ?? []).entries() : []) {
    const inputs = ifValid(() => [resolved.caseKind!.adopt(worst.input, '')]);
    if (!inputs) throw new Difference(`for ${name}, no hunt could have found the case ${worst.case}`);
    const own = withCases(resolved, inputs, 0);
    const trials = Math.min(hunt!.each, confirmation.most);
    const batch = { key: textKey(`again ${i}`, key), generation: 0, genomes: [genome], trials };
    const [tally] = await talliesOf(own, ledger, batch, confirmation, context);
    const { goals } = candidateOf(own, ledger.metrics, genome, tally);
    for (const was of [worst, ...recorded.goals.filter((goal) => goal.case === worst.case)]) {
      const is = goals.find(({ metric, of }) => metric === was.metric && of === was.of);
      if (!is || !isAlike({ ...was, mean: was.value }, { ...is, mean: is.value }))
        throw new Difference(
          `for ${name}, ${was.metric} in the case ${worst.case} is ${was.value} in the record and ${is?.value} now`,
        );
    }
  }
}

/** For `evolve` and `patch`. The last hunt judged the winner, and the first the baseline. */
export async function requireTuned<G>(
  resolved: ResolvedProblem<G>,
  {
    finalists,
    baseline,
    trials: most,
    hunt,
  }: { finalists: AnyCandidate[]; baseline?: AnyCandidate; trials: number } & Pick<About, 'hunt'>,
  { settings, after }: { settings: CountedSettings; after: readonly string[] },
  context: Context,
): Promise<void> {
  const of = (which: true | 0): Confirmation => ({
    ...settings,
    key: phaseKey(settings.seed ?? 1, `hunt ${which}`, after),
    most,
  });
  for (const [i, was] of finalists.entries()) {
    const name = i === 0 ? 'the winner' : `finalist ${i + 1}`;
    await requireHunted(resolved, [name, was, admitted(resolved, name, was.genome)], { ...of(true), hunt }, context);
  }
  if (!baseline || sameJson(baseline, finalists[0])) return;
  const shipped = admitted(resolved, 'the baseline', resolved.spec.baseline);
  await requireHunted(resolved, ['the baseline', baseline, shipped], of(0), context);
}
