import { readFileSync } from 'node:fs';
import { gameData, save } from 'ga-run';
import { newFolder, project } from '../support/project.ts';

/** One place, named `it`, in a file of a new folder. */
export async function placed(file, content, at, format = undefined) {
  const home = project({ [file]: content });
  return { ...home, data: await gameData(home.folder, { it: { file, at, ...(format && { format }) } }) };
}

/** The file's bytes once the real git has applied the diff. */
export async function afterGitApply({ data, git, path }, file, values) {
  const patch = `${newFolder()}/x.patch`;
  await save(patch, data.diff(values));
  git('apply', patch);
  return readFileSync(path(file));
}
