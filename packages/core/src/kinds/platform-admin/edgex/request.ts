import { hasTrait, type ResourceOfKind, type Target } from '@yurt-toolkit/schemas';
import { type Finding, ownValue, valueAt } from '../../../model/index.js';
import { type EdgexCatalogue, editionOf } from './catalogue.js';
import { additionsKeys } from './keys.js';
import { type Component, listIn, Malformed, PartsReader } from './parts.js';
import { defaultEdgexVersion, findEdgexVersion, securityServices } from './versions.js';

export type PlatformAdmin = ResourceOfKind<'PlatformAdmin'>;

/** What one PlatformAdmin asks for. */
export interface Request {
  readonly admin: PlatformAdmin;
  readonly version: string;
  readonly edition: string;
  /** Absent if nothing is known of the version. */
  readonly required: readonly string[] | undefined;
  /** The required components, and then those that it names. */
  readonly wanted: readonly string[];
}

export function poolsOfAdmin(admin: PlatformAdmin): readonly string[] {
  if (admin.apiVersion === 'iot.openyurt.io/v1beta1') return admin.spec?.nodepools ?? [];
  return admin.spec?.poolName ? [admin.spec.poolName] : [];
}

export function requestOf(
  admin: PlatformAdmin,
  catalogue: EdgexCatalogue,
  target: Target,
): Request {
  const { components = [], security = false } = admin.spec ?? {};
  const version = admin.spec?.version || defaultEdgexVersion(target).name;
  const edition = editionOf(version, security);
  const known = findEdgexVersion(version, target);
  const core = catalogue.required.get(version) ?? known?.required;
  const offered = catalogue.parts(edition)?.components.map(({ name }) => name) ?? known?.secure;
  const guards =
    security && !hasTrait(target, 'platformAdminOmitsSecurityServices')
      ? securityServices.filter((name) => offered?.includes(name))
      : [];
  const required = core && [...core, ...guards];
  const wanted = [...new Set([...(required ?? []), ...components.map(({ name }) => name)])];
  return { admin, version, edition, required, wanted };
}

/** The components that a PlatformAdmin describes in its own annotations. */
export function additionsOf(admin: PlatformAdmin, target: Target): Component[] | Finding {
  if (hasTrait(target, 'platformAdminIgnoresAdditions')) return [];
  const reader = new PartsReader(target);
  const components = new Map<string, Component>();
  for (const part of ['deployment', 'service'] as const) {
    const path = ['metadata', 'annotations', additionsKeys[part]];
    const text = ownValue(admin.metadata.annotations, additionsKeys[part]);
    if (text === undefined) continue;
    try {
      for (const item of listIn(JSON.parse(text), [])) {
        const written = {
          name: valueAt(item, ['metadata', 'name']),
          [part]: valueAt(item, ['spec']),
        };
        const { name, [part]: spec } = reader.component(written, []);
        components.set(name, { ...components.get(name), name, [part]: spec });
      }
    } catch (error) {
      const rule = 'malformed-edgex-parts';
      if (error instanceof Malformed) return { rule, path, message: error.message };
      if (!(error instanceof SyntaxError)) throw error;
      const message = 'It is not JSON. Write a JSON list of objects with "metadata" and "spec".';
      return { rule, path, message };
    }
  }
  return [...components.values()];
}
