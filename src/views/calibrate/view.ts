// The output of `calibrate`: how well the bot predicts players, how narrow a band may be, and what to playtest next.
import type { CalibrateReport, Fitted } from '../../calls/calibrate/report.ts';
import { listed } from '../../input/messages.ts';
import { adviceSentences, detailsOf, settingsNote, type Body, type CallView } from '../call-view.ts';
import { brief, traitsTable } from '../candidates.ts';
import { amount, counted, plain, withInterval } from '../figures.ts';
import { answer, sentence, type Block, type Sentence, type Table } from '../view.ts';
import { isBareComparable, predictionChart } from './chart.ts';

/** The table has the others. */
const MOST_TOLD = 4;

const CHART =
  'The nearer a dot is to the dashed line, the better. What players did has luck of its own, which the ranges leave out.';

const sizeText = (size: number, isShare: boolean): string =>
  isShare ? `${plain(100 * size, 2)} points` : plain(size, 2);

function metricSentences({ result, shares }: CalibrateReport, fitted: Fitted, isFirst: boolean): Sentence[] {
  const { metric, level } = fitted;
  const [{ error, uncalibrated, margin }, isShare] = [result!.metrics[metric], shares.includes(metric)];
  const bare = isBareComparable(fitted) ? ` The bot alone is off by ${sizeText(uncalibrated, isShare)}.` : '';
  return [
    (isFirst ? answer : sentence)(
      `Calibrated, the bot's prediction of ${metric} for players is off by ${sizeText(error, isShare)} on average.${bare}`,
    ),
    sentence(
      `Near ${amount(level, isShare, 2)}, the narrowest band for ${metric} that these data can confirm is about ± ${sizeText(margin, isShare)}.`,
    ),
  ];
}

function paramSentences({ settings: { fit = {} }, result }: CalibrateReport): Sentence[] {
  const fitted = Object.entries(fit).map(([name, [low, high]]) => {
    const value = Number(Reflect.get(result!.params, name));
    return { name, value, isAtEnd: Math.min(value - low, high - value) < (high - low) / 50 };
  });
  const ends = fitted.flatMap(({ name, isAtEnd }) => (isAtEnd ? name : []));
  const figures = listed(
    fitted.map(({ name, value }) => `${name} ${plain(value, 3)}`),
    Infinity,
  );
  const more = ends.length > 0 ? ` A wider range for ${listed(ends)} may bring it nearer.` : '';
  return fitted.length > 0 ? [sentence(`The bot plays most like people with ${figures}.${more}`)] : [];
}

function rowsTable({ metric, rows, points }: Fitted, isShare: boolean): Table {
  return {
    type: 'table',
    title: `${metric}, by design`,
    columns: ['Design', 'Games', 'Players', 'Predicted from the others', 'The bot alone'],
    rows: rows.map(({ genome, players, observed }, i) => [
      brief(genome),
      { text: plain(players), value: players },
      { text: amount(observed, isShare, 3), value: observed },
      { text: withInterval(points[i], isShare), value: points[i].mean },
      { text: amount(points[i].bare, isShare, 3), value: points[i].bare },
    ]),
    sortable: true,
  };
}

function calibrateBody(report: CalibrateReport): Body {
  if (!report.result) return { status: 'playing the designs that people played', tone: 'none', blocks: [] };
  const { fitted, metrics, next, advice, trials, digest } = report.result;
  const isShare = ({ metric }: Fitted): boolean => report.shares.includes(metric);
  const told = fitted.slice(0, MOST_TOLD);
  const summary: Table = {
    type: 'table',
    title: 'How far predictions are off',
    columns: ['Metric', 'Calibrated', 'The bot alone', 'Narrowest band, ±'],
    rows: fitted.map((one) => [
      one.metric,
      ...Object.values(metrics[one.metric]).map((size) => sizeText(size, isShare(one))),
    ]),
  };
  const design: Block[] =
    next === undefined
      ? []
      : [{ ...traitsTable([['Next', { genome: next }]]), title: 'The design to playtest next', called: 'design' }];
  return {
    status: `${counted(Math.max(...fitted.map(({ rows }) => rows.length)), 'design')}, ${counted(trials, 'trial')}`,
    tone: 'none',
    blocks: [
      ...told.flatMap((one, i) => metricSentences(report, one, i === 0)),
      ...paramSentences(report),
      ...adviceSentences(report, advice),
      { type: 'charts', charts: told.map((one) => predictionChart(one, isShare(one))) },
      sentence(CHART, 'note'),
      ...design,
      detailsOf('Every design, and the settings', [
        ...(fitted.length > MOST_TOLD ? [summary] : []),
        ...told.map((one) => rowsTable(one, isShare(one))),
        settingsNote(report, `Digest: ${digest}.`),
      ]),
    ],
  };
}

export const calibrateView: CallView<CalibrateReport> = {
  body: calibrateBody,
  facts({ result, shares }) {
    const { metrics, params, next } = result!;
    const figures = Object.entries(metrics).map(([metric, own]) => [
      metric,
      Object.fromEntries(Object.entries(own).map(([name, size]) => [name, sizeText(size, shares.includes(metric))])),
    ]);
    return { metrics: Object.fromEntries(figures), fitted: params, 'playtest next': next };
  },
};
