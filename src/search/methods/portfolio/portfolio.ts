// A portfolio of searches. A GA makes the first generation. Then the GA, CMA-ES, differential evolution and annealing
// take turns, as far as they suit the genome, and one that has just raised the best score gets another turn.
// Differential evolution gets past local optima where traits act apart, and CMA-ES with a large population where they
// interact, so a test of that decides which of them comes first.
//
// It is chosen by 'auto' for deterministic problems, and with CMA-ES alone by `algorithm: 'cma-es'`.
//
// Source: the idea is that of algorithm portfolios (Gomes and Selman 2001); the rule for turns is our own.
import { dimensionsOf, readCoordinates } from '../../../genome/coordinates.ts';
import { sameJson } from '../../../input/json.ts';
import { clamp } from '../../../numeric/math.ts';
import { setsTheGa } from '../../../problem/settings.ts';
import { evenTrials, requireOwnStep, type Algorithm, type Method, type StepContext } from '../../method.ts';
import { bestFirst, type Member } from '../../score.ts';
import type { Setup } from '../../setup.ts';
import { ga, type GaState } from '../ga.ts';
import { anneal } from './anneal.ts';
import { cmaRestarts, MOST_CMA_COORDINATES } from './cma-restarts.ts';
import { differential } from './differential.ts';
import { askInterplay, INTERPLAY_GENOMES, showsInterplay } from './interplay.ts';
import type { SubSearch } from './sub-search.ts';

type SearchName = 'ga' | 'cma' | 'differential' | 'anneal';

interface Entry {
  name: SearchName;
  /** Undefined until it starts, and after it is spent. */
  state?: unknown;
  starts: number;
  /** Its share of the search so far. */
  spent: number;
}

interface State<G> {
  ga: GaState<G>;
  /** It is the first one's turn. */
  entries: Entry[];
  /** When its turn began, the best score then, and the progress at the last step. */
  turn: { since: number; score: number; seen: number };
  /** The population that held the best genome last. */
  leaders: Member<G>[];
  finder: SearchName;
  polished: boolean;
  /** How the traits act. It is tested once, when the first turn passes on. */
  interplay?: 'due' | 'apart' | 'together';
  used: string[];
}

/** Shares of the search. */
const TURN = 0.04;
const SET_GA_ALONE = 0.6;
const LAST_POLISH = 0.9;

/** The most that the test of interplay may take of the trials that are left. */
const TEST_SHARE = 0.1;

