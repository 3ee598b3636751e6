import {
  conversionAnnotation,
  convertObject,
  writtenForm,
  type WorkloadResource,
} from '../../kinds/index.js';
import { annotationOf } from '../../kinds/shared/conversion/fields.js';
import { type Draft, draftOf, type Job, refusal, refused } from '../draft.js';
import { underWorkload } from './template.js';
import { betaDrafts } from './to-beta.js';

/** Drafts for a set that our own conversion has marked; undefined for any other. */
export function storedDrafts(job: Job<WorkloadResource>, version: string): Draft[] | undefined {
  if (annotationOf(job.written, conversionAnnotation) !== undefined) {
    const message =
      'This is an older view of a v1beta1 set, and a part of that is only in this annotation. Export it as v1beta1 instead.';
    return version === 'v1beta1' && job.resource.apiVersion.endsWith('v1alpha1')
      ? [refused([refusal(['metadata', 'annotations', conversionAnnotation], message)])]
      : undefined;
  }
  const { resource, storedPath } = writtenForm(job.resource);
  const written = convertObject(job.written, resource.apiVersion);
  if (!storedPath || !written || job.to.openyurt === 'embedded') return undefined;
  if (version === 'v1alpha1') {
    const to = ['spec', 'workloadTemplate'];
    return [{ ...draftOf(written), moves: [{ from: underWorkload(to), to }] }];
  }
  const from = { ...job.from, openyurt: 'embedded' } as const;
  return Array.from(betaDrafts({ ...job, written, resource, from }), (draft) => ({
    ...draft,
    moves: draft.moves.map((move) => ({ ...move, from: storedPath(move.from) })),
    remarks: draft.remarks.map((remark) => ({ ...remark, path: storedPath(remark.path) })),
  }));
}
