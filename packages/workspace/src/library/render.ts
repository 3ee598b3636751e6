import { analyseObject, scopeEntries } from '@yurt-toolkit/core/engine';
import { applyDefaults as withDefaults, render as renderResource } from '@yurt-toolkit/core/kinds';
import {
  defaultSettings,
  type Diagnostic,
  enforceNestingLimit,
  formatPath,
  UserError,
} from '@yurt-toolkit/core/model';
import { scopeFinder } from '../environments/divide.js';
import { check, openInput, refuseOverlays, settingsFrom, textsOf } from './input.js';
import type { Input, TargetOptions, ValidateOptions } from './options.js';

export interface RenderResult {
  /** Each pool's workload, and each PlatformAdmin's objects. Empty if `diagnostics` holds an error. */
  readonly objects: readonly object[];
  /** What had to be assumed, or why there is nothing to render. */
  readonly notes: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Renders each resource in the NodePools that serve it, as `kubectl yurt render` does. */
export function render(input: Input, options: ValidateOptions = {}): RenderResult {
  const open = openInput(textsOf(input, options.file), options);
  refuseOverlays(open);
  const reports = check(open);
  const diagnostics = reports.flatMap((report) => report.diagnostics);
  if (diagnostics.some(({ severity }) => severity === 'error')) {
    return { objects: [], notes: [], diagnostics };
  }
  const scopeOf = scopeFinder(open.environments, open.scopeInputs);
  const renderings = reports.flatMap(({ source, documents }) =>
    documents
      .flatMap(scopeEntries)
      .map(({ resource, target }) => renderResource(resource, scopeOf(source), target)),
  );
  const rendered = renderings.flatMap(({ objects }) => objects.map(({ object }) => object));
  const remarks = renderings.flatMap(({ notes, problems }) => [
    ...notes,
    ...problems.map(({ message }) => message),
  ]);
  return {
    // Workloads share values with each other, and a caller may well edit one.
    objects: [...new Set(rendered)].map((object) => structuredClone(object)),
    notes: [...open.notes, ...remarks],
    diagnostics,
  };
}

/**
 * A copy of an OpenYurt resource with its defaults filled in.
 * Throws `UserError` for another kind, or for a resource with a wrong field or type.
 */
export function applyDefaults<R extends object>(resource: R, options: TargetOptions = {}): R {
  enforceNestingLimit(resource);
  const analysis = analyseObject(
    resource,
    { ...defaultSettings, ...settingsFrom(options) },
    undefined,
    true,
  );
  if (analysis.misshapen || !analysis.resource || !analysis.target) {
    const faults = analysis.findings.map(({ path, message }) => `${formatPath(path)}: ${message}`);
    throw new UserError(
      faults.join('\n') || 'This is not an OpenYurt resource. Check its apiVersion and kind.',
    );
  }
  return structuredClone(withDefaults(analysis.resource, analysis.target)) as R;
}
