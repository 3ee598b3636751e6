// @peculiar/x509 throws as it loads unless this came first.
import 'reflect-metadata';
import { createPrivateKey, KeyObject, randomUUID, webcrypto, X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import * as x509 from '@peculiar/x509';

/** A certificate and its private key, as PEM. */
export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

export const day = 24 * 60 * 60 * 1000;

const algorithm = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

export async function createAuthority(lifeMilliseconds: number): Promise<KeyPair> {
  const keys = await generateKeys();
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    // Verifiers look an issuer up by name, so two in one bundle must differ.
    name: `CN=yurt-toolkit ${randomUUID()}`,
    keys,
    signingAlgorithm: algorithm,
    notBefore: allowingForSlowClocks(),
    notAfter: new Date(Date.now() + lifeMilliseconds),
    extensions: [
      new x509.BasicConstraintsExtension(true, 0, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ],
  });
  return asPem(certificate, keys.privateKey);
}

/** A server's certificate, which lasts as long as its authority. */
export async function issueCertificate(authority: KeyPair, host: string): Promise<KeyPair> {
  const issuer = new x509.X509Certificate(authority.cert);
  const secret = createPrivateKey(authority.key).export({ type: 'pkcs8', format: 'der' });
  const keys = await generateKeys();
  const certificate = await x509.X509CertificateGenerator.create({
    subject: 'CN=yurt-toolkit webhooks',
    issuer: issuer.subjectName,
    publicKey: keys.publicKey,
    signingKey: await webcrypto.subtle.importKey('pkcs8', secret, algorithm, false, ['sign']),
    signingAlgorithm: algorithm,
    notBefore: allowingForSlowClocks(),
    notAfter: issuer.notAfter,
    extensions: [
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
      new x509.SubjectAlternativeNameExtension([{ type: isIP(host) ? 'ip' : 'dns', value: host }]),
    ],
  });
  return asPem(certificate, keys.privateKey);
}

/** Whether `issueCertificate` can work with it. */
export function canSign({ cert, key }: KeyPair): boolean {
  try {
    const certificate = new X509Certificate(cert);
    const privateKey = createPrivateKey(key);
    const isP256 = privateKey.asymmetricKeyDetails?.namedCurve === 'prime256v1';
    return isP256 && certificate.ca && certificate.checkPrivateKey(privateKey);
  } catch {
    return false;
  }
}

function generateKeys(): Promise<webcrypto.CryptoKeyPair> {
  return webcrypto.subtle.generateKey(algorithm, true, ['sign', 'verify']);
}

function allowingForSlowClocks(): Date {
  return new Date(Date.now() - day);
}

function asPem(certificate: x509.X509Certificate, privateKey: webcrypto.CryptoKey): KeyPair {
  const key = KeyObject.from(privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
  return { cert: `${certificate.toString('pem').trimEnd()}\n`, key };
}
