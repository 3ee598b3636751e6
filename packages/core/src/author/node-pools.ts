import { stated } from '../migrate/values.js';
import { type Settings, UserError } from '../model/index.js';
import { nameFault, versionToWrite } from './for-target.js';

export interface Site {
  readonly name: string;
  readonly type: 'Edge' | 'Cloud';
  readonly labels: Readonly<Record<string, string>>;
  readonly annotations: Readonly<Record<string, string>>;
}

/** A NodePool in the version that the target runs. */
export function nodePoolFor(site: Site, settings: Settings): object {
  const { name, type, labels, annotations } = site;
  const fault = nameFault(name);
  if (fault !== undefined) throw new UserError(fault);
  const { apiVersion, kind } = versionToWrite('NodePool', settings);
  return { apiVersion, kind, metadata: stated({ name, labels, annotations }), spec: { type } };
}
