import type { ISCSIVolumeSource } from '@yurt-toolkit/schemas';
import { quote } from '../../model/index.js';
import { checkEnum, checkRange, checkRequired, reportConflict } from '../field-checks.js';
import type { Field } from '../field.js';
import { checkDnsLabel, checkDnsSubdomain, isDnsSubdomain, longestLabel } from '../names.js';
import type { SourceChecks } from './source.js';

const highestUnit = 255;
const longestIscsiName = 64;
const longestTenant = 64;
const iscsiName =
  /^iqn\.\d{4}-\d{2}\.[A-Za-z\d.-]+:[^,;*&$|\s]+$|^eui.[A-Za-z\d]{16}$|^naa.[A-Za-z\d]{32}$/;

/** The volumes that a storage driver provides. */
export const storageSources = {
  awsElasticBlockStore(source, field) {
    checkRequired(source, field, ['volumeID']);
    checkRange(source.partition, field.at('partition'), 0, highestUnit);
  },
  azureDisk(source, field) {
    const { cachingMode, kind = 'Shared', diskURI } = source;
    checkRequired(source, field, ['diskName', 'diskURI']);
    checkEnum(cachingMode, field.at('cachingMode'), 'AzureDiskVolumeSource');
    const start = kind === 'Managed' ? '/subscriptions/' : 'https://';
    const isKnownKind = checkEnum(kind, field.at('kind'), 'AzureDiskVolumeSource');
    if (isKnownKind && diskURI && !diskURI.startsWith(start)) {
      const message = `The URI of a disk of the kind ${quote(kind)} starts with ${quote(start)}. Correct the URI or the kind.`;
      refuse(field.at('diskURI'), message);
    }
  },
  azureFile: (source, field) => checkRequired(source, field, ['secretName', 'shareName']),
  cephfs: (source, field) => checkRequired(source, field, ['monitors']),
  cinder(source, field) {
    checkRequired(source, field, ['volumeID']);
    if (source.secretRef) checkRequired(source.secretRef, field.at('secretRef'), ['name']);
  },
  csi({ driver, nodePublishSecretRef }, field) {
    if (!driver) field.at('driver').missing('Name the CSI driver.');
    else if (driver.length > longestLabel || !isDnsSubdomain(driver.toLowerCase())) {
      const message = `${quote(driver)} cannot name a CSI driver. Use a domain name of up to ${longestLabel} characters.`;
      field.at('driver').report('invalid-name', message);
    }
    if (nodePublishSecretRef) {
      checkDnsSubdomain(nodePublishSecretRef.name, field.at('nodePublishSecretRef', 'name'));
    }
  },
  fc({ targetWWNs = [], wwids = [], lun }, field) {
    if (targetWWNs.length === 0) {
      if (wwids.length === 0) field.at('targetWWNs').missing('List the targets, or use "wwids".');
    } else if (wwids.length > 0) reportConflict(field.at('wwids'), 'targetWWNs');
    else if (lun === undefined) {
      field.at('lun').missing('Give the number of the unit at the targets.');
    } else checkRange(lun, field.at('lun'), 0, highestUnit);
  },
  flexVolume(source, field) {
    checkRequired(source, field, ['driver']);
    for (const key of Object.keys(source.options ?? {})) {
      if (!/^([^/]*\.)?(kubernetes|k8s)\.io(\/|$)/i.test(key)) continue;
      const message = `The option ${quote(key)} is in a domain that Kubernetes reserves. Rename it.`;
      refuse(field.at('options', key), message);
    }
  },
  flocker({ datasetName, datasetUUID }, field) {
    if (!datasetName) {
      if (!datasetUUID) field.at('datasetName').missing('Name the dataset, or use "datasetUUID".');
    } else if (datasetUUID) reportConflict(field.at('datasetUUID'), 'datasetName');
    else if (datasetName.includes('/')) {
      refuse(field.at('datasetName'), 'The name of a dataset takes no "/". Remove it.');
    }
  },
  gcePersistentDisk(source, field) {
    checkRequired(source, field, ['pdName']);
    checkRange(source.partition, field.at('partition'), 0, highestUnit);
  },
  glusterfs: (source, field) => checkRequired(source, field, ['endpoints', 'path']),
  iscsi: checkIscsi,
  nfs(source, field) {
    checkRequired(source, field, ['server', 'path']);
    if (source.path && !source.path.startsWith('/')) {
      const message = `The path of an NFS export is absolute. Start ${quote(source.path)} with "/".`;
      field.at('path').report('invalid-path', message);
    }
  },
  photonPersistentDisk: (source, field) => checkRequired(source, field, ['pdID']),
  portworxVolume: (source, field) => checkRequired(source, field, ['volumeID']),
  quobyte(source, field) {
    const { registry, tenant = '' } = source;
    checkRequired(source, field, ['registry', 'volume']);
    if (
      registry &&
      !registry.split(',').every((pair) => /^(\[[^[\]]*\]|[^:[\]]*):[^:[\]]*$/.test(pair))
    ) {
      const message = `${quote(registry)} is not a registry. Write "host:port", with commas between several.`;
      refuse(field.at('registry'), message);
    }
    if (tenant.length > longestTenant) {
      const message = `The tenant has ${tenant.length} characters. Use its UUID, or up to ${longestTenant}.`;
      refuse(field.at('tenant'), message);
    }
  },
  rbd: (source, field) => checkRequired(source, field, ['monitors', 'image']),
  scaleIO: (source, field) => checkRequired(source, field, ['gateway', 'system', 'volumeName']),
  storageos({ volumeName, volumeNamespace, secretRef }, field) {
    checkDnsLabel(volumeName, field.at('volumeName'));
    if (volumeNamespace) checkDnsLabel(volumeNamespace, field.at('volumeNamespace'));
    if (secretRef) checkRequired(secretRef, field.at('secretRef'), ['name']);
  },
  vsphereVolume: (source, field) => checkRequired(source, field, ['volumePath']),
} satisfies Partial<SourceChecks>;

function checkIscsi(source: ISCSIVolumeSource, field: Field, volumeName: string): void {
  checkRequired(source, field, ['targetPortal', 'iqn']);
  checkRange(source.lun, field.at('lun'), 0, highestUnit);
  if (source.iqn) checkIscsiName(source.iqn, field.at('iqn'));
  if ((source.chapAuthDiscovery || source.chapAuthSession) && source.secretRef === undefined) {
    field.at('secretRef').missing('Name the Secret with the CHAP credentials.');
  }
  if (source.initiatorName === undefined) return;
  checkIscsiName(source.initiatorName, field.at('initiatorName'));
  if (`${volumeName}:${source.targetPortal ?? ''}`.length > longestIscsiName) {
    const message = `With "initiatorName", the volume's name and the portal may have ${longestIscsiName - 1} characters together. Shorten one.`;
    refuse(field.at('targetPortal'), message);
  }
}

function checkIscsiName(name: string, field: Field): void {
  if (iscsiName.test(name)) return;
  const message = `${quote(name)} is not an iSCSI name. Write it as "iqn.2001-04.com.example:disk", or in the "eui." or "naa." form.`;
  refuse(field, message);
}

function refuse(field: Field, message: string): void {
  field.report('invalid-volume-source', message);
}
