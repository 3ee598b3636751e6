// The kinds that yurt-iot-dock keeps in step with EdgeX.
import {
  boolean,
  type Fields,
  int64,
  listOf,
  mapOf,
  object,
  optional,
  required,
  string,
  stringMap,
  strings,
  usually,
} from '../build.js';
import { defineKind, type KindDefinition } from '../definition.js';
import { ageColumn, column, conditions, status } from './common.js';

const facts = {
  group: 'iot.openyurt.io',
  namespaced: true,
  categories: {},
  statusSubresource: true,
  embedded: false,
};
const onlyVersion = { version: 'v1alpha1', served: { since: '1.4' } } as const;

const syncColumns = [
  column('NODEPOOL', 'string', '.spec.nodePool'),
  column('SYNCED', 'boolean', '.status.synced'),
];
const managedColumns = [
  ...syncColumns,
  column('MANAGED', 'boolean', '.spec.managed', { priority: 1 }),
  ageColumn('AGE'),
];

const adminState = usually('UNLOCKED', 'LOCKED');
const operatingState = usually('UP', 'DOWN', 'UNKNOWN');
const access = usually('R', 'W', 'RW');

const commonSpec: Fields = {
  nodePool: optional(
    string,
    'The NodePool whose EdgeX this belongs to. Without it, nothing acts on the resource.',
  ),
  description: optional(string, 'Free text, shown in EdgeX.'),
  labels: optional(
    strings,
    "Tags to search by in EdgeX. They are a list of words, unlike Kubernetes' labels.",
  ),
};

const managedSpec: Fields = {
  ...commonSpec,
  managed: optional(boolean, 'Whether later changes to this spec are sent to EdgeX.'),
  adminState: optional(adminState, '`LOCKED` makes EdgeX refuse commands for it.'),
};

const synced = optional(boolean, 'Whether it exists in EdgeX.');
const edgeId = optional(string, 'Its ID in EdgeX.');

const managedStatus: Fields = {
  synced,
  edgeId,
  adminState: optional(adminState, 'Whether it is locked in EdgeX.'),
  lastConnected: optional(int64, 'When it last answered, in milliseconds since 1970.'),
  lastReported: optional(int64, 'When it last sent data, in milliseconds since 1970.'),
  conditions: conditions('How creating and updating it in EdgeX went.'),
};

const propertyName = required(string, "The name of a resource in the device's profile.");

const desiredProperty = object('DesiredDeviceProperty', {
  name: propertyName,
  desiredValue: required(
    string,
    'The value to set. It is a string, so quote numbers and booleans.',
  ),
  putURL: optional(string, 'The URL that sets the value, in place of the one that EdgeX names.'),
});

const actualProperty = object('ActualDeviceProperty', {
  name: propertyName,
  actualValue: required(string, 'The value that was last read.'),
  getURL: optional(string, 'The URL that it was read from.'),
});

const deviceSpec = object('DeviceSpec', {
  serviceName: required(
    string,
    'The name in EdgeX of the device service that talks to this device.',
  ),
  profileName: required(string, 'The name in EdgeX of the profile that describes this device.'),
  notify: required(boolean, 'Whether EdgeX sends a notification when the device changes.'),
  ...managedSpec,
  operatingState: optional(operatingState, 'Whether the device is working.'),
  location: optional(string, 'Where the device is, in a form that its device service defines.'),
  protocols: optional(
    mapOf(stringMap),
    'How to reach the device: for each protocol, its settings, such as an address and a port. All values are strings.',
  ),
  deviceProperties: optional(
    mapOf(desiredProperty),
    'Values to set on a `managed` device, by property name.',
  ),
});

const deviceStatus = object('DeviceStatus', {
  ...managedStatus,
  operatingState: optional(operatingState, 'Whether EdgeX finds the device working.'),
  deviceProperties: optional(
    mapOf(actualProperty),
    'The values read from the device, by property name.',
  ),
});

export const device: KindDefinition[] = defineKind(
  {
    ...facts,
    kind: 'Device',
    plural: 'devices',
    shortNames: ['dev'],
    description: "A sensor or actuator in a NodePool's EdgeX.",
  },
  {
    ...onlyVersion,
    columns: managedColumns,
    fields: {
      spec: optional(deviceSpec, 'What the device is, how to reach it, and what to set on it.'),
      status: status(deviceStatus),
    },
  },
);

