// `gene.custom`: any JSON, varied by the user's own operators.
import { frozenCopy, sameJson } from '../../input/json.ts';
import { defineGene, withOperators } from '../define.ts';
import type { Gene, Kind, Operators } from '../kind.ts';

/** Any plain JSON, with operators of your own. */
export function custom<T>(operators: Operators<T>): Gene<T> {
  const missing = (['sample', 'mutate', 'cross'] as const).find((name) => operators?.[name] === undefined);
  if (missing) throw new Error(`gene.custom needs sample, mutate and cross, but ${missing} is missing.`);
  const anyJson: Pick<Kind<T>, 'space' | 'shape' | 'adopt' | 'distance'> = {
    space: { type: 'opaque', canVary: true },
    shape: 'custom',
    adopt: (value, path) => frozenCopy(value, path) as T,
    distance: (a, b) => (sameJson(a, b) ? 0 : 1),
  };
  return defineGene(withOperators(anyJson as Kind<T>, operators, 'gene.custom'));
}
