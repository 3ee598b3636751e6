import { messageOf } from '@yurt-toolkit/cluster';
import { convertObject } from '@yurt-toolkit/core/kinds';
import { isList, isObject, quote, textAt, valueAt } from '@yurt-toolkit/core/model';
import { reviewWith } from './review.js';
import type { Route } from './server.js';

export const conversionRoute: Route = {
  // The API server sends a whole list in one review.
  largestMebibytes: 64,
  answer: (review) => reviewWith('ConversionReview', review, convertAll(review)),
  refuse: ({ message }, review) => reviewWith('ConversionReview', review, failure(message)),
};

function convertAll(review: unknown): object {
  const apiVersion = textAt(review, ['request', 'desiredAPIVersion']);
  const objects = valueAt(review, ['request', 'objects']);
  if (apiVersion === undefined || !isList(objects) || !objects.every(isObject)) {
    return failure(
      'This is not a ConversionReview. Send a request with a desiredAPIVersion and a list of objects.',
    );
  }
  const convertedObjects: unknown[] = [];
  for (const object of objects) {
    const text = (...path: string[]): string => quote(textAt(object, path) ?? '');
    const fail = (why: string): object =>
      failure(
        `The ${text('kind')} ${text('metadata', 'name')} cannot be converted from ${text('apiVersion')} to ${quote(apiVersion)}: ${why}`,
      );
    try {
      const converted = convertObject(object, apiVersion);
      if (converted === undefined) return fail('that kind lacks one of them. Use another version.');
      convertedObjects.push(converted);
    } catch (error) {
      return fail(`${messageOf(error)}. Use the version that it is stored in.`);
    }
  }
  return { convertedObjects, result: { status: 'Success' } };
}

function failure(message: string): object {
  return { result: { status: 'Failure', message } };
}