const serviceSpec = object('DeviceServiceSpec', {
  baseAddress: required(
    string,
    'The URL at which EdgeX reaches the service, such as `http://edgex-device-virtual:59900`.',
  ),
  ...managedSpec,
});

export const deviceService: KindDefinition[] = defineKind(
  {
    ...facts,
    kind: 'DeviceService',
    plural: 'deviceservices',
    shortNames: ['dsvc'],
    description:
      "Registers, in a NodePool's EdgeX, a service that speaks the protocol of some devices.",
  },
  {
    ...onlyVersion,
    columns: managedColumns,
    fields: {
      spec: optional(serviceSpec, 'Where the service is.'),
      status: status(object('DeviceServiceStatus', managedStatus)),
    },
  },
);

const resourceProperties = object('DeviceResourceProperties', {
  valueType: optional(
    string,
    "EdgeX's name for the type of the value, such as `Bool`, `Int32`, `Float64` or `String`.",
  ),
  readWrite: optional(access, 'Whether the value can be read, written or both.'),
  units: optional(string, 'The unit of measure.'),
  minimum: optional(string, 'The lowest value that may be set.'),
  maximum: optional(string, 'The highest value that may be set.'),
  defaultValue: optional(string, 'What a write uses when it gives no value.'),
  mask: optional(string, 'A bit mask for integer readings.'),
  shift: optional(string, 'By how many bits an integer reading is shifted, after `mask`.'),
  base: optional(string, 'A number that is raised to the power of the reading.'),
  scale: optional(string, 'What a reading is multiplied by.'),
  offset: optional(string, 'What is added to a reading, after `scale`.'),
  assertion: optional(
    string,
    'The reading of a healthy device. Any other marks the device as down.',
  ),
  mediaType: optional(string, 'The media type of a binary value.'),
});

const isHidden = required(boolean, "Whether to leave it out of EdgeX's command service.");

const deviceResource = object('DeviceResource', {
  name: required(string, 'The name by which commands and readings refer to this value.'),
  description: required(string, 'What the value means.'),
  isHidden,
  properties: required(
    resourceProperties,
    'Its type, limits and transformations. All are strings, so quote numbers.',
  ),
  attributes: optional(
    stringMap,
    'What the device service needs to find the value, such as a register address.',
  ),
  tag: optional(string, 'Free text to keep with the resource.'),
});

const resourceOperation = object('DeviceResourceOperation', {
  deviceResource: optional(string, 'The name of an entry in `deviceResources`.'),
  defaultValue: required(
    string,
    'What this command writes when it is given no value. It may be `""`.',
  ),
  mappings: optional(stringMap, 'Translates raw values into the ones that are reported.'),
});

const deviceCommand = object('DeviceCommand', {
  name: required(string, 'The name that the command is called by.'),
  isHidden,
  readWrite: required(access, 'Whether the command reads, writes or does both.'),
  resourceOperations: required(
    listOf(resourceOperation),
    'The resources that it reads or writes together.',
  ),
});

const profileSpec = object('DeviceProfileSpec', {
  ...commonSpec,
  manufacturer: optional(string, 'Who makes such devices.'),
  model: optional(string, "The manufacturer's name for them."),
  deviceResources: optional(listOf(deviceResource), 'The single values that such a device has.'),
  deviceCommands: optional(listOf(deviceCommand), 'Named groups of those values.'),
});

export const deviceProfile: KindDefinition[] = defineKind(
  {
    ...facts,
    kind: 'DeviceProfile',
    plural: 'deviceprofiles',
    shortNames: ['dp'],
    description: "Describes one type of device to a NodePool's EdgeX: its values and its commands.",
  },
  {
    ...onlyVersion,
    columns: [...syncColumns, ageColumn('AGE')],
    fields: {
      spec: optional(profileSpec, 'What devices of this type offer.'),
      status: status(object('DeviceProfileStatus', { id: edgeId, synced })),
    },
  },
);
