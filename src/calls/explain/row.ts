// `explain` in the table of calls: the schema of its record, and where its result holds genomes.
import * as z from 'zod/mini';
import { lacking } from '../recheck/lacking.ts';
import {
  aboutFields,
  anyNumber,
  anyNumbers,
  candidateSchema,
  statistic,
  subjectFields,
  type CallRow,
} from '../schema.ts';
import type { AnyExplanation, ExplainReport } from './report.ts';

const index = z.int().check(z.minimum(0));
const span = z.tuple([anyNumber, anyNumber]);
const limit = z.union([index, z.enum(['range', 'rules', 'trials'])]);

const sliderSchema = z.object({
  trait: z.string(),
  keys: z.array(z.union([z.string(), index])),
  value: z.number(),
  min: z.number(),
  max: z.number(),
  step: z.number(),
  stops: z.array(z.number()).check(z.minLength(1)),
  parts: z.optional(z.array(z.unknown())),
  box: z.optional(span),
  courses: z.array(z.nullable(z.object({ shifts: anyNumbers, errors: anyNumbers, jumps: z.array(index) }))),
  breakpoints: z.array(z.object({ level: index, from: z.number(), to: z.number() })),
});

const levelSchema = z.object({
  reading: index,
  link: z.enum(['odds', 'ratio', 'plain']),
  level: anyNumber,
  error: anyNumber,
  pairs: z.array(z.tuple([index, index, anyNumber, anyNumber])),
  doubt: anyNumber,
  misfit: z.optional(anyNumber),
});

/** The parts point at each other by index. */
const fitsTogether = ({ readings, moves, levels, sliders, result }: ExplainReport): boolean =>
  moves.every(({ changes }) => changes.length === readings.length) &&
  levels.every(
    ({ reading, pairs }) => reading < readings.length && pairs.every(([a, b]) => a < b && b < sliders.length),
  ) &&
  result!.ranges.every(({ limits }) => limits.every((one) => typeof one === 'string' || one < readings.length)) &&
  sliders.every(
    ({ stops, parts = stops, courses, breakpoints }) =>
      courses.length === levels.length &&
      parts.length === stops.length &&
      breakpoints.every(({ level }) => level < levels.length) &&
      courses.every((one) => !one || (one.shifts.length === stops.length && one.errors.length === stops.length)),
  );

export const plainRanges = ({ result }: ExplainReport): AnyExplanation['ranges'] =>
  result!.ranges.map(({ trait, low, high }) => ({ trait, low, high }));

export const explainRow: CallRow<AnyExplanation, ExplainReport> = {
  schema: z
    .object({
      ...aboutFields,
      kind: z.literal('explain'),
      settings: z.object({
        seed: anyNumber,
        budget: z.int(),
        timeout: z.optional(z.number()),
        onError: z.optional(z.enum(['stop', 'skip'])),
        traits: z.optional(z.array(z.string())),
      }),
      after: z.optional(z.array(z.string())),
      design: z.enum(['together', 'near', 'whole']),
      unmoved: z.array(z.string()),
      readings: z.array(
        z.object({
          metric: z.string(),
          of: statistic,
          ...subjectFields,
          band: z.optional(span),
          hasGoal: z.boolean(),
        }),
      ),
      moves: z.array(
        z.object({
          trait: z.string(),
          unit: z.optional(z.string()),
          from: z.unknown(),
          to: z.unknown(),
          changes: z.array(z.nullable(z.tuple([anyNumber, anyNumber, anyNumber, z.boolean()]))),
        }),
      ),
      levels: z.array(levelSchema),
      sliders: z.array(sliderSchema),
      together: index,
      hasRules: z.boolean(),
      result: z.object({
        at: candidateSchema,
        ranges: z.array(
          z.object({ trait: z.string(), low: z.number(), high: z.number(), limits: z.tuple([limit, limit]) }),
        ),
        trials: z.int(),
        digest: z.string(),
      }),
    })
    .check(z.refine(fitsTogether)),
  resultOf(report, name) {
    const { at, trials, digest } = report.result!;
    return { name, at, effects: lacking('effects'), ranges: plainRanges(report), trials, digest };
  },
  genomesIn: ({ at }) => [at.genome],
};
