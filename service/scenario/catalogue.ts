import { z } from 'zod';
import { parseDocument } from '../../files/document.ts';
import type { Domain } from '../../protocol/domain.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { AGENT_KINDS } from '../../protocol/scenario.ts';
import type { Catalogue } from '../shapes/catalogue.ts';
import type { StartBody } from '../shapes/writes.ts';
import {
  ATTACHMENT_BYTES,
  amongUploads,
  type NamedText,
  requireAttachmentsFit,
  withAttachments,
} from './attachments.ts';
import { loadPreset } from './load.ts';
import { presetNames } from './presets.ts';
import { type LoadedScenario, validateScenario } from './validate.ts';

export async function describeCatalogue(domains: readonly Domain[]): Promise<Catalogue> {
  const presets = (await presetNames()).map(async (id) => {
    const loaded = await loadPreset(id, domains);
    const { domain, name, description = null } = loaded.scenario;
    const seats = loaded.domain.roster(loaded.scenario).map((role) => ({ id: role.id, name: role.name }));
    return { id, domain, name, description, seats };
  });
  return {
    presets: await Promise.all(presets),
    domains: domains.map(({ id, version, evidenceSchema }) => ({
      id,
      version,
      evidenceSchema: z.toJSONSchema(evidenceSchema, { io: 'input' }),
    })),
    agentKinds: [...AGENT_KINDS],
  };
}

/** The scenario of a request from the network. Nothing in it is ever taken for a path. */
export async function receiveScenario(body: StartBody, domains: readonly Domain[]): Promise<LoadedScenario> {
  const given = await scenarioOf(body, domains);
  const loaded = body.unanswered ? { ...given, scenario: { ...given.scenario, unanswered: body.unanswered } } : given;
  if (!body.remote && !body.people) return loaded;
  const seats: Record<string, object> = Object.fromEntries(
    Object.entries(body.remote ?? {}).map(([id, remote]) => [id, { remote }]),
  );
  for (const [id, person] of Object.entries(body.people ?? {})) seats[id] = { ...seats[id], person };
  const value = { ...loaded.scenario, agents: { ...loaded.scenario.agents, ...seats } };
  return validateScenario({ value, locate: () => (body.people ? 'people' : 'remote') }, domains);
}

async function scenarioOf(body: StartBody, domains: readonly Domain[]): Promise<LoadedScenario> {
  const { scenario, file, attachments = [] } = body;
  if ((scenario === undefined) === (file === undefined)) {
    throw new Refusal('invalid', 'Give either "scenario" (a preset\'s name or a whole scenario) or "file".');
  }
  if (typeof scenario === 'string') return loadPreset(scenario, domains);
  const name = file?.name ?? 'scenario';
  if (!file) requireSize({ name, text: JSON.stringify(scenario) }, LIMITS.scenarioBytes);
  const source = file
    ? parseDocument(uploaded(file, LIMITS.scenarioBytes).text, name)
    : { value: scenario, locate: () => name };
  const find = async (wanted: string): Promise<NamedText> =>
    uploaded(await amongUploads(attachments)(wanted), ATTACHMENT_BYTES);
  const loaded = validateScenario(await withAttachments(source, domains, find), domains);
  requireAttachmentsFit(name, loaded.scenario);
  return loaded;
}

function uploaded({ name, text }: NamedText, maxBytes: number): NamedText {
  requireSize({ name, text }, maxBytes);
  // A browser puts U+FFFD in place of the bytes that it cannot read.
  if (/[\0\ufffd]/.test(text)) {
    throw new Refusal('invalid', `${name}: is not UTF-8 text. Save it with the encoding UTF-8.`);
  }
  return { name, text: text.replace(/^\ufeff/, '') };
}

function requireSize({ name, text }: NamedText, maxBytes: number): void {
  if (Buffer.byteLength(text) > maxBytes)
    throw new Refusal('invalid', `${name}: is larger than the limit of ${maxBytes} bytes.`);
}
