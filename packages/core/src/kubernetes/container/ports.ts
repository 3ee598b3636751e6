import type { Container, ContainerPort, IntOrString } from '@yurt-toolkit/schemas';
import { memoizeRecent, quote, quoteSome } from '../../model/index.js';
import { highestPort } from '../addresses.js';
import { checkChoice, checkRange, checkUnique, choicesOf } from '../field-checks.js';
import type { Field } from '../field.js';
import type { PodContainer, PodContext } from '../pod/context.js';

const longestPortName = 15;

export function checkPorts(
  { container, field, role }: PodContainer,
  { spec }: PodContext,
  hostPorts: Map<string, Field>,
): void {
  if (container.ports === undefined) return;
  const names = new Map<string, Field>();
  field.each('ports', container.ports, (port, item) => {
    const { name, containerPort, hostPort, protocol } = port;
    if (name && checkPortName(name, item.at('name'))) {
      checkUnique(name, item.at('name'), names, 'port name');
    }
    if (protocol) checkProtocol(protocol, item.at('protocol'));
    const isValid = checkPortNumber(containerPort, item.at('containerPort'));
    if (!hostPort) {
      // On the host's network, a pod is given each container port as a host port.
      if (isValid && spec.hostNetwork && field.judgesPods) {
        claimHostPort(port, 'containerPort', item, hostPorts);
      }
    } else if (checkPortNumber(hostPort, item.at('hostPort'))) {
      if (isValid && spec.hostNetwork && role === 'regular' && hostPort !== containerPort) {
        const message = `With "hostNetwork", ports are not mapped, so "hostPort" must equal "containerPort" (${containerPort ?? 0}). Make them the same, or remove "hostPort".`;
        item.at('hostPort').report('host-network-port', message);
      } else claimHostPort(port, 'hostPort', item, hostPorts);
    }
  });
}

function checkProtocol(protocol: string, field: Field): void {
  const protocols = choicesOf('ContainerPort', 'protocol');
  checkChoice(protocol, field, field.has('sctp') ? protocols : ['TCP', 'UDP']);
}

function claimHostPort(
  port: ContainerPort,
  key: 'hostPort' | 'containerPort',
  field: Field,
  hostPorts: Map<string, Field>,
): void {
  const number = `${port[key] ?? 0}/${port.protocol || 'TCP'}`;
  const address = port.hostIP ? `${port.hostIP}:${number}` : number;
  checkUnique(address, field.at(key), hostPorts, 'host port', 'host-port-conflict');
}

export function checkPortNumber(port: number | undefined, field: Field): boolean {
  if (port !== undefined) return checkRange(port, field, 1, highestPort);
  field.missing('Give the number of the port.');
  return false;
}

/** Checks the port that a probe or a hook connects to. */
export function checkPortReference(
  port: IntOrString | undefined,
  field: Field,
  container: Container,
): void {
  if (typeof port !== 'string') checkPortNumber(port, field);
  else if (checkNamedPort(port, field) && !container.ports?.some(({ name }) => name === port)) {
    const names = (container.ports ?? []).flatMap(({ name }) => (name ? [name] : []));
    // A port that is misnamed has its own finding, and is probably the one that was meant.
    if (names.some((name) => portNameFault(name) !== undefined)) return;
    const named = names.length > 0 ? `${quoteSome(names, 'or')}, or ` : '';
    const message = `This container has no port named ${quote(port)}, so the kubelet cannot connect. Use ${named}a number.`;
    field.report('unknown-port-name', message);
  }
}

/** For a field that takes a port's number or its name. */
export function checkNamedPort(port: string, field: Field): boolean {
  if (!/^\d{1,5}$/.test(port)) return checkPortName(port, field);
  const message = `In quotes, ${quote(port)} is read as the name of a port. Remove the quotes.`;
  field.report('invalid-port-name', message, { repair: field.changeTo(Number(port)) });
  return false;
}

function checkPortName(name: string, field: Field): boolean {
  const fault = portNameFault(name);
  if (fault !== undefined) {
    field.report('invalid-port-name', `The port name ${quote(name)} ${fault}`);
  }
  return fault === undefined;
}

const portNameFault = memoizeRecent((name: string): string | undefined => {
  if (/[^a-z0-9-]/.test(name)) return 'is not valid. Use only lowercase letters, digits and "-".';
  if (name.length > longestPortName) {
    return `has ${name.length} characters. Shorten it to ${longestPortName}.`;
  }
  if (!/[a-z]/.test(name)) return 'has no letter. Add one.';
  if (/^-|--|-$/.test(name)) return 'has a stray "-". Put a letter or digit on both sides of each.';
  return undefined;
});
