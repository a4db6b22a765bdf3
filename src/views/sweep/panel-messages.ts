// The sweep panel's fields, and what the panel and the extension say to each other.

/** Each setting's name, an example, and what it means. */
export const PANEL_SETTINGS = [
  ['population', '25, 50, 100', 'Members of each generation'],
  ['generations', '30, 50, 100', 'How long it breeds'],
  ['budget', '10000, 20min', 'The trials or the time of one run'],
  ['algorithm', 'auto, ga, random', 'Also cma-es and nsga2'],
  ['mutation', '5%, 15%', 'The chance that a child mutates'],
  ['mutationSize', '0, 25%', 'The chance for each of its traits'],
  ['crossover', '50%, 80%', 'The chance that parents are crossed'],
  ['selection', 'tournament, roulette', 'Also rank and elites'],
  ['tournamentSize', '2, 4', 'Contestants for each parent'],
  ['elitism', '1, 20%', 'A count or share that stays'],
  ['immigrants', '0, 2', 'Random newcomers'],
  ['trials', '10, 20', 'For each genome and generation'],
];

/** Each field's name and text. */
export interface SweepForm {
  /** Names the sweep that is to be changed, or the problem of a new one. */
  key: string;
  params: [string, string][];
  settings: [string, string][];
  seeds: string;
}

/** A sweep of the notebook with its fields filled in, or a new one. */
export interface Offer {
  label: string;
  form: SweepForm;
}

/** What the editor keeps of a panel over a reload. */
export interface PanelState {
  uri: string;
  form: SweepForm;
}

export type FromPanel = { type: 'ready' } | { type: 'change' | 'run'; form: SweepForm };

export type ToPanel =
  /** `key` is the one to show, unless the panel shows one of them already and it is not `isForced`. */
  | {
      type: 'offers';
      uri: string;
      notebook: string;
      offers: Offer[];
      unlisted: string[];
      key?: string;
      isForced: boolean;
    }
  /** `params` are the problem's, with their defaults as text. */
  | { type: 'params'; form: SweepForm; params: [string, string][] }
  | { type: 'plan'; form: SweepForm; summary: string; code: string }
  /** Of the run that Run has started. Empty once that has ended. */
  | { type: 'progress'; text: string }
  | { type: 'refusal' | 'waiting'; form: SweepForm; text: string };
