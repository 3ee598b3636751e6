// What the webhook lets through, and the Raven controllers then ignore or fail on.
import { type GatewaySpecV1beta1, hasTrait } from '@yurt-toolkit/schemas';
import {
  checkRange,
  Field,
  highestPort,
  isDnsSubdomain,
  isIpAddress,
} from '../../kubernetes/index.js';
import { ownValue, quote } from '../../model/index.js';
import { gatewayLabel } from '../../model/keys.js';
import { checkNameFitsLabel, isCustomSelector, repeatFinder, specOf } from '../shared/checks.js';
import type { Rule } from '../shared/rule.js';
import type { Gateway } from './defaults.js';
import { betaVersion } from './rules.js';

const extraCidrsAnnotation = 'raven.openyurt.io/extra-allowed-source-cidrs';

const checkGatewayMembers: Rule<Gateway> = (gateway, context) => {
  const field = specOf(context);
  checkNameFitsLabel(gateway, gatewayLabel, context);
  if (isCustomSelector(gateway.spec?.nodeSelector, gatewayLabel, gateway.metadata.name)) {
    const message = `The selector is overwritten, and never chooses a Gateway's nodes. Remove it, and give each node the label ${gatewayLabel} with the Gateway's name.`;
    field.at('nodeSelector').report('overwritten-field', message);
  }
  const isNew = repeatFinder('endpoint');
  gateway.spec?.endpoints?.forEach((endpoint, index) => {
    const { nodeName } = endpoint;
    const name = field.at('endpoints', index, 'nodeName');
    if (!nodeName) return;
    isNew('type' in endpoint ? `${nodeName} (${String(endpoint.type)})` : nodeName, name);
    if (isDnsSubdomain(nodeName)) return;
    const message = `No node can be named ${quote(nodeName)}, so this endpoint is never elected. Write the name as "kubectl get nodes" shows it.`;
    name.report('gateway-elects-nobody', message);
  });
};

const checkGatewayElection: Rule<Gateway> = (gateway, context) => {
  if (gateway.apiVersion !== betaVersion || gateway.spec === undefined) return;
  const field = specOf(context);
  checkReplicas(gateway.spec, 'tunnel', field);
  checkReplicas(gateway.spec, 'proxy', field);
  field.each('endpoints', gateway.spec.endpoints, (endpoint, item) => {
    // 0 stands for the default.
    for (const key of ['port', 'publicPort'] as const) {
      checkRange(endpoint[key] || undefined, item.at(key), 1, highestPort);
    }
  });
  const isNew = repeatFinder('port');
  for (const key of ['proxyHTTPPort', 'proxyHTTPSPort'] as const) {
    const list = field.at('proxyConfig', key);
    const ports = gateway.spec.proxyConfig?.[key]?.split(',').map((port) => port.trim()) ?? [];
    for (const port of ports) if (port && checkListedPort(port, list)) isNew(port, list);
  }
};

function checkReplicas(spec: GatewaySpecV1beta1, type: 'tunnel' | 'proxy', field: Field): void {
  const key = `${type}Config` as const;
  const replicas = spec[key]?.Replicas;
  const index = spec.endpoints?.findIndex((endpoint) => endpoint.type === type) ?? -1;
  if (replicas !== undefined && replicas < 0) {
    const message = `${replicas} is not a number of endpoints to elect. Write 1, or 0 for none.`;
    field.at(key, 'Replicas').report('out-of-range', message, { severity: 'warning' });
  }
  if (index < 0 || replicas) return;
  const cause = `No ${type} endpoint is ever elected, because ${key}.Replicas`;
  if (replicas === 0) {
    const message = `${cause} is 0. Set it to 1, or remove those endpoints.`;
    field.at(key, 'Replicas').report('gateway-elects-nobody', message);
    return;
  }
  const repair = field.at(key, 'Replicas').setTo(1, `Set ${key}.Replicas to 1`);
  const message = `${cause} has no default. Set it to 1.`;
  field.at('endpoints', index, 'type').report('gateway-elects-nobody', message, { repair });
}

function checkListedPort(port: string, list: Field): boolean {
  if (/^[+-]?\d+$/.test(port)) return checkRange(Number(port), list, 1, highestPort);
  const message = `${quote(port)} is not a port number, and is skipped. List single numbers, with commas between them.`;
  list.report('ignored-setting', message);
  return false;
}

const checkExtraCidrs: Rule<Gateway> = ({ metadata }, { target, report }) => {
  const text = ownValue(metadata.annotations, extraCidrsAnnotation);
  if (!text) return;
  const field = Field.of(['metadata', 'annotations', extraCidrsAnnotation], report);
  if (!hasTrait(target, 'gatewayReadsExtraCidrs')) {
    const message = `OpenYurt ${target.openyurt} does not read this annotation. It needs 1.5 or later.`;
    field.report('key-of-other-release', message, { anchor: 'key' });
    return;
  }
  const items = text.split(',');
  const wrong = items.find((item) => !isCidr(item));
  if (wrong === undefined) return;
  const tidied = items.map((item) => item.trim()).filter(Boolean);
  field.report(
    'invalid-key-value',
    `${quote(wrong)} is not a CIDR range, and is passed on as it is. List ranges such as "10.0.0.0/24", with commas and no spaces between them.`,
    tidied.every(isCidr) ? { repair: field.changeTo(tidied.join(',')) } : {},
  );
};

function isCidr(text: string): boolean {
  const [, address = '', bits = ''] = /^([^/]+)\/(\d{1,3})$/.exec(text) ?? [];
  return isIpAddress(address) && Number(bits) <= (address.includes(':') ? 128 : 32);
}

export const operationRules = [checkGatewayMembers, checkGatewayElection, checkExtraCidrs];
