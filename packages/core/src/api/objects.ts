import { analyseObject, scopeEntries } from '../engine/index.js';
import {
  applyDefaults as withDefaults,
  createScope,
  frameworksAmong,
  render as renderResource,
} from '../kinds/index.js';
import type { Diagnostic } from '../model/diagnostic.js';
import { enforceNestingLimit, formatPath, UserError } from '../model/index.js';
import { reportOn, settingsFrom } from './engine.js';
import type { TargetOptions, ValidateOptions } from './options.js';

export interface RenderResult {
  /** Each pool's workload, and each PlatformAdmin's objects. Empty if `diagnostics` holds an error. */
  readonly objects: readonly object[];
  /** What had to be assumed, or why there is nothing to render. */
  readonly notes: readonly string[];
  readonly diagnostics: readonly Diagnostic[];
}

/** Renders the resources in a text for the NodePools in it, as `kubectl yurt render` does. */
export function render(text: string, options: ValidateOptions = {}): RenderResult {
  const { diagnostics, documents } = reportOn(text, options, false);
  if (diagnostics.some(({ severity }) => severity === 'error')) {
    return { objects: [], notes: [], diagnostics };
  }
  const entries = documents.flatMap(scopeEntries);
  const scope = createScope(entries, { edgex: { frameworks: frameworksAmong(documents) } });
  const renderings = entries.map(({ resource, target }) => renderResource(resource, scope, target));
  const rendered = renderings.flatMap(({ objects }) => objects.map(({ object }) => object));
  return {
    // Workloads share values with each other, and a caller may well edit one.
    objects: [...new Set(rendered)].map((object) => structuredClone(object)),
    notes: renderings.flatMap(({ notes, problems }) => [
      ...notes,
      ...problems.map(({ message }) => message),
    ]),
    diagnostics,
  };
}

/**
 * A copy of an OpenYurt resource with its defaults filled in.
 * Throws `UserError` for another kind, or for a resource with a wrong field or type.
 */
export function applyDefaults<R extends object>(resource: R, options: TargetOptions = {}): R {
  enforceNestingLimit(resource);
  const analysis = analyseObject(resource, settingsFrom(options), undefined, true);
  if (analysis.misshapen || !analysis.resource || !analysis.target) {
    const faults = analysis.findings.map(({ path, message }) => `${formatPath(path)}: ${message}`);
    throw new UserError(
      faults.join('\n') || 'This is not an OpenYurt resource. Check its apiVersion and kind.',
    );
  }
  return structuredClone(withDefaults(analysis.resource, analysis.target)) as R;
}
