// An explanation's charts: the tornado, the grid of traits by cases, and a metric along one number's range.
import type { ExplainReport, MoveReport, ReadingInfo } from '../../calls/explain/report.ts';
import { fieldOf } from '../../calls/goal-groups.ts';
import { goalTitle, rounded } from '../../calls/report.ts';
import { brief } from '../candidates.ts';
import { negated, plain, withInterval } from '../figures.ts';
import { isShare, metricName } from '../goals.ts';
import { category, drawable, ends, estimated, layered, part, quantity, series, withShading } from '../spec.ts';
import type { Chart, Column, Row } from '../view.ts';
import { edgesOf, guessOf, type WhatIfPanel } from './what-if.ts';
import { changeText, figure, findingsOf, isNumber, moveText, type Finding } from './words.ts';

const MOST = { tornadoes: 6, bars: 12, grids: 2, rows: 16, cases: 24, labels: 10 };

/** The row that a finding has in a CSV file. `scale` is 100 for a share, whose changes are in points. */
const findingRow = (report: ExplainReport, one: Finding, scale: number): Row => ({
  part: 'finding',
  trait: one.trait,
  move: moveText(report, one.move),
  metric: goalTitle(one.reading),
  value: rounded(scale * one.mean, 12),
  low: rounded(scale * one.low, 12),
  high: rounded(scale * one.high, 12),
  clear: one.isClear ? 'yes' : 'no',
});

const findingColumns = (scale: number): Column[] => [
  ['Trait', 'trait'],
  ['Move', 'move'],
  ['Metric', 'metric'],
  ...estimated(scale === 1 ? 'Change' : 'Change in points', 'finding'),
  ['Clear', 'clear', 'finding'],
];

const isAlike = (a: ReadingInfo, b: ReadingInfo): boolean => a.metric === b.metric && a.of === b.of;

/** One reading for each statistic that has a goal, in any case. */
const goalStatistics = ({ readings }: ExplainReport): ReadingInfo[] =>
  readings.filter((one, r) => one.hasGoal && readings.findIndex((other) => isAlike(one, other)) === r);

const tipOf = (report: ExplainReport, one: Finding): string =>
  `${one.trait}, ${moveText(report, one.move)}\n${goalTitle(one.reading)}: ${changeText(report, one)}${one.isClear ? '' : '\nNot clear'}`;

/** The names of the findings with the largest effects, each once. */
const strongest = (findings: readonly Finding[], nameOf: (one: Finding) => string, most: number): string[] =>
  [...new Set(findings.toSorted((a, b) => Math.abs(b.mean) - Math.abs(a.mean)).map(nameOf))].slice(0, most);

const isUp = ({ from, to }: MoveReport): boolean => Number(to) > Number(from);

const isOwnMean = ({ reading, move }: Finding): boolean => reading.case === undefined && reading.unit === move.unit;

/** A pair as the stat's own unit sees it, with the opponent for its case. */
function fromOwnSide(one: Finding): Finding {
  const { reading, move } = one;
  if (reading.unit === move.unit) return { ...one, reading: { ...reading, case: reading.against } };
  const turned = { ...reading, unit: reading.against, against: reading.unit, case: reading.unit };
  return { ...negated(one), reading: turned };
}

const [RAISED, LOWERED, CHOSEN] = ['Raised', 'Lowered', 'Other choice'];

function tornado(report: ExplainReport, findings: readonly Finding[], name: string): Chart {
  const [{ reading }] = findings;
  const labelOf = ({ trait, move }: Finding): string =>
    isNumber(report, trait) ? trait : `${trait}: ${brief(move.to)}`;
  const labels = strongest(findings, labelOf, MOST.bars);
  const scale = isShare(report, reading) ? 100 : 1;
  const drawn = findings.filter((one) => labels.includes(labelOf(one)));
  const rows = drawn.map((one) => ({
    part: !isNumber(report, one.trait) ? CHOSEN : isUp(one.move) ? RAISED : LOWERED,
    trait: labelOf(one),
    change: scale * one.mean,
    low: scale * one.low,
    high: scale * one.high,
    tip: tipOf(report, one),
  }));
  const parts = [RAISED, LOWERED, CHOSEN].filter((name) => rows.some((row) => row.part === name));
  const colour = series(RAISED, LOWERED, ...(parts.includes(CHOSEN) ? [CHOSEN] : []));
  const title = scale === 1 ? 'Change' : 'Change, in points';
  const y = category('trait', null, labels);
  const layers = parts.flatMap((name) => {
    const yOffset = name === CHOSEN ? 0 : name === RAISED ? -5 : 5;
    return [
      part(
        name,
        { type: 'bar', size: 9, yOffset, opacity: name === CHOSEN ? 0.45 : 0.9 },
        { y, x: { ...quantity('change', title, false, { zero: true }), stack: null }, color: colour(name) },
      ),
      part(name, { type: 'rule', yOffset }, { y, x: quantity('low', title), x2: { field: 'high' } }),
    ];
  });
  const all = new Set(findings.map(labelOf)).size;
  return {
    title: `What moves ${name}${all > labels.length ? `: the first ${labels.length} of ${all}` : ''}`,
    spec: layered(26 * labels.length, layers),
    columns: findingColumns(scale),
    rows: drawable([...rows, ...drawn.map((one) => findingRow(report, one, scale))]),
  };
}

