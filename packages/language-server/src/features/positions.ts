import { type Build, locationOf } from '@yurt-toolkit/core/engine';
import type { Path, Place } from '@yurt-toolkit/core/model';
import type { SourcePosition } from '../protocol/index.js';
import type { Workspace } from '../workspace/workspace.js';

/** Finds where the author wrote what is at a path from a place, which may be in a build. */
export function positionFinder(workspace: Workspace, build?: Build): Locate {
  return (place, path) => {
    const { file, line, column } = build ? build.locate(place, path) : locationOf(place, path);
    return { uri: workspace.documents.uriOf(file), line: line - 1, character: column - 1 };
  };
}

export type Locate = (place: Place, path: Path) => SourcePosition;
