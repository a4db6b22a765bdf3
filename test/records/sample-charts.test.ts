// Every chart of every sample, drawn from the committed files, against the CSV file that it saves.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import Papa from 'papaparse';
import { goalTitle } from '../../src/calls/report.ts';
import { readRecords } from '../../src/records/read.ts';
import { readShown } from '../../src/records/shown.ts';
import { chartData, csvOf, specData } from '../../src/views/chart-data.ts';
import { traitChart } from '../../src/views/evolve/trait-charts.ts';
import { curveChart } from '../../src/views/explain/charts.ts';
import { reportView } from '../../src/views/report-view.ts';
import { shownView } from '../../src/views/shown-view.ts';
import { ROOT } from '../support/project.ts';
import { itIf } from '../support/tiers.ts';

function chartsIn(block) {
  if (block.type === 'traits') return block.traits.map((trait) => ({ ...traitChart(trait), trait }));
  if (block.type === 'whatIf')
    return block.hasCurves
      ? block.sliders.flatMap((slider) =>
          slider.courses.flatMap((course, g) => (course ? curveChart(block, slider, g) : [])),
        )
      : [];
  const inner = [...(block.blocks ?? []), ...(block.groups ?? [])];
  return [...(block.charts ?? []), ...inner.flatMap(chartsIn)];
}

const parsed = (grid) => Papa.parse(csvOf(grid), { dynamicTyping: true, skipEmptyLines: true }).data;
const NUMERAL = /-?\d+(,\d{3})*(\.\d+)?(e[+-]\d+)?/g;
const withExponents = (text) =>
  text.replace(/ × 10(⁻?)([⁰¹²³⁴-⁹]+)/g, (_, minus, power) => `e${minus ? '-' : '+'}${power.normalize('NFKD')}`);
const numeralsIn = (text) => (withExponents(text).match(NUMERAL) ?? []).map((numeral) => numeral.replaceAll(',', ''));

/** Whether a number is printed so, be it as a percentage. */
function isPrintedAs(numeral, value) {
  const [digits, power = 0] = numeral.split('e');
  const half = 0.5001 * 10 ** (Number(power) - (digits.split('.')[1]?.length ?? 0));
  return [value, 100 * value].some((scaled) => Math.abs(scaled - Number(numeral)) <= half);
}

/** A figure with a wide interval is rounded to tens or more, which "20 (0 to 50)" shows by its zeros. */
const withSteps = (tip) =>
  tip.replace(/(-?\d*0) \((-?\d*0) to (-?\d*0)\)/, (whole, ...figures) => {
    const power = Math.floor(Math.log10((figures[2] - figures[1]) / 3));
    return power < 1
      ? whole
      : figures
          .slice(0, 3)
          .map((figure) => `${figure / 10 ** power}e+${power}`)
          .join(' ');
  });

function assertHoldsTooltips(chart, where) {
  const [names, ...lines] = parsed(chartData(chart));
  assert.ok(lines.length > 0 && new Set(names).size === names.length, where);
  const figures = lines.map((line) =>
    [...names, chart.title, ...line].flatMap((cell) =>
      typeof cell === 'string' ? numeralsIn(cell).map(Number) : (cell ?? []),
    ),
  );
  for (const { tip } of chart.rows.filter(({ tip, part }) => tip && part !== 'marker')) {
    const isHeld = figures.some((line) =>
      numeralsIn(withSteps(tip)).every((numeral) => line.some((value) => isPrintedAs(numeral, value))),
    );
    assert.ok(isHeld, `${where} has no line for: ${tip}`);
  }
  return lines;
}

