import { expect, test } from 'vitest';
import { readSiteList } from './index.js';

const lyon = { name: 'lyon', type: 'Edge', labels: { store: '0042' }, annotations: {} };

test.each([
  ['commas', 'name,store\nlyon,0042\n'],
  ['semicolons, a byte order mark and CRLF', '\ufeff"name";"store"\r\n"lyon";"0042"\r\n'],
  ['tabs, and the name last', 'store\tName\n0042\tlyon'],
  ['empty rows and columns', ';;\nname;store;\n\n;;\n lyon ; 0042 ;\n;;\n'],
  ['a title above the header', 'sep=;\nShops, by name;\nname;store\nlyon;0042\n'],
  ['a formula that keeps zeros', 'name,store\nlyon,"=""0042"""\n'],
  ['a title over two lines', 'name,"store\n"\nlyon,0042\n'],
])('reads a list with %s', (_, text) => {
  expect(readSiteList(text)).toEqual({ sites: [lyon], notes: [], faults: [] });
});

test('a column that a label cannot hold is an annotation in every row', () => {
  const { sites, notes } = readSiteList('name;Île Name;type\na;Ré, north;cloud\nb;Yeu;\nc\n');
  expect(sites).toEqual([
    {
      name: 'a',
      type: 'Cloud',
      labels: { type: 'cloud' },
      annotations: { 'ile-name': 'Ré, north' },
    },
    { name: 'b', type: 'Edge', labels: { 'ile-name': 'Yeu' }, annotations: { 'ile-name': 'Yeu' } },
    { name: 'c', type: 'Edge', labels: {}, annotations: {} },
  ]);
  expect(notes).toHaveLength(3);
});

test.each([
  ['name,a\r\nx,"1\r\n2"\r\n\r\nSt Malo,1\r\n', 5, 'The name "St Malo" contains "S"'],
  ['name\nx\ny\nx\n', 4, 'also on line 2'],
  ['name,a\n,1\n', 2, 'has no name'],
  ['name,a\nx,1,5\n', 2, '"5" stands in a column with no title'],
  ['name,a\nx,1\ny,"2\nz,3\n', 3, 'not closed'],
  ['name,a b,A B\nx,1,2\n', 1, '2 columns have the key "a-b"'],
  ['name,店\nx,1\n', 1, 'The title "店"'],
  ['name,a\nx,1\nname,a\n', 3, 'repeats the header'],
  ['\nname,a\n', 2, 'No row follows'],
])('names the line of the fault in %j', (text, line, words) => {
  expect(readSiteList(text).faults).toEqual([{ line, message: expect.stringContaining(words) }]);
});

test('asks for the column "name"', () => {
  expect(() => readSiteList('site,size\nlyon,large\n')).toThrow('No column is called "name"');
});
