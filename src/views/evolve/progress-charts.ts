// How a run's goals fared over the generations.
import type { RunReport } from '../../calls/evolve/report.ts';
import { groupsOf } from '../../calls/goal-groups.ts';
import { goalTitle, type GoalInfo } from '../../calls/report.ts';
import { amount, withInterval } from '../figures.ts';
import { bandText, isShare, metricName, resultOf, resultText } from '../goals.ts';
import {
  category,
  drawable,
  ends,
  estimated,
  generations,
  layered,
  part,
  quantity,
  series,
  thinned,
  withShading,
} from '../spec.ts';
import type { Chart, Column, Row } from '../view.ts';
import { nameOfBest } from './finalists.ts';
import { championChart } from './group-charts.ts';

const HEIGHT = 170;
const MOST_LINES = 600;
/** A metric with more cases than this gets one grid for them all. */
const MOST_PANELS = 4;

const [WANTED, BASELINE] = ['Wanted', 'Baseline'];
const confirmedOf = (report: RunReport): string => `${nameOfBest(report)}, on fresh trials`;
const spreadOf = ({ methods, players }: RunReport): string =>
  methods[0] === 'model' || methods[0] === 'hunt'
    ? players
      ? "Doubt from the bot's luck alone"
      : 'Where it may truly lie'
    : methods.includes('model')
      ? 'Spread around it'
      : 'Middle half of population';
const championOf = ({ deterministic }: RunReport): string => (deterministic ? 'Champion' : 'Champion (estimate)');

const GENERATION: Column = ['Generation', 'generation'];

const dot = { type: 'point', filled: true, size: 70, opacity: 1 };
const line = { type: 'line', strokeWidth: 2 };
const shade = { opacity: 0.25 };

function confirmedRows(report: RunReport, goal: GoalInfo): Row[] {
  const result = report.result && resultOf(report, report.result.finalists[0], goal);
  if (!result) return [];
  const { value, low, high } = result;
  const tip = `${goalTitle(goal)}, on fresh trials: ${resultText(report, goal, result)}`;
  return [
    {
      part: 'confirmed',
      generation: report.history.length && report.history.at(-1)!.generation,
      value,
      low,
      high,
      tip,
    },
  ];
}

const confirmedLayers = (y: (field: string) => object, color: object): ReturnType<typeof part>[] => [
  part('confirmed', { type: 'rule', strokeWidth: 3 }, { x: generations, y: y('low'), y2: { field: 'high' }, color }),
  part('confirmed', dot, { x: generations, y: y('value'), color }),
];

/** Unseen points, so that a line has a tooltip at every generation. */
const tips = (y: object): ReturnType<typeof part> =>
  part('generation', { type: 'point', size: 120, fill: 'transparent', stroke: null }, { x: generations, y });

function goalChart(report: RunReport, goal: GoalInfo): Chart {
  const [index, share, champion] = [report.goals.indexOf(goal), isShare(report, goal), championOf(report)];
  const [shaded, confirmed] = [spreadOf(report), confirmedOf(report)];
  const color = series(champion, shaded, confirmed, ...(goal.band ? [WANTED] : []));
  const y = (field: string): object => quantity(field, metricName(goal), share);
  const rows: Row[] = thinned(report.history, MOST_LINES).flatMap(({ generation, goals }) => {
    if (!goals[index]) return [];
    const [value, low, high] = goals[index];
    const spread = `${amount(low, share, 3)} to ${amount(high, share, 3)}`;
    const tip = `Generation ${generation}\n${champion}: ${amount(value, share, share ? 3 : 4)}\n${shaded}: ${spread}`;
    return [{ part: 'generation', generation, value, low, high, tip }];
  });
  if (goal.band)
    rows.push({ part: 'band', low: goal.band[0], high: goal.band[1], tip: `${WANTED}: ${bandText(report, goal)}` });
  const spec = layered(HEIGHT, [
    ...(goal.band
      ? [
          part('band', { type: 'rect', ...shade }, { y: y('from'), y2: { field: 'to' }, color: color(WANTED) }),
          // The edges keep a narrow band in sight.
          ...['low', 'high'].map((edge) =>
            part('band', { type: 'rule', opacity: 0.7 }, { y: y(edge), color: color(WANTED) }),
          ),
        ]
      : []),
    part(
      'generation',
      { type: 'area', ...shade },
      { x: generations, y: y('low'), y2: { field: 'high' }, color: color(shaded), tooltip: null },
    ),
    part('generation', line, { x: generations, y: y('value'), color: color(champion) }),
    tips(y('value')),
    ...confirmedLayers(y, color(confirmed)),
  ]);
  const columns: Column[] = [
    GENERATION,
    [`${goalTitle(goal)}: ${champion}`, 'value', 'generation'],
    ...ends(shaded, 'generation'),
    ...estimated(confirmed, 'confirmed'),
    ...ends(WANTED, 'band'),
  ];
  return {
    title: goalTitle(goal),
    spec,
    columns,
    rows: drawable(withShading([...rows, ...confirmedRows(report, goal)])),
  };
}

