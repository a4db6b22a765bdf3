// The search that fits a model to every trial played, and spends the next ones where they teach most. It scouts until
// it is near the bands, probes to learn the slopes there, and then tries the likeliest genomes. With objectives, or
// bands that are out of reach, it climbs: it goes on probing widely. With `keep`, the budget is split evenly, and each
// part finds one finalist with all that the parts before it have learnt.
//
// 'auto' chooses it for noisy problems that are small, or have few trials.
//
// Source: Bayesian level-set estimation (Letham and others 2022), and CLOP (Coulom 2011); the stages are our own.
import { sameJson } from '../../../input/json.ts';
import type { Shape } from '../../../model/covariance.ts';
import type { Features } from '../../../model/features.ts';
import { excess } from '../../../model/response.ts';
import { clamp, square, sum } from '../../../numeric/math.ts';
import { isBand } from '../../../problem/aims.ts';
import { joinTallies } from '../../../trials/tally.ts';
import { baselineOf, firstGeneration, givenGenomes } from '../../first-generation.ts';
import type { Ask, Method, StepContext } from '../../method.ts';
import { NICHE } from '../../niches.ts';
import { bestFirst, hasObjectives, type Member } from '../../score.ts';
import type { Setup } from '../../setup.ts';
import { chooseAmongTried, chooseFreely, isOffBands, mostTried, type Choice } from './choice.ts';
import { expectedMember, isSurelyMet } from './expected.ts';
import type { Option, Proposing } from './options.ts';
import { offPlateau } from './plateau.ts';
import { addPoint, limitPoints, type Point } from './points.ts';
import { predictionOf, type Prediction } from './prediction.ts';
import { flatRound, roundOf, sizeOfRound, type Mix } from './round.ts';

/** The search for one finalist. */
interface Part<G> {
  /** The trials spent before it began, and in it when the bands were first near. */
  from: number;
  foundAt?: number;
  champion?: Member<G>;
  /** The genome that was most worth trying. */
  centre?: { genome: G };
  isClimbing?: boolean;
  isMet?: boolean;
}

interface State<G> {
  points: Point<G>[];
  shapes: Shape[];
  spent: number;
  /** The winners of earlier parts. */
  chosen: Member<G>[];
  part: Part<G>;
  next?: Ask<G>;
}

/** Shares of a part. */
const SCOUT_UNTIL = 0.3;
const CLIMB_UNTIL = 0.65;
const PROBE_SHARE = 0.12;

/** How often the search must be able to afford telling a band's middle from its edge, to compare genomes one by one. */
const FEWEST_COMPARISONS = 30;

