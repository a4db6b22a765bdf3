// What the editor and the language service's thread say to each other.
import type { ANSWERS } from './answers.ts';
import type { Snapshot } from './places.ts';

type Answers = typeof ANSWERS;
export type Question = keyof Answers;
export type Arguments<Q extends Question> = Parameters<Answers[Q]> extends [unknown, ...infer Rest] ? Rest : never;
export type Answer<Q extends Question> = ReturnType<Answers[Q]>;

export type Request =
  { id: number; question: Question; notebook: Snapshot; args: unknown[] } | { id?: undefined; close: string };

export type Reply = { id: number; answer?: unknown; error?: string };
