import type { YurtIngressV1alpha1 } from '@yurt-toolkit/schemas';
import { checkIpAddress, checkRange } from '../../kubernetes/index.js';
import { quote } from '../../model/index.js';
import { checkPoolExists, repeatFinder, specOf } from '../shared/checks.js';
import { earlierRival, lookupBy } from '../shared/lookup.js';
import { relatedTo, type Rule } from '../shared/rule.js';

const ingressesOfPool = lookupBy<YurtIngressV1alpha1>(
  ({ spec }) => spec?.pools?.map(({ name }) => name) ?? [],
);

export const checkIngress: Rule<YurtIngressV1alpha1> = (ingress, context) => {
  const { scope } = context;
  const { pools = [], ingress_controller_replicas_per_pool: replicas } = ingress.spec ?? {};
  const field = specOf(context);
  checkRange(replicas, field.at('ingress_controller_replicas_per_pool'), 0);
  if (pools.length === 0) {
    const message = 'No pool is listed, so no ingress controller runs. Add one under "pools".';
    field.at('pools').report('no-pool-listed', message);
  }

  const isNew = repeatFinder('pool');
  field.each('pools', pools, ({ name, ingress_ips: addresses }, item) => {
    const nameField = item.at('name');
    item.each('ingress_ips', addresses, checkIpAddress);
    if (!name) nameField.missing('Name a NodePool.');
    if (!name || !isNew(name, nameField)) return;
    // The webhook skips its checks on a cluster that has no pool at all.
    const refused = scope.all('NodePool').length > 0;
    const consequence = 'no ingress controller can run there';
    checkPoolExists(name, nameField.path, context, { consequence, refused });
    const rival = earlierRival(ingress, ingressesOfPool(scope.all('YurtIngress'), name));
    if (rival === undefined) return;
    nameField.report(
      'pool-already-taken',
      `The YurtIngress ${quote(rival.resource.metadata.name ?? '')} already lists the pool ${quote(name)}, and a pool can have only one. Remove the pool from one of them.`,
      { related: relatedTo(rival, 'The other YurtIngress.') },
    );
  });
};
