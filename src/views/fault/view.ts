// An error as a cell's output shows it, and what its links ask for.

export const FAULT_MIME = 'application/vnd.ga-run.fault+json';

export interface FaultView {
  /** Its links send this back. */
  id: string;
  message: string;
  /** Innermost first. */
  places: string[];
  /** One trial failed, and can be played again. */
  hasTrial: boolean;
  /** The user stopped the run. */
  isStop: boolean;
}

export type FaultAction = { id: string } & ({ type: 'open'; place: number } | { type: 'debug' });