/** A lone objective: its scores are the metric, or the metric's negative. */
function scoreChart(report: RunReport, goal: GoalInfo): Chart {
  const [sign, share] = [goal.kind === 'minimize' ? -1 : 1, isShare(report, goal)];
  const names = { best: report.deterministic ? 'Best' : 'Best (estimate)', mean: 'Mean', worst: 'Worst' };
  const confirmed = confirmedOf(report);
  const color = series(names.best, names.mean, confirmed, names.worst);
  const y = (field: string): object => quantity(field, metricName(goal), share);
  const fields = ['worst', 'mean', 'best'] as const;
  const rows = thinned(report.history, MOST_LINES).map((at) => ({
    part: 'generation',
    generation: at.generation,
    ...Object.fromEntries(fields.map((field) => [field, sign * at[field]])),
    tip: [
      `Generation ${at.generation}`,
      ...fields.toReversed().map((field) => `${names[field]}: ${amount(sign * at[field], share)}`),
    ].join('\n'),
  }));
  const spec = layered(HEIGHT, [
    ...fields.map((field) =>
      part(
        'generation',
        { ...line, strokeWidth: field === 'best' ? 2 : 1 },
        { x: generations, y: y(field), color: color(names[field]) },
      ),
    ),
    tips(y('best')),
    ...confirmedLayers(y, color(confirmed)),
  ]);
  const columns = [
    GENERATION,
    ...fields.toReversed().map((field): Column => [`${goalTitle(goal)}: ${names[field]}`, field, 'generation']),
    ...estimated(confirmed, 'confirmed'),
  ];
  return { title: goalTitle(goal), spec, columns, rows: drawable([...rows, ...confirmedRows(report, goal)]) };
}

/** Ratings compare only within a generation, so a duel's progress is its score against fixed opponents. */
function gaugeChart({ history }: RunReport): Chart {
  const y = (field: string): object => quantity(field, 'Wins', true, { domain: [0, 1] });
  const color = series('Champion', 'Where it may truly lie');
  const rows = thinned(history, MOST_LINES).flatMap(({ generation, gauge }) =>
    gauge
      ? [
          {
            part: 'generation',
            generation,
            value: gauge.mean,
            low: gauge.low,
            high: gauge.high,
            tip: `Generation ${generation}: ${withInterval(gauge, true)}`,
          },
        ]
      : [],
  );
  const spec = layered(HEIGHT, [
    part(
      'generation',
      { type: 'area', ...shade },
      { x: generations, y: y('low'), y2: { field: 'high' }, color: color('Where it may truly lie'), tooltip: null },
    ),
    part('generation', line, { x: generations, y: y('value'), color: color('Champion') }),
    tips(y('value')),
  ]);
  const columns = [GENERATION, ...estimated('Wins', 'generation')];
  return {
    title: "The champion's strength against fixed opponents, from the first generation",
    spec,
    columns,
    rows: drawable(rows),
  };
}

