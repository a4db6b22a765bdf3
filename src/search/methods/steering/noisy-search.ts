// The search under noise, in three stages. A GA explores. Its best genome is steered onto the bands (steer.ts). The
// last trials settle on one genome there (settle.ts). Where steering gets nowhere, the GA takes over again and its
// survivors race. With `keep`, the budget is split evenly, and each part finds one finalist.
//
// It is chosen by 'auto' for a noisy problem that is too large for the model, or whose GA the user has set.
//
// Source: response-surface methods (Box and Wilson 1951); the stages are our own.
import { dimensionsOf, readCoordinates } from '../../../genome/coordinates.ts';
import { sameJson } from '../../../input/json.ts';
import { clamp } from '../../../numeric/math.ts';
import { isBand } from '../../../problem/aims.ts';
import { setsTheGa } from '../../../problem/settings.ts';
import { baselineOf } from '../../first-generation.ts';
import { evenTrials, type Ask, type Method, type StepContext } from '../../method.ts';
import { bestFirst, FAILED, hasObjectives, missOf, pooled, type Member } from '../../score.ts';
import type { Setup } from '../../setup.ts';
import { breedingOf } from '../breeding.ts';
import { ga, type GaState } from '../ga.ts';
import { readingsOf } from './responses.ts';
import { noteVisit, settle, type Settling } from './settle.ts';
import { noteProbes, probesOf, startSteering, steer, type Steering } from './steer.ts';

interface State<G> {
  part: number;
  ga: GaState<G>;
  steering?: Steering<G>;
  settling?: Settling<G>;
  /** When, in this part, the present stage and the present round began. */
  since: number;
  round: number;
  /** How often steering has been tried in this part. */
  attempts: number;
  /** The winners of earlier parts. */
  chosen: Member<G>[];
  reserve: number;
  used: string[];
}

/** The rounds of steering or settling in one part of the budget, which finds one finalist. */
const ROUNDS = 60;
const MOST_COORDINATES = 150;
const PATIENCE = 6;

/** Shares of one part of the budget. */
const EXPLORE = { least: 0.07, most: 0.2, objectivesOnly: 0.3 };
const LAST_ATTEMPT = 0.55;
const STEER_UNTIL = 0.7;

