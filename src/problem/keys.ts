// A goal for every key of a record is an aim for each, and only trials can show which keys there are.
import type { Aim } from './aims.ts';
import type { Part, ResolvedProblem } from './resolved-problem.ts';

type Named = { name: string; part?: Pick<Part, 'field'> };

/** Stands for a record's keys until they are known, and in a sweep for the worst of them. */
export const ANY_KEY = '.*';

/** With aims, after its own, for those of the `metrics` that are new keys. Their order is that of the columns. */
export function withKeys<G, R extends ResolvedProblem<G>>(
  resolved: R & ResolvedProblem<G>,
  metrics: readonly Named[],
): R {
  const { aims, forEveryKey, keys: known = [] } = resolved;
  if (forEveryKey.length === 0) return resolved;
  const isKnown = new Set(known);
  const added = metrics.flatMap(({ name, part }, column): Aim[] =>
    forEveryKey.flatMap((wish) =>
      wish.metric === part?.field && !isKnown.has(name) ? { ...wish, metric: name, column } : [],
    ),
  );
  return { ...resolved, aims: [...aims, ...added], keys: [...known, ...new Set(added.map(({ metric }) => metric))] };
}

/** The same before a call has a ledger, whose first columns are those of the aims. */
export function withFirstKeys<G>(resolved: ResolvedProblem<G>, names: readonly string[]): ResolvedProblem<G> {
  const fields = resolved.forEveryKey.map(({ metric }) => metric).sort((a, b) => b.length - a.length);
  const own = new Set(resolved.aims.map(({ metric }) => metric));
  const metrics = [...new Set([...own, ...names])].flatMap((name): Named[] => {
    const field = fields.find((one) => name.startsWith(`${one}.`));
    return field === undefined ? (own.has(name) ? [{ name }] : []) : [{ name, part: { field } }];
  });
  return withKeys(resolved, metrics);
}

export const withAnyKeys = <G>(resolved: ResolvedProblem<G>): ResolvedProblem<G> =>
  withFirstKeys(
    resolved,
    resolved.forEveryKey.map(({ metric }) => metric + ANY_KEY),
  );
