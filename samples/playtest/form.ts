// The questionnaire. Its four dimensions and its scoring are the Intrinsic Motivation Inventory's; the wording is ours.

export interface Item {
  statement: string;
  /** Agreeing means less of the dimension. */
  reversed?: boolean;
}

/** Each statement is rated from 1 (not at all true) to 7 (very true). */
export const INVENTORY = {
  enjoyment: [
    { statement: 'I wanted one more fight' },
    { statement: 'The time flew by' },
    { statement: 'I would play this in my free time' },
    { statement: 'I kept waiting for it to end', reversed: true },
  ],
  competence: [
    { statement: 'My plans worked out' },
    { statement: 'I could read what the enemy would do' },
    { statement: 'I got the hang of it quickly' },
    { statement: 'I was out of my depth', reversed: true },
  ],
  effort: [
    { statement: 'I thought before each move' },
    { statement: 'I cared who won' },
    { statement: 'I gave it my full attention' },
    { statement: 'I pressed buttons and hoped', reversed: true },
  ],
  pressure: [
    { statement: 'I dreaded making a mistake' },
    { statement: 'I caught myself holding my breath' },
    { statement: 'I felt rushed' },
    { statement: 'I could sit back and take it easy', reversed: true },
  ],
} satisfies Record<string, Item[]>;

export type Dimension = keyof typeof INVENTORY;
export const DIMENSIONS = Object.keys(INVENTORY) as Dimension[];

/** Asked after each version, below the inventory. */
export const QUESTIONS = {
  winning: { question: 'How many of the five fights did you win?', min: 0, max: 5 },
  difficulty: { question: 'How hard was it?', min: 1, max: 5 },
  satisfaction: { question: 'How satisfied are you?', min: 1, max: 5 },
};
export type Question = keyof typeof QUESTIONS;

export const VERSIONS = ['A', 'B'] as const;
export type Version = (typeof VERSIONS)[number];

/** A form exports a grid of questions as one column for each of its rows. */
export const heading = (version: Version, text: string): string => `Version ${version} [${text}]`;

const asked = [
  ...DIMENSIONS.flatMap((dimension) => INVENTORY[dimension].map(({ statement }) => statement)),
  ...Object.values(QUESTIONS).map(({ question }) => question),
];

/** For `readTable`. Any question may have been skipped. */
export const columns: Record<string, 'string' | 'number?'> = {
  Participant: 'string',
  ...Object.fromEntries(VERSIONS.flatMap((version) => asked.map((text) => [heading(version, text), 'number?']))),
};
