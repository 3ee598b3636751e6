import { hasTrait } from '@yurt-toolkit/schemas';
import {
  checkChoiceOrEmpty,
  checkIpAddress,
  checkRange,
  checkRequiredChoice,
  type Field,
} from '../../kubernetes/index.js';
import { count } from '../../model/index.js';
import { convert } from '../convert.js';
import { checkStoredObject, checkUnenforcedChoice, specOf } from '../shared/checks.js';
import type { Rule } from '../shared/rule.js';
import { type Gateway, tunnelPort } from './defaults.js';

type Endpoint = NonNullable<NonNullable<Gateway['spec']>['endpoints']>[number];

export const betaVersion = 'raven.openyurt.io/v1beta1';
const exposeTypes = ['PublicIP', 'LoadBalancer'];

/** What the webhook refuses. From 1.4 it sees a v1alpha1 Gateway after conversion. */
const checkGatewayAdmission: Rule<Gateway> = (gateway, context) => {
  const field = specOf(context);
  const { exposeType, endpoints = [] } = gateway.spec ?? {};
  const isBeta = hasTrait(context.target, 'gatewayJudgedAsBeta');
  const checkExposeType = isBeta ? checkChoiceOrEmpty : checkUnenforcedChoice;
  checkExposeType(exposeType, field.at('exposeType'), exposeTypes);
  if (endpoints.length === 0) {
    const message =
      'The Gateway has no endpoint, so no node carries its traffic. List a node under "endpoints".';
    const severity = gateway.apiVersion === 'raven.openyurt.io/v1alpha1' ? 'error' : 'warning';
    field.at('endpoints').report('gateway-elects-nobody', message, { severity });
  }

  field.each<Endpoint>('endpoints', endpoints, ({ nodeName, publicIP }, item) => {
    if (!nodeName) item.at('nodeName').missing('Name a node of this gateway.');
    if (publicIP) checkPublicIp(publicIP, item, !isBeta && exposeType === 'LoadBalancer');
  });
  if (isBeta && exposeType !== undefined && exposeTypes.includes(exposeType)) {
    checkNoneBehindNat(endpoints, exposeType, field);
  } else {
    checkSameNat(endpoints, field);
  }

  if (gateway.apiVersion !== betaVersion) return;
  field.each('endpoints', gateway.spec?.endpoints, ({ type }, item) =>
    checkRequiredChoice(type, item.at('type'), ['tunnel', 'proxy']),
  );
  const { tunnelConfig, proxyConfig } = gateway.spec ?? {};
  checkRange(Math.max(tunnelConfig?.Replicas ?? 0, 0), field.at('tunnelConfig', 'Replicas'), 0, 1);
  const proxies = gateway.spec?.endpoints?.filter(({ type }) => type === 'proxy').length ?? 0;
  if (proxyConfig !== undefined && proxyConfig.Replicas > Math.max(proxies, 1)) {
    const message = `${proxyConfig.Replicas} proxies are to be elected from ${count(proxies, 'endpoint')} of type "proxy". Add endpoints, or lower "Replicas".`;
    field.at('proxyConfig', 'Replicas').report('gateway-too-few-proxies', message);
  }
};

function checkPublicIp(publicIP: string, endpoint: Field, isAssigned: boolean): void {
  const field = endpoint.at('publicIP');
  if (isAssigned) {
    const message =
      'The load balancer gives this Gateway its address. Remove "publicIP", or "exposeType".';
    field.report('conflicting-fields', message);
  } else {
    checkIpAddress(publicIP, field);
  }
}

function checkNoneBehindNat(endpoints: readonly Endpoint[], exposeType: string, spec: Field): void {
  spec.each('endpoints', endpoints, ({ underNAT }, item) => {
    if (!underNAT) return;
    const message = `An endpoint behind NAT cannot be exposed as ${exposeType}. Remove "underNAT", or the Gateway's "exposeType".`;
    item.at('underNAT').report('gateway-nat-conflict', message);
  });
}

function checkSameNat(endpoints: readonly Endpoint[], spec: Field): void {
  const expected = endpoints[0]?.underNAT ?? false;
  spec.each('endpoints', endpoints, ({ underNAT = false }, item) => {
    if (underNAT === expected) return;
    const message = `"underNAT" is ${String(underNAT)} here and ${String(expected)} on the first endpoint. Give all endpoints the same value, or put them in separate Gateways.`;
    item.at('underNAT').report('gateway-nat-conflict', message, {
      related: [{ message: 'The first endpoint.', path: spec.at('endpoints', 0).path }],
    });
  });
}

const checkGatewayUpdate: Rule<Gateway> = (gateway, context) => {
  const { previous, target, report } = context;
  if (hasTrait(target, 'gatewayJudgesStoredObject')) {
    checkStoredObject(gateway, context, checkGatewayAdmission);
  }
  if (previous === undefined || gateway.apiVersion === betaVersion) return;
  const { endpoints = [], proxyConfig } = convert(previous, betaVersion).spec ?? {};
  const losesSettings =
    endpoints.some(({ type, port }) => type !== 'tunnel' || (port && port !== tunnelPort)) ||
    Boolean(proxyConfig?.proxyHTTPPort || proxyConfig?.proxyHTTPSPort);
  if (!losesSettings) return;
  const message = `A write in this version turns the stored Gateway's proxies into tunnels, and resets its ports. Write it as ${betaVersion}.`;
  report({ rule: 'lost-in-conversion', path: ['apiVersion'], message });
};

export const gatewayRules = [checkGatewayAdmission, checkGatewayUpdate];
