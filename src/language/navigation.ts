// Definitions, references and renaming, across cells and local files.
import type ts from 'typescript';
import type { Cursor, Place, Point, Span } from './places.ts';
import { isOurs, type Project } from './project.ts';

const RENAMING = { providePrefixAndSuffixTextForRename: true };

export const definitions = (project: Project, cursor: Cursor): Place[] =>
  (project.service.getDefinitionAtPosition(project.file, project.offsetOf(cursor)) ?? []).map((found) =>
    project.placeOf(found.fileName, found.textSpan),
  );

export const references = (project: Project, cursor: Cursor): Place[] =>
  (project.service.getReferencesAtPosition(project.file, project.offsetOf(cursor)) ?? []).map((found) =>
    project.placeOf(found.fileName, found.textSpan),
  );

type Change = Place & { text: string };

const changeOf = (project: Project, found: ts.RenameLocation, name: string): Change => ({
  ...project.placeOf(found.fileName, found.textSpan),
  text: (found.prefixText ?? '') + name + (found.suffixText ?? ''),
});

export function renames(project: Project, cursor: Cursor, name: string): Change[] {
  const found = project.service.findRenameLocations(project.file, project.offsetOf(cursor), false, false, RENAMING);
  if (found?.some(({ fileName }) => isOurs(fileName) || fileName.includes('/node_modules/')))
    throw new Error('This name belongs to a library, so it cannot be renamed.');
  return (found ?? []).map((one) => changeOf(project, one, name));
}

/** What must change in the cells once these places of other files have the new name. */
export function renamesInCells(project: Project, renamed: (Point & { file: string })[], name: string): Change[] {
  const found = new Map<string, ts.RenameLocation>();
  for (const { file, line, character } of renamed) {
    const tree = project.service.getProgram()!.getSourceFile(file);
    const offset = tree?.getPositionOfLineAndCharacter(line, character);
    if (!tree || found.has(`${offset} ${tree.fileName}`)) continue;
    for (const one of project.service.findRenameLocations(tree.fileName, offset!, false, false, RENAMING) ?? [])
      found.set(`${one.textSpan.start} ${one.fileName}`, one);
  }
  return [...found.values()]
    .filter(({ fileName }) => fileName === project.file)
    .map((one) => changeOf(project, one, name));
}

/** Throws the reason, if the name at the cursor cannot be renamed. */
export function renamable(project: Project, cursor: Cursor): Span {
  const info = project.service.getRenameInfo(project.file, project.offsetOf(cursor), RENAMING);
  if (!info.canRename) throw new Error(info.localizedErrorMessage);
  renames(project, cursor, info.displayName);
  return project.placeOf(project.file, info.triggerSpan).span;
}
