// Steering. Probes around a centre show how each coordinate moves each metric; a local model is fitted to them, and the
// centre takes a bounded step toward the bands. A step that makes things worse is taken back.
//
// It is the second stage of the noisy search, for genomes that have numbers.
//
// Source: mirrored probes as in Spall's SPSA (1992), and steps within a trust region (Conn, Gould and Toint 2000).
import { readCoordinates } from '../../../genome/coordinates.ts';
import { fitModel, reachOf, type Model, type ProbeSet } from '../../../model/local-model.ts';
import { recommend } from '../../../model/recommended-move.ts';
import { excess, lossOf, type Response } from '../../../model/response.ts';
import { clamp, square, sum } from '../../../numeric/math.ts';
import type { Rng } from '../../../numeric/rng.ts';
import { pooled, type Member } from '../../score.ts';
import type { Setup } from '../../setup.ts';
import { movedToward, positionOf } from '../constrained-move.ts';
import { readingsOf, responsesOf } from './responses.ts';

export interface Steering<G> {
  /** The centre. */
  genome: G;
  /** The latest centre that has been tried. */
  tried: Member<G>;
  /** The centre with the least loss so far. */
  best?: { member: Member<G>; loss: number; round: number };
  /** The last is the one being probed. */
  probeSets: ProbeSet[];
  radii: number[];
  /** The largest that a radius may become. */
  widest: number;
  anchor?: number[];
  trust: number;
  rounds: number;
  /** The model at the last centre, and how far its worst band is from its aim, in units. */
  model?: Model;
  worst: number;
}

const FIRST_RADIUS = 0.09;
const LARGEST_RADIUS = 0.22;
const MOST_TRUST = 2.2;
const MOST_PROBE_SETS = 10;
const MOST_PROBES = 1500;

/** Each of the earlier `attempts` may have failed because its probes reached past a small valley, so they halve. */
export function startSteering<G>(
  setup: Setup<G>,
  from: Member<G>,
  baseline: G | undefined,
  attempts: number,
): Steering<G> {
  const widest = attempts === 0 ? LARGEST_RADIUS : FIRST_RADIUS / (1 << attempts);
  const centre = positionOf(setup, from.genome);
  const anchor = baseline === undefined ? undefined : positionOf(setup, baseline);
  return {
    genome: from.genome,
    tried: from,
    probeSets: [{ centre, probes: [] }],
    radii: centre.map(() => Math.min(FIRST_RADIUS, widest)),
    widest,
    anchor: anchor?.length === centre.length ? anchor : undefined,
    trust: MOST_TRUST,
    rounds: 0,
    worst: Number.MAX_VALUE,
  };
}

/** The centre, then probes in mirrored pairs, whose curvature cancels. */
export function probesOf<G>(setup: Setup<G>, { genome, radii }: Steering<G>, wanted: number, rng: Rng): G[] {
  const coordinates = readCoordinates(setup.kind, genome);
  const probes = [genome];
  while (probes.length < wanted) {
    const moves = coordinates.map(({ spacing }, i) => {
      const move = (rng.chance(0.5) ? 1 : -1) * radii[i] * (0.75 + 0.8 * rng.float());
      // A coordinate whose steps are longer than its radius moves one step, and seldom.
      const often = spacing > radii[i] ? Math.max(0.15, square(radii[i] / spacing)) : 1;
      return rng.chance(0.75 * often) ? Math.sign(move) * Math.max(Math.abs(move), spacing) : 0;
    });
    for (const side of [1, -1]) {
      probes.push(
        movedToward(
          setup,
          genome,
          coordinates.map(({ at }, i) => clamp(at + side * moves[i], 0, 1)),
          rng,
        ),
      );
    }
  }
  return probes.slice(0, wanted);
}

export function noteProbes<G>(setup: Setup<G>, steering: Steering<G>, tried: readonly Member<G>[]): void {
  const { probes } = steering.probeSets.at(-1)!;
  steering.tried = probes.length > 0 || steering.rounds === 0 ? pooled(setup, steering.tried, tried[0]) : tried[0];
  for (const { genome, tally } of tried)
    probes.push({ at: positionOf(setup, genome), readings: readingsOf(setup.aims, tally) });
}

/** Radii at which each coordinate has a like effect, and all together move a band by about half a trial's noise. */
function radiiFor(model: Model, widest: number): number[] {
  const { responses, radii, slopes, errors, latents } = model;
  const bands = [...responses.keys()].filter((a) => responses[a].weight > 0);
  const wanted = (response: Response, a: number): number =>
    Math.max(
      0.5 * response.noise,
      2 * response.unit,
      response.isShare ? 0 : (Math.abs(excess(response, latents[a])) * response.unit) / 2,
    );
  const spans = responses.map(wanted);
  const effects = radii.map((_, i) =>
    Math.max(0, ...bands.map((a) => Math.sqrt(square(slopes[a][i]) + square(errors[a][i])) / spans[a])),
  );
  const even = { ...model, radii: effects.map((effect) => Math.min(widest, 0.5 / effect)) };
  const excessive = Math.max(1, ...bands.map((a) => reachOf(even, slopes[a]) / spans[a]));
  return radii.map((radius, i) => clamp(even.radii[i] / excessive, Math.max(radius / 1.6, 1e-4), radius * 1.6));
}

/** Ends a round: fits the model, and moves the centre. `maturity` goes from 0 to 1 over the time for steering. */
export function steer<G>(setup: Setup<G>, steering: Steering<G>, maturity: number, rng: Rng): void {
  const { probeSets, radii, anchor, tried } = steering;
  const responses = responsesOf(setup, tried.tally);
  const bands = sum(responses.map((response) => response.weight));
  let model = fitModel(probeSets, probeSets.at(-1)!.centre, { responses, radii, anchor });
  const loss = lossOf(responses, model.latents) / (bands || 1);
  steering.rounds++;
  steering.model = model;
  steering.worst = Math.max(
    ...responses.map((response, a) => (response.weight ? Math.abs(excess(response, model.latents[a])) : 0)),
  );

  // The acceptance test: a step that made things clearly worse is taken back, and the next is shorter.
  const { best } = steering;
  if (best && loss > 2 * best.loss + 4) {
    steering.genome = best.member.genome;
    steering.trust /= 2;
    best.loss *= 1.5;
    model = fitModel(probeSets, positionOf(setup, steering.genome), { responses, radii, anchor });
  } else {
    steering.trust = Math.min(MOST_TRUST, steering.trust * 1.4);
    const isProgress = !best || loss < 0.9 * best.loss;
    if (isProgress || loss <= Math.max(best.loss, 0.3))
      steering.best = { member: tried, loss, round: isProgress ? steering.rounds : best.round };
  }

  const greed = bands > 0 ? 0.06 + 0.3 * (1 - maturity) : 0.3 + 1.7 * (1 - maturity);
  const to = recommend(model, readCoordinates(setup.kind, steering.genome), model.latents, {
    trust: steering.trust,
    greed,
  });
  steering.genome = movedToward(setup, steering.genome, to, rng);
  steering.radii = bands > 0 ? radiiFor(model, steering.widest) : radii.map(() => FIRST_RADIUS * (1.6 - maturity));
  const held = (): number => sum(probeSets.map((probeSet) => probeSet.probes.length));
  while (probeSets.length > 1 && (probeSets.length >= MOST_PROBE_SETS || held() > MOST_PROBES)) probeSets.shift();
  probeSets.push({ centre: positionOf(setup, steering.genome), probes: [] });
}
