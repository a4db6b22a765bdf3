// Lets a gene hold the numbers and choices of a baseline beside its own: 58 may stay, though the step is 5.
import { ifValid, sameJson } from '../input/json.ts';
import { givenGenome } from './given-genome.ts';
import { eachTrait, type Kind } from './kind.ts';
import { pathOfPart } from './space.ts';

/** The gene's own value that is nearest to a number or a choice. Undefined where there is none. */
function nearest<T>(kind: Kind<T>, value: T): T | undefined {
  const { space } = kind;
  if (space.type === 'choice') return space.options.find((option) => typeof option === typeof value) as T | undefined;
  if (typeof value !== 'number' || space.type !== 'number') return undefined;
  if (!kind.coordinates) return space.range.min as T;
  const [{ at }] = kind.coordinates.read(value);
  // A number on a log scale has no place at zero or below.
  return Number.isFinite(at) ? kind.coordinates.write(NaN as T, [at]) : undefined;
}

type Replace = <U>(kind: Kind<U>, value: U, path: string) => U;

const mapTraits = <T>(kind: Kind<T>, value: T, replace: Replace, path = ''): T =>
  kind.map
    ? kind.map(value, (own, part, key) => mapTraits(own, part, replace, pathOfPart(path, key)))
    : replace(kind, value, path);

/** The same kind where the baseline is its own already, or has other traits. */
export function besideBaseline<T>(kind: Kind<T>, baseline: unknown): Kind<T> {
  if (baseline === undefined || ifValid(() => kind.adopt(baseline, '')) !== undefined) return kind;
  const shipped = ifValid(() => givenGenome(kind, baseline, ''));
  if (shipped === undefined) return kind;
  const standIns = new Map<string, unknown>();
  const keyOf = (value: unknown, path: string): string => JSON.stringify([path, value]);
  eachTrait(kind, shipped, (own, value, path) => {
    const standIn = ifValid(() => own.adopt(value, path)) === undefined ? nearest(own, value) : undefined;
    if (standIn !== undefined) standIns.set(keyOf(value, path), standIn);
  });

  function adopt(value: unknown, path: string): T {
    const given = ifValid(() => givenGenome(kind, value, path));
    // Going through a value mends its order and its length, which must not hide that they are wrong.
    if (
      given === undefined ||
      !sameJson(
        mapTraits(kind, given, (_, part) => part),
        given,
      )
    )
      return kind.adopt(value, path);
    kind.adopt(
      mapTraits(kind, given, <U>(_: Kind<U>, part: U, at: string) => (standIns.get(keyOf(part, at)) ?? part) as U),
      path,
    );
    return mapTraits(kind, given, (own, part, at) => (standIns.has(keyOf(part, at)) ? part : own.adopt(part, at)));
  }
  return { ...kind, adopt };
}
