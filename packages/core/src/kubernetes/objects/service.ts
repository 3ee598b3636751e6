import type { Service } from '@yurt-toolkit/schemas';
import { highestPort } from '../addresses.js';
import { checkNamedPort } from '../container/ports.js';
import { checkRange, checkUnique } from '../field-checks.js';
import type { Field } from '../field.js';
import { checkLabels } from '../metadata.js';
import { checkUniqueLabel } from '../names.js';

export function checkService({ spec = {} }: Service, root: Field): void {
  const field = root.at('spec');
  const { type, clusterIP, clusterIPs, ports = [] } = spec;
  checkLabels(spec.selector, field.at('selector'));
  const isHeadless = clusterIP === 'None' || clusterIPs?.[0] === 'None';
  if (type === 'ExternalName') {
    if (!spec.externalName) field.at('externalName').missing('Give the host name.');
  } else if (ports.length === 0 && !isHeadless) {
    field.at('ports').missing('List at least one port, or set "clusterIP: None".');
  }

  const [names, numbers] = [new Map<string, Field>(), new Map<string, Field>()];
  field.each('ports', ports, ({ name, port, protocol, targetPort, nodePort }, item) => {
    if (name) checkUniqueLabel(name, item.at('name'), names, 'port name');
    else if (ports.length > 1) item.at('name').missing('With several ports, each needs one.');
    if (port !== undefined && checkRange(port, item.at('port'), 1, highestPort)) {
      checkUnique(`${port}/${protocol || 'TCP'}`, item.at('port'), numbers, 'port');
    }
    // Zero and the empty string stand for the Service's own port.
    if (typeof targetPort === 'number')
      checkRange(targetPort, item.at('targetPort'), 0, highestPort);
    else if (targetPort) checkNamedPort(targetPort, item.at('targetPort'));
    if (nodePort && (type || 'ClusterIP') === 'ClusterIP') {
      const message =
        'A Service of the type ClusterIP has no "nodePort". Remove it, or set "type: NodePort".';
      item.at('nodePort').report('forbidden-field', message, { anchor: 'key' });
    }
  });
}