export function tornadoCharts(report: ExplainReport): Chart[] {
  const findings = findingsOf(report);
  const own = report.units ? findings.filter(isOwnMean) : [];
  if (own.length > 0) return [tornado(report, own, "the stat's own unit overall")];
  const statistics = goalStatistics(report);
  // Of a list or a record, the step or key that is moved most.
  const moved = new Map<string | undefined, string>();
  for (const { reading } of findings.toSorted((a, b) => Math.abs(a.mean) - Math.abs(b.mean)))
    if (statistics.some((goal) => isAlike(goal, reading))) moved.set(fieldOf(report, reading.metric), reading.metric);
  const isDrawn = ({ metric }: ReadingInfo): boolean =>
    fieldOf(report, metric) === undefined || moved.get(fieldOf(report, metric)) === metric;
  return report.readings
    .filter((one) => one.case === undefined && isDrawn(one) && statistics.some((goal) => isAlike(goal, one)))
    .map((reading) => findings.filter((one) => one.reading === reading))
    .filter(({ length }) => length > 0)
    .slice(0, MOST.tornadoes)
    .map((some) => tornado(report, some, goalTitle(some[0].reading)));
}

function grid(report: ExplainReport, findings: readonly Finding[]): Chart {
  const [{ reading }] = findings;
  const labelOf = ({ trait, move }: Finding): string =>
    `${trait}: ${isNumber(report, trait) ? moveText(report, move) : brief(move.to)}`;
  const labels = strongest(findings, labelOf, MOST.rows);
  const shown = findings.filter((one) => labels.includes(labelOf(one)));
  const chosen = strongest(shown, (one) => one.reading.case!, MOST.cases);
  const all = report.units ?? report.cases;
  const cases = all.filter((name) => chosen.includes(name));
  const scale = isShare(report, reading) ? 100 : 1;
  const drawn = shown.filter((one) => chosen.includes(one.reading.case!));
  const rows = drawn.map((one) => ({
    part: !one.isClear ? 'Not clear' : one.mean > 0 ? 'Rises' : 'Falls',
    trait: labelOf(one),
    case: one.reading.case!,
    size: Math.abs(one.mean),
    label: `${one.mean > 0 ? '+' : ''}${scale === 1 ? plain(one.mean, 2) : Math.round(scale * one.mean)}`,
    tip: tipOf(report, one),
  }));
  const colour = series('Rises', 'Falls');
  const labelAngle = cases.length > 5 ? -40 : 0;
  const place = { x: category('case', null, cases, { labelAngle }), y: category('trait', null, labels) };
  const opacity = { field: 'size', type: 'quantitative', scale: { range: [0.1, 0.65], zero: true }, legend: null };
  const text = { field: 'label' };
  const fontSize = cases.length > MOST.labels ? 9 : 11;
  const isCut = labels.length < new Set(findings.map(labelOf)).size || cases.length < all.length;
  return {
    title: `${report.units ? "The unit's score by opponent" : `${metricName(reading)} by case`}${scale === 1 ? '' : ', in points'}${isCut ? ': the largest changes' : ''}. Clear ones are coloured`,
    spec: layered(22 * labels.length, [
      ...['Rises', 'Falls'].flatMap((name) => [
        part(name, { type: 'rect' }, { ...place, color: colour(name), opacity }),
        part(name, { type: 'text', fontSize }, { ...place, text }),
      ]),
      part('Not clear', { type: 'text', fontSize, opacity: 0.6 }, { ...place, text }),
    ]),
    columns: findingColumns(scale),
    rows: drawable([...rows, ...drawn.map((one) => findingRow(report, one, scale))]),
    wide: cases.length > 5,
  };
}

