// A roster's diagnosis: its grid, its tier list, who perfect players would pick, and who is dominated.
import type { About } from '../../calls/report.ts';
import type { AnyCandidate } from '../../estimates/candidate.ts';
import type { Metagame } from '../../estimates/metagame.ts';
import { listed } from '../../input/messages.ts';
import { BRACKETS } from '../candidates.ts';
import { amount, withInterval } from '../figures.ts';
import { bandText } from '../goals.ts';
import { category, drawable, ends, estimated, layered, part, quantity, series, withShading } from '../spec.ts';
import { sentence, type Block, type Chart, type Column, type Row, type Sentence, type Table } from '../view.ts';
import { gridChart } from './grid.ts';

/** Past so many units, a grid is read for its pattern, which shows best from strongest to weakest. */
const MOST_IN_SHEET_ORDER = 24;
const MOST_NAMED = 6;

const named = (names: readonly string[]): string => listed(names, MOST_NAMED);

/** Strongest first. A record is not trusted to hold every unit. */
function ranked({ units = [] }: About, { overall, picks, dominatedBy }: Metagame): string[] {
  const known = units.filter((unit) => [overall, picks, dominatedBy].every((byUnit) => Object.hasOwn(byUnit, unit)));
  return known.sort((a, b) => overall[b].mean - overall[a].mean || 0);
}

/** `orderedBy` lets two grids share one order. */
export function rosterGrid(about: About, title: string, candidate: AnyCandidate, orderedBy = candidate): Chart[] {
  const [{ units = [] }, { metagame, goals }] = [about, candidate];
  if (!metagame || !orderedBy.metagame) return [];
  const missed = new Set(
    goals.flatMap(({ unit, against, verdict }) =>
      verdict === 'missed' && against !== undefined
        ? [JSON.stringify([unit, against]), JSON.stringify([against, unit])]
        : [],
    ),
  );
  return [
    gridChart({
      title: `${title}${missed.size > 0 ? '. A frame marks a pair that misses a goal of its own' : ''}`,
      names: units.length > MOST_IN_SHEET_ORDER ? ranked(about, orderedBy.metagame) : units,
      scoreOf: (unit, against) => metagame.won[unit]?.[against],
      isMissed: (unit, against) => missed.has(JSON.stringify([unit, against])),
    }),
  ];
}

/** Each unit's mean over its opponents, beside what it was `before` if that is given. */
export function tierChart(about: About, metagame: Metagame, before?: Metagame): Chart {
  const units = ranked(about, before ?? metagame);
  const [now, goal] = [
    before ? 'After' : 'Measured',
    about.goals.find(({ unit, against }) => unit !== undefined && against === undefined),
  ];
  const rows = units.flatMap((unit): Row[] => [
    ...(goal?.band
      ? [{ part: 'band', unit, low: goal.band[0], high: goal.band[1], tip: `Wanted: ${bandText(about, goal)}` }]
      : []),
    ...Object.entries({ before: before?.overall[unit], now: metagame.overall[unit] }).flatMap(([when, own]) =>
      own
        ? {
            part: when,
            unit,
            value: own.mean,
            low: own.low,
            high: own.high,
            tip: `${unit}${before ? `, ${when}` : ''}: ${withInterval(own, true)}`,
          }
        : [],
    ),
  ]);
  const color = series(now, ...(before ? ['Before'] : []), ...(goal ? ['Wanted'] : []));
  const [x, y] = [
    (field: string): object => quantity(field, 'Wins over all opponents', true),
    category('unit', null, units),
  ];
  const marks = (when: string, name: string, shape: string): ReturnType<typeof part>[] => [
    part(when, { type: 'rule', strokeWidth: 2 }, { y, x: x('low'), x2: { field: 'high' }, color: color(name) }),
    part(when, { type: 'point', filled: true, opacity: 1, size: 40, shape }, { y, x: x('value'), color: color(name) }),
  ];
  const spec = layered(Math.max(60, (units.length > MOST_IN_SHEET_ORDER ? 13 : 18) * units.length), [
    ...(goal
      ? [part('band', { type: 'rect', opacity: 0.2 }, { y, x: x('from'), x2: { field: 'to' }, color: color('Wanted') })]
      : []),
    ...(before ? marks('before', 'Before', 'diamond') : []),
    ...marks('now', now, 'circle'),
  ]);
  const columns: Column[] = [
    ['Unit', 'unit'],
    ...estimated('Before', 'before'),
    ...estimated(before ? now : 'Wins overall', 'now'),
    ...ends('Wanted', 'band'),
  ];
  return { title: 'Tier list, with 95% intervals', spec, columns, rows: drawable(withShading(rows)) };
}

function tierTable(about: About, metagame: Metagame): Table {
  const band = about.goals.find(({ unit, against }) => unit !== undefined && against === undefined)?.band;
  return {
    type: 'table',
    title: 'Units, strongest first',
    note: BRACKETS,
    columns: ['Unit', 'Wins overall', 'Picked by perfect players', 'Dominated by'],
    rows: ranked(about, metagame).map((unit) => {
      const [overall, { share, low, high }] = [metagame.overall[unit], metagame.picks[unit]];
      return [
        unit,
        { text: withInterval(overall, true, band), value: overall.mean },
        { text: withInterval({ mean: share, low, high }, true), value: share },
        named(metagame.dominatedBy[unit]),
      ];
    }),
    sortable: true,
  };
}

function metagameSentences(about: About, metagame: Metagame): Sentence[] {
  const { picks, dominatedBy } = metagame;
  const units = ranked(about, metagame);
  const picked = units.filter((unit) => picks[unit].share >= 0.005).sort((a, b) => picks[b].share - picks[a].share);
  const never = units.filter((unit) => picks[unit].high < 0.005);
  const dominated = units.filter((unit) => dominatedBy[unit].length > 0).reverse();
  const isRough = picked.some((unit) => picks[unit].high - picks[unit].low > 0.25);
  const ends = [units[0], units.at(-1)!].map(
    (unit) => unit && `${unit}, which wins ${withInterval(metagame.overall[unit], true)}`,
  );
  const texts = [
    units.length > 1 && `The strongest is ${ends[0]}. The weakest is ${ends[1]}.`,
    picked.length > 0 &&
      `Perfect players would pick ${named(picked.map((unit) => `${unit} (${amount(picks[unit].share, true, picks[unit].share < 0.1 ? 1 : 2)})`))}.` +
        (isRough ? ' Those shares are rough.' : ''),
    never.length > 0 && `They would never pick ${named(never)}.`,
    dominated.length > 0 &&
      `Dominated, since another unit beats them, and does about as well or better in every other matchup: ${named(dominated)}.`,
  ];
  return texts.flatMap((text) => (text ? sentence(text) : []));
}

/** `name` tells it from others that are shown with it. */
export function diagnosisOf(
  about: About,
  candidate: AnyCandidate,
  name?: string,
): Record<'sentences' | 'charts' | 'tables', Block[]> {
  const { metagame } = candidate;
  if (!metagame) return { sentences: [], charts: [], tables: [] };
  const titled = <T extends { title: string }>(one: T): T => (name ? { ...one, title: `${name}: ${one.title}` } : one);
  const charts = [tierChart(about, metagame), ...rosterGrid(about, 'Matchups, in %', candidate)].map(titled);
  return {
    sentences: name ? [] : metagameSentences(about, metagame),
    charts: [{ type: 'charts', charts }],
    tables: [titled(tierTable(about, metagame))],
  };
}
