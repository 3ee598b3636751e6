import { describe, expect, it } from 'vitest';
import { selectControllers } from './selection.js';

const provided = ['nodepool', 'yurtappset', 'platformadmin'];

describe('selectControllers', () => {
  it.each([
    [[], provided],
    [[''], provided],
    [['*'], provided],
    [['-nodelifecycle,-platformadmin,*'], ['nodepool', 'yurtappset']],
    [
      ['*', '-platform-admin-controller'],
      ['nodepool', 'yurtappset'],
    ],
    [['yurtappset, -yurtappset'], ['yurtappset']],
    [['-nodepool'], []],
  ])('reads %j', (list, enabled) => {
    expect(selectControllers(list, provided).enabled).toEqual(enabled);
  });

  it('tells named controllers from those that only upstream has', () => {
    expect(selectControllers(['nodepool,csr-approver-controller,-podbinding,*'], provided)).toEqual(
      {
        enabled: provided,
        named: ['nodepool'],
        notProvided: ['csrapprover'],
      },
    );
  });

  it('refuses an unknown name, with the likely one', () => {
    expect(() => selectControllers(['YurtAppSet'], provided)).toThrow('Did you mean "yurtappset"?');
    expect(() => selectControllers(['-*'], provided)).toThrow('no controller named "*"');
  });
});
