import { type MessagePort, receiveMessageOnPort } from 'node:worker_threads';

// A domain's methods cannot await. So a thread that needs an outside forecast sleeps while another thread fetches it.

export interface Asked<Question> {
  question: Question;
  /** Set to 1 once the reply is in the port. */
  replied?: Int32Array;
}

export function askAndWait<Answer>(port: MessagePort, question: unknown): Answer {
  const replied = new Int32Array(new SharedArrayBuffer(4));
  port.postMessage({ question, replied } satisfies Asked<unknown>);
  Atomics.wait(replied, 0, 0);
  return answerIn(receiveMessageOnPort(port)?.message);
}

export function answerIn<Answer>(reply: { answer: Answer } | null): Answer {
  if (!reply) throw new Error('The question got no answer.');
  return reply.answer;
}

/**
 * Answers each question on the port. The function that it gives throws the first error that an answer met. Call it when
 * the thread has finished, whose own result then means nothing: the domain may have caught the error, or lost its class.
 */
export function answerOn<Question>(port: MessagePort, answer: (question: Question) => Promise<unknown>): () => void {
  const errors: unknown[] = [];
  port.on('message', async (asked: Asked<Question> | null) => {
    if (!asked) return;
    const { question, replied } = asked;
    try {
      port.postMessage({ answer: await answer(question) });
    } catch (error) {
      errors.push(error);
      port.postMessage(null);
    }
    if (!replied) return;
    Atomics.store(replied, 0, 1);
    Atomics.notify(replied, 0);
  });
  return () => {
    if (errors.length > 0) throw errors[0];
  };
}
