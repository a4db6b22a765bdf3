// What the trials of `calibrate` show: whether the bot predicts players, how well, and what to playtest next.
import { ALPHA } from '../../estimates/estimate.ts';
import { count } from '../../input/messages.ts';
import { intervalOfMixture, meanOfMixture, type Mixture } from '../../model/discrepancy.ts';
import { encodingOf } from '../../model/encoding.ts';
import { roughly } from '../../model/likelihoods.ts';
import { ascending, mean, quantile, square, sum } from '../../numeric/math.ts';
import { highest } from '../../numeric/ranking.ts';
import { pearson } from '../../numeric/significance.ts';
import { isBand, type Aim } from '../../problem/aims.ts';
import type { ResolvedProblem } from '../../problem/resolved-problem.ts';
import type { Evidence, Row } from '../../search/calibrate/evidence.ts';
import { linkFor, LINKS, offEnds, pairsOf } from '../../search/calibrate/links.ts';
import { playersModelOf } from '../../search/calibrate/players-model.ts';
import type { Calibrating } from '../../search/calibrate/procedure.ts';
import { gapTo } from '../../search/score.ts';
import type { Metric } from '../../trials/ledger.ts';
import { meanOf, momentsOf, sdOf } from '../../trials/tally.ts';
import { requireEnough } from './data.ts';
import type { Calibrated, Fitted } from './report.ts';

/** The share of the other designs that are nearest to the goals, among which the least known is to be playtested. */
const NEAREST = 0.25;

function evidenceOf<G>(
  rows: readonly Row<G>[],
  { tallies }: Calibrating<G>,
  { name, numeric }: Metric,
  column: number,
  isExact: boolean,
): Evidence<G> {
  const both = rows.flatMap(({ genome, observed }, i) => {
    const [seen, own] = [observed.get(name), momentsOf(tallies[i], { column })];
    return seen && own ? { genome, seen, own } : [];
  });
  requireEnough(both.length, name);
  const stray = both.find(({ seen }) => seen.mean < 0 || seen.mean > 1);
  if (stray && !numeric)
    throw new Error(
      `calibrate: data has ${stray.seen.mean} for "${name}", but trials give true or false for it, so it goes from 0 to 1. Write 55% as 0.55.`,
    );
  const isShare = !stray && both.every(({ own }) => own.min >= 0 && own.max <= 1);
  return {
    metric: name,
    isBinary: isShare && both.every(({ own }) => own.binary),
    links: [
      linkFor(
        both.map(({ own }) => meanOf(own)),
        isShare,
      ),
      linkFor(
        both.map(({ seen }) => seen.mean),
        isShare,
      ),
    ],
    rows: both.map(({ genome, seen, own }) => ({
      genome,
      players: seen.players,
      observed: seen.mean,
      bot: { mean: meanOf(own), sd: isExact ? 0 : sdOf(own) || 0, trials: isExact ? Infinity : (own.count ?? own.n) },
    })),
  };
}

/** The bot's figures must rise with the players', beyond luck. */
function requirePredicted<G>(evidence: Evidence<G>): void {
  const { metric, rows } = evidence;
  const pairs = pairsOf(evidence);
  const [bots, seen] = [rows.map(({ bot }) => bot.mean), rows.map(({ observed }) => observed)];
  const flat = [bots, seen].findIndex((all) => all.every((one) => one === all[0]));
  const { r, p } =
    flat < 0
      ? pearson(
          pairs.map(({ bot }) => bot.latent),
          pairs.map(({ players }) => roughly(players).latent),
        )
      : { r: NaN, p: 1 };
  if (r > 0 && p < ALPHA) return;
  const designs = `the ${count(rows.length)} designs`;
  const why =
    flat >= 0
      ? `${['the bot gives', 'data has'][flat]} ${[bots, seen][flat][0]} for each of ${designs}`
      : p < ALPHA
        ? `over ${designs}, it goes down where theirs goes up. Check that both count the same thing`
        : `over ${designs}, the two agree no more than luck would have them`;
  throw new Error(
    `calibrate: the bot does not predict "${metric}" for players: ${why}. ` +
      `Make the bot play more as people do, add designs that differ more, or leave "${metric}" out of data.`,
  );
}

