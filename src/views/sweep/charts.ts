// A sweep's charts: convergence, how its settings or params compare, and achieved against desired.
import type { SweepPoint, SweepReport } from '../../calls/sweep/report.ts';
import { goalTitle } from '../../calls/report.ts';
import { sameJson } from '../../input/json.ts';
import { shortened } from '../../input/shorten.ts';
import { brief } from '../candidates.ts';
import { spelled, withinShare, withInterval } from '../figures.ts';
import { bandText, isShare, metCell } from '../goals.ts';
import {
  ABOUT_EVEN,
  category,
  drawable,
  estimated,
  generations,
  intervalChart,
  layered,
  part,
  quantity,
  series,
} from '../spec.ts';
import type { Chart, Column, Row } from '../view.ts';
import { isParam, type Group, type Rank, type Ranking } from './ranking.ts';
import { axisName, pointName, standingOf, standingText, yardstickOf } from './words.ts';

/** Of each sort. The table has every point. */
export const MOST_PANELS = 36;

const HEIGHT = 160;

/** The axes that vary, settings before params: points compare only where their params agree. */
const varyingAxes = ({ axes }: SweepReport): number[] =>
  [...axes.keys()]
    .filter((i) => axes[i].values.length > 1)
    .sort((a, b) => Number(isParam(axes[a].name)) - Number(isParam(axes[b].name)));

const labelsOf = ({ axes }: SweepReport, axis: number): string[] => axes[axis].values.map((value) => brief(value));

function panelsOf(report: SweepReport, axes: number[]): [string, SweepPoint[]][] {
  const panels = new Map<string, SweepPoint[]>();
  for (const point of report.points) {
    const name = pointName(report, point, axes);
    if (panels.has(name)) panels.get(name)!.push(point);
    else panels.set(name, [point]);
  }
  return [...panels].slice(0, MOST_PANELS);
}

const extentOf = (values: readonly number[]): [number, number] =>
  values
    .filter(Number.isFinite)
    .reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);

/** One scale for all panels, so that they compare. */
function sharedScale(values: readonly number[]): object {
  const [low, high] = extentOf(values);
  return low < high ? { domain: [low, high] } : {};
}

/** Columns that say which point a row is about, by the fields that `placeOf` gives it. */
const axisColumns = ({ axes }: SweepReport): Column[] => axes.map(({ name }, i) => [axisName(name), `axis ${i}`]);

const placeOf = ({ at }: SweepPoint): Row =>
  Object.fromEntries(at.map((value, i) => [`axis ${i}`, typeof value === 'number' ? value : brief(value)]));

/** Whether a score is only a distance from the goals, with its sign turned. */
export const isDistance = ({ goals }: SweepReport): boolean => goals.every(({ band }) => band);

/**
 * A point's curve in the units of its chart. A distance counts doubt as well, and so leaps whenever a search starts to
 * measure a new genome; what is drawn is the least so far.
 */
function courseOf(
  report: SweepReport,
  { curve }: SweepPoint,
): { generation: number; value: number; low: number; high: number }[] {
  const [goal] = report.goals;
  const isOwnUnits = report.yardstick.kind === 'goal';
  const sign = isDistance(report) || (isOwnUnits && goal.kind === 'minimize') ? -1 : 1;
  let shown = curve[0];
  return curve.map((row) => {
    if (!isDistance(report) || !(row[1] < shown[1])) shown = row;
    const [value, ...range] = shown.slice(1).map((score) => sign * score + 0);
    const [low, high] = range.sort((a, b) => a - b);
    const possible = withinShare({ low, high }, isOwnUnits && isShare(report, goal));
    return {
      generation: row[0],
      value,
      ...possible,
      ...(isDistance(report) && low > -Infinity && { low: Math.max(0, low) }),
    };
  });
}