export function modelSearch<G>(setup: Setup<G>, features: Features<G>): Method<G, State<G>> {
  const { aims, cases, plan, kind, settings, spec, earlier } = setup;
  const { keep = 1 } = settings;
  const mostPoints = clamp(45 + 7 * features.size, 64, 220);
  const hasBands = aims.some(isBand);
  const baseline = baselineOf(setup);
  const earlierTrials = sum(earlier?.tried.map(({ tally }) => tally.trials) ?? []);

  const lengthOf = ({ part, chosen }: State<G>): number => (plan.search - part.from) / (keep - chosen.length);

  function proposingOf(state: State<G>, rng: Proposing<G>['rng']): Proposing<G> {
    const prediction = predictionOf(setup, features, state.points, state.shapes, state.part.isClimbing === true);
    const rate = (genome: G): Option<G> => ({
      genome,
      posteriors: prediction.posteriorsOf(genome),
      isTaken: state.chosen.some((member) => kind.distance(member.genome, genome) < 1.1 * NICHE),
    });
    return { setup, prediction, rng, rate };
  }

  /** From 0 to 1: how much of the probing near the bands is done. */
  function probedOf(state: State<G>): number {
    const { from, foundAt } = state.part;
    if (foundAt === undefined) return 0;
    const length = lengthOf(state);
    const wanted = Math.min(PROBE_SHARE * (length - foundAt), 100 * features.size * cases.length + length / 20);
    return Math.min(1, (state.spent - from - foundAt + PROBE_SHARE * earlierTrials) / Math.max(1, wanted));
  }

  function canCompare(state: State<G>, { responses, given }: Prediction<G>): boolean {
    return responses.every(
      ({ weight, noise, unit }, a) =>
        weight === 0 || lengthOf(state) * given[a] > FEWEST_COMPARISONS * square(noise / unit),
    );
  }

  function knownOf({ points, part }: State<G>, { rng, rate }: Proposing<G>): Option<G>[] {
    const others = [...mostTried(points, 4), ...Array.from({ length: 6 }, () => rng.pick(points))];
    const all = [part.champion?.genome, part.centre?.genome, baseline, ...others.map(({ genome }) => genome)];
    return all.flatMap((genome) => (genome === undefined ? [] : rate(genome)));
  }

  function mixOf(state: State<G>, { prediction }: Proposing<G>, { champion }: Choice<G>, progress: number): Mix {
    const { responses } = prediction;
    const { part } = state;
    const isNear = hasBands
      ? champion.posteriors.every(({ latent, variance }, a) => {
          const { weight, unit, noise } = responses[a];
          const off = square(excess(responses[a], latent) * unit) + variance;
          return weight === 0 || off < square(0.6 * noise) + square(2 * unit);
        })
      : progress > SCOUT_UNTIL;
    if (isNear) part.foundAt ??= state.spent - part.from;
    const isLost = champion.posteriors.some(({ variance }, a) => responses[a].isShare && variance > 1);
    const scouts = isNear ? 0 : 0.75 * (isLost ? (progress < 0.7 ? 1 : 0.3) : Math.max(0, 1 - progress / SCOUT_UNTIL));
    if (part.isClimbing) return { scouts, probes: 0.8, radius: 0.17, spread: 1.2 };
    const probed = hasObjectives(aims) ? 1 : probedOf(state);
    return { scouts, probes: 1 - probed, radius: 0.25, spread: 1.6 };
  }

  /** Fits the model, and chooses by it. Gives the latest genomes as the model rates them, too. */
  function choose(state: State<G>, latest: readonly G[], proposing: Proposing<G>): [Choice<G>, Option<G>[]] {
    const { part, points } = state;
    const left = part.from + lengthOf(state) - state.spent;
    const progress = 1 - left / lengthOf(state);
    const rated = latest.map(proposing.rate);
    const reach = 0.1 * (1 - 0.8 * progress);
    const known = [...knownOf(state, proposing), ...rated];
    const isProbed = hasObjectives(aims) || probedOf(state) === 1;
    const isComparing = isProbed && !part.isClimbing && canCompare(state, proposing.prediction);
    const choice = isComparing
      ? chooseAmongTried(proposing, rated, points, { left, progress, features })
      : chooseFreely(proposing, known, { left, progress, reach, size: features.size });
    const isOff = isOffBands(proposing, choice.champion) && isOffBands(proposing, choice.queue[0]);
    part.isClimbing = isOff || !hasBands || (hasObjectives(aims) && progress < CLIMB_UNTIL);
    part.centre = { genome: choice.queue[0].genome };
    return [choice, rated];
  }

  function planRound(state: State<G>, proposing: Proposing<G>, choice: Choice<G>, left: number): void {
    const spent = state.spent - state.part.from;
    const mix = mixOf(state, proposing, choice, spent / lengthOf(state));
    const own = state.chosen.length < keep - 1 ? Math.min(left, lengthOf(state) - spent) : left;
    const size = sizeOfRound(setup, features.size, Math.max(1, spent), own);
    const isFlat = offPlateau(aims, state.points)?.size === 0;
    state.next = isFlat ? flatRound(proposing, choice, size) : roundOf(proposing, choice, mix, size);
  }

  function firstRound(state: State<G>, { rng, left }: StepContext<G>): Ask<G> {
    const size = sizeOfRound(setup, features.size, 0, left);
    // A function may give as many genomes as the planned population.
    const started = typeof spec.start === 'function' ? plan.population : (spec.start?.length ?? 0);
    const given = started + Number(baseline !== undefined);
    const population = Math.min(Math.max(size.count, given), Math.floor(left / size.trials / cases.length));
    const first = { ...setup, plan: { ...plan, population } };
    for (const { genome, tally, mayBeTried } of earlier?.tried ?? []) {
      const at = features.of(genome);
      addPoint(state.points, { genome: mayBeTried ? genome : undefined, at, tally, isEarlier: true, readings: [] });
    }
    const [top] = mostTried(state.points, 1);
    if (!top) return { genomes: firstGeneration(first, rng), trials: size.trials };

    limitPoints(state.points, Math.round(0.7 * mostPoints), top.at);
    // Each fit takes one step in learning the game's shape.
    for (let fit = 0; fit < 6; fit++) proposingOf(state, rng);
    const proposing = proposingOf(state, rng);
    planRound(state, proposing, choose(state, [top.genome!], proposing)[0], left);
    return { genomes: [...givenGenomes(first, rng), ...state.next!.genomes].slice(0, population), trials: size.trials };
  }

  return {
    start: () => ({ points: [], shapes: [], spent: 0, chosen: [], part: { from: 0 } }),
    names: () => ['model'],
    reserve: () => 0,
    isMet: ({ part, chosen }) => chosen.length === keep - 1 && part.isMet === true,
    chosen: ({ part: { champion }, chosen }) => bestFirst(champion ? [...chosen, champion] : chosen),
    ask: (state, step) => (state.spent === 0 ? firstRound(state, step) : state.next!),

    tell(state, tried, { rng, left }) {
      for (const { genome, tally } of tried) {
        addPoint(state.points, { genome, at: features.of(genome), tally, isEarlier: false, readings: [] });
        state.spent += tally.trials;
      }
      limitPoints(
        state.points,
        mostPoints,
        state.part.champion && features.of(state.part.champion.genome),
        offPlateau(aims, state.points),
      );
      const isFirst = tried.map(({ genome }, i) => i === 0 || !sameJson(genome, tried[i - 1].genome));
      const genomes = tried.filter((_, i) => isFirst[i]).map(({ genome }) => genome);
      let proposing = proposingOf(state, rng);
      const { prediction } = proposing;
      const [choice, latest] = choose(state, genomes, proposing);
      // It has too few trials of its own, so the history shows its metrics with those of the whole round.
      const champion = expectedMember(
        setup,
        prediction,
        choice.champion,
        tried.map(({ tally }) => tally).reduce(joinTallies),
      );
      Object.assign(state.part, { champion, isMet: isSurelyMet(setup, prediction, choice.champion) });

      const isPartOver =
        state.spent - state.part.from >= 0.95 * lengthOf(state) || (settings.stopWhenMet && state.part.isMet);
      if (isPartOver && state.chosen.length < keep - 1) {
        state.chosen.push(champion);
        state.part = { from: state.spent };
        proposing = proposingOf(state, rng);
        planRound(state, proposing, choose(state, genomes, proposing)[0], left);
      } else planRound(state, proposing, choice, left);
      let at = -1;
      const members = tried.map(({ tally }, i) =>
        expectedMember(setup, prediction, latest[(at += Number(isFirst[i]))], tally),
      );
      return [champion, ...bestFirst(members)];
    },
  };
}
