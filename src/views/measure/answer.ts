// The sentences that open the output of `measure` and `check`.
import { fieldOf, groupsOf } from '../../calls/goal-groups.ts';
import { goalTitle, metricTitle, type About, type GoalInfo } from '../../calls/report.ts';
import type { AnyCandidate, Verdict } from '../../estimates/candidate.ts';
import { count, listed } from '../../input/messages.ts';
import type { Named } from '../candidates.ts';
import { amount, withInterval } from '../figures.ts';
import { isShare, resultOf, resultText } from '../goals.ts';
import { standingWords, verdictSentences } from '../verdicts/sentences.ts';
import { answer, sentence, type Sentence } from '../view.ts';

/** More genomes than this are counted, and not told one by one. */
const MOST_TOLD = 3;

const MORE_TRIALS = 'To settle what is unsure, measure on more trials: four times as many halve each range.';

const SEARCH = 'To find values that meet the goals, use `patch` for the fewest edits to a baseline, or `evolve`.';

const MORE_DATA =
  "More trials narrow only the part of each range that is the bot's own luck. For the rest, playtest the design and add its row to the data.";

function nextStep({ deterministic, mode, players }: About, all: readonly AnyCandidate[]): Sentence[] {
  if (
    (!deterministic || players) &&
    all.some(
      ({ verdict, goals }) =>
        verdict === 'unsure' && goals.some((goal) => goal.verdict !== 'met' && !Number.isNaN(goal.value)),
    )
  )
    return [sentence(players ? MORE_DATA : MORE_TRIALS, 'advice')];
  return mode === 'problem' && all.length > 0 && all.every(({ verdict }) => verdict === 'missed')
    ? [sentence(SEARCH, 'advice')]
    : [];
}

/** Which genome does best at an objective, and which others may. */
function leaderText(about: About, named: readonly Named[], goal: GoalInfo): string | undefined {
  const sign = goal.kind === 'minimize' ? -1 : 1;
  const [first, ...others] = named
    .flatMap(([name, candidate]) => {
      const result = resultOf(about, candidate, goal);
      return result && !Number.isNaN(result.value) ? { ...result, name } : [];
    })
    .sort((a, b) => sign * (b.value - a.value));
  if (!first) return undefined;
  const near = others.filter(({ low, high }) => low <= first.high && high >= first.low).map(({ name }) => name);
  const doubt =
    near.length > 0
      ? `${listed(near)} ${about.deterministic ? 'did as well' : 'may do as well'}`
      : 'It is clearly ahead of the rest';
  const end = sign > 0 ? 'highest' : 'lowest';
  return `${goalTitle(goal)} is ${end} for ${first.name}, at ${resultText(about, goal, first)}.${others.length > 0 ? ` ${doubt}.` : ''}`;
}

/** Without a goal, no genome is better than another. */
function rangesText(about: About, named: readonly Named[]): string {
  const metrics = [...new Set(named.flatMap(([, { metrics: own }]) => Object.keys(own)))].sort(
    (a, b) => Number(fieldOf(about, a) !== undefined) - Number(fieldOf(about, b) !== undefined),
  );
  const ranges = metrics.slice(0, MOST_TOLD).flatMap((metric) => {
    const values = named
      .map(([, one]) => one.metrics[metric]?.mean)
      .filter(Number.isFinite)
      .sort((a, b) => a - b);
    const [least, most] = [values[0], values.at(-1)!].map((end) =>
      amount(end ?? NaN, isShare(about, { metric, of: 'mean' }), 3),
    );
    return values.length === 0
      ? []
      : `${metricTitle(about, metric)} ${least === most ? `is ${least}` : `ranges from ${least} to ${most}`}`;
  });
  return `Over the ${count(named.length)} genomes, ${listed(ranges) || 'no metric has a value'}.`;
}

function comparison(about: About, named: readonly Named[]): Sentence[] {
  const having = (wanted: Verdict): string[] =>
    named.filter(([, { verdict }]) => verdict === wanted).map(([name]) => name);
  const [met, unsure, missed] = [having('met'), having('unsure'), having('missed')];
  // A duel's goal is its rating, which says less than its wins.
  const objectives = about.goals
    .filter(({ band }) => !band)
    .map((goal) => (about.mode === 'duel' ? { ...goal, metric: 'won' } : goal));
  if (about.goals.length === 0) return about.units ? [] : [answer(rangesText(about, named))];
  const groups = groupsOf(about, about.goals);
  const isBanded = having('none').length === 0;
  const eligible = isBanded ? named.filter(([, { verdict }]) => verdict === 'met') : named;
  const leaders = (eligible.length > 1 ? objectives : [])
    .slice(0, MOST_TOLD)
    .flatMap((goal) => leaderText(about, eligible, goal) ?? []);
  if (!isBanded) return leaders.map((text, i) => (i === 0 ? answer : sentence)(text));
  const goals = groups.filter(({ goals }) => goals[0].band).length === 1 ? 'the goal' : 'every goal';
  const verb = met.length === 1 ? 'meets' : 'meet';
  const who =
    met.length === named.length
      ? `${met.length === 2 ? 'Both' : `All ${count(met.length)}`} genomes meet ${goals}.`
      : met.length > 0
        ? `${met.length > MOST_TOLD ? `${count(met.length)} of ${count(named.length)} genomes` : listed(met)} ${verb} ${goals}, and no other ${unsure.length > 0 ? 'is shown to' : 'does'}.`
        : `None of the ${count(named.length)} genomes ${unsure.length > 0 ? 'is shown to meet' : 'meets'} ${goals}.`;
  const each =
    named.length <= MOST_TOLD && groups.length <= 2
      ? named.flatMap(([name, one]) =>
          verdictSentences(about, one).map((line) => ({ ...line, text: `${name}: ${line.text}` })),
        )
      : [
          ...(unsure.length > 0 ? [sentence(`Unsure: ${listed(unsure, 6)}.`, 'unsure')] : []),
          ...(missed.length > 0 ? [sentence(`Missed: ${listed(missed, 6)}.`, 'missed')] : []),
        ];
  const tone = met.length > 0 ? 'met' : unsure.length > 0 ? 'unsure' : 'missed';
  return [answer(who, tone), ...each, ...leaders.map((text) => sentence(`Of those that meet ${goals}, ${text}`))];
}

function ofOne(about: About, [name, only]: Named): Sentence[] {
  const [standing, figures] = [standingWords(about, only), verdictSentences(about, only)];
  const subject = name === 'Genome' || name === 'Roster' ? `The ${name.toLowerCase()}` : name;
  if (standing) return [answer(`${subject} ${standing}.`, only.verdict), ...figures];
  const metrics = Object.entries(about.units ? {} : only.metrics).map(
    ([metric, estimate]) =>
      `${metricTitle(about, metric)} is ${withInterval(estimate, isShare(about, { metric, of: 'mean' }))}`,
  );
  const [first, ...rest] = figures.length > 0 ? figures : metrics.length > 0 ? [sentence(listed(metrics))] : [];
  return first ? [answer(first.text), ...rest] : [];
}

export function measuredSentences(about: About, given: readonly Named[]): Sentence[] {
  // A bare number would be read as a count.
  const named = given.map(([name, one]): Named => [/^-?[\d.,]+$/.test(name) ? `Genome ${name}` : name, one]);
  return [
    ...(named.length === 1 ? ofOne(about, named[0]) : named.length > 0 ? comparison(about, named) : []),
    ...nextStep(
      about,
      named.map(([, candidate]) => candidate),
    ),
  ];
}
