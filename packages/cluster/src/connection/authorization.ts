import { readFileSync } from 'node:fs';
import { unescape } from 'node:querystring';
import { numberAt } from '@yurt-toolkit/core/model';
import { parseJson } from './http.js';
import type { Profile } from './profile.js';
import type { User } from './user.js';

/** The Authorization header, in kubectl's order of precedence. Empty if there is none. */
export function authorization({ endpoint, user }: Profile, pluginToken = ''): string {
  const { username, password } = endpoint.server;
  const basicAuth = username ? unescape(`${username}:${password}`) : user.basicAuth;
  if (basicAuth) return `Basic ${Buffer.from(basicAuth).toString('base64')}`;
  const token = tokenFromFile(user) || user.token || pluginToken || unexpired(user.idToken);
  return token && `Bearer ${token.trim()}`;
}

/** A file can be renewed, so it wins over a written token for as long as it can be read. */
function tokenFromFile({ token, tokenFile }: User): string {
  if (!tokenFile) return '';
  try {
    const read = readFileSync(tokenFile, 'utf8').trim();
    if (!read) throw new Error(`the tokenFile ${tokenFile} is empty`);
    return read;
  } catch (error) {
    if (token) return '';
    throw error;
  }
}

/** Renewing it can use up the refresh token, so that is left to kubectl, which saves the new one. */
function unexpired(idToken: string | undefined): string {
  if (idToken === undefined) return '';
  const claims = parseJson(Buffer.from(idToken.split('.')[1] ?? '', 'base64url').toString());
  if ((numberAt(claims, ['exp']) ?? 0) * 1000 > Date.now()) return idToken;
  throw new Error(
    'the id-token of its auth-provider "oidc" has expired, and only kubectl renews it',
  );
}
