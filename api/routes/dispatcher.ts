import { answerCall } from '../../features/dispatcher/answer-call.ts';
import { openReaders } from '../../features/dispatcher/readers/open.ts';
import { turnBodySchema, turnReplySchema } from '../../features/dispatcher/shapes.ts';
import type { Services } from '../context.ts';
import { HTTP_LIMITS } from '../limits.ts';
import { RateLimit } from '../rate.ts';
import { incidentParams as params, type Router } from '../router.ts';

export function addDispatcherRoutes(router: Router, { archive, temporal }: Services): void {
  const readers = openReaders(archive.settings, archive.store);
  const turns = new RateLimit(HTTP_LIMITS.conversationTurnsPerMinute, 'turns of conversation');

  router.add(
    'POST /incidents/{id}/conversation',
    {
      name: 'talkToDispatcher',
      summary: 'Say something to the dispatcher: a report, a command or an answer. It acts only once you agree.',
      // Every write that it can make needs the same on its own route.
      needs: 'operate',
      params,
      body: turnBodySchema,
      result: turnReplySchema,
    },
    async ({ params: { id }, body, session, c }) => {
      turns.spend(c, session.tokenId);
      return answerCall(archive, temporal, readers.forConversation(), { incidentId: id, by: session.name, body });
    },
  );
}