export function noisySearch<G>(setup: Setup<G>): Method<G, State<G>> {
  const { plan, settings, aims, cases, kind } = setup;
  const { population } = plan;
  const breeding = breedingOf(setup);
  const explorer = ga(
    setup,
    setsTheGa(settings) ? breeding : { ...breeding, mutation: 1, immigrants: population >> 3 },
  );
  const scout = setsTheGa(settings) ? explorer : ga(setup, { ...breeding, elitism: 1, immigrants: population - 1 });
  const baseline = baselineOf(setup);
  const hasBands = aims.some(isBand);
  const steps = Math.min(plan.generations, plan.search / (population * cases.length));
  const parts = steps >= 20 * (settings.keep ?? 1) && hasBands ? (settings.keep ?? 1) : 1;
  // A band can be reached along any one slope. To maximize takes the slope of every coordinate, and so a probe for each
  // in every round.
  const probesEachRound = plan.search / parts / ROUNDS / cases.length;
  const mostCoordinates = hasObjectives(aims) ? Math.min(MOST_COORDINATES, probesEachRound) : MOST_COORDINATES;
  // A percentile or a spread needs several trials of each probe.
  const fewestTrials = aims.every((aim) => aim.of === 'mean') ? 1 : Math.ceil(6 / cases.length);

  function trialsFor(step: StepContext<G>, members: number, share = 1): number {
    const rounds = Math.max(1, Math.round(step.left / ((share * plan.search) / parts / ROUNDS)));
    return evenTrials(setup, step, members, rounds);
  }

  function enter(state: State<G>, now: number, name: string): void {
    state.since = state.round = now;
    if (!state.used.includes(name)) state.used.push(name);
  }

  /**
   * Where every genome does just the same, there is nothing to breed from or steer by, and newcomers are the best bet.
   */
  function isFlat(members: readonly Member<G>[]): boolean {
    const seen = members.map(({ tally }) => readingsOf(aims, tally).map((reading) => reading?.value));
    return seen.length > 1 && seen.every((values) => sameJson(values, seen[0]));
  }

  function explore(state: State<G>, now: number): void {
    const { members } = state.ga;
    if (isFlat(members)) return;
    const known = members.filter(
      (member) => member.score > FAILED && member.tally.trials > members.at(-1)!.tally.trials,
    );
    let from = known[0] ?? members[0];
    const isPlain = dimensionsOf(kind.space) >= 0;
    const spent = now - state.since;
    // A goal such as "the least change" is met near the baseline, so steering starts there.
    const shipped = members.find((member) => sameJson(member.genome, baseline));
    const isHome = shipped && isPlain && hasBands && hasObjectives(aims) && state.attempts + state.part === 0;
    const isNear = isPlain && !hasObjectives(aims) && spent >= EXPLORE.least && missOf(setup, from.tally) < aims.length;
    if (!isHome && !isNear && spent < (hasBands ? EXPLORE.most : EXPLORE.objectivesOnly)) return;
    if (isHome) from = shipped;
    const coordinates = readCoordinates(kind, from.genome).length;
    if (
      now > LAST_ATTEMPT ||
      coordinates === 0 ||
      coordinates > mostCoordinates ||
      from.score === FAILED ||
      steps < 10 ||
      population < 2
    )
      return;
    state.steering = startSteering(setup, from, baseline, state.attempts++);
    enter(state, now, 'steer');
  }

  function fallBack(state: State<G>, now: number, found: (Member<G> | undefined)[]): void {
    const steered = found.filter((member) => member !== undefined);
    state.ga.members = bestFirst([...steered, ...state.ga.members].slice(0, state.ga.members.length));
    state.steering = state.settling = undefined;
    enter(state, now, 'ga');
  }

  function endSteeringRound(state: State<G>, steering: Steering<G>, now: number, step: StepContext<G>): void {
    steer(setup, steering, clamp((now - state.since) / (STEER_UNTIL - state.since), 0, 1), step.rng);
    const { rounds, worst, best, model, tried } = steering;
    const isLate = now >= STEER_UNTIL;
    const isStuck = rounds - best!.round >= PATIENCE && best!.loss > 1;
    const isThere = worst < 1.5 && rounds >= Math.min(5 + model!.radii.length / 4, 15) && !hasObjectives(aims);
    if (!hasBands ? isLate : isStuck || (isLate && best!.loss > 2)) return fallBack(state, now, [best!.member, tried]);
    if (!isThere && !isLate) return;
    state.settling = { genome: steering.genome, visited: [], model: model! };
    state.steering = undefined;
    enter(state, now, 'settle');
  }

  function endSettlingRound(state: State<G>, settling: Settling<G>, now: number, step: StepContext<G>): void {
    const maturity = clamp((now - state.since) / (1 - state.since), 0, 1);
    settle(setup, settling, maturity, step.rng);
    const { best } = settling;
    const isCoarse = best && readCoordinates(kind, best.member.genome).every((coordinate) => coordinate.spacing > 0.06);
    const isStuck = !best || (maturity > 0.2 && now < STEER_UNTIL && best.worst > (isCoarse ? 0.5 : 1.2));
    if (isStuck) fallBack(state, now, [best?.member]);
  }

  function ask(state: State<G>, step: StepContext<G>): Ask<G> {
    const { steering, settling } = state;
    if (settling) {
      const copies = settings.population ?? 1;
      return { genomes: new Array<G>(copies).fill(settling.genome), trials: trialsFor(step, copies) };
    }
    if (steering) {
      const affordable = Math.floor(trialsFor(step, 1) / fewestTrials);
      const probes = settings.population ?? clamp(affordable, 3, Math.max(41, 3 * steering.radii.length + 1));
      return { genomes: probesOf(setup, steering, probes, step.rng), trials: trialsFor(step, probes) };
    }
    const { genomes } = (isFlat(state.ga.members) ? scout : explorer).ask(state.ga, step);
    const now = step.progress * parts - state.part;
    return { genomes, trials: trialsFor(step, genomes.length, 0.5 + 4 * now * now) };
  }

  return {
    start: () => ({
      part: 0,
      ga: explorer.start(),
      since: 0,
      round: 0,
      attempts: 0,
      chosen: [],
      reserve: 0,
      used: ['ga'],
    }),
    names: (state) => state.used,
    reserve: (state) => state.reserve,
    isMet: (state) => state.part === parts - 1 && state.settling?.best?.isMet === true,
    chosen: ({ chosen, settling }) => (settling?.best ? [...chosen, settling.best.member] : chosen),

    ask(state, step) {
      const left = step.left + state.reserve;
      const unsettled =
        (settings.keep ?? 1) - state.chosen.length - (parts - state.part) + (state.steering || state.settling ? 0 : 1);
      const owed = plan.generations < Infinity ? (plan.generations - step.generation) * population * cases.length : 0;
      const wanted = (plan.race * unsettled) / (settings.keep ?? 1);
      // The trials that are kept for the race may grow to at most half of those that are left.
      state.reserve = Math.floor(Math.max(0, Math.min(wanted, Math.max(state.reserve, left / 2), left - owed)));
      return ask(state, { ...step, left: left - state.reserve });
    },

    tell(state, tried, step) {
      const { steering, settling } = state;
      const finished = Math.max(step.progress, (step.generation + 1) / plan.generations);
      const now = finished * parts - state.part;
      const isRoundOver = now - state.round >= 0.8 / ROUNDS || now >= 1 - 1e-3;
      if (isRoundOver) state.round = now;
      let members: Member<G>[];
      if (settling) {
        members = new Array<Member<G>>(tried.length).fill(noteVisit(setup, settling, tried));
        if (isRoundOver) endSettlingRound(state, settling, now, step);
      } else if (steering) {
        noteProbes(setup, steering, tried);
        // A probe has too few trials to say much, so the centre is shown with those of all its probes.
        members = bestFirst([tried.reduce((centre, probe) => pooled(setup, centre, probe)), ...tried.slice(1)]);
        if (isRoundOver) endSteeringRound(state, steering, now, step);
      } else {
        members = explorer.tell(state.ga, tried, step);
        explore(state, now);
      }
      if (now >= 1 && state.part < parts - 1) {
        if (state.settling?.best) state.chosen.push(state.settling.best.member);
        Object.assign(state, {
          part: state.part + 1,
          ga: explorer.start(),
          steering: undefined,
          settling: undefined,
          since: 0,
          round: 0,
          attempts: 0,
        });
      }
      return members;
    },
  };
}
