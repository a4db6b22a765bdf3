// `playtest`: has bots play a game's rules, and says what a designer asks first.
import type { Context, Result } from '../../host/host.ts';
import { count, requireWhole } from '../../input/messages.ts';
import { MOST_SEATS, requirePlayer, requireRules, type Player, type Rules } from '../../players/rules.ts';
import { resolveProblem, type ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Settings } from '../../problem/settings.ts';
import { playtestSpec, type Seating } from '../../search/playtest/games.ts';
import { playtestProcedure } from '../../search/playtest/procedure.ts';
import { trialServer } from '../../trials/play.ts';
import { playtestAdvice } from '../advice/playtest.ts';
import { makeBudgetedCall } from '../budget/timed-call.ts';
import { digestOf } from '../digest.ts';
import { drive } from '../driver.ts';
import { readOptions } from '../options.ts';
import { notChecked } from '../recheck/compare.ts';
import { aboutOf } from '../report.ts';
import type { Playtest, PlaytestReport } from './report.ts';
import { playtestIn } from './row.ts';

/** It keeps what each game gave, so it plays no more than the most. */
const GAMES = { least: 100, usual: 2000, most: 200_000 };

async function perform(
  resolved: ResolvedProblem<Seating>,
  settings: PlaytestReport['settings'],
  hasKinds: boolean,
  context: Context,
): Promise<Result<Playtest, PlaytestReport>> {
  const running: PlaytestReport = { kind: 'playtest', ...aboutOf(resolved, [], []), goals: [], settings };
  const live = { planned: settings.budget, report: () => running };
  const { figures, findings, trials } = await drive(
    playtestProcedure(resolved, { ...settings, hasKinds }),
    context,
    live,
  );
  const advice = playtestAdvice(findings, Object.keys(figures.kinds).length, settings.budget);
  const report = { ...running, result: { ...figures, findings, advice, trials, digest: digestOf([figures]) } };
  return { value: playtestIn(report, context.name), report: context.watch && report };
}

/**
 * Has bots play the rules, and says whether a seat is favoured, whether skill pays, how long a game is, and which
 * `kind` is too strong or useless. `player` sits in every seat, and is 'casual' by default. `budget` is the games in
 * all, 2,000 by default, or a time.
 */
export async function playtest<S, Move>(
  rules: Rules<S, Move>,
  options: { seats: number; player?: Player<NoInfer<S>, NoInfer<Move>>; name?: string } & Pick<
    Settings,
    'budget' | 'seed'
  >,
): Promise<Playtest> {
  requireRules('playtest', rules);
  const { name, settings: asked } = readOptions('playtest', {}, options ?? {}, ['seats', 'player'], ['seed', 'budget']);
  const { seats, player = 'casual' } = options ?? {};
  requireWhole('playtest: seats', seats, 1, MOST_SEATS);
  requirePlayer('playtest: player', player);
  const spec = playtestSpec(rules, new Array(seats).fill(player));
  const resolved = resolveProblem(spec);

  return makeBudgetedCall<Playtest, PlaytestReport>(asked, ({ seed = 1, budget = GAMES.usual }) => {
    if (budget < GAMES.least)
      throw new Error(`playtest: a budget of ${count(budget)} games is too few. It needs at least ${GAMES.least}.`);
    const who = typeof player === 'function' ? 'own' : player;
    const settings = { seats, player: who, budget: Math.min(budget, GAMES.most), seed };
    return {
      kind: 'playtest',
      name,
      isRepeatable: true,
      options: settings,
      serve: trialServer(spec, resolved),
      player: rules.apply,
      perform: (context) => perform(resolved, settings, rules.kind !== undefined, context),
      recheck: async (recorded, context) => notChecked(playtestIn(recorded, context.name), 'playtest'),
    };
  });
}
