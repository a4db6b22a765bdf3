// What the sweep panel and the extension say to each other.

/** Each field's name and text. */
export interface SweepForm {
  problem: string;
  params: [string, string][];
  settings: [string, string][];
  seeds: string;
}

export type FromPanel = { type: 'ready' } | { type: 'change' | 'run'; form: SweepForm };

export type ToPanel =
  | { type: 'problems'; notebook: string; problems: string[] }
  /** `params` are the problem's, with their defaults as text. */
  | { type: 'plan'; form: SweepForm; params: [string, string][]; summary: string; code: string }
  | { type: 'refusal'; form: SweepForm; text: string };
