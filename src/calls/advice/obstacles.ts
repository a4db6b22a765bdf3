// What keeps a winner out of its bands, in a designer's words.

import { subjectOf } from '../../estimates/subject.ts';
import type { Bound } from '../../genome/bounds.ts';
import { listed, quote } from '../../input/messages.ts';
import type { Aim } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Obstacle } from '../../search/model/obstacles.ts';
import { goalTitle, traitTitle } from '../report.ts';
import type { Advice } from './advice.ts';

/** Such as "won and seconds". The cases that hunts have found are too many and too long to name. */
export function titlesOf<G>(resolved: ResolvedProblem<G>, aims: readonly Aim[], mark = ''): string {
  const titles = aims.map((aim) => {
    const [{ metric, of, isHunted }, subject] = [aim, subjectOf(resolved, aim)];
    const isFound = isHunted || (resolved.caseKind && subject.case !== undefined);
    return mark + goalTitle(isFound ? { metric, of, isHunted: true } : { metric, of, ...subject }) + mark;
  });
  return listed([...new Set(titles)]);
}

/** The same in quotes, for indexes of the aims. */
export const namesOf = <G>(resolved: ResolvedProblem<G>, aims: readonly number[]): string =>
  titlesOf(
    resolved,
    aims.map((at) => resolved.aims[at]),
    '"',
  );

/** `gain` is what may lie beyond. */
export function boundAdvice(bounds: readonly Bound[], gain: string): Advice[] {
  const ends = new Map(
    bounds.map(({ path, side, value }) => [path, `${traitTitle(path)} is at its ${side} bound of ${quote(value)}`]),
  );
  const ranges = ends.size > 1 ? 'those ranges' : 'its range';
  const text = `${listed([...ends.values()])}. If the game allows it, widen ${ranges}: ${gain} may lie beyond.`;
  return ends.size > 0 ? [{ kind: 'bound', text, traits: [...ends.keys()] }] : [];
}

export function obstacleAdvice<G>(resolved: ResolvedProblem<G>, obstacles: readonly Obstacle[]): Advice[] {
  const aimsOf = (cause: Obstacle['cause']): number[] =>
    obstacles.flatMap((one) => (one.cause === cause ? one.aims : []));
  const say = (kind: 'flat' | 'conflict', words: (names: string) => string): Advice[] =>
    aimsOf(kind).length > 0 ? [{ kind, text: words(namesOf(resolved, aimsOf(kind))) }] : [];
  const bounds = obstacles.flatMap((one) => (one.cause === 'ranges' ? one.bounds : []));
  return [
    ...say(
      'flat',
      (names) =>
        `No trait was seen to move ${names}. Check that the game reads the genome. ` +
        'If only a few designs move it, give one as `start` or `baseline`; or let another trait change.',
    ),
    ...boundAdvice(bounds, `the band for ${namesOf(resolved, aimsOf('ranges'))}`),
    ...say(
      'conflict',
      (names) =>
        `The goals for ${names} seem to pull against each other: nothing was found that meets them together. ` +
        'Widen the band that matters least, or add a trait that moves one without the others.',
    ),
  ];
}
