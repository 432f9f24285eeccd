import { readdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import type { Source } from '../../../files/document.ts';
import { suggest } from '../../../files/spelling.ts';
import { parseXml, readXmlText } from '../../../files/xml.ts';
import { LIMITS } from '../../../protocol/limits.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import { TABLE_LIMITS } from '../schema.ts';
import { type GeniusFile, isBlank, issuesIn, readProfile } from './genius-xml.ts';

const GENIUS_LIMITS = { fileBytes: 1024 * 1024, files: 500 } as const;

const stemOf = (path: string): string => basename(path).replace(/\.xml$/i, '');

/** Without the hidden files that other systems leave beside the real ones. */
export async function xmlFilesIn(folder: string): Promise<string[]> {
  const names = (await readdir(folder)).filter((name) => /^[^.].*\.xml$/i.test(name));
  return names.sort(new Intl.Collator('en', { numeric: true }).compare).map((name) => join(folder, name));
}

/** A table at which all must accept. Its parties are the profiles named in `chosen` or, without it, all that are filled in. */
export async function readGeniusFolder(folder: string, chosen?: string[]): Promise<Source> {
  const paths = await xmlFilesIn(folder);
  if (paths.length > GENIUS_LIMITS.files) {
    throw new Refusal('invalid', `${folder}: has ${paths.length} XML files, and the limit is ${GENIUS_LIMITS.files}.`);
  }
  const named = chosen?.map((name) => findProfile(folder, paths, name));
  const { domain, profiles } = await sortFiles(folder, paths, named);
  const seated = named ? profiles : profiles.filter((profile) => !isBlank(profile));
  const blank = seated.find(isBlank);
  if (blank)
    throw new Refusal('invalid', `${blank.path}: is not filled in: every weight is 0. Choose another profile.`);
  if (seated.length < 1 || seated.length > TABLE_LIMITS.parties) {
    const count = `${folder}: has ${seated.length} profiles, and a table seats 1 to ${TABLE_LIMITS.parties}.`;
    throw new Refusal('invalid', `${count}${seated.length > 0 ? ' Choose among them with --parties FILE,FILE,…' : ''}`);
  }

  const issues = issuesIn(domain);
  const left = profiles.filter((profile) => !seated.includes(profile)).map(({ path }) => basename(path));
  const value = {
    domain: 'table',
    name: basename(resolve(folder)),
    ...(left.length > 0 && {
      description: `Left out, as not filled in: ${left.join(', ')}`.slice(0, LIMITS.textLength),
    }),
    issues: issues.map(({ id, options }) => ({ id, options })),
    parties: seated.map((profile) => ({ id: idOf(profile.path), ...readProfile(profile, issues) })),
  };
  const locate: Source['locate'] = ([section, index]) =>
    section === 'parties'
      ? `${seated[Number(index)]?.path ?? folder}:1`
      : `${domain.path}:${issues[Number(index)]?.element.lineNumber ?? 1}`;
  return { value, locate };
}

function idOf(path: string): string {
  const id = stemOf(path)
    .normalize('NFC')
    .replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '_');
  return id.replace(/^[._-]+/, '').slice(-LIMITS.idLength);
}

/** Only what the folder lists can match, so a name cannot lead outside it. */
function findProfile(folder: string, paths: string[], name: string): string {
  const stem = stemOf(name.trim());
  const found =
    paths.find((path) => stemOf(path) === stem) ??
    paths.find((path) => stemOf(path).toLowerCase() === stem.toLowerCase());
  if (found) return found;
  const advice = suggest(
    `${stem}.xml`,
    paths.map((path) => basename(path)),
  );
  throw new Refusal('invalid', `--parties: ${folder} has no "${name.trim()}". ${advice}`);
}

/** A profile that is not among `named` may be damaged, since it is not used. */
async function sortFiles(
  folder: string,
  paths: string[],
  named: string[] | undefined,
): Promise<{ domain: GeniusFile; profiles: GeniusFile[] }> {
  const files: GeniusFile[] = [];
  for (const path of paths) {
    const text = await readXmlText(path, GENIUS_LIMITS.fileBytes, { detectEncoding: true });
    if (named && !named.includes(path) && !/<negotiation_template/i.test(text)) continue;
    files.push({ path, root: parseXml(text, path, { bareAmpersands: true }) });
  }
  const rootedAt = (tag: string): GeniusFile[] => files.filter(({ root }) => root.tagName.toLowerCase() === tag);
  const [domains, profiles] = [rootedAt('negotiation_template'), rootedAt('utility_space')];
  const [domain] = domains;
  if (!domain || domains.length > 1) {
    const found = domains.map(({ path }) => basename(path)).join(' and ') || 'none';
    throw new Refusal(
      'invalid',
      `${folder}: a Genius folder needs one domain file, which starts with <negotiation_template>, and this has ${found}.`,
    );
  }
  const profileAt = (path: string, index: number): GeniusFile => {
    if (named?.indexOf(path) !== index) throw new Refusal('invalid', `--parties: names ${basename(path)} twice.`);
    const profile = profiles.find((file) => file.path === path);
    if (profile) return profile;
    throw new Refusal('invalid', `--parties: ${basename(path)} is not a profile, which starts with <utility_space>.`);
  };
  return { domain, profiles: named?.map(profileAt) ?? profiles };
}
