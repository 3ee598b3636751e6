import { textAt } from '@yurt-toolkit/core/model';

const groups = {
  AdmissionReview: 'admission.k8s.io',
  ConversionReview: 'apiextensions.k8s.io',
} as const;

/** Wraps a response in a review of the version that was asked in, or of v1 if that is unknown. */
export function reviewWith(kind: keyof typeof groups, asked: unknown, response: object): object {
  const older = `${groups[kind]}/v1beta1`;
  return {
    apiVersion: textAt(asked, ['apiVersion']) === older ? older : `${groups[kind]}/v1`,
    kind,
    response: { uid: textAt(asked, ['request', 'uid']) ?? '', ...response },
  };
}
