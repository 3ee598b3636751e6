import type { DeviceProfileV1alpha1 } from '@yurt-toolkit/schemas';
import type { Field } from '../../kubernetes/index.js';
import { quote, suggestOr } from '../../model/index.js';
import { checkUnenforcedChoice, repeatFinder, specOf } from '../shared/checks.js';
import type { Rule } from '../shared/rule.js';

const accessModes = ['R', 'W', 'RW', 'WR'];
const elementTypes = [
  'Bool',
  'String',
  'Object',
  'Float32',
  'Float64',
  ...[8, 16, 32, 64].flatMap((bits) => [`Int${bits}`, `Uint${bits}`]),
];
const valueTypes = ['Binary', ...elementTypes, ...elementTypes.map((type) => `${type}Array`)];

export const checkDeviceProfile: Rule<DeviceProfileV1alpha1> = ({ spec }, context) => {
  const field = specOf(context);
  const isNewResource = repeatFinder('resource');
  field.each('deviceResources', spec?.deviceResources, ({ name, properties }, item) => {
    isNewResource(name, item.at('name'));
    checkUnenforcedChoice(properties.readWrite, item.at('properties', 'readWrite'), accessModes);
    checkValueType(properties.valueType, item.at('properties', 'valueType'));
  });

  const resources = new Set(spec?.deviceResources?.map(({ name }) => name));
  const isNewCommand = repeatFinder('command');
  field.each('deviceCommands', spec?.deviceCommands, (command, item) => {
    isNewCommand(command.name, item.at('name'));
    checkUnenforcedChoice(command.readWrite, item.at('readWrite'), accessModes);
    item.each('resourceOperations', command.resourceOperations, ({ deviceResource }, operation) => {
      if (deviceResource === undefined || resources.has(deviceResource)) return;
      const message = `This profile has no resource ${quote(deviceResource)}. ${suggestOr(deviceResource, resources, 'Add it under "deviceResources".')}`;
      operation.at('deviceResource').report('unknown-device-reference', message);
    });
  });
};

/** EdgeX reads these in any case. */
function checkValueType(typed: string | undefined, field: Field): void {
  const folded = typed?.toLowerCase();
  if (valueTypes.some((type) => type.toLowerCase() === folded)) return;
  checkUnenforcedChoice(typed, field, valueTypes);
}
