// What a record must look like: where it came from, and then what the table of calls says of its kind.
import * as z from 'zod/mini';
import { byName } from '../calls/schema.ts';
import { callRowOf } from '../calls/table.ts';
import type { RunRecord } from './record.ts';

const place = z.object({
  name: z.string(),
  file: z.string(),
  line: z.int(),
  column: z.int(),
  text: z.string(),
  value: z.number(),
  mark: z.optional(z.enum(['.', ',', '","'])),
});

const origin = z.object({
  format: z.int(),
  engine: z.int(),
  name: z.string(),
  cell: z.object({ index: z.int(), title: z.string(), call: z.int(), own: z.optional(z.string()) }),
  code: z.string(),
  key: z.optional(z.string()),
  digests: z.optional(z.array(z.string())),
  variables: z.optional(z.array(z.string())),
  outcomes: z.optional(z.string()),
  data: z.optional(z.array(z.object({ folder: z.string(), places: z.array(place) }))),
  inputs: byName(z.string()),
  packages: byName(z.string()),
});

/** The record, or the path of the first field that is wrong. */
export function checkRecord(json: { kind?: unknown }): RunRecord | string {
  const schema = callRowOf(json.kind)?.schema;
  if (!schema) return 'kind';
  const [head, report] = [origin.safeParse(json), schema.safeParse(json)];
  if (head.success && report.success) return { ...head.data, ...report.data };
  return (head.error ?? report.error)!.issues[0].path.join('.') || 'the top level';
}
