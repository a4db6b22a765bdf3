// The questions that the language service answers, each with its function.
import { completionDetail, completions, hover, signatures } from './assist.ts';
import { diagnostics } from './diagnostics.ts';
import { definitions, references, renamable, renames } from './navigation.ts';
import { problems, sweptIn } from './problems.ts';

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
  problems,
  sweptIn,
};
