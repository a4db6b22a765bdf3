// The sentences that a sweep's output opens with: which settings to use, and which params are out of reach.
import { goalTitle } from '../../calls/report.ts';
import type { SweepReport } from '../../calls/sweep/report.ts';
import { count, listed } from '../../input/messages.ts';
import { mean } from '../../numeric/math.ts';
import { brief } from '../candidates.ts';
import { amount, counted } from '../figures.ts';
import { isShare, metCell } from '../goals.ts';
import { answer, sentence, type Sentence } from '../view.ts';
import type { Group, Ranking } from './ranking.ts';
import { axisName, pointName, standingText, yardstickOf } from './words.ts';

const MOST_NAMED = 6;

const [WIDEN, LENGTHEN] = ['Try wider ranges for the traits, or a larger budget.', 'Try a larger budget.'];

const namesOf = ({ axes }: SweepReport, which: readonly number[], mark = ''): string =>
  listed(
    which.map((axis) => mark + axisName(axes[axis].name) + mark),
    Infinity,
  );

/** Such as "winRatio 0.3 and 0.5". */
function tasksText(report: SweepReport, { params }: Ranking, tasks: readonly Group[]): string {
  const names = tasks.map(({ points: [point] }) =>
    params.length > 1 ? `(${pointName(report, point, params)})` : brief(point.at[params[0]], true),
  );
  return `${params.length > 1 ? '' : `${namesOf(report, params)} `}${listed(names, MOST_NAMED)}`;
}

const hasBands = ({ goals }: SweepReport): boolean => goals.some(({ band }) => band);

const tallyOf = (runs: Group['runs']): string =>
  `${count(metCell(runs).value)} of ${counted(runs.length, 'run')} met every goal`;

function resultText(report: SweepReport, group: Group): string {
  const figure = `${yardstickOf(report).name} is ${standingText(report, group)}`;
  return hasBands(report) ? `${tallyOf(group.runs)}, and the ${figure}` : figure;
}

function settingsSentences(report: SweepReport, ranking: Ranking): Sentence[] {
  const { settings, params, tasks, choices, telling, exceptions } = ranking;
  const [best] = choices;
  const [point] = best.points;
  const choice = (which: readonly number[]): string =>
    listed(
      which.map((axis) => pointName(report, point, [axis])),
      Infinity,
    );
  const reached = best.points.length < tasks.length ? 'the' : tasks.length === 2 ? 'both' : 'all';
  const over =
    tasks.length > 1 && best.points.length > 1
      ? `, over ${reached}${reached === 'both' ? '' : ` ${count(best.points.length)}`} ${params.length > 1 ? 'mixes' : 'values'} of ${namesOf(report, params, '"')}${reached === 'the' ? ' that were met' : ''}`
      : '';
  const idle = settings.filter((axis) => !telling.includes(axis));
  const noDifference = `${namesOf(report, idle)} ${idle.length > 1 ? 'make' : 'makes'} no clear difference`;
  const [rivals, failures] = [['may be as good'], ['seldom met', 'never met']].map((wanted) =>
    choices
      .filter(({ rank }) => wanted.includes(rank))
      .map(({ points }) =>
        settings.length > 1 ? `(${pointName(report, points[0], settings)})` : pointName(report, points[0], settings),
      ),
  );
  // Settings can spoil a choice together though neither does alone.
  const named = telling.length > 0 ? telling : choices.some(({ rank }) => rank === 'worse') ? settings : [];
  const result = `With ${choice(settings)}, ${resultText(report, best)}.`;
  if (choices.every((other) => resultText(report, other) === resultText(report, best)) && named.length === 0)
    return [answer(`${noDifference}${over}.`), sentence(`With each, ${resultText(report, best)}.`)];
  if (report.seeds < 2)
    return [
      answer(`No choice did better than ${choice(settings)}${over}, but with one seed that may be luck.`),
      sentence(result),
      sentence('Raise `seeds` to 5 or more to tell.', 'advice'),
    ];
  if (named.length === 0 && exceptions.length === 0)
    return [
      answer(`${noDifference}${over}.`),
      sentence(`${result} No other did better, but that may be luck.`),
      ...(failures.length > 0
        ? [sentence(`${listed(failures)} seldom or never met the goals, which may be luck too.`)]
        : []),
      sentence(
        `Use that${failures.length > 0 ? '' : ' or any other'}. To show a small difference would take more than ${counted(report.seeds, 'seed')}.`,
        'advice',
      ),
    ];
  const texts = [
    result,
    named === telling && idle.length > 0 && `With ${choice(telling)}, ${noDifference}.`,
    rivals.length + failures.length === 0 && 'Seed for seed, every other choice is clearly behind it.',
    rivals.length > 0 && `${listed(rivals)} may be as good.`,
    failures.length > 0 && `${listed(failures)} seldom or never met the goals.`,
    ...exceptions
      .slice(0, MOST_NAMED)
      .map(
        (other) =>
          `For ${pointName(report, other, params)}, though, ${pointName(report, other, settings)} does better.`,
      ),
  ];
  return [
    answer(
      `Set ${listed(
        (named.length > 0 ? named : settings).map(
          (axis) => `${namesOf(report, [axis])} to ${brief(point.at[axis], true)}`,
        ),
        Infinity,
      )}${over && `. That does best${over.slice(1)}`}.`,
    ),
    ...texts.flatMap((text) => (text ? sentence(text) : [])),
  ];
}

