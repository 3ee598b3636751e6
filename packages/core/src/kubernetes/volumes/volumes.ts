import type { Volume } from '@yurt-toolkit/schemas';
import { unknownChoice } from '../../model/index.js';
import { checkAmount, checkNotMilliBytes } from '../amounts.js';
import { checkChoice, checkOneOf, checkRequired, choicesOf, type OneOf } from '../field-checks.js';
import type { Field } from '../field.js';
import { checkUniqueLabel, isDnsLabel } from '../names.js';
import { checkNoBackstep, checkRelativePath } from '../paths.js';
import type { PodContext } from '../pod/context.js';
import { checkEphemeralVolume } from './claims.js';
import { fileSources } from './files.js';
import type { SourceChecks, SourceName } from './source.js';
import { storageSources } from './storage.js';

export interface Volumes {
  readonly byName: ReadonlyMap<string, 'claim' | 'other'>;
  /** A mount that finds no volume then probably means the one whose name was reported. */
  readonly hasMisnamed: boolean;
}

const sourceChecks: SourceChecks = {
  ...fileSources,
  ...storageSources,
  emptyDir({ medium, sizeLimit }, field) {
    checkAmount(sizeLimit, field.at('sizeLimit'));
    checkNotMilliBytes(sizeLimit, field.at('sizeLimit'));
    if (medium && medium !== 'Memory' && !/^HugePages(-|$)/.test(medium)) {
      field.add(
        unknownChoice(field.at('medium').path, medium, ['Memory', 'HugePages'], 'unknown-medium'),
      );
    }
  },
  hostPath({ path, type }, field) {
    if (path) checkNoBackstep(path, field.at('path'));
    else field.at('path').missing('Name the file or folder on the node.');
    const types = choicesOf('HostPathVolumeSource', 'type');
    if (type) checkChoice(type, field.at('type'), types.filter(Boolean));
  },
  gitRepo(source, field) {
    checkRequired(source, field, ['repository']);
    checkRelativePath(source.directory, field.at('directory'));
  },
  persistentVolumeClaim: (source, field) => checkRequired(source, field, ['claimName']),
  ephemeral: checkEphemeralVolume,
  image: (source, field) => checkRequired(source, field, ['reference']),
};

/** A volume that names no source is an empty folder. */
const sources: OneOf<SourceName> = {
  fields: Object.keys(sourceChecks) as SourceName[],
  gates: { ephemeral: 'GenericEphemeralVolume' },
  optional: true,
};

export function checkVolumes({ spec, additions }: PodContext, field: Field): Volumes {
  const claims = new Set(additions.claims);
  const byName = new Map<string, 'claim' | 'other'>();
  for (const name of additions.claims) byName.set(name, 'claim');
  const seen = new Map<string, Field>();
  let hasMisnamed = !additions.claims.every(isDnsLabel);
  field.each('volumes', spec.volumes, (volume, item) => {
    const { name = '' } = volume;
    if (claims.has(name)) return;
    const ephemeral = field.has('ephemeralBlockDevices') ? volume.ephemeral : undefined;
    byName.set(name, (volume.persistentVolumeClaim ?? ephemeral) ? 'claim' : 'other');
    if (volume.image !== undefined && !field.has('ImageVolume')) {
      byName.set(name, 'other');
      const message =
        'The API server drops this volume and its mounts, unless its feature gate ImageVolume is on. Use another source, or turn this rule off if your cluster has the gate on.';
      item.at('image').report('feature-gate-off', message, { severity: 'warning' });
      if (!field.judgesPods) checkImageAsLibrary(volume.image, item);
      return;
    }
    if (!checkUniqueLabel(name, item.at('name'), seen, 'volume name')) hasMisnamed = true;
    // Older servers store a StatefulSet unchecked, and read the emptied volume back as a folder.
    if (volume.ephemeral && additions.isOfStatefulSet && !field.has('GenericEphemeralVolume')) {
      return;
    }
    const source = checkOneOf(volume, item, sources);
    if (source !== undefined) checkSource(source, volume[source], item.at(source), name);
  });
  return { byName, hasMisnamed };
}

/** A library validates the volume although the gate is off, and gives it no default. */
function checkImageAsLibrary({ pullPolicy }: NonNullable<Volume['image']>, volume: Field): void {
  if (!volume.has('imageVolumeSource')) {
    volume.report('missing-field', 'It takes no "image" as the source of a volume. Use another.');
  } else if (!pullPolicy) {
    volume.at('image', 'pullPolicy').missing();
  }
}

function checkSource<K extends SourceName>(
  name: K,
  source: Volume[K],
  field: Field,
  volumeName: string,
): void {
  if (source !== undefined) sourceChecks[name](source, field, volumeName);
}
