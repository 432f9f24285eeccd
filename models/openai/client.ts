import { type ClientOptions, OpenAI } from 'openai';

/** A client that never retries, and that takes nothing of the user's OpenAI account from the environment by itself. */
export function openAiClient(baseURL: string, apiKey: string | undefined, options: ClientOptions): OpenAI {
  return new OpenAI({
    baseURL,
    // The SDK demands a key, even of a server that has none. Setting the header to null leaves it out.
    apiKey: apiKey || 'none',
    ...(!apiKey && { defaultHeaders: { Authorization: null } }),
    adminAPIKey: null,
    organization: null,
    project: null,
    maxRetries: 0,
    ...options,
  });
}