/** The ranking goes by the bands alone, so what is to be maximized or minimized beside them is told apart. */
function objectiveSentences(report: SweepReport, { choices, settings }: Ranking): Sentence[] {
  const { goals } = report;
  const candidates = choices.filter(({ rank }) => rank === 'best' || rank === 'may be as good');
  return (hasBands(report) && candidates.length > 1 ? goals : []).flatMap((goal, g) => {
    if (goal.band) return [];
    const sign = goal.kind === 'maximize' ? 1 : -1;
    const valueOf = ({ points }: Group): number => mean(points.map(({ achieved }) => achieved[g].mean));
    const sorted = candidates
      .filter((group) => !Number.isNaN(valueOf(group)))
      .sort((a, b) => sign * (valueOf(b) - valueOf(a)));
    if (sorted.length < 2) return [];
    const [most, least] = [sorted[0], sorted.at(-1)!].map(
      (group) =>
        `${amount(valueOf(group), isShare(report, goal), 3)} with ${pointName(report, group.points[0], settings)}`,
    );
    return sentence(
      `That goes by the bands alone. Among those choices, ${goalTitle(goal)} ranged from ${most} to ${least}.`,
    );
  });
}

function reachSentences(report: SweepReport, ranking: Ranking): Sentence[] {
  const { tasks, unmet, params } = ranking;
  const runs = tasks.flatMap((task) => task.runs);
  const tally = tallyOf(runs);
  const isMissed = ({ runs: own }: Group): boolean => own.every(({ verdict }) => verdict === 'missed');
  const [far, open] = [unmet.filter(isMissed), unmet.filter((task) => !isMissed(task))];
  if (params.length === 0)
    return [
      sentence(
        `${tally}.${unmet.length === 0 ? '' : ` ${far.length > 0 ? WIDEN : LENGTHEN}`}`,
        unmet.length === 0 ? 'met' : far.length > 0 ? 'missed' : 'unsure',
      ),
    ];
  const met = tasks.filter((task) => !unmet.includes(task));
  return [
    ...(far.length > 0
      ? [sentence(`Out of reach: ${tasksText(report, ranking, far)}. Every run missed. ${WIDEN}`, 'missed')]
      : []),
    ...(open.length > 0
      ? [
          sentence(
            `Not confirmed: ${tasksText(report, ranking, open)}. No run is shown to meet its goals. ${LENGTHEN}`,
            'unsure',
          ),
        ]
      : []),
    ...(met.length > 0
      ? [
          sentence(
            unmet.length > 0
              ? `Within reach: ${tasksText(report, ranking, met)}. In all, ${tally}.`
              : `Every ${params.length > 1 ? 'mix' : 'value'} that was tried for ${namesOf(report, params, '"')} is within reach: ${tally}.`,
            'met',
          ),
        ]
      : []),
  ];
}

/** Without bands or settings, the question is what each value of the params leads to. */
function rangeSentence(report: SweepReport, { tasks, params }: Ranking): Sentence {
  const sorted = tasks
    .filter(({ standing }) => !Number.isNaN(standing.mean))
    .sort((a, b) => a.standing.mean - b.standing.mean);
  const { name } = yardstickOf(report);
  if (sorted.length === 0) return sentence(`No winner has a value for ${name}.`);
  const [least, most] = [sorted[0], sorted.at(-1)!];
  const told = (task: Group): string =>
    `${standingText(report, task)} for ${pointName(report, task.points[0], params)}`;
  const range =
    least.standing.mean < most.standing.mean
      ? `ranges from ${told(least)} to ${told(most)}`
      : `is ${standingText(report, least)}`;
  const lacking = tasks.length - sorted.length;
  return sentence(
    `The winners' ${name} ${range}.${lacking > 0 ? ` It has no value at ${counted(lacking, 'point')}.` : ''}`,
  );
}

export function sweepSentences(report: SweepReport, ranking: Ranking): Sentence[] {
  const reach = hasBands(report) ? reachSentences(report, ranking) : [];
  if (ranking.settings.length > 0 && ranking.unmet.length === ranking.tasks.length) {
    const [best] = ranking.choices;
    const nearest = `The nearest was ${pointName(report, best.points[0], ranking.settings)}: the ${yardstickOf(report).name} is ${standingText(report, best)}.`;
    return [answer('No choice of settings met the goals.', reach[0].tone), ...reach, sentence(nearest)];
  }
  if (ranking.settings.length > 0) {
    const [first, ...rest] = settingsSentences(report, ranking);
    const lines = rest.toSpliced(
      rest.at(-1)?.tone === 'advice' ? -1 : Infinity,
      0,
      ...objectiveSentences(report, ranking),
    );
    // What is out of reach belongs to the answer.
    return ranking.unmet.length > 0
      ? [first, ...reach, ...lines]
      : [first, ...lines, ...(ranking.params.length > 0 ? reach : [])];
  }
  const [first, ...rest] = reach.length > 0 ? reach : [rangeSentence(report, ranking)];
  return [answer(first.text, first.tone), ...rest];
}
