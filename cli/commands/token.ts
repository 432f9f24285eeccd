import { randomBytes } from 'node:crypto';
import { type Command, Option } from 'commander';
import { z } from 'zod';
import { ROLES, type Role, type Token, tokenRequestSchema } from '../../features/access/shapes.ts';
import { tokensOf } from '../../features/access/store.ts';
import type { Archive } from '../../service/process/archive.ts';
import { parsedBy } from '../options.ts';
import { inert, print, printError, printJson } from '../output.ts';
import { userName } from '../user.ts';
import { DEFAULT_PORT } from './serve.ts';

const DEFAULT_URL = `http://127.0.0.1:${DEFAULT_PORT}`;

type Access = typeof import('../../features/access/access.ts');
type Output = { json?: boolean };

export function addToken(program: Command): void {
  const token = program.command('token').description('Make, list, renew and revoke access tokens.');
  const command = (name: string, description: string): Command =>
    token.command(name).description(description).option('--json', 'print JSON, and nothing else');

  command('create', 'Make a token, and print it this once.')
    .argument(
      '<name>',
      'whom the record names for its writes; no other token may have had it',
      parsedBy(tokenRequestSchema.shape.name),
    )
    .addOption(new Option('--role <role>', 'what it may do').choices(ROLES).default('viewer'))
    .action(async (name: string, { role, json }: Output & { role: Role }) => {
      const request = { id: `token-${randomBytes(4).toString('hex')}`, name, role };
      const issued = await withAccess((access, archive) => access.issueToken(archive, request, userName()));
      if (json) return printJson(issued);
      printError(`Made ${lineOf(issued)}. Keep the token: it is not shown again.`);
      print(issued.secret ?? '');
    });

  command('list', 'List the tokens, without their secrets.').action(async ({ json }: Output) => {
    const tokens = await withAccess((_access, archive) => tokensOf(archive.store).list());
    if (json) printJson({ tokens });
    else print(tokens.map(lineOf).join('\n') || 'There are no tokens yet.');
  });

  command('renew', 'Replace the secret of a token that was lost or has leaked, and print the new one this once.')
    .argument('<id>', 'as "muster token list" shows it')
    .action(async (id: string, { json }: Output) => {
      const renewed = await withAccess((access, archive) => access.renewToken(archive, id, userName()));
      if (json) return printJson(renewed);
      printError(`Renewed ${lineOf(renewed)}. The old secret, its links and its sessions have ended.`);
      print(renewed.secret ?? '');
    });

  command('revoke', 'Revoke a token, with its links and sessions.')
    .argument('<id>', 'as "muster token list" shows it')
    .action(async (id: string, { json }: Output) => {
      const revoked = await withAccess((access, archive) => access.revokeToken(archive, id, userName()));
      if (json) printJson(revoked);
      else print(lineOf(revoked));
    });

  command('link', 'Print a sign-in link that works once, within an hour.')
    .argument('[id]', 'the token to sign in with', 'admin')
    .option(
      '--url <url>',
      `the server's address (default: MUSTER_PUBLIC_URL, or else ${DEFAULT_URL})`,
      parsedBy(z.url({ protocol: /^https?$/ })),
    )
    .action(async (id: string, { url, json }: Output & { url?: string }) => {
      const signInLink = await withAccess((access, archive) =>
        access.signInLink(archive, url ?? archive.settings.publicUrl?.href ?? DEFAULT_URL, id, { by: userName() }),
      );
      if (json) printJson({ signInLink });
      else print(signInLink);
    });
}

async function withAccess<Result>(use: (access: Access, archive: Archive) => Promise<Result>): Promise<Result> {
  const [{ withArchive }, access] = await Promise.all([
    import('../lifetime.ts'),
    import('../../features/access/access.ts'),
  ]);
  return withArchive((archive) => use(access, archive));
}

function lineOf({ id, name, role, revokedBy }: Token): string {
  return inert(`${id} (${role}) for ${name}${revokedBy === null ? '' : `, revoked by ${revokedBy}`}`);
}
