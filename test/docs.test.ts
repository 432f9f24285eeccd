import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { expect, it } from 'vitest';
import { packagePath } from '../files/package-path.ts';

const inFolder = (folder) => readdirSync(packagePath(folder)).map((name) => `${folder}/${name}`);
const MANUAL = inFolder('docs').filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', 'CHANGELOG.md', 'python/README.md', 'protocol/reducers/incident/README.md', ...MANUAL];

const proseOf = (file) => readFileSync(file, 'utf8').replace(/^```.*?^```/gms, '');

/** As GitHub makes them from headings. */
const anchorsOf = (file) =>
  [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const LINKS = PAGES.flatMap((page) =>
  [...proseOf(packagePath(page)).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    page,
    file: path ? resolve(dirname(packagePath(page)), path) : packagePath(page),
    anchor,
  })),
);

it('every link in the docs leads to a file, and to a heading in it', () => {
  expect(LINKS.length).toBeGreaterThan(100);
  expect(
    LINKS.filter(({ file, anchor }) => !existsSync(file) || (anchor && !anchorsOf(file).includes(anchor))),
  ).toEqual([]);
});

it('the README links to every page, and every picture is shown', () => {
  const targets = (links) => links.map(({ file }) => relative(packagePath(), file));
  expect(targets(LINKS.filter(({ page }) => page === 'README.md'))).toEqual(expect.arrayContaining(MANUAL));
  expect(targets(LINKS)).toEqual(expect.arrayContaining(inFolder('docs/images')));
});
