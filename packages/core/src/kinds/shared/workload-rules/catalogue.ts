import type { CatalogueSection } from '../../../model/index.js';

export const workloads = {
  'no-workload-template': {
    severity: 'error',
    summary: 'A set or daemon has neither a Deployment nor a StatefulSet template.',
    explanation:
      'There is nothing to run. Add "deploymentTemplate" or "statefulSetTemplate" under "workloadTemplate".',
  },
  'two-workload-templates': {
    severity: 'error',
    summary: 'A set or daemon has both a Deployment and a StatefulSet template.',
    explanation:
      'One resource makes one kind of workload. Give the other template a resource of its own.',
  },
  'workload-labels-not-selected': {
    severity: 'error',
    summary: "spec.selector does not match the template's own labels.",
    explanation:
      "In v1alpha1 the selector must match the workload's labels, in the template's metadata, as well as the pods'.",
  },
  'selector-without-match-labels': {
    severity: 'error',
    summary: "A workload's selector has only expressions, which crashes OpenYurt's manager.",
    explanation:
      'The controller adds the pool\'s label to "matchLabels" without creating that map. No workload is made, and every other controller in the manager stops too. Give "matchLabels" at least one label.',
  },
  'ignored-template-field': {
    severity: 'warning',
    summary: 'A field of the template never reaches the workloads.',
    explanation:
      "The controller chooses each workload's name and namespace. In v1alpha1 it also takes the selector and revisionHistoryLimit from the set, and copies only some fields of a StatefulSet.",
  },
  'generated-name-invalid': {
    severity: 'error',
    summary:
      'The names of a resource and its pool make a workload name or label that Kubernetes refuses.',
    explanation:
      "A revision's name is a label value, which leaves 52 characters for the resource's name. A pool's name can have 63. For StatefulSets the two together can have 45, and no dots.",
  },
  'forbidden-workload-update': {
    severity: 'error',
    summary: "An update changes something that OpenYurt's webhook keeps fixed.",
    explanation:
      'A v1beta1 set keeps its kind of workload. A v1alpha1 set or daemon keeps all of its template but the pod template and the strategy, and each pool keeps its node term and tolerations. An overrider keeps its subject.',
  },
  'no-pools': {
    severity: 'warning',
    summary: 'A set names and selects no pool.',
    explanation: 'It is accepted, and runs nothing.',
  },
  'selector-matches-no-pool': {
    severity: 'warning',
    summary: 'A nodepoolSelector matches none of the known NodePools.',
    explanation:
      'It is reported only when the input or the cluster has NodePools to compare with. Labels that the NodePool webhook adds, such as the type, are taken into account.',
  },
  'selector-near-miss': {
    severity: 'warning',
    summary:
      'A nodepoolSelector has a label that no NodePool has, beside one that is nearly the same.',
    explanation:
      'The selector still matches some pools, so a slip in one value would go unnoticed while the workloads of the others are removed. It is not repaired for you, because the repair changes where the set runs.',
  },
  'selector-aimed-at-node-labels': {
    severity: 'warning',
    summary: 'A nodepoolSelector looks for labels that a NodePool gives to its nodes.',
    explanation:
      "Selectors read a NodePool's metadata.labels. Those under spec.labels are put on its nodes instead.",
  },
  'untolerated-pool-taint': {
    severity: 'warning',
    summary: "A pool's nodes have a taint that the pods do not tolerate.",
    explanation:
      'A YurtAppSet confines pods to the pool but, unlike a YurtAppDaemon, adds no tolerations. The pods stay Pending.',
  },
  'invalid-patch-path': {
    severity: 'error',
    summary: "A patch's path cannot exist in a Deployment or StatefulSet.",
    explanation:
      'A path is a JSON pointer that starts at the whole workload, as in /spec/template/spec/containers/0/image. A "/" inside a key is written "~1".',
  },
  'patch-does-not-apply': {
    severity: 'error',
    summary: "A step of a patch's path is missing from a pool's workload.",
    explanation:
      'A JSON patch does not create the maps and lists on its way, and finds items by position. To give a container its first variable, add the whole list.',
  },
  'patch-without-value': {
    severity: 'warning',
    summary: 'An "add" or "replace" has no value.',
    explanation:
      "The value is then null, which unsets the field or does nothing. In a list of objects, OpenYurt's manager adds an empty one.",
  },
  'patch-of-reserved-field': {
    severity: 'warning',
    summary: 'A patch sets a name, label or annotation that belongs to the controller.',
    explanation:
      "The controller finds its workloads and pods by these. The embedded controller puts its own value back; OpenYurt's loses track of the workload.",
  },
  'invalid-merge-patch': {
    severity: 'error',
    summary: "A v1alpha1 pool's strategic merge patch cannot be applied.",
    explanation:
      'Each item of a merged list needs its key, such as a container\'s "name", and directives such as $patch must be well formed.',
  },
  'unknown-container': {
    severity: 'warning',
    summary: 'An image is set for a container that the template does not have.',
    explanation:
      "The name is not checked, so the pool silently keeps the old image. A v1alpha1 pool's patch adds a second container as well.",
  },
  'tweak-without-effect': {
    severity: 'warning',
    summary: "A tweak, or an overrider's entry, can change nothing.",
    explanation:
      'It is aimed at no pool, it is empty, or all that it sets is set again later. Tweaks apply in order, and patches after all replicas and images.',
  },
  'unreplaced-placeholder': {
    severity: 'warning',
    summary: 'A placeholder is never replaced.',
    explanation:
      "A YurtAppSet replaces {{nodepool-name}} and an overrider {{nodepool}}, each only in the value of a patch. The embedded controller also replaces {{nodepool-label:KEY}} and {{nodepool-annotation:KEY}} in a YurtAppSet's. Nothing fills in any other. Where the braces make the value invalid, this is an error.",
  },
  'placeholder-needs-embedded': {
    severity: 'error',
    summary: "A patch asks for a pool's label or annotation, which OpenYurt does not fill in.",
    explanation:
      "Only the embedded controller replaces {{nodepool-label:KEY}} and {{nodepool-annotation:KEY}}. OpenYurt's manager would give the pods the placeholder itself.",
  },
  'missing-pool-value': {
    severity: 'error',
    summary: 'A NodePool lacks the label or annotation that a patch asks for.',
    explanation:
      "The controller holds that pool back: it keeps the workload that it has, or gets none, while the other pools go on. The values come from the NodePool's own metadata, and not from spec.labels or spec.annotations, which are for its nodes.",
  },
  'refused-by-webhook': {
    severity: 'error',
    summary: "OpenYurt's webhook refuses a set whose workloads would be valid.",
    explanation:
      "From 1.5 the webhook does not check the real workloads. It applies each tweak alone to the template's bare spec, which has no metadata and nothing that the controller adds, with an empty pool name. Earlier ones refuse a StatefulSet's partition. In v1alpha1 resources, a startup probe must spell out Kubernetes' defaults.",
  },
  'webhook-stricter-than-server': {
    severity: 'error',
    summary: "OpenYurt's webhook refuses a pod that Kubernetes accepts.",
    explanation:
      "The webhook runs Kubernetes' validation from its own, often older, library and with none of the API server's leniencies, so it refuses privileged containers, for one. The embedded controller runs such a pod.",
  },
  'field-dropped-by-release': {
    severity: 'warning',
    summary: "A field is newer than the Kubernetes types in OpenYurt's manager, which drops it.",
    explanation:
      'Releases up to 1.4 are built on Kubernetes 1.22, 1.5 on 1.28, 1.6 on 1.31 and 1.7 on 1.34. A later field is lost without a message, even if the cluster has it.',
  },
  'patch-merged-by-release': {
    severity: 'warning',
    summary: 'OpenYurt gives a JSON patch another result than RFC 6902 does.',
    explanation:
      'It decodes the patched workload over the old one. A removed field stays, a replaced map is merged, and list items that move inherit fields from those that had their places. "render" and the embedded controller follow the RFC.',
  },
  'statefulset-unsupported': {
    severity: 'error',
    summary: 'The target never creates StatefulSets from this resource.',
    explanation:
      "No release runs a YurtAppDaemon's statefulSetTemplate, and the webhook of 0.6 crashes on a set that has one. The embedded controller runs both.",
  },
  'history-limit-left-to-webhook': {
    severity: 'info',
    summary: 'revisionHistoryLimit is unset, and only the webhook fills it in.',
    explanation:
      'If the resource is stored before the webhook is installed, as can happen within one Helm release, the manager crashes in a loop until the field is set.',
  },
} as const satisfies CatalogueSection;
