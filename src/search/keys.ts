// A search must know a record's keys to aim at them, so it first plays a few trials to see which there are. A key that
// comes only later is judged like the others, but was not aimed at.
import { withAmbient } from '../numeric/ambient.ts';
import { phaseKey } from '../numeric/keys.ts';
import { clamp } from '../numeric/math.ts';
import { createRng } from '../numeric/rng.ts';
import type { Aim } from '../problem/aims.ts';
import { withFirstKeys } from '../problem/keys.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';
import type { CountedSettings } from '../problem/settings.ts';
import { openLedger, requireMetrics } from '../trials/ledger.ts';
import { play, type Procedure } from '../trials/procedure.ts';
import { tooManyFailures } from './failures.ts';
import { baselineOf, randomGenome } from './first-generation.ts';

/** Its share of the budget, and the least and most trials that this comes to. */
const TRIALS = { share: 0.02, least: 4, most: 400 };
const MOST_GENOMES = 32;

export interface Keyed<G> {
  resolved: ResolvedProblem<G>;
  /** With what is left of the budget. */
  settings: CountedSettings;
  trials: number;
}

/** It plays the `given` genomes, or else the baseline and random ones. */
export function* findKeys<G>(
  resolved: ResolvedProblem<G>,
  settings: CountedSettings,
  given?: readonly G[],
): Procedure<Keyed<G>> {
  const { forEveryKey, cases, deterministic, mode, spec } = resolved;
  if (forEveryKey.length === 0) return { resolved, settings, trials: 0 };
  const { seed = 1, budget } = settings;
  const rounds = Math.ceil(clamp(TRIALS.share * (budget ?? Infinity), TRIALS.least, TRIALS.most) / cases.length);
  const key = phaseKey(seed, 'keys');
  const rng = createRng(key);
  const genomes = given ? [...given] : spec.baseline === undefined ? [] : [baselineOf(resolved)!];
  const started = Array.isArray(spec.start) ? (spec.start as G[]) : [];
  const wanted = given?.length ?? (mode === 'wave' ? (settings.population ?? 10) : Math.min(rounds, MOST_GENOMES));
  while (genomes.length < wanted)
    genomes.push(withAmbient(rng, () => randomGenome(resolved, rng, [...genomes, ...started])));
  const trials = deterministic ? 1 : Math.max(1, Math.floor(rounds / genomes.length));

  const ledger = openLedger(resolved);
  yield* play(resolved, ledger, { key, generation: 0, genomes, trials }, settings);
  if (ledger.failed > 0 && !ledger.metrics.some(({ named }) => named)) throw tooManyFailures(ledger, deterministic);
  const found = ledger.metrics.flatMap(({ name, named, numeric, part, isLeftOut }) =>
    named && part ? { name, named, numeric, part, ...(isLeftOut && { isLeftOut }) } : [],
  );
  // Any other metric may yet come.
  const metrics = ledger.metrics.filter(({ named }) => named);
  requireMetrics({ ...ledger, metrics, fields: forEveryKey.map(({ metric }) => metric) }, true);
  const names = found.map(({ name }) => name);
  const keyed = withFirstKeys(resolved, names);
  const mayBeZero = new Set(
    found.flatMap(({ name, part, isLeftOut }) => (part.sort === 'record' && !isLeftOut ? name : [])),
  );
  const aims = keyed.aims.map((aim): Aim =>
    mayBeZero.has(aim.metric) && (aim.low > 0 || aim.high < 0) ? { ...aim, countsAbsent: true } : aim,
  );
  return {
    resolved: { ...keyed, aims, found },
    settings: budget === undefined ? settings : { ...settings, budget: budget - ledger.spent },
    trials: ledger.spent,
  };
}
