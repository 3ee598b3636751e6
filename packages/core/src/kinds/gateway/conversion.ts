import { isObject, listAt } from '../../model/index.js';
import {
  editItems,
  editMap,
  type Fields,
  withFields,
  without,
} from '../shared/conversion/fields.js';
import type { VersionPair } from '../shared/conversion/step.js';
import { tunnelPort } from './defaults.js';

export const gatewayVersions: readonly VersionPair[] = [
  {
    older: 'raven.openyurt.io/v1alpha1',
    newer: 'raven.openyurt.io/v1beta1',
    up: { map: alphaToBeta },
    down: { map: betaToAlpha },
  },
];

function alphaToBeta(alpha: Fields): Fields {
  const gateway = editMap(alpha, 'spec', (spec) =>
    withFields(spec, {
      endpoints: editItems(spec.endpoints, asTunnel),
      proxyConfig: { Replicas: 1 },
      tunnelConfig: { Replicas: 1 },
    }),
  );
  return editMap(gateway, 'status', ({ activeEndpoint: active, ...status }) =>
    withFields(status, { activeEndpoints: isObject(active) ? [asTunnel(active)] : undefined }),
  );
}

function betaToAlpha(beta: Fields): Fields {
  const gateway = editMap(beta, 'spec', (spec) =>
    withFields(without(spec, ['proxyConfig', 'tunnelConfig']), {
      endpoints: editItems(spec.endpoints ?? [], asAlphaEndpoint),
    }),
  );
  const [active] = listAt(beta, ['status', 'activeEndpoints']);
  return editMap(gateway, 'status', (status) =>
    withFields(status, {
      activeEndpoints: undefined,
      activeEndpoint: isObject(active) ? asAlphaEndpoint(active) : undefined,
    }),
  );
}

function asTunnel(endpoint: Fields): Fields {
  return { ...endpoint, type: 'tunnel', port: tunnelPort };
}

function asAlphaEndpoint(endpoint: Fields): Fields {
  return without(endpoint, ['type', 'port', 'publicPort', 'natType']);
}
