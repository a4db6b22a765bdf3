// Definitions, references and renaming, across cells and local files.
import type { Cursor, Place, Span } from './places.ts';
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

export function renames(project: Project, cursor: Cursor, name: string): (Place & { text: string })[] {
  const found = project.service.findRenameLocations(project.file, project.offsetOf(cursor), false, false, RENAMING);
  if (found?.some(({ fileName }) => isOurs(fileName) || fileName.includes('/node_modules/')))
    throw new Error('This name belongs to a library, so it cannot be renamed.');
  return (found ?? []).map(({ fileName, textSpan, prefixText = '', suffixText = '' }) => ({
    ...project.placeOf(fileName, textSpan),
    text: prefixText + name + suffixText,
  }));
}

/** Throws the reason, if the name at the cursor cannot be renamed. */
export function renamable(project: Project, cursor: Cursor): Span {
  const info = project.service.getRenameInfo(project.file, project.offsetOf(cursor), RENAMING);
  if (!info.canRename) throw new Error(info.localizedErrorMessage);
  renames(project, cursor, info.displayName);
  return project.placeOf(project.file, info.triggerSpan).span;
}
