// The questions that the language service answers, each with its function.
import { completionDetail, completions, hover, signatures } from './assist.ts';
import { diagnostics } from './diagnostics.ts';
import { formatting } from './format.ts';
import { definitions, references, renamable, renames, renamesInCells } from './navigation.ts';
import { callsIn, problems } from './problems.ts';
import { sweeps } from './sweeps.ts';

export const ANSWERS = {
  completions,
  completionDetail,
  hover,
  signatures,
  diagnostics,
  definitions,
  references,
  renamable,
  renames,
  renamesInCells,
  formatting,
  problems,
  callsIn,
  sweeps,
};