/** What the first columns must hold, straight from the record, for the charts that show it as it is. */
function recordedLines(record, { title, trait }) {
  if (trait?.kind === 'number')
    return trait.spreads.map(([least, low, median, high, most], i) => [
      trait.generations[i],
      median,
      low,
      high,
      least,
      most,
    ]);
  if (trait?.kind === 'choice')
    return trait.shares.flatMap((shares, i) =>
      shares.map((share, l) => [trait.generations[i], parsed([[trait.labels[l]]])[0][0], share]),
    );
  if (title.startsWith('Achieved'))
    return record.points.map(({ at, achieved }) => [
      ...at,
      achieved[record.goals.findIndex(({ metric }) => title.endsWith(metric))].mean,
    ]);
  if (title === 'Designs in each niche') {
    const [won, troops] = record.across.map(({ edges }) => edges);
    return record.niches.map(({ members }, at) => {
      const [column, row] = [Math.floor(at / (troops.length - 1)), at % (troops.length - 1)];
      const until = `${row < troops.length - 2 ? 'under ' : ''}${troops[row + 1]}`;
      return [`${100 * won[column]}% to ${100 * won[column + 1]}%`, `${troops[row]} to ${until}`, members.length];
    });
  }
  if (title.startsWith('After, in %'))
    return Object.entries(record.result.best.metagame.won).flatMap(([unit, row]) =>
      Object.entries(row).flatMap(([other, { mean }]) => (other === unit ? [] : [[unit, other, mean]])),
    );
  const g = record.kind === 'evolve' ? record.goals.findIndex((goal) => goal.band && goalTitle(goal) === title) : -1;
  return g < 0 ? undefined : record.history.map(({ generation, goals }) => [generation, ...goals[g]]);
}

function leavesOf(value) {
  if (Array.isArray(value)) return [JSON.stringify(value)];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(leavesOf) : [value];
}
const dataIn = (part) =>
  typeof part !== 'object' || part === null
    ? []
    : Object.entries(part).flatMap(([key, inner]) => (key === 'data' ? (inner.values ?? []) : dataIn(inner)));

/** The first has only tables, and the others have never been run. */
const CHARTLESS = ['builds', 'godot4', 'unity'];

describe("the samples' charts save what they show", () => {
  for (const sample of readdirSync(`${ROOT}/samples`).filter((name) => !CHARTLESS.includes(name))) {
    itIf(!['arena', 'fighter', 'threat'].includes(sample))(sample, () => {
      let checked = 0;
      for (const { id, record } of readRecords(`${ROOT}/samples/${sample}/${sample}.runs`)) {
        for (const chart of chartsIn(reportView(record, { name: id }))) {
          const [lines, wanted] = [assertHoldsTooltips(chart, `${id}: ${chart.title}`), recordedLines(record, chart)];
          if (wanted)
            assert.deepEqual(
              lines.map((line) => line.slice(0, wanted[0].length)),
              wanted,
              `${id}: ${chart.title}`,
            );
          checked++;
        }
      }
      for (const { name, shown } of readShown(`${ROOT}/samples/${sample}/${sample}.ga-run`)) {
        assert.deepEqual(
          shown.shown.filter(({ leftOut }) => leftOut),
          [],
          name,
        );
        for (const { spec } of shown.shown
          .flatMap(({ value }) => shownView(value).blocks)
          .filter((block) => block.spec)) {
          const [headings, ...lines] = specData(spec);
          const held = new Set(
            lines.map((line) =>
              JSON.stringify(line.filter((cell, c) => cell !== null && headings[c] !== 'Panel').sort()),
            ),
          );
          const rows = dataIn(spec).filter((row) => leavesOf(row).length > 0);
          assert.ok(rows.length > 0, name);
          for (const row of rows)
            assert.ok(
              held.has(
                JSON.stringify(
                  leavesOf(row)
                    .filter((cell) => cell !== null)
                    .sort(),
                ),
              ),
              `${name}: ${JSON.stringify(row)}`,
            );
          checked++;
        }
      }
      assert.ok(checked > 0, 'It has no chart. Run it, and commit its .runs folder.');
    });
  }

  it("draw no plunge in a sweep's convergence where the model takes over", () => {
    const { record } = readRecords(`${ROOT}/samples/arena/arena.runs`).find(({ id }) => id === 'desired-win-ratio');
    const rises = (values) => values.some((value, i) => value > values[i - 1]);
    assert.ok(rises(record.points[0].curve.map(([, score]) => -score)));
    const [, ...lines] = chartData(
      chartsIn(reportView(record, { name: '' })).find(({ title }) => title === 'Convergence'),
    );
    assert.equal(rises(lines.slice(0, record.points[0].curve.length).map(([, , distance]) => distance)), false);
  });
});
