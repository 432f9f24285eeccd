import { z } from 'zod';
import { connectModel } from '../../../models/call.ts';
import { hasOnlyOpenAiKey, MODEL_KINDS } from '../../../models/settings.ts';
import { Refusal } from '../../../protocol/refusal.ts';
import { readVariables, type Settings } from '../../../service/process/settings.ts';
import type { Store } from '../../../store/store.ts';
import { evaluationSettings } from '../../evaluation/settings.ts';
import { chatReader } from './chat.ts';
import { hasLocalModel, localReader, warmUp } from './local.ts';
import type { Reader } from './reader.ts';

const variables = z.object({ MUSTER_DISPATCHER: z.enum([...MODEL_KINDS, 'local', 'rules']).optional() });

/** Each list has the models that can be asked now, the best first. With none, the rules read alone. */
export interface Readers {
  forConversation(): Reader[];
  /** For words that are filed unconfirmed, or read as they are typed. It costs nothing, and always reads alike. */
  onThisMachine(): Reader[];
}

export function openReaders(settings: Settings, store?: Store): Readers {
  const { models, env } = settings;
  const configured = MODEL_KINDS.find((kind) => models[kind].missing === null && !hasOnlyOpenAiKey(models[kind]));
  const kind = readVariables(variables, env).MUSTER_DISPATCHER ?? configured ?? 'local';
  if (kind === 'rules') return { forConversation: () => [], onThisMachine: () => [] };

  const { source } = evaluationSettings(settings);
  const onThisMachine = (): Reader[] => (hasLocalModel(source) ? [localReader(source)] : []);
  if (kind === 'local') {
    const forConversation = (): Reader[] => {
      if (!hasLocalModel(source)) warmUp(source);
      return onThisMachine();
    };
    return { forConversation, onThisMachine };
  }
  if (models[kind].missing) throw new Refusal('invalid', `MUSTER_DISPATCHER is ${kind}, but ${models[kind].missing}`);
  const callModel = connectModel(models[kind]);
  const chat = chatReader(models[kind], store?.modelCalls.counting('dispatcher', callModel) ?? callModel);
  return { forConversation: () => [chat, ...onThisMachine()], onThisMachine };
}
