// The problem that `calibrate` gives: the simulator's, whose tallies are read as players', and whose searches stay in the
// range that people played.
import { mutateTraits } from '../../genome/mutation-sites.ts';
import { deepFreeze, sameJson } from '../../input/json.ts';
import { quote } from '../../input/messages.ts';
import { encodingOf } from '../../model/encoding.ts';
import { isBand, notePath, type Aim } from '../../problem/aims.ts';
import { needsHunt } from '../../problem/case-gene.ts';
import { CALIBRATED, type Spec } from '../../problem/problem.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import { LINKS } from '../../search/calibrate/links.ts';
import { playedRangeOf, type PlayedRange } from '../../search/calibrate/played-range.ts';
import { playersModelOf, type PlayersModel } from '../../search/calibrate/players-model.ts';
import type { ForPlayers } from '../../trials/tally.ts';
import type { Calibrated, Fitted } from './report.ts';

const IN_RANGE = 'within the range that people played';
const ATTEMPTS = 20;
/** A search aims so many times a new design's usual doubt inside a band, and has at least this share of it to aim for. */
const SURE = { reaches: 1.1, least: 0.25 };

/** With its genomes held to the range. The baseline is what ships, so it stays as it is. */
export function withinRange<G>(
  resolved: ResolvedProblem<G>,
  range: PlayedRange<G>,
  played: readonly G[],
): ResolvedProblem<G> {
  const { spec, kind } = resolved;
  const isAllowed = (genome: G): boolean => range.outside(genome).length === 0 || sameJson(genome, spec.baseline);
  return {
    ...resolved,
    kind: {
      ...kind,
      sample(rng) {
        for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
          const genome = range.shrunkIn(kind.sample(rng), rng);
          if (isAllowed(genome)) return genome;
        }
        return range.movedIn(mutateTraits(kind, rng.pick(played), rng), rng);
      },
    },
    spec: {
      ...spec,
      repair(given, context) {
        const genome = range.movedIn(given, context.rng);
        return spec.repair ? spec.repair(genome, context) : genome;
      },
      constraints: { ...spec.constraints, [IN_RANGE]: isAllowed },
    },
  };
}

function sureOf({ low, high }: Aim, { links, reach }: Fitted): Aim['sure'] {
  const { latentOf, valueOf } = LINKS[links[1]];
  const [from, to] = [low, high].map(latentOf);
  const room = Math.min(SURE.reaches * reach, ((1 - SURE.least) * (to - from)) / 2);
  return [Number.isFinite(from) ? valueOf(from + room) : low, Number.isFinite(to) ? valueOf(to - room) : high];
}

/** Refuses goals that data of plain averages cannot speak for. */
export function requireAverages<G>(where: string, resolved: ResolvedProblem<G>, metrics: readonly string[]): void {
  if (needsHunt(resolved))
    throw new Error(
      `${where}: a hunt finds a bot's worst cases, and data say nothing of players'. Leave perCase out of the goals.`,
    );
  const isObserved = (name: string): boolean =>
    metrics.some((metric) => metric === name || metric.startsWith(`${name}.`));
  const other = [...resolved.aims, ...resolved.forEveryKey].find(
    (aim) => isObserved(aim.metric) && (aim.of !== 'mean' || aim.case !== undefined),
  );
  if (other)
    throw new Error(
      `${where}: data have the players' average of "${other.metric}" over all games, so its goal cannot ${other.of === 'mean' ? 'be perCase' : `have of: '${other.of}'`}. ` +
        'Set the goal on the average, or observe what you want as a metric of its own.',
    );
}

export function calibratedProblem<G>(bot: Spec<G>, { params, fitted }: Calibrated<G>): Spec<G> {
  const metrics = fitted.map(({ metric }) => metric);
  const played = [
    ...new Map(
      fitted.flatMap(({ rows }) => rows.map(({ genome }) => [JSON.stringify(genome), deepFreeze(genome)])),
    ).values(),
  ];
  /** A thread that only plays trials needs none. */
  let models: Map<string, PlayersModel<G>> | undefined;

  function forPlayers(resolved: ResolvedProblem<G>): ResolvedProblem<G> {
    const { spec, kind, aims, deterministic } = resolved;
    const field = (['fitness', 'genome', 'cases', 'deterministic'] as const).find((name) => spec[name] !== bot[name]);
    if (field)
      throw new Error(
        `A copy of a calibrated problem must keep its ${field}. Change that first, and call calibrate again.`,
      );
    const param = Object.keys({ ...params, ...resolved.params }).find(
      (name) => !sameJson(Reflect.get(params, name), Reflect.get(resolved.params, name)),
    );
    if (param !== undefined)
      throw new Error(
        `This problem was calibrated with the param "${param}" at ${quote(Reflect.get(params, param), 80)}, and its estimates hold for no other value. ` +
          'For another goal, use { ...calibration.problem, goal }.',
      );
    requireAverages('A calibrated problem', resolved, metrics);
    // Each metric's estimates hold only in the range of its own rows.
    const ranges = fitted.map(({ rows }) =>
      playedRangeOf(
        kind,
        rows.map(({ genome }) => genome),
      ),
    );
    const range: PlayedRange<G> = {
      outside: (genome) => [...new Set(ranges.flatMap((own) => own.outside(genome)))],
      atEnds: (genome) => [...new Set(ranges.flatMap((own) => own.atEnds(genome)))],
      movedIn: (genome, rng) => ranges.reduce((moved, own) => own.movedIn(moved, rng), genome),
      shrunkIn: (genome, rng) => range.movedIn(ranges[0].shrunkIn(genome, rng), rng),
    };
    const parts = new Map(resolved.parts);
    for (const metric of metrics) notePath(parts, metric);

    function of(genome: G, columns: readonly { name: string }[]): ForPlayers {
      if (!models) {
        const encoding = encodingOf(kind);
        models = new Map(fitted.map((one) => [one.metric, playersModelOf(encoding, one, deterministic)]));
      }
      const own = new Map([...models].map(([metric, model]) => [metric, model.of(genome)]));
      return {
        momentsOf: (moments, column) => own.get(columns[column].name)?.momentsOf(moments) ?? moments,
        estimateOf: (estimate, column, alpha) => own.get(columns[column].name)?.estimateOf(estimate, alpha) ?? estimate,
        isBeyond: (mean, column) => own.get(columns[column].name)?.isBeyond(mean) ?? false,
        outside: range.outside(genome),
      };
    }
    return {
      ...withinRange(resolved, range, played),
      parts,
      aims: aims.map((aim) =>
        isBand(aim) && metrics.includes(aim.metric)
          ? { ...aim, sure: sureOf(aim, fitted[metrics.indexOf(aim.metric)]) }
          : aim,
      ),
      players: { metrics, designs: played.length, of, outside: range.outside, atEnds: range.atEnds },
    };
  }
  return Object.freeze({ ...bot, params, [CALIBRATED]: forPlayers as Spec<G>[typeof CALIBRATED] });
}
