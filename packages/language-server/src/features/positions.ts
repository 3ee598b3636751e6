import { type Build, Locator } from '@yurt-toolkit/core/engine';
import type { Location, Path, Place, SourceDocument } from '@yurt-toolkit/core/model';
import type { SourcePosition } from '../protocol/index.js';
import type { Workspace } from '../workspace/workspace.js';

/** Finds where the author wrote what is at a path from a place, which may be in a build. */
export function positionFinder(
  workspace: Workspace,
  build?: Build,
): (place: Place, path: Path) => SourcePosition {
  const locators = new Map<SourceDocument, Locator>();
  const inFile = ({ document, path: start }: Place, path: Path): Location => {
    const locator = locators.get(document) ?? new Locator(document);
    locators.set(document, locator);
    return locator.location(locator.spanOf([...start, ...path]));
  };
  return (place, path) => {
    const { file, line, column } = build ? build.locate(place, path) : inFile(place, path);
    return { uri: workspace.uriOf(file), line: line - 1, character: column - 1 };
  };
}
