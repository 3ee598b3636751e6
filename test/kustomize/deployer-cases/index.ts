import { ofArgoCd } from './argo-cd.js';
import { ofFleet } from './fleet.js';
import { ofFlux } from './flux.js';
import { ofOtherTools } from './other-tools.js';

export const ofDeployers = [...ofFlux, ...ofArgoCd, ...ofFleet, ...ofOtherTools];
