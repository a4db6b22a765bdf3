// A sweep's charts: convergence, heat maps, and achieved against desired.
import type { SweepPoint, SweepReport } from '../../calls/sweep/report.ts';
import { brief } from '../candidates.ts';
import { amount, plain, withInterval } from '../figures.ts';
import { goalName, isShare } from '../goals.ts';
import { category, drawable, generations, layered, part, quantity, series } from '../spec.ts';
import type { Chart } from '../view.ts';
import { axisName, isParam, pointName, standingText, yardstickOf } from './words.ts';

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

export function convergenceCharts(report: SweepReport): Chart[] {
  const [axis = 0, ...rest] = varyingAxes(report);
  const [goal] = report.goals;
  const isOwnUnits = report.yardstick.kind === 'goal';
  const sign = isOwnUnits && goal.kind === 'minimize' ? -1 : 1;
  const title = `Best ${isOwnUnits ? goalName(goal) : 'score'}${report.deterministic ? '' : ' (estimate)'}`;
  const scale = {
    nice: true,
    // Early intervals are wide enough to flatten every curve, so only the later ones are sure to fit.
    ...sharedScale(
      report.points.flatMap(({ curve }) =>
        curve.flatMap(([, best, ...ends], i) =>
          (2 * i < curve.length ? [best] : [best, ...ends]).map((score) => sign * score),
        ),
      ),
    ),
  };
  const y = (field: string): object => quantity(field, title, isOwnUnits && isShare(report, goal), scale);
  // With `over: {}` there is one point, which is run for several seeds.
  const hasAxis = report.axes.length > 0;
  const legend = hasAxis ? { title: axisName(report.axes[axis].name), columns: 3, labelLimit: 70 } : null;
  const color = { field: 'point', type: 'nominal', scale: { domain: hasAxis ? labelsOf(report, axis) : [''] }, legend };
  const spec = layered(HEIGHT, [
    part(
      'curve',
      { type: 'area', opacity: 0.18, clip: true },
      { x: generations, y: y('low'), y2: { field: 'high' }, color, tooltip: null },
    ),
    part(
      'curve',
      { type: 'line', clip: true, point: { size: 80, opacity: 0 } },
      { x: generations, y: y('best'), color },
    ),
  ]);
  return panelsOf(report, rest).map(([name, points]) => {
    const rows = points.flatMap((point) =>
      point.curve.map(([generation, ...scores]) => {
        const [best, ...ends] = scores.map((score) => sign * score);
        const [low, high] = ends.sort((a, b) => a - b);
        const tip = `${pointName(report, point)}\nGeneration ${generation}: ${withInterval({ mean: best, low, high }, false)}`;
        return { part: 'curve', point: hasAxis ? brief(point.at[axis]) : '', generation, best, low, high, tip };
      }),
    );
    return { title: `Convergence${name && `, ${name}`}`, spec, rows: drawable(rows) };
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
  return panelsOf(report, rest).map(([name, points]) => {
    const rows = points.map((point) => {
      const value = point.standing.mean;
      const height = high > low ? (value - low) / (high - low) : 0.5;
      return {
        part: 'point',
        x: brief(point.at[across]),
        y: brief(point.at[down]),
        value,
        merit: report.yardstick.better === 'higher' ? height : 1 - height,
        label: `${amount(value, yardstick.isShare, 3)}${point.isBest ? ' *' : point.tied ? ' ≈' : ''}`,
        tip: `${pointName(report, point)}\n${yardstick.name}: ${standingText(report, point)}`,
      };
    });
    return { title: `${yardstick.name}${name && `, ${name}`}`, spec, rows: drawable(rows) };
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
        tip: `Wanted: ${plain(low)} to ${plain(high)}`,
      })),
      ...points.map((point) => {
        const { mean, low, high } = point.achieved[g];
        const [from, to] = point.goals[g].band!;
        const tip = `${pointName(report, point)}\nAchieved: ${withInterval(point.achieved[g], share)}`;
        return { part: 'point', desired: (from + to) / 2, achieved: mean, low, high, tip };
      }),
    ];
    const color = series('Achieved', 'Wanted');
    const x = quantity('desired', `Desired ${goalName(goal)}`, share);
    const y = (field: string): object => quantity(field, `Achieved ${goalName(goal)}`, share);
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
        { x, y: y('achieved'), color: color('Achieved') },
      ),
    ]);
    return [{ title: `Achieved against desired ${goalName(goal)}`, spec, rows: drawable(rows) }];
  });
}
