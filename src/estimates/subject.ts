// Names what a goal is about.
import type { Aim } from '../problem/aims.ts';
import type { ResolvedProblem } from '../problem/resolved-problem.ts';

export interface Subject {
  case?: string;
  /** For `matchups`. */
  unit?: string;
  against?: string;
}

/** The names of an aim's case and units, as far as it has them. */
export function subjectOf<G>(
  { caseNames, cases, caseKind, roster }: ResolvedProblem<G>,
  { case: at, unit, against }: Pick<Aim, 'case' | 'unit' | 'against'>,
): Subject {
  // A case that each trial draws for itself has no name.
  const isNamed = at !== undefined && !(caseKind && cases[at] === null);
  return {
    ...(isNamed && { case: caseNames[at] }),
    ...(unit !== undefined && { unit: roster!.names[unit] }),
    ...(against !== undefined && { against: roster!.names[against] }),
  };
}
