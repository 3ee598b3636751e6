import type { ISCSIVolumeSource } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { choicesOf } from '../choices.js';
import { checkChoice, checkRange, checkRequired, reportConflict } from '../fields.js';
import { checkDnsLabel, checkDnsSubdomain, isDnsSubdomain, longestLabel } from '../names.js';
import type { Site } from '../site.js';
import type { SourceChecks } from './source.js';

const highestUnit = 255;
const longestIscsiName = 64;
const longestTenant = 64;
const iscsiName =
  /^iqn\.\d{4}-\d{2}\.[A-Za-z\d.-]+:[^,;*&$|\s]+$|^eui.[A-Za-z\d]{16}$|^naa.[A-Za-z\d]{32}$/;

/** The volumes that a storage driver provides. */
export const storageSources = {
  awsElasticBlockStore(source, site) {
    checkRequired(source, site, ['volumeID']);
    checkRange(source.partition, site.at('partition'), 0, highestUnit);
  },
  azureDisk(source, site) {
    const { cachingMode, kind = 'Shared', diskURI } = source;
    checkRequired(source, site, ['diskName', 'diskURI']);
    checkChoice(
      cachingMode,
      site.at('cachingMode'),
      choicesOf('AzureDiskVolumeSource', 'cachingMode'),
    );
    const start = kind === 'Managed' ? '/subscriptions/' : 'https://';
    const isKnownKind = checkChoice(
      kind,
      site.at('kind'),
      choicesOf('AzureDiskVolumeSource', 'kind'),
    );
    if (isKnownKind && diskURI && !diskURI.startsWith(start)) {
      refuse(
        site.at('diskURI'),
        `The URI of a disk of the kind ${quote(kind)} starts with ${quote(start)}. Correct the URI or the kind.`,
      );
    }
  },
  azureFile: (source, site) => checkRequired(source, site, ['secretName', 'shareName']),
  cephfs: (source, site) => checkRequired(source, site, ['monitors']),
  cinder(source, site) {
    checkRequired(source, site, ['volumeID']);
    if (source.secretRef) checkRequired(source.secretRef, site.at('secretRef'), ['name']);
  },
  csi({ driver, nodePublishSecretRef }, site) {
    if (!driver) site.at('driver').missing('Name the CSI driver.');
    else if (driver.length > longestLabel || !isDnsSubdomain(driver.toLowerCase())) {
      const message = `${quote(driver)} cannot name a CSI driver. Use a domain name of up to ${longestLabel} characters.`;
      site.at('driver').report('invalid-name', message);
    }
    if (nodePublishSecretRef) {
      checkDnsSubdomain(nodePublishSecretRef.name, site.at('nodePublishSecretRef', 'name'));
    }
  },
  fc({ targetWWNs = [], wwids = [], lun }, site) {
    if (targetWWNs.length === 0) {
      if (wwids.length === 0) site.at('targetWWNs').missing('List the targets, or use "wwids".');
    } else if (wwids.length > 0) reportConflict(site.at('wwids'), 'targetWWNs');
    else if (lun === undefined) {
      site.at('lun').missing('Give the number of the unit at the targets.');
    } else checkRange(lun, site.at('lun'), 0, highestUnit);
  },
  flexVolume(source, site) {
    checkRequired(source, site, ['driver']);
    for (const key of Object.keys(source.options ?? {})) {
      if (!/^([^/]*\.)?(kubernetes|k8s)\.io(\/|$)/i.test(key)) continue;
      refuse(
        site.at('options', key),
        `The option ${quote(key)} is in a domain that Kubernetes reserves. Rename it.`,
      );
    }
  },
  flocker({ datasetName, datasetUUID }, site) {
    if (!datasetName) {
      if (!datasetUUID) site.at('datasetName').missing('Name the dataset, or use "datasetUUID".');
    } else if (datasetUUID) reportConflict(site.at('datasetUUID'), 'datasetName');
    else if (datasetName.includes('/')) {
      refuse(site.at('datasetName'), 'The name of a dataset takes no "/". Remove it.');
    }
  },
  gcePersistentDisk(source, site) {
    checkRequired(source, site, ['pdName']);
    checkRange(source.partition, site.at('partition'), 0, highestUnit);
  },
  glusterfs: (source, site) => checkRequired(source, site, ['endpoints', 'path']),
  iscsi: checkIscsi,
  nfs(source, site) {
    checkRequired(source, site, ['server', 'path']);
    if (source.path && !source.path.startsWith('/')) {
      const message = `The path of an NFS export is absolute. Start ${quote(source.path)} with "/".`;
      site.at('path').report('invalid-path', message);
    }
  },
  photonPersistentDisk: (source, site) => checkRequired(source, site, ['pdID']),
  portworxVolume: (source, site) => checkRequired(source, site, ['volumeID']),
  quobyte(source, site) {
    const { registry, tenant = '' } = source;
    checkRequired(source, site, ['registry', 'volume']);
    if (
      registry &&
      !registry.split(',').every((pair) => /^(\[[^[\]]*\]|[^:[\]]*):[^:[\]]*$/.test(pair))
    ) {
      refuse(
        site.at('registry'),
        `${quote(registry)} is not a registry. Write "host:port", with commas between several.`,
      );
    }
    if (tenant.length > longestTenant) {
      refuse(
        site.at('tenant'),
        `The tenant has ${tenant.length} characters. Use its UUID, or up to ${longestTenant}.`,
      );
    }
  },
  rbd: (source, site) => checkRequired(source, site, ['monitors', 'image']),
  scaleIO: (source, site) => checkRequired(source, site, ['gateway', 'system', 'volumeName']),
  storageos({ volumeName, volumeNamespace, secretRef }, site) {
    checkDnsLabel(volumeName, site.at('volumeName'));
    if (volumeNamespace) checkDnsLabel(volumeNamespace, site.at('volumeNamespace'));
    if (secretRef) checkRequired(secretRef, site.at('secretRef'), ['name']);
  },
  vsphereVolume: (source, site) => checkRequired(source, site, ['volumePath']),
} satisfies Partial<SourceChecks>;

function checkIscsi(source: ISCSIVolumeSource, site: Site, volumeName: string): void {
  checkRequired(source, site, ['targetPortal', 'iqn']);
  checkRange(source.lun, site.at('lun'), 0, highestUnit);
  if (source.iqn) checkIscsiName(source.iqn, site.at('iqn'));
  if ((source.chapAuthDiscovery || source.chapAuthSession) && source.secretRef === undefined) {
    site.at('secretRef').missing('Name the Secret with the CHAP credentials.');
  }
  if (source.initiatorName === undefined) return;
  checkIscsiName(source.initiatorName, site.at('initiatorName'));
  if (`${volumeName}:${source.targetPortal ?? ''}`.length > longestIscsiName) {
    refuse(
      site.at('targetPortal'),
      `With "initiatorName", the volume's name and the portal may have ${longestIscsiName - 1} characters together. Shorten one.`,
    );
  }
}

function checkIscsiName(name: string, site: Site): void {
  if (iscsiName.test(name)) return;
  refuse(
    site,
    `${quote(name)} is not an iSCSI name. Write it as "iqn.2001-04.com.example:disk", or in the "eui." or "naa." form.`,
  );
}

function refuse(site: Site, message: string): void {
  site.report('invalid-volume-source', message);
}