const reachOf = (parts: Mixture): number => {
  const [low, high] = intervalOfMixture(parts, ALPHA);
  return (high - low) / 2;
};

/** Where a goal wants the metric, or else where the players' figures lie. */
function levelOf<G>({ metric, rows }: Evidence<G>, aims: readonly Aim[]): number {
  const seen = ascending(rows.map(({ observed }) => observed));
  const band = aims.find((aim) => aim.metric === metric && isBand(aim) && aim.of === 'mean');
  const ends = band ? [band.low, band.high].filter(Number.isFinite) : [];
  return mean(ends) > seen[0] && mean(ends) < seen.at(-1)! ? mean(ends) : quantile(seen, 0.5);
}

/** `columns` are those of the metrics to calibrate, and `resolved` is the problem with the user's own goals. */
export function findingsOf<G>(
  resolved: ResolvedProblem<G>,
  rows: readonly Row<G>[],
  played: Calibrating<G>,
  columns: readonly (readonly [column: number, Metric])[],
): Pick<Calibrated<G>, 'metrics' | 'fitted' | 'next'> {
  const { kind, aims, deterministic } = resolved;
  const all = columns.map(([column, metric]) => evidenceOf(rows, played, metric, column, deterministic));
  all.forEach(requirePredicted);
  const encoding = encodingOf(kind);
  const places = new Map(rows.map(({ genome }, i) => [genome, i]));
  const others = played.others.map(({ genome }) => ({ genome, miss: 0, doubt: 0 }));

  const fitted = all.map((evidence, at): Fitted<G> => {
    const [[column], [ofBot, { valueOf, latentOf }]] = [columns[at], evidence.links.map((name) => LINKS[name])];
    const { discrepancy } = playersModelOf(encoding, evidence, deterministic);
    const predicted = (genome: G, value: number, trials: number): Mixture =>
      discrepancy.predict(genome, ofBot.latentOf(offEnds(evidence, value, trials)), true);
    const reaches = ascending(evidence.rows.map(({ genome, bot }) => reachOf(predicted(genome, bot.mean, bot.trials))));
    const reach = quantile(reaches, 0.5);
    played.others.forEach(({ genome, tally }, i) => {
      const own = momentsOf(tally, { column });
      if (!own) return void (others[i].miss = Infinity);
      const parts = predicted(genome, meanOf(own), deterministic ? Infinity : own.n);
      const bands = aims.filter((aim) => aim.metric === evidence.metric && isBand(aim));
      others[i].miss += sum(
        bands.map(({ low, high }) => square(gapTo(meanOfMixture(parts), latentOf(low), latentOf(high)) / reach)),
      );
      others[i].doubt += reachOf(parts) / reach;
    });
    const points = discrepancy.leftOut().map((parts, i) => {
      const [low, high] = intervalOfMixture(parts, ALPHA).map(valueOf);
      const bare = momentsOf(played.bare[places.get(evidence.rows[i].genome)!], { column });
      return { bare: bare ? meanOf(bare) : NaN, mean: valueOf(meanOfMixture(parts)), low, high };
    });
    return { ...evidence, reach, points, level: levelOf(evidence, aims) };
  });

  const metrics = fitted.map(({ metric, links, rows: own, points, reach, level }) => {
    const missOf = (figure: 'bare' | 'mean'): number =>
      mean(points.map((point, i) => Math.abs(point[figure] - own[i].observed)).filter(Number.isFinite));
    const { latentOf, valueOf } = LINKS[links[1]];
    const centre = latentOf(offEnds({ metric, links: [links[1], links[1]], isBinary: false }, level, Infinity));
    const margin = (valueOf(centre + reach) - valueOf(centre - reach)) / 2;
    return [metric, { error: missOf('mean'), uncalibrated: missOf('bare'), margin }];
  });
  const mostMiss = quantile(ascending(others.map(({ miss }) => Math.min(miss, Number.MAX_VALUE))), NEAREST);
  const [next] = highest(
    others.filter(({ miss }) => miss <= mostMiss),
    1,
    ({ doubt }) => doubt,
  );
  return { metrics: Object.fromEntries(metrics), fitted, ...(next && { next: next.genome }) };
}
