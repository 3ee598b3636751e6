import type { Container, VolumeMount } from '@yurt-toolkit/schemas';
import { quote, quoteSome, suggestOr } from '../../model/index.js';
import { choicesOf } from '../choices.js';
import { checkChoice, checkUnique, reportConflict } from '../fields.js';
import { checkNoBackstep, checkRelativePath } from '../paths.js';
import type { Site } from '../site.js';
import type { Volumes } from '../volumes/volumes.js';

/** Keeps the search for a likely name from growing with the square of the pod. */
const mostVolumesCompared = 100;

export function checkMounts(container: Container, site: Site, volumes: Volumes): void {
  const { volumeMounts, volumeDevices } = container;
  if (volumeMounts === undefined && volumeDevices === undefined) return;
  const paths = new Map<string, Site>();
  site.each('volumeMounts', volumeMounts, (mount, item) => {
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
  const devices = new Map<string, Site>();
  site.each('volumeDevices', volumeDevices, ({ name = '', devicePath = '' }, item) => {
    const nameSite = item.at('name');
    if (
      checkVolumeExists(name, nameSite, volumes) &&
      checkUnique(name, nameSite, devices, 'device')
    ) {
      if (volumes.byName.get(name) !== 'claim') {
        const message = `Only a claim can be a block device, and the volume ${quote(name)} is not one. Mount it under "volumeMounts".`;
        nameSite.report('invalid-mount', message);
      } else if (mounted.has(name)) {
        const message = `The volume ${quote(name)} is both mounted and used as a block device. Keep one of the two.`;
        nameSite.report('invalid-mount', message);
      }
    }
    if (checkNoBackstep(devicePath, item.at('devicePath'))) {
      checkTargetPath(devicePath, item.at('devicePath'), paths);
    }
  });
}

function checkVolumeExists(name: string | undefined, site: Site, volumes: Volumes): boolean {
  if (!name) site.missing("Name one of the pod's volumes.");
  else if (volumes.byName.has(name)) return true;
  else if (!volumes.hasMisnamed) reportUnknownVolume(name, site, volumes);
  return false;
}

function reportUnknownVolume(name: string, site: Site, { byName }: Volumes): void {
  const known = byName.size <= mostVolumesCompared ? [...byName.keys()] : [];
  const others = known.length > 0 ? `, or use ${quoteSome(known, 'or')}` : '';
  const advice = suggestOr(name, known, `Add it under "volumes"${others}.`);
  // No repair: "data2" beside "data1" is as likely a volume that was never added.
  site.report('unknown-volume', `The pod has no volume named ${quote(name)}. ${advice}`);
}

function checkTargetPath(path: string | undefined, site: Site, paths: Map<string, Site>): void {
  if (path) checkUnique(path, site, paths, 'path', 'duplicate-path');
  else site.missing('Say where the container sees the volume.');
}

function checkPropagation(
  { mountPropagation }: VolumeMount,
  site: Site,
  container: Container,
): void {
  if (mountPropagation === undefined) return;
  checkChoice(mountPropagation, site, choicesOf('VolumeMount', 'mountPropagation'));
  if (mountPropagation === 'Bidirectional' && !container.securityContext?.privileged) {
    const message =
      'Only a privileged container can mount with "Bidirectional". Use "HostToContainer", or make the container privileged.';
    site.report('invalid-mount', message);
  }
}

function checkRecursiveReadOnly(mount: VolumeMount, site: Site): void {
  const { recursiveReadOnly: mode, readOnly, mountPropagation } = mount;
  if (mode === undefined || mode === 'Disabled' || !site.has('RecursiveReadOnlyMounts')) return;
  if (!checkChoice(mode, site, ['Disabled', 'IfPossible', 'Enabled'])) return;
  if (!readOnly) {
    site.report(
      'invalid-mount',
      '"recursiveReadOnly" needs a read-only mount. Add "readOnly: true", or remove it.',
    );
  } else if (mountPropagation === 'HostToContainer' || mountPropagation === 'Bidirectional') {
    reportConflict(site, 'mountPropagation');
  }
}
