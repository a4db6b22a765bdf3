// A sweep's charts: convergence, heat maps, and achieved against desired.
import type { SweepPoint, SweepReport } from '../../calls/sweep/report.ts';
import { goalTitle } from '../../calls/report.ts';
import { sameJson } from '../../input/json.ts';
import { shortened } from '../../input/shorten.ts';
import { brief } from '../candidates.ts';
import { amount, withinShare, withInterval } from '../figures.ts';
import { bandText, isShare } from '../goals.ts';
import { category, drawable, estimated, generations, layered, part, quantity, series } from '../spec.ts';
import type { Chart, Column, Row } from '../view.ts';
import { axisName, isParam, pointName, standingOf, standingText, yardstickOf } from './words.ts';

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

export function heatMaps(report: SweepReport): Chart[] {
  const [across, down, ...rest] = varyingAxes(report);
  if (down === undefined) return [];
  const yardstick = yardstickOf(report);
  const [low, high] = extentOf(report.points.map(({ standing }) => standing.mean));
  const axisOf = (field: string, i: number): object =>
    category(field, axisName(report.axes[i].name), labelsOf(report, i), { labelAngle: 0 });
  const [x, y] = [axisOf('x', across), axisOf('y', down)];
  const spec = layered(30 * report.axes[down].values.length, [
    part(
      'point',
      { type: 'rect' },
      {
        x,
        y,
        color: { field: 'merit', type: 'quantitative', scale: { scheme: 'viridis', domain: [0, 1] }, legend: null },
      },
    ),
    // The squares' colours are the same in every theme.
    part(
      'point',
      { type: 'text' },
      {
        x,
        y,
        text: { field: 'label' },
        fill: { condition: { test: 'datum.merit > 0.6', value: 'black' }, value: 'white' },
      },
    ),
  ]);
  const columns = [...axisColumns(report), ...estimated(yardstick.name, 'point')];
  return panelsOf(report, rest).map(([name, points]) => {
    const rows = points.map((point) => {
      const { mean: value, ...interval } = standingOf(report, point);
      const height = high > low ? (value - low) / (high - low) : 0.5;
      return {
        part: 'point',
        x: brief(point.at[across]),
        y: brief(point.at[down]),
        ...placeOf(point),
        value,
        ...interval,
        merit: report.yardstick.better === 'higher' ? height : 1 - height,
        label: `${amount(value, yardstick.isShare, 3)}${point.isBest ? ' *' : point.tied ? ' ≈' : ''}`,
        tip: `${pointName(report, point)}\n${yardstick.name}: ${standingText(report, point)}`,
      };
    });
    return { title: `${yardstick.name}${name && `, ${name}`}`, spec, columns, rows: drawable(rows) };
  });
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
        { type: 'area', opacity: 0.3 },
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
