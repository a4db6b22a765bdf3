// A budget that is a time becomes a count of trials, once. From there on the call is the one with that count.
import type { Call, Context } from '../../host/host.ts';
import { count, messageOf } from '../../input/messages.ts';
import { clamp } from '../../numeric/math.ts';
import { MOST_BUDGET, secondsOf, type Budgets, type CountedSettings, type Settings } from '../../problem/settings.ts';
import { makeCall } from '../driver.ts';
import { supervise } from '../supervise.ts';
import type { Report } from '../table.ts';
import { timePilots, type Pilot } from './pace.ts';

/** A time that has no count yet is left out. */
export const counted = (settings: Settings, budgets: Budgets): CountedSettings =>
  Object.fromEntries(
    Object.entries(settings)
      .map(([name, value]) => [name, name === 'budget' && typeof value === 'string' ? budgets[value] : value])
      .filter(([, value]) => value !== undefined),
  ) as CountedSettings;

const SHORTER_BUDGET = "add a budget to its options, such as budget: '10min'";

interface Timed<T, R extends Report> {
  /** The budget of each of its runs that has a time. */
  times: readonly string[];
  callWith(budgets: Budgets): Call<T, R>;
  pilotOf(context: Context): Pilot;
}

async function budgetsOf<T, R extends Report>({ times, pilotOf }: Timed<T, R>, context: Context): Promise<Budgets> {
  const distinct = [...new Set(times)];
  if (distinct.every((time) => context.budgets?.[time])) return context.budgets!;
  const start = performance.now();
  context.timing?.note(`"${context.name}" first times the game, to see how many trials fit in its budget.`);
  const trialsIn = await timePilots(
    pilotOf(context),
    context.timing ?? context,
    1000 * Math.min(...distinct.map(secondsOf)),
  );
  const spent = (performance.now() - start) / times.length;
  return Object.fromEntries(
    distinct.map((time) => [time, clamp(trialsIn(1000 * secondsOf(time) - spent), 1, MOST_BUDGET)]),
  );
}

export function makeTimedCall<T, R extends Report>(timed: Timed<T, R>): Promise<T> {
  const usual = timed.callWith({});
  if (timed.times.length === 0) return makeCall(usual);
  return makeCall<T, R>({
    ...usual,
    options: { ...usual.options, times: [...new Set(timed.times)] },
    shortener: undefined,
    async perform(context) {
      const budgets = await budgetsOf(timed, context);
      const said = Object.entries(budgets).map(([time, trials]) => `${time} is ${count(trials)} trials`);
      let call: Call<T, R>;
      try {
        call = timed.callWith(budgets);
      } catch (error) {
        throw new Error(`At this game's pace, ${said.join(', and ')}. ${messageOf(error)} Allow more time.`, {
          cause: error,
        });
      }
      if (budgets !== context.budgets) {
        context.timing?.keep(budgets);
        context.timing?.note(`At this game's pace, ${said.join(', and ')}.`);
      }
      const result = await call.perform(context);
      return { ...result, report: result.report && { ...result.report, budgets } };
    },
  });
}

/** For a call that is one run. */
export const makeBudgetedCall = <T, R extends Report>(
  settings: Settings,
  callWith: (settings: CountedSettings) => Call<T, R>,
): Promise<T> =>
  makeTimedCall({
    times: typeof settings.budget === 'string' ? [settings.budget] : [],
    callWith: (budgets) => ({
      ...callWith(counted(settings, budgets)),
      shortener: (settings.budget ?? settings.generations) ? undefined : SHORTER_BUDGET,
    }),
    pilotOf:
      ({ name, pastTrials, watch }) =>
      (budget, offset) => {
        const call = callWith({ ...settings, budget, seed: (settings.seed ?? 1) + offset });
        return (play) =>
          call.perform(supervise({ name, play, pastTrials, warn() {}, watch: watch && (() => {}) }).context);
      },
  });