/** With `onlyCma`, the GA makes the first generation and CMA-ES all the others. */
export function portfolio<G>(setup: Setup<G>, onlyCma = false): Method<G, State<G>> {
  const { plan, settings, kind, cases, deterministic } = setup;
  const fine = deterministic && settings.population === undefined && settings.generations === undefined;
  const size = fine || (onlyCma && !deterministic && plan.generations === Infinity) ? undefined : plan.population;
  const explorer = ga(setup);
  const subSearches: Record<Exclude<SearchName, 'ga'>, SubSearch<G>> = {
    cma: cmaRestarts(setup, size),
    differential: differential(setup),
    anneal: anneal(setup, size),
  };
  const coordinatesIn = (genome: G): number => readCoordinates(kind, genome).length;
  const suitsCma = (genome: G): boolean => coordinatesIn(genome) > 0 && coordinatesIn(genome) <= MOST_CMA_COORDINATES;

  function namesFor(genome: G): SearchName[] {
    const isNumeric = dimensionsOf(kind.space) > 0;
    if (onlyCma) return ['cma'];
    const numeric: SearchName[] = suitsCma(genome) ? ['cma'] : [];
    if (!isNumeric || setsTheGa(settings) || setup.spec.breed)
      return ['ga', ...(isNumeric && numeric[0] ? [] : ['anneal' as const]), ...numeric];
    return [...numeric, fine ? 'differential' : 'ga'];
  }

  const needsPolish = ({ polished, finder }: State<G>, now: number): boolean =>
    now >= LAST_POLISH && !polished && finder !== 'cma';

  /** Ends the present turn, if it is over. */
  function pass(state: State<G>, { progress: now, left }: StepContext<G>): void {
    const [entry] = state.entries;
    const [best] = state.leaders;
    const isOver = entry.name !== 'ga' && entry.state === undefined;
    if (!isOver && now - state.turn.since < TURN) return;
    // Annealing finds its best only once it has cooled, so it is never interrupted.
    const holds =
      entry.name === 'anneal' ||
      (entry.name === 'ga' && (setsTheGa(settings) || setup.spec.breed) && now < SET_GA_ALONE);
    const isWorking = best.score - state.turn.score > 1e-4 * Math.abs(best.score);
    state.turn = { since: now, score: best.score, seen: now };
    if (!isOver && (holds || (isWorking && !needsPolish(state, now)))) return;
    const hasRivals = entry.name === 'cma' && state.entries.some(({ name }) => name === 'differential');
    if (!state.interplay && hasRivals && INTERPLAY_GENOMES * cases.length <= TEST_SHARE * left) state.interplay = 'due';
    else chooseNext(state, now);
  }

  function chooseNext(state: State<G>, now: number): void {
    const [best] = state.leaders;
    const handicap = ({ name, spent, starts, state: own }: Entry): number => {
      const share = spent * (name === state.finder ? 0.5 : 1);
      if (name !== 'cma') return share;
      if (!suitsCma(best.genome)) return Infinity;
      if (needsPolish(state, now)) return -1;
      // Its small starts show soon whether they suit; the others need time.
      if (state.interplay !== 'together') return 4 * share;
      // Its second start is wide, and shows nothing until it ends.
      const ended = own === undefined ? starts : starts - 1;
      return ended < 2 ? -1 : share;
    };
    state.entries.sort((a, b) => (handicap(a) < handicap(b) ? -1 : handicap(a) > handicap(b) ? 1 : 0));
    if (state.entries[0].name === 'cma' && needsPolish(state, now)) state.entries[0].state = undefined;
    if (state.entries[0].name === 'ga' && !state.ga.members.some((member) => sameJson(member.genome, best.genome))) {
      state.ga.members = [best, ...state.ga.members.slice(0, -1)];
    }
  }

  function askSubSearch(state: State<G>, entry: Entry, subSearch: SubSearch<G>, turn: StepContext<G>): G[] {
    if (entry.state === undefined) {
      const isBehind = state.finder !== entry.name && !state.polished;
      const left = Math.min(turn.left / cases.length, (plan.generations - turn.generation) * plan.population);
      const { leaders } = state;
      const traitsInteract = state.interplay === 'together';
      entry.state = subSearch.start({ rng: turn.rng, leaders, starts: entry.starts++, isBehind, traitsInteract, left });
      if (entry.name === 'cma') state.polished = true;
      if (!state.used.includes(subSearch.name)) state.used.push(subSearch.name);
    }
    return subSearch.ask(entry.state, turn.rng);
  }

  function tellInterplay(state: State<G>, tried: Member<G>[], now: number): Member<G>[] {
    state.interplay = showsInterplay(tried) ? 'together' : 'apart';
    const [found] = bestFirst(tried);
    if (found.score > state.leaders[0].score) state.leaders = [found, ...state.leaders.slice(0, -1)];
    state.turn = { since: now, score: state.leaders[0].score, seen: now };
    chooseNext(state, now);
    return state.leaders;
  }

  return {
    fine,
    start: () => ({
      ga: explorer.start(),
      entries: [],
      turn: { since: 0, score: 0, seen: 0 },
      leaders: [],
      finder: 'ga',
      polished: false,
      used: [],
    }),
    names: (state) => state.used,

    ask(state, turn) {
      const [entry] = state.entries;
      if (!entry) {
        const ask = explorer.ask(state.ga, turn);
        state.entries = namesFor(ask.genomes[0]).map((name) => ({ name, starts: 0, spent: 0 }));
        if (state.entries[0].name === 'ga') state.used.push('ga');
        return ask;
      }
      if (state.interplay === 'due')
        return { genomes: askInterplay(setup, state.leaders[0].genome, turn.rng), trials: 1 };
      if (entry.name === 'ga' && !state.used.includes('ga')) state.used.push('ga');
      if (entry.name === 'ga') return explorer.ask(state.ga, turn);
      const genomes = askSubSearch(state, entry, subSearches[entry.name], turn);
      return { genomes, trials: evenTrials(setup, turn, genomes.length, clamp(100 - turn.generation, 1, 100)) };
    },

    tell(state, tried, turn) {
      if (state.interplay === 'due') return tellInterplay(state, tried, turn.progress);
      const [entry] = state.entries;
      const name = state.leaders.length === 0 ? 'ga' : entry.name;
      const members =
        name === 'ga'
          ? explorer.tell(state.ga, tried, turn)
          : bestFirst(subSearches[name].tell(entry.state, tried, turn.rng));
      if (name !== 'ga' && subSearches[name].isSpent(entry.state)) entry.state = undefined;
      const [best] = state.leaders;
      if (!best || members[0].score > best.score || !deterministic) {
        Object.assign(state, { leaders: members.slice(0, 20), finder: name, polished: name === 'cma' });
      }
      // A GA that finds nothing new to try spends no trials, but its turn must end all the same.
      if (tried.length === 0) state.turn.since -= TURN / 10;
      entry.spent += turn.progress - state.turn.seen + (tried.length === 0 ? TURN / 10 : 0);
      state.turn.seen = turn.progress;
      if (best) pass(state, turn);
      else state.turn = { since: turn.progress, score: members[0].score, seen: turn.progress };
      return members[0].score >= state.leaders[0].score ? members : [state.leaders[0], ...members.slice(0, -1)];
    },
  };
}

export const cmaEsAlgorithm: Algorithm = {
  isOpenEnded: true,
  finalists: 'best',
  refuse(setup) {
    requireOwnStep(setup, 'cma-es');
    const dimensions = dimensionsOf(setup.kind.space);
    if (dimensions > 0 && dimensions <= MOST_CMA_COORDINATES) return;
    throw new Error(
      `'cma-es' needs a genome of 1 to ${MOST_CMA_COORDINATES} numbers, with no choices, lists or own mutate. Use 'auto'.`,
    );
  },
  make: (setup) => portfolio(setup, true),
};