/** A line for each case: the champion as it stands, and in the end the confirmed winner and the baseline. */
function casesChart(report: RunReport, goals: readonly GoalInfo[]): Chart {
  const { result, history } = report;
  const [share, champion, confirmed] = [isShare(report, goals[0]), championOf(report), confirmedOf(report)];
  const rows = goals.flatMap((goal): Row[] => {
    const at = { case: goal.unit === undefined ? (goal.case ?? 'all cases') : goalTitle(goal) };
    const estimate = history.at(-1)?.goals[report.goals.indexOf(goal)]?.[0];
    const baseline = result?.baseline && resultOf(report, result.baseline, goal);
    return [
      ...(goal.band
        ? [{ ...at, part: 'band', low: goal.band[0], high: goal.band[1], tip: `${WANTED}: ${bandText(report, goal)}` }]
        : []),
      ...(baseline
        ? [
            {
              ...at,
              part: 'baseline',
              value: baseline.value,
              low: baseline.low,
              high: baseline.high,
              tip: `${goalTitle(goal)}, baseline: ${resultText(report, goal, baseline)}`,
            },
          ]
        : []),
      ...(!result && estimate !== undefined
        ? [{ ...at, part: 'champion', value: estimate, tip: `${champion}: ${amount(estimate, share)}` }]
        : []),
      ...confirmedRows(report, goal).map((row) => ({ ...row, ...at })),
    ];
  });
  const color = series(champion, BASELINE, confirmed, WANTED);
  const x = (field: string): object => quantity(field, metricName(goals[0]), share);
  const y = category('case', 'Case', [...new Set(rows.map((row) => String(row.case)))]);
  const spec = layered(15 * goals.length, [
    part('band', { type: 'rect', ...shade }, { y, x: x('from'), x2: { field: 'to' }, color: color(WANTED) }),
    part('baseline', { ...dot, shape: 'diamond' }, { y, x: x('value'), color: color(BASELINE) }),
    part('champion', dot, { y, x: x('value'), color: color(champion) }),
    part(
      'confirmed',
      { type: 'rule', strokeWidth: 2 },
      { y, x: x('low'), x2: { field: 'high' }, color: color(confirmed) },
    ),
    part('confirmed', { ...dot, size: 40 }, { y, x: x('value'), color: color(confirmed) }),
  ]);
  const columns: Column[] = [
    ['Case', 'case'],
    [champion, 'value', 'champion'],
    ...estimated(confirmed, 'confirmed'),
    ...estimated(BASELINE, 'baseline'),
    ...ends(WANTED, 'band'),
  ];
  return { title: `${metricName(goals[0])}, by case`, spec, columns, rows: drawable(withShading(rows)), wide: true };
}

/** Goals that are not met come first. */
export function progressCharts(report: RunReport): Chart[] {
  const { goals, mode } = report;
  if (mode === 'duel') return [gaugeChart(report)];
  if (goals.length === 1 && !goals[0].band) return [scoreChart(report, goals[0])];
  const groups = new Map<string, GoalInfo[]>();
  const winner = report.result?.finalists[0];
  const isMet = (goal: GoalInfo): boolean => Boolean(winner && resultOf(report, winner, goal)?.verdict === 'met');
  const all = groupsOf(report, goals);
  for (const goal of all.flatMap(({ field, goals: own }) => (field === undefined ? own : [])))
    groups.set(metricName(goal), [...(groups.get(metricName(goal)) ?? []), goal]);
  // In the end, lists and records are drawn with the winner.
  const live = report.result ? [] : all.filter(({ field }) => field !== undefined).slice(0, MOST_PANELS);
  const charts = [...groups.values()]
    .sort((a, b) => Number(a.every(isMet)) - Number(b.every(isMet)))
    .flatMap((group) =>
      group.length > MOST_PANELS ? [casesChart(report, group)] : group.map((goal) => goalChart(report, goal)),
    );
  return [...live.map((group) => championChart(report, group, championOf(report))), ...charts];
}
