import { int32, listOf, object, optional, required, string, strings, usually } from '../build.js';
import { defineKind, type KindDefinition } from '../definition.js';
import { ageColumn, column } from './common.js';
import { jsonPatch } from './workload-template.js';

const subject = object('OverriderSubject', {
  apiVersion: optional(
    usually('apps.openyurt.io/v1alpha1'),
    'Its API version. OpenYurt matches no subject that leaves this out.',
  ),
  kind: optional(usually('YurtAppSet', 'YurtAppDaemon'), 'Its kind.'),
  name: required(string, "Its name, in the overrider's namespace."),
});

const image = object('OverriderImage', {
  containerName: required(
    string,
    "The name of a container or init container in the subject's template.",
  ),
  imageClaim: required(string, 'The image that it runs in these pools.'),
});

const item = object('OverriderItem', {
  replicas: optional(int32, 'How many pods run in each of these pools.'),
  image: optional(
    image,
    "Replaces one container's image. It is ignored if this item also has `replicas`.",
  ),
});

const entry = object('OverriderEntry', {
  pools: required(
    strings,
    'The pools that this entry applies to, by name. `*` stands for all, and `-NAME` is meant to leave one out.',
  ),
  items: optional(listOf(item), 'Changes of replicas and images, one change to an item.'),
  patches: optional(
    listOf(jsonPatch('OverriderPatch', '{{nodepool}}')),
    "JSON Patch operations for any other change. They run in order, after this entry's items.",
  ),
});

export const yurtAppOverrider: KindDefinition[] = defineKind(
  {
    kind: 'YurtAppOverrider',
    group: 'apps.openyurt.io',
    plural: 'yurtappoverriders',
    shortNames: ['yao'],
    namespaced: true,
    categories: {},
    statusSubresource: false,
    embedded: true,
    description:
      'Adjusts the Deployments of a v1alpha1 YurtAppSet or a YurtAppDaemon pool by pool. In a v1beta1 YurtAppSet, `workloadTweaks` do that.',
  },
  {
    version: 'v1alpha1',
    served: { since: '1.4', until: '1.6' },
    deprecated: { since: '1.5', until: '1.6' },
    columns: [
      column('Subject', 'string', '.subject.kind'),
      column('Name', 'string', '.subject.name'),
      ageColumn('AGE'),
    ],
    fields: {
      subject: required(
        subject,
        'The resource to adjust. It can have only one overrider, and this cannot change later.',
      ),
      entries: required(
        listOf(entry),
        'The adjustments. Every entry that matches a pool applies to it, in order.',
      ),
    },
  },
);
