import { argoCd } from './argo-cd.js';
import type { Deployer } from './deployer.js';
import { fleet } from './fleet.js';
import { flux } from './flux.js';
import { helm } from './helm.js';
import { kustomize } from './kustomize.js';

export const deployers: readonly Deployer[] = [kustomize, flux, argoCd, fleet, helm];
