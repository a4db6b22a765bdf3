// The model that suits a problem.

import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Earlier } from '../../trials/earlier-trials.ts';
import { gameModelOf, type GameModel } from './game-model.ts';
import { processesFor } from './leaders.ts';
import { rosterModelOf } from './roster-model.ts';

/** Each goal has a process of its own, unless it is a roster's or a list's. Past this many, `evolve` fits none. */
const MOST_GOALS = 200;

export const mayBeModelled = <G>({ roster, aims }: ResolvedProblem<G>): boolean =>
  roster !== undefined || processesFor(aims) <= MOST_GOALS;

export const modelOf = <G>(resolved: ResolvedProblem<G>, earlier?: Earlier<G>): GameModel<G> =>
  (resolved.roster ? rosterModelOf : gameModelOf)(resolved, earlier);
