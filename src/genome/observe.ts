// Lists a genome's traits by path, for the trait charts.
import { pathTo } from '../input/json.ts';
import type { Kind, Observation } from './kind.ts';
import { labelOf } from './kinds/choice.ts';
import { pathOfPart } from './space.ts';

type Report = (path: string, seen: Observation) => void;

/** Reports each trait of a genome under its path. */
export function observe<T>(kind: Kind<T>, value: T, path: string, report: Report): void {
  if (kind.observe) kind.observe(value, path, report);
  else if (!kind.map) observeJson(value, path, report);
  kind.map?.(value, (partKind, part, key) => (observe(partKind, part, pathOfPart(path, key), report), part));
}

function observeJson(value: unknown, path: string, report: Report): void {
  if (typeof value === 'number') report(path, value);
  else if (typeof value !== 'object' || value === null) report(path, labelOf(value));
  else if (Array.isArray(value)) value.forEach((part, i) => observeJson(part, pathTo(path, i), report));
  else for (const [key, part] of Object.entries(value)) observeJson(part, pathTo(path, key), report);
}
