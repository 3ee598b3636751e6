import type { YurtIngressV1alpha1 } from '@yurt-toolkit/schemas';

const controllerImage = 'k8s.gcr.io/ingress-nginx/controller:v0.48.1';
const certificateImage = 'docker.io/jettech/kube-webhook-certgen:v1.5.1';

export function withIngressDefaults(ingress: YurtIngressV1alpha1): YurtIngressV1alpha1 {
  const written = ingress.spec ?? {};
  const spec = {
    ...written,
    ingress_controller_replicas_per_pool: written.ingress_controller_replicas_per_pool || 1,
    ingress_controller_image: written.ingress_controller_image || controllerImage,
    ingress_webhook_certgen_image: written.ingress_webhook_certgen_image || certificateImage,
  };
  return { ...ingress, spec };
}