export function convergenceCharts(report: SweepReport): Chart[] {
  const [axis = 0, ...rest] = varyingAxes(report);
  const [goal] = report.goals;
  const isOwnUnits = report.yardstick.kind === 'goal';
  const share = isOwnUnits && isShare(report, goal);
  const title = isDistance(report)
    ? 'Least distance so far'
    : `Best ${isOwnUnits ? goalTitle(goal) : 'score'}${report.deterministic ? '' : ' (estimate)'}`;
  const scale = {
    nice: true,
    // Early intervals are wide enough to flatten every curve, so only the later ones are sure to fit.
    ...sharedScale(
      report.points.flatMap((point) =>
        courseOf(report, point).flatMap(({ value, low, high }, i, all) =>
          2 * i < all.length ? [value] : [value, low, high],
        ),
      ),
    ),
  };
  const y = (field: string): object => quantity(field, title, share, scale);
  // With `over: {}` there is one point, which is run for several seeds.
  const hasAxis = report.axes.length > 0;
  const entries = hasAxis ? shortened(labelsOf(report, axis), 18) : [''];
  const entryOf = ({ at }: SweepPoint): string =>
    hasAxis ? entries[report.axes[axis].values.findIndex((value) => sameJson(value, at[axis]))] : '';
  const across = entries.some(({ length }) => length > 10) ? 2 : 3;
  const legend = hasAxis ? { title: axisName(report.axes[axis].name), columns: across, labelLimit: 0 } : null;
  const color = { field: 'point', type: 'nominal', scale: { domain: entries }, legend };
  const columns: Column[] = [...axisColumns(report), ['Generation', 'generation'], ...estimated(title, 'curve')];
  const spec = layered(HEIGHT, [
    part(
      'curve',
      { type: 'area', opacity: 0.18, clip: true },
      { x: generations, y: y('low'), y2: { field: 'high' }, color, tooltip: null },
    ),
    part(
      'curve',
      { type: 'line', clip: true, point: { size: 80, opacity: 0 } },
      { x: generations, y: y('value'), color },
    ),
  ]);
  return panelsOf(report, rest).map(([name, points]) => {
    const rows = points.flatMap((point) =>
      courseOf(report, point).map((row) => {
        const figure = withInterval({ ...row, mean: row.value }, share);
        const tip = `${pointName(report, point)}\nGeneration ${row.generation}: ${figure}`;
        return { part: 'curve', point: entryOf(point), ...placeOf(point), ...row, tip };
      }),
    );
    return { title: `Convergence${name && `, ${name}`}`, spec, columns, rows: drawable(rows) };
  });
}

const MARKS: Partial<Record<Rank, string>> = { best: ' ★', 'may be as good': ' ≈' };

/** From white to blue, on which black figures can be read in any theme. */
const MERITS = { domain: [0, 1], range: ['#f4f4f4', '#4a9bd4'], interpolate: 'rgb' };

type Compared = Group & { rank?: Rank };

/** A win ratio is drawn about an even match, and anything else from worst to best. */
const isWinRatio = (report: SweepReport): boolean => report.yardstick.kind === 'goal' && yardstickOf(report).isShare;

function heatMaps(report: SweepReport, [across, down, ...rest]: number[], groups: readonly Compared[]): Chart[] {
  const yardstick = yardstickOf(report);
  const [low, high] = extentOf(groups.map(({ standing }) => standing.mean));
  const axisOf = (field: string, i: number): object =>
    category(field, axisName(report.axes[i].name), labelsOf(report, i), { labelAngle: 0 });
  const [x, y] = [axisOf('x', across), axisOf('y', down)];
  const [field, scale] = isWinRatio(report) ? ['value', ABOUT_EVEN] : ['merit', MERITS];
  const spec = layered(38 * report.axes[down].values.length, [
    part(
      'point',
      { type: 'rect', stroke: '#888888', strokeWidth: 0.5 },
      { x, y, color: { field, type: 'quantitative', scale, legend: null } },
    ),
    part(
      'point',
      { type: 'text', color: '#111111', lineBreak: '\n', dy: isDistance(report) ? -6 : 0 },
      { x, y, text: { field: 'label' } },
    ),
  ]);
  const columns: Column[] = [
    ...axisColumns(report).filter((_, axis) => [across, down, ...rest].includes(axis)),
    ...estimated(yardstick.name, 'point'),
    ['Runs met', 'met', 'point'],
  ];
  // Every square gets the digits that the surest one deserves.
  const [finest] = extentOf(groups.map(({ standing }) => standing.high - standing.low).filter((width) => width > 0));
  const panels = new Map<string, Row[]>();
  for (const group of groups) {
    const [point] = group.points;
    const { mean: value, ...interval } = standingOf(report, group);
    const height = high > low ? (value - low) / (high - low) : 0.5;
    const met = metCell(group.runs);
    const figure = standingText(report, group);
    const name = pointName(report, point, rest);
    if (!panels.has(name)) panels.set(name, []);
    panels.get(name)!.push({
      part: 'point',
      x: brief(point.at[across]),
      y: brief(point.at[down]),
      ...placeOf(point),
      value,
      ...interval,
      met: met.tone ? met.text : null,
      merit: report.yardstick.better === 'higher' ? height : 1 - height,
      label: `${spelled({ mean: value, low: value, high: value + finest }, yardstick.isShare)[0]}${(met.tone && met.value === 0 ? '' : MARKS[group.rank!]) ?? ''}${met.tone ? `\n${met.text} met` : ''}`,
      tip: `${pointName(report, point, [across, down, ...rest])}\n${yardstick.name}: ${figure}`,
    });
  }
  return [...panels].slice(0, MOST_PANELS).map(([name, rows]) => ({
    title: `${yardstick.name}${name && `, ${name}`} (${report.yardstick.better} is better)`,
    spec,
    columns,
    rows: drawable(rows),
  }));
}

