import { allFields, type SchemaField } from './fields.js';

/** The fields that name an object of each kind. A field that is a reference stands for its name. */
const references: Readonly<Record<string, RegExp>> = {
  ConfigMap: /^ConfigMap\w+\.name$/,
  Secret:
    /^Secret\w+\.(name|secretName)$|\.(imagePullSecrets|secretRef|nodePublishSecretRef)$|^AzureFileVolumeSource\.secretName$/,
  ServiceAccount: /^PodSpec\.serviceAccountName$/,
  PersistentVolumeClaim: /^PersistentVolumeClaimVolumeSource\.claimName$/,
  Service: /^StatefulSetSpec\.serviceName$/,
  PriorityClass: /^PodSpec\.priorityClassName$/,
  StorageClass: /^PersistentVolumeClaimSpec\.storageClassName$/,
  NodePool:
    /^(YurtAppSetSpecV1beta1|WorkloadTweak)\.pools$|^PlatformAdminSpec\w+\.(poolName|nodepools)$|^Device\w*Spec\.nodePool$|^IngressPool\.name$/,
  YurtAppSet: /^OverriderSubject\.name$/,
  YurtAppDaemon: /^OverriderSubject\.name$/,
};

/** kustomize finds the images of containers by itself, in any kind. */
const images =
  /^ContainerImageTweak\.targetImage$|^OverriderImage\.imageClaim$|^YurtIngressSpec\.\w+_image$/;

const templates = /^(DeploymentTemplate|StatefulSetTemplate|PodTemplateSpec)\.metadata$/;
const replicas = /^(Deployment|StatefulSet)Spec\.replicas$/;

const fields = allFields();
/** A pool's patch holds only what differs from the template, so nothing is added to it. */
const templateFields = fields.filter(({ path }) => !path.includes('patch'));

function fieldSpec({ definition }: SchemaField, path: readonly string[], more = ''): string {
  const { group, version, kind } = definition;
  const type = `group: ${group}, version: ${version}, kind: ${kind}`;
  return `- {${type}, path: "${path.join('/')}"${more}}`;
}

/**
 * kustomize adds whatever a path lacks, except for a step that ends in `[]`. So a set gets the
 * field in the template that it has, and no template of the other kind.
 */
function createdFieldSpec(place: SchemaField, ...below: string[]): string {
  const steps = place.path.map((step) =>
    step.replace(/^(deployment|statefulSet)Template$/, '$&[]'),
  );
  return fieldSpec(place, [...steps, ...below], ', create: true');
}

function nameSpec(place: SchemaField): string[] {
  const element = place.shape.type === 'array' ? place.shape.items : place.shape;
  if (element.type === 'string') return [fieldSpec(place, place.path)];
  const isReference = element.type === 'object' && element.name === 'LocalObjectReference';
  return isReference ? [fieldSpec(place, [...place.path, 'name'])] : [];
}

function matching(places: readonly SchemaField[], pattern: RegExp): SchemaField[] {
  return places.filter(({ id }) => pattern.test(id));
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

/**
 * Tells kustomize's transformers where OpenYurt's kinds keep names, labels, images and replicas.
 * No selector is listed: a workload's cannot change once it runs, and the others pick NodePools.
 */
export function configurationText(): string {
  const metadata = matching(templateFields, templates);
  const labels = metadata.map((place) => createdFieldSpec(place, 'labels'));
  const sections = {
    nameReference: Object.entries(references).flatMap(([kind, pattern]) => [
      `- kind: ${kind}`,
      ...indented(['fieldSpecs:', ...matching(fields, pattern).flatMap(nameSpec)]),
    ]),
    commonLabels: labels,
    templateLabels: labels,
    commonAnnotations: metadata.map((place) => createdFieldSpec(place, 'annotations')),
    images: matching(fields, images).map((place) => fieldSpec(place, place.path)),
    // The template of a set that has a topology must not set replicas.
    replicas: matching(templateFields, replicas)
      .filter(
        ({ definition }) =>
          !fields.some((place) => place.definition === definition && place.id === 'Topology.pools'),
      )
      .map((place) => createdFieldSpec(place)),
  };
  const lines = Object.entries(sections).flatMap(([name, specs]) => [`${name}:`, ...specs]);
  return `${lines.join('\n')}\n`;
}
