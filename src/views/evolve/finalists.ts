// What a search found: its winner, or its finalists or trade-offs with the means to choose among them.
import type { RunReport } from '../../calls/evolve/report.ts';
import { goalTitle, type GoalInfo } from '../../calls/report.ts';
import type { AnyCandidate } from '../../estimates/candidate.ts';
import { measuresTable, traitsTable, type Named } from '../candidates.ts';
import { explainOptions } from '../explain/button.ts';
import { amount } from '../figures.ts';
import { isShare, resultOf, resultText } from '../goals.ts';
import { groupBlocks } from '../groups/blocks.ts';
import { worstCases } from '../hunt/worst-cases.ts';
import { rosterGrid } from '../roster/diagnosis.ts';
import { drawable, ends, layered, part, quantity } from '../spec.ts';
import type { Block, Chart, Column, Row, Table } from '../view.ts';

const MOST_COLUMNS = 6;

export const objectivesOf = ({ goals }: RunReport): GoalInfo[] => goals.filter(({ band }) => !band);

/** Whether its finalists are a Pareto front, on which none is the winner. */
export const isTradeOff = (report: RunReport): boolean =>
  report.methods.includes('nsga2') && objectivesOf(report).length > 1 && report.result!.finalists.length > 1;

const valueOf = (report: RunReport, candidate: AnyCandidate, goal: GoalInfo): number =>
  resultOf(report, candidate, goal)?.value ?? NaN;

/** The points of a front are numbered along its first objective. */
function namedFinalists(report: RunReport): Named[] {
  const { finalists } = report.result!;
  if (!isTradeOff(report)) return finalists.map((one, i) => [i === 0 ? 'Winner' : `Finalist ${i + 1}`, one]);
  const [first] = objectivesOf(report);
  return finalists
    .toSorted((a, b) => valueOf(report, a, first) - valueOf(report, b, first) || 0)
    .map((one, i) => [`Point ${i + 1}`, one]);
}

/** What `best` is called. A run that goes on has none yet. */
export const nameOfBest = (report: RunReport): string =>
  report.result ? namedFinalists(report).find(([, one]) => one === report.result!.finalists[0])![0] : 'Winner';

/** The finalists' worst and best value of an objective. */
export function reachOf(report: RunReport, goal: GoalInfo): [worst: number, best: number] {
  const values = report.result!.finalists.map((one) => valueOf(report, one, goal)).filter(Number.isFinite);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  return goal.kind === 'maximize' ? [least, most] : [most, least];
}

/** The point that is nearest to being best at everything, with each objective's reach counted as 1. */
function middleOf(report: RunReport, named: readonly Named[]): number {
  const reaches = objectivesOf(report).map((goal) => [goal, ...reachOf(report, goal)] as const);
  const distances = named.map(([, one]) =>
    reaches.reduce(
      (sum, [goal, worst, best]) => sum + (((best - valueOf(report, one, goal)) / (best - worst)) ** 2 || 0),
      0,
    ),
  );
  return distances.indexOf(Math.min(...distances));
}

/** The finalists by the first objective and each other one. */
function frontCharts(report: RunReport, named: readonly Named[]): Chart[] {
  const [first, ...others] = objectivesOf(report).filter((goal) =>
    named.every(([, one]) => resultOf(report, one, goal)),
  );
  return others.map((other) => {
    const rows = named.flatMap(([name, candidate], i): Row[] => {
      const [x, y] = [first, other].map((goal) => resultOf(report, candidate, goal)!);
      const tip = `${name}\n${goalTitle(first)}: ${resultText(report, first, x)}\n${goalTitle(other)}: ${resultText(report, other, y)}`;
      return [
        { part: 'finalist', pick: String(i), name, x: x.value, y: y.value, tip },
        ...(report.deterministic
          ? []
          : Object.entries({ x, y }).map(([part, { low, high }]) => ({ part, name, low, high }))),
      ];
    });
    const columns: Column[] = [
      ['Genome', 'name'],
      [goalTitle(first), 'x', 'finalist'],
      ...ends(goalTitle(first), 'x'),
      [goalTitle(other), 'y', 'finalist'],
      ...ends(goalTitle(other), 'y'),
    ];
    const axis = (field: string, goal: GoalInfo): object =>
      quantity(
        field,
        `${goalTitle(goal)} (${goal.kind === 'maximize' ? 'higher' : 'lower'} is better)`,
        isShare(report, goal),
      );
    const place = { x: axis('x', first), y: axis('y', other) };
    const spec = layered(200, [
      part('chosen', { type: 'point', size: 220, strokeWidth: 2.5, color: '#e69f00', opacity: 1 }, place),
      part('finalist', { type: 'point', filled: true, size: 60, opacity: 1, cursor: 'pointer' }, place),
    ]);
    return {
      title: isTradeOff(report) ? 'Trade-offs (Pareto front)' : 'Finalists',
      spec,
      columns,
      rows: drawable(rows),
    };
  });
}

const withBaseline = ({ result }: RunReport, named: Named): Named[] =>
  result!.baseline ? [named, ['Baseline', result!.baseline]] : [named];

/** `isOneOfMany`: the sentences above are about another. */
function genomeBlocks(report: RunReport, [name, candidate]: Named, isOneOfMany: boolean): Block[] {
  const { baseline, trials } = report.result!;
  const grids = baseline
    ? [...rosterGrid(report, 'Baseline, in %', baseline), ...rosterGrid(report, `${name}, in %`, candidate, baseline)]
    : [];
  const called = name === 'Winner' ? {} : { called: name.toLowerCase() };
  return [
    ...groupBlocks(report, [[name, candidate]], baseline && ['Baseline', baseline]),
    { ...traitsTable([[name, candidate]], baseline), ...called, explain: explainOptions(report, trials) },
    ...(grids.length > 0 ? [{ type: 'charts' as const, charts: grids }] : []),
    ...(isOneOfMany ? [measuresTable(report, withBaseline(report, [name, candidate]))] : []),
    ...worstCases(report, candidate),
  ];
}

export function finalistBlocks(report: RunReport): Block[] {
  const named = namedFinalists(report);
  if (named.length === 1) return genomeBlocks(report, named[0], false);
  const groups = named.map(([name, candidate], i) => {
    const figures = report.goals.slice(0, 3).flatMap((goal) => {
      const value = valueOf(report, candidate, goal);
      return Number.isNaN(value) ? [] : `${goalTitle(goal)} ${amount(value, isShare(report, goal), 3)}`;
    });
    return {
      key: String(i),
      name: [name, ...figures].join(', '),
      blocks: genomeBlocks(report, [name, candidate], true),
    };
  });
  const [title, first] = isTradeOff(report) ? ['Choose a point', middleOf(report, named)] : ['Choose a finalist', 0];
  return [{ type: 'chooser', title, charts: frontCharts(report, named), groups, first: String(first) }];
}

/** Every figure: of the winner, or of all of them together. */
export function comparisonTables(report: RunReport): Table[] {
  const named = namedFinalists(report);
  const traits = named.length > MOST_COLUMNS ? [] : [{ ...traitsTable(named), winner: undefined }];
  return named.length > 1
    ? [...traits, measuresTable(report, named)]
    : [measuresTable(report, withBaseline(report, named[0]))];
}