/** The settings over all params or, where only params vary, those. `note` says how to read the charts. */
export function comparisonCharts(report: SweepReport, ranking: Ranking): { charts: Chart[]; note?: string } {
  const isRanked = ranking.settings.length > 0;
  const [axes, groups]: [number[], Compared[]] = isRanked
    ? [ranking.settings, ranking.choices]
    : [ranking.params, ranking.tasks];
  const marks = isRanked ? '★ marks the best, and ≈ those that may be as good.' : '';
  if (axes.length > 1) {
    const colours = isWinRatio(report) ? 'Blue is above 50%, and orange below.' : 'Bluer is better.';
    return { charts: heatMaps(report, axes, groups), note: `${colours} ${marks}`.trim() };
  }
  if (axes.length === 0) return { charts: [] };
  const { name, isShare: share } = yardstickOf(report);
  const order = labelsOf(report, axes[0]);
  const placeOf = ({ points }: Group): number => order.indexOf(brief(points[0].at[axes[0]]));
  const lines = groups
    .toSorted((a, b) => placeOf(a) - placeOf(b))
    .map((group) => {
      const [{ mean: value, low, high }, own] = [standingOf(report, group), pointName(report, group.points[0], axes)];
      return { name: own, value, low, high, tip: `${own}\n${name}: ${standingText(report, group)}` };
    });
  const title = `${name} (${report.yardstick.better} is better)`;
  const note = isRanked ? 'Settings are compared seed by seed, so one can be clearly worse though bars overlap.' : '';
  return { charts: [intervalChart({ title, of: 'Point', isShare: share, lines })], ...(note && { note }) };
}

/** For each goal whose band moves from point to point. */
export function achievedCharts(report: SweepReport): Chart[] {
  return report.goals.slice(0, MOST_PANELS).flatMap((goal, g) => {
    const points = report.points.filter(({ goals }) => goals[g]?.band?.every(Number.isFinite));
    const bands = new Map(points.map(({ goals }) => [(goals[g].band![0] + goals[g].band![1]) / 2, goals[g].band!]));
    if (bands.size < 2) return [];
    const share = isShare(report, goal);
    const rows = [
      ...[...bands].map(([desired, [low, high]]) => ({
        part: 'band',
        desired,
        low,
        high,
        tip: `Wanted: ${bandText(report, { ...goal, band: [low, high] })}`,
      })),
      ...points.map((point) => {
        const { mean: value, low, high } = withinShare(point.achieved[g], share);
        const [from, to] = point.goals[g].band!;
        const tip = `${pointName(report, point)}\nAchieved: ${withInterval(point.achieved[g], share)}`;
        return { part: 'point', desired: (from + to) / 2, ...placeOf(point), value, low, high, from, to, tip };
      }),
    ];
    const color = series('Achieved', 'Wanted');
    const x = quantity('desired', `Desired ${goalTitle(goal)}`, share);
    const y = (field: string): object => quantity(field, `Achieved ${goalTitle(goal)}`, share);
    const spec = layered(HEIGHT, [
      part(
        'band',
        { type: 'area', opacity: 0.3, line: true },
        { x, y: y('low'), y2: { field: 'high' }, color: color('Wanted'), tooltip: null },
      ),
      part('point', { type: 'rule' }, { x, y: y('low'), y2: { field: 'high' }, color: color('Achieved') }),
      part(
        'point',
        { type: 'point', filled: true, size: 50, opacity: 1 },
        { x, y: y('value'), color: color('Achieved') },
      ),
    ]);
    const columns: Column[] = [
      ...axisColumns(report),
      ...estimated(`Achieved ${goalTitle(goal)}`, 'point'),
      ['Wanted, from', 'from', 'point'],
      ['Wanted, to', 'to', 'point'],
    ];
    return [{ title: `Achieved against desired ${goalTitle(goal)}`, spec, columns, rows: drawable(rows) }];
  });
}