/** A number's row is its move up, where it has one. */
export function gridCharts(report: ExplainReport): Chart[] {
  const raised = new Set(report.moves.filter(isUp).map(({ trait }) => trait));
  const findings = findingsOf(report).filter(
    ({ reading, trait, move }) =>
      reading.case !== undefined && (!isNumber(report, trait) || isUp(move) || !raised.has(trait)),
  );
  if (report.units) {
    // A pair with a goal for its second unit has been read from both sides.
    const pairs = new Map(findings.map((one) => [JSON.stringify([one.trait, one.move.to, one.reading.case]), one]));
    return pairs.size > 0 ? [grid(report, [...pairs.values()].map(fromOwnSide))] : [];
  }
  return goalStatistics(report)
    .map((goal) => findings.filter(({ reading }) => isAlike(goal, reading)))
    .filter(({ length }) => length > 0)
    .slice(0, MOST.grids)
    .map((own) => grid(report, own));
}

/** `g` is the index of the gauge. */
export function curveChart({ gauges }: WhatIfPanel, slider: WhatIfPanel['sliders'][0], g: number): Chart {
  const { trait, stops, courses, breakpoints, value, safe, min, max } = slider;
  const gauge = gauges[g];
  const curve = stops.map((at, i): Row => {
    const guess = guessOf(gauge, courses[g] ? (courses[g].shifts[i] ?? NaN) : 0, (courses[g]?.errors[i] ?? 0) ** 2);
    const tip = `${trait} ${figure(at)}\n${gauge.name}: about ${withInterval(guess, gauge.isShare)}`;
    return { part: 'curve', at, value: guess.mean, low: guess.low, high: guess.high, tip };
  });
  const [low, high] = edgesOf(gauge);
  const rows: Row[] = [
    ...curve,
    { ...curve[stops.indexOf(value)], part: 'now' },
    ...(gauge.band ? [{ part: 'band', low, high, tip: `Wanted ${gauge.band.text}` }] : []),
    ...(safe
      ? [{ part: 'safe', since: safe[0], until: safe[1], tip: `Safe from ${figure(safe[0])} to ${figure(safe[1])}` }]
      : []),
    ...breakpoints
      .filter(({ level }) => level === g)
      .map(({ from, to }) => ({
        part: 'breakpoint',
        at: (from + to) / 2,
        from,
        to,
        tip: `Jumps between ${figure(from)} and ${figure(to)}`,
      })),
  ];
  const has = (name: string): boolean => rows.some((row) => row.part === name);
  const colour = series('Estimate', 'Safe range', 'This genome', 'Wanted');
  const x = quantity('at', null, false, { domain: [min, max], nice: false });
  const y = (field: string): object => quantity(field, gauge.name, gauge.isShare);
  const layers = [
    part('band', { type: 'rect', opacity: 0.25 }, { y: y('from'), y2: { field: 'to' }, color: colour('Wanted') }),
    part(
      'safe',
      { type: 'rect', opacity: 0.2 },
      { x: { ...x, field: 'since' }, x2: { field: 'until' }, color: colour('Safe range') },
    ),
    part(
      'curve',
      { type: 'area', opacity: 0.25 },
      { x, y: y('low'), y2: { field: 'high' }, color: colour('Estimate'), tooltip: null },
    ),
    part('curve', { type: 'line', tooltip: null }, { x, y: y('value'), color: colour('Estimate'), tooltip: null }),
    part('curve', { type: 'circle', size: 10, opacity: 1 }, { x, y: y('value'), color: colour('Estimate') }),
    part('breakpoint', { type: 'rule', strokeDash: [3, 3] }, { x }),
    part('now', { type: 'circle', size: 50, opacity: 1 }, { x, y: y('value'), color: colour('This genome') }),
  ];
  return {
    title: has('breakpoint') ? `${trait} (dashes: jumps)` : trait,
    spec: layered(130, layers),
    columns: [
      [trait, 'at'],
      ...estimated(gauge.name, 'curve'),
      ['Jumps between', 'from', 'breakpoint'],
      ['and', 'to', 'breakpoint'],
      ['Safe, from', 'since', 'safe'],
      ['Safe, to', 'until', 'safe'],
      ...ends('Wanted', 'band'),
    ],
    rows: drawable(withShading(rows)),
  };
}
