import { hasTrait } from '@yurt-toolkit/schemas';
import { checkLabelValue, isLabelValue } from '../../kubernetes/index.js';
import { quote, renameTo, textAt, valueAt } from '../../model/index.js';
import { desiredPoolLabel, gatewayLabel, hostNetworkKey, nodeLabel } from '../../model/keys.js';
import type { NodePool } from '../node-pool/defaults.js';
import { checkPoolExists } from '../shared/checks.js';
import { annotationOf } from '../shared/conversion/fields.js';
import { knowsOf, lookupBy } from '../shared/lookup.js';
import { checkSwitch, reportNoEffect, type Use, type WellKnownKey } from './key.js';

const autonomyKey = 'node.beta.openyurt.io/autonomy';
const bindingKey = 'apps.openyurt.io/binding';
const goDuration = /^[+-]?(?:0|(?:(?:\d+(?:\.\d*)?|\.\d+)(?:ns|us|µs|μs|ms|s|m|h))+)$/;
const poolsOfNode = lookupBy<NodePool>(({ status }) => status?.nodes ?? []);

export const nodeKeys: readonly WellKnownKey[] = [
  { key: autonomyKey, section: 'annotations', check: checkSwitch },
  { key: bindingKey, section: 'annotations', check: checkSwitch },
  {
    key: 'node.openyurt.io/autonomy-duration',
    section: 'annotations',
    only: { trait: 'nodeHasAutonomyDuration', otherwise: `Before 1.6, use ${autonomyKey}.` },
    check: checkAutonomyDuration,
  },
  { key: nodeLabel, section: 'labels', check: checkPoolLabel },
  { key: desiredPoolLabel, section: 'labels', check: checkDesiredPool },
  { key: 'openyurt.io/is-edge-worker', section: 'labels', check: checkSwitch },
  {
    key: hostNetworkKey,
    section: 'labels',
    only: { trait: 'poolHasHostNetwork', otherwise: 'Host-network pools need 1.4.' },
    check: checkSwitch,
  },
  { key: gatewayLabel, section: 'labels', check: checkGatewayLabel },
];

function checkAutonomyDuration(use: Use): void {
  const { value, field, object } = use;
  if (!goDuration.test(value)) {
    const days = /^(\d{1,5})d$/.exec(value)?.[1];
    field.report(
      'invalid-key-value',
      `${quote(value)} is not a duration, so the node's pods are not protected. Write it as "30m" or "2h"; hours are the largest unit.`,
      days === undefined ? {} : { repair: field.changeTo(`${Number(days) * 24}h`) },
    );
    return;
  }
  const stronger = [autonomyKey, bindingKey].find((key) => annotationOf(object, key) === 'true');
  const isLimited = !value.startsWith('-') && /[1-9]/.test(value);
  if (stronger === undefined || !isLimited) return;
  reportNoEffect(use, `beside ${stronger}, which keeps pods for ever. Remove one of the two.`);
}

function checkPoolLabel(use: Use): void {
  const { field, object, context } = use;
  if (hasTrait(context.target, 'nodeJoinsByPoolLabel')) {
    checkJoin(use);
  } else if (textAt(object, ['metadata', 'labels', desiredPoolLabel]) === undefined) {
    field.report(
      'key-of-other-release',
      `In OpenYurt ${context.target.openyurt} the controller writes this label, and it puts no node in a pool. Use ${desiredPoolLabel}.`,
      { anchor: 'key', repair: renameTo(field.path, desiredPoolLabel) },
    );
  }
}

function checkDesiredPool(use: Use): void {
  const { value, field, object, context } = use;
  const actual = textAt(object, ['metadata', 'labels', nodeLabel]);
  if (!actual || !hasTrait(context.target, 'nodeJoinsByPoolLabel')) {
    checkJoin(use);
  } else if (actual !== value) {
    const message = `The node stays in the pool ${quote(actual)}: this label only fills in an empty ${nodeLabel}. Remove it.`;
    field.report('key-without-effect', message, { anchor: 'key' });
  }
}

function checkJoin({ value, field, object, context }: Use): void {
  const { scope, target } = context;
  checkLabelValue(value, field);
  if (!value || !isLabelValue(value)) return;
  const refused = hasTrait(target, 'nodeWebhookGuardsPools');
  checkPoolExists(value, field.path, context, { consequence: 'the node cannot join', refused });

  const node = valueAt(object, ['metadata', 'name']);
  if (!refused || !scope.complete || typeof node !== 'string') return;
  const present = poolsOfNode(scope.all('NodePool'), node).map(({ resource }) => resource);
  const pool = present[0]?.metadata.name;
  if (pool === undefined || present.some(({ metadata }) => metadata.name === value)) return;
  const next = hasTrait(target, 'nodePoolLabelRemovable')
    ? 'Drain it and remove the label, then add the new one.'
    : 'Drain and delete the node, then join it again with the new label.';
  const message = `The node is in the pool ${quote(pool)}, and its pool label cannot be changed. ${next}`;
  field.report('immutable-field', message);
}

function checkGatewayLabel({ value, field, context: { scope } }: Use): void {
  checkLabelValue(value, field);
  if (!value || !isLabelValue(value) || scope.find('Gateway', value) !== undefined) return;
  if (!knowsOf('Gateway', scope)) return;
  const message = `There is no Gateway ${quote(value)} for the node to join. Create it, or correct the name.`;
  field.report('invalid-key-value', message);
}
