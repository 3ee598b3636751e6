import { type Case, set, withMemory } from './files.js';

export const ofOtherTools: Case[] = [
  [
    'what SOPS has encrypted is unknown, and the rest is checked',
    {
      'web.yaml': `${withMemory.replace('${MEMORY}', 'ENC[AES256_GCM,data:AA==,type:str]')}  pols: []\nsops: { version: 3.9.0 }\n`,
    },
    ['web.yaml unknown-field'],
  ],

  [
    "ytt's expressions are unknown",
    { 'web.yaml': set.replace('nginx:1.27', '#@ data.values.image') },
    [],
  ],
];
