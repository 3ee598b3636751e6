import type { Container, VolumeMount } from '@yurt-toolkit/schemas';
import { quote, quoteSome, suggestOr } from '../../model/index.js';
import { checkChoice, checkEnum, checkUnique, reportConflict } from '../field-checks.js';
import type { Field } from '../field.js';
import { checkNoBackstep, checkRelativePath } from '../paths.js';
import type { Volumes } from '../volumes/volumes.js';

/** Keeps the search for a likely name from growing with the square of the pod. */
const mostVolumesCompared = 100;

export function checkMounts(container: Container, field: Field, volumes: Volumes): void {
  const { volumeMounts, volumeDevices } = container;
  if (volumeMounts === undefined && volumeDevices === undefined) return;
  const paths = new Map<string, Field>();
  field.each('volumeMounts', volumeMounts, (mount, item) => {
    checkVolumeExists(mount.name, item.at('name'), volumes);
    checkTargetPath(mount.mountPath, item.at('mountPath'), paths);
    checkRelativePath(mount.subPath, item.at('subPath'));
    if (mount.subPath && mount.subPathExpr) reportConflict(item.at('subPathExpr'), 'subPath');
    else checkRelativePath(mount.subPathExpr, item.at('subPathExpr'));
    checkPropagation(mount, item.at('mountPropagation'), container);
    checkRecursiveReadOnly(mount, item.at('recursiveReadOnly'));
  });
  if (volumeDevices === undefined) return;

  const mounted = new Set(volumeMounts?.map(({ name }) => name));
  const devices = new Map<string, Field>();
  field.each('volumeDevices', volumeDevices, ({ name = '', devicePath = '' }, item) => {
    const nameField = item.at('name');
    if (
      checkVolumeExists(name, nameField, volumes) &&
      checkUnique(name, nameField, devices, 'device')
    ) {
      if (volumes.byName.get(name) !== 'claim') {
        const message = `Only a claim can be a block device, and the volume ${quote(name)} is not one. Mount it under "volumeMounts".`;
        nameField.report('invalid-mount', message);
      } else if (mounted.has(name)) {
        const message = `The volume ${quote(name)} is both mounted and used as a block device. Keep one of the two.`;
        nameField.report('invalid-mount', message);
      }
    }
    if (checkNoBackstep(devicePath, item.at('devicePath'))) {
      checkTargetPath(devicePath, item.at('devicePath'), paths);
    }
  });
}

function checkVolumeExists(name: string | undefined, field: Field, volumes: Volumes): boolean {
  if (!name) field.missing("Name one of the pod's volumes.");
  else if (volumes.byName.has(name)) return true;
  else if (!volumes.hasMisnamed) reportUnknownVolume(name, field, volumes);
  return false;
}

function reportUnknownVolume(name: string, field: Field, { byName }: Volumes): void {
  const known = byName.size <= mostVolumesCompared ? [...byName.keys()] : [];
  const others = known.length > 0 ? `, or use ${quoteSome(known, 'or')}` : '';
  const advice = suggestOr(name, known, `Add it under "volumes"${others}.`);
  // No repair: "data2" beside "data1" is as likely a volume that was never added.
  field.report('unknown-volume', `The pod has no volume named ${quote(name)}. ${advice}`);
}

function checkTargetPath(path: string | undefined, field: Field, paths: Map<string, Field>): void {
  if (path) checkUnique(path, field, paths, 'path', 'duplicate-path');
  else field.missing('Say where the container sees the volume.');
}

function checkPropagation(
  { mountPropagation }: VolumeMount,
  field: Field,
  container: Container,
): void {
  if (mountPropagation === undefined) return;
  checkEnum(mountPropagation, field, 'VolumeMount');
  if (mountPropagation === 'Bidirectional' && !container.securityContext?.privileged) {
    const message =
      'Only a privileged container can mount with "Bidirectional". Use "HostToContainer", or make the container privileged.';
    field.report('invalid-mount', message);
  }
}

function checkRecursiveReadOnly(mount: VolumeMount, field: Field): void {
  const { recursiveReadOnly: mode, readOnly, mountPropagation } = mount;
  if (mode === undefined || mode === 'Disabled' || !field.has('RecursiveReadOnlyMounts')) return;
  if (!checkChoice(mode, field, ['Disabled', 'IfPossible', 'Enabled'])) return;
  if (!readOnly) {
    const message =
      '"recursiveReadOnly" needs a read-only mount. Add "readOnly: true", or remove it.';
    field.report('invalid-mount', message);
  } else if (mountPropagation === 'HostToContainer' || mountPropagation === 'Bidirectional') {
    reportConflict(field, 'mountPropagation');
  }
}
